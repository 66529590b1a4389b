---- MODULE Endless ----
EXTENDS Naturals
VARIABLE n
Init == n = 0
\* The quantifier slows the search, so that it takes little memory until it is stopped.
Next == n' = n + 1 /\ \A k \in 1 .. 20000 : n + k > n
====
