import Kernel.Syntax.Term

/-! Short ways to write terms. A dot marks the symbol of the logic, as in `x ∈. S`. -/

namespace Kernel

open Term

def op0 (op : Builtin) : Term := node (.builtin op) []
def op1 (op : Builtin) (a : Term) : Term := node (.builtin op) [a]
def op2 (op : Builtin) (a b : Term) : Term := node (.builtin op) [a, b]
def modal (op : Modal) (a : Term) : Term := node (.modal op) [a]
def lambda (body : Term) : Term := node .lambda [body]
/-- A rigid bound variable. -/
def var (index : Nat) : Term := node (.bound index .constant) []
def num (value : Int) : Term := node (.numeral value) []
def opN (op : Builtin) (args : List Term) : Term := node (.builtin op) args
def ifThenElse (test yes no : Term) : Term := node (.builtin .ite) [test, yes, no]

prefix:40 "¬. " => op1 Builtin.not
infixr:35 " ∧. " => op2 Builtin.and
infixr:30 " ∨. " => op2 Builtin.or
infixr:25 " ⇒. " => op2 Builtin.implies
infix:20 " ⇔. " => op2 Builtin.equivalent
infix:50 " =. " => op2 Builtin.equal
infix:50 " ∈. " => op2 Builtin.mem
infix:50 " ⊆. " => op2 Builtin.subseteq
infix:50 " ≤. " => op2 Builtin.lessEqual
infix:50 " <. " => op2 Builtin.less
infixl:65 " +. " => op2 Builtin.add
infixl:65 " -. " => op2 Builtin.subtract
infixl:70 " *. " => op2 Builtin.multiply
infixl:80 " @. " => op2 Builtin.application
notation:10 "∀. " body:10 => op1 Builtin.forall (lambda body)
notation:10 "∃. " body:10 => op1 Builtin.exists (lambda body)

def isInt (t : Term) : Term := t ∈. op0 .int
def isNat (t : Term) : Term := t ∈. op0 .nat
def isReal (t : Term) : Term := t ∈. op0 .real
def lenOf (s : Term) : Term := op1 .len s
def upTo (n : Term) : Term := op2 .interval (num 1) n

/-- Clauses, each a disjunction of formulas. -/
abbrev Formulas := List (List Term)

/-- `t` holds exactly if all the parts do. -/
def iffAll (t : Term) (parts : List Term) : Formulas :=
  parts.map (fun p => [¬. t, p]) ++ [t :: parts.map (¬. ·)]

/-- `t` holds exactly if one of the parts does. -/
def iffAny (t : Term) (parts : List Term) : Formulas :=
  parts.map (fun p => [t, ¬. p]) ++ [(¬. t) :: parts]

/-- The clauses hold if all the premises do. -/
def given (premises : List Term) (clauses : Formulas) : Formulas :=
  clauses.map (premises.map (¬. ·) ++ ·)

/-- Each formula, as a clause of its own. -/
def facts (formulas : List Term) : Formulas := formulas.map ([·])

/-- The body of a `lambda`. -/
def Term.body? (t : Term) : Option Term :=
  match t.op, t.args with
  | .lambda, [body] => some body
  | _, _ => none

/-- The arguments of a term, if this is its operator. -/
def Term.argsOf? (t : Term) (op : Builtin) : Option (List Term) :=
  if t.op = .builtin op then some t.args else none

/-- The term, unless it is an operator. -/
def Term.value? (t : Term) : Option Term := if t.op = .lambda then none else some t

theorem Term.body?_eq_some {t body : Term} : t.body? = some body ↔ t = lambda body := by
  obtain ⟨op, args, rfl⟩ := t.exists_node
  refine ⟨fun h => ?_, fun h => by simp [h, body?, lambda]⟩
  simp only [body?, op_node, args_node] at h
  split at h <;> cases h
  rfl

theorem Term.size_body {t body : Term} (h : t.body? = some body) : body.size < t.size :=
  size_lt (by simp [body?_eq_some.1 h, lambda])

/-- The number of `lambda`s in front. -/
def Term.arity (t : Term) : Nat :=
  match _h : t.body? with
  | some body => body.arity + 1
  | none => 0
termination_by t.size
decreasing_by exact size_body _h

end Kernel
