//! Untrusted. The place of a translation in its module, and whether the one there is current.

use super::Outcome;
use super::checksum::Checksums;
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
    /// What it replaces.
    lines: Span,
    /// Absent if the module has no markers yet.
    present: Option<(String, Checksums)>,
    /// The first marker, or else the start of the algorithm.
    span: Span,
    /// An option for fairness that the present translation shows, and the module does not give.
    pub(super) lost_option: Option<&'static str>,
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
        let offset = |line: usize| lines[..line].iter().map(|line| line.len() as u32).sum();
        let between = |from, to| Span { start: offset(from), end: offset(to), ..algorithm };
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
            let lines = between(after, after);
            return Ok(Self { text, lines, present: None, span, lost_option: None });
        };
        let start = offset(begin);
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
        let before = before_marker(lines[begin], BEGIN).unwrap_or_default().len();
        let words =
            lines[begin][before..].split_inclusive("TRANSLATION").next().unwrap_or_default();
        let after = before + words.len();
        let place = Span { start: start + after as u32, ..span };
        let checksums = Checksums::read(&lines[begin][after..], place);
        let present = Some((lines[begin + 1..end].concat(), checksums));
        Ok(Self { text, lines: between(begin + 1, end), present, span, lost_option: None })
    }

    pub(super) fn present(&self) -> Option<&str> {
        self.present.as_ref().map(|(text, _)| &**text)
    }

    fn is_current(&self) -> bool {
        self.present().is_some_and(|it| same_module(&essence(it), &essence(&self.text)))
    }

    /// What to replace by what, in the order of the text. Unless it may `overwrite`, it refuses to
    /// lose anything that the present translation has and the algorithm has not.
    pub fn edits(&self, overwrite: bool) -> Outcome<Vec<(Span, String)>> {
        let Some((present, checksums)) = &self.present else {
            let (checksums, text) = (Checksums::fresh(&self.text), &self.text);
            return Ok(vec![(self.lines, format!("\\* {BEGIN} {checksums}\n{text}\\* {END}\n"))]);
        };
        let is_current = self.is_current();
        let is_edited = !present.trim().is_empty() && checksums.disown(present);
        match self.lost_option {
            _ if overwrite => {}
            _ if is_edited && is_current => return Ok(Vec::new()),
            _ if is_edited => {
                let message = "the translation has been edited since it was written";
                return Err(Diagnostic::error("tlacert::pluscal::edited", message)
                    .label(self.span, "what follows does not have this checksum")
                    .help("move the change into the algorithm; `--overwrite` discards it"));
            }
            Some(option) => {
                let message = "the translation has fairness that the algorithm does not ask for";
                return Err(Diagnostic::error("tlacert::pluscal::fairness", message)
                    .label(self.span, format!("this seems to be made with `-{option}`"))
                    .help(format!(
                        "to keep it, put `PlusCal options ({option})` in a comment above the \
                         algorithm; `--overwrite` drops it"
                    )));
            }
            None => {}
        }
        let mut edits = checksums.edits(&self.text, is_current);
        edits.push((self.lines, self.text.clone()));
        Ok(edits)
    }

    /// Says so if the module's translation does not mean what the fresh one does.
    pub fn staleness(&self) -> Option<Diagnostic> {
        let label = match &self.present {
            Some(_) if self.is_current() => return None,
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
