----------------------- MODULE SequenceFoldLeftProofs -----------------------
(* Proofs for SequencesExtTheorems: FoldLeft, which takes the greatest position off first. *)
EXTENDS SequencesExtTheorems, SequenceTheorems, FiniteSetTheorems, FiniteSetsExtTheorems,
        FoldsTheorems

LEMMA MaxChooses ==
  ASSUME NEW n \in Nat
  PROVE  IsFiniteSet(1 .. n) /\ \A K \in SUBSET (1 .. n) : K # {} => Max(K) \in K
<1>1. ASSUME NEW K \in SUBSET (1 .. n), K # {} PROVE Max(K) \in K
  <2>1. K \in SUBSET Int /\ n \in Int /\ \A k \in K : n >= k OBVIOUS
  <2> QED BY <1>1, <2>1, MaxIntBounded
<1> QED BY <1>1, FS_Interval

THEOREM Of_FoldLeftEmpty == ASSUME NEW F(_, _), NEW start PROVE FoldLeft(F, start, <<>>) = start
<1>1. DOMAIN <<>> = {} OBVIOUS
<1> QED BY <1>1, MapThenFoldSetEmpty DEF FoldLeft

THEOREM Of_FoldLeftNonempty ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), q # <<>>
  PROVE  FoldLeft(F, start, q) = F(FoldLeft(F, start, Front(q)), Last(q))
<1> DEFINE n == Len(q)
           Fold(p, K) ==
             MapThenFoldSet(LAMBDA v, acc : F(acc, v), start, LAMBDA k : p[k], LAMBDA L : Max(L), K)
<1>1. n \in Nat /\ n - 1 \in Nat /\ 1 .. n # {} /\ (1 .. n) \ {n} = 1 .. n - 1 OBVIOUS
<1>2. Max(1 .. n) = n BY MaxInterval
<1>3. Fold(q, 1 .. n) = F(Fold(q, 1 .. n - 1), q[n])
  BY <1>1, <1>2, MaxChooses, MapThenFoldSetNonempty
<1>4. DOMAIN Front(q) = 1 .. n - 1 /\ \A k \in 1 .. n - 1 : q[k] = Front(q)[k] BY DEF Front
<1>5. Fold(q, 1 .. n - 1) = Fold(Front(q), 1 .. n - 1)
  BY <1>1, <1>4, MaxChooses, MapThenFoldSetEqual
<1> QED BY <1>3, <1>4, <1>5 DEF FoldLeft, Last

THEOREM Of_FoldLeftRecursion ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldLeft(F, start, q) = IF q = <<>> THEN start
                                             ELSE F(FoldLeft(F, start, Front(q)), Last(q))
BY Of_FoldLeftEmpty, Of_FoldLeftNonempty

THEOREM Of_FoldLeftAppend ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  FoldLeft(F, start, Append(q, v)) = F(FoldLeft(F, start, q), v)
<1>1. Append(q, v) \in Seq(A) /\ Append(q, v) # <<>> OBVIOUS
<1> QED BY <1>1, FrontLastAppend, Of_FoldLeftNonempty

THEOREM Of_FoldLeftType ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, NEW q \in Seq(A), \A a, b \in A : F(a, b) \in A
  PROVE  FoldLeft(F, start, q) \in A
<1> DEFINE Typed(p) == FoldLeft(F, start, p) \in A
<1>1. Typed(<<>>) BY Of_FoldLeftEmpty
<1>2. \A p \in Seq(A), v \in A : Typed(p) => Typed(Append(p, v)) BY Of_FoldLeftAppend
<1> HIDE DEF Typed
<1>3. \A p \in Seq(A) : Typed(p) BY <1>1, <1>2, SequencesInductionAppend
<1> QED BY <1>3 DEF Typed

THEOREM Of_FoldLeftConcat ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, \A a, b \in A : F(a, b) \in A,
         \A a, b, c \in A : F(a, F(b, c)) = F(F(a, b), c), \A a \in A : F(a, start) = a,
         NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  FoldLeft(F, start, p \o q) = F(FoldLeft(F, start, p), FoldLeft(F, start, q))
<1> DEFINE Fold(r) == FoldLeft(F, start, r)
           Splits(r) == Fold(p \o r) = F(Fold(p), Fold(r))
<1>1. \A r \in Seq(A) : Fold(r) \in A BY Of_FoldLeftType
<1>2. Splits(<<>>) BY <1>1, p \o <<>> = p, Of_FoldLeftEmpty
<1>3. ASSUME NEW r \in Seq(A), NEW v \in A, Splits(r) PROVE Splits(Append(r, v))
  <2>1. p \o r \in Seq(A) /\ p \o Append(r, v) = Append(p \o r, v) OBVIOUS
  <2>2. Fold(p \o Append(r, v)) = F(Fold(p \o r), v) BY <2>1, Of_FoldLeftAppend
  <2>3. Fold(Append(r, v)) = F(Fold(r), v) BY Of_FoldLeftAppend
  <2> QED BY <1>1, <1>3, <2>2, <2>3
<1> HIDE DEF Splits
<1>4. \A r \in Seq(A) : Splits(r) BY <1>2, <1>3, SequencesInductionAppend
<1> QED BY <1>4 DEF Splits

THEOREM Of_FoldLeftDomainIsMFS ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldLeftDomain(F, start, q) =
           MapThenFoldSet(LAMBDA k, acc : F(acc, k), start, LAMBDA k : k, LAMBDA K : Max(K),
                          1 .. Len(q))
<1> DEFINE id == [k \in DOMAIN q |-> k]
<1>1. Len(q) \in Nat /\ DOMAIN id = 1 .. Len(q) /\ \A k \in 1 .. Len(q) : id[k] = k OBVIOUS
<1>2. FoldLeftDomain(F, start, q) = FoldLeft(F, start, id) BY DEF FoldLeftDomain
<1> HIDE DEF id
<1> QED BY <1>1, <1>2, MaxChooses, MapThenFoldSetEqual DEF FoldLeft
=============================================================================
