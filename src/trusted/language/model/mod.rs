//! Trusted. What a specification and a configuration mean together.
//!
//! Constant values and overrides are applied here, once, so an evaluator sees a plain [`Spec`].

mod assumptions;
mod build;
mod constants;
mod encoding;
mod exposure;
mod names;
mod native;
mod order;
mod overrides;
mod premise;
mod reach;
pub mod rebuild;
mod recognise;
mod registers;
mod scope;
mod subscript;
mod survey;
mod temporal;

use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::assumptions::InstanceAssumption;
pub use self::encoding::encode_with;
pub use self::native::{Edges, Io, Native};
pub use self::premise::Premise;
pub use self::recognise::unrepeatable_use;
pub use self::registers::Run;
use super::expr::{Expr, Head, Kind, Operator};
use super::source::{SourceId, Span};
use super::spec::{DefinitionId, Spec, SymbolId};
use crate::Diagnostic;

type Outcome<T> = Result<T, Diagnostic>;

/// Every expression here is closed: it has no free local.
#[derive(Debug)]
pub struct Model {
    /// Its sources include the configuration. In every expression that the model reaches, a symbol
    /// is a variable, a shadow or a model value: each use of a constant or of an overridden
    /// definition has become a use of what replaces it, so definitions may be cyclic without being
    /// marked `recursive`. Levels allow for that, and whatever is not repeatable is at least of
    /// state level. So a closed expression of constant level may be evaluated once.
    pub spec: Spec,
    /// In order of declaration, which is the order of a state's values everywhere.
    pub variables: Vec<SymbolId>,
    variable_indices: FxHashMap<SymbolId, usize>,
    /// In canonical order, which is also ascending. One whose name starts like `p_` has the type `p`.
    pub model_values: Vec<SymbolId>,
    /// Takes precedence over a definition's body. Every definition without a body is here.
    pub natives: FxHashMap<DefinitionId, Native>,
    /// `:>` and `@@`, whether or not the specification imports them.
    pub pair: DefinitionId,
    pub merge: DefinitionId,
    /// The definitions without parameters that are constant but for an override or an operator that is
    /// not repeatable.
    pub varying_constants: Vec<DefinitionId>,
    /// The order of strings: those listed here by their number, then all others by their bytes.
    pub string_ranks: FxHashMap<Arc<str>, u32>,
    pub assumptions: Vec<Formula>,
    pub instance_assumptions: Vec<InstanceAssumption>,
    /// Absent when the model has only assumptions.
    pub behavior: Option<Behavior>,
    /// The `INVARIANT`s, then each `[]P` of a `PROPERTY`.
    pub invariants: Vec<Formula>,
    /// The state predicates that a `PROPERTY` asserts of the initial states.
    pub initial_properties: Vec<Formula>,
    /// The `[A]_v` of each `[][A]_v` of a `PROPERTY`, under any `\A` around it.
    pub step_properties: Vec<Formula>,
    /// The other conjuncts of the `PROPERTY`s. With any, there is no `symmetry`.
    pub liveness_properties: Vec<Formula>,
    pub constraints: Vec<Formula>,
    pub action_constraints: Vec<Formula>,
    /// A constant set of permutations of model values, which generate the group.
    pub symmetry: Option<Formula>,
    pub view: Option<Formula>,
    pub alias: Option<Formula>,
    pub postconditions: Vec<Formula>,
    /// The state predicates and actions of `_POSSIBLE`. Each must hold somewhere within the constraints.
    pub possibilities: Vec<Formula>,
    pub check_deadlock: bool,
    pub config: SourceId,
    /// What is claimed, in TLA+.
    pub claims: Vec<String>,
    /// What narrows the claim.
    pub premises: Vec<Premise>,
    /// What narrows it too, and is derived afresh at each recheck.
    pub caveats: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    pub run: Run,
}

/// `Init /\ [][Next]_v /\ Fairness`. As in TLC, the subscript plays no part, so a variable that it omits
/// is a caveat.
#[derive(Debug)]
pub struct Behavior {
    pub init: Expr,
    pub next: Expr,
    /// Every other temporal conjunct.
    pub fairness: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Formula {
    /// As the configuration spells it. An assumption without a name is called by its position.
    pub name: Arc<str>,
    /// Where it is defined.
    pub span: Span,
    pub expr: Expr,
}

impl Model {
    /// The error for a name in a configuration that the root module does not define.
    pub fn unknown_name(spec: &Spec, name: &super::config::Name) -> Option<Diagnostic> {
        names::look_up(spec, spec.root, name).err()
    }

    pub fn variable_index(&self, symbol: SymbolId) -> Option<usize> {
        self.variable_indices.get(&symbol).copied()
    }

    pub fn model_value_index(&self, symbol: SymbolId) -> Option<usize> {
        self.model_values.binary_search(&symbol).ok()
    }

    /// The positions of the variables in `expr`, if it is nothing but variables in nested tuples.
    pub fn variables_of(&self, expr: &Expr) -> Option<Vec<usize>> {
        let mut positions = Vec::new();
        let mut pending = vec![expr];
        // Overrides can make definitions cyclic.
        for _ in 0..(1 << 12) + 2 * self.variables.len() {
            match pending.pop().map(|expr| &expr.kind) {
                None => return Some(positions),
                Some(Kind::Operator(Operator::Tuple, items)) => pending.extend(items.iter().rev()),
                Some(Kind::Apply(Head::Symbol(symbol), _)) => {
                    positions.push(self.variable_index(*symbol)?);
                }
                Some(Kind::Apply(Head::Definition(id), arguments)) if arguments.is_empty() => {
                    pending.push(self.spec[*id].body.as_ref()?);
                }
                Some(_) => break,
            }
        }
        None
    }
}
