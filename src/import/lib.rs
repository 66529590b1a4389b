//! Untrusted. Other notations into TLA+.
//!
//! PlusCal is translated inside its own module. A Promela or UPPAAL file is read into a [`Program`],
//! which gives a [`Translation`] for each question that is asked of it.

mod dispatch;
mod imported;
pub mod likeness;
pub mod pluscal;
pub mod promela;
mod syntax;
pub mod uppaal;

pub use self::imported::{Imported, Notation, Provenance, Question, misuse};
use checker::{Trace, Verdict};
use format::origin::Query;
use language::Diagnostic;
use language::source::Sources;

/// A model that has been read. Its spans point into the [`Sources`] that it was read with, which
/// hold the file and everything that it includes.
pub trait Program {
    /// The `ltl` blocks or the queries that come with it, in order.
    fn properties(&self) -> Vec<Property>;

    /// What is checked without a property, if that is not what the notation always asks for.
    fn own_question(&self) -> Option<&'static str> {
        None
    }

    /// The module, of this name, that checks one of [`Self::properties`]. Without one, it checks
    /// what the notation always asks for, such as assertions.
    fn translate(
        &self,
        sources: &Sources,
        module: &str,
        property: Option<usize>,
    ) -> Result<Translation, Diagnostic>;
}

#[derive(Clone, Debug)]
pub struct Property {
    /// What `--property` selects it by.
    pub name: String,
    /// As the original states it, on one line.
    pub text: String,
}

pub struct Translation {
    /// Imports only built-in modules.
    pub module: String,
    /// Its `ALIAS`, if any, shows states in the original's terms, even in a recheck.
    pub config: String,
    /// The formulas of the configuration whose violation means something else in the original.
    pub queries: Vec<Query>,
    pub warnings: Vec<Diagnostic>,
    pub(crate) narrator: Box<dyn Narrator>,
}

/// Puts a finding about the translation in the original's terms.
pub trait Narrator {
    /// What went wrong, labelled in the original. It replaces the diagnostic about the translation.
    /// The verdict is the final one, and the trace has not been retold yet.
    fn explain(&self, verdict: Verdict, trace: Option<&Trace>) -> Option<Diagnostic>;

    /// The same for a failed `Assert` of the translation, from the message about it.
    fn explain_abort(&self, _message: &str) -> Option<Diagnostic> {
        None
    }

    /// Names each step by its processes and lines, and may rewrite the variables.
    fn retell(&self, trace: &mut Trace);
}
