import Kernel.Checker.Axiom.Recursion
import Kernel.Proof.View

/-! An argument whose guards do not all hold has no bearing on the value. -/

namespace Kernel.Clauses

open Classical Term View Sets Value

variable {V S : Type 1} [Universe V] {w w' : View V S} {args : List Term}

/-- The two views give an argument one value, if its guards hold. -/
def AgreeWhere (w w' : View V S) (guards : List (List Term)) (args : List Term) : Prop :=
  ∀ z ∈ guards.zip args, (∀ g ∈ z.1, w⟦g⟧ = TRUE) → w'.call z.2 = w.call z.2

theorem agreeWhere_cons {g gs a} : AgreeWhere w w' (g :: gs) (a :: args) ↔
    ((∀ p ∈ g, w⟦p⟧ = TRUE) → w'.call a = w.call a) ∧ AgreeWhere w w' gs args :=
  List.forall_mem_cons

theorem agree_inTurn {sign : Term → Term} (P : V → Prop) (means : ∀ a, P (w⟦a⟧) → w⟦sign a⟧ = TRUE)
    (h : AgreeWhere w w' (guardsInTurn sign args) args) :
    (∀ a ∈ args, P (w'⟦a⟧)) ↔ ∀ a ∈ args, P (w⟦a⟧) := by
  induction args with
  | nil => simp
  | cons a rest ih =>
    obtain ⟨first, later⟩ := agreeWhere_cons.1 h
    rw [List.forall_mem_cons, List.forall_mem_cons, first nofun]
    refine and_congr_right fun holds => ih fun z mem hold => ?_
    refine later (sign a :: z.1, z.2) ?_ (List.forall_mem_cons.2 ⟨means a holds, hold⟩)
    rw [List.zip_map_left]
    exact List.mem_map_of_mem mem

/-- `v` is the value of an arm that applies. -/
def Offers (parts : List V) (v : V) : Prop := ∃ arm ∈ pairs parts, arm.1 = TRUE ∧ v = arm.2

theorem agree_arms {refused} (h : AgreeWhere w w' (guardsOfArms refused args) args) :
    (∀ v, Offers (args.map (w'⟦·⟧)) v ↔ Offers (args.map (w⟦·⟧)) v)
    ∧ ((∀ g ∈ refused, w⟦g⟧ = TRUE) → (∀ v, ¬Offers (args.map (w⟦·⟧)) v) →
      unpaired (args.map (w'⟦·⟧)) = unpaired (args.map (w⟦·⟧))) := by
  have offers {g e v : V} {rest} :
      Offers (g :: e :: rest) v ↔ g = TRUE ∧ v = e ∨ Offers rest v := by
    simp only [Offers, pairs, List.mem_cons, exists_eq_or_imp]
  induction args using unpaired.induct generalizing refused with
  | case1 g e rest ih =>
    simp only [guardsOfArms, agreeWhere_cons] at h
    obtain ⟨guard, value, later⟩ := h
    obtain ⟨arms, other⟩ := ih later
    simp only [List.map_cons, offers, guard nofun, arms, unpaired]
    refine ⟨fun v => or_congr_left (and_congr_right fun holds => by rw [value (by simpa)]), ?_⟩
    refine fun earlier none => other (List.forall_mem_append.2 ⟨earlier, ?_⟩) fun v h =>
      none v (.inr h)
    simpa using fun holds => none _ (.inl ⟨holds, rfl⟩)
  | case2 a =>
    exact ⟨fun _ => .rfl, fun earlier _ => by simp [(agreeWhere_cons.1 h).1 earlier]⟩
  | case3 => exact ⟨fun _ => .rfl, fun _ _ => rfl⟩

theorem case_congr {parts others : List V} (arms : ∀ v, Offers parts v ↔ Offers others v)
    (other : (∀ v, ¬Offers others v) → unpaired parts = unpaired others) :
    case parts = case others := by
  have applies (l : List V) : (∃ arm ∈ pairs l, arm.1 = TRUE) ↔ ∃ v, Offers l v :=
    ⟨fun ⟨arm, mem, h⟩ => ⟨_, arm, mem, h, rfl⟩, fun ⟨_, arm, mem, h, _⟩ => ⟨arm, mem, h⟩⟩
  have chosen : CHOOSE (Offers parts) = CHOOSE (Offers others) :=
    congrArg _ (funext fun v => propext (arms v))
  refine ite_congr (by simp only [applies, arms]) (fun _ => chosen) fun none => ?_
  rw [other fun v h => none ((applies _).2 ⟨v, h⟩)]
  exact congrArg _ chosen

theorem guards_sound {op} (h : AgreeWhere w w' (guards op args) args) :
    args.map w'.call = args.map w.call
    ∨ ∃ b : Builtin, op = .builtin b ∧ b.value (args.map w'.call) = b.value (args.map w.call) := by
  unfold guards at h
  split at h
  case h_6 =>
    refine .inl (List.map_congr_left fun a mem => h ([], a) ?_ nofun)
    rw [List.zip_map_left, List.zip_eq_zipWith, List.zipWith_self, List.map_map]
    exact List.mem_map_of_mem mem
  all_goals refine .inr ⟨_, rfl, ?_⟩
  · have := agree_inTurn (· = TRUE) (fun _ => id) h
    simp [this]
  · have := not_congr (agree_inTurn (· ≠ TRUE) (by simp) h)
    simp at this
    simp [this]
  · obtain ⟨first, second, -⟩ : _ ∧ _ ∧ _ := by simpa [agreeWhere_cons] using h
    simp +contextual [first, second]
  · obtain ⟨test, yes, no, -⟩ : _ ∧ _ ∧ _ ∧ _ := by simpa [agreeWhere_cons] using h
    simp +contextual [test, yes, no]
  · obtain ⟨arms, other⟩ := agree_arms h
    simpa using case_congr arms (other nofun)

end Kernel.Clauses
