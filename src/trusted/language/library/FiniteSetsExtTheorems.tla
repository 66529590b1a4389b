---- MODULE FiniteSetsExtTheorems ----
\* The laws of the folds, sums, products and extrema of FiniteSetsExt.
\* The proofs are in proofs/library.
EXTENDS FiniteSetsExt, FiniteSets, Integers

\* Folds

THEOREM FoldSetEmpty == ASSUME NEW join(_, _), NEW start PROVE FoldSet(join, start, {}) = start

THEOREM FoldSetNonempty ==
    ASSUME NEW join(_, _), NEW start, NEW A, A # {}, IsFiniteSet(A)
    PROVE  \E e \in A : FoldSet(join, start, A) = join(e, FoldSet(join, start, A \ {e}))

THEOREM FoldSetType ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW A \in SUBSET V, IsFiniteSet(A),
           \A a, b \in V : join(a, b) \in V
    PROVE  FoldSet(join, start, A) \in V

\* If `join` is associative and commutative, any element may come first.
THEOREM FoldSetAC ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V,
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A \in SUBSET V, IsFiniteSet(A), NEW e \in A
    PROVE  FoldSet(join, start, A) = join(e, FoldSet(join, start, A \ {e}))

THEOREM FoldSetACAddElement ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V,
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A \in SUBSET V, IsFiniteSet(A), NEW e \in V \ A
    PROVE  FoldSet(join, start, A \cup {e}) = join(e, FoldSet(join, start, A))

THEOREM FoldSetDisjointUnion ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V,
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           \A a \in V : join(start, a) = a,
           NEW A \in SUBSET V, IsFiniteSet(A), NEW B \in SUBSET V, IsFiniteSet(B), A \cap B = {}
    PROVE  FoldSet(join, start, A \cup B) = join(FoldSet(join, start, A), FoldSet(join, start, B))

\* Sums of the values of elements

THEOREM MapThenSumSetNat ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_), \A e \in A : value(e) \in Nat
    PROVE  MapThenSumSet(value, A) \in Nat

THEOREM MapThenSumSetInt ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_), \A e \in A : value(e) \in Int
    PROVE  MapThenSumSet(value, A) \in Int

THEOREM MapThenSumSetEmpty == ASSUME NEW value(_) PROVE MapThenSumSet(value, {}) = 0

THEOREM MapThenSumSetNonempty ==
    ASSUME NEW A, IsFiniteSet(A), NEW e \in A, NEW value(_), \A d \in A : value(d) \in Int
    PROVE  MapThenSumSet(value, A) = value(e) + MapThenSumSet(value, A \ {e})

THEOREM MapThenSumSetAddElement ==
    ASSUME NEW A, IsFiniteSet(A), NEW e, e \notin A,
           NEW value(_), \A d \in A \cup {e} : value(d) \in Int
    PROVE  MapThenSumSet(value, A \cup {e}) = value(e) + MapThenSumSet(value, A)

THEOREM MapThenSumSetDisjointUnion ==
    ASSUME NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), A \cap B = {},
           NEW value(_), \A e \in A \cup B : value(e) \in Int
    PROVE  MapThenSumSet(value, A \cup B) = MapThenSumSet(value, A) + MapThenSumSet(value, B)

THEOREM MapThenSumSetNatSubset ==
    ASSUME NEW A, IsFiniteSet(A), NEW B \in SUBSET A, NEW value(_), \A e \in A : value(e) \in Nat
    PROVE  MapThenSumSet(value, B) <= MapThenSumSet(value, A)

THEOREM MapThenSumSetZero ==
    ASSUME NEW A, IsFiniteSet(A), NEW value(_), \A e \in A : value(e) \in Nat
    PROVE  MapThenSumSet(value, A) = 0 <=> \A e \in A : value(e) = 0

THEOREM MapThenSumSetMonotonic ==
    ASSUME NEW A, IsFiniteSet(A), NEW low(_), \A e \in A : low(e) \in Int,
           NEW high(_), \A e \in A : high(e) \in Int, \A e \in A : low(e) <= high(e)
    PROVE  MapThenSumSet(low, A) <= MapThenSumSet(high, A)

THEOREM MapThenSumSetStrictlyMonotonic ==
    ASSUME NEW A, IsFiniteSet(A), NEW low(_), \A e \in A : low(e) \in Int,
           NEW high(_), \A e \in A : high(e) \in Int, \A e \in A : low(e) <= high(e),
           NEW d \in A, low(d) < high(d)
    PROVE  MapThenSumSet(low, A) < MapThenSumSet(high, A)

