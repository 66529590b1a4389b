import Kernel.Checker.Polynomial
import Kernel.Proof.View

/-! A term has the value of its polynomial, if its atoms are reals. -/

namespace Kernel

open Term View Numbers Value Lean.Grind

attribute [local instance] Lean.Grind.Ring.intCast

section Ring

variable {K : Type} [CommRing K] {x : Nat → K} {p q : Polynomial} {m n : Monomial} {c : Int}

def Monomial.eval (x : Nat → K) : Monomial → K
  | [] => 1
  | i :: rest => x i * eval x rest

def Polynomial.eval (x : Nat → K) : Polynomial → K
  | [] => 0
  | (m, c) :: rest => c * Monomial.eval x m + eval x rest

theorem Monomial.eval_merge : eval x (m.merge n) = eval x m * eval x n := by
  have reordered {m n : Monomial} (h : m.Perm n) : eval x m = eval x n := by
    induction h <;> (try simp only [eval]) <;> grind
  rw [reordered (List.merge_perm_append _)]
  induction m <;> simp only [List.nil_append, List.cons_append, eval] <;> grind

namespace Polynomial

theorem eval_insert : eval x (insert m c p) = c * Monomial.eval x m + eval x p := by
  have zero : ((0 : Int) : K) = 0 := Ring.intCast_zero
  induction p with
  | nil => simp only [insert]; split <;> simp only [eval, *]; grind
  | cons head rest ih =>
    obtain ⟨m', c'⟩ := head
    have sum : ((c + c' : Int) : K) = c + c' := Ring.intCast_add ..
    simp only [insert]
    split
    · split
      next e => rw [e, zero] at sum; subst m; simp only [eval]; grind
      · subst m; simp only [eval, sum]; grind
    · split
      · split
        · subst c; rw [zero]; grind
        · rfl
      · simp only [eval, ih]; grind

theorem eval_addMultiple :
    eval x (addMultiple c m p q) = c * Monomial.eval x m * eval x p + eval x q := by
  induction p with
  | nil => simp only [addMultiple, List.foldr_nil, eval]; grind
  | cons head rest ih =>
    simp only [addMultiple, List.foldr_cons, eval_insert, eval, Monomial.eval_merge,
      Ring.intCast_mul] at *
    grind

theorem eval_add : eval x (p.add q) = eval x p + eval x q := by
  simp only [add, eval_addMultiple, Monomial.eval, Ring.intCast_one]; grind

theorem eval_sub : eval x (p.sub q) = eval x p - eval x q := by
  simp only [sub, eval_addMultiple, Monomial.eval, Ring.intCast_neg, Ring.intCast_one]; grind

theorem eval_mul : eval x (p.mul q) = eval x p * eval x q := by
  induction p with
  | nil => simp only [mul, List.foldr_nil, eval]; grind
  | cons head rest ih => simp only [mul, List.foldr_cons, eval_addMultiple, eval] at *; grind

theorem eval_constant (h : p.constant? = some c) : eval x p = c := by
  unfold constant? at h
  split at h <;> cases h
  · exact Ring.intCast_zero.symm
  · simp only [eval, Monomial.eval]; grind

def IsInteger (a : K) : Prop := ∃ n : Int, a = n

theorem isInteger_eval (integers : ∀ i, IsInteger (x i)) (p : Polynomial) :
    IsInteger (eval x p) := by
  have monomial (m : Monomial) : IsInteger (Monomial.eval x m) := by
    induction m with
    | nil => exact ⟨1, Ring.intCast_one.symm⟩
    | cons i rest ih =>
      obtain ⟨⟨a, ha⟩, b, hb⟩ := And.intro (integers i) ih
      exact ⟨a * b, by rw [Monomial.eval, ha, hb, Ring.intCast_mul]⟩
  induction p with
  | nil => exact ⟨0, Ring.intCast_zero.symm⟩
  | cons head rest ih =>
    obtain ⟨⟨a, ha⟩, b, hb⟩ := And.intro (monomial head.1) ih
    exact ⟨head.2 * a + b, by rw [eval, ha, hb, Ring.intCast_add, Ring.intCast_mul]⟩

end Polynomial

end Ring

open Polynomial

variable {V S : Type 1} [Universe V] {w : View V S} {atoms : List Term} {x : Nat → R V}

/-- `x` has the value of each atom at its position. -/
def Valuation (w : View V S) (atoms : List Term) (x : Nat → R V) : Prop :=
  ∀ a ∈ atoms, w⟦a⟧ = real (x (atoms.idxOf a))

theorem exists_valuation (P : R V → Prop) (zero : P 0) (h : ∀ a ∈ atoms, ∃ r, w⟦a⟧ = real r ∧ P r) :
    ∃ x, Valuation w atoms x ∧ ∀ i, P (x i) := by
  have (i : Nat) : ∃ r, P r ∧ ∀ _ : i < atoms.length, w⟦atoms[i]⟧ = real r := by
    by_cases bound : i < atoms.length
    · obtain ⟨r, e, hr⟩ := h _ (List.getElem_mem bound)
      exact ⟨r, hr, fun _ => e⟩
    · exact ⟨0, zero, fun h => absurd h bound⟩
  obtain ⟨x, hx⟩ := Classical.axiomOfChoice this
  refine ⟨x, fun a mem => ?_, fun i => (hx i).1⟩
  simpa using (hx _).2 (List.idxOf_lt_length_of_mem mem)

theorem exists_integer_valuation (h : ∀ a ∈ atoms, w⟦isInt a⟧ = Sets.TRUE) :
    ∃ x, Valuation w atoms x ∧ ∀ i, IsInteger (x i) :=
  exists_valuation IsInteger ⟨0, Ring.intCast_zero.symm⟩ fun a mem =>
    let ⟨n, e⟩ : ∃ n, w⟦a⟧ = int n := by simpa using h a mem
    ⟨_, e.trans (int_eq n), n, rfl⟩

theorem polynomial_sound (valuation : Valuation w atoms x) (t : Term) {p}
    (h : polynomial atoms t = some p) : w⟦t⟧ = real (eval x p) := by
  induction t using Term.induction generalizing p with | step op args ih
  rw [polynomial] at h
  split at h
  next mem =>
    cases h
    simp only [valuation _ mem, real_inj, eval, Monomial.eval, Ring.intCast_one]
    grind
  simp only [List.mapM_subtype, List.unattach_attach] at h
  simp only [op_node, args_node, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
  obtain ⟨parts, mapped, h⟩ := h
  have values : args.map (w⟦·⟧) = parts.map fun p => real (eval x p) := by
    obtain ⟨f, rfl, hf⟩ := mapM_eq_some mapped
    rw [List.map_map]
    exact List.map_congr_left fun a ha => ih a ha (hf a ha)
  clear ih mapped
  split at h <;> cases h
  · simp only [call_numeral, int_eq, real_inj, Polynomial.constant, eval_insert, eval,
      Monomial.eval]
    grind
  all_goals rcases args with _ | ⟨a, _ | ⟨b, _ | _⟩⟩ <;> simp at values
  all_goals simp [values, eval_add, eval_sub, eval_mul]
  simp only [eval]
  grind

end Kernel
