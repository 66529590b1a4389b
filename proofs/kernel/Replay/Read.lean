import Kernel.Checker.Clause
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

def modality := oneOf "modality" [("Now", Modality.now), ("Always", .always)]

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
    | ["hypothesis", own, formula] =>
      let own ← modality own
      hypotheses := hypotheses.push ((·, own) <$> term (← natural formula))
    | ["goal", formula] => goal := term (← natural formula)
    | _ =>
      let some longer := table.add (← termLine line) | throw "a term of the sequent is ill-formed"
      table := longer
  let some sequent := (Sequent.mk <$> names.mapM id <*> hypotheses.mapM id <*> goal) table.terms
    | throw "the sequent has no goal, or refers to a term that is missing or not closed"
  return (sequent, table)

structure Derivation where
  rules : List Rule
  /-- Some of the kernel's clauses, with their numbers. They serve only to compare. -/
  clauses : List (Nat × Clause)
  /-- How many the kernel has in all. -/
  count : Option Nat

def clause (own : Modality) (literals : List (Nat × Nat × Bool)) : Pending Clause :=
  (⟨·, own⟩) <$> literals.mapM fun (a, b, positive) => return ⟨← term a, ← term b, positive⟩

/-- It is `none` if a term is ill-formed, or a rule refers to one that it cannot use. -/
def readDerivation (table : Table) (lines : Lines) : Parsed (Option Derivation) := do
  let mut nodes := #[]
  let mut rules := #[]
  let mut clauses : List (Pending (Nat × Clause)) := []
  let mut count := none
  for line in lines do
    match line with
    | "rule" :: words => rules := rules.push (← rule words)
    | "clause" :: index :: own :: words =>
      let index ← natural index
      clauses := ((index, ·) <$> clause (← modality own) (← links words)) :: clauses
    | ["clauses", all] => count := some (← natural all)
    | _ => nodes := nodes.push (← termLine line)
  return do
    let terms := (← nodes.foldlM Table.add table).terms
    return ⟨← rules.toList.mapM (· terms), ← clauses.mapM (· terms), count⟩

end Replay
