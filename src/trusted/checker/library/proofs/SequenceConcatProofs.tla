------------------------ MODULE SequenceConcatProofs ------------------------
(* Proofs for SequenceTheorems: concatenation. *)
EXTENDS SequenceTheorems

THEOREM Of_ConcatProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ p \o q \in Seq(A)
         /\ Len(p \o q) = Len(p) + Len(q)
         /\ \A k \in 1 .. Len(p) + Len(q) : (p \o q)[k] = IF k <= Len(p) THEN p[k]
                                                                         ELSE q[k - Len(p)]
OBVIOUS

THEOREM Of_ConcatEmptySeq == ASSUME NEW A, NEW q \in Seq(A) PROVE q \o <<>> = q /\ <<>> \o q = q
OBVIOUS

THEOREM Of_ConcatEqualIffEmpty ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ p \o q = p <=> q = <<>>
         /\ p \o q = q <=> p = <<>>
         /\ p \o q = <<>> <=> p = <<>> /\ q = <<>>
OBVIOUS

THEOREM Of_ConcatAssociative ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A)
  PROVE  (p \o q) \o r = p \o (q \o r)
OBVIOUS

THEOREM Of_ConcatSimplifications ==
  /\ idRight     :: \A A : \A p, q \in Seq(A) : p \o q = p => q = <<>>
  /\ idLeft      :: \A A : \A p, q \in Seq(A) : p \o q = q => p = <<>>
  /\ concIsEmpty :: \A A : \A p, q \in Seq(A) : p \o q = <<>> => p = <<>> /\ q = <<>>
  /\ cancelLeft  :: \A A : \A p, q, r \in Seq(A) : p \o q = p \o r => q = r
  /\ cancelRight :: \A A : \A p, q, r \in Seq(A) : p \o r = q \o r => p = q
OBVIOUS
=============================================================================
