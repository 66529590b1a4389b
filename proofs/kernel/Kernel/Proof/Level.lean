import Kernel.Proof.Congruence

/-! A term's level bounds how much of a behaviour it depends on. -/

namespace Kernel

open Term

variable {V S : Type 1} [Universe V] {I : Interpretation V S} {ρ : Environment V S}
  {σ τ : Behaviour S}

namespace Level

variable {a b : Level}

theorem Agree.refl (a : Level) (σ : Behaviour S) : a.Agree σ σ := by cases a <;> simp [Agree]

theorem Agree.mono (h : b.Agree σ τ) (le : a ≤ b) : a.Agree σ τ := by
  cases a <;> cases b <;> first | exact absurd le (by decide) | simp_all [Agree]

theorem Agree.left (h : (max a b).Agree σ τ) : a.Agree σ τ :=
  h.mono (by cases a <;> cases b <;> decide)

theorem Agree.right (h : (max a b).Agree σ τ) : b.Agree σ τ :=
  h.mono (by cases a <;> cases b <;> decide)

theorem Agree.next (h : a.next.Agree σ τ) : a.Agree (σ.drop 1) (τ.drop 1) := by
  cases a <;> simp_all [Agree, Level.next, Behaviour.drop]

theorem Agree.update (h : a.Agree σ τ) (k : Nat) (s : S) :
    a.Agree (fun i => if i = k then s else σ i) (fun i => if i = k then s else τ i) := by
  cases a <;> simp_all [Agree]

theorem Agree.primed {primed : Bool} (h : (if primed then a.next else a).Agree σ τ) :
    a.Agree (if primed then σ.drop 1 else σ) (if primed then τ.drop 1 else τ) := by
  cases primed
  · exact h
  · exact Agree.next h

theorem Agree.each {args : List Term}
    (h : Agree (args.foldr (fun a l => max a.level l) .constant) σ τ) {t} (mem : t ∈ args) :
    t.level.Agree σ τ := by
  induction mem with
  | head => exact h.left
  | tail _ _ ih => exact ih h.right

theorem agree_constant (h : a = .constant) (σ τ : Behaviour S) : a.Agree σ τ := h ▸ trivial

end Level

theorem meaning_level (t : Term) (agree : t.level.Agree σ τ) :
    t.meaning I ρ σ = t.meaning I ρ τ := by
  induction t using Term.induction generalizing ρ σ τ with | step op args ih
  rw [level_node] at agree
  obtain plain | ⟨m, rfl⟩ := op.isModal_cases
  · have := congr_plain_map (I := I) (J := I) (args := args) (ρ := ρ) (ρ' := ρ) (σ := σ) (τ := τ)
      (f := id) ⟨plain, plain, .rfl⟩
    rw [List.map_id] at this
    refine this (fun xs => ?_) fun a ha o => ih a ha (Level.Agree.each ?_ ha)
    · cases op with
      | bound index level =>
        refine ite_congr rfl (fun h => (ρ index).respects (h.1 ▸ agree.left)) fun _ => rfl
      | name n primed => exact I.name_respects agree.left.primed
      | ends n primed => exact congrArg Value.truth (I.ends_respects agree.left.primed)
      | _ => rfl
    · cases op with
      | modal => cases plain
      | bound | name | ends => exact Level.Agree.right agree
      | _ => exact agree
  · funext operands
    rw [meaning_modal, meaning_modal]
    cases m with
    | always | whilePlus | hide => rw [show σ = τ from agree]
    | now => rcases args with _ | ⟨a, _ | _⟩ <;> rfl
    | enabled =>
      rcases args with _ | ⟨a, _ | _⟩ <;> try rfl
      simp only [List.map, Modal.value, show σ 0 = τ 0 from agree]
    | prime =>
      rcases args with _ | ⟨a, _ | _⟩ <;> try rfl
      exact congrFun (ih a (.head _) ((Level.Agree.next agree).each (.head _))) []
    | compose =>
      have each {a} (ha : a ∈ args) (k s) :=
        ih a ha (ρ := ρ) (((Level.Agree.right agree).each ha).update k s)
      rcases args with _ | ⟨a, _ | ⟨b, _ | _⟩⟩ <;> try rfl
      simp only [List.map, Modal.value, each (.head _), each (.tail _ (.head _))]

theorem meaning_constant {t : Term} (constant : t.level = .constant) (σ τ : Behaviour S) :
    t.meaning I ρ σ = t.meaning I ρ τ :=
  meaning_level t (Level.agree_constant constant ..)

end Kernel
