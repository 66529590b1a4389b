import Kernel.Checker.Expansion
import Kernel.Proof.Substitution

/-! Priming moves to the next instant, and expansion keeps the meaning. -/

namespace Kernel

open Term

variable {V S : Type 1} [Universe V] {I : Interpretation V S} {ρ : Environment V S}
  {σ : Behaviour S} {names : Declarations}

theorem meaning_prime (t : Term) : t.prime.meaning I ρ σ = t.meaning I ρ (σ.drop 1) := by
  induction t using Term.induction generalizing ρ with | step op args ih
  have stuck (value : op ≠ .lambda) :
      (modal .prime (node op args)).meaning I ρ σ = (node op args).meaning I ρ (σ.drop 1) :=
    funext fun operands =>
      meaning_modal.trans (meaning_value (t := node op args) value operands).symm
  have moved (level : Level) :
      level.Agree (if level != .constant then σ.drop 1 else σ) (σ.drop 1) := by
    cases level <;> first | trivial | exact .refl ..
  rw [Term.prime]
  split
  · exact meaning_constant ‹_› ..
  simp only [List.map_subtype, List.unattach_attach]
  simp only [op_node, args_node]
  split
  any_goals exact stuck nofun
  all_goals refine congr_plain_map ?_ (fun xs => ?_) fun a ha _ => ih a ha
  · simp [Op.isModal]
  · exact I.name_respects (moved _)
  · simp [Op.isModal]
  · exact congrArg Value.truth (I.ends_respects (moved _))
  · simp [Op.isModal]
  · exact ite_congr rfl (fun h => Operator.respects _ (Level.agree_constant h.1 ..)) fun _ => rfl
  · cases op <;> first | exact ⟨rfl, rfl, .rfl⟩ | solve_by_elim [False.elim]
  · cases op <;> first | rfl | (exfalso; solve_by_elim)

/-- Each entry means what the body of its name does. -/
def Bodies.Faithful (I : Interpretation V S) (names : Declarations) (bodies : Bodies) : Prop :=
  ∀ (index : Nat) entry expanded, bodies[index]? = some entry → entry.get = some expanded →
    ∃ d body, names[index]? = some d ∧ d.body = some body ∧ I.Same expanded body

theorem same_unfoldName (defines : I.Defines names) {bodies : Bodies}
    (faithful : bodies.Faithful I names) {name args r}
    (h : unfoldName names bodies name args = some r) : I.Same r (node (.name name false) args) := by
  simp only [unfoldName, Option.bind_eq_bind, Option.bind_eq_some_iff] at h
  obtain ⟨d, found, entry, he, expanded, hx, h⟩ := h
  obtain ⟨d', body, hd, hb, same⟩ := faithful _ _ _ he hx
  cases hd.symm.trans (Option.filter_eq_some_iff.1 found).1
  intro ρ σ
  funext operands
  obtain ⟨length, e⟩ := meaning_unfold (I := I) (ρ := ρ) (σ := σ) h operands
  rw [e, meaning_plain rfl (by nofun), Interpretation.call, same]
  exact (defines _ _ _ found hb ρ _ σ (by simpa [arguments] using length)).symm

theorem same_expand (defines : I.Defines names) {bodies : Bodies}
    (faithful : bodies.Faithful I names)
    (t : Term) : I.Same (expand names bodies t) t := by
  induction t using Term.induction with | step op args ih
  intro ρ σ
  rw [← same_map (op := op) ih ρ σ, expand]
  simp only [List.map_subtype, List.unattach_attach]
  simp only [op_node, args_node]
  generalize args.map (expand names bodies) = expanded
  have folded :
      (if expanded = args then node op args else node op expanded) = node op expanded := by
    split <;> simp [*]
  rw [folded]
  split
  · split
    · rfl
    · funext operands
      rw [meaning_prime, meaning_modal, meaning_value ‹_›]
      rfl
  next name =>
    cases h : unfoldName names bodies name expanded with
    | none => rfl
    | some r => exact same_unfoldName defines faithful h ρ σ
  · rfl

theorem faithful_expandBodies (defines : I.Defines names) (count : Nat) :
    (expandBodies names count).size = count ∧ (expandBodies names count).Faithful I names := by
  induction count with
  | zero => exact ⟨rfl, fun _ => by simp [expandBodies]⟩
  | succ count ih =>
    refine ⟨by simp [expandBodies, ih.1], fun index entry expanded he hx => ?_⟩
    simp only [expandBodies, Array.getElem?_push, ih.1] at he
    split at he
    · cases he
      obtain ⟨body, hb, rfl⟩ := Option.map_eq_some_iff.1 hx
      obtain ⟨d, hd, hb⟩ := Option.bind_eq_some_iff.1 hb
      exact ⟨d, body, ‹index = count› ▸ hd, hb, same_expand defines ih.2 body⟩
    · exact ih.2 _ _ _ he hx

theorem Context.same_expand (defines : I.Defines names) (t : Term) :
    I.Same ((Context.of names).expand t) t :=
  Kernel.same_expand defines (faithful_expandBodies defines _).2 t

end Kernel
