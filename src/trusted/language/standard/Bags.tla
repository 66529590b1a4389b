---- MODULE Bags ----
\* A bag maps each of its elements to a positive number of copies.
EXTENDS TLC
LOCAL INSTANCE Naturals

IsABag(B) == B \in [DOMAIN B -> {copies \in Nat : copies > 0}]
BagToSet(B) == DOMAIN B
SetToBag(S) == [x \in S |-> 1]
BagIn(x, B) == x \in BagToSet(B)
EmptyBag == SetToBag({})
CopiesIn(x, B) == IF BagIn(x, B) THEN B[x] ELSE 0

A (+) B ==
    [x \in (DOMAIN A) \cup (DOMAIN B) |->
        (IF x \in DOMAIN A THEN A[x] ELSE 0) + (IF x \in DOMAIN B THEN B[x] ELSE 0)]

A (-) B ==
    LET left == [x \in DOMAIN A |-> IF x \in DOMAIN B THEN A[x] - B[x] ELSE A[x]]
    IN  [x \in {y \in DOMAIN left : left[y] > 0} |-> left[x]]

A \sqsubseteq B == (DOMAIN A) \subseteq (DOMAIN B) /\ \A x \in DOMAIN A : A[x] \leq B[x]

LOCAL Sum(f) ==
    LET total[S \in SUBSET DOMAIN f] ==
            LET one == CHOOSE x \in S : TRUE
            IN  IF S = {} THEN 0 ELSE f[one] + total[S \ {one}]
    IN  total[DOMAIN f]

BagUnion(S) ==
    [x \in UNION {BagToSet(B) : B \in S} |-> Sum([B \in S |-> IF BagIn(x, B) THEN B[x] ELSE 0])]

SubBag(B) ==
    LET counts == UNION {1 .. B[x] : x \in DOMAIN B}
    IN  {A \in UNION {[S -> counts] : S \in SUBSET DOMAIN B} : \A x \in DOMAIN A : A[x] \leq B[x]}

BagOfAll(F(_), B) ==
    [y \in {F(x) : x \in BagToSet(B)} |-> Sum([x \in BagToSet(B) |-> IF F(x) = y THEN B[x] ELSE 0])]

BagCardinality(B) == Sum(B)
====
