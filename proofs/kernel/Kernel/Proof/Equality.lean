import Kernel.Checker.Equality
import Kernel.Proof.Clause

/-! The rule `Equality` is sound. -/

namespace Kernel

open Term View

variable {V S : Type 1} [Universe V] {w : View V S} {classes : Classes}

/-- Each term has the value of its representative. -/
def Classes.Sound (w : View V S) (classes : Classes) : Prop := ∀ p ∈ classes, w⟦p.1⟧ = w⟦p.2⟧

theorem Classes.Sound.find (h : classes.Sound w) (t : Term) : w⟦classes.find t⟧ = w⟦t⟧ := by
  unfold Classes.find
  cases e : classes.lookup t with
  | none => rfl
  | some r =>
    obtain ⟨_, _, e, _⟩ := List.lookup_eq_some_iff.1 e
    exact (h (t, r) (by simp [e])).symm

theorem Classes.Sound.join (h : classes.Sound w) {a b} (equal : w⟦a⟧ = w⟦b⟧) :
    (classes.join a b).Sound w := by
  have : w⟦classes.find a⟧ = w⟦classes.find b⟧ := by rw [h.find, h.find, equal]
  refine List.forall_mem_cons.2 ⟨this, List.forall_mem_map.2 fun (t, r) mem => (h _ mem).trans ?_⟩
  dsimp only
  split
  next e => rw [e, this]
  · rfl

theorem congruent_sound (sound : classes.Sound w) (a : Term) {b underModal ρ σ}
    (h : congruent classes underModal a b) (instant : underModal = false → σ = w.σ) :
    a.meaning w.I ρ σ = b.meaning w.I ρ σ := by
  induction a using Term.induction generalizing b underModal ρ σ with | step op args ih
  rw [congruent] at h
  simp only [Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq, Bool.not_eq_true'] at h
  obtain (rfl | ⟨⟨⟨ha, hb⟩, steady⟩, joined⟩) | ⟨⟨same, length⟩, parts⟩ := h
  · rfl
  · have value {t : Term} (h : t.isValue) (steady : underModal = false ∨ t.level = .constant) :
        t.meaning w.I ρ σ = fun _ => w⟦classes.find t⟧ := by
      obtain ⟨closed, value⟩ := of_decide_eq_true h
      funext operands
      rw [sound.find, meaning_value value, meaning_closed closed ρ w.ρ]
      obtain now | constant := steady
      · rw [instant now]; rfl
      · exact congrFun (meaning_constant constant ..) _
    rw [value ha (steady.imp_right (·.1)), value hb (steady.imp_right (·.2)), joined]
  · obtain ⟨op', others, rfl⟩ := b.exists_node
    have each : ∀ p ∈ args.zip others, congruent classes (underModal || op.isModal) p.1 p.2 := by
      intro p mem
      rw [← args_node op args, ← List.attach_map_subtype_val (node op args).args,
        List.zip_map_left] at mem
      obtain ⟨q, hq, rfl⟩ := List.mem_map.1 mem
      exact List.all_eq_true.1 parts q (by rwa [args_node op' others])
    simp only [op_node, args_node] at same length
    subst same
    have := congr_node (I := w.I) (ρ := ρ) (σ := σ) (op := op) (l := args.zip others)
      (f := Prod.fst) (g := Prod.snd) (fun _ _ _ => rfl) fun p mem o τ now =>
        ih _ (List.of_mem_zip mem).1 (each p mem) fun h => by
          rw [Bool.or_eq_false_iff] at h
          rw [now h.2, instant h.1]
    rwa [List.map_fst_zip (by omega), List.map_snd_zip (by omega)] at this

theorem follows_sound (sound : classes.Sound w) {links} (h : follows classes links)
    (premises : ∀ link ∈ links, link.given → w⟦link.left⟧ = w⟦link.right⟧) :
    ∀ link ∈ links, w⟦link.left⟧ = w⟦link.right⟧ := by
  induction links generalizing classes with
  | nil => nofun
  | cons link rest ih =>
    simp only [follows, Bool.and_eq_true, Bool.or_eq_true] at h
    rw [List.forall_mem_cons] at premises ⊢
    have : w⟦link.left⟧ = w⟦link.right⟧ :=
      h.1.elim premises.1 fun h => congrFun (congruent_sound sound _ h fun _ => rfl) _
    exact ⟨this, ih (sound.join this) h.2 premises.2⟩

theorem equality_sound (links : List Link) : Ensures (equality links) (·.HoldsAt w) := by
  simp only [equality, Option.bind_eq_bind, ensures_bind, guard_eq_some, ensures_some]
  refine fun last final _ h => Clause.holdsAt_of (Classical.byContradiction fun none => none ?_)
  refine ⟨_, .head _, iff_true_intro ?_ |>.trans (by simp)⟩
  refine follows_sound (classes := []) nofun h (fun link mem given => ?_)
    _ (List.mem_of_getLast? final)
  exact Classical.byContradiction fun differ => none
    ⟨_, .tail _ (List.mem_map_of_mem (List.mem_filter.2 ⟨mem, given⟩)), by simpa [Literal.Holds]⟩

end Kernel
