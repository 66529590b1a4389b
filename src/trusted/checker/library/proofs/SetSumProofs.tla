---- MODULE SetSumProofs ----
\* Sums over finite sets. SumSet is the case of MapThenSumSet where each element is its own value.
EXTENDS FiniteSetsExtTheorems, FoldsTheorems, FiniteSetTheorems

THEOREM Of_MapThenSumSetNat ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_), \A e \in A : value(e) \in Nat
    PROVE  MapThenSumSet(value, A) \in Nat
BY MapThenFoldSetType DEF MapThenSumSet

THEOREM Of_MapThenSumSetInt ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_), \A e \in A : value(e) \in Int
    PROVE  MapThenSumSet(value, A) \in Int
BY MapThenFoldSetType DEF MapThenSumSet

THEOREM Of_MapThenSumSetEmpty == ASSUME NEW value(_) PROVE MapThenSumSet(value, {}) = 0
BY MapThenFoldSetEmpty DEF MapThenSumSet

THEOREM Of_MapThenSumSetNonempty ==
    ASSUME NEW A, IsFiniteSet(A), NEW e \in A, NEW value(_), \A d \in A : value(d) \in Int
    PROVE  MapThenSumSet(value, A) = value(e) + MapThenSumSet(value, A \ {e})
BY MapThenFoldSetAC DEF MapThenSumSet

THEOREM Of_MapThenSumSetAddElement ==
    ASSUME NEW A, IsFiniteSet(A), NEW e, e \notin A,
           NEW value(_), \A d \in A \cup {e} : value(d) \in Int
    PROVE  MapThenSumSet(value, A \cup {e}) = value(e) + MapThenSumSet(value, A)
<1>1. IsFiniteSet(A \cup {e}) /\ (A \cup {e}) \ {e} = A BY FS_AddElement
<1> QED BY <1>1, Of_MapThenSumSetNonempty

THEOREM Of_MapThenSumSetDisjointUnion ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), A \cap B = {},
           NEW value(_), \A e \in A \cup B : value(e) \in Int
    PROVE  MapThenSumSet(value, A \cup B) = MapThenSumSet(value, A) + MapThenSumSet(value, B)
BY MapThenFoldSetDisjointUnion DEF MapThenSumSet

THEOREM Of_MapThenSumSetNatSubset ==
    ASSUME NEW A, IsFiniteSet(A), NEW B \in SUBSET A, NEW value(_), \A e \in A : value(e) \in Nat
    PROVE  MapThenSumSet(value, B) <= MapThenSumSet(value, A)
<1>1. IsFiniteSet(B) /\ IsFiniteSet(A \ B) BY FS_Subset
<1>2. MapThenSumSet(value, B \cup (A \ B)) = MapThenSumSet(value, B) + MapThenSumSet(value, A \ B)
  BY <1>1, Of_MapThenSumSetDisjointUnion
<1> QED BY <1>1, <1>2, B \cup (A \ B) = A, Of_MapThenSumSetNat

THEOREM Of_MapThenSumSetZero ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_), \A e \in A : value(e) \in Nat
    PROVE  MapThenSumSet(value, A) = 0 <=> \A e \in A : value(e) = 0
<1> DEFINE P(B) == MapThenSumSet(value, B) = 0 <=> \A e \in B : value(e) = 0
<1>1. P({}) BY Of_MapThenSumSetEmpty
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW e \in A \ B PROVE P(B \cup {e})
  BY <1>2, Of_MapThenSumSetAddElement, Of_MapThenSumSetNat
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_MapThenSumSetMonotonic ==
    ASSUME NEW A, IsFiniteSet(A), NEW low(_), \A e \in A : low(e) \in Int,
           NEW high(_), \A e \in A : high(e) \in Int, \A e \in A : low(e) <= high(e)
    PROVE  MapThenSumSet(low, A) <= MapThenSumSet(high, A)
<1> DEFINE P(B) == MapThenSumSet(low, B) <= MapThenSumSet(high, B)
<1>1. P({}) BY Of_MapThenSumSetEmpty
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW e \in A \ B PROVE P(B \cup {e})
  BY <1>2, Of_MapThenSumSetAddElement, Of_MapThenSumSetInt
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_MapThenSumSetStrictlyMonotonic ==
    ASSUME NEW A, IsFiniteSet(A), NEW low(_), \A e \in A : low(e) \in Int,
           NEW high(_), \A e \in A : high(e) \in Int, \A e \in A : low(e) <= high(e),
           NEW d \in A, low(d) < high(d)
    PROVE  MapThenSumSet(low, A) < MapThenSumSet(high, A)
<1>1. IsFiniteSet(A \ {d}) BY FS_RemoveElement
<1>2. MapThenSumSet(low, A \ {d}) <= MapThenSumSet(high, A \ {d}) BY <1>1, Of_MapThenSumSetMonotonic
<1> QED BY <1>1, <1>2, Of_MapThenSumSetNonempty, Of_MapThenSumSetInt

LEMMA SumOfElements == ASSUME NEW A PROVE SumSet(A) = MapThenSumSet(LAMBDA n : n, A)
BY DEF SumSet, FoldSet, MapThenSumSet

THEOREM Of_SumSetNat == ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE SumSet(A) \in Nat
BY SumOfElements, Of_MapThenSumSetNat

THEOREM Of_SumSetInt == ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE SumSet(A) \in Int
BY SumOfElements, Of_MapThenSumSetInt

THEOREM Of_SumSetEmpty == SumSet({}) = 0
BY SumOfElements, Of_MapThenSumSetEmpty

THEOREM Of_SumSetNonempty ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in A PROVE SumSet(A) = n + SumSet(A \ {n})
BY SumOfElements, Of_MapThenSumSetNonempty

THEOREM Of_SumSetAddElement ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in Int \ A
    PROVE  SumSet(A \cup {n}) = n + SumSet(A)
BY SumOfElements, Of_MapThenSumSetAddElement

THEOREM Of_SumSetDisjointUnion ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW B \in SUBSET Int, IsFiniteSet(B), A \cap B = {}
    PROVE  SumSet(A \cup B) = SumSet(A) + SumSet(B)
BY SumOfElements, Of_MapThenSumSetDisjointUnion

THEOREM Of_SumSetNatSubset ==
    ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A), NEW B \in SUBSET A PROVE SumSet(B) <= SumSet(A)
BY SumOfElements, Of_MapThenSumSetNatSubset

THEOREM Of_SumSetNatZero ==
    ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE SumSet(A) = 0 <=> A \subseteq {0}
BY SumOfElements, Of_MapThenSumSetZero
====
