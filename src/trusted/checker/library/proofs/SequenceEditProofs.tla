------------------------- MODULE SequenceEditProofs -------------------------
(* Proofs for SequencesExtTheorems: SeqOf, InsertAt and RemoveAt. *)
EXTENDS SequencesExtTheorems

THEOREM Of_SeqOfSeq ==
  ASSUME NEW A, NEW limit \in Int PROVE SeqOf(A, limit) = {q \in Seq(A) : Len(q) <= limit}
BY DEF SeqOf

THEOREM Of_InsertAtProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q) + 1, NEW v \in A
  PROVE  /\ InsertAt(q, k, v) \in Seq(A)
         /\ Len(InsertAt(q, k, v)) = Len(q) + 1
         /\ \A l \in 1 .. Len(q) + 1 :
              InsertAt(q, k, v)[l] = IF l < k THEN q[l] ELSE IF l = k THEN v ELSE q[l - 1]
BY DEF InsertAt

THEOREM Of_RemoveAtProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q)
  PROVE  /\ RemoveAt(q, k) \in Seq(A)
         /\ Len(RemoveAt(q, k)) = Len(q) - 1
         /\ \A l \in 1 .. Len(q) - 1 : RemoveAt(q, k)[l] = IF l < k THEN q[l] ELSE q[l + 1]
BY DEF RemoveAt
=============================================================================
