import Kernel.Model.Definitions

/-! Orderly names have an interpretation. A least fixed point solves each cycle in turn. -/

noncomputable section

namespace Kernel.Model

open Classical Sets

/-- The calls that are known have their known values. -/
def Extends {C V : Type 1} (values : C → V) (known : C → Option V) : Prop :=
  ∀ c v, known c = some v → values c = v

/-- A call is known exactly if its body has one value, whatever the unknown calls give. -/
theorem exists_known {C V : Type 1} (default : V) (body : (C → V) → C → V) :
    ∃ known : C → Option V, ∀ c v, known c = some v ↔
      ∀ values, Extends values known → body values c = v := by
  let step (known : C → Option V) (c : C) : Option V :=
    let v := body (fun c => (known c).getD default) c
    if ∀ values, Extends values known → body values c = v then some v else none
  have spec {known c v} :
      step known c = some v ↔ ∀ values, Extends values known → body values c = v := by
    simp only [step, Option.ite_none_right_eq_some, Option.some.injEq]
    refine ⟨fun h => h.2 ▸ h.1, fun h => ?_⟩
    rw [h (fun c => (known c).getD default) fun c v e => by simp [e]]
    exact ⟨h, rfl⟩
  have below {a b : Option V} : Lean.Order.PartialOrder.rel a b ↔ ∀ v, a = some v → b = some v := by
    refine ⟨fun h => ?_, fun h => ?_⟩
    · cases h with
      | bot => nofun
      | refl => exact fun _ => id
    · cases a with
      | none => exact .bot
      | some v => exact h v rfl ▸ .refl
  have monotone : Lean.Order.monotone step := fun _ _ less c => below.2 fun v h =>
    spec.2 fun values e => spec.1 h values fun c v h => e c v (below.1 (less c) v h)
  exact ⟨Lean.Order.fix step monotone, fun c v => by rw [← spec, ← Lean.Order.fix_eq monotone]⟩

variable {V : Type 1} [Universe V] (names : Declarations) (rank : Nat → Nat)

def recursionOf (n : Name) : Option (Nat × Term) := (names.find n).bind (·.recursion?)

/-- A built-in name has its operator's value, and any other is read from the state. -/
def initial (c : Call V) : V :=
  match (names.find c.1).map Declaration.role with
  | some (.builtIn op) => op.value c.2.1
  | _ => c.2.2 c.1

/-- `values`, with a `guess` for the cycle of rank `k`. -/
def guessing (k : Nat) (values guess : Call V → V) (c : Call V) : V :=
  if (recursionOf names c.1).isSome ∧ rank c.1.index = k then guess c else values c

def bodyValue (values : Call V → V) (c : Call V) : V :=
  (recursionOf names c.1).elim FALSE fun r =>
    r.2.meaning (extend names values fun _ => False) anywhere (fun _ => c.2.2)
      (c.2.1.map fun a => .rigid (a []))

def knownAbove (k : Nat) (lower : Call V → V) : Call V → Option V :=
  (exists_known FALSE fun guess => bodyValue names (guessing names rank k lower guess)).choose

def solution (c : Call V) : V :=
  if (recursionOf names c.1).isSome then
    let lower (e : Call V) :=
      if _ : rank e.1.index < rank c.1.index then solution e else initial names e
    (knownAbove names rank (rank c.1.index) lower c).getD FALSE
  else initial names c
termination_by rank c.1.index

def lower (k : Nat) (c : Call V) : V :=
  if rank c.1.index < k then solution names rank c else initial names c

def known (k : Nat) : Call V → Option V := knownAbove names rank k (lower names rank k)

def Ends (c : Call V) : Prop :=
  (recursionOf names c.1).isSome ∧ (known names rank (rank c.1.index) c).isSome

theorem solution_eq (c : Call V) : solution names rank c =
    if (recursionOf names c.1).isSome then (known names rank (rank c.1.index) c).getD FALSE
    else initial names c := by
  rw [solution]; rfl

/-- The interpretation, with a guess for the cycle of rank `k`. -/
def guessed (k : Nat) (guess : Call V → V) : Interpretation V (State V) :=
  extend names (guessing names rank k (solution names rank) guess) (Ends names rank)

