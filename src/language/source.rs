//! Trusted. Source texts, and positions in them.

use std::path::PathBuf;
use std::sync::Arc;

/// Declares a typed index into one of the tables of a specification.
macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(pub(crate) u32);

        impl $name {
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use index;

index!(SourceId);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    pub(crate) source: SourceId,
    pub(crate) start: u32,
    pub(crate) end: u32,
}

/// A module or a configuration, with LF line ends and no byte-order mark.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    /// The file's name without its folder, such as `M.tla`.
    pub(crate) name: String,
    /// Absent for a built-in module, and for a source out of a certificate.
    pub(crate) path: Option<PathBuf>,
    pub(crate) built_in: bool,
    pub(crate) text: Arc<str>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources(Vec<Source>);

impl Sources {
    pub(crate) fn add(&mut self, source: Source) -> SourceId {
        self.0.push(source);
        SourceId(self.0.len() as u32 - 1)
    }

    pub(crate) fn get(&self, id: SourceId) -> &Source {
        &self.0[id.index()]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Source> {
        self.0.iter()
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.get(span.source).text[span.start as usize..span.end as usize]
    }

    /// The line and the column where `span` starts, both from 1. Columns count characters.
    pub(crate) fn position(&self, span: Span) -> (u32, u32) {
        let before = &self.get(span.source).text[..span.start as usize];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = before.bytes().filter(|&byte| byte == b'\n').count();
        (line as u32 + 1, before[line_start..].chars().count() as u32 + 1)
    }
}
