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
  | .expansion, [p] => do some (iffAll p [← context.expand p])
  | .connective, [t] => Kernel.connective t
  | .boolean, [p] => Kernel.boolean p
  | .conditional, [t] => Kernel.conditional t
  | .instance, [t, value] => Kernel.instance t value
  | .witness, [t] => Kernel.witness id t
  | .binderCongruence, [s, t] => Kernel.binderCongruence s t
  | .always, [f] => Kernel.always f
  | .barcan, [t] => Kernel.barcan t
  | .enabled, [a] => Kernel.enabled context.names a
  | .enabledMonotone, [t] => Kernel.enabledMonotone t
  | .enabledStep, [a] => Kernel.enabledStep a
  | .composition, [a, b] => Kernel.composition context.names a b
  | .primedEnabled, [p] => iffAll p [writePrimedEnabled context.names p]
  | .member, [x, s] => Kernel.member x s
  | .subset, [s, t] => Kernel.subset s t
  | .setExtensionality, [s, t] => Kernel.setExtensionality s t
  | .domain, [f] => Kernel.domain f
  | .application, [f, x] => Kernel.application f x
  | .functionExtensionality, [f, g] => Kernel.functionExtensionality f g
  | .components, [f, g] => Kernel.components f g
  | .sequence, [t] => Kernel.sequence t
  | .selection, [t] => Kernel.selection t
  | .characters, [s] => Kernel.characters s
  | .length, [s, n] => Kernel.length s n
  | .integer, [t] => Kernel.integer t
  | .less, [a, b] => Kernel.less a b
  | .trichotomy, [a, b] => Kernel.trichotomy a b
  | .sign, [a, b] => Kernel.sign a b
  | .division, [a, b] => Kernel.division a b
  | .power, [a, n] => Kernel.power a n
  | .powerOfZero, [n] => Kernel.powerOfZero n
  | .naturalInduction, [t] => Kernel.naturalInduction t
  | .real, [t] => Kernel.real t
  | .realFarkas, terms => Kernel.realFarkas terms
  | .builtIn, [t] => Kernel.builtIn context.names t
  | .counting, [s] => Kernel.counting s
  | .countingSubset, [t, s] => Kernel.countingSubset t s
  | .recursion, [t] => Kernel.recursion context.names t
  | .recursiveFunction, [t, m] => Kernel.recursiveFunction t m
  | _, _ => none

/-- Those that hold only at the first instant. -/
def Axiom.initial : Axiom → List Term → Option Formulas
  | .now, [t] => some [[modal .now t =. t]]
  | .witness, [t] => Kernel.witness (modal .now) t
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
