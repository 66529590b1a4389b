//! Trusted. Why an expression has no value.

use super::value::Value;
use language::source::Span;
use language::{Diagnostic, Monitor};

pub type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that a result is no larger than a value.
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: Cause,
    message: String,
    span: Option<Span>,
    /// The uses of definitions that led here, innermost first.
    calls: Vec<Span>,
    /// How many more callers may try to do without the whole value, by looking into its expression.
    patience: u8,
    /// A failed `Assert` is not passed over, unless it is in a result of a function.
    is_alarm: bool,
}

/// Each new try may evaluate the failing part again, so without a bound a recursion that fails would
/// take exponential time.
const PATIENCE: u8 = 4;

const CALLS_SHOWN: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    WrongKind,
    Incomparable,
    OutsideDomain,
    NoChoice,
    Arithmetic,
    Unassigned,
    Infinite,
    TooLarge,
    TooDeep,
    Cancelled,
    Assertion,
    Unsupported,
    Unrepeatable,
    /// An input cannot be read, or an output written.
    File,
    /// Evidence is wrong: raised by the checker, never by evaluation.
    Unfounded,
}

/// Fails once the work is cancelled. Every loop that input can lengthen comes here.
#[inline]
pub(super) fn heed(monitor: &Monitor) -> Result<()> {
    if monitor.is_cancelled() {
        return Err(Error::new(Cause::Cancelled, "the run was cancelled"));
    }
    Ok(())
}

impl Error {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        let patience = match cause {
            Cause::TooDeep | Cause::Cancelled | Cause::Unfounded => 0,
            // It takes long to find.
            Cause::TooLarge => PATIENCE / 2,
            _ => PATIENCE,
        };
        let message = message.into();
        let (calls, is_alarm) = (Vec::new(), cause == Cause::Assertion);
        Self(Box::new(Details { cause, message, span: None, calls, patience, is_alarm }))
    }

    #[cold]
    pub(super) fn expected(kind: &str, found: &Value) -> Self {
        Self::new(Cause::WrongKind, format!("expected {kind}, but found {}", found.brief()))
    }

    #[cold]
    pub(super) fn incomparable(a: &Value, b: &Value) -> Self {
        let message = format!("cannot compare {} with {}", a.brief(), b.brief());
        Self::new(Cause::Incomparable, message)
    }

    /// Blames this expression, unless one inside it is blamed already.
    #[cold]
    pub fn at(mut self, span: Span) -> Self {
        self.blame(span);
        self
    }

    #[cold]
    pub(super) fn blame(&mut self, span: Span) {
        self.0.span.get_or_insert(span);
    }

    #[cold]
    pub(super) fn called_from(mut self, span: Span) -> Self {
        if self.0.calls.len() < CALLS_SHOWN && !self.0.calls.contains(&span) {
            self.0.calls.push(span);
        }
        self
    }

    pub(super) fn is_avoidable(&self) -> bool {
        self.0.patience > 0 && !self.0.is_alarm
    }

    pub(super) fn is_alarm(&self) -> bool {
        self.0.is_alarm
    }

    #[cold]
    pub(super) fn in_result(mut self) -> Self {
        self.0.is_alarm = false;
        self
    }

    /// Counts a try to do without a whole value, which this error has ended.
    #[cold]
    pub(super) fn retried(mut self) -> Self {
        self.0.patience = self.0.patience.saturating_sub(1);
        self
    }

    /// Whether all evaluation must stop, and not only that of one expression.
    pub(super) fn is_fatal(&self) -> bool {
        matches!(self.cause(), Cause::TooDeep | Cause::Cancelled)
    }

    /// Whether the fault is in the expression, and not a limit of this evaluator.
    pub(super) fn is_undefined(&self) -> bool {
        use Cause::*;
        matches!(
            self.cause(),
            WrongKind | Incomparable | OutsideDomain | NoChoice | Arithmetic | Assertion
        )
    }

    pub fn cause(&self) -> Cause {
        self.0.cause
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn span(&self) -> Option<Span> {
        self.0.span
    }

    pub fn verdict(&self) -> crate::Verdict {
        use crate::Verdict;
        match self.cause() {
            Cause::Assertion => Verdict::AssertFailed,
            Cause::TooDeep | Cause::TooLarge | Cause::Cancelled => Verdict::Limit,
            Cause::Unsupported => Verdict::InvalidModule,
            Cause::Unrepeatable => Verdict::Incomplete,
            Cause::File => Verdict::Io,
            Cause::Unfounded => Verdict::Rejected,
            _ => Verdict::Error,
        }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let (code, help) = self.cause().code_and_help();
        let mut diagnostic = Diagnostic::error(code, self.message()).help(help);
        if let Some(span) = self.0.span {
            diagnostic = diagnostic.label(span, "while evaluating this");
        }
        for (depth, &call) in self.0.calls.iter().enumerate() {
            if Some(call) != self.0.span {
                diagnostic =
                    diagnostic.label(call, format!("reached through this ({})", depth + 1));
            }
        }
        diagnostic
    }
}

impl Cause {
    fn code_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::Cancelled => ("tlacert::limit::cancelled", "nothing is certified"),
            Self::WrongKind => (
                "tlacert::evaluate::wrong_kind",
                "an invariant that states each variable's type shows where the value went astray",
            ),
            Self::Incomparable => (
                "tlacert::evaluate::incomparable",
                "TLA+ does not say whether values of different kinds are equal; use a model value",
            ),
            Self::OutsideDomain => (
                "tlacert::evaluate::outside_domain",
                "guard the expression, or extend the function's domain",
            ),
            Self::NoChoice => (
                "tlacert::evaluate::no_choice",
                "guard the expression, or give a `CASE` an `OTHER` arm",
            ),
            Self::Arithmetic => (
                "tlacert::evaluate::arithmetic",
                "a model's integers have 64 bits, and its operators only their usual domains",
            ),
            Self::Unassigned => (
                "tlacert::evaluate::unassigned",
                "give each variable a value with `=`, `\\in` or `UNCHANGED` before any other use",
            ),
            Self::Infinite => (
                "tlacert::evaluate::infinite",
                "bound it by a finite set, or override the definition in the configuration",
            ),
            Self::TooLarge => {
                ("tlacert::evaluate::too_large", "make the model's constants smaller")
            }
            Self::TooDeep => {
                ("tlacert::evaluate::too_deep", "check that the recursion reaches its base case")
            }
            Self::Assertion => {
                ("tlacert::evaluate::assertion", "the trace leads to the state in which it fails")
            }
            Self::Unsupported => (
                "tlacert::evaluate::unsupported",
                "override the definition in the configuration; `docs/models.md` lists what is refused",
            ),
            Self::Unrepeatable => (
                "tlacert::evaluate::unrepeatable",
                "a recheck must get the same values as the search; override the operator to certify",
            ),
            Self::File => (
                "tlacert::evaluate::file",
                "a name starts in the root module's folder; `--allow-files DIR` allows one outside the project",
            ),
            Self::Unfounded => {
                ("tlacert::certificate::unfounded", "make the certificate again from its sources")
            }
        }
    }
}
