------------------------- MODULE NatRecursionProofs --------------------------
(* The theorems of NaturalsInduction about recursive definitions. *)
EXTENDS NaturalsInduction

\* The equation has a solution below each bound. These agree, and so make up one on all of Nat.
LEMMA Solvable ==
  ASSUME NEW Body(_, _),
         \A k \in Nat : \A p, q : (\A j \in 0 .. k - 1 : p[j] = q[j]) => Body(p, k) = Body(q, k)
  PROVE  \E fn : fn = [k \in Nat |-> Body(fn, k)]
<1> DEFINE Solves(p, n) == \A k \in 0 .. n - 1 : p[k] = Body(p, k)
           Has(n) == \E p : Solves(p, n)
           Part(k) == CHOOSE p : Solves(p, k + 1)
           fn == [k \in Nat |-> Part(k)[k]]
<1>1. \A n \in Nat : Has(n)
  <2>1. Has(0)
    OBVIOUS
  <2>2. ASSUME NEW n \in Nat, Has(n) PROVE Has(n + 1)
    <3>1. PICK p : Solves(p, n)
      BY <2>2
    <3> DEFINE q == [k \in 0 .. n |-> Body(p, k)]
    <3>2. \A k \in 0 .. n : q[k] = Body(p, k) /\ \A j \in 0 .. k - 1 : q[j] = p[j]
      BY ONLY <3>1, n \in Nat
    <3> HIDE DEF q
    <3>3. Solves(q, n + 1)
      BY <3>2
    <3> QED BY ONLY <3>3
  <2> HIDE DEF Has
  <2> QED BY <2>1, <2>2, NatInduction
<1>2. \A k \in Nat : Solves(Part(k), k + 1)
  <2> HIDE DEF Solves
  <2> QED BY <1>1
<1> HIDE DEF Part
<1>3. ASSUME NEW m \in Nat, NEW n \in 0 .. m PROVE Part(m)[n] = Part(n)[n]
  <2> DEFINE Same(k) == k <= n => Part(m)[k] = Part(n)[k]
  <2>1. ASSUME NEW k \in Nat, \A j \in 0 .. k - 1 : Same(j) PROVE Same(k)
    <3>1. k <= n => Body(Part(m), k) = Body(Part(n), k)
      BY <2>1
    <3> QED BY ONLY <1>2, <3>1, m \in Nat, n \in 0 .. m, k \in Nat
  <2>2. \A k \in Nat : Same(k)
    <3> HIDE DEF Same
    <3> QED BY ONLY <2>1, GeneralNatInduction
  <2> QED BY <2>2
<1>4. ASSUME NEW k \in Nat PROVE fn[k] = Body(fn, k)
  <2>1. Body(Part(k), k) = Body(fn, k)
    BY <1>3
  <2> QED BY <1>2, <2>1
<1>5. fn = [k \in Nat |-> Body(fn, k)]
  BY ONLY <1>4
<1> QED BY ONLY <1>5

THEOREM Of_RecursiveFcnOfNat ==
  ASSUME NEW Body(_, _),
         ASSUME NEW k \in Nat, NEW p, NEW q, \A j \in 0 .. k - 1 : p[j] = q[j]
         PROVE  Body(p, k) = Body(q, k)
  PROVE  LET fn[k \in Nat] == Body(fn, k) IN fn = [k \in Nat |-> Body(fn, k)]
<1>1. \E fn : fn = [k \in Nat |-> Body(fn, k)]
  BY Solvable
<1> QED BY ONLY <1>1

THEOREM Of_RecursiveFcnOfNatType ==
  ASSUME NEW fn, NEW V, NEW Body(_, _), fn = [k \in Nat |-> Body(fn, k)],
         ASSUME NEW k \in Nat, NEW p, \A j \in 0 .. k - 1 : p[j] \in V
         PROVE  Body(p, k) \in V
  PROVE  fn \in [Nat -> V]
<1>1. \A k \in Nat : (\A j \in 0 .. k - 1 : fn[j] \in V) => fn[k] \in V
  OBVIOUS
<1>2. \A k \in Nat : fn[k] \in V
  BY ONLY <1>1, GeneralNatInduction
<1> QED BY <1>2

THEOREM Of_RecursiveFcnOfNatUnique ==
  ASSUME NEW Body(_, _), NEW one, NEW two,
         one = [k \in Nat |-> Body(one, k)], two = [k \in Nat |-> Body(two, k)],
         ASSUME NEW k \in Nat, NEW p, NEW q, \A j \in 0 .. k - 1 : p[j] = q[j]
         PROVE  Body(p, k) = Body(q, k)
  PROVE  one = two
<1>1. \A k \in Nat : (\A j \in 0 .. k - 1 : one[j] = two[j]) => one[k] = two[k]
  OBVIOUS
<1>2. \A k \in Nat : one[k] = two[k]
  BY ONLY <1>1, GeneralNatInduction
<1> QED BY <1>2

