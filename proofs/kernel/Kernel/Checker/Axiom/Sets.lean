import Kernel.Checker.Axiom.Functions

/-! The axioms of sets. -/

namespace Kernel.Clauses

open Term

/-- The conjuncts of `f \in [s -> t]`. -/
def maps (f s t : Term) : List Term :=
  [op1 .isFunction f, op1 .domain f =. s, ∀. var 0 ∈. s.lift ⇒. f.lift @. var 0 ∈. t.lift]

/-- `x` is the value of an operator at some elements of the sets. -/
def isImage (x : Term) : (sets : List Term) → (f : Term) → Option Term
  | [], body => some (x =. body)
  | set :: rest, f => do
    guard (x.free = 0 ∧ ∀ s ∈ set :: rest, s.free = 0)
    some (∃. var 0 ∈. set ∧. (← isImage x rest (← f.body?)))

/-- `t` says that `x` is in a set of tuples or of records, whose elements `op` builds. -/
def memberByFields (t x : Term) (op : Builtin) (args : List Term) : Option Formulas := do
  let (domain, sets) ← fields (.builtin op) args
  let own := if x.op = .builtin op then fields x.op x.args else none
  match own.filter fun (_, parts) => parts.map (·.1) = sets.map (·.1) with
  | some (_, parts) => some (iffAll t ((parts.zip sets).map fun (part, set) => part.2 ∈. set.2))
  | none =>
    let rebuilt :=
      if op = .tuple then opN .tuple (sets.map (x @. ·.1))
      else opN .record (sets.flatMap fun (key, _) => [key, x @. key])
    let typed := sets.map fun (key, set) => x @. key ∈. set
    some (iffAll t (op1 .isFunction x :: (op1 .domain x =. domain) :: typed)
      ++ [[¬. t, x =. rebuilt]])

def member (x s : Term) : Option Formulas :=
  let t := x ∈. s
  match s.op, s.args with
  | .builtin .enumeration, parts => some (iffAny t (parts.map (x =. ·)))
  | .builtin .cup, [a, b] => some (iffAny t [x ∈. a, x ∈. b])
  | .builtin .cap, [a, b] => some (iffAll t [x ∈. a, x ∈. b])
  | .builtin .setMinus, [a, b] => some (iffAll t [x ∈. a, ¬. x ∈. b])
  | .builtin .powerSet, [a] => some (iffAll t [x ⊆. a])
  | .builtin .bigUnion, [a] => some (iffAll t [∃. var 0 ∈. a.lift ∧. x.lift ∈. var 0])
  | .builtin .filter, [a, f] => do some (iffAll t [x ∈. a, ← f.apply [x]])
  | .builtin .image, args => do some (iffAll t [← isImage x args.dropLast (← args.getLast?)])
  | .builtin .functionSet, [a, b] => some (iffAll t (maps x a b))
  | .builtin .product, args => memberByFields t x .tuple args
  | .builtin .recordSet, args => memberByFields t x .record args
  | .builtin .seq, [a] => some (iffAll t (isNat (lenOf x) :: maps x (upTo (lenOf x)) a))
  | .builtin .nat, _ => some (iffAll t [isInt x, num 0 ≤. x])
  | .builtin .interval, [a, b] => some (iffAll t [isInt x, a ≤. x, x ≤. b])
  | .builtin .strings, _ => if isString x then some [[t]] else none
  | _, _ => none

def subset (s t : Term) : Formulas := iffAll (s ⊆. t) [∀. var 0 ∈. s.lift ⇒. var 0 ∈. t.lift]

def setExtensionality (s t : Term) : Formulas := given [s ⊆. t, t ⊆. s] [[s =. t]]

end Kernel.Clauses
