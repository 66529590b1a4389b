import Kernel.Checker.Axiom.Sets
import Kernel.Proof.Axiom.Functions
import Kernel.Proof.Value.Sequences

/-! The axioms of sets hold. -/

namespace Kernel.Clauses

open Term View Sets Functions Numbers Value

variable {V S : Type 1} [Universe V] {w : View V S}

theorem maps_sound (f s t) :
    (∀ p ∈ maps f s t, w⟦p⟧ = TRUE) ↔ w⟦f⟧ ∈ functionSet (w⟦s⟧) (w⟦t⟧) := by
  simp [maps, mem_maps]

theorem isImage_sound {x f p sets} (h : isImage x sets f = some p) :
    w⟦p⟧ = TRUE ↔ w⟦x⟧ ∈ images (sets.map (w⟦·⟧)) (w.call f) := by
  induction sets generalizing w f p with
  | nil => cases h; simp [images]
  | cons set rest ih =>
    simp only [isImage, Option.bind_eq_bind, Option.bind_eq_some_iff, guard_eq_some, body?_eq_some,
      Option.some.injEq, List.forall_mem_cons] at h
    obtain ⟨_, ⟨hx, hs, closed⟩, body, rfl, q, hq, rfl⟩ := h
    have outside (y) : rest.map ((w.push y)⟦·⟧) = rest.map (w⟦·⟧) :=
      List.map_congr_left fun s mem => congrFun (call_closed (closed s mem) w y) _
    simp [images, ih hq, call_closed hx, call_closed hs, outside]
    exact ⟨fun ⟨y, hy, h⟩ => ⟨_, ⟨y, hy, rfl⟩, h⟩, fun ⟨_, ⟨y, hy, e⟩, h⟩ => ⟨y, hy, e ▸ h⟩⟩

private theorem typed_by_parts {x : V} {parts sets : List (Term × Term)}
    (keys : parts.map (·.1) = sets.map (·.1)) (values : ∀ p ∈ parts, app x (w⟦p.1⟧) = w⟦p.2⟧) :
    (∀ s ∈ sets, app x (w⟦s.1⟧) ∈ w⟦s.2⟧) ↔ ∀ z ∈ parts.zip sets, w⟦z.1.2⟧ ∈ w⟦z.2.2⟧ := by
  induction parts generalizing sets with
  | nil => cases sets <;> simp at keys ⊢
  | cons p parts ih =>
    cases sets with
    | nil => cases keys
    | cons s sets =>
      simp only [List.map_cons, List.cons.injEq, List.forall_mem_cons, List.zip_cons_cons] at *
      rw [ih keys.2 values.2, ← keys.1, values.1]

theorem memberByFields_sound {t x : Term} {op args}
    (means : ∀ d sets, Fields w (.builtin op) args d sets →
      (w⟦t⟧ = TRUE ↔ w⟦x⟧ ∈ tables (valued w sets))) :
    Ensures (memberByFields t x op args) w.Models := by
  refine ensures_bind.2 fun (d, sets) h => ?_
  replace h : Fields w _ _ d sets := fields_sound w h
  have means : w⟦t⟧ = TRUE ↔ IsFunction (w⟦x⟧) ∧ DOMAIN (w⟦x⟧) = w⟦d⟧
      ∧ ∀ s ∈ sets, app (w⟦x⟧) (w⟦s.1⟧) ∈ w⟦s.2⟧ := by
    rw [means d sets h, mem_tables, h.domain, valued, List.forall_mem_map]
  dsimp only
  split
  next _ parts e =>
    simp only [Option.filter_eq_some_iff, Option.ite_none_right_eq_some, decide_eq_true_eq] at e
    obtain ⟨⟨-, own⟩, keys⟩ := e
    replace own := fields_sound w own
    have value := own.value
    have values := fun p => own.app (p := p)
    rw [node_op_args] at value values
    have same := congrArg (List.map (w⟦·⟧)) keys
    rw [ensures_some, models_iffAll, means, typed_by_parts keys values, List.forall_mem_map,
      and_iff_right (value ▸ isFunction_table), and_iff_right]
    · simp
    · rw [value, h.domain, DOMAIN_table]
      exact congrArg _ (by simpa [valued] using same)
  · simp only [ensures_some, models_append, models_iffAll, List.forall_mem_cons,
      List.forall_mem_map]
    refine ⟨by simpa using means, ?_⟩
    generalize e : (if op = Builtin.tuple then _ else _ : Term) = rebuilt
    have value : w⟦rebuilt⟧ = table (valued w (sets.map fun s => (s.1, x @. s.1))) := by
      subst e
      obtain ⟨e, rfl⟩ | ⟨e, -⟩ := h.shape <;> cases e
      · rw [← numbered_again, valued_numbered]; simp [tuple]
      · rw [← pairs_flatMap, valued_pairs]; simp
    have : w⟦t⟧ = TRUE → w⟦x⟧ = w⟦rebuilt⟧ := fun holds => by
      obtain ⟨function, domain, -⟩ := means.1 holds
      refine value ▸ eq_table (by simpa [valued] using h.nodup) function
        (by simpa [valued, h.domain] using domain) ?_
      simp only [valued, List.forall_mem_map]
      simp
    simpa using (Classical.em _).symm.imp_right this

theorem member_sound (x s) : Ensures (member x s) w.Models := by
  by_shape s in member
  case h_7 => exact ensures_bind.2 fun r h => by simp [call_apply h]
  case h_8 =>
    refine ensures_bind.2 fun f last => ensures_bind.2 fun p h => ?_
    simp [isImage_sound h, last, -List.map_dropLast, ← List.map_dropLast]
  case h_9 => rw [ensures_some, models_iffAll, maps_sound]; simp
  case h_10 =>
    refine memberByFields_sound fun d sets h => ?_
    obtain ⟨-, rfl⟩ | ⟨⟨⟩, -⟩ := h.shape
    simp [valued_numbered]
  case h_11 =>
    refine memberByFields_sound fun d sets h => ?_
    obtain ⟨⟨⟩, -⟩ | ⟨-, rfl⟩ := h.shape
    simp [valued_pairs]
  case h_12 =>
    rw [ensures_some, models_iffAll, List.forall_mem_cons, maps_sound]
    simp [mem_sequences]
  case h_15 =>
    split
    next h => obtain ⟨_, rfl⟩ := eq_of_isString h; simp [Universe.mem_STRING]
    · simp
  all_goals simp [Nats, interval]
  simp only [eq_comm]

theorem subset_sound (s t) : w.Models (subset s t) := by simp [subset]

theorem setExtensionality_sound (s t) : w.Models (setExtensionality s t) := by
  simpa [setExtensionality] using fun forth back => ext fun x => ⟨forth x, back x⟩

end Kernel.Clauses
