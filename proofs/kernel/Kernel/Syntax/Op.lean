/-! The operators of the kernel's terms. -/

namespace Kernel

inductive Level
  | constant | state | action | temporal
  deriving DecidableEq, Hashable, Inhabited

def Level.rank : Level → Nat
  | .constant => 0 | .state => 1 | .action => 2 | .temporal => 3

instance : LE Level := ⟨fun a b => a.rank ≤ b.rank⟩
instance : DecidableLE Level := fun a b => Nat.decLe a.rank b.rank
instance : Max Level := ⟨fun a b => if a ≤ b then b else a⟩

/-- The level of a primed term. A primed action looks two steps ahead, which no action does. -/
def Level.next : Level → Level
  | .constant | .state => .action
  | .action | .temporal => .temporal

/-- A declared or defined operator. It carries its level, so that a term alone has a level. -/
structure Name where
  index : Nat
  level : Level
  deriving DecidableEq, Hashable

/-- The operators that take their arguments at the present instant, and bind only values. -/
inductive Builtin
  | true | false | not | and | or | implies | equivalent | equal | ite | case
  | forall | exists | choose
  | mem | subseteq | cup | cap | setMinus | powerSet | bigUnion | enumeration | filter | image
  | product | functionSet | recordSet | strings
  | function | application | domain | isFunction | except | tuple | record
  | int | nat | interval | add | subtract | negate | multiply | divide | modulo | power
  | lessEqual | less
  | seq | len | concat | append | head | tail | subSeq | selectSeq
  | isFinite | cardinality | real | quotient
  deriving DecidableEq, Hashable

/-- The operators that look at other instants or other behaviours. -/
inductive Modal
  | prime | enabled | always | compose | whilePlus | hide | now
  deriving DecidableEq, Hashable

inductive Op
  | builtin (op : Builtin)
  | modal (op : Modal)
  /-- The only binder. `\A x : P` is `forall` applied to a `lambda`. -/
  | lambda
  /-- A de Bruijn index. It has arguments if it stands for an operator. -/
  | bound (index : Nat) (level : Level)
  | schema (arity : Nat) (level : Level)
  | name (name : Name) (primed : Bool)
  | ends (name : Name) (primed : Bool)
  | fresh (index : Nat)
  | numeral (value : Int)
  /-- The bytes of its UTF-8. -/
  | string (text : List Nat)
  | character (code : Nat)
  deriving DecidableEq, Hashable

def Op.isModal : Op → Bool
  | .modal _ => true
  | _ => false

/-- How many variables the operator binds in its arguments. -/
def Op.binds : Op → Nat
  | .lambda => 1
  | _ => 0

/-- The level of a term, from the highest level among its arguments. -/
def Op.level (op : Op) (args : Level) : Level :=
  match op with
  | .modal .prime => args.next
  | .modal .enabled => .state
  | .modal .compose => max .action args
  | .modal .now => .constant
  | .modal _ => .temporal
  | .bound _ level => max level args
  | .name n primed | .ends n primed => max (if primed then n.level.next else n.level) args
  | _ => args

/-- One more than the greatest free index of a term, from the greatest among its arguments. -/
def Op.free (op : Op) (args : Nat) : Nat :=
  match op with
  | .lambda => args - 1
  | .bound index _ => max (index + 1) args
  | _ => args

/-- Arguments in twos, as in a record or a `CASE`, without an odd one at the end. -/
def pairs {α} : List α → List (α × α)
  | a :: b :: rest => (a, b) :: pairs rest
  | _ => []

/-- The odd one at the end. -/
def unpaired {α} : List α → Option α
  | _ :: _ :: rest => unpaired rest
  | [a] => some a
  | [] => none

/-- Each item with the key of its position, counted from `first`. -/
def numbered {α β} (key : Int → β) (first : Int) : List α → List (β × α)
  | [] => []
  | a :: rest => (key first, a) :: numbered key (first + 1) rest

end Kernel
