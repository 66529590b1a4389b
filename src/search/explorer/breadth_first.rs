//! Untrusted. Breadth-first search, one level at a time on all workers.
//!
//! A level is always finished before its problems are compared, so the one that is reported is a
//! shallowest, and the same for any number of workers.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use serde::{Deserialize, Serialize};

use super::checkpoint::Checkpoint;
use super::crew::Crew;
use super::listener::{Counts, Listener};
use super::liveness::{Block, Labels};
use super::program::Program;
use super::run::Fault;
use super::states::States;
use super::store::{Heap, Val, hash, same};
use super::worker::{Checked, Failure, Problem, Trouble, Worker};
use checker::reference::mixed::{self, Mixture};
use format::model::Violation;
use language::Progress;

/// How many successors wait to be added together, so that their trips to memory overlap.
pub(super) const BATCH: usize = 32;

/// What all workers see of a search.
pub(super) struct Search<'p, 'm> {
    pub(super) program: &'p Program<'m>,
    pub(super) states: &'p States,
    /// Present if liveness is checked, and so the steps are to be kept.
    pub(super) labels: Option<Labels>,
    pub(super) keep_going: bool,
    listener: Option<&'p dyn Listener>,
    counts_firsts: bool,
    /// A state of this level breaks an invariant. Nothing that its steps could show comes first.
    has_violation: AtomicBool,
    /// For each formula of `_POSSIBLE`, whether no earlier level has a witness.
    sought: Vec<AtomicBool>,
    graph_bytes: AtomicUsize,
}

/// Counts that are summed over the workers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// By action.
    pub(super) steps: Vec<u64>,
    /// By action, the states that it was the first to reach. Empty unless a listener asks.
    pub(super) firsts: Vec<u64>,
    /// By site, for `--coverage`.
    pub(super) probes: Vec<u64>,
    pub(super) fallbacks: u64,
    pub(super) has_unnamed_steps: bool,
    pub(super) used_oracle: bool,
    /// Only a sample, which the recheck replaces.
    #[serde(skip)]
    pub(super) mixture: Option<Mixture>,
}

fn add_counts(sums: &mut Vec<u64>, counts: &[u64]) {
    sums.resize(sums.len().max(counts.len()), 0);
    sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
}

impl Tally {
    /// Takes what a worker has counted since it was last asked.
    pub(super) fn collect(&mut self, worker: &mut Worker) {
        self.steps.resize(worker.steps.len(), 0);
        self.steps
            .iter_mut()
            .zip(&mut worker.steps)
            .for_each(|(sum, steps)| *sum += std::mem::take(steps));
        add_counts(&mut self.probes, &worker.machine.probes);
        worker.machine.probes.fill(0);
        self.fallbacks += std::mem::take(&mut worker.fallbacks);
        self.has_unnamed_steps |= worker.has_unnamed_steps;
        self.used_oracle |= worker.machine.used_oracle();
        self.mixture = self.mixture.take().or(mixed::take());
    }

    pub(super) fn add(&mut self, other: &Self) {
        add_counts(&mut self.steps, &other.steps);
        add_counts(&mut self.firsts, &other.firsts);
        add_counts(&mut self.probes, &other.probes);
        self.has_unnamed_steps |= other.has_unnamed_steps;
        self.fallbacks += other.fallbacks;
        self.used_oracle |= other.used_oracle;
        self.mixture = self.mixture.take().or_else(|| other.mixture.clone());
    }
}

#[derive(Default)]
pub(super) struct Explored {
    /// The numbers of the states at each depth.
    pub(super) levels: Vec<Range<usize>>,
    /// How many of them have had all their steps taken.
    pub(super) expanded_levels: usize,
    /// The initial states, in the order in which `Init` gives them. Kept for liveness.
    pub(super) initial: Vec<u32>,
    pub(super) initial_count: usize,
    pub(super) is_complete: bool,
    /// The first problem of each kind, shallowest first.
    pub(super) problems: Vec<Problem>,
    /// Where each formula of `_POSSIBLE` first holds.
    pub(super) sightings: Vec<Problem>,
    /// What ended the search, and is about no state in particular.
    pub(super) failure: Option<Box<Failure>>,
    /// Kept only if steps cannot be found again. See [`Program::has_effects`].
    pub(super) parents: Vec<u32>,
    pub(super) blocks: Vec<Block>,
    pub(super) tally: Tally,
    /// How many states a checkpoint had.
    pub(super) resumed: Option<u64>,
}

