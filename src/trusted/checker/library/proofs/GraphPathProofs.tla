---- MODULE GraphPathProofs ----
\* Cutting and joining paths, for GraphTheorems.
EXTENDS GraphTheorems, NaturalsInduction

THEOREM Of_SubPath ==
    ASSUME NEW g, NEW walk \in Path(g), NEW lo \in 1 .. Len(walk), NEW hi \in lo .. Len(walk)
    PROVE  SubSeq(walk, lo, hi) \in Path(g)
  BY DEF Path

LEMMA Joined ==
    ASSUME NEW g, NEW front \in Path(g), NEW back \in Path(g), front[Len(front)] = back[1]
    PROVE  LET walk == front \o Tail(back)
           IN  walk \in Path(g) /\ walk[1] = front[1] /\ walk[Len(walk)] = back[Len(back)]
  BY DEF Path

THEOREM Of_PathConcatenation ==
    ASSUME NEW g, NEW front \in Path(g), NEW back \in Path(g), front[Len(front)] = back[1]
    PROVE  front \o Tail(back) \in Path(g)
  BY Joined

THEOREM Of_ConnectedReflexive == ASSUME NEW g, NEW v \in g.node PROVE AreConnectedIn(v, v, g)
<1>1. <<v>> \in Path(g) BY DEF Path
<1> QED BY <1>1 DEF AreConnectedIn

THEOREM Of_ConnectedTransitive ==
    ASSUME NEW g, NEW u \in g.node, NEW v \in g.node, NEW w \in g.node,
           AreConnectedIn(u, v, g), AreConnectedIn(v, w, g)
    PROVE  AreConnectedIn(u, w, g)
  BY Joined DEF AreConnectedIn

\* A loop can be cut out.
LEMMA Shortcut ==
    ASSUME NEW g, NEW walk \in Path(g), walk \notin SimplePath(g)
    PROVE  \E short \in Path(g) :
               Len(short) < Len(walk) /\ short[1] = walk[1] /\ short[Len(short)] = walk[Len(walk)]
<1>1. walk \in Seq(g.node) BY DEF Path
<1>2. PICK k \in 1 .. Len(walk), l \in 1 .. Len(walk) : k < l /\ walk[k] = walk[l]
  BY DEF SimplePath
<1> DEFINE front == SubSeq(walk, 1, k)
           back == SubSeq(walk, l, Len(walk))
<1>3. front \in Path(g) /\ back \in Path(g) BY <1>1, Of_SubPath
<1>4. /\ front[1] = walk[1]
      /\ front[Len(front)] = back[1]
      /\ back[Len(back)] = walk[Len(walk)]
      /\ Len(front \o Tail(back)) < Len(walk)
  BY <1>1, <1>2
<1> HIDE DEF front, back
<1> QED BY <1>3, <1>4, Joined

THEOREM Of_ExistsPathIffExistsSimplePath ==
    ASSUME NEW g, NEW u \in g.node, NEW v \in g.node
    PROVE  (\E walk \in Path(g) : walk[1] = u /\ walk[Len(walk)] = v) <=>
           (\E walk \in SimplePath(g) : walk[1] = u /\ walk[Len(walk)] = v)
<1> DEFINE Links(walk) == walk[1] = u /\ walk[Len(walk)] = v
           NoneBelow(n) == \A walk \in Path(g) : Len(walk) < n => ~Links(walk)
<1>1. SUFFICES ASSUME \A walk \in SimplePath(g) : ~Links(walk)
               PROVE  \A walk \in Path(g) : ~Links(walk)
  BY DEF SimplePath
<1>2. \A walk \in Path(g) : Len(walk) \in Nat BY DEF Path
<1>3. NoneBelow(0) BY <1>2
<1>4. \A n \in Nat : NoneBelow(n) => NoneBelow(n + 1) BY <1>1, <1>2, Shortcut
<1>5. \A n \in Nat : NoneBelow(n) BY <1>3, <1>4, NatInduction
<1>6. TAKE walk \in Path(g)
<1>7. NoneBelow(Len(walk) + 1) BY <1>2, <1>5
<1> QED BY <1>2, <1>7
====
