import Kernel.Semantics.Values
import Kernel.Proof.Lists

/-! Facts about truth values, integers and functions. -/

namespace Kernel.Value

open Classical Sets Functions Numbers

attribute [local instance] Lean.Grind.Ring.intCast

variable {V : Type 1} [Numbers V] {x f g s t : V} {a b : Int}

attribute [simp] mem_enumeration mem_UNION mem_SUBSET mem_filter mem_image TRUE_ne_FALSE
  DOMAIN_function real_inj plus_real minus_real times_real neg_real leq_real

@[simp] theorem FALSE_ne_TRUE : (FALSE : V) ≠ TRUE := TRUE_ne_FALSE.symm
@[simp] theorem truth_eq_TRUE {p} : (truth p : V) = TRUE ↔ p := by
  by_cases h : p <;> simp [truth, h]
@[simp] theorem truth_eq_FALSE {p} : (truth p : V) = FALSE ↔ ¬p := by
  by_cases h : p <;> simp [truth, h]

theorem cast_le : (a : R V) ≤ b ↔ a ≤ b := by
  refine ⟨Lean.Grind.OrderedRing.le_of_intCast_le_intCast a b, fun h => ?_⟩
  have := Lean.Grind.OrderedRing.nonneg_intCast_of_nonneg (R := R V) (b - a) (by omega)
  rw [Lean.Grind.Ring.intCast_sub] at this
  exact Lean.Grind.OrderedAdd.sub_nonneg_iff.1 this

@[simp] theorem leq_int : Leq (int a : V) (int b) ↔ a ≤ b := by simp [int_eq, cast_le]

@[simp] theorem int_inj : (int a : V) = int b ↔ a = b := by
  refine ⟨fun h => Int.le_antisymm ?_ ?_, congrArg _⟩ <;> rw [← leq_int (V := V), h] <;> simp

@[simp] theorem plus_int : plus (int a : V) (int b) = int (a + b) := by
  simp [int_eq, Lean.Grind.Ring.intCast_add]
@[simp] theorem minus_int : minus (int a : V) (int b) = int (a - b) := by
  simp [int_eq, Lean.Grind.Ring.intCast_sub]
@[simp] theorem times_int : times (int a : V) (int b) = int (a * b) := by
  simp [int_eq, Lean.Grind.Ring.intCast_mul]

@[simp] theorem mem_Ints : x ∈ (Ints : V) ↔ ∃ n, x = int n := by
  simp only [Ints, mem_filter, mem_Real, and_iff_right_iff_imp]
  exact fun ⟨n, h⟩ => ⟨_, h.trans (int_eq n)⟩

theorem mem_Nats : x ∈ (Nats : V) ↔ ∃ n : Nat, x = int n := by
  simp only [Nats, mem_filter, mem_Ints]
  constructor
  · rintro ⟨⟨n, rfl⟩, h⟩
    exact ⟨n.toNat, by simp at *; omega⟩
  · rintro ⟨n, rfl⟩
    simp

@[simp] theorem int_mem_Nats : (int a : V) ∈ (Nats : V) ↔ 0 ≤ a := by simp [Nats]

theorem mem_interval : x ∈ interval (int a : V) (int b) ↔ ∃ n, x = int n ∧ a ≤ n ∧ n ≤ b := by
  simp only [interval, mem_filter, mem_Ints]
  constructor
  · rintro ⟨⟨n, rfl⟩, h⟩
    exact ⟨n, rfl, by simpa using h⟩
  · rintro ⟨n, rfl, h⟩
    simpa using h

@[simp] theorem int_mem_interval {n} :
    (int n : V) ∈ interval (int a : V) (int b) ↔ a ≤ n ∧ n ≤ b := by
  simp [interval]

@[simp] theorem mem_images_one {f : List V → V} : x ∈ images [s] f ↔ ∃ y, y ∈ s ∧ x = f [y] := by
  simp only [images, mem_UNION, mem_image]
  constructor
  · rintro ⟨_, ⟨y, hy, rfl⟩, h⟩
    exact ⟨y, hy, by simpa using h⟩
  · rintro ⟨y, hy, h⟩
    exact ⟨_, ⟨y, hy, rfl⟩, by simpa using h⟩

@[simp] theorem isFunction_function {f : V → V} : IsFunction (function s f) := by
  rw [IsFunction, DOMAIN_function]
  exact function_congr fun _ h => (app_function h).symm

theorem function_ext (hf : IsFunction f) (hg : IsFunction g) (domain : DOMAIN f = DOMAIN g)
    (values : ∀ x, x ∈ DOMAIN f → app f x = app g x) : f = g :=
  hf.trans ((function_congr values).trans (domain ▸ hg.symm))

