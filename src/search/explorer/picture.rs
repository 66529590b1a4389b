//! Untrusted. The graph of a small model, for `--dot`.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::states::States;
use super::worker::Worker;
use crate::dot::{Graph, Node};

/// Graphviz cannot lay out many more.
pub(super) const MOST_STATES: usize = 10_000;

pub(super) fn draw(states: &States, levels: &[Range<usize>], worker: &mut Worker) -> Graph {
    let (program, mut all) = (worker.program, Vec::new());
    for level in levels {
        all.extend(level.clone().map(|number| states.get(number, program.heap)));
        all[level.clone()].sort_by(|left, right| program.heap.compare_rows(left, right));
    }
    let identity = |worker: &mut Worker, state: &[_]| {
        let mut identity = Vec::new();
        worker.identity(state, &mut identity).ok().map(|()| identity)
    };
    let indices: FxHashMap<_, _> =
        all.iter().map(|state| identity(worker, state)).zip(0..).collect();

    let mut graph = Graph::default();
    for (index, state) in all.iter().enumerate() {
        let values = program.model.variables.iter().zip(worker.machine.export_all(state));
        let lines = values
            .map(|(&variable, value)| format!("{} = {value}", program.model.spec[variable].name));
        graph.nodes.push(Node { lines: lines.collect(), is_initial: levels[0].contains(&index) });
        worker.state.clone_from(state);
        worker.expand_quietly();
        for row in worker.successors.clone().chunks_exact(worker.stride()) {
            let (successor, action) = row.split_at(state.len());
            if let Some(&target) = indices.get(&identity(worker, successor)) {
                graph.edges.push((
                    index,
                    target,
                    program.action_name(action[0].0 as usize).to_owned(),
                ));
            }
        }
    }
    graph.edges.sort();
    graph.edges.dedup();
    graph
}
