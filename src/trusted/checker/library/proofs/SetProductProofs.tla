---- MODULE SetProductProofs ----
\* The product of a finite set of integers.
EXTENDS FiniteSetsExtTheorems, FiniteSetTheorems

THEOREM Of_ProductSetNat == ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE ProductSet(A) \in Nat
BY FoldSetType DEF ProductSet

THEOREM Of_ProductSetInt == ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE ProductSet(A) \in Int
BY FoldSetType DEF ProductSet

THEOREM Of_ProductSetEmpty == ProductSet({}) = 1
BY FoldSetEmpty DEF ProductSet

THEOREM Of_ProductSetNonempty ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in A
    PROVE  ProductSet(A) = n * ProductSet(A \ {n})
BY FoldSetAC DEF ProductSet

THEOREM Of_ProductSetAddElement ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in Int \ A
    PROVE  ProductSet(A \cup {n}) = n * ProductSet(A)
BY FoldSetACAddElement DEF ProductSet

THEOREM Of_ProductSetDisjointUnion ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW B \in SUBSET Int, IsFiniteSet(B), A \cap B = {}
    PROVE  ProductSet(A \cup B) = ProductSet(A) * ProductSet(B)
BY FoldSetDisjointUnion DEF ProductSet

THEOREM Of_ProductSetNatOne ==
    ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE ProductSet(A) = 1 <=> A \subseteq {1}
<1> DEFINE P(B) == ProductSet(B) = 1 <=> B \subseteq {1}
<1>1. P({}) BY Of_ProductSetEmpty
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW n \in A \ B PROVE P(B \cup {n})
  <2>1. \A m \in Nat : n * m = 1 <=> n = 1 /\ m = 1 OBVIOUS
  <2> QED BY <1>2, <2>1, Of_ProductSetAddElement, Of_ProductSetNat
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_ProductSetZero ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE ProductSet(A) = 0 <=> 0 \in A
<1> DEFINE P(B) == ProductSet(B) = 0 <=> 0 \in B
<1>1. P({}) BY Of_ProductSetEmpty
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW n \in A \ B PROVE P(B \cup {n})
  <2>1. \A m \in Int : n * m = 0 <=> n = 0 \/ m = 0 OBVIOUS
  <2> QED BY <1>2, <2>1, Of_ProductSetAddElement, Of_ProductSetInt
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_ProductSetNatSubset ==
    ASSUME NEW A \in SUBSET (Nat \ {0}), IsFiniteSet(A), NEW B \in SUBSET A
    PROVE  ProductSet(B) <= ProductSet(A)
<1>1. IsFiniteSet(B) /\ IsFiniteSet(A \ B) BY FS_Subset
<1>2. ProductSet(A) = ProductSet(B) * ProductSet(A \ B)
  BY <1>1, B \cup (A \ B) = A, ProductSetDisjointUnion
<1>3. ProductSet(B) \in Nat /\ ProductSet(A \ B) \in Nat \ {0} BY <1>1, ProductSetNat, ProductSetZero
<1> QED BY <1>2, <1>3
====
