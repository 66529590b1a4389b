---- MODULE FoldRecursionProofs ----
\* The recursion that defines MapThenFoldSet has one solution, and what follows for any operator.
EXTENDS FoldsTheorems, FiniteSetTheorems

\* If the equation holds of the proper subsets of B, the recursion on B has just one solution.
THEOREM Of_MapThenFoldSetDef ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_), NEW A, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X
    PROVE  MapThenFoldSet(join, start, value, pick, A) =
               IF A = {} THEN start
               ELSE LET e == pick(A)
                    IN  join(value(e), MapThenFoldSet(join, start, value, pick, A \ {e}))
<1> DEFINE Fold(B) == MapThenFoldSet(join, start, value, pick, B)
           Unfolded(B) == IF B = {} THEN start ELSE join(value(pick(B)), Fold(B \ {pick(B)}))
           Next(f, B) == IF B = {} THEN start ELSE join(value(pick(B)), f[B \ {pick(B)}])
           Solves(f, B) == f = [C \in SUBSET B |-> Next(f, C)]
           P(B) == Fold(B) = Unfolded(B)
<1> HIDE DEF Fold, Unfolded, Next, Solves
<1>1. ASSUME NEW B \in SUBSET A, B # {} PROVE B \ {pick(B)} \in (SUBSET B) \ {B} BY <1>1
<1>2. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : P(C) PROVE P(B)
  <2> DEFINE known == [C \in SUBSET B |-> Unfolded(C)]
             fold == CHOOSE f : Solves(f, B)
             Q(C) == fold[C] = known[C]
  <2>1. \A C \in SUBSET B : Next(known, C) = Unfolded(C) BY <1>1, <1>2 DEF Next, Unfolded
  <2>2. Solves(known, B) BY <2>1 DEF Solves
  <2>3. Fold(B) = fold[B] BY DEF Fold, MapThenFoldSet, Solves, Next
  <2> HIDE DEF known
  <2>4. Solves(fold, B) BY <2>2
  <2> HIDE DEF fold
  <2>5. ASSUME NEW C \in SUBSET B, \A D \in (SUBSET C) \ {C} : Q(D) PROVE Q(C)
    <3>1. Next(fold, C) = Next(known, C) BY <1>1, <2>5 DEF Next
    <3> QED BY <2>2, <2>4, <3>1 DEF Solves
  <2> HIDE DEF Q
  <2>6. Q(B) BY <2>5, FS_Subset, FS_WFInduction
  <2> QED BY <2>3, <2>6 DEF Q, known
<1> HIDE DEF P
<1>3. P(A) BY <1>2, FS_WFInduction
<1> QED BY <1>3 DEF P, Fold, Unfolded

THEOREM Of_MapThenFoldSetEmpty ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_)
    PROVE  MapThenFoldSet(join, start, value, pick, {}) = start
BY FS_EmptySet, Of_MapThenFoldSetDef

THEOREM Of_MapThenFoldSetNonempty ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_), NEW A, A # {}, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X
    PROVE  MapThenFoldSet(join, start, value, pick, A) =
               LET e == pick(A) IN join(value(e), MapThenFoldSet(join, start, value, pick, A \ {e}))
BY Of_MapThenFoldSetDef

\* The recursion, on each subset.
LEMMA Unfold ==
    ASSUME NEW join(_, _), NEW start, NEW value(_), NEW pick(_), NEW A, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X, NEW B \in SUBSET A, B # {}
    PROVE  MapThenFoldSet(join, start, value, pick, B) =
               join(value(pick(B)), MapThenFoldSet(join, start, value, pick, B \ {pick(B)}))
BY FS_Subset, Of_MapThenFoldSetNonempty

THEOREM Of_MapThenFoldSetType ==
    ASSUME NEW A, IsFiniteSet(A), NEW V, NEW join(_, _), NEW start \in V, NEW value(_), NEW pick(_),
           \A a, b \in V : join(a, b) \in V,
           \A e \in A : value(e) \in V,
           \A X \in SUBSET A : X # {} => pick(X) \in X
    PROVE  MapThenFoldSet(join, start, value, pick, A) \in V
<1> DEFINE P(B) == MapThenFoldSet(join, start, value, pick, B) \in V
<1>1. P({}) BY Of_MapThenFoldSetEmpty
<1>2. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : P(C), B # {} PROVE P(B)
  <2>1. pick(B) \in B /\ P(B \ {pick(B)}) BY <1>2
  <2> QED BY <1>2, <2>1, Unfold
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_WFInduction
<1> QED BY <1>3 DEF P

THEOREM Of_MapThenFoldSetEqual ==
    ASSUME NEW join(_, _), NEW start, NEW pick(_), NEW A, IsFiniteSet(A),
           \A X \in SUBSET A : X # {} => pick(X) \in X,
           NEW value(_), NEW other(_), \A e \in A : value(e) = other(e)
    PROVE  MapThenFoldSet(join, start, value, pick, A) = MapThenFoldSet(join, start, other, pick, A)
<1> DEFINE P(B) == MapThenFoldSet(join, start, value, pick, B) =
                       MapThenFoldSet(join, start, other, pick, B)
<1>1. P({}) BY Of_MapThenFoldSetEmpty
<1>2. ASSUME NEW B \in SUBSET A, \A C \in (SUBSET B) \ {B} : P(C), B # {} PROVE P(B)
  <2>1. pick(B) \in B /\ P(B \ {pick(B)}) BY <1>2
  <2> QED BY <1>2, <2>1, Unfold
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_WFInduction
<1> QED BY <1>3 DEF P

THEOREM Of_MapThenFoldSetBijection ==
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
<1> DEFINE Image(C) == {rename(e) : e \in C}
           P(C) == MapThenFoldSet(join, start, valueA, pickA, C) =
                       MapThenFoldSet(join, start, valueB, pickB, Image(C))
<1>1. P({}) BY Image({}) = {}, Of_MapThenFoldSetEmpty
<1>2. ASSUME NEW C \in SUBSET A, \A D \in (SUBSET C) \ {C} : P(D), C # {} PROVE P(C)
  <2>1. pickA(C) \in C /\ rename(pickA(C)) = pickB(Image(C)) BY <1>2
  <2>2. Image(C) \in SUBSET B /\ Image(C) # {} BY <1>2
  <2>3. Image(C \ {pickA(C)}) = Image(C) \ {rename(pickA(C))} BY <2>1
  <2> HIDE DEF Image
  <2>4. P(C \ {pickA(C)}) BY <1>2, <2>1
  <2> QED BY <2>1, <2>2, <2>3, <2>4, Unfold
<1> HIDE DEF P
<1>3. P(A) BY <1>1, <1>2, FS_WFInduction
<1> QED BY <1>3, Image(A) = B DEF P
====
