---- MODULE FiniteSetOperationProofs ----
\* Unions, intersections, differences and images of finite sets.
EXTENDS FiniteSetTheorems

THEOREM Of_FS_Intersection ==
    ASSUME NEW A, IsFiniteSet(A), NEW B
    PROVE  /\ IsFiniteSet(A \cap B)
           /\ IsFiniteSet(B \cap A)
           /\ Cardinality(A \cap B) <= Cardinality(A)
           /\ Cardinality(B \cap A) <= Cardinality(A)
BY FS_Subset

LEMMA DisjointUnion ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), A \cap B = {}
    PROVE  IsFiniteSet(A \cup B) /\ Cardinality(A \cup B) = Cardinality(A) + Cardinality(B)
<1> DEFINE P(C) == IsFiniteSet(A \cup C) /\ Cardinality(A \cup C) = Cardinality(A) + Cardinality(C)
<1>1. P({}) BY A \cup {} = A, FS_EmptySet, FS_CardinalityType
<1>2. ASSUME NEW C \in SUBSET B, IsFiniteSet(C), P(C), NEW e \in B \ C PROVE P(C \cup {e})
  <2>1. A \cup (C \cup {e}) = (A \cup C) \cup {e} /\ e \notin A \cup C OBVIOUS
  <2> QED BY <1>2, <2>1, FS_AddElement, FS_CardinalityType
<1> HIDE DEF P
<1>3. P(B) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_FS_Difference ==
    ASSUME NEW A, NEW B, IsFiniteSet(A)
    PROVE  IsFiniteSet(A \ B) /\ Cardinality(A \ B) = Cardinality(A) - Cardinality(A \cap B)
<1>1. IsFiniteSet(A \ B) /\ IsFiniteSet(A \cap B) BY FS_Subset
<1>2. (A \ B) \cup (A \cap B) = A /\ (A \ B) \cap (A \cap B) = {} OBVIOUS
<1> QED BY <1>1, <1>2, DisjointUnion, FS_CardinalityType

THEOREM Of_FS_Union ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B)
    PROVE  /\ IsFiniteSet(A \cup B)
           /\ Cardinality(A \cup B) = Cardinality(A) + Cardinality(B) - Cardinality(A \cap B)
<1>1. IsFiniteSet(A \ B) /\ Cardinality(A \ B) = Cardinality(A) - Cardinality(A \cap B)
  BY Of_FS_Difference
<1>2. (A \ B) \cup B = A \cup B /\ (A \ B) \cap B = {} OBVIOUS
<1>3. IsFiniteSet(A \cap B) BY FS_Subset
<1> QED BY <1>1, <1>2, <1>3, DisjointUnion, FS_CardinalityType

THEOREM Of_FS_MajoritiesIntersect ==
    ASSUME NEW All, NEW A, NEW B, IsFiniteSet(All), A \subseteq All, B \subseteq All,
           Cardinality(A) + Cardinality(B) > Cardinality(All)
    PROVE  A \cap B # {}
<1>1. IsFiniteSet(A) /\ IsFiniteSet(B) /\ Cardinality(A \cup B) <= Cardinality(All) BY FS_Subset
<1> QED BY <1>1, DisjointUnion, FS_CardinalityType

THEOREM Of_FS_BoundedSetOfNaturals ==
    ASSUME NEW A \in SUBSET Nat, NEW bound \in Nat, \A k \in A : k <= bound
    PROVE  IsFiniteSet(A) /\ Cardinality(A) <= bound + 1
<1>1. IsFiniteSet(0 .. bound) /\ Cardinality(0 .. bound) = bound + 1 BY FS_Interval
<1> QED BY <1>1, A \in SUBSET (0 .. bound), FS_Subset

THEOREM Of_FS_Image ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_)
    PROVE  LET image == {value(e) : e \in A}
           IN  IsFiniteSet(image) /\ Cardinality(image) <= Cardinality(A)
<1> DEFINE Image(B) == {value(e) : e \in B}
           P(B) == IsFiniteSet(Image(B)) /\ Cardinality(Image(B)) <= Cardinality(B)
<1>1. P({}) BY Image({}) = {}, FS_EmptySet
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW e \in A \ B PROVE P(B \cup {e})
  <2>1. Image(B \cup {e}) = Image(B) \cup {value(e)} OBVIOUS
  <2> HIDE DEF Image
  <2> QED BY <1>2, <2>1, FS_AddElement, FS_CardinalityType
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_FS_UNION ==
    ASSUME NEW family, IsFiniteSet(family), \A A \in family : IsFiniteSet(A)
    PROVE  IsFiniteSet(UNION family)
<1> DEFINE P(F) == IsFiniteSet(UNION F)
<1>1. P({}) BY UNION {} = {}, FS_EmptySet
<1>2. ASSUME NEW F \in SUBSET family, P(F), NEW A \in family PROVE P(F \cup {A})
  BY <1>2, UNION (F \cup {A}) = (UNION F) \cup A, Of_FS_Union
<1> HIDE DEF P
<1>3. P(family) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_FS_FiniteSubsetsOfFinite ==
    ASSUME NEW A, IsFiniteSet(A) PROVE FiniteSubsetsOf(A) = SUBSET A
BY FS_Subset DEF FiniteSubsetsOf

\* No term of a descending chain is a subset of the first one.
THEOREM Of_FS_StrictSubsetOrderingWellFounded ==
    ASSUME NEW A PROVE IsWellFoundedOn(StrictSubsetOrdering(A), FiniteSubsetsOf(A))
<1> SUFFICES ASSUME NEW chain \in [Nat -> FiniteSubsetsOf(A)],
                    \A n \in Nat : <<chain[n + 1], chain[n]>> \in StrictSubsetOrdering(A)
             PROVE  FALSE
  BY DEF IsWellFoundedOn
<1> DEFINE P(B) == \A n \in Nat : chain[n] # B
<1>1. ASSUME NEW B, \A C \in (SUBSET B) \ {B} : P(C) PROVE P(B)
  <2> TAKE n \in Nat
  <2>1. chain[n + 1] \in (SUBSET chain[n]) \ {chain[n]} BY DEF StrictSubsetOrdering
  <2> QED BY <1>1, <2>1
<1>2. IsFiniteSet(chain[0]) BY DEF FiniteSubsetsOf
<1> HIDE DEF P
<1>3. P(chain[0]) BY <1>1, <1>2, FS_WFInduction
<1> QED BY <1>3 DEF P
====
