---- MODULE FiniteSetCoreProofs ----
\* Induction over finite sets, and counting one element at a time.
\* These proofs use the definitions alone, and no other theorem of the library.
EXTENDS FiniteSetTheorems, Sequences

\* The first n values of some function include all of A.
Within(A, n) == \E f : \A e \in A : \E i \in 1 .. n : f[i] = e

LEMMA FiniteIsWithin == ASSUME NEW A PROVE IsFiniteSet(A) <=> \E n \in Nat : Within(A, n)
<1>1. ASSUME IsFiniteSet(A) PROVE \E n \in Nat : Within(A, n)
  <2>1. PICK s \in Seq(A) : \A e \in A : \E i \in 1 .. Len(s) : s[i] = e BY <1>1 DEF IsFiniteSet
  <2>2. Within(A, Len(s)) BY <2>1 DEF Within
  <2> QED BY <2>2
<1>2. ASSUME NEW n \in Nat, Within(A, n), NEW d \in A PROVE IsFiniteSet(A)
  <2>1. PICK f : \A e \in A : \E i \in 1 .. n : f[i] = e BY <1>2 DEF Within
  <2> DEFINE s == [i \in 1 .. n |-> IF f[i] \in A THEN f[i] ELSE d]
  <2>2. s \in Seq(A) /\ \A e \in A : \E i \in 1 .. Len(s) : s[i] = e BY <2>1
  <2> HIDE DEF s
  <2> QED BY <2>2 DEF IsFiniteSet
<1>3. <<>> \in Seq(A) OBVIOUS
<1>4. A = {} => IsFiniteSet(A) BY <1>3 DEF IsFiniteSet
<1> QED BY <1>1, <1>2, <1>4

LEMMA FiniteEmpty == IsFiniteSet({})
<1>1. Within({}, 0) BY DEF Within
<1> QED BY <1>1, FiniteIsWithin

LEMMA FiniteSubset == ASSUME NEW A, IsFiniteSet(A), NEW B \in SUBSET A PROVE IsFiniteSet(B)
<1>1. PICK n \in Nat : Within(A, n) BY FiniteIsWithin
<1>2. Within(B, n) BY <1>1 DEF Within
<1> QED BY <1>2, FiniteIsWithin

LEMMA FiniteAdd == ASSUME NEW A, IsFiniteSet(A), NEW d PROVE IsFiniteSet(A \cup {d})
<1>1. PICK n \in Nat : Within(A, n) BY FiniteIsWithin
<1>2. PICK f : \A e \in A : \E i \in 1 .. n : f[i] = e BY <1>1 DEF Within
<1> DEFINE g == [i \in 1 .. n + 1 |-> IF i <= n THEN f[i] ELSE d]
<1>3. g[n + 1] = d /\ \A i \in 1 .. n : g[i] = f[i] OBVIOUS
<1> HIDE DEF g
<1>4. \A e \in A \cup {d} : \E i \in 1 .. n + 1 : g[i] = e BY <1>2, <1>3
<1>5. Within(A \cup {d}, n + 1) BY <1>4 DEF Within
<1> QED BY <1>5, FiniteIsWithin

\* The last value moves to the place of an element that is left out.
LEMMA WithinFewer ==
    ASSUME NEW A, NEW n \in Nat, Within(A, n + 1), NEW B \in (SUBSET A) \ {A} PROVE Within(B, n)
<1>1. PICK f : \A e \in A : \E i \in 1 .. n + 1 : f[i] = e BY DEF Within
<1>2. PICK k \in 1 .. n + 1 : f[k] \notin B BY <1>1
<1> DEFINE g == [i \in 1 .. n |-> IF i = k THEN f[n + 1] ELSE f[i]]
<1>3. ASSUME NEW e \in B PROVE \E i \in 1 .. n : g[i] = e
  <2>1. PICK j \in 1 .. n + 1 : f[j] = e BY <1>1
  <2>2. IF j = n + 1 THEN k \in 1 .. n /\ g[k] = e ELSE g[j] = e BY <1>2, <2>1
  <2> QED BY <2>2
