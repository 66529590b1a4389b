import Kernel.Proof.Soundness
import Kernel.Model.Universe

/-! The theorems. `Kernel/Syntax` and `Kernel/Semantics` are all that their statements rest on. -/

namespace Kernel

/-- If the checker accepts a derivation of a sequent, then the sequent is valid. -/
theorem soundness {sequent : Sequent} {derivation : List Rule}
    (accepted : check sequent derivation = .accepted) : sequent.Valid := by
  rintro V S _ I ρ fits hypotheses _ rfl
  exact Classical.byContradiction fun fails =>
    replay_sound ⟨fits, hypotheses, fails⟩ (by simp) derivation accepted

/-- The checker accepts no derivation of `FALSE`. -/
theorem consistency (derivation : List Rule) :
    check ⟨#[], #[], .node (.builtin .false) []⟩ derivation ≠ .accepted := fun accepted => by
  let I : Interpretation Model.Set PUnit :=
    ⟨fun _ => ⟨⟩, fun _ _ _ => Sets.FALSE, fun _ => rfl, fun _ _ _ => False, fun _ => rfl,
      fun _ _ => Sets.FALSE, fun _ _ _ => Sets.FALSE⟩
  have fits : I.Fits #[] := by
    constructor <;> simp [Interpretation.Defines, Declarations.find]
  have := soundness accepted _ _ I (fun _ => .rigid Sets.FALSE) fits (by simp) 0 rfl
  exact Sets.TRUE_ne_FALSE (this.symm.trans (meaning_plain rfl (by nofun)))

end Kernel
