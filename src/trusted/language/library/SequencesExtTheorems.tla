------------------------ MODULE SequencesExtTheorems ------------------------
(* Laws of the operators of SequencesExt, with induction and recursive definitions *)
(* along Tail, Front, prefixes and suffixes.                                       *)
EXTENDS Sequences, SequencesExt, Functions, Integers, WellFoundedInduction

THEOREM SeqOfSeq ==
  ASSUME NEW A, NEW limit \in Int PROVE SeqOf(A, limit) = {q \in Seq(A) : Len(q) <= limit}

\* ---- InsertAt and RemoveAt

THEOREM InsertAtProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q) + 1, NEW v \in A
  PROVE  /\ InsertAt(q, k, v) \in Seq(A)
         /\ Len(InsertAt(q, k, v)) = Len(q) + 1
         /\ \A l \in 1 .. Len(q) + 1 :
              InsertAt(q, k, v)[l] = IF l < k THEN q[l] ELSE IF l = k THEN v ELSE q[l - 1]

THEOREM RemoveAtProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q)
  PROVE  /\ RemoveAt(q, k) \in Seq(A)
         /\ Len(RemoveAt(q, k)) = Len(q) - 1
         /\ \A l \in 1 .. Len(q) - 1 : RemoveAt(q, k)[l] = IF l < k THEN q[l] ELSE q[l + 1]

\* ---- Cons

THEOREM ConsProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  /\ Cons(v, q) \in Seq(A)
         /\ Cons(v, q) # <<>>
         /\ Len(Cons(v, q)) = Len(q) + 1
         /\ Head(Cons(v, q)) = v
         /\ Tail(Cons(v, q)) = q
         /\ Cons(v, q)[1] = v
         /\ \A k \in 1 .. Len(q) : Cons(v, q)[k + 1] = q[k]
         /\ \A k \in 2 .. Len(q) + 1 : Cons(v, q)[k] = q[k - 1]

THEOREM ConsEmpty == \A v : Cons(v, <<>>) = <<v>>

THEOREM ConsHeadTail == ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Cons(Head(q), Tail(q)) = q

THEOREM ConsAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A, NEW w \in A
  PROVE  Cons(v, Append(q, w)) = Append(Cons(v, q), w)

THEOREM ConsConcat ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  Cons(v, p) \o q = Cons(v, p \o q)

THEOREM ConsInjective ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW w \in A, NEW q \in Seq(A)
  PROVE  Cons(v, p) = Cons(w, q) <=> v = w /\ p = q

\* ---- Contains

THEOREM ContainsRange ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v PROVE Contains(q, v) <=> v \in Range(q)

THEOREM ContainsEmpty == ASSUME NEW v PROVE ~Contains(<<>>, v)

THEOREM ContainsSingleton == ASSUME NEW A, NEW w PROVE \A v : Contains(<<w>>, v) <=> v = w

THEOREM ContainsAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW w, NEW v
  PROVE  Contains(Append(q, w), v) <=> Contains(q, v) \/ v = w

THEOREM ContainsConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW B, NEW q \in Seq(B), NEW v
  PROVE  Contains(p \o q, v) <=> Contains(p, v) \/ Contains(q, v)

THEOREM ContainsCons ==
  ASSUME NEW A, NEW q \in Seq(A), NEW w, NEW v
  PROVE  Contains(Cons(w, q), v) <=> v = w \/ Contains(q, v)

THEOREM ContainsTail ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>>, NEW v PROVE Contains(Tail(q), v) => Contains(q, v)

THEOREM ContainsTailExceptHead ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>>, NEW v, Contains(q, v), v # Head(q)
  PROVE  Contains(Tail(q), v)

\* ---- IsSorted. Each theorem assumes only what it needs of the relation.

THEOREM SortedEmpty == ASSUME NEW Before(_, _) PROVE IsSorted(<<>>, Before)

THEOREM SortedSingleton ==
  ASSUME NEW A, NEW v \in A, NEW Before(_, _) PROVE IsSorted(<<v>>, Before)

