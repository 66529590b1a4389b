//! Untrusted. The place of a translation in its module, and whether the one there is current.

use std::ops::Range;

use super::Outcome;
use super::scanner::{Scanner, comment_end};
use crate::likeness::same_module;
use language::Diagnostic;
use language::source::{Source, Span};
use language::syntax::each_module;

const BEGIN: &str = "BEGIN TRANSLATION";
const END: &str = "END TRANSLATION";

/// A fresh translation, and where it belongs.
pub struct Translated {
    text: String,
    /// The lines that it replaces, from 0.
    lines: Range<usize>,
    /// Absent if the module has no markers yet.
    present: Option<String>,
    /// The first marker, or else the start of the algorithm.
    span: Span,
}

pub(super) fn has_marker(module: &str) -> bool {
    module.lines().any(|line| before_marker(line, BEGIN).is_some())
}

/// What stands before a marker's two words, if the line has them.
fn before_marker<'l>(line: &'l str, marker: &str) -> Option<&'l str> {
    let (first, second) = marker.split_once(' ')?;
    line.match_indices(first).find_map(|(at, _)| {
        let rest = line[at + first.len()..].strip_prefix([' ', '\t'])?;
        rest.trim_start().starts_with(second).then_some(&line[..at])
    })
}

/// As in the standard translator, any line with the words will do. One that starts with them is
/// preferred, since another may be prose.
fn find_marker(lines: &[&str], marker: &str, from: usize) -> Option<usize> {
    let found = (from..lines.len()).filter_map(|at| Some((before_marker(lines[at], marker)?, at)));
    found.min_by_key(|(before, _)| before.contains(char::is_alphanumeric)).map(|(_, at)| at)
}

/// Whether TLA+ reads what follows this text: it ends in a module, and outside all comments.
fn is_read_after(before: &str) -> bool {
    let probe = format!("{before}x");
    each_module(&probe).flatten().last().is_some_and(|token| token.end as usize == probe.len())
}

impl Translated {
    pub(super) fn new(module: &str, algorithm: Span, text: String) -> Outcome<Self> {
        let lines: Vec<_> = module.split_inclusive('\n').collect();
        let line_of = |offset: usize| module[..offset].matches('\n').count();
        let marker = |words, from| find_marker(&lines, words, from);
        let refuse = |span, message: &str, help: &str| {
            Diagnostic::error("tlacert::pluscal::markers", message).label(span, "here").help(help)
        };
        let Some(begin) = marker(BEGIN, 0) else {
            let span = Span { end: algorithm.start, ..algorithm };
            let close = comment_end(module, algorithm.end as usize);
            let after = close.map(|close| line_of(close) + 1).filter(|&line| line < lines.len());
            let after =
                after.filter(|&line| is_read_after(&lines[..line].concat())).ok_or_else(|| {
                    let help =
                        "put the algorithm between `(*` and `*)`, before the module's last line";
                    refuse(span, "there is no place for the translation", help)
                })?;
            let text = format!("\\* {BEGIN}\n{text}\\* {END}\n");
            return Ok(Self { text, lines: after..after, present: None, span });
        };
        let start = lines[..begin].iter().map(|line| line.len() as u32).sum();
        let span = Span { start, end: start + lines[begin].trim_end().len() as u32, ..algorithm };
        let own = line_of(algorithm.start as usize)..=line_of(algorithm.end as usize);
        let end = marker(END, begin + 1).filter(|&end| end < *own.start() || begin > *own.end());
        let end = end.ok_or_else(|| {
            let help = "put a line `\\* END TRANSLATION` after it, with no algorithm between them";
            refuse(span, "the translation has no end", help)
        })?;
        if !is_read_after(&lines[..=begin].concat()) {
            let help = "move the markers into the module, each a comment of one line";
            return Err(refuse(
                span,
                "the translation is in a comment, or outside the module",
                help,
            ));
        }
        let present = Some(lines[begin + 1..end].concat());
        Ok(Self { text, lines: begin + 1..end, present, span })
    }

    /// The file with the fresh translation. Every other byte stays as it is.
    pub fn splice(&self, file: &str) -> String {
        let is_line_end =
            |&(at, end): &(usize, &str)| end == "\n" || !file[at..].starts_with("\r\n");
        let ends = file.match_indices(['\n', '\r']).filter(is_line_end).map(|(at, _)| at + 1);
        let starts: Vec<_> = [0].into_iter().chain(ends).collect();
        let (before, after) = (&file[..starts[self.lines.start]], &file[starts[self.lines.end]..]);
        let line_end = ["\r\n", "\r"].into_iter().find(|end| before.ends_with(end));
        [before, &self.text.replace('\n', line_end.unwrap_or("\n")), after].concat()
    }

    /// Says so if the module's translation does not mean what the fresh one does.
    pub fn staleness(&self) -> Option<Diagnostic> {
        let label = match &self.present {
            Some(present) if same_module(&essence(present), &essence(&self.text)) => return None,
            Some(_) => "this is not the translation of the algorithm as it is now",
            None => {
                "this has no translation between `\\* BEGIN TRANSLATION` and `\\* END TRANSLATION`"
            }
        };
        let stale = Diagnostic::error("tlacert::pluscal::stale", "the translation is stale");
        Some(stale.label(self.span, label).help("run `tlacert translate` on the module"))
    }
}

/// A translation as a module, without what translators and their versions are free to choose: the
/// order in a list of variables, how to say that one is unchanged, the position in an assertion's
/// message, and the bullets in `Spec` and `Next`.
fn essence(translation: &str) -> Source {
    let lexemes: Vec<_> = Scanner::new(translation, 0).collect();
    let word = |index: usize| lexemes.get(index).map_or("", |lexeme| &lexeme.word.text);
    let (mut text, mut copied) = (String::from("---- MODULE M ----\n"), 0);
    let specification = (0..lexemes.len()).rfind(|&at| word(at) == "Spec" && word(at + 1) == "==");
    for (index, lexeme) in lexemes.iter().enumerate() {
        let before = [3, 2, 1].map(|distance| word(index.wrapping_sub(distance)));
        let (last, replacement) = match before {
            _ if (lexeme.start as usize) < copied => continue,
            [.., "VARIABLES"] | [_, "UNCHANGED", "<<"] | ["vars", "==", "<<"] => {
                let count = (index + 1..).step_by(2).take_while(|&at| word(at) == ",").count();
                let mut names: Vec<_> = (0..=count).map(|nth| word(index + 2 * nth)).collect();
                names.sort();
                (index + 2 * count, names.join(", "))
            }
            [.., "ProcSet", ":"] if word(index) == "\\/" => (index, String::new()),
            _ if word(index) == "/\\" && specification.is_some_and(|start| start < index) => {
                (index, String::new())
            }
            _ if word(index) == "UNCHANGED" && word(index + 1) != "<<" => {
                (index + 1, format!("{0}' = {0}", word(index + 1)))
            }
            _ if word(index).starts_with("\"Failure of assertion at ") => (index, "\"\"".into()),
            _ => continue,
        };
        text += &translation[copied..lexeme.start as usize];
        text += &replacement;
        copied = lexemes.get(last).map_or(translation.len(), |last| last.end as usize);
    }
    Source::new("M.tla", None, &format!("{text}{}\n====", &translation[copied..]))
}
