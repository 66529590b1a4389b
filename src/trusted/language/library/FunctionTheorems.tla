-------------------------- MODULE FunctionTheorems --------------------------
(* Facts about the operators of Functions: injections, surjections and bijections, the
   comparison of sets by them, and folds and sums of a function's values. *)
EXTENDS Functions, Integers, FiniteSets

THEOREM Fun_RestrictProperties ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B], NEW K \in SUBSET A
  PROVE  Restrict(p, K) \in [K -> B] /\ \A k \in K : Restrict(p, K)[k] = p[k]

THEOREM Fun_RangeProperties ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B]
  PROVE  /\ Range(p) \subseteq B
         /\ \A v \in Range(p) : \E k \in A : p[k] = v
         /\ p \in Surjection(A, Range(p))

THEOREM Fun_InverseProperties ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B]
  PROVE  /\ (A = {} => B = {}) => Inverse(p, A, B) \in [B -> A]
         /\ \A v \in Range(p) : p[Inverse(p, A, B)[v]] = v

THEOREM Fun_IsInj ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B], \A j, k \in A : p[j] = p[k] => j = k
  PROVE  p \in Injection(A, B)

THEOREM Fun_IsSurj ==
  ASSUME NEW A, NEW B, NEW p \in [A -> B], \A v \in B : \E k \in A : p[k] = v
  PROVE  p \in Surjection(A, B)

THEOREM Fun_IsBij ==
  ASSUME NEW A, NEW B, NEW p,
         p \in Injection(A, B) \/ (p \in [A -> B] /\ \A j, k \in A : p[j] = p[k] => j = k),
         p \in Surjection(A, B) \/ (p \in [A -> B] /\ \A v \in B : \E k \in A : p[k] = v)
  PROVE  p \in Bijection(A, B)

THEOREM Fun_InjectionProperties ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B)
  PROVE  p \in [A -> B] /\ \A j, k \in A : p[j] = p[k] => j = k

THEOREM Fun_SurjectionProperties ==
  ASSUME NEW A, NEW B, NEW p \in Surjection(A, B)
  PROVE  /\ p \in [A -> B]
         /\ \A v \in B : \E k \in A : p[k] = v
         /\ Range(p) = B

THEOREM Fun_BijectionProperties ==
  ASSUME NEW A, NEW B, NEW p \in Bijection(A, B)
  PROVE  /\ p \in [A -> B]
         /\ p \in Injection(A, B)
         /\ p \in Surjection(A, B)
         /\ \A j, k \in A : p[j] = p[k] => j = k
         /\ \A v \in B : \E k \in A : p[k] = v

THEOREM Fun_SmallestSurjectionIsBijection ==
  ASSUME NEW A, NEW B, NEW p \in Surjection(A, B),
         \A K \in SUBSET A : K # A => Surjection(K, B) = {}
  PROVE  p \in Bijection(A, B)

\* Composition keeps each of the three properties.
THEOREM Fun_InjTransitive ==
  ASSUME NEW A, NEW B, NEW C, NEW p \in Injection(A, B), NEW q \in Injection(B, C)
  PROVE  [k \in A |-> q[p[k]]] \in Injection(A, C)

THEOREM Fun_SurjTransitive ==
  ASSUME NEW A, NEW B, NEW C, NEW p \in Surjection(A, B), NEW q \in Surjection(B, C)
  PROVE  [k \in A |-> q[p[k]]] \in Surjection(A, C)

THEOREM Fun_BijTransitive ==
  ASSUME NEW A, NEW B, NEW C, NEW p \in Bijection(A, B), NEW q \in Bijection(B, C)
  PROVE  [k \in A |-> q[p[k]]] \in Bijection(A, C)

THEOREM Fun_SurjInverse ==
  ASSUME NEW A, NEW B, NEW p \in Surjection(A, B)
  PROVE  Inverse(p, A, B) \in Injection(B, A)

THEOREM Fun_InjInverse ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B), A = {} => B = {}
  PROVE  Inverse(p, A, B) \in Surjection(B, A)

