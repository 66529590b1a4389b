//! Trusted. The limits of the front end, and the refusal that each gives.

use super::source::Span;
use crate::Diagnostic;

/// How deeply an expression, a proof or a chain of imports may nest, substitutions included. Each
/// operator of a chain such as `a + b + c` is a level.
pub const DEPTH: usize = 2_000;

pub const SOURCE_BYTES: usize = 64 << 20;

/// Reading a numeral takes quadratic time.
pub(crate) const DIGITS: usize = 10_000;

/// Visits to a node, while checking levels and making substitutions.
pub(crate) const WORK: usize = 100_000_000;

/// What making a node costs in [`WORK`], so that the limit bounds memory too.
pub(crate) const COPY: usize = 32;

/// What it costs to keep a name, or a node that is shared.
pub const SHARE: usize = 8;

/// Errors reported in one run, and likewise warnings.
pub const DIAGNOSTICS: usize = 50;

/// Adds an error to those of one pass, unless there are enough.
pub(super) fn keep<Error>(errors: &mut Vec<Error>, error: Error) {
    if errors.len() < DIAGNOSTICS {
        errors.push(error);
    }
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error("tlacert::limit::nesting", format!("this nests more than {DEPTH} deep"))
        .label(span, "the limit is reached here")
        .help("name some of its parts with definitions, or use a bulleted list")
}

pub(super) fn too_long(span: Span) -> Diagnostic {
    let message = format!("this file is larger than {} MiB", SOURCE_BYTES >> 20);
    Diagnostic::error("tlacert::limit::source", message)
        .label(span, "in this file")
        .help("split the module into several")
}

pub(super) fn too_much_work(span: Span) -> Diagnostic {
    let message = "the specification expands to millions of nodes";
    Diagnostic::error("tlacert::limit::expansion", message)
        .label(span, "the limit is reached here")
        .help("instances and subexpression names are copied; nest fewer of them")
}

pub(super) fn too_many_digits(span: Span) -> Diagnostic {
    Diagnostic::error("tlacert::limit::numeral", format!("this numeral has over {DIGITS} digits"))
        .label(span, "here")
        .help("write the number as an expression, such as a power")
}

/// Recursion follows the nesting of the input, which is limited so that this is enough.
pub const STACK_BYTES: usize = 256 << 20;
