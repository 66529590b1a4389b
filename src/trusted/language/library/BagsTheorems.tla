---- MODULE BagsTheorems ----
\* Theorems about the order, sum, difference and multiples of bags, which may be infinite.
\* TLAPS's own Bags extends the last three modules below, so proofs expect their names here.
EXTENDS Bags, TLAPS, FiniteSetTheorems, SequenceTheorems
LOCAL INSTANCE Naturals

\* Every count multiplied by k.
Scaling(k, bag) == IF k > 0 THEN [x \in DOMAIN bag |-> k * bag[x]] ELSE EmptyBag

\* A copy for each position in the list.
SeqToBag(list) == [x \in Range(list) |-> Cardinality({k \in DOMAIN list : list[k] = x})]

\* The order

THEOREM Bags_SqsubsetPO_Reflexivity == ASSUME NEW a, IsABag(a) PROVE a \sqsubseteq a

THEOREM Bags_SqsubseteqPO_AntiSymmetry ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b), a \sqsubseteq b, b \sqsubseteq a PROVE a = b

THEOREM Bags_SqsubseteqPO_Transitivity ==
    ASSUME NEW a, NEW b, NEW c, IsABag(a), IsABag(b), IsABag(c), a \sqsubseteq b, b \sqsubseteq c
    PROVE  a \sqsubseteq c

THEOREM Bags_CopiesInBagsInMonotone ==
    ASSUME NEW a, NEW b, NEW x, IsABag(a), IsABag(b), a \sqsubseteq b
    PROVE  (BagIn(x, a) => BagIn(x, b)) /\ CopiesIn(x, a) <= CopiesIn(x, b)

\* The empty bag

THEOREM Bags_EmptyBag ==
    ASSUME NEW a, IsABag(a)
    PROVE  /\ IsABag(EmptyBag)
           /\ (a = EmptyBag) <=> (DOMAIN a = {})
           /\ DOMAIN EmptyBag = {}
           /\ EmptyBag \sqsubseteq a
           /\ \A x : ~BagIn(x, EmptyBag)

THEOREM Bags_EmptyBagOperations ==
    ASSUME NEW a, IsABag(a) PROVE a (+) EmptyBag = a /\ a (-) EmptyBag = a

\* Sets and sequences as bags

THEOREM Bags_SetToBagIsABag == ASSUME NEW X PROVE IsABag(SetToBag(X))

THEOREM Bags_SetToBagEquality == ASSUME NEW X, NEW Y PROVE (X = Y) <=> (SetToBag(X) = SetToBag(Y))

THEOREM Bags_CopiesInSetToBag ==
    ASSUME NEW X, NEW x PROVE CopiesIn(x, SetToBag(X)) = (IF x \in X THEN 1 ELSE 0)

THEOREM Bags_Inverse == ASSUME NEW X PROVE BagToSet(SetToBag(X)) = X

THEOREM Bags_Inverse1 == ASSUME NEW a, IsABag(a) PROVE SetToBag(BagToSet(a)) \sqsubseteq a

THEOREM Bags_IsABagSeqToBag == ASSUME NEW X, NEW list \in Seq(X) PROVE IsABag(SeqToBag(list))

\* Sum and difference

THEOREM Bags_Union ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b)
    PROVE  /\ IsABag(a (+) b)
           /\ DOMAIN (a (+) b) = (DOMAIN a) \cup (DOMAIN b)
           /\ \A x : CopiesIn(x, a (+) b) = CopiesIn(x, a) + CopiesIn(x, b)

THEOREM Bags_UnionCommutative == ASSUME NEW a, NEW b, IsABag(a), IsABag(b) PROVE a (+) b = b (+) a

THEOREM Bags_UnionAssociative ==
    ASSUME NEW a, NEW b, NEW c, IsABag(a), IsABag(b), IsABag(c)
    PROVE  (a (+) b) (+) c = a (+) (b (+) c)

THEOREM Bags_UnionSqSubset ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b) PROVE a \sqsubseteq (a (+) b)

THEOREM Bags_Difference ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b)
    PROVE  /\ IsABag(a (-) b)
           /\ DOMAIN (a (-) b) = {x \in DOMAIN a : x \notin DOMAIN b \/ a[x] > b[x]}
           /\ \A x : CopiesIn(x, a (-) b) =
                         (IF BagIn(x, a (-) b) THEN CopiesIn(x, a) - CopiesIn(x, b) ELSE 0)

THEOREM Bags_DifferenceSqsubset ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b) PROVE (a (-) b) \sqsubseteq a

\* Multiples

THEOREM Bags_Scaling ==
    ASSUME NEW a, IsABag(a), NEW k \in Nat, NEW l \in Nat
    PROVE  /\ IsABag(Scaling(k, a))
           /\ Scaling(k, EmptyBag) = EmptyBag
           /\ Scaling(0, a) = EmptyBag
           /\ Scaling(1, a) = a
           /\ Scaling(k * l, a) = Scaling(k, Scaling(l, a))
           /\ k > 0 => DOMAIN Scaling(k, a) = DOMAIN a

THEOREM Bags_ScalingMonotonic ==
    ASSUME NEW a, IsABag(a), NEW more \in Nat, NEW fewer \in Nat, fewer <= more
    PROVE  Scaling(fewer, a) \sqsubseteq Scaling(more, a)

THEOREM Bags_CopiesInScaling ==
    ASSUME NEW a, IsABag(a), NEW k \in Nat, NEW x
    PROVE  CopiesIn(x, Scaling(k, a)) = k * CopiesIn(x, a)
====
