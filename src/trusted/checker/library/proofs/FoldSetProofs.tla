---- MODULE FoldSetProofs ----
\* The laws of FoldSet, as cases of those of MapThenFoldSet.
EXTENDS FiniteSetsExtTheorems, FoldsTheorems, FiniteSetTheorems

THEOREM Of_FoldSetEmpty == ASSUME NEW join(_, _), NEW start PROVE FoldSet(join, start, {}) = start
BY MapThenFoldSetEmpty DEF FoldSet

THEOREM Of_FoldSetNonempty ==
    ASSUME NEW join(_, _), NEW start, NEW A, A # {}, IsFiniteSet(A)
    PROVE  \E e \in A : FoldSet(join, start, A) = join(e, FoldSet(join, start, A \ {e}))
<1> WITNESS (CHOOSE e \in A : TRUE) \in A
<1> QED BY MapThenFoldSetNonempty DEF FoldSet

THEOREM Of_FoldSetType ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW A \in SUBSET V, IsFiniteSet(A),
           \A a, b \in V : join(a, b) \in V
    PROVE  FoldSet(join, start, A) \in V
BY MapThenFoldSetType DEF FoldSet

THEOREM Of_FoldSetAC ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V,
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A \in SUBSET V, IsFiniteSet(A), NEW e \in A
    PROVE  FoldSet(join, start, A) = join(e, FoldSet(join, start, A \ {e}))
BY MapThenFoldSetAC DEF FoldSet

THEOREM Of_FoldSetACAddElement ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V,
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A \in SUBSET V, IsFiniteSet(A), NEW e \in V \ A
    PROVE  FoldSet(join, start, A \cup {e}) = join(e, FoldSet(join, start, A))
<1>1. IsFiniteSet(A \cup {e}) /\ (A \cup {e}) \ {e} = A BY FS_AddElement
<1> QED BY <1>1, Of_FoldSetAC

THEOREM Of_FoldSetDisjointUnion ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V,
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           \A a \in V : join(start, a) = a,
           NEW A \in SUBSET V, IsFiniteSet(A), NEW B \in SUBSET V, IsFiniteSet(B), A \cap B = {}
    PROVE  FoldSet(join, start, A \cup B) = join(FoldSet(join, start, A), FoldSet(join, start, B))
BY MapThenFoldSetDisjointUnion DEF FoldSet
====
