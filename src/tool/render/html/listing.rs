//! Untrusted. Lines of a source, numbered and highlighted.

use std::ops::Range;

use maud::{Markup, html};

use crate::pieces::{Class, Piece, pieces};
use language::source::Source;

pub(super) struct Listing<'s> {
    pub(super) text: &'s str,
    pieces: Vec<Piece<'s>>,
    line_starts: Vec<usize>,
}

impl<'s> Listing<'s> {
    pub(super) fn of(source: &'s Source) -> Self {
        let text = &*source.text;
        let starts = text.match_indices('\n').map(|(newline, _)| newline + 1);
        let pieces = if source.name.ends_with(".tla") { pieces(text) } else { Vec::new() };
        Self { text, pieces, line_starts: std::iter::once(0).chain(starts).collect() }
    }

    /// The number of the line that holds an offset, and where that line starts.
    pub(super) fn line_of(&self, offset: usize) -> (usize, usize) {
        let number = self.line_starts.partition_point(|&start| start <= offset);
        (number, self.line_starts[number - 1])
    }

    /// The mark goes at the end of the first line.
    pub(super) fn lines(&self, range: Range<usize>, mut mark: Option<Markup>) -> Markup {
        let ranges =
            self.text[range.clone()].split_inclusive('\n').scan(range.start, |at, line| {
                let start = std::mem::replace(at, *at + line.len());
                Some(start..start + line.trim_end().len())
            });
        html! {
            @for line in ranges {
                @let (number, start) = self.line_of(line.start);
                @if start == line.start || !line.is_empty() {
                    span .line data-n=(number) {
                        code { @if start < line.start { "    " } (self.highlighted(line)) }
                        @if let Some(mark) = mark.take() { (mark) }
                    }
                }
            }
        }
    }

    fn highlighted(&self, Range { start, end }: Range<usize>) -> Markup {
        let first = self.pieces.partition_point(|piece| piece.range.end <= start);
        let (mut runs, mut at) = (Vec::new(), start);
        for piece in self.pieces[first..].iter().take_while(|piece| piece.range.start < end) {
            let class = match piece.class {
                Class::Keyword | Class::Statement => "k",
                Class::Comment | Class::Prose => "c",
                Class::String | Class::Number => "v",
                Class::Step => "s",
                _ => continue,
            };
            let own = piece.range.start.max(start)..piece.range.end.min(end);
            runs.push((&self.text[at..own.start], class, &self.text[own.clone()]));
            at = own.end;
        }
        html! {
            @for (before, class, own) in runs { (before) span class=(class) { (own) } }
            (self.text[at..end])
        }
    }
}
