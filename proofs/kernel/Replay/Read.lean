import Replay.Table

/-! Sequents and derivations, from their lines. -/

namespace Replay

open Kernel

/-- The words of each line. -/
abbrev Lines := Array (List String)

def role : List String → Parsed (Pending Role × List String)
  | "Plain" :: rest => pure (pure .plain, rest)
  | "Onto" :: rest => pure (pure .onto, rest)
  | "BuiltIn" :: op :: rest => return (pure (.builtIn (← oneOf "operator" builtins op)), rest)
  | "Cyclic" :: cycle :: body :: rest =>
    return (.cyclic (← natural cycle) <$> (← optional body).mapM closed, rest)
  | _ => throw "this is no role that this checker knows"

def termLine : List String → Parsed Node
  | "term" :: words => node words
  | ["numeral", value] => return ⟨.op (.numeral (← integer value)), []⟩
  | words => throw s!"`{" ".intercalate words}` is out of place"

def readSequent (lines : Lines) : Parsed (Sequent × Table) := do
  let mut table : Table := {}
  let mut names : Array (Pending Declaration) := #[]
  let mut hypotheses : Array (Pending (Term × Modality)) := #[]
  let mut goal : Pending Term := failure
  for line in lines do
    match line with
    | "string" :: bytes =>
      table := { table with strings := table.strings.push (← bytes.mapM natural) }
    | "name" :: own :: isVariable :: body :: rest =>
      let (own, isVariable, body) := (← level own, ← flag isVariable, ← optional body)
      let isCyclic := rest.head? = some "Cyclic"
      let (role, parameters) ← role rest
      let parameters ← parameters.mapM natural
      table := { table with names := table.names.push ⟨own, parameters, isCyclic⟩ }
      names := names.push (.mk own parameters isVariable <$> body.mapM closed <*> role)
    | ["hypothesis", modality, formula] =>
      let modality ← oneOf "modality" [("Now", Modality.now), ("Always", .always)] modality
      hypotheses := hypotheses.push ((·, modality) <$> term (← natural formula))
    | ["goal", formula] => goal := term (← natural formula)
    | _ =>
      let some longer := table.add (← termLine line) | throw "a term of the sequent is ill-formed"
      table := longer
  let some sequent := (Sequent.mk <$> names.mapM id <*> hypotheses.mapM id <*> goal) table.terms
    | throw "the sequent has no goal, or refers to a term that is missing or not closed"
  return (sequent, table)

/-- It is `none` if a term is ill-formed, or a rule refers to one that it cannot use. -/
def readDerivation (table : Table) (lines : Lines) : Parsed (Option (List Rule)) := do
  let mut nodes := #[]
  let mut rules := #[]
  for line in lines do
    match line with
    | "rule" :: words => rules := rules.push (← rule words)
    | _ => nodes := nodes.push (← termLine line)
  return do
    let table ← nodes.foldlM Table.add table
    rules.toList.mapM (· table.terms)

end Replay
