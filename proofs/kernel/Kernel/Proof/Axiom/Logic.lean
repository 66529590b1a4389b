import Kernel.Checker.Axiom.Logic
import Kernel.Proof.View
import Kernel.Proof.Value.Sequences

/-! The axioms of connectives and quantifiers hold. -/

namespace Kernel.Clauses

open Term View Sets Value

variable {V S : Type 1} [Universe V] {w : View V S}

theorem connective_sound (t) : Ensures (connective t) w.Models := by
  by_shape t in connective <;> simp <;> grind

/-- `TRUE` or `FALSE`. -/
def IsBoolean (x : V) : Prop := x = TRUE ∨ x = FALSE

theorem isBoolean_truth (p : Prop) : IsBoolean (truth p : V) := by
  simpa [IsBoolean] using Classical.em p

theorem isBoolean_sound {op args} (h : isBoolean op) : IsBoolean (w⟦node op args⟧) := by
  unfold isBoolean at h
  split at h
  case h_21 => cases h
  all_goals first | rw [call_builtin] | rw [call_modal] | rw [call_plain rfl (by nofun)]
  all_goals rcases args with _ | ⟨a, _ | ⟨b, _ | _⟩⟩ <;>
    first | exact .inr rfl | exact isBoolean_truth _ | exact .inl rfl

theorem boolean_sound (p) : Ensures (boolean p) w.Models := by
  refine ensures_bind.2 fun _ h => ?_
  have := isBoolean_sound (w := w) (args := p.args) (guard_eq_some.1 h)
  rw [node_op_args] at this
  obtain h | h := this <;> simp [h]

theorem conditional_sound (t) : Ensures (conditional t) w.Models := by
  obtain ⟨op, args, rfl⟩ := t.exists_node
  have arms := pairs_map (w⟦·⟧) args
  simp only [conditional, op_node, args_node]
  split
  · simp; grind
  · simp only [ensures_some, models_append, models_map]
    constructor
    · intro (guard, value) mem
      by_cases holds : w⟦guard⟧ = TRUE
      · obtain ⟨_, mem, h⟩ := case_spec (parts := args.map (w⟦·⟧))
          ⟨(w⟦guard⟧, w⟦value⟧), arms ▸ List.mem_map_of_mem mem, holds⟩
        obtain ⟨arm, listed, rfl⟩ := List.mem_map.1 (arms ▸ mem)
        refine ⟨_, .tail _ (.head _), ?_⟩
        simp only [call_opN, Builtin.value, variadic, truth_eq_TRUE, List.map_map]
        exact ⟨_, List.mem_map_of_mem listed, by simpa using h⟩
      · exact ⟨_, .head _, by simpa⟩
    · intro other mem
      by_cases applies : ∃ arm ∈ pairs (args.map (w⟦·⟧)), arm.1 = TRUE
      · obtain ⟨_, mem, h⟩ := applies
        obtain ⟨arm, listed, rfl⟩ := List.mem_map.1 (arms ▸ mem)
        exact ⟨_, .tail _ (List.mem_map_of_mem listed), h⟩
      · have : case (args.map (w⟦·⟧)) = w⟦other⟧ := by
          simp only [case, if_neg applies, unpaired_map, Option.mem_toList.1 mem]
          rfl
        exact ⟨_, .head _, by simpa⟩
  · simp

theorem instance_sound (t value) : Ensures («instance» t value) w.Models := by
  by_shape t in «instance»
  all_goals simp only [Option.bind_eq_bind, ensures_bind, ensures_some, ensures_none]
  · intro v _ r h
    simp [call_apply h]; grind
  · intro v _ r h
    simp [call_apply h]; grind
  next arity level f =>
    intro _ _ r h
    let o : Operator V S := {
      arity, level
      apply := fun values τ =>
        value.meaning w.I w.ρ (if value.level ≤ level then τ else w.σ) (values.map .rigid)
      respects := fun agree => by
        split
        next within => exact congrFun (meaning_level value (agree.mono within)) _
        · rfl }
    have stands : o.StandsFor w.I w.ρ w.σ value := by
      rintro values τ - (within | rfl)
      · exact congrArg (value.meaning _ _ · _) (if_pos within)
      · exact congrArg (value.meaning _ _ · _) (ite_self _)
    have : w⟦node (.schema arity level) [f]⟧ = TRUE → w⟦r⟧ = TRUE := fun all => by
      rw [call_plain rfl (by nofun), Op.value, truth_eq_TRUE] at all
      exact (meaning_instantiate stands h []).trans (all o rfl rfl _ (.head _))
    simp; grind

theorem witness_sound {wrap : Term → Term} (same : ∀ t, w⟦wrap t⟧ = w⟦t⟧) (t) :
    Ensures (witness wrap t) w.Models := by
  by_shape t in witness
  all_goals simp only [Option.bind_eq_bind, ensures_bind, ensures_some, ensures_none]
  next f =>
    intro r h
    have := CHOOSE_spec (p := fun x => w.call f [x] = TRUE)
    simp [call_apply h, same]; grind
  · intro body hf r h
    cases body?_eq_some.1 hf
    have := CHOOSE_spec (p := fun x => ¬(w.push x)⟦body⟧ = TRUE)
    simp [call_apply h, same]; grind

