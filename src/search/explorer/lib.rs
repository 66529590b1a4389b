//! Untrusted. Compiles a model, enumerates its states, and writes what the rechecker needs.
//!
//! `compile` turns expressions into closures, which `run` supports and which compute with the
//! interned values of `store`. `breadth_first` or `simulate` drives a `worker` on each thread. `liveness`,
//! `trace` and `state_set` work on what was found, and `conclusion` reports it.
//!
//! `large` takes the place of `breadth_first` where states may go to disk, to a `checkpoint` or to the
//! other ranks of a `team`.

mod breadth_first;
mod checkpoint;
mod compile;
mod conclusion;
mod coverage;
mod crew;
mod cycles;
pub mod dot;
mod draw;
mod identity;
mod itf;
mod large;
pub mod listener;
mod liveness;
mod mismatch;
mod options;
mod parcel;
mod picture;
mod possible;
mod program;
mod run;
mod simulate;
mod state_set;
mod states;
mod store;
mod symmetry;
mod team;
#[cfg(test)]
mod tests;
mod trace;
mod worker;

use std::io::Write;
use std::rc::Rc;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use self::breadth_first::Search;
use self::checkpoint::Checkpoint;
use self::conclusion::{Counterexample, Results};
use self::crew::Crew;
use self::cycles::Cycles;
use self::identity::Identity;
use self::listener::Stage;
use self::liveness::Labels;
pub use self::options::Options;
use self::program::Program;
use self::states::States;
use self::store::Heap;
use self::symmetry::Group;
pub use self::team::{Cluster, Team};
use self::worker::{Checked, Failure, Problem, Trouble, Worker};
use checker::Verdict;
use checker::reference::liveness::Liveness;
use checker::reference::{self, Census, mixed};
use format::Certificate;
use format::model::Violation;
use host::report::Report;
use language::Diagnostic;
use language::model::{Behavior, Model};
use language::source::Source;
use language::spec::Spec;

/// Checks the model that a specification and a configuration make. Must run in the workers' pool.
pub fn explore(spec: Spec, config: Source, options: &Options) -> (Report, Option<Certificate>) {
    match Model::new(spec, config) {
        Ok(mut model) => {
            let extent = (options.depth() as u64, options.count().min(u32::MAX as usize) as u64);
            model.run.simulation = options.simulate.then_some(extent);
            let has_drawn = draw::draw_constants(&mut model, options.seed);
            let mut results = examine(&model, options);
            results.tally.used_oracle |= has_drawn;
            options.listener.iter().for_each(|it| it.ended(&model, &results.account()));
            let (report, certificate) = results.conclude(&model, options);
            (report, certificate.filter(|_| !has_drawn))
        }
        Err(refusal) => (checker::Conclusion::invalid_config(refusal).into(), None),
    }
}

/// Does the part of a rank other than 0 in a search whose sources have this identity there.
fn assist((spec, config): (Spec, Source), identity: &Identity, options: &Options) -> Checked<()> {
    let invalid = |refusal| Report::from(checker::Conclusion::invalid_config(refusal));
    let mut model = Model::new(spec, config).map_err(invalid)?;
    let is_same = Identity::of(&model, options).require(identity);
    is_same.map_err(|why| team::mismatch(format!("between two ranks, {why}")))?;
    draw::draw_constants(&mut model, options.seed);
    let reference = reference::Machine::new(&model).printing(print).with_oracle(options.seed);
    let behavior = model.behavior.as_ref().ok_or_else(team::garbled)?;
    check_behaviors(&reference.into(), behavior, options, &mut Results::default())
}

/// The states and the steps of a small model.
pub fn graph(spec: Spec, config: Source) -> Option<crate::dot::Graph> {
    // Only `conclude` writes the file.
    let options = Options { dot: Some(Default::default()), ..Options::default() };
    examine(&Model::new(spec, config).ok()?, &options).picture
}

fn examine(model: &Model, options: &Options) -> Results {
    let mut results = Results::default();
    let (checked, mixture) = mixed::watch(|| check(model, options, &mut results));
    results.tally.mixture = results.tally.mixture.take().or(mixture);
    // Whatever failed after a cancellation may have failed because of it.
    if let Some(diagnostic) = model.spec.monitor.cancellation() {
        let failure = Box::new(Failure { verdict: Verdict::Limit, diagnostic });
        results.counterexamples = vec![Counterexample::without_states(Trouble::Failure(failure))];
    } else if let Err(failure) = checked {
        results.counterexamples.push(Counterexample::without_states(Trouble::Failure(failure)));
    }
    results
}

