import Kernel.Checker.Check
import Replay.Read

/-! Where this checker and the kernel differ on a derivation. -/

namespace Replay

open Kernel

def word : Outcome → String
  | .accepted => "accepted"
  | .unfinished => "unfinished"
  | .refused _ => "refused"

def sameClause (a b : Clause) : Bool :=
  a.modality = b.modality && a.literals.all (b.literals.any ·.same)
    && b.literals.all (a.literals.any ·.same)

def yieldsExpected (sequent : Sequent) (derivation : Derivation) : Bool :=
  derivation.count.all fun count =>
    let context := Context.of sequent.names
    let known := derivation.rules.foldlM (init := #[]) fun (known : Array Clause) (rule : Rule) =>
      (rule.clauses sequent context known).map known.appendList
    known.any fun known =>
      known.size = count && derivation.clauses.all fun (index, c) =>
        known[index]?.any (sameClause c)

def difference (sequent : Sequent) (derivation : Option Derivation) (outcome : Outcome)
    (expected : String) : Option String :=
  if word outcome ≠ expected then
    let detail := match outcome, derivation with
      | .refused after, some derivation => s!" at rule {derivation.rules.length - after - 1}"
      | _, none => " for an ill-formed term"
      | _, _ => ""
    some s!"{word outcome}{detail}, but the kernel says {expected}"
  else if derivation.all (yieldsExpected sequent) then none
  else some "the clauses are not the kernel's"

end Replay
