import Kernel.Checker.Axiom.Action
import Kernel.Proof.Expansion
import Kernel.Proof.Axiom.Logic
import Kernel.Proof.Axiom.Temporal

/-! `ENABLED` and `\cdot` mean what the checker writes out for them. -/

namespace Kernel.Clauses

open Term View Sets Value

variable {V S : Type 1} [Universe V] {I : Interpretation V S} {ρ : Environment V S}
  {σ τ : Behaviour S} {primed : Bool} {hidden : List Name} {names : Declarations}

/-- The position of the hidden state in a step. The other one is in sight. -/
def hiddenAt (primed : Bool) : Nat := if primed then 1 else 0

theorem agree_unaffected {level} (h : unaffected primed level)
    (visible : σ (hiddenAt !primed) = τ (hiddenAt !primed)) : level.Agree σ τ := by
  cases primed
  · exact Level.Agree.mono (b := .constant) trivial (of_decide_eq_true h)
  · exact Level.Agree.mono (b := .state) visible (of_decide_eq_true h)

theorem value_inSight {op} (h : inSight primed op)
    (visible : σ (hiddenAt !primed) = τ (hiddenAt !primed)) (xs) :
    op.value I ρ σ xs = op.value I ρ τ xs := by
  have named {n : Name} {p : Bool} (h : inSight primed (.name n p)) :
      n.level.Agree (if p then σ.drop 1 else σ) (if p then τ.drop 1 else τ) := by
    simp only [inSight] at h
    split at h
    · exact Level.agree_constant (by simp_all) ..
    · refine Level.Agree.mono (b := .state) ?_ (of_decide_eq_true h)
      cases p <;> cases primed <;> first | exact visible | contradiction
  cases op with
  | name n p => exact I.name_respects (named h)
  | ends n p => exact congrArg truth (I.ends_respects (named h))
  | bound i level =>
    exact ite_congr rfl (fun e => (ρ i).respects (e.1 ▸ agree_unaffected h visible)) fun _ => rfl
  | _ => rfl

theorem meaning_abstract (states : ∀ n ∈ hidden, n.level = .state)
    (visible : σ (hiddenAt !primed) = τ (hiddenAt !primed)) (t : Term) {depth r}
    (h : abstract primed hidden depth t = some r)
    (bound : ∀ n ∈ hidden,
      ρ (depth + hidden.idxOf n) = .rigid (I.name n [] fun _ => τ (hiddenAt primed))) :
    r.meaning I ρ σ = t.meaning I ρ τ := by
  induction t using Term.induction generalizing depth r ρ with | step op args ih
  rw [abstract] at h
  split at h
  · cases h
    exact meaning_level _ (agree_unaffected ‹_› visible)
  simp only [List.mapM_subtype, List.unattach_attach] at h
  simp only [op_node, args_node] at h
  split at h
  next sight =>
    obtain ⟨_, mapped, ⟨⟩⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨f, rfl, hf⟩ := mapM_eq_some mapped
    have plain : op.isModal = false := by cases op <;> first | rfl | cases sight
    refine congr_plain_map ⟨plain, plain, .rfl⟩ (value_inSight sight visible) fun a ha o => ?_
    exact ih a ha (hf a ha) fun n mem => by rw [Nat.add_right_comm, Op.enter_add, bound n mem]
  split at h
  case h_2 => cases h
  obtain ⟨⟨rfl, mem⟩, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
  funext operands
  rw [var, meaning_plain rfl (by nofun), meaning_plain rfl (by nofun), Op.value, bound _ mem]
  rw [if_pos ⟨rfl, rfl⟩]
  refine I.name_respects ?_
  rw [states _ mem]
  unfold hiddenAt
  split <;> rfl

def withValues (values : Name → V) (ρ : Environment V S) : List Name → Environment V S
  | [] => ρ
  | n :: rest => (withValues values ρ rest).push (.rigid (values n))

