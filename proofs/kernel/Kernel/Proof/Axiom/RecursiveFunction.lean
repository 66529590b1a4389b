import Kernel.Checker.Axiom.Recursion
import Kernel.Proof.View

/-! The axiom `RecursiveFunction` holds. -/

namespace Kernel.Clauses

open Classical Term View Sets Functions Numbers Value

variable {V S : Type 1} [Universe V] {w : View V S}

/-- The value at `x`, by recursion on the measure. -/
noncomputable def solution (s : V) (measure : V → Nat) (step : V → V → V) (x : V) : V :=
  step (function s fun y => if _ : measure y < measure x then solution s measure step y else y) x
termination_by measure x

theorem exists_fixedPoint {s : V} {measure : V → V} {step : V → V → V}
    (natural : ∀ x, x ∈ s → measure x ∈ (Nats : V))
    (depends : ∀ g h x, x ∈ s →
      (∀ y, y ∈ s → Leq (measure y) (measure x) → measure y ≠ measure x → app g y = app h y) →
        step g x = step h x) :
    ∃ f, f = function s (step f) := by
  have (x : V) : ∃ n : Nat, x ∈ s → measure x = int n := by
    by_cases mem : x ∈ s
    · exact (mem_Nats.1 (natural x mem)).imp fun _ e _ => e
    · exact ⟨0, fun h => absurd h mem⟩
  obtain ⟨rank, ranks⟩ := axiomOfChoice this
  refine ⟨function s (solution s rank step), function_congr fun x hx => ?_⟩
  rw [solution]
  refine depends _ _ x hx fun y hy le ne => ?_
  simp only [ranks x hx, ranks y hy, leq_int, ne_eq, int_inj] at le ne
  rw [app_function hy, app_function hy, dif_pos (by omega)]

theorem recursiveFunction_sound (t measure) : Ensures (recursiveFunction t measure) w.Models := by
  refine ensures_bind.2 fun args e => ?_
  cases argsOf?_eq_some.1 e
  split
  case h_2 => simp
  refine ensures_bind.2 fun body hf => ensures_bind.2 fun args isEqual => ?_
  cases body?_eq_some.1 hf
  cases argsOf?_eq_some.1 isEqual
  split
  case h_2 => simp
  refine ensures_bind.2 fun args isFunction => ?_
  cases argsOf?_eq_some.1 isFunction
  split
  case h_2 => simp
  simp only [Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some]
  rintro _ ⟨rfl, hs, hstep, hm⟩ inner hi outer ho ours hg theirs hh
  simp [call_apply hi, call_apply ho, call_apply hg, call_apply hh, call_closed hs, call_closed hm,
    ↓call_closed hstep]
  exact exists_fixedPoint (V := V)

end Kernel.Clauses
