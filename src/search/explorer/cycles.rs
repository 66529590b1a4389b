//! Untrusted. When to look for a fair cycle: at growing sizes of the graph, near a limit, and at the end.
//!
//! The graph is always cut between two levels. A state beyond the cut has no edge, not even a stutter,
//! so no cycle passes through it. Whichever look finds a cycle, it is taken from the fewest levels that
//! have one, so the lasso does not depend on the moment.

use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::breadth_first::{Explored, Search};
use super::conclusion::{Counterexample, Results};
use super::crew::Crew;
use super::liveness::{self, Extent, Graph, Measures, Obstacle, Outcome};
use super::run::Fault;
use super::worker::{Checked, Failure, Trouble, Worker};
use checker::reference::liveness::Liveness;
use format::model::Violation;
use language::Progress;

/// A model with fewer states is soon finished, and then its safety comes first.
const FIRST_LOOK: usize = 1 << 15;
/// So all the earlier looks together cost a seventh of the latest.
const GROWTH: usize = 8;
/// A limit is near when the next level may pass this share of it. What is left must do for a look
/// and for the recheck of a lasso, since nothing is certified after a cancellation.
const NEAR: f64 = 0.75;
/// Near a limit there is a look whenever the graph has grown by this factor.
const GROWTH_NEAR_LIMIT: f64 = 1.25;
/// How much more a level may take than the one before.
const LEVEL_GROWTH: u32 = 2;

pub(super) struct Cycles<'l> {
    liveness: &'l Liveness,
    graph: Graph,
    /// Whether to look before all the states are found.
    is_eager: bool,
    /// How many states the next regular look waits for.
    due: usize,
    /// So many levels are known to have no fair cycle.
    clean: usize,
    /// The levels that have one, or an error, and the outcome of each case there.
    found: Option<(usize, Vec<Outcome>)>,
    start: Instant,
    time: Option<Duration>,
    /// The time and the bytes that had been used one level earlier.
    used: (Duration, usize),
}

fn extent(explored: &Explored, levels: usize) -> Extent {
    let end = explored.levels.last().map_or(0, |level| level.end);
    let beyond = explored.levels.get(levels).cloned().unwrap_or(end..end);
    Extent { expanded: beyond.start, known: beyond.end }
}

fn all_hold(outcomes: &[Outcome]) -> bool {
    outcomes.iter().all(|outcome| matches!(outcome, Outcome::Holds(_)))
}

impl<'l> Cycles<'l> {
    pub(super) fn new(liveness: &'l Liveness, is_eager: bool, time: Option<Duration>) -> Self {
        let (graph, clean, found, used) = Default::default();
        let (is_eager, start) = (is_eager && !liveness.cases.is_empty(), Instant::now());
        Self { liveness, graph, is_eager, due: FIRST_LOOK, clean, found, start, time, used }
    }

    /// Called between levels. Says whether the search is to end.
    pub(super) fn look(&mut self, search: &Search, explored: &mut Explored) -> bool {
        if !self.is_eager {
            return false;
        }
        let (heap, levels) = (search.program.heap, explored.expanded_levels);
        let Extent { expanded, known } = extent(explored, levels);
        let Some(product) = self.product_bytes(known) else { return false };
        let bytes = heap.bytes() + search.bytes() + product;
        let is_near = self.nears_limit(search, bytes)
            && expanded as f64 > extent(explored, self.clean).expanded as f64 * GROWTH_NEAR_LIMIT;
        let is_due = expanded >= self.due;
        if is_due {
            self.due = expanded.saturating_mul(GROWTH);
        }
        if (is_due || is_near) && heap.budget.allows(bytes) {
            let outcomes = self.decide(search, explored, levels);
            if all_hold(&outcomes) {
                self.clean = levels;
            } else {
                self.found = Some((levels, outcomes));
            }
        }
        self.found.is_some()
    }

    fn nears_limit(&mut self, search: &Search, bytes: usize) -> bool {
        let elapsed = self.start.elapsed();
        let (then, earlier) = std::mem::replace(&mut self.used, (elapsed, bytes));
        let next_time = elapsed + (elapsed - then) * LEVEL_GROWTH;
        let next_bytes = bytes + bytes.saturating_sub(earlier) * LEVEL_GROWTH as usize;
        self.time.is_some_and(|time| next_time > time.mul_f64(NEAR))
            || !search.program.heap.budget.allows((next_bytes as f64 / NEAR) as usize)
    }

    /// Absent if a product has too many nodes to number.
    fn product_bytes(&self, states: usize) -> Option<usize> {
        let sizes = self.liveness.cases.iter().map(|case| case.nodes.len() * states);
        sizes.map(|nodes| (nodes < 1 << 31).then_some(nodes * size_of::<[u32; 3]>())).sum()
    }