omit [Universe V] in
theorem withValues_idxOf {values : Name → V} {n} (mem : n ∈ hidden) :
    withValues values ρ hidden (hidden.idxOf n) = .rigid (values n) := by
  induction hidden with
  | nil => cases mem
  | cons m rest ih =>
    rw [List.idxOf_cons]
    by_cases e : m = n
    · rw [e, beq_self_eq_true]; rfl
    · rw [beq_false_of_ne e]
      exact ih ((List.mem_cons.1 mem).resolve_left (Ne.symm e))

omit [Universe V] in
theorem withValues_congr {values others : Name → V} (same : ∀ n ∈ hidden, values n = others n) :
    withValues values ρ hidden = withValues others ρ hidden := by
  induction hidden with
  | nil => rfl
  | cons n rest ih =>
    rw [List.forall_mem_cons] at same
    rw [withValues, withValues, same.1, ih same.2]

theorem holds_existsEach (nodup : hidden.Nodup) (body) :
    (existsEach hidden body).meaning I ρ σ [] = TRUE ↔
      ∃ values, body.meaning I (withValues values ρ hidden) σ [] = TRUE := by
  induction hidden generalizing body with
  | nil => exact ⟨fun h => ⟨fun _ => TRUE, h⟩, fun ⟨_, h⟩ => h⟩
  | cons n rest ih =>
    rw [List.nodup_cons] at nodup
    have one (ρ) : (∃. body).meaning I ρ σ [] = TRUE ↔
        ∃ x, body.meaning I (ρ.push (.rigid x)) σ [] = TRUE := by
      show (View.mk I ρ σ)⟦∃. body⟧ = TRUE ↔ ∃ x, ((View.mk I ρ σ).push x)⟦body⟧ = TRUE
      simp
    simp only [existsEach, ih nodup.2, one, withValues]
    refine ⟨fun ⟨values, x, h⟩ => ⟨fun m => if m = n then x else values m, ?_⟩,
      fun ⟨values, h⟩ => ⟨values, _, h⟩⟩
    rw [withValues_congr (others := values) fun m mem => if_neg fun e : m = n => nodup.1 (e ▸ mem)]
    simpa using h

/-- Quantifying over independent names is quantifying over a state. -/
theorem holds_hidden (fits : I.Fits names) (h : independent names hidden) (body) :
    (∀ n ∈ hidden, n.level = .state) ∧ ((existsEach hidden body).meaning I ρ σ [] = TRUE ↔
      ∃ s : S, body.meaning I (withValues (I.name · [] fun _ => s) ρ hidden) σ [] = TRUE) := by
  simp only [independent, Bool.and_eq_true, Bool.or_eq_true, decide_eq_true_eq, List.all_eq_true,
    Option.any_eq_true] at h
  obtain ⟨⟨nodup, states⟩, free⟩ := h
  have reached (values : Name → V) :
      ∃ s : S, ∀ n ∈ hidden, I.name n [] (fun _ => s) = values n := by
    obtain declared | ⟨one, onto⟩ := free
    · obtain ⟨s, hs⟩ := fits.independent values
      exact ⟨s, fun n mem => let ⟨d, found, h⟩ := declared n mem; hs n d found h (states n mem)⟩
    · obtain ⟨n, rfl⟩ := List.length_eq_one_iff.1 one
      obtain ⟨d, found, role⟩ := onto n (.head _)
      simpa using fits.onto found role (values n)
  refine ⟨states, (holds_existsEach nodup body).trans ⟨fun ⟨values, h⟩ => ?_, fun ⟨_, h⟩ => ⟨_, h⟩⟩⟩
  obtain ⟨s, hs⟩ := reached values
  exact ⟨s, withValues_congr hs ▸ h⟩

