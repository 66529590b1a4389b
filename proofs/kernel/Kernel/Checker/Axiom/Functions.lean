import Kernel.Checker.Substitution

/-! The axioms of functions, tuples and records. -/

namespace Kernel.Clauses

open Term

def isString (t : Term) : Bool :=
  match t.op, t.args with
  | .string _, [] => true
  | _, _ => false

/-- The domain of a tuple or a record with these arguments, and each key with its part. -/
def fields (op : Op) (args : List Term) : Option (Term × List (Term × Term)) :=
  match op with
  | .builtin .tuple => some (upTo (num args.length), numbered num 1 args)
  | .builtin .record => do
    let keys := (pairs args).map (·.1)
    guard (keys.all isString ∧ keys.Nodup)
    some (opN .enumeration keys, pairs args)
  | _ => none

def domain (f : Term) : Option Formulas :=
  let has (s : Term) := facts [op1 .isFunction f, op1 .domain f =. s]
  match f.op, f.args with
  | .builtin .function, [s, _] => some (has s)
  | .builtin .except, [g, _, _] => some (has (op1 .domain g))
  | _, _ => do some (has (← fields f.op f.args).1)

def application (f x : Term) : Option Formulas :=
  match f.op, f.args with
  | .builtin .function, [s, body] => do some [[¬. x ∈. s, f @. x =. (← body.apply [x])]]
  | .builtin .except, [g, a, e] =>
    some (given [x ∈. op1 .domain g] [[¬. x =. a, f @. x =. e], [x =. a, f @. x =. g @. x]])
  | _, _ => do some ((← fields f.op f.args).2.map fun (key, part) => [¬. x =. key, f @. x =. part])

def functionExtensionality (f g : Term) : Formulas :=
  given [op1 .isFunction f, op1 .isFunction g, op1 .domain f =. op1 .domain g,
    ∀. var 0 ∈. op1 .domain f.lift ⇒. f.lift @. var 0 =. g.lift @. var 0] [[f =. g]]

def components (f g : Term) : Option Formulas := do
  guard (f.op = g.op)
  let ours := (← fields f.op f.args).2
  let theirs := (← fields g.op g.args).2
  let equation := fun (key, part) => (theirs.lookup key).elim (op0 .false) (part =. ·)
  some (iffAll (f =. g) (if ours.length = theirs.length then ours.map equation else [op0 .false]))

end Kernel.Clauses
