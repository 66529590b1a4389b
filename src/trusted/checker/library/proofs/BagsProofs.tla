---- MODULE BagsProofs ----
\* The order, sum, difference and multiples of bags, for BagsTheorems.
EXTENDS BagsTheorems

THEOREM Of_Bags_SqsubsetPO_Reflexivity == ASSUME NEW a, IsABag(a) PROVE a \sqsubseteq a
  BY DEF IsABag, \sqsubseteq

THEOREM Of_Bags_SqsubseteqPO_AntiSymmetry ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b), a \sqsubseteq b, b \sqsubseteq a PROVE a = b
  BY DEF IsABag, \sqsubseteq

THEOREM Of_Bags_SqsubseteqPO_Transitivity ==
    ASSUME NEW a, NEW b, NEW c, IsABag(a), IsABag(b), IsABag(c), a \sqsubseteq b, b \sqsubseteq c
    PROVE  a \sqsubseteq c
  BY DEF IsABag, \sqsubseteq

THEOREM Of_Bags_CopiesInBagsInMonotone ==
    ASSUME NEW a, NEW b, NEW x, IsABag(a), IsABag(b), a \sqsubseteq b
    PROVE  (BagIn(x, a) => BagIn(x, b)) /\ CopiesIn(x, a) <= CopiesIn(x, b)
  BY DEF IsABag, \sqsubseteq, CopiesIn, BagIn, BagToSet

THEOREM Of_Bags_EmptyBag ==
    ASSUME NEW a, IsABag(a)
    PROVE  /\ IsABag(EmptyBag)
           /\ (a = EmptyBag) <=> (DOMAIN a = {})
           /\ DOMAIN EmptyBag = {}
           /\ EmptyBag \sqsubseteq a
           /\ \A x : ~BagIn(x, EmptyBag)
  BY DEF IsABag, EmptyBag, SetToBag, \sqsubseteq, BagIn, BagToSet

THEOREM Of_Bags_EmptyBagOperations ==
    ASSUME NEW a, IsABag(a) PROVE a (+) EmptyBag = a /\ a (-) EmptyBag = a
  BY DEF IsABag, EmptyBag, SetToBag, (+), (-)

THEOREM Of_Bags_SetToBagIsABag == ASSUME NEW X PROVE IsABag(SetToBag(X))
  BY DEF IsABag, SetToBag

THEOREM Of_Bags_SetToBagEquality ==
    ASSUME NEW X, NEW Y PROVE (X = Y) <=> (SetToBag(X) = SetToBag(Y))
  BY DEF SetToBag

THEOREM Of_Bags_CopiesInSetToBag ==
    ASSUME NEW X, NEW x PROVE CopiesIn(x, SetToBag(X)) = (IF x \in X THEN 1 ELSE 0)
  BY DEF SetToBag, CopiesIn, BagIn, BagToSet

THEOREM Of_Bags_Inverse == ASSUME NEW X PROVE BagToSet(SetToBag(X)) = X
  BY DEF SetToBag, BagToSet

THEOREM Of_Bags_Inverse1 == ASSUME NEW a, IsABag(a) PROVE SetToBag(BagToSet(a)) \sqsubseteq a
  BY DEF IsABag, SetToBag, BagToSet, \sqsubseteq

THEOREM Of_Bags_Union ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b)
    PROVE  /\ IsABag(a (+) b)
           /\ DOMAIN (a (+) b) = (DOMAIN a) \cup (DOMAIN b)
           /\ \A x : CopiesIn(x, a (+) b) = CopiesIn(x, a) + CopiesIn(x, b)
  BY DEF IsABag, (+), CopiesIn, BagIn, BagToSet

THEOREM Of_Bags_UnionCommutative ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b) PROVE a (+) b = b (+) a
  BY DEF IsABag, (+)

THEOREM Of_Bags_UnionAssociative ==
    ASSUME NEW a, NEW b, NEW c, IsABag(a), IsABag(b), IsABag(c)
    PROVE  (a (+) b) (+) c = a (+) (b (+) c)
  BY DEF IsABag, (+)

THEOREM Of_Bags_UnionSqSubset ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b) PROVE a \sqsubseteq (a (+) b)
  BY DEF IsABag, (+), \sqsubseteq

THEOREM Of_Bags_Difference ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b)
    PROVE  /\ IsABag(a (-) b)
           /\ DOMAIN (a (-) b) = {x \in DOMAIN a : x \notin DOMAIN b \/ a[x] > b[x]}
           /\ \A x : CopiesIn(x, a (-) b) =
                         (IF BagIn(x, a (-) b) THEN CopiesIn(x, a) - CopiesIn(x, b) ELSE 0)
  BY DEF IsABag, (-), CopiesIn, BagIn, BagToSet

THEOREM Of_Bags_DifferenceSqsubset ==
    ASSUME NEW a, NEW b, IsABag(a), IsABag(b) PROVE (a (-) b) \sqsubseteq a
  BY DEF IsABag, (-), \sqsubseteq

THEOREM Of_Bags_Scaling ==
    ASSUME NEW a, IsABag(a), NEW k \in Nat, NEW l \in Nat
    PROVE  /\ IsABag(Scaling(k, a))
           /\ Scaling(k, EmptyBag) = EmptyBag
           /\ Scaling(0, a) = EmptyBag
           /\ Scaling(1, a) = a
           /\ Scaling(k * l, a) = Scaling(k, Scaling(l, a))
           /\ k > 0 => DOMAIN Scaling(k, a) = DOMAIN a
  BY DEF IsABag, Scaling, EmptyBag, SetToBag

THEOREM Of_Bags_ScalingMonotonic ==
    ASSUME NEW a, IsABag(a), NEW more \in Nat, NEW fewer \in Nat, fewer <= more
    PROVE  Scaling(fewer, a) \sqsubseteq Scaling(more, a)
  BY DEF IsABag, Scaling, EmptyBag, SetToBag, \sqsubseteq

THEOREM Of_Bags_CopiesInScaling ==
    ASSUME NEW a, IsABag(a), NEW k \in Nat, NEW x
    PROVE  CopiesIn(x, Scaling(k, a)) = k * CopiesIn(x, a)
  BY DEF IsABag, Scaling, EmptyBag, SetToBag, CopiesIn, BagIn, BagToSet
====
