//! Trusted. The outcome of a run, and its exit status.

use std::fmt;

use serde::{Serialize, Serializer};

/// The outcome of a run. From 10 upward the exit statuses follow TLC's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// Everything asked for holds.
    Ok,
    /// A step is unproved, omitted or has no proof, or only a part was checked.
    Incomplete,
    /// Wrong usage, or nothing to check.
    Usage,
    /// The certificate is damaged, stale, or does not establish its claim.
    Rejected,
    /// An `ASSUME` or a `POSTCONDITION` is false.
    Assumption,
    /// A reachable state has no successor.
    Deadlock,
    /// An invariant fails.
    Safety,
    /// An invariant has a counterexample to induction.
    NotInductive,
    /// A `PROPERTY` fails.
    Property,
    /// An `E<>` query has no witness.
    Unreachable,
    /// An `Assert` fails.
    AssertFailed,
    /// An expression cannot be evaluated.
    Error,
    /// A module is wrong or unsupported.
    InvalidModule,
    /// A configuration is wrong or unsupported.
    InvalidConfig,
    /// A stated limit was reached.
    Limit,
    /// A file cannot be read or written.
    Io,
}

impl Verdict {
    fn row(self) -> (u8, &'static str) {
        match self {
            Self::Ok => (0, "ok"),
            Self::Incomplete => (1, "incomplete"),
            Self::Usage => (2, "usage"),
            Self::Rejected => (3, "rejected"),
            Self::Assumption => (10, "assumption"),
            Self::Deadlock => (11, "deadlock"),
            Self::Safety => (12, "safety"),
            Self::NotInductive => (12, "not-inductive"),
            Self::Property => (13, "property"),
            Self::Unreachable => (13, "unreachable"),
            Self::AssertFailed => (14, "error"),
            Self::Error => (75, "error"),
            Self::InvalidModule => (150, "invalid"),
            Self::InvalidConfig => (151, "invalid"),
            Self::Limit => (152, "limit"),
            Self::Io => (153, "io"),
        }
    }

    /// The exit status of a command that ends with this verdict.
    pub fn status(self) -> u8 {
        self.row().0
    }

    /// Its name in reports. Some verdicts share a name and differ in status.
    pub fn name(self) -> &'static str {
        self.row().1
    }

    /// The verdict on two inputs together: the higher status, but `Rejected` over all.
    pub fn and(self, other: Self) -> Self {
        std::cmp::max_by_key(self, other, |verdict| (*verdict == Self::Rejected, verdict.status()))
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
