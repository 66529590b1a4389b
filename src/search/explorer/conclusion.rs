//! Untrusted. From what a run found to its report, its certificate and the files that were asked for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::breadth_first::Tally;
use super::compile::Site;
use super::listener::{Account, Action, Example, Stage};
use super::program::Program;
use super::run::Exported;
use super::store::Val;
use super::worker::{Trouble, Worker};
use super::{Options, mismatch, picture};
use crate::{dot, itf};
use checker::Verdict;
use checker::reference::mixed::Mixture;
use checker::reference::{self, State};
use evidence::output::{self, Kind};
use format::model::{Finding, ModelEvidence, Violation};
use format::{Certificate, Section};
use host::report::Report;
use language::model::{Formula, Model};
use language::{Diagnostic, Progress};

pub(super) struct Counterexample {
    pub(super) trouble: Trouble,
    pub(super) states: Vec<State>,
    pub(super) back_to: Option<u32>,
}

impl Counterexample {
    pub(super) fn new(trouble: Trouble, path: &[Vec<Val>], worker: &Worker) -> Self {
        if let Trouble::Violation(_) = trouble {
            worker.program.model.spec.monitor.report(Progress::Tracing { states: path.len() });
        }
        let (machine, done) = (&worker.machine, &mut Exported::default());
        let path = path.iter().take_while(|_| machine.heed().is_ok());
        let states = path.map(|state| machine.export_sharing(state, done)).collect();
        Self { trouble, states, back_to: None }
    }

    pub(super) fn without_states(trouble: Trouble) -> Self {
        Self { trouble, states: Vec::new(), back_to: None }
    }
}

#[derive(Default)]
pub(super) struct Results {
    pub(super) counterexamples: Vec<Counterexample>,
    pub(super) state_set: Option<ModelEvidence>,
    /// The chunks of `state_set`, if they were made as a stream.
    pub(super) chunks: Vec<Section>,
    /// What the model has that keeps its states in the memory of one process.
    pub(super) obstacle: Option<&'static str>,
    /// For the report.
    pub(super) notes: Vec<String>,
    pub(super) details: Vec<(&'static str, u64)>,
    /// The folder from which a search that ends early can resume.
    saved_in: Option<PathBuf>,
    /// A longest behavior, if a postcondition may hold its length against a log.
    pub(super) deepest: Vec<State>,
    pub(super) states: u64,
    pub(super) initial_states: u64,
    pub(super) depth: u64,
    /// Whether every reachable state was expanded.
    pub(super) is_complete: bool,
    /// Whether a postcondition depends on the run, and not only on the model.
    pub(super) reads_statistics: bool,
    /// The name of each action. The first stands for the steps of `Next` that have no other.
    pub(super) actions: Vec<Arc<str>>,
    /// What the probes of `--coverage` count, if there are any.
    pub(super) sites: Option<Vec<Site>>,
    /// How many a simulation has checked.
    pub(super) behaviors: u64,
    /// The length of the witness of each possibility.
    pub(super) witnesses: Vec<usize>,
    pub(super) tally: Tally,
    pub(super) stage: Stage,
    pub(super) picture: Option<dot::Graph>,
}

impl Results {
    pub(super) fn name_parts_of(&mut self, program: &Program) {
        let numbers = 0..=program.action_names.len();
        self.actions = numbers.map(|number| program.action_name(number).into()).collect();
        self.sites = program.probed.as_ref().map(|_| program.sites.clone());
    }

    /// These possibilities have no witness.
    pub(super) fn add_impossible(&mut self, indices: impl Iterator<Item = usize>) {
        let troubles = indices.map(|index| Trouble::Violation(Violation::Possible(index as u32)));
        self.counterexamples.extend(troubles.map(Counterexample::without_states));
    }

