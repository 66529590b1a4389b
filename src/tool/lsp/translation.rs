//! Untrusted. The edits that bring the translation of a PlusCal algorithm up to date.

use gen_lsp_types::TextEdit;

use super::analysis::Analysis;
use super::files::Files;
use super::text::line_of;
use import::pluscal;
use language::Diagnostic;

/// None for a module without an algorithm. A translation that was edited by hand is not replaced.
pub(super) fn edits(files: &Files, analysis: &Analysis) -> Result<Vec<TextEdit>, String> {
    if !pluscal::has_algorithm(&analysis.source.text) {
        return Ok(Vec::new());
    }
    let sources = &analysis.sources;
    let refusal = |error: Diagnostic| {
        let line = error.labels.first().map(|it| format!("line {}: ", line_of(sources, it.0) + 1));
        let help = error.help.map(|help| format!("; {help}"));
        [line.unwrap_or_default(), error.message, help.unwrap_or_default()].concat()
    };
    let edits = pluscal::translate(sources, analysis.id).and_then(|it| it.edits(false));
    let changes = edits.map_err(refusal)?.into_iter().filter(|it| sources.text(it.0) != it.1);
    Ok(changes.map(|(span, text)| files.text_edit(sources, span, &text)).collect())
}