THEOREM SortedAppend ==
  ASSUME NEW A, NEW Before(_, _), \A a, b, c \in A : Before(a, b) /\ Before(b, c) => Before(a, c),
         NEW q \in Seq(A), IsSorted(q, Before), NEW v \in A, q # <<>> => Before(q[Len(q)], v)
  PROVE  IsSorted(Append(q, v), Before)

THEOREM SortedConcat ==
  ASSUME NEW A, NEW Before(_, _), \A a, b, c \in A : Before(a, b) /\ Before(b, c) => Before(a, c),
         NEW p \in Seq(A), NEW q \in Seq(A), IsSorted(p, Before), IsSorted(q, Before),
         Len(p) > 0 /\ Len(q) > 0 => Before(p[Len(p)], q[1])
  PROVE  IsSorted(p \o q, Before)

THEOREM SortedInjective ==
  ASSUME NEW A, NEW Before(_, _), \A a \in A : ~Before(a, a), NEW q \in Seq(A), IsSorted(q, Before)
  PROVE  IsInjective(q)

THEOREM SortedSubSeq ==
  ASSUME NEW A, NEW Before(_, _), NEW q \in Seq(A), IsSorted(q, Before),
         NEW lo \in 1 .. Len(q) + 1, NEW hi \in 0 .. Len(q)
  PROVE  IsSorted(SubSeq(q, lo, hi), Before)

\* ---- Front and Last

THEOREM FrontProperties ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ Front(q) \in Seq(A)
         /\ Len(Front(q)) = IF q = <<>> THEN 0 ELSE Len(q) - 1
         /\ \A k \in 1 .. Len(q) - 1 : Front(q)[k] = q[k]

THEOREM FrontOfEmpty == Front(<<>>) = <<>>

THEOREM LastProperties ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Last(q) \in A /\ Append(Front(q), Last(q)) = q

THEOREM FrontLastOfSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in lo .. Len(q)
  PROVE  /\ Front(SubSeq(q, lo, hi)) = SubSeq(q, lo, hi - 1)
         /\ Last(SubSeq(q, lo, hi)) = q[hi]

THEOREM FrontLastAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  Front(Append(q, v)) = q /\ Last(Append(q, v)) = v

THEOREM FrontInjectiveSeq ==
  ASSUME NEW A, NEW q \in Seq(A), IsInjective(q), q # <<>>
  PROVE  IsInjective(Front(q)) /\ Range(Front(q)) = Range(q) \ {Last(q)}

\* ---- Induction with Cons and with Front

THEOREM SequencesInductionCons ==
  ASSUME NEW Holds(_), NEW A,
         Holds(<<>>), \A q \in Seq(A), v \in A : Holds(q) => Holds(Cons(v, q))
  PROVE  \A q \in Seq(A) : Holds(q)

THEOREM SequencesInductionFront ==
  ASSUME NEW A, NEW Holds(_),
         Holds(<<>>), \A q \in Seq(A) : q # <<>> /\ Holds(Front(q)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)

\* ---- Reverse

THEOREM ReverseProperties ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ Reverse(q) \in Seq(A)
         /\ Len(Reverse(q)) = Len(q)
         /\ Reverse(Reverse(q)) = q

THEOREM ReverseEmpty == Reverse(<<>>) = <<>>

THEOREM ReverseSingleton == \A v : Reverse(<<v>>) = <<v>>

THEOREM ReverseEqual ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), Reverse(p) = Reverse(q) PROVE p = q

THEOREM ReverseEmptyIffEmpty == ASSUME NEW A, NEW q \in Seq(A), Reverse(q) = <<>> PROVE q = <<>>

THEOREM ReverseConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE Reverse(p \o q) = Reverse(q) \o Reverse(p)

THEOREM ReverseAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE Reverse(Append(q, v)) = Cons(v, Reverse(q))

THEOREM ReverseCons ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE Reverse(Cons(v, q)) = Append(Reverse(q), v)

