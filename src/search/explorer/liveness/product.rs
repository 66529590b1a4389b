//! Untrusted. The product of the state graph with one automaton. Its edges are never stored.

use fixedbitset::FixedBitSet;

use super::graph::{Extent, Graph, Label};
use checker::reference::liveness::{Case, Condition, Transition};
use language::Monitor;

/// A state times the number of automaton nodes, plus an automaton node.
pub(super) type Node = u32;

/// A transition of the automaton that some label allows.
pub(super) struct Move {
    target: u32,
    pub(super) requests: FixedBitSet,
    pub(super) responses: FixedBitSet,
}

/// An atom that is needed on a step, and cannot be evaluated there.
#[derive(Clone, Copy)]
pub(crate) struct Undefined {
    pub atom: usize,
    pub from: usize,
    pub to: usize,
}

/// Why the edges of a node cannot be listed.
pub(crate) enum Obstacle {
    Undefined(Undefined),
    Cancelled,
}

pub(super) struct Product<'g> {
    graph: &'g Graph,
    extent: Extent,
    monitor: &'g Monitor,
    pub(super) width: usize,
    pub(super) pairs: usize,
    /// By label and then automaton node; or else an atom that is undefined.
    moves: Vec<Result<Vec<Move>, usize>>,
}

fn holds(condition: &Condition, label: &Label, transition: &Transition) -> Result<bool, usize> {
    let (parts, decisive) = match condition {
        Condition::Atom(atom, wanted) => {
            return label.get(*atom as usize).map(|truth| truth == *wanted).ok_or(*atom as usize);
        }
        Condition::Fulfils(eventuality) => return Ok(!transition.postponed.contains(eventuality)),
        Condition::All(parts) => (parts, false),
        Condition::Any(parts) => (parts, true),
    };
    for part in parts {
        if holds(part, label, transition)? == decisive {
            return Ok(decisive);
        }
    }
    Ok(!decisive)
}

fn moves(case: &Case, transitions: &[Transition], label: &Label) -> Result<Vec<Move>, usize> {
    let mut moves = Vec::new();
    for transition in transitions {
        if holds(&transition.guard, label, transition)? {
            let [mut requests, mut responses] =
                [(); 2].map(|()| FixedBitSet::with_capacity(case.pairs.len()));
            for (index, pair) in case.pairs.iter().enumerate() {
                requests.set(index, holds(&pair.request, label, transition)?);
                responses.set(index, holds(&pair.response, label, transition)?);
            }
            moves.push(Move { target: transition.target, requests, responses });
        }
    }
    Ok(moves)
}

impl<'g> Product<'g> {
    pub(super) fn new(graph: &'g Graph, extent: Extent, case: &Case, monitor: &'g Monitor) -> Self {
        let under =
            |label| case.nodes.iter().map(move |transitions| moves(case, transitions, label));
        let moves =
            graph.labels.iter().flat_map(under).take_while(|_| !monitor.is_cancelled()).collect();
        Self { graph, extent, monitor, width: case.nodes.len(), pairs: case.pairs.len(), moves }
    }

    pub(super) fn len(&self) -> usize {
        self.extent.known * self.width
    }

    pub(super) fn initial(&self) -> impl Iterator<Item = Node> {
        self.graph.initial.iter().map(|&state| state * self.width as u32)
    }

    pub(super) fn state(&self, node: Node) -> usize {
        node as usize / self.width
    }

    /// Visits the edges out of a node, but for those that are requests of a pair in `dropped`.
    #[inline]
    pub(super) fn edges<'p>(
        &'p self,
        node: Node,
        dropped: &[usize],
        mut visit: impl FnMut(Node, &'p Move),
    ) -> Result<(), Obstacle> {
        if self.monitor.is_cancelled() {
            return Err(Obstacle::Cancelled);
        }
        let width = self.width as u32;
        let (state, inner) = ((node / width) as usize, (node % width) as usize);
        if state >= self.extent.expanded {
            return Ok(());
        }
        for edge in self.graph.edges(state) {
            let moves = self.moves[edge.label as usize * self.width + inner].as_ref();
            for step in moves.map_err(|&atom| {
                Obstacle::Undefined(Undefined { atom, from: state, to: edge.target as usize })
            })? {
                if !dropped.iter().any(|&pair| step.requests[pair]) {
                    visit(edge.target * width + step.target, step);
                }
            }
        }
        Ok(())
    }
}
