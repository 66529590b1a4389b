import Kernel.Checker.Check
import Kernel.Proof.Equality
import Kernel.Proof.Farkas
import Kernel.Proof.Axiom.Action
import Kernel.Proof.Axiom.Sets
import Kernel.Proof.Axiom.Sequences
import Kernel.Proof.Axiom.Numbers
import Kernel.Proof.Axiom.Counting
import Kernel.Proof.Axiom.Recursion
import Kernel.Proof.Axiom.RecursiveFunction

/-! Every rule keeps the clauses true, so the empty clause refutes the negated goal. -/

namespace Kernel

open View Sets Clauses

variable {V S : Type 1} [Universe V] {I : Interpretation V S} {ρ : Environment V S}
  {names : Declarations}

theorem Axiom.invariants_sound {w : View V S} (fits : w.I.Fits names) (name : Axiom) (terms) :
    Ensures (name.invariants (.of names) terms) w.Models := by
  unfold Axiom.invariants
  split
  · exact ensures_some.2 (models_same (Context.same_expand fits.defines _))
  · exact connective_sound _
  · exact boolean_sound _
  · exact conditional_sound _
  · exact instance_sound _ _
  · exact witness_sound (fun _ => rfl) _
  · exact binderCongruence_sound _ _
  · exact ensures_some.2 (always_sound _)
  · exact barcan_sound _
  · exact enabled_sound fits _
  · exact enabledMonotone_sound _
  · exact enabledStep_sound _
  · exact composition_sound fits _ _
  · exact ensures_some.2 (primedEnabled_sound fits _)
  · exact member_sound _ _
  · exact ensures_some.2 (subset_sound _ _)
  · exact ensures_some.2 (setExtensionality_sound _ _)
  · exact domain_sound _
  · exact application_sound _ _
  · exact ensures_some.2 (functionExtensionality_sound _ _)
  · exact components_sound _ _
  · exact sequence_sound _
  · exact selection_sound _
  · exact characters_sound _
  · exact ensures_some.2 (length_sound _ _)
  · exact integer_sound _ _
  · exact ensures_some.2 (less_sound _ _)
  · exact ensures_some.2 (trichotomy_sound _ _)
  · exact ensures_some.2 (sign_sound _ _)
  · exact ensures_some.2 (division_sound _ _)
  · exact ensures_some.2 (power_sound _ _)
  · exact ensures_some.2 (powerOfZero_sound _)
  · exact naturalInduction_sound _
  · exact ensures_some.2 (real_sound _)
  · exact realFarkas_sound _
  · exact builtIn_sound fits _
  · exact ensures_some.2 (counting_sound _)
  · exact ensures_some.2 (countingSubset_sound _ _)
  · exact recursion_sound fits _
  · exact recursiveFunction_sound _ _
  · exact ensures_none

theorem Axiom.initial_sound {w : View V S} (first : w.σ = w.I.behaviour) (name : Axiom) (terms) :
    Ensures (name.initial terms) w.Models := by
  have now (t) : w⟦modal .now t⟧ = w⟦t⟧ := call_modal.trans (by rw [call, first]; rfl)
  unfold Axiom.initial
  split
  · simp [now]
  · exact witness_sound now _
  · exact ensures_none

/-- The view from the instant `n`. -/
def Interpretation.at (I : Interpretation V S) (ρ : Environment V S) (n : Nat) : View V S :=
  ⟨I, ρ, I.behaviour.drop n⟩

def Clause.Holds (I : Interpretation V S) (ρ : Environment V S) (c : Clause) : Prop :=
  ∀ n, c.modality.Covers n → c.HoldsAt (I.at ρ n)

theorem Axiom.clauses_sound (fits : I.Fits names) (name : Axiom) (terms) :
    Ensures (name.clauses (.of names) terms) fun clauses => ∀ c ∈ clauses, c.Holds I ρ := by
  unfold Axiom.clauses
  split
  next h =>
    exact ensures_some.2 <| List.forall_mem_map.2 fun c mem n _ =>
      Clause.holdsAt_ofFormulas (name.invariants_sound (w := I.at ρ n) fits terms _ h c mem)
  · intro _ mapped
    obtain ⟨_, h, rfl⟩ := Option.map_eq_some_iff.1 mapped
    refine List.forall_mem_map.2 fun c mem n (first : n = 0) => ?_
    exact Clause.holdsAt_ofFormulas
      (name.initial_sound (w := I.at ρ n) (first ▸ Behaviour.drop_zero _) terms _ h c mem)

theorem call_next (n t) : (I.at ρ n)⟦Term.prime t⟧ = (I.at ρ (n + 1))⟦t⟧ := by
  simp [call, Interpretation.at, meaning_prime]