THEOREM ReverseSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in 0 .. Len(q)
  PROVE  Reverse(SubSeq(q, lo, hi)) = SubSeq(Reverse(q), Len(q) - hi + 1, Len(q) - lo + 1)

THEOREM ReversePalindrome ==
  ASSUME NEW A, NEW q \in Seq(A), Reverse(q) = q PROVE Reverse(q \o q) = q \o q

THEOREM LastEqualsHeadReverse ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Last(q) = Head(Reverse(q))

THEOREM ReverseFrontEqualsTailReverse ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Reverse(Front(q)) = Tail(Reverse(q))

THEOREM RangeReverse ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  DOMAIN Reverse(q) = DOMAIN q /\ Range(Reverse(q)) = Range(q)

\* ---- Prefixes

THEOREM IsPrefixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsPrefix(p, q) <=> \E r \in Seq(A) : q = p \o r
         /\ IsPrefix(p, q) <=> Len(p) <= Len(q) /\ p = SubSeq(q, 1, Len(p))
         /\ IsPrefix(p, q) <=> Len(p) <= Len(q) /\ p = Restrict(q, DOMAIN p)

THEOREM IsStrictPrefixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsStrictPrefix(p, q) <=> \E r \in Seq(A) : r # <<>> /\ q = p \o r
         /\ IsStrictPrefix(p, q) <=> Len(p) < Len(q) /\ p = SubSeq(q, 1, Len(p))
         /\ IsStrictPrefix(p, q) <=> Len(p) < Len(q) /\ p = Restrict(q, DOMAIN p)
         /\ IsStrictPrefix(p, q) <=> IsPrefix(p, q) /\ Len(p) < Len(q)

THEOREM IsPrefixElts ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW k \in 1 .. Len(p), IsPrefix(p, q)
  PROVE  p[k] = q[k]

THEOREM EmptyIsPrefix ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ IsPrefix(<<>>, q)
         /\ IsPrefix(q, <<>>) <=> q = <<>>
         /\ IsStrictPrefix(<<>>, q) <=> q # <<>>
         /\ ~IsStrictPrefix(q, <<>>)

THEOREM IsPrefixConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE IsPrefix(p, p \o q)

THEOREM IsStrictPrefixAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE IsStrictPrefix(q, Append(q, v))

THEOREM FrontIsPrefix ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  IsPrefix(Front(q), q) /\ (q # <<>> => IsStrictPrefix(Front(q), q))

THEOREM IsPrefixPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : IsPrefix(p, p)
         /\ \A p, q \in Seq(A) : IsPrefix(p, q) /\ IsPrefix(q, p) => p = q
         /\ \A p, q, r \in Seq(A) : IsPrefix(p, q) /\ IsPrefix(q, r) => IsPrefix(p, r)

THEOREM IsStrictPrefixStrictPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : ~IsStrictPrefix(p, p)
         /\ \A p, q \in Seq(A) : IsStrictPrefix(p, q) => ~IsStrictPrefix(q, p)
         /\ \A p, q, r \in Seq(A) :
              IsStrictPrefix(p, q) /\ IsStrictPrefix(q, r) => IsStrictPrefix(p, r)

THEOREM ConcatIsPrefix ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A), IsPrefix(p \o q, r)
  PROVE  IsPrefix(p, r)

\* The lone /\ is part of the term by which this theorem is linked.
THEOREM ConcatIsPrefixCancel ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A)
  PROVE  /\ IsPrefix(p \o q, p \o r) <=> IsPrefix(q, r)

THEOREM ConsIsPrefixCancel ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsPrefix(Cons(v, p), Cons(v, q)) <=> IsPrefix(p, q)

THEOREM ConsIsPrefix ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A), IsPrefix(Cons(v, p), q)
  PROVE  v = Head(q) /\ IsPrefix(p, Tail(q))

\* ---- Suffixes

THEOREM IsSuffixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsSuffix(p, q) <=> \E r \in Seq(A) : q = r \o p
         /\ IsSuffix(p, q) <=> Len(p) <= Len(q) /\ p = SubSeq(q, Len(q) - Len(p) + 1, Len(q))