THEOREM Fun_BijInverse ==
  ASSUME NEW A, NEW B, NEW p \in Bijection(A, B)
  PROVE  /\ Inverse(p, A, B) \in Bijection(B, A)
         /\ \A k \in A : Inverse(p, A, B)[p[k]] = k
         /\ Inverse(Inverse(p, A, B), B, A) = p

THEOREM Fun_BijRestrict ==
  ASSUME NEW A, NEW B, NEW p \in Bijection(A, B), NEW K \in SUBSET A
  PROVE  Restrict(p, K) \in Bijection(K, Range(Restrict(p, K)))

THEOREM Fun_InjMeansBijImage ==
  ASSUME NEW A, NEW B, NEW p \in Injection(A, B)
  PROVE  p \in Bijection(A, Range(p))

-----------------------------------------------------------------------------
\* Comparing the sizes of any two sets.

THEOREM Fun_ExistsInj == \A A, B : ExistsInjection(A, B) <=> Injection(A, B) # {}
THEOREM Fun_ExistsSurj == \A A, B : ExistsSurjection(A, B) <=> Surjection(A, B) # {}
THEOREM Fun_ExistsBij == \A A, B : ExistsBijection(A, B) <=> Bijection(A, B) # {}

THEOREM Fun_ExistsInjReflexive == ASSUME NEW A PROVE ExistsInjection(A, A)
THEOREM Fun_ExistsSurjReflexive == ASSUME NEW A PROVE ExistsSurjection(A, A)
THEOREM Fun_ExistsBijReflexive == ASSUME NEW A PROVE ExistsBijection(A, A)

THEOREM Fun_ExistsInjTransitive ==
  ASSUME NEW A, NEW B, NEW C, ExistsInjection(A, B), ExistsInjection(B, C)
  PROVE  ExistsInjection(A, C)

THEOREM Fun_ExistsSurjTransitive ==
  ASSUME NEW A, NEW B, NEW C, ExistsSurjection(A, B), ExistsSurjection(B, C)
  PROVE  ExistsSurjection(A, C)

THEOREM Fun_ExistsBijTransitive ==
  ASSUME NEW A, NEW B, NEW C, ExistsBijection(A, B), ExistsBijection(B, C)
  PROVE  ExistsBijection(A, C)

THEOREM Fun_ExistsBijSymmetric ==
  ASSUME NEW A, NEW B, ExistsBijection(A, B)
  PROVE  ExistsBijection(B, A)

THEOREM Fun_ExistsSurjSubset ==
  ASSUME NEW A, NEW B \in SUBSET A, B # {}
  PROVE  ExistsSurjection(A, B)

THEOREM Fun_ExistsSurjMeansExistsRevInj ==
  ASSUME NEW A, NEW B, ExistsSurjection(A, B)
  PROVE  ExistsInjection(B, A)

THEOREM Fun_CantorBernsteinSchroeder_Lemma ==
  ASSUME NEW A, NEW B, B \subseteq A, ExistsInjection(A, B)
  PROVE  ExistsBijection(A, B)

THEOREM Fun_CantorBernsteinSchroeder ==
  ASSUME NEW A, NEW B, ExistsInjection(A, B), ExistsInjection(B, A)
  PROVE  ExistsBijection(A, B)

THEOREM Fun_ExistInjAndSurjThenBij ==
  ASSUME NEW A, NEW B, ExistsInjection(A, B), ExistsSurjection(A, B)
  PROVE  ExistsBijection(A, B)

THEOREM Fun_ExistSurjAndSurjThenBij ==
  ASSUME NEW A, NEW B, ExistsSurjection(A, B), ExistsSurjection(B, A)
  PROVE  ExistsBijection(A, B)