<1> HIDE DEF g
<1> QED BY <1>3 DEF Within

THEOREM Of_FS_WFInduction ==
    ASSUME NEW Holds(_), NEW A, IsFiniteSet(A),
           ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : Holds(C) PROVE Holds(B)
    PROVE  Holds(A)
<1> DEFINE UpTo(n) == \A B \in SUBSET A : Within(B, n) => Holds(B)
<1>1. UpTo(0) BY DEF Within
<1>2. ASSUME NEW n \in Nat, UpTo(n) PROVE UpTo(n + 1) BY <1>2, WithinFewer
<1> HIDE DEF UpTo
<1>3. \A n \in Nat : UpTo(n) BY <1>1, <1>2
<1> QED BY <1>3, FiniteIsWithin DEF UpTo

THEOREM Of_FS_Induction ==
    ASSUME NEW A, IsFiniteSet(A), NEW Holds(_), Holds({}),
           ASSUME NEW B \in SUBSET A, IsFiniteSet(B), Holds(B), NEW e \in A \ B
           PROVE  Holds(B \cup {e})
    PROVE  Holds(A)
<1>1. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : Holds(C) PROVE Holds(B)
  <2>1. ASSUME NEW e \in B PROVE Holds(B)
    <3>1. IsFiniteSet(B \ {e}) /\ Holds(B \ {e}) BY <1>1, FiniteSubset
    <3>2. Holds((B \ {e}) \cup {e}) BY <3>1
    <3> QED BY <3>2, (B \ {e}) \cup {e} = B
  <2> QED BY <2>1
<1> QED BY <1>1, Of_FS_WFInduction

\* The recursion that defines Cardinality.
Rest(A) == A \ {CHOOSE e : e \in A}
Next(size, A) == IF A = {} THEN 0 ELSE 1 + size[Rest(A)]
Solves(size, A) == size = [B \in SUBSET A |-> Next(size, B)]
Unfolded(A) == IF A = {} THEN 0 ELSE 1 + Cardinality(Rest(A))

LEMMA RestIsSmaller == ASSUME NEW A, A # {} PROVE Rest(A) \in (SUBSET A) \ {A}
BY DEF Rest

\* If the equation holds of the proper subsets of B, the recursion on B has just one solution.
LEMMA CardinalityUnfolds == ASSUME NEW A, IsFiniteSet(A) PROVE Cardinality(A) = Unfolded(A)
<1> DEFINE P(B) == Cardinality(B) = Unfolded(B)
<1>1. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : P(C) PROVE P(B)
  <2> DEFINE known == [C \in SUBSET B |-> Unfolded(C)]
             size == CHOOSE f : Solves(f, B)
             Q(C) == size[C] = known[C]
  <2>1. \A C \in SUBSET B : Next(known, C) = Unfolded(C) BY <1>1, RestIsSmaller DEF Next, Unfolded
  <2>2. Solves(known, B) BY <2>1 DEF Solves
  <2>3. Cardinality(B) = size[B] BY DEF Cardinality, Solves, Next, Rest
  <2> HIDE DEF known
  <2>4. Solves(size, B) BY <2>2
  <2> HIDE DEF size
  <2>5. ASSUME NEW C \in SUBSET B, \A D \in (SUBSET C) \ {C} : Q(D) PROVE Q(C)
    <3>1. Next(size, C) = Next(known, C) BY <2>5, RestIsSmaller DEF Next
    <3> QED BY <2>2, <2>4, <3>1 DEF Solves
  <2> HIDE DEF Q
  <2>6. Q(B) BY <2>5, FiniteSubset, Of_FS_WFInduction
  <2> QED BY <2>3, <2>6 DEF Q, known
<1> HIDE DEF P
<1>2. P(A) BY <1>1, Of_FS_WFInduction
<1> QED BY <1>2 DEF P

LEMMA CardinalityEmpty == Cardinality({}) = 0
BY FiniteEmpty, CardinalityUnfolds DEF Unfolded