THEOREM IsStrictSuffixProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ IsStrictSuffix(p, q) <=> \E r \in Seq(A) : r # <<>> /\ q = r \o p
         /\ IsStrictSuffix(p, q) <=> Len(p) < Len(q) /\ IsSuffix(p, q)
         /\ IsStrictSuffix(p, q) <=> Len(p) < Len(q) /\ p = SubSeq(q, Len(q) - Len(p) + 1, Len(q))
         /\ IsStrictSuffix(p, q) <=> IsStrictPrefix(Reverse(p), Reverse(q))

THEOREM IsSuffixElts ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW k \in 1 .. Len(p), IsSuffix(p, q)
  PROVE  p[k] = q[Len(q) - Len(p) + k]

THEOREM EmptyIsSuffix ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ IsSuffix(<<>>, q)
         /\ IsSuffix(q, <<>>) <=> q = <<>>
         /\ IsStrictSuffix(<<>>, q) <=> q # <<>>
         /\ ~IsStrictSuffix(q, <<>>)

THEOREM IsSuffixConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE IsSuffix(p, q \o p)

THEOREM IsStrictSuffixCons ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE IsStrictSuffix(q, Cons(v, q))

THEOREM TailIsSuffix == ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE IsStrictSuffix(Tail(q), q)

THEOREM IsSuffixPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : IsSuffix(p, p)
         /\ \A p, q \in Seq(A) : IsSuffix(p, q) /\ IsSuffix(q, p) => p = q
         /\ \A p, q, r \in Seq(A) : IsSuffix(p, q) /\ IsSuffix(q, r) => IsSuffix(p, r)

THEOREM IsStrictSuffixStrictPartialOrder ==
  ASSUME NEW A
  PROVE  /\ \A p \in Seq(A) : ~IsStrictSuffix(p, p)
         /\ \A p, q \in Seq(A) : IsStrictSuffix(p, q) => ~IsStrictSuffix(q, p)
         /\ \A p, q, r \in Seq(A) :
              IsStrictSuffix(p, q) /\ IsStrictSuffix(q, r) => IsStrictSuffix(p, r)

THEOREM ConcatIsSuffix ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A), IsSuffix(p \o q, r)
  PROVE  IsSuffix(q, r)

THEOREM ConcatIsSuffixCancel ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A)
  PROVE  IsSuffix(p \o q, r \o q) <=> IsSuffix(p, r)

THEOREM AppendIsSuffixCancel ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsSuffix(Append(p, v), Append(q, v)) <=> IsSuffix(p, q)

THEOREM AppendIsSuffix ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW q \in Seq(A), IsSuffix(Append(p, v), q)
  PROVE  v = Last(q) /\ IsSuffix(p, Front(q))

\* ---- Induction over strict prefixes and strict suffixes

THEOREM IsStrictPrefixWellFounded ==
  ASSUME NEW A PROVE IsWellFoundedOn(OpToRel(IsStrictPrefix, Seq(A)), Seq(A))

THEOREM IsStrictSuffixWellFounded ==
  ASSUME NEW A PROVE IsWellFoundedOn(OpToRel(IsStrictSuffix, Seq(A)), Seq(A))

THEOREM SeqStrictPrefixInduction ==
  ASSUME NEW Holds(_), NEW A,
         \A q \in Seq(A) : (\A p \in Seq(A) : IsStrictPrefix(p, q) => Holds(p)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)

THEOREM SeqStrictSuffixInduction ==
  ASSUME NEW Holds(_), NEW A,
         \A q \in Seq(A) : (\A p \in Seq(A) : IsStrictSuffix(p, q) => Holds(p)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)

\* ---- Recursive functions: F[q \in Seq(A)] == Body(F, q)

\* Body(F, q) looks at F only on the strict prefixes of q.
StrictPrefixesDetermineDef(A, Body(_, _)) ==
  \A F, G : \A q \in Seq(A) :
    (\A p \in Seq(A) : IsStrictPrefix(p, q) => F[p] = G[p]) => Body(F, q) = Body(G, q)

