---- MODULE Library ----
EXTENDS Integers, FiniteSets
CONSTANT User
ASSUME IsFiniteSet(User)
VARIABLES readers, writers, gate, count
Init == readers = {} /\ writers = {} /\ gate = "open" /\ count = 0
Read(u) == /\ u \notin readers /\ (count = 0 => gate = "open") /\ gate' = "shut"
           /\ count' = count + 1 /\ readers' = readers \cup {u} /\ UNCHANGED writers
Return(u) == /\ u \in readers /\ readers' = readers \ {u} /\ count' = count - 1
             /\ gate' = (IF count = 1 THEN "open" ELSE gate) /\ UNCHANGED writers
Write(u) == gate = "open" /\ gate' = "shut" /\ writers' = writers \cup {u} /\ UNCHANGED <<readers, count>>
Finish(u) == u \in writers /\ gate' = "open" /\ writers' = writers \ {u} /\ UNCHANGED <<readers, count>>
Next == \E u \in User : Read(u) \/ Return(u) \/ Write(u) \/ Finish(u)
Safety == readers = {} \/ writers = {}
====