THEOREM Fun_ExistsBijEquiv ==
  ASSUME NEW A, NEW B
  PROVE  /\ ExistsBijection(A, B) <=> ExistsBijection(B, A)
         /\ ExistsBijection(A, B) <=> ExistsInjection(A, B) /\ ExistsInjection(B, A)
         /\ ExistsBijection(A, B) <=> ExistsInjection(A, B) /\ ExistsSurjection(A, B)
         /\ ExistsBijection(A, B) <=> ExistsInjection(B, A) /\ ExistsSurjection(B, A)
         /\ ExistsBijection(A, B) <=> ExistsSurjection(A, B) /\ ExistsSurjection(B, A)

-----------------------------------------------------------------------------
\* Counting: comparing a set with 1 .. size.

THEOREM Fun_ExistsBijInterval ==
  ASSUME NEW lo \in Int, NEW hi \in Int, lo <= hi
  PROVE  ExistsBijection(1 .. hi - lo + 1, lo .. hi)

THEOREM Fun_NatInjLeq ==
  ASSUME NEW size \in Nat, NEW bound \in Nat
  PROVE  ExistsInjection(1 .. size, 1 .. bound) <=> size <= bound

THEOREM Fun_NatSurjImpliesNatBij ==
  ASSUME NEW A, NEW bound \in Nat, ExistsSurjection(1 .. bound, A)
  PROVE  \E size \in Nat : ExistsBijection(1 .. size, A) /\ size <= bound

THEOREM Fun_NatSurjEquivNatBij ==
  ASSUME NEW A
  PROVE  (\E bound \in Nat : ExistsSurjection(1 .. bound, A))
           <=> (\E size \in Nat : ExistsBijection(1 .. size, A))

THEOREM Fun_NatBijSame ==
  ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A),
         NEW other \in Nat, ExistsBijection(1 .. other, A)
  PROVE  size = other

THEOREM Fun_NatBijEmpty == ASSUME NEW A PROVE ExistsBijection(1 .. 0, A) <=> A = {}
THEOREM Fun_NatBijSingleton == ASSUME NEW A PROVE ExistsBijection(1 .. 1, A) <=> \E a : A = {a}

THEOREM Fun_NatBijSubset ==
  ASSUME NEW A, NEW bound \in Nat, ExistsBijection(1 .. bound, A), NEW B \in SUBSET A
  PROVE  \E size \in Nat : ExistsBijection(1 .. size, B) /\ size <= bound

THEOREM Fun_NatBijAddElem ==
  ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A), NEW a, a \notin A
  PROVE  ExistsBijection(1 .. size + 1, A \cup {a})

THEOREM Fun_NatBijSubElem ==
  ASSUME NEW A, NEW size \in Nat, ExistsBijection(1 .. size, A), NEW a, a \in A
  PROVE  ExistsBijection(1 .. size - 1, A \ {a})

-----------------------------------------------------------------------------
\* Folds over a set K of keys. AC marks a theorem about an associative and commutative Join.

THEOREM FoldFunctionOnSetEmpty ==
  ASSUME NEW Join(_, _), NEW start, NEW p
  PROVE  FoldFunctionOnSet(Join, start, p, {}) = start

THEOREM FoldFunctionOnSetNonempty ==
  ASSUME NEW Join(_, _), NEW start, NEW p, NEW K, K # {}, IsFiniteSet(K)
  PROVE  \E k \in K : FoldFunctionOnSet(Join, start, p, K)
                        = Join(p[k], FoldFunctionOnSet(Join, start, p, K \ {k}))

THEOREM FoldFunctionOnSetType ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K) \in V

THEOREM FoldFunctionOnSetEqual ==
  ASSUME NEW Join(_, _), NEW start, NEW p, NEW q, NEW K, IsFiniteSet(K), \A k \in K : p[k] = q[k]
  PROVE  FoldFunctionOnSet(Join, start, p, K) = FoldFunctionOnSet(Join, start, q, K)

THEOREM FoldFunctionOnSetAC ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW K, IsFiniteSet(K), NEW key \in K, NEW p, \A k \in K : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K)
           = Join(p[key], FoldFunctionOnSet(Join, start, p, K \ {key}))

THEOREM FoldFunctionOnSetACAddIndex ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW K, IsFiniteSet(K), NEW key, key \notin K, NEW p, \A k \in K \cup {key} : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K \cup {key})
           = Join(p[key], FoldFunctionOnSet(Join, start, p, K))

