//! Untrusted. Finds the algorithm in a file, among the prose that mentions `--algorithm`.

use super::Outcome;
use super::scanner::words;
use language::Diagnostic;
use language::source::{SourceId, Span};
use language::syntax::each_module;

/// What can follow an algorithm's name.
const BODY: [&str; 10] =
    ["{", ";", "variable", "variables", "define", "macro", "procedure", "fair", "process", "begin"];

/// An `--algorithm` or a `--fair algorithm`.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    /// The offset after it.
    pub(super) start: usize,
    pub(super) is_fair: bool,
    /// Whether a name and the start of an algorithm follow.
    pub(super) has_body: bool,
}

impl Opening {
    pub(super) fn all(text: &str) -> impl Iterator<Item = Self> {
        text.match_indices("--").filter_map(|(at, _)| {
            let after = text[at + 2..].strip_prefix('-').unwrap_or(&text[at + 2..]);
            let fair = after.strip_prefix("fair");
            let rest = match fair {
                Some(rest) => &rest[words(rest).next()?.start..],
                None => after,
            };
            let rest = rest.strip_prefix("algorithm")?;
            let has_body = words(rest).nth(1).is_some_and(|word| BODY.contains(&&rest[word]));
            let start = text.len() - rest.len();
            let opening = Self { start, is_fair: fair.is_some(), has_body };
            (has_body || rest.starts_with(char::is_whitespace)).then_some(opening)
        })
    }

    /// What stands outside the module may be an old version, so it counts only if nothing else does.
    pub(super) fn find(source: SourceId, text: &str) -> Outcome<Option<Self>> {
        let extent = each_module(text).flatten().map(|token| token.start as usize);
        let module = extent.fold(None, |range, at| Some(range.map_or((at, at), |(a, _)| (a, at))));
        let is_inside = |one: &Self| module.is_some_and(|(a, b)| (a..b).contains(&one.start));
        let mut all: Vec<_> = Self::all(text).collect();
        all.sort_by_key(|one| (!is_inside(one), !one.has_body));
        if let [first, second, ..] = &all[..]
            && second.has_body
            && is_inside(second)
        {
            let span = |one: &Self| Span { source, start: one.start as u32, end: one.start as u32 };
            return Err(Diagnostic::error("tlacert::pluscal::several", "there are two algorithms")
                .label(span(first), "one")
                .label(span(second), "and another")
                .help("a file has one translation; remove the `--` of the other algorithm"));
        }
        Ok(all.first().copied())
    }
}
