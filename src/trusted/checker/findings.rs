//! Trusted. What a report says about steps, theorems and behaviours.

use serde::{Serialize, Serializer};

use crate::Value;
use format::Digest;
use language::proof::FactKind;
use language::source::Span;

/// A step that needs proof, at the position of its `BY`, `OBVIOUS`, `OMITTED` or keyword.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    pub module: String,
    pub line: u32,
    pub column: u32,
    pub status: StepStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum StepStatus {
    Proved,
    Failed,
    Omitted,
    Missing,
}

/// A theorem of the root module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Theorem {
    /// `line 12` for a theorem without a name.
    pub name: String,
    pub status: TheoremStatus,
    /// The hash of the resolved statement with its module's assumptions. Linking matches by it.
    pub statement: Digest,
    /// Also what the theorems of the same module that it uses take on trust.
    pub assumes: Vec<Assumed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TheoremStatus {
    Proved,
    Incomplete,
}

/// A fact that a theorem uses without proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assumed {
    /// The module whose text states it.
    pub module: String,
    /// `line 12` for a fact without a name.
    pub name: String,
    pub kind: FactKind,
    /// As for [`Theorem::statement`]; of the original, when an instance copied the fact.
    pub statement: Digest,
    /// A constant `ASSUME`, which is a hypothesis of the claim and not a matter of trust.
    pub hypothesis: bool,
    /// The digest of the text of the file that states it.
    pub source: Digest,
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
#[non_exhaustive]
pub struct Trace {
    pub states: Vec<TraceState>,
    /// The index of the state that follows the last one. The last one's own means stuttering.
    pub loops_to: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TraceState {
    /// The action that led here, such as `Send(1)`; absent for the initial state.
    pub action: Option<String>,
    /// The same, for a program.
    #[doc(hidden)]
    #[serde(skip)]
    pub call: Option<Call>,
    /// Each variable with its value, or each field of the `ALIAS`.
    #[serde(serialize_with = "as_map")]
    pub variables: Vec<(String, Value)>,
}

/// The use of a definition by which a step is taken.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Call {
    pub name: String,
    /// Absent for one that is an action, or has no value.
    pub arguments: Vec<Option<Value>>,
    /// The disjunct that holds of the step, if one does.
    pub span: Option<Span>,
}

fn as_map<S: Serializer>(pairs: &[(String, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value.to_string())))
}
