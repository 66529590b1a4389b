import Kernel.Checker.Farkas
import Kernel.Proof.Clause
import Kernel.Proof.Polynomial

/-! `Farkas` and `RealFarkas` are sound. -/

namespace Kernel

open Term View Sets Numbers Value Polynomial Lean.Grind

attribute [local instance] Lean.Grind.Ring.intCast

variable {V S : Type 1} [Universe V] {w : View V S} {atoms : List Term} {x : Nat → R V}

/-- What the relation says of its greater side less its lesser one. -/
def Relation.Holds (slack : R V) : Relation → Prop
  | .equal => slack = 0
  | .lessEqual => 0 ≤ slack
  | .less => 0 < slack

/-- The relation holds of the sides, if they are reals. -/
def View.Compares (w : View V S) (c : Relation × Term × Term) : Prop :=
  ∀ a b, w⟦c.2.1⟧ = real a → w⟦c.2.2⟧ = real b → c.1.Holds (b - a)

theorem inequality_sound {t : Term} {holds : Bool} (h : w⟦t⟧ = TRUE ↔ holds = true) :
    Ensures (inequality t holds) w.Compares := by
  revert h
  by_shape t in inequality
  all_goals intro h; simp only [ensures_some, ensures_none]
  all_goals cases holds <;> intro a b ha hb <;> simp at ha hb <;>
    simp [ha, hb, Relation.Holds] at h ⊢ <;> grind

theorem comparison_sound {t : Term} (h : w⟦t⟧ = TRUE) : Ensures (comparison t) w.Compares := by
  have literal := (Literal.holds_of t).2 h
  unfold comparison
  split
  next e =>
    cases argsOf?_eq_some.1 e
    refine ensures_some.2 fun a b ha hb => ?_
    simp at ha hb
    simp [ha, hb, Relation.Holds] at h ⊢
    grind
  dsimp only
  split
  next e => exact inequality_sound (eq_comm.trans (by simpa [Literal.Holds, e] using literal))
  split
  next e => exact inequality_sound (by simpa [Literal.Holds, e] using literal)
  exact ensures_none

theorem constraint_sound (valuation : Valuation w atoms x) {t : Term} (h : w⟦t⟧ = TRUE) :
    Ensures (constraint atoms t) fun c => c.1.Holds (eval x c.2) := by
  simp only [constraint, Option.bind_eq_bind, ensures_bind, ensures_some, eval_sub]
  exact fun c hc _ hb _ ha =>
    comparison_sound h c hc _ _ (polynomial_sound valuation _ ha) (polynomial_sound valuation _ hb)

private theorem cast_nonneg {n : Int} : (0 : R V) ≤ n ↔ 0 ≤ n := by
  rw [← cast_le (V := V), Ring.intCast_zero]

private theorem factor_dvd (p : Polynomial) : ∀ term ∈ p, term.1 ≠ [] →
    ((p.foldr (fun (m, c) g => if m = [] then g else c.natAbs.gcd g) 0 : Nat) : Int) ∣ term.2 := by
  intro term mem proper
  rw [Int.ofNat_dvd_left]
  induction mem with
  | head => simp only [List.foldr_cons, if_neg proper]; exact Nat.gcd_dvd_left ..
  | tail _ _ ih =>
    simp only [List.foldr_cons]
    split
    · exact ih
    · exact Nat.dvd_trans (Nat.gcd_dvd_right ..) ih