def interpretation : Interpretation V (State V) :=
  extend names (solution names rank) (Ends names rank)

variable {names rank} {n : Name} {d : Declaration} {cycle : Nat} {body : Term}

theorem of_recursion (h : d.recursion? = some (cycle, body)) :
    d.role.cycle? = some cycle ∧ body.level ≤ d.level ∧ body.level ≤ .state := by
  unfold Declaration.recursion? at h
  split at h
  next role =>
    obtain ⟨levels, ⟨⟩⟩ := Option.ite_none_right_eq_some.1 h
    exact ⟨by rw [role]; rfl, levels.2⟩
  · cases h

theorem no_body (one : d.HasOneRole) (h : d.recursion? = some (cycle, body)) : d.body = none := by
  cases e : d.body with
  | none => rfl
  | some =>
    have := (of_recursion h).1
    obtain plain | ⟨-, none⟩ := one.2 (by simp [e]) <;> simp_all [Role.cycle?]

theorem guessed_known (k) :
    guessed names rank k (fun c : Call V => (known names rank k c).getD FALSE) =
      interpretation names rank := by
  refine congrArg (extend names · _) (funext fun c => ?_)
  unfold guessing
  split
  next h => rw [solution_eq, if_pos h.1, h.2]
  · rfl

variable (orderly : names.Orderly rank) (found : names.find n = some d)
  (recursive : d.recursion? = some (cycle, body))
include orderly found recursive

theorem bodyValue_eq (guess : Call V → V) (ρ σ) (values : List V) :
    bodyValue names (guessing names rank (rank n.index) (lower names rank (rank n.index)) guess)
        (n, values.map fun x _ => x, stateFor n σ) =
      body.meaning (guessed names rank (rank n.index) guess) ρ σ (values.map .rigid) := by
  obtain ⟨-, -, level, -, -, fine⟩ := orderly_of_find orderly found
  obtain ⟨closed, uses, -⟩ := fine _ recursive
  obtain ⟨-, within, state⟩ := of_recursion recursive
  have agree : body.level.Agree (fun _ => stateFor n σ) σ := by
    unfold stateFor
    split
    next constant => exact (Level.agree_constant (level.trans constant) ..).mono within
    · exact Level.Agree.mono (b := .state) rfl state
  simp only [bodyValue, recursionOf, found, Option.bind_some, recursive, Option.elim_some,
    List.map_map]
  rw [meaning_closed closed anywhere ρ, meaning_level body agree,
    meaning_usesOnly (I := guessed names rank (rank n.index) guess) ?_ (fun m low => ?_) body uses]
  · rfl
  · exact unfolded_rest
  refine unfolded_congr orderly (fun c lower => ite_congr rfl (fun _ => rfl) fun other => ?_)
    fun _ => by omega
  have := of_decide_eq_true low
  unfold Model.lower
  split
  · rfl
  · rw [solution_eq, if_neg fun h => other ⟨h, by omega⟩]

