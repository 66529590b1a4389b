import Kernel.Checker.Axiom.Sequences
import Kernel.Proof.View
import Kernel.Proof.Value.Sequences

/-! The axioms of sequences and strings hold. -/

namespace Kernel.Clauses

open Classical Term View Sets Functions Numbers Universe Value

variable {V S : Type 1} [Universe V] {w : View V S}

theorem mem_elementsOf {s x} {n : Nat} (length : len (w⟦s⟧) = int n) :
    x ∈ w⟦elementsOf s⟧ ↔ x ∈ firstElements (w⟦s⟧) n := by
  simp [elementsOf, length, mem_firstElements]

theorem sequence_sound (t) : Ensures (sequence t) w.Models := by
  by_shape t in sequence
  next s e =>
    by_cases h : ∃ n, len (w⟦s⟧) = int n
    · obtain ⟨n, h⟩ := h
      simp [sequenceOf, append_eq h, h, Value.sequence]
    · simp [h]
  · simp [sequenceOf, concat, Value.sequence]
  · simp
  · simp [sequenceOf]
    intro n h positive
    rw [tail_eq h (by simpa [h] using positive), h, minus_int, Value.sequence]
  · simp [sequenceOf, subSeq, Value.sequence]
  next s test =>
    refine ensures_some.2 (models_given.2 fun natural => ?_)
    obtain ⟨n, length⟩ : ∃ n : Nat, len (w⟦s⟧) = int n := mem_Nats.1 (by simpa using natural)
    have selected := selectSeq_eq (test := fun x => w.call test [x] = TRUE) length
    generalize e : List.filter _ _ = kept at selected
    have same {x} : x ∈ kept ↔ x ∈ firstElements (w⟦s⟧) n ∧ w.call test [x] = TRUE := by simp [← e]
    have short : kept.length ≤ n :=
      e ▸ Nat.le_trans (List.length_filter_le ..) (by simp [firstElements])
    have elements {x} :=
      mem_elementsOf (w := w) (s := node (.builtin .selectSeq) [s, test]) (x := x)
      (n := kept.length) (by simp [selected])
    simp [elements, mem_elementsOf length, selected, length, short, same]
    exact tuple_mem_sequences fun x mem => by simpa [mem_elementsOf length] using same.1 mem
  · simp

theorem selectLast_sound {front last test r} {n : Nat} (length : len (w⟦front⟧) = int n)
    (h : selectLast front last test = some r) :
    selectSeq (tuple (firstElements (w⟦front⟧) n ++ [w⟦last⟧])) (fun x => w.call test [x] = TRUE) =
      w⟦r⟧ := by
  obtain ⟨passes, hp, ⟨⟩⟩ := Option.bind_eq_some_iff.1 h
  rw [selectSeq_eq len_tuple, firstElements_tuple]
  by_cases passes : w.call test [w⟦last⟧] = TRUE <;>
    simp [call_apply hp, selectSeq_eq length, passes]

theorem selection_sound (t) : Ensures (selection t) w.Models := by
  refine ensures_bind.2 fun args e => ?_
  cases argsOf?_eq_some.1 e
  split
  case h_2 => simp
  rename_i s test
  obtain ⟨op, parts, rfl⟩ := s.exists_node
  simp only [op_node, args_node]
  split
  · simp [selectSeq_eq (len_tuple (V := V) (parts := [])), firstElements]
  · refine ensures_bind.2 fun last final => ensures_bind.2 fun r h => ?_
    obtain ⟨front, rfl⟩ := List.getLast?_eq_some_iff.1 final
    rw [List.dropLast_concat] at h
    have value : w⟦opN .tuple front⟧ = tuple (front.map (w⟦·⟧)) := by simp
    have := selectLast_sound (value ▸ len_tuple) h
    rw [value, firstElements_tuple] at this
    simpa
  next front last =>
    refine ensures_bind.2 fun r h => ?_
    by_cases natural : len (w⟦front⟧) ∈ (Nats : V)
    · obtain ⟨n, length⟩ := mem_Nats.1 natural
      simp [append_natural length, selectLast_sound length h]
    · simp [natural]
  · simp

theorem characters_sound (s) : Ensures (characters s) w.Models := by
  by_shape s in characters
  · simpa using string_ascii
  · simp

theorem length_sound (s n) : w.Models (length s n) := by
  simp [length]
  intro domain k e
  rw [e] at domain ⊢
  simp [len_of_domain domain]
  omega

end Kernel.Clauses
