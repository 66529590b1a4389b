import Kernel.Syntax.Sequent
import Kernel.Checker.Substitution

/-! Unfolding definitions, and moving primes in. -/

namespace Kernel

open Term

/-- The term at the next instant. The prime stops at a name and at a modality. -/
def Term.prime (t : Term) : Term :=
  if t.level = .constant then t else
  let args := fun (_ : Unit) => t.args.attach.map fun ⟨a, _⟩ => a.prime
  match t.op with
  | .name name false => node (.name name (name.level != .constant)) (args ())
  | .ends name false => node (.ends name (name.level != .constant)) (args ())
  | .bound index .constant => node (.bound index .constant) (args ())
  | .modal _ | .name .. | .ends .. | .bound .. => modal .prime t
  | op => node op (args ())
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- The expanded body of each name, computed when it is first needed. -/
abbrev Bodies := Array (Thunk (Option Term))

/-- A use stays folded if substitution refuses its arguments. -/
def expand (names : Declarations) (bodies : Bodies) (t : Term) : Term :=
  let args := t.args.attach.map fun ⟨a, _⟩ => expand names bodies a
  match t.op, args with
  | .modal .prime, [a] => a.prime
  | .name name false, _ =>
    let unfolded := do
      let declaration ← names.find name
      let body ← (← bodies[name.index]?).get
      guard (body.free = 0)
      body.unfold declaration.parameters args
    unfolded.getD (node t.op args)
  | _, _ => if args = t.args then t else node t.op args
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- Those of the first `count` names. A body unfolds only the names before its own. -/
def expandBodies (names : Declarations) : (count : Nat) → Bodies
  | 0 => #[]
  | count + 1 =>
    let earlier := expandBodies names count
    earlier.push (.mk fun _ => (names[count]?.bind (·.body)).map (expand names earlier))

/-- What the rules know of a sequent's names. -/
structure Context where
  names : Declarations
  bodies : Bodies

def Context.of (names : Declarations) : Context := ⟨names, expandBodies names names.size⟩

def Context.expand (context : Context) (t : Term) : Term :=
  Kernel.expand context.names context.bodies t

end Kernel
