import Kernel.Syntax.Op

/-! Facts about lists and options. -/

namespace Kernel

variable {α β γ δ : Type _}

/-- If there is a result, it has the property. -/
def Ensures (result : Option α) (P : α → Prop) : Prop := ∀ a, result = some a → P a

@[simp] theorem ensures_none {P : α → Prop} : Ensures none P := nofun
@[simp] theorem ensures_some {a : α} {P} : Ensures (some a) P ↔ P a := by simp [Ensures]

@[simp] theorem ensures_bind {x : Option α} {f : α → Option β} {P} :
    Ensures (x.bind f) P ↔ ∀ a, x = some a → Ensures (f a) P := by
  cases x <;> simp

@[simp] theorem guard_eq_some {p : Prop} [Decidable p] {u : Unit} :
    (guard p : Option Unit) = some u ↔ p := by
  by_cases h : p <;> simp [guard, h, failure]

theorem mapM_eq_some {α β : Type} [Inhabited β] {g : α → Option β} {l : List α} {r : List β}
    (h : l.mapM g = some r) : ∃ f : α → β, r = l.map f ∧ ∀ a ∈ l, g a = some (f a) := by
  refine ⟨fun a => (g a).getD default, ?_⟩
  induction l generalizing r with
  | nil => simpa using h
  | cons a l ih =>
    simp [Option.bind_eq_some_iff] at h
    obtain ⟨b, hb, rest, hrest, rfl⟩ := h
    simpa [hb] using ih hrest

theorem length_le_of_subset {l m : List α} (nodup : l.Nodup) (sub : l ⊆ m) :
    l.length ≤ m.length := by
  classical
  induction l generalizing m with
  | nil => simp
  | cons a l ih =>
    rw [List.nodup_cons] at nodup
    have ha : a ∈ m := sub (by simp)
    have := ih (m := m.erase a) nodup.2 fun x hx =>
      (List.mem_erase_of_ne fun e : x = a => nodup.1 (e ▸ hx)).2 (sub (by simp [hx]))
    have := List.length_pos_of_mem ha
    simp only [List.length_erase_of_mem ha, List.length_cons] at *
    omega

theorem subset_of_length_le {l m : List α} (nodup : l.Nodup) (sub : l ⊆ m)
    (long : m.length ≤ l.length) : m ⊆ l := fun x hx => Classical.byContradiction fun absent => by
  have := length_le_of_subset (l := x :: l) (m := m) (by simp [*]) (by simp [*])
  simp only [List.length_cons] at this
  omega

theorem exists_nodup (l : List α) : ∃ m : List α, m.Nodup ∧ ∀ x, x ∈ l ↔ x ∈ m := by
  induction l with
  | nil => exact ⟨[], by simp⟩
  | cons a l ih =>
    obtain ⟨m, nodup, same⟩ := ih
    by_cases h : a ∈ m
    · exact ⟨m, nodup, by simp +contextual [same, h]⟩
    · exact ⟨a :: m, by simp [*], by simp [same]⟩

theorem nodup_map {f : α → β} {l : List α} (nodup : l.Nodup)
    (inj : ∀ a ∈ l, ∀ b ∈ l, f a = f b → a = b) : (l.map f).Nodup :=
  List.pairwise_map.2 (nodup.imp_of_mem fun ha hb ne e => ne (inj _ ha _ hb e))

theorem eq_of_nodup_map {f : α → β} {l : List α} (nodup : (l.map f).Nodup) {a b} (ha : a ∈ l)
    (hb : b ∈ l) (e : f a = f b) : a = b := by
  induction l with
  | nil => cases ha
  | cons c l ih =>
    simp only [List.map_cons, List.nodup_cons, List.mem_map, List.mem_cons] at *
    grind

theorem pairs_map (f : α → β) (l : List α) :
    pairs (l.map f) = (pairs l).map fun p => (f p.1, f p.2) := by
  induction l using unpaired.induct <;> simp [pairs, *]

theorem unpaired_map (f : α → β) (l : List α) : unpaired (l.map f) = (unpaired l).map f := by
  induction l using unpaired.induct <;> simp [unpaired, *]

theorem pairs_flatMap (f g : α → β) (l : List α) :
    pairs (l.flatMap fun a => [f a, g a]) = l.map fun a => (f a, g a) := by
  induction l <;> simp [pairs, *]

theorem map_numbered (key : Int → β) (f : β → γ) (g : α → δ) (first : Int) (l : List α) :
    (numbered key first l).map (fun p => (f p.1, g p.2)) =
      numbered (fun n => f (key n)) first (l.map g) := by
  induction l generalizing first <;> simp [numbered, *]

theorem numbered_again (key : Int → β) (g : β × α → γ) (first : Int) (l : List α) :
    numbered key first ((numbered key first l).map g) =
      (numbered key first l).map fun p => (p.1, g p) := by
  induction l generalizing first <;> simp [numbered, *]

theorem mem_numbered {key : Int → β} {first : Int} {l : List α} {i : Nat} (h : i < l.length) :
    (key (first + i), l[i]) ∈ numbered key first l := by
  induction l generalizing first i with
  | nil => cases h
  | cons a l ih =>
    cases i with
    | zero => simp [numbered]
    | succ i =>
      rw [show first + (i + 1 : Nat) = first + 1 + i by omega]
      exact .tail _ (ih (Nat.lt_of_succ_lt_succ h))

theorem mem_keys {key : Int → β} {first : Int} {l : List α} {k} :
    k ∈ (numbered key first l).map (·.1) ↔ ∃ n, k = key n ∧ first ≤ n ∧ n < first + l.length := by
  induction l generalizing first with
  | nil => simp [numbered]
  | cons a l ih =>
    simp only [numbered, List.map_cons, List.mem_cons, ih, List.length_cons]
    constructor
    · rintro (e | ⟨n, e, _, _⟩) <;> exact ⟨_, e, by omega, by omega⟩
    · rintro ⟨n, e, _, _⟩
      by_cases h : n = first
      · exact .inl (h ▸ e)
      · exact .inr ⟨n, e, by omega, by omega⟩

theorem nodup_keys {key : Int → β} (inj : ∀ a b, key a = key b → a = b) (first : Int) (l : List α) :
    ((numbered key first l).map (·.1)).Nodup := by
  induction l generalizing first with
  | nil => simp [numbered]
  | cons a l ih =>
    refine List.nodup_cons.2 ⟨fun h => ?_, ih _⟩
    obtain ⟨n, e, _, _⟩ := mem_keys.1 h
    have := inj _ _ e
    omega

end Kernel
