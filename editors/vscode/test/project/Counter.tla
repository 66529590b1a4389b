---- MODULE Counter ----
EXTENDS Naturals, TLAPS
CONSTANT Top
ASSUME TopIsNat == Top \in Nat
VARIABLE n

Init == n = 0
Up == n < Top /\ n' = n + 1
Reset == n' = 0
Jump == n > Top /\ n' = Top
Next == Up \/ Reset \/ Jump
Spec == Init /\ [][Next]_n

\* The counter never passes its top.
Small == n \in 0 .. Top
Squares == {k * k : k \in 1 .. Top}

THEOREM Safety == Spec => []Small
<1>1. Init => Small
  BY TopIsNat DEF Init, Small
<1>2. ASSUME Small, [Next]_n PROVE Small'
  <2>1. CASE Up
    BY <1>2, <2>1, TopIsNat DEF Small, Up
  <2>2. CASE Reset \/ Jump
    BY <1>2, <2>2, TopIsNat DEF Small, Reset
  <2>3. QED
    BY <1>2, <2>1, <2>2 DEF Small, Next
<1>3. QED
  BY <1>1, <1>2, PTL DEF Spec
====
