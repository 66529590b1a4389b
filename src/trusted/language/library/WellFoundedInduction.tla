------------------------ MODULE WellFoundedInduction ------------------------
(* Induction and recursion along a well-founded relation, and ways to build such relations.
   A relation is a set of pairs, in which <<a, b>> puts a below b. Only its pairs in A matter. *)
EXTENDS NaturalsInduction

IsTransitivelyClosedOn(rel, A) ==
  \A a, b, c \in A : <<a, b>> \in rel /\ <<b, c>> \in rel => <<a, c>> \in rel

\* No chain in A descends for ever.
IsWellFoundedOn(rel, A) ==
  ~\E chain \in [Nat -> A] : \A k \in Nat : <<chain[k + 1], chain[k]>> \in rel

SetLessThan(a, rel, A) == {b \in A : <<b, a>> \in rel}

THEOREM EmptyIsWellFounded == \A A : IsWellFoundedOn({}, A)

THEOREM IsWellFoundedOnSubset ==
  ASSUME NEW rel, NEW A, NEW B \in SUBSET A, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(rel, B)

THEOREM IsWellFoundedOnSubrelation ==
  ASSUME NEW A, NEW rel, NEW sub, sub \cap (A \X A) \subseteq rel, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(sub, A)

\* A relation is well founded just when each nonempty subset has a minimal member.
THEOREM WFMin ==
  ASSUME NEW rel, NEW A, IsWellFoundedOn(rel, A), NEW B, B \subseteq A, B # {}
  PROVE  \E low \in B : \A b \in B : <<b, low>> \notin rel

THEOREM MinWF ==
  ASSUME NEW rel, NEW A,
         \A B \in SUBSET A : B # {} => \E low \in B : \A b \in B : <<b, low>> \notin rel
  PROVE  IsWellFoundedOn(rel, A)

THEOREM WellFoundedIsIrreflexive ==
  ASSUME NEW rel, NEW A, NEW a \in A, IsWellFoundedOn(rel, A)
  PROVE  <<a, a>> \notin rel

THEOREM WellFoundedIsAsymmetric ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, IsWellFoundedOn(rel, A),
         <<a, b>> \in rel, <<b, a>> \in rel
  PROVE  FALSE

THEOREM WFSetLessThanIrreflexive ==
  ASSUME NEW rel, NEW A, NEW a \in A, IsWellFoundedOn(rel, A)
  PROVE  a \notin SetLessThan(a, rel, A)

THEOREM SetLessTransitive ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in SetLessThan(a, rel, A),
         IsTransitivelyClosedOn(rel, A)
  PROVE  SetLessThan(b, rel, A) \subseteq SetLessThan(a, rel, A)

THEOREM WFInduction ==
  ASSUME NEW Q(_), NEW rel, NEW A, IsWellFoundedOn(rel, A),
         \A a \in A : (\A b \in SetLessThan(a, rel, A) : Q(b)) => Q(a)
  PROVE  \A a \in A : Q(a)

-----------------------------------------------------------------------------
\* Recursive definitions.

\* Body(fn, a) reads fn only below a.
WFDefOn(rel, A, Body(_, _)) ==
  \A p, q : \A a \in A : (\A b \in SetLessThan(a, rel, A) : p[b] = q[b]) => Body(p, a) = Body(q, a)

\* What the definition fn[a \in A] == Body(fn, a) says, and the equation that is wanted of it.
OpDefinesFcn(fn, A, Body(_, _)) == fn = CHOOSE p : p = [a \in A |-> Body(p, a)]
WFInductiveDefines(fn, A, Body(_, _)) == fn = [a \in A |-> Body(fn, a)]

WFInductiveUnique(A, Body(_, _)) ==
  \A p, q : WFInductiveDefines(p, A, Body) /\ WFInductiveDefines(q, A, Body) => p = q

THEOREM WFDefOnUnique ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, IsWellFoundedOn(rel, A), WFDefOn(rel, A, Body)
  PROVE  WFInductiveUnique(A, Body)

THEOREM WFInductiveDef ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, NEW fn, IsWellFoundedOn(rel, A),
         WFDefOn(rel, A, Body), OpDefinesFcn(fn, A, Body)
  PROVE  WFInductiveDefines(fn, A, Body)

\* A special case of WFInductiveDef.
THEOREM WFInductiveDefLemma ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, NEW fn, IsWellFoundedOn(rel, A),
         IsTransitivelyClosedOn(rel, A), WFDefOn(rel, A, Body), OpDefinesFcn(fn, A, Body)
  PROVE  WFInductiveDefines(fn, A, Body)

