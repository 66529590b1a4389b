import Kernel.Checker.Substitution

/-! The axioms of sequences and strings. -/

namespace Kernel.Clauses

open Term

/-- `[i \in 1 .. n |-> body]` -/
def sequenceOf (n body : Term) : Term := op2 .function (upTo n) (lambda body)

/-- `{s[i] : i \in 1 .. Len(s)}` -/
def elementsOf (s : Term) : Term := op2 .image (upTo (lenOf s)) (lambda (s.lift @. var 0))

def sequence (t : Term) : Option Formulas :=
  let i := var 0
  match t.op, t.args with
  | .builtin .append, [s, e] =>
    some [[¬. isInt (lenOf s),
      t =. sequenceOf (lenOf s +. num 1) (ifThenElse (i ≤. lenOf s.lift) (s.lift @. i) e.lift)]]
  | .builtin .concat, [s, r] =>
    some [[t =. sequenceOf (lenOf s +. lenOf r)
      (ifThenElse (i ≤. lenOf s.lift) (s.lift @. i) (r.lift @. (i -. lenOf s.lift)))]]
  | .builtin .head, [s] => some [[t =. s @. num 1]]
  | .builtin .tail, [s] =>
    some (given [isInt (lenOf s), num 1 ≤. lenOf s]
      [[t =. sequenceOf (lenOf s -. num 1) (s.lift @. (i +. num 1))]])
  | .builtin .subSeq, [s, m, n] =>
    some [[t =. sequenceOf (num 1 +. (n -. m)) (s.lift @. (i +. (m.lift -. num 1)))]]
  | .builtin .selectSeq, [s, test] =>
    let passing := op2 .filter (elementsOf s) test
    some (given [isNat (lenOf s)]
      (facts [t ∈. op1 .seq passing, lenOf t ≤. lenOf s, passing ⊆. elementsOf t]))
  | _, _ => none

/-- `SelectSeq` of `front` with `last` appended. -/
def selectLast (front last test : Term) : Option Term := do
  let earlier := op2 .selectSeq front test
  some (ifThenElse (← test.apply [last]) (op2 .append earlier last) earlier)

def selection (t : Term) : Option Formulas := do
  let [s, test] ← t.argsOf? .selectSeq | none
  match s.op, s.args with
  | .builtin .tuple, [] => some [[t =. s]]
  | .builtin .tuple, parts =>
    some [[t =. (← selectLast (opN .tuple parts.dropLast) (← parts.getLast?) test)]]
  | .builtin .append, [front, last] =>
    some [[¬. isNat (lenOf front), t =. (← selectLast front last test)]]
  | _, _ => none

def characters (s : Term) : Option Formulas :=
  match s.op with
  | .string text => do
    guard (∀ code ∈ text, code < 128)
    some [[s =. opN .tuple (text.map fun code => node (.character code) [])]]
  | _ => none

def length (s n : Term) : Formulas :=
  given [op1 .domain s =. upTo n, isInt n]
    [[¬. num 0 ≤. n, lenOf s =. n], [num 0 ≤. n, lenOf s =. num 0]]

end Kernel.Clauses
