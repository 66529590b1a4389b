----------------------------- MODULE Turnstile -----------------------------
(* Visitors enter a room one at a time. Each takes the only key, goes in,   *)
(* and puts the key back on leaving. docs/induction.md finds the invariant. *)
EXTENDS FiniteSets, Naturals, TLC

CONSTANT Visitors
VARIABLES place, keys

Init == /\ place = [v \in Visitors |-> "outside"]
        /\ keys = 1

Take(v) == /\ place[v] = "outside" /\ keys > 0
           /\ place' = [place EXCEPT ![v] = "door"]
           /\ keys' = keys - 1

Enter(v) == /\ place[v] = "door"
            /\ place' = [place EXCEPT ![v] = "inside"]
            /\ UNCHANGED keys

Leave(v) == /\ place[v] = "inside"
            /\ place' = [place EXCEPT ![v] = "outside"]
            /\ keys' = keys + 1

Next == \E v \in Visitors : Take(v) \/ Enter(v) \/ Leave(v)

TypeOK == /\ place \in [Visitors -> {"outside", "door", "inside"}]
          /\ keys \in Nat

Alone == \A v, w \in Visitors : place[v] = "inside" /\ place[w] = "inside" => v = w

HasKey(v) == place[v] # "outside"

OneHolder == \A v, w \in Visitors : HasKey(v) /\ HasKey(w) => v = w

OneKey == /\ keys <= 1
          /\ \A v \in Visitors : HasKey(v) => keys = 0

(* Two ways to explore fewer states, since it does not matter who is who.   *)
Renamings == Permutations(Visitors)

Headcount == <<keys, [p \in {"door", "inside"} |->
                        Cardinality({v \in Visitors : place[v] = p})]>>
=============================================================================
