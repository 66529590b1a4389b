import Kernel.Checker.Substitution
import Kernel.Checker.Polynomial

/-! The axioms of integers and reals. -/

namespace Kernel.Clauses

open Term

def integer (t : Term) (listed : List Term) : Option Formulas := do
  let atoms := (atoms listed t).eraseDups
  guard (polynomial atoms t).isSome
  some (given (atoms.map isInt) [[isInt t]])

def less (a b : Term) : Formulas := iffAll (a <. b) [a ≤. b, ¬. a =. b]

def trichotomy (a b : Term) : Formulas := given [isInt a, isInt b, a ≤. b, b ≤. a] [[a =. b]]

def sign (a b : Term) : Formulas :=
  given [isInt a, isInt b, num 0 ≤. a, num 0 ≤. b] [[num 0 ≤. a *. b]]

def division (a b : Term) : Formulas :=
  let (q, r) := (op2 .divide a b, op2 .modulo a b)
  given [isInt a, isInt b, num 0 <. b]
    (facts [isInt q, isInt r, a =. b *. q +. r, num 0 ≤. r, r <. b])

def power (a n : Term) : Formulas :=
  let t := op2 .power a n
  given [isInt a, ¬. a =. num 0, isInt n, num 0 ≤. n]
    [[isInt t], [¬. num 0 <. a, num 0 <. t], [¬. n =. num 0, t =. num 1],
      [¬. num 0 <. n, t =. a *. op2 .power a (n -. num 1)]]

def powerOfZero (n : Term) : Formulas :=
  given [isInt n, num 0 <. n] [[op2 .power (num 0) n =. num 0]]

def naturalInduction (t : Term) : Option Formulas := do
  let [f] ← t.argsOf? .forall | none
  let [bound, p] ← (← f.body?).argsOf? .implies | none
  guard (bound = isNat (var 0))
  let step := ∀. bound ⇒. p ⇒. (← (lambda p).lift.apply [var 0 +. num 1])
  some (given [← (lambda p).apply [num 0], step] [[t]])

def real (t : Term) : Formulas :=
  let ofInteger := [¬. isInt t, isReal t]
  match t.op, t.args with
  | .builtin .add, [a, b] | .builtin .subtract, [a, b] =>
    ofInteger :: given [isReal a, isReal b] [[isReal t]]
  | .builtin .negate, [a] => ofInteger :: given [isReal a] [[isReal t]]
  | .builtin .multiply, [a, b] =>
    ofInteger :: given [isReal a, isReal b] [[isReal t], [¬. num 0 ≤. a, ¬. num 0 ≤. b, num 0 ≤. t]]
  | .builtin .quotient, [a, b] =>
    ofInteger :: given [isReal a, isReal b, ¬. b =. num 0] [[isReal t], [b *. t =. a]]
  | .builtin .equal, [a, b] => given [isReal a, isReal b, a ≤. b, b ≤. a] [[t]]
  | _, _ => [ofInteger]

end Kernel.Clauses
