import Kernel.Checker.Substitution

/-! The axioms of sequences and strings. -/

namespace Kernel

open Term

def len (s : Term) : Term := op1 .len s

/-- `[i \in 1 .. n |-> body]` -/
def sequenceOf (n body : Term) : Term := op2 .function (upTo n) (lambda body)

def sequence (t : Term) : Option Formulas :=
  let i := var 0
  match t.op, t.args with
  | .builtin .append, [s, e] =>
    some [[¬. isInt (len s),
      t =. sequenceOf (len s +. num 1) (cond (i ≤. len s.lift) (s.lift @. i) e.lift)]]
  | .builtin .concat, [s, r] =>
    some [[t =. sequenceOf (len s +. len r)
      (cond (i ≤. len s.lift) (s.lift @. i) (r.lift @. (i -. len s.lift)))]]
  | .builtin .head, [s] => some [[t =. s @. num 1]]
  | .builtin .tail, [s] =>
    some (given [isInt (len s), num 0 <. len s]
      [[t =. sequenceOf (len s -. num 1) (s.lift @. (i +. num 1))]])
  | .builtin .subSeq, [s, m, n] =>
    some [[t =. sequenceOf (num 1 +. n -. m) (s.lift @. (i +. m.lift -. num 1))]]
  | .builtin .selectSeq, [s, _] => some (given [isNat (len s)] [[len t ≤. len s]])
  | _, _ => none

def selection (t : Term) : Option Formulas := do
  let [s, test] ← t.argsOf? .selectSeq | none
  let step (front last : Term) : Option Term := do
    let earlier := op2 .selectSeq front test
    some (t =. cond (← test.apply [last]) (op2 .append earlier last) earlier)
  match s.op, s.args with
  | .builtin .tuple, [] => some [[t =. s]]
  | .builtin .tuple, parts => some [[← step (tuple parts.dropLast) (← parts.getLast?)]]
  | .builtin .append, [front, last] => some [[¬. isNat (len front), ← step front last]]
  | _, _ => none

def characters (s : Term) : Option Formulas :=
  match s.op with
  | .string text => do
    guard (∀ code ∈ text, code < 128)
    some [[s =. tuple (text.map fun code => node (.character code) [])]]
  | _ => none

def length (s n : Term) : Formulas :=
  given [op1 .domain s =. upTo n, isInt n]
    [[¬. num 0 ≤. n, len s =. n], [num 0 ≤. n, len s =. num 0]]

end Kernel
