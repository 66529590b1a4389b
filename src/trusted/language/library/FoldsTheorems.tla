---- MODULE FoldsTheorems ----
\* The laws of MapThenFoldSet over a finite set, where `pick` gives an element of each nonempty
\* subset. The proofs are in proofs/library.
EXTENDS Folds, FiniteSets

\* The recursion has a solution, so it may be unfolded.
THEOREM MapThenFoldSetDef ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_), NEW A, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X
    PROVE  MapThenFoldSet(join, start, value, pick, A) =
               IF A = {} THEN start
               ELSE LET e == pick(A)
                    IN  join(value(e), MapThenFoldSet(join, start, value, pick, A \ {e}))

THEOREM MapThenFoldSetEmpty ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_)
    PROVE  MapThenFoldSet(join, start, value, pick, {}) = start

THEOREM MapThenFoldSetNonempty ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_), NEW A, A # {}, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X
    PROVE  MapThenFoldSet(join, start, value, pick, A) =
               LET e == pick(A) IN join(value(e), MapThenFoldSet(join, start, value, pick, A \ {e}))

THEOREM MapThenFoldSetType ==
    ASSUME NEW A, IsFiniteSet(A), NEW V, NEW join(_, _), NEW start \in V, NEW value(_), NEW pick(_),
           \A a, b \in V : join(a, b) \in V,
           \A e \in A : value(e) \in V,
           \A X \in SUBSET A : X # {} => pick(X) \in X
    PROVE  MapThenFoldSet(join, start, value, pick, A) \in V

\* Only the values on the set matter.
THEOREM MapThenFoldSetEqual ==
    ASSUME NEW join(_, _), NEW start, NEW pick(_), NEW A, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X,
           NEW value(_), NEW other(_), \A e \in A : value(e) = other(e)
    PROVE  MapThenFoldSet(join, start, value, pick, A) = MapThenFoldSet(join, start, other, pick, A)

\* The elements may be renamed, if that keeps their values and their order.
THEOREM MapThenFoldSetBijection ==
    ASSUME NEW join(_, _), NEW start,
           NEW A, IsFiniteSet(A), NEW valueA(_), NEW pickA(_),
           \A X \in SUBSET A : X # {} => pickA(X) \in X,
           NEW B, IsFiniteSet(B), NEW valueB(_), NEW pickB(_),
           \A X \in SUBSET B : X # {} => pickB(X) \in X,
           NEW rename(_), \A e \in A : rename(e) \in B, \A b \in B : \E e \in A : rename(e) = b,
           \A d, e \in A : rename(d) = rename(e) => d = e,
           \A e \in A : valueA(e) = valueB(rename(e)),
           \A X \in SUBSET A : X # {} => rename(pickA(X)) = pickB({rename(e) : e \in X})
    PROVE  MapThenFoldSet(join, start, valueA, pickA, A) =
               MapThenFoldSet(join, start, valueB, pickB, B)

\* If `join` is associative and commutative, any element may come first.
THEOREM MapThenFoldSetAC ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW value(_),
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A, IsFiniteSet(A), NEW e \in A,
           NEW pick(_), \A X \in SUBSET A : X # {} => pick(X) \in X, \A d \in A : value(d) \in V
    PROVE  MapThenFoldSet(join, start, value, pick, A) =
               join(value(e), MapThenFoldSet(join, start, value, pick, A \ {e}))

THEOREM MapThenFoldSetDisjointUnion ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW value(_),
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           \A a \in V : join(start, a) = a,
           NEW A, IsFiniteSet(A), NEW B, IsFiniteSet(B), A \cap B = {},
           NEW pick(_), \A X \in SUBSET (A \cup B) : X # {} => pick(X) \in X,
           \A e \in A \cup B : value(e) \in V
    PROVE  MapThenFoldSet(join, start, value, pick, A \cup B) =
               join(MapThenFoldSet(join, start, value, pick, A),
                    MapThenFoldSet(join, start, value, pick, B))

THEOREM MapThenFoldSetACAddElement ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW value(_),
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A, IsFiniteSet(A), NEW e, e \notin A,
           NEW pick(_), \A X \in SUBSET (A \cup {e}) : X # {} => pick(X) \in X,
           \A d \in A \cup {e} : value(d) \in V
    PROVE  MapThenFoldSet(join, start, value, pick, A \cup {e}) =
               join(value(e), MapThenFoldSet(join, start, value, pick, A))
====
