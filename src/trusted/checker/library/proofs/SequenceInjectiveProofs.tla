---------------------- MODULE SequenceInjectiveProofs -----------------------
(* Proofs for SequenceTheorems: sequences without repeats. *)
EXTENDS SequenceTheorems

THEOREM Of_EmptySingletonIsInjective == IsInjective(<<>>) /\ \A v : IsInjective(<<v>>)
BY DEF IsInjective

THEOREM Of_ConcatInjectiveSeq ==
  ASSUME NEW A, NEW p \in Seq(A), NEW q \in Seq(A)
  PROVE  IsInjective(p \o q) <=> IsInjective(p) /\ IsInjective(q) /\ Range(p) \cap Range(q) = {}
<1> DEFINE r == p \o q
<1>1. ASSUME IsInjective(r)
      PROVE  IsInjective(p) /\ IsInjective(q) /\ Range(p) \cap Range(q) = {}
  <2>1. \A k \in DOMAIN p : k \in DOMAIN r /\ p[k] = r[k] OBVIOUS
  <2>2. \A k \in DOMAIN q : Len(p) + k \in DOMAIN r /\ q[k] = r[Len(p) + k] OBVIOUS
  <2> HIDE DEF r
  <2>3. IsInjective(p) BY <1>1, <2>1 DEF IsInjective
  <2>4. IsInjective(q) BY <1>1, <2>2 DEF IsInjective
  <2>5. \A k \in DOMAIN p, l \in DOMAIN q : p[k] # q[l] BY <1>1, <2>1, <2>2 DEF IsInjective
  <2> QED BY <2>3, <2>4, <2>5 DEF Range
<1>2. ASSUME IsInjective(p), IsInjective(q), Range(p) \cap Range(q) = {} PROVE IsInjective(r)
  <2>1. \A k \in DOMAIN p, l \in DOMAIN q : p[k] # q[l] BY <1>2 DEF Range
  <2> QED BY <1>2, <2>1 DEF IsInjective
<1> QED BY <1>1, <1>2

THEOREM Of_AppendInjectiveSeq ==
  ASSUME NEW A, NEW q \in Seq(A), NEW v \in A
  PROVE  IsInjective(Append(q, v)) <=> IsInjective(q) /\ v \notin Range(q)
<1>1. Append(q, v) = q \o <<v>> /\ <<v>> \in Seq(A) OBVIOUS
<1>2. IsInjective(<<v>>) /\ Range(<<v>>) = {v} BY DEF IsInjective, Range
<1> QED BY <1>1, <1>2, Of_ConcatInjectiveSeq

THEOREM Of_TailInjectiveSeq ==
  ASSUME NEW A, NEW q \in Seq(A), IsInjective(q), q # <<>>
  PROVE  IsInjective(Tail(q)) /\ Range(Tail(q)) = Range(q) \ {Head(q)}
<1> DEFINE h == <<Head(q)>>
           t == Tail(q)
<1>1. h \in Seq(A) /\ t \in Seq(A) /\ q = h \o t OBVIOUS
<1>2. Range(h) = {Head(q)} BY DEF Range
<1> HIDE DEF h, t
<1>3. IsInjective(t) /\ Range(h) \cap Range(t) = {} BY <1>1, Of_ConcatInjectiveSeq
<1>4. Range(q) = Range(h) \cup Range(t) BY <1>1, RangeConcatenation
<1> QED BY <1>2, <1>3, <1>4 DEF t
=============================================================================