THEOREM WFInductiveDefType ==
  ASSUME NEW Body(_, _), NEW fn, NEW rel, NEW A, NEW V, V # {}, IsWellFoundedOn(rel, A),
         WFDefOn(rel, A, Body), WFInductiveDefines(fn, A, Body),
         \A p \in [A -> V], a \in A : Body(p, a) \in V
  PROVE  fn \in [A -> V]

-----------------------------------------------------------------------------
\* The pairs that lie in every transitive relation on A that has those of rel.
TransitiveClosureOn(rel, A) ==
  {pair \in A \X A :
     \A big \in SUBSET (A \X A) :
       rel \cap (A \X A) \subseteq big /\ IsTransitivelyClosedOn(big, A) => pair \in big}

THEOREM TransitiveClosureThm ==
  \A rel, A : /\ rel \cap (A \X A) \subseteq TransitiveClosureOn(rel, A)
              /\ IsTransitivelyClosedOn(TransitiveClosureOn(rel, A), A)

THEOREM TransitiveClosureMinimal ==
  ASSUME NEW rel, NEW A, NEW big \in SUBSET (A \X A), rel \cap (A \X A) \subseteq big,
         IsTransitivelyClosedOn(big, A)
  PROVE  TransitiveClosureOn(rel, A) \subseteq big

\* In these three names, TC is a pair of the closure and R is a pair of the relation.
THEOREM TCTCTC ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, NEW c \in A,
         <<a, b>> \in TransitiveClosureOn(rel, A), <<b, c>> \in TransitiveClosureOn(rel, A)
  PROVE  <<a, c>> \in TransitiveClosureOn(rel, A)

THEOREM TCRTC ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, NEW c \in A,
         <<a, b>> \in TransitiveClosureOn(rel, A), <<b, c>> \in rel
  PROVE  <<a, c>> \in TransitiveClosureOn(rel, A)

THEOREM RTCTC ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, NEW c \in A,
         <<a, b>> \in rel, <<b, c>> \in TransitiveClosureOn(rel, A)
  PROVE  <<a, c>> \in TransitiveClosureOn(rel, A)

THEOREM TransitiveClosureChopLast ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW c \in A, <<a, c>> \in TransitiveClosureOn(rel, A)
  PROVE  \E b \in A : <<b, c>> \in rel /\ (a = b \/ <<a, b>> \in TransitiveClosureOn(rel, A))

THEOREM TransitiveClosureWF ==
  ASSUME NEW rel, NEW A, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(TransitiveClosureOn(rel, A), A)

-----------------------------------------------------------------------------
\* Some well-founded relations.

OpToRel(Below(_, _), A) == {pair \in A \X A : Below(pair[1], pair[2])}

THEOREM NatLessThanWellFounded == IsWellFoundedOn(OpToRel(<, Nat), Nat)

\* Compares members of A by their ranks.
PreImage(Rank(_), A, rel) == {pair \in A \X A : <<Rank(pair[1]), Rank(pair[2])>> \in rel}

THEOREM PreImageWellFounded ==
  ASSUME NEW A, NEW B, NEW rel, NEW Rank(_), \A a \in A : Rank(a) \in B, IsWellFoundedOn(rel, B)
  PROVE  IsWellFoundedOn(PreImage(Rank, A, rel), A)

\* Dictionary order, on A \X B and on the tuples of one length.
LexPairOrdering(major, minor, A, B) ==
  {pair \in (A \X B) \X (A \X B) :
     \/ <<pair[1][1], pair[2][1]>> \in major
     \/ pair[1][1] = pair[2][1] /\ <<pair[1][2], pair[2][2]>> \in minor}

LexProductOrdering(rel, A, len) ==
  {pair \in [1 .. len -> A] \X [1 .. len -> A] :
     \E at \in 1 .. len : /\ \A k \in 1 .. at - 1 : pair[1][k] = pair[2][k]
                          /\ <<pair[1][at], pair[2][at]>> \in rel}

THEOREM WFLexPairOrdering ==
  ASSUME NEW major, NEW minor, NEW A, NEW B, IsWellFoundedOn(major, A), IsWellFoundedOn(minor, B)
  PROVE  IsWellFoundedOn(LexPairOrdering(major, minor, A, B), A \X B)

THEOREM WFLexProductOrdering ==
  ASSUME NEW rel, NEW A, NEW len \in Nat, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(LexProductOrdering(rel, A, len), [1 .. len -> A])
=============================================================================