THEOREM StrictPrefixesDetermineDef_WFDefOn ==
  ASSUME NEW A, NEW Body(_, _), StrictPrefixesDetermineDef(A, Body)
  PROVE  WFDefOn(OpToRel(IsStrictPrefix, Seq(A)), Seq(A), Body)

THEOREM PrefixRecursiveSequenceFunctionUnique ==
  ASSUME NEW A, NEW Body(_, _), StrictPrefixesDetermineDef(A, Body)
  PROVE  WFInductiveUnique(Seq(A), Body)

THEOREM PrefixRecursiveSequenceFunctionDef ==
  ASSUME NEW A, NEW Body(_, _), NEW F,
         StrictPrefixesDetermineDef(A, Body), OpDefinesFcn(F, Seq(A), Body)
  PROVE  WFInductiveDefines(F, Seq(A), Body)

THEOREM PrefixRecursiveSequenceFunctionType ==
  ASSUME NEW A, NEW B, NEW Body(_, _), NEW F, B # {},
         StrictPrefixesDetermineDef(A, Body), WFInductiveDefines(F, Seq(A), Body),
         \A G \in [Seq(A) -> B], q \in Seq(A) : Body(G, q) \in B
  PROVE  F \in [Seq(A) -> B]

\* Body(F, q) looks at F only on the strict suffixes of q.
StrictSuffixesDetermineDef(A, Body(_, _)) ==
  \A F, G : \A q \in Seq(A) :
    (\A p \in Seq(A) : IsStrictSuffix(p, q) => F[p] = G[p]) => Body(F, q) = Body(G, q)

THEOREM StrictSuffixesDetermineDef_WFDefOn ==
  ASSUME NEW A, NEW Body(_, _), StrictSuffixesDetermineDef(A, Body)
  PROVE  WFDefOn(OpToRel(IsStrictSuffix, Seq(A)), Seq(A), Body)

THEOREM SuffixRecursiveSequenceFunctionUnique ==
  ASSUME NEW A, NEW Body(_, _), StrictSuffixesDetermineDef(A, Body)
  PROVE  WFInductiveUnique(Seq(A), Body)

THEOREM SuffixRecursiveSequenceFunctionDef ==
  ASSUME NEW A, NEW Body(_, _), NEW F,
         StrictSuffixesDetermineDef(A, Body), OpDefinesFcn(F, Seq(A), Body)
  PROVE  WFInductiveDefines(F, Seq(A), Body)

THEOREM SuffixRecursiveSequenceFunctionType ==
  ASSUME NEW A, NEW B, NEW Body(_, _), NEW F, B # {},
         StrictSuffixesDetermineDef(A, Body), WFInductiveDefines(F, Seq(A), Body),
         \A G \in [Seq(A) -> B], q \in Seq(A) : Body(G, q) \in B
  PROVE  F \in [Seq(A) -> B]

\* ---- Recursion on Tail. The hypothesis is how F is defined; the conclusion is its equation.

TailInductiveDefHypothesis(F, A, start, Step(_, _)) ==
  F = CHOOSE G : G = [q \in Seq(A) |-> IF q = <<>> THEN start ELSE Step(G[Tail(q)], q)]
TailInductiveDefConclusion(F, A, start, Step(_, _)) ==
  F = [q \in Seq(A) |-> IF q = <<>> THEN start ELSE Step(F[Tail(q)], q)]

THEOREM TailInductiveDef ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, TailInductiveDefHypothesis(F, A, start, Step)
  PROVE  TailInductiveDefConclusion(F, A, start, Step)

THEOREM TailInductiveDefType ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, NEW B,
         TailInductiveDefConclusion(F, A, start, Step),
         start \in B, \A b \in B, q \in Seq(A) : q # <<>> => Step(b, q) \in B
  PROVE  F \in [Seq(A) -> B]

\* ---- Recursion on Front