\* Any element may be counted first.
LEMMA CardinalityRemove ==
    ASSUME NEW A, IsFiniteSet(A)
    PROVE  Cardinality(A) \in Nat /\ \A e \in A : Cardinality(A) = 1 + Cardinality(A \ {e})
<1> DEFINE P(B) == /\ Cardinality(B) \in Nat
                   /\ \A e \in B : Cardinality(B) = 1 + Cardinality(B \ {e})
<1>1. P({}) BY CardinalityEmpty
<1> HIDE DEF P
<1>2. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : P(C), B # {} PROVE P(B)
  <2>1. PICK d \in B : Cardinality(B) = 1 + Cardinality(B \ {d})
    BY <1>2, FiniteSubset, CardinalityUnfolds DEF Unfolded, Rest
  <2>2. P(B \ {d}) BY <1>2
  <2>3. ASSUME NEW e \in B \ {d} PROVE Cardinality(B \ {d}) = Cardinality(B \ {e})
    <3>1. P(B \ {e}) BY <1>2
    <3>2. d \in B \ {e} /\ (B \ {d}) \ {e} = (B \ {e}) \ {d} OBVIOUS
    <3> QED BY <2>2, <3>1, <3>2 DEF P
  <2> QED BY <2>1, <2>2, <2>3 DEF P
<1>3. P(A) BY <1>1, <1>2, Of_FS_WFInduction
<1> QED BY <1>3 DEF P

THEOREM Of_FS_RemoveElement ==
    ASSUME NEW A, NEW e, IsFiniteSet(A)
    PROVE  /\ IsFiniteSet(A \ {e})
           /\ Cardinality(A \ {e}) = IF e \in A THEN Cardinality(A) - 1 ELSE Cardinality(A)
<1>1. IsFiniteSet(A \ {e}) BY FiniteSubset
<1>2. e \notin A => A \ {e} = A OBVIOUS
<1> QED BY <1>1, <1>2, CardinalityRemove

THEOREM Of_FS_AddElement ==
    ASSUME NEW A, NEW e, IsFiniteSet(A)
    PROVE  /\ IsFiniteSet(A \cup {e})
           /\ Cardinality(A \cup {e}) = IF e \in A THEN Cardinality(A) ELSE Cardinality(A) + 1
<1>1. IsFiniteSet(A \cup {e}) BY FiniteAdd
<1>2. IF e \in A THEN A \cup {e} = A ELSE (A \cup {e}) \ {e} = A OBVIOUS
<1> QED BY <1>1, <1>2, CardinalityRemove

THEOREM Of_FS_EmptySet ==
    /\ IsFiniteSet({})
    /\ Cardinality({}) = 0
    /\ \A A : IsFiniteSet(A) => (Cardinality(A) = 0 <=> A = {})
<1>1. ASSUME NEW A, IsFiniteSet(A), NEW e \in A PROVE Cardinality(A) # 0
  <2>1. IsFiniteSet(A \ {e}) BY <1>1, FiniteSubset
  <2> QED BY <1>1, <2>1, CardinalityRemove
<1> QED BY <1>1, FiniteEmpty, CardinalityEmpty

THEOREM Of_FS_Singleton ==
    /\ \A e : IsFiniteSet({e}) /\ Cardinality({e}) = 1
    /\ \A A : IsFiniteSet(A) => (Cardinality(A) = 1 <=> \E e : A = {e})
<1>1. ASSUME NEW e PROVE IsFiniteSet({e}) /\ Cardinality({e}) = 1
  BY {} \cup {e} = {e}, FiniteEmpty, CardinalityEmpty, Of_FS_AddElement
<1>2. ASSUME NEW A, IsFiniteSet(A), Cardinality(A) = 1 PROVE \E e : A = {e}
  <2>1. PICK e \in A : TRUE BY <1>2, CardinalityEmpty
  <2>2. A \ {e} = {} BY <1>2, Of_FS_RemoveElement, Of_FS_EmptySet
  <2> QED BY <2>2, A = {e}
<1> QED BY <1>1, <1>2

