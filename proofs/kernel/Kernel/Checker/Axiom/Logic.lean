import Kernel.Checker.Substitution

/-! The axioms of connectives and quantifiers. -/

namespace Kernel

open Term

def connective (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .and, parts => some (iffAll t parts)
  | .builtin .or, parts => some (iffAny t parts)
  | .builtin .implies, [a, b] => some (iffAny t [¬. a, b])
  | .builtin .equivalent, [a, b] =>
    some [[¬. t, ¬. a, b], [¬. t, a, ¬. b], [t, a, b], [t, ¬. a, ¬. b]]
  | .builtin .ite, [c, a, b] => some (given [c] (iffAll t [a]) ++ given [¬. c] (iffAll t [b]))
  | _, _ => none

def Op.isBoolean : Op → Bool
  | .builtin .true | .builtin .false | .builtin .not | .builtin .and | .builtin .or
  | .builtin .implies | .builtin .equivalent | .builtin .equal | .builtin .forall
  | .builtin .exists | .builtin .mem | .builtin .subseteq | .builtin .isFunction
  | .modal .enabled | .modal .always => true
  | _ => false

def boolean (p : Term) : Option Formulas := do
  guard p.op.isBoolean
  some (iffAll (p =. op0 .true) [p] ++ iffAll (p =. op0 .false) [¬. p])

def conditional (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .ite, [c, a, b] => some [[¬. c, t =. a], [c, t =. b]]
  | .builtin .case, parts =>
    let arms := pairs parts
    let applies := arms.map fun (guard, value) => guard ∧. t =. value
    some (arms.map (fun (guard, _) => (¬. guard) :: applies)
      ++ (unpaired parts).toList.map fun other => (t =. other) :: arms.map (·.1))
  | _, _ => none

def «instance» (t value : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .forall, [f] => do some [[¬. t, ← f.apply [value]]]
  | .builtin .exists, [f] => do some [[t, ¬. (← f.apply [value])]]
  | .schema arity level, [f] => do
    guard (level = .constant ∨ value.level ≤ level)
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
  match a.op, _h : a.args with
  | .lambda, [body] => do some (∀. (← pointwise relation body (← b.body?)))
  | .lambda, _ => none
  | _, _ => if b.op = .lambda then none else some (op2 relation a b)
termination_by a.size
decreasing_by exact size_lt (by simp [_h])

def binderCongruence (s t : Term) : Option Formulas := do
  guard (s.op = t.op ∧ s.args.length = t.args.length ∧ !s.op.isModal)
  let relation := if s.op = .builtin .choose then .equivalent else .equal
  let premises ← (s.args.zip t.args).mapM fun (a, b) => pointwise relation a b
  some (given premises [[s =. t]])

end Kernel
