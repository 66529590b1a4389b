------------------------ MODULE SequenceBasicsProofs ------------------------
(* Proofs for SequenceTheorems: Seq and Len. *)
EXTENDS SequenceTheorems

THEOREM Of_SeqDef == \A A : Seq(A) = UNION {[1 .. size -> A] : size \in Nat}
OBVIOUS

THEOREM Of_SeqMonotonic == ASSUME NEW A, NEW B, NEW q \in Seq(A), A \subseteq B PROVE q \in Seq(B)
OBVIOUS

THEOREM Of_ElementOfSeq == ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q) PROVE q[k] \in A
OBVIOUS

THEOREM Of_EmptySeq ==
  ASSUME NEW A
  PROVE  /\ <<>> \in Seq(A)
         /\ Len(<<>>) = 0
         /\ \A q \in Seq(A) : q # <<>> => Len(q) \in Nat \ {0}
OBVIOUS

THEOREM Of_LenProperties ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ Len(q) \in Nat
         /\ q \in [1 .. Len(q) -> A]
         /\ DOMAIN q = 1 .. Len(q)
OBVIOUS

THEOREM Of_IsASeq ==
  ASSUME NEW size \in Nat, NEW Item(_), NEW A, \A k \in 1 .. size : Item(k) \in A
  PROVE  [k \in 1 .. size |-> Item(k)] \in Seq(A)
OBVIOUS

THEOREM Of_ExceptSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q), NEW v \in A
  PROVE  /\ [q EXCEPT ![k] = v] \in Seq(A)
         /\ Len([q EXCEPT ![k] = v]) = Len(q)
         /\ \A l \in 1 .. Len(q) : [q EXCEPT ![k] = v][l] = IF l = k THEN v ELSE q[l]
OBVIOUS

THEOREM Of_SeqEqual ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A),
         Len(p) = Len(q), \A k \in 1 .. Len(p) : p[k] = q[k]
  PROVE  p = q
OBVIOUS
=============================================================================