impl Explored {
    fn counts(&self, queue: &Range<usize>) -> Counts {
        let generated = self.initial_count as u64 + self.tally.steps.iter().sum::<u64>();
        let [distinct, queued, depth] =
            [queue.end, queue.len(), self.levels.len()].map(|n| n as u64);
        Counts { generated, distinct, queued, depth }
    }
}

/// What one worker found in one level.
#[derive(Default)]
struct Harvest {
    problems: Vec<Problem>,
    sightings: Vec<Problem>,
    failure: Option<Box<Failure>>,
    /// Rows for steps into the next level: the target's number, the source's, and the target's values.
    arrivals: Vec<Val>,
    initial: Vec<(usize, Vec<u32>)>,
    blocks: Vec<Block>,
    tally: Tally,
    scratch: Scratch,
}

#[derive(Default)]
struct Scratch {
    identity: Vec<Val>,
    packed: Vec<Val>,
    hashes: Vec<u64>,
    /// The action of each successor, if first arrivals are counted.
    actions: Vec<Val>,
    /// The number of each successor.
    targets: Vec<u32>,
}

impl Harvest {
    fn take_troubles(&mut self, worker: &mut Worker, number: Option<usize>) {
        for (trouble, beyond) in worker.troubles.drain(..) {
            let state = number.map(|number| (number as u32, worker.state.clone()));
            keep_least(&mut self.problems, Problem { trouble, state, beyond }, worker.program.heap);
        }
    }
}

/// Keeps one problem of each kind.
pub(super) fn keep_least(problems: &mut Vec<Problem>, problem: Problem, heap: &Heap) {
    match problems.iter_mut().find(|known| known.trouble.rank() == problem.trouble.rank()) {
        Some(known) if problem.compare(known, heap).is_lt() => *known = problem,
        Some(_) => {}
        None => problems.push(problem),
    }
}

impl<'p, 'm> Search<'p, 'm> {
    pub(super) fn new(
        program: &'p Program<'m>,
        states: &'p States,
        labels: Option<Labels>,
        keep_going: bool,
        listener: Option<&'p dyn Listener>,
    ) -> Self {
        let counts_firsts = listener.is_some_and(|listener| listener.wishes().firsts);
        let (has_violation, graph_bytes) = Default::default();
        Self {
            program,
            states,
            labels,
            keep_going,
            listener,
            counts_firsts,
            has_violation,
            sought: program.possibilities.iter().map(|_| true.into()).collect(),
            graph_bytes,
        }
    }

