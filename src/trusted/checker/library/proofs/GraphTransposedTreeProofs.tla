---- MODULE GraphTransposedTreeProofs ----
\* Trees whose arcs lead from parent to child, for GraphTheorems.
\* Each proof moves Transpose inwards, and cites the theorem about the other direction.
EXTENDS GraphTheorems

THEOREM Of_SingletonIsTransposedTreeWithRoot ==
    ASSUME NEW root PROVE IsTreeWithRoot(Transpose([node |-> {root}, edge |-> {}]), root)
<1>1. Transpose([node |-> {root}, edge |-> {}]) = [node |-> {root}, edge |-> {}] BY DEF Transpose
<1> QED BY <1>1, SingletonIsTreeWithRoot

THEOREM Of_AttachTransposedTree ==
    ASSUME NEW g, NEW root, IsDirectedGraph(g), IsTreeWithRoot(Transpose(g), root),
           NEW h, NEW top, IsDirectedGraph(h), IsTreeWithRoot(Transpose(h), top),
           g.node \cap h.node = {}, NEW v \in g.node
    PROVE  IsTreeWithRoot(
               Transpose([node |-> g.node \cup h.node,
                          edge |-> g.edge \cup h.edge \cup {<<v, top>>}]),
               root)
<1> DEFINE s == Transpose(g)
           t == Transpose(h)
<1>1. s.node = g.node /\ t.node = h.node BY DEF Transpose
<1>2. Transpose([node |-> g.node \cup h.node, edge |-> g.edge \cup h.edge \cup {<<v, top>>}])
          = [node |-> s.node \cup t.node, edge |-> s.edge \cup t.edge \cup {<<top, v>>}]
  BY DEF Transpose
<1> QED BY <1>1, <1>2, AttachTree

THEOREM Of_AddLeafToTransposedTree ==
    ASSUME NEW g, NEW root, NEW tip, NEW v, IsDirectedGraph(g), IsTreeWithRoot(Transpose(g), root),
           tip \notin g.node, v \in g.node
    PROVE  IsTreeWithRoot(
               Transpose([node |-> g.node \cup {tip}, edge |-> g.edge \cup {<<v, tip>>}]), root)
<1> DEFINE t == Transpose(g)
<1>1. t.node = g.node BY DEF Transpose
<1>2. Transpose([node |-> g.node \cup {tip}, edge |-> g.edge \cup {<<v, tip>>}])
          = [node |-> t.node \cup {tip}, edge |-> t.edge \cup {<<tip, v>>}]
  BY DEF Transpose
<1> QED BY <1>1, <1>2, AddLeafToTree

THEOREM Of_RemoveTransposedSubtree ==
    ASSUME NEW g, NEW root, IsDirectedGraph(g), IsTreeWithRoot(Transpose(g), root),
           NEW cut \in g.node \ {root}
    PROVE  LET Gone == {v \in g.node : AreConnectedIn(cut, v, g)}
               Kept == g.node \ Gone
               Arcs == g.edge \cap (Kept \X Kept)
           IN  IsTreeWithRoot(Transpose([node |-> Kept, edge |-> Arcs]), root)
<1> DEFINE t == Transpose(g)
           V == g.node \ {v \in g.node : AreConnectedIn(cut, v, g)}
<1>1. t.node = g.node BY DEF Transpose
<1>2. V = t.node \ {v \in t.node : AreConnectedIn(v, cut, t)}
  BY <1>1, AreConnectedInTranspose, TransposeAreConnectedIn
<1>3. \A U : Transpose([node |-> U, edge |-> g.edge \cap (U \X U)])
                 = [node |-> U, edge |-> t.edge \cap (U \X U)]
  BY DEF Transpose, IsDirectedGraph
<1> QED BY <1>1, <1>2, <1>3, RemoveSubtree

THEOREM Of_RemoveLeafFromTransposedTree ==
    ASSUME NEW g, IsDirectedGraph(g), NEW root, IsTreeWithRoot(Transpose(g), root),
           NEW tip \in g.node, Successors(g, tip) = {}, NEW v \in g.node, <<v, tip>> \in g.edge
    PROVE  IsTreeWithRoot(
               Transpose([node |-> g.node \ {tip}, edge |-> g.edge \ {<<v, tip>>}]), root)
<1> DEFINE t == Transpose(g)
<1>1. t.node = g.node /\ <<tip, v>> \in t.edge BY DEF Transpose
<1>2. Predecessors(t, tip) = {} BY DEF Transpose, IsDirectedGraph, Predecessors, Successors
<1>3. Transpose([node |-> g.node \ {tip}, edge |-> g.edge \ {<<v, tip>>}])
          = [node |-> t.node \ {tip}, edge |-> t.edge \ {<<tip, v>>}]
  BY DEF Transpose, IsDirectedGraph
<1> QED BY <1>1, <1>2, <1>3, RemoveLeafFromTree
====
