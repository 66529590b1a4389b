//! Trusted. The claim and the evidence of a certificate about a model, as plain data.

mod recheck;
mod report;
mod rows;
mod sections;
mod vacuity;
#[cfg(feature = "search")]
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use self::recheck::recheck;
pub(crate) use self::report::report;
pub(crate) use self::rows::{CHUNK_ROWS, Rows};
pub(crate) use self::vacuity::instance_warnings;
#[cfg(feature = "search")]
pub(crate) use self::{recheck::describe, sections::certify};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ModelClaim {
    /// Must be those that the sources and the configuration give: `Model::premises`.
    pub(crate) premises: Vec<Premise>,
    pub(crate) finding: Finding,
}

/// Something that narrows a claim, or that it takes on trust. Each holds the configuration's words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Premise {
    Constant(String),
    Override(String),
    Constraint(String),
    ActionConstraint(String),
    Symmetry(String),
    View(String),
    DeadlockAllowed,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Finding {
    /// Everything that the configuration asks for. The evidence is a state set, unless the model has
    /// only assumptions.
    Holds,
    /// The evidence has a trace for each, in order. That of an assumption or a postcondition is empty.
    Violated(Vec<Violation>),
    /// A simulation found nothing, or the search met an operator that is not repeatable.
    Inconclusive,
}

/// Each number indexes the list of that name in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Violation {
    Assumption(u32),
    /// In the last state.
    Invariant(u32),
    /// In the only state.
    InitialProperty(u32),
    /// On the last step.
    StepProperty(u32),
    /// On the lasso.
    LivenessProperty(u32),
    /// The last state is within the constraints and has no successor.
    Deadlock,
    Postcondition(u32),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ModelEvidence {
    pub(crate) values: ValueTable,
    pub(crate) states: Option<StateSet>,
    pub(crate) traces: Vec<Trace>,
}

/// Distinct values, numbered from 0: `FALSE`, `TRUE`, the integers, the strings, the model values,
/// then the rows of each group.
///
/// Any order is accepted. For a digest that does not depend on the search, a writer lists only the
/// values that it needs, sorts the atoms, sorts groups by height and then shape, and sorts the rows
/// of each. An atom has height 0; any other value is one higher than its highest part, and the
/// domain is a part of a function.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ValueTable {
    pub(crate) integers: Vec<i64>,
    pub(crate) strings: Vec<String>,
    /// Indices into `Model::model_values`.
    pub(crate) model_values: Vec<u32>,
    pub(crate) groups: Vec<Group>,
}

/// Values of one shape. Each row lists the numbers of a value's parts, all from before the group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Group {
    pub(crate) shape: Shape,
    pub(crate) rows: Rows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Shape {
    /// A row has the elements, in canonical order.
    Set { size: u32 },
    /// A row has the results, in the canonical order of the domain. Tuples and records are functions.
    Function { domain: u32 },
}

/// Distinct states within the constraints, which include the initial ones and are closed under steps.
///
/// Under `SYMMETRY`, any one member stands for its orbit. Under `VIEW`, a state stands for all with
/// its view, and must itself be an initial state or a successor of a stored state of smaller depth.
/// With both, the same holds up to a permutation.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StateSet {
    /// The variable in each column of `rows`. Rows compress best when sorted.
    pub(crate) columns: Vec<u32>,
    /// The numbers of each state's values.
    pub(crate) rows: Rows,
    /// Under `VIEW`: one column, with the depth of each state.
    pub(crate) depths: Option<Rows>,
    /// One for each of `Liveness::cases`.
    pub(crate) ranks: Vec<Ranks>,
}

/// Shows that the product of the states with one case's automaton has no path that meets every pair.
///
/// A product node has a *measure*: a list of levels, each a rank from 1 up and the index of a pair.
/// Take an edge, and the first level of both ends. The edge passes if (rank, pair) falls, in
/// lexicographic order. If they are equal, it must not be a response of that pair; then it passes if
/// it is a request, and otherwise the next level decides. An edge that runs out of levels fails.
///
/// So: find the components; give each a pair to which none of its edges responds; drop that pair's
/// requests from it and repeat within it for the next level. Small, often equal ranks compress best.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ranks {
    /// The length to which measures are padded with (0, 0).
    pub(crate) levels: u32,
    /// A row for each state: for each automaton node, for each level, the rank and the pair. A product
    /// node whose first rank is 0 has no measure, and must be neither initial nor an edge's target.
    pub(crate) rows: Rows,
}

/// Real states, not representatives: each follows from the one before by `Next`, or repeats it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Trace {
    /// The numbers of each state's values, in the order of `Model::variables`.
    pub(crate) states: Vec<Vec<u32>>,
    /// For a lasso, the state that follows the last. If that is the last, it stutters for ever.
    pub(crate) back_to: Option<u32>,
}
