---- MODULE GraphTreeProofs ----
\* Trees have no cycles, and stay trees when they are grown or pruned. For GraphTheorems.
EXTENDS GraphTheorems, NaturalsInduction

LEMMA OneArc ==
    ASSUME NEW g, NEW u \in g.node, NEW v \in g.node, <<u, v>> \in g.edge
    PROVE  AreConnectedIn(u, v, g)
<1>1. <<u, v>> \in Path(g) BY DEF Path
<1> QED BY <1>1 DEF AreConnectedIn

LEMMA InLargerGraph ==
    ASSUME NEW g, NEW h, g.node \subseteq h.node, g.edge \subseteq h.edge,
           NEW u, NEW v, AreConnectedIn(u, v, g)
    PROVE  AreConnectedIn(u, v, h)
<1>1. Path(g) \subseteq Path(h) BY DEF Path
<1> QED BY <1>1 DEF AreConnectedIn

\* No arc leaves V.
Traps(g, V) == \A u \in V, v \in g.node : <<u, v>> \in g.edge => v \in V

LEMMA Trapped ==
    ASSUME NEW g, NEW V, Traps(g, V), NEW u \in V, NEW v, AreConnectedIn(u, v, g) PROVE v \in V
<1>1. PICK walk \in Path(g) : walk[1] = u /\ walk[Len(walk)] = v BY DEF AreConnectedIn
<1> DEFINE Inside(k) == k \in 1 .. Len(walk) => walk[k] \in V
<1>2. \A k \in Nat : Inside(k) => Inside(k + 1) BY <1>1 DEF Path, Traps
<1>3. \A k \in Nat : Inside(k) BY <1>2, NatInduction
<1> QED BY <1>1, <1>3 DEF Path

THEOREM Of_TreeAcyclic ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW V \in SUBSET g.node, V # {}
    PROVE  \E top \in V : \A arc \in g.edge : arc[1] = top => arc[2] \notin V
<1>1. SUFFICES ASSUME \A v \in V : \E arc \in g.edge : arc[1] = v /\ arc[2] \in V PROVE FALSE
  OBVIOUS
<1>2. Traps(g, V) BY <1>1 DEF Traps, IsTreeWithRoot
<1>3. root \in V BY <1>2, Trapped DEF IsTreeWithRoot
<1> QED BY <1>1, <1>3 DEF IsTreeWithRoot

THEOREM Of_TreeIrreflexive ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW v \in g.node PROVE <<v, v>> \notin g.edge
<1>1. {v} \in SUBSET g.node OBVIOUS
<1> QED BY <1>1, Of_TreeAcyclic

THEOREM Of_TreeSimplePath ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW walk \in Path(g)
    PROVE  walk \in SimplePath(g)
<1>1. SUFFICES ASSUME NEW k \in 1 .. Len(walk), NEW l \in 1 .. Len(walk), k < l, walk[k] = walk[l]
               PROVE  FALSE
  BY DEF SimplePath
<1> DEFINE Loop == {walk[i] : i \in k .. (l - 1)}
<1>2. Loop \in SUBSET g.node /\ walk[k] \in Loop BY <1>1 DEF Path
<1>3. PICK i \in k .. (l - 1) : \A arc \in g.edge : arc[1] = walk[i] => arc[2] \notin Loop
  BY <1>2, Of_TreeAcyclic
<1>4. <<walk[i], walk[i + 1]>> \in g.edge BY DEF Path
<1>5. walk[i + 1] \in Loop BY <1>1
<1> QED BY <1>3, <1>4, <1>5

THEOREM Of_TreeConnectedAntisymmetric ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW u \in g.node, NEW v \in g.node,
           AreConnectedIn(u, v, g), AreConnectedIn(v, u, g)
    PROVE  u = v
<1>1. PICK out \in Path(g) : out[1] = u /\ out[Len(out)] = v BY DEF AreConnectedIn
<1>2. PICK home \in Path(g) : home[1] = v /\ home[Len(home)] = u BY DEF AreConnectedIn
<1> DEFINE tour == out \o Tail(home)
<1>3. tour \in SimplePath(g) BY <1>1, <1>2, PathConcatenation, Of_TreeSimplePath
<1>4. out \in Seq(g.node) \ {<<>>} /\ home \in Seq(g.node) \ {<<>>} BY DEF Path
<1>5. /\ Len(tour) \in Nat /\ Len(out) \in 1 .. Len(tour)
      /\ tour[1] = u /\ tour[Len(tour)] = u
  BY <1>1, <1>2, <1>4
<1> HIDE DEF tour
<1>6. Len(tour) = 1 BY <1>3, <1>5 DEF SimplePath
<1> QED BY <1>1, <1>5, <1>6

THEOREM Of_SingletonIsTreeWithRoot ==
    ASSUME NEW root PROVE IsTreeWithRoot([node |-> {root}, edge |-> {}], root)
  BY ConnectedReflexive DEF IsTreeWithRoot, IsDirectedGraph

