----------------------- MODULE FunctionSumBoundsProofs -----------------------
(* The theorems of FunctionTheorems that compare sums, or give their values. *)
EXTENDS FunctionTheorems, FiniteSetTheorems

THEOREM Of_SumFunctionNatOnSubset ==
  ASSUME NEW K, IsFiniteSet(K), NEW L \in SUBSET K, NEW p, \A k \in K : p[k] \in Nat
  PROVE  SumFunctionOnSet(p, L) <= SumFunctionOnSet(p, K)
<1>1. IsFiniteSet(L) /\ IsFiniteSet(K \ L)
  BY FS_Subset
<1>2. SumFunctionOnSet(p, L) \in Nat /\ SumFunctionOnSet(p, K \ L) \in Nat
  BY <1>1, SumFunctionOnSetNat
<1>3. SumFunctionOnSet(p, L \cup (K \ L)) = SumFunctionOnSet(p, L) + SumFunctionOnSet(p, K \ L)
  BY <1>1, SumFunctionOnSetDisjointUnion
<1> QED BY <1>2, <1>3, L \cup (K \ L) = K

LEMMA ConstantSum ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, NEW val \in Int, \A k \in K : p[k] = val
  PROVE  SumFunctionOnSet(p, K) = val * Cardinality(K)
<1> DEFINE Q(L) == SumFunctionOnSet(p, L) = val * Cardinality(L)
<1>1. Q({})
  BY SumFunctionOnSetEmpty, FS_EmptySet
<1>2. ASSUME NEW L \in SUBSET K, IsFiniteSet(L), Q(L), NEW k \in K \ L PROVE Q(L \cup {k})
  <2>1. SumFunctionOnSet(p, L \cup {k}) = p[k] + SumFunctionOnSet(p, L)
    BY <1>2, SumFunctionOnSetAddIndex
  <2> QED BY <1>2, <2>1, FS_AddElement, FS_CardinalityType
<1>3. Q(K)
  <2> HIDE DEF Q
  <2> QED BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3

THEOREM Of_SumFunctionOnSetConst ==
  ASSUME NEW A, NEW K \in SUBSET A, IsFiniteSet(K), NEW p \in [A -> Int], NEW val \in Int,
         \A k \in K : p[k] = val
  PROVE  SumFunctionOnSet(p, K) = val * Cardinality(K)
  BY ConstantSum

THEOREM Of_SumFunctionOnSetZero ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in Nat
  PROVE  SumFunctionOnSet(p, K) = 0 <=> \A k \in K : p[k] = 0
<1>1. ASSUME NEW k \in K, SumFunctionOnSet(p, K) = 0 PROVE p[k] = 0
  <2>1. SumFunctionOnSet(p, K \ {k}) \in Nat
    BY FS_RemoveElement, SumFunctionOnSetNat
  <2> QED BY <1>1, <2>1, SumFunctionOnSetNonempty
<1>2. ASSUME \A k \in K : p[k] = 0 PROVE SumFunctionOnSet(p, K) = 0 * Cardinality(K)
  BY <1>2, ConstantSum
<1> QED BY <1>1, <1>2, FS_CardinalityType

THEOREM Of_SumFunctionOnSetMonotonic ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in Int, NEW q, \A k \in K : q[k] \in Int,
         \A k \in K : p[k] <= q[k]
  PROVE  SumFunctionOnSet(p, K) <= SumFunctionOnSet(q, K)
<1> DEFINE Q(L) == SumFunctionOnSet(p, L) <= SumFunctionOnSet(q, L)
<1>1. Q({})
  BY SumFunctionOnSetEmpty
<1>2. ASSUME NEW L \in SUBSET K, IsFiniteSet(L), Q(L), NEW k \in K \ L PROVE Q(L \cup {k})
  <2>1. /\ SumFunctionOnSet(p, L \cup {k}) = p[k] + SumFunctionOnSet(p, L)
        /\ SumFunctionOnSet(q, L \cup {k}) = q[k] + SumFunctionOnSet(q, L)
    BY <1>2, SumFunctionOnSetAddIndex
  <2> QED BY <1>2, <2>1, SumFunctionOnSetInt
<1>3. Q(K)
  <2> HIDE DEF Q
  <2> QED BY <1>1, <1>2, FS_Induction
<1> QED BY <1>3

THEOREM Of_SumFunctionOnSetStrictlyMonotonic ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in Int, NEW q, \A k \in K : q[k] \in Int,
         \A k \in K : p[k] <= q[k], NEW key \in K, p[key] < q[key]
  PROVE  SumFunctionOnSet(p, K) < SumFunctionOnSet(q, K)
<1>1. SumFunctionOnSet(p, K \ {key}) <= SumFunctionOnSet(q, K \ {key})
  BY FS_RemoveElement, Of_SumFunctionOnSetMonotonic
<1> QED BY <1>1, SumFunctionOnSetRemoveIndex, SumFunctionOnSetInt

THEOREM Of_SumFunctionZero ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Nat
  PROVE  SumFunction(p) = 0 <=> \A k \in DOMAIN p : p[k] = 0
  BY Of_SumFunctionOnSetZero DEF SumFunction

THEOREM Of_SumFunctionConst ==
  ASSUME NEW K, IsFiniteSet(K), NEW val \in Int
  PROVE  SumFunction([k \in K |-> val]) = val * Cardinality(K)
  BY ConstantSum DEF SumFunction

THEOREM Of_SumFunctionMonotonic ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), NEW q, DOMAIN q = DOMAIN p,
         \A k \in DOMAIN p : p[k] \in Int, \A k \in DOMAIN p : q[k] \in Int,
         \A k \in DOMAIN p : p[k] <= q[k]
  PROVE  SumFunction(p) <= SumFunction(q)
  BY Of_SumFunctionOnSetMonotonic DEF SumFunction

THEOREM Of_SumFunctionStrictlyMonotonic ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), NEW q, DOMAIN q = DOMAIN p,
         \A k \in DOMAIN p : p[k] \in Int, \A k \in DOMAIN p : q[k] \in Int,
         \A k \in DOMAIN p : p[k] <= q[k], NEW key \in DOMAIN p, p[key] < q[key]
  PROVE  SumFunction(p) < SumFunction(q)
  BY Of_SumFunctionOnSetStrictlyMonotonic DEF SumFunction
=============================================================================
