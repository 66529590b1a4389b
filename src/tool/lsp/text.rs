//! Untrusted. Offsets in a text, and the positions that the client counts in its own units.

use gen_lsp_types::{Position, Range};
use serde::{Deserialize, Serialize};

use language::source::{Sources, Span};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    pub(super) fn width(self, character: char) -> usize {
        match self {
            Self::Utf8 => character.len_utf8(),
            Self::Utf16 => character.len_utf16(),
            Self::Utf32 => 1,
        }
    }

    pub(super) fn range(self, sources: &Sources, span: Span) -> Range {
        let text = &sources.get(span.source).text;
        let position = |offset: u32| {
            let before = text[line_start(text, offset) as usize..offset as usize].chars();
            let character = before.map(|character| self.width(character)).sum::<usize>() as u32;
            Position { line: line_of(sources, Span { start: offset, ..span }), character }
        };
        Range { start: position(span.start), end: position(span.end) }
    }

    /// A position past the end of its line, or of the text, means that end.
    pub(super) fn offset(self, text: &str, position: Position) -> u32 {
        let start: usize =
            text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
        let mut units = 0;
        let before = text[start..].chars().take_while(|&character| {
            units += self.width(character);
            character != '\n' && units <= position.character as usize
        });
        (start + before.map(char::len_utf8).sum::<usize>()) as u32
    }
}

/// The line on which `span` starts, from 0.
pub(super) fn line_of(sources: &Sources, span: Span) -> u32 {
    sources.position(span).0 - 1
}

pub(super) fn line_start(text: &str, offset: u32) -> u32 {
    text[..offset as usize].rfind('\n').map_or(0, |newline| newline as u32 + 1)
}

pub(super) fn line_end(text: &str, offset: u32) -> u32 {
    text[offset as usize..].find('\n').map_or(text.len() as u32, |length| offset + length as u32)
}

/// A cursor just after a span is still on it.
pub(super) fn touches(span: Span, offset: u32) -> bool {
    (span.start..=span.end).contains(&offset)
}

/// The text of a span as if it began in the first column, its later lines moved left with it.
pub(super) fn excerpt(sources: &Sources, span: Span) -> String {
    let mut lines = sources.text(span).lines();
    let first = lines.next().unwrap_or_default();
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let indents = lines.clone().filter(|line| !line.trim().is_empty()).map(indent);
    let column = sources.position(span).1 as usize - 1;
    let margin = indents.fold(column, usize::min);
    let later = lines.map(|line| &line[margin.min(indent(line))..]);
    std::iter::once(first).chain(later).collect::<Vec<_>>().join("\n")
}
