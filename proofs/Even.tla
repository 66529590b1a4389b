---- MODULE Even ----
EXTENDS Naturals, TLAPS
VARIABLE n
Spec == n = 0 /\ [][n' = n + 2]_n
Even == n \in Nat /\ n % 2 = 0
THEOREM StaysEven == Spec => []Even
  <1>1. n = 0 => Even                    BY DEF Even
  <1>2. Even /\ [n' = n + 2]_n => Even'  BY DEF Even
  <1>3. QED                              BY <1>1, <1>2, PTL DEF Spec
====
