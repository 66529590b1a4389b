//! Untrusted. The quick fixes of the diagnostics on some lines.

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, Range, WorkspaceEdit};

use super::analysis::Analysis;
use super::diagnostics;
use super::files::{Files, Reader};
use crate::index::lenient;
use language::source::{Source, SourceId, Span};
use language::syntax::token::Token;
use language::syntax::tree::Unit;
use language::{Diagnostic, Fix, standard};

pub(super) fn quick_fixes<'d>(
    files: &Files,
    analysis: &Analysis,
    diagnostics: impl Iterator<Item = &'d Diagnostic>,
    lines: Range,
) -> Vec<CodeAction> {
    let sources = &analysis.sources;
    let is_here = |(span, _): &(Span, String)| {
        let Range { start, end } = files.encoding.range(sources, *span);
        span.source == analysis.id && start.line <= lines.end.line && lines.start.line <= end.line
    };
    let mut actions: Vec<CodeAction> = Vec::new();
    for diagnostic in diagnostics.filter(|diagnostic| diagnostic.labels.iter().any(is_here)) {
        let imports = match &diagnostic.labels[..] {
            [(name, _)] if diagnostic.code == "tlacert::name::unknown" => {
                missing_extends(files, analysis, sources.text(*name))
            }
            _ => Vec::new(),
        };
        let placed = diagnostics::place(files, sources, analysis.id, diagnostic);
        for (rank, fix) in imports.iter().chain(&diagnostic.fixes).enumerate() {
            let Some(location) = files.location(sources, fix.span) else { continue };
            let edit = files.text_edit(sources, fix.span, &fix.text);
            let changes = Some(HashMap::from([(location.uri, vec![edit])]));
            let edit = Some(WorkspaceEdit { changes, ..WorkspaceEdit::default() });
            if actions.iter().all(|earlier| earlier.edit != edit) {
                actions.push(CodeAction {
                    title: fix.title.clone(),
                    kind: Some(CodeActionKind::QuickFix),
                    diagnostics: placed.clone().map(|(_, diagnostic)| vec![diagnostic]),
                    is_preferred: Some(rank == 0),
                    edit,
                    ..CodeAction::default()
                });
            }
        }
    }
    actions
}

/// A fix for each module that defines `name`, built in or not.
fn missing_extends(files: &Files, analysis: &Analysis, name: &str) -> Vec<Fix> {
    let reader = Reader::new(files, &analysis.path);
    let built_in = standard::NAMES
        .iter()
        .filter_map(|module| Some(Source::new(*module, None, standard::text(module)?)));
    let others = reader.importable(&analysis.path).into_iter().flat_map(|path| reader.read(&path));
    let sources = built_in.chain(others).filter(|source| source.text.contains(name));
    let modules = sources.filter_map(|source| module_defining(&source.text, name));
    modules.filter_map(|module| extend(analysis, &module)).collect()
}

fn module_defining(text: &str, name: &str) -> Option<String> {
    let module = lenient::parse(SourceId(0), text, 0).module?;
    let defines = module.units.iter().any(|unit| match unit {
        Unit::Declare(_, declarations) => declarations.iter().any(|it| it.name.text == name),
        Unit::Define { local: false, definition } => definition.name().is_some_and(|defined| {
            // A symbol may have other spellings than its canonical one.
            defined.text == name
                || &text[defined.span.start as usize..defined.span.end as usize] == name
        }),
        Unit::Fact(fact) => fact.name.is_some_and(|stated| stated.text == name),
        _ => false,
    });
    defines.then(|| module.name.text.to_owned())
}

fn extend(analysis: &Analysis, module: &str) -> Option<Fix> {
    let text = &analysis.source.text;
    let extended = lenient::parse(SourceId(0), text, 0).module?.extends;
    if extended.iter().any(|name| name.text == module) {
        return None;
    }
    let (offset, text) = match extended.last() {
        Some(last) => (last.span.end, format!(", {module}")),
        None => {
            let tokens = lenient::tokens(text, 0);
            let (_, _, header_end) =
                tokens.iter().find(|(_, token, _)| *token == Token::Separator)?;
            (*header_end, format!("\nEXTENDS {module}"))
        }
    };
    Some(Fix { title: format!("Extend `{module}`"), span: analysis.span(offset, offset), text })
}