fn check(model: &Model, options: &Options, results: &mut Results) -> Checked<()> {
    let reference =
        Rc::new(reference::Machine::new(model).printing(print).with_oracle(options.seed));
    let violated = |violation| Counterexample::without_states(Trouble::Violation(violation));
    if let Some(index) = reference.false_assumption()? {
        results.counterexamples.push(violated(Violation::Assumption(index)));
        results.tally.used_oracle = reference.used_oracle();
        return Ok(());
    }
    if let Some(behavior) = &model.behavior {
        results.stage = Stage::Behaviors;
        options.listener.iter().for_each(|listener| listener.starting());
        check_behaviors(&reference, behavior, options, results)?;
    }
    results.tally.used_oracle |= reference.used_oracle();
    if results.counterexamples.is_empty() && !model.postconditions.is_empty() {
        results.stage = Stage::Postconditions;
        let generated = results.tally.steps.iter().sum::<u64>() + results.initial_states;
        model.run.generated.store(generated, Relaxed);
        model.run.distinct.store(results.states, Relaxed);
        let states = results.state_set.as_ref().and_then(|evidence| evidence.states.as_ref());
        let census = Census { distinct: results.states, diameter: results.depth };
        let is_shown = states.is_some() && model.reads_depths();
        let is_false = reference.false_postcondition(is_shown.then_some(census))?;
        results.counterexamples.extend(is_false.map(Violation::Postcondition).map(violated));
        results.reads_statistics = reference.used_oracle() && !results.tally.used_oracle;
    }
    Ok(())
}

