//! Trusted. What a translated model came from, and what its finding means there.

use serde::{Deserialize, Serialize};

/// An `INVARIANT` or a `PROPERTY` of the configuration that stands for a question of the original.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Query {
    pub(crate) formula: String,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    /// The formula denies what is asked for, so its violation is `ok`.
    Witness,
    /// The formula says that the original can move, so its violation is `deadlock`.
    Deadlock,
    /// The formula is a temporal property of the original, even if it is checked as an invariant.
    Property,
}
