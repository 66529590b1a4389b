//! Untrusted. Random behaviors, for models that are too large to finish.
//!
//! Each behavior has a seed of its own and the first that goes wrong is reported, so the outcome does
//! not depend on the number of workers.

mod lassos;
mod shorten;

use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;

use self::lassos::Visits;
use super::Options;
use super::breadth_first::Tally;
use super::conclusion::{Counterexample, Results};
use super::crew::Crew;
use super::listener::{Counts, Walk};
use super::program::Program;
use super::store::{Heap, Val};
use super::trace::Path;
use super::worker::{Checked, Trouble, Worker};
use checker::reference::liveness::Liveness;
use checker::reference::{self, State};
use format::model::Violation;
use language::Progress;
use language::model::Behavior;

/// The least and the most time that is kept back for the report and the recheck. Between them it is
/// a tenth.
const SPARE_TIME: [Duration; 2] = [Duration::from_millis(250), Duration::from_secs(2)];
/// A heap never frees a value, so it is replaced once the behaviors have added this much to it.
const MOST_GARBAGE: usize = 512 << 20;
/// The same, as a part of what the budget had left. The workers' caches grow too.
const GARBAGE_SHARE: usize = 8;

struct Simulation<'l> {
    options: &'l Options,
    liveness: &'l Liveness,
    deadline: Option<Instant>,
    /// The first behavior that no worker has begun.
    next: AtomicUsize,
    /// No behavior from this one on can matter.
    end: AtomicUsize,
}

struct Found {
    trouble: Trouble,
    path: Path,
    back_to: Option<u32>,
}

/// What one worker has done with one heap.
#[derive(Default)]
struct Part {
    /// With the number of its behavior.
    found: Option<(usize, Found)>,
    behaviors: u64,
    /// The `_POSSIBLE` formulas that were met.
    met: FxHashSet<usize>,
    tally: Tally,
}

/// A behavior was given up, for want of time.
struct Abandoned;

pub(super) fn simulate(
    reference: &Rc<reference::Machine>,
    behavior: &Behavior,
    liveness: &Liveness,
    options: &Options,
    results: &mut Results,
) -> Checked<()> {
    let model = reference.model;
    let deadline = host::watchdog::time_left(&model.spec.monitor).and_then(|time| {
        let spare = (time / 10).clamp(SPARE_TIME[0], SPARE_TIME[1]).min(time / 2);
        Instant::now().checked_add(time - spare)
    });
    let (next, end) = (0.into(), options.count().into());
    let simulation = Simulation { options, liveness, deadline, next, end };
    // Only one worker has the registers that the assumptions set.
    let has_registers = reference.used_oracle() && !reference.only_drew();
    let (mut starts, mut met) = (None::<Vec<State>>, FxHashSet::default());
    loop {
        let heap = Heap::new(model, options.budget()).map_err(super::no_address_space)?;
        let program = Program::new(model, behavior, &liveness.atoms, &heap, options);
        results.name_parts_of(&program);
        let hire = || Worker::new(&program, None);
        let mut own = hire();
        own.machine.reference = reference.clone().into();
        let initial = match starts.take() {
            None => simulation.initial_states(&mut own, results)?,
            Some(states) => {
                let import =
                    |state: &State| state.iter().map(|it| own.machine.import(it)).collect();
                states.iter().map(import).collect::<Result<_, _>>()?
            }
        };
        if initial.is_empty() {
            break;
        }
        let is_alone = program.has_memory || has_registers;
        let workers = if is_alone { 1 } else { rayon::current_num_threads().min(options.count()) };
        let (base, is_crowded) = (heap.bytes(), AtomicBool::new(false));
        std::thread::scope(|scope| {
            let mut crew = Crew::new(scope, workers.max(1), own, &hire);
            let parts = crew.each(|worker| simulation.work(worker, &initial, base, &is_crowded));
            for part in &parts {
                results.tally.add(&part.tally);
                results.behaviors += part.behaviors;
                met.extend(part.met.iter().copied());
            }
            let found = parts.into_iter().filter_map(|part| part.found).min_by_key(|it| it.0);
            if let Some((number, found)) = found {
                results.behaviors = number as u64 + 1;
                results.counterexamples.push(simulation.example(found, &initial, &mut crew.own));
            } else if is_crowded.load(Relaxed) && simulation.has_more() {
                starts = Some(initial.iter().map(|it| crew.own.machine.export_all(it)).collect());
            }
        });
        if starts.is_none() {
            break;
        }
    }
    if results.counterexamples.is_empty() {
        let unmet = (0..model.possibilities.len()).filter(|index| !met.contains(index));
        results.add_impossible(unmet);
    }
    Ok(())
}

