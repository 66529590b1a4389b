---------------------- MODULE SequenceFrontLastProofs -----------------------
(* Proofs for SequencesExtTheorems: Front and Last. *)
EXTENDS SequencesExtTheorems

THEOREM Of_FrontProperties ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ Front(q) \in Seq(A)
         /\ Len(Front(q)) = IF q = <<>> THEN 0 ELSE Len(q) - 1
         /\ \A k \in 1 .. Len(q) - 1 : Front(q)[k] = q[k]
BY DEF Front

THEOREM Of_FrontOfEmpty == Front(<<>>) = <<>>
BY DEF Front

THEOREM Of_LastProperties ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Last(q) \in A /\ Append(Front(q), Last(q)) = q
BY DEF Front, Last

THEOREM Of_FrontLastOfSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in lo .. Len(q)
  PROVE  /\ Front(SubSeq(q, lo, hi)) = SubSeq(q, lo, hi - 1)
         /\ Last(SubSeq(q, lo, hi)) = q[hi]
BY DEF Front, Last

THEOREM Of_FrontLastAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  Front(Append(q, v)) = q /\ Last(Append(q, v)) = v
BY DEF Front, Last

THEOREM Of_FrontInjectiveSeq ==
  ASSUME NEW A, NEW q \in Seq(A), IsInjective(q), q # <<>>
  PROVE  IsInjective(Front(q)) /\ Range(Front(q)) = Range(q) \ {Last(q)}
<1>1. IsInjective(Front(q)) BY DEF Front, IsInjective
<1>2. Range(Front(q)) = Range(q) \ {Last(q)} BY DEF Front, Last, IsInjective, Range
<1> QED BY <1>1, <1>2
=============================================================================
