import Kernel.Checker.Substitution

/-! The axioms of sets. -/

namespace Kernel

open Term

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
  | .builtin .image, [a, f] => do some (iffAll t [∃. var 0 ∈. a.lift ∧. x.lift =. (← f.body?)])
  | .builtin .functionSet, [a, b] =>
    some (iffAll t [op1 .isFunction x, op1 .domain x =. a,
      ∀. var 0 ∈. a.lift ⇒. x.lift @. var 0 ∈. b.lift])
  | .builtin .product, sets =>
    some (iffAll t (op1 .isFunction x :: (op1 .domain x =. upTo (num sets.length))
      :: sets.zipIdx.map fun (set, i) => x @. num (i + 1) ∈. set))
  | .builtin .recordSet, parts =>
    some (iffAll t (op1 .isFunction x
      :: (op1 .domain x =. node (.builtin .enumeration) ((pairs parts).map (·.1)))
      :: (pairs parts).map fun (key, set) => x @. key ∈. set))
  | .builtin .seq, [a] =>
    some (iffAll t [isNat (op1 .len x), x ∈. op2 .functionSet (upTo (op1 .len x)) a])
  | .builtin .nat, _ => some (iffAll t [isInt x, num 0 ≤. x])
  | .builtin .interval, [a, b] => some (iffAll t [isInt x, a ≤. x, x ≤. b])
  | .builtin .strings, _ => match x.op with
    | .string _ => some [[t]]
    | _ => none
  | _, _ => none

def subset (s t : Term) : Formulas := iffAll (s ⊆. t) [∀. var 0 ∈. s.lift ⇒. var 0 ∈. t.lift]

def setExtensionality (s t : Term) : Formulas := given [s ⊆. t, t ⊆. s] [[s =. t]]

end Kernel
