----------------------- MODULE FunctionCountingProofs ------------------------
(* The theorems of FunctionTheorems that compare a set with an interval. *)
EXTENDS FunctionTheorems, NaturalsInduction

Pairs(p, A, B) ==
  /\ p \in [A -> B]
  /\ \A j, k \in A : p[j] = p[k] => j = k
  /\ \A v \in B : \E k \in A : p[k] = v

LEMMA Pairing == ASSUME NEW A, NEW B PROVE ExistsBijection(A, B) <=> \E p : Pairs(p, A, B)
  BY DEF ExistsBijection, Bijection, Injection, IsInjective, Surjection, Pairs

THEOREM Of_Fun_ExistsBijInterval ==
  ASSUME NEW lo \in Int, NEW hi \in Int, lo <= hi
  PROVE  ExistsBijection(1 .. hi - lo + 1, lo .. hi)
<1> DEFINE K == 1 .. hi - lo + 1
           p == [k \in K |-> k + lo - 1]
<1>1. \A v \in lo .. hi : v - lo + 1 \in K /\ p[v - lo + 1] = v
  OBVIOUS
<1>2. Pairs(p, K, lo .. hi)
  BY <1>1 DEF Pairs
<1> QED BY <1>2, Pairing

THEOREM Of_Fun_NatBijEmpty == ASSUME NEW A PROVE ExistsBijection(1 .. 0, A) <=> A = {}
<1>1. Pairs(<<>>, 1 .. 0, {})
  BY DEF Pairs
<1> QED BY <1>1, Pairing DEF Pairs

THEOREM Of_Fun_NatBijSingleton == ASSUME NEW A PROVE ExistsBijection(1 .. 1, A) <=> \E a : A = {a}
<1>1. ASSUME NEW p, Pairs(p, 1 .. 1, A) PROVE A = {p[1]}
  BY <1>1 DEF Pairs
<1>2. ASSUME NEW a, A = {a} PROVE Pairs(<<a>>, 1 .. 1, A)
  BY <1>2 DEF Pairs
<1> QED BY <1>1, <1>2, Pairing

THEOREM Of_Fun_NatBijAddElem ==
  ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A), NEW a, a \notin A
  PROVE  ExistsBijection(1 .. size + 1, A \cup {a})
<1>1. PICK p : Pairs(p, 1 .. size, A)
  BY Pairing
<1> DEFINE q == [k \in 1 .. size + 1 |-> IF k <= size THEN p[k] ELSE a]
<1>2. Pairs(q, 1 .. size + 1, A \cup {a})
  BY <1>1, q[size + 1] = a DEF Pairs
<1> QED BY <1>2, Pairing

\* The last member takes the place of the one that goes.
THEOREM Of_Fun_NatBijSubElem ==
  ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A), NEW a, a \in A
  PROVE  ExistsBijection(1 .. size - 1, A \ {a})
<1>1. PICK p : Pairs(p, 1 .. size, A)
  BY Pairing
<1>2. PICK at \in 1 .. size : p[at] = a
  BY <1>1 DEF Pairs
<1> DEFINE q == [k \in 1 .. size - 1 |-> IF k = at THEN p[size] ELSE p[k]]
<1>3. ASSUME NEW v \in A \ {a} PROVE \E k \in 1 .. size - 1 : q[k] = v
  BY <1>1, <1>2 DEF Pairs
<1>4. Pairs(q, 1 .. size - 1, A \ {a})
  BY <1>1, <1>2, <1>3 DEF Pairs
<1> QED BY <1>4, Pairing

THEOREM Of_Fun_NatInjLeq ==
  ASSUME NEW size \in Nat, NEW bound \in Nat
  PROVE  ExistsInjection(1 .. size, 1 .. bound) <=> size <= bound
<1> DEFINE Q(m) == \A n \in Nat : Injection(1 .. n, 1 .. m) # {} => n <= m
<1>1. Q(0)
  <2> SUFFICES ASSUME NEW n \in Nat, NEW p \in [1 .. n -> 1 .. 0], n > 0 PROVE FALSE
    BY DEF Injection
  <2> QED BY p[1] \in 1 .. 0
