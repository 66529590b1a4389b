import Kernel.Syntax.Sequent
import Kernel.Checker.Notation

/-! The axioms of finite sets. -/

namespace Kernel

open Term

def finite (s : Term) : Term := op1 .isFinite s
def card (s : Term) : Term := op1 .cardinality s

def builtIn (names : Declarations) (t : Term) : Option Formulas := do
  let .name name _ := t.op | none
  let .builtIn op := (← names.find name).role | none
  some [[t =. node (.builtin op) t.args]]

def counting (s : Term) : Formulas :=
  [¬. finite s, isNat (card s)] ::
  match s.op, s.args with
  | .builtin .enumeration, [] => facts [finite s, card s =. num 0]
  | .builtin .enumeration, x :: rest =>
    let others := node (.builtin .enumeration) rest
    facts [finite s, card s =. cond (x ∈. others) (card others) (card others +. num 1)]
  | .builtin .interval, [a, b] =>
    given [isInt a, isInt b] (facts [finite s, card s =. cond (b <. a) (num 0) (b -. a +. num 1)])
  | .builtin .cup, [a, b] =>
    given [finite a, finite b] (facts [finite s, card s =. card a +. card b -. card (op2 .cap a b)])
  | .builtin .setMinus, [a, b] =>
    given [finite a] (facts [finite s, card s =. card a -. card (op2 .cap a b)])
  | .builtin .image, [a, _] => given [finite a] (facts [finite s, card s ≤. card a])
  | _, _ => []

def countingSubset (t s : Term) : Formulas :=
  given [finite s, t ⊆. s] [[finite t], [card t ≤. card s], [¬. card t =. card s, t =. s]]

end Kernel
