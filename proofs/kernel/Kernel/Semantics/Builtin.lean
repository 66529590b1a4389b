import Kernel.Semantics.Values

/-! The value of each built-in operator, from the values of its arguments at the same instant. -/

noncomputable section

namespace Kernel

open Classical Sets Functions Numbers Universe Value

variable {V : Type 1} [Universe V]

/-- An argument is an operator on values. One that is a plain value is applied to `[]`. -/
abbrev Argument (V : Type 1) := List V → V

/-! A term with the wrong number of arguments is ill-formed. It gets the value `FALSE`. -/

def unary (f : V → V) : List (Argument V) → V
  | [a] => f (a [])
  | _ => FALSE

def binary (f : V → V → V) : List (Argument V) → V
  | [a, b] => f (a []) (b [])
  | _ => FALSE

def ternary (f : V → V → V → V) : List (Argument V) → V
  | [a, b, c] => f (a []) (b []) (c [])
  | _ => FALSE

def variadic (f : List V → V) (args : List (Argument V)) : V := f (args.map (· []))

def binder (f : (V → V) → V) : List (Argument V) → V
  | [body] => f fun x => body [x]
  | _ => FALSE

def binderOver (f : V → (V → V) → V) : List (Argument V) → V
  | [s, body] => f (s []) fun x => body [x]
  | _ => FALSE

def Builtin.value : Builtin → List (Argument V) → V
  | .true => fun _ => TRUE
  | .false => fun _ => FALSE
  | .not => unary fun p => truth (p ≠ TRUE)
  | .and => variadic fun ps => truth (∀ p ∈ ps, p = TRUE)
  | .or => variadic fun ps => truth (∃ p ∈ ps, p = TRUE)
  | .implies => binary fun p q => truth (p = TRUE → q = TRUE)
  | .equivalent => binary fun p q => truth (p = TRUE ↔ q = TRUE)
  | .equal => binary fun a b => truth (a = b)
  | .ite => ternary fun p a b => if p = TRUE then a else b
  | .case => variadic Value.case
  | .forall => binder fun p => truth (∀ x, p x = TRUE)
  | .exists => binder fun p => truth (∃ x, p x = TRUE)
  | .choose => binder fun p => CHOOSE fun x => p x = TRUE

  | .mem => binary fun x s => truth (x ∈ s)
  | .subseteq => binary fun s t => truth (∀ x, x ∈ s → x ∈ t)
  | .cup => binary fun s t => UNION (Sets.enumeration [s, t])
  | .cap => binary fun s t => Sets.filter s (· ∈ t)
  | .setMinus => binary fun s t => Sets.filter s (· ∉ t)
  | .powerSet => unary SUBSET
  | .bigUnion => unary UNION
  | .enumeration => variadic Sets.enumeration
  | .filter => binderOver fun s p => Sets.filter s fun x => p x = TRUE
  | .image => fun args => args.getLast?.elim FALSE (images (args.dropLast.map (· [])))
  | .product => variadic fun sets => tables (numbered Numbers.int 1 sets)
  | .functionSet => binary Functions.functionSet
  | .recordSet => variadic fun parts => tables (pairs parts)
  | .strings => fun _ => STRING

  | .function => binderOver Functions.function
  | .application => binary app
  | .domain => unary DOMAIN
  | .isFunction => unary fun f => truth (IsFunction f)
  | .except => ternary fun f a e =>
    Functions.function (DOMAIN f) fun x => if x = a then e else app f x
  | .tuple => variadic Value.tuple
  | .record => variadic fun parts => table (pairs parts)

  | .int => fun _ => Ints
  | .nat => fun _ => Nats
  | .real => fun _ => Real
  | .interval => binary Value.interval
  | .add => binary plus
  | .subtract => binary minus
  | .negate => unary neg
  | .multiply => binary times
  | .quotient => binary over
  | .divide => binary div
  | .modulo => binary mod
  | .power => binary pow
  | .lessEqual => binary fun a b => truth (Leq a b)
  | .less => binary fun a b => truth (Leq a b ∧ a ≠ b)

  | .seq => unary sequences
  | .len => unary Value.len
  | .concat => binary Value.concat
  | .append => binary Value.append
  | .head => unary fun s => app s (Numbers.int 1)
  | .tail => unary Value.tail
  | .subSeq => ternary Value.subSeq
  | .selectSeq => binderOver fun s p => Universe.selectSeq s fun x => p x = TRUE
  | .isFinite => unary fun s => truth (IsFinite s)
  | .cardinality => unary Universe.cardinality

end Kernel
