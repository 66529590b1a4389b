import Kernel.Checker.Expansion

/-! The axioms of `[]`, and those of `ENABLED` that do not look inside the action. -/

namespace Kernel.Clauses

open Term

def always (f : Term) : Formulas := iffAll (modal .always f) [f, modal .prime (modal .always f)]

/-- `[]` of the body of a quantifier, past a constant guard that `connective` joins to it. -/
def alwaysInside (connective : Builtin) (sign : Term → Term) (body : Term) : Term :=
  match body.argsOf? connective with
  | some [guard, rest] =>
    if guard.level = .constant then guard ⇒. modal .always (sign rest)
    else modal .always (sign body)
  | _ => modal .always (sign body)

def barcan (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .forall, [f] => do
    some (iffAll (modal .always t) [∀. alwaysInside .implies id (← f.body?)])
  | .builtin .not, [p] => do
    let [f] ← p.argsOf? .exists | none
    some (iffAll (modal .always t) [∀. alwaysInside .and (¬. ·) (← f.body?)])
  | _, _ => none

def enabledMonotone (t : Term) : Option Formulas :=
  match t.op, t.args with
  | .builtin .implies, [a, b] =>
    some [[modal .enabled (¬. t), modal .enabled a ⇒. modal .enabled b]]
  | .builtin .equivalent, [a, b] =>
    some [[modal .enabled (¬. t), modal .enabled a ⇔. modal .enabled b]]
  | _, _ => none

def enabledStep (a : Term) : Option Formulas := do
  guard (a.level ≤ .action)
  some [[¬. a, modal .enabled a]]

end Kernel.Clauses
