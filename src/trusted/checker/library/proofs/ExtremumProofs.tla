---- MODULE ExtremumProofs ----
\* When a set of integers has a greatest or a least element.
EXTENDS FiniteSetsExtTheorems, FiniteSetTheorems

THEOREM Of_MaxInt ==
    ASSUME NEW A \in SUBSET Int, NEW top \in A, \A n \in A : top >= n PROVE Max(A) = top
BY DEF Max

THEOREM Of_MinInt ==
    ASSUME NEW A \in SUBSET Int, NEW bottom \in A, \A n \in A : bottom <= n PROVE Min(A) = bottom
BY DEF Min

THEOREM Of_MaxInterval == ASSUME NEW lo \in Int, NEW hi \in Int, lo <= hi PROVE Max(lo .. hi) = hi
BY Of_MaxInt

THEOREM Of_MinInterval == ASSUME NEW lo \in Int, NEW hi \in Int, lo <= hi PROVE Min(lo .. hi) = lo
BY Of_MinInt

\* Without a greatest element, the bound could be lowered for ever.
THEOREM Of_MaxIntBounded ==
    ASSUME NEW A \in SUBSET Int, A # {}, NEW bound \in Int, \A n \in A : bound >= n
    PROVE  Max(A) \in A /\ \A n \in A : Max(A) >= n
<1> SUFFICES ASSUME ~ \E top \in A : \A n \in A : top >= n PROVE FALSE BY DEF Max
<1> DEFINE P(k) == \A n \in A : bound - k >= n
<1>1. P(0) OBVIOUS
<1>2. ASSUME NEW k \in Nat, P(k) PROVE P(k + 1) BY <1>2, bound - k \notin A
<1>3. PICK n \in A : bound - n + 1 \in Nat /\ ~ P(bound - n + 1) OBVIOUS
<1> HIDE DEF P
<1>4. \A k \in Nat : P(k) BY <1>1, <1>2
<1> QED BY <1>3, <1>4

THEOREM Of_MinIntBounded ==
    ASSUME NEW A \in SUBSET Int, A # {}, NEW bound \in Int, \A n \in A : bound <= n
    PROVE  Min(A) \in A /\ \A n \in A : Min(A) <= n
<1> SUFFICES ASSUME ~ \E bottom \in A : \A n \in A : bottom <= n PROVE FALSE BY DEF Min
<1> DEFINE P(k) == \A n \in A : bound + k <= n
<1>1. P(0) OBVIOUS
<1>2. ASSUME NEW k \in Nat, P(k) PROVE P(k + 1) BY <1>2, bound + k \notin A
<1>3. PICK n \in A : n - bound + 1 \in Nat /\ ~ P(n - bound + 1) OBVIOUS
<1> HIDE DEF P
<1>4. \A k \in Nat : P(k) BY <1>1, <1>2
<1> QED BY <1>3, <1>4

THEOREM Of_MinNat ==
    ASSUME NEW A \in SUBSET Nat, A # {} PROVE Min(A) \in A /\ \A n \in A : Min(A) <= n
BY \A n \in A : 0 <= n, Of_MinIntBounded

LEMMA FiniteIsBounded ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE \E lo, hi \in Int : A \subseteq lo .. hi
<1> DEFINE P(B) == \E lo, hi \in Int : B \subseteq lo .. hi
<1>1. P({}) OBVIOUS
<1>2. ASSUME NEW B, P(B), NEW n \in A PROVE P(B \cup {n})
  <2>1. PICK lo, hi \in Int : B \subseteq lo .. hi BY <1>2
  <2> WITNESS (IF n < lo THEN n ELSE lo) \in Int, (IF n > hi THEN n ELSE hi) \in Int
  <2> QED BY <2>1
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_MaxIntFinite ==
    ASSUME NEW A \in SUBSET Int, A # {}, IsFiniteSet(A)
    PROVE  Max(A) \in A /\ \A n \in A : Max(A) >= n
<1>1. PICK bound \in Int : \A n \in A : bound >= n BY FiniteIsBounded
<1> QED BY <1>1, Of_MaxIntBounded

THEOREM Of_MinIntFinite ==
    ASSUME NEW A \in SUBSET Int, A # {}, IsFiniteSet(A)
    PROVE  Min(A) \in A /\ \A n \in A : Min(A) <= n
<1>1. PICK bound \in Int : \A n \in A : bound <= n BY FiniteIsBounded
<1> QED BY <1>1, Of_MinIntBounded
====
