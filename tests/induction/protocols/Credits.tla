---- MODULE Credits ----
EXTENDS Naturals, Sequences
CONSTANTS Link, Window, Data
ASSUME Window \in Nat
VARIABLES credit, flight, buffer, returning
Init == /\ credit = [l \in Link |-> Window] /\ returning = [l \in Link |-> 0]
        /\ flight = [l \in Link |-> <<>>] /\ buffer = [l \in Link |-> <<>>]
Send(l, x) == /\ credit[l] > 0 /\ credit' = [credit EXCEPT ![l] = @ - 1]
              /\ flight' = [flight EXCEPT ![l] = Append(@, x)] /\ UNCHANGED <<buffer, returning>>
Arrive(l) == /\ flight[l] # <<>> /\ flight' = [flight EXCEPT ![l] = Tail(@)]
             /\ buffer' = [buffer EXCEPT ![l] = Append(@, Head(flight[l]))] /\ UNCHANGED <<credit, returning>>
Use(l) == /\ buffer[l] # <<>> /\ buffer' = [buffer EXCEPT ![l] = Tail(@)]
          /\ returning' = [returning EXCEPT ![l] = @ + 1] /\ UNCHANGED <<credit, flight>>
Refund(l) == /\ credit' = [credit EXCEPT ![l] = @ + returning[l]]
             /\ returning' = [returning EXCEPT ![l] = 0] /\ UNCHANGED <<flight, buffer>>
Next == \E l \in Link : Arrive(l) \/ Use(l) \/ Refund(l) \/ \E x \in Data : Send(l, x)
Safety == \A l \in Link : Len(buffer[l]) <= Window
====