THEOREM Of_NatInductiveDef ==
  ASSUME NEW Step(_, _), NEW fn, NEW first, NatInductiveDefHypothesis(fn, first, Step)
  PROVE  NatInductiveDefConclusion(fn, first, Step)
<1> DEFINE Body(p, k) == IF k = 0 THEN first ELSE Step(p[k - 1], k)
<1>1. \A k \in Nat : \A p, q : (\A j \in 0 .. k - 1 : p[j] = q[j]) => Body(p, k) = Body(q, k)
  OBVIOUS
<1>2. \E p : p = [k \in Nat |-> Body(p, k)]
  <2> HIDE DEF Body
  <2> QED BY <1>1, Solvable
<1> QED BY <1>2 DEF NatInductiveDefHypothesis, NatInductiveDefConclusion

THEOREM Of_NatInductiveDefType ==
  ASSUME NEW Step(_, _), NEW V, NEW fn, NEW first \in V,
         NatInductiveDefConclusion(fn, first, Step), first \in V,
         \A last \in V, k \in Nat \ {0} : Step(last, k) \in V
  PROVE  fn \in [Nat -> V]
<1> USE DEF NatInductiveDefConclusion
<1>1. fn[0] \in V /\ \A k \in Nat : fn[k] \in V => fn[k + 1] \in V
  OBVIOUS
<1>2. \A k \in Nat : fn[k] \in V
  BY ONLY <1>1, NatInduction
<1> QED BY <1>2

THEOREM Of_NatInductiveUnique ==
  ASSUME NEW Step(_, _), NEW one, NEW two, NEW first,
         NatInductiveDefConclusion(one, first, Step), NatInductiveDefConclusion(two, first, Step)
  PROVE  one = two
<1> USE DEF NatInductiveDefConclusion
<1>1. one[0] = two[0] /\ \A k \in Nat : one[k] = two[k] => one[k + 1] = two[k + 1]
  OBVIOUS
<1>2. \A k \in Nat : one[k] = two[k]
  BY ONLY <1>1, NatInduction
<1> QED BY <1>2

\* A solution on all of Nat, cut down to the interval.
THEOREM Of_FiniteNatInductiveDef ==
  ASSUME NEW Step(_, _), NEW fn, NEW first, NEW lo \in Nat, NEW hi \in Nat,
         FiniteNatInductiveDefHypothesis(fn, first, Step, lo, hi)
  PROVE  FiniteNatInductiveDefConclusion(fn, first, Step, lo, hi)
<1> DEFINE Body(p, k) == IF k <= lo THEN first ELSE Step(p[k - 1], k)
<1>1. \A k \in Nat : \A p, q : (\A j \in 0 .. k - 1 : p[j] = q[j]) => Body(p, k) = Body(q, k)
  OBVIOUS
<1>2. PICK all : all = [k \in Nat |-> Body(all, k)]
  <2> HIDE DEF Body
  <2> QED BY <1>1, Solvable
<1> DEFINE cut == [k \in lo .. hi |-> all[k]]
<1>3. cut = [k \in lo .. hi |-> IF k = lo THEN first ELSE Step(cut[k - 1], k)]
  BY <1>2
<1> HIDE DEF cut
<1> QED BY <1>3 DEF FiniteNatInductiveDefHypothesis, FiniteNatInductiveDefConclusion

THEOREM Of_FiniteNatInductiveDefType ==
  ASSUME NEW V, NEW Step(_, _), NEW fn, NEW first \in V, NEW lo \in Nat, NEW hi \in Nat,
         FiniteNatInductiveDefConclusion(fn, first, Step, lo, hi),
         \A last \in V, k \in lo + 1 .. hi : Step(last, k) \in V
  PROVE  fn \in [lo .. hi -> V]
<1> USE DEF FiniteNatInductiveDefConclusion
<1> DEFINE Q(k) == k \in lo .. hi => fn[k] \in V
<1>1. Q(0) /\ \A k \in Nat : Q(k) => Q(k + 1)
  OBVIOUS
<1>2. \A k \in Nat : Q(k)
  <2> HIDE DEF Q
  <2> QED BY ONLY <1>1, NatInduction
<1> QED BY <1>2

THEOREM Of_FiniteNatInductiveUnique ==
  ASSUME NEW Step(_, _), NEW one, NEW two, NEW first, NEW lo \in Nat, NEW hi \in Nat,
         FiniteNatInductiveDefConclusion(one, first, Step, lo, hi),
         FiniteNatInductiveDefConclusion(two, first, Step, lo, hi)
  PROVE  one = two
<1> USE DEF FiniteNatInductiveDefConclusion
<1> DEFINE Q(k) == k \in lo .. hi => one[k] = two[k]
<1>1. Q(0) /\ \A k \in Nat : Q(k) => Q(k + 1)
  OBVIOUS
<1>2. \A k \in Nat : Q(k)
  <2> HIDE DEF Q
  <2> QED BY ONLY <1>1, NatInduction
<1> QED BY <1>2
=============================================================================
