---- MODULE Snoop ----
CONSTANTS Core, Word
VARIABLES line, memory, latest
Init == /\ memory \in Word /\ latest = memory /\ line = [c \in Core |-> [state |-> "I", data |-> memory]]
Dirty == {c \in Core : line[c].state = "M"}
Load(c) == /\ line[c].state = "I" /\ Dirty = {}
           /\ line' = [line EXCEPT ![c] = [state |-> "S", data |-> memory]] /\ UNCHANGED <<memory, latest>>
Store(c, w) == /\ line' = [d \in Core |-> IF d = c THEN [state |-> "M", data |-> w] ELSE [line[d] EXCEPT !.state = "I"]]
               /\ latest' = w /\ UNCHANGED memory
Flush(c) == /\ c \in Dirty /\ memory' = line[c].data /\ line' = [line EXCEPT ![c].state = "S"] /\ UNCHANGED latest
Next == \E c \in Core : Load(c) \/ Flush(c) \/ \E w \in Word : Store(c, w)
Safety == \A c \in Core : line[c].state # "I" => line[c].data = latest
====
