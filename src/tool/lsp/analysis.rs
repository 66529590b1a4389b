//! Untrusted. What the front end makes of one module or configuration, as it stands in the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{Files, Inputs, Reader, file_name, is_config};
use super::structure::{self, Part};
use super::text::touches;
use crate::index::{self, Declaration, Index};
use host::folders::folder_of;
use language::config::{self, Entry, Replacement};
use language::model::Model;
use language::source::{Source, SourceId, Sources, Span};
use language::spec::Spec;
use language::{Diagnostic, Loaded, Severity};

pub(super) struct Analysis {
    pub(super) path: PathBuf,
    pub(super) source: Source,
    /// What the diagnostics point into, and this file's place there.
    pub(super) sources: Sources,
    pub(super) id: SourceId,
    pub(super) diagnostics: Vec<Diagnostic>,
    /// It has sources of its own, since it may reach modules that a failed load does not.
    pub(super) index: Index,
    pub(super) parts: Vec<Part>,
    /// Of a module without errors.
    pub(super) spec: Option<Arc<Spec>>,
    /// The module of a configuration.
    pub(super) module: Option<PathBuf>,
    pub(super) inputs: Inputs,
}

impl Analysis {
    /// `module` spares a configuration the search for its module.
    pub(super) fn of(files: &Files, path: &Path, module: Option<&Path>) -> Self {
        let reader = Reader::new(files, path);
        let mut analysis = match reader.read(path) {
            Ok(source) if is_config(path) => Self::of_config(&reader, path, source, module),
            Ok(source) => Self::of_module(&reader, path, source),
            Err(error) => {
                let nothing = Source::new(file_name(path), Some(path.to_owned()), "");
                Self { diagnostics: vec![error], ..Self::blank(path, nothing) }
            }
        };
        let refusals = reader.refusal.iter().flat_map(|report| &report.diagnostics);
        let unplaced = |error: &Diagnostic| Diagnostic { labels: Vec::new(), ..error.clone() };
        analysis.diagnostics.extend(refusals.map(unplaced));
        Self { inputs: reader.into_inputs(), ..analysis }
    }

    /// Knows nothing of the file, until that changes.
    pub(super) fn abandoned(files: &Files, path: &Path) -> Self {
        let reader = Reader::new(files, path);
        let source = reader.read(path).unwrap_or_else(|_| Source::new("", None, ""));
        Self { inputs: reader.into_inputs(), ..Self::blank(path, source) }
    }

    fn blank(path: &Path, source: Source) -> Self {
        let mut sources = Sources::default();
        Self {
            path: path.to_owned(),
            id: sources.add(source.clone()),
            source,
            index: Index { sources: sources.clone(), ..Index::default() },
            sources,
            diagnostics: Vec::new(),
            parts: Vec::new(),
            spec: None,
            module: None,
            inputs: Inputs::default(),
        }
    }

    fn of_module(reader: &Reader, path: &Path, source: Source) -> Self {
        let imports = reader.imports_of(path);
        let (Loaded { spec, sources, mut diagnostics }, mut index) =
            index::load(source.clone(), &imports);
        diagnostics.extend(broken_imports(&diagnostics, &sources, &index));
        if index.damaged {
            index = index::salvage(source.clone(), &imports, None);
        }
        let (parts, spec) = (structure::parts(&source.text), spec.map(Arc::new));
        Self { sources, diagnostics, index, parts, spec, ..Self::blank(path, source) }
    }

