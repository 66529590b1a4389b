import Kernel.Syntax.Sequent
import Kernel.Semantics.Meaning

/-! What it means for a sequent to be valid. -/

namespace Kernel

open Sets

variable {V S : Type 1} [Universe V]

/-- The value of a definition's body at some arguments, whose arities are `parameters`. -/
noncomputable def Interpretation.call (I : Interpretation V S) (body : Term) (ρ : Environment V S)
    (parameters : List Nat) (args : List (Argument V)) (σ : Behaviour S) : V :=
  body.meaning I ρ σ (List.zipWith .constant parameters args)

/-- Each name that has a body equals it. -/
def Interpretation.Defines (I : Interpretation V S) (names : Declarations) : Prop :=
  ∀ n d body, names.find n = some d → d.body = some body →
    ∀ ρ args σ, args.length = d.parameters.length →
      I.name n args σ = I.call body ρ d.parameters args σ

/-- `J` is `I` with any other values for the calls into a cycle that do not end. Defined names
follow suit. -/
structure Interpretation.Variant (I J : Interpretation V S) (names : Declarations) (cycle : Nat) :
    Prop where
  behaviour : J.behaviour = I.behaviour
  ends : J.ends = I.ends
  fresh : J.fresh = I.fresh
  uninterpreted : J.uninterpreted = I.uninterpreted
  defines : J.Defines names
  ending {n args σ} : I.ends n args σ → (names.find n).any (·.role.cycle? = some cycle) →
    J.name n args σ = I.name n args σ
  outside {n} : (∀ d, names.find n = some d → d.role.cycle? ≠ some cycle ∧ d.body = none) →
    J.name n = I.name n

/-- The names are as they are declared. -/
structure Interpretation.Fits (I : Interpretation V S) (names : Declarations) : Prop where
  defines : I.Defines names
  /-- Some state gives the variables any values. -/
  independent (values : Name → V) : ∃ s : S, ∀ n d, names.find n = some d → d.isVariable →
    n.level = .state → I.name n [] (fun _ => s) = values n
  onto {n d} : names.find n = some d → d.role = .onto → ∀ x, ∃ s : S, I.name n [] (fun _ => s) = x
  builtIn {n d op} : names.find n = some d → d.role = .builtIn op →
    ∀ args σ, I.name n args σ = op.value args
  /-- A call ends if its body has one value whatever the calls that do not end may give. A call that
  ends equals its body. The least such `ends` is the one that TLA+ means. -/
  recursion {n d cycle body} : names.find n = some d → d.recursion? = some (cycle, body) →
    ∀ ρ (values : List V) σ, values.length = d.parameters.length →
      let args := values.map fun x _ => x
      let value (J : Interpretation V S) := body.meaning J ρ σ (values.map .rigid)
      ((∀ J, I.Variant J names cycle → value J = value I) → I.ends n args σ)
      ∧ (I.ends n args σ → I.name n args σ = value I)

/-- The instants at which a formula is said to hold. -/
def Modality.Covers : Modality → Nat → Prop
  | .now, n => n = 0
  | .always, _ => True

def Interpretation.Satisfies (I : Interpretation V S) (ρ : Environment V S) (formula : Term)
    (modality : Modality) : Prop :=
  ∀ n, modality.Covers n → formula.meaning I ρ (I.behaviour.drop n) [] = TRUE

/-- The goal holds at the first instant of every behaviour in which the hypotheses hold. -/
def Sequent.Valid (sequent : Sequent) : Prop :=
  ∀ (V S : Type 1) [Universe V] (I : Interpretation V S) (ρ : Environment V S),
    I.Fits sequent.names → (∀ h ∈ sequent.hypotheses, I.Satisfies ρ h.1 h.2) →
      I.Satisfies ρ sequent.goal .now

end Kernel
