import Kernel.Syntax.Term

/-! The evidence for a sequent: a list of rules, whose clauses are numbered as they are yielded. -/

namespace Kernel

inductive Axiom
  | expansion | connective | boolean | conditional | instance | witness | binderCongruence
  | now | always | barcan | enabled | enabledMonotone
  | member | subset | setExtensionality
  | domain | application | functionExtensionality | components
  | sequence | length
  | integer | less | trichotomy | sign | division | power | naturalInduction | composition
  | enabledStep | primedEnabled | builtIn | counting | countingSubset | selection | characters
  | powerOfZero | real | realFarkas | recursion | recursiveFunction

structure Link where
  left : Term
  right : Term
  /-- A premise of the clause. Otherwise it must follow from the links before it. -/
  given : Bool

inductive Rule
  | hypothesis (index : Nat)
  | negatedGoal
  | axiom (name : Axiom) (terms : List Term)
  | equality (links : List Link)
  | farkas (formulas : List (Term × Int)) (atoms : List Term)
  | resolution (clauses : List Nat)
  | next (clause : Nat)
  | induction (invariant formula : Term) (preserved implied : Nat)

end Kernel
