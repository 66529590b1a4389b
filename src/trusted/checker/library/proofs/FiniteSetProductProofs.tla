---- MODULE FiniteSetProductProofs ----
\* The sizes of products and power sets.
EXTENDS FiniteSetTheorems

\* A finite set, and a copy of another that does not meet it.
LEMMA AddCopy ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), NEW copy(_),
           \A e \in B : copy(e) \notin A, \A d, e \in B : copy(d) = copy(e) => d = e
    PROVE  /\ IsFiniteSet(A \cup {copy(e) : e \in B})
           /\ Cardinality(A \cup {copy(e) : e \in B}) = Cardinality(A) + Cardinality(B)
<1> DEFINE With(C) == A \cup {copy(e) : e \in C}
           P(C) == IsFiniteSet(With(C)) /\ Cardinality(With(C)) = Cardinality(A) + Cardinality(C)
<1>1. P({}) BY With({}) = A, FS_EmptySet, FS_CardinalityType
<1>2. ASSUME NEW C \in SUBSET B, IsFiniteSet(C), P(C), NEW e \in B \ C PROVE P(C \cup {e})
  <2>1. With(C \cup {e}) = With(C) \cup {copy(e)} /\ copy(e) \notin With(C) OBVIOUS
  <2> HIDE DEF With
  <2> QED BY <1>2, <2>1, FS_AddElement, FS_CardinalityType
<1> HIDE DEF P
<1>3. P(B) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_FS_Product ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B)
    PROVE  IsFiniteSet(A \X B) /\ Cardinality(A \X B) = Cardinality(A) * Cardinality(B)
<1> DEFINE P(C) == IsFiniteSet(C \X B) /\ Cardinality(C \X B) = Cardinality(C) * Cardinality(B)
<1>1. P({}) BY {} \X B = {}, FS_EmptySet, FS_CardinalityType
<1>2. ASSUME NEW C \in SUBSET A, IsFiniteSet(C), P(C), NEW e \in A \ C PROVE P(C \cup {e})
  <2> DEFINE all == (C \X B) \cup {<<e, b>> : b \in B}
  <2>1. (C \cup {e}) \X B = all OBVIOUS
  <2>2. IsFiniteSet(all) /\ Cardinality(all) = Cardinality(C \X B) + Cardinality(B) BY <1>2, AddCopy
  <2> HIDE DEF all
  <2> QED BY <1>2, <2>1, <2>2, FS_AddElement, FS_CardinalityType
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P

THEOREM Of_FS_SUBSET ==
    ASSUME NEW A, IsFiniteSet(A)
    PROVE  IsFiniteSet(SUBSET A) /\ Cardinality(SUBSET A) = 2 ^ Cardinality(A)
<1> DEFINE P(B) == IsFiniteSet(SUBSET B) /\ Cardinality(SUBSET B) = 2 ^ Cardinality(B)
<1>1. P({}) BY SUBSET {} = {{}}, FS_EmptySet, FS_Singleton
<1>2. ASSUME NEW B \in SUBSET A, IsFiniteSet(B), P(B), NEW e \in A \ B PROVE P(B \cup {e})
  <2> DEFINE all == (SUBSET B) \cup {C \cup {e} : C \in SUBSET B}
  <2>1. SUBSET (B \cup {e}) = all
    <3>1. \A C \in SUBSET (B \cup {e}) : C \in SUBSET B \/ C = (C \ {e}) \cup {e} OBVIOUS
    <3> QED BY <3>1
  <2>2. \A C, D \in SUBSET B : C \cup {e} = D \cup {e} => C = D OBVIOUS
  <2>3. IsFiniteSet(all) /\ Cardinality(all) = Cardinality(SUBSET B) + Cardinality(SUBSET B)
    BY <1>2, <2>2, AddCopy
  <2> HIDE DEF all
  <2> QED BY <1>2, <2>1, <2>3, FS_AddElement, FS_CardinalityType
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3 DEF P
====
