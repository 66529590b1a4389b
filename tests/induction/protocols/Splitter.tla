---- MODULE Splitter ----
EXTENDS Naturals
CONSTANT N
ASSUME N \in Nat
(* --algorithm Splitter {
  variables last = 0, closed = FALSE;
  process (P \in 1..N) {
    sign:  last := self;
    look:  if (closed) { goto Done };
    close: closed := TRUE;
    check: if (last # self) { goto Done };
    won:   await FALSE;
  }
} *)
\* BEGIN TRANSLATION (chksum(pcal) \in STRING /\ chksum(tla) = "fe4da247")
\* Translated from PlusCal by tlacert.
VARIABLES pc, last, closed

vars == << pc, last, closed >>

ProcSet == (1..N)

Init == (* Global variables *)
        /\ last = 0
        /\ closed = FALSE
        /\ pc = [self \in ProcSet |-> "sign"]

sign(self) == /\ pc[self] = "sign"
              /\ last' = self
              /\ pc' = [pc EXCEPT ![self] = "look"]
              /\ UNCHANGED closed

look(self) == /\ pc[self] = "look"
              /\ IF closed
                    THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                    ELSE /\ pc' = [pc EXCEPT ![self] = "close"]
              /\ UNCHANGED << last, closed >>

close(self) == /\ pc[self] = "close"
               /\ closed' = TRUE
               /\ pc' = [pc EXCEPT ![self] = "check"]
               /\ last' = last

check(self) == /\ pc[self] = "check"
               /\ IF last # self
                     THEN /\ pc' = [pc EXCEPT ![self] = "Done"]
                     ELSE /\ pc' = [pc EXCEPT ![self] = "won"]
               /\ UNCHANGED << last, closed >>

won(self) == /\ pc[self] = "won"
             /\ FALSE
             /\ pc' = [pc EXCEPT ![self] = "Done"]
             /\ UNCHANGED << last, closed >>

P(self) == sign(self) \/ look(self) \/ close(self) \/ check(self)
              \/ won(self)

(* An algorithm that has terminated is not deadlocked. *)
Terminating == /\ \A self \in ProcSet : pc[self] = "Done"
               /\ UNCHANGED vars

Next == (\E self \in 1..N : P(self))
           \/ Terminating

Spec == Init /\ [][Next]_vars

Termination == <>(\A self \in ProcSet : pc[self] = "Done")

\* END TRANSLATION
Safety == \A p, q \in 1..N : pc[p] = "won" /\ pc[q] = "won" => p = q
====
