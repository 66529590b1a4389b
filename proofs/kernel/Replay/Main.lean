import Replay.Compare
import Replay.Ranks

/-! The program `replay`: it checks what `tlacert export` wrote, from standard input. -/

namespace Replay

open Kernel

structure Tally where
  accepted := 0
  unfinished := 0
  refused := 0
  unproved := 0
  disagreements := 0
  /-- Sequents whose names are not known to have an interpretation. -/
  disorderly := 0
  nanoseconds := 0

def Tally.count (tally : Tally) : Outcome → Tally
  | .accepted => { tally with accepted := tally.accepted + 1 }
  | .unfinished => { tally with unfinished := tally.unfinished + 1 }
  | .refused _ => { tally with refused := tally.refused + 1 }

def Tally.text (t : Tally) : String :=
  s!"{t.accepted} accepted, {t.unfinished} unfinished, {t.refused} refused, {t.unproved} unproved, \
    {t.disagreements} disagreements\n\
    {t.disorderly} sequents have names that are not orderly\n\
    the checker took {t.nanoseconds / 1000} microseconds"

/-- Checks the derivation that ends at a `place` of the input, where the kernel's outcome is. -/
def judge (tally : Tally) (sequent : Sequent) (derivation : Option Derivation)
    (expected place : String) : IO Tally := do
  let start ← IO.monoNanosNow
  let outcome ← IO.lazyPure fun _ => derivation.elim (.refused 0) (check sequent ·.rules)
  let nanoseconds := tally.nanoseconds + (← IO.monoNanosNow) - start
  let tally := { tally.count outcome with nanoseconds }
  let some why := difference sequent derivation outcome expected | return tally
  IO.println s!"{place}: {why}"
  return { tally with disagreements := tally.disagreements + 1 }

def read (input : IO.FS.Stream) (namesDisorder : Bool) : IO Tally := do
  let mut tally : Tally := {}
  let mut lines : Lines := #[]
  let mut current : Option (Sequent × Table) := none
  let mut number := 0
  let mut hasBegun := false
  let mut isInside := false
  let mut awaitsDerivation := false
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
    | false, ["tlacert-export", "1"], _ =>
      isInside := true
      hasBegun := true
    | false, _, _ => fail "an export begins with `tlacert-export 1`"
    | _, ["finish"], true =>
      if awaitsDerivation then fail "the last sequent has no derivation"
      isInside := false
      current := none
    | _, ["unproved", _], true => tally := { tally with unproved := tally.unproved + 1 }
    | _, ["sequent", _], true =>
      if awaitsDerivation then fail "the last sequent has no derivation"
      current := none
      awaitsDerivation := true
    | _, ["goal", goal], _ =>
      if current.isSome || !awaitsDerivation then fail "this goal belongs to no sequent"
      let (sequent, table) ← parsed (readSequent (lines.push ["goal", goal]))
      unless isOrderly sequent.names do
        if namesDisorder then IO.println s!"line {number}: this goal's names are not orderly"
        tally := { tally with disorderly := tally.disorderly + 1 }
      current := (sequent, table)
      lines := #[]
    | _, ["derivation"], true => pure ()
    | _, ["end", expected], _ =>
      let some (sequent, table) := current | fail "this derivation has no sequent"
      tally ← judge tally sequent (← parsed (readDerivation table lines)) expected s!"line {number}"
      lines := #[]
      awaitsDerivation := false
    | _, words, _ => lines := lines.push words
  if isInside || !hasBegun then throw (.userError "the export is cut short")
  return tally

end Replay

/-- With `--compare`, success means that the two checkers agree. Without it, that all is proved. -/
def main (arguments : List String) : IO UInt32 := do
  try
    unless arguments = [] ∨ arguments = ["--compare"] do
      throw (.userError "usage: tlacert export CERT | replay [--compare]")
    let tally ← Replay.read (← IO.getStdin) arguments.isEmpty
    IO.println tally.text
    if tally.disagreements > 0 then return 1
    unless arguments.isEmpty do return 0
    if tally.unfinished + tally.refused + tally.unproved > 0 then return 1
    return if tally.disorderly > 0 then 3 else 0
  catch error =>
    IO.eprintln s!"error: {error}"
    return 2
