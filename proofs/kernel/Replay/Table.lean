import Kernel.Syntax.Sequent
import Replay.Parse

/-! Numbered terms. Each is built once, so the terms of a derivation share their parts. -/

namespace Replay

open Kernel

structure Table where
  strings : Array (List Nat) := #[]
  /-- The level and the parameters of each name. -/
  names : Array (Level × List Nat) := #[]
  terms : Array Term := #[]

def Table.op (table : Table) : Head → Option Op
  | .op op => op
  | .name index primed => return .name ⟨index, (← table.names[index]?).1⟩ primed
  | .ends index primed => return .ends ⟨index, (← table.names[index]?).1⟩ primed
  | .string index => .string <$> table.strings[index]?
  | .numeral => none

def Table.add (table : Table) (node : Node) : Option Table := do
  let term := Term.node (← table.op node.head) (← node.args.mapM (table.terms[·]?))
  return { table with terms := table.terms.push term }

/-- A term that a rule may mention. -/
def Table.closed (table : Table) (number : Nat) : Option Term :=
  table.terms[number]?.filter (·.free = 0)

end Replay