    fn of_config(reader: &Reader, path: &Path, source: Source, module: Option<&Path>) -> Self {
        let module = module_of(reader, path, &source, module);
        let root = module.as_ref().and_then(|it| Some((it, reader.read(it).ok()?)));
        let Some((module, root)) = root else {
            let diagnostics = config::parse(SourceId(0), &source.text).err().into_iter();
            let diagnostics = diagnostics.chain([unpaired(path)]).collect();
            return Self { diagnostics, ..Self::blank(path, source) };
        };
        let mut analysis = Self::of_module(reader, module, root);
        let id = analysis.sources.add(source.clone());
        let entries = config::parse(id, &source.text);
        let names = entries.iter().flatten().flat_map(names_in).collect::<Vec<_>>();
        let diagnostics = match analysis.spec.take().map(Arc::unwrap_or_clone) {
            Some(spec) => {
                let unknown = names.iter().filter_map(|name| Model::unknown_name(&spec, name));
                let unknown: Vec<_> = unknown.collect();
                match Model::new(spec, source.clone()) {
                    Ok(model) => model.warnings,
                    Err(refusal) => {
                        let is_new = |error: &Diagnostic| {
                            refusal.diagnostics.iter().all(|first| first.labels != error.labels)
                        };
                        let further: Vec<_> = unknown.into_iter().filter(is_new).collect();
                        [refusal.diagnostics, further].concat()
                    }
                }
            }
            None => {
                let start = Span { source: id, start: 0, end: 0 };
                let first = analysis.errors().next().map(|it| blame(it, start, &file_name(module)));
                entries.as_ref().err().cloned().into_iter().chain(first).collect()
            }
        };
        let index = &mut analysis.index;
        let indexed = index.sources.add(source.clone());
        let mention = |name: &&config::Name| {
            let (_, declared) = index.top_level.iter().find(|(known, _)| *known == name.text)?;
            Some((Span { source: indexed, ..name.span }, *declared))
        };
        index.mentions = names.iter().filter_map(mention).collect();
        let (path, module) = (path.to_owned(), Some(module.clone()));
        Self { path, source, id, diagnostics, module, parts: Vec::new(), ..analysis }
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|found| found.severity == Severity::Error)
    }

    pub(super) fn span(&self, start: u32, end: u32) -> Span {
        Span { source: self.id, start, end }
    }

    /// The name at an offset, the span by which its declaration is known, and that declaration.
    pub(super) fn name_at(&self, offset: u32) -> Option<(Span, Span, &Declaration)> {
        let touched = self.index.mentions.iter().filter(|(span, _)| touches(*span, offset));
        let &(span, declared) = touched.max_by_key(|(span, _)| span.start)?;
        Some((span, declared, self.index.declarations.get(&declared)?))
    }
}

/// An error at each import that leads to one, since the other file may not be on the screen.
fn broken_imports(diagnostics: &[Diagnostic], sources: &Sources, index: &Index) -> Vec<Diagnostic> {
    let mut blamed: Vec<Diagnostic> = Vec::new();
    for error in diagnostics.iter().filter(|found| found.severity == Severity::Error) {
        let Some(source) = error.labels.first().map(|(span, _)| span.source) else { continue };
        if let Some(&(import, _)) = index.imports.iter().rfind(|(_, first)| *first <= source)
            && blamed.iter().all(|earlier| earlier.labels[0].0 != import)
        {
            blamed.push(blame(error, import, &sources.get(source).name));
        }
    }
    blamed
}

fn blame(error: &Diagnostic, place: Span, file: &str) -> Diagnostic {
    let mut blamed = Diagnostic::error(error.code, format!("in {file}: {}", error.message));
    blamed.labels = [&[(place, "needed here".to_owned())], &error.labels[..]].concat();
    Diagnostic { help: error.help.clone(), ..blamed }
}

/// The names in an entry that the root module must define.
fn names_in(entry: &Entry) -> Vec<&config::Name> {
    match entry {
        Entry::Named(_, name) => vec![name],
        Entry::Constant(assignment) => {
            let replacement = match &assignment.replacement {
                Replacement::Name(name) => Some(name),
                Replacement::Value(..) => None,
            };
            let name = assignment.module.is_none().then_some(&assignment.name);
            name.into_iter().chain(replacement).collect()
        }
        Entry::CheckDeadlock(..) => Vec::new(),
    }
}

/// Pairs as `tlacert check` does, but stays with `earlier` while the text is being typed.
fn module_of(
    reader: &Reader,
    path: &Path,
    config: &Source,
    earlier: Option<&Path>,
) -> Option<PathBuf> {
    let listed = reader.manifest.models.iter().filter(|model| model.config() == path);
    let listed = listed.map(|model| &*model.module).min_by_key(|&module| Some(module) != earlier);
    if let Some(module) = listed.or(earlier.filter(|earlier| reader.exists(earlier))) {
        return Some(module.to_owned());
    }
    let fits = |module: &Path| {
        let spec = language::load(reader.read(module).ok()?, &reader.imports_of(module)).spec?;
        Some(Model::new(spec, config.clone()).is_ok())
    };
    let namesake = Some(path.with_extension("tla")).filter(|namesake| reader.exists(namesake));
    if namesake.as_deref().is_some_and(|namesake| fits(namesake) != Some(false)) {
        return namesake;
    }
    let mut fitting = reader.files.within(folder_of(path));
    fitting.retain(|module| !is_config(module) && fits(module) == Some(true));
    if fitting.len() == 1 { fitting.pop() } else { namesake }
}

fn unpaired(path: &Path) -> Diagnostic {
    let message = format!("{} has no module, so only its syntax is checked", file_name(path));
    Diagnostic::warning("tlacert::archive::unpaired", message)
        .help("name it after its module, or pair the two in a `[[model]]` table of tlacert.toml")
}
