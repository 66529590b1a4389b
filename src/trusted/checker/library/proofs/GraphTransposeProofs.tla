---- MODULE GraphTransposeProofs ----
\* Paths in the transpose of a graph, for GraphTheorems.
EXTENDS GraphTheorems

THEOREM Of_TransposeIsDirectedGraph ==
    ASSUME NEW g, IsDirectedGraph(g) PROVE IsDirectedGraph(Transpose(g))
  BY DEF IsDirectedGraph, Transpose

THEOREM Of_TransposeTranspose == ASSUME NEW g, IsDirectedGraph(g) PROVE Transpose(Transpose(g)) = g
  BY DEF IsDirectedGraph, Transpose

THEOREM Of_PathTranspose ==
    ASSUME NEW g, NEW walk \in Path(g) PROVE Reverse(walk) \in Path(Transpose(g))
  BY DEF Path, Reverse, Transpose

THEOREM Of_SimplePathTranspose ==
    ASSUME NEW g, NEW walk \in SimplePath(g) PROVE Reverse(walk) \in SimplePath(Transpose(g))
<1>1. walk \in Seq(g.node) BY DEF SimplePath, Path
<1> QED BY <1>1, Of_PathTranspose DEF SimplePath, Reverse

THEOREM Of_AreConnectedInTranspose ==
    ASSUME NEW g, NEW u, NEW v, AreConnectedIn(u, v, g) PROVE AreConnectedIn(v, u, Transpose(g))
<1>1. PICK walk \in Path(g) : walk[1] = u /\ walk[Len(walk)] = v BY DEF AreConnectedIn
<1>2. Reverse(walk)[1] = v /\ Reverse(walk)[Len(Reverse(walk))] = u BY <1>1 DEF Path, Reverse
<1> QED BY <1>2, Of_PathTranspose DEF AreConnectedIn

THEOREM Of_IsStronglyConnectedTranspose ==
    ASSUME NEW g, IsStronglyConnected(g) PROVE IsStronglyConnected(Transpose(g))
  BY Of_AreConnectedInTranspose DEF IsStronglyConnected, Transpose

THEOREM Of_TransposePath ==
    ASSUME NEW g, IsDirectedGraph(g), NEW walk \in Path(Transpose(g))
    PROVE  Reverse(walk) \in Path(g)
  BY Of_PathTranspose, Of_TransposeTranspose

THEOREM Of_TransposeSimplePath ==
    ASSUME NEW g, IsDirectedGraph(g), NEW walk \in SimplePath(Transpose(g))
    PROVE  Reverse(walk) \in SimplePath(g)
  BY Of_SimplePathTranspose, Of_TransposeTranspose

THEOREM Of_TransposeAreConnectedIn ==
    ASSUME NEW g, NEW u, NEW v, IsDirectedGraph(g), AreConnectedIn(u, v, Transpose(g))
    PROVE  AreConnectedIn(v, u, g)
  BY Of_AreConnectedInTranspose, Of_TransposeTranspose

THEOREM Of_TransposeIsStronglyConnected ==
    ASSUME NEW g, IsDirectedGraph(g), IsStronglyConnected(Transpose(g))
    PROVE  IsStronglyConnected(g)
  BY Of_IsStronglyConnectedTranspose, Of_TransposeTranspose
====