theorem call_lambda_nil {body} : w⟦lambda body⟧ = FALSE := meaning_lambda_nil

theorem pointwise_sound {relation : Builtin} {Related : V → V → Prop} (refl : ∀ x, Related x x)
    (means : ∀ a b : Argument V, relation.value [a, b] = TRUE → Related (a []) (b []))
    {w : View V S} {a b p}
    (h : pointwise relation a b = some p) (holds : w⟦p⟧ = TRUE) (values : List V) :
    Related (w.call a values) (w.call b values) := by
  rw [pointwise] at h
  split at h <;> simp only [Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq,
    value?_eq_some, body?_eq_some] at h
  next isLambda =>
    obtain ⟨_, hb, q, hq, hp⟩ := h
    rw [body?_eq_some.1 isLambda, hb]
    match values with
    | [] => rw [call_lambda_nil, call_lambda_nil]; exact refl _
    | x :: rest =>
      rw [call_lambda, call_lambda]
      simp [← hp] at holds
      exact pointwise_sound refl means hq (holds x) rest
  · obtain ⟨_, ⟨ha, rfl⟩, _, ⟨hb, rfl⟩, rfl⟩ := h
    rw [call_op2] at holds
    rw [call_value ha, call_value hb]
    exact means _ _ holds
termination_by values.length

/-- Such an operator sees its arguments only as operators on values. -/
theorem call_congr {J : Interpretation V S} {op args others values} (plain : bindsValues op)
    (parts : args.map { w with I := J }.call = others.map w.call)
    (fresh : J.fresh = w.I.fresh) (ends : J.ends = w.I.ends)
    (name : ∀ n primed, op = .name n primed →
      let σ := if primed then w.σ.drop 1 else w.σ
      J.name n (others.map w.call) σ = w.I.name n (others.map w.call) σ) :
    { w with I := J }.call (node op args) values = w.call (node op others) values := by
  cases op with
  | modal | schema | lambda => cases plain
  | builtin => rw [call_builtin, call_builtin, parts]
  | name n primed => rw [call_name, call_name, parts]; exact name n primed rfl
  | ends => rw [call_ends, call_ends, parts, ← ends]
  | fresh =>
    rw [call_plain rfl (by nofun), call_plain rfl (by nofun), Op.value, Op.value,
      arguments_eq, arguments_eq, parts, ← fresh]
  | bound =>
    have length := congrArg List.length parts
    have values := congrArg (List.map (· [])) parts
    simp only [List.length_map, List.map_map, Function.comp_def, call,
      List.map_nil] at length values
    rw [call_plain rfl (by nofun), call_plain rfl (by nofun)]
    simp only [Op.value, List.length_map, List.map_map, Function.comp_def, length, values]
  | _ => simp

theorem binderCongruence_sound (s t) : Ensures (binderCongruence s t) w.Models := by
  obtain ⟨⟨op, args, rfl⟩, op', others, rfl⟩ := And.intro s.exists_node t.exists_node
  simp only [binderCongruence, Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some]
  simp only [op_node, args_node, models_given]
  rintro _ ⟨rfl, length, plain⟩ _ mapped premises
  obtain ⟨f, rfl, hf⟩ := mapM_eq_some mapped
  have related {Related : V → V → Prop} (refl : ∀ x, Related x x)
      (means : ∀ a b : Argument V,
        Builtin.value (if op = .builtin .choose then .equivalent else .equal) [a, b] = TRUE →
          Related (a []) (b []))
      (p) (mem : p ∈ args.zip others) (values) :
        Related (w.call p.1 values) (w.call p.2 values) := by
    by_cases same : p.1 = p.2
    · exact same ▸ refl _
    have mem := List.mem_filter (p := fun (a, b) => a ≠ b) |>.2 ⟨mem, by simpa using same⟩
    exact pointwise_sound refl means (hf p mem) (premises _ (List.mem_map_of_mem mem)) values
  suffices w⟦node op args⟧ = w⟦node op others⟧ by simpa
  clear hf mapped premises
  by_cases choice : op = .builtin .choose
  · subst choice
    have := related (Related := (· = TRUE ↔ · = TRUE)) (fun _ => .rfl) (by simp)
    rcases args with _ | ⟨a, _ | _⟩ <;> rcases others with _ | ⟨b, _ | _⟩ <;> simp at length
    · rfl
    · simp [this (a, b) (.head _)]
    · rw [call_builtin, call_builtin]; rfl
  · refine call_congr (J := w.I) plain ?_ rfl rfl fun _ _ _ => rfl
    have := List.map_congr_left fun p mem =>
      funext (related (Related := (· = ·)) (fun _ => rfl) (by simp [choice]) p mem)
    rw [← List.map_fst_zip (Nat.le_of_eq length), List.map_map]
    conv => rhs; rw [← List.map_snd_zip (Nat.le_of_eq length.symm), List.map_map]
    exact this

end Kernel.Clauses
