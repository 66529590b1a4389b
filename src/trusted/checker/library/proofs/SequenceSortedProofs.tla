------------------------ MODULE SequenceSortedProofs ------------------------
(* Proofs for SequencesExtTheorems: IsSorted. *)
EXTENDS SequencesExtTheorems

THEOREM Of_SortedEmpty == ASSUME NEW Before(_, _) PROVE IsSorted(<<>>, Before)
BY DEF IsSorted

THEOREM Of_SortedSingleton ==
  ASSUME NEW A, NEW v \in A, NEW Before(_, _) PROVE IsSorted(<<v>>, Before)
BY DEF IsSorted

THEOREM Of_SortedAppend ==
  ASSUME NEW A, NEW Before(_, _), \A a, b, c \in A : Before(a, b) /\ Before(b, c) => Before(a, c),
         NEW q \in Seq(A), IsSorted(q, Before), NEW v \in A, q # <<>> => Before(q[Len(q)], v)
  PROVE  IsSorted(Append(q, v), Before)
<1>1. \A k \in 1 .. Len(q) : Before(q[k], v) BY DEF IsSorted
<1> QED BY <1>1 DEF IsSorted

THEOREM Of_SortedConcat ==
  ASSUME NEW A, NEW Before(_, _), \A a, b, c \in A : Before(a, b) /\ Before(b, c) => Before(a, c),
         NEW p \in Seq(A), NEW q \in Seq(A), IsSorted(p, Before), IsSorted(q, Before),
         Len(p) > 0 /\ Len(q) > 0 => Before(p[Len(p)], q[1])
  PROVE  IsSorted(p \o q, Before)
<1>1. ASSUME NEW k \in 1 .. Len(p), NEW l \in 1 .. Len(q) PROVE Before(p[k], q[l])
  <2>1. Before(p[k], q[1]) BY DEF IsSorted
  <2> QED BY <2>1 DEF IsSorted
<1> QED BY <1>1 DEF IsSorted

THEOREM Of_SortedInjective ==
  ASSUME NEW A, NEW Before(_, _), \A a \in A : ~Before(a, a), NEW q \in Seq(A), IsSorted(q, Before)
  PROVE  IsInjective(q)
BY DEF IsSorted, IsInjective

THEOREM Of_SortedSubSeq ==
  ASSUME NEW A, NEW Before(_, _), NEW q \in Seq(A), IsSorted(q, Before),
         NEW lo \in 1 .. Len(q) + 1, NEW hi \in 0 .. Len(q)
  PROVE  IsSorted(SubSeq(q, lo, hi), Before)
BY DEF IsSorted
=============================================================================
