//! Untrusted. The graph of the states that a search has found, for `--dot` and for a listener.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::listener::{Edge, Vertex};
use super::states::States;
use super::worker::Worker;
use crate::dot::{Graph, Node};

/// Graphviz cannot lay out many more.
pub(super) const MOST_STATES: usize = 10_000;

pub(super) fn draw(states: &States, levels: &[Range<usize>], worker: &mut Worker) -> Graph {
    let (model, mut graph) = (worker.program.model, Graph::default());
    for (index, Vertex { state, depth, edges }) in tour(states, levels, worker, true).enumerate() {
        let values = model.variables.iter().zip(state);
        let lines =
            values.map(|(&variable, value)| format!("{} = {value}", model.spec[variable].name));
        graph.nodes.push(Node { lines: lines.collect(), is_initial: depth == 1 });
        graph.edges.extend(edges.iter().map(|edge| (index, edge.target, edge.action.to_owned())));
    }
    graph.edges.sort();
    graph.edges.dedup();
    graph
}

/// Level by level, in an order that does not depend on the workers. A cancellation cuts it short.
pub(super) fn tour<'m>(
    states: &States,
    levels: &[Range<usize>],
    worker: &mut Worker<'_, 'm>,
    with_edges: bool,
) -> impl Iterator<Item = Vertex<'m>> {
    let (program, mut all) = (worker.program, Vec::new());
    for level in levels {
        all.extend(level.clone().map(|number| states.get(number, program.heap)));
        all[level.clone()].sort_by(|left, right| program.heap.compare_rows(left, right));
    }
    let identity = |worker: &mut Worker, state: &[_]| {
        let mut identity = Vec::new();
        worker.identity(state, &mut identity).ok().map(|()| identity)
    };
    let targets = all.iter().filter(|_| with_edges);
    let entry = |(index, state): (usize, &Vec<_>)| {
        worker.machine.level = levels.partition_point(|level| level.end <= index) as u32;
        (identity(worker, state), index)
    };
    let indices: FxHashMap<_, _> = targets.enumerate().map(entry).collect();

    let all = all.into_iter().take_while(|_| !program.model.spec.monitor.is_cancelled());
    all.enumerate().map(move |(index, state)| {
        let depth = 1 + levels.partition_point(|level| level.end <= index);
        let mut edges = Vec::new();
        if with_edges {
            worker.state.clone_from(&state);
            worker.machine.level = depth as u32;
            worker.expand_quietly();
            for row in worker.successors.clone().chunks_exact(worker.stride()) {
                let (successor, action) = row.split_at(state.len());
                if let Some(&target) = indices.get(&identity(worker, successor)) {
                    let action = program.action_name(action[0].0 as usize);
                    let successor = worker.machine.export_all(successor);
                    edges.push(Edge { action, successor, target });
                }
            }
        }
        Vertex { state: worker.machine.export_all(&state), depth, edges }
    })
}
