---- MODULE GraphTheorems ----
\* Theorems about the paths of a directed graph, its transpose, and trees.
\* No graph here need be finite.
EXTENDS Graphs, Sequences

\* Paths

THEOREM SubPath ==
    ASSUME NEW g, NEW walk \in Path(g), NEW lo \in 1 .. Len(walk), NEW hi \in lo .. Len(walk)
    PROVE  SubSeq(walk, lo, hi) \in Path(g)

THEOREM PathConcatenation ==
    ASSUME NEW g, NEW front \in Path(g), NEW back \in Path(g), front[Len(front)] = back[1]
    PROVE  front \o Tail(back) \in Path(g)

THEOREM ExistsPathIffExistsSimplePath ==
    ASSUME NEW g, NEW u \in g.node, NEW v \in g.node
    PROVE  (\E walk \in Path(g) : walk[1] = u /\ walk[Len(walk)] = v) <=>
           (\E walk \in SimplePath(g) : walk[1] = u /\ walk[Len(walk)] = v)

THEOREM ConnectedReflexive == ASSUME NEW g, NEW v \in g.node PROVE AreConnectedIn(v, v, g)

THEOREM ConnectedTransitive ==
    ASSUME NEW g, NEW u \in g.node, NEW v \in g.node, NEW w \in g.node,
           AreConnectedIn(u, v, g), AreConnectedIn(v, w, g)
    PROVE  AreConnectedIn(u, w, g)

\* From a graph to its transpose

THEOREM TransposeIsDirectedGraph ==
    ASSUME NEW g, IsDirectedGraph(g) PROVE IsDirectedGraph(Transpose(g))

THEOREM PathTranspose ==
    ASSUME NEW g, NEW walk \in Path(g) PROVE Reverse(walk) \in Path(Transpose(g))

THEOREM SimplePathTranspose ==
    ASSUME NEW g, NEW walk \in SimplePath(g) PROVE Reverse(walk) \in SimplePath(Transpose(g))

THEOREM AreConnectedInTranspose ==
    ASSUME NEW g, NEW u, NEW v, AreConnectedIn(u, v, g) PROVE AreConnectedIn(v, u, Transpose(g))

THEOREM IsStronglyConnectedTranspose ==
    ASSUME NEW g, IsStronglyConnected(g) PROVE IsStronglyConnected(Transpose(g))

\* From the transpose back to the graph

THEOREM TransposeTranspose == ASSUME NEW g, IsDirectedGraph(g) PROVE Transpose(Transpose(g)) = g

THEOREM TransposePath ==
    ASSUME NEW g, IsDirectedGraph(g), NEW walk \in Path(Transpose(g))
    PROVE  Reverse(walk) \in Path(g)

THEOREM TransposeSimplePath ==
    ASSUME NEW g, IsDirectedGraph(g), NEW walk \in SimplePath(Transpose(g))
    PROVE  Reverse(walk) \in SimplePath(g)

THEOREM TransposeAreConnectedIn ==
    ASSUME NEW g, NEW u, NEW v, IsDirectedGraph(g), AreConnectedIn(u, v, Transpose(g))
    PROVE  AreConnectedIn(v, u, g)

THEOREM TransposeIsStronglyConnected ==
    ASSUME NEW g, IsDirectedGraph(g), IsStronglyConnected(Transpose(g))
    PROVE  IsStronglyConnected(g)

\* Trees have no cycles

\* Of any vertices, one has no parent among them.
THEOREM TreeAcyclic ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW V \in SUBSET g.node, V # {}
    PROVE  \E top \in V : \A arc \in g.edge : arc[1] = top => arc[2] \notin V

THEOREM TreeIrreflexive ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW v \in g.node PROVE <<v, v>> \notin g.edge

THEOREM TreeSimplePath ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW walk \in Path(g)
    PROVE  walk \in SimplePath(g)

