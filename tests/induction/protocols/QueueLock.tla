---- MODULE QueueLock ----
EXTENDS Naturals, Sequences
CONSTANT Proc
VARIABLES line, at
Init == line = <<>> /\ at = [p \in Proc |-> "out"]
Join(p) == at[p] = "out" /\ line' = Append(line, p) /\ at' = [at EXCEPT ![p] = "waiting"]
Enter(p) == at[p] = "waiting" /\ line # <<>> /\ Head(line) = p /\ at' = [at EXCEPT ![p] = "in"] /\ UNCHANGED line
Leave(p) == at[p] = "in" /\ line' = Tail(line) /\ at' = [at EXCEPT ![p] = "out"]
Next == \E p \in Proc : Join(p) \/ Enter(p) \/ Leave(p)
TypeOK == line \in Seq(Proc) /\ at \in [Proc -> {"out", "waiting", "in"}]
Safety == \A p, q \in Proc : at[p] = "in" /\ at[q] = "in" => p = q
====
