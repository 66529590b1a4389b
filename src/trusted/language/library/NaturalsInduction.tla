-------------------------- MODULE NaturalsInduction --------------------------
(* Induction over the natural numbers, and the existence, type and uniqueness of functions
   that are defined by recursion over them. *)
EXTENDS Integers

THEOREM NatInduction ==
  ASSUME NEW Q(_), Q(0), \A k \in Nat : Q(k) => Q(k + 1)
  PROVE  \A k \in Nat : Q(k)

THEOREM DownwardNatInduction ==
  ASSUME NEW Q(_), NEW top \in Nat, Q(top), \A k \in 1 .. top : Q(k) => Q(k - 1)
  PROVE  Q(0)

\* The step may use every smaller number.
THEOREM GeneralNatInduction ==
  ASSUME NEW Q(_), \A k \in Nat : (\A j \in 0 .. k - 1 : Q(j)) => Q(k)
  PROVE  \A k \in Nat : Q(k)

THEOREM SmallestNatural ==
  ASSUME NEW Q(_), NEW some \in Nat, Q(some)
  PROVE  \E least \in Nat : Q(least) /\ \A j \in 0 .. least - 1 : ~Q(j)

-----------------------------------------------------------------------------
\* Recursion in which Body(fn, k) reads fn only below k.

THEOREM RecursiveFcnOfNat ==
  ASSUME NEW Body(_, _),
         ASSUME NEW k \in Nat, NEW p, NEW q, \A j \in 0 .. k - 1 : p[j] = q[j]
         PROVE  Body(p, k) = Body(q, k)
  PROVE  LET fn[k \in Nat] == Body(fn, k) IN fn = [k \in Nat |-> Body(fn, k)]

THEOREM RecursiveFcnOfNatType ==
  ASSUME NEW fn, NEW V, NEW Body(_, _), fn = [k \in Nat |-> Body(fn, k)],
         ASSUME NEW k \in Nat, NEW p, \A j \in 0 .. k - 1 : p[j] \in V
         PROVE  Body(p, k) \in V
  PROVE  fn \in [Nat -> V]

THEOREM RecursiveFcnOfNatUnique ==
  ASSUME NEW Body(_, _), NEW one, NEW two,
         one = [k \in Nat |-> Body(one, k)], two = [k \in Nat |-> Body(two, k)],
         ASSUME NEW k \in Nat, NEW p, NEW q, \A j \in 0 .. k - 1 : p[j] = q[j]
         PROVE  Body(p, k) = Body(q, k)
  PROVE  one = two

-----------------------------------------------------------------------------
\* Recursion in which Step makes each value from the one before.

\* The first says how fn is defined, and the second that it meets its equation.
NatInductiveDefHypothesis(fn, first, Step(_, _)) ==
  fn = CHOOSE p : p = [k \in Nat |-> IF k = 0 THEN first ELSE Step(p[k - 1], k)]
NatInductiveDefConclusion(fn, first, Step(_, _)) ==
  fn = [k \in Nat |-> IF k = 0 THEN first ELSE Step(fn[k - 1], k)]

THEOREM NatInductiveDef ==
  ASSUME NEW Step(_, _), NEW fn, NEW first, NatInductiveDefHypothesis(fn, first, Step)
  PROVE  NatInductiveDefConclusion(fn, first, Step)

THEOREM NatInductiveDefType ==
  ASSUME NEW Step(_, _), NEW V, NEW fn, NEW first \in V,
         NatInductiveDefConclusion(fn, first, Step), first \in V,
         \A last \in V, k \in Nat \ {0} : Step(last, k) \in V
  PROVE  fn \in [Nat -> V]

THEOREM NatInductiveUnique ==
  ASSUME NEW Step(_, _), NEW one, NEW two, NEW first,
         NatInductiveDefConclusion(one, first, Step), NatInductiveDefConclusion(two, first, Step)
  PROVE  one = two

-----------------------------------------------------------------------------
\* The same over lo .. hi.

FiniteNatInductiveDefHypothesis(fn, first, Step(_, _), lo, hi) ==
  fn = CHOOSE p : p = [k \in lo .. hi |-> IF k = lo THEN first ELSE Step(p[k - 1], k)]
FiniteNatInductiveDefConclusion(fn, first, Step(_, _), lo, hi) ==
  fn = [k \in lo .. hi |-> IF k = lo THEN first ELSE Step(fn[k - 1], k)]

THEOREM FiniteNatInductiveDef ==
  ASSUME NEW Step(_, _), NEW fn, NEW first, NEW lo \in Nat, NEW hi \in Nat,
         FiniteNatInductiveDefHypothesis(fn, first, Step, lo, hi)
  PROVE  FiniteNatInductiveDefConclusion(fn, first, Step, lo, hi)

THEOREM FiniteNatInductiveDefType ==
  ASSUME NEW V, NEW Step(_, _), NEW fn, NEW first \in V, NEW lo \in Nat, NEW hi \in Nat,
         FiniteNatInductiveDefConclusion(fn, first, Step, lo, hi),
         \A last \in V, k \in lo + 1 .. hi : Step(last, k) \in V
  PROVE  fn \in [lo .. hi -> V]

THEOREM FiniteNatInductiveUnique ==
  ASSUME NEW Step(_, _), NEW one, NEW two, NEW first, NEW lo \in Nat, NEW hi \in Nat,
         FiniteNatInductiveDefConclusion(one, first, Step, lo, hi),
         FiniteNatInductiveDefConclusion(two, first, Step, lo, hi)
  PROVE  one = two
=============================================================================
