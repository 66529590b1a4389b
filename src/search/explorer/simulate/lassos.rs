//! Untrusted. Looks for a fair cycle among the states of one random behavior.

use rustc_hash::FxHashMap;

use super::Found;
use crate::liveness::{self, Block, Extent, Graph, Labels, Obstacle, Outcome};
use crate::store::Val;
use crate::trace::Path;
use crate::worker::{Failure, Trouble, Worker};
use checker::reference::liveness::Liveness;
use format::model::Violation;

/// The distinct states of a behavior, its steps, and the steps back that it could have taken.
#[derive(Default)]
pub(super) struct Visits {
    numbers: FxHashMap<Vec<Val>, u32>,
    /// For each state, where the behavior first has it, and the states that follow it.
    vertices: Vec<(usize, Vec<u32>)>,
    latest: Option<u32>,
    length: usize,
}

impl Visits {
    /// Adds the worker's state, whose successors it has.
    pub(super) fn add(&mut self, worker: &Worker) {
        let fresh = self.vertices.len() as u32;
        let number = *self.numbers.entry(worker.state.clone()).or_insert(fresh);
        if number == fresh {
            self.vertices.push((self.length, Vec::new()));
        }
        self.length += 1;
        let rows = worker.successors.chunks_exact(worker.stride());
        let back = rows.filter_map(|row| Some((number, *self.numbers.get(&row[..row.len() - 1])?)));
        for (source, target) in self.latest.map(|before| (before, number)).into_iter().chain(back) {
            let targets = &mut self.vertices[source as usize].1;
            if !targets.contains(&target) {
                targets.push(target);
            }
        }
        self.latest = Some(number);
    }

    /// A behavior that breaks a property, or that leads to an error in one.
    pub(super) fn fair_cycle(
        &self,
        liveness: &Liveness,
        path: &Path,
        worker: &mut Worker,
    ) -> Option<Found> {
        let (heap, graph) = (worker.program.heap, self.graph(path, worker));
        let state = |number: usize| path[self.vertices[number].0].clone();
        let extent = Extent { expanded: self.vertices.len(), known: self.vertices.len() };
        if heap.must_stop() {
            let trouble = Trouble::Failure(Failure::over_budget(heap));
            return Some(Found { trouble, path: Path::new(), back_to: None });
        }
        liveness.cases.iter().find_map(|case| {
            match liveness::decide(&graph, extent, case, heap.monitor()) {
                Outcome::Holds(_) | Outcome::Unknown(Obstacle::Cancelled) => None,
                Outcome::Lasso(numbers, back_to) => Some(Found {
                    trouble: Trouble::Violation(Violation::LivenessProperty(case.property)),
                    path: numbers.into_iter().map(state).collect(),
                    back_to: Some(back_to as u32),
                }),
                Outcome::Unknown(Obstacle::Undefined(undefined)) => {
                    let mut path = path[..=self.vertices[undefined.from].0].to_vec();
                    let trouble = worker.explain(undefined, &mut path, state(undefined.to));
                    Some(Found { trouble, path, back_to: None })
                }
            }
        })
    }

    /// `ENABLED` is evaluated in each state, so the steps that are left out make no cycle fair.
    fn graph(&self, path: &Path, worker: &mut Worker) -> Graph {
        let (labels, mut block, mut graph) = (Labels::default(), Block::new(0), Graph::default());
        worker.labeller = Default::default();
        for (number, (position, targets)) in self.vertices.iter().enumerate() {
            worker.state.clone_from(&path[*position]);
            worker.machine.level = *position as u32 + 1;
            worker.machine.rows.clear();
            worker.successors.clear();
            for &target in targets {
                worker.successors.extend(&path[self.vertices[target as usize].0]);
                worker.successors.push(Val(0));
            }
            worker.label_steps(number, targets, &labels, &mut block);
        }
        graph.extend(vec![0], vec![block], &labels, self.vertices.len());
        graph
    }
}
