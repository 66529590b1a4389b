import Kernel.Checker.Equality
import Kernel.Checker.Farkas
import Kernel.Checker.Axiom.Logic
import Kernel.Checker.Axiom.Temporal
import Kernel.Checker.Axiom.Action
import Kernel.Checker.Axiom.Sets
import Kernel.Checker.Axiom.Functions
import Kernel.Checker.Axiom.Sequences
import Kernel.Checker.Axiom.Numbers
import Kernel.Checker.Axiom.Counting
import Kernel.Checker.Axiom.Recursion

/-! The checker: it replays a derivation, which must end in the empty clause. -/

namespace Kernel

/-- The clauses of an axiom that hold at every instant. -/
def Axiom.invariants (context : Context) : Axiom → List Term → Option Formulas
  | .expansion, [p] => iffAll p [context.expand p]
  | .connective, [t] => Clauses.connective t
  | .boolean, [p] => Clauses.boolean p
  | .conditional, [t] => Clauses.conditional t
  | .instance, [t, value] => Clauses.instance t value
  | .witness, [t] => Clauses.witness id t
  | .binderCongruence, [s, t] => Clauses.binderCongruence s t
  | .always, [f] => Clauses.always f
  | .barcan, [t] => Clauses.barcan t
  | .enabled, [a] => Clauses.enabled context.names a
  | .enabledMonotone, [t] => Clauses.enabledMonotone t
  | .enabledStep, [a] => Clauses.enabledStep a
  | .composition, [a, b] => Clauses.composition context.names a b
  | .primedEnabled, [p] => Clauses.primedEnabled context.names p
  | .member, [x, s] => Clauses.member x s
  | .subset, [s, t] => Clauses.subset s t
  | .setExtensionality, [s, t] => Clauses.setExtensionality s t
  | .domain, [f] => Clauses.domain f
  | .application, [f, x] => Clauses.application f x
  | .functionExtensionality, [f, g] => Clauses.functionExtensionality f g
  | .components, [f, g] => Clauses.components f g
  | .sequence, [t] => Clauses.sequence t
  | .selection, [t] => Clauses.selection t
  | .characters, [s] => Clauses.characters s
  | .length, [s, n] => Clauses.length s n
  | .integer, t :: listed => Clauses.integer t listed
  | .less, [a, b] => Clauses.less a b
  | .trichotomy, [a, b] => Clauses.trichotomy a b
  | .sign, [a, b] => Clauses.sign a b
  | .division, [a, b] => Clauses.division a b
  | .power, [a, n] => Clauses.power a n
  | .powerOfZero, [n] => Clauses.powerOfZero n
  | .naturalInduction, [t] => Clauses.naturalInduction t
  | .real, [t] => Clauses.real t
  | .realFarkas, terms => Clauses.realFarkas terms
  | .builtIn, [t] => Clauses.builtIn context.names t
  | .counting, [s] => Clauses.counting s
  | .countingSubset, [t, s] => Clauses.countingSubset t s
  | .recursion, [t] => Clauses.recursion context t
  | .recursiveFunction, [t, m] => Clauses.recursiveFunction t m
  | _, _ => none

/-- Those that hold only at the first instant. -/
def Axiom.initial : Axiom → List Term → Option Formulas
  | .now, [t] => some [[modal .now t =. t]]
  | .witness, [t] => Clauses.witness (modal .now) t
  | _, _ => none

def Axiom.clauses (context : Context) (name : Axiom) (terms : List Term) : Option (List Clause) :=
  match name.invariants context terms with
  | some clauses => some (clauses.map (.ofFormulas .always))
  | none => (name.initial terms).map (·.map (.ofFormulas .now))

def Literal.prime (l : Literal) : Literal := ⟨l.left.prime, l.right.prime, l.positive⟩

/-- The clauses that a rule yields, after those that are `known`. -/
def Rule.clauses (sequent : Sequent) (context : Context) (known : Array Clause) :
    Rule → Option (List Clause)
  | .hypothesis index => do
    let (formula, modality) ← sequent.hypotheses[index]?
    some [.ofFormulas modality [formula]]
  | .negatedGoal => some [.ofFormulas .now [¬. sequent.goal]]
  | .axiom name terms => name.clauses context terms
  | .equality links => do some [← Kernel.equality links]
  | .farkas formulas atoms => do some [.ofFormulas .always (← Kernel.farkas formulas atoms)]
  | .resolution [] => none
  | .resolution (first :: rest) => do
    some [← rest.foldlM (fun clause index => do clause.resolve (← known[index]?)) (← known[first]?)]
  | .next index => do
    let clause ← known[index]?
    guard (clause.modality = .always)
    some [.of (clause.literals.map .prime) .always]
  | .induction invariant formula preserved implied => do
    guard ((← known[preserved]?).isAlwaysWithin [¬. invariant, invariant.prime])
    guard ((← known[implied]?).isAlwaysWithin [¬. invariant, formula])
    some [.ofFormulas .always [¬. invariant, modal .always formula]]

inductive Outcome
  | accepted
  /-- Every rule applies, but the last clause is not empty. -/
  | unfinished
  /-- A rule does not apply, and this many come after it. -/
  | refused (after : Nat)
  deriving DecidableEq

def replay (sequent : Sequent) (context : Context) (known : Array Clause) : List Rule → Outcome
  | [] => if known.back?.any (·.literals.isEmpty) then .accepted else .unfinished
  | rule :: rest =>
    match rule.clauses sequent context known with
    | some clauses => replay sequent context (known ++ clauses) rest
    | none => .refused rest.length

def check (sequent : Sequent) (derivation : List Rule) : Outcome :=
  replay sequent (.of sequent.names) #[] derivation

end Kernel