fn check_behaviors(
    reference: &Rc<reference::Machine>,
    behavior: &Behavior,
    options: &Options,
    results: &mut Results,
) -> Checked<()> {
    if reference.model.variables.is_empty() {
        let diagnostic = Diagnostic::error("tlacert::explore::no_variables", "the specification has no variables")
            .label(behavior.next.span, "there is no state for this to change")
            .help("declare a `VARIABLE`; to check only assumptions, name no behavior in the configuration");
        return Err(Box::new(Failure { verdict: Verdict::InvalidConfig, diagnostic }));
    }
    let (model, liveness) = (reference.model, &Liveness::new(reference.model)?);
    let permutations = model.symmetry.as_ref().map(|_| reference.symmetry_group()).transpose()?;
    if options.simulate {
        return simulate::simulate(reference, behavior, liveness, options, results);
    }
    let mut heap = Heap::new(model, options.budget()).map_err(no_address_space)?;
    let group = permutations.map(|permutations| Group::new(&permutations, &heap));
    let program = Program::new(model, behavior, &liveness.atoms, &heap, options);
    results.name_parts_of(&program);

    let hire = || Worker::new(&program, group.as_ref());
    // The registers that the assumptions set are those that the search and the postconditions see.
    let mut own = hire();
    own.machine.reference = reference.clone().into();
    results.obstacle = large::obstacle(&program, !liveness.cases.is_empty())
        .or(options.dot.as_ref().map(|_| "`--dot`"));
    if options.are_for_large_model() && results.obstacle.is_none() {
        let finished = large::search(own, &hire, options, results)?;
        drop(program);
        heap.seal();
        return finished.map_or(Ok(()), |finished| finished.certify(&heap, options, results));
    }
    let alone = Team::default();
    let mut checkpoint = match options.checkpoints.folder {
        Some(_) if program.is_stateful => return Err(unsavable()),
        _ => Checkpoint::open(model, options, &alone)?,
    };
    let mut states =
        States::new(model.variables.len(), model.view.is_some()).map_err(no_address_space)?;
    let workers = if program.is_stateful { 1 } else { rayon::current_num_threads() };
    let listener = options.listener.as_deref();
    let labels = (!liveness.cases.is_empty()).then(Labels::default);
    let search = Search::new(&program, &states, labels, options.keep_going, listener);
    let is_eager = !(options.keep_going || options.safety_first);
    let mut cycles =
        Cycles::new(liveness, is_eager, host::watchdog::time_left(&model.spec.monitor));
    let (levels, measures, witnesses) = std::thread::scope(|scope| -> Checked<_> {
        let mut crew = Crew::new(scope, workers, own, &hire);
        let is_enough = &mut |explored: &mut _| cycles.look(&search, explored);
        let mut explored = search.run(&mut crew, checkpoint.as_mut(), is_enough);
        checkpoint.as_mut().map_or(Ok(()), Checkpoint::save)?;
        results.note_checkpoint(options, explored.resumed, explored.expanded_levels > 0);
        results.states = explored.levels.last().map_or(0, |level| level.end as u64);
        (results.depth, results.initial_states) =
            (explored.levels.len() as u64, explored.initial_count as u64);
        results.tally.add(&explored.tally);
        for problem in &explored.problems {
            let path = search.trace(problem, &explored, &mut crew);
            results.counterexamples.push(Counterexample::new(
                problem.trouble.clone(),
                &path,
                &crew.own,
            ));
        }
        if let Some(level) = explored.levels.last().filter(|_| explored.problems.is_empty())
            && !model.postconditions.is_empty()
            && model.reads_depths()
            && !model.spec.inputs.readings().files.is_empty()
        {
            let rows = level.clone().map(|number| (number as u32, states.get(number, &heap)));
            let state = rows.min_by(|left, right| heap.compare_rows(&left.1, &right.1));
            let trouble = Trouble::Violation(Violation::Postcondition(0));
            let problem = Problem { trouble, state, beyond: None };
            let path = search.trace(&problem, &explored, &mut crew);
            results.deepest = Counterexample::new(problem.trouble, &path, &crew.own).states;
        }
        if options.dot.is_some() && results.states as usize <= picture::MOST_STATES {
            results.picture = Some(picture::draw(&states, &explored.levels, &mut crew.own));
        }
        if let Some((listener, wishes)) = listener.map(|it| (it, it.wishes()))
            && wishes.vertices
            && !(wishes.edges && program.is_stateful)
        {
            let mut tour = picture::tour(&states, &explored.levels, &mut crew.own, wishes.edges);
            listener.graph(model, &mut tour);
        }
        results.is_complete = explored.is_complete;
        let measures = cycles.finish(&search, &mut explored, &mut crew, results)?;
        explored.failure.take().map_or(Ok(()), Err)?;
        let witnesses = match results.counterexamples[..] {
            [] => search.witnesses(&explored, &mut crew)?,
            _ => Vec::new(),
        };
        if results.counterexamples.is_empty() && model.reads_witness_counts() {
            let export = |number| crew.own.machine.export_all(&states.get(number, &heap));
            possible::count_witnesses(reference, (0..results.states as usize).map(export))?;
        }
        Ok((explored.levels, measures, witnesses))
    })?;

    drop(search);
    drop(program);
    let impossible = Vec::from_iter((0..witnesses.len()).filter(|&it| witnesses[it].is_none()));
    let witnesses = Option::<Vec<_>>::from_iter(witnesses).unwrap_or_default();
    results.witnesses = witnesses.iter().map(Vec::len).collect();
    if results.counterexamples.is_empty() && !results.tally.used_oracle {
        heap.seal();
        states.visited.seal();
        let has_depths = model.view.is_some() || model.reads_depths();
        results.state_set =
            state_set::evidence(&heap, &states, &levels, &measures, &witnesses, has_depths);
    }
    results.add_impossible(impossible.into_iter());
    Ok(())
}

type Printer = Box<dyn Fn(std::fmt::Arguments) + Send + Sync>;
static PRINTER: OnceLock<Printer> = OnceLock::new();

/// Gives the lines from `Print` to this, in place of standard error.
pub fn set_printer(printer: impl Fn(std::fmt::Arguments) + Send + Sync + 'static) {
    PRINTER.get_or_init(|| Box::new(printer));
}

/// A line from `Print`. A closed standard error is no reason to stop.
pub fn print(line: std::fmt::Arguments) {
    match PRINTER.get() {
        Some(printer) => printer(line),
        None => _ = host::watchdog::aside(|| writeln!(std::io::stderr(), "{line}")),
    }
}

fn unsavable() -> Box<Failure> {
    let message = "a search that uses registers, output files or random values cannot be saved";
    let diagnostic = Diagnostic::error("tlacert::checkpoint::unsupported", message);
    Failure::new(Verdict::Usage, diagnostic.help("run it without `--checkpoint`"))
}

fn no_address_space(error: std::io::Error) -> Box<Failure> {
    let message = format!("the explorer cannot reserve memory: {error}");
    let help =
        "raise the limit on address space (`ulimit -v`); `--memory` limits what is really used";
    let diagnostic = Diagnostic::error("tlacert::limit::memory", message).help(help);
    Box::new(Failure { verdict: Verdict::Limit, diagnostic })
}
