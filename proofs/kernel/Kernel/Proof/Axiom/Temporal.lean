import Kernel.Checker.Axiom.Temporal
import Kernel.Proof.View

/-! The axioms of `[]` hold, and so do those of `ENABLED` that do not look inside the action. -/

namespace Kernel

open Term View Sets Value

variable {V S : Type 1} [Universe V] {w : View V S} {t : Term} {values : List V}

@[simp] theorem Behaviour.drop_zero (σ : Behaviour S) : σ.drop 0 = σ := by
  funext i; simp [drop]

@[simp] theorem Behaviour.drop_drop (σ : Behaviour S) (m n) :
    (σ.drop m).drop n = σ.drop (m + n) := by
  funext i; simp [drop, Nat.add_assoc]

namespace View

/-- The same view of another behaviour. -/
def «in» (w : View V S) (σ : Behaviour S) : View V S := { w with σ }

section
omit [Universe V]
@[simp] theorem in_self : w.in w.σ = w := rfl
@[simp] theorem in_in {σ τ} : (w.in σ).in τ = w.in τ := rfl
@[simp] theorem σ_in {σ} : (w.in σ).σ = σ := rfl
@[simp] theorem σ_push {x} : (w.push x).σ = w.σ := rfl
@[simp] theorem push_in {x σ} : (w.in σ).push x = (w.push x).in σ := rfl
end

theorem call_prime : w.call (modal .prime t) values = (w.in (w.σ.drop 1))⟦t⟧ := call_modal

theorem call_always :
    w.call (modal .always t) values = truth (∀ n, (w.in (w.σ.drop n))⟦t⟧ = TRUE) := call_modal

theorem call_enabled :
    w.call (modal .enabled t) values = truth (∃ τ, τ 0 = w.σ 0 ∧ (w.in τ)⟦t⟧ = TRUE) := call_modal

theorem call_constant (constant : t.level = .constant) {σ} : (w.in σ).call t = w.call t :=
  funext fun _ => congrFun (meaning_constant constant ..) _

end View

namespace Clauses

theorem always_sound (f) : w.Models (always f) := by
  simp [always, call_always, call_prime]
  refine ⟨fun h => ⟨by simpa using h 0, fun n => h _⟩, fun h n => ?_⟩
  cases n with
  | zero => simpa using h.1
  | succ n => exact Nat.add_comm .. ▸ h.2 n

theorem alwaysInside_sound {connective sign} (body)
    (means : ∀ (w : View V S) guard rest,
      w⟦sign (node (.builtin connective) [guard, rest])⟧ = TRUE ↔
        (w⟦guard⟧ = TRUE → w⟦sign rest⟧ = TRUE)) :
    w⟦alwaysInside connective sign body⟧ = TRUE ↔ ∀ n, (w.in (w.σ.drop n))⟦sign body⟧ = TRUE := by
  unfold alwaysInside
  split
  next e =>
    cases argsOf?_eq_some.1 e
    split
    next constant =>
      simp [call_always, means, call_constant constant]
      exact ⟨fun h n g => h g n, fun h g n => h n g⟩
    · simp [call_always]
  · simp [call_always]

theorem barcan_sound (t) : Ensures (barcan t) w.Models := by
  by_shape t in barcan
  all_goals simp only [Option.bind_eq_bind, ensures_bind, ensures_some, ensures_none, body?_eq_some]
  · rintro body rfl
    simp [call_always,
      alwaysInside_sound (V := V) (S := S) (connective := .implies) (sign := id) body
      (by simp)]
    exact forall_comm
  · intro args e
    cases argsOf?_eq_some.1 e
    split
    · simp only [ensures_bind, ensures_some, body?_eq_some]
      rintro body rfl
      simp [call_always,
        alwaysInside_sound (V := V) (S := S) (connective := .and) (sign := (¬. ·)) body
        (by simp)]
      exact forall_comm
    · simp

theorem enabledMonotone_sound (t) : Ensures (enabledMonotone t) w.Models := by
  by_shape t in enabledMonotone <;> simp [call_enabled] <;> grind

theorem enabledStep_sound (a) : Ensures (enabledStep a) w.Models := by
  simp [enabledStep, call_enabled]
  exact fun _ => (Classical.em _).symm.imp_right fun h => ⟨w.σ, rfl, h⟩

end Clauses

end Kernel
