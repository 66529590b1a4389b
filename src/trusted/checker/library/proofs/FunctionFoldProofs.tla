------------------------- MODULE FunctionFoldProofs --------------------------
(* The theorems of FunctionTheorems about folds, as cases of those of FoldsTheorems. *)
EXTENDS FunctionTheorems, FoldsTheorems, FiniteSetTheorems

THEOREM Of_FoldFunctionOnSetEmpty ==
  ASSUME NEW Join(_, _), NEW start, NEW p
  PROVE  FoldFunctionOnSet(Join, start, p, {}) = start
  BY MapThenFoldSetEmpty DEF FoldFunctionOnSet

THEOREM Of_FoldFunctionOnSetNonempty ==
  ASSUME NEW Join(_, _), NEW start, NEW p, NEW K, K # {}, IsFiniteSet(K)
  PROVE  \E k \in K : FoldFunctionOnSet(Join, start, p, K)
                        = Join(p[k], FoldFunctionOnSet(Join, start, p, K \ {k}))
  BY MapThenFoldSetNonempty DEF FoldFunctionOnSet

THEOREM Of_FoldFunctionOnSetType ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         NEW K, IsFiniteSet(K), NEW p, \A k \in K : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K) \in V
  BY MapThenFoldSetType DEF FoldFunctionOnSet

THEOREM Of_FoldFunctionOnSetEqual ==
  ASSUME NEW Join(_, _), NEW start, NEW p, NEW q, NEW K, IsFiniteSet(K), \A k \in K : p[k] = q[k]
  PROVE  FoldFunctionOnSet(Join, start, p, K) = FoldFunctionOnSet(Join, start, q, K)
  BY MapThenFoldSetEqual DEF FoldFunctionOnSet

THEOREM Of_FoldFunctionOnSetAC ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW K, IsFiniteSet(K), NEW key \in K, NEW p, \A k \in K : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K)
           = Join(p[key], FoldFunctionOnSet(Join, start, p, K \ {key}))
  BY MapThenFoldSetAC DEF FoldFunctionOnSet

THEOREM Of_FoldFunctionOnSetACAddIndex ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW K, IsFiniteSet(K), NEW key, key \notin K, NEW p, \A k \in K \cup {key} : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K \cup {key})
           = Join(p[key], FoldFunctionOnSet(Join, start, p, K))
<1>1. IsFiniteSet(K \cup {key}) /\ (K \cup {key}) \ {key} = K
  BY FS_AddElement
<1> QED BY <1>1, Of_FoldFunctionOnSetAC

THEOREM Of_FoldFunctionOnSetACExcept ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW p, NEW key, NEW val \in V, NEW K \in SUBSET DOMAIN p, IsFiniteSet(K),
         \A k \in K : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, [p EXCEPT ![key] = val], K)
           = IF key \in K THEN Join(val, FoldFunctionOnSet(Join, start, p, K \ {key}))
                          ELSE FoldFunctionOnSet(Join, start, p, K)
<1> DEFINE q == [p EXCEPT ![key] = val]
<1>1. /\ \A k \in K : q[k] \in V
      /\ \A k \in K \ {key} : q[k] = p[k]
      /\ key \in K => q[key] = val
  OBVIOUS
<1> HIDE DEF q
<1>2. FoldFunctionOnSet(Join, start, q, K \ {key}) = FoldFunctionOnSet(Join, start, p, K \ {key})
  BY <1>1, FS_RemoveElement, Of_FoldFunctionOnSetEqual
<1>3. key \in K => FoldFunctionOnSet(Join, start, q, K)
                     = Join(q[key], FoldFunctionOnSet(Join, start, q, K \ {key}))
  BY <1>1, Of_FoldFunctionOnSetAC
<1>4. key \notin K => K \ {key} = K
  OBVIOUS
<1> QED BY <1>1, <1>2, <1>3, <1>4 DEF q

THEOREM Of_FoldFunctionOnSetDisjointUnion ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         \A a \in V : Join(start, a) = a,
         NEW K, IsFiniteSet(K), NEW L, IsFiniteSet(L), K \cap L = {},
         NEW p, \A k \in K \cup L : p[k] \in V
  PROVE  FoldFunctionOnSet(Join, start, p, K \cup L)
           = Join(FoldFunctionOnSet(Join, start, p, K), FoldFunctionOnSet(Join, start, p, L))
  BY MapThenFoldSetDisjointUnion DEF FoldFunctionOnSet

THEOREM Of_FoldFunctionEmpty ==
  ASSUME NEW Join(_, _), NEW start, NEW p, DOMAIN p = {}
  PROVE  FoldFunction(Join, start, p) = start
  BY Of_FoldFunctionOnSetEmpty DEF FoldFunction

THEOREM Of_FoldFunctionNonempty ==
  ASSUME NEW Join(_, _), NEW start, NEW p, DOMAIN p # {}, IsFiniteSet(DOMAIN p)
  PROVE  \E k \in DOMAIN p : FoldFunction(Join, start, p)
                               = Join(p[k], FoldFunctionOnSet(Join, start, p, (DOMAIN p) \ {k}))
  BY Of_FoldFunctionOnSetNonempty DEF FoldFunction

THEOREM Of_FoldFunctionType ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         NEW p, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in V
  PROVE  FoldFunction(Join, start, p) \in V
  BY Of_FoldFunctionOnSetType DEF FoldFunction

THEOREM Of_FoldFunctionAC ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW p, IsFiniteSet(DOMAIN p), NEW key \in DOMAIN p, \A k \in DOMAIN p : p[k] \in V
  PROVE  FoldFunction(Join, start, p)
           = Join(p[key], FoldFunctionOnSet(Join, start, p, (DOMAIN p) \ {key}))
  BY Of_FoldFunctionOnSetAC DEF FoldFunction

THEOREM Of_FoldFunctionACExcept ==
  ASSUME NEW V, NEW Join(_, _), NEW start \in V, \A a, b \in V : Join(a, b) \in V,
         \A a, b \in V : Join(a, b) = Join(b, a),
         \A a, b, c \in V : Join(a, Join(b, c)) = Join(Join(a, b), c),
         NEW p, NEW key, NEW val \in V, IsFiniteSet(DOMAIN p), \A k \in DOMAIN p : p[k] \in V
  PROVE  FoldFunction(Join, start, [p EXCEPT ![key] = val])
           = IF key \in DOMAIN p
             THEN Join(val, FoldFunctionOnSet(Join, start, p, (DOMAIN p) \ {key}))
             ELSE FoldFunction(Join, start, p)
  BY Of_FoldFunctionOnSetACExcept, DOMAIN p \in SUBSET DOMAIN p DEF FoldFunction
=============================================================================
