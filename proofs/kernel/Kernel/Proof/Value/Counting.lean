import Kernel.Proof.Value.Basic

/-! Facts about finite sets. -/

namespace Kernel.Value

open Classical Sets Numbers Universe

variable {V : Type 1} [Universe V] {s t : V} {l m : List V}

/-- The list has each element of the set once. -/
def Lists (s : V) (l : List V) : Prop := l.Nodup ∧ ∀ x, x ∈ s ↔ x ∈ l

theorem Lists.eq (h : Lists s l) : s = enumeration l := ext fun x => by simp [h.2]
theorem Lists.finite (h : Lists s l) : IsFinite s := ⟨l, h.eq⟩
theorem Lists.card (h : Lists s l) : cardinality s = int l.length := h.eq ▸ cardinality_eq h.1

theorem IsFinite.lists (h : IsFinite s) : ∃ l, Lists s l := by
  obtain ⟨parts, rfl⟩ := h
  simpa [Lists] using exists_nodup parts

theorem Lists.filter (h : Lists s l) (p : V → Prop) : Lists (filter s p) (l.filter (p ·)) :=
  ⟨h.1.filter _, by simp [h.2]⟩

theorem card_snoc (x : V) : cardinality (enumeration (l ++ [x])) =
    if x ∈ l then cardinality (enumeration l) else plus (cardinality (enumeration l)) (int 1) := by
  obtain ⟨m, nodup, same⟩ := exists_nodup l
  have old : Lists (enumeration l) m := ⟨nodup, by simpa using same⟩
  split
  next h => exact congrArg _ (ext fun y => by simp +contextual [h])
  next h =>
    have : Lists (enumeration (l ++ [x])) (x :: m) :=
      ⟨by simp [nodup, ← same, h], by simp [same, or_comm]⟩
    simp [this.card, old.card]

theorem lists_interval (a b : Int) :
    Lists (interval (int a : V) (int b))
      ((List.range (b - a + 1).toNat).map fun (i : Nat) => int (a + i)) := by
  refine ⟨nodup_map List.nodup_range fun _ _ _ _ h => by have := int_inj.1 h; omega, fun x => ?_⟩
  simp only [mem_interval, List.mem_map, List.mem_range]
  constructor
  · rintro ⟨n, rfl, _, _⟩
    exact ⟨(n - a).toNat, by omega, int_inj.2 (by omega)⟩
  · rintro ⟨i, _, rfl⟩
    exact ⟨_, rfl, by omega, by omega⟩

omit [Universe V] in
private theorem length_split (l : List V) (p : V → Prop) :
    (l.filter (p ·)).length + (l.filter (¬p ·)).length = l.length := by
  induction l with
  | nil => rfl
  | cons x l ih => by_cases h : p x <;> simp [h] at * <;> omega

theorem count_difference (finite : IsFinite s) (t : V) : IsFinite (filter s (· ∉ t)) ∧
    cardinality (filter s (· ∉ t)) = minus (cardinality s) (cardinality (filter s (· ∈ t))) := by
  obtain ⟨l, h⟩ := finite.lists
  refine ⟨(h.filter _).finite, ?_⟩
  rw [(h.filter _).card, (h.filter _).card, h.card, minus_int, int_inj, ← length_split l (· ∈ t)]
  simp
  omega

theorem count_union (hs : IsFinite s) (ht : IsFinite t) : IsFinite (UNION (enumeration [s, t])) ∧
    cardinality (UNION (enumeration [s, t])) =
      minus (plus (cardinality s) (cardinality t)) (cardinality (filter s (· ∈ t))) := by
  obtain ⟨⟨l, hl⟩, m, hm⟩ := And.intro hs.lists ht.lists
  have : Lists (UNION (enumeration [s, t])) (l.filter (· ∉ t) ++ m) := by
    refine ⟨List.nodup_append.2 ⟨hl.1.filter _, hm.1, ?_⟩, fun x => ?_⟩
    · rintro x hx _ hy rfl
      simp [hm.2, hy] at hx
    · by_cases h : x ∈ m <;> simp [hl.2, hm.2, h]
  refine ⟨this.finite, ?_⟩
  rw [this.card, (hl.filter _).card, hl.card, hm.card, plus_int, minus_int, int_inj,
    ← length_split l (· ∈ t)]
  simp
  omega

theorem count_image (finite : IsFinite s) (f : List V → V) :
    IsFinite (images [s] f) ∧ Leq (cardinality (images [s] f)) (cardinality s) := by
  obtain ⟨l, hl⟩ := finite.lists
  obtain ⟨m, nodup, same⟩ := exists_nodup (l.map fun x => f [x])
  have hm : Lists (images [s] f) m := ⟨nodup, fun x => by simp [← same, hl.2, eq_comm]⟩
  have := length_le_of_subset nodup fun x => (same x).2
  exact ⟨hm.finite, by simpa [hm.card, hl.card] using this⟩

theorem count_subset (finite : IsFinite s) (sub : ∀ x, x ∈ t → x ∈ s) :
    IsFinite t ∧ Leq (cardinality t) (cardinality s) ∧ (cardinality t = cardinality s → t = s) := by
  obtain ⟨l, hl⟩ := finite.lists
  have hm : Lists t (l.filter (· ∈ t)) := ⟨hl.1.filter _, by simpa [← hl.2] using sub⟩
  rw [hm.card, hl.card, leq_int, int_inj, Int.ofNat_le, Int.ofNat_inj]
  refine ⟨hm.finite, List.length_filter_le .., fun same => ?_⟩
  rw [List.filter_sublist.eq_of_length same] at hm
  exact hm.eq.trans hl.eq.symm

end Kernel.Value
