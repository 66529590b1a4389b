import Replay.Words

/-! The lines of the export format, with terms still as numbers. -/

namespace Replay

open Kernel

/-- An error means that the text departs from the format. -/
abbrev Parsed := Except String

def natural (word : String) : Parsed Nat :=
  word.toNat?.elim (.error s!"`{word}` is no natural number") .ok

def integer (word : String) : Parsed Int :=
  word.toInt?.elim (.error s!"`{word}` is no integer") .ok

def oneOf {α} (what : String) (table : List (String × α)) (word : String) : Parsed α :=
  (table.lookup word).elim (.error s!"`{word}` is no {what} that this checker knows") .ok

def flag := oneOf "flag" [("0", false), ("1", true)]
def level := oneOf "level" levels

def optional (word : String) : Parsed (Option Nat) :=
  if word = "-" then pure none else some <$> natural word

/-- An operator that may still refer to the sequent's names and strings. -/
inductive Head
  | op (op : Op)
  | name (index : Nat) (primed : Bool)
  | ends (index : Nat) (primed : Bool)
  | string (index : Nat)
  /-- `Numeral` as the operator of a `term` line, which is never well formed. -/
  | numeral

structure Node where
  head : Head
  args : List Nat

def node (words : List String) : Parsed Node := do
  let (head, args) ← show Parsed (Head × List String) from match words with
    | "Lambda" :: args => pure (.op .lambda, args)
    | "Bound" :: i :: l :: args => return (.op (.bound (← natural i) (← level l)), args)
    | "Schema" :: n :: l :: args => return (.op (.schema (← natural n) (← level l)), args)
    | "Name" :: i :: p :: args => return (.name (← natural i) (← flag p), args)
    | "Ends" :: i :: p :: args => return (.ends (← natural i) (← flag p), args)
    | "Fresh" :: i :: args => return (.op (.fresh (← natural i)), args)
    | "String" :: i :: args => return (.string (← natural i), args)
    | "Character" :: i :: args => return (.op (.character (← natural i)), args)
    | "Numeral" :: _ :: args => pure (.numeral, args)
    | word :: args =>
      match modals.lookup word with
      | some op => pure (.op (.modal op), args)
      | none => return (.op (.builtin (← oneOf "operator" builtins word)), args)
    | [] => throw "a term needs an operator"
  return ⟨head, ← args.mapM natural⟩

/-- Something that refers to terms by number. It is `none` if one of them cannot be used. -/
abbrev Pending (α : Type) := ReaderT (Array Term) Option α

def anyTerm (number : Nat) : Pending Term := fun terms => terms[number]?

/-- A closed term, which may be an operator. -/
def closed (number : Nat) : Pending Term := fun terms => terms[number]?.filter (·.free = 0)

/-- A closed term that is no operator. -/
def term (number : Nat) : Pending Term := fun terms => (closed number terms).filter (·.op ≠ .lambda)

def links : List String → Parsed (List (Nat × Nat × Bool))
  | [] => pure []
  | a :: b :: given :: rest => return (← natural a, ← natural b, ← flag given) :: (← links rest)
  | _ => throw "a link has three words"

def weighted : Nat → List String → Parsed (List (Nat × Int) × List Nat)
  | 0, atoms => return ([], ← atoms.mapM natural)
  | count + 1, formula :: weight :: rest => do
    let (formulas, atoms) ← weighted count rest
    return ((← natural formula, ← integer weight) :: formulas, atoms)
  | _, _ => throw "a formula or a weight is missing"

def rule : List String → Parsed (Pending Rule)
  | "Axiom" :: name :: terms => do
    let (name, terms) := (← oneOf "axiom" axioms name, ← terms.mapM natural)
    match name, terms with
    | .instance, [t, f] | .recursiveFunction, [t, f] =>
      return (.axiom name [·, ·]) <$> term t <*> closed f
    | _, _ => return .axiom name <$> terms.mapM term
  | "Resolution" :: clauses => return pure (.resolution (← clauses.mapM natural))
  | ["Hypothesis", index] => return pure (.hypothesis (← natural index))
  | ["NegatedGoal"] => return pure .negatedGoal
  | "Equality" :: words => do
    let links ← links words
    return .equality <$> links.mapM fun (a, b, given) => return ⟨← term a, ← term b, given⟩
  | "Farkas" :: count :: words => do
    let (formulas, atoms) ← weighted (← natural count) words
    return .farkas <$> formulas.mapM (fun (t, w) => (·, w) <$> term t) <*> atoms.mapM anyTerm
  | ["Next", clause] => return pure (.next (← natural clause))
  | ["Induction", i, f, p, q] => do
    let (i, f, p, q) := (← natural i, ← natural f, ← natural p, ← natural q)
    return (.induction · · p q) <$> term i <*> term f
  | _ => throw "this is no rule that this checker knows"

end Replay
