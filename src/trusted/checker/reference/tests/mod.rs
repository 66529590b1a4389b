//! Models from TLA+ text, and a breadth-first search over the reference evaluator.

mod actions;
mod configurations;
mod departures;
mod expressions;
mod natives;
mod overrides;

use std::collections::BTreeSet;

use super::{Machine, Result, State, Value};
use fixtures::{load_text, on_workers};
use language::Refusal;
use language::model::Model;
use language::source::Source;

/// The root is `M`, with this body and the usual modules.
fn try_model(body: &str, config: &str, others: &[&str]) -> std::result::Result<Model, Refusal> {
    let imports = "EXTENDS Integers, Sequences, FiniteSets, Bags, TLC";
    let imports = if body.starts_with("EXTENDS") { "" } else { imports };
    let root = format!("---- MODULE M ----\n{imports}\n{body}\n====");
    Model::new(load_text(&[&[root.as_str()], others].concat()), Source::new("M.cfg", None, config))
}

fn model(body: &str, config: &str) -> Model {
    try_model(body, config, &[]).unwrap_or_else(|report| panic!("{:?}", report.diagnostics))
}

/// The value of the model's last assumption.
fn last_assumption(model: &Model) -> Result<Value> {
    Machine::new(model).evaluate(&model.assumptions.last().unwrap().expr, &[], &[])
}

fn show(state: &[Value]) -> String {
    Value::tuple(state.into()).to_string()
}

/// Every reachable state, whatever the constraints.
fn reachable(model: &Model) -> Result<BTreeSet<State>> {
    let machine = Machine::new(model);
    let (mut seen, mut pending) = (BTreeSet::new(), Vec::new());
    let add = |pending: &mut Vec<State>, state: &[Value]| {
        pending.push(state.to_vec());
        Ok(())
    };
    machine.initial_states(&mut |state| add(&mut pending, state))?;
    while let Some(state) = pending.pop() {
        if seen.insert(state.clone()) {
            machine.successors(&state, &mut |next| add(&mut pending, next))?;
        }
    }
    Ok(seen)
}
