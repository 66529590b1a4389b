//! Untrusted. From what a run found to its report, its certificate and the files that were asked for.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use super::breadth_first::Tally;
use super::listener::{Account, Action, Example, Stage};
use super::run::Exported;
use super::store::Val;
use super::worker::{Trouble, Worker};
use super::{Options, mismatch, picture};
use crate::{dot, itf};
use checker::Verdict;
use checker::reference::mixed::Mixture;
use checker::reference::{self, State};
use evidence::output::{self, Kind};
use format::Certificate;
use format::model::{Finding, ModelEvidence, Violation};
use host::report::Report;
use language::Diagnostic;
use language::model::{Formula, Model};

pub(super) struct Counterexample {
    pub(super) trouble: Trouble,
    pub(super) states: Vec<State>,
    pub(super) back_to: Option<u32>,
}

impl Counterexample {
    pub(super) fn new(trouble: Trouble, path: &[Vec<Val>], worker: &Worker) -> Self {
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
    pub(super) tally: Tally,
    pub(super) stage: Stage,
    pub(super) picture: Option<dot::Graph>,
}

impl Results {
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
        let counted = self.state_set.take_if(|_| breaks_postcondition && model.reads_depths());
        let (finding, evidence) = if let Some(counted) = counted {
            let traces = vec![Default::default()];
            (Finding::Violated(violations), ModelEvidence { traces, ..counted })
        } else if !violations.is_empty() {
            (Finding::Violated(violations), evidence::values::of_traces(&traces))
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
            certificate =
                self.confirmed(evidence::certify(model, finding, evidence), model, &mut report);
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
        self.describe(options, &mut report);
        self.write_files(model, options, &mut report);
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

    fn describe(&self, options: &Options, report: &mut Report) {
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
        if options.simulate && self.counterexamples.is_empty() {
            let (count, depth, seed) = (options.count(), options.depth(), options.seed);
            report.notes.push(format!(
                "No violation in {count} random behaviors of at most {depth} states (seed {seed}). \
                 A simulation does not check liveness."
            ));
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

        let mut steps = BTreeMap::<&str, u64>::new();
        let counts = self.actions.iter().zip(&self.tally.steps).enumerate();
        for (_, (name, count)) in counts.filter(|&(number, (_, &count))| number > 0 || count > 0) {
            *steps.entry(name).or_default() += count;
        }
        if steps.is_empty() {
            return;
        }
        report.details.insert("actions", serde_json::json!(steps));
        if self.is_complete || (options.simulate && self.counterexamples.is_empty()) {
            let width = steps.keys().map(|name| name.chars().count()).fold(6, usize::max);
            let mut table = format!("{:width$}  {:>12}", "action", "steps");
            for (name, &count) in &steps {
                let remark = if count == 0 { "  never taken" } else { "" };
                let _ = write!(table, "\n{name:width$}  {count:>12}{remark}");
            }
            report.action_table = Some(table);
        }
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
