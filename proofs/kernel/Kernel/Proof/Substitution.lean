import Kernel.Checker.Substitution
import Kernel.Proof.Level

/-! Substitution in a term is a change of its environment. -/

namespace Kernel

open Term

variable {V S : Type 1} [Universe V] {I : Interpretation V S} {ρ : Environment V S}
  {σ : Behaviour S}

theorem meaning_liftFrom (count depth : Nat) (t : Term) :
    (liftFrom count depth t).meaning I ρ σ =
      t.meaning I (fun i => ρ (if i < depth then i else i + count)) σ := by
  induction t using Term.induction generalizing depth ρ σ with | step op args ih
  have parts (a) (ha : a ∈ args) (o τ) :
      (liftFrom count (depth + op.binds) a).meaning I (op.enter ρ o) τ =
        a.meaning I (op.enter (fun i => ρ (if i < depth then i else i + count)) o) τ := by
    rw [ih a ha]
    congr 1
    funext i
    by_cases h : op = .lambda
    · subst h
      cases i with
      | zero => rfl
      | succ i =>
        by_cases h : i < depth <;>
          simp [Op.enter, Op.binds, Environment.push, h, Nat.add_right_comm i 1]
    · simp [Op.enter, Op.binds_eq, h]
  rw [liftFrom]
  split
  · exact meaning_free _ fun i _ => by rw [if_pos (by omega)]
  simp only [List.map_subtype, List.unattach_attach]
  simp only [op_node, args_node]
  split
  · exact congr_plain_map (by simp [Op.isModal]) (fun _ => rfl) fun a ha o => parts a ha o σ
  · exact congr_map (fun _ _ h => by solve_by_elim [False.elim]) fun a ha o τ _ => parts a ha o τ

def Environment.insert (ρ : Environment V S) (depth : Nat) (o : Operator V S) : Environment V S :=
  fun i => if i = depth then o else ρ (if i < depth then i else i - 1)

omit [Universe V] in
theorem Op.enter_insert (op : Op) (ρ : Environment V S) (depth o o') :
    op.enter (ρ.insert depth o) o' = (op.enter ρ o').insert (depth + op.binds) o := by
  by_cases h : op = .lambda
  · subst h
    funext i
    rcases i with _ | i
    · rfl
    by_cases h : i < depth
    · simp [Op.enter, Op.binds, Environment.push, Environment.insert, h]
    · rcases i with _ | i
      · simp [Op.enter, Op.binds, Environment.push, Environment.insert, show depth = 0 by omega]
      · simp [Op.enter, Op.binds, Environment.push, Environment.insert, h]
  · simp [Op.enter, Op.binds_eq, h]

/-- The operator is what the term means: everywhere if its level allows, and otherwise at `σ`. -/
def Operator.StandsFor (o : Operator V S) (I : Interpretation V S) (ρ : Environment V S)
    (σ : Behaviour S) (value : Term) : Prop :=
  ∀ values τ, values.length = o.arity → (value.level ≤ o.level ∨ τ = σ) →
    o.apply values τ = value.meaning I ρ τ (values.map .rigid)

/-- The result is the operator at the values of the arguments. -/
def Interpretation.Applied (I : Interpretation V S) (f : Term) (args : List Term) (r : Term) :
    Prop :=
  ∀ ρ σ operands, r.meaning I ρ σ operands =
    f.meaning I ρ σ (args.map fun a => .rigid (a.meaning I ρ σ []))

