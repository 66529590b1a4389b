//! Untrusted. How often each action was taken, and how often each disjunct and guard held.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde_json::json;

use super::compile::Site;
use super::conclusion::Results;
use super::worker::Worker;
use host::report::{Report, file_name};
use language::source::Sources;

/// How many characters of a formula the table shows.
const EXCERPT: usize = 60;

impl Worker<'_, '_> {
    /// Enumerates the steps from `state` once more, for the sake of the probes.
    #[cold]
    pub(super) fn run_probes(&mut self) {
        let Some(probed) = &self.program.probed else { return };
        self.reload();
        if probed.run(&mut self.machine).is_err() {
            self.machine.recover();
        }
        self.machine.rows.clear();
    }
}

impl Results {
    /// The tables are shown only if the search `has_ended` by itself.
    pub(super) fn describe_actions(&self, has_ended: bool, report: &mut Report) {
        let mut steps = BTreeMap::<&str, u64>::new();
        let counts = self.actions.iter().zip(&self.tally.steps).enumerate();
        for (_, (name, count)) in counts.filter(|&(number, (_, &count))| number > 0 || count > 0) {
            *steps.entry(name).or_default() += count;
        }
        if steps.is_empty() {
            return;
        }
        report.details.insert("actions", json!(steps));
        if !has_ended {
            return;
        }
        let is_idle = |count: u64| count == 0 && !self.tally.has_unnamed_steps;
        let width = steps.keys().map(|name| name.chars().count()).fold(6, usize::max);
        let mut table = format!("{:width$}  {:>12}", "action", "steps");
        for (name, &count) in &steps {
            let remark = if is_idle(count) { "  never taken" } else { "" };
            let _ = write!(table, "\n{name:width$}  {count:>12}{remark}");
        }
        report.action_table = Some(table);
        let idle = Vec::from_iter(steps.iter().filter(|it| is_idle(*it.1)).map(|it| it.0));
        if self.is_complete && !idle.is_empty() {
            report.details.insert("never_taken", json!(idle));
        }
    }

    pub(super) fn describe_coverage(&self, sources: &Sources, report: &mut Report) {
        if self.actions.is_empty() {
            return;
        }
        let sites = self.sites.as_ref().filter(|_| !self.tally.has_unnamed_steps);
        let Some(sites) = sites else {
            let why = match self.sites {
                None => "prints, draws or uses registers, so it cannot be evaluated twice",
                Some(_) => "needs the reference evaluator",
            };
            let note =
                format!("Disjuncts and guards are not counted: the next-state action {why}.");
            return report.notes.push(note);
        };
        let counts = self.tally.probes.iter().copied().chain(std::iter::repeat(0));
        let mut rows = Vec::from_iter(sites.iter().zip(counts));
        rows.sort_by_key(|(Site { span, .. }, _)| (span.source.index(), span.start, !span.end));
        let (mut entries, mut lines) = (Vec::new(), Vec::new());
        for (&Site { span, is_guard }, count) in rows {
            let (file, (line, column)) =
                (file_name(sources.get(span.source)), sources.position(span));
            let kind = if is_guard { "guard" } else { "disjunct" };
            let words = Vec::from_iter(sources.text(span).split_whitespace().take(EXCERPT));
            let mut text = words.join(" ");
            if let Some((end, _)) = text.char_indices().nth(EXCERPT) {
                text.replace_range(end.., "...");
            }
            let count_shown = if count == 0 { "never".into() } else { count.to_string() };
            lines.push((format!("{file}:{line}:{column}"), kind, count_shown, text));
            entries.push(
                json!({"file": file, "line": line, "column": column, "kind": kind, "count": count}),
            );
        }
        report.details.insert("coverage", entries.into());
        let width = lines.iter().map(|line| line.0.chars().count()).fold(5, usize::max);
        let mut table = format!("{:width$}  {:8}  {:>12}", "place", "part", "held");
        for (place, kind, count, text) in &lines {
            let _ = write!(table, "\n{place:width$}  {kind:8}  {count:>12}  {text}");
        }
        report.notes.extend((!lines.is_empty()).then_some(table));
    }
}
