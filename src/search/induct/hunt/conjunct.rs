//! Untrusted. What the hunt needs to know of a conjunct, and that for the module's own.

use rustc_hash::FxHashSet;

use checker::reference::{Machine, Value};
use host::report::Report;
use language::expr::{Expr, Head, Kind, Operator};
use language::model::Model;
use language::spec::{Spec, SymbolId, SymbolKind};
use language::walk::each_node;
use prover::sample::Gauge;

pub trait Conjunct {
    fn reads(&self) -> Variables;
    /// Zero exactly where it holds, and infinite where the hunt is not to go.
    fn distance(&self, state: &[Value]) -> f32;
    /// Whether a step to this state counts as a counterexample.
    fn is_broken(&self, state: &[Value]) -> bool;
}

/// A set of variables, by their positions. Past 64, several share a bit, and so come together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variables(u64);

impl Variables {
    pub const NONE: Self = Self(0);
    pub(super) const ALL: Self = Self(u64::MAX);

    /// Those that `formula` mentions, through any definitions.
    pub(crate) fn read_by(model: &Model, formula: &Expr) -> Self {
        let (mut pending, mut seen, mut read) = (vec![formula], FxHashSet::default(), Vec::new());
        while let Some(expr) = pending.pop() {
            each_node(expr, &mut |node| match node.kind {
                Kind::Apply(Head::Symbol(symbol), _) => read.extend(model.variable_index(symbol)),
                Kind::Apply(Head::Definition(id), _) if seen.insert(id) => {
                    pending.extend(&model.spec[id].body);
                }
                _ => {}
            });
        }
        Self::from_iter(read)
    }

    pub(super) fn changed(state: &[Value], next: &[Value]) -> Self {
        (0..state.len()).filter(|&at| state[at] != next[at]).collect()
    }

    pub(super) fn meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The positions, in a state of `count` variables.
    pub fn below(self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).filter(move |&at| self.meet(Self::from_iter([at])))
    }

    /// Says in the report that these are the variables that matter to its counterexample.
    pub(crate) fn mark(self, model: &Model, report: &mut Report) {
        let name = |at: usize| &*model.spec[model.variables[at]].name;
        let names = Vec::from_iter(self.below(model.variables.len()).map(name));
        if !names.is_empty() {
            report.notes.push(format!("the variables that matter: {}", names.join(", ")));
        }
        report.details.insert("decisive", names.into());
    }
}

impl FromIterator<usize> for Variables {
    fn from_iter<I: IntoIterator<Item = usize>>(positions: I) -> Self {
        Self(positions.into_iter().fold(0, |bits, at| bits | 1 << (at % 64)))
    }
}

/// The `x` of a conjunct `x \in S` or `x \subseteq S`.
pub fn typed_variable(spec: &Spec, conjunct: &Expr) -> Option<SymbolId> {
    let Kind::Operator(Operator::In | Operator::Subseteq, sides) = &conjunct.kind else {
        return None;
    };
    let Kind::Apply(Head::Symbol(symbol), _) = sides[0].kind else { return None };
    let is_constant = sides[1].level == language::expr::Level::Constant;
    (is_constant && spec[symbol].kind == SymbolKind::Variable).then_some(symbol)
}

pub fn is_typing(spec: &Spec, conjunct: &Expr) -> bool {
    typed_variable(spec, conjunct).is_some()
}

/// A conjunct that the module states, which the reference evaluator judges.
pub struct Stated<'a> {
    machine: &'a Machine<'a>,
    formula: Expr,
    gauge: Gauge,
    reads: Variables,
    is_typing: bool,
}

impl<'a> Stated<'a> {
    pub fn all(machine: &'a Machine<'a>, formulas: &[Expr]) -> Vec<Self> {
        let one = |formula: &Expr| Self {
            machine,
            formula: formula.clone(),
            gauge: Gauge::new(machine, formula),
            reads: Variables::read_by(machine.model, formula),
            is_typing: is_typing(&machine.model.spec, formula),
        };
        formulas.iter().map(one).collect()
    }

    /// `None` if it cannot be evaluated.
    pub fn truth(&self, state: &[Value]) -> Option<bool> {
        match self.machine.evaluate(&self.formula, state, &[]) {
            Ok(Value::Boolean(truth)) => Some(truth),
            _ => None,
        }
    }

    pub(crate) fn listed(all: &[Self]) -> Vec<&dyn Conjunct> {
        all.iter().map(|one| one as &dyn Conjunct).collect()
    }
}

impl Conjunct for Stated<'_> {
    fn reads(&self) -> Variables {
        self.reads
    }

    fn distance(&self, state: &[Value]) -> f32 {
        match self.is_typing {
            true if self.gauge.holds(self.machine, state) => 0.0,
            true => f32::INFINITY,
            false => self.gauge.distance(self.machine, state),
        }
    }

    fn is_broken(&self, state: &[Value]) -> bool {
        self.truth(state) == Some(false)
    }
}
