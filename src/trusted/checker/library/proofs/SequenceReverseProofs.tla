----------------------- MODULE SequenceReverseProofs ------------------------
(* Proofs for SequencesExtTheorems: Reverse. *)
EXTENDS SequencesExtTheorems

THEOREM Of_ReverseProperties ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ Reverse(q) \in Seq(A)
         /\ Len(Reverse(q)) = Len(q)
         /\ Reverse(Reverse(q)) = q
BY DEF Reverse

THEOREM Of_ReverseEmpty == Reverse(<<>>) = <<>>
BY DEF Reverse

THEOREM Of_ReverseSingleton == \A v : Reverse(<<v>>) = <<v>>
BY DEF Reverse

THEOREM Of_ReverseEqual ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), Reverse(p) = Reverse(q) PROVE p = q
BY Of_ReverseProperties

THEOREM Of_ReverseEmptyIffEmpty == ASSUME NEW A, NEW q \in Seq(A), Reverse(q) = <<>> PROVE q = <<>>
BY Of_ReverseProperties

THEOREM Of_ReverseConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE Reverse(p \o q) = Reverse(q) \o Reverse(p)
BY DEF Reverse

THEOREM Of_ReverseAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE Reverse(Append(q, v)) = Cons(v, Reverse(q))
BY DEF Reverse, Cons

THEOREM Of_ReverseCons ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE Reverse(Cons(v, q)) = Append(Reverse(q), v)
BY DEF Reverse, Cons

THEOREM Of_ReverseSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in 0 .. Len(q)
  PROVE  Reverse(SubSeq(q, lo, hi)) = SubSeq(Reverse(q), Len(q) - hi + 1, Len(q) - lo + 1)
BY DEF Reverse

THEOREM Of_ReversePalindrome ==
  ASSUME NEW A, NEW q \in Seq(A), Reverse(q) = q PROVE Reverse(q \o q) = q \o q
BY Of_ReverseConcat

THEOREM Of_LastEqualsHeadReverse ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Last(q) = Head(Reverse(q))
BY DEF Last, Reverse

THEOREM Of_ReverseFrontEqualsTailReverse ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Reverse(Front(q)) = Tail(Reverse(q))
BY DEF Front, Reverse

THEOREM Of_RangeReverse ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  DOMAIN Reverse(q) = DOMAIN q /\ Range(Reverse(q)) = Range(q)
<1>1. \A p \in Seq(A) : Range(Reverse(p)) \subseteq Range(p) BY DEF Range, Reverse
<1> QED BY <1>1, Of_ReverseProperties
=============================================================================
