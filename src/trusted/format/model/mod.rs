//! Trusted. The claim and the evidence of a certificate about a model, as plain data.

mod rows;
mod sections;

use serde::{Deserialize, Serialize};

pub use self::rows::{CHUNK_ROWS, Rows, decode_chunk};
pub use self::sections::{Browser, Shelf};
use language::model::{Formula, Model, Premise};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelClaim {
    /// Must be those that the sources and the configuration give: `Model::premises`.
    pub premises: Vec<Premise>,
    pub finding: Finding,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    /// Everything that the configuration asks for. The evidence is a state set, unless the model has
    /// only assumptions, and a trace for each of `Model::possibilities`.
    Holds,
    /// The evidence has a trace for each, in order. That of an assumption, a postcondition or a
    /// possibility is empty.
    Violated(Vec<Violation>),
    /// A simulation found nothing, or the search met an operator that is not repeatable.
    Inconclusive,
}

/// Each number indexes the list of that name in the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Violation {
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
    /// No state, or no step, of a state set satisfies it.
    Possible(u32),
}

impl Violation {
    pub fn formula(self, model: &Model) -> Option<&Formula> {
        let (formulas, index) = match self {
            Self::Assumption(index) => (&model.assumptions, index),
            Self::Invariant(index) => (&model.invariants, index),
            Self::InitialProperty(index) => (&model.initial_properties, index),
            Self::StepProperty(index) => (&model.step_properties, index),
            Self::LivenessProperty(index) => (&model.liveness_properties, index),
            Self::Postcondition(index) => (&model.postconditions, index),
            Self::Possible(index) => (&model.possibilities, index),
            Self::Deadlock => return None,
        };
        formulas.get(index as usize)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ModelEvidence {
    pub values: ValueTable,
    pub states: Option<StateSet>,
    pub traces: Vec<Trace>,
}

/// Distinct values, numbered from 0: `FALSE`, `TRUE`, the integers, the strings, the model values,
/// then the rows of each group.
///
/// Any order is accepted. For a digest that does not depend on the search, a writer lists only the
/// values that it needs, sorts the atoms, sorts groups by height and then shape, and sorts the rows
/// of each. An atom has height 0; any other value is one higher than its highest part, and the
/// domain is a part of a function.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ValueTable {
    pub integers: Vec<i64>,
    pub strings: Vec<String>,
    /// Indices into `Model::model_values`.
    pub model_values: Vec<u32>,
    pub groups: Vec<Group>,
}

/// Values of one shape. Each row lists the numbers of a value's parts, all from before the group.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Group {
    pub shape: Shape,
    pub rows: Rows,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Shape {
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
pub struct StateSet {
    /// The variable in each column of `rows`. Rows compress best when sorted.
    pub columns: Vec<u32>,
    /// The numbers of each state's values.
    pub rows: Rows,
    /// Under `VIEW`: one column, with the depth of each state.
    pub depths: Option<Rows>,
    /// One for each of `Liveness::cases`.
    pub ranks: Vec<Ranks>,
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
pub struct Ranks {
    /// The length to which measures are padded with (0, 0).
    pub levels: u32,
    /// A row for each state: for each automaton node, for each level, the rank and the pair. A product
    /// node whose first rank is 0 has no measure, and must be neither initial nor an edge's target.
    pub rows: Rows,
}

/// Real states, not representatives: each follows from the one before by `Next`, or repeats it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Trace {
    /// The numbers of each state's values, in the order of `Model::variables`.
    pub states: Vec<Vec<u32>>,
    /// For a lasso, the state that follows the last. If that is the last, it stutters for ever.
    pub back_to: Option<u32>,
}
