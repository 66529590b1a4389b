//! Trusted. Text to resolved, level-checked modules.

pub mod config;
mod diagnostic;
pub mod expr;
pub mod inputs;
pub mod library;
pub mod limits;
pub mod model;
mod monitor;
pub mod proof;
mod resolve;
pub(crate) mod route;
pub mod source;
pub mod spec;
pub mod standard;
pub mod syntax;
mod tables;
mod version;

pub use diagnostic::{Diagnostic, Fix, Refusal, Severity};
pub use monitor::{Monitor, Progress};
pub use resolve::observer;
use source::{Source, Sources};
use spec::Spec;
pub use tables::walk;
pub use version::Version;

/// Where imported modules come from. The built-in ones are looked for between these two places.
/// After both come those that follow the root module in its own file, and then the [`library`].
pub trait Library {
    /// The module's file beside the root module.
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic>;
    /// The module's file on the search path.
    fn elsewhere(&self, module: &str) -> Result<Option<Source>, Diagnostic>;
}

/// Modules in memory, which count as being beside the root.
impl Library for Vec<Source> {
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        let name = format!("{module}.tla");
        Ok(self.iter().find(|source| source.name == name).cloned())
    }

    fn elsewhere(&self, _: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(None)
    }
}

pub struct Loaded {
    /// Absent if any diagnostic is an error.
    pub spec: Option<Spec>,
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses, resolves and level-checks a module and all that it imports.
///
/// This recurses as deep as [`limits::DEPTH`] allows, so it needs a worker's large stack.
pub fn load(root: Source, library: &dyn Library) -> Loaded {
    load_as(Version::NEWEST, root, library)
}

/// As [`load`], with the meaning that a certificate's version gives.
pub fn load_as(version: Version, root: Source, library: &dyn Library) -> Loaded {
    let mut loader = resolve::Loader::new(library);
    loader.tables.spec.version = version;
    let root = loader.root(root);
    conclude(loader, root)
}

/// As [`load`], while an editor watches.
pub fn load_observed(
    root: Source,
    library: &dyn Library,
    observer: &mut dyn observer::Observer,
) -> Loaded {
    let mut loader = resolve::Loader::new(library);
    loader.observer = Some(observer);
    let root = loader.root(root);
    loader.observer.take().into_iter().for_each(|observer| observer.finish(&loader.tables.spec));
    conclude(loader, root)
}

fn conclude(mut loader: resolve::Loader, root: Option<spec::ModuleId>) -> Loaded {
    loader.tables.check_kept();
    loader.tables.check_lent();
    let treatments = loader.tables.treatments().collect();
    let tables::Tables { spec, diagnostics, failed, .. } = loader.tables;
    let sources = spec.sources.clone();
    let spec = root.filter(|_| !failed).map(|root| Spec { root, treatments, ..spec });
    Loaded { spec, sources, diagnostics }
}

/// Parses one file. The result never has a specification.
pub fn check_syntax(root: Source) -> Loaded {
    let mut sources = Sources::default();
    let id = sources.add(root);
    let syntax::Parsed { errors, warnings, .. } = syntax::parse(id, &sources.get(id).text, 0);
    let diagnostics = [errors, warnings].concat();
    Loaded { spec: None, sources, diagnostics }
}

#[cfg(test)]
mod tests;
