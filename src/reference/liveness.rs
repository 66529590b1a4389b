//! Trusted. The ways in which a behavior can break a liveness property, as automata over steps.

use crate::language::expr::Expr;

/// A property holds if none of its cases accepts a behavior.
///
/// The product of a case with a state graph has a node for each state and automaton node. It starts
/// at each initial state with automaton node 0. It has an edge from `(s, q)` to `(t, r)` for each step
/// from `s` to `t`, be it within the constraints or a stutter, and each transition from `q` to `r`
/// whose guard holds of that step. The case accepts an infinite path that meets all its pairs.
#[derive(Debug, Default)]
pub(crate) struct Liveness {
    /// Closed predicates. One of at most state level is about the state that a step leaves.
    pub(crate) atoms: Vec<Expr>,
    pub(crate) cases: Vec<Case>,
}

#[derive(Debug)]
pub(crate) struct Case {
    /// An index into `Model::liveness_properties`.
    pub(crate) property: u32,
    /// The transitions out of each automaton node.
    pub(crate) nodes: Vec<Vec<Transition>>,
    pub(crate) pairs: Vec<Pair>,
}

#[derive(Debug)]
pub(crate) struct Transition {
    pub(crate) guard: Condition,
    pub(crate) target: u32,
    /// The eventualities that this transition puts off.
    pub(crate) postponed: Vec<u32>,
}

/// A Streett pair: a path meets it unless it has infinitely many requests and finitely many responses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pair {
    pub(crate) request: Condition,
    pub(crate) response: Condition,
}

/// A predicate on an edge of the product. Evaluate it from the left and only as far as needed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Condition {
    /// This atom has this truth value.
    Atom(u32, bool),
    /// The edge's transition does not put off this eventuality. Only in a response.
    Fulfils(u32),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}
