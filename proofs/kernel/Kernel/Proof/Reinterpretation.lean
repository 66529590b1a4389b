import Kernel.Proof.Congruence

/-! The meaning of a term under another interpretation of the names. -/

namespace Kernel

open Term

variable {V S : Type 1} [Universe V] {I J : Interpretation V S} {op : Op} {args : List Term}

theorem meaning_congr (behaviour : J.behaviour = I.behaviour)
    (uninterpreted : J.uninterpreted = I.uninterpreted)
    (head : ∀ ρ σ xs, op.value J ρ σ xs = op.value I ρ σ xs)
    (parts : ∀ a ∈ args, a.meaning J = a.meaning I) :
    (node op args).meaning J = (node op args).meaning I := by
  funext ρ σ
  obtain plain | ⟨m, rfl⟩ := op.isModal_cases
  · simpa using congr_plain_map (args := args) (f := id) ⟨plain, plain, .rfl⟩ (head ρ σ)
      fun a ha _ => by rw [id, parts a ha]
  · funext operands
    rw [meaning_modal, meaning_modal, List.map_congr_left fun a ha => congrFun (parts a ha) ρ]
    unfold Modal.value
    rw [behaviour, uninterpreted]

end Kernel