THEOREM TreeConnectedAntisymmetric ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW u \in g.node, NEW v \in g.node,
           AreConnectedIn(u, v, g), AreConnectedIn(v, u, g)
    PROVE  u = v

\* Growing and pruning a tree

THEOREM SingletonIsTreeWithRoot ==
    ASSUME NEW root PROVE IsTreeWithRoot([node |-> {root}, edge |-> {}], root)

\* The root of h becomes a child of v.
THEOREM AttachTree ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW v \in g.node,
           NEW h, NEW top, IsTreeWithRoot(h, top), g.node \cap h.node = {}
    PROVE  IsTreeWithRoot(
               [node |-> g.node \cup h.node, edge |-> g.edge \cup h.edge \cup {<<top, v>>}], root)

THEOREM AddLeafToTree ==
    ASSUME NEW g, NEW root, NEW tip, NEW v, IsTreeWithRoot(g, root),
           tip \notin g.node, v \in g.node
    PROVE  IsTreeWithRoot([node |-> g.node \cup {tip}, edge |-> g.edge \cup {<<tip, v>>}], root)

THEOREM RemoveSubtree ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW cut \in g.node \ {root}
    PROVE  LET Gone == {v \in g.node : AreConnectedIn(v, cut, g)}
               Kept == g.node \ Gone
               Arcs == g.edge \cap (Kept \X Kept)
           IN  IsTreeWithRoot([node |-> Kept, edge |-> Arcs], root)

THEOREM RemoveLeafFromTree ==
    ASSUME NEW g, NEW root, IsTreeWithRoot(g, root), NEW tip \in g.node, Predecessors(g, tip) = {},
           NEW v \in g.node, <<tip, v>> \in g.edge
    PROVE  IsTreeWithRoot([node |-> g.node \ {tip}, edge |-> g.edge \ {<<tip, v>>}], root)

\* The same, where arcs lead from parent to child

THEOREM SingletonIsTransposedTreeWithRoot ==
    ASSUME NEW root PROVE IsTreeWithRoot(Transpose([node |-> {root}, edge |-> {}]), root)

THEOREM AttachTransposedTree ==
    ASSUME NEW g, NEW root, IsDirectedGraph(g), IsTreeWithRoot(Transpose(g), root),
           NEW h, NEW top, IsDirectedGraph(h), IsTreeWithRoot(Transpose(h), top),
           g.node \cap h.node = {}, NEW v \in g.node
    PROVE  IsTreeWithRoot(
               Transpose([node |-> g.node \cup h.node,
                          edge |-> g.edge \cup h.edge \cup {<<v, top>>}]),
               root)

THEOREM AddLeafToTransposedTree ==
    ASSUME NEW g, NEW root, NEW tip, NEW v, IsDirectedGraph(g), IsTreeWithRoot(Transpose(g), root),
           tip \notin g.node, v \in g.node
    PROVE  IsTreeWithRoot(
               Transpose([node |-> g.node \cup {tip}, edge |-> g.edge \cup {<<v, tip>>}]), root)

THEOREM RemoveTransposedSubtree ==
    ASSUME NEW g, NEW root, IsDirectedGraph(g), IsTreeWithRoot(Transpose(g), root),
           NEW cut \in g.node \ {root}
    PROVE  LET Gone == {v \in g.node : AreConnectedIn(cut, v, g)}
               Kept == g.node \ Gone
               Arcs == g.edge \cap (Kept \X Kept)
           IN  IsTreeWithRoot(Transpose([node |-> Kept, edge |-> Arcs]), root)

THEOREM RemoveLeafFromTransposedTree ==
    ASSUME NEW g, IsDirectedGraph(g), NEW root, IsTreeWithRoot(Transpose(g), root),
           NEW tip \in g.node, Successors(g, tip) = {}, NEW v \in g.node, <<v, tip>> \in g.edge
    PROVE  IsTreeWithRoot(
               Transpose([node |-> g.node \ {tip}, edge |-> g.edge \ {<<v, tip>>}]), root)
====
