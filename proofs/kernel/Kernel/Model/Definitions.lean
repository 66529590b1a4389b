import Kernel.Checker.Declarations
import Kernel.Proof.Level
import Kernel.Proof.Reinterpretation

/-! Any values for the names without a body extend to the names with one. -/

noncomputable section

namespace Kernel.Model

open Term Sets

variable {V : Type 1} [Universe V] {names : Declarations} {rank : Nat → Nat}

theorem meaning_usesOnly {S} {I J : Interpretation V S} {allowed}
    (rest : J.behaviour = I.behaviour ∧ J.fresh = I.fresh ∧ J.uninterpreted = I.uninterpreted)
    (same : ∀ n, allowed n.index = true → J.name n = I.name n) (t : Term) (h : t.usesOnly allowed) :
    t.meaning J = t.meaning I := by
  induction t using Term.induction with | step op args ih
  rw [usesOnly] at h
  simp only [List.all_subtype, List.unattach_attach] at h
  simp only [op_node, args_node, Bool.and_eq_true, List.all_eq_true] at h
  refine meaning_congr rest.1 rest.2.2 (fun ρ σ xs => ?_) fun a ha => ih a ha (h.2 a ha)
  cases op with
  | name => simp only [Op.value, same _ h.1]
  | ends => cases h.1
  | fresh => simp only [Op.value, rest.2.1]
  | _ => rfl

theorem orderly_of_find (orderly : names.Orderly rank) {n d} (found : names.find n = some d) :
    ∃ _ : n.index < names.size, names[n.index] = d ∧ d.level = n.level ∧ d.HasOneRole
      ∧ d.BodyIsOrderly n.index rank ∧ d.RecursionIsOrderly n.index names rank := by
  obtain ⟨entry, level⟩ := Option.filter_eq_some_iff.1 found
  obtain ⟨bound, rfl⟩ := Array.getElem?_eq_some_iff.1 entry
  exact ⟨bound, rfl, of_decide_eq_true level, orderly _ bound⟩

/-- A state has a value for every name. -/
abbrev State (V : Type 1) := Name → V

/-- A name, its arguments, and the state that it reads. -/
abbrev Call (V : Type 1) := Name × List (Argument V) × State V

/-- The state that a name reads. A constant always reads the same one. -/
def stateFor (n : Name) (σ : Behaviour (State V)) : State V :=
  if n.level = .constant then fun _ => FALSE else σ 0

theorem stateFor_respects {n : Name} {σ τ : Behaviour (State V)} (agree : n.level.Agree σ τ) :
    stateFor n σ = stateFor n τ :=
  ite_congr rfl (fun _ => rfl) fun varies =>
    agree.mono (a := .state) (by revert varies; cases n.level <;> decide)

def anywhere : Environment V (State V) := fun _ => .rigid FALSE

/-- The names have these `values`, but for definitions nested at most `depth` deep. -/
def unfolded (names : Declarations) (values : Call V → V) (ends : Call V → Prop) (depth : Nat) :
    Interpretation V (State V) :=
  let plain : Interpretation V (State V) := {
    behaviour := fun _ _ => FALSE
    name := fun n args σ => values (n, args, stateFor n σ)
    name_respects := fun agree => by rw [stateFor_respects agree]
    ends := fun n args σ => ends (n, args, stateFor n σ)
    ends_respects := fun agree => by rw [stateFor_respects agree]
    fresh := fun _ _ => FALSE
    uninterpreted := fun _ _ _ => FALSE }
  let inner := match depth with
    | 0 => plain
    | depth + 1 => unfolded names values ends depth
  { plain with
    name := fun n args σ =>
      match (names.find n).bind fun d => d.body.map (d, ·) with
      | some (d, body) =>
        if body.level ≤ n.level then inner.call body anywhere d.parameters args σ else FALSE
      | none => plain.name n args σ
    name_respects := fun agree => by
      split
      · exact ite_congr rfl (fun h => congrFun (meaning_level _ (agree.mono h)) _) fun _ => rfl
      · exact plain.name_respects agree }