    /// `is_enough` is asked between levels.
    pub(super) fn run<'s>(
        &'s self,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
        mut checkpoint: Option<&mut Checkpoint>,
        is_enough: &mut dyn FnMut(&mut Explored) -> bool,
    ) -> Explored {
        let (mut explored, mut harvests) = match self.start(crew, checkpoint.as_deref()) {
            Ok(started) => started,
            Err(failure) => return Explored { failure: Some(failure), ..Explored::default() },
        };
        loop {
            let level = explored.levels.last().map_or(0, |level| level.end)..self.states.len();
            if self.has_violation.load(Relaxed) {
                // The next level is a part only, and depends on timing.
                self.gather(harvests, level.start..level.start, &mut explored);
                return explored;
            }
            let (expanded_levels, blocks) = (explored.levels.len(), explored.blocks.len());
            self.gather(harvests, level.clone(), &mut explored);
            if !self.must_stop() && explored.failure.is_none() {
                explored.expanded_levels = expanded_levels;
            }
            self.listener.inspect(|listener| listener.level(explored.counts(&level)));
            let is_fatal = |problem: &Problem| {
                !self.keep_going || matches!(problem.trouble, Trouble::Failure(_))
            };
            let is_cut_short = self.must_stop()
                || explored.failure.is_some()
                || explored.problems.iter().any(is_fatal);
            if level.is_empty() || is_cut_short {
                return Explored { is_complete: !is_cut_short, ..explored };
            }
            explored.failure =
                checkpoint.as_mut().and_then(|it| self.record(it, &explored, blocks).err());
            if explored.failure.is_some() || is_enough(&mut explored) {
                return explored;
            }
            harvests = self.expand_last_level(crew, &explored);
        }
    }

    /// Finds the initial states, or else the successors of a checkpoint's last level.
    fn start<'s>(
        &'s self,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
        checkpoint: Option<&Checkpoint>,
    ) -> Checked<(Explored, Vec<Harvest>)> {
        let run = &self.program.model.run;
        if let Some(explored) = checkpoint.map_or(Ok(None), |it| self.restore(it, &mut crew.own))? {
            run.initial.store(explored.initial_count as u64, Relaxed);
            let resumed = Some(self.states.len() as u64);
            let harvests = self.expand_last_level(crew, &explored);
            return Ok((Explored { resumed, ..explored }, harvests));
        }
        crew.own.enumerate_initial()?;
        let (rows, stride) = (std::mem::take(&mut crew.own.successors), crew.own.stride());
        let initial_count = rows.len() / stride;
        run.initial.store(initial_count as u64, Relaxed);
        run.generated.store(initial_count as u64, Relaxed);
        let harvests = crew.share(0..initial_count, move |worker, share, harvest| {
            let own = &rows[share.start * stride..share.end * stride];
            self.admit_initial(worker, share.start, own, harvest);
        });
        Ok((Explored { initial_count, ..Explored::default() }, harvests))
    }

    fn expand_last_level<'s>(
        &'s self,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
        explored: &Explored,
    ) -> Vec<Harvest> {
        let level = explored.levels.last().cloned().unwrap_or_default();
        let (depth, end, is_alone) = (explored.levels.len(), level.end, level.len() == 1);
        self.program.model.run.diameter.store(depth as u64, Relaxed);
        crew.share(level, move |worker, share, harvest| {
            worker.machine.level = depth as u32;
            self.expand_all(worker, share, end, is_alone, harvest);
        })
    }

    /// A formula of `_POSSIBLE` has a witness.
    pub(super) fn stop_seeking(&self, index: u32) {
        self.sought[index as usize].store(false, Relaxed);
    }

    /// Counts the memory of a finished block.
    pub(super) fn counted(&self, mut block: Block) -> Block {
        self.graph_bytes.fetch_add(block.finish(), Relaxed);
        block
    }

    /// Merges what the workers found, of which the new states are `level`.
    fn gather(&self, harvests: Vec<Harvest>, level: Range<usize>, explored: &mut Explored) {
        let (heap, variables) = (self.program.heap, self.program.variables());
        let (mut problems, mut initial) = (Vec::new(), Vec::new());
        let mut representatives = self.states.representatives.as_ref().map(|rows| rows.write());
        if let Some(rows) = &mut representatives {
            rows.resize(level.end * variables, Val::NONE);
        }
        if self.program.has_effects {
            explored.parents.resize(level.end, 0);
        }
        for harvest in harvests {
            harvest
                .problems
                .into_iter()
                .for_each(|problem| keep_least(&mut problems, problem, heap));
            for sighting in harvest.sightings {
                if let Trouble::Violation(Violation::Possible(index)) = sighting.trouble {
                    self.stop_seeking(index);
                }
                keep_least(&mut explored.sightings, sighting, heap);
            }
            explored.failure = explored.failure.take().or(harvest.failure);
            explored.blocks.extend(harvest.blocks);
            explored.tally.add(&harvest.tally);
            initial.extend(harvest.initial);
            for arrival in
                harvest.arrivals.chunks_exact(2 + variables).filter(|_| !level.is_empty())
            {
                let (target, state) = (arrival[0].0 as usize, &arrival[2..]);
                if let Some(rows) = &mut representatives {
                    let least = &mut rows[target * variables..][..variables];
                    if least[0] != Val::NONE && heap.compare_rows(least, state).is_le() {
                        continue;
                    }
                    least.copy_from_slice(state);
                }
                if let Some(parent) = explored.parents.get_mut(target) {
                    *parent = arrival[1].0;
                }
            }
        }
        initial.sort_unstable();
        explored.initial.extend(initial.into_iter().flat_map(|(_, numbers)| numbers));
        explored.levels.extend((!level.is_empty()).then_some(level));

        let is_known = |problem: &Problem| {
            explored.problems.iter().any(|old| old.trouble.rank() == problem.trouble.rank())
        };
        problems.retain(|problem| !is_known(problem));
        problems.sort_by(|left, right| left.compare(right, heap));
        if heap.is_over_budget() {
            // Whatever failed after that may have failed because of it.
            problems.retain(|problem| matches!(problem.trouble, Trouble::Violation(_)));
            explored.failure = problems.is_empty().then(|| Failure::over_budget(heap));
        }
        problems.truncate(if self.keep_going { usize::MAX } else { 1 });
        explored.problems.extend(problems);
    }

    fn must_stop(&self) -> bool {
        self.program.heap.must_stop() || self.program.model.run.must_exit.load(Relaxed)
    }

    /// Lets the model read the counts while the state `number` is worked on. Gives the queue's length.
    fn publish(&self, number: usize, steps: u64) -> u64 {
        let (run, states) = (&self.program.model.run, self.states.len() as u64);
        let queue = states - number as u64 - 1;
        run.distinct.store(states, Relaxed);
        run.queue.store(queue, Relaxed);
        run.generated.fetch_add(steps, Relaxed);
        queue
    }

    /// Besides the heap.
    pub(super) fn bytes(&self) -> usize {
        self.states.bytes() + self.graph_bytes.load(Relaxed)
    }

    fn admit_initial(
        &self,
        worker: &mut Worker,
        first: usize,
        rows: &[Val],
        harvest: &mut Harvest,
    ) {
        if !self.program.heap.has_room_for(self.bytes()) {
            return;
        }
        worker.successors.clear();
        worker.successors.extend_from_slice(rows);
        worker.screen();
        if let Err(failure) = self.insert(worker, None, 0, harvest) {
            worker.troubles.push((Trouble::Failure(failure), None));
        }
        if self.labels.is_some() {
            harvest.initial.push((first, harvest.scratch.targets.clone()));
        }
        harvest.take_troubles(worker, None);
        self.finish_share(worker, harvest);
    }

    fn expand_all(
        &self,
        worker: &mut Worker,
        share: Range<usize>,
        level_end: usize,
        is_alone: bool,
        harvest: &mut Harvest,
    ) {
        if !self.program.heap.has_room_for(self.bytes()) {
            return;
        }
        let (states, bytes) = (self.states.len(), self.program.heap.bytes() + self.bytes());
        let (depth, queued) = (worker.machine.level as usize, states - share.start);
        self.program.model.spec.monitor.report(Progress::Exploring {
            states,
            depth,
            queued,
            bytes,
        });
        let mut block = Block::new(share.start);
        worker.state.resize(self.program.variables(), Val::NONE);
        for number in share.take_while(|_| !self.must_stop()) {
            if number + 1 < level_end {
                self.states
                    .visited
                    .row(number + 1)
                    .iter()
                    .for_each(|&value| self.program.heap.prefetch(value));
            }
            self.states.read(number, self.program.heap, &mut worker.state);
            let steps_before = self.program.reads_counts.then(|| {
                self.publish(number, 0);
                worker.steps.iter().sum::<u64>()
            });
            worker.check_invariants();
            let is_violation =
                |(trouble, _): &(Trouble, _)| matches!(trouble, Trouble::Violation(_));
            if !self.keep_going && worker.troubles.iter().any(is_violation) {
                self.has_violation.store(true, Relaxed);
            }
            if !self.has_violation.load(Relaxed) {
                worker.expand();
                if !self.sought.is_empty() {
                    self.seek(worker, number, harvest);
                }
                let inserted = self.insert(worker, Some(number), level_end, harvest);
                if let Some(before) = steps_before {
                    let queue = self.publish(number, worker.steps.iter().sum::<u64>() - before);
                    worker.machine.queue = is_alone.then_some(queue);
                }
                match (inserted, &self.labels) {
                    (Err(failure), _) => worker.troubles.push((Trouble::Failure(failure), None)),
                    (_, Some(labels)) => {
                        worker.label_steps(number, &harvest.scratch.targets, labels, &mut block)
                    }
                    _ => {}
                }
                worker.machine.queue = None;
            }
            if !worker.troubles.is_empty() {
                harvest.take_troubles(worker, Some(number));
            }
        }
        if self.labels.is_some() {
            harvest.blocks.push(self.counted(block));
        }
        self.finish_share(worker, harvest);
    }

    #[inline(never)]
    fn seek(&self, worker: &mut Worker, number: usize, harvest: &mut Harvest) {
        for index in (0..self.sought.len()).filter(|&index| self.sought[index].load(Relaxed)) {
            let Some(mut rest) = worker.sight(index) else { continue };
            let trouble = Trouble::Violation(Violation::Possible(index as u32));
            let (state, beyond) = (Some((number as u32, worker.state.clone())), rest.pop());
            keep_least(
                &mut harvest.sightings,
                Problem { trouble, state, beyond },
                self.program.heap,
            );
        }
    }

    /// Queues the worker's successors for the visited set. If their numbers matter, they are added
    /// at once, and the numbers are left in the scratch space.
    #[inline]
    fn insert(
        &self,
        worker: &mut Worker,
        source: Option<usize>,
        level_end: usize,
        harvest: &mut Harvest,
    ) -> Checked<()> {
        let States { visited, packing, variables, representatives } = self.states;
        let Scratch { identity, packed, hashes, actions, .. } = &mut harvest.scratch;
        let keeps_arrivals = representatives.is_some() || self.program.has_effects;
        let needs_numbers = keeps_arrivals || self.labels.is_some();
        let near = source.map_or(&[][..], |number| visited.row(number));
        let rows = std::mem::take(&mut worker.successors);
        for row in rows.chunks_exact(variables + 1) {
            worker.machine.heed()?;
            let (mut state, start) = (&row[..*variables], packed.len());
            if !needs_numbers && same(state, &worker.state) {
                continue;
            }
            if worker.identifies() {
                worker.identity(state, identity)?;
                state = identity;
            }
            packing
                .pack(state, near, self.program.heap, &mut worker.machine.lease, packed)
                .ok_or(Fault)?;
            let hash = hash(&packed[start..]);
            visited.prefetch_cell(hash);
            hashes.push(hash);
            if self.counts_firsts && source.is_some() {
                actions.push(row[*variables]);
            }
        }
        if needs_numbers || hashes.len() >= BATCH {
            self.flush(harvest)?;
        }
        if keeps_arrivals {
            for (row, &target) in rows.chunks_exact(variables + 1).zip(&harvest.scratch.targets) {
                if target as usize >= level_end {
                    harvest.arrivals.extend([Val(target), Val(source.unwrap_or(0) as u32)]);
                    harvest.arrivals.extend_from_slice(&row[..*variables]);
                }
            }
        }
        worker.successors = rows;
        Ok(())
    }

    fn flush(&self, Harvest { scratch, tally, .. }: &mut Harvest) -> Checked<()> {
        let Scratch { packed, hashes, targets, actions, .. } = scratch;
        let visited = &self.states.visited;
        if self.counts_firsts {
            tally.firsts.resize(self.program.action_names.len() + 1, 0);
        }
        hashes.iter().for_each(|&hash| visited.prefetch_row(hash));
        targets.clear();
        for (row, hash) in packed.chunks_exact(self.states.packing.width()).zip(hashes.drain(..)) {
            let if_new = || {
                actions.get(targets.len()).inspect(|action| tally.firsts[action.0 as usize] += 1);
            };
            if self.program.model.spec.monitor.is_cancelled() {
                return Err(Fault.into());
            }
            targets.push(
                visited
                    .insert(row, hash, if_new)
                    .or_else(|| self.program.heap.run_out())
                    .ok_or(Fault)?,
            );
        }
        packed.clear();
        actions.clear();
        Ok(())
    }

    fn finish_share(&self, worker: &mut Worker, harvest: &mut Harvest) {
        if let Err(failure) = self.flush(harvest) {
            harvest.failure = Some(failure);
        }
        self.listener.inspect(|listener| listener.stepped(worker.steps.iter().sum()));
        harvest.tally.collect(worker);
    }
}
