---- MODULE TwoStep ----
CONSTANT RM
VARIABLES rm, tm, ready, msgs
Send(m) == msgs' = msgs \cup {m}
Init == rm = [r \in RM |-> "working"] /\ tm = "init" /\ ready = {} /\ msgs = {}
Next == \/ /\ tm = "init" /\ ready = RM /\ tm' = "done" /\ Send([type |-> "Commit"]) /\ UNCHANGED <<rm, ready>>
        \/ /\ tm = "init" /\ tm' = "done" /\ Send([type |-> "Abort"]) /\ UNCHANGED <<rm, ready>>
        \/ \E r \in RM :
           \/ tm = "init" /\ [type |-> "Ready", rm |-> r] \in msgs /\ ready' = ready \cup {r} /\ UNCHANGED <<rm, tm, msgs>>
           \/ rm[r] = "working" /\ rm' = [rm EXCEPT ![r] = "ready"] /\ Send([type |-> "Ready", rm |-> r]) /\ UNCHANGED <<tm, ready>>
           \/ rm[r] = "working" /\ rm' = [rm EXCEPT ![r] = "aborted"] /\ UNCHANGED <<tm, ready, msgs>>
           \/ \E m \in msgs : /\ m.type # "Ready"
                              /\ rm' = [rm EXCEPT ![r] = IF m.type = "Commit" THEN "committed" ELSE "aborted"]
                              /\ UNCHANGED <<tm, ready, msgs>>
Safety == \A r, s \in RM : ~(rm[r] = "aborted" /\ rm[s] = "committed")
====
