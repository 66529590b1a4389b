---- MODULE MajorityProofs ----
\* A set that includes a majority is one.
EXTENDS FiniteSetsExtTheorems, FiniteSetTheorems

THEOREM Of_SupersetOfMajorityIsMajority ==
    ASSUME NEW All, IsFiniteSet(All), NEW A \in SUBSET All, NEW B \in SUBSET All, A \subseteq B,
           2 * Cardinality(A) > Cardinality(All)
    PROVE  2 * Cardinality(B) > Cardinality(All)
<1>1. IsFiniteSet(A) /\ IsFiniteSet(B) /\ Cardinality(A) <= Cardinality(B) BY FS_Subset
<1> QED BY <1>1, FS_CardinalityType
====
