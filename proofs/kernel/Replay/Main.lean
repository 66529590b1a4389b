import Kernel.Checker.Check
import Replay.Read

/-! The program `replay`: it checks what `tlacert export` wrote, from standard input. -/

namespace Replay

open Kernel

structure Tally where
  accepted := 0
  unfinished := 0
  refused := 0
  unproved := 0
  disagreements := 0
  nanoseconds := 0

def Tally.count (tally : Tally) : Outcome → Tally
  | .accepted => { tally with accepted := tally.accepted + 1 }
  | .unfinished => { tally with unfinished := tally.unfinished + 1 }
  | .refused _ => { tally with refused := tally.refused + 1 }

def Tally.text (t : Tally) : String :=
  s!"{t.accepted} accepted, {t.unfinished} unfinished, {t.refused} refused, {t.unproved} unproved, \
    {t.disagreements} disagreements; the checker took {t.nanoseconds / 1000} microseconds"

def word : Outcome → String
  | .accepted => "accepted"
  | .unfinished => "unfinished"
  | .refused _ => "refused"

/-- Checks the derivation that ends at a `place` of the input, where the kernel's outcome is. -/
def judge (tally : Tally) (sequent : Sequent) (rules : Option (List Rule)) (expected place : String) :
    IO Tally := do
  let start ← IO.monoNanosNow
  let outcome ← IO.lazyPure fun _ => rules.elim (.refused 0) (check sequent)
  let nanoseconds := tally.nanoseconds + (← IO.monoNanosNow) - start
  let tally := { tally.count outcome with nanoseconds }
  if word outcome = expected then return tally
  let detail := match outcome, rules with
    | .refused after, some rules => s!" at rule {rules.length - after - 1}"
    | .refused _, none => " for an ill-formed term"
    | _, _ => ""
  IO.println s!"{place}: {word outcome}{detail}, but the kernel says {expected}"
  return { tally with disagreements := tally.disagreements + 1 }

def read (input : IO.FS.Stream) : IO Tally := do
  let mut tally : Tally := {}
  let mut lines : Lines := #[]
  let mut current : Option (Sequent × Table) := none
  let mut number := 0
  let mut isInside := false
  repeat
    let line ← input.getLine
    if line.isEmpty then break
    number := number + 1
    if line.startsWith "\\*" then continue
    let fail {α} (why : String) : IO α := throw (.userError s!"line {number}: {why}")
    let parsed {α} (result : Parsed α) : IO α := match result with
      | .ok value => pure value
      | .error why => fail why
    match isInside, line.trimAsciiEnd.copy.splitOn " ", lines.isEmpty with
    | _, [""], _ => pure ()
    | false, ["tlacert-export", "1"], _ => isInside := true
    | false, _, _ => fail "an export begins with `tlacert-export 1`"
    | _, ["finish"], true => (isInside, current) := (false, none)
    | _, ["unproved", _], true => tally := { tally with unproved := tally.unproved + 1 }
    | _, ["sequent", _], true => current := none
    | _, ["goal", goal], _ =>
      current ← parsed (readSequent (lines.push ["goal", goal]))
      lines := #[]
    | _, ["derivation"], true => pure ()
    | _, ["end", expected], _ =>
      let some (sequent, table) := current | fail "this derivation has no sequent"
      tally ← judge tally sequent (← parsed (readDerivation table lines)) expected s!"line {number}"
      lines := #[]
    | _, words, _ => lines := lines.push words
  if isInside || number = 0 then throw (.userError "the export is cut short")
  return tally

end Replay

/-- With `--compare`, success means that the two checkers agree. Without it, that all is proved. -/
def main (arguments : List String) : IO UInt32 := do
  try
    unless arguments = [] ∨ arguments = ["--compare"] do
      throw (.userError "usage: tlacert export CERT | replay [--compare]")
    let tally ← Replay.read (← IO.getStdin)
    IO.println tally.text
    let open_ := if arguments = [] then tally.unfinished + tally.refused + tally.unproved else 0
    return if tally.disagreements + open_ = 0 then 0 else 1
  catch error =>
    IO.eprintln s!"error: {error}"
    return 2
