//! Untrusted. Breadth-first search in batches. Every rank runs the same steps, on its own states.
//!
//! It reports the problem that `breadth_first` does, with the same trace.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::expansion::{Expansion, Harvest};
use super::found::{Found, Origin};
use super::sized;
use crate::breadth_first::{Tally, keep_least};
use crate::checkpoint::Summary;
use crate::crew::Crew;
use crate::program::Program;
use crate::store::Val;
use crate::team::Team;
use crate::trace::Path;
use crate::worker::{Checked, Failure, Problem, Trouble, Worker};
use language::Progress;

/// The size of a slice of a level is steered toward this time.
const SLICE_TIME: Duration = Duration::from_millis(100);
/// Ranks meet by the clock, since equal slices take unequal times. Short slices keep them punctual.
const MEETING_TIME: Duration = Duration::from_millis(sized(40, 0) as u64);
const SHORT_SLICE_TIME: Duration = Duration::from_millis(3);
const FIRST_SLICE_ROWS: usize = sized(256, 1);
const LARGEST_SLICE_ROWS: usize = sized(1 << 17, 8);
/// For the sake of checkpoints, a batch is added when it has taken this long, and this many times as
/// long as adding the last one did.
const BATCH_TIME: Duration = Duration::from_millis(sized(250, 0) as u64);
const BATCH_TIME_FACTOR: u32 = 20;

pub(super) struct Search<'c, 's, 'e, 'p, 'm> {
    pub(super) program: &'p Program<'m>,
    pub(super) team: &'c Team,
    pub(super) crew: &'c mut Crew<'s, 'e, Worker<'p, 'm>>,
    pub(super) expansion: &'s Expansion,
    pub(super) keep_going: bool,
    pub(super) outcome: Outcome,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// This rank's.
    pub(super) tally: Tally,
    pub(super) initial_count: usize,
    /// The first of each kind, shallowest first. All ranks have the same.
    pub(super) problems: Vec<Problem>,
    pub(super) is_complete: bool,
    /// How many states a checkpoint had.
    pub(super) resumed: Option<u64>,
    /// This rank's problems in the present level.
    unshared: Vec<Problem>,
    pace: Pace,
}

struct Pace {
    slice_rows: usize,
    batch_due: Instant,
}

impl Default for Pace {
    fn default() -> Self {
        Self { slice_rows: FIRST_SLICE_ROWS, batch_due: Instant::now() + BATCH_TIME }
    }
}

/// What a rank tells the others when they meet.
#[derive(Default, Serialize, Deserialize)]
struct Status {
    has_more: bool,
    ends_batch: bool,
    saves: bool,
    has_violation: bool,
    has_trouble: bool,
    expanded: u64,
}

impl Status {
    fn or(self, other: Self) -> Self {
        Self {
            has_more: self.has_more || other.has_more,
            ends_batch: self.ends_batch || other.ends_batch,
            saves: self.saves || other.saves,
            has_violation: self.has_violation || other.has_violation,
            has_trouble: self.has_trouble || other.has_trouble,
            expanded: self.expanded + other.expanded,
        }
    }
}

