------------------------ MODULE FunctionBasicsProofs -------------------------
(* The theorems of FunctionTheorems about single functions, their compositions and inverses. *)
EXTENDS FunctionTheorems

THEOREM Of_Fun_RestrictProperties ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B], NEW K \in SUBSET A
  PROVE  Restrict(p, K) \in [K -> B] /\ \A k \in K : Restrict(p, K)[k] = p[k]
  BY DEF Restrict

THEOREM Of_Fun_RangeProperties ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B]
  PROVE  /\ Range(p) \subseteq B
         /\ \A v \in Range(p) : \E k \in A : p[k] = v
         /\ p \in Surjection(A, Range(p))
  BY DEF Range, Surjection

THEOREM Of_Fun_InverseProperties ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B]
  PROVE  /\ (A = {} => B = {}) => Inverse(p, A, B) \in [B -> A]
         /\ \A v \in Range(p) : p[Inverse(p, A, B)[v]] = v
  BY DEF Inverse, Range

THEOREM Of_Fun_IsInj ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B], \A j, k \in A : p[j] = p[k] => j = k
  PROVE  p \in Injection(A, B)
  BY DEF Injection, IsInjective

THEOREM Of_Fun_IsSurj ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B], \A v \in B : \E k \in A : p[k] = v
  PROVE  p \in Surjection(A, B)
  BY DEF Surjection

THEOREM Of_Fun_IsBij ==
  ASSUME NEW A, NEW B, NEW p,
         p \in Injection(A, B) \/ (p \in [A -> B] /\ \A j, k \in A : p[j] = p[k] => j = k),
         p \in Surjection(A, B) \/ (p \in [A -> B] /\ \A v \in B : \E k \in A : p[k] = v)
  PROVE  p \in Bijection(A, B)
  BY DEF Bijection, Injection, IsInjective, Surjection

THEOREM Of_Fun_InjectionProperties ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B)
  PROVE  p \in [A -> B] /\ \A j, k \in A : p[j] = p[k] => j = k
  BY DEF Injection, IsInjective

THEOREM Of_Fun_SurjectionProperties ==
  ASSUME NEW A, NEW B, NEW p \in Surjection(A, B)
  PROVE  /\ p \in [A -> B]
         /\ \A v \in B : \E k \in A : p[k] = v
         /\ Range(p) = B
  BY DEF Surjection, Range

THEOREM Of_Fun_BijectionProperties ==
  ASSUME NEW A, NEW B, NEW p \in Bijection(A, B)
  PROVE  /\ p \in [A -> B]
         /\ p \in Injection(A, B)
         /\ p \in Surjection(A, B)
         /\ \A j, k \in A : p[j] = p[k] => j = k
         /\ \A v \in B : \E k \in A : p[k] = v
  BY DEF Bijection, Injection, IsInjective, Surjection

\* Of two keys with one value, either could be dropped.
THEOREM Of_Fun_SmallestSurjectionIsBijection ==
  ASSUME NEW A, NEW B, NEW p \in Surjection(A, B),
         \A K \in SUBSET A : K # A => Surjection(K, B) = {}
  PROVE  p \in Bijection(A, B)
<1>1. ASSUME NEW j \in A, NEW k \in A, p[j] = p[k], j # k PROVE FALSE
  <2>1. [i \in A \ {j} |-> p[i]] \in Surjection(A \ {j}, B)
    BY <1>1 DEF Surjection
  <2> QED BY <2>1, A \ {j} \in SUBSET A
<1> QED BY <1>1 DEF Bijection, Injection, IsInjective, Surjection

THEOREM Of_Fun_InjTransitive ==
  ASSUME NEW A, NEW B, NEW C, NEW p \in Injection(A, B), NEW q \in Injection(B, C)
  PROVE  [k \in A |-> q[p[k]]] \in Injection(A, C)
  BY DEF Injection, IsInjective

THEOREM Of_Fun_SurjTransitive ==
  ASSUME NEW A, NEW B, NEW C, NEW p \in Surjection(A, B), NEW q \in Surjection(B, C)
  PROVE  [k \in A |-> q[p[k]]] \in Surjection(A, C)
  BY DEF Surjection

THEOREM Of_Fun_BijTransitive ==
  ASSUME NEW A, NEW B, NEW C, NEW p \in Bijection(A, B), NEW q \in Bijection(B, C)
  PROVE  [k \in A |-> q[p[k]]] \in Bijection(A, C)
  BY Of_Fun_InjTransitive, Of_Fun_SurjTransitive DEF Bijection

THEOREM Of_Fun_SurjInverse ==
  ASSUME NEW A, NEW B, NEW p \in Surjection(A, B)
  PROVE  Inverse(p, A, B) \in Injection(B, A)
<1>1. Inverse(p, A, B) \in [B -> A] /\ \A v \in B : p[Inverse(p, A, B)[v]] = v
  BY Of_Fun_SurjectionProperties, Of_Fun_InverseProperties
<1> QED BY <1>1 DEF Injection, IsInjective

LEMMA InverseUndoes ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B), NEW k \in A
  PROVE  Inverse(p, A, B)[p[k]] = k
  BY DEF Injection, IsInjective, Inverse, Range

THEOREM Of_Fun_InjInverse ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B), A = {} => B = {}
  PROVE  Inverse(p, A, B) \in Surjection(B, A)
<1>1. p \in [A -> B]
  BY DEF Injection
<1>2. Inverse(p, A, B) \in [B -> A]
  BY <1>1, Of_Fun_InverseProperties
<1>3. \A k \in A : p[k] \in B /\ Inverse(p, A, B)[p[k]] = k
  BY <1>1, InverseUndoes
<1> QED BY <1>2, <1>3 DEF Surjection

THEOREM Of_Fun_BijInverse ==
  ASSUME NEW A, NEW B, NEW p \in Bijection(A, B)
  PROVE  /\ Inverse(p, A, B) \in Bijection(B, A)
         /\ \A k \in A : Inverse(p, A, B)[p[k]] = k
         /\ Inverse(Inverse(p, A, B), B, A) = p
<1> DEFINE q == Inverse(p, A, B)
<1>1. p \in [A -> B] /\ p \in Injection(A, B) /\ p \in Surjection(A, B) /\ (A = {} => B = {})
  BY DEF Bijection, Surjection
<1>2. q \in Injection(B, A) /\ q \in Surjection(B, A)
  BY <1>1, Of_Fun_SurjInverse, Of_Fun_InjInverse
<1>3. \A k \in A : q[p[k]] = k
  BY <1>1, InverseUndoes
<1>4. Inverse(q, B, A) = p
  <2> HIDE DEF q
  <2>1. \A k \in A : Inverse(q, B, A)[q[p[k]]] = p[k]
    BY <1>1, <1>2, InverseUndoes
  <2> QED BY <1>1, <1>3, <2>1 DEF Inverse
<1> QED BY <1>2, <1>3, <1>4 DEF Bijection

THEOREM Of_Fun_InjMeansBijImage ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B)
  PROVE  p \in Bijection(A, Range(p))
  BY DEF Bijection, Injection, Surjection, Range

THEOREM Of_Fun_BijRestrict ==
  ASSUME NEW A, NEW B, NEW p \in Bijection(A, B), NEW K \in SUBSET A
  PROVE  Restrict(p, K) \in Bijection(K, Range(Restrict(p, K)))
<1>1. Restrict(p, K) \in Injection(K, B)
  BY DEF Bijection, Injection, IsInjective, Restrict
<1> QED BY <1>1, Of_Fun_InjMeansBijImage
=============================================================================
