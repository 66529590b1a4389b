//! Untrusted. The standard translator's checksums, on the line of `BEGIN TRANSLATION`.
//!
//! That of the translation is a CRC-32 of its lines without their ends. That of the algorithm covers
//! the standard translator's own syntax tree, so it is written as `\in STRING`, which switches it off.

use super::scanner::{Lexeme, Scanner};
use language::source::Span;

const OFF: &str = "\\in STRING";

pub(super) enum Checksums {
    /// They would go here.
    Absent(Span),
    Present {
        algorithm: Option<Stated>,
        translation: Option<Stated>,
    },
}

/// An `= "digits"`.
pub(super) struct Stated {
    span: Span,
    digits: String,
}

fn of(translation: &str) -> String {
    format!("{:x}", crc32fast::hash(translation.replace('\n', "").as_bytes()))
}

impl Checksums {
    pub(super) fn fresh(translation: &str) -> String {
        format!("(chksum(pcal) {OFF} /\\ chksum(tla) = \"{}\")", of(translation))
    }

    /// `rest` follows the marker's words, and starts where `place` does.
    pub(super) fn read(rest: &str, place: Span) -> Self {
        let lexemes: Vec<_> = Scanner::new(rest, 0).collect();
        let is = |lexeme: &Lexeme, any: &[&str]| {
            any.iter().any(|word| lexeme.word.text.eq_ignore_ascii_case(word))
        };
        let find = |names: &[&str]| {
            let is_named = |it: &[Lexeme]| is(&it[0], &["chksum", "checksum"]) && is(&it[2], names);
            let after = lexemes[lexemes.windows(3).position(is_named)?..].iter();
            let mut after = after.skip_while(|lexeme| !is(lexeme, &[")"])).skip(1);
            let (relation, value) = (after.next()?, after.next()?);
            let (start, end) = (place.start + relation.start, place.start + value.end);
            let digits = value.word.text.trim_matches('"').into();
            Some(
                is(relation, &["="])
                    .then_some(Stated { span: Span { start, end, ..place }, digits }),
            )
        };
        match find(&["tla"]) {
            Some(translation) => {
                Self::Present { algorithm: find(&["pcal", "pluscal"]).flatten(), translation }
            }
            None => Self::Absent(Span { end: place.start, ..place }),
        }
    }

    /// Whether they were made for another text.
    pub(super) fn disown(&self, present: &str) -> bool {
        matches!(self, Self::Present { translation: Some(stated), .. }
            if !stated.digits.eq_ignore_ascii_case(&of(present)))
    }

    /// One that is switched off stays so. That of the algorithm stays while its translation does.
    pub(super) fn edits(&self, fresh: &str, is_current: bool) -> Vec<(Span, String)> {
        match self {
            Self::Absent(place) => vec![(*place, format!(" {}", Self::fresh(fresh)))],
            Self::Present { algorithm, translation } => {
                let off = algorithm.iter().filter(|_| !is_current).map(|it| (it.span, OFF.into()));
                let new = translation.iter().map(|it| (it.span, format!("= \"{}\"", of(fresh))));
                off.chain(new).collect()
            }
        }
    }
}
