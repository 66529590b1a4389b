----------------------- MODULE SequenceContainsProofs -----------------------
(* Proofs for SequencesExtTheorems: Contains. *)
EXTENDS SequencesExtTheorems

THEOREM Of_ContainsRange ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v PROVE Contains(q, v) <=> v \in Range(q)
BY DEF Contains, Range

THEOREM Of_ContainsEmpty == ASSUME NEW v PROVE ~Contains(<<>>, v)
BY DEF Contains

THEOREM Of_ContainsSingleton == ASSUME NEW A, NEW w PROVE \A v : Contains(<<w>>, v) <=> v = w
BY DEF Contains

THEOREM Of_ContainsAppend ==
  ASSUME NEW A, NEW q \in Seq(A), NEW w, NEW v
  PROVE  Contains(Append(q, w), v) <=> Contains(q, v) \/ v = w
BY DEF Contains

THEOREM Of_ContainsConcat ==
  ASSUME NEW A, NEW p \in Seq(A), NEW B, NEW q \in Seq(B), NEW v
  PROVE  Contains(p \o q, v) <=> Contains(p, v) \/ Contains(q, v)
BY DEF Contains

THEOREM Of_ContainsCons ==
  ASSUME NEW A, NEW q \in Seq(A), NEW w, NEW v
  PROVE  Contains(Cons(w, q), v) <=> v = w \/ Contains(q, v)
BY DEF Contains, Cons

THEOREM Of_ContainsTail ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>>, NEW v PROVE Contains(Tail(q), v) => Contains(q, v)
BY DEF Contains

THEOREM Of_ContainsTailExceptHead ==
  ASSUME NEW A, NEW q \in Seq(A), q # <<>>, NEW v, Contains(q, v), v # Head(q)
  PROVE  Contains(Tail(q), v)
BY DEF Contains
=============================================================================
