import Kernel.Syntax.Sequent
import Kernel.Checker.Axiom.Functions
import Replay.Parse

/-!
Numbered terms. Each is built once, so the terms of a derivation share their parts.

The theorem holds of ill-formed terms too. They are refused here because the logic refuses them.
-/

namespace Replay

open Kernel

def maxDepth := 10000

structure Signature where
  level : Level
  parameters : List Nat
  isCyclic : Bool

structure Table where
  strings : Array (List Nat) := #[]
  names : Array Signature := #[]
  terms : Array Term := #[]
  depths : Array Nat := #[]

def Table.op (table : Table) : Head → Option Op
  | .op op => op
  | .name index primed => return .name ⟨index, (← table.names[index]?).level⟩ primed
  | .ends index primed => return .ends ⟨index, (← table.names[index]?).level⟩ primed
  -- Past the table it is some other string, so it gets a text that no bytes spell.
  | .string index => some (.string (table.strings.getD index [256 + index]))
  | .numeral => none

def builtinFits (op : Builtin) (args : List Term) (arities : List Nat) : Bool :=
  let areValues := arities.all (· = 0)
  match op with
  | .true | .false | .strings | .int | .nat | .real => arities = []
  | .not | .powerSet | .bigUnion | .domain | .isFunction | .negate | .seq | .len | .head | .tail
  | .isFinite | .cardinality => arities = [0]
  | .implies | .equivalent | .equal | .mem | .subseteq | .cup | .cap | .setMinus | .functionSet
  | .application | .interval | .add | .subtract | .multiply | .divide | .modulo | .power
  | .lessEqual | .less | .concat | .append | .quotient => arities = [0, 0]
  | .ite | .except | .subSeq => arities = [0, 0, 0]
  | .and | .or | .enumeration | .product | .tuple => areValues
  | .case => areValues && 2 ≤ args.length
  | .forall | .exists | .choose => arities = [1]
  | .filter | .function | .selectSeq => arities = [0, 1]
  | .image => 2 ≤ args.length && arities = .replicate (args.length - 1) 0 ++ [args.length - 1]
  | .record | .recordSet =>
    areValues && args.length % 2 = 0 && (Clauses.fields (.builtin .record) args).isSome

def Table.fits (table : Table) (op : Op) (args : List Term) : Bool :=
  let arities := args.map (·.arity)
  match op with
  | .builtin op => builtinFits op args arities
  | .modal .prime | .modal .enabled | .modal .always => arities = [0]
  | .modal .compose | .modal .whilePlus => arities = [0, 0]
  | .modal .now => arities = [0] && args.all (·.free = 0)
  | .modal .hide | .schema .. => arities = [1]
  | .lambda => args.length = 1
  | .bound index _ => arities.all (· = 0) && index < maxDepth
  | .name name _ => table.names[name.index]?.any (·.parameters = arities)
  | .ends name _ => table.names[name.index]?.any fun n => n.isCyclic && n.parameters = arities
  | .fresh _ => arities.all (· = 0)
  | .numeral _ | .string _ | .character _ => arities = []

def Table.add (table : Table) (node : Node) : Option Table := do
  let op ← table.op node.head
  let args ← node.args.mapM (table.terms[·]?)
  let depth := node.args.foldl (fun depth a => max depth (table.depths.getD a 0 + 1)) 0
  guard (table.fits op args ∧ depth ≤ maxDepth)
  return { table with terms := table.terms.push (.node op args), depths := table.depths.push depth }

end Replay
