//! Untrusted. The value of a selected expression, among the definitions of the unsaved module.

use std::io;
use std::path::{Path, PathBuf};

use gen_lsp_types::Range;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::files::{Files, Reader, file_name};
use super::models::Model;
use super::text::line_start;
use super::worker::complaint;
use archive::expression::Scope;
use archive::settings::Settings;
use host::report::printable;
use language::Monitor;
use language::spec::Spec;

#[derive(Serialize, Deserialize)]
pub(super) struct Selection {
    module: PathBuf,
    /// At the column where it stands, on which a bulleted list depends.
    expression: String,
    /// It gives the constants their values.
    model: Option<Model>,
}

impl Selection {
    pub(super) fn new(
        files: &Files,
        analysis: &Analysis,
        range: Range,
        model: Option<Model>,
    ) -> Self {
        let text = &analysis.source.text;
        let [start, end] = [range.start, range.end].map(|it| files.encoding.offset(text, it));
        let before = text[line_start(text, start) as usize..start as usize].chars();
        let margin = before.map(|it| if it == '\t' { it } else { ' ' });
        let expression =
            margin.chain(text[start as usize..end.max(start) as usize].chars()).collect();
        let module = analysis.module.as_ref().unwrap_or(&analysis.path).clone();
        Self { module, expression, model }
    }

    pub(super) fn evaluate(&self, files: &Files, monitor: &Monitor) -> Result<Value, String> {
        if self.expression.trim().is_empty() {
            return Err("nothing is selected".into());
        }
        let reader = Reader::new(files, &self.module);
        let spec = reader.subject(&self.module).map_err(|it| complaint(&it))?.spec;
        // Inside the server's own folder, which is removed even if this process is stopped.
        let parent = files.scratch.clone().unwrap_or_else(std::env::temp_dir);
        let unwritable = |error| format!("the modules cannot be copied: {error}");
        let folder = tempfile::tempdir_in(parent).map_err(unwritable)?;
        let root = write_out(&spec, folder.path()).map_err(unwritable)?;
        let config = self.model.as_ref().map(|model| model.configuration(&reader)).transpose();
        let scope = config.and_then(|it| Scope::new(Some(&root), it, Settings::default(), &[]));
        let value = scope.and_then(|scope| scope.evaluate(&self.expression, 0, monitor));
        let value = printable(&value.map_err(|it| complaint(&it))?.to_string());
        Ok(json!({ "value": value, "config": self.model.as_ref().map(|it| file_name(&it.config)) }))
    }
}

/// A `Scope` reads its modules from a folder. Gives the file of the root.
fn write_out(spec: &Spec, folder: &Path) -> io::Result<PathBuf> {
    for source in spec.sources.iter().filter(|source| !source.built_in) {
        std::fs::write(folder.join(&source.name), &*source.text)?;
    }
    Ok(folder.join(&spec.sources.get(spec[spec.root].span.source).name))
}
