---------------------- MODULE SequenceRecursionProofs -----------------------
(* Proofs for SequencesExtTheorems: functions on Seq(A) that are defined by recursion. *)
EXTENDS SequencesExtTheorems, SequenceTheorems

THEOREM Of_StrictPrefixesDetermineDef_WFDefOn ==
  ASSUME NEW A, NEW Body(_, _), StrictPrefixesDetermineDef(A, Body)
  PROVE  WFDefOn(OpToRel(IsStrictPrefix, Seq(A)), Seq(A), Body)
BY DEF StrictPrefixesDetermineDef, WFDefOn, OpToRel, SetLessThan

THEOREM Of_PrefixRecursiveSequenceFunctionUnique ==
  ASSUME NEW A, NEW Body(_, _), StrictPrefixesDetermineDef(A, Body)
  PROVE  WFInductiveUnique(Seq(A), Body)
BY Of_StrictPrefixesDetermineDef_WFDefOn, IsStrictPrefixWellFounded, WFDefOnUnique

THEOREM Of_PrefixRecursiveSequenceFunctionDef ==
  ASSUME NEW A, NEW Body(_, _), NEW F,
         StrictPrefixesDetermineDef(A, Body), OpDefinesFcn(F, Seq(A), Body)
  PROVE  WFInductiveDefines(F, Seq(A), Body)
BY Of_StrictPrefixesDetermineDef_WFDefOn, IsStrictPrefixWellFounded, WFInductiveDef

THEOREM Of_PrefixRecursiveSequenceFunctionType ==
  ASSUME NEW A, NEW B, NEW Body(_, _), NEW F, B # {},
         StrictPrefixesDetermineDef(A, Body), WFInductiveDefines(F, Seq(A), Body),
         \A G \in [Seq(A) -> B], q \in Seq(A) : Body(G, q) \in B
  PROVE  F \in [Seq(A) -> B]
BY Of_StrictPrefixesDetermineDef_WFDefOn, IsStrictPrefixWellFounded, WFInductiveDefType

THEOREM Of_StrictSuffixesDetermineDef_WFDefOn ==
  ASSUME NEW A, NEW Body(_, _), StrictSuffixesDetermineDef(A, Body)
  PROVE  WFDefOn(OpToRel(IsStrictSuffix, Seq(A)), Seq(A), Body)
BY DEF StrictSuffixesDetermineDef, WFDefOn, OpToRel, SetLessThan

THEOREM Of_SuffixRecursiveSequenceFunctionUnique ==
  ASSUME NEW A, NEW Body(_, _), StrictSuffixesDetermineDef(A, Body)
  PROVE  WFInductiveUnique(Seq(A), Body)
BY Of_StrictSuffixesDetermineDef_WFDefOn, IsStrictSuffixWellFounded, WFDefOnUnique

THEOREM Of_SuffixRecursiveSequenceFunctionDef ==
  ASSUME NEW A, NEW Body(_, _), NEW F,
         StrictSuffixesDetermineDef(A, Body), OpDefinesFcn(F, Seq(A), Body)
  PROVE  WFInductiveDefines(F, Seq(A), Body)
BY Of_StrictSuffixesDetermineDef_WFDefOn, IsStrictSuffixWellFounded, WFInductiveDef

THEOREM Of_SuffixRecursiveSequenceFunctionType ==
  ASSUME NEW A, NEW B, NEW Body(_, _), NEW F, B # {},
         StrictSuffixesDetermineDef(A, Body), WFInductiveDefines(F, Seq(A), Body),
         \A G \in [Seq(A) -> B], q \in Seq(A) : Body(G, q) \in B
  PROVE  F \in [Seq(A) -> B]
BY Of_StrictSuffixesDetermineDef_WFDefOn, IsStrictSuffixWellFounded, WFInductiveDefType

THEOREM Of_TailInductiveDef ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, TailInductiveDefHypothesis(F, A, start, Step)
  PROVE  TailInductiveDefConclusion(F, A, start, Step)
<1> DEFINE Body(G, q) == IF q = <<>> THEN start ELSE Step(G[Tail(q)], q)
<1>1. \A q \in Seq(A) : q # <<>> => Tail(q) \in Seq(A) /\ IsStrictSuffix(Tail(q), q) BY TailIsSuffix
<1>2. StrictSuffixesDetermineDef(A, Body) BY <1>1 DEF StrictSuffixesDetermineDef
<1>3. OpDefinesFcn(F, Seq(A), Body) BY DEF OpDefinesFcn, TailInductiveDefHypothesis
<1>4. WFInductiveDefines(F, Seq(A), Body) BY <1>2, <1>3, Of_SuffixRecursiveSequenceFunctionDef
<1> QED BY <1>4 DEF WFInductiveDefines, TailInductiveDefConclusion

THEOREM Of_TailInductiveDefType ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, NEW B,
         TailInductiveDefConclusion(F, A, start, Step),
         start \in B, \A b \in B, q \in Seq(A) : q # <<>> => Step(b, q) \in B
  PROVE  F \in [Seq(A) -> B]
<1> USE DEF TailInductiveDefConclusion
<1>1. F[<<>>] \in B OBVIOUS
<1>2. \A q \in Seq(A) : q # <<>> /\ F[Tail(q)] \in B => F[q] \in B OBVIOUS
<1>3. \A q \in Seq(A) : F[q] \in B BY ONLY <1>1, <1>2, SequencesInductionTail
<1> QED BY <1>3

THEOREM Of_FrontInductiveDef ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, FrontInductiveDefHypothesis(F, A, start, Step)
  PROVE  FrontInductiveDefConclusion(F, A, start, Step)
<1> DEFINE Body(G, q) == IF q = <<>> THEN start ELSE Step(G[Front(q)], q)
<1>1. \A q \in Seq(A) : q # <<>> => Front(q) \in Seq(A) /\ IsStrictPrefix(Front(q), q)
  BY FrontIsPrefix DEF Front
<1>2. StrictPrefixesDetermineDef(A, Body) BY <1>1 DEF StrictPrefixesDetermineDef
<1>3. OpDefinesFcn(F, Seq(A), Body) BY DEF OpDefinesFcn, FrontInductiveDefHypothesis
<1>4. WFInductiveDefines(F, Seq(A), Body) BY <1>2, <1>3, Of_PrefixRecursiveSequenceFunctionDef
<1> QED BY <1>4 DEF WFInductiveDefines, FrontInductiveDefConclusion

THEOREM Of_FrontInductiveDefType ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, NEW B,
         FrontInductiveDefConclusion(F, A, start, Step),
         start \in B, \A b \in B, q \in Seq(A) : q # <<>> => Step(b, q) \in B
  PROVE  F \in [Seq(A) -> B]
<1> USE DEF FrontInductiveDefConclusion
<1>1. F[<<>>] \in B OBVIOUS
<1>2. \A q \in Seq(A) : q # <<>> /\ F[Front(q)] \in B => F[q] \in B OBVIOUS
<1>3. \A q \in Seq(A) : F[q] \in B BY ONLY <1>1, <1>2, SequencesInductionFront
<1> QED BY <1>3
=============================================================================
