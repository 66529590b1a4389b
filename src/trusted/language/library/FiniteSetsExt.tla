---- MODULE FiniteSetsExt ----
\* More operators on finite sets: folds, sums, products, extrema and selections.
\* FiniteSetsExtTheorems has their laws.
EXTENDS Integers, FiniteSets, Folds, Functions

\* The order of the elements is fixed, but not specified.
FoldSet(combine(_, _), start, A) ==
    MapThenFoldSet(combine, start, LAMBDA e : e, LAMBDA B : CHOOSE e \in B : TRUE, A)

ReduceSet(combine(_, _), A, start) == FoldSet(combine, start, A)

SumSet(A) == FoldSet(+, 0, A)

ProductSet(A) == FoldSet(LAMBDA m, n : m * n, 1, A)

\* Each element counts, even if another has the same value.
MapThenSumSet(value(_), A) == MapThenFoldSet(+, 0, value, LAMBDA B : CHOOSE e \in B : TRUE, A)

FlattenSet(family) == UNION family

SymDiff(X, Y) == (X \ Y) \cup (Y \ X)

\* How many elements pass the test.
Quantify(A, Test(_)) == Cardinality({e \in A : Test(e)})

kSubset(size, A) == {B \in SUBSET A : Cardinality(B) = size}

Max(A) == CHOOSE top \in A : \A n \in A : top >= n

Min(A) == CHOOSE bottom \in A : \A n \in A : bottom <= n

\* The sets that come of taking one element from each member of the family.
Choices(family) ==
    LET Selectors(F) == {select \in [F -> UNION F] : \A A \in F : select[A] \in A}
    IN  {Range(select) : select \in Selectors(family)}

\* The element that passes the test, if just one does.
ChooseUnique(A, Test(_)) == CHOOSE e \in A : Test(e) /\ \A d \in A : Test(d) => d = e
====