    /// `resumed` counts the states that an earlier run had saved.
    pub(super) fn note_checkpoint(
        &mut self,
        options: &Options,
        resumed: Option<u64>,
        is_saved: bool,
    ) {
        let Some(folder) = &options.checkpoints.folder else { return };
        if let Some(states) = resumed {
            self.notes
                .push(format!("The search resumed from {states} states in {}.", folder.display()));
            self.details.push(("resumed_states", states));
        }
        self.saved_in = is_saved.then(|| folder.clone());
    }

    pub(super) fn account(&self) -> Account<'_> {
        let examples = self.counterexamples.iter().map(|example| Example {
            violation: match example.trouble {
                Trouble::Violation(violation) => Some(violation),
                Trouble::Failure(_) => None,
            },
            states: &example.states,
            back_to: example.back_to,
        });
        let actions = self.actions.iter().enumerate().map(|(number, name)| Action {
            name: (number > 0).then_some(&**name),
            steps: self.tally.steps.get(number).copied().unwrap_or(0),
            firsts: self.tally.firsts.get(number).copied(),
        });
        Account { examples: examples.collect(), actions: actions.collect(), stage: self.stage }
    }

    pub(super) fn conclude(
        mut self,
        model: &Model,
        options: &Options,
    ) -> (Report, Option<Certificate>) {
        let (mut violations, mut traces, mut failed) = (Vec::new(), Vec::new(), None);
        for Counterexample { trouble, states, back_to } in &self.counterexamples {
            match trouble {
                Trouble::Violation(violation) => {
                    violations.push(*violation);
                    traces.push((states.clone(), *back_to));
                }
                Trouble::Failure(failure) => failed = failed.or(Some((failure, states))),
            }
        }
        let breaks_postcondition = matches!(violations[..], [Violation::Postcondition(_)]);
        let is_impossible = matches!(violations[..], [Violation::Possible(_), ..]);
        let counted = self
            .state_set
            .take_if(|_| is_impossible || (breaks_postcondition && model.reads_depths()));
        let is_unshown = is_impossible && counted.is_none();
        let (finding, evidence) = if let Some(counted) = counted {
            let traces = vec![Default::default(); violations.len()];
            (Finding::Violated(violations), ModelEvidence { traces, ..counted })
        } else if !violations.is_empty() {
            (
                Finding::Violated(violations),
                evidence::values::of_traces_watched(&traces, &model.spec.monitor),
            )
        } else if options.simulate || self.tally.used_oracle || failed.is_some() {
            (Finding::Inconclusive, ModelEvidence::default())
        } else {
            (Finding::Holds, self.state_set.take().unwrap_or_default())
        };

        let (mut report, mut certificate) =
            (Report::new(Verdict::Ok, model.spec.sources.clone()), None);
        if let Some((failure, states)) = failed {
            report.verdict = failure.verdict;
            report.diagnostics.extend(model.warnings.iter().cloned());
            if !traces.is_empty() {
                report.diagnostics = checker::model::report(model, &finding, &evidence).diagnostics;
            }
            report.diagnostics.push(failure.diagnostic.clone());
            let reference = reference::Machine::new(model).with_oracle(options.seed);
            report.trace =
                (!states.is_empty()).then(|| reference::readable_trace(&reference, states, None));
        } else {
            report = checker::model::report(model, &finding, &evidence).into();
            let mixture = self.tally.mixture.as_ref().filter(|_| finding == Finding::Holds);
            report.diagnostics.extend(mixture.map(Mixture::warning));
            if is_unshown {
                report.notes.push("This run is a sample, so a witness may lie outside it.".into());
            } else {
                let streamed = evidence.states.is_some().then(|| std::mem::take(&mut self.chunks));
                let mut unconfirmed = evidence::certify(model, finding, evidence);
                unconfirmed.sections.extend(streamed.into_iter().flatten());
                unconfirmed.sections.sort_by_key(Section::kind);
                certificate = self.confirmed(unconfirmed, model, &mut report);
            }
        }
        if failed.is_none() {
            self.explain_mismatch(model, &mut report);
        }
        // The report may rest on work that was cut short.
        if let Some(cancellation) = model.spec.monitor.cancellation() {
            report = Report::new(Verdict::Limit, model.spec.sources.clone()).with([cancellation]);
            report.diagnostics.splice(..0, model.warnings.iter().cloned());
            certificate = None;
            self.counterexamples.iter_mut().for_each(|example| example.states.clear());
        }
        self.describe(model, options, &mut report);
        self.describe_room(options, &mut report);
        // The model may have failed to read the very file that an output would replace.
        if report.verdict != Verdict::Io {
            self.write_files(model, options, &mut report);
        }
        (report, certificate)
    }

