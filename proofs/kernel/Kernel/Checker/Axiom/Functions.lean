import Kernel.Checker.Substitution

/-! The axioms of functions, tuples and records. -/

namespace Kernel

open Term

/-- The keys and parts of a tuple or a record. -/
def entries (f : Term) : Option (List (Term × Term)) :=
  match f.op with
  | .builtin .tuple => some (f.args.zipIdx.map fun (part, i) => (num (i + 1), part))
  | .builtin .record => some (pairs f.args)
  | _ => none

def domainOf (f : Term) : Option Term :=
  match f.op, f.args with
  | .builtin .function, [s, _] => some s
  | .builtin .except, [g, _, _] => some (op1 .domain g)
  | .builtin .tuple, parts => some (upTo (num parts.length))
  | .builtin .record, parts => some (node (.builtin .enumeration) ((pairs parts).map (·.1)))
  | _, _ => none

def domain (f : Term) : Option Formulas := do
  some (facts [op1 .isFunction f, op1 .domain f =. (← domainOf f)])

def application (f x : Term) : Option Formulas :=
  match f.op, f.args with
  | .builtin .function, [s, body] => do some [[¬. x ∈. s, f @. x =. (← body.apply [x])]]
  | .builtin .except, [g, a, e] =>
    some (given [x ∈. op1 .domain g] [[¬. x =. a, f @. x =. e], [x =. a, f @. x =. g @. x]])
  | _, _ => do some ((← entries f).map fun (key, part) => [¬. x =. key, f @. x =. part])

def functionExtensionality (f g : Term) : Formulas :=
  given [op1 .isFunction f, op1 .isFunction g, op1 .domain f =. op1 .domain g,
    ∀. var 0 ∈. op1 .domain f.lift ⇒. f.lift @. var 0 =. g.lift @. var 0] [[f =. g]]

def components (f g : Term) : Option Formulas := do
  guard (f.op = g.op)
  let (left, right) := (← entries f, ← entries g)
  if left.map (·.1) = right.map (·.1) then
    some (iffAll (f =. g) ((left.zip right).map fun (a, b) => a.2 =. b.2))
  else some [[¬. f =. g]]

end Kernel