theorem meaning_hiding (states : ∀ n ∈ hidden, n.level = .state) {t r : Term} (closed : t.free = 0)
    (h : abstract primed hidden 0 t = some r) (s : S) (τ : Behaviour S)
    (visible : σ (hiddenAt !primed) = τ (hiddenAt !primed)) (other : τ (hiddenAt primed) = s) :
    r.meaning I (withValues (I.name · [] fun _ => s) ρ hidden) σ = t.meaning I ρ τ :=
  (meaning_abstract states visible t h fun n mem => by
    rw [Nat.zero_add, withValues_idxOf mem, other]).trans (meaning_closed closed ..)

/-- Boolean terms that hold together have one meaning. -/
theorem meaning_of_iff {a b : Term} (ha : isBoolean a.op) (hb : isBoolean b.op)
    (iff : a.meaning I ρ σ [] = TRUE ↔ b.meaning I ρ σ [] = TRUE) :
    a.meaning I ρ σ = b.meaning I ρ σ := by
  have value {t : Term} (h : isBoolean t.op) (operands) :
      t.meaning I ρ σ operands = truth (t.meaning I ρ σ [] = TRUE) := by
    rw [meaning_value fun e => by rw [e] at h; cases h]
    have : IsBoolean (t.meaning I ρ σ []) :=
      t.node_op_args ▸ isBoolean_sound (w := ⟨I, ρ, σ⟩) (args := t.args) h
    obtain e | e := this <;> simp [e, truth]
  funext operands
  rw [value ha, value hb, iff]

theorem isBoolean_existsEach {body : Term} (h : isBoolean body.op) :
    isBoolean (existsEach hidden body).op := by
  induction hidden generalizing body with
  | nil => exact h
  | cons _ _ ih => exact ih rfl

theorem holds_and {a b : Term} : (a ∧. b).meaning I ρ σ [] = TRUE ↔
    a.meaning I ρ σ [] = TRUE ∧ b.meaning I ρ σ [] = TRUE := by
  show (View.mk I ρ σ)⟦a ∧. b⟧ = TRUE ↔ (View.mk I ρ σ)⟦a⟧ = TRUE ∧ (View.mk I ρ σ)⟦b⟧ = TRUE
  simp