    fn decide(&mut self, search: &Search, explored: &mut Explored, levels: usize) -> Vec<Outcome> {
        let (extent, monitor) = (extent(explored, levels), &search.program.model.spec.monitor);
        let (initial, blocks) =
            (std::mem::take(&mut explored.initial), std::mem::take(&mut explored.blocks));
        let labels = search.labels.as_ref().expect("the steps are kept when there is a case");
        self.graph.extend(initial, blocks, labels, extent.expanded);
        monitor.report(Progress::CheckingLiveness { states: extent.known });
        let cases = self.liveness.cases.par_iter();
        cases.map(|case| liveness::decide(&self.graph, extent, case, monitor)).collect()
    }

    /// After the search. Gives the measures of each case, or else adds counterexamples.
    pub(super) fn finish<'s, 'p, 'm>(
        mut self,
        search: &'s Search<'p, 'm>,
        explored: &mut Explored,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
        results: &mut Results,
    ) -> Checked<Vec<Measures>> {
        if self.liveness.cases.is_empty()
            || !(search.keep_going || results.counterexamples.is_empty())
        {
            return Ok(Vec::new());
        }
        let found = match self.found.take() {
            None if explored.is_complete => Some(self.decide_whole(search, explored)?),
            None => self.decide_at_limit(search, explored),
            found => found,
        };
        let Some((mut levels, mut outcomes)) = found else { return Ok(Vec::new()) };
        let is_small = explored.is_complete && search.states.len() < FIRST_LOOK;
        while !(all_hold(&outcomes) || is_small || search.keep_going) && self.clean + 1 < levels {
            let middle = self.clean.midpoint(levels);
            match self.decide(search, explored, middle) {
                there if all_hold(&there) => self.clean = middle,
                there => (levels, outcomes) = (middle, there),
            }
        }
        self.report(outcomes, search, explored, crew, results)
    }

    fn decide_whole(
        &mut self,
        search: &Search,
        explored: &mut Explored,
    ) -> Checked<(usize, Vec<Outcome>)> {
        let (heap, levels) = (search.program.heap, explored.levels.len());
        let product = self.product_bytes(search.states.len()).ok_or(Fault)?;
        if heap.has_room_for(search.bytes() + product) {
            return Ok((levels, self.decide(search, explored, levels)));
        }
        // Without the last level there are no ranks to keep.
        explored.expanded_levels = levels.saturating_sub(1);
        self.decide_at_limit(search, explored).ok_or_else(|| Failure::over_budget(heap))
    }

    /// A lasso takes the place of the limit. The look may use some memory past the budget.
    fn decide_at_limit(
        &mut self,
        search: &Search,
        explored: &mut Explored,
    ) -> Option<(usize, Vec<Outcome>)> {
        let (heap, levels) = (search.program.heap, explored.expanded_levels);
        let is_due = self.is_eager && heap.is_over_budget() && levels > self.clean;
        if !is_due || heap.monitor().is_cancelled() {
            return None;
        }
        self.product_bytes(extent(explored, levels).known)?;
        let outcomes = self.decide(search, explored, levels);
        outcomes.iter().find(|outcome| matches!(outcome, Outcome::Lasso(..)))?;
        explored.failure = None;
        Some((levels, outcomes))
    }

    fn report<'s, 'p, 'm>(
        &self,
        outcomes: Vec<Outcome>,
        search: &'s Search<'p, 'm>,
        explored: &Explored,
        crew: &mut Crew<'s, '_, Worker<'p, 'm>>,
        results: &mut Results,
    ) -> Checked<Vec<Measures>> {
        let state = |number: usize| search.states.get(number, search.program.heap);
        let (mut all, mut broken) = (Vec::new(), Vec::new());
        for (case, outcome) in self.liveness.cases.iter().zip(outcomes) {
            match outcome {
                Outcome::Holds(measures) => all.push(measures),
                Outcome::Lasso(..) if broken.contains(&case.property) => {}
                Outcome::Lasso(numbers, back_to) => {
                    let path = Vec::from_iter(numbers.into_iter().map(state));
                    let trouble = Trouble::Violation(Violation::LivenessProperty(case.property));
                    let lasso = Counterexample::new(trouble, &path, &crew.own);
                    let back_to = Some(back_to as u32);
                    results.counterexamples.push(Counterexample { back_to, ..lasso });
                    broken.push(case.property);
                }
                Outcome::Unknown(Obstacle::Cancelled) => return Err(Fault.into()),
                Outcome::Unknown(Obstacle::Undefined(undefined)) => {
                    let mut path = search.path_to(undefined.from, explored, crew);
                    let trouble = crew.own.explain(undefined, &mut path, state(undefined.to));
                    results.counterexamples.push(Counterexample::new(trouble, &path, &crew.own));
                    break;
                }
            }
            if !search.keep_going && !broken.is_empty() {
                break;
            }
        }
        Ok(all)
    }
}