THEOREM FoldFunctionOnSetACExcept ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW p, NEW key, NEW val \in V, NEW K \in SUBSET DOMAIN p, IsFiniteSet(K),
         \A k \in K : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, [p EXCEPT ![key] = val], K)
           = IF key \in K THEN Join(val, FoldFunctionOnSet(Join, start, p, K \ {key}))
                          ELSE FoldFunctionOnSet(Join, start, p, K)

THEOREM FoldFunctionOnSetDisjointUnion ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         \A a \in V : Join(start, a) = a,
         NEW K, IsFiniteSet(K), NEW L, IsFiniteSet(L), K \cap L = {},
         NEW p, \A k \in K \cup L : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K \cup L)
           = Join(FoldFunctionOnSet(Join, start, p, K), FoldFunctionOnSet(Join, start, p, L))

-----------------------------------------------------------------------------
\* Folds over the whole domain.

THEOREM FoldFunctionEmpty ==
  ASSUME NEW Join(_, _), NEW start, NEW p, DOMAIN p = {}
  PROVE  FoldFunction(Join, start, p) = start

THEOREM FoldFunctionNonempty ==
  ASSUME NEW Join(_, _), NEW start, NEW p, DOMAIN p # {}, IsFiniteSet(DOMAIN p)
  PROVE  \E k \in DOMAIN p : FoldFunction(Join, start, p)
                               = Join(p[k], FoldFunctionOnSet(Join, start, p, (DOMAIN p) \ {k}))

THEOREM FoldFunctionType ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in V
  PROVE  FoldFunction(Join, start, p) \in V

THEOREM FoldFunctionAC ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW p, IsFiniteSet(DOMAIN p), NEW key \in DOMAIN p, \A k \in DOMAIN p : p[k] \in V
  PROVE  FoldFunction(Join, start, p)
           = Join(p[key], FoldFunctionOnSet(Join, start, p, (DOMAIN p) \ {key}))

THEOREM FoldFunctionACExcept ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW p, NEW key, NEW val \in V, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in V
  PROVE  FoldFunction(Join, start, [p EXCEPT ![key] = val])
           = IF key \in DOMAIN p
             THEN Join(val, FoldFunctionOnSet(Join, start, p, (DOMAIN p) \ {key}))
             ELSE FoldFunction(Join, start, p)

-----------------------------------------------------------------------------
\* Sums over a set K of keys.

THEOREM SumFunctionOnSetNat ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), \A k \in K : p[k] \in Nat
  PROVE  SumFunctionOnSet(p, K) \in Nat

THEOREM SumFunctionOnSetInt ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K) \in Int

THEOREM SumFunctionOnSetEqual ==
  ASSUME NEW p, NEW q, NEW K, IsFiniteSet(K), \A k \in K : p[k] = q[k]
  PROVE  SumFunctionOnSet(p, K) = SumFunctionOnSet(q, K)

THEOREM SumFunctionOnSetEmpty == ASSUME NEW p PROVE SumFunctionOnSet(p, {}) = 0

THEOREM SumFunctionOnSetNonempty ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), NEW key \in K, \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K) = p[key] + SumFunctionOnSet(p, K \ {key})

THEOREM SumFunctionOnSetAddIndex ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), NEW key, key \notin K, \A k \in K \cup {key} : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K \cup {key}) = p[key] + SumFunctionOnSet(p, K)

THEOREM SumFunctionOnSetRemoveIndex ==
  ASSUME NEW p, NEW K, IsFiniteSet(K), NEW key \in K, \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K \ {key}) = SumFunctionOnSet(p, K) - p[key]

THEOREM SumFunctionOnSetExcept ==
  ASSUME NEW p, NEW key, NEW val \in Int, NEW K \in SUBSET DOMAIN p, IsFiniteSet(K),
         \A k \in K : p[k] \in Int
  PROVE  SumFunctionOnSet([p EXCEPT ![key] = val], K)
           = IF key \in K THEN SumFunctionOnSet(p, K) + val - p[key] ELSE SumFunctionOnSet(p, K)

