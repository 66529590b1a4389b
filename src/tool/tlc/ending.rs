//! Untrusted. What is said and written once the verdict is final.

use std::path::Path;

use checker::Verdict;
use evidence::output::{self, Kind, unwritable};
use explorer::listener::{Counts, Listener};
use host::report::Report;
use language::{Diagnostic, Progress, Severity};

use crate::behavior::Behavior;
use crate::console::Code;
use crate::findings::{NO_FAIR_BEHAVIOR, is_violation, located};
use crate::parsing::explained;
use crate::session::{Notes, Session};
use crate::statistics::{self, plural};

impl Session {
    /// Gives the exit status. `reached` is the last progress of the work.
    pub(crate) fn end(&self, mut report: Report, reached: Progress) -> u8 {
        let mut notes = std::mem::take(&mut *self.notes.lock());
        if report.verdict == Verdict::Limit {
            notes.counts = self.counts_at(reached).or(notes.counts);
        }
        let was_simulating = matches!(reached, Progress::Simulating { .. });
        if was_simulating && !notes.has_trouble && self.is_out_of_time_as_planned(&report) {
            report.verdict = Verdict::Incomplete;
            report.diagnostics.retain(|diagnostic| diagnostic.severity != Severity::Error);
        }
        // That is the one reason for `incomplete` that is no matter of sampling.
        let is_unsampled = report.verdict == Verdict::Incomplete && !report.only_sampled;
        let is_vacuous = |it: &Diagnostic| is_unsampled && it.code == NO_FAIR_BEHAVIOR;
        let (errors, warnings): (Vec<_>, _) = report
            .diagnostics
            .iter()
            .partition(|it| it.severity == Severity::Error || is_vacuous(it));
        // The closing message says that.
        for warning in warnings.iter().filter(|it| it.code != "tlacert::model::inconclusive") {
            self.console
                .say(Code::of_diagnostic(warning).warning(located(warning, &report.sources)));
        }

        let is_clean =
            errors.is_empty() && matches!(report.verdict, Verdict::Ok | Verdict::Incomplete);
        let (status, counterexample) = if is_clean {
            if notes.counts.is_none() {
                // The model has only assumptions.
                self.starting();
                self.console.say(statistics::initial(*notes.counts.insert(Counts::default())));
                notes.dump = Some(String::new());
            }
            self.say_nothing_is_found(&report);
            (0, None)
        } else {
            let status = notes.failed.status(report.verdict, errors.first().copied());
            (status, self.say_errors(&errors, &report, &notes))
        };
        // The model may have failed to read the very file that an output would replace.
        let is_written = report.verdict != Verdict::Io && self.write_files(&notes, counterexample);
        self.say_statistics(notes);
        if status == 0 && !is_written { Verdict::Io.status() } else { status }
    }

    /// A simulation without `num=` has no other end than `--time`.
    fn is_out_of_time_as_planned(&self, report: &Report) -> bool {
        let is_endless =
            self.arguments.simulation.as_ref().is_some_and(|it| it.behaviors.is_none());
        let mut errors = report.diagnostics.iter().filter(|it| it.severity == Severity::Error);
        is_endless
            && self.simulated().1 > 0
            && report.verdict == Verdict::Limit
            && errors.all(|error| error.code == "tlacert::limit::time")
    }

    fn say_nothing_is_found(&self, report: &Report) {
        let confirmed = report
            .digest
            .filter(|_| report.verdict == Verdict::Ok && report.rechecked == Some(true));
        self.console.say(match (confirmed, &self.arguments.simulation) {
            (Some(digest), _) => Code::Success.plain(format!(
                "Model checking completed. No error has been found.\n  \
                 States were compared exactly, not by fingerprints.\n  \
                 The rechecker has confirmed the certificate {digest}."
            )),
            (None, Some(_)) => {
                let behaviors = self.simulated().1;
                Code::General.plain(format!(
                    "Simulation completed. The result is sampled: no violation in {behaviors} random behavior{}.\n  \
                     Nothing is certified about the other behaviors.",
                    plural(behaviors)
                ))
            }
            (None, None) => Code::Success.plain(
                "Model checking completed. The result is sampled: this run met no violation.\n  \
                 It is not certified, since it rests on random choices or on the run itself, as with TLCGet.",
            ),
        });
    }

