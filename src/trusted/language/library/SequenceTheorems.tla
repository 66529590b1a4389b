-------------------------- MODULE SequenceTheorems --------------------------
(* Laws of the operators of Sequences: Seq, Len, \o, SubSeq, Head, Tail and Append. *)
(* Also induction over sequences, their ranges, and sequences without repeats.      *)
EXTENDS Sequences, Functions
LOCAL INSTANCE NaturalsInduction
LOCAL INSTANCE TLAPS

\* ---- Seq and Len

THEOREM SeqDef == \A A : Seq(A) = UNION {[1 .. size -> A] : size \in Nat}

THEOREM SeqMonotonic == ASSUME NEW A, NEW B, NEW q \in Seq(A), A \subseteq B PROVE q \in Seq(B)

THEOREM ElementOfSeq == ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q) PROVE q[k] \in A

THEOREM EmptySeq ==
  ASSUME NEW A
  PROVE  /\ <<>> \in Seq(A)
         /\ Len(<<>>) = 0
         /\ \A q \in Seq(A) : q # <<>> => Len(q) \in Nat \ {0}

THEOREM LenProperties ==
  ASSUME NEW A, NEW q \in Seq(A)
  PROVE  /\ Len(q) \in Nat
         /\ q \in [1 .. Len(q) -> A]
         /\ DOMAIN q = 1 .. Len(q)

THEOREM IsASeq ==
  ASSUME NEW size \in Nat, NEW Item(_), NEW A, \A k \in 1 .. size : Item(k) \in A
  PROVE  [k \in 1 .. size |-> Item(k)] \in Seq(A)

THEOREM ExceptSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW k \in 1 .. Len(q), NEW v \in A
  PROVE  /\ [q EXCEPT ![k] = v] \in Seq(A)
         /\ Len([q EXCEPT ![k] = v]) = Len(q)
         /\ \A l \in 1 .. Len(q) : [q EXCEPT ![k] = v][l] = IF l = k THEN v ELSE q[l]

THEOREM SeqEqual ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A),
         Len(p) = Len(q), \A k \in 1 .. Len(p) : p[k] = q[k]
  PROVE  p = q

\* ---- Concatenation

THEOREM ConcatProperties ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ p \o q \in Seq(A)
         /\ Len(p \o q) = Len(p) + Len(q)
         /\ \A k \in 1 .. Len(p) + Len(q) : (p \o q)[k] = IF k <= Len(p) THEN p[k]
                                                                         ELSE q[k - Len(p)]

THEOREM ConcatEmptySeq == ASSUME NEW A, NEW q \in Seq(A) PROVE q \o <<>> = q /\ <<>> \o q = q

THEOREM ConcatEqualIffEmpty ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  /\ p \o q = p <=> q = <<>>
         /\ p \o q = q <=> p = <<>>
         /\ p \o q = <<>> <=> p = <<>> /\ q = <<>>

THEOREM ConcatAssociative ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW r \in Seq(A)
  PROVE  (p \o q) \o r = p \o (q \o r)

THEOREM ConcatSimplifications ==
  /\ idRight     :: \A A : \A p, q \in Seq(A) : p \o q = p => q = <<>>
  /\ idLeft      :: \A A : \A p, q \in Seq(A) : p \o q = q => p = <<>>
  /\ concIsEmpty :: \A A : \A p, q \in Seq(A) : p \o q = <<>> => p = <<>> /\ q = <<>>
  /\ cancelLeft  :: \A A : \A p, q, r \in Seq(A) : p \o q = p \o r => q = r
  /\ cancelRight :: \A A : \A p, q, r \in Seq(A) : p \o r = q \o r => p = q

\* ---- Head, Tail and Append

THEOREM HeadTailProperties ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>>
  PROVE  /\ Head(q) \in A
         /\ Head(q) \in Range(q)
         /\ Tail(q) \in Seq(A)
         /\ Len(Tail(q)) = Len(q) - 1
         /\ \A k \in 1 .. Len(Tail(q)) : Tail(q)[k] = q[k + 1]
         /\ Range(Tail(q)) \subseteq Range(q)

THEOREM AppendProperties ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  /\ Append(q, v) \in Seq(A)
         /\ Append(q, v) # <<>>
         /\ Len(Append(q, v)) = Len(q) + 1
         /\ \A k \in 1 .. Len(q) : Append(q, v)[k] = q[k]
         /\ Append(q, v)[Len(q) + 1] = v
         /\ Range(Append(q, v)) = Range(q) \cup {v}

THEOREM AppendIsConcat ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A PROVE Append(q, v) = q \o <<v>>

THEOREM HeadTailAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v
  PROVE  /\ Head(Append(q, v)) = IF q = <<>> THEN v ELSE Head(q)
         /\ Tail(Append(q, v)) = IF q = <<>> THEN <<>> ELSE Append(Tail(q), v)

THEOREM AppendInjective ==
  ASSUME NEW A, NEW v \in A, NEW p \in Seq(A), NEW w \in A, NEW q \in Seq(A)
  PROVE  Append(p, v) = Append(q, w) <=> p = q /\ v = w

THEOREM SequenceEmptyOrAppend ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE \E p \in Seq(A), v \in A : q = Append(p, v)

\* ---- SubSeq

