---- MODULE Lock ----
EXTENDS TLAPS
CONSTANT Node
VARIABLES free, inside
Init == free = TRUE /\ inside = {}
Enter(p) == free /\ free' = FALSE /\ inside' = inside \cup {p}
Leave(p) == p \in inside /\ free' = TRUE /\ inside' = inside \ {p}
Next == \E p \in Node : Enter(p) \/ Leave(p)
Spec == Init /\ [][Next]_<<free, inside>>
Alone == \A p, q \in inside : p = q

THEOREM Spec => []Alone
====