theorem resolution_sound {known : Array Clause} (hold : ∀ c ∈ known, c.Holds I ρ) (rest : List Nat)
    {first : Clause} (holds : first.Holds I ρ) :
    Ensures (rest.foldlM (fun clause index => known[index]?.bind clause.resolve) first)
      (·.Holds I ρ) := by
  induction rest generalizing first with
  | nil => exact ensures_some.2 holds
  | cons index rest ih =>
    refine ensures_bind.2 fun c h => ih fun n covers => ?_
    obtain ⟨other, found, h⟩ := Option.bind_eq_some_iff.1 h
    obtain ⟨instants, resolves⟩ := Clause.resolve_sound (V := V) (S := S) h
    obtain ⟨ours, theirs⟩ := instants n covers
    exact resolves _ (holds n ours) (hold _ (Array.mem_of_getElem? found) n theirs)

theorem induction_sound {invariant formula : Term}
    (preserved : ∀ n, ∃ p ∈ [¬. invariant, invariant.prime], (I.at ρ n)⟦p⟧ = TRUE)
    (implied : ∀ n, ∃ p ∈ [¬. invariant, formula], (I.at ρ n)⟦p⟧ = TRUE) (n) :
    ∃ p ∈ [¬. invariant, modal .always formula], (I.at ρ n)⟦p⟧ = TRUE := by
  have later (k) : (I.at ρ n).in ((I.at ρ n).σ.drop k) = I.at ρ (n + k) := by
    simp [Interpretation.at, View.in]
  simp [call_next, call_always, later] at preserved implied ⊢
  simp only [Classical.or_iff_not_imp_left, Classical.not_not] at preserved implied ⊢
  refine fun holds k => implied _ ?_
  induction k with
  | zero => exact holds
  | succ k ih => exact preserved _ ih

/-- The hypotheses hold, and the goal does not. -/
structure Sequent.Counterexample (sequent : Sequent) (I : Interpretation V S)
    (ρ : Environment V S) : Prop where
  fits : I.Fits sequent.names
  hypotheses : ∀ h ∈ sequent.hypotheses, I.Satisfies ρ h.1 h.2
  goal : (I.at ρ 0)⟦sequent.goal⟧ ≠ TRUE

variable {sequent : Sequent} {known : Array Clause}

theorem Rule.clauses_sound (counter : sequent.Counterexample I ρ) (hold : ∀ c ∈ known, c.Holds I ρ)
    (rule : Rule) :
    Ensures (rule.clauses sequent (.of sequent.names) known) fun new => ∀ c ∈ new, c.Holds I ρ := by
  have earlier {index : Nat} {c} (found : known[index]? = some c) :=
    hold c (Array.mem_of_getElem? found)
  fun_cases Rule.clauses
  all_goals try simp only [Option.bind_eq_bind, ensures_bind, ensures_some, ensures_none,
    guard_eq_some, List.mem_singleton, forall_eq]
  · exact fun h found n covers => Clause.holdsAt_ofFormulas
      ⟨_, .head _, counter.hypotheses h (Array.mem_of_getElem? found) n covers⟩
  · exact fun n (first : n = 0) =>
      Clause.holdsAt_ofFormulas ⟨_, .head _, by simpa [first] using counter.goal⟩
  · exact Axiom.clauses_sound counter.fits _ _
  · exact fun c h n _ => equality_sound _ c h
  · exact fun c h n _ => Clause.holdsAt_ofFormulas (farkas_sound _ _ c h)
  · exact fun first found => resolution_sound hold _ (earlier found)
  · intro c found _ always n _
    obtain ⟨l, mem, holds⟩ := earlier found (n + 1) (always ▸ trivial)
    exact Clause.holdsAt_of
      ⟨_, List.mem_map_of_mem mem,
        by simpa only [Literal.Holds, Literal.prime, call_next] using holds⟩
  · have within {index : Nat} {c : Clause} {formulas} (found : known[index]? = some c)
        (h : c.isAlwaysWithin formulas) (n) : ∃ p ∈ formulas, (I.at ρ n)⟦p⟧ = TRUE :=
      have ⟨always, implies⟩ := Clause.within_sound (V := V) (S := S) h
      implies _ (earlier found n (always ▸ trivial))
    exact fun _ first _ preserved _ second _ implied n _ =>
      Clause.holdsAt_ofFormulas (induction_sound (within first preserved) (within second implied) n)

theorem replay_sound (counter : sequent.Counterexample I ρ) (hold : ∀ c ∈ known, c.Holds I ρ)
    (rules) : replay sequent (.of sequent.names) known rules ≠ .accepted := by
  fun_induction replay sequent (.of sequent.names) known rules
  case case1 h =>
    obtain ⟨c, last, empty⟩ := (Option.any_eq_true ..).1 h
    obtain ⟨l, mem, _⟩ := hold c (Array.mem_of_back? last) 0 (by cases c.modality <;> trivial)
    simp [List.isEmpty_iff.1 empty] at mem
  case case3 h ih =>
    refine ih fun c mem => ?_
    rw [← Array.mem_toList_iff, Array.toList_appendList, List.mem_append,
      Array.mem_toList_iff] at mem
    obtain old | new := mem
    · exact hold c old
    · exact Rule.clauses_sound counter hold _ _ h c new
  all_goals nofun

end Kernel
