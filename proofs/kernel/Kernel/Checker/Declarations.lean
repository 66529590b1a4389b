import Kernel.Syntax.Sequent

/-!
A test of a sequent's names. If it passes, some interpretation fits them, so the sequent is not
valid merely because its definitions contradict one another.
-/

namespace Kernel

/-- The term has no `Ends`, and each of its names is allowed. -/
def Term.usesOnly (allowed : Nat → Bool) (t : Term) : Bool :=
  (match t.op with
    | .name name _ => allowed name.index
    | .ends .. => false
    | _ => true)
  && t.args.attach.all fun ⟨a, _⟩ => a.usesOnly allowed
termination_by t.size
decreasing_by exact Term.size_lt ‹_›

namespace Declaration

variable (d : Declaration) (index : Nat) (names : Declarations) (rank : Nat → Nat)

/-- A variable or a built-in name is not also something else. -/
def HasOneRole : Prop :=
  (d.isVariable ∨ d.role = .onto →
    d.body = none ∧ d.level = .state ∧ (d.role = .plain ∨ d.role = .onto))
  ∧ (d.body.isSome → d.role = .plain ∨ d.role.cycle?.isSome ∧ d.recursion? = none)

def BodyIsOrderly : Prop :=
  ∀ body ∈ d.body, body.free = 0 ∧ body.level ≤ d.level
    ∧ body.usesOnly fun i => i < index && rank i ≤ rank index

def RecursionIsOrderly : Prop :=
  ∀ ours ∈ d.recursion?, ours.2.free = 0 ∧ ours.2.usesOnly (rank · ≤ rank index)
    ∧ ∀ i (_ : i < names.size), ∀ theirs ∈ names[i].recursion?,
      theirs.1 = ours.1 ↔ rank i = rank index

instance : Decidable d.HasOneRole := by unfold HasOneRole; infer_instance
instance : Decidable (d.BodyIsOrderly index rank) := by unfold BodyIsOrderly; infer_instance
instance : Decidable (d.RecursionIsOrderly index names rank) := by
  unfold RecursionIsOrderly; infer_instance

end Declaration

/-- Each cycle has a rank of its own, and no name uses one of a higher rank. -/
abbrev Declarations.Orderly (names : Declarations) (rank : Nat → Nat) : Prop :=
  ∀ i (_ : i < names.size), names[i].HasOneRole ∧ names[i].BodyIsOrderly i rank
    ∧ names[i].RecursionIsOrderly i names rank

end Kernel
