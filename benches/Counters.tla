------------------------------ MODULE Counters ------------------------------
(* Two teams of counters that wrap. There are Size ^ (Left + Right) states, *)
(* so one model serves to measure how cost grows with the state space.      *)
EXTENDS Naturals
CONSTANTS Left, Right, Size
VARIABLES left, right

Init == /\ left = [i \in 1..Left |-> 0]
        /\ right = [i \in 1..Right |-> 0]

Tick(team, i) == team' = [team EXCEPT ![i] = (@ + 1) % Size]

Next == \/ \E i \in 1..Left : Tick(left, i) /\ UNCHANGED right
        \/ \E i \in 1..Right : Tick(right, i) /\ UNCHANGED left

TypeOK == /\ left \in [1..Left -> 0..Size - 1]
          /\ right \in [1..Right -> 0..Size - 1]
=============================================================================
