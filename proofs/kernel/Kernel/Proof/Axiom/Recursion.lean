import Kernel.Proof.Expansion
import Kernel.Proof.Reinterpretation
import Kernel.Proof.Axiom.Guards
import Kernel.Proof.Axiom.Logic

/-! The axiom `Recursion` holds. -/

namespace Kernel.Clauses

open Term View Sets Functions Value

variable {V S : Type 1} [Universe V] {I J : Interpretation V S} {names : Declarations} {cycle : Nat}

theorem name_apart (variant : I.Variant J names cycle) {n} (h : isApart names cycle n) :
    J.name n = I.name n :=
  variant.outside fun d found => by simpa [isApart, inCycle, found] using h

theorem meaning_apart (variant : I.Variant J names cycle) (t : Term) (h : allApart names cycle t) :
    t.meaning J = t.meaning I := by
  induction t using Term.induction with | step op args ih
  rw [allApart] at h
  simp only [List.all_subtype, List.unattach_attach] at h
  simp only [op_node, args_node, Bool.and_eq_true, List.all_eq_true] at h
  refine meaning_congr variant.behaviour variant.uninterpreted (fun ρ σ xs => ?_) fun a ha =>
    ih a ha (h.2 a ha)
  cases op with
  | name => simp only [Op.value, name_apart variant h.1]
  | ends => simp only [Op.value, variant.ends]
  | fresh => simp only [Op.value, variant.fresh]
  | _ => rfl

variable {w : View V S}

theorem holds_conjunction {parts} : w⟦conjunction parts⟧ = TRUE ↔ ∀ p ∈ parts, w⟦p⟧ = TRUE := by
  unfold conjunction
  split <;> simp

theorem holds_conjunct {wrap : Term → Term} {p} (h : ∀ q ∈ conjunct wrap p, w⟦q⟧ = TRUE) :
    p = op0 .true ∨ w⟦wrap p⟧ = TRUE := by
  unfold conjunct at h
  split at h
  · exact .inl ‹_›
  · exact .inr (h _ (.head _))

theorem holds_guarded {guards : List Term} {p} (h : w⟦guards.foldr (· ⇒. ·) p⟧ = TRUE)
    (hold : ∀ g ∈ guards, w⟦g⟧ = TRUE) : w⟦p⟧ = TRUE := by
  induction guards <;> simp_all

theorem eq_of_overSet {t set body} (h : overSet? t = some (set, body)) :
    ∃ op, (op = .filter ∨ op = .function ∨ op = .image) ∧ t = op2 op set (lambda body) := by
  obtain ⟨op, args, rfl⟩ := t.exists_node
  rw [overSet?, op_node, args_node] at h
  split at h
  case h_2 => cases h
  obtain ⟨binds, h⟩ := Option.ite_none_right_eq_some.1 h
  obtain ⟨_, isLambda, ⟨⟩⟩ := Option.map_eq_some_iff.1 h
  rw [body?_eq_some.1 isLambda]
  obtain rfl | rfl | rfl := binds <;> exact ⟨_, by simp, rfl⟩

theorem overSet_congr {op : Builtin} (binds : op = .filter ∨ op = .function ∨ op = .image)
    {s f g : Argument V} (same : ∀ x, x ∈ s [] → f [x] = g [x]) :
    op.value [s, f] = op.value [s, g] := by
  obtain rfl | rfl | rfl := binds
  · exact ext fun x => by simp +contextual [same]
  · exact function_congr same
  · refine ext fun y => mem_images_one.trans (.trans ?_ mem_images_one.symm)
    exact exists_congr fun x => and_congr_right fun mem => iff_of_eq (congrArg _ (same x mem))

