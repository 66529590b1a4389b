import Kernel.Checker.Axiom.Counting
import Kernel.Proof.View
import Kernel.Proof.Value.Counting

/-! The axioms of finite sets hold. -/

namespace Kernel.Clauses

open Term View Sets Numbers Universe Value

variable {V S : Type 1} [Universe V] {w : View V S}

theorem builtIn_sound {names} (fits : w.I.Fits names) (t) : Ensures (builtIn names t) w.Models := by
  by_shape t in builtIn
  case h_2 => simp
  refine ensures_bind.2 fun d found => ?_
  split
  next role => simp [call_name, fits.builtIn found role]
  · simp

attribute [local simp] finite card

theorem counting_sound (s) : w.Models (counting s) := by
  refine models_cons.2 ⟨?_, ?_⟩
  · by_cases h : IsFinite (w⟦s⟧)
    · obtain ⟨l, h⟩ := h.lists
      simp [h.card]
    · simp [h]
  obtain ⟨op, args, rfl⟩ := s.exists_node
  simp only [op_node, args_node]
  split
  · have listed (l : List V) : IsFinite (enumeration l) := ⟨l, rfl⟩
    obtain rfl | ⟨front, last, rfl⟩ := args.eq_nil_or_concat
    · simp [listed, cardinality_eq]
    · simp [listed, card_snoc]
      congr 1
      simp
  · simp
    intro a ha b hb
    have := lists_interval (V := V) a b
    simp only [ha, hb, this.finite, this.card, true_and]
    split <;> rename_i h <;> simp [ha, hb] at h ⊢ <;> omega
  · simpa using count_union
  · simpa using fun h => count_difference h _
  · simpa using fun h => count_image h _
  · simp

theorem countingSubset_sound (t s) : w.Models (countingSubset t s) := by
  simp [countingSubset]
  simpa only [Classical.or_iff_not_imp_left, Classical.not_not] using count_subset (V := V)

end Kernel.Clauses
