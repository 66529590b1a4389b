---- MODULE Relation ----
\* Properties and closures of a relation on a set D, given as a function in [D \X D -> BOOLEAN].
\* Each name that ends in Under takes the relation as an operator instead.
EXTENDS Naturals, FiniteSets

IsReflexive(rel, D) == \A a \in D : rel[a, a]
IsIrreflexive(rel, D) == \A a \in D : ~rel[a, a]
IsSymmetric(rel, D) == \A a, b \in D : rel[a, b] <=> rel[b, a]
IsAntiSymmetric(rel, D) == \A a, b \in D : (rel[a, b] /\ rel[b, a]) => a = b
IsAsymmetric(rel, D) == \A a, b \in D : ~(rel[a, b] /\ rel[b, a])
IsTransitive(rel, D) == \A a, b, c \in D : (rel[a, b] /\ rel[b, c]) => rel[a, c]

IsPartiallyOrdered(rel, D) ==
    /\ IsReflexive(rel, D)
    /\ IsAntiSymmetric(rel, D)
    /\ IsTransitive(rel, D)

IsStrictlyPartiallyOrdered(rel, D) ==
    /\ IsIrreflexive(rel, D)
    /\ IsAntiSymmetric(rel, D)
    /\ IsTransitive(rel, D)

IsTotallyOrdered(rel, D) == IsPartiallyOrdered(rel, D) /\ \A a, b \in D : rel[a, b] \/ rel[b, a]

IsStrictlyTotallyOrdered(rel, D) ==
    IsStrictlyPartiallyOrdered(rel, D) /\ \A a, b \in D : a # b => (rel[a, b] \/ rel[b, a])

IsReflexiveUnder(Rel(_, _), D) == IsReflexive([ab \in D \X D |-> Rel(ab[1], ab[2])], D)
IsIrreflexiveUnder(Rel(_, _), D) == IsIrreflexive([ab \in D \X D |-> Rel(ab[1], ab[2])], D)
IsSymmetricUnder(Rel(_, _), D) == IsSymmetric([ab \in D \X D |-> Rel(ab[1], ab[2])], D)
IsAntiSymmetricUnder(Rel(_, _), D) == IsAntiSymmetric([ab \in D \X D |-> Rel(ab[1], ab[2])], D)
IsAsymmetricUnder(Rel(_, _), D) == IsAsymmetric([ab \in D \X D |-> Rel(ab[1], ab[2])], D)
IsTransitiveUnder(Rel(_, _), D) == IsTransitive([ab \in D \X D |-> Rel(ab[1], ab[2])], D)

IsPartiallyOrderedUnder(Rel(_, _), D) ==
    IsPartiallyOrdered([ab \in D \X D |-> Rel(ab[1], ab[2])], D)

IsStrictlyPartiallyOrderedUnder(Rel(_, _), D) ==
    IsStrictlyPartiallyOrdered([ab \in D \X D |-> Rel(ab[1], ab[2])], D)

IsTotallyOrderedUnder(Rel(_, _), D) == IsTotallyOrdered([ab \in D \X D |-> Rel(ab[1], ab[2])], D)

IsStrictlyTotallyOrderedUnder(Rel(_, _), D) ==
    IsStrictlyTotallyOrdered([ab \in D \X D |-> Rel(ab[1], ab[2])], D)

\* For a finite D. Round k joins the ends of every chain of 1 to 2^k links.
TransitiveClosure(rel, D) ==
    LET last == Cardinality(D)
        round[k \in Nat] ==
            [a, b \in D |->
                IF k = 0 THEN rel[a, b]
                ELSE \/ round[k - 1][a, b]
                     \/ \E via \in D : round[k - 1][a, via] /\ round[k - 1][via, b]]
    IN  round[last]

ReflexiveTransitiveClosure(rel, D) ==
    LET chained == TransitiveClosure(rel, D) IN [a, b \in D |-> a = b \/ chained[a, b]]

\* A chain leads from each element to each other one.
IsConnected(rel, D) ==
    LET reaches == ReflexiveTransitiveClosure(rel, D) IN \A a, b \in D : reaches[a, b]
====
