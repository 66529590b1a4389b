---------------------------- MODULE SequencesExt ----------------------------
(* More operators on sequences: conversions, searches, edits, prefixes and suffixes, folds, and *)
(* the replacement of one run of elements by another. SequencesExtTheorems has their laws.      *)
EXTENDS Sequences, Naturals, FiniteSets, FiniteSetsExt, Folds, Functions, Bags, TLC

\* ---- From sequences to sets, and back

ToSet(q) == {q[k] : k \in DOMAIN q}
ToBag(q) == [v \in Range(q) |-> Cardinality({k \in DOMAIN q : q[k] = v})]

\* One listing of A without repeats, all such listings, and the one that Less orders.
SetToSeq(A) == CHOOSE q \in [1 .. Cardinality(A) -> A] : IsInjective(q)
SetToSeqs(A) ==
  LET places == 1 .. Cardinality(A)
  IN  {q \in [places -> A] : \A k, l \in places : k # l => q[k] # q[l]}
SetToSortSeq(A, Less(_, _)) == SortSeq(SetToSeq(A), Less)

\* Every sequence over A that has no repeats.
SetToAllKPermutations(A) == UNION {SetToSeqs(B) : B \in SUBSET A}

\* The sequences over A of exactly this length; then, under two names, those of at most this length.
TupleOf(A, size) == [1 .. size -> A]
SeqOf(A, limit) == UNION {[1 .. size -> A] : size \in 0 .. limit}
BoundedSeq(A, limit) == SeqOf(A, limit)

\* ---- Whole sequences

Contains(q, v) == \E k \in 1 .. Len(q) : q[k] = v

\* Before relates each element to every later one. It need not be an order.
IsSorted(q, Before(_, _)) == \A k, l \in 1 .. Len(q) : k < l => Before(q[k], q[l])

Reverse(q) == [k \in 1 .. Len(q) |-> q[(Len(q) - k) + 1]]

\* These two act on every occurrence of v.
Remove(q, v) == SelectSeq(q, LAMBDA w : w # v)
ReplaceAll(q, v, w) == [k \in 1 .. Len(q) |-> IF q[k] = v THEN w ELSE q[k]]

\* ---- The first or last position whose element is wanted, or 0 if there is none

SelectInSeq(q, Wanted(_)) ==
  LET hits == {k \in 1 .. Len(q) : Wanted(q[k])} IN IF hits # {} THEN Min(hits) ELSE 0
SelectInSubSeq(q, lo, hi, Wanted(_)) == SelectInSeq(SubSeq(q, lo, hi), Wanted)

SelectLastInSeq(q, Wanted(_)) ==
  LET hits == {k \in 1 .. Len(q) : Wanted(q[k])} IN IF hits # {} THEN Max(hits) ELSE 0
SelectLastInSubSeq(q, lo, hi, Wanted(_)) == SelectLastInSeq(SubSeq(q, lo, hi), Wanted)

\* ---- Edits at one position

InsertAt(q, k, v) == SubSeq(q, 1, k - 1) \o <<v>> \o SubSeq(q, k, Len(q))
ReplaceAt(q, k, v) == [q EXCEPT ![k] = v]
RemoveAt(q, k) == SubSeq(q, 1, k - 1) \o SubSeq(q, k + 1, Len(q))

RemoveFirst(q, v) ==
  IF \E k \in 1 .. Len(q) : q[k] = v THEN RemoveAt(q, SelectInSeq(q, LAMBDA w : w = v)) ELSE q
RemoveFirstMatch(q, Wanted(_)) ==
  IF \E k \in 1 .. Len(q) : Wanted(q[k]) THEN RemoveAt(q, SelectInSeq(q, Wanted)) ELSE q

\* ---- The two ends

\* Add v at the start, or at the end.
Cons(v, q) == <<v>> \o q
Snoc(v, q) == Append(q, v)

\* The mirror images of Tail and Head.
Front(q) == SubSeq(q, 1, Len(q) - 1)
Last(q) == q[Len(q)]

\* ---- Prefixes and suffixes

IsPrefix(p, q) == Len(p) <= Len(q) /\ SubSeq(p, 1, Len(p)) = SubSeq(q, 1, Len(p))
IsStrictPrefix(p, q) == IsPrefix(p, q) /\ p # q
IsSuffix(p, q) == IsPrefix(Reverse(p), Reverse(q))
IsStrictSuffix(p, q) == IsSuffix(p, q) /\ p # q

Prefixes(q) == {SubSeq(q, 1, k) : k \in 0 .. Len(q)}
CommonPrefixes(Q) ==
  LET candidates == UNION {Prefixes(q) : q \in Q}
  IN  {p \in candidates : \A q \in Q : IsPrefix(p, q)}
LongestCommonPrefix(Q) ==
  CHOOSE p \in CommonPrefixes(Q) : \A r \in CommonPrefixes(Q) : Len(r) <= Len(p)
Suffixes(q) == {SubSeq(q, k, Len(q)) : k \in 1 .. Len(q)} \cup {<<>>}

\* The position in 1 .. size that k reaches by wrapping around.
SeqMod(k, size) == IF k % size = 0 THEN size ELSE k % size

\* ---- Folds

\* In no fixed order, so meant for an associative and commutative F.
FoldSeq(F(_, _), start, q) == FoldFunction(F, start, q)

\* Of <<a, b>>, these are F(F(start, a), b) and F(a, F(b, start)).
FoldLeft(F(_, _), start, q) ==
  MapThenFoldSet(LAMBDA v, acc : F(acc, v), start, LAMBDA k : q[k], LAMBDA K : Max(K), DOMAIN q)
FoldRight(F(_, _), q, start) ==
  MapThenFoldSet(F, start, LAMBDA k : q[k], LAMBDA K : Min(K), DOMAIN q)

\* The same, over the positions of q.
FoldLeftDomain(F(_, _), start, q) == FoldLeft(F, start, [k \in DOMAIN q |-> k])
FoldRightDomain(F(_, _), q, start) == FoldRight(F, [k \in DOMAIN q |-> k], start)

\* ---- Several sequences into one

\* The parts, joined end to end. They may be strings.
FlattenSeq(parts) ==
  IF Len(parts) = 0
  THEN parts
  ELSE LET upTo[k \in 1 .. Len(parts)] == IF k = 1 THEN parts[k] ELSE upTo[k - 1] \o parts[k]
       IN  upTo[Len(parts)]

\* Pairs, until the shorter sequence ends.
Zip(p, q) ==
  LET size == IF Len(p) <= Len(q) THEN Len(p) ELSE Len(q) IN [k \in 1 .. size |-> <<p[k], q[k]>>]

\* << <<p[1]>>, <<q[1]>>, <<p[2]>>, ... >>, for sequences of one length.
Interleave(p, q) ==
  CASE Len(p) = Len(q) /\ Len(p) > 0 ->
         LET upTo[k \in 1 .. Len(p)] ==
               IF k = 1 THEN << <<p[k]>> >> \o << <<q[k]>> >>
                        ELSE upTo[k - 1] \o << <<p[k]>> >> \o << <<q[k]>> >>
         IN  Last(upTo)
    [] Len(p) = Len(q) /\ Len(p) = 0 -> << <<>>, <<>> >>

\* ---- Runs of elements

\* The runs of adjacent elements; then all that deleting elements can leave.
SubSeqs(q) == {SubSeq(q, skip + 1, hi) : skip, hi \in 0 .. Len(q)}
AllSubSeqs(q) == {FoldFunction(Snoc, <<>>, [k \in K |-> q[k]]) : K \in SUBSET DOMAIN q}

\* Where the leftmost occurrence of the run starts in q.
IndexFirstSubSeq(run, q) ==
  LET end == CHOOSE k \in 0 .. Len(q) : /\ run \in SubSeqs(SubSeq(q, 1, k))
                                        /\ \A l \in 0 .. k - 1 : run \notin SubSeqs(SubSeq(q, 1, l))
  IN  end - (Len(run) - 1)

\* Put `by` in place of Len(run) elements of q, from position k on.
ReplaceSubSeqAt(k, by, run, q) ==
  LET before == SubSeq(q, 1, k - 1)
      after == SubSeq(q, k + Len(run), Len(q))
  IN  before \o by \o after

ReplaceFirstSubSeq(by, run, q) ==
  IF run \in SubSeqs(q) THEN ReplaceSubSeqAt(IndexFirstSubSeq(run, q), by, run, q) ELSE q

\* Cut q into pieces, as many as possible equal to the run, leftmost first, and replace those.
ReplaceAllSubSeqs(by, run, q) ==
  CASE run = q -> by
    [] by = run -> q
    [] run # q /\ Len(run) = 0 ->
         LET woven == Interleave([k \in 1 .. Len(q) |-> by], [k \in 1 .. Len(q) |-> <<q[k]>>])
         IN  FlattenSeq(FlattenSeq(woven))
    [] run # q /\ Len(run) > 0 /\ run \in SubSeqs(q) ->
         LET Hits(c) == {k \in 1 .. Len(c) : run = c[k]}
             NoLater(a, b) == \A k \in 1 .. Len(a) : a[k] <= b[k]
             lists == BoundedSeq(BoundedSeq(Range(q), Len(q)), Len(q))
             cuts == {c \in lists : FlattenSeq(c) = q}
             best == {c \in cuts : \A d \in cuts : Cardinality(Hits(d)) <= Cardinality(Hits(c))}
             cut == CHOOSE c \in best :
                      \A d \in best : NoLater(SetToSortSeq(Hits(c), <), SetToSortSeq(Hits(d), <))
         IN  FlattenSeq([k \in 1 .. Len(cut) |-> IF run = cut[k] THEN by ELSE cut[k]])
    [] OTHER -> q
=============================================================================