THEOREM SumFunctionOnSetDisjointUnion ==
  ASSUME NEW K, IsFiniteSet(K), NEW L, IsFiniteSet(L), K \cap L = {},
         NEW p, \A k \in K \cup L : p[k] \in Int
  PROVE  SumFunctionOnSet(p, K \cup L) = SumFunctionOnSet(p, K) + SumFunctionOnSet(p, L)

THEOREM SumFunctionNatOnSubset ==
  ASSUME NEW K, IsFiniteSet(K), NEW L \in SUBSET K, NEW p, \A k \in K : p[k] \in Nat
  PROVE  SumFunctionOnSet(p, L) <= SumFunctionOnSet(p, K)

THEOREM SumFunctionOnSetZero ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in Nat
  PROVE  SumFunctionOnSet(p, K) = 0 <=> \A k \in K : p[k] = 0

THEOREM SumFunctionOnSetConst ==
  ASSUME NEW A, NEW K \in SUBSET A, IsFiniteSet(K), NEW p \in [A -> Int], NEW val \in Int,
         \A k \in K : p[k] = val
  PROVE  SumFunctionOnSet(p, K) = val * Cardinality(K)

THEOREM SumFunctionOnSetMonotonic ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in Int, NEW q, \A k \in K : q[k] \in Int,
         \A k \in K : p[k] <= q[k]
  PROVE  SumFunctionOnSet(p, K) <= SumFunctionOnSet(q, K)

THEOREM SumFunctionOnSetStrictlyMonotonic ==
  ASSUME NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in Int, NEW q, \A k \in K : q[k] \in Int,
         \A k \in K : p[k] <= q[k], NEW key \in K, p[key] < q[key]
  PROVE  SumFunctionOnSet(p, K) < SumFunctionOnSet(q, K)

-----------------------------------------------------------------------------
\* Sums over the whole domain.

THEOREM SumFunctionNat ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Nat
  PROVE  SumFunction(p) \in Nat

THEOREM SumFunctionInt ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Int
  PROVE  SumFunction(p) \in Int

THEOREM SumFunctionEmpty == ASSUME NEW p, DOMAIN p = {} PROVE SumFunction(p) = 0

THEOREM SumFunctionNonempty ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), NEW key \in DOMAIN p, \A k \in DOMAIN p : p[k] \in Int
  PROVE  SumFunction(p) = p[key] + SumFunctionOnSet(p, (DOMAIN p) \ {key})

THEOREM SumFunctionExcept ==
  ASSUME NEW p, NEW key, NEW val \in Int, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Int
  PROVE  SumFunction([p EXCEPT ![key] = val])
           = IF key \in DOMAIN p THEN SumFunction(p) + val - p[key] ELSE SumFunction(p)

THEOREM SumFunctionZero ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in Nat
  PROVE  SumFunction(p) = 0 <=> \A k \in DOMAIN p : p[k] = 0

THEOREM SumFunctionConst ==
  ASSUME NEW K, IsFiniteSet(K), NEW val \in Int
  PROVE  SumFunction([k \in K |-> val]) = val * Cardinality(K)

THEOREM SumFunctionMonotonic ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), NEW q, DOMAIN q = DOMAIN p,
         \A k \in DOMAIN p : p[k] \in Int, \A k \in DOMAIN p : q[k] \in Int,
         \A k \in DOMAIN p : p[k] <= q[k]
  PROVE  SumFunction(p) <= SumFunction(q)

THEOREM SumFunctionStrictlyMonotonic ==
  ASSUME NEW p, IsFiniteSet(DOMAIN p), NEW q, DOMAIN q = DOMAIN p,
         \A k \in DOMAIN p : p[k] \in Int, \A k \in DOMAIN p : q[k] \in Int,
         \A k \in DOMAIN p : p[k] <= q[k], NEW key \in DOMAIN p, p[key] < q[key]
  PROVE  SumFunction(p) < SumFunction(q)
=============================================================================
