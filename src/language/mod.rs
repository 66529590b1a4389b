//! Trusted. Text to resolved, level-checked modules.

pub(crate) mod config;
pub(crate) mod expr;
#[cfg(feature = "search")]
pub(crate) mod index;
pub(crate) mod limits;
pub(crate) mod model;
pub(crate) mod proof;
mod resolve;
pub(crate) mod route;
pub(crate) mod source;
pub(crate) mod spec;
pub(crate) mod standard;
pub(crate) mod syntax;
mod tables;
mod version;

use crate::report::Diagnostic;
use source::{Source, Sources};
use spec::Spec;
pub(crate) use tables::walk;
pub(crate) use version::Version;

/// Where imported modules come from. The built-in ones are looked for between these two places, and
/// those that follow the root module in its own file after both.
pub(crate) trait Library {
    /// The module's file beside the root module.
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic>;
    /// The module's file on the search path.
    fn elsewhere(&self, module: &str) -> Result<Option<Source>, Diagnostic>;
}

pub(crate) struct Loaded {
    /// Absent if any diagnostic is an error.
    pub(crate) spec: Option<Spec>,
    pub(crate) sources: Sources,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

/// Parses, resolves and level-checks a module and all that it imports.
///
/// This recurses as deep as [`limits::DEPTH`] allows, so it needs a worker's large stack.
pub(crate) fn load(root: Source, library: &dyn Library) -> Loaded {
    load_as(Version::NEWEST, root, library)
}

/// As [`load`], with the meaning that a certificate's version gives.
pub(crate) fn load_as(version: Version, root: Source, library: &dyn Library) -> Loaded {
    let mut loader = resolve::Loader::new(library);
    loader.tables.spec.version = version;
    let root = loader.file(root);
    conclude(loader, root)
}

fn conclude(loader: resolve::Loader, root: Option<spec::ModuleId>) -> Loaded {
    let tables::Tables { spec, diagnostics, failed, .. } = loader.tables;
    let sources = spec.sources.clone();
    let spec = root.filter(|_| !failed).map(|root| Spec { root, ..spec });
    Loaded { spec, sources, diagnostics }
}

/// Parses one file. The result never has a specification.
pub(crate) fn check_syntax(root: Source) -> Loaded {
    let mut sources = Sources::default();
    let id = sources.add(root);
    let diagnostics = syntax::parse(id, &sources.get(id).text, 0).errors;
    Loaded { spec: None, sources, diagnostics }
}

/// Whether two modules differ only in comments, spacing and the spelling of symbols.
#[cfg(any(test, feature = "search"))]
pub(crate) fn same_tokens(first: &Source, second: &Source) -> bool {
    syntax::tokens(&first.text).is_some_and(|tokens| Some(tokens) == syntax::tokens(&second.text))
}

#[cfg(test)]
mod tests;
#[cfg(test)]
pub(crate) use tests::load_text;
