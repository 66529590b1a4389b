//! Trusted. Source texts, and positions in them.

use std::path::PathBuf;
use std::sync::Arc;

use crate::Diagnostic;

/// Declares a typed index into one of the tables of a specification.
#[macro_export]
macro_rules! index {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[allow(unreachable_pub)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        #[allow(unreachable_pub)]
        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub use index;

index!(SourceId);

/// A range of bytes in one source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub source: SourceId,
    pub start: u32,
    pub end: u32,
}

/// A module or a configuration, with LF line ends and no byte-order mark.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file's name without its folder, such as `M.tla`.
    pub name: String,
    /// Absent for a built-in module, and for a source out of a certificate.
    pub path: Option<PathBuf>,
    pub built_in: bool,
    pub text: Arc<str>,
}

impl Source {
    pub fn new(name: impl Into<String>, path: Option<PathBuf>, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n").into();
        Self { name: name.into(), path, built_in: false, text }
    }
}

pub fn misencoded(message: String) -> Diagnostic {
    Diagnostic::error("tlacert::source::encoding", message).help("save the file as UTF-8")
}

/// Refuses a token that holds U+FFFD. That stands for any bytes that are not UTF-8, so two
/// different strings could be taken for one.
pub fn undecodable(token: &str, span: Span) -> Option<Diagnostic> {
    let refusal = || misencoded("this has a byte that is not UTF-8, outside a comment".into());
    token.contains(char::REPLACEMENT_CHARACTER).then(|| refusal().label(span, "here"))
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    sources: Vec<Source>,
    /// For each source, the offset at which each of its lines starts.
    lines: Vec<Arc<[u32]>>,
}

impl Sources {
    pub fn add(&mut self, source: Source) -> SourceId {
        let starts = source.text.match_indices('\n').map(|(newline, _)| newline as u32 + 1);
        self.lines.push(std::iter::once(0).chain(starts).collect());
        self.sources.push(source);
        SourceId(self.sources.len() as u32 - 1)
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.sources[id.index()]
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter()
    }

    pub fn text(&self, span: Span) -> &str {
        &self.get(span.source).text[span.start as usize..span.end as usize]
    }

    /// The line and the column where `span` starts, both from 1. Columns count characters.
    pub fn position(&self, span: Span) -> (u32, u32) {
        let starts = &self.lines[span.source.index()];
        let line = starts.partition_point(|&start| start <= span.start);
        let before = self.text(Span { start: starts[line - 1], end: span.start, ..span });
        (line as u32, before.chars().count() as u32 + 1)
    }
}
