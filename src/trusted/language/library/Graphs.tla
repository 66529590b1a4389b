---- MODULE Graphs ----
\* Directed graphs, their paths, and trees.
\* A graph g has the vertices g.node, and a pair <<from, to>> in g.edge for each arc.
EXTENDS Naturals, Sequences, FiniteSets, SequencesExt, Relation

IsDirectedGraph(g) == g = [node |-> g.node, edge |-> g.edge] /\ g.edge \subseteq g.node \X g.node

\* Each arc has its opposite.
IsUndirectedGraph(g) == IsDirectedGraph(g) /\ \A arc \in g.edge : <<arc[2], arc[1]>> \in g.edge

EmptyGraph == [node |-> {}, edge |-> {}]

\* Every graph with exactly the vertices V.
Graphs(V) == [node : {V}, edge : SUBSET (V \X V)]

\* The set of all subgraphs.
DirectedSubgraph(g) ==
    {part \in [node : SUBSET g.node, edge : SUBSET (g.node \X g.node)] :
        IsDirectedGraph(part) /\ part.edge \subseteq g.edge}

UndirectedSubgraph(g) == {part \in DirectedSubgraph(g) : IsUndirectedGraph(part)}

\* Each arc turned round.
Transpose(g) == [edge |-> {<<arc[2], arc[1]>> : arc \in g.edge}, node |-> g.node]

GraphUnion(g, h) == [node |-> g.node \cup h.node, edge |-> g.edge \cup h.edge]

Successors(g, v) == {w \in g.node : <<v, w>> \in g.edge}
Predecessors(g, v) == {u \in g.node : <<u, v>> \in g.edge}
AllSuccessors(g, V) == UNION {Successors(g, v) : v \in V}
AllPredecessors(g, V) == UNION {Predecessors(g, v) : v \in V}
OutDegree(g, v) == Cardinality(Successors(g, v))
InDegree(g, v) == Cardinality(Predecessors(g, v))
Roots(g) == {v \in g.node : Predecessors(g, v) = {}}
Leaves(g) == {v \in g.node : Successors(g, v) = {}}

\* The set of all walks. A single vertex is one, and vertices may repeat.
Path(g) ==
    {walk \in Seq(g.node) :
        walk # <<>> /\ \A k \in 1 .. (Len(walk) - 1) : <<walk[k], walk[k + 1]>> \in g.edge}

\* Those that repeat no vertex. A model can list them, though Path(g) may be infinite.
SimplePath(g) == {walk \in Path(g) : \A k, l \in 1 .. Len(walk) : walk[k] = walk[l] => k = l}

\* A model decides this by a search of the graph.
AreConnectedIn(from, to, g) == \E walk \in Path(g) : walk[1] = from /\ walk[Len(walk)] = to

IsStronglyConnected(g) == \A u, v \in g.node : AreConnectedIn(u, v, g)

\* For a finite graph, the function that tells of [u, v] whether a walk leads from u to v.
ConnectionsIn(g) ==
    LET through[Inner \in SUBSET g.node] ==
            IF Inner = {} THEN [u, v \in g.node |-> u = v \/ <<u, v>> \in g.edge]
            ELSE LET hub == CHOOSE w \in Inner : TRUE
                     known == through[Inner \ {hub}]
                 IN  [u, v \in g.node |-> known[u, v] \/ (known[u, hub] /\ known[hub, v])]
    IN  through[g.node]

\* The vertices that reach v by one arc or more.
Ancestors(g, v) ==
    LET adjacent == [uw \in g.node \X g.node |-> <<uw[1], uw[2]>> \in g.edge]
    IN  {u \in g.node : TransitiveClosure(adjacent, g.node)[u, v]}

\* The vertices that v reaches by one arc or more.
Descendants(g, v) ==
    LET adjacent == [uw \in g.node \X g.node |-> <<uw[1], uw[2]>> \in g.edge]
    IN  {w \in g.node : TransitiveClosure(adjacent, g.node)[v, w]}

HasCycle(g) ==
    \/ \E v \in g.node : <<v, v>> \in g.edge
    \/ \E u, v \in g.node : /\ u # v
                            /\ ConnectionsIn(g)[u, v]
                            /\ ConnectionsIn(g)[v, u]

IsDag(g) == IsDirectedGraph(g) /\ ~HasCycle(g)

\* Arcs lead from child to parent.
IsTreeWithRoot(g, root) ==
    /\ IsDirectedGraph(g)
    /\ root \in g.node
    /\ \A arc \in g.edge : arc[1] # root /\ \A other \in g.edge : arc[1] = other[1] => arc = other
    /\ \A v \in g.node : AreConnectedIn(v, root, g)

IsBipartiteWithPartitions(g, Left, Right) ==
    /\ Left \cap Right = {}
    /\ g.node \subseteq Left \cup Right
    /\ \A arc \in g.edge :
           (arc[1] \in Left /\ arc[2] \in Right) \/ (arc[2] \in Left /\ arc[1] \in Right)
====
