//! Untrusted. Where names are declared and mentioned, for the editor. No verdict depends on it.

mod indexer;
pub(crate) mod lenient;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use indexer::Indexer;
use language::expr::Level;
use language::proof::FactKind;
use language::source::{Source, SourceId, Sources, Span};
use language::{Library, Loaded};

/// A declaration is known by the span of the name that first introduces it.
#[derive(Default)]
pub(crate) struct Index {
    /// The root is the first.
    pub sources: Sources,
    pub declarations: FxHashMap<Span, Declaration>,
    /// Each name in the root's file, with its declaration.
    pub(crate) mentions: Vec<(Span, Span)>,
    /// The declarations that an `INSTANCE` in the root's file pairs by their having one name.
    pub(crate) namesakes: Vec<(Span, Span)>,
    /// Each import in the root's file, with the first source that it may have loaded.
    pub imports: Vec<(Span, SourceId)>,
    /// What is in scope at the end of the root module.
    pub(crate) top_level: Names,
    /// What is in scope at the offset given to [`salvage`].
    pub(crate) at_cursor: Option<Names>,
    /// A file has a syntax error.
    pub damaged: bool,
}

/// Spellings, such as `I!Op` and `<1>a`, with their declarations.
pub(crate) type Names = Vec<(Arc<str>, Span)>;

pub(crate) struct Declaration {
    pub name: Arc<str>,
    pub role: Role,
    /// The name where it is defined, which for a `RECURSIVE` operator is not its first mention.
    pub(crate) site: Span,
    /// The whole of a definition, or of a fact's statement.
    pub(crate) extent: Option<Span>,
    pub level: Option<Level>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Constant,
    Variable,
    Operator,
    /// A parameter, or a name bound by a quantifier or by a step.
    Bound,
    Fact(FactKind),
    Instance,
    Step,
    Module,
}

/// The same as [`language::load`], with the names that it met on the way.
pub(crate) fn load(root: Source, library: &dyn Library) -> (Loaded, Index) {
    let mut indexer = Indexer::default();
    (language::load_observed(root, library, &mut indexer), indexer.index)
}

/// The names in those parts of the modules that can be read. It gives no specification.
pub(crate) fn salvage(root: Source, library: &dyn Library, cursor: Option<u32>) -> Index {
    let mut indexer = Indexer { lenient: true, cursor, ..Indexer::default() };
    language::load_observed(root, library, &mut indexer);
    indexer.index
}
