---------------------------- MODULE AgingChannel ----------------------------
(***************************************************************************)
(* A channel that may reorder messages but bounds their delay. A message   *)
(* ages with each tick, and the clock waits for one that is due. A sender  *)
(* uses a message's name again only after it has been delivered.           *)
(***************************************************************************)
EXTENDS Naturals

CONSTANTS Message, MinDelay, MaxDelay
ASSUME Delays == MinDelay \in Nat /\ MaxDelay \in Nat /\ MinDelay <= MaxDelay

VARIABLE age  \* Maps each message in transit to the ticks since it was sent.
InTransit == DOMAIN age

Init == age = [m \in {} |-> 0]

Send(m) ==
    /\ m \notin InTransit
    /\ age' = [n \in InTransit \cup {m} |-> IF n = m THEN 0 ELSE age[n]]

Tick ==
    /\ \A m \in InTransit : age[m] < MaxDelay
    /\ age' = [m \in InTransit |-> age[m] + 1]

Deliver(m) ==
    /\ m \in InTransit
    /\ age[m] >= MinDelay
    /\ age' = [n \in InTransit \ {m} |-> age[n]]

Next == Tick \/ \E m \in Message : Send(m) \/ Deliver(m)

\* Time passes while a message is in transit, and a message that may be delivered is.
Spec == Init /\ [][Next]_age /\ WF_age(Tick) /\ \A m \in Message : WF_age(Deliver(m))

-----------------------------------------------------------------------------
NeverLate == InTransit \subseteq Message /\ \A m \in InTransit : age[m] \in 0 .. MaxDelay

NeverEarly == [][\A m \in InTransit \ InTransit' : age[m] >= MinDelay]_age

Arrives == \A m \in Message : m \in InTransit ~> m \notin InTransit

\* False: the sender may keep the channel busy for ever.
Drains == []<>(InTransit = {})
=============================================================================
