import Kernel.Checker.Expansion

/-! The axioms of recursive operators and functions. -/

namespace Kernel

open Term

def callsEnd (inCycle : Name → Bool) (t : Term) : Term :=
  let inner := t.args.attach.map fun ⟨a, _⟩ => callsEnd inCycle a
  match t.op, t.args, inner with
  | .builtin .ite, [c, _, _], [x, y, z] => x ∧. (c ⇒. y) ∧. (¬. c ⇒. z)
  | .lambda, _, [x] => ∀. x
  | .name n p, _, _ =>
    node (.builtin .and) (if inCycle n then node (.ends n p) t.args :: inner else inner)
  | _, _, _ => node (.builtin .and) inner
termination_by t.size
decreasing_by exact size_lt ‹_›

def recursion (names : Declarations) (t : Term) : Option Formulas := do
  let .name name primed := t.op | none
  let .cyclic cycle (some f) := (← names.find name).role | none
  let body ← f.apply t.args
  let inCycle n := (names.find n).any fun d => match d.role with
    | .cyclic c _ => c = cycle
    | _ => false
  let ends := node (.ends name primed) t.args
  some [[¬. callsEnd inCycle body, ends], [¬. ends, t =. body]]

def recursiveFunction (t m : Term) : Option Formulas := do
  let [f] ← t.argsOf? .exists | none
  let [_, function] ← (← f.body?).argsOf? .equal | none
  let [s, _] ← function.argsOf? .function | none
  some [[¬. (∀. var 0 ∈. s ⇒. isNat (← m.body?)), t]]

end Kernel
