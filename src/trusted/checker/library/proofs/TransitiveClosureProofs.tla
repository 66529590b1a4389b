----------------------- MODULE TransitiveClosureProofs -----------------------
(* The theorems of WellFoundedInduction about the transitive closure. *)
EXTENDS WellFoundedInduction

THEOREM Of_TransitiveClosureThm ==
  \A rel, A : /\ rel \cap (A \X A) \subseteq TransitiveClosureOn(rel, A)
              /\ IsTransitivelyClosedOn(TransitiveClosureOn(rel, A), A)
  BY DEF TransitiveClosureOn, IsTransitivelyClosedOn

THEOREM Of_TransitiveClosureMinimal ==
  ASSUME NEW rel, NEW A, NEW big \in SUBSET (A \X A), rel \cap (A \X A) \subseteq big,
         IsTransitivelyClosedOn(big, A)
  PROVE  TransitiveClosureOn(rel, A) \subseteq big
  BY DEF TransitiveClosureOn

THEOREM Of_TCTCTC ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, NEW c \in A,
         <<a, b>> \in TransitiveClosureOn(rel, A), <<b, c>> \in TransitiveClosureOn(rel, A)
  PROVE  <<a, c>> \in TransitiveClosureOn(rel, A)
  BY Of_TransitiveClosureThm DEF IsTransitivelyClosedOn

THEOREM Of_TCRTC ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, NEW c \in A,
         <<a, b>> \in TransitiveClosureOn(rel, A), <<b, c>> \in rel
  PROVE  <<a, c>> \in TransitiveClosureOn(rel, A)
  BY Of_TransitiveClosureThm DEF IsTransitivelyClosedOn

THEOREM Of_RTCTC ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, NEW c \in A,
         <<a, b>> \in rel, <<b, c>> \in TransitiveClosureOn(rel, A)
  PROVE  <<a, c>> \in TransitiveClosureOn(rel, A)
  BY Of_TransitiveClosureThm DEF IsTransitivelyClosedOn

\* The pairs that end in a step of rel form a transitive relation.
THEOREM Of_TransitiveClosureChopLast ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW c \in A, <<a, c>> \in TransitiveClosureOn(rel, A)
  PROVE  \E b \in A : <<b, c>> \in rel /\ (a = b \/ <<a, b>> \in TransitiveClosureOn(rel, A))
<1> DEFINE closure == TransitiveClosureOn(rel, A)
           Ends(x, z) == \E y \in A : <<y, z>> \in rel /\ (x = y \/ <<x, y>> \in closure)
           big == {pair \in A \X A : Ends(pair[1], pair[2])}
<1>1. rel \cap (A \X A) \subseteq big
  OBVIOUS
<1>2. ASSUME NEW x \in A, NEW y \in A, NEW z \in A, Ends(x, y), Ends(y, z) PROVE Ends(x, z)
  <2>1. <<x, y>> \in closure
    BY <1>2, Of_TransitiveClosureThm, Of_TCRTC
  <2> QED BY <1>2, <2>1, Of_TCTCTC
<1>3. closure \subseteq big
  <2> HIDE DEF Ends
  <2>1. big \in SUBSET (A \X A) /\ IsTransitivelyClosedOn(big, A)
    BY <1>2 DEF IsTransitivelyClosedOn
  <2> QED BY <1>1, <2>1, Of_TransitiveClosureMinimal
<1> QED BY <1>3

\* Among the members of B and the points above them, one that is minimal for rel is in B, and
\* minimal there for the closure.
THEOREM Of_TransitiveClosureWF ==
  ASSUME NEW rel, NEW A, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(TransitiveClosureOn(rel, A), A)
<1> DEFINE closure == TransitiveClosureOn(rel, A)
<1> SUFFICES ASSUME NEW B \in SUBSET A, B # {}
             PROVE  \E low \in B : \A b \in B : <<b, low>> \notin closure
  BY MinWF
<1> DEFINE Above == {a \in A : \E b \in B : b = a \/ <<b, a>> \in closure}
<1>1. Above \subseteq A /\ Above # {}
  OBVIOUS
<1>2. PICK low \in Above : \A a \in Above : <<a, low>> \notin rel
  <2> HIDE DEF Above
  <2> QED BY <1>1, WFMin
<1>3. \A b \in B : <<b, low>> \notin closure
  BY <1>2, Of_TransitiveClosureChopLast
<1> QED BY <1>3
=============================================================================
