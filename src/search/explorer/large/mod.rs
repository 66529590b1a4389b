//! Untrusted. The search for a model that may not fit in one process's memory, or in one sitting.
//!
//! A state has no number here. Successors are gathered in a batch, sent to the ranks that own them
//! (`post`), sorted, and held against the sorted `runs` of the earlier states: Stern and Dill's delayed
//! detection of duplicates. Runs and levels are on `tape`s, which move to disk. Values stay in memory.

mod certificate;
mod expansion;
mod found;
mod post;
mod runs;
mod search;
mod tape;

use std::sync::Arc;

use self::certificate::{Columns, Writer};
use self::expansion::Expansion;
use self::found::{Found, Levels};
use self::search::{Outcome, Search};
use self::tape::Space;
use crate::checkpoint::{Checkpoint, Summary};
use crate::conclusion::{Counterexample, Results};
use crate::crew::Crew;
use crate::identity::Identity;
use crate::program::Program;
use crate::store::Heap;
use crate::team::Order;
use crate::worker::{Checked, Worker};
use crate::{Options, no_address_space, trace};

/// Tapes stay in memory up to one part in this many of the budget.
const SHARE_OF_BUDGET: usize = 16;
const HELD_CERTIFICATE_BYTES: usize = 4 << 20;

/// Unit tests take the second size, so that a small model crosses every threshold.
const fn sized(real: usize, in_tests: usize) -> usize {
    if cfg!(test) { in_tests } else { real }
}

/// What makes a model need all its states at hand, by number, if anything does.
pub(crate) fn obstacle(program: &Program, has_liveness: bool) -> Option<&'static str> {
    let model = program.model;
    let needs = [
        (has_liveness, "a liveness property"),
        (model.view.is_some(), "a `VIEW`"),
        (!model.possibilities.is_empty() || model.reads_witness_counts(), "`_POSSIBLE`"),
        (program.is_stateful, "registers, output files or random values"),
        (model.reads_depths(), "a `TLCGet` of the level or the statistics"),
    ];
    needs.into_iter().find_map(|(is_needed, what)| is_needed.then_some(what))
}

/// The states of a search that found nothing wrong.
pub(crate) struct Finished {
    levels: Levels,
    columns: Columns,
    space: Arc<Space>,
}

/// Every rank calls it. `hire` makes the worker of another thread.
pub(crate) fn search<'p, 'm>(
    own: Worker<'p, 'm>,
    hire: &(dyn Fn() -> Worker<'p, 'm> + Sync),
    options: &Options,
    results: &mut Results,
) -> Checked<Option<Finished>> {
    let (program, team) = (own.program, &options.team);
    let (model, heap, monitor) = (program.model, program.heap, program.heap.monitor());
    if team.rank() == 0 {
        team.hear(Some(Order::Search(Identity::of(model, options))))?;
    }
    let prepare = || {
        let space = Space::new(options.scratch.clone(), heap.budget.bytes() / SHARE_OF_BUDGET)?;
        let expansion = Expansion::new(program.variables(), options.keep_going);
        let mut found = Found::new(program.variables(), heap, team, &space);
        found.checkpoint = Checkpoint::open(model, options, team)?;
        Ok((space, expansion.map_err(no_address_space)?, found))
    };
    let (space, expansion, mut found) = team.regroup(prepare(), monitor)?;
    std::thread::scope(|scope| {
        let crew = &mut Crew::new(scope, rayon::current_num_threads(), own, hire);
        let (expansion, keep_going) = (&expansion, options.keep_going);
        let outcome = Outcome::default();
        let mut search = Search { program, team, crew, expansion, keep_going, outcome };
        let ran = team.regroup(search.run(&mut found), monitor);
        let saved = found.checkpoint.take().as_mut().map_or(Ok(()), Checkpoint::save);
        let saved = team.regroup(saved, &Default::default());
        (results.states, results.depth) = (found.total, found.widths.len() as u64);
        results.note_checkpoint(options, search.outcome.resumed, saved.is_ok() && found.total > 0);
        saved.and(ran)?;
        team.regroup(report(&mut search, &mut found, results), monitor)
    })?;
    drop(expansion);
    if !results.counterexamples.is_empty() || results.tally.used_oracle {
        return Ok(None);
    }
    let columns = team.regroup(Columns::gather(&mut found, team, monitor), monitor)?;
    Ok(Some(Finished { levels: found.levels, columns, space }))
}

fn report<'s, 'p: 's>(
    search: &mut Search<'_, 's, '_, 'p, '_>,
    found: &mut Found,
    results: &mut Results,
) -> Checked<()> {
    let Outcome { tally, initial_count, problems, is_complete, .. } =
        std::mem::take(&mut search.outcome);
    let whole = Summary::new(&tally, initial_count).of_team(search.team, search.program.model)?;
    results.tally.add(&whole.tally);
    results.tally.mixture = tally.mixture;
    (results.initial_states, results.is_complete) = (initial_count as u64, is_complete);
    for problem in problems {
        let path = search.path_to(&problem, found)?;
        let path = trace::completed(path, &problem, &mut search.crew.own);
        results.counterexamples.push(Counterexample::new(problem.trouble, &path, &search.crew.own));
    }
    Ok(())
}

impl Finished {
    /// Every rank calls it, and rank 0 gets the evidence.
    pub(crate) fn certify(
        self,
        heap: &Heap,
        options: &Options,
        results: &mut Results,
    ) -> Checked<()> {
        let (team, Self { levels, columns, space }) = (&options.team, self);
        let write = || {
            let folder = options.scratch.clone().or((team.size() > 1).then(std::env::temp_dir));
            let spool = Space::new(folder, HELD_CERTIFICATE_BYTES)?;
            let writer = Writer { heap, team, space: &space, spool, total: results.states };
            let streamed = writer.write(levels, columns)?;
            Ok((streamed, team.all((space.most_on_disk(), team.bytes_sent()))?))
        };
        let (streamed, costs) = team.regroup(write(), heap.monitor())?;
        (results.state_set, results.chunks) =
            streamed.map(|it| (Some(it.0), it.1)).unwrap_or_default();
        let (stored, sent) = costs.iter().fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
        if stored > 0 {
            results.details.push(("scratch_bytes", stored));
        }
        if team.size() > 1 {
            results.details.extend([("ranks", team.size() as u64), ("sent_bytes", sent)]);
        }
        Ok(())
    }
}