FrontInductiveDefHypothesis(F, A, start, Step(_, _)) ==
  F = CHOOSE G : G = [q \in Seq(A) |-> IF q = <<>> THEN start ELSE Step(G[Front(q)], q)]
FrontInductiveDefConclusion(F, A, start, Step(_, _)) ==
  F = [q \in Seq(A) |-> IF q = <<>> THEN start ELSE Step(F[Front(q)], q)]

THEOREM FrontInductiveDef ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, FrontInductiveDefHypothesis(F, A, start, Step)
  PROVE  FrontInductiveDefConclusion(F, A, start, Step)

THEOREM FrontInductiveDefType ==
  ASSUME NEW A, NEW Step(_, _), NEW F, NEW start, NEW B,
         FrontInductiveDefConclusion(F, A, start, Step),
         start \in B, \A b \in B, q \in Seq(A) : q # <<>> => Step(b, q) \in B
  PROVE  F \in [Seq(A) -> B]

\* ---- FoldLeft

THEOREM FoldLeftEmpty == ASSUME NEW F(_, _), NEW start PROVE FoldLeft(F, start, <<>>) = start

THEOREM FoldLeftNonempty ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), q # <<>>
  PROVE  FoldLeft(F, start, q) = F(FoldLeft(F, start, Front(q)), Last(q))

THEOREM FoldLeftRecursion ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldLeft(F, start, q) = IF q = <<>> THEN start
                                             ELSE F(FoldLeft(F, start, Front(q)), Last(q))

THEOREM FoldLeftAppend ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  FoldLeft(F, start, Append(q, v)) = F(FoldLeft(F, start, q), v)

THEOREM FoldLeftType ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, NEW q \in Seq(A), \A a, b \in A : F(a, b) \in A
  PROVE  FoldLeft(F, start, q) \in A

\* For an associative F, with a start that changes nothing on the right.
THEOREM FoldLeftConcat ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, \A a, b \in A : F(a, b) \in A,
         \A a, b, c \in A : F(a, F(b, c)) = F(F(a, b), c), \A a \in A : F(a, start) = a,
         NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  FoldLeft(F, start, p \o q) = F(FoldLeft(F, start, p), FoldLeft(F, start, q))

THEOREM FoldLeftDomainIsMFS ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldLeftDomain(F, start, q) =
           MapThenFoldSet(LAMBDA k, acc : F(acc, k), start, LAMBDA k : k, LAMBDA K : Max(K),
                          1 .. Len(q))

\* ---- FoldRight

THEOREM FoldRightEmpty == ASSUME NEW F(_, _), NEW start PROVE FoldRight(F, <<>>, start) = start

THEOREM FoldRightNonempty ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), q # <<>>
  PROVE  FoldRight(F, q, start) = F(Head(q), FoldRight(F, Tail(q), start))

THEOREM FoldRightRecursion ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldRight(F, q, start) = IF q = <<>> THEN start
                                              ELSE F(Head(q), FoldRight(F, Tail(q), start))

THEOREM FoldRightCons ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  FoldRight(F, Cons(v, q), start) = F(v, FoldRight(F, q, start))

THEOREM FoldRightType ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, NEW q \in Seq(A), \A a, b \in A : F(a, b) \in A
  PROVE  FoldRight(F, q, start) \in A

\* For an associative F, with a start that changes nothing on the left.
THEOREM FoldRightConcat ==
  ASSUME NEW A, NEW F(_, _), NEW start \in A, \A a, b \in A : F(a, b) \in A,
         \A a, b, c \in A : F(a, F(b, c)) = F(F(a, b), c), \A a \in A : F(start, a) = a,
         NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  FoldRight(F, p \o q, start) = F(FoldRight(F, p, start), FoldRight(F, q, start))

THEOREM FoldRightDomainIsMFS ==
  ASSUME NEW F(_, _), NEW start, NEW A, NEW q \in Seq(A)
  PROVE  FoldRightDomain(F, q, start) =
           MapThenFoldSet(F, start, LAMBDA k : k, LAMBDA K : Min(K), 1 .. Len(q))
=============================================================================
