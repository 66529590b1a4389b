---- MODULE FiniteSetTheorems ----
\* Which sets are finite, how many elements they have, and induction over them.
\* The proofs are in proofs/library.
EXTENDS FiniteSets, Integers, Functions, WellFoundedInduction

\* Induction

THEOREM FS_Induction ==
    ASSUME NEW A, IsFiniteSet(A), NEW Holds(_), Holds({}),
           ASSUME NEW B \in SUBSET A, IsFiniteSet(B), Holds(B), NEW e \in A \ B
           PROVE  Holds(B \cup {e})
    PROVE  Holds(A)

\* The step may assume the claim of every proper subset.
THEOREM FS_WFInduction ==
    ASSUME NEW Holds(_), NEW A, IsFiniteSet(A),
           ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : Holds(C) PROVE Holds(B)
    PROVE  Holds(A)

FiniteSubsetsOf(A) == {B \in SUBSET A : IsFiniteSet(B)}

StrictSubsetOrdering(A) ==
    {pair \in (SUBSET A) \X (SUBSET A) : pair[1] \subseteq pair[2] /\ pair[1] # pair[2]}

THEOREM FS_FiniteSubsetsOfFinite ==
    ASSUME NEW A, IsFiniteSet(A) PROVE FiniteSubsetsOf(A) = SUBSET A

THEOREM FS_StrictSubsetOrderingWellFounded ==
    ASSUME NEW A PROVE IsWellFoundedOn(StrictSubsetOrdering(A), FiniteSubsetsOf(A))

\* One element at a time

THEOREM FS_CardinalityType ==
    ASSUME NEW A, IsFiniteSet(A)
    PROVE  Cardinality(A) \in Nat /\ ExistsBijection(1 .. Cardinality(A), A)

THEOREM FS_EmptySet ==
    /\ IsFiniteSet({})
    /\ Cardinality({}) = 0
    /\ \A A : IsFiniteSet(A) => (Cardinality(A) = 0 <=> A = {})

THEOREM FS_Singleton ==
    /\ \A e : IsFiniteSet({e}) /\ Cardinality({e}) = 1
    /\ \A A : IsFiniteSet(A) => (Cardinality(A) = 1 <=> \E e : A = {e})

THEOREM FS_AddElement ==
    ASSUME NEW A, NEW e, IsFiniteSet(A)
    PROVE  /\ IsFiniteSet(A \cup {e})
           /\ Cardinality(A \cup {e}) = IF e \in A THEN Cardinality(A) ELSE Cardinality(A) + 1

THEOREM FS_RemoveElement ==
    ASSUME NEW A, NEW e, IsFiniteSet(A)
    PROVE  /\ IsFiniteSet(A \ {e})
           /\ Cardinality(A \ {e}) = IF e \in A THEN Cardinality(A) - 1 ELSE Cardinality(A)

\* Operations on sets

THEOREM FS_Subset ==
    ASSUME NEW A, IsFiniteSet(A), NEW B \in SUBSET A
    PROVE  /\ IsFiniteSet(B)
           /\ Cardinality(B) <= Cardinality(A)
           /\ Cardinality(A) = Cardinality(B) => A = B

THEOREM FS_Union ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B)
    PROVE  /\ IsFiniteSet(A \cup B)
           /\ Cardinality(A \cup B) = Cardinality(A) + Cardinality(B) - Cardinality(A \cap B)

THEOREM FS_Intersection ==
    ASSUME NEW A, IsFiniteSet(A), NEW B
    PROVE  /\ IsFiniteSet(A \cap B)
           /\ IsFiniteSet(B \cap A)
           /\ Cardinality(A \cap B) <= Cardinality(A)
           /\ Cardinality(B \cap A) <= Cardinality(A)

THEOREM FS_Difference ==
    ASSUME NEW A, NEW B, IsFiniteSet(A)
    PROVE  IsFiniteSet(A \ B) /\ Cardinality(A \ B) = Cardinality(A) - Cardinality(A \cap B)