\* Sums of sets of numbers

THEOREM SumSetNat == ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE SumSet(A) \in Nat

THEOREM SumSetInt == ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE SumSet(A) \in Int

THEOREM SumSetEmpty == SumSet({}) = 0

THEOREM SumSetNonempty ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in A PROVE SumSet(A) = n + SumSet(A \ {n})

THEOREM SumSetAddElement ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in Int \ A
    PROVE  SumSet(A \cup {n}) = n + SumSet(A)

THEOREM SumSetDisjointUnion ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW B \in SUBSET Int, IsFiniteSet(B), A \cap B = {}
    PROVE  SumSet(A \cup B) = SumSet(A) + SumSet(B)

THEOREM SumSetNatSubset ==
    ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A), NEW B \in SUBSET A PROVE SumSet(B) <= SumSet(A)

THEOREM SumSetNatZero ==
    ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE SumSet(A) = 0 <=> A \subseteq {0}

\* Products of sets of numbers

THEOREM ProductSetNat == ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE ProductSet(A) \in Nat

THEOREM ProductSetInt == ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE ProductSet(A) \in Int

THEOREM ProductSetEmpty == ProductSet({}) = 1

THEOREM ProductSetNonempty ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in A
    PROVE  ProductSet(A) = n * ProductSet(A \ {n})

THEOREM ProductSetAddElement ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW n \in Int \ A
    PROVE  ProductSet(A \cup {n}) = n * ProductSet(A)

THEOREM ProductSetDisjointUnion ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A), NEW B \in SUBSET Int, IsFiniteSet(B), A \cap B = {}
    PROVE  ProductSet(A \cup B) = ProductSet(A) * ProductSet(B)

THEOREM ProductSetNatOne ==
    ASSUME NEW A \in SUBSET Nat, IsFiniteSet(A) PROVE ProductSet(A) = 1 <=> A \subseteq {1}

THEOREM ProductSetZero ==
    ASSUME NEW A \in SUBSET Int, IsFiniteSet(A) PROVE ProductSet(A) = 0 <=> 0 \in A

\* Extrema

THEOREM MaxInt ==
    ASSUME NEW A \in SUBSET Int, NEW top \in A, \A n \in A : top >= n PROVE Max(A) = top

THEOREM MinInt ==
    ASSUME NEW A \in SUBSET Int, NEW bottom \in A, \A n \in A : bottom <= n PROVE Min(A) = bottom

THEOREM MaxInterval == ASSUME NEW lo \in Int, NEW hi \in Int, lo <= hi PROVE Max(lo .. hi) = hi

THEOREM MinInterval == ASSUME NEW lo \in Int, NEW hi \in Int, lo <= hi PROVE Min(lo .. hi) = lo

THEOREM MaxIntBounded ==
    ASSUME NEW A \in SUBSET Int, A # {}, NEW bound \in Int, \A n \in A : bound >= n
    PROVE  Max(A) \in A /\ \A n \in A : Max(A) >= n

THEOREM MinIntBounded ==
    ASSUME NEW A \in SUBSET Int, A # {}, NEW bound \in Int, \A n \in A : bound <= n
    PROVE  Min(A) \in A /\ \A n \in A : Min(A) <= n

THEOREM MaxIntFinite ==
    ASSUME NEW A \in SUBSET Int, A # {}, IsFiniteSet(A)
    PROVE  Max(A) \in A /\ \A n \in A : Max(A) >= n

THEOREM MinIntFinite ==
    ASSUME NEW A \in SUBSET Int, A # {}, IsFiniteSet(A)
    PROVE  Min(A) \in A /\ \A n \in A : Min(A) <= n

THEOREM MinNat ==
    ASSUME NEW A \in SUBSET Nat, A # {} PROVE Min(A) \in A /\ \A n \in A : Min(A) <= n

\* Majorities

THEOREM SupersetOfMajorityIsMajority ==
    ASSUME NEW All, IsFiniteSet(All), NEW A \in SUBSET All, NEW B \in SUBSET All, A \subseteq B,
           2 * Cardinality(A) > Cardinality(All)
    PROVE  2 * Cardinality(B) > Cardinality(All)

THEOREM ProductSetNatSubset ==
    ASSUME NEW A \in SUBSET (Nat \ {0}), IsFiniteSet(A), NEW B \in SUBSET A
    PROVE  ProductSet(B) <= ProductSet(A)
====
