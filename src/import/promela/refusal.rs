//! Untrusted. The limits of the Promela translator, and the ways in which it refuses a program.

use language::Diagnostic;
use language::source::Span;

pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// Tokens read or copied by the preprocessor, and likewise by the expansion of `inline`.
pub(super) const TOKENS: usize = 2_000_000;
/// How deeply files, macro arguments, `inline` calls, brackets, statements and `typedef`s may nest.
pub(super) const NESTING: usize = 100;
/// How deep an expression may be. Each operator of a chain is a level.
pub(super) const DEPTH: usize = 500;
/// The numbers in one variable or message, and in the whole initial state.
pub(super) const SCALARS: usize = 1 << 16;
/// Spin's own limit on processes, on channels and on the names in an `mtype`.
pub(super) const INSTANCES: usize = 255;
/// The alternatives at one place in a process, escapes included.
pub(super) const ALTERNATIVES: usize = 1_000;
pub(super) const MODULE_BYTES: usize = 16 << 20;

pub(super) fn limit(span: Span, what: &str, most: usize) -> Diagnostic {
    Diagnostic::error("tlacert::limit::promela", format!("{what} exceeds the limit of {most}"))
        .label(span, "the limit is reached here")
        .help("make the program smaller; docs/promela.md lists the limits")
}

/// Refuses an `amount` above `most`.
pub(super) fn within(amount: usize, most: usize, span: Span, what: &str) -> Result<()> {
    if amount > most { Err(limit(span, what, most)) } else { Ok(()) }
}

pub(super) fn unsupported(span: Span, what: &str, help: &str) -> Diagnostic {
    Diagnostic::error("tlacert::promela::unsupported", format!("{what} is not supported"))
        .label(span, "used here")
        .help(help)
}

pub(super) fn malformed(span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error("tlacert::promela::syntax", message).label(span, "here").help(help)
}

pub(super) fn misused(span: Span, message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error("tlacert::promela::misuse", message).label(span, "here").help(help)
}

pub(super) fn unknown(span: Span, kind: &str, name: &str) -> Diagnostic {
    Diagnostic::error("tlacert::promela::name", format!("there is no {kind} named `{name}`"))
        .label(span, "not declared")
        .help("check the spelling; what a block or an `inline` declares is visible only inside it")
}

pub(super) fn duplicate(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error("tlacert::promela::name", format!("`{name}` is declared twice"))
        .label(span, "declared again here")
        .help("rename one of them")
}
