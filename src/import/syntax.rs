//! Untrusted. The diagnostic for a text that a translator's grammar does not accept.

use lalrpop_util::ParseError;

use language::Diagnostic;
use language::source::{SourceId, Span};

/// The caller adds the help. A terminal with a space in its name describes a kind of token.
pub(super) fn syntax_error<T>(
    code: &'static str,
    source: SourceId,
    text: &str,
    error: ParseError<u32, T, Diagnostic>,
) -> Diagnostic {
    let (start, end, expected) = match error {
        ParseError::User { error } => return error,
        ParseError::InvalidToken { location } => (location, location, Vec::new()),
        ParseError::UnrecognizedEof { location, expected } => (location, location, expected),
        ParseError::UnrecognizedToken { token, expected } => (token.0, token.2, expected),
        ParseError::ExtraToken { token } => (token.0, token.2, Vec::new()),
    };
    let message = match text[start as usize..end as usize].lines().next() {
        Some(found) => format!("`{found}` cannot stand here"),
        None => "something is missing here".into(),
    };
    let describe = |terminal: &String| match terminal.trim_matches('"') {
        kind if kind.contains(' ') => kind.to_owned(),
        token => format!("`{}`", token.replace("\\\\", "\\")),
    };
    let label = match expected.len() {
        1..=8 => format!("expected {}", Vec::from_iter(expected.iter().map(describe)).join(", ")),
        _ => "here".into(),
    };
    Diagnostic::error(code, message).label(Span { source, start, end }, label)
}
