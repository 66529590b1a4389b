---- MODULE FoldOrderProofs ----
\* With an associative and commutative operator, the order of a fold does not matter.
EXTENDS FoldsTheorems, FiniteSetTheorems

THEOREM Of_MapThenFoldSetAC ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW value(_),
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A, IsFiniteSet(A), NEW e \in A,
           NEW pick(_), \A X \in SUBSET A : X # {} => pick(X) \in X, \A d \in A : value(d) \in V
    PROVE  MapThenFoldSet(join, start, value, pick, A) =
               join(value(e), MapThenFoldSet(join, start, value, pick, A \ {e}))
<1> DEFINE Fold(B) == MapThenFoldSet(join, start, value, pick, B)
           P(B) == \A d \in B : Fold(B) = join(value(d), Fold(B \ {d}))
<1>1. ASSUME NEW B \in SUBSET A
      PROVE  Fold(B) \in V /\ (B # {} => Fold(B) = join(value(pick(B)), Fold(B \ {pick(B)})))
  <2>1. IsFiniteSet(B) BY FS_Subset
  <2>2. \A d \in B : value(d) \in V OBVIOUS
  <2>3. \A X \in SUBSET B : X # {} => pick(X) \in X OBVIOUS
  <2>4. Fold(B) \in V BY <2>1, <2>2, <2>3, MapThenFoldSetType
  <2> QED BY ONLY <2>1, <2>3, <2>4, MapThenFoldSetNonempty
<1> HIDE DEF Fold
<1>2. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : P(C) PROVE P(B)
  <2> TAKE d \in B
  <2>1. PICK p \in B : Fold(B) = join(value(p), Fold(B \ {p})) BY <1>1
  <2>2. CASE p # d
    <3> DEFINE rest == Fold(B \ {p, d})
    <3>1. Fold(B \ {p}) = join(value(d), rest) BY <1>2, <2>2, (B \ {p}) \ {d} = B \ {p, d}
    <3>2. Fold(B \ {d}) = join(value(p), rest) BY <1>2, <2>2, (B \ {d}) \ {p} = B \ {p, d}
    <3>3. rest \in V /\ value(p) \in V /\ value(d) \in V BY <1>1
    <3>4. join(value(p), join(value(d), rest)) = join(value(d), join(value(p), rest)) BY <3>3
    <3> QED BY <2>1, <3>1, <3>2, <3>4
  <2> QED BY <2>1, <2>2
<1> HIDE DEF P
<1>3. P(A) BY <1>2, FS_WFInduction
<1> QED BY <1>3 DEF P, Fold

THEOREM Of_MapThenFoldSetDisjointUnion ==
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
<1> DEFINE Fold(C) == MapThenFoldSet(join, start, value, pick, C)
           P(C) == Fold(C \cup B) = join(Fold(C), Fold(B))
<1>1. ASSUME NEW C \in SUBSET (A \cup B)
      PROVE  Fold(C) \in V /\ \A e \in C : Fold(C) = join(value(e), Fold(C \ {e}))
  <2>1. IsFiniteSet(C) BY FS_Union, FS_Subset
  <2>2. \A e \in C : value(e) \in V OBVIOUS
  <2>3. \A X \in SUBSET C : X # {} => pick(X) \in X OBVIOUS
  <2>4. Fold(C) \in V BY <2>1, <2>2, <2>3, MapThenFoldSetType
  <2> QED BY <2>1, <2>2, <2>3, <2>4, Of_MapThenFoldSetAC
<1>2. Fold({}) = start BY MapThenFoldSetEmpty
<1> HIDE DEF Fold
<1>3. P({}) BY <1>1, <1>2, {} \cup B = B
<1>4. ASSUME NEW C \in SUBSET A, P(C), NEW e \in A \ C PROVE P(C \cup {e})
  <2>1. Fold(C \cup {e}) = join(value(e), Fold(C)) BY <1>1, (C \cup {e}) \ {e} = C
  <2>2. Fold(C \cup {e} \cup B) = join(value(e), Fold(C \cup B))
    BY <1>1, (C \cup {e} \cup B) \ {e} = C \cup B
  <2>3. value(e) \in V /\ Fold(C) \in V /\ Fold(B) \in V BY <1>1
  <2> QED BY <1>4, <2>1, <2>2, <2>3
<1> HIDE DEF P
<1>5. P(A) BY <1>3, <1>4, FS_Induction
<1> QED BY <1>5 DEF P, Fold

THEOREM Of_MapThenFoldSetACAddElement ==
    ASSUME NEW V, NEW join(_, _), NEW start \in V, NEW value(_),
           \A a, b \in V : join(a, b) \in V, \A a, b \in V : join(a, b) = join(b, a),
           \A a, b, c \in V : join(a, join(b, c)) = join(join(a, b), c),
           NEW A, IsFiniteSet(A), NEW e, e \notin A,
           NEW pick(_), \A X \in SUBSET (A \cup {e}) : X # {} => pick(X) \in X,
           \A d \in A \cup {e} : value(d) \in V
    PROVE  MapThenFoldSet(join, start, value, pick, A \cup {e}) =
               join(value(e), MapThenFoldSet(join, start, value, pick, A))
<1>1. IsFiniteSet(A \cup {e}) /\ (A \cup {e}) \ {e} = A BY FS_AddElement
<1> QED BY <1>1, MapThenFoldSetAC
====
