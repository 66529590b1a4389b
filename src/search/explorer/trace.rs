//! Untrusted. Finds a shortest behavior that leads to a stored state.
//!
//! The search keeps no parents. Each earlier level is expanded again, and the least predecessor in
//! it is taken, so the trace does not depend on the order in which the workers found the states.

use super::breadth_first::{Explored, Search};
use super::crew::Crew;
use super::store::Val;
use super::worker::{Problem, Worker};

pub(super) type Path = Vec<Vec<Val>>;

impl Worker<'_, '_> {
    /// The first of `successors` that the search takes for the same state as `wanted`.
    fn successor_like(&mut self, wanted: &[Val]) -> Option<Vec<Val>> {
        let (rows, stride) = (std::mem::take(&mut self.successors), self.stride());
        let mut states = rows.chunks_exact(stride).map(|row| &row[..stride - 1]);
        // A representative under `VIEW` is a real successor; one under `SYMMETRY` alone may not be.
        let found = if self.identifies() && self.program.view.is_none() {
            let mut identity = Vec::new();
            states.find(|state| self.identity(state, &mut identity).is_ok() && identity == wanted)
        } else {
            states.find(|&state| state == wanted)
        };
        let found = found.map(<[Val]>::to_vec);
        self.successors = rows;
        found
    }

    /// Makes `state` the `least`, if it is less and has a successor that stands for `wanted`.
    pub(super) fn keep_if_least_before(&mut self, wanted: &[Val], least: &mut Option<Vec<Val>>) {
        let heap = self.program.heap;
        if least.as_ref().is_none_or(|least| heap.compare_rows(&self.state, least).is_lt()) {
            self.expand_quietly();
            if self.successor_like(wanted).is_some() {
                *least = Some(self.state.clone());
            }
        }
    }

    pub(super) fn expand_quietly(&mut self) {
        match self.program.is_stateful {
            true => self.machine.reference().aside(|| self.expand()),
            false => self.expand(),
        };
        self.troubles.clear();
    }
}

impl<'p, 'm> Search<'p, 'm> {
    pub(super) fn trace<'s>(
        &'s self,
        problem: &Problem,
        explored: &Explored,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
    ) -> Path {
        let path = problem.state.as_ref().map(|it| self.path_to(it.0 as usize, explored, crew));
        completed(path.unwrap_or_default(), problem, &mut crew.own)
    }

    pub(super) fn path_to<'s>(
        &'s self,
        mut number: usize,
        explored: &Explored,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
    ) -> Path {
        let heap = self.program.heap;
        let is_cancelled = || self.program.model.spec.monitor.is_cancelled();
        let depth = explored.levels.partition_point(|level| level.end <= number);
        let mut path = vec![self.states.get(number, heap)];
        for level in explored.levels[..depth].iter().rev() {
            if let Some(&parent) = explored.parents.get(number) {
                number = parent as usize;
                path.push(self.states.get(number, heap));
                continue;
            }
            let wanted = path[path.len() - 1].clone();
            let found =
                crew.share(level.clone(), move |worker, share, least: &mut Option<Vec<Val>>| {
                    worker.state.resize(wanted.len(), Val::NONE);
                    for number in share.take_while(|_| !is_cancelled()) {
                        self.states.read(number, heap, &mut worker.state);
                        worker.keep_if_least_before(&wanted, least);
                    }
                });
            let least =
                found.into_iter().flatten().min_by(|left, right| heap.compare_rows(left, right));
            // Expanding again needs no new value, so it can fail only when the memory is used up.
            let Some(least) = least else { break };
            path.push(least);
        }
        path.reverse();
        path
    }
}

/// The behavior that shows a problem, given the stored states that lead to its own.
pub(super) fn completed(mut path: Path, problem: &Problem, worker: &mut Worker) -> Path {
    let mut beyond = problem.beyond.clone();
    if !path.is_empty() && worker.identifies() && worker.program.view.is_none() {
        realise(&mut path, &mut beyond, problem, worker);
    }
    path.extend(beyond);
    path
}

/// Replaces canonical forms by states that follow from one another. If the `SYMMETRY` is not one,
/// that may be impossible; the rest of the trace then stays as it is, and is not reported.
fn realise(path: &mut Path, beyond: &mut Option<Vec<Val>>, problem: &Problem, worker: &mut Worker) {
    if worker.enumerate_initial().is_err() {
        return;
    }
    worker.screen();
    for state in path {
        let Some(real) = worker.successor_like(state) else { return };
        state.clone_from(&real);
        worker.state = real;
        worker.troubles.clear();
        worker.machine.level += 1;
        worker.expand();
    }
    let mut troubles =
        worker.troubles.drain(..).filter(|(trouble, _)| trouble.rank() == problem.trouble.rank());
    if let Some(real) = troubles.find_map(|(_, successor)| successor).filter(|_| beyond.is_some()) {
        *beyond = Some(real);
    }
}
