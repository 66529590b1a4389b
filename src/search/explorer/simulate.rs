//! Untrusted. Random behaviors, for models that are too large to finish.
//!
//! Each behavior has a seed of its own and the first that goes wrong is reported, so the outcome does
//! not depend on the number of workers.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::breadth_first::Tally;
use super::crew::Crew;
use super::listener::{Counts, Listener, Walk};
use super::store::Val;
use super::trace::Path;
use super::worker::{Trouble, Worker};
use language::Progress;

pub(super) struct Simulation<'l> {
    pub(super) depth: usize,
    pub(super) count: usize,
    pub(super) seed: u64,
    /// No behavior after this one can matter.
    pub(super) last: AtomicUsize,
    pub(super) listener: Option<&'l dyn Listener>,
}

#[derive(Default)]
pub(super) struct Simulated {
    /// With the number of its behavior.
    pub(super) found: Option<(usize, Trouble, Path)>,
    pub(super) tally: Tally,
    pub(super) initial_states: usize,
}

impl Simulation<'_> {
    pub(super) fn run<'s>(&'s self, crew: &mut Crew<'s, '_, Worker>) -> Simulated {
        let (worker, mut outcome) = (&mut crew.own, Simulated::default());
        if let Err(failure) = worker.enumerate_initial() {
            outcome.found = Some((0, Trouble::Failure(failure), Path::new()));
            return outcome;
        }
        outcome.initial_states = worker.successors.len() / worker.stride();
        worker.screen();
        let mut path = Path::new();
        outcome.found = take_trouble(worker, &mut path).map(|trouble| (0, trouble, path));
        outcome.tally.collect(worker);
        let initial = std::mem::take(&mut worker.successors);
        if let Some(listener) = self.listener {
            let distinct = FxHashSet::from_iter(initial.chunks_exact(worker.stride())).len() as u64;
            let generated = outcome.initial_states as u64;
            listener.level(Counts { generated, distinct, queued: distinct, depth: 1 });
        }
        if outcome.found.is_some() || initial.is_empty() {
            return outcome;
        }
        let parts = crew.share(0..self.count, move |worker, share, part: &mut Simulated| {
            for number in share.take_while(|&number| number < self.last.load(Relaxed)) {
                let model = worker.program.model;
                if model.spec.monitor.is_cancelled() || model.run.must_exit.load(Relaxed) {
                    break;
                }
                model.run.diameter.fetch_add(1, Relaxed);
                worker
                    .program
                    .model
                    .spec
                    .monitor
                    .report(Progress::Simulating { done: number, total: self.count });
                let mut path = Path::new();
                let trouble = self.walk(worker, &initial, number, &mut path);
                model.run.generated.fetch_add(path.len() as u64, Relaxed);
                self.tell(worker, number, &path, trouble.is_some());
                if let Some(trouble) = trouble {
                    self.last.fetch_min(number, Relaxed);
                    part.found = Some((number, trouble, path));
                }
            }
            part.tally.collect(worker);
        });
        parts.iter().for_each(|part| outcome.tally.add(&part.tally));
        outcome.found = parts.into_iter().filter_map(|part| part.found).min_by_key(|found| found.0);
        outcome
    }

    fn tell(&self, worker: &Worker, number: usize, path: &Path, has_trouble: bool) {
        let model = worker.program.model;
        if let Some(listener) = self.listener.filter(|_| !model.spec.monitor.is_cancelled()) {
            let states = &|| path.iter().map(|state| worker.machine.export_all(state)).collect();
            listener.walked(model, Walk { number, length: path.len(), has_trouble, states });
        }
    }

    fn walk(
        &self,
        worker: &mut Worker,
        initial: &[Val],
        number: usize,
        path: &mut Path,
    ) -> Option<Trouble> {
        let seed = fastrand::Rng::with_seed(self.seed).u64(..).wrapping_add(number as u64);
        let mut random = fastrand::Rng::with_seed(seed).fork();
        let stride = worker.stride();
        while path.len() < self.depth && worker.machine.heed().is_ok() {
            let rows = if path.is_empty() { initial } else { &worker.successors };
            let state = random.choice(rows.chunks_exact(stride))?[..stride - 1].to_vec();
            worker.state.clone_from(&state);
            path.push(state);
            worker.machine.level = path.len() as u32;
            worker.check_invariants();
            if worker.troubles.is_empty() && path.len() < self.depth {
                worker.expand();
            }
            if let Some(found) = take_trouble(worker, path) {
                return Some(found);
            }
        }
        None
    }
}

fn take_trouble(worker: &mut Worker, path: &mut Path) -> Option<Trouble> {
    let (trouble, beyond) = worker.troubles.drain(..).next()?;
    path.extend(beyond);
    Some(trouble)
}
