import Kernel.Proof.Soundness
import Kernel.Model.Universe
import Kernel.Model.Recursion

/-! The theorems. `Kernel/Syntax` and `Kernel/Semantics` are all that their statements rest on. -/

namespace Kernel

/-- If the checker accepts a derivation of a sequent, then the sequent is valid. -/
theorem soundness {sequent : Sequent} {derivation : List Rule}
    (accepted : check sequent derivation = .accepted) : sequent.Valid := by
  rintro V S _ I ρ fits hypotheses _ rfl
  exact Classical.byContradiction fun fails =>
    replay_sound ⟨fits, hypotheses, fails⟩ (by simp) derivation accepted

/-- In every universe, some interpretation fits orderly names, the recursive ones included. -/
theorem satisfiability {names : Declarations} {rank} (orderly : names.Orderly rank) (V : Type 1)
    [Universe V] : ∃ (S : Type 1) (I : Interpretation V S), I.Fits names :=
  ⟨_, _, Model.interpretation_fits orderly⟩

/-- The checker accepts no derivation of `FALSE`, whatever orderly definitions it may unfold. -/
theorem consistency {names : Declarations} {rank} (orderly : names.Orderly rank)
    (derivation : List Rule) :
    check ⟨names, #[], .node (.builtin .false) []⟩ derivation ≠ .accepted := fun accepted => by
  obtain ⟨S, I, fits⟩ := satisfiability orderly Model.Set
  have := soundness accepted _ _ I (fun _ => .rigid Sets.FALSE) fits (by simp) 0 rfl
  exact Sets.TRUE_ne_FALSE (this.symm.trans (meaning_plain rfl (by nofun)))

end Kernel
