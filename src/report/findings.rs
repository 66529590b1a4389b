//! Trusted. What a report says about steps, theorems and behaviours.

use serde::{Serialize, Serializer};

use super::Digest;
use crate::language::proof::FactKind;

/// A step that needs proof, at the position of its `BY`, `OBVIOUS`, `OMITTED` or keyword.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Step {
    pub(crate) module: String,
    pub(crate) line: u32,
    pub(crate) column: u32,
    pub(crate) status: StepStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StepStatus {
    Proved,
    Failed,
    Omitted,
    Missing,
}

/// A theorem of the root module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Theorem {
    /// `line 12` for a theorem without a name.
    pub(crate) name: String,
    pub(crate) status: TheoremStatus,
    /// The hash of the resolved statement with its module's assumptions. Linking matches by it.
    pub(crate) statement: Digest,
    /// Also what the theorems of the same module that it uses take on trust.
    pub(crate) assumes: Vec<Assumed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TheoremStatus {
    Proved,
    Incomplete,
}

/// A fact that a theorem uses without proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Assumed {
    /// The module whose text states it.
    pub(crate) module: String,
    /// `line 12` for a fact without a name.
    pub(crate) name: String,
    pub(crate) kind: FactKind,
    /// As for [`Theorem::statement`]; of the original, when an instance copied the fact.
    pub(crate) statement: Digest,
    /// A constant `ASSUME`, which is a hypothesis of the claim and not a matter of trust.
    pub(crate) hypothesis: bool,
    /// The digest of the text of the file that states it.
    pub(crate) source: Digest,
}

impl std::fmt::Display for Assumed {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}!{}", self.module, self.name)
    }
}

impl Serialize for Assumed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A finite behaviour, or a lasso.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Trace {
    pub(crate) states: Vec<TraceState>,
    /// The index of the state that follows the last one. The last one's own means stuttering.
    pub(crate) loops_to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct TraceState {
    /// The action that led here, such as `Send(1)`; absent for the initial state.
    pub(crate) action: Option<String>,
    /// Each variable with its value in TLA+.
    #[serde(serialize_with = "as_map")]
    pub(crate) variables: Vec<(String, String)>,
}

fn as_map<S: Serializer>(pairs: &[(String, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