impl Simulation<'_> {
    fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    fn has_more(&self) -> bool {
        self.next.load(Relaxed) < self.end.load(Relaxed) && !self.is_late()
    }

    /// None, if one of them is a counterexample.
    fn initial_states(&self, worker: &mut Worker, results: &mut Results) -> Checked<Path> {
        let enumerated = worker.enumerate_initial();
        results.tally.collect(worker);
        enumerated?;
        let stride = worker.stride();
        results.initial_states = (worker.successors.len() / stride) as u64;
        worker.screen();
        results.tally.collect(worker);
        let rows = worker.successors.chunks_exact(stride);
        let initial = Path::from_iter(rows.map(|row| row[..stride - 1].to_vec()));
        if let Some(listener) = &self.options.listener {
            let (generated, distinct) = (results.initial_states, FxHashSet::from_iter(&initial));
            let distinct = distinct.len() as u64;
            listener.level(Counts { generated, distinct, queued: distinct, depth: 1 });
        }
        let Some(Found { trouble, path, .. }) = take_trouble(worker, &mut Path::new()) else {
            return Ok(initial);
        };
        results.counterexamples.push(Counterexample::new(trouble, &path, worker));
        Ok(Path::new())
    }

    /// The heap had `base` bytes before the first behavior.
    fn work(&self, worker: &mut Worker, initial: &Path, base: usize, crowded: &AtomicBool) -> Part {
        let (heap, mut part) = (worker.program.heap, Part::default());
        let run = &worker.program.model.run;
        while !crowded.load(Relaxed) {
            let number = self.next.fetch_add(1, Relaxed);
            if number >= self.end.load(Relaxed) || run.must_exit.load(Relaxed) {
                break;
            }
            run.diameter.fetch_add(1, Relaxed);
            let total = self.options.count();
            heap.monitor().report(Progress::Simulating { done: number, total });
            let mut path = Path::new();
            let Ok(found) = self.walk(worker, initial, number, &mut path, &mut part) else { break };
            part.behaviors += 1;
            run.generated.fetch_add(path.len() as u64, Relaxed);
            self.tell(worker, number, &path, found.is_some());
            if let Some(found) = found {
                self.end.fetch_min(number, Relaxed);
                part.found = Some((number, found));
            }
            let garbage = heap.bytes().saturating_sub(base);
            if garbage > MOST_GARBAGE || !heap.budget.allows(base + GARBAGE_SHARE * garbage) {
                crowded.store(true, Relaxed);
            }
        }
        part.tally.collect(worker);
        part
    }

    fn tell(&self, worker: &Worker, number: usize, path: &Path, has_trouble: bool) {
        let (model, listener) = (worker.program.model, self.options.listener.as_ref());
        if let Some(listener) = listener.filter(|_| !model.spec.monitor.is_cancelled()) {
            let states = &|| path.iter().map(|state| worker.machine.export_all(state)).collect();
            listener.walked(model, Walk { number, length: path.len(), has_trouble, states });
        }
    }

    fn walk(
        &self,
        worker: &mut Worker,
        initial: &Path,
        number: usize,
        path: &mut Path,
        part: &mut Part,
    ) -> Result<Option<Found>, Abandoned> {
        let seed = fastrand::Rng::with_seed(self.options.seed).u64(..).wrapping_add(number as u64);
        let mut seeds = fastrand::Rng::with_seed(seed);
        let mut random = seeds.fork();
        worker.machine.reference().reseed(seeds.u64(..));
        let (depth, stride) = (self.options.depth(), worker.stride());
        let mut visits = (!self.liveness.cases.is_empty()).then(Visits::default);
        let mut sought = Vec::from_iter(0..worker.program.possibilities.len());
        let mut chosen = random.choice(initial).cloned();
        while let Some(state) = chosen {
            // A run that cannot finish even one behavior ends in `limit`.
            if worker.machine.heed().is_err() || (number > 0 && self.is_late()) {
                return Err(Abandoned);
            }
            worker.state.clone_from(&state);
            path.push(state);
            worker.machine.level = path.len() as u32;
            worker.successors.clear();
            worker.check_invariants();
            if worker.troubles.is_empty() && path.len() < depth {
                worker.expand();
            }
            sought.retain(|&index| {
                let is_met = worker.sight(index).is_some();
                part.met.extend(is_met.then_some(index));
                !is_met
            });
            if let Some(found) = take_trouble(worker, path) {
                return Ok(Some(found));
            }
            if let Some(visits) = &mut visits {
                visits.add(worker);
            }
            let row = random.choice(worker.successors.chunks_exact(stride));
            chosen = row.map(|row| row[..stride - 1].to_vec());
        }
        Ok(visits.and_then(|visits| visits.fair_cycle(self.liveness, path, worker)))
    }

    fn example(&self, mut found: Found, initial: &Path, worker: &mut Worker) -> Counterexample {
        // With effects, a state's successors depend on how it was reached.
        if let Trouble::Violation(violation) = found.trouble
            && !matches!(violation, Violation::LivenessProperty(_))
            && !worker.program.has_effects
        {
            shorten::shorten(&mut found, initial, worker, &|| self.is_late());
        }
        let Found { trouble, path, back_to } = found;
        Counterexample { back_to, ..Counterexample::new(trouble, &path, worker) }
    }
}

fn take_trouble(worker: &mut Worker, path: &mut Path) -> Option<Found> {
    let (trouble, beyond): (_, Option<Vec<Val>>) = worker.troubles.drain(..).next()?;
    path.extend(beyond);
    Some(Found { trouble, path: path.clone(), back_to: None })
}
