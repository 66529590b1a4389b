---- MODULE Library ----
(* Definitions that resolve to those which have native implementations. *)
EXTENDS Integers, Sequences, FiniteSets, TLC

Fold(combine(_, _), start, image(_), pick(_), Whole) ==
  LET over[Part \in SUBSET Whole] ==
        IF Part = {} THEN start ELSE LET one == pick(Part) IN combine(image(one), over[Part \ {one}])
  IN  over[Whole]
Max(Ns) == CHOOSE top \in Ns : \A other \in Ns : top >= other
Min(Ns) == CHOOSE low \in Ns : \A other \in Ns : low <= other
FoldSet(g(_, _), z, A) == Fold(g, z, LAMBDA a : a, LAMBDA B : CHOOSE b \in B : TRUE, A)
FoldFunctionOnSet(g(_, _), z, h, A) == Fold(g, z, LAMBDA a : h[a], LAMBDA B : CHOOSE b \in B : TRUE, A)
FoldLeft(g(_, _), z, q) == Fold(LAMBDA a, b : g(b, a), z, LAMBDA k : q[k], LAMBDA K : Max(K), DOMAIN q)
FoldRight(g(_, _), q, z) == Fold(g, z, LAMBDA k : q[k], LAMBDA K : Min(K), DOMAIN q)

kSubset(size, A) == {B \in SUBSET A : Cardinality(B) = size}
OneToOne(h) == \A j, k \in DOMAIN h : h[j] = h[k] => j = k
SetToSeq(A) == CHOOSE q \in [1..Cardinality(A) -> A] : OneToOne(q)
SetToSeqs(A) == LET K == 1..Cardinality(A) IN {q \in [K -> A] : \A j, k \in K : j # k => q[j] # q[k]}
atoi(text) == CHOOSE k \in Int : ToString(k) = text

RECURSIVE Both(_, _, _, _), Either(_, _, _, _), Differ(_, _, _, _)
Both(a, b, k, left) ==
  LET bit == 2 ^ k
  IN  IF left = 0 THEN 0 ELSE bit * ((a \div bit) % 2) * ((b \div bit) % 2) + Both(a, b, k + 1, left \div 2)
Either(a, b, k, left) ==
  LET bit == 2 ^ k
      p == (a \div bit) % 2
      q == (b \div bit) % 2
  IN  IF left = 0 THEN 0 ELSE bit * (((p + q) + (p * q)) % 2) + Either(a, b, k + 1, left \div 2)
Differ(a, b, k, left) ==
  LET bit == 2 ^ k
  IN  IF left = 0 THEN 0 ELSE bit * (((a \div bit) + (b \div bit)) % 2) + Differ(a, b, k + 1, left \div 2)
a & b == IF a >= b THEN Both(a, b, 0, a) ELSE Both(b, a, 0, b)
a | b == IF a >= b THEN Either(a, b, 0, a) ELSE Either(b, a, 0, b)
a ^^ b == IF a >= b THEN Differ(a, b, 0, a) ELSE Differ(b, a, 0, b)

IsFactor(a, b) == \E k \in 1..b : b = a * k
Factors(b) == {a \in 1..b : IsFactor(a, b)}
Common(a, b) == Max(Factors(a) \cap Factors(b))
Fraction(a, b) == [num |-> a, den |-> b]
Reduce(r) == LET k == Common(r.num, r.den) IN IF k = 1 THEN r ELSE Fraction(r.num \div k, r.den \div k)

---- MODULE Arcs ----
Walks(H) == {w \in Seq(H.node) : /\ w # <<>>
                                 /\ \A k \in 1..(Len(w) - 1) : <<w[k], w[k + 1]>> \in H.edge}
SimplePath(H) == {w \in Walks(H) : \A j, k \in 1..Len(w) : w[j] = w[k] => j = k}
AreConnectedIn(a, b, H) == \E w \in Walks(H) : w[1] = a /\ w[Len(w)] = b
====
Directed == INSTANCE Arcs

Walks(H) == {w \in Seq(H.node) : /\ w # <<>>
                                 /\ \A k \in 1..(Len(w) - 1) : {w[k], w[k + 1]} \in H.edge}
SimplePath(H) == {w \in Walks(H) : \A j, k \in 1..Len(w) : w[j] = w[k] => j = k}
AreConnectedIn(a, b, H) == \E w \in Walks(H) : w[1] = a /\ w[Len(w)] = b
ConnectedComponents(H) ==
  LET Joined(A) == /\ A # {}
                   /\ \A a, b \in A : \E w \in Seq(A) :
                        /\ w # <<>>
                        /\ w[1] = a /\ w[Len(w)] = b
                        /\ \A k \in 1..Len(w) - 1 : {w[k], w[k + 1]} \in H.edge
  IN  {A \in SUBSET H.node : /\ Joined(A)
                             /\ \A B \in SUBSET H.node : A \subseteq B /\ A # B => ~Joined(B)}
====
