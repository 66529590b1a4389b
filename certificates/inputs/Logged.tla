---- MODULE Logged ----
(* A model with what only format 2 can hold: a file, a variable of the      *)
(* environment, exact depths and `_POSSIBLE`. `regenerate` freezes it.      *)
EXTENDS Naturals, Sequences, TLC, Json, IOUtils
CONSTANT Wanted
VARIABLES line, sum

Log == ndJsonDeserialize("run.ndjson")
Init == line = 1 /\ sum = 0
Next == /\ line <= Len(Log)
        /\ sum' = sum + Log[line].add
        /\ sum' <= atoi(IOEnv.MOST)
        /\ line' = line + 1

Accepted == TLCGet("stats").diameter = Len(Log) + 1
Reached == sum = Wanted
====
