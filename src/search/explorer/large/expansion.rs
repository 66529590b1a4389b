//! Untrusted. What the workers of one rank do with a slice of a level.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::RwLock;

use crate::breadth_first::{BATCH, Tally, keep_least};
use crate::run::Fault;
use crate::store::{Val, Visited, hash, same};
use crate::worker::{Checked, Failure, Problem, Trouble, Worker};

/// What the workers share.
pub(super) struct Expansion {
    width: usize,
    keep_going: bool,
    /// The distinct successors since the last batch was taken.
    successors: RwLock<Visited>,
    /// A state of this level breaks an invariant. Nothing that its steps could show comes first.
    pub(super) has_violation: AtomicBool,
}

/// What one worker found in one slice. In place of a state's number, a problem has its depth.
#[derive(Default)]
pub(super) struct Harvest {
    pub(super) problems: Vec<Problem>,
    pub(super) failure: Option<Box<Failure>>,
    pub(super) tally: Tally,
    identity: Vec<Val>,
    /// Successors that are added together, so that their trips to memory overlap.
    rows: Vec<Val>,
    hashes: Vec<u64>,
}

impl Expansion {
    pub(super) fn new(width: usize, keep_going: bool) -> std::io::Result<Self> {
        let successors = Visited::new(width)?.into();
        Ok(Self { width, keep_going, successors, has_violation: false.into() })
    }

    pub(super) fn len(&self) -> usize {
        self.successors.read().len()
    }

    /// The successors, end to end. They are then forgotten.
    pub(super) fn take_batch(&self) -> Vec<u32> {
        let mut successors = self.successors.write();
        let mut cells = Vec::with_capacity(successors.len() * self.width);
        cells.extend((0..successors.len()).flat_map(|it| successors.row(it)).map(|it| it.0));
        successors.clear();
        cells
    }

    /// Checks some rows of `Worker::enumerate_initial`, and adds those within the constraints.
    pub(super) fn admit_initial(&self, worker: &mut Worker, rows: &[Val], harvest: &mut Harvest) {
        let successors = self.successors.read();
        worker.state.clear();
        worker.machine.level = 0;
        worker.successors.clear();
        worker.successors.extend_from_slice(rows);
        worker.screen();
        self.insert(&successors, worker, harvest);
        harvest.take_troubles(worker, None);
        self.finish(&successors, worker, harvest);
    }

    pub(super) fn expand(
        &self,
        worker: &mut Worker,
        cells: &[u32],
        depth: u32,
        harvest: &mut Harvest,
    ) {
        let (successors, heap) = (self.successors.read(), worker.program.heap);
        for row in cells.chunks_exact(self.width).take_while(|_| !heap.must_stop()) {
            if self.examine(worker, row, depth) {
                self.insert(&successors, worker, harvest);
            }
            harvest.take_troubles(worker, Some(depth));
        }
        self.finish(&successors, worker, harvest);
    }

    /// Checks a state, and its steps if they still matter. Says whether they do.
    pub(super) fn examine(&self, worker: &mut Worker, row: &[u32], depth: u32) -> bool {
        worker.machine.level = depth + 1;
        worker.state.clear();
        worker.state.extend(row.iter().copied().map(Val));
        worker.check_invariants();
        let is_violation = |(trouble, _): &(Trouble, _)| matches!(trouble, Trouble::Violation(_));
        if !self.keep_going && worker.troubles.iter().any(is_violation) {
            self.has_violation.store(true, Relaxed);
        }
        let matters = !self.has_violation.load(Relaxed);
        if matters {
            worker.expand();
        }
        matters
    }

    #[inline]
    fn insert(&self, successors: &Visited, worker: &mut Worker, harvest: &mut Harvest) {
        let rows = std::mem::take(&mut worker.successors);
        let inserted = rows.chunks_exact(self.width + 1).try_for_each(|row| -> Checked<()> {
            worker.machine.heed()?;
            let mut state = &row[..self.width];
            if same(state, &worker.state) {
                return Ok(());
            }
            if worker.identifies() {
                worker.identity(state, &mut harvest.identity)?;
                state = &harvest.identity;
            }
            let hash = hash(state);
            successors.prefetch_cell(hash);
            harvest.hashes.push(hash);
            harvest.rows.extend(state.iter().copied());
            Ok(())
        });
        worker.successors = rows;
        worker.troubles.extend(inserted.err().map(|failure| (Trouble::Failure(failure), None)));
        if harvest.hashes.len() >= BATCH {
            self.flush(successors, harvest);
        }
    }

    fn flush(&self, successors: &Visited, Harvest { rows, hashes, failure, .. }: &mut Harvest) {
        hashes.iter().for_each(|&hash| successors.prefetch_row(hash));
        for (row, hash) in rows.chunks_exact(self.width).zip(hashes.drain(..)) {
            if successors.insert(row, hash, || ()).is_none() {
                *failure = Some(Fault.into());
            }
        }
        rows.clear();
    }

    fn finish(&self, successors: &Visited, worker: &mut Worker, harvest: &mut Harvest) {
        self.flush(successors, harvest);
        harvest.tally.collect(worker);
    }
}

impl Harvest {
    /// Without a depth, the troubles are in initial states.
    #[inline]
    pub(super) fn take_troubles(&mut self, worker: &mut Worker, depth: Option<u32>) {
        for (trouble, beyond) in worker.troubles.drain(..) {
            let state = depth.map(|depth| (depth, worker.state.clone()));
            keep_least(&mut self.problems, Problem { trouble, state, beyond }, worker.program.heap);
        }
    }
}
