//! Trusted. What a translated model came from.

use serde::{Deserialize, Serialize};

/// The content of the `origin` section. The files themselves are in the `original` sections.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// What was asked, in the original's words.
    pub question: String,
    pub queries: Vec<Query>,
}

/// An `INVARIANT` or a `PROPERTY` of the configuration that stands for a question of the original.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Query {
    pub formula: String,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The formula denies what is asked for, so its violation is `ok`. It must be the only one.
    Witness,
    /// The formula says that the original can move, so its violation is `deadlock`.
    Deadlock,
    /// The formula is a temporal property of the original, even if it is checked as an invariant.
    Property,
}