THEOREM Of_FS_CardinalityType ==
    ASSUME NEW A, IsFiniteSet(A)
    PROVE  Cardinality(A) \in Nat /\ ExistsBijection(1 .. Cardinality(A), A)
<1> DEFINE P(B) == ExistsBijection(1 .. Cardinality(B), B)
<1>1. P({})
  <2>1. <<>> \in Bijection(1 .. 0, {}) BY DEF Bijection, Injection, Surjection, IsInjective
  <2> QED BY <2>1, CardinalityEmpty DEF ExistsBijection
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW e \in A \ B PROVE P(B \cup {e})
  <2>1. PICK n \in Nat : n = Cardinality(B) BY <1>2, CardinalityRemove
  <2>2. PICK f \in Bijection(1 .. n, B) : TRUE BY <1>2, <2>1 DEF ExistsBijection
  <2> DEFINE g == [i \in 1 .. n + 1 |-> IF i <= n THEN f[i] ELSE e]
  <2>3. g \in Injection(1 .. n + 1, B \cup {e}) BY DEF Bijection, Injection, IsInjective
  <2>4. g[n + 1] = e /\ \A i \in 1 .. n : g[i] = f[i] OBVIOUS
  <2> HIDE DEF g
  <2>5. g \in Surjection(1 .. n + 1, B \cup {e}) BY <2>3, <2>4 DEF Bijection, Injection, Surjection
  <2> QED BY <1>2, <2>1, <2>3, <2>5, Of_FS_AddElement DEF ExistsBijection, Bijection
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, Of_FS_Induction
<1> QED BY <1>3, CardinalityRemove DEF P

THEOREM Of_FS_Subset ==
    ASSUME NEW A, IsFiniteSet(A), NEW B \in SUBSET A
    PROVE  /\ IsFiniteSet(B)
           /\ Cardinality(B) <= Cardinality(A)
           /\ Cardinality(A) = Cardinality(B) => A = B
<1> DEFINE P(C) == \A D \in (SUBSET C) \ {C} : Cardinality(D) < Cardinality(C)
<1>1. ASSUME NEW C \in SUBSET A, \A D \in (SUBSET C) \ {C} : P(D) PROVE P(C)
  <2> TAKE D \in (SUBSET C) \ {C}
  <2>1. PICK e \in C : D \subseteq C \ {e} OBVIOUS
  <2>2. P(C \ {e}) BY <1>1
  <2>3. D = C \ {e} \/ Cardinality(D) < Cardinality(C \ {e}) BY <2>1, <2>2
  <2>4. IsFiniteSet(C) /\ IsFiniteSet(C \ {e}) /\ IsFiniteSet(D) BY FiniteSubset
  <2> QED BY <2>3, <2>4, CardinalityRemove
<1> HIDE DEF P
<1>2. P(A) BY <1>1, Of_FS_WFInduction
<1> QED BY <1>2, FiniteSubset, CardinalityRemove DEF P

THEOREM Of_FS_Interval ==
    ASSUME NEW lo \in Int, NEW hi \in Int
    PROVE  IsFiniteSet(lo .. hi) /\ Cardinality(lo .. hi) = IF lo > hi THEN 0 ELSE hi - lo + 1
<1> DEFINE P(n) == IsFiniteSet(lo .. lo + n - 1) /\ Cardinality(lo .. lo + n - 1) = n
<1>1. P(0) BY lo .. lo + 0 - 1 = {}, FiniteEmpty, CardinalityEmpty
<1>2. ASSUME NEW n \in Nat, P(n) PROVE P(n + 1)
  BY <1>2, lo .. lo + (n + 1) - 1 = (lo .. lo + n - 1) \cup {lo + n}, Of_FS_AddElement
<1> HIDE DEF P
<1>3. \A n \in Nat : P(n) BY <1>1, <1>2
<1>4. CASE lo > hi BY <1>4, lo .. hi = {}, FiniteEmpty, CardinalityEmpty
<1>5. CASE lo <= hi
  <2>1. P(hi - lo + 1) BY <1>3, <1>5
  <2> QED BY <1>5, <2>1 DEF P
<1> QED BY <1>4, <1>5
====
