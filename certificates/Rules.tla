---- MODULE Rules ----
(* Between them, the proofs of these theorems use every rule and every axiom of the kernel. *)
EXTENDS Reals, Sequences, FiniteSets, TLAPS
CONSTANTS S, T, F(_)
VARIABLES x, y

THEOREM F(S \cap T) = F(T \cap S) OBVIOUS
THEOREM (S \subseteq T) \in BOOLEAN OBVIOUS
THEOREM (CHOOSE a : a \in S /\ a \in T) = (CHOOSE a : a \in T /\ a \in S) OBVIOUS
THEOREM (CASE 1 = 2 -> S [] OTHER -> T) = T OBVIOUS
THEOREM ASSUME NEW f \in [S -> T] PROVE f = [a \in S |-> f[a]] OBVIOUS
THEOREM \A a, b : <<a, 1>> = <<b, 1>> => a = b OBVIOUS
THEOREM \A s \in Seq(S), e \in S : Len(Append(s, e)) = Len(s) + 1 OBVIOUS
THEOREM \A a, b \in Int : a <= b /\ ~(a < b) => F(a) = F(b) OBVIOUS
THEOREM \A a, b \in Int : a <= b /\ b <= a => F(a) = F(b) OBVIOUS
THEOREM \A a, b \in Nat : a * b >= 0 OBVIOUS
THEOREM \A a \in Nat : (a + a) % 2 = 0 OBVIOUS
THEOREM \A n \in Nat : 2^n > 0 OBVIOUS
THEOREM ASSUME F(0), \A n \in Nat : F(n) => F(n + 1) PROVE \A n \in Nat : F(n) OBVIOUS

Step == x' = x + 1
THEOREM ENABLED Step BY DEF Step
THEOREM (x' = 1) \cdot (y' = x) => y' = 1 OBVIOUS
THEOREM ASSUME NEW ACTION A, NEW ACTION B, ~ENABLED ~(A => B) PROVE ENABLED A => ENABLED B OBVIOUS
THEOREM ASSUME NEW TEMPORAL G PROVE []G => [][]G BY PTL
THEOREM x = 0 /\ [][FALSE]_x => [](x = 0)
  <1>1. x = 0 /\ [FALSE]_x => (x = 0)' OBVIOUS
  <1> QED BY <1>1, PTL
THEOREM [](\A a \in S : x # a) <=> \A a \in S : [](x # a) OBVIOUS
THEOREM (\E a : [](x = a)) => \E a : x = a /\ [](x = a) OBVIOUS
THEOREM ASSUME NEW TEMPORAL G, NEW TEMPORAL H PROVE []<>G /\ <>[]H => []<>(G /\ H) BY PTL

Set(a) == y' = a
THEOREM (\E a : a = x /\ ENABLED Set(a)) => (CHOOSE a : a = x /\ ENABLED Set(a)) = x OBVIOUS
THEOREM Step => ENABLED Step OBVIOUS
THEOREM (ENABLED (x > 0 /\ y' = x))' => x' > 0 OBVIOUS

THEOREM Cardinality({1, 2}) = 2 OBVIOUS
THEOREM IsFiniteSet(S) => IsFiniteSet(S \cap T) OBVIOUS
THEOREM SelectSeq(<<1, 2>>, LAMBDA a : a > 1) = <<2>> OBVIOUS
THEOREM Len("abc") = 3 OBVIOUS
THEOREM 0^2 = 0 OBVIOUS
THEOREM \A a \in Real : a > 0 => a / 2 < a OBVIOUS

RECURSIVE Sum(_)
Sum(n) == IF n = 0 THEN 0 ELSE n + Sum(n - 1)
THEOREM \A n \in Nat \ {0} : Sum(n) = n + Sum(n - 1) BY DEF Sum
Twice(a) == LET RECURSIVE Go(_) Go(n) == IF n = 0 THEN 0 ELSE a + Go(n - 1) IN Go(2)
THEOREM Twice(3) = 6 BY DEF Twice
power[n \in Nat] == IF n = 0 THEN 1 ELSE 2 * power[n - 1]
THEOREM power[1] = 2 BY DEF power
====
