------------------------ MODULE SequenceSuffixProofs ------------------------
(* Proofs for SequencesExtTheorems: suffixes, mostly as prefixes of the reversed sequences. *)
EXTENDS SequencesExtTheorems

THEOREM Of_IsSuffixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsSuffix(p, q) <=> \E r \in Seq(A) : q = r \o p
         /\ IsSuffix(p, q) <=> Len(p) <= Len(q) /\ p = SubSeq(q, Len(q) - Len(p) + 1, Len(q))
<1>1. ASSUME IsSuffix(p, q) PROVE \E r \in Seq(A) : q = r \o p
  <2>1. Reverse(p) \in Seq(A) /\ Reverse(q) \in Seq(A) BY ReverseProperties
  <2>2. PICK r \in Seq(A) : Reverse(q) = Reverse(p) \o r
    BY <1>1, <2>1, IsPrefixProperties DEF IsSuffix
  <2>3. Reverse(Reverse(q)) = Reverse(r) \o Reverse(Reverse(p)) BY <2>1, <2>2, ReverseConcat
  <2> QED BY <2>3, ReverseProperties
<1>2. ASSUME NEW r \in Seq(A), q = r \o p
      PROVE  IsSuffix(p, q) /\ Len(p) <= Len(q) /\ p = SubSeq(q, Len(q) - Len(p) + 1, Len(q))
  <2>1. IsSuffix(p, q) BY <1>2, ReverseConcat, ReverseProperties, IsPrefixConcat DEF IsSuffix
  <2> QED BY <1>2, <2>1
<1>3. ASSUME Len(p) <= Len(q), p = SubSeq(q, Len(q) - Len(p) + 1, Len(q))
      PROVE  \E r \in Seq(A) : q = r \o p
  <2> DEFINE r == SubSeq(q, 1, Len(q) - Len(p))
  <2>1. r \in Seq(A) /\ q = r \o p BY <1>3
  <2> QED BY <2>1
<1> QED BY <1>1, <1>2, <1>3

THEOREM Of_IsStrictSuffixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsStrictSuffix(p, q) <=> \E r \in Seq(A) : r # <<>> /\ q = r \o p
         /\ IsStrictSuffix(p, q) <=> Len(p) < Len(q) /\ IsSuffix(p, q)
         /\ IsStrictSuffix(p, q) <=> Len(p) < Len(q) /\ p = SubSeq(q, Len(q) - Len(p) + 1, Len(q))
         /\ IsStrictSuffix(p, q) <=> IsStrictPrefix(Reverse(p), Reverse(q))
<1>1. IsStrictSuffix(p, q) <=> IsStrictPrefix(Reverse(p), Reverse(q))
  BY ReverseEqual DEF IsStrictSuffix, IsSuffix, IsStrictPrefix
<1>2. IsStrictSuffix(p, q) <=> Len(p) < Len(q) /\ IsSuffix(p, q)
  BY <1>1, ReverseProperties, IsStrictPrefixProperties DEF IsSuffix
<1>3. \A r \in Seq(A) : q = r \o p => (r # <<>> <=> Len(p) < Len(q)) OBVIOUS
<1> QED BY <1>1, <1>2, <1>3, Of_IsSuffixProperties

THEOREM Of_IsSuffixElts ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW k \in 1 .. Len(p), IsSuffix(p, q)
  PROVE  p[k] = q[Len(q) - Len(p) + k]
<1>1. PICK r \in Seq(A) : q = r \o p BY Of_IsSuffixProperties
<1> QED BY <1>1

THEOREM Of_EmptyIsSuffix ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ IsSuffix(<<>>, q)
         /\ IsSuffix(q, <<>>) <=> q = <<>>
         /\ IsStrictSuffix(<<>>, q) <=> q # <<>>
         /\ ~IsStrictSuffix(q, <<>>)
BY ReverseEmpty, ReverseProperties, EmptyIsPrefix DEF IsSuffix, IsStrictSuffix

THEOREM Of_IsSuffixConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE IsSuffix(p, q \o p)
BY ReverseConcat, ReverseProperties, IsPrefixConcat DEF IsSuffix

THEOREM Of_IsStrictSuffixCons ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE IsStrictSuffix(q, Cons(v, q))
<1>1. <<v>> \in Seq(A) /\ q # <<v>> \o q OBVIOUS
<1> QED BY <1>1, Of_IsSuffixConcat DEF Cons, IsStrictSuffix

THEOREM Of_TailIsSuffix == ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE IsStrictSuffix(Tail(q), q)
<1>1. Head(q) \in A /\ Tail(q) \in Seq(A) /\ Cons(Head(q), Tail(q)) = q BY DEF Cons
<1> QED BY <1>1, Of_IsStrictSuffixCons

THEOREM Of_IsSuffixPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : IsSuffix(p, p)
         /\ \A p, q \in Seq(A) : IsSuffix(p, q) /\ IsSuffix(q, p) => p = q
         /\ \A p, q, r \in Seq(A) : IsSuffix(p, q) /\ IsSuffix(q, r) => IsSuffix(p, r)
<1>1. \A p \in Seq(A) : Reverse(p) \in Seq(A) BY ReverseProperties
<1> QED BY <1>1, ReverseEqual, IsPrefixPartialOrder DEF IsSuffix

THEOREM Of_IsStrictSuffixStrictPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : ~IsStrictSuffix(p, p)
         /\ \A p, q \in Seq(A) : IsStrictSuffix(p, q) => ~IsStrictSuffix(q, p)
         /\ \A p, q, r \in Seq(A) :
              IsStrictSuffix(p, q) /\ IsStrictSuffix(q, r) => IsStrictSuffix(p, r)
BY Of_IsSuffixPartialOrder DEF IsStrictSuffix

THEOREM Of_ConcatIsSuffix ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A), IsSuffix(p \o q, r)
  PROVE  IsSuffix(q, r)
<1>1. p \o q \in Seq(A) OBVIOUS
<1> QED BY <1>1, Of_IsSuffixConcat, Of_IsSuffixPartialOrder

THEOREM Of_ConcatIsSuffixCancel ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A)
  PROVE  IsSuffix(p \o q, r \o q) <=> IsSuffix(p, r)
<1>1. Reverse(p) \in Seq(A) /\ Reverse(q) \in Seq(A) /\ Reverse(r) \in Seq(A) BY ReverseProperties
<1> QED BY <1>1, ReverseConcat, ConcatIsPrefixCancel DEF IsSuffix

THEOREM Of_AppendIsSuffixCancel ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsSuffix(Append(p, v), Append(q, v)) <=> IsSuffix(p, q)
<1>1. <<v>> \in Seq(A) /\ Append(p, v) = p \o <<v>> /\ Append(q, v) = q \o <<v>> OBVIOUS
<1> QED BY <1>1, Of_ConcatIsSuffixCancel

THEOREM Of_AppendIsSuffix ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A), IsSuffix(Append(p, v), q)
  PROVE  v = Last(q) /\ IsSuffix(p, Front(q))
<1>1. Append(p, v) \in Seq(A) OBVIOUS
<1>2. PICK r \in Seq(A) : q = r \o Append(p, v) BY <1>1, Of_IsSuffixProperties
<1>3. v = Last(q) /\ Front(q) = r \o p BY <1>2 DEF Front, Last
<1> QED BY <1>3, Of_IsSuffixConcat
=============================================================================
