import Kernel.Checker.Expansion
import Kernel.Checker.Axiom.Logic

/-! The axioms of recursive operators and functions. -/

namespace Kernel.Clauses

open Term

/-- Each operand matters only if `sign` holds of all those before it. -/
def guardsInTurn (sign : Term → Term) : List Term → List (List Term)
  | [] => []
  | a :: rest => [] :: (guardsInTurn sign rest).map (sign a :: ·)

/-- `refused` says that no earlier arm applies. -/
def guardsOfArms (refused : List Term) : List Term → List (List Term)
  | guard :: _ :: rest => [] :: [guard] :: guardsOfArms (refused ++ [¬. guard]) rest
  | [_] => [refused]
  | [] => []

/-- For each argument, formulas that all hold if it has any bearing on the value. -/
def guards (op : Op) (args : List Term) : List (List Term) :=
  match op, args with
  | .builtin .and, _ => guardsInTurn id args
  | .builtin .or, _ => guardsInTurn (¬. ·) args
  | .builtin .implies, [a, _] => [[], [a]]
  | .builtin .ite, [c, _, _] => [[], [c], [¬. c]]
  | .builtin .case, _ => guardsOfArms [] args
  | _, _ => args.map fun _ => []

/-- The set and the body of a function, or of a comprehension over one set. -/
def overSet? (t : Term) : Option (Term × Term) :=
  match t.args with
  | [set, f] =>
    if t.op = .builtin .filter ∨ t.op = .builtin .function ∨ t.op = .builtin .image then
      f.body?.map (set, ·)
    else none
  | _ => none

theorem size_overSet {t set body : Term} (h : overSet? t = some (set, body)) :
    set.size < t.size ∧ body.size < t.size := by
  unfold overSet? at h
  split at h
  next s f args =>
    simp only [Option.ite_none_right_eq_some, Option.map_eq_some_iff, Prod.mk.injEq] at h
    obtain ⟨_, _, hf, rfl, rfl⟩ := h
    exact ⟨size_lt (by simp [args]), Nat.lt_trans (size_body hf) (size_lt (by simp [args]))⟩
  next => cases h

def inCycle (names : Declarations) (cycle : Nat) (name : Name) : Bool :=
  (names.find name).any (·.role.cycle? = some cycle)

/-- The name is not in the cycle, and has no body through which it could reach the cycle. -/
def isApart (names : Declarations) (cycle : Nat) (name : Name) : Bool :=
  !inCycle names cycle name && (names.find name).all (·.body.isNone)

def allApart (names : Declarations) (cycle : Nat) (t : Term) : Bool :=
  (match t.op with | .name name _ => isApart names cycle name | _ => true)
  && t.args.attach.all fun ⟨a, _⟩ => allApart names cycle a
termination_by t.size
decreasing_by exact size_lt ‹_›

/-- What the operator of a term asks for: that it ends, if it is a call into the cycle. -/
def ownCall (names : Declarations) (cycle : Nat) (t : Term) : Option (List Term) :=
  match t.op with
  | .name name primed =>
    if inCycle names cycle name then some [node (.ends name primed) t.args]
    else if isApart names cycle name then some [] else none
  | _ => some []

/-- A conjunct, unless it asks for nothing. -/
def conjunct (wrap : Term → Term) (p : Term) : List Term := if p = op0 .true then [] else [wrap p]

def conjunction : List Term → Term
  | [] => op0 .true
  | [p] => p
  | parts => opN .and parts

/-- A formula under which a term's value depends only on those calls into the cycle that end. -/
def callsEnd (names : Declarations) (cycle : Nat) (t : Term) : Option Term :=
  match _body : t.body?, _over : overSet? t with
  | some body, _ => do some (conjunction (conjunct (∀. ·) (← callsEnd names cycle body)))
  | none, some (set, body) => do
    some (conjunction (conjunct id (← callsEnd names cycle set)
      ++ conjunct (∀. var 0 ∈. set.lift ⇒. ·) (← callsEnd names cycle body)))
  | none, none =>
    if bindsValues t.op then do
      let inner ← t.args.attach.mapM fun ⟨a, _⟩ => callsEnd names cycle a
      let guarded := ((guards t.op t.args).zip inner).flatMap fun (guards, p) =>
        conjunct (guards.foldr (· ⇒. ·)) p
      some (conjunction (guarded ++ (← ownCall names cycle t)))
    else if allApart names cycle t then some (op0 .true) else none
termination_by t.size
decreasing_by
  · exact size_body _body
  · exact (size_overSet _over).1
  · exact (size_overSet _over).2
  · exact size_lt ‹_›

/-- Changes the body of an operator that has `count` parameters. -/
def underParameters (change : Term → Option Term) : (count : Nat) → Term → Option Term
  | 0, t => t.value?.bind change
  | count + 1, f => do some (lambda (← underParameters change count (← f.body?)))

def recursion (context : Context) (t : Term) : Option Formulas := do
  let .name name primed := t.op | none
  let declaration ← context.names.find name
  let (cycle, written) ← declaration.recursion?
  let body := context.expand written
  let needs ← underParameters (callsEnd context.names cycle) t.args.length body
  guard (t.args.length = declaration.parameters.length ∧ ∀ a ∈ t.args, a.op ≠ .lambda)
  let called (f : Term) := (if primed then f.prime else f).apply t.args
  let ends := node (.ends name primed) t.args
  some [[¬. (← called needs), ends], [¬. ends, t =. (← called body)]]

def recursiveFunction (t measure : Term) : Option Formulas := do
  let [f] ← t.argsOf? .exists | none
  let [candidate, function] ← (← f.body?).argsOf? .equal | none
  let [s, e] ← function.argsOf? .function | none
  let step := lambda e
  guard (candidate = var 0 ∧ s.free = 0 ∧ step.free = 0 ∧ measure.free = 0)
  let (inner, outer) := (← measure.apply [var 0], ← measure.apply [var 1])
  -- Under `\A g, h, x`.
  let agree := ∀. var 0 ∈. s ⇒. inner <. outer ⇒. var 3 @. var 0 =. var 2 @. var 0
  let same := (← step.apply [var 2, var 0]) =. (← step.apply [var 1, var 0])
  some (given [∀. var 0 ∈. s ⇒. isNat inner, ∀. ∀. ∀. var 0 ∈. s ⇒. agree ⇒. same] [[t]])

end Kernel.Clauses
