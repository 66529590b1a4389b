--------------------- MODULE WellFoundedRecursionProofs ----------------------
(* The theorems of WellFoundedInduction about recursive definitions. *)
EXTENDS WellFoundedInduction

\* D is closed downwards in A, and p meets the equation on it.
SolvesOn(p, D, rel, A, Body(_, _)) ==
  D \subseteq A /\ \A a \in D : SetLessThan(a, rel, A) \subseteq D /\ p[a] = Body(p, a)

LEMMA SolutionsAgree ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, IsWellFoundedOn(rel, A), WFDefOn(rel, A, Body),
         NEW p, NEW D, SolvesOn(p, D, rel, A, Body), NEW q, NEW E, SolvesOn(q, E, rel, A, Body)
  PROVE  \A a \in D \cap E : p[a] = q[a]
<1> DEFINE Q(a) == a \in D \cap E => p[a] = q[a]
<1>1. \A a \in A : (\A b \in SetLessThan(a, rel, A) : Q(b)) => Q(a)
  BY DEF SolvesOn, WFDefOn
<1>2. \A a \in A : Q(a)
  <2> HIDE DEF Q
  <2> QED BY <1>1, WFInduction
<1> QED BY <1>2 DEF SolvesOn

THEOREM Of_WFDefOnUnique ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, IsWellFoundedOn(rel, A), WFDefOn(rel, A, Body)
  PROVE  WFInductiveUnique(A, Body)
<1> SUFFICES ASSUME NEW p, NEW q, WFInductiveDefines(p, A, Body), WFInductiveDefines(q, A, Body)
             PROVE  p = q
  BY DEF WFInductiveUnique
<1>1. SolvesOn(p, A, rel, A, Body) /\ SolvesOn(q, A, rel, A, Body)
  BY DEF SolvesOn, WFInductiveDefines, SetLessThan
<1>2. \A a \in A \cap A : p[a] = q[a]
  BY <1>1, SolutionsAgree
<1> QED BY <1>2 DEF WFInductiveDefines

\* The partial solutions make up a largest one. It can be extended to any point whose
\* predecessors it covers, so it covers them all.
THEOREM Of_WFInductiveDef ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, NEW fn, IsWellFoundedOn(rel, A),
         WFDefOn(rel, A, Body), OpDefinesFcn(fn, A, Body)
  PROVE  WFInductiveDefines(fn, A, Body)
<1> DEFINE Solves(p, D) == SolvesOn(p, D, rel, A, Body)
           U == {a \in A : \E p, D : Solves(p, D) /\ a \in D}
           Part(a) == CHOOSE p : \E D : Solves(p, D) /\ a \in D
           union == [a \in U |-> Part(a)[a]]
           next == [a \in A |-> Body(union, a)]
<1>1. ASSUME NEW p, NEW D, Solves(p, D), NEW a \in D PROVE a \in U /\ union[a] = p[a]
  <2>1. a \in U
    BY <1>1, D \subseteq A DEF SolvesOn
  <2>2. PICK E : Solves(Part(a), E) /\ a \in E
    BY <1>1
  <2> HIDE DEF Part, U
  <2>3. \A b \in D \cap E : p[b] = Part(a)[b]
    BY <1>1, <2>2, SolutionsAgree
  <2> QED BY <2>1, <2>2, <2>3
<1> HIDE DEF union
<1>2. ASSUME NEW a \in U PROVE SetLessThan(a, rel, A) \subseteq U /\ union[a] = next[a]
  <2>1. PICK p, D : Solves(p, D) /\ a \in D
    OBVIOUS
  <2> HIDE DEF U
  <2>2. a \in A /\ SetLessThan(a, rel, A) \subseteq D /\ p[a] = Body(p, a)
    BY <2>1 DEF SolvesOn
  <2>3. \A b \in D : b \in U /\ union[b] = p[b]
    BY <1>1, <2>1
  <2> QED BY <2>1, <2>2, <2>3 DEF WFDefOn
<1>3. U \subseteq A
  OBVIOUS
<1> HIDE DEF U
<1>4. ASSUME NEW a \in A, SetLessThan(a, rel, A) \subseteq U PROVE next[a] = Body(next, a)
  <2>1. \A b \in SetLessThan(a, rel, A) : union[b] = next[b]
    BY <1>2, <1>4
  <2> QED BY <2>1 DEF WFDefOn
<1>5. \A a \in A : a \in U
  <2> HIDE DEF next
  <2>1. ASSUME NEW a \in A, \A b \in SetLessThan(a, rel, A) : b \in U PROVE a \in U
    <3>1. Solves(next, U \cup {a})
      BY <1>2, <1>3, <1>4, <2>1 DEF SolvesOn
    <3> QED BY <1>1, <3>1
  <2> QED BY <2>1, WFInduction
<1>6. next = [a \in A |-> Body(next, a)]
  BY <1>4, <1>5 DEF SetLessThan
<1> HIDE DEF next
<1> QED BY <1>6 DEF OpDefinesFcn, WFInductiveDefines

THEOREM Of_WFInductiveDefLemma ==
  ASSUME NEW Body(_, _), NEW rel, NEW A, NEW fn, IsWellFoundedOn(rel, A),
         IsTransitivelyClosedOn(rel, A), WFDefOn(rel, A, Body), OpDefinesFcn(fn, A, Body)
  PROVE  WFInductiveDefines(fn, A, Body)
  BY Of_WFInductiveDef

THEOREM Of_WFInductiveDefType ==
  ASSUME NEW Body(_, _), NEW fn, NEW rel, NEW A, NEW V, V # {}, IsWellFoundedOn(rel, A),
         WFDefOn(rel, A, Body), WFInductiveDefines(fn, A, Body),
         \A p \in [A -> V], a \in A : Body(p, a) \in V
  PROVE  fn \in [A -> V]
<1>1. PICK some \in V : TRUE
  OBVIOUS
<1> DEFINE typed == [a \in A |-> IF fn[a] \in V THEN fn[a] ELSE some]
<1>2. ASSUME NEW a \in A, \A b \in SetLessThan(a, rel, A) : fn[b] \in V PROVE fn[a] \in V
  <2>1. typed \in [A -> V] /\ \A b \in SetLessThan(a, rel, A) : fn[b] = typed[b]
    BY <1>2 DEF SetLessThan
  <2> HIDE DEF typed
  <2> QED BY <2>1 DEF WFDefOn, WFInductiveDefines
<1>3. \A a \in A : fn[a] \in V
  BY <1>2, WFInduction
<1> QED BY <1>3 DEF WFInductiveDefines
=============================================================================