theorem variant_guessed {guess : Call V → V} (e : Extends guess (known names rank (rank n.index))) :
    (interpretation names rank).Variant (guessed names rank (rank n.index) guess) names cycle := by
  obtain ⟨-, -, -, -, -, fine⟩ := orderly_of_find orderly found
  have mate {m : Name} (h : (recursionOf names m).isSome) :
      ∃ d', names.find m = some d' ∧ d'.body = none
      ∧ (d'.role.cycle? = some cycle ↔ rank m.index = rank n.index) := by
    obtain ⟨theirs, h⟩ := Option.isSome_iff_exists.1 h
    obtain ⟨d', found', theirs⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨bound, rfl, -, one, -⟩ := orderly_of_find orderly found'
    refine ⟨_, found', no_body one theirs, ?_⟩
    rw [(of_recursion theirs).1, Option.some.injEq]
    exact (fine _ recursive).2.2 _ bound _ theirs
  refine ⟨unfolded_rest.1, unfolded_ends.trans unfolded_ends.symm, unfolded_rest.2.1,
    unfolded_rest.2.2,
    extend_defines orderly, fun {m args σ} ends inside => ?_, fun {m} outside => ?_⟩
  · rw [interpretation, extend, unfolded_ends] at ends
    obtain ⟨d', found', plain, same⟩ := mate ends.1
    have same := same.1 (by simpa [found'] using inside)
    obtain ⟨v, value⟩ := Option.isSome_iff_exists.1 ends.2
    have plain (d'') (h : names.find m = some d'') : d''.body = none := by
      cases found'.symm.trans h; exact plain
    simp only [guessed, interpretation, extend, unfolded_plain plain]
    rw [guessing, if_pos ⟨ends.1, same⟩, solution_eq, if_pos ends.1, value]
    exact e _ _ (same ▸ value)
  · simp only [guessed, interpretation, extend, unfolded_plain fun d h => (outside d h).2]
    refine funext fun _ => funext fun _ => if_neg fun h => ?_
    obtain ⟨d', found', -, same⟩ := mate h.1
    exact (outside d' found').1 (same.2 h.2)

omit found recursive in
theorem interpretation_fits : (interpretation (V := V) names rank).Fits names := by
  have plain {n d} (found : names.find n = some d) (acyclic : d.role.cycle? = none)
      (h : d.body = none) (args σ) :
      (interpretation (V := V) names rank).name n args σ =
        initial names (n, args, stateFor n σ) := by
    rw [interpretation, extend, unfolded_plain fun _ e => by cases found.symm.trans e; exact h]
    refine (solution_eq ..).trans (if_neg fun h => ?_)
    obtain ⟨_, h⟩ := Option.isSome_iff_exists.1 h
    simp only [recursionOf, found, Option.bind_some] at h
    cases acyclic.symm.trans (of_recursion h).1
  have stored {n d} (found : names.find n = some d) (h : d.isVariable ∨ d.role = .onto)
      (s : State V) :
      (interpretation names rank).name n [] (fun _ => s) = s n := by
    obtain ⟨-, -, level, one, -⟩ := orderly_of_find orderly found
    obtain ⟨none, state, role | role⟩ := one.1 h <;>
      simp [plain found (by rw [role]; rfl) none, initial, found, role, stateFor, ← level, state]
  refine ⟨extend_defines orderly, fun s => ⟨s, fun _ _ found h _ => stored found (.inl h) s⟩,
    fun found h x => ⟨fun _ => x, stored found (.inr h) _⟩,
    fun {n d op} found role args σ => ?_, ?_⟩
  · obtain ⟨-, -, -, one, -⟩ := orderly_of_find orderly found
    have none : d.body = none := by simpa [role, Role.cycle?] using one.2
    simp [plain found (by rw [role]; rfl) none, initial, found, role]
  intro n d cycle body found recursive ρ values σ _
  obtain ⟨-, -, -, one, -⟩ := orderly_of_find orderly found
  have isRecursive : (recursionOf names n).isSome := by simp [recursionOf, found, recursive]
  have spec (v) :
      known names rank (rank n.index) (n, values.map fun x _ => x, stateFor n σ) = some v ↔ _ :=
    (exists_known FALSE _).choose_spec _ v
  simp only [bodyValue_eq orderly found recursive _ ρ] at spec
  have ends : (interpretation (V := V) names rank).ends = _ := unfolded_ends
  simp only [ends, Ends, isRecursive, true_and, Option.isSome_iff_exists]
  refine ⟨fun h => ⟨_, (spec _).2 fun _ e => h _ (variant_guessed orderly found recursive e)⟩,
    fun ⟨v, h⟩ => ?_⟩
  have value := (spec v).1 h (fun c => (known names rank (rank n.index) c).getD FALSE)
    fun c v (e : known names rank (rank n.index) c = some v) => by simp [e]
  rw [guessed_known] at value
  rw [value, interpretation, extend,
    unfolded_plain fun _ e => by cases found.symm.trans e; exact no_body one recursive]
  simp only [solution_eq, if_pos isRecursive, h, Option.getD_some]

end Kernel.Model
