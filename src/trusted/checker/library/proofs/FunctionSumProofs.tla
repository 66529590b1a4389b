-------------------------- MODULE FunctionSumProofs --------------------------
(* The theorems of FunctionTheorems about the types of sums, and how to take a sum apart. *)
EXTENDS FunctionTheorems, FiniteSetTheorems

THEOREM Of_SumFunctionOnSetNat ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), \A k \in K : p[k] \in Nat
  PROVE  SumFunctionOnSet(p, K) \in Nat
  BY FoldFunctionOnSetType DEF SumFunctionOnSet

THEOREM Of_SumFunctionOnSetInt ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K) \in Int
  BY FoldFunctionOnSetType DEF SumFunctionOnSet

THEOREM Of_SumFunctionOnSetEqual ==
  ASSUME NEW p, NEW q, NEW K, IsFiniteSet(K), \A k \in K : p[k] = q[k]
  PROVE  SumFunctionOnSet(p, K) = SumFunctionOnSet(q, K)
  BY FoldFunctionOnSetEqual DEF SumFunctionOnSet

THEOREM Of_SumFunctionOnSetEmpty == ASSUME NEW p PROVE SumFunctionOnSet(p, {}) = 0
  BY FoldFunctionOnSetEmpty DEF SumFunctionOnSet

THEOREM Of_SumFunctionOnSetNonempty ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), NEW key \in K, \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K) = p[key] + SumFunctionOnSet(p, K \ {key})
  BY FoldFunctionOnSetAC DEF SumFunctionOnSet

THEOREM Of_SumFunctionOnSetAddIndex ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), NEW key, key \notin K, \A k \in K \cup {key} : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K \cup {key}) = p[key] + SumFunctionOnSet(p, K)
  BY FoldFunctionOnSetACAddIndex DEF SumFunctionOnSet

THEOREM Of_SumFunctionOnSetRemoveIndex ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), NEW key \in K, \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K \ {key}) = SumFunctionOnSet(p, K) - p[key]
<1>1. SumFunctionOnSet(p, K \ {key}) \in Int
  BY FS_RemoveElement, Of_SumFunctionOnSetInt
<1> QED BY <1>1, Of_SumFunctionOnSetNonempty

THEOREM Of_SumFunctionOnSetExcept ==
  ASSUME NEW p, NEW key, NEW val \in Int, NEW K \in SUBSET DOMAIN p, IsFiniteSet(K),
         \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet([p EXCEPT ![key] = val], K)
           = IF key \in K THEN SumFunctionOnSet(p, K) + val - p[key] ELSE SumFunctionOnSet(p, K)
<1>1. SumFunctionOnSet([p EXCEPT ![key] = val], K)
        = IF key \in K THEN val + SumFunctionOnSet(p, K \ {key}) ELSE SumFunctionOnSet(p, K)
  BY FoldFunctionOnSetACExcept DEF SumFunctionOnSet
<1> QED BY <1>1, Of_SumFunctionOnSetRemoveIndex, Of_SumFunctionOnSetInt

THEOREM Of_SumFunctionOnSetDisjointUnion ==
  ASSUME NEW K, IsFiniteSet(K), NEW L, IsFiniteSet(L), K \cap L = {},
         NEW p, \A k \in K \cup L : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K \cup L) = SumFunctionOnSet(p, K) + SumFunctionOnSet(p, L)
  BY FoldFunctionOnSetDisjointUnion DEF SumFunctionOnSet

THEOREM Of_SumFunctionNat ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Nat
  PROVE  SumFunction(p) \in Nat
  BY Of_SumFunctionOnSetNat DEF SumFunction

THEOREM Of_SumFunctionInt ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Int
  PROVE  SumFunction(p) \in Int
  BY Of_SumFunctionOnSetInt DEF SumFunction

THEOREM Of_SumFunctionEmpty == ASSUME NEW p, DOMAIN p = {} PROVE SumFunction(p) = 0
  BY Of_SumFunctionOnSetEmpty DEF SumFunction

THEOREM Of_SumFunctionNonempty ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), NEW key \in DOMAIN p, \A k \in DOMAIN p : p[k] \in Int
  PROVE  SumFunction(p) = p[key] + SumFunctionOnSet(p, (DOMAIN p) \ {key})
  BY Of_SumFunctionOnSetNonempty DEF SumFunction

THEOREM Of_SumFunctionExcept ==
  ASSUME NEW p, NEW key, NEW val \in Int, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Int
  PROVE  SumFunction([p EXCEPT ![key] = val])
           = IF key \in DOMAIN p THEN SumFunction(p) + val - p[key] ELSE SumFunction(p)
  BY Of_SumFunctionOnSetExcept, DOMAIN p \in SUBSET DOMAIN p DEF SumFunction
=============================================================================
