import Kernel.Checker.Clause
import Kernel.Checker.Polynomial

/-! The rule `Farkas`, and the axiom `RealFarkas`. -/

namespace Kernel

inductive Relation
  | equal | lessEqual | less
  deriving DecidableEq

/-- A comparison, or its negation, as a relation between a lesser and a greater side. -/
def inequality (t : Term) (holds : Bool) : Option (Relation × Term × Term) :=
  match t.op, t.args with
  | .builtin .lessEqual, [a, b] => some (if holds then (.lessEqual, a, b) else (.less, b, a))
  | .builtin .less, [a, b] => some (if holds then (.less, a, b) else (.lessEqual, b, a))
  | _, _ => none

def comparison (formula : Term) : Option (Relation × Term × Term) :=
  match formula.argsOf? .equal with
  | some [a, b] => some (.equal, b, a)
  | _ =>
    let l := Literal.of formula
    if l.left = op0 .true then inequality l.right l.positive
    else if l.right = op0 .true then inequality l.left l.positive
    else none

def atomsOfFormulas (listed : List Term) (formulas : List (Term × Int)) : List Term :=
  (formulas.flatMap fun (formula, _) =>
    match comparison formula with
    | some (_, a, b) => atoms listed a ++ atoms listed b
    | none => []).eraseDups

/-- What a formula says of a polynomial: that it is zero, not negative, or positive. -/
def constraint (atoms : List Term) (formula : Term) : Option (Relation × Polynomial) := do
  let (relation, a, b) ← comparison formula
  some (relation, (← polynomial atoms b).sub (← polynomial atoms a))

/-- Divides by the common factor of the variables, and rounds the constant down. -/
def Polynomial.round (p : Polynomial) : Polynomial :=
  let factor : Nat := p.foldr (fun (m, c) g => if m = [] then g else c.natAbs.gcd g) 0
  let variables := (p.filter (·.1 ≠ [])).map fun (m, c) => (m, c / factor)
  let constant := ((p.filter (·.1 = [])).map (·.2)).sum
  if factor = 0 then p else insert [] (constant / factor) variables

/-- A polynomial that is not negative if the formulas hold of integers. -/
def integerSum (atoms : List Term) : List (Term × Int) → Option Polynomial
  | [] => some []
  | (formula, weight) :: rest => do
    let (relation, p) ← constraint atoms formula
    guard (relation = .equal ∨ 0 ≤ weight)
    let p := match relation with
      | .equal => p
      | .lessEqual => p.round
      | .less => (p.insert [] (-1)).round
    some (.addMultiple weight [] p (← integerSum atoms rest))

def farkas (formulas : List (Term × Int)) (listed : List Term) : Option (List Term) := do
  let atoms := atomsOfFormulas listed formulas
  guard ((← (← integerSum atoms formulas).constant?) < 0)
  some (formulas.map (¬. ·.1) ++ atoms.map (¬. isInt ·))

/-- The same for reals, with whether the sum is positive. -/
def realSum (atoms : List Term) : List (Term × Int) → Option (Polynomial × Bool)
  | [] => some ([], false)
  | (formula, weight) :: rest => do
    let (relation, p) ← constraint atoms formula
    guard (relation = .equal ∨ 0 < weight)
    let (sum, strict) ← realSum atoms rest
    some (.addMultiple weight [] p sum, strict || relation = .less)

def Term.integer? (t : Term) : Option Int :=
  match t.op with
  | .numeral value => some value
  | _ => none

def Clauses.realFarkas (terms : List Term) : Option Formulas := do
  guard (unpaired terms).isNone
  let formulas ← (pairs terms).mapM fun (formula, weight) => do some (formula, ← weight.integer?)
  let atoms := atomsOfFormulas [] formulas
  let (sum, strict) ← realSum atoms formulas
  let value ← sum.constant?
  guard (value < 0 ∨ (value = 0 ∧ strict = true))
  some [formulas.map (¬. ·.1) ++ atoms.map (¬. isReal ·)]

end Kernel
