import Kernel.Checker.Axiom.Numbers
import Kernel.Proof.Polynomial

/-! The axioms of integers and reals hold. -/

namespace Kernel.Clauses

open Term View Sets Numbers Value

attribute [local instance] Lean.Grind.Ring.intCast

variable {V S : Type 1} [Universe V] {w : View V S}

theorem integer_sound (t listed) : Ensures (integer t listed) w.Models := by
  simp only [integer, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some, models_given,
    List.forall_mem_map, Option.isSome_iff_exists]
  intro _ ⟨p, h⟩ typed
  obtain ⟨x, valuation, integers⟩ := exists_integer_valuation typed
  obtain ⟨n, e⟩ := Polynomial.isInteger_eval integers p
  simp [polynomial_sound valuation t h, e, ← int_eq]

theorem less_sound (a b) : w.Models (less a b) := by simp [less]

theorem trichotomy_sound (a b) : w.Models (trichotomy a b) := by
  simp +contextual [trichotomy]
  omega

theorem sign_sound (a b) : w.Models (sign a b) := by
  simp +contextual [sign, Int.mul_nonneg]

theorem division_sound (a b) : w.Models (division a b) := by
  simp [division]
  intro x hx y hy
  simp only [hx, hy, leq_int, int_inj]
  intro _ _
  have positive : 0 < y := by omega
  have := Int.emod_nonneg x (b := y) (by omega)
  have := Int.emod_lt_of_pos x positive
  simp [div_int positive, mod_int positive, Int.mul_ediv_add_emod]
  omega

theorem power_sound (a n) : w.Models (power a n) := by
  simp [power]
  intro x hx nonzero k hk natural
  simp only [hx, hk, leq_int, int_inj] at nonzero natural ⊢
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le natural
  rw [pow_int (.inl nonzero)]
  refine ⟨⟨_, rfl⟩, ?_, ?_, ?_⟩
  · have := Int.pow_pos (n := x) (m := k)
    simp only [leq_int, int_inj]
    omega
  · cases k <;> simp; omega
  · cases k with
    | zero => simp
    | succ k => simp [pow_int (V := V) (.inl nonzero), Int.pow_succ, Int.mul_comm]

theorem powerOfZero_sound (n) : w.Models (powerOfZero n) := by
  simp [powerOfZero]
  intro k hk
  simp only [hk, leq_int, int_inj]
  intro natural nonzero
  obtain ⟨k, rfl⟩ := Int.eq_ofNat_of_zero_le natural
  rw [pow_int (.inr (by omega)), Int.zero_pow (by omega)]

theorem naturalInduction_sound (t) : Ensures (naturalInduction t) w.Models := by
  refine ensures_bind.2 fun args e => ?_
  cases argsOf?_eq_some.1 e
  split
  case h_2 => simp
  refine ensures_bind.2 fun body hf => ensures_bind.2 fun args isImplies => ?_
  cases body?_eq_some.1 hf
  cases argsOf?_eq_some.1 isImplies
  split
  case h_2 => simp
  simp only [Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some]
  rintro _ rfl later hl base hb
  simp [call_apply hl, call_apply hb]
  intro base step x natural
  obtain ⟨n, rfl⟩ := mem_Nats.1 natural
  clear natural
  induction n with
  | zero => exact base
  | succ n ih => simpa using step _ (by simp) ih

theorem real_sound (t) : w.Models (real t) := by
  have ofInteger : ∃ p ∈ [¬. isInt t, isReal t], w⟦p⟧ = TRUE := by
    by_cases h : w⟦t⟧ ∈ (Ints : V)
    · exact ⟨_, .tail _ (.head _), by simpa using (mem_filter.1 h).1⟩
    · exact ⟨_, .head _, by simpa using h⟩
  have zero : (int 0 : V) = Numbers.real 0 := by rw [int_eq, Lean.Grind.Ring.intCast_zero]
  revert ofInteger
  by_shape t in real
  all_goals intro ofInteger; try refine models_cons.2 ⟨ofInteger, ?_⟩
  all_goals clear ofInteger; simp +contextual [mem_Real, zero, over_real]
  · intro a _ b _
    have := Lean.Grind.OrderedRing.mul_nonneg (a := a) (b := b)
    grind
  all_goals grind

end Kernel.Clauses
