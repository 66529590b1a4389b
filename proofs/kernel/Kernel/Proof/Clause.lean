import Kernel.Checker.Clause
import Kernel.Proof.View

/-! What literals and clauses say, and that resolution is sound. -/

namespace Kernel

open Term View Sets Value

variable {V S : Type 1} [Universe V] {w : View V S}

def Literal.Holds (w : View V S) (l : Literal) : Prop := w⟦l.left⟧ = w⟦l.right⟧ ↔ l.positive = true

namespace Literal

variable {a b : Literal}

theorem holds_negate : a.negate.Holds w ↔ ¬a.Holds w := by
  cases h : a.positive <;> simp [Holds, negate, h]

theorem holds_of (t : Term) : (of t).Holds w ↔ w⟦t⟧ = TRUE := by
  fun_induction of t
  case case1 t _ _ _ ih => rw [holds_negate, ih, ← t.node_op_args]; simp [*]
  case case2 t _ _ _ _ => rw [← t.node_op_args]; simp [*, Holds]
  case case3 => simp [Holds, eq_comm]

theorem equation_of_same (h : a.sameEquation b) :
    w⟦a.left⟧ = w⟦a.right⟧ ↔ w⟦b.left⟧ = w⟦b.right⟧ := by
  obtain h | h := of_decide_eq_true h <;> rw [h.1, h.2]
  exact eq_comm

theorem holds_same (h : a.same b) : a.Holds w ↔ b.Holds w := by
  simp only [same, Bool.and_eq_true, beq_iff_eq] at h
  rw [Holds, Holds, equation_of_same h.2, h.1]

theorem holds_clashes (h : a.clashes b) : a.Holds w ↔ ¬b.Holds w := by
  simp only [clashes, Bool.and_eq_true] at h
  rw [Holds, Holds, equation_of_same h.2]
  revert h
  cases a.positive <;> cases b.positive <;> simp

theorem not_holds (h : a.isPlainlyFalse) : ¬a.Holds w := by
  obtain ⟨left, right, _ | _⟩ := a
  · simp_all [isPlainlyFalse, Holds]
  obtain ⟨⟨_, _, rfl⟩, _, _, rfl⟩ := And.intro left.exists_node right.exists_node
  simp only [isPlainlyFalse, op_node, if_true] at h
  split at h <;> simp_all [Holds, Universe.string_inj]

end Literal

def Clause.HoldsAt (w : View V S) (c : Clause) : Prop := ∃ l ∈ c.literals, l.Holds w

namespace Clause

theorem holds_merge {old new : List Literal} (h : (∃ l ∈ old, l.Holds w) ∨ ∃ l ∈ new, l.Holds w) :
    ∃ l ∈ merge old new, l.Holds w := by
  induction new generalizing old with
  | nil => simpa [merge] using h
  | cons l new ih =>
    refine ih (old := if old.any l.same then old else l :: old) ?_
    split
    next repeated =>
      obtain ⟨l', mem, same⟩ := List.any_eq_true.1 repeated
      have := Literal.holds_same (w := w) same
      grind
    · grind

theorem holdsAt_of {literals modality} (h : ∃ l ∈ literals, Literal.Holds w l) :
    (of literals modality).HoldsAt w := by
  obtain ⟨l, mem, holds⟩ := h
  refine holds_merge (.inr ⟨l, List.mem_filter.2 ⟨mem, ?_⟩, holds⟩)
  simpa using fun h => Literal.not_holds h holds

theorem holdsAt_ofFormulas {formulas modality} (h : ∃ p ∈ formulas, w⟦p⟧ = TRUE) :
    (ofFormulas modality formulas).HoldsAt w :=
  let ⟨p, mem, holds⟩ := h
  holdsAt_of ⟨_, List.mem_map_of_mem mem, (Literal.holds_of p).2 holds⟩

theorem resolve_sound {a b c : Clause} (h : a.resolve b = some c) :
    (∀ n, c.modality.Covers n → a.modality.Covers n ∧ b.modality.Covers n)
    ∧ ∀ w : View V S, a.HoldsAt w → b.HoldsAt w → c.HoldsAt w := by
  unfold resolve at h
  split at h <;> cases h
  rename_i pivot _
  refine ⟨fun n => by cases a.modality <;> cases b.modality <;> simp [Modality.Covers], ?_⟩
  intro w ⟨l, hl, ours⟩ ⟨m, hm, theirs⟩
  by_cases p : pivot.Holds w
  · refine holds_merge (.inl ⟨l, List.mem_filter.2 ⟨hl, ?_⟩, ours⟩)
    simpa using fun h => (Literal.holds_clashes h).1 p ours
  · refine holds_merge (.inr ⟨m, List.mem_filter.2 ⟨hm, ?_⟩, theirs⟩)
    simpa using fun h => p ((Literal.holds_same h).2 theirs)

theorem within_sound {c : Clause} {formulas} (h : c.isAlwaysWithin formulas) :
    c.modality = .always ∧ ∀ w : View V S, c.HoldsAt w → ∃ p ∈ formulas, w⟦p⟧ = TRUE := by
  simp only [isAlwaysWithin, Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true,
    List.any_eq_true] at h
  refine ⟨h.1, fun w ⟨l, mem, holds⟩ => ?_⟩
  obtain ⟨p, hp, same⟩ := h.2 l mem
  exact ⟨p, hp, (Literal.holds_of p).1 ((Literal.holds_same same).1 holds)⟩

end Clause

end Kernel
