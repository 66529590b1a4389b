------------------------ MODULE SequencePrefixProofs ------------------------
(* Proofs for SequencesExtTheorems: prefixes. *)
EXTENDS SequencesExtTheorems

LEMMA PrefixByElements ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsPrefix(p, q) <=> Len(p) <= Len(q) /\ \A k \in 1 .. Len(p) : p[k] = q[k]
<1>1. SubSeq(p, 1, Len(p)) = p OBVIOUS
<1> QED BY <1>1 DEF IsPrefix

THEOREM Of_IsPrefixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsPrefix(p, q) <=> \E r \in Seq(A) : q = p \o r
         /\ IsPrefix(p, q) <=> Len(p) <= Len(q) /\ p = SubSeq(q, 1, Len(p))
         /\ IsPrefix(p, q) <=> Len(p) <= Len(q) /\ p = Restrict(q, DOMAIN p)
<1>1. ASSUME IsPrefix(p, q) PROVE \E r \in Seq(A) : q = p \o r
  <2> DEFINE r == SubSeq(q, Len(p) + 1, Len(q))
  <2>1. r \in Seq(A) /\ q = p \o r BY <1>1, PrefixByElements
  <2> QED BY <2>1
<1>2. \A r \in Seq(A) : IsPrefix(p, p \o r) BY DEF IsPrefix
<1>3. SubSeq(p, 1, Len(p)) = p OBVIOUS
<1>4. SubSeq(q, 1, Len(p)) = Restrict(q, DOMAIN p) BY DEF Restrict
<1> QED BY <1>1, <1>2, <1>3, <1>4 DEF IsPrefix

THEOREM Of_IsStrictPrefixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsStrictPrefix(p, q) <=> \E r \in Seq(A) : r # <<>> /\ q = p \o r
         /\ IsStrictPrefix(p, q) <=> Len(p) < Len(q) /\ p = SubSeq(q, 1, Len(p))
         /\ IsStrictPrefix(p, q) <=> Len(p) < Len(q) /\ p = Restrict(q, DOMAIN p)
         /\ IsStrictPrefix(p, q) <=> IsPrefix(p, q) /\ Len(p) < Len(q)
<1>1. IsStrictPrefix(p, q) <=> IsPrefix(p, q) /\ Len(p) < Len(q)
  BY PrefixByElements DEF IsStrictPrefix
<1>2. \A r \in Seq(A) : q = p \o r => (r # <<>> <=> Len(p) < Len(q)) OBVIOUS
<1> QED BY <1>1, <1>2, Of_IsPrefixProperties

THEOREM Of_IsPrefixElts ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW k \in 1 .. Len(p), IsPrefix(p, q)
  PROVE  p[k] = q[k]
BY PrefixByElements

THEOREM Of_EmptyIsPrefix ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ IsPrefix(<<>>, q)
         /\ IsPrefix(q, <<>>) <=> q = <<>>
         /\ IsStrictPrefix(<<>>, q) <=> q # <<>>
         /\ ~IsStrictPrefix(q, <<>>)
BY DEF IsPrefix, IsStrictPrefix

THEOREM Of_IsPrefixConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE IsPrefix(p, p \o q)
BY DEF IsPrefix

THEOREM Of_IsStrictPrefixAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE IsStrictPrefix(q, Append(q, v))
BY DEF IsPrefix, IsStrictPrefix

THEOREM Of_FrontIsPrefix ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  IsPrefix(Front(q), q) /\ (q # <<>> => IsStrictPrefix(Front(q), q))
BY DEF Front, IsPrefix, IsStrictPrefix

THEOREM Of_IsPrefixPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : IsPrefix(p, p)
         /\ \A p, q \in Seq(A) : IsPrefix(p, q) /\ IsPrefix(q, p) => p = q
         /\ \A p, q, r \in Seq(A) : IsPrefix(p, q) /\ IsPrefix(q, r) => IsPrefix(p, r)
BY PrefixByElements

THEOREM Of_IsStrictPrefixStrictPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : ~IsStrictPrefix(p, p)
         /\ \A p, q \in Seq(A) : IsStrictPrefix(p, q) => ~IsStrictPrefix(q, p)
         /\ \A p, q, r \in Seq(A) :
              IsStrictPrefix(p, q) /\ IsStrictPrefix(q, r) => IsStrictPrefix(p, r)
BY Of_IsPrefixPartialOrder DEF IsStrictPrefix

THEOREM Of_ConcatIsPrefix ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A), IsPrefix(p \o q, r)
  PROVE  IsPrefix(p, r)
<1>1. p \o q \in Seq(A) OBVIOUS
<1> QED BY <1>1, Of_IsPrefixConcat, Of_IsPrefixPartialOrder

THEOREM Of_ConcatIsPrefixCancel ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A)
  PROVE  /\ IsPrefix(p \o q, p \o r) <=> IsPrefix(q, r)
<1> p \o q \in Seq(A) /\ p \o r \in Seq(A) OBVIOUS
<1>1. ASSUME IsPrefix(p \o q, p \o r) PROVE IsPrefix(q, r)
  <2>1. Len(q) <= Len(r) BY <1>1 DEF IsPrefix
  <2>2. ASSUME NEW k \in 1 .. Len(q) PROVE q[k] = r[k]
    <3>1. (p \o q)[Len(p) + k] = (p \o r)[Len(p) + k] BY <1>1, PrefixByElements
    <3> QED BY <2>1, <3>1
  <2> QED BY <2>1, <2>2, PrefixByElements
<1>2. ASSUME IsPrefix(q, r) PROVE IsPrefix(p \o q, p \o r)
  <2>1. Len(q) <= Len(r) /\ \A k \in 1 .. Len(q) : q[k] = r[k] BY <1>2, PrefixByElements
  <2> QED BY <2>1 DEF IsPrefix
<1> QED BY <1>1, <1>2

THEOREM Of_ConsIsPrefixCancel ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsPrefix(Cons(v, p), Cons(v, q)) <=> IsPrefix(p, q)
<1>1. <<v>> \in Seq(A) OBVIOUS
<1> QED BY <1>1, Of_ConcatIsPrefixCancel DEF Cons

THEOREM Of_ConsIsPrefix ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A), IsPrefix(Cons(v, p), q)
  PROVE  v = Head(q) /\ IsPrefix(p, Tail(q))
<1>1. Cons(v, p) \in Seq(A) BY DEF Cons
<1>2. q # <<>> /\ v = Head(q) BY <1>1, PrefixByElements DEF Cons
<1>3. Tail(q) \in Seq(A) /\ q = Cons(v, Tail(q)) BY <1>2 DEF Cons
<1> QED BY <1>2, <1>3, Of_ConsIsPrefixCancel
=============================================================================
