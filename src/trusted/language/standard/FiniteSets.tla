---- MODULE FiniteSets ----
LOCAL INSTANCE Naturals
LOCAL INSTANCE Sequences

\* Some sequence lists every element.
IsFiniteSet(S) == \E list \in Seq(S) : \A x \in S : \E i \in 1 .. Len(list) : list[i] = x

Cardinality(S) ==
    LET size[T \in SUBSET S] == IF T = {} THEN 0 ELSE 1 + size[T \ {CHOOSE x : x \in T}]
    IN  size[S]
====