\* Here q need not be a sequence.
THEOREM SubSeqProperties ==
  ASSUME NEW A, NEW q, NEW lo \in Int, NEW hi \in Int, \A k \in lo .. hi : q[k] \in A
  PROVE  /\ SubSeq(q, lo, hi) \in Seq(A)
         /\ Len(SubSeq(q, lo, hi)) = IF lo <= hi THEN hi - lo + 1 ELSE 0
         /\ \A k \in 1 .. hi - lo + 1 : SubSeq(q, lo, hi)[k] = q[lo + k - 1]

THEOREM SubSeqEmpty ==
  ASSUME NEW q, NEW lo \in Int, NEW hi \in Int, hi < lo PROVE SubSeq(q, lo, hi) = <<>>

THEOREM SubSeqRange ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in 1 .. Len(q)
  PROVE  Range(SubSeq(q, lo, hi)) \subseteq Range(q)

THEOREM TailIsSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>> PROVE Tail(q) = SubSeq(q, 2, Len(q))

THEOREM SubSeqRestrict ==
  ASSUME NEW A, NEW q \in Seq(A), NEW hi \in 0 .. Len(q)
  PROVE  SubSeq(q, 1, hi) = Restrict(q, 1 .. hi)

THEOREM HeadTailOfSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in lo .. Len(q)
  PROVE  /\ Head(SubSeq(q, lo, hi)) = q[lo]
         /\ Tail(SubSeq(q, lo, hi)) = SubSeq(q, lo + 1, hi)

THEOREM SubSeqRecursive ==
  ASSUME NEW A, NEW q \in Seq(A), NEW lo \in 1 .. Len(q), NEW hi \in lo .. Len(q)
  PROVE  /\ SubSeq(q, lo, hi) = <<q[lo]>> \o SubSeq(q, lo + 1, hi)
         /\ SubSeq(q, lo, hi) = SubSeq(q, lo, hi - 1) \o <<q[hi]>>

\* The hypothesis about `unused` belongs to the statement that proofs cite.
THEOREM SubSeqOfSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW unused \in Seq(A),
         NEW lo \in 1 .. Len(q), NEW hi \in 1 .. Len(q),
         NEW k \in 1 .. hi - lo + 1, NEW l \in 1 .. hi - lo + 1
  PROVE  SubSeq(SubSeq(q, lo, hi), k, l) = SubSeq(q, lo + k - 1, lo + l - 1)

THEOREM ConcatAdjacentSubSeq ==
  ASSUME NEW A, NEW q \in Seq(A),
         NEW lo \in 1 .. Len(q) + 1, NEW mid \in lo - 1 .. Len(q), NEW hi \in mid .. Len(q)
  PROVE  SubSeq(q, lo, mid) \o SubSeq(q, mid + 1, hi) = SubSeq(q, lo, hi)

\* A run that lies within the first operand of \o, or within the second.
THEOREM SubSeqOfConcat1 ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A), NEW lo \in 1 .. Len(p), NEW hi \in 1 .. Len(p)
  PROVE  SubSeq(p \o q, lo, hi) = SubSeq(p, lo, hi)

THEOREM SubSeqOfConcat2 ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A),
         NEW lo \in Len(p) + 1 .. Len(p) + Len(q), NEW hi \in Len(p) + 1 .. Len(p) + Len(q)
  PROVE  SubSeq(p \o q, lo, hi) = SubSeq(q, lo - Len(p), hi - Len(p))

\* ---- Induction

THEOREM SequencesInductionAppend ==
  ASSUME NEW Holds(_), NEW A,
         Holds(<<>>), \A q \in Seq(A), v \in A : Holds(q) => Holds(Append(q, v))
  PROVE  \A q \in Seq(A) : Holds(q)

THEOREM SequencesInductionTail ==
  ASSUME NEW A, NEW Holds(_),
         Holds(<<>>), \A q \in Seq(A) : q # <<>> /\ Holds(Tail(q)) => Holds(q)
  PROVE  \A q \in Seq(A) : Holds(q)

\* ---- The set of elements

THEOREM RangeOfSeq == ASSUME NEW A, NEW q \in Seq(A) PROVE Range(q) \in SUBSET A

THEOREM RangeEquality ==
  ASSUME NEW A, NEW q \in Seq(A) PROVE Range(q) = {q[k] : k \in 1 .. Len(q)}

THEOREM SeqOfRange == ASSUME NEW A, NEW q \in Seq(A) PROVE q \in Seq(Range(q))

THEOREM RangeConcatenation ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A) PROVE Range(p \o q) = Range(p) \cup Range(q)

\* ---- Sequences without repeats

THEOREM EmptySingletonIsInjective == IsInjective(<<>>) /\ \A v : IsInjective(<<v>>)

THEOREM ConcatInjectiveSeq ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsInjective(p \o q) <=> IsInjective(p) /\ IsInjective(q) /\ Range(p) \cap Range(q) = {}

THEOREM AppendInjectiveSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  IsInjective(Append(q, v)) <=> IsInjective(q) /\ v \notin Range(q)

THEOREM TailInjectiveSeq ==
  ASSUME NEW A, NEW q \in Seq(A), IsInjective(q), q # <<>>
  PROVE  IsInjective(Tail(q)) /\ Range(Tail(q)) = Range(q) \ {Head(q)}
=============================================================================
