import Kernel.Proof.Value.Basic

/-! Facts about tuples and sequences. -/

namespace Kernel.Value

open Classical Sets Functions Numbers

variable {V : Type 1} [Numbers V] {x s t e : V} {parts : List V}

theorem len_of_domain {n : Int} (domain : DOMAIN s = interval (int 1) (int n)) :
    len s = int (max n 0) := by
  have clipped : interval (int 1 : V) (int n) = interval (int 1) (int (max n 0)) := ext fun x => by
    simp only [mem_interval]
    exact exists_congr fun _ => and_congr_right fun _ => by omega
  obtain ⟨natural, same⟩ : len s ∈ (Nats : V) ∧ DOMAIN s = interval (int 1) (len s) :=
    CHOOSE_spec (p := fun n => n ∈ (Nats : V) ∧ DOMAIN s = interval (int 1) n)
      ⟨int (max n 0), by simp; omega, domain.trans clipped⟩
  obtain ⟨m, hm⟩ := mem_Nats.1 natural
  rw [hm, domain] at same
  have atN := congrArg ((int n : V) ∈ ·) same
  have atM := congrArg ((int m : V) ∈ ·) same
  simp only [int_mem_interval, eq_iff_iff] at atN atM
  rw [hm, int_inj]
  omega

theorem len_of_natural {n : Nat} (domain : DOMAIN s = interval (int 1) (int n)) :
    len s = int n := by
  rw [len_of_domain domain, int_inj]
  omega

theorem DOMAIN_tuple : DOMAIN (tuple parts) = interval (int 1) (int parts.length) := by
  rw [tuple, DOMAIN_table, enumeration_positions]

@[simp] theorem len_tuple : len (tuple parts) = int parts.length := len_of_natural DOMAIN_tuple

theorem app_tuple {i : Nat} (h : i < parts.length) : app (tuple parts) (int (1 + i)) = parts[i] :=
  app_table (nodup_positions parts) (mem_numbered h)

@[simp] theorem firstElements_tuple : firstElements (tuple parts) parts.length = parts :=
  List.ext_getElem (by simp [firstElements]) fun i _ h => by simp [firstElements, app_tuple h]

theorem tuple_inj {others : List V} (same : tuple parts = tuple others) : parts = others := by
  have length : parts.length = others.length :=
    Int.ofNat_inj.1 (by simpa using congrArg len same)
  rw [← firstElements_tuple (parts := parts), same, length, firstElements_tuple]

theorem mem_positions {n : Nat} : x ∈ interval (int 1 : V) (int n) ↔ ∃ i < n, x = int (1 + i) := by
  rw [mem_interval]
  constructor
  · rintro ⟨k, rfl, _, _⟩
    exact ⟨(k - 1).toNat, by omega, int_inj.2 (by omega)⟩
  · rintro ⟨i, _, rfl⟩
    exact ⟨_, rfl, by omega, by omega⟩

theorem mem_firstElements {n : Nat} :
    x ∈ firstElements s n ↔ ∃ i, i ∈ interval (int 1 : V) (int n) ∧ x = app s i := by
  simp only [firstElements, List.mem_map, List.mem_range, mem_positions]
  constructor
  · rintro ⟨i, h, rfl⟩
    exact ⟨_, ⟨i, h, rfl⟩, rfl⟩
  · rintro ⟨_, ⟨i, h, rfl⟩, rfl⟩
    exact ⟨i, h, rfl⟩

theorem mem_sequences : s ∈ sequences t ↔
    len s ∈ (Nats : V) ∧ s ∈ functionSet (interval (int 1) (len s)) t := by
  simp only [sequences, mem_UNION, mem_image]
  refine ⟨?_, fun h => ⟨_, ⟨_, h.1, rfl⟩, h.2⟩⟩
  rintro ⟨_, ⟨_, natural, rfl⟩, h⟩
  obtain ⟨n, rfl⟩ := mem_Nats.1 natural
  rw [len_of_natural (mem_maps.1 h).2.1]
  exact ⟨natural, h⟩

theorem tuple_mem_sequences (within : ∀ x ∈ parts, x ∈ t) : tuple parts ∈ sequences t := by
  rw [mem_sequences, mem_maps, len_tuple]
  refine ⟨by simp, isFunction_table, DOMAIN_tuple, fun i hi => within _ ?_⟩
  simpa using mem_firstElements (s := tuple parts).2 ⟨i, hi, rfl⟩

theorem append_eq {n : Int} (length : len s = int n) :
    append s e = sequence (int (n + 1)) fun i => if Leq i (int n) then app s i else e := by
  simp only [append, concat, length, len_tuple, plus_int]
  refine function_congr fun _ hi => ?_
  obtain ⟨i, rfl, _, bound⟩ := mem_interval.1 hi
  refine ite_congr rfl (fun _ => rfl) fun late => ?_
  simp at late bound
  rw [minus_int, show i - n = 1 + (0 : Nat) by omega]
  exact app_tuple (parts := [e]) Nat.one_pos

theorem append_natural {n : Nat} (length : len s = int n) :
    append s e = tuple (firstElements s n ++ [e]) := by
  have size : (firstElements s n).length = n := by simp [firstElements]
  rw [append_eq length]
  refine function_ext isFunction_function isFunction_table
    (by simp [sequence, DOMAIN_tuple, size]) fun x hx => ?_
  rw [sequence, DOMAIN_function] at hx
  rw [sequence, app_function hx]
  obtain ⟨i, bound, rfl⟩ := (mem_positions (n := n + 1)).1 hx
  rw [app_tuple (by simp; omega), List.getElem_append]
  by_cases early : i < n
  · rw [if_pos (leq_int.2 (by omega)), dif_pos (by omega)]
    simp [firstElements]
  · rw [if_neg (mt leq_int.1 (by omega)), dif_neg (by omega)]
    simp

@[simp] theorem append_tuple : append (tuple parts) e = tuple (parts ++ [e]) := by
  rw [append_natural len_tuple, firstElements_tuple]

theorem case_spec (applies : ∃ arm ∈ pairs parts, arm.1 = TRUE) :
    ∃ arm ∈ pairs parts, arm.1 = TRUE ∧ case parts = arm.2 := by
  simp only [case, if_pos applies]
  obtain ⟨arm, mem, holds⟩ := applies
  exact CHOOSE_spec (p := fun v => ∃ arm ∈ pairs parts, arm.1 = TRUE ∧ v = arm.2)
    ⟨_, arm, mem, holds, rfl⟩

theorem tail_eq {n : Int} (length : len s = int n) (positive : 1 ≤ n) :
    tail s = sequence (int (n - 1)) fun i => app s (plus i (int 1)) := by
  have : s ≠ tuple [] := by
    rintro rfl
    simp at length
    omega
  simpa [tail, pairs, this, length] using
    case_spec (parts := [truth (s ≠ tuple []),
      sequence (int (n - 1)) fun i => app s (plus i (int 1))])
      (by simp [pairs, this])

end Kernel.Value
