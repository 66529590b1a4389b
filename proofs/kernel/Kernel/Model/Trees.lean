import Kernel.Semantics.Sets

/-! A universe of sets: Aczel's well-founded trees, up to having the same branches. -/

noncomputable section

namespace Kernel.Model

inductive Tree : Type 1
  | mk (ι : Type) (branch : ι → Tree)

def Tree.Index : Tree → Type | mk ι _ => ι
def Tree.branch : (t : Tree) → t.Index → Tree | mk _ branch => branch

def Tree.Alike : Tree → Tree → Prop
  | mk _ f, mk _ g => (∀ i, ∃ j, (f i).Alike (g j)) ∧ ∀ j, ∃ i, (f i).Alike (g j)

theorem Tree.alike_equivalence : Equivalence Tree.Alike where
  refl t := by induction t with | mk _ _ ih => exact ⟨fun i => ⟨i, ih i⟩, fun i => ⟨i, ih i⟩⟩
  symm {s t} h := by
    induction s generalizing t with | mk _ _ ih
    obtain ⟨⟩ := t
    exact ⟨fun j => (h.2 j).imp fun i => ih i, fun i => (h.1 i).imp fun _ => ih i⟩
  trans {s t u} h h' := by
    induction s generalizing t u with | mk _ _ ih
    obtain ⟨⟩ := t
    obtain ⟨⟩ := u
    exact ⟨fun i => let ⟨j, a⟩ := h.1 i; (h'.1 j).imp fun _ b => ih i a b,
      fun k => let ⟨j, b⟩ := h'.2 k; (h.2 j).imp fun i a => ih i a b⟩

instance : Setoid Tree := ⟨_, Tree.alike_equivalence⟩

def Set : Type 1 := Quotient (inferInstance : Setoid Tree)

namespace Set

def of (t : Tree) : Set := Quotient.mk _ t
def tree (s : Set) : Tree := (Quotient.exists_rep s).choose

theorem of_tree (s : Set) : of s.tree = s := (Quotient.exists_rep s).choose_spec
theorem of_inj {s t : Tree} : of s = of t ↔ s.Alike t := ⟨Quotient.exact, fun h => Quotient.sound h⟩

/-- Every set is the range of a family, and every family has a range. The rest follows from that. -/
def Index (s : Set) : Type := s.tree.Index
def element (s : Set) (i : s.Index) : Set := of (s.tree.branch i)
def range {ι : Type} (f : ι → Set) : Set := of (.mk ι fun i => (f i).tree)

instance : Membership Set Set := ⟨fun s x => ∃ i, s.element i = x⟩

theorem of_eq_of {s t : Tree} :
    of s = of t ↔ ∀ x, (∃ i, of (s.branch i) = x) ↔ ∃ j, of (t.branch j) = x := by
  obtain ⟨_, f⟩ := s
  obtain ⟨_, g⟩ := t
  refine of_inj.trans ⟨fun h x => ⟨?_, ?_⟩, fun h => ⟨fun i => ?_, fun j => ?_⟩⟩
  · exact fun ⟨i, e⟩ => (h.1 i).imp fun _ a => (of_inj.2 a).symm.trans e
  · exact fun ⟨j, e⟩ => (h.2 j).imp fun _ a => (of_inj.2 a).trans e
  · exact ((h _).1 ⟨i, rfl⟩).imp fun _ e => of_inj.1 e.symm
  · exact ((h _).2 ⟨j, rfl⟩).imp fun _ e => of_inj.1 e

theorem ext {s t : Set} (same : ∀ x, x ∈ s ↔ x ∈ t) : s = t :=
  s.of_tree ▸ t.of_tree ▸ of_eq_of.2 same

theorem mem_range {ι : Type} {f : ι → Set} {x} : x ∈ range f ↔ ∃ i, f i = x :=
  (of_eq_of.1 (range f).of_tree x).trans (exists_congr fun i => by rw [← (f i).of_tree]; rfl)

def enumeration (parts : List Set) : Set := range fun i : Fin parts.length => parts.get i

theorem mem_enumeration {x parts} : x ∈ enumeration parts ↔ x ∈ parts :=
  mem_range.trans List.mem_iff_get.symm

def filter (s : Set) (p : Set → Prop) : Set := range fun i : { i // p (s.element i) } => s.element i

theorem mem_filter {x s p} : x ∈ filter s p ↔ x ∈ s ∧ p x :=
  mem_range.trans ⟨fun ⟨i, e⟩ => ⟨⟨i, e⟩, e ▸ i.2⟩, fun ⟨⟨i, e⟩, h⟩ => ⟨⟨i, e ▸ h⟩, e⟩⟩

instance : Nonempty Set := ⟨enumeration []⟩

instance : Sets Set where
  ext := ext
  enumeration := enumeration
  mem_enumeration := mem_enumeration
  UNION s := range fun p : (i : s.Index) × (s.element i).Index => (s.element p.1).element p.2
  mem_UNION := mem_range.trans
    ⟨fun ⟨⟨i, j⟩, e⟩ => ⟨_, ⟨i, rfl⟩, j, e⟩, by rintro ⟨_, ⟨i, rfl⟩, j, e⟩; exact ⟨⟨i, j⟩, e⟩⟩
  SUBSET s := range fun p : s.Index → Prop => s.filter fun x => ∃ i, p i ∧ s.element i = x
  mem_SUBSET {s t} := by
    refine mem_range.trans ⟨?_, fun sub => ?_⟩
    · rintro ⟨_, rfl⟩ _ h
      exact (mem_filter.1 h).1
    refine ⟨fun i => t.element i ∈ s, ext fun x => mem_filter.trans ⟨?_, fun h => ?_⟩⟩
    · rintro ⟨_, _, h, rfl⟩
      exact h
    · exact ⟨sub x h, (sub x h).imp fun i (e : t.element i = x) => ⟨by rwa [← e] at h, e⟩⟩
  filter := filter
  mem_filter := mem_filter
  image s f := range fun i => f (s.element i)
  mem_image := mem_range.trans
    ⟨fun ⟨i, e⟩ => ⟨_, ⟨i, rfl⟩, e.symm⟩, by rintro ⟨_, ⟨i, rfl⟩, e⟩; exact ⟨i, e.symm⟩⟩
  CHOOSE := Classical.epsilon
  CHOOSE_spec := Classical.epsilon_spec
  TRUE := enumeration [enumeration []]
  FALSE := enumeration []
  TRUE_ne_FALSE := fun e : enumeration [enumeration []] = enumeration [] => by
    simpa [mem_enumeration] using congrArg (enumeration [] ∈ ·) e

end Set

end Kernel.Model
