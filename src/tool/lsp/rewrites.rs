//! Untrusted. The commands that rewrite a proof, and where each of them applies.

use std::path::PathBuf;

use gen_lsp_types::Command;
use serde::{Deserialize, Serialize};
use serde_json::json;
use strum::IntoEnumIterator;

use super::analysis::Analysis;
use super::files::Files;
use super::models::Model;
use super::proofs::Progress;
use super::status::Status;
use super::structure::{self, Kind, Part};
use super::text::touches;
use crate::index::Role;
use checker::obligation::Needs;
use language::expr::Level;
use language::source::Span;

/// For the editors that cannot cancel a progress.
pub(super) const STOP: &str = "tlacert.stopRewrite";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::EnumIter)]
pub(super) enum Rewrite {
    Complete,
    Split,
    Trim,
    Infer,
}

impl Rewrite {
    pub(super) fn command(self) -> &'static str {
        match self {
            Self::Complete => "tlacert.completeProof",
            Self::Split => "tlacert.splitStep",
            Self::Trim => "tlacert.removeUnusedCitations",
            Self::Infer => "tlacert.inferInvariant",
        }
    }

    pub(super) fn title(self) -> &'static str {
        match self {
            Self::Complete => "Complete this proof",
            Self::Split => "Split this step",
            Self::Trim => "Remove unused citations",
            Self::Infer => "Infer an invariant",
        }
    }

    /// Whether it could change anything, for all that is known of the proofs.
    fn is_promising(self, part: &Part, progress: &Progress) -> bool {
        let (mut leaves, sources) = (progress.leaves_in(part.extent), &progress.plan.spec.sources);
        match self {
            Self::Complete => leaves.any(|(_, status)| status != Status::Proved),
            // A `USE` or a `TAKE` has obligations, and no proof.
            Self::Split => leaves.any(|(leaf, _)| {
                part.extent != part.statement || !matches!(leaf.needs, Needs::Obligations(_))
            }),
            Self::Trim => leaves.any(|(leaf, status)| {
                status == Status::Proved && sources.text(leaf.span).starts_with("BY")
            }),
            Self::Infer => progress.of_part(part) != Some(Status::Proved),
        }
    }
}

/// What a worker needs for a rewrite.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) rewrite: Rewrite,
    pub(super) path: PathBuf,
    pub(super) target: Target,
    /// The leaves that are known to fail.
    pub(super) failed: Vec<usize>,
    /// The small instance that an invariant is learnt from.
    pub(super) model: Option<Model>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Target {
    /// The offsets of a step, a theorem or a definition, with its proof.
    pub(super) extent: [u32; 2],
    pub(super) is_definition: bool,
    /// The predicates to strengthen.
    pub(super) invariants: Vec<String>,
}

impl Target {
    pub(super) fn at(
        rewrite: Rewrite,
        analysis: &Analysis,
        cursor: u32,
    ) -> Result<Self, &'static str> {
        let part = part_for(rewrite, analysis, cursor)?;
        Ok(Self {
            extent: [part.extent.start, part.extent.end],
            is_definition: part.kind == Kind::Definition,
            invariants: invariants(analysis, part),
        })
    }
}

fn part_for(rewrite: Rewrite, analysis: &Analysis, cursor: u32) -> Result<&Part, &'static str> {
    analysis.spec.as_ref().ok_or("this needs a module without errors")?;
    if rewrite == Rewrite::Infer {
        let mut units = analysis.parts.iter().flat_map(|module| &module.children);
        let unit = units.rfind(|unit| match unit.kind {
            Kind::Fact => touches(unit.extent, cursor),
            Kind::Definition => touches(unit.name, cursor),
            _ => false,
        });
        return unit.filter(|unit| !invariants(analysis, unit).is_empty()).ok_or(
            "put the cursor in a theorem such as `Spec => []Safe`, or on the name where `Safe` is defined",
        );
    }
    let step = structure::step_on_line(analysis, cursor);
    match step.ok_or("put the cursor in a theorem or in a step")? {
        step if rewrite == Rewrite::Split && !step.children.is_empty() => {
            Err("this has steps already; put the cursor in one of them")
        }
        step => Ok(step),
    }
}

/// The state predicates after the last `[]` of a theorem, or the one that a definition names.
fn invariants(analysis: &Analysis, part: &Part) -> Vec<String> {
    let statement = analysis.sources.text(part.statement);
    let always = ["[]", "□"].iter().filter_map(|symbol| statement.rfind(symbol)).max();
    let place = match (part.kind, always) {
        (Kind::Definition, _) => part.name,
        (Kind::Fact, Some(at)) => {
            Span { start: part.statement.start + at as u32, ..part.statement }
        }
        _ => return Vec::new(),
    };
    let index = &analysis.index;
    let inside = index.mentions.iter().filter(|(span, _)| touches(place, span.start));
    let predicates = inside.filter_map(|(span, declared)| {
        let declaration = index.declarations.get(declared)?;
        let has_arguments = analysis.source.text[span.end as usize..].starts_with('(');
        let is_state =
            declaration.role == Role::Operator && declaration.level == Some(Level::State);
        (is_state && !has_arguments).then(|| declaration.name.to_string())
    });
    let mut names = Vec::from_iter(predicates);
    names.sort();
    names.dedup();
    names
}

/// The commands for a cursor in an open module. One that is `running` can only be stopped.
pub(super) fn offers(
    files: &Files,
    analysis: &Analysis,
    progress: Option<&Progress>,
    cursor: u32,
    running: Option<&str>,
) -> Vec<Command> {
    let buffer = &files.buffers[&analysis.path];
    let position = files.encoding.range(&analysis.sources, analysis.span(cursor, cursor)).start;
    let command = |title: String, command: &str| Command {
        title,
        tooltip: None,
        command: command.to_owned(),
        arguments: Some(vec![
            json!({ "uri": buffer.uri, "version": buffer.version }),
            json!(position),
        ]),
    };
    if let Some(title) = running {
        return vec![command(format!("Stop: {title}"), STOP)];
    }
    let applies = |&rewrite: &Rewrite| {
        let part = part_for(rewrite, analysis, cursor);
        part.is_ok_and(|part| progress.is_none_or(|it| rewrite.is_promising(part, it)))
    };
    Rewrite::iter().filter(applies).map(|it| command(it.title().to_owned(), it.command())).collect()
}