theorem callsEnd_sound (t : Term) {w : View V S} (variant : w.I.Variant J names cycle) {needs}
    (h : callsEnd names cycle t = some needs) (holds : w⟦needs⟧ = TRUE) :
    { w with I := J }.call t = w.call t := by
  funext values
  rw [callsEnd] at h
  split at h
  next body isLambda =>
    obtain ⟨p, hp, ⟨⟩⟩ := Option.bind_eq_some_iff.1 h
    have all (x) : (w.push x)⟦p⟧ = TRUE := by
      obtain e | h := holds_conjunct (holds_conjunction.1 holds)
      · simp [e]
      · revert x; simpa using h
    have := size_body isLambda
    have ih (x) := callsEnd_sound body (w := w.push x) variant hp (all x)
    rw [body?_eq_some.1 isLambda]
    cases values with
    | nil => rw [call_lambda_nil, call_lambda_nil]
    | cons x values => rw [call_lambda, call_lambda]; exact congrFun (ih x) _
  next set body _ over =>
    simp only [Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at h
    obtain ⟨p, hp, q, hq, e⟩ := h
    rw [← e, holds_conjunction, List.forall_mem_append] at holds
    have ⟨_, _⟩ := size_overSet over
    have first := callsEnd_sound set variant hp
      ((holds_conjunct holds.1).elim (by simp +contextual) id)
    have second (x) (mem : x ∈ w⟦set⟧) := callsEnd_sound body (w := w.push x) variant hq <| by
      obtain e | h := holds_conjunct holds.2
      · simp [e]
      · revert x; simpa using h
    obtain ⟨op, binds, e⟩ := eq_of_overSet over
    rw [e, call_op2, call_op2, first]
    refine overSet_congr binds fun x mem => ?_
    rw [call_lambda, call_lambda]
    exact congrFun (second x mem) _
  split at h
  case isFalse =>
    exact congrFun (congrFun (congrFun
      (meaning_apart variant t (Option.ite_none_right_eq_some.1 h).1) _) _) _
  rename_i plain
  simp only [List.mapM_subtype, List.unattach_attach] at h
  simp only [Option.bind_eq_bind, Option.bind_eq_some_iff, Option.some.injEq] at h
  obtain ⟨inner, mapped, own, hown, e⟩ := h
  obtain ⟨f, hinner, hf⟩ := mapM_eq_some mapped
  rw [← e, hinner, holds_conjunction, List.forall_mem_append, List.forall_mem_flatMap,
    List.zip_map_right, List.forall_mem_map] at holds
  have agree : AgreeWhere w { w with I := J } (guards t.op t.args) t.args := fun z mem hold =>
    have part := (List.of_mem_zip mem).2
    have := size_lt part
    callsEnd_sound z.2 variant (hf _ part) <|
      (holds_conjunct (p := f z.2) (holds.1 z mem)).elim
        (by simp +contextual) (holds_guarded · hold)
  rw [← t.node_op_args]
  obtain parts | ⟨b, isBuiltin, same⟩ := guards_sound agree
  case inr => rw [isBuiltin, call_builtin, call_builtin, same]
  refine call_congr plain parts variant.fresh variant.ends fun n primed isName => ?_
  simp only [ownCall, isName] at hown
  split at hown
  next inside =>
    cases hown
    have := holds.2 _ (.head _)
    rw [call_ends, truth_eq_TRUE] at this
    exact variant.ending this inside
  · rw [name_apart variant (Option.ite_none_right_eq_some.1 hown).1]
termination_by t.size

theorem underParameters_sound {change} {values : List V} {f g : Term} (ρ : Environment V S)
    (h : underParameters change values.length f = some g) :
    ∃ ρ' body changed, change body = some changed ∧ ∀ (I : Interpretation V S) σ,
      f.meaning I ρ σ (values.map .rigid) = body.meaning I ρ' σ []
      ∧ g.meaning I ρ σ (values.map .rigid) = changed.meaning I ρ' σ [] := by
  induction values generalizing f g ρ with
  | nil =>
    obtain ⟨_, value, h⟩ := Option.bind_eq_some_iff.1 h
    cases (value?_eq_some.1 value).2
    exact ⟨ρ, f, g, h, fun _ _ => ⟨rfl, rfl⟩⟩
  | cons x rest ih =>
    simp only [List.length_cons, underParameters, Option.bind_eq_bind, Option.bind_eq_some_iff,
      body?_eq_some, Option.some.injEq] at h
    obtain ⟨_, rfl, _, h, rfl⟩ := h
    simpa [lambda, meaning_lambda] using ih (ρ.push (.rigid x)) h

theorem recursion_sound (fits : w.I.Fits names) (t) :
    Ensures (recursion (.of names) t) w.Models := by
  obtain ⟨op, args, rfl⟩ := t.exists_node
  simp only [recursion, op_node, args_node]
  split
  case h_2 => simp
  rename_i name primed
  simp only [Option.bind_eq_bind, ensures_bind, ensures_some, guard_eq_some]
  intro d found (cycle, written) recursive needs hneeds _ ⟨length, values⟩ p hp r hr
  generalize hσ : (if primed then w.σ.drop 1 else w.σ) = σ
  have called {f r : Term} (h : (if primed then f.prime else f).apply args = some r) :
      w⟦r⟧ = f.meaning w.I w.ρ σ ((args.map (w⟦·⟧)).map .rigid) := by
    rw [call_apply h, ← hσ, call]
    split
    · rw [meaning_prime]
    · rfl
  have arguments : (args.map (w⟦·⟧)).map (fun x _ => x) = args.map w.call :=
    List.map_map.trans
      (List.map_congr_left fun a mem => funext fun _ => (call_value (values a mem)).symm)
  obtain ⟨closure, unfolds⟩ :=
    fits.recursion found recursive w.ρ (args.map (w⟦·⟧)) σ (by simpa using length)
  simp only [arguments] at closure unfolds
  rw [← List.length_map (w⟦·⟧)] at hneeds
  obtain ⟨ρ', body, changed, hchanged, inside⟩ := underParameters_sound w.ρ hneeds
  have ends : w⟦p⟧ = TRUE → w.I.ends name (args.map w.call) σ := fun holds =>
    closure fun J variant => by
      rw [called hp, (inside _ _).2] at holds
      rw [← Context.same_expand variant.defines written, ← Context.same_expand fits.defines written,
        (inside _ _).1, (inside _ _).1]
      exact congrFun (callsEnd_sound body (w := ⟨w.I, ρ', σ⟩) variant hchanged holds) []
  have equals : w.I.ends name (args.map w.call) σ → w.I.name name (args.map w.call) σ = w⟦r⟧ :=
    fun h => by rw [unfolds h, called hr, Context.same_expand fits.defines written]
  simp [call_ends, call_name, hσ]
  exact ⟨(Classical.em _).symm.imp_right ends, (Classical.em _).symm.imp_right equals⟩

end Kernel.Clauses