THEOREM FS_MajoritiesIntersect ==
    ASSUME NEW All, NEW A, NEW B, IsFiniteSet(All), A \subseteq All, B \subseteq All,
           Cardinality(A) + Cardinality(B) > Cardinality(All)
    PROVE  A \cap B # {}

THEOREM FS_Interval ==
    ASSUME NEW lo \in Int, NEW hi \in Int
    PROVE  IsFiniteSet(lo .. hi) /\ Cardinality(lo .. hi) = IF lo > hi THEN 0 ELSE hi - lo + 1

THEOREM FS_BoundedSetOfNaturals ==
    ASSUME NEW A \in SUBSET Nat, NEW bound \in Nat, \A k \in A : k <= bound
    PROVE  IsFiniteSet(A) /\ Cardinality(A) <= bound + 1

THEOREM FS_Image ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_)
    PROVE  LET image == {value(e) : e \in A}
           IN  IsFiniteSet(image) /\ Cardinality(image) <= Cardinality(A)

THEOREM FS_UNION ==
    ASSUME NEW family, IsFiniteSet(family), \A A \in family : IsFiniteSet(A)
    PROVE  IsFiniteSet(UNION family)

THEOREM FS_Product ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B)
    PROVE  IsFiniteSet(A \X B) /\ Cardinality(A \X B) = Cardinality(A) * Cardinality(B)

THEOREM FS_SUBSET ==
    ASSUME NEW A, IsFiniteSet(A)
    PROVE  IsFiniteSet(SUBSET A) /\ Cardinality(SUBSET A) = 2 ^ Cardinality(A)

\* Functions between finite sets

THEOREM FS_Surjection ==
    ASSUME NEW A, NEW B, NEW map \in Surjection(A, B), IsFiniteSet(A)
    PROVE  /\ IsFiniteSet(B)
           /\ Cardinality(B) <= Cardinality(A)
           /\ Cardinality(B) = Cardinality(A) <=> map \in Injection(A, B)

THEOREM FS_Injection ==
    ASSUME NEW A, NEW B, NEW map \in Injection(A, B), IsFiniteSet(B)
    PROVE  /\ IsFiniteSet(A)
           /\ Cardinality(A) <= Cardinality(B)
           /\ Cardinality(A) = Cardinality(B) <=> map \in Surjection(A, B)

THEOREM FS_Bijection ==
    ASSUME NEW A, NEW B, IsFiniteSet(A), ExistsBijection(A, B)
    PROVE  IsFiniteSet(B) /\ Cardinality(B) = Cardinality(A)

THEOREM FS_SameCardinalityBij ==
    ASSUME NEW A, NEW B, IsFiniteSet(A), IsFiniteSet(B), Cardinality(A) = Cardinality(B)
    PROVE  ExistsBijection(A, B)

THEOREM FS_SurjSameCardinalityImpliesInj ==
    ASSUME NEW A, NEW B, IsFiniteSet(A), Cardinality(A) = Cardinality(B),
           NEW map \in Surjection(A, B)
    PROVE  map \in Injection(A, B)

THEOREM FS_PigeonHole ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), Cardinality(B) < Cardinality(A),
           NEW map \in [A -> B]
    PROVE  \E d, e \in A : d # e /\ map[d] = map[e]

\* Numbering the elements

THEOREM FS_NatSurjection ==
    ASSUME NEW A PROVE IsFiniteSet(A) <=> \E size \in Nat : ExistsSurjection(1 .. size, A)

THEOREM FS_NatBijection ==
    ASSUME NEW A PROVE IsFiniteSet(A) <=> \E size \in Nat : ExistsBijection(1 .. size, A)

THEOREM FS_CountingElements ==
    ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A) PROVE Cardinality(A) = size

THEOREM FS_SurjCardinalityBound ==
    ASSUME NEW A, NEW size \in Nat, ExistsSurjection(1 .. size, A) PROVE Cardinality(A) <= size
====
