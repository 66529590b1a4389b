import Kernel.Checker.Substitution

/-! The axioms of connectives and quantifiers. -/

namespace Kernel.Clauses

open Term

def connective (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .and, parts => some (iffAll t parts)
  | .builtin .or, parts => some (iffAny t parts)
  | .builtin .implies, [a, b] => some (iffAny t [¬. a, b])
  | .builtin .equivalent, [a, b] =>
    some [[¬. t, ¬. a, b], [¬. t, a, ¬. b], [t, ¬. a, ¬. b], [t, a, b]]
  | .builtin .ite, [c, a, b] =>
    some [[¬. t, ¬. c, a], [¬. t, c, b], [t, ¬. c, ¬. a], [t, c, ¬. b]]
  | _, _ => none

def isBoolean : Op → Bool
  | .builtin .true | .builtin .false | .builtin .not | .builtin .and | .builtin .or
  | .builtin .implies | .builtin .equivalent | .builtin .equal | .builtin .forall
  | .builtin .exists | .builtin .mem | .builtin .subseteq | .builtin .isFunction
  | .builtin .lessEqual | .builtin .less | .builtin .isFinite
  | .schema .. | .ends .. | .modal .enabled | .modal .always => true
  | _ => false

def boolean (p : Term) : Option Formulas := do
  guard (isBoolean p.op)
  some (iffAll (p =. op0 .true) [p] ++ iffAll (p =. op0 .false) [¬. p])

def conditional (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .ite, [c, a, b] => some [[¬. c, t =. a], [c, t =. b]]
  | .builtin .case, parts =>
    let arms := pairs parts
    let someArm := opN .or (arms.map fun (guard, value) => guard ∧. t =. value)
    some (arms.map (fun (guard, _) => [¬. guard, someArm])
      ++ (unpaired parts).toList.map fun other => (t =. other) :: arms.map (·.1))
  | _, _ => none

def «instance» (t value : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .forall, [f] => do some [[¬. t, ← f.apply [← value.value?]]]
  | .builtin .exists, [f] => do some [[t, ¬. (← f.apply [← value.value?])]]
  | .schema arity level, [f] => do
    guard (value.arity = arity)
    some [[¬. t, ← f.instantiate ⟨arity, level⟩ value]]
  | _, _ => none

/-- `wrap` is applied to the chosen value: it is the identity, or `Now`. -/
def witness (wrap : Term → Term) (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .exists, [f] => do some [[¬. t, ← f.apply [wrap (op1 .choose f)]]]
  | .builtin .forall, [f] => do
    some [[t, ¬. (← f.apply [wrap (op1 .choose (lambda (¬. (← f.body?))))])]]
  | _, _ => none

/-- The two operators, or values, are related at every point. -/
def pointwise (relation : Builtin) (a b : Term) : Option Term :=
  match _h : a.body? with
  | some body => do some (∀. (← pointwise relation body (← b.body?)))
  | none => do some (op2 relation (← a.value?) (← b.value?))
termination_by a.size
decreasing_by exact size_body _h

/-- It takes its arguments at the present instant, and gives them only values. -/
def bindsValues : Op → Bool
  | .modal _ | .schema .. | .lambda => false
  | _ => true

def binderCongruence (s t : Term) : Option Formulas := do
  guard (s.op = t.op ∧ s.args.length = t.args.length ∧ bindsValues s.op)
  let relation := if s.op = .builtin .choose then .equivalent else .equal
  let premises ← ((s.args.zip t.args).filter fun (a, b) => a ≠ b).mapM fun (a, b) =>
    pointwise relation a b
  some (given premises [[s =. t]])

end Kernel.Clauses
