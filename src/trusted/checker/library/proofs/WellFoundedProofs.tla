-------------------------- MODULE WellFoundedProofs --------------------------
(* Minimal members, induction, and the simpler well-founded relations of WellFoundedInduction. *)
EXTENDS WellFoundedInduction

THEOREM Of_EmptyIsWellFounded == \A A : IsWellFoundedOn({}, A)
  BY DEF IsWellFoundedOn

THEOREM Of_IsWellFoundedOnSubset ==
  ASSUME NEW rel, NEW A, NEW B \in SUBSET A, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(rel, B)
  BY DEF IsWellFoundedOn

THEOREM Of_IsWellFoundedOnSubrelation ==
  ASSUME NEW A, NEW rel, NEW sub, sub \cap (A \X A) \subseteq rel, IsWellFoundedOn(rel, A)
  PROVE  IsWellFoundedOn(sub, A)
  BY DEF IsWellFoundedOn

\* Without a minimal member, one can step down in B for ever.
THEOREM Of_WFMin ==
  ASSUME NEW rel, NEW A, IsWellFoundedOn(rel, A), NEW B, B \subseteq A, B # {}
  PROVE  \E low \in B : \A b \in B : <<b, low>> \notin rel
<1> SUFFICES ASSUME \A a \in B : \E b \in B : <<b, a>> \in rel PROVE FALSE
  OBVIOUS
<1>1. PICK first \in B : TRUE
  OBVIOUS
<1> DEFINE Down(a, k) == CHOOSE b \in B : <<b, a>> \in rel
           chain[k \in Nat] == IF k = 0 THEN first ELSE Down(chain[k - 1], k)
<1>2. \A a \in B, k \in Nat : Down(a, k) \in B /\ <<Down(a, k), a>> \in rel
  OBVIOUS
<1>3. NatInductiveDefHypothesis(chain, first, Down)
  BY DEF NatInductiveDefHypothesis
<1> HIDE DEF Down, chain
<1>4. NatInductiveDefConclusion(chain, first, Down)
  BY <1>3, NatInductiveDef
<1>5. chain \in [Nat -> B]
  BY <1>2, <1>4, NatInductiveDefType
<1>6. \A k \in Nat : <<chain[k + 1], chain[k]>> \in rel
  BY <1>2, <1>4, <1>5 DEF NatInductiveDefConclusion
<1> QED BY <1>5, <1>6, chain \in [Nat -> A] DEF IsWellFoundedOn

THEOREM Of_MinWF ==
  ASSUME NEW rel, NEW A,
         \A B \in SUBSET A : B # {} => \E low \in B : \A b \in B : <<b, low>> \notin rel
  PROVE  IsWellFoundedOn(rel, A)
<1> SUFFICES ASSUME NEW chain \in [Nat -> A], \A k \in Nat : <<chain[k + 1], chain[k]>> \in rel
             PROVE  FALSE
  BY DEF IsWellFoundedOn
<1> DEFINE B == {chain[k] : k \in Nat}
<1>1. B \in SUBSET A /\ chain[0] \in B
  OBVIOUS
<1>2. PICK low \in B : \A b \in B : <<b, low>> \notin rel
  BY <1>1
<1> QED BY <1>2

THEOREM Of_WellFoundedIsAsymmetric ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in A, IsWellFoundedOn(rel, A),
         <<a, b>> \in rel, <<b, a>> \in rel
  PROVE  FALSE
<1>1. \E low \in {a, b} : \A c \in {a, b} : <<c, low>> \notin rel
  BY Of_WFMin, {a, b} \subseteq A
<1> QED BY <1>1

THEOREM Of_WellFoundedIsIrreflexive ==
  ASSUME NEW rel, NEW A, NEW a \in A, IsWellFoundedOn(rel, A)
  PROVE  <<a, a>> \notin rel
  BY Of_WellFoundedIsAsymmetric

THEOREM Of_WFSetLessThanIrreflexive ==
  ASSUME NEW rel, NEW A, NEW a \in A, IsWellFoundedOn(rel, A)
  PROVE  a \notin SetLessThan(a, rel, A)
  BY Of_WellFoundedIsIrreflexive DEF SetLessThan

THEOREM Of_SetLessTransitive ==
  ASSUME NEW rel, NEW A, NEW a \in A, NEW b \in SetLessThan(a, rel, A),
         IsTransitivelyClosedOn(rel, A)
  PROVE  SetLessThan(b, rel, A) \subseteq SetLessThan(a, rel, A)
  BY DEF SetLessThan, IsTransitivelyClosedOn

THEOREM Of_WFInduction ==
  ASSUME NEW Q(_), NEW rel, NEW A, IsWellFoundedOn(rel, A),
         \A a \in A : (\A b \in SetLessThan(a, rel, A) : Q(b)) => Q(a)
  PROVE  \A a \in A : Q(a)
<1> DEFINE Bad == {a \in A : ~Q(a)}
<1>1. ~\E low \in Bad : \A b \in Bad : <<b, low>> \notin rel
  BY DEF SetLessThan
<1>2. Bad = {}
  BY <1>1, Of_WFMin, Bad \subseteq A
<1> QED BY <1>2

THEOREM Of_NatLessThanWellFounded == IsWellFoundedOn(OpToRel(<, Nat), Nat)
<1> SUFFICES ASSUME NEW B \in SUBSET Nat, NEW some \in B
             PROVE  \E low \in B : \A b \in B : <<b, low>> \notin OpToRel(<, Nat)
  BY Of_MinWF
<1>1. PICK low \in Nat : low \in B /\ \A j \in 0 .. low - 1 : j \notin B
  BY SmallestNatural
<1> QED BY <1>1 DEF OpToRel

THEOREM Of_PreImageWellFounded ==
  ASSUME NEW A, NEW B, NEW rel, NEW Rank(_), \A a \in A : Rank(a) \in B, IsWellFoundedOn(rel, B)
  PROVE  IsWellFoundedOn(PreImage(Rank, A, rel), A)
<1> SUFFICES ASSUME NEW chain \in [Nat -> A],
                    \A k \in Nat : <<chain[k + 1], chain[k]>> \in PreImage(Rank, A, rel)
             PROVE  FALSE
  BY DEF IsWellFoundedOn
<1> DEFINE ranks == [k \in Nat |-> Rank(chain[k])]
<1>1. ranks \in [Nat -> B] /\ \A k \in Nat : <<ranks[k + 1], ranks[k]>> \in rel
  BY DEF PreImage
<1> QED BY <1>1 DEF IsWellFoundedOn
=============================================================================
