import Kernel.Checker.Expansion

/-! The axioms of `[]`, and those of `ENABLED` that do not look inside the action. -/

namespace Kernel

open Term

def always (f : Term) : Formulas := iffAll (modal .always f) [f, modal .prime (modal .always f)]

def barcan (t : Term) : Option Formulas := do
  let body ← match t.op, t.args with
    | .builtin .forall, [f] => f.body?
    | _, _ => none
  let inner := match body.argsOf? .implies with
    | some [g, f] => if g.level = .constant then g ⇒. modal .always f else modal .always body
    | _ => modal .always body
  some (iffAll (modal .always t) [∀. inner])

def enabledMonotone (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .implies, [a, b] =>
    some [[modal .enabled (¬. t), ¬. modal .enabled a, modal .enabled b]]
  | .builtin .equivalent, [a, b] =>
    some (given [¬. modal .enabled (¬. t)] (iffAll (modal .enabled a) [modal .enabled b]))
  | _, _ => none

def enabledStep (a : Term) : Option Formulas := do
  guard (a.level ≤ .action)
  some [[¬. a, modal .enabled a]]

end Kernel
