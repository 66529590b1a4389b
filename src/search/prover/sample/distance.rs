//! Untrusted. How far a state is from satisfying a predicate, to guide a local search.
//!
//! A false atom is at distance 1. Distances add up under `/\` and `\A`. Under `\/` and `\E` they
//! combine like resistances in parallel, so progress on any one alternative shows.

use std::cell::Cell;

use crate::tuning::sampling;
use checker::reference::{Machine, Value};
use language::expr::{Binder, Expr, Kind, Operator};
use language::model::rebuild::{build, unfold};

pub struct Gauge {
    predicate: Expr,
    /// Its value is a tree: an atom's truth, or whether all parts are needed and a function of them.
    tree: Expr,
}

impl Gauge {
    pub fn new(machine: &Machine, predicate: &Expr) -> Self {
        Self::within(machine, predicate, &Cell::new(sampling::PARTS))
    }

    /// `parts` counts down what several gauges may look into.
    pub(super) fn within(machine: &Machine, predicate: &Expr, parts: &Cell<u32>) -> Self {
        Self {
            predicate: predicate.clone(),
            tree: tree(machine, predicate, true, sampling::DISTANCE_DEPTH, parts),
        }
    }

    pub fn holds(&self, machine: &Machine, state: &[Value]) -> bool {
        matches!(machine.evaluate(&self.predicate, state, &[]), Ok(Value::Boolean(true)))
    }

    /// Zero exactly when the predicate holds.
    pub fn distance(&self, machine: &Machine, state: &[Value]) -> f32 {
        if self.holds(machine, state) {
            return 0.0;
        }
        let graded = machine.evaluate(&self.tree, state, &[]).ok().and_then(|tree| fold(&tree));
        graded.filter(|distance| distance.is_normal()).unwrap_or(1.0)
    }
}

/// `left` counts down the parts that may yet be looked into.
fn tree(machine: &Machine, formula: &Expr, wanted: bool, depth: u32, left: &Cell<u32>) -> Expr {
    left.set(left.get().saturating_sub(1));
    let node = |kind| build(kind, formula.span, formula.level);
    let operator = |operator, operands| node(Kind::Operator(operator, operands));
    let branch = |all, parts| operator(Operator::Tuple, vec![node(Kind::Boolean(all)), parts]);
    let atom = || match wanted {
        true => formula.clone(),
        false => operator(Operator::Not, vec![formula.clone()]),
    };
    let part = |part: &Expr, wanted| tree(machine, part, wanted, depth - 1, left);
    match &formula.kind {
        _ if depth == 0 || left.get() == 0 => atom(),
        Kind::Operator(Operator::Not, operands) => part(&operands[0], !wanted),
        Kind::Operator(junction @ (Operator::And | Operator::Or), operands) => {
            let parts = operands.iter().map(|operand| part(operand, wanted)).collect();
            branch((*junction == Operator::And) == wanted, operator(Operator::Tuple, parts))
        }
        // The conclusion may have a value only where the premise holds.
        Kind::Operator(Operator::Implies, sides) => {
            let parts = vec![part(&sides[0], !wanted), part(&sides[1], wanted)];
            let both = branch(!wanted, operator(Operator::Tuple, parts.clone()));
            operator(Operator::If, vec![sides[0].clone(), both, parts[0].clone()])
        }
        Kind::Binder(binder @ (Binder::Forall | Binder::Exists), bounds, body) => {
            let parts = node(Kind::Binder(Binder::Function, bounds.clone(), part(body, wanted)));
            branch((*binder == Binder::Forall) == wanted, parts)
        }
        _ => unfold(&machine.model.spec, formula).map_or_else(atom, |body| part(&body, wanted)),
    }
}

fn fold(tree: &Value) -> Option<f32> {
    if let Value::Boolean(holds) = tree {
        return Some(if *holds { 0.0 } else { 1.0 });
    }
    let [Value::Boolean(all), parts] = tree.as_sequence()? else { return None };
    let distances = parts.as_function()?.results().iter().map(fold);
    match all {
        true => distances.sum(),
        false if distances.len() == 0 => Some(1.0),
        false => distances.map(|part| part.map(f32::recip)).sum::<Option<f32>>().map(f32::recip),
    }
}
