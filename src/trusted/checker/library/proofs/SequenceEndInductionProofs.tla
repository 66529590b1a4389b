--------------------- MODULE SequenceEndInductionProofs ---------------------
(* Proofs for SequencesExtTheorems: induction with Cons and with Front. *)
EXTENDS SequencesExtTheorems, SequenceTheorems

THEOREM Of_SequencesInductionCons ==
  ASSUME NEW Holds(_), NEW A,
         Holds(<<>>), \A q \in Seq(A), v \in A : Holds(q) => Holds(Cons(v, q))
  PROVE  \A q \in Seq(A) : Holds(q)
<1>1. ASSUME NEW q \in Seq(A), q # <<>>, Holds(Tail(q)) PROVE Holds(q)
  <2>1. Head(q) \in A /\ Tail(q) \in Seq(A) /\ Cons(Head(q), Tail(q)) = q BY <1>1 DEF Cons
  <2> QED BY <1>1, <2>1
<1> QED BY <1>1, SequencesInductionTail

THEOREM Of_SequencesInductionFront ==
  ASSUME NEW A, NEW Holds(_),
         Holds(<<>>), \A q \in Seq(A) : q # <<>> /\ Holds(Front(q)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)
<1>1. ASSUME NEW q \in Seq(A), NEW v \in A, Holds(q) PROVE Holds(Append(q, v))
  <2>1. Append(q, v) \in Seq(A) \ {<<>>} /\ Front(Append(q, v)) = q BY DEF Front
  <2> QED BY <1>1, <2>1
<1> QED BY <1>1, SequencesInductionAppend
=============================================================================
