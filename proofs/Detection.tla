------------------------------ MODULE Detection ------------------------------
(****************************************************************************)
(* Termination detection by counting the messages on each channel.          *)
(*                                                                          *)
(* A busy process may send messages or go idle, and a message makes its     *)
(* receiver busy. An observer visits idle processes in any order, as often  *)
(* as it likes, and copies their counters. Its copies are from different    *)
(* moments. Still, once it has visited everyone and both ends of every      *)
(* channel agree, the computation has terminated.                           *)
(****************************************************************************)
EXTENDS Naturals

CONSTANT Process

VARIABLES
    busy,      \* The processes that are computing.
    sent,      \* sent[p][q] counts the messages that p has sent to q.
    got,       \* got[q][p] counts the messages that q has received from p.
    visited,   \* The processes whose counters the observer has copied.
    seenSent,  \* Its copy of sent.
    seenGot    \* Its copy of got.

vars == <<busy, sent, got, visited, seenSent, seenGot>>

Zero == [p \in Process |-> [q \in Process |-> 0]]

Init ==
    /\ busy \in SUBSET Process
    /\ visited = {}
    /\ sent = Zero /\ got = Zero /\ seenSent = Zero /\ seenGot = Zero

Send(p, q) ==
    /\ p \in busy
    /\ sent' = [sent EXCEPT ![p][q] = @ + 1]
    /\ UNCHANGED <<busy, got, visited, seenSent, seenGot>>

Receive(p, q) ==
    /\ got[q][p] < sent[p][q]
    /\ got' = [got EXCEPT ![q][p] = @ + 1]
    /\ busy' = busy \cup {q}
    /\ UNCHANGED <<sent, visited, seenSent, seenGot>>

Rest(p) ==
    /\ p \in busy
    /\ busy' = busy \ {p}
    /\ UNCHANGED <<sent, got, visited, seenSent, seenGot>>

Visit(p) ==
    /\ p \notin busy
    /\ visited' = visited \cup {p}
    /\ seenSent' = [seenSent EXCEPT ![p] = sent[p]]
    /\ seenGot' = [seenGot EXCEPT ![p] = got[p]]
    /\ UNCHANGED <<busy, sent, got>>

Next == \E p \in Process : Rest(p) \/ Visit(p) \/ \E q \in Process : Send(p, q) \/ Receive(p, q)

Spec == Init /\ [][Next]_vars

------------------------------------------------------------------------------
\* The observer has visited all of S, and its copies agree on every channel within S.
Balanced(S) == S \subseteq visited /\ \A p, q \in S : seenSent[p][q] = seenGot[q][p]

Terminated == busy = {} /\ \A p, q \in Process : sent[p][q] = got[q][p]

Safe == Balanced(Process) => Terminated
==============================================================================
