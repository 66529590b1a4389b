import Kernel.Checker.Expansion

/-! The axioms that write `ENABLED` and `\cdot` out with quantifiers. -/

namespace Kernel.Clauses

open Term

/-! `primed` says which state of an action is hidden: the next one, or the present one. -/

/-- The term plainly does not read the hidden state. -/
def unaffected (primed : Bool) (level : Level) : Bool :=
  level ≤ (if primed then .state else .constant)

/-- Adds the names that read the hidden state, in order of first appearance. -/
def reading (primed : Bool) (found : List Name) (t : Term) : List Name :=
  if unaffected primed t.level then found else
  let found := match t.op with
    | .name n p => if p = primed ∧ n.level = .state ∧ n ∉ found then found ++ [n] else found
    | _ => found
  t.args.attach.foldl (fun found ⟨a, _⟩ => reading primed found a) found
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- The operator itself does not read the hidden state, though its arguments may. -/
def inSight (primed : Bool) : Op → Bool
  | .name n p | .ends n p =>
    if p = primed then !p && n.level = .constant else n.level ≤ .state
  | .bound _ level => unaffected primed level
  | .modal _ => false
  | _ => true

/-- Puts a bound variable for each `hidden` name. It fails if anything else may read that state. -/
def abstract (primed : Bool) (hidden : List Name) (depth : Nat) (t : Term) : Option Term :=
  if unaffected primed t.level then some t else
  if inSight primed t.op then do
    some (node t.op
      (← t.args.attach.mapM fun ⟨a, _⟩ => abstract primed hidden (depth + t.op.binds) a))
  else match t.op, t.args with
    | .name n p, [] => if p = primed ∧ n ∈ hidden then some (var (depth + hidden.idxOf n)) else none
    | _, _ => none
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- A quantifier for each name, with the first innermost. -/
def existsEach : List Name → Term → Term
  | [], body => body
  | _ :: rest, body => existsEach rest (∃. body)

/-- Some state gives the names any values. None gives an onto `u` and `x` two, if `u` is `x`. -/
def independent (names : Declarations) (hidden : List Name) : Bool :=
  hidden.Nodup && hidden.all (·.level = .state)
  && (hidden.all (fun n => (names.find n).any (·.isVariable))
    || (hidden.length = 1 && hidden.all fun n => (names.find n).any (·.role = .onto)))

def writeCompose (names : Declarations) (a b : Term) : Option Term := do
  let hidden := reading false (reading true [] a) b
  guard (a.free = 0 ∧ b.free = 0 ∧ independent names hidden)
  some (existsEach hidden ((← abstract true hidden 0 a) ∧. (← abstract false hidden 0 b)))

/-- Writes out each inner `\cdot` that reads the hidden state. -/
def flatten (names : Declarations) (primed : Bool) (t : Term) : Option Term :=
  if unaffected primed t.level then some t else
  match t.op, _h : t.args with
  | .modal .compose, [a, b] => do
    writeCompose names (← flatten names true a) (← flatten names false b)
  | op, _ => do some (node op (← t.args.attach.mapM fun ⟨a, _⟩ => flatten names primed a))
termination_by t.size
decreasing_by all_goals first | exact size_lt ‹_› | exact size_lt (by simp [_h])

def writeEnabled (names : Declarations) (action : Term) : Option Term := do
  let a ← flatten names true action
  let hidden := reading true [] a
  guard (a.free = 0 ∧ independent names hidden)
  some (existsEach hidden (← abstract true hidden 0 a))

def enabled (names : Declarations) (a : Term) : Option Formulas := do
  some (iffAll (modal .enabled a) [← writeEnabled names a])

def composition (names : Declarations) (a b : Term) : Option Formulas := do
  let written ← writeCompose names (← flatten names true a) (← flatten names false b)
  some (iffAll (node (.modal .compose) [a, b]) [written])

def writePrimedEnabled (names : Declarations) (t : Term) : Term :=
  if t.level = .constant then t else
  let args := t.args.attach.map fun ⟨a, _⟩ => writePrimedEnabled names a
  let written := match t.op, args with
    | .modal .prime, [e] =>
      match e.op, e.args with
      | .modal .enabled, [a] => writeEnabled names a
      | _, _ => none
    | _, _ => none
  match written with
  -- `ENABLED 5` is a Boolean, and 5 need not be.
  | some formula => opN .and [formula.prime]
  | none => node t.op args
termination_by t.size
decreasing_by exact size_lt ‹_›

def primedEnabled (names : Declarations) (p : Term) : Formulas :=
  iffAll p [writePrimedEnabled names p]

end Kernel.Clauses
