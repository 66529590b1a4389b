------------------------- MODULE LexicographicProofs -------------------------
(* The dictionary orders of WellFoundedInduction are well founded. *)
EXTENDS WellFoundedInduction

LEMMA MinimalRank ==
  ASSUME NEW rel, NEW A, IsWellFoundedOn(rel, A), NEW C, C # {}, NEW at, \A c \in C : c[at] \in A
  PROVE  \E low \in C : \A c \in C : <<c[at], low[at]>> \notin rel
<1> DEFINE Ranks == {c[at] : c \in C}
<1>1. Ranks \subseteq A /\ Ranks # {}
  OBVIOUS
<1>2. PICK least \in Ranks : \A r \in Ranks : <<r, least>> \notin rel
  BY <1>1, WFMin
<1> QED BY <1>2

THEOREM Of_WFLexPairOrdering ==
  ASSUME NEW major, NEW minor, NEW A, NEW B, IsWellFoundedOn(major, A), IsWellFoundedOn(minor, B)
  PROVE  IsWellFoundedOn(LexPairOrdering(major, minor, A, B), A \X B)
<1> SUFFICES ASSUME NEW C \in SUBSET (A \X B), C # {}
             PROVE  \E low \in C : \A c \in C :
                      <<c, low>> \notin LexPairOrdering(major, minor, A, B)
  BY MinWF
<1>1. PICK first \in C : \A c \in C : <<c[1], first[1]>> \notin major
  BY MinimalRank, \A c \in C : c[1] \in A
<1> DEFINE Tied == {c \in C : c[1] = first[1]}
<1>2. Tied # {} /\ \A c \in Tied : c[2] \in B
  OBVIOUS
<1>3. PICK low \in Tied : \A c \in Tied : <<c[2], low[2]>> \notin minor
  BY <1>2, MinimalRank
<1> QED BY <1>1, <1>3 DEF LexPairOrdering

\* By induction on n, some member of C is beaten by no other at any of the first n places.
THEOREM Of_WFLexProductOrdering ==
  ASSUME NEW rel, NEW A, NEW len \in Nat, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(LexProductOrdering(rel, A, len), [1 .. len -> A])
<1> SUFFICES ASSUME NEW C \in SUBSET [1 .. len -> A], C # {}
             PROVE  \E low \in C : \A c \in C : <<c, low>> \notin LexProductOrdering(rel, A, len)
  BY MinWF
<1> DEFINE Tie(c, d, n) == \A k \in 1 .. n : c[k] = d[k]
           Best(low, n) ==
             \A c \in C, at \in 1 .. n : Tie(c, low, at - 1) => <<c[at], low[at]>> \notin rel
           Q(n) == n <= len => \E low \in C : Best(low, n)
<1>1. Q(0)
  OBVIOUS
<1>2. ASSUME NEW n \in Nat, Q(n), n + 1 <= len PROVE \E low \in C : Best(low, n + 1)
  <2>1. PICK first \in C : Best(first, n)
    BY <1>2
  <2> DEFINE Tied == {c \in C : Tie(c, first, n)}
  <2>2. first \in Tied /\ \A c \in Tied : c[n + 1] \in A
    BY n + 1 \in 1 .. len, <1>2
  <2>3. PICK low \in Tied : \A c \in Tied : <<c[n + 1], low[n + 1]>> \notin rel
    <3> HIDE DEF Tied
    <3> QED BY <2>2, MinimalRank
  <2>4. ASSUME NEW c \in C, NEW at \in 1 .. n + 1, Tie(c, low, at - 1)
        PROVE  <<c[at], low[at]>> \notin rel
    <3>1. Tie(c, first, at - 1)
      BY <2>4
    <3> QED BY <2>1, <2>3, <3>1
  <2> QED BY <2>4
<1>3. PICK low \in C : Best(low, len)
  <2> HIDE DEF Best
  <2>1. \A n \in Nat : Q(n) => Q(n + 1)
    BY <1>2
  <2>2. Q(len)
    <3> HIDE DEF Q
    <3> QED BY <1>1, <2>1, NatInduction
  <2> QED BY <2>2
<1> QED BY <1>3 DEF LexProductOrdering
=============================================================================