    /// For a violation that may mean that no behavior follows a log to its end.
    fn explain_mismatch(&self, model: &Model, report: &mut Report) {
        let Some(Counterexample { trouble: Trouble::Violation(violation), states, .. }) =
            self.counterexamples.first()
        else {
            return;
        };
        let states = match violation {
            Violation::Postcondition(_) => &self.deepest,
            Violation::LivenessProperty(_) | Violation::Deadlock => states,
            _ => return,
        };
        let Some(explanation) = mismatch::explain(model, states) else { return };
        let machine = reference::Machine::new(model);
        report.trace.get_or_insert_with(|| reference::readable_trace(&machine, states, None));
        // The trace may be long, and comes between.
        report.notes.push(format!("The log is refused: {}.", explanation.message));
        report.diagnostics.push(explanation);
    }

    /// The certificate, unless it has a trace that the rechecker cannot confirm, for no fault of ours.
    fn confirmed(
        &self,
        certificate: Certificate,
        model: &Model,
        report: &mut Report,
    ) -> Option<Certificate> {
        let has_lasso = self.counterexamples.iter().any(|example| example.back_to.is_some());
        // It may rest on what the run drew at random, or counted.
        let is_unrepeatable =
            self.tally.used_oracle || self.reads_statistics || (has_lasso && model.reads_depths());
        // It is pieced together from states that only stand for others.
        let reduction = model.symmetry.as_ref().or(model.view.as_ref().filter(|_| has_lasso));
        if self.counterexamples.is_empty() || !(is_unrepeatable || reduction.is_some()) {
            return Some(certificate);
        }
        let verdict =
            host::certificates::recheck_watched(&certificate, &model.spec.monitor).verdict;
        match reduction {
            _ if is_unrepeatable => (verdict == report.verdict).then_some(certificate),
            Some(Formula { name, span, .. }) if verdict == Verdict::Rejected => {
                let message = format!("`{name}` merges states that do not behave alike");
                let diagnostic = Diagnostic::error("tlacert::explore::reduction", message)
                    .label(
                        *span,
                        "the counterexample that was found under this is no behavior of the model",
                    )
                    .help("check the model without the `SYMMETRY` or the `VIEW`");
                *report =
                    Report::new(Verdict::Error, model.spec.sources.clone()).with([diagnostic]);
                None
            }
            _ => Some(certificate),
        }
    }

    fn describe(&self, model: &Model, options: &Options, report: &mut Report) {
        let generated = self.tally.steps.iter().sum::<u64>();
        if !options.simulate {
            report.states = Some(self.states);
        }
        if self.depth > 0 {
            report.details.insert("depth", self.depth.into());
        }
        if generated > 0 {
            report.details.insert("transitions", generated.into());
        }
        if options.simulate && self.behaviors > 0 {
            let (count, depth, seed) = (self.behaviors, options.depth(), options.seed);
            report.details.extend([("behaviors", count.into()), ("seed", seed.into())]);
            let extent = format!("of at most {depth} states (seed {seed})");
            report.notes.push(match self.counterexamples[..] {
                [] => format!("No violation in {count} random behaviors {extent}."),
                _ => format!("The simulation ended after {count} random behaviors {extent}."),
            });
        }
        if !self.witnesses.is_empty() {
            let names = model.possibilities.iter().map(|formula| &*formula.name);
            let lengths = names.zip(self.witnesses.iter().copied());
            report.details.insert("witnesses", lengths.collect());
        }
        if self.tally.fallbacks > 0 {
            report.details.insert("fallbacks", self.tally.fallbacks.into());
        }
        if self.tally.fallbacks > 1000 {
            report.notes.push(format!(
                "The slower reference evaluator was needed {} times, for something that is not \
                 compiled, such as a recursive action.",
                self.tally.fallbacks
            ));
        }

        let has_ended = self.is_complete || (options.simulate && self.counterexamples.is_empty());
        self.describe_actions(has_ended, report);
        if options.coverage {
            self.describe_coverage(&model.spec.sources, report);
        }
    }