variable {values others : Call V → V} {ends ends' : Call V → Prop} {j k : Nat}

theorem unfolded_rest :
    let I := unfolded names values ends j
    let J := unfolded names others ends' k
    J.behaviour = I.behaviour ∧ J.fresh = I.fresh ∧ J.uninterpreted = I.uninterpreted := by
  cases j <;> cases k <;> exact ⟨rfl, rfl, rfl⟩

theorem unfolded_ends :
    (unfolded names values ends k).ends = fun n args σ => ends (n, args, stateFor n σ) := by
  cases k <;> rfl

theorem unfolded_plain {n} (h : ∀ d, names.find n = some d → d.body = none) :
    (unfolded names values ends k).name n = fun args σ => values (n, args, stateFor n σ) := by
  have : ((names.find n).bind fun d => d.body.map (d, ·)) = none :=
    Option.bind_eq_none_iff.2 fun d found => by rw [h d found]; rfl
  cases k <;> simp only [unfolded, this]

theorem unfolded_defined {n d body} (found : names.find n = some d) (defined : d.body = some body)
    (level : body.level ≤ n.level) : (unfolded names values ends (k + 1)).name n =
      (unfolded names values ends k).call body anywhere d.parameters := by
  rw [unfolded]
  simp only [found, defined, Option.bind_some, Option.map_some, if_pos level]

/-- Deep enough, a name depends only on the values of names that have no higher rank. -/
theorem unfolded_congr (orderly : names.Orderly rank) {n : Name} {j k : Nat}
    (same : ∀ c : Call V, rank c.1.index ≤ rank n.index → others c = values c)
    (deep : n.index < names.size → n.index < j ∧ n.index < k) :
    (unfolded names others ends' k).name n = (unfolded names values ends j).name n := by
  by_cases plain : ∀ d, names.find n = some d → d.body = none
  · simp only [unfolded_plain plain]
    exact funext fun _ => funext fun _ => same _ (Nat.le_refl _)
  simp only [Classical.not_forall, ← ne_eq, Option.ne_none_iff_exists'] at plain
  obtain ⟨d, found, body, defined⟩ := plain
  obtain ⟨bound, -, level, -, fine, -⟩ := orderly_of_find orderly found
  obtain ⟨-, within, uses⟩ := fine body defined
  have ⟨_, _⟩ := deep bound
  obtain ⟨j', ej⟩ : ∃ j', j = j' + 1 := ⟨j - 1, by omega⟩
  obtain ⟨k', ek⟩ : ∃ k', k = k' + 1 := ⟨k - 1, by omega⟩
  rw [ej, ek, unfolded_defined found defined (level ▸ within),
    unfolded_defined found defined (level ▸ within)]
  unfold Interpretation.call
  rw [meaning_usesOnly (I := unfolded names values ends j') unfolded_rest (fun m earlier => ?_)
    body uses]
  have ⟨_, _⟩ : m.index < n.index ∧ rank m.index ≤ rank n.index := by simpa using earlier
  exact unfolded_congr orderly (fun c _ => same c (by omega)) fun _ => by omega
termination_by n.index

def extend (names : Declarations) (values : Call V → V) (ends : Call V → Prop) :=
  unfolded names values ends (names.size + 1)

theorem extend_defines (orderly : names.Orderly rank) :
    (extend names values ends).Defines names := by
  intro n d body found defined ρ args σ _
  obtain ⟨bound, -, level, -, fine, -⟩ := orderly_of_find orderly found
  obtain ⟨closed, within, uses⟩ := fine body defined
  rw [extend, unfolded_defined found defined (level ▸ within), Interpretation.call,
    Interpretation.call,
    meaning_closed closed anywhere ρ,
    meaning_usesOnly (I := unfolded names values ends (names.size + 1)) unfolded_rest
      (fun m _ => unfolded_congr orderly (fun _ _ => rfl) fun _ => by omega) body uses]

end Kernel.Model
