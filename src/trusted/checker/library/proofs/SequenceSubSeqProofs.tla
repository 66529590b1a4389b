------------------------ MODULE SequenceSubSeqProofs ------------------------
(* Proofs for SequenceTheorems: SubSeq. *)
EXTENDS SequenceTheorems

THEOREM Of_SubSeqProperties ==
  ASSUME NEW A, NEW q, NEW lo \in Int, NEW hi \in Int, \A k \in lo .. hi : q[k] \in A
  PROVE  /\ SubSeq(q, lo, hi) \in Seq(A)
         /\ Len(SubSeq(q, lo, hi)) = IF lo <= hi THEN hi - lo + 1 ELSE 0
         /\ \A k \in 1 .. hi - lo + 1 : SubSeq(q, lo, hi)[k] = q[lo + k - 1]
OBVIOUS

THEOREM Of_SubSeqEmpty ==
  ASSUME NEW q, NEW lo \in Int, NEW hi \in Int, hi < lo PROVE SubSeq(q, lo, hi) = <<>>
OBVIOUS

THEOREM Of_SubSeqRange ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in 1 .. Len(q)
  PROVE  Range(SubSeq(q, lo, hi)) \subseteq Range(q)
BY DEF Range

THEOREM Of_TailIsSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Tail(q) = SubSeq(q, 2, Len(q))
OBVIOUS

THEOREM Of_SubSeqRestrict ==
  ASSUME NEW A, NEW q \in Seq(A), NEW hi \in 0 .. Len(q)
  PROVE  SubSeq(q, 1, hi) = Restrict(q, 1 .. hi)
BY DEF Restrict

THEOREM Of_HeadTailOfSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in lo .. Len(q)
  PROVE  /\ Head(SubSeq(q, lo, hi)) = q[lo]
         /\ Tail(SubSeq(q, lo, hi)) = SubSeq(q, lo + 1, hi)
OBVIOUS

THEOREM Of_SubSeqRecursive ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in lo .. Len(q)
  PROVE  /\ SubSeq(q, lo, hi) = <<q[lo]>> \o SubSeq(q, lo + 1, hi)
         /\ SubSeq(q, lo, hi) = SubSeq(q, lo, hi - 1) \o <<q[hi]>>
OBVIOUS

THEOREM Of_SubSeqOfSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW unused \in Seq(A),
         NEW lo \in 1 .. Len(q), NEW hi \in 1 .. Len(q),
         NEW k \in 1 .. hi - lo + 1, NEW l \in 1 .. hi - lo + 1
  PROVE  SubSeq(SubSeq(q, lo, hi), k, l) = SubSeq(q, lo + k - 1, lo + l - 1)
OBVIOUS

THEOREM Of_ConcatAdjacentSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A),
         NEW lo \in 1 .. Len(q) + 1, NEW mid \in lo - 1 .. Len(q), NEW hi \in mid .. Len(q)
  PROVE  SubSeq(q, lo, mid) \o SubSeq(q, mid + 1, hi) = SubSeq(q, lo, hi)
OBVIOUS

THEOREM Of_SubSeqOfConcat1 ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW lo \in 1 .. Len(p), NEW hi \in 1 .. Len(p)
  PROVE  SubSeq(p \o q, lo, hi) = SubSeq(p, lo, hi)
OBVIOUS

THEOREM Of_SubSeqOfConcat2 ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A),
         NEW lo \in Len(p) + 1 .. Len(p) + Len(q), NEW hi \in Len(p) + 1 .. Len(p) + Len(q)
  PROVE  SubSeq(p \o q, lo, hi) = SubSeq(q, lo - Len(p), hi - Len(p))
OBVIOUS
=============================================================================