    /// Says where the states were kept, and what to do if they did not fit.
    fn describe_room(&mut self, options: &Options, report: &mut Report) {
        report.notes.append(&mut self.notes);
        report.details.extend(self.details.iter().map(|&(name, count)| (name, count.into())));
        if let Some(folder) = self.saved_in.as_ref().filter(|_| report.verdict == Verdict::Limit) {
            report.notes.push(format!("The same command resumes from {}.", folder.display()));
        }
        let is_spread = options.scratch.is_some() || options.team.size() > 1;
        let confined = self.obstacle.map(|what| {
            format!("a model with {what} keeps its states in the memory of one process")
        });
        let obstacle =
            confined.as_deref().or(options.simulate.then_some("a simulation runs in one process"));
        if let Some(why) = obstacle.filter(|_| is_spread) {
            let warning = Diagnostic::warning("tlacert::explore::confined", why);
            report
                .diagnostics
                .push(warning.help("neither `--scratch` nor other ranks are used for it"));
        }
        let remedy = match confined {
            _ if options.simulate || self.actions.is_empty() => return,
            Some(why) => format!("{why}; raise `--memory`, or shrink the model"),
            None if options.scratch.is_some() => {
                "the distinct values of the states stay in memory; raise `--memory`, or shrink the model".into()
            }
            None => "let the states go to disk with `explore --scratch DIR`, raise `--memory`, or shrink the model".into(),
        };
        let is_budget = |it: &&mut Diagnostic| it.message.starts_with("the memory budget");
        report
            .diagnostics
            .iter_mut()
            .filter(is_budget)
            .for_each(|it| it.help = Some(remedy.clone()));
    }

    fn write_files(&self, model: &Model, options: &Options, report: &mut Report) {
        let shown = self.counterexamples.iter().find(|example| !example.states.is_empty());
        if let (Some(file), Some(Counterexample { states, back_to, .. })) = (&options.trace, shown)
        {
            match states.iter().flatten().try_for_each(|value| value.in_full().map(drop)) {
                Ok(()) => {
                    let trace = format!("{:#}\n", itf::write(model, states, *back_to));
                    write_file(file, Kind::Trace, trace, report);
                }
                Err(error) => report.fail(Verdict::Limit, error.diagnostic()),
            }
        }
        match (&options.dot, &self.picture) {
            (Some(file), Some(graph)) => write_file(file, Kind::Graph, graph.to_string(), report),
            (Some(file), None) if self.states as usize > picture::MOST_STATES => {
                let message = format!(
                    "`{}` is not written: there are {} states",
                    file.display(),
                    self.states
                );
                let help =
                    format!("at most {} are drawn; use smaller constants", picture::MOST_STATES);
                report
                    .diagnostics
                    .push(Diagnostic::warning("tlacert::limit::dot", message).help(help));
            }
            _ => {}
        }
    }
}

fn write_file(file: &Path, kind: Kind, content: String, report: &mut Report) {
    if let Err(error) = output::write(file, kind, content.as_bytes()) {
        report.fail(Verdict::Io, output::unwritable(file, error));
    }
}
