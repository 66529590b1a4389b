//! Untrusted. What a name means, and what a step must show.

use gen_lsp_types::{Contents, Hover, MarkupContent, MarkupKind};

use super::analysis::Analysis;
use super::comments;
use super::proofs::Progress;
use super::structure::{self, Part};
use super::text::{Encoding, excerpt, line_end, line_start, touches};
use crate::index::{Declaration, Role};
use language::expr::Level;
use language::proof::FactKind;
use language::source::Span;

pub(super) fn hover(
    analysis: &Analysis,
    progress: Option<&Progress>,
    offset: u32,
    encoding: Encoding,
) -> Option<Hover> {
    let name = analysis.name_at(offset);
    let mut sections =
        name.map_or(Vec::new(), |(_, _, declaration)| describe(analysis, declaration));
    // On any other name, the reader asks about that name and not about the step around it.
    let is_about = |step: &&Part| name.is_none() || touches(step.name, offset);
    if let Some((step, progress)) =
        structure::step_at(&analysis.parts, offset).filter(is_about).zip(progress)
        && let Some(status) = progress.of_part(step)
    {
        sections.push(format!("**{}**: {}", status.name(), progress.tally(step.extent)));
        let own = progress.own_obligations(step);
        sections
            .extend(own.map(|obligation| verbatim("tla", &progress.plan.sequent_text(obligation))));
    }
    let content = MarkupContent { kind: MarkupKind::Markdown, value: sections.join("\n\n") };
    let range = name.map(|(span, ..)| encoding.range(&analysis.index.sources, span));
    (!sections.is_empty()).then_some(Hover { contents: Contents::MarkupContent(content), range })
}

fn describe(analysis: &Analysis, declaration: &Declaration) -> Vec<String> {
    let Declaration { name, role, site, extent, level } = declaration;
    let sources = &analysis.index.sources;
    let source = sources.get(site.source);
    let step = structure::flatten(&analysis.parts).find(|part| part.name == *site);
    let extent = extent.or(step.filter(|_| *role == Role::Step).map(|step| step.statement));
    let code = match (role, extent) {
        (_, Some(extent)) => excerpt(sources, extent),
        (Role::Constant, _) => format!("CONSTANT {name}"),
        (Role::Variable, _) => format!("VARIABLE {name}"),
        (Role::Module, _) => format!("MODULE {name}"),
        _ => {
            let (start, end) =
                (line_start(&source.text, site.start), line_end(&source.text, site.end));
            sources.text(Span { start, end, ..*site }).trim().to_owned()
        }
    };
    let mut facts = noun(*role).to_owned();
    facts.extend(level.map(|level| format!(" of {} level", level_name(level))));
    if source.path.as_ref() != Some(&analysis.path) {
        facts += &format!(", in `{}`", source.name.replace('`', "'"));
    }
    let Span { start, end, .. } = extent.unwrap_or(*site);
    let comment = comments::about(&source.text, start, end).filter(|_| *role != Role::Bound);
    let comment = comment.map(|comment| verbatim("text", &comment));
    [verbatim("tla", &code), facts].into_iter().chain(comment).collect()
}

pub(super) fn noun(role: Role) -> &'static str {
    match role {
        Role::Constant => "constant",
        Role::Variable => "variable",
        Role::Operator => "definition",
        Role::Bound => "bound name",
        Role::Fact(FactKind::Assumption) => "assumption",
        Role::Fact(FactKind::Axiom) => "axiom",
        Role::Fact(FactKind::Theorem) => "theorem",
        Role::Instance => "instance",
        Role::Step => "step",
        Role::Module => "module",
    }
}

fn level_name(level: Level) -> &'static str {
    match level {
        Level::Constant => "constant",
        Level::State => "state",
        Level::Action => "action",
        Level::Temporal => "temporal",
    }
}

/// A Markdown block whose fence is longer than any in `text`, so that the text stays text.
fn verbatim(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{text}\n{fence}")
}
