----------------------- MODULE SequenceHeadTailProofs -----------------------
(* Proofs for SequenceTheorems: Head, Tail and Append. *)
EXTENDS SequenceTheorems

THEOREM Of_HeadTailProperties ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>>
  PROVE  /\ Head(q) \in A
         /\ Head(q) \in Range(q)
         /\ Tail(q) \in Seq(A)
         /\ Len(Tail(q)) = Len(q) - 1
         /\ \A k \in 1 .. Len(Tail(q)) : Tail(q)[k] = q[k + 1]
         /\ Range(Tail(q)) \subseteq Range(q)
BY DEF Range

THEOREM Of_AppendProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  /\ Append(q, v) \in Seq(A)
         /\ Append(q, v) # <<>>
         /\ Len(Append(q, v)) = Len(q) + 1
         /\ \A k \in 1 .. Len(q) : Append(q, v)[k] = q[k]
         /\ Append(q, v)[Len(q) + 1] = v
         /\ Range(Append(q, v)) = Range(q) \cup {v}
BY DEF Range

THEOREM Of_AppendIsConcat ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE Append(q, v) = q \o <<v>>
OBVIOUS

THEOREM Of_HeadTailAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v
  PROVE  /\ Head(Append(q, v)) = IF q = <<>> THEN v ELSE Head(q)
         /\ Tail(Append(q, v)) = IF q = <<>> THEN <<>> ELSE Append(Tail(q), v)
OBVIOUS

THEOREM Of_AppendInjective ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW w \in A, NEW q \in Seq(A)
  PROVE  Append(p, v) = Append(q, w) <=> p = q /\ v = w
OBVIOUS

THEOREM Of_SequenceEmptyOrAppend ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE \E p \in Seq(A), v \in A : q = Append(p, v)
<1> DEFINE p == SubSeq(q, 1, Len(q) - 1)
<1>1. p \in Seq(A) /\ q[Len(q)] \in A OBVIOUS
<1>2. q = Append(p, q[Len(q)]) OBVIOUS
<1> QED BY <1>1, <1>2
=============================================================================
