---------------------- MODULE SequenceInductionProofs -----------------------
(* Proofs for SequenceTheorems: induction, by way of the length. *)
EXTENDS SequenceTheorems, NaturalsInduction

THEOREM Of_SequencesInductionAppend ==
  ASSUME NEW Holds(_), NEW A,
         Holds(<<>>), \A q \in Seq(A), v \in A : Holds(q) => Holds(Append(q, v))
  PROVE  \A q \in Seq(A) : Holds(q)
<1> DEFINE AtLength(n) == \A q \in Seq(A) : Len(q) = n => Holds(q)
<1>1. AtLength(0) OBVIOUS
<1>2. ASSUME NEW n \in Nat, AtLength(n) PROVE AtLength(n + 1)
  <2> SUFFICES ASSUME NEW q \in Seq(A), Len(q) = n + 1 PROVE Holds(q) OBVIOUS
  <2>1. PICK p \in Seq(A), v \in A : q = Append(p, v) BY SequenceEmptyOrAppend
  <2> QED BY <1>2, <2>1
<1>3. \A n \in Nat : AtLength(n)
  <2> HIDE DEF AtLength
  <2> QED BY <1>1, <1>2, NatInduction
<1> QED BY <1>3

THEOREM Of_SequencesInductionTail ==
  ASSUME NEW A, NEW Holds(_),
         Holds(<<>>), \A q \in Seq(A) : q # <<>> /\ Holds(Tail(q)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)
<1> DEFINE AtLength(n) == \A q \in Seq(A) : Len(q) = n => Holds(q)
<1>1. AtLength(0) OBVIOUS
<1>2. ASSUME NEW n \in Nat, AtLength(n) PROVE AtLength(n + 1)
  <2> SUFFICES ASSUME NEW q \in Seq(A), Len(q) = n + 1 PROVE Holds(q) OBVIOUS
  <2>1. q # <<>> /\ Tail(q) \in Seq(A) /\ Len(Tail(q)) = n OBVIOUS
  <2> QED BY <1>2, <2>1
<1>3. \A n \in Nat : AtLength(n)
  <2> HIDE DEF AtLength
  <2> QED BY <1>1, <1>2, NatInduction
<1> QED BY <1>3
=============================================================================
