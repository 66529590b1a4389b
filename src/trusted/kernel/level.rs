//! Trusted. What a value may depend on.

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize,
)]
pub enum Level {
    Constant,
    State,
    Action,
    Temporal,
}

impl Level {
    /// An expression of this level, in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Level::Constant => "a constant",
            Level::State => "a state function",
            Level::Action => "an action",
            Level::Temporal => "a temporal formula",
        }
    }
}
