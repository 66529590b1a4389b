import Kernel.Syntax.Sequent
import Kernel.Checker.Notation

/-! The axioms of finite sets. -/

namespace Kernel.Clauses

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
  | .builtin .enumeration, parts =>
    let front := opN .enumeration parts.dropLast
    let size := parts.getLast?.elim (num 0) fun last =>
      ifThenElse (last ∈. front) (card front) (card front +. num 1)
    facts [finite s, card s =. size]
  | .builtin .interval, [a, b] =>
    given [isInt a, isInt b]
      (facts [finite s, card s =. ifThenElse (b <. a) (num 0) (b -. a +. num 1)])
  | .builtin .cup, [a, b] =>
    given [finite a, finite b] (facts [finite s, card s =. card a +. card b -. card (op2 .cap a b)])
  | .builtin .setMinus, [a, b] =>
    given [finite a] (facts [finite s, card s =. card a -. card (op2 .cap a b)])
  | .builtin .image, [a, _] => given [finite a] (facts [finite s, card s ≤. card a])
  | _, _ => []

def countingSubset (t s : Term) : Formulas :=
  given [finite s, t ⊆. s] [[finite t], [card t ≤. card s], [¬. card t =. card s, t =. s]]

end Kernel.Clauses
