------------------------ MODULE SequenceRangeProofs -------------------------
(* Proofs for SequenceTheorems: the range of a sequence. *)
EXTENDS SequenceTheorems

THEOREM Of_RangeOfSeq == ASSUME NEW A, NEW q \in Seq(A) PROVE Range(q) \in SUBSET A
BY DEF Range

THEOREM Of_RangeEquality ==
  ASSUME NEW A, NEW q \in Seq(A) PROVE Range(q) = {q[k] : k \in 1 .. Len(q)}
BY DEF Range

THEOREM Of_SeqOfRange == ASSUME NEW A, NEW q \in Seq(A) PROVE q \in Seq(Range(q))
BY DEF Range

THEOREM Of_RangeConcatenation ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE Range(p \o q) = Range(p) \cup Range(q)
BY DEF Range
=============================================================================