<1>2. ASSUME NEW m \in Nat, Q(m) PROVE Q(m + 1)
  <2> SUFFICES ASSUME NEW n \in Nat \ {0}, NEW p \in Injection(1 .. n, 1 .. m + 1)
               PROVE  n - 1 <= m
    OBVIOUS
  <2>1. [k \in 1 .. n - 1 |-> IF p[k] = m + 1 THEN p[n] ELSE p[k]] \in Injection(1 .. n - 1, 1 .. m)
    BY DEF Injection, IsInjective
  <2> QED BY <1>2, <2>1
<1>3. Q(bound)
  <2> HIDE DEF Q
  <2> QED BY <1>1, <1>2, NatInduction
<1>4. size <= bound => [k \in 1 .. size |-> k] \in Injection(1 .. size, 1 .. bound)
  BY DEF Injection, IsInjective
<1> QED BY <1>3, <1>4 DEF ExistsInjection

THEOREM Of_Fun_NatBijSame ==
  ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A),
         NEW other \in Nat, ExistsBijection(1 .. other, A)
  PROVE  size = other
<1>1. ExistsBijection(1 .. size, 1 .. other) /\ ExistsBijection(1 .. other, 1 .. size)
  BY Fun_ExistsBijSymmetric, Fun_ExistsBijTransitive
<1>2. ExistsInjection(1 .. size, 1 .. other) /\ ExistsInjection(1 .. other, 1 .. size)
  BY <1>1 DEF ExistsBijection, ExistsInjection, Bijection
<1> QED BY <1>2, Of_Fun_NatInjLeq

LEMMA ListedIsCounted ==
  ASSUME NEW p, NEW bound \in Nat, NEW A, \A v \in A : \E k \in 1 .. bound : p[k] = v
  PROVE  \E size \in Nat : ExistsBijection(1 .. size, A) /\ size <= bound
<1> DEFINE Upto(n) == {v \in A : \E k \in 1 .. n : p[k] = v}
           Q(n) == \E size \in Nat : ExistsBijection(1 .. size, Upto(n)) /\ size <= n
<1>1. Upto(0) = {} /\ Upto(bound) = A
  OBVIOUS
<1>2. \A n \in Nat : \/ Upto(n + 1) = Upto(n)
                     \/ Upto(n + 1) = Upto(n) \cup {p[n + 1]} /\ p[n + 1] \notin Upto(n)
  OBVIOUS
<1> HIDE DEF Upto
<1>3. Q(0)
  BY <1>1, Of_Fun_NatBijEmpty
<1>4. ASSUME NEW n \in Nat, Q(n) PROVE Q(n + 1)
  <2>1. PICK size \in Nat : ExistsBijection(1 .. size, Upto(n)) /\ size <= n
    BY <1>4
  <2>2. ExistsBijection(1 .. size, Upto(n + 1)) \/ ExistsBijection(1 .. size + 1, Upto(n + 1))
    BY <1>2, <2>1, Of_Fun_NatBijAddElem
  <2> QED BY <2>1, <2>2
<1>5. Q(bound)
  <2> HIDE DEF Q
  <2> QED BY <1>3, <1>4, NatInduction
<1> QED BY <1>1, <1>5

THEOREM Of_Fun_NatSurjImpliesNatBij ==
  ASSUME NEW A, NEW bound \in Nat, ExistsSurjection(1 .. bound, A)
  PROVE  \E size \in Nat : ExistsBijection(1 .. size, A) /\ size <= bound
<1>1. PICK p : \A v \in A : \E k \in 1 .. bound : p[k] = v
  BY DEF ExistsSurjection, Surjection
<1> QED BY <1>1, ListedIsCounted

THEOREM Of_Fun_NatSurjEquivNatBij ==
  ASSUME NEW A
  PROVE  (\E bound \in Nat : ExistsSurjection(1 .. bound, A))
           <=> (\E size \in Nat : ExistsBijection(1 .. size, A))
  BY Of_Fun_NatSurjImpliesNatBij DEF ExistsBijection, ExistsSurjection, Bijection

THEOREM Of_Fun_NatBijSubset ==
  ASSUME NEW A, NEW bound \in Nat, ExistsBijection(1 .. bound, A), NEW B \in SUBSET A
  PROVE  \E size \in Nat : ExistsBijection(1 .. size, B) /\ size <= bound
<1>1. PICK p : \A v \in B : \E k \in 1 .. bound : p[k] = v
  BY Pairing DEF Pairs
<1> QED BY <1>1, ListedIsCounted
=============================================================================
