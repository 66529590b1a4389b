-------------------------- MODULE EquipotenceProofs --------------------------
(* The theorems of FunctionTheorems that compare the sizes of any two sets. *)
EXTENDS FunctionTheorems

THEOREM Of_Fun_ExistsInj == \A A, B : ExistsInjection(A, B) <=> Injection(A, B) # {}
  BY DEF ExistsInjection

THEOREM Of_Fun_ExistsSurj == \A A, B : ExistsSurjection(A, B) <=> Surjection(A, B) # {}
  BY DEF ExistsSurjection

THEOREM Of_Fun_ExistsBij == \A A, B : ExistsBijection(A, B) <=> Bijection(A, B) # {}
  BY DEF ExistsBijection

LEMMA BijectionIsBoth ==
  ASSUME NEW A, NEW B, ExistsBijection(A, B)
  PROVE  ExistsInjection(A, B) /\ ExistsSurjection(A, B)
  BY DEF ExistsBijection, ExistsInjection, ExistsSurjection, Bijection

THEOREM Of_Fun_ExistsBijReflexive == ASSUME NEW A PROVE ExistsBijection(A, A)
<1>1. [k \in A |-> k] \in Bijection(A, A)
  BY DEF Bijection, Injection, IsInjective, Surjection
<1> QED BY <1>1 DEF ExistsBijection

THEOREM Of_Fun_ExistsInjReflexive == ASSUME NEW A PROVE ExistsInjection(A, A)
  BY Of_Fun_ExistsBijReflexive, BijectionIsBoth

THEOREM Of_Fun_ExistsSurjReflexive == ASSUME NEW A PROVE ExistsSurjection(A, A)
  BY Of_Fun_ExistsBijReflexive, BijectionIsBoth

THEOREM Of_Fun_ExistsInjTransitive ==
  ASSUME NEW A, NEW B, NEW C, ExistsInjection(A, B), ExistsInjection(B, C)
  PROVE  ExistsInjection(A, C)
  BY Fun_InjTransitive DEF ExistsInjection

THEOREM Of_Fun_ExistsSurjTransitive ==
  ASSUME NEW A, NEW B, NEW C, ExistsSurjection(A, B), ExistsSurjection(B, C)
  PROVE  ExistsSurjection(A, C)
  BY Fun_SurjTransitive DEF ExistsSurjection

THEOREM Of_Fun_ExistsBijTransitive ==
  ASSUME NEW A, NEW B, NEW C, ExistsBijection(A, B), ExistsBijection(B, C)
  PROVE  ExistsBijection(A, C)
  BY Fun_BijTransitive DEF ExistsBijection

THEOREM Of_Fun_ExistsBijSymmetric ==
  ASSUME NEW A, NEW B, ExistsBijection(A, B)
  PROVE  ExistsBijection(B, A)
  BY Fun_BijInverse DEF ExistsBijection

THEOREM Of_Fun_ExistsSurjSubset ==
  ASSUME NEW A, NEW B \in SUBSET A, B # {}
  PROVE  ExistsSurjection(A, B)
<1>1. PICK some \in B : TRUE
  OBVIOUS
<1>2. [k \in A |-> IF k \in B THEN k ELSE some] \in Surjection(A, B)
  BY DEF Surjection
<1> QED BY <1>2 DEF ExistsSurjection

THEOREM Of_Fun_ExistsSurjMeansExistsRevInj ==
  ASSUME NEW A, NEW B, ExistsSurjection(A, B)
  PROVE  ExistsInjection(B, A)
  BY Fun_SurjInverse DEF ExistsSurjection, ExistsInjection

\* Move along p whatever p reaches from outside B, and leave the rest in place.
THEOREM Of_Fun_CantorBernsteinSchroeder_Lemma ==
  ASSUME NEW A, NEW B, B \subseteq A, ExistsInjection(A, B)
  PROVE  ExistsBijection(A, B)
<1>1. PICK p \in [A -> B] : \A j, k \in A : p[j] = p[k] => j = k
  BY DEF ExistsInjection, Injection, IsInjective
<1> DEFINE Closed(K) == A \ B \subseteq K /\ \A k \in K : p[k] \in K
           Moved == {k \in A : \A K \in SUBSET A : Closed(K) => k \in K}
           q == [k \in A |-> IF k \in Moved THEN p[k] ELSE k]
<1>2. Moved \subseteq A /\ Closed(Moved)
  OBVIOUS
<1>3. ASSUME NEW v \in Moved \cap B PROVE \E k \in Moved : p[k] = v
  <2>1. ~Closed(Moved \ {v})
    BY Moved \ {v} \in SUBSET A
  <2> HIDE DEF Moved
  <2> QED BY <1>2, <2>1
<1> HIDE DEF Moved
<1>4. q \in Injection(A, B)
  BY <1>1, <1>2 DEF Injection, IsInjective
<1>5. q \in Surjection(A, B)
  BY <1>2, <1>3 DEF Surjection
<1> QED BY <1>4, <1>5 DEF ExistsBijection, Bijection

THEOREM Of_Fun_CantorBernsteinSchroeder ==
  ASSUME NEW A, NEW B, ExistsInjection(A, B), ExistsInjection(B, A)
  PROVE  ExistsBijection(A, B)
<1>1. PICK q \in Injection(B, A) : TRUE
  BY DEF ExistsInjection
<1>2. q \in Bijection(B, Range(q))
  BY Fun_InjMeansBijImage
<1>3. ExistsBijection(B, Range(q)) /\ Range(q) \subseteq A
  BY <1>2 DEF ExistsBijection, Injection, Range
<1>4. ExistsInjection(A, Range(q))
  BY <1>3, BijectionIsBoth, Of_Fun_ExistsInjTransitive
<1>5. ExistsBijection(A, Range(q))
  BY <1>3, <1>4, Of_Fun_CantorBernsteinSchroeder_Lemma
<1> QED BY <1>3, <1>5, Of_Fun_ExistsBijSymmetric, Of_Fun_ExistsBijTransitive

THEOREM Of_Fun_ExistInjAndSurjThenBij ==
  ASSUME NEW A, NEW B, ExistsInjection(A, B), ExistsSurjection(A, B)
  PROVE  ExistsBijection(A, B)
  BY Of_Fun_ExistsSurjMeansExistsRevInj, Of_Fun_CantorBernsteinSchroeder

THEOREM Of_Fun_ExistSurjAndSurjThenBij ==
  ASSUME NEW A, NEW B, ExistsSurjection(A, B), ExistsSurjection(B, A)
  PROVE  ExistsBijection(A, B)
  BY Of_Fun_ExistsSurjMeansExistsRevInj, Of_Fun_CantorBernsteinSchroeder

THEOREM Of_Fun_ExistsBijEquiv ==
  ASSUME NEW A, NEW B
  PROVE  /\ ExistsBijection(A, B) <=> ExistsBijection(B, A)
         /\ ExistsBijection(A, B) <=> ExistsInjection(A, B) /\ ExistsInjection(B, A)
         /\ ExistsBijection(A, B) <=> ExistsInjection(A, B) /\ ExistsSurjection(A, B)
         /\ ExistsBijection(A, B) <=> ExistsInjection(B, A) /\ ExistsSurjection(B, A)
         /\ ExistsBijection(A, B) <=> ExistsSurjection(A, B) /\ ExistsSurjection(B, A)
  BY BijectionIsBoth, Of_Fun_ExistsBijSymmetric, Of_Fun_ExistsSurjMeansExistsRevInj,
     Of_Fun_CantorBernsteinSchroeder
=============================================================================
