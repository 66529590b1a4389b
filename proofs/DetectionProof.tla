---------------------------- MODULE DetectionProof ----------------------------
(*****************************************************************************)
(* Detection is safe for any set of processes, finite or not.                *)
(*                                                                           *)
(* The idea: a balanced group stays as the observer saw it until a message   *)
(* from outside wakes a member. Nothing is outside the set of all processes. *)
(*****************************************************************************)
EXTENDS Detection, TLAPS

Counters == [Process -> [Process -> Nat]]

TypeOK ==
    /\ busy \subseteq Process /\ visited \subseteq Process
    /\ sent \in Counters /\ got \in Counters /\ seenSent \in Counters /\ seenGot \in Counters

Lagging == \A p, q \in Process : seenGot[q][p] <= got[q][p] /\ got[q][p] <= sent[p][q]

AsSeen(p) ==
    /\ p \notin busy
    /\ \A q \in Process : sent[p][q] = seenSent[p][q] /\ got[p][q] = seenGot[p][q]

Woken(S) == \E q \in S, p \in Process \ S : seenGot[q][p] < got[q][p]

Quiet == \A S \in SUBSET Process : Balanced(S) /\ ~Woken(S) => \A p \in S : AsSeen(p)

Inv == TypeOK /\ Lagging /\ Quiet

-------------------------------------------------------------------------------
LEMMA Initially == Init => Inv
  BY DEF Init, Zero, Inv, TypeOK, Counters, Lagging, Quiet, Balanced

LEMMA Counting == TypeOK /\ Lagging /\ [Next]_vars => TypeOK' /\ Lagging'
  <1> SUFFICES ASSUME TypeOK, Lagging, [Next]_vars PROVE TypeOK' /\ Lagging'
    OBVIOUS
  <1> USE DEF TypeOK, Counters, Lagging
  <1>1. ASSUME NEW p \in Process, NEW q \in Process, Send(p, q) PROVE TypeOK' /\ Lagging'
    BY <1>1 DEF Send
  <1>2. ASSUME NEW p \in Process, NEW q \in Process, Receive(p, q) PROVE TypeOK' /\ Lagging'
    BY <1>2 DEF Receive
  <1>3. ASSUME NEW p \in Process, Rest(p) PROVE TypeOK' /\ Lagging'
    BY <1>3 DEF Rest
  <1>4. ASSUME NEW p \in Process, Visit(p) PROVE TypeOK' /\ Lagging'
    BY <1>4 DEF Visit
  <1>5. CASE UNCHANGED vars
    BY <1>5 DEF vars
  <1>6. QED
    BY <1>1, <1>2, <1>3, <1>4, <1>5 DEF Next

LEMMA StaysQuiet == Inv /\ [Next]_vars => Quiet'
  <1> SUFFICES ASSUME TypeOK, Lagging, Quiet, [Next]_vars,
                      NEW S \in SUBSET Process, Balanced(S)', ~Woken(S)', NEW r \in S
               PROVE  AsSeen(r)'
    BY DEF Inv, Quiet
  <1> USE DEF TypeOK, Counters
  <1>1. ASSUME NEW p \in Process, NEW q \in Process, Send(p, q) PROVE AsSeen(r)'
    <2>1. AsSeen(r)
      BY <1>1 DEF Send, Quiet, Balanced, Woken
    <2>2. QED
      BY <1>1, <2>1 DEF Send, AsSeen
  <1>2. ASSUME NEW p \in Process, NEW q \in Process, Receive(p, q) PROVE AsSeen(r)'
    <2>1. Balanced(S) /\ ~Woken(S)
      BY <1>2 DEF Receive, Balanced, Woken
    <2>2. \A s \in S : AsSeen(s)
      BY <2>1 DEF Quiet
    \* No message is in transit within S, and one from outside would wake it.
    <2>3. q \in S => p \notin S
      BY <1>2, <2>1, <2>2 DEF Receive, Balanced, AsSeen
    <2>4. q \in S => p \in S
      BY <1>2 DEF Receive, Woken, Lagging
    <2>5. QED
      BY <1>2, <2>2, <2>3, <2>4 DEF Receive, AsSeen
  <1>3. ASSUME NEW p \in Process, Rest(p) PROVE AsSeen(r)'
    BY <1>3 DEF Rest, Quiet, Balanced, Woken, AsSeen
  <1>4. ASSUME NEW p \in Process, Visit(p) PROVE AsSeen(r)'
    <2>1. Balanced(S \ {p})
      BY <1>4 DEF Visit, Balanced
    \* Had p woken the others, its new counters would not balance theirs.
    <2>2. ASSUME p \in S, NEW q \in S \ {p} PROVE seenGot[q][p] = got[q][p]
      BY <1>4, <2>2 DEF Visit, Balanced, Lagging
    <2>3. ~Woken(S \ {p})
      BY <1>4, <2>2 DEF Visit, Woken
    <2>4. r # p => AsSeen(r)
      BY <2>1, <2>3, S \ {p} \in SUBSET Process DEF Quiet
    <2>5. QED
      BY <1>4, <2>4 DEF Visit, AsSeen
  <1>5. CASE UNCHANGED vars
    BY <1>5 DEF vars, Quiet, Balanced, Woken, AsSeen
  <1>6. QED
    BY <1>1, <1>2, <1>3, <1>4, <1>5 DEF Next

LEMMA Suffices == Inv => Safe
  <1> SUFFICES ASSUME TypeOK, Quiet, Balanced(Process) PROVE Terminated
    BY DEF Inv, Safe
  <1>1. \A p \in Process : AsSeen(p)
    BY DEF Quiet, Woken
  <1>2. QED
    BY <1>1 DEF TypeOK, Terminated, Balanced, AsSeen

THEOREM Safety == Spec => []Safe
  <1>1. Inv /\ [Next]_vars => Inv'
    BY Counting, StaysQuiet DEF Inv
  <1>2. QED
    BY Initially, <1>1, Suffices, PTL DEF Spec
===============================================================================
