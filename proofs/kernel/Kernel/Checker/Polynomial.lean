import Kernel.Checker.Notation

/-! Terms as polynomials in their atoms, with integer coefficients. -/

namespace Kernel

/-- The positions of its factors in a list of atoms, in ascending order. -/
abbrev Monomial := List Nat

/-- Monomials in ascending order, each with a coefficient that is not zero. -/
abbrev Polynomial := List (Monomial × Int)

namespace Polynomial

def insert (m : Monomial) (c : Int) : Polynomial → Polynomial
  | [] => if c = 0 then [] else [(m, c)]
  | (m', c') :: rest =>
    if m = m' then (if c + c' = 0 then rest else (m, c + c') :: rest)
    else if m < m' then (if c = 0 then (m', c') :: rest else (m, c) :: (m', c') :: rest)
    else (m', c') :: insert m c rest

def constant (c : Int) : Polynomial := insert [] c []

/-- `c * m * p + q` -/
def addMultiple (c : Int) (m : Monomial) (p q : Polynomial) : Polynomial :=
  p.foldr (fun (m', c') => insert (m.merge m') (c * c')) q

def add (p q : Polynomial) : Polynomial := addMultiple 1 [] q p
def sub (p q : Polynomial) : Polynomial := addMultiple (-1) [] q p
def mul (p q : Polynomial) : Polynomial := p.foldr (fun (m, c) => addMultiple c m q) []

/-- Its value, if it has no variable. -/
def constant? : Polynomial → Option Int
  | [] => some 0
  | [([], c)] => some c
  | _ => none

end Polynomial

/-- The greatest parts that are `listed`, or are no sum, difference, product or numeral. -/
def atoms (listed : List Term) (t : Term) : List Term :=
  match t.op with
  | .numeral _ => []
  | .builtin .add | .builtin .subtract | .builtin .multiply | .builtin .negate =>
    if t ∈ listed then [t] else t.args.attach.flatMap fun ⟨a, _⟩ => atoms listed a
  | _ => [t]
termination_by t.size
decreasing_by all_goals exact Term.size_lt ‹_›

def polynomial (atoms : List Term) (t : Term) : Option Polynomial :=
  if t ∈ atoms then some [([atoms.idxOf t], 1)] else do
  match t.op, ← t.args.attach.mapM fun ⟨a, _⟩ => polynomial atoms a with
  | .numeral value, _ => some (.constant value)
  | .builtin .add, [p, q] => some (p.add q)
  | .builtin .subtract, [p, q] => some (p.sub q)
  | .builtin .multiply, [p, q] => some (p.mul q)
  | .builtin .negate, [p] => some (.sub [] p)
  | _, _ => none
termination_by t.size
decreasing_by exact Term.size_lt ‹_›

end Kernel