    /// Gives the first behavior that is shown.
    fn say_errors<'n>(
        &self,
        errors: &[&Diagnostic],
        report: &Report,
        notes: &'n Notes,
    ) -> Option<&'n Behavior> {
        let (mut violations, mut failed, mut shown) =
            (notes.violations.iter(), Some(&notes.failed), Vec::new());
        let show = |behavior: &Behavior| {
            let messages =
                behavior.messages(self.arguments.only_changes, self.console.style.is_marked);
            messages.into_iter().for_each(|message| self.console.say(message));
        };
        for error in errors {
            if let Some(violated) = is_violation(error).then(|| violations.next()).flatten() {
                self.console.say(violated.headline.clone());
                if !violated.is_initial() {
                    show(&violated.behavior);
                }
                shown.push(&violated.behavior);
            } else if let Some(failed) = failed.take() {
                let (headline, places) = failed.messages(error, &report.sources);
                self.console.say(headline);
                show(&failed.behavior);
                places.into_iter().for_each(|message| self.console.say(message));
                shown.push(&failed.behavior);
            } else {
                self.console.say(Code::of_diagnostic(error).error(located(error, &report.sources)));
            }
        }
        if errors.iter().any(|error| is_violation(error)) {
            self.console.say(Code::General.plain(match report.rechecked {
                Some(true) => "The rechecker has confirmed the violation.",
                _ => "The violation has not been rechecked.",
            }));
        }
        shown.into_iter().find(|behavior| !behavior.states.is_empty())
    }

    /// Says whether all were written.
    fn write_files(&self, notes: &Notes, counterexample: Option<&Behavior>) -> bool {
        let mut failures = Vec::from_iter(notes.unwritable.clone());
        let mut write = |file: &Path, kind, text: &str| {
            let written = output::write(file, kind, text.as_bytes());
            written.map_err(|error| failures.push(unwritable(file, error))).is_ok()
        };
        let warn = |text: String| self.console.say(Code::General.warning(text));
        if let Some(behavior) = counterexample {
            for (format, file) in &self.arguments.trace_files {
                if write(file, Kind::States, &format.text(behavior, file)) {
                    self.console.line(&format!("\"CounterExample written: {}\"", file.display()));
                }
            }
            for what in &self.arguments.unwritten {
                warn(format!("{what} is not written: only TLC reads it. Use -dumpTrace json."));
            }
        }
        match (&self.arguments.dump, &notes.dump) {
            (Some(dump), Some(text)) => _ = write(&dump.file, Kind::States, text),
            (Some(dump), None) if notes.counts.is_some() => warn(format!(
                "{} is not written: the run was cut short, or its steps cannot be taken again.",
                dump.file.display()
            )),
            _ => {}
        }
        if let Some(file) = &self.arguments.user_file {
            write(file, Kind::Log, &notes.printed);
        }
        failures
            .iter()
            .for_each(|failure| self.console.say(Code::General.error(explained(failure))));
        failures.is_empty()
    }

    fn say_statistics(&self, Notes { coverage, counts, .. }: Notes) {
        let mut messages = coverage;
        match (counts, &self.arguments.simulation) {
            (None, _) => {}
            (Some(counts), None) => {
                messages.push(statistics::progress(
                    counts,
                    Default::default(),
                    self.start.elapsed(),
                ));
                messages.extend(statistics::totals(counts));
            }
            (Some(_), Some(_)) => {
                let ((states, behaviors), seed, aril) =
                    (self.simulated(), self.seed, self.arguments.aril);
                messages.push(statistics::simulation_progress(
                    states,
                    behaviors,
                    self.console.style.is_marked,
                ));
                messages.push(Code::SimulationStatistics.plain(format!(
                    "The number of states generated: {states}\nSimulation using seed {seed} and aril {aril}"
                )));
            }
        }
        messages.into_iter().for_each(|message| self.console.say(message));
    }
}
