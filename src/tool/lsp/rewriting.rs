//! Untrusted. Works out a rewrite of a proof, in a worker.

use gen_lsp_types::{MessageType, TextEdit};
use serde::{Deserialize, Serialize};

use super::files::{Files, Reader};
use super::inference;
use super::rewrites::{Request, Rewrite};
use super::worker::complaint;
use checker::obligation::{Leaf, Outline};
use complete::{Divided, Trimmed};
use host::report::counted;
use language::source::Span;
use language::spec::Spec;
use language::{Fix, Monitor};

#[derive(Serialize, Deserialize)]
pub(super) struct Rewritten {
    pub(super) edits: Vec<TextEdit>,
    pub(super) message: String,
    needs_attention: bool,
}

impl Rewritten {
    pub(super) fn kind(&self) -> MessageType {
        if self.needs_attention { MessageType::Warning } else { MessageType::Info }
    }
}

/// The same, in offsets.
#[derive(Default)]
pub(super) struct Change {
    pub(super) fixes: Vec<Fix>,
    pub(super) message: String,
    pub(super) needs_attention: bool,
}

/// `remark` hears what the work is at.
pub(super) fn perform(
    files: &Files,
    request: &Request,
    monitor: &Monitor,
    remark: &dyn Fn(String),
) -> Result<Rewritten, String> {
    let reader = Reader::new(files, &request.path);
    let subject = reader.subject(&request.path).map_err(|it| complaint(&it))?.watched_by(monitor);
    let (spec, [start, end]) = (&subject.spec.clone(), request.target.extent);
    let extent = Span { start, end, ..spec[spec.root].span };
    let change = match request.rewrite {
        Rewrite::Complete => Ok(complete(spec, extent)),
        Rewrite::Split => split(spec, extent, &request.failed),
        Rewrite::Trim => trim(spec, extent),
        Rewrite::Infer => inference::infer(&reader, subject, request, remark),
    };
    if let Some(reason) = monitor.cancellation() {
        return Err(reason.message);
    }
    let Change { mut fixes, message, needs_attention } = change?;
    fixes.sort_by_key(|fix| fix.span);
    let edits = fixes.iter().map(|fix| files.text_edit(&spec.sources, fix.span, &fix.text));
    Ok(Rewritten { edits: edits.collect(), message, needs_attention })
}

pub(super) fn complete(spec: &Spec, extent: Span) -> Change {
    let mended =
        complete::mend_within(spec, extent, complete::Options::default()).unwrap_or_default();
    let (unfinished, suspect): (Vec<_>, Vec<_>) =
        mended.diagnostics.iter().partition(|it| it.code == "tlacert::proof::unfinished");
    let mut remarks = Vec::new();
    if mended.proofs > 0 {
        remarks.push(format!("wrote {}", counted(mended.proofs, "proof")));
    }
    if !unfinished.is_empty() {
        let steps = counted(unfinished.len(), "step");
        remarks.push(format!("no proof was found for {steps}; a split shows which part is open"));
    }
    remarks
        .extend(suspect.iter().flat_map(|it| [&it.message].into_iter().chain(&it.help)).cloned());
    if remarks.is_empty() {
        remarks.push("there is no proof to write here".into());
    }
    let needs_attention = !mended.diagnostics.is_empty();
    aligned(spec, Change { fixes: mended.fixes, message: remarks.join("; "), needs_attention })
}

fn split(spec: &Spec, extent: Span, failed: &[usize]) -> Result<Change, String> {
    let outline = Outline::of(spec);
    let is_it = |leaf: &&Leaf| {
        (leaf.statement.source, leaf.statement.start) == (extent.source, extent.start)
    };
    let leaf = outline.steps.iter().find(is_it).ok_or("this takes no proof")?;
    let failed = Vec::from_iter(failed.iter().filter_map(|&it| Some(outline.steps.get(it)?.span)));
    let failed = prover::failed_theorems(spec, &outline, |leaf| failed.contains(&leaf.span));
    let Divided { fixes, leaves, open } =
        complete::divide(spec, leaf, &failed).ok_or("no split is known for this goal")?;
    let message = format!("wrote {}, of which {} proved", counted(leaves, "step"), leaves - open);
    Ok(aligned(spec, Change { fixes, message, needs_attention: false }))
}

fn trim(spec: &Spec, extent: Span) -> Result<Change, String> {
    let Trimmed { fixes, removed } =
        complete::trim(spec, extent).ok_or("the module would not be valid without them")?;
    let message = match removed {
        0 => "no proved step here has a citation to remove".to_owned(),
        _ => format!("removed {}", counted(removed, "citation")),
    };
    Ok(aligned(spec, Change { fixes, message, needs_attention: false }))
}

/// Drops a change that would move other tokens to another column.
fn aligned(spec: &Spec, change: Change) -> Change {
    let text = &spec.sources.get(spec[spec.root].span.source).text;
    let Some(line) = complete::disturbed_line(text, &change.fixes) else { return change };
    let message = format!("the edit would shift line {line}, and so might change its meaning");
    Change { fixes: Vec::new(), message, needs_attention: true }
}
