import Kernel.Proof.Substitution
import Kernel.Proof.Value.Basic

/-! Simplification rules that turn the clauses of an axiom into a statement about values. -/

namespace Kernel

open Term Sets Numbers Value

@[simp] theorem exists_image {α β : Type _} {f : α → β} {p : α → Prop} {q : β → Prop} :
    (∃ b, (∃ a, p a ∧ f a = b) ∧ q b) ↔ ∃ a, p a ∧ q (f a) :=
  ⟨fun ⟨_, ⟨a, h, e⟩, h'⟩ => ⟨a, h, e ▸ h'⟩, fun ⟨a, h, h'⟩ => ⟨_, ⟨a, h, rfl⟩, h'⟩⟩

/-- All that the value of a term depends on. -/
structure View (V S : Type 1) where
  I : Interpretation V S
  ρ : Environment V S
  σ : Behaviour S

namespace View

variable {V S : Type 1} [Universe V] (w : View V S)

/-- The term as an operator on values. -/
noncomputable def call (t : Term) : Argument V :=
  fun values => t.meaning w.I w.ρ w.σ (values.map .rigid)

def push (x : V) : View V S := { w with ρ := w.ρ.push (.rigid x) }

/-- The value of a term. -/
scoped macro:max w:term:max noWs "⟦" t:term "⟧" : term => `(View.call $w $t [])

/-- Each clause has a formula that holds. -/
def Models (clauses : Formulas) : Prop := ∀ clause ∈ clauses, ∃ p ∈ clause, w⟦p⟧ = TRUE

variable {w} {t : Term} {args : List Term} {x : V} {values : List V}

theorem arguments_eq : arguments (args.map (·.meaning w.I w.ρ w.σ)) = args.map w.call :=
  List.map_map

theorem call_plain {op} (plain : op.isModal = false) (value : op ≠ .lambda) :
    w.call (node op args) values = op.value w.I w.ρ w.σ (args.map (·.meaning w.I w.ρ w.σ)) :=
  meaning_plain plain value

@[simp] theorem call_builtin {op} :
    w.call (node (.builtin op) args) values = op.value (args.map w.call) := by
  rw [call_plain rfl (by nofun), Op.value, arguments_eq]

theorem call_name {n primed} : w.call (node (.name n primed) args) values =
    w.I.name n (args.map w.call) (if primed then w.σ.drop 1 else w.σ) := by
  rw [call_plain rfl (by nofun), Op.value, arguments_eq]

theorem call_ends {n primed} : w.call (node (.ends n primed) args) values =
    truth (w.I.ends n (args.map w.call) (if primed then w.σ.drop 1 else w.σ)) := by
  rw [call_plain rfl (by nofun), Op.value, arguments_eq]

@[simp] theorem call_numeral {n} : w.call (node (.numeral n) args) values = int n :=
  call_plain rfl (by nofun)

@[simp] theorem call_string {text} :
    w.call (node (.string text) args) values = Universe.string text := call_plain rfl (by nofun)

@[simp] theorem call_character {code} :
    w.call (node (.character code) args) values = Universe.character code :=
  call_plain rfl (by nofun)

theorem call_modal {op} : w.call (node (.modal op) args) values =
    op.value w.I w.σ (args.map (·.meaning w.I w.ρ)) := meaning_modal

@[simp] theorem call_lambda : w.call (lambda t) (x :: values) = (w.push x).call t values :=
  meaning_lambda

@[simp] theorem call_var_zero : (w.push x).call (var 0) values = x := by
  rw [var, call_plain rfl (by nofun), Op.value]
  exact if_pos ⟨rfl, rfl⟩

@[simp] theorem call_var_succ {i} :
    (w.push x).call (var (i + 1)) values = w.call (var i) values := by
  rw [var, var, call_plain rfl (by nofun), call_plain rfl (by nofun)]
  rfl

@[simp] theorem call_lift : (w.push x).call t.lift = w.call t :=
  funext fun _ => congrFun (meaning_liftFrom 1 0 t) _

theorem call_closed (closed : t.free = 0) (w : View V S) (x : V) : (w.push x).call t = w.call t :=
  funext fun _ => congrFun (meaning_closed closed ..) _

theorem call_value (value : t.op ≠ .lambda) : w.call t values = w⟦t⟧ := meaning_value value _

theorem call_apply {f : Term} (h : f.apply args = some t) (w : View V S) (values) :
    w.call t values = w.call f (args.map (w⟦·⟧)) := by
  rw [call, call, applied_of_apply h, List.map_map]
  rfl

@[simp] theorem call_num {n} : w.call (num n) values = int n := call_numeral
@[simp] theorem call_op0 {op} : w.call (op0 op) values = op.value [] := call_builtin
@[simp] theorem call_op1 {op a} : w.call (op1 op a) values = op.value [w.call a] := call_builtin
@[simp] theorem call_op2 {op a b} : w.call (op2 op a b) values = op.value [w.call a, w.call b] :=
  call_builtin
@[simp] theorem call_opN {op} : w.call (opN op args) values = op.value (args.map w.call) :=
  call_builtin

attribute [simp] Builtin.value unary.eq_1 binary.eq_1 ternary.eq_1 binder.eq_1 binderOver.eq_1
  variadic ifThenElse isInt isNat isReal lenOf upTo Function.comp_def

@[simp] theorem argsOf?_eq_some {op} : t.argsOf? op = some args ↔ t = node (.builtin op) args := by
  constructor
  · intro h
    obtain ⟨e, rfl⟩ : t.op = .builtin op ∧ t.args = args := by simpa [argsOf?] using h
    rw [← e, node_op_args]
  · rintro rfl
    simp [argsOf?]

attribute [simp] body?_eq_some

variable {clauses others : Formulas} {parts : List Term}

@[simp] theorem models_nil : w.Models [] := nofun

@[simp] theorem models_cons {clause} :
    w.Models (clause :: clauses) ↔ (∃ p ∈ clause, w⟦p⟧ = TRUE) ∧ w.Models clauses :=
  List.forall_mem_cons

@[simp] theorem models_append : w.Models (clauses ++ others) ↔ w.Models clauses ∧ w.Models others :=
  List.forall_mem_append

@[simp] theorem models_map {α} {l : List α} {f : α → List Term} :
    w.Models (l.map f) ↔ ∀ a ∈ l, ∃ p ∈ f a, w⟦p⟧ = TRUE := List.forall_mem_map

theorem some_negation : (∃ p ∈ parts.map (¬. ·), w⟦p⟧ = TRUE) ↔ ¬∀ p ∈ parts, w⟦p⟧ = TRUE := by
  simp

@[simp] theorem models_facts : w.Models (facts parts) ↔ ∀ p ∈ parts, w⟦p⟧ = TRUE := by
  simp [facts]

@[simp] theorem models_given :
    w.Models (given parts clauses) ↔ ((∀ p ∈ parts, w⟦p⟧ = TRUE) → w.Models clauses) := by
  simp only [given, models_map, List.mem_append, or_and_right, exists_or, some_negation]
  generalize (∀ p ∈ parts, w⟦p⟧ = TRUE) = premises
  by_cases h : premises <;> simp [Models, h]

@[simp] theorem models_iffAll :
    w.Models (iffAll t parts) ↔ (w⟦t⟧ = TRUE ↔ ∀ p ∈ parts, w⟦p⟧ = TRUE) := by
  by_cases h : w⟦t⟧ = TRUE <;> simp [iffAll, h]

@[simp] theorem models_iffAny :
    w.Models (iffAny t parts) ↔ (w⟦t⟧ = TRUE ↔ ∃ p ∈ parts, w⟦p⟧ = TRUE) := by
  by_cases h : w⟦t⟧ = TRUE <;> simp [iffAny, h]

end View

/-- Splits a goal about a function of `t` into the cases of its `match t.op, t.args`. -/
macro "by_shape " t:ident " in " f:ident : tactic => `(tactic| (
  obtain ⟨op, args, e⟩ := Term.exists_node $t
  subst e
  simp only [$f:ident, Term.op_node, Term.args_node]
  split))

end Kernel
