//! Untrusted. Positions in a source, as TLC gives them.

use std::fmt;

use language::source::{Sources, Span};
use language::spec::{Definition, Name, Spec};

/// From the first character to the last, as lines and columns.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) first: (u32, u32),
    pub(crate) last: (u32, u32),
    /// The name of the file, without `.tla`. An editor opens that.
    pub(crate) module: String,
}

impl Place {
    pub(crate) fn of(span: Span, sources: &Sources) -> Self {
        let last = sources.text(span).char_indices().last().map_or(0, |(offset, _)| offset as u32);
        let name = &sources.get(span.source).name;
        Self {
            first: sources.position(span),
            last: sources.position(Span { start: span.start + last, ..span }),
            module: name.strip_suffix(".tla").unwrap_or(name).into(),
        }
    }

    /// The form that an editor makes a link of, in an error.
    pub(crate) fn link(&self) -> String {
        let Self { first, last, module } = self;
        format!(
            "Line {}, column {} to line {}, column {} in {module}",
            first.0, first.1, last.0, last.1
        )
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { first, last, module } = self;
        write!(
            out,
            "line {}, col {} to line {}, col {} of module {module}",
            first.0, first.1, last.0, last.1
        )
    }
}

/// The root module's definition of this name, or else another module's.
pub(crate) fn definition<'s>(spec: &'s Spec, name: &str) -> Option<&'s Definition> {
    match spec[spec.root].names.get(name) {
        Some(&Name::Definition(id)) => Some(&spec[id]),
        _ => spec.definitions.iter().find(|definition| *definition.name == *name),
    }
}
