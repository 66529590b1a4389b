//! Trusted. The versions of the certificate format, and all that differs between their meanings.

/// Fixes a certificate's bytes, the built-in modules, the translation to sequents, the order of
/// values, symmetry's canonical forms and the numbering of the tableau.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    First = 1,
    Second = 2,
}

impl Version {
    /// The only one that is written.
    pub const NEWEST: Self = Self::Second;

    /// From the format version and the semantics version of a header.
    pub fn of(numbers: [u32; 2]) -> Option<Self> {
        [Self::First, Self::Second].into_iter().find(|version| version.numbers() == numbers)
    }

    pub fn numbers(self) -> [u32; 2] {
        [self as u32; 2]
    }

    /// Whether the terms for `<<a, b>> \in S` say what happens to an element that is no pair.
    pub fn settles_misfit_tuples(self) -> bool {
        self == Self::First
    }

    /// Whether a proof may unfold a `RECURSIVE` operator, and may have one inside `LET`.
    pub fn unfolds_recursion(self) -> bool {
        self > Self::First
    }

    /// Whether `ENABLED` and `\cdot` can be expanded over a `NEW VARIABLE`.
    pub fn binds_new_variables(self) -> bool {
        self > Self::First
    }

    /// Whether the definitions of a `LET` instance are usable without being cited, and so are the
    /// facts that state a formula of an extended module's `USE`.
    pub fn uses_implicitly(self) -> bool {
        self > Self::First
    }
}