impl<'s, 'p: 's, 'm> Search<'_, 's, '_, 'p, 'm> {
    pub(super) fn run(&mut self, found: &mut Found) -> Checked<()> {
        match found.checkpoint.as_ref().map(|it| it.earlier()).transpose()?.flatten() {
            Some((summary, readers)) => {
                found.restore(readers)?;
                self.outcome.resumed = Some(found.total);
                self.outcome.initial_count = summary.initial_count;
                if self.team.rank() == 0 {
                    self.outcome.tally = summary.tally;
                }
            }
            None => self.start(found)?,
        }
        loop {
            let is_fatal =
                |it: &Problem| !self.keep_going || matches!(it.trouble, Trouble::Failure(_));
            if self.outcome.problems.iter().any(is_fatal) {
                return Ok(());
            }
            let depths = self.team.all(found.levels.depth_of(found.next))?;
            let Some(depth) = depths.into_iter().flatten().min() else { break };
            self.expand_level(found, depth)?;
        }
        self.outcome.is_complete = true;
        Ok(())
    }

    /// Every rank checks all the initial states, and so knows their problems.
    fn start(&mut self, found: &mut Found) -> Checked<()> {
        self.crew.own.enumerate_initial()?;
        let rows = Arc::new(std::mem::take(&mut self.crew.own.successors));
        let (stride, expansion) = (self.crew.own.stride(), self.expansion);
        self.outcome.initial_count = rows.len() / stride;
        self.program.model.run.initial.store(self.outcome.initial_count as u64, Relaxed);
        let mut first = 0;
        while first < self.outcome.initial_count {
            let most = self.team.all(found.batch_rows()?)?.into_iter().min().unwrap_or(1);
            let (end, rows) = (self.outcome.initial_count.min(first + most), rows.clone());
            let harvests = self.crew.share(first..end, move |worker, share, harvest| {
                expansion.admit_initial(
                    worker,
                    &rows[share.start * stride..share.end * stride],
                    harvest,
                );
            });
            self.gather(harvests)?;
            let cells = Some(expansion.take_batch()).filter(|_| self.team.rank() == 0);
            found.add(cells.unwrap_or_default(), 0, Origin::Search)?;
            first = end;
        }
        if self.outcome.unshared.is_empty() {
            self.cut(found);
        }
        self.adopt_problems();
        Ok(())
    }

    fn expand_level(&mut self, found: &mut Found, depth: u32) -> Checked<()> {
        let (end, mut expanded) = (found.levels.first_of(depth + 1), 0);
        self.program.model.run.diameter.store(u64::from(depth) + 1, Relaxed);
        loop {
            let own = self.expand_until_meeting(found, depth, end)?;
            let all = self.team.all(own)?.into_iter().fold(Status::default(), Status::or);
            expanded += all.expanded;
            self.expansion.has_violation.store(all.has_violation, Relaxed);
            if all.has_violation {
                // The next level is a part only, and depends on timing.
                found.total -= found.widths.drain(depth as usize + 1..).sum::<u64>();
            } else if all.ends_batch || all.saves || !all.has_more {
                let start = Instant::now();
                found.add(self.expansion.take_batch(), depth + 1, Origin::Search)?;
                let time = BATCH_TIME.max(start.elapsed() * BATCH_TIME_FACTOR);
                self.outcome.pace.batch_due = Instant::now() + time;
                if !all.has_trouble {
                    self.cut(found);
                }
                found.checkpoint.iter_mut().filter(|_| all.saves).try_for_each(|it| it.save())?;
            }
            let queued =
                found.widths[depth as usize..].iter().sum::<u64>().saturating_sub(expanded);
            self.program.model.spec.monitor.report(Progress::Exploring {
                states: found.total as usize,
                depth: depth as usize + 1,
                queued: queued as usize,
                bytes: self.program.heap.bytes() + found.bytes(),
            });
            if !all.has_more {
                return if all.has_trouble { self.share_problems(found, depth) } else { Ok(()) };
            }
        }
    }

    fn expand_until_meeting(
        &mut self,
        found: &mut Found,
        depth: u32,
        end: usize,
    ) -> Checked<Status> {
        let (start, mut expanded) = (Instant::now(), 0);
        loop {
            let status = self.expand_slice(found, depth, end)?;
            expanded += status.expanded;
            let has_news = status.ends_batch || status.saves || status.has_trouble;
            if has_news || !status.has_more || start.elapsed() >= MEETING_TIME {
                return Ok(Status { expanded, ..status });
            }
        }
    }

    /// The level's blocks end before `end`.
    fn expand_slice(&mut self, found: &mut Found, depth: u32, end: usize) -> Checked<Status> {
        let (expansion, width, start) = (self.expansion, found.levels.width, Instant::now());
        let (most, before) = (found.batch_rows()?, expansion.len());
        let cells = found.levels.take(&mut found.next, end, self.outcome.pace.slice_rows)?;
        let count = cells.len() / width;
        let harvests = self.crew.share(0..count, move |worker, share, harvest| {
            expansion.expand(
                worker,
                &cells[share.start * width..share.end * width],
                depth,
                harvest,
            );
        });
        self.gather(harvests)?;

        let pace = &mut self.outcome.pace;
        if count > 0 {
            // A slice should also add little to a batch that is nearly full.
            let time = if self.team.size() > 1 { SHORT_SLICE_TIME } else { SLICE_TIME };
            let by_time = time.div_duration_f64(start.elapsed());
            let by_size = most as f64 / 4.0 / (expansion.len() - before) as f64;
            let rows = (count as f64 * by_time.min(by_size)) as usize;
            pace.slice_rows = rows.clamp(1, LARGEST_SLICE_ROWS.min(2 * pace.slice_rows));
        }
        let checkpoint = found.checkpoint.as_ref();
        Ok(Status {
            has_more: found.next < end,
            ends_batch: expansion.len() >= most
                || (checkpoint.is_some() && Instant::now() > pace.batch_due),
            saves: checkpoint.is_some_and(|checkpoint| checkpoint.is_due()),
            has_violation: expansion.has_violation.load(Relaxed),
            has_trouble: !self.outcome.unshared.is_empty(),
            expanded: count as u64,
        })
    }

    fn gather(&mut self, harvests: Vec<Harvest>) -> Checked<()> {
        let (heap, Outcome { tally, problems, unshared, .. }) =
            (self.program.heap, &mut self.outcome);
        if heap.must_stop() {
            // Whatever failed after that may have failed because of it.
            return Err(Failure::over_budget(heap));
        }
        for harvest in harvests {
            harvest.failure.map_or(Ok(()), Err)?;
            tally.add(&harvest.tally);
            let is_new =
                |it: &Problem| problems.iter().all(|old| old.trouble.rank() != it.trouble.rank());
            harvest
                .problems
                .into_iter()
                .filter(is_new)
                .for_each(|it| keep_least(unshared, it, heap));
        }
        Ok(())
    }

    fn cut(&self, found: &mut Found) {
        if let Some(checkpoint) = &mut found.checkpoint {
            let summary = Summary::new(&self.outcome.tally, self.outcome.initial_count);
            checkpoint.cut(found.levels.len() - found.next, summary);
        }
    }

    /// The ranks send each other the states that have problems, and each finds those again.
    fn share_problems(&mut self, found: &mut Found, depth: u32) -> Checked<()> {
        if self.team.size() > 1 {
            let states = self.outcome.unshared.drain(..).filter_map(|problem| problem.state);
            let cells = states.flat_map(|(_, state)| state).map(|value| value.0).collect();
            let (worker, mut harvest) = (&mut self.crew.own, Harvest::default());
            for row in found.post.pool(cells, found.levels.width)?.chunks_exact(found.levels.width)
            {
                self.expansion.examine(worker, row, depth);
                harvest.take_troubles(worker, Some(depth));
            }
            // Those steps were counted before.
            Tally::default().collect(worker);
            self.gather(vec![harvest])?;
        }
        self.adopt_problems();
        Ok(())
    }

    fn adopt_problems(&mut self) {
        let Outcome { problems, unshared, .. } = &mut self.outcome;
        unshared.sort_by(|left, right| left.compare(right, self.program.heap));
        unshared.truncate(if self.keep_going { usize::MAX } else { 1 });
        problems.append(unshared);
    }

    /// From an initial state to the problem's, by the least predecessor in each level.
    pub(super) fn path_to(&mut self, problem: &Problem, found: &mut Found) -> Checked<Path> {
        let Some((depth, state)) = &problem.state else { return Ok(Path::new()) };
        let (heap, width, mut path) = (self.program.heap, state.len(), vec![state.clone()]);
        let least = |all: Vec<Vec<Val>>| all.into_iter().min_by(|a, b| heap.compare_rows(a, b));
        let values = |row: &[u32]| Vec::from_iter(row.iter().copied().map(Val));
        for depth in (0..*depth).rev() {
            let (mut next, end) = (found.levels.first_of(depth), found.levels.first_of(depth + 1));
            let mut own = None;
            while next < end {
                let cells = found.levels.take(&mut next, end, LARGEST_SLICE_ROWS)?;
                let (wanted, so_far) = (path[path.len() - 1].clone(), own.clone());
                let count = cells.len() / width;
                let all = self.crew.share(0..count, move |worker, share, least: &mut Option<_>| {
                    *least = least.take().or_else(|| so_far.clone());
                    let rows = cells[share.start * width..share.end * width].chunks_exact(width);
                    for row in rows.take_while(|_| !heap.must_stop()) {
                        worker.state = values(row);
                        worker.keep_if_least_before(&wanted, least);
                    }
                });
                own = least(all.into_iter().flatten().collect());
                self.gather(Vec::new())?;
            }
            let cells = found.post.pool(own.iter().flatten().map(|it| it.0).collect(), width)?;
            // Only a model that is not repeatable can lack one.
            let Some(earlier) = least(cells.chunks_exact(width).map(values).collect()) else {
                break;
            };
            path.push(earlier);
        }
        path.reverse();
        Ok(path)
    }
}