theorem meaning_substitute {o : Operator V S} {value call} (stands : o.StandsFor I ρ σ value)
    (calls : ∀ f args r, args.length = o.arity → call f args = some r → I.Applied f args r)
    (t : Term) {depth underModal r} {ρ' : Environment V S} {τ}
    (h : substitute ⟨o.arity, o.level⟩ value call depth underModal t = some r)
    (outer : ∀ i, ρ' (i + depth) = ρ i) (instant : underModal = false → τ = σ) :
    r.meaning I ρ' τ = t.meaning I (ρ'.insert depth o) τ := by
  induction t using Term.induction generalizing depth underModal r ρ' τ with | step op args ih
  rw [substitute] at h
  split at h
  · cases h
    exact meaning_free _ fun i _ => by
      rw [Environment.insert, if_neg (by omega), if_pos (by omega)]
  simp only [List.mapM_subtype, List.unattach_attach] at h
  simp only [op_node, args_node, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
  obtain ⟨_, mapped, h⟩ := h
  obtain ⟨f, rfl, hf⟩ := mapM_eq_some mapped
  have parts (a) (ha : a ∈ args) (o' υ) (now : op.isModal = false → υ = τ) :
      (f a).meaning I (op.enter ρ' o') υ = a.meaning I (op.enter (ρ'.insert depth o) o') υ := by
    rw [Op.enter_insert]
    refine ih a ha (hf a ha) (fun i => by rw [← Nat.add_assoc, Op.enter_add, outer]) fun h => ?_
    rw [Bool.or_eq_false_iff] at h
    rw [now h.2, instant h.1]
  split at h
  next index level _ =>
    split at h
    · subst index
      simp only [Option.bind_eq_some_iff, guard_eq_some] at h
      obtain ⟨_, ⟨rfl, arity⟩, _, allowed, h⟩ := h
      funext operands
      have values : args.map (fun a => (f a).meaning I ρ' τ []) =
          args.map (·.meaning I (ρ'.insert depth o) τ []) :=
        List.map_congr_left fun a ha => congrFun (parts a ha o τ fun _ => rfl) []
      have here : ρ'.insert depth o depth = o := if_pos rfl
      rw [calls _ _ _ arity h, meaning_liftFrom, meaning_plain rfl (by nofun)]
      rw [List.length_map] at arity
      simp only [Op.value, here, List.length_map, arity, and_self, if_true, List.map_map,
        Function.comp_def, Nat.not_lt_zero, if_false, outer]
      rw [← values, stands _ _ (by simp [arity]) (allowed.imp_right fun h => instant h.1),
        List.map_map]
      rfl
    next other =>
      cases h
      refine congr_plain_map (by simp [Op.isModal]) (fun _ => ?_) fun a ha o =>
        parts a ha o τ fun _ => rfl
      simp only [Op.value, Environment.insert, if_neg other]
  · cases h
    exact congr_map (fun _ _ h => by solve_by_elim [False.elim]) parts

theorem meaning_beta {o : Operator V S} {value call f body r} (stands : o.StandsFor I ρ σ value)
    (calls : ∀ f args r, args.length = o.arity → call f args = some r → I.Applied f args r)
    (hf : Term.body? f = some body)
    (h : substitute ⟨o.arity, o.level⟩ value call 0 false body = some r) (operands) :
    r.meaning I ρ σ operands = f.meaning I ρ σ (o :: operands) := by
  have : ρ.insert 0 o = ρ.push o := funext fun i => by cases i <;> rfl
  rw [meaning_substitute stands calls body h (ρ' := ρ) (fun _ => rfl) (fun _ => rfl),
    body?_eq_some.1 hf, lambda, meaning_lambda, this]
  rfl

@[simp] theorem value?_eq_some {t r : Term} : t.value? = some r ↔ t.op ≠ .lambda ∧ t = r := by
  simp [value?]

theorem applied_nil {t r : Term} (h : t.value? = some r) : I.Applied t [] r := by
  obtain ⟨value, rfl⟩ := value?_eq_some.1 h
  exact fun _ _ => meaning_value value

theorem standsFor_constant (arity : Nat) (value : Term) :
    (Operator.constant arity fun values => value.meaning I ρ σ (values.map .rigid)).StandsFor
      I ρ σ value := by
  rintro values τ - (constant | rfl)
  · exact congrFun (meaning_level value (Level.Agree.mono (b := .constant) trivial constant)) _
  · rfl

theorem applied_of_apply {f r : Term} {args} (h : f.apply args = some r) : I.Applied f args r := by
  induction args generalizing f with
  | nil => exact applied_nil h
  | cons value rest ih =>
    simp only [Term.apply, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
    obtain ⟨body, hf, g, hg, h⟩ := h
    intro ρ σ operands
    rw [ih h]
    refine meaning_beta (o := .rigid _) (fun values τ empty => ?_) (fun _ _ _ empty h => ?_) hf hg _
    · cases List.eq_nil_of_length_eq_zero empty
      exact standsFor_constant 0 value [] τ rfl
    · cases List.eq_nil_of_length_eq_zero empty
      exact applied_nil h

theorem meaning_instantiate {o : Operator V S} {f value r : Term} (stands : o.StandsFor I ρ σ value)
    (h : f.instantiate ⟨o.arity, o.level⟩ value = some r) (operands) :
    r.meaning I ρ σ operands = f.meaning I ρ σ (o :: operands) := by
  obtain ⟨body, hf, h⟩ := Option.bind_eq_some_iff.1 h
  exact meaning_beta stands (fun _ _ _ _ => applied_of_apply) hf h _

theorem meaning_unfold {f r : Term} {arities args} (h : f.unfold arities args = some r) (operands) :
    args.length = arities.length ∧ r.meaning I ρ σ operands =
      I.call f ρ arities (arguments (args.map (·.meaning I ρ σ))) σ := by
  induction arities generalizing f args with
  | nil =>
    cases args with
    | nil => exact ⟨rfl, applied_nil h ..⟩
    | cons => cases h
  | cons arity arities ih =>
    cases args with
    | nil => cases h
    | cons value rest =>
      obtain ⟨g, hg, h⟩ := Option.bind_eq_some_iff.1 h
      obtain ⟨length, e⟩ := ih h
      exact ⟨congrArg (· + 1) length,
        e.trans (meaning_instantiate (standsFor_constant arity value) hg _)⟩

end Kernel
