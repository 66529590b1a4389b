import Kernel.Checker.Declarations

/-! A guess at the ranks that show a sequent's names to be orderly. The checker confirms it. -/

namespace Replay

open Kernel

def namesIn (found : List Nat) (t : Term) : List Nat :=
  let found := match t.op with
    | .name name _ => found.insert name.index
    | _ => found
  t.args.attach.foldl (fun found ⟨a, _⟩ => namesIn found a) found
termination_by t.size
decreasing_by exact Term.size_lt ‹_›

/-- The least ranks in which each cycle has its own number as a remainder. -/
def ranks (names : Declarations) : Array Nat := Id.run do
  let cycles : Array (Option Nat) := names.map fun d => d.recursion?.map (·.1)
  let modulus : Nat := cycles.foldl (fun m cycle => cycle.elim m fun c => max m (c + 1)) 0
  let mut ranks := Array.replicate names.size 0
  if modulus = 0 then return ranks
  let uses := names.map fun d =>
    match d.recursion? with
    | some (cycle, body) => namesIn ((List.range names.size).filter (cycles[·]? = some cycle)) body
    | none => d.body.elim [] (namesIn [])
  for _ in [:2 * names.size] do
    ranks := uses.zipWith (bs := cycles) fun used cycle =>
      let least := used.foldl (fun rank i => max rank (ranks.getD i 0)) 0
      cycle.elim least fun c => least + (c + modulus - least % modulus) % modulus
  return ranks

def isOrderly (names : Declarations) : Bool :=
  let ranks := ranks names
  names.Orderly (ranks.getD · 0)

end Replay