theorem same_writeCompose (fits : I.Fits names) {a b a' b' r} (sameA : I.Same a' a)
    (sameB : I.Same b' b) (h : writeCompose names a' b' = some r) :
    I.Same r (node (.modal .compose) [a, b]) := by
  simp only [writeCompose, Option.bind_eq_bind, Option.bind_eq_some_iff, guard_eq_some,
    Option.some.injEq] at h
  obtain ⟨_, ⟨closedA, closedB, free⟩, x, hx, y, hy, rfl⟩ := h
  intro ρ σ
  obtain ⟨states, iff⟩ := holds_hidden (ρ := ρ) (σ := σ) fits free (x ∧. y)
  let truthOf := opN .and [node (.modal .compose) [a, b]]
  have composed (operands) : (node (.modal .compose) [a, b]).meaning I ρ σ operands = truth _ :=
    meaning_modal
  have boolean : truthOf.meaning I ρ σ = (node (.modal .compose) [a, b]).meaning I ρ σ := by
    funext operands
    rw [composed, meaning_value (by simp [truthOf, opN])]
    refine (call_opN (w := ⟨I, ρ, σ⟩) (values := [])).trans ?_
    simp [call, composed]
  rw [← boolean]
  refine meaning_of_iff (isBoolean_existsEach rfl) rfl ?_
  rw [iff, boolean, composed, truth_eq_TRUE]
  refine exists_congr fun s => ?_
  rw [holds_and, meaning_hiding states closedA hx s (fun i => if i = 1 then s else σ i) rfl rfl,
    meaning_hiding states closedB hy s (fun i => if i = 0 then s else σ i) rfl rfl, sameA, sameB]

theorem same_flatten (fits : I.Fits names) (t : Term) {r} (h : flatten names primed t = some r) :
    I.Same r t := by
  induction t using Term.induction generalizing primed r with | step op args ih
  rw [flatten] at h
  split at h
  · cases h
    exact fun _ _ => rfl
  split at h
  next a b shape parts =>
    rw [args_node] at parts
    cases (show op = _ from shape)
    subst parts
    simp only [Option.bind_eq_bind, Option.bind_eq_some_iff] at h
    obtain ⟨_, ha, _, hb, h⟩ := h
    exact same_writeCompose fits (ih a (by simp) ha) (ih b (by simp) hb) h
  · simp only [List.mapM_subtype, List.unattach_attach] at h
    simp only [op_node, args_node] at h
    obtain ⟨_, mapped, ⟨⟩⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨f, rfl, hf⟩ := mapM_eq_some mapped
    exact same_map fun a ha => ih a ha (hf a ha)

theorem holds_writeEnabled {w : View V S} (fits : w.I.Fits names) {a r}
    (h : writeEnabled names a = some r) : w⟦r⟧ = TRUE ↔ w⟦modal .enabled a⟧ = TRUE := by
  simp only [writeEnabled, Option.bind_eq_bind, Option.bind_eq_some_iff, guard_eq_some,
    Option.some.injEq] at h
  obtain ⟨flat, hflat, _, ⟨closed, free⟩, x, hx, rfl⟩ := h
  obtain ⟨states, iff⟩ := holds_hidden (ρ := w.ρ) (σ := w.σ) fits free x
  have same := same_flatten fits a hflat
  rw [call_enabled, truth_eq_TRUE]
  refine iff.trans ⟨fun ⟨s, h⟩ => ⟨fun i => if i = 1 then s else w.σ i, rfl, ?_⟩,
    fun ⟨τ, visible, h⟩ => ⟨τ 1, ?_⟩⟩
  · rwa [meaning_hiding states closed hx s (fun i => if i = 1 then s else w.σ i) rfl rfl, same] at h
  · rwa [meaning_hiding states closed hx (τ 1) τ visible.symm rfl, same]

theorem same_writePrimedEnabled (fits : I.Fits names) (t : Term) :
    I.Same (writePrimedEnabled names t) t := by
  induction t using Term.induction with | step op args ih
  intro ρ σ
  rw [writePrimedEnabled]
  split
  · rfl
  rw [← same_map (op := op) ih ρ σ]
  simp only [List.map_subtype, List.unattach_attach]
  simp only [op_node, args_node]
  generalize args.map (writePrimedEnabled names) = parts
  split
  case h_2 => rfl
  rename_i formula h
  split at h
  case h_2 => cases h
  rename_i e _
  obtain ⟨inner, operands, rfl⟩ := e.exists_node
  simp only [op_node, args_node] at h
  split at h
  case h_2 => cases h
  have iff := holds_writeEnabled (w := ⟨I, ρ, σ.drop 1⟩) fits h
  rw [call_enabled, truth_eq_TRUE] at iff
  funext operands
  rw [meaning_value (by simp [opN]), meaning_modal]
  refine (call_opN (w := ⟨I, ρ, σ⟩) (values := [])).trans
    (.trans ?_ (call_enabled (w := ⟨I, ρ, σ.drop 1⟩) (values := [])).symm)
  rw [← iff]
  simp [call, meaning_prime]

variable {w : View V S}

theorem models_same {a b} (same : w.I.Same b a) : w.Models (iffAll a [b]) := by
  simp [call, same _ _]

theorem enabled_sound (fits : w.I.Fits names) (a) : Ensures (enabled names a) w.Models :=
  ensures_bind.2 fun r h => by simp [holds_writeEnabled fits h]

theorem composition_sound (fits : w.I.Fits names) (a b) :
    Ensures (composition names a b) w.Models :=
  ensures_bind.2 fun _ ha => ensures_bind.2 fun _ hb => ensures_bind.2 fun _ h => ensures_some.2 <|
    models_same (same_writeCompose fits (same_flatten fits a ha) (same_flatten fits b hb) h)

theorem primedEnabled_sound (fits : w.I.Fits names) (p) : w.Models (primedEnabled names p) :=
  models_same (same_writePrimedEnabled fits p)

end Kernel.Clauses