theorem mem_maps :
    f ∈ functionSet s t ↔ IsFunction f ∧ DOMAIN f = s ∧ ∀ x, x ∈ s → app f x ∈ t := by
  rw [mem_functionSet]
  constructor
  · exact fun ⟨e, h⟩ => ⟨e ▸ isFunction_function, e ▸ DOMAIN_function, h⟩
  · exact fun ⟨e, d, h⟩ => ⟨d ▸ e, h⟩

variable {fields others : List (V × V)}

@[simp] theorem isFunction_table : IsFunction (table fields) := isFunction_function
@[simp] theorem DOMAIN_table : DOMAIN (table fields) = enumeration (fields.map (·.1)) :=
  DOMAIN_function

theorem app_table (keys : (fields.map (·.1)).Nodup) {field} (mem : field ∈ fields) :
    app (table fields) field.1 = field.2 := by
  rw [table, app_function (mem_enumeration.2 (List.mem_map_of_mem mem))]
  exact congrArg Prod.snd
    (eq_of_nodup_map keys (CHOOSE_spec (p := fun v => (field.1, v) ∈ fields) ⟨_, mem⟩) mem rfl)

theorem eq_table (keys : (fields.map (·.1)).Nodup) (function : IsFunction f)
    (domain : DOMAIN f = enumeration (fields.map (·.1)))
    (values : ∀ field ∈ fields, app f field.1 = field.2) : f = table fields := by
  refine function_ext function isFunction_table (by simpa using domain) fun x hx => ?_
  obtain ⟨field, mem, rfl⟩ := List.mem_map.1 (mem_enumeration.1 (domain ▸ hx))
  rw [values _ mem, app_table keys mem]

theorem subset_of_table_eq (ours : (fields.map (·.1)).Nodup) (theirs : (others.map (·.1)).Nodup)
    (same : table fields = table others) : fields ⊆ others := fun field mem => by
  have : field.1 ∈ DOMAIN (table others) := by
    rw [← same, DOMAIN_table, mem_enumeration]
    exact List.mem_map_of_mem mem
  rw [DOMAIN_table, mem_enumeration] at this
  obtain ⟨other, mem', key⟩ := List.mem_map.1 this
  have value : other.2 = field.2 := by rw [← app_table ours mem, ← app_table theirs mem', same, key]
  exact Prod.ext key value ▸ mem'

theorem table_inj (ours : (fields.map (·.1)).Nodup) (theirs : (others.map (·.1)).Nodup) :
    table fields = table others ↔ fields.length = others.length ∧ fields ⊆ others := by
  have nodup {l : List (V × V)} (h : (l.map (·.1)).Nodup) : l.Nodup :=
    (List.pairwise_map.1 h).imp fun ne e => ne (congrArg _ e)
  constructor
  · intro same
    have sub := subset_of_table_eq ours theirs same
    exact ⟨Nat.le_antisymm (length_le_of_subset (nodup ours) sub)
      (length_le_of_subset (nodup theirs) (subset_of_table_eq theirs ours same.symm)), sub⟩
  · intro ⟨length, sub⟩
    have back := subset_of_length_le (nodup ours) sub (Nat.le_of_eq length.symm)
    refine eq_table theirs isFunction_table ?_ fun _ mem => app_table ours (back mem)
    rw [DOMAIN_table]
    refine ext fun x => ?_
    simp only [mem_enumeration]
    exact ⟨fun h => List.map_subset _ sub h, fun h => List.map_subset _ back h⟩

theorem mem_tables : f ∈ tables fields ↔ IsFunction f ∧ DOMAIN f = enumeration (fields.map (·.1))
    ∧ ∀ field ∈ fields, app f field.1 ∈ field.2 := by
  simp only [tables, mem_filter, mem_maps, mem_enumeration, mem_UNION]
  refine ⟨fun h => ⟨h.1.1, h.1.2.1, h.2⟩, fun h => ⟨⟨h.1, h.2.1, fun x hx => ?_⟩, h.2.2⟩⟩
  obtain ⟨field, mem, rfl⟩ := List.mem_map.1 hx
  exact ⟨_, List.mem_map_of_mem mem, h.2.2 _ mem⟩

theorem nodup_positions {α} (l : List α) : ((numbered (int (V := V)) 1 l).map (·.1)).Nodup :=
  nodup_keys (fun _ _ => int_inj.1) ..

theorem enumeration_positions {α} (l : List α) :
    enumeration ((numbered (int (V := V)) 1 l).map (·.1)) = interval (int 1) (int l.length) :=
  ext fun x => by
    rw [mem_enumeration, mem_keys, mem_interval]
    exact exists_congr fun n => and_congr_right fun _ => by omega

end Kernel.Value
