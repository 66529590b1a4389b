---- MODULE Lift ----
\* Each state has one shortest path, so that every checker shows the same counterexample.
EXTENDS Naturals, Sequences, TLC
CONSTANT Cars
VARIABLES floor, visits
vars == <<floor, visits>>

Init == floor = 0 /\ visits = [car \in Cars |-> <<>>]
Up(car, by) == /\ floor < 3
               /\ floor' = floor + by
               /\ visits' = [visits EXCEPT ![car] = Append(@, floor)]
Drop == floor = 3 /\ floor' = 0 /\ visits' = [car \in Cars |-> <<>>]
Never == floor = 7 /\ UNCHANGED vars
Climb == \E car \in Cars : Up(car, 1)
Next == Climb \/ Drop \/ Never
Spec == Init /\ [][Next]_vars
Fair == Spec /\ WF_vars(Next)

Bounded == floor <= 3
Low == floor < 2
Raised == floor > 0
AlwaysLow == []Low
Rises == [][floor' > floor]_floor
Both == []Bounded /\ Rises
Unfair == Init /\ [][Climb]_vars /\ WF_vars(Next)
Tops == <>(floor = 3)
Leaves == <>(floor > 0)
Settles == <>[](floor = 3)
Height == floor
Shown == [height |-> floor * 10]
Manifest == [cargo |-> [crate \in {"one two", "three"} |-> [i \in 1..3 |-> [weight |-> 1000 * i + floor,
                 marks |-> {"fragile and heavy", "this side up", "keep dry at all times", "insured"}]]]]

Undefined == floor < 2 \/ <<1>>[floor] = 1
UndefinedStep == [][<<1>>[floor'] = 1]_floor
UndefinedInit == floor = <<1>>[2] /\ visits = 0
Stumble == floor' = (IF floor = 2 THEN <<1>>[floor] ELSE floor + 1) /\ UNCHANGED visits
Insist == Assert(floor < 2, <<"too high", floor>>) /\ Climb
Forget == floor' = 1
Announce == Climb /\ PrintT(<<"from", floor>>)
Twice == Init \/ Init
Counted == TLCGet("stats").distinct = 4 /\ TLCGet("stats").generated > 0
Miscounted == TLCGet("stats").distinct = 5
====
