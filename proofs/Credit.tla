------------------------------- MODULE Credit -------------------------------
(***************************************************************************)
(* Termination detection by credit recovery, in PlusCal.                   *)
(*                                                                         *)
(* A detector lends all its credit with the first job. A worker splits its *)
(* credit with each job that it passes on, and returns the rest when it    *)
(* goes idle. So when the detector has all its credit back, no worker is   *)
(* busy and no job is on its way.                                          *)
(***************************************************************************)
EXTENDS Naturals, Sequences

CONSTANTS Worker, Total

(* --algorithm Credit {
  variables
    first \in Worker,
    \* The credit of each job on its way to a worker.
    jobs = [w \in Worker |-> IF w = first THEN <<Total>> ELSE <<>>],
    \* The credit on its way back to the detector.
    returns = <<>>;

  macro send(channel, amount) { channel := Append(channel, amount) }

  macro receive(channel, purse) {
    await channel # <<>>;
    purse := purse + Head(channel);
    channel := Tail(channel)
  }

  fair process (Work \in Worker) variable credit = 0; {
    idle: while (TRUE) {
            receive(jobs[self], credit);
    busy:   either with (w \in Worker \ {self}, share \in 1 .. credit - 1) {
                     send(jobs[w], share);
                     credit := credit - share;
                     goto busy
                   }
            or     { send(returns, credit); credit := 0 }
          }
  }

  fair process (Detect = "detector") variable recovered = 0; {
    collect:  while (recovered < Total) receive(returns, recovered);
    announce: while (TRUE) skip
  }
} *)
\* BEGIN TRANSLATION
VARIABLES pc, first, jobs, returns, credit, recovered

vars == << pc, first, jobs, returns, credit, recovered >>

ProcSet == (Worker) \cup {"detector"}

Init == (* Global variables *)
        /\ first \in Worker
        /\ jobs = [w \in Worker |-> IF w = first THEN <<Total>> ELSE <<>>]
        /\ returns = <<>>
        (* Process Work *)
        /\ credit = [self \in Worker |-> 0]
        (* Process Detect *)
        /\ recovered = 0
        /\ pc = [self \in ProcSet |-> CASE self \in Worker -> "idle"
                                        [] self = "detector" -> "collect"]

idle(self) == /\ pc[self] = "idle"
              /\ (jobs[self]) # <<>>
              /\ credit' = [credit EXCEPT ![self] = credit[self] + Head((jobs[self]))]
              /\ jobs' = [jobs EXCEPT ![self] = Tail((jobs[self]))]
              /\ pc' = [pc EXCEPT ![self] = "busy"]
              /\ UNCHANGED << first, returns, recovered >>

busy(self) == /\ pc[self] = "busy"
              /\ \/ /\ \E w \in Worker \ {self}:
                         \E share \in 1 .. credit[self] - 1:
                           /\ jobs' = [jobs EXCEPT ![w] = Append((jobs[w]), share)]
                           /\ credit' = [credit EXCEPT ![self] = credit[self] - share]
                           /\ pc' = [pc EXCEPT ![self] = "busy"]
                    /\ UNCHANGED returns
                 \/ /\ returns' = Append(returns, credit[self])
                    /\ credit' = [credit EXCEPT ![self] = 0]
                    /\ pc' = [pc EXCEPT ![self] = "idle"]
                    /\ jobs' = jobs
              /\ UNCHANGED << first, recovered >>

Work(self) == idle(self) \/ busy(self)

collect == /\ pc["detector"] = "collect"
           /\ IF recovered < Total
                 THEN /\ returns # <<>>
                      /\ recovered' = recovered + Head(returns)
                      /\ returns' = Tail(returns)
                      /\ pc' = [pc EXCEPT !["detector"] = "collect"]
                 ELSE /\ pc' = [pc EXCEPT !["detector"] = "announce"]
                      /\ UNCHANGED << returns, recovered >>
           /\ UNCHANGED << first, jobs, credit >>

announce == /\ pc["detector"] = "announce"
            /\ TRUE
            /\ pc' = [pc EXCEPT !["detector"] = "announce"]
            /\ UNCHANGED << first, jobs, returns, credit, recovered >>

Detect == collect \/ announce

Next == Detect
           \/ (\E self \in Worker: Work(self))

Spec == /\ Init /\ [][Next]_vars
        /\ \A self \in Worker : WF_vars(Work(self))
        /\ WF_vars(Detect)

\* END TRANSLATION

Terminated == \A w \in Worker : pc[w] = "idle" /\ jobs[w] = <<>>

Announced == pc["detector"] = "announce"

Safe == Announced => Terminated

Live == Terminated ~> Announced
=============================================================================
