import Kernel.Semantics.Validity
import Kernel.Proof.Lists

/-! A term's meaning depends only on those of its arguments, and on its free variables. -/

namespace Kernel

open Term Sets

variable {V S : Type 1} [Universe V] {I J : Interpretation V S} {ρ ρ' : Environment V S}
  {σ τ : Behaviour S} {op op' : Op} {args : List Term}

theorem meaning_lambda_nil : (node .lambda args).meaning I ρ σ [] = FALSE := by
  rw [Term.meaning.eq_def]; simp

theorem meaning_lambda {o rest} : (node .lambda args).meaning I ρ σ (o :: rest) =
    (args.map (·.meaning I (ρ.push o) σ rest)).headD FALSE := by
  rw [Term.meaning.eq_def]; simp only [List.map_subtype, List.unattach_attach]; simp; rfl

theorem meaning_modal {op operands} :
    (node (.modal op) args).meaning I ρ σ operands = op.value I σ (args.map (·.meaning I ρ)) := by
  rw [Term.meaning.eq_def]; simp only [List.map_subtype, List.unattach_attach]; simp; rfl

theorem meaning_plain {operands} (plain : op.isModal = false) (value : op ≠ .lambda) :
    (node op args).meaning I ρ σ operands = op.value I ρ σ (args.map (·.meaning I ρ σ)) := by
  rw [Term.meaning.eq_def]
  simp only [List.map_subtype, List.unattach_attach, op_node]
  split
  · contradiction
  · contradiction
  · simp; rfl

theorem Op.isModal_cases (op : Op) : op.isModal = false ∨ ∃ m, op = .modal m := by
  cases op <;> simp [Op.isModal]

/-- A term that is no operator ignores operands. -/
theorem meaning_value {t : Term} (value : t.op ≠ .lambda) (operands) :
    t.meaning I ρ σ operands = t.meaning I ρ σ [] := by
  obtain ⟨op, args, rfl⟩ := t.exists_node
  obtain plain | ⟨m, rfl⟩ := op.isModal_cases
  · rw [meaning_plain plain value, meaning_plain plain value]
  · rw [meaning_modal, meaning_modal]

/-- The environment of an operator's arguments. -/
def Op.enter (op : Op) (ρ : Environment V S) (o : Operator V S) : Environment V S :=
  if op = .lambda then ρ.push o else ρ

omit [Universe V] in
theorem Op.enter_add (op : Op) (ρ : Environment V S) (o i) : op.enter ρ o (i + op.binds) = ρ i := by
  cases op <;> rfl

theorem Op.binds_eq (op : Op) : op.binds = if op = .lambda then 1 else 0 := by
  cases op <;> rfl

theorem congr_plain {α} {l : List α} {f g : α → Term}
    (plain : op.isModal = false ∧ op'.isModal = false ∧ (op' = .lambda ↔ op = .lambda))
    (head : ∀ xs, op.value I ρ σ xs = op'.value J ρ' τ xs)
    (parts : ∀ x ∈ l, ∀ o, (f x).meaning I (op.enter ρ o) σ = (g x).meaning J (op.enter ρ' o) τ) :
    (node op (l.map f)).meaning I ρ σ = (node op' (l.map g)).meaning J ρ' τ := by
  funext operands
  by_cases h : op = .lambda
  · cases plain.2.2.2 h
    subst h
    cases operands with
    | nil => rw [meaning_lambda_nil, meaning_lambda_nil]
    | cons o rest =>
      rw [meaning_lambda, meaning_lambda, List.map_map, List.map_map]
      exact congrArg (List.headD · _) (List.map_congr_left fun x hx => congrFun (parts x hx o) rest)
  · rw [meaning_plain plain.1 h, meaning_plain plain.2.1 (mt plain.2.2.1 h), head, List.map_map,
      List.map_map]
    congr 1
    exact List.map_congr_left fun x hx => by simpa [Op.enter, h] using parts x hx (.rigid FALSE)

theorem congr_node {α} {l : List α} {f g : α → Term}
    (head : ∀ i level, op = .bound i level → ρ i = ρ' i)
    (parts : ∀ x ∈ l, ∀ o τ, (op.isModal = false → τ = σ) →
      (f x).meaning I (op.enter ρ o) τ = (g x).meaning I (op.enter ρ' o) τ) :
    (node op (l.map f)).meaning I ρ σ = (node op (l.map g)).meaning I ρ' σ := by
  obtain plain | ⟨m, rfl⟩ := op.isModal_cases
  · refine congr_plain ⟨plain, plain, .rfl⟩ (fun xs => ?_) fun x hx o => parts x hx o σ fun _ => rfl
    cases op <;> try rfl
    simp only [Op.value, head _ _ rfl]
  · funext operands
    rw [meaning_modal, meaning_modal, List.map_map, List.map_map]
    congr 1
    exact List.map_congr_left fun x hx => funext fun τ => parts x hx (.rigid FALSE) τ nofun

theorem congr_plain_map {f : Term → Term}
    (plain : op.isModal = false ∧ op'.isModal = false ∧ (op' = .lambda ↔ op = .lambda))
    (head : ∀ xs, op.value I ρ σ xs = op'.value J ρ' τ xs)
    (parts : ∀ a ∈ args, ∀ o, (f a).meaning I (op.enter ρ o) σ = a.meaning J (op.enter ρ' o) τ) :
    (node op (args.map f)).meaning I ρ σ = (node op' args).meaning J ρ' τ := by
  simpa using congr_plain (g := id) plain head parts

theorem congr_map {f : Term → Term} (head : ∀ i level, op = .bound i level → ρ i = ρ' i)
    (parts : ∀ a ∈ args, ∀ o τ, (op.isModal = false → τ = σ) →
      (f a).meaning I (op.enter ρ o) τ = a.meaning I (op.enter ρ' o) τ) :
    (node op (args.map f)).meaning I ρ σ = (node op args).meaning I ρ' σ := by
  simpa using congr_node (g := id) head parts

/-- The two terms have one meaning everywhere. -/
def Interpretation.Same (I : Interpretation V S) (a b : Term) : Prop :=
  ∀ ρ σ, a.meaning I ρ σ = b.meaning I ρ σ

theorem same_map {f : Term → Term} (parts : ∀ a ∈ args, I.Same (f a) a) :
    I.Same (node op (args.map f)) (node op args) :=
  fun _ _ => congr_map (fun _ _ _ => rfl) fun a ha _ _ _ => parts a ha _ _

theorem free_le {a : Term} (h : a ∈ args) : a.free ≤ (node op args).free + op.binds := by
  have : a.free ≤ args.foldr (fun a n => max a.free n) 0 := by
    induction h <;> simp only [List.foldr_cons] <;> omega
  rw [free_node]
  cases op <;> simp only [Op.free, Op.binds] <;> omega

theorem meaning_free (t : Term) (same : ∀ i < t.free, ρ i = ρ' i) :
    t.meaning I ρ σ = t.meaning I ρ' σ := by
  induction t using Term.induction generalizing ρ ρ' σ with | step op args ih
  have := congr_map (I := I) (op := op) (args := args) (ρ := ρ) (ρ' := ρ') (σ := σ) (f := id)
  rw [List.map_id] at this
  refine this ?_ fun a ha o τ _ => ih a ha fun i hi => ?_
  · rintro i level rfl
    exact same i (by simp only [free_node, Op.free]; omega)
  · have := free_le (op := op) ha
    rw [Op.binds_eq] at this
    unfold Op.enter
    split
    · rw [if_pos ‹_›] at this
      cases i with
      | zero => rfl
      | succ i => exact same i (by omega)
    · rw [if_neg ‹_›] at this
      exact same i (by omega)

theorem meaning_closed {t : Term} (closed : t.free = 0) (ρ ρ' : Environment V S) :
    t.meaning I ρ σ = t.meaning I ρ' σ :=
  meaning_free t (by simp [closed])

end Kernel
