import Kernel.Model.Trees
import Kernel.Proof.Value.Sequences

/-! Functions as sets of pairs, the rationals as an ordered field, and strings as tuples. -/

noncomputable section

namespace Kernel.Model

open Classical Sets Value

def pair (a b : Set) : Set := enumeration [enumeration [a], enumeration [a, b]]

theorem pair_inj {a b c d} : pair a b = pair c d ↔ a = c ∧ b = d := by
  refine ⟨fun e => ?_, fun h => h.1 ▸ h.2 ▸ rfl⟩
  have inAll (x) := congrArg (fun p : Set => ∀ s : Set, s ∈ p → x ∈ s) e
  have inSome (x) := congrArg (fun p : Set => ∃ s : Set, s ∈ p ∧ x ∈ s) e
  have first := inAll a
  have := And.intro (inSome b) (inSome d)
  clear inAll inSome e
  simp [pair] at first this
  grind

def graph (s : Set) (f : Set → Set) : Set := image s fun x => pair x (f x)

theorem mem_graph {s f x y} : pair x y ∈ graph s f ↔ x ∈ s ∧ y = f x := by
  simp only [graph, mem_image, pair_inj]
  exact ⟨fun ⟨_, h, e, v⟩ => e ▸ ⟨h, v⟩, fun ⟨h, v⟩ => ⟨x, h, rfl, v⟩⟩

def valueAt (f x : Set) : Set := CHOOSE fun y => pair x y ∈ f

theorem valueAt_graph {s x : Set} {f} (mem : x ∈ s) : valueAt (graph s f) x = f x :=
  (mem_graph.1 (CHOOSE_spec (p := fun y => pair x y ∈ graph s f) ⟨_, mem_graph.2 ⟨mem, rfl⟩⟩)).2

instance : Functions Set where
  function := graph
  function_congr same := ext fun _ => by
    simp only [graph, mem_image]
    exact exists_congr fun x => and_congr_right fun mem => by rw [same x mem]
  DOMAIN f := image f fun p => CHOOSE fun x => ∃ y, p = pair x y
  DOMAIN_function {s f} := ext fun x => by
    have first (a b) : (CHOOSE fun x => ∃ y, pair a b = pair x y) = a :=
      have ⟨_, e⟩ := CHOOSE_spec (p := fun x => ∃ y, pair a b = pair x y) ⟨a, b, rfl⟩
      (pair_inj.1 e).1.symm
    simp only [graph, mem_image]
    constructor
    · rintro ⟨_, ⟨a, mem, rfl⟩, rfl⟩
      rwa [first]
    · exact fun mem => ⟨_, ⟨x, mem, rfl⟩, (first ..).symm⟩
  app := valueAt
  app_function := valueAt_graph
  functionSet s t := filter (SUBSET (UNION (image s fun x => image t (pair x)))) fun f =>
    f = graph s (valueAt f) ∧ ∀ x, x ∈ s → valueAt f x ∈ t
  mem_functionSet := mem_filter.trans <| and_iff_right_of_imp fun ⟨e, within⟩ =>
    mem_SUBSET.2 fun p mem =>
      have ⟨x, hx, hp⟩ := mem_image.1 (e ▸ mem : p ∈ graph _ _)
      mem_UNION.2 ⟨_, mem_image.2 ⟨x, hx, rfl⟩, mem_image.2 ⟨_, within x hx, hp⟩⟩

def natural : Nat → Set
  | 0 => enumeration []
  | n + 1 => enumeration [natural n]

theorem natural_inj {m n} (e : natural m = natural n) : m = n := by
  induction m generalizing n with
  | zero => cases n with
    | zero => rfl
    | succ n => simpa [natural] using congrArg (natural n ∈ ·) e
  | succ m ih =>
    have := congrArg (natural m ∈ ·) e
    cases n <;> simp [natural] at this
    rw [ih this]

def rational (q : Rat) : Set :=
  pair (pair (natural q.num.toNat) (natural (-q.num).toNat)) (natural q.den)

theorem rational_inj {a b} : rational a = rational b ↔ a = b := by
  refine ⟨fun e => ?_, congrArg _⟩
  simp only [rational, pair_inj] at e
  have := And.intro (natural_inj e.1.1) (natural_inj e.1.2)
  exact Rat.ext (by omega) (natural_inj e.2)

/-- The rational that a set stands for, if there is one. -/
def number (x : Set) : Rat := epsilon fun q => rational q = x

@[simp] theorem number_rational (q) : number (rational q) = q :=
  rational_inj.1 (epsilon_spec (p := fun r => rational r = rational q) ⟨q, rfl⟩)

instance : Numbers Set where
  R := Rat
  real := rational
  real_inj := rational_inj
  Real := .range rational
  mem_Real := Set.mem_range.trans (exists_congr fun _ => eq_comm)
  int n := rational n
  int_eq _ := rfl
  plus a b := rational (number a + number b)
  minus a b := rational (number a - number b)
  times a b := rational (number a * number b)
  over a b := rational (number a / number b)
  div a b := rational ((number a).num / (number b).num : Int)
  mod a b := rational ((number a).num % (number b).num : Int)
  pow a b := rational ((number a).num ^ (number b).num.toNat : Int)
  neg a := rational (-number a)
  Leq a b := number a ≤ number b
  plus_real := by simp
  minus_real := by simp
  times_real := by simp
  over_real := by simp
  neg_real := by simp
  leq_real := by simp
  div_int _ := by simp only [number_rational, Rat.num_intCast]
  mod_int _ := by simp only [number_rational, Rat.num_intCast]
  pow_int _ := by simp only [number_rational, Rat.num_intCast, Int.toNat_natCast]

instance : Universe Set where
  character := natural
  string text := tuple (text.map natural)
  string_inj :=
    ⟨fun e => (List.map_inj_right fun _ _ => natural_inj).1 (tuple_inj e), fun e => e ▸ rfl⟩
  string_ascii _ := rfl
  STRING := .range fun text : List Nat => tuple (text.map natural)
  mem_STRING := Set.mem_range.2 ⟨_, rfl⟩
  cardinality s := Numbers.int (epsilon fun l : List Set => l.Nodup ∧ enumeration l = s).length
  cardinality_eq {parts} nodup := by
    obtain ⟨ours, e⟩ := epsilon_spec
      (p := fun l : List Set => l.Nodup ∧ enumeration l = enumeration parts) ⟨parts, nodup, rfl⟩
    have same (x : Set) := congrArg (x ∈ ·) e
    simp only [mem_enumeration] at same
    rw [Nat.le_antisymm (length_le_of_subset ours fun x => (same x).mp)
      (length_le_of_subset nodup fun x => (same x).mpr)]
  selectSeq s test := tuple ((firstElements s (number (len s)).num.toNat).filter (test ·))
  selectSeq_eq {_ _ n} length := by
    rw [length, show (Numbers.int n : Set) = rational (n : Int) from rfl, number_rational,
      Rat.num_intCast, Int.toNat_natCast]

end Kernel.Model
