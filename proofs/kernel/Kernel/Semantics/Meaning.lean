import Kernel.Syntax.Term
import Kernel.Semantics.Builtin

/-!
The value of a term in a behaviour. The states are any type `S`, so a state may hold more than the
variables that a sequent mentions.
-/

noncomputable section

namespace Kernel

open Classical Sets Numbers Universe Value

variable {V S : Type 1} [Universe V]

abbrev Behaviour (S : Type 1) := Nat → S

/-- What is left of a behaviour after `n` steps. -/
def Behaviour.drop (σ : Behaviour S) (n : Nat) : Behaviour S := fun i => σ (n + i)

/-- Nothing of this level can tell the two behaviours apart. -/
def Level.Agree : Level → Behaviour S → Behaviour S → Prop
  | .constant, _, _ => True
  | .state, σ, τ => σ 0 = τ 0
  | .action, σ, τ => σ 0 = τ 0 ∧ σ 1 = τ 1
  | .temporal, σ, τ => σ = τ

/-- What a bound variable stands for. -/
structure Operator (V S : Type 1) where
  arity : Nat
  level : Level
  apply : List V → Behaviour S → V
  respects {values σ τ} : level.Agree σ τ → apply values σ = apply values τ

def Operator.constant (arity : Nat) (f : Argument V) : Operator V S :=
  ⟨arity, .constant, fun values _ => f values, fun _ => rfl⟩

def Operator.rigid (x : V) : Operator V S := .constant 0 fun _ => x

/-- An operator for each de Bruijn index. -/
abbrev Environment (V S : Type 1) := Nat → Operator V S

def Environment.push (ρ : Environment V S) (o : Operator V S) : Environment V S
  | 0 => o
  | index + 1 => ρ index

/-- A term has a value in each behaviour, given an operator for each `lambda` in front of it. -/
abbrev Meaning (V S : Type 1) := Behaviour S → List (Operator V S) → V

structure Interpretation (V S : Type 1) where
  /-- The behaviour that a sequent is about. `Now` looks at its first instant. -/
  behaviour : Behaviour S
  name : Name → List (Argument V) → Behaviour S → V
  name_respects {n args σ τ} : n.level.Agree σ τ → name n args σ = name n args τ
  ends : Name → List (Argument V) → Behaviour S → Prop
  ends_respects {n args σ τ} : n.level.Agree σ τ → ends n args σ = ends n args τ
  fresh : Nat → List (Argument V) → V
  /-- `-+->` and `\EE`. No rule looks inside them, so they may mean anything. -/
  uninterpreted : Modal → List (Meaning V S) → Behaviour S → V

def Modal.value (I : Interpretation V S) (σ : Behaviour S) : Modal → List (Meaning V S) → V
  | .prime, [a] => a (σ.drop 1) []
  | .now, [a] => a I.behaviour []
  | .always, [f] => truth (∀ n, f (σ.drop n) [] = TRUE)
  | .enabled, [a] => truth (∃ τ, τ 0 = σ 0 ∧ a τ [] = TRUE)
  | .compose, [a, b] =>
    -- `a` sees `σ` with another second state, and `b` sees it with that state as its first.
    truth (∃ s, a (fun i => if i = 1 then s else σ i) [] = TRUE
      ∧ b (fun i => if i = 0 then s else σ i) [] = TRUE)
  | .whilePlus, args => I.uninterpreted .whilePlus args σ
  | .hide, args => I.uninterpreted .hide args σ
  | _, _ => FALSE

/-- The arguments, as operators on values. -/
def arguments (args : List (List (Operator V S) → V)) : List (Argument V) :=
  args.map fun a values => a (values.map .rigid)

/-- The value of any other operator, which sees its arguments only at the present instant. -/
def Op.value (I : Interpretation V S) (ρ : Environment V S) (σ : Behaviour S)
    (args : List (List (Operator V S) → V)) : Op → V
  | .builtin op => op.value (arguments args)
  | .bound index level =>
    if (ρ index).level = level ∧ (ρ index).arity = args.length then
      (ρ index).apply (args.map (· [])) σ
    else enumeration []
  | .schema arity level =>
    truth (∀ o : Operator V S, o.arity = arity → o.level = level → ∀ body ∈ args, body [o] = TRUE)
  | .name n primed => I.name n (arguments args) (if primed then σ.drop 1 else σ)
  | .ends n primed => truth (I.ends n (arguments args) (if primed then σ.drop 1 else σ))
  | .fresh index => I.fresh index (arguments args)
  | .numeral n => int n
  | .string text => Universe.string text
  | .character code => Universe.character code
  | .lambda | .modal _ => FALSE

def Term.meaning (I : Interpretation V S) (t : Term) (ρ : Environment V S) : Meaning V S :=
  fun σ operands =>
    let args := t.args.attach.map fun ⟨a, _⟩ => a.meaning I
    match t.op with
    | .lambda =>
      match operands with
      | o :: rest => (args.map (· (ρ.push o) σ rest)).headD FALSE
      | [] => FALSE
    | .modal op => op.value I σ (args.map (· ρ))
    | op => op.value I ρ σ (args.map (· ρ σ))
termination_by t.size
decreasing_by exact Term.size_lt ‹_›

end Kernel
