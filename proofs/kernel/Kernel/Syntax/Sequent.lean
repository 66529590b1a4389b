import Kernel.Syntax.Term

/-! What is to be proved. -/

namespace Kernel

/-- When a formula holds: at the first instant, or at all of them. -/
inductive Modality
  | now | always
  deriving DecidableEq

/-- What is known of a name, besides its body. -/
inductive Role
  | plain
  | builtIn (op : Builtin)
  /-- It has every value in some state. -/
  | onto
  /-- Names that use one another have the same `cycle`. A usable `RECURSIVE` one has a `body`. -/
  | cyclic (cycle : Nat) (body : Option Term)
  deriving DecidableEq

structure Declaration where
  level : Level
  /-- The arity of each parameter. -/
  parameters : List Nat
  isVariable : Bool
  /-- It has a `lambda` for each parameter. -/
  body : Option Term
  role : Role

def Role.cycle? : Role → Option Nat
  | .cyclic cycle _ => some cycle
  | _ => none

/-- The cycle and the body of a recursive operator, if it takes values and reads only one state. -/
def Declaration.recursion? (d : Declaration) : Option (Nat × Term) :=
  match d.role with
  | .cyclic cycle (some body) =>
    if (∀ arity ∈ d.parameters, arity = 0) ∧ body.level ≤ d.level ∧ body.level ≤ .state then
      some (cycle, body)
    else none
  | _ => none

abbrev Declarations := Array Declaration

def Declarations.find (names : Declarations) (name : Name) : Option Declaration :=
  names[name.index]?.filter (·.level = name.level)

structure Sequent where
  names : Declarations
  hypotheses : Array (Term × Modality)
  goal : Term

end Kernel
