//! Trusted. Text to resolved, level-checked modules.

pub(crate) mod config;
pub(crate) mod expr;
pub(crate) mod limits;
pub(crate) mod syntax;
pub(crate) mod model;
pub(crate) mod proof;
pub(crate) mod source;
pub(crate) mod spec;

use crate::report::Diagnostic;
use source::{Source, Sources};
use spec::Spec;

/// Where imported modules come from. The built-in ones are looked for between these two places.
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
pub(crate) fn load(_root: Source, _library: &dyn Library) -> Loaded {
    todo!()
}

/// Parses one file. The result never has a specification.
pub(crate) fn check_syntax(_root: Source) -> Loaded {
    todo!()
}

/// Loads the first text as the root, with the others beside it.
#[cfg(test)]
pub(crate) fn load_text(_texts: &[&str]) -> Spec {
    todo!()
}
pub(crate) mod standard;
