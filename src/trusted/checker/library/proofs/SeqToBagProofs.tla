---- MODULE SeqToBagProofs ----
\* The one theorem of BagsTheorems that depends on those about finite sets.
EXTENDS BagsTheorems

THEOREM Of_Bags_IsABagSeqToBag == ASSUME NEW X, NEW list \in Seq(X) PROVE IsABag(SeqToBag(list))
<1> DEFINE Places(x) == {k \in DOMAIN list : list[k] = x}
<1> SUFFICES ASSUME NEW x \in Range(list) PROVE Cardinality(Places(x)) \in Nat \ {0}
  BY DEF IsABag, SeqToBag
<1>1. Places(x) \in SUBSET (1 .. Len(list)) /\ Places(x) # {} BY DEF Range
<1>2. IsFiniteSet(Places(x)) BY <1>1, FS_Interval, FS_Subset
<1> QED BY <1>1, <1>2, FS_CardinalityType, FS_EmptySet
====
