//! Trusted. The claim of a certificate of `induct`.

use serde::{Deserialize, Serialize};

/// The content of the `InductionClaim` section.
#[derive(Clone, Serialize, Deserialize)]
pub struct Claim {
    pub invariants: Vec<String>,
    pub implied: Vec<String>,
    /// With a flaw, the evidence is one trace. Without, it is a derivation for each obligation.
    pub flaw: Option<Flaw>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flaw {
    /// An initial state breaks the invariant.
    Initial,
    /// A step leads from a state that satisfies the invariant to one that does not.
    Step,
    /// A state satisfies the invariant, and not an implied formula.
    Implied,
}
