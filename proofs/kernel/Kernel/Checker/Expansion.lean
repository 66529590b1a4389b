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

/-- The body of a name at these arguments, unless substitution refuses them. -/
def unfoldName (names : Declarations) (bodies : Bodies) (name : Name) (args : List Term) :
    Option Term := do
  let declaration ← names.find name
  (← (← bodies[name.index]?).get).unfold declaration.parameters args

def expand (names : Declarations) (bodies : Bodies) (t : Term) : Term :=
  let args := t.args.attach.map fun ⟨a, _⟩ => expand names bodies a
  -- A term that does not change stays shared.
  let folded := if args = t.args then t else node t.op args
  match t.op, args with
  | .modal .prime, [a] => if a.op = .lambda then folded else a.prime
  | .name name false, _ => (unfoldName names bodies name args).getD folded
  | _, _ => folded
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
