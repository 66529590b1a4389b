---------------------- MODULE SequenceFoldRightProofs -----------------------
(* Proofs for SequencesExtTheorems: FoldRight, which takes the least position off first. *)
EXTENDS SequencesExtTheorems, FiniteSetTheorems, FiniteSetsExtTheorems, FoldsTheorems

LEMMA MinChooses ==
  ASSUME NEW m \in Nat, NEW n \in Int
  PROVE  IsFiniteSet(m .. n) /\ \A K \in SUBSET (m .. n) : K # {} => Min(K) \in K
<1>1. \A K \in SUBSET (m .. n) : K \in SUBSET Nat OBVIOUS
<1> QED BY <1>1, MinNat, FS_Interval

LEMMA MinShifts == ASSUME NEW K \in SUBSET Nat, K # {} PROVE Min(K) + 1 = Min({k + 1 : k \in K})
<1> DEFINE L == {k + 1 : k \in K}
<1>1. L \in SUBSET Int /\ Min(K) + 1 \in L /\ \A l \in L : Min(K) + 1 <= l BY MinNat
<1> HIDE DEF L
<1>2. Min(L) = Min(K) + 1 BY <1>1, MinInt
<1> QED BY <1>2 DEF L

\* Moving every element up one position leaves the fold as it is.
LEMMA FoldShifts ==
  ASSUME NEW F(_, _), NEW start, NEW n \in Nat, NEW p, NEW q, \A k \in 1 .. n - 1 : p[k] = q[k + 1]
  PROVE  MapThenFoldSet(F, start, LAMBDA k : p[k], LAMBDA K : Min(K), 1 .. n - 1) =
           MapThenFoldSet(F, start, LAMBDA k : q[k], LAMBDA K : Min(K), 2 .. n)
<1> DEFINE Next(k) == k + 1
           from == 1 .. n - 1
           to == 2 .. n
<1>1. IsFiniteSet(from) /\ \A K \in SUBSET from : K # {} => Min(K) \in K BY MinChooses
<1>2. IsFiniteSet(to) /\ \A K \in SUBSET to : K # {} => Min(K) \in K BY MinChooses
<1>3. \A k \in from : Next(k) \in to OBVIOUS
<1>4. \A l \in to : \E k \in from : Next(k) = l OBVIOUS
<1>5. \A k, l \in from : Next(k) = Next(l) => k = l OBVIOUS
<1>6. \A k \in from : p[k] = q[Next(k)] OBVIOUS
<1>7. \A K \in SUBSET from : K # {} => Next(Min(K)) = Min({Next(k) : k \in K}) BY MinShifts
<1> QED BY ONLY <1>1, <1>2, <1>3, <1>4, <1>5, <1>6, <1>7, MapThenFoldSetBijection

THEOREM Of_FoldRightEmpty == ASSUME NEW F(_, _), NEW start PROVE FoldRight(F, <<>>, start) = start
<1>1. DOMAIN <<>> = {} OBVIOUS
<1> QED BY <1>1, MapThenFoldSetEmpty DEF FoldRight

THEOREM Of_FoldRightNonempty ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), q # <<>>
  PROVE  FoldRight(F, q, start) = F(Head(q), FoldRight(F, Tail(q), start))
<1> DEFINE n == Len(q)
           Fold(p, K) == MapThenFoldSet(F, start, LAMBDA k : p[k], LAMBDA L : Min(L), K)
<1>1. n \in Nat /\ n - 1 \in Nat /\ 1 .. n # {} /\ (1 .. n) \ {1} = 2 .. n OBVIOUS
<1>2. Min(1 .. n) = 1 BY MinInterval
<1>3. Fold(q, 1 .. n) = F(q[1], Fold(q, 2 .. n)) BY <1>1, <1>2, MinChooses, MapThenFoldSetNonempty
<1>4. \A k \in 1 .. n - 1 : Tail(q)[k] = q[k + 1] OBVIOUS
<1>5. Fold(Tail(q), 1 .. n - 1) = Fold(q, 2 .. n) BY <1>1, <1>4, FoldShifts
<1>6. DOMAIN q = 1 .. n /\ DOMAIN Tail(q) = 1 .. n - 1 OBVIOUS
<1> QED BY <1>3, <1>5, <1>6 DEF FoldRight

THEOREM Of_FoldRightRecursion ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldRight(F, q, start) = IF q = <<>> THEN start
                                              ELSE F(Head(q), FoldRight(F, Tail(q), start))
BY Of_FoldRightEmpty, Of_FoldRightNonempty

THEOREM Of_FoldRightCons ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  FoldRight(F, Cons(v, q), start) = F(v, FoldRight(F, q, start))
BY ConsProperties, Of_FoldRightNonempty

THEOREM Of_FoldRightType ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, NEW q \in Seq(A), \A a, b \in A : F(a, b) \in A
  PROVE  FoldRight(F, q, start) \in A
<1> DEFINE Typed(p) == FoldRight(F, p, start) \in A
<1>1. Typed(<<>>) BY Of_FoldRightEmpty
<1>2. \A p \in Seq(A), v \in A : Typed(p) => Typed(Cons(v, p)) BY Of_FoldRightCons
<1> HIDE DEF Typed
<1>3. \A p \in Seq(A) : Typed(p) BY <1>1, <1>2, SequencesInductionCons
<1> QED BY <1>3 DEF Typed

THEOREM Of_FoldRightConcat ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, \A a, b \in A : F(a, b) \in A,
         \A a, b, c \in A : F(a, F(b, c)) = F(F(a, b), c), \A a \in A : F(start, a) = a,
         NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  FoldRight(F, p \o q, start) = F(FoldRight(F, p, start), FoldRight(F, q, start))
<1> DEFINE Fold(r) == FoldRight(F, r, start)
           Splits(r) == Fold(r \o q) = F(Fold(r), Fold(q))
<1>1. \A r \in Seq(A) : Fold(r) \in A BY Of_FoldRightType
<1>2. Splits(<<>>) BY <1>1, <<>> \o q = q, Of_FoldRightEmpty
<1>3. ASSUME NEW r \in Seq(A), NEW v \in A, Splits(r) PROVE Splits(Cons(v, r))
  <2>1. r \o q \in Seq(A) /\ Cons(v, r) \o q = Cons(v, r \o q) BY DEF Cons
  <2>2. Fold(Cons(v, r) \o q) = F(v, Fold(r \o q)) BY <2>1, Of_FoldRightCons
  <2>3. Fold(Cons(v, r)) = F(v, Fold(r)) BY Of_FoldRightCons
  <2> QED BY <1>1, <1>3, <2>2, <2>3
<1> HIDE DEF Splits
<1>4. \A r \in Seq(A) : Splits(r) BY <1>2, <1>3, SequencesInductionCons
<1> QED BY <1>4 DEF Splits

THEOREM Of_FoldRightDomainIsMFS ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldRightDomain(F, q, start) =
           MapThenFoldSet(F, start, LAMBDA k : k, LAMBDA K : Min(K), 1 .. Len(q))
<1> DEFINE id == [k \in DOMAIN q |-> k]
<1>1. Len(q) \in Nat /\ DOMAIN id = 1 .. Len(q) /\ \A k \in 1 .. Len(q) : id[k] = k OBVIOUS
<1>2. FoldRightDomain(F, q, start) = FoldRight(F, id, start) BY DEF FoldRightDomain
<1> HIDE DEF id
<1> QED BY <1>1, <1>2, MinChooses, MapThenFoldSetEqual DEF FoldRight
=============================================================================
