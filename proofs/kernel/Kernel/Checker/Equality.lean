import Kernel.Syntax.Derivation
import Kernel.Checker.Clause

/-! The rule `Equality`. -/

namespace Kernel

/-- Terms, each with the representative of its class. Any other term represents itself. -/
abbrev Classes := List (Term × Term)

def Classes.find (classes : Classes) (t : Term) : Term := (classes.lookup t).getD t

def Classes.join (classes : Classes) (a b : Term) : Classes :=
  let old := classes.find a
  let new := classes.find b
  (old, new) :: classes.map fun (t, r) => (t, if r = old then new else r)

/-- A closed term that is no operator. -/
def Term.isValue (t : Term) : Bool := t.free = 0 ∧ t.op ≠ .lambda

/-- The terms differ only in parts that are joined. Those are equal now, so under a modality they
must be constant. -/
def congruent (classes : Classes) (underModal : Bool) (a b : Term) : Bool :=
  a = b
  || (a.isValue && b.isValue && (!underModal || (a.level = .constant && b.level = .constant))
      && classes.find a = classes.find b)
  || (a.op = b.op && a.args.length = b.args.length
      && (a.args.attach.zip b.args).all fun (⟨x, _⟩, y) =>
        congruent classes (underModal || a.op.isModal) x y)
termination_by a.size
decreasing_by exact Term.size_lt ‹_›

def follows (classes : Classes) : List Link → Bool
  | [] => true
  | link :: rest =>
    (link.given || congruent classes false link.left link.right)
    && follows (classes.join link.left link.right) rest

def equality (links : List Link) : Option Clause := do
  let last ← links.getLast?
  guard (follows [] links)
  let premises := (links.filter (·.given)).map fun link => ⟨link.left, link.right, false⟩
  some (.of (⟨last.left, last.right, true⟩ :: premises) .always)

end Kernel
