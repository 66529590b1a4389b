---- MODULE Post ----
\* A letter that may be lost each time that it is sent.
VARIABLES wire, log
Letter == [to |-> "b", text |-> "<img src=x> [run](command:x)"]

Init == wire = {} /\ log = [sent |-> FALSE, read |-> FALSE]
Send == wire = {} /\ wire' = {Letter} /\ log' = [log EXCEPT !.sent = TRUE]
Lose == wire # {} /\ wire' = {} /\ UNCHANGED log
Read == wire # {} /\ wire' = {} /\ log' = [log EXCEPT !.read = TRUE]
Next == Send \/ Lose \/ Read
Spec == Init /\ [][Next]_<<wire, log>> /\ WF_<<wire, log>>(Next)

Arrives == <>log.read
====
