import Kernel.Semantics.Sets

/-! The operators that TLA+ and its standard modules define, and then the universe of values. -/

noncomputable section

namespace Kernel

open Classical Sets Functions Numbers

namespace Value

variable {V : Type 1} [Numbers V]

def truth (p : Prop) : V := if p then TRUE else FALSE

/-- `CASE`, with guards and values in turn, and then any `OTHER`. -/
def case (parts : List V) : V :=
  let chosen := CHOOSE fun v => ∃ arm ∈ pairs parts, arm.1 = TRUE ∧ v = arm.2
  if ∃ arm ∈ pairs parts, arm.1 = TRUE then chosen else (unpaired parts).getD chosen

/-- `{f(x, y) : x \in s, y \in t}`, for any number of sets. -/
def images : List V → (List V → V) → V
  | [], f => enumeration [f []]
  | s :: rest, f => UNION (image s fun x => images rest fun xs => f (x :: xs))

def IsFunction (f : V) : Prop := f = function (DOMAIN f) (app f)
def IsFinite (s : V) : Prop := ∃ parts, s = enumeration parts

def Ints : V := filter Real fun x => ∃ n, x = int n
def Nats : V := filter Ints (Leq (int 0))
def interval (a b : V) : V := filter Ints fun x => Leq a x ∧ Leq x b

/-- The function with these keys and values. -/
def table (fields : List (V × V)) : V :=
  function (enumeration (fields.map (·.1))) fun x => CHOOSE fun v => (x, v) ∈ fields

/-- The functions with these keys, and values in these sets. -/
def tables (fields : List (V × V)) : V :=
  filter (functionSet (enumeration (fields.map (·.1))) (UNION (enumeration (fields.map (·.2)))))
    fun f => ∀ field ∈ fields, app f field.1 ∈ field.2

def tuple (parts : List V) : V := table (numbered int 1 parts)

/-- `[i \in 1 .. n |-> f(i)]` -/
def sequence (n : V) (f : V → V) : V := function (interval (int 1) n) f

def sequences (s : V) : V := UNION (image Nats fun n => functionSet (interval (int 1) n) s)
def len (s : V) : V := CHOOSE fun n => n ∈ (Nats : V) ∧ DOMAIN s = interval (int 1) n

def concat (s t : V) : V :=
  sequence (plus (len s) (len t)) fun i =>
    if Leq i (len s) then app s i else app t (minus i (len s))

def append (s e : V) : V := concat s (tuple [e])

def tail (s : V) : V :=
  case [truth (s ≠ tuple []), sequence (minus (len s) (int 1)) fun i => app s (plus i (int 1))]

def subSeq (s m n : V) : V :=
  sequence (plus (int 1) (minus n m)) fun i => app s (plus i (minus m (int 1)))

/-- `s[1]`, ..., `s[n]` -/
def firstElements (s : V) (n : Nat) : List V :=
  (List.range n).map fun (i : Nat) => app s (int (1 + i))

end Value

open Value

class Universe (V : Type 1) extends Numbers V where
  character : Nat → V
  string : List Nat → V
  string_inj {a b} : string a = string b ↔ a = b
  string_ascii {text : List Nat} :
    (∀ code ∈ text, code < 128) → string text = tuple (text.map character)
  STRING : V
  mem_STRING {text} : string text ∈ STRING
  cardinality : V → V
  cardinality_eq {parts : List V} : parts.Nodup → cardinality (enumeration parts) = int parts.length
  selectSeq : V → (V → Prop) → V
  selectSeq_eq {s : V} {test : V → Prop} {n : Nat} :
    len s = int n → selectSeq s test = tuple ((firstElements s n).filter (test ·))

end Kernel
