//! Modules, from files or from memory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::{Report, on_workers};
use checker::Verdict;
use host::folders;
use language::Diagnostic;
use language::source::Source;
use language::spec::Spec;

/// A root module and all that it imports, parsed, resolved and level-checked.
#[derive(Clone, Debug)]
pub struct Specification {
    pub(super) spec: Spec,
    pub(super) warnings: Report,
}

/// Parses, resolves and level-checks a module. Its imports are looked for beside it, among the
/// built-in modules, then in each folder of `search_path`.
pub fn parse(module: &Path, search_path: &[PathBuf]) -> Report {
    Specification::open(module, search_path).map_or_else(|errors| errors, |it| it.warnings)
}

impl Specification {
    /// Reads a module as [`parse`] does. The error says why it is not valid.
    pub fn open(module: &Path, search_path: &[PathBuf]) -> Result<Self, Report> {
        Self::new(on_workers(|| folders::load(module, search_path))?)
    }

    /// Takes each module as its name and its text. They may import the built-in modules too.
    pub fn from_texts(root: (&str, &str), imports: &[(&str, &str)]) -> Result<Self, Report> {
        let source = |&(name, text): &(&str, &str)| Source::new(format!("{name}.tla"), None, text);
        let imports: Vec<_> = imports.iter().map(source).collect();
        let mut texts = BTreeMap::new();
        for import in &imports {
            if texts.insert(&import.name, &import.text).is_some_and(|other| *other != import.text) {
                let message = format!("two different imports are called {}", import.name);
                let error = Diagnostic::error("tlacert::module::ambiguous", message);
                return Err(Report(folders::failure(error, Verdict::InvalidModule)));
            }
        }
        Self::new(on_workers(|| folders::report_on(language::load(source(&root), &imports)))?)
    }

    /// The name of the root module.
    pub fn name(&self) -> &str {
        &self.spec[self.spec.root].name
    }

    /// The warnings of reading it.
    pub fn report(&self) -> &Report {
        &self.warnings
    }

    fn new((report, spec): (host::report::Report, Option<Spec>)) -> Result<Self, Report> {
        match spec {
            Some(spec) => Ok(Self { spec, warnings: Report(report) }),
            None => Err(Report(report)),
        }
    }
}