THEOREM Of_AttachTree ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW v \in g.node,
           NEW h, NEW top, IsTreeWithRoot(h, top), g.node \cap h.node = {}
    PROVE  IsTreeWithRoot(
               [node |-> g.node \cup h.node, edge |-> g.edge \cup h.edge \cup {<<top, v>>}], root)
<1> DEFINE t == [node |-> g.node \cup h.node, edge |-> g.edge \cup h.edge \cup {<<top, v>>}]
<1>1. /\ g.edge \subseteq g.node \X g.node /\ root \in g.node
      /\ h.edge \subseteq h.node \X h.node /\ top \in h.node
  BY DEF IsTreeWithRoot, IsDirectedGraph
<1>2. IsDirectedGraph(t) BY <1>1 DEF IsDirectedGraph
<1>3. \A arc \in t.edge : arc[1] # root /\ \A other \in t.edge : arc[1] = other[1] => arc = other
  BY <1>1 DEF IsTreeWithRoot
<1>4. /\ t.node = g.node \cup h.node
      /\ g.edge \subseteq t.edge /\ h.edge \subseteq t.edge /\ <<top, v>> \in t.edge
  OBVIOUS
<1> SUFFICES \A w \in t.node : AreConnectedIn(w, root, t) BY <1>2, <1>3 DEF IsTreeWithRoot
<1> HIDE DEF t
<1>5. \A w \in g.node : AreConnectedIn(w, root, t) BY <1>4, InLargerGraph DEF IsTreeWithRoot
<1>6. \A w \in h.node : AreConnectedIn(w, top, t) BY <1>4, InLargerGraph DEF IsTreeWithRoot
<1>7. AreConnectedIn(top, root, t) BY <1>1, <1>4, <1>5, OneArc, ConnectedTransitive
<1> QED BY <1>1, <1>4, <1>5, <1>6, <1>7, ConnectedTransitive

THEOREM Of_AddLeafToTree ==
    ASSUME NEW g, NEW root, NEW tip, NEW v, IsTreeWithRoot(g, root),
           tip \notin g.node, v \in g.node
    PROVE  IsTreeWithRoot([node |-> g.node \cup {tip}, edge |-> g.edge \cup {<<tip, v>>}], root)
<1> DEFINE h == [node |-> {tip}, edge |-> {}]
<1>1. IsTreeWithRoot(h, tip) BY Of_SingletonIsTreeWithRoot
<1>2. g.node \cap h.node = {} /\ h.node = {tip} /\ g.edge \cup h.edge = g.edge OBVIOUS
<1> HIDE DEF h
<1> QED BY <1>1, <1>2, Of_AttachTree

\* Any vertices form a tree, if they include the parent of each.
LEMMA Pruned ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW V \in SUBSET g.node, root \in V,
           Traps(g, V)
    PROVE  IsTreeWithRoot([node |-> V, edge |-> g.edge \cap (V \X V)], root)
<1> DEFINE t == [node |-> V, edge |-> g.edge \cap (V \X V)]
<1> SUFFICES ASSUME NEW v \in V PROVE AreConnectedIn(v, root, t)
  BY DEF IsTreeWithRoot, IsDirectedGraph
<1> DEFINE Above == {w \in V : AreConnectedIn(v, w, t)}
<1>1. v \in Above BY ConnectedReflexive
<1>2. Traps(g, Above) BY OneArc, ConnectedTransitive DEF Traps
<1> QED BY <1>1, <1>2, Trapped DEF IsTreeWithRoot

THEOREM Of_RemoveSubtree ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW cut \in g.node \ {root}
    PROVE  LET Gone == {v \in g.node : AreConnectedIn(v, cut, g)}
               Kept == g.node \ Gone
               Arcs == g.edge \cap (Kept \X Kept)
           IN  IsTreeWithRoot([node |-> Kept, edge |-> Arcs], root)
<1> DEFINE V == g.node \ {v \in g.node : AreConnectedIn(v, cut, g)}
<1>1. Traps(g, {root}) BY DEF Traps, IsTreeWithRoot
<1>2. root \in V BY <1>1, Trapped DEF IsTreeWithRoot
<1>3. Traps(g, V) BY OneArc, ConnectedTransitive DEF Traps
<1> QED BY <1>2, <1>3, Pruned

THEOREM Of_RemoveLeafFromTree ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW tip \in g.node, Predecessors(g, tip) = {},
           NEW v \in g.node, <<tip, v>> \in g.edge
    PROVE  IsTreeWithRoot([node |-> g.node \ {tip}, edge |-> g.edge \ {<<tip, v>>}], root)
<1> DEFINE V == g.node \ {tip}
<1>1. root \in V BY DEF IsTreeWithRoot
<1>2. Traps(g, V) BY DEF Traps, Predecessors
<1>3. g.edge \ {<<tip, v>>} = g.edge \cap (V \X V)
  BY DEF IsTreeWithRoot, IsDirectedGraph, Predecessors
<1> QED BY <1>1, <1>2, <1>3, Pruned
====
