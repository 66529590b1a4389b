//! Untrusted. The statuses of steps, for a gutter and for a panel.

use std::collections::BTreeMap;
use std::fmt;

use gen_lsp_types::Range;
use serde::Serialize;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::analysis::Analysis;
use super::files::Files;
use super::proofs::Progress;
use super::structure::{self, Kind, Part};
use host::report::counted;

/// From the best to the worst.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::EnumIter, strum::IntoStaticStr,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Status {
    Proved,
    Omitted,
    Missing,
    Pending,
    Progress,
    Failed,
}

impl Status {
    pub(super) fn name(self) -> &'static str {
        self.into()
    }

    pub(super) fn worst(statuses: impl Iterator<Item = Self>) -> Self {
        statuses.max().unwrap_or(Self::Proved)
    }
}

/// How many steps have each status.
#[derive(Serialize)]
pub(super) struct Tally(BTreeMap<Status, usize>);

impl FromIterator<Status> for Tally {
    fn from_iter<I: IntoIterator<Item = Status>>(statuses: I) -> Self {
        let mut counts: BTreeMap<_, _> = Status::iter().map(|status| (status, 0)).collect();
        statuses.into_iter().for_each(|status| *counts.entry(status).or_default() += 1);
        Self(counts)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total: usize = self.0.values().sum();
        write!(out, "{} of {} proved", self.0[&Status::Proved], counted(total, "step"))
    }
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Marker {
    status: Status,
    range: Range,
    hover: String,
}

/// Without `progress` the module has errors, and no mark may stay green.
pub(super) fn markers(
    files: &Files,
    analysis: &Analysis,
    progress: Option<&Progress>,
) -> Vec<Marker> {
    let marker = |part: &Part| {
        let (status, hover) = match progress {
            Some(progress) => {
                let (status, tally) = (progress.of_part(part)?, progress.tally(part.extent));
                let is_borrowed = tally.0[&status] == 0;
                let cause = if is_borrowed { "; it rests on something unproved" } else { "" };
                (status, format!("{tally}{cause}"))
            }
            None => (Status::Pending, "not checked while the module has errors".to_owned()),
        };
        let span = if part.children.is_empty() { part.extent } else { part.statement };
        Some(Marker { status, range: files.encoding.range(&analysis.sources, span), hover })
    };
    let is_marked = |part: &&Part| match progress {
        Some(_) => part.can_have_proof(),
        None => part.can_have_proof() && part.extent != part.statement,
    };
    structure::flatten(&analysis.parts).filter(is_marked).filter_map(marker).collect()
}

/// The step on the cursor's line, or outside any proof, the module.
pub(super) fn current_step(
    files: &Files,
    analysis: &Analysis,
    progress: &Progress,
    cursor: u32,
) -> Value {
    let step = structure::step_on_line(analysis, cursor);
    let step = step.filter(|step| progress.of_part(step).is_some());
    let Some(part) = step.or(analysis.parts.first()) else { return Value::Null };
    let status = progress.of_part(part).unwrap_or(Status::Proved);
    let own = step.into_iter().flat_map(|step| progress.own_obligations(step));
    let own: Vec<_> = own.collect();
    let obligations = own.iter().map(|&index| {
        let (status, text) = (progress.obligations[index], progress.plan.sequent_text(index));
        let goal = progress.plan.outline.obligations[index].goal.span;
        let reason = progress.reason(index).map(|failure| {
            let advice = failure.help.iter().flat_map(|help| help.lines().next());
            advice.fold(failure.message.clone(), |message, advice| format!("{message}: {advice}"))
        });
        let result = json!({
            "prover": "tlacert",
            "meth": "kernel-checked search",
            "status": status,
            "reason": reason,
            "obligation": null,
        });
        let span = if goal.source == analysis.id { goal } else { part.statement };
        json!({
            // The others show that the facts cited are true.
            "role": if Some(&index) == own.last() { "main" } else { "aux" },
            "range": files.encoding.range(&analysis.sources, span),
            "status": status,
            "normalized": text,
            "results": Vec::from_iter(matches!(status, Status::Proved | Status::Failed).then_some(result)),
        })
    });
    let kind = match status {
        _ if part.kind == Kind::Module => "module",
        _ if !part.children.is_empty() => "struct",
        Status::Omitted | Status::Missing if own.is_empty() => "omitted",
        _ => "leaf",
    };
    json!({
        "kind": kind,
        "status": status,
        "location": files.location(&analysis.sources, part.extent),
        "obligations": obligations.collect::<Vec<_>>(),
        "sub_count": progress.tally(part.extent),
    })
}
