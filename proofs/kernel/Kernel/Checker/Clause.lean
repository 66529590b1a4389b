import Kernel.Syntax.Sequent
import Kernel.Checker.Notation

/-! Literals, clauses and resolution. -/

namespace Kernel

/-- An equation or its negation. -/
structure Literal where
  left : Term
  right : Term
  positive : Bool

namespace Literal

def negate (l : Literal) : Literal := { l with positive := !l.positive }

/-- A formula `p` that is no equation or negation is `TRUE = p`. -/
def of (formula : Term) : Literal :=
  match formula.op, _h : formula.args with
  | .builtin .not, [p] => (of p).negate
  | .builtin .equal, [a, b] => ⟨a, b, true⟩
  | _, _ => ⟨op0 .true, formula, true⟩
termination_by formula.size
decreasing_by exact Term.size_lt (by simp [_h])

/-- They are about the same equation, either way round. -/
def sameEquation (a b : Literal) : Bool :=
  (a.left = b.left ∧ a.right = b.right) ∨ (a.left = b.right ∧ a.right = b.left)

def same (a b : Literal) : Bool := a.positive == b.positive && a.sameEquation b
def clashes (a b : Literal) : Bool := a.positive != b.positive && a.sameEquation b

def isPlainlyFalse (l : Literal) : Bool :=
  if l.positive then
    match l.left.op, l.right.op with
    | .numeral a, .numeral b => a ≠ b
    | .string a, .string b => a ≠ b
    | .builtin .true, .builtin .false | .builtin .false, .builtin .true => true
    | _, _ => false
  else l.left = l.right

end Literal

structure Clause where
  literals : List Literal
  modality : Modality

namespace Clause

/-- Adds the literals that are new. -/
def merge (old new : List Literal) : List Literal :=
  new.foldl (fun all l => if all.any l.same then all else l :: all) old

def of (literals : List Literal) (modality : Modality) : Clause :=
  ⟨merge [] (literals.filter (!·.isPlainlyFalse)), modality⟩

def ofFormulas (modality : Modality) (formulas : List Term) : Clause :=
  of (formulas.map .of) modality

def resolve (a b : Clause) : Option Clause :=
  match b.literals.filter fun l => a.literals.any l.clashes with
  | [pivot] =>
    some ⟨merge (a.literals.filter (!pivot.clashes ·)) (b.literals.filter (!pivot.same ·)),
      if a.modality = .always then b.modality else .now⟩
  | _ => none

/-- It holds always, and each of its literals is one of the formulas. -/
def isAlwaysWithin (c : Clause) (formulas : List Term) : Bool :=
  c.modality = .always && c.literals.all fun l => formulas.any fun p => l.same (.of p)

end Clause

end Kernel
