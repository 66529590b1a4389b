import Kernel.Checker.Expansion

/-! The axioms that write `ENABLED` and `\cdot` out with quantifiers. -/

namespace Kernel

open Term

/-- The names that occur primed, or unprimed, in order of first appearance. -/
def occurring (primed : Bool) (found : List Name) (t : Term) : List Name :=
  if t.level ≤ (if primed then .state else .constant) then found else
  match t.op with
  | .name n p => if p = primed ∧ n ∉ found then found ++ [n] else found
  | _ => t.args.attach.foldl (fun found ⟨a, _⟩ => occurring primed found a) found
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- Puts bound variables for the primed, or unprimed, names. It fails if one may be out of sight. -/
def abstract (primed : Bool) (hidden : List Name) (depth : Nat) (t : Term) : Option Term :=
  if t.level ≤ (if primed then .state else .constant) then some t else do
  let args ← t.args.attach.mapM fun ⟨a, _⟩ => abstract primed hidden (depth + t.op.binds) a
  match t.op with
  | .name n p =>
    if p = primed ∧ n.level ≠ .constant then
      if n ∈ hidden then some (var (depth + hidden.length - 1 - hidden.idxOf n)) else none
    else some (node t.op args)
  | .modal _ => none
  | op => some (node op args)
termination_by t.size
decreasing_by exact size_lt ‹_›

def existsMany (count : Nat) (body : Term) : Term := count.repeat (∃. ·) body

def areVariables (names : Declarations) (hidden : List Name) : Bool :=
  hidden.all (fun n => (names.find n).any (·.isVariable))
  || (hidden.length = 1 && hidden.all fun n => (names.find n).any (·.role = .onto))

def writeEnabled (names : Declarations) (a : Term) : Option Term := do
  let hidden := occurring true [] a
  guard (areVariables names hidden)
  some (existsMany hidden.length (← abstract true hidden 0 a))

def enabled (names : Declarations) (a : Term) : Option Formulas := do
  some (iffAll (modal .enabled a) [← writeEnabled names a])

def composition (names : Declarations) (a b : Term) : Option Formulas := do
  let hidden := occurring false (occurring true [] a) b
  guard (areVariables names hidden)
  let both := (← abstract true hidden 0 a) ∧. (← abstract false hidden 0 b)
  some (iffAll (node (.modal .compose) [a, b]) [existsMany hidden.length both])

def writePrimedEnabled (names : Declarations) (t : Term) : Term :=
  let args := t.args.attach.map fun ⟨a, _⟩ => writePrimedEnabled names a
  match t.op, args with
  | .modal .prime, [e] =>
    match e.op, e.args with
    | .modal .enabled, [a] => ((writeEnabled names a).map prime).getD (node t.op args)
    | _, _ => node t.op args
  | _, _ => node t.op args
termination_by t.size
decreasing_by exact size_lt ‹_›

end Kernel
