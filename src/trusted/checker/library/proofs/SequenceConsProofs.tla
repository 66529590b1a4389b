------------------------- MODULE SequenceConsProofs -------------------------
(* Proofs for SequencesExtTheorems: Cons. *)
EXTENDS SequencesExtTheorems

THEOREM Of_ConsProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  /\ Cons(v, q) \in Seq(A)
         /\ Cons(v, q) # <<>>
         /\ Len(Cons(v, q)) = Len(q) + 1
         /\ Head(Cons(v, q)) = v
         /\ Tail(Cons(v, q)) = q
         /\ Cons(v, q)[1] = v
         /\ \A k \in 1 .. Len(q) : Cons(v, q)[k + 1] = q[k]
         /\ \A k \in 2 .. Len(q) + 1 : Cons(v, q)[k] = q[k - 1]
BY DEF Cons

THEOREM Of_ConsEmpty == \A v : Cons(v, <<>>) = <<v>>
BY DEF Cons

THEOREM Of_ConsHeadTail == ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Cons(Head(q), Tail(q)) = q
BY DEF Cons

THEOREM Of_ConsAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A, NEW w \in A
  PROVE  Cons(v, Append(q, w)) = Append(Cons(v, q), w)
BY DEF Cons

THEOREM Of_ConsConcat ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  Cons(v, p) \o q = Cons(v, p \o q)
BY DEF Cons

THEOREM Of_ConsInjective ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW w \in A, NEW q \in Seq(A)
  PROVE  Cons(v, p) = Cons(w, q) <=> v = w /\ p = q
BY Of_ConsProperties
=============================================================================