private theorem eval_factored (p : Polynomial) {factor : Int}
    (divides : ∀ term ∈ p, term.1 ≠ [] → factor ∣ term.2) :
    eval x p = factor * eval x ((p.filter (·.1 ≠ [])).map fun (m, c) => (m, c / factor))
      + (((p.filter (·.1 = [])).map (·.2)).sum : Int) := by
  induction p with
  | nil => simp [eval, Ring.intCast_zero]; grind
  | cons head rest ih =>
    obtain ⟨m, c⟩ := head
    rw [List.forall_mem_cons] at divides
    rw [eval, ih divides.2]
    by_cases h : m = []
    · simp [h, Monomial.eval, Ring.intCast_add]; grind
    · have : (c : R V) = factor * (c / factor : Int) := by
        rw [← Ring.intCast_mul, Int.mul_ediv_cancel' (divides.1 h)]
      simp [h, eval, this]; grind

theorem round_sound (integers : ∀ i, IsInteger (x i)) {p : Polynomial} (h : 0 ≤ eval x p) :
    0 ≤ eval x p.round := by
  have factored := eval_factored (x := x) p (factor_dvd p)
  simp only [Polynomial.round] at factored ⊢
  generalize p.foldr _ 0 = factor at *
  split
  · exact h
  generalize List.map _ (p.filter (·.1 ≠ [])) = rest at *
  generalize List.sum (α := Int) _ = constant at *
  obtain ⟨n, hn⟩ := isInteger_eval integers rest
  rw [factored, hn, ← Ring.intCast_mul, ← Ring.intCast_add, cast_nonneg] at h
  rw [eval_insert, hn, Monomial.eval, Semiring.mul_one, ← Ring.intCast_add, cast_nonneg]
  have := (Int.le_ediv_iff_mul_le (a := -n) (b := constant) (c := factor) (by omega)).2
    (by rw [Int.neg_mul, Int.mul_comm]; omega)
  omega

theorem integerSum_sound (valuation : Valuation w atoms x) (integers : ∀ i, IsInteger (x i))
    {formulas : List (Term × Int)} (hold : ∀ f ∈ formulas, w⟦f.1⟧ = TRUE) :
    Ensures (integerSum atoms formulas) fun sum => 0 ≤ eval x sum := by
  induction formulas with
  | nil => exact ensures_some.2 (Std.le_refl _)
  | cons head rest ih =>
    obtain ⟨formula, weight⟩ := head
    rw [List.forall_mem_cons] at hold
    simp only [integerSum, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some,
      eval_addMultiple, Monomial.eval, Semiring.mul_one]
    intro (relation, p) hc _ allowed sum hs
    have slack := constraint_sound valuation hold.1 _ hc
    have others := ih hold.2 _ hs
    have scaled {p} (weight_nonneg : 0 ≤ weight) (h : 0 ≤ eval x p) :
        0 ≤ (weight : R V) * eval x p.round + eval x sum := by
      have := OrderedRing.mul_nonneg (cast_nonneg.2 weight_nonneg) (round_sound integers h)
      grind
    cases relation with
    | equal => simp only [Relation.Holds] at slack others ⊢; rw [slack]; grind
    | lessEqual => exact scaled (allowed.resolve_left nofun) slack
    | less =>
      refine scaled (allowed.resolve_left nofun) ?_
      obtain ⟨n, hn⟩ := isInteger_eval integers p
      have := OrderedRing.lt_of_intCast_lt_intCast (R := R V) 0 n
        (by rw [Ring.intCast_zero, ← hn]; exact slack)
      rw [eval_insert, hn, Monomial.eval, Semiring.mul_one, ← Ring.intCast_add, cast_nonneg]
      omega

private theorem refuted {formulas : List (Term × Int)} {typed : Term → Term}
    (h : (∀ f ∈ formulas, w⟦f.1⟧ = TRUE) → ¬∀ a ∈ atoms, w⟦typed a⟧ = TRUE) :
    ∃ p ∈ formulas.map (¬. ·.1) ++ atoms.map (¬. typed ·), w⟦p⟧ = TRUE := by
  refine Classical.byContradiction fun none => h (fun f mem => ?_) fun a mem => ?_
  · simpa using fun h => none ⟨_, List.mem_append_left _ (List.mem_map_of_mem mem), h⟩
  · simpa using fun h => none ⟨_, List.mem_append_right _ (List.mem_map_of_mem mem), h⟩

theorem farkas_sound (formulas listed) :
    Ensures (farkas formulas listed) fun clause => ∃ p ∈ clause, w⟦p⟧ = TRUE := by
  simp only [farkas, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some]
  refine fun sum hs value hv _ negative => refuted fun hold typed => ?_
  obtain ⟨x, valuation, integers⟩ := exists_integer_valuation typed
  have : 0 ≤ eval x sum := integerSum_sound valuation integers hold _ hs
  rw [eval_constant hv, cast_nonneg] at this
  omega

theorem realSum_sound (valuation : Valuation w atoms x) {formulas : List (Term × Int)}
    (hold : ∀ f ∈ formulas, w⟦f.1⟧ = TRUE) :
    Ensures (realSum atoms formulas) fun s => 0 ≤ eval x s.1 ∧ (s.2 = true → 0 < eval x s.1) := by
  induction formulas with
  | nil => exact ensures_some.2 ⟨Std.le_refl _, nofun⟩
  | cons head rest ih =>
    obtain ⟨formula, weight⟩ := head
    rw [List.forall_mem_cons] at hold
    simp only [realSum, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some,
      eval_addMultiple, Monomial.eval, Semiring.mul_one]
    intro (relation, p) hc _ allowed (sum, strict) hs
    have slack := constraint_sound valuation hold.1 _ hc
    have others := ih hold.2 _ hs
    clear ih hold hc hs
    cases relation <;> simp [Relation.Holds] at slack others allowed ⊢
    · rw [slack]; grind
    · have := OrderedRing.mul_nonneg (cast_nonneg.2 (Int.le_of_lt allowed)) slack
      clear allowed; grind
    · have := OrderedRing.mul_pos (OrderedRing.pos_intCast_of_pos _ allowed) slack
      clear allowed; grind

theorem Clauses.realFarkas_sound (terms) : Ensures (Clauses.realFarkas terms) w.Models := by
  simp only [Clauses.realFarkas, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some,
    models_cons, models_nil, and_true]
  refine fun _ _ formulas _ sum hs value hv _ absurd => refuted fun hold typed => ?_
  obtain ⟨x, valuation, _⟩ := exists_valuation (w := w) (fun _ => True) trivial fun a mem => by
    simpa [mem_Real] using typed a mem
  obtain ⟨weak, strong⟩ := realSum_sound valuation hold _ hs
  rw [eval_constant hv] at weak strong
  obtain negative | ⟨rfl, strict⟩ := absurd
  · have := cast_nonneg.1 weak
    omega
  · have := strong strict
    rw [Ring.intCast_zero] at this
    exact Std.lt_irrefl this

end Kernel
