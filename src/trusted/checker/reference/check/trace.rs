//! Trusted. Checks that a trace or a lasso is a behavior of the model, and breaks what it is said to.

use super::{depths, require, unfounded};
use crate::reference::error::Result;
use crate::reference::scope::{Scope, Slots, World};
use crate::reference::sets::all;
use crate::reference::temporal::{Temporal, Translator};
use crate::reference::{Machine, State};
use format::model::Violation;
use language::expr::Level;
use language::model::Formula;

pub(crate) fn check_trace(
    machine: &Machine,
    violation: Violation,
    states: &[State],
    back_to: Option<u32>,
) -> Result<()> {
    let model = machine.model;
    machine.set_queue(None);
    let states: Vec<_> = states.iter().map(|state| Slots::of(state.iter().cloned())).collect();
    let is_lasso = matches!(violation, Violation::LivenessProperty(_));
    require(back_to.is_some() == is_lasso, "only a liveness property is broken by a lasso")?;
    let formula = violation.formula(model);
    let is_false = |world: World| {
        let formula = formula.ok_or_else(|| unfounded("the model has no such property"))?;
        require(!machine.holds(&machine.code(&formula.expr), &world)?, "the property is not broken")
    };
    if let Violation::Assumption(_) | Violation::Postcondition(_) = violation {
        require(states.is_empty(), "a constant formula needs no trace")?;
        return is_false(World::state(&machine.nowhere));
    }

    let closing = back_to.map(|index| close(machine, &states, index as usize)).transpose()?;
    let path: Vec<_> = states.iter().chain(&closing).collect();
    check_path(machine, &path, is_lasso || violation == Violation::Deadlock)?;
    machine.set_level(states.len() as u64);
    match (violation, &states[..]) {
        (Violation::Invariant(_), [.., last]) | (Violation::InitialProperty(_), [last]) => {
            is_false(World::state(last))
        }
        (Violation::StepProperty(_), [.., before, last]) => {
            machine.set_level(states.len() as u64 - 1);
            is_false(World::step(before, last))
        }
        (Violation::Deadlock, [.., last]) if model.check_deadlock => {
            let next = machine.code(&model.behavior.as_ref().expect("the path was checked").next);
            machine.each_successor(&next, last, &mut |_| {
                Err(unfounded("the last state has a successor"))
            })
        }
        (Violation::LivenessProperty(_), _) => {
            let property = formula.ok_or_else(|| unfounded("the model has no such property"))?;
            check_lasso(machine, property, &path, back_to.unwrap_or_default() as usize)
        }
        _ => Err(unfounded("the trace does not fit what it is said to break")),
    }
}

/// A behavior within the constraints, whose last state or last step satisfies the formula.
pub(crate) fn check_witness(machine: &Machine, formula: &Formula, states: &[State]) -> Result<()> {
    machine.set_queue(None);
    let states: Vec<_> = states.iter().map(|state| Slots::of(state.iter().cloned())).collect();
    check_path(machine, &Vec::from_iter(&states), true)?;
    let holds = |expr, world: &World| machine.holds(&machine.code(expr), world);
    let is_met = match (&states[..], &machine.model.behavior) {
        ([.., last], _) if formula.expr.level < Level::Action => {
            machine.set_level(states.len() as u64);
            holds(&formula.expr, &World::state(last))?
        }
        // A path may stutter anywhere, but this must be a step of the next-state action.
        ([.., before, last], Some(behavior)) => {
            let step = World::step(before, last);
            machine.set_level(states.len() as u64 - 1);
            machine.is_satisfied(
                &machine.code(&behavior.next),
                &Scope::root(),
                Some(before),
                last,
            )? && all(&machine.model.action_constraints, |it| holds(&it.expr, &step))?
                && holds(&formula.expr, &step)?
        }
        _ => false,
    };
    require(is_met, &format!("the trace is no witness of `{}`", formula.name))
}

/// The state that follows the last one of a lasso. Under `VIEW`, when the state `back_to` does not,
/// it is the first successor with the same view.
fn close(machine: &Machine, states: &[Slots], back_to: usize) -> Result<Slots> {
    let target = states.get(back_to).ok_or_else(|| unfounded("the lasso does not close"))?.to_vec();
    let last = states[states.len() - 1].to_vec();
    let mut alike = Vec::new();
    if let Some(view) = machine.model.view.as_ref().filter(|_| last != target) {
        let wanted = machine.evaluate(&view.expr, &target, &[])?;
        machine.successors(&last, &mut |next| {
            if machine.evaluate(&view.expr, next, &[])? == wanted {
                alike.push(next.to_vec());
            }
            Ok(())
        })?;
    }
    let is_exact = alike.is_empty() || alike.contains(&target);
    Ok(Slots::of(if is_exact { target } else { alike.swap_remove(0) }))
}

/// Unless `is_confined`, the last state and the last step may break the constraints.
fn check_path(machine: &Machine, path: &[&Slots], is_confined: bool) -> Result<()> {
    let model = machine.model;
    let behavior = model.behavior.as_ref().filter(|_| !path.is_empty());
    let behavior = behavior.ok_or_else(|| unfounded("there is no behavior"))?;
    let hold = |formulas: &[Formula], world: World| {
        all(formulas, |formula| machine.holds(&machine.code(&formula.expr), &world))
    };
    for (index, &state) in path.iter().enumerate() {
        machine.heed()?;
        let before = index.checked_sub(1).map(|before| path[before]);
        if before.is_some_and(|before| before.to_vec() == state.to_vec()) {
            continue;
        }
        let (formula, why) = match before {
            None => (&behavior.init, "is not initial"),
            Some(_) => (&behavior.next, "does not follow from the one before"),
        };
        let fails = |why| Err(unfounded(format!("state {} of the trace {why}", index + 1)));
        machine.set_level(index as u64);
        if !machine.is_satisfied(&machine.code(formula), &Scope::root(), before, state)? {
            return fails(why);
        }
        if is_confined || index + 1 < path.len() {
            let step = before.map(|before| World::step(before, state));
            let is_allowed = step.map_or(Ok(true), |step| hold(&model.action_constraints, step))?;
            machine.set_level(index as u64 + 1);
            if !is_allowed || !hold(&model.constraints, World::state(state))? {
                return fails("is outside the constraints");
            }
        }
    }
    Ok(())
}

/// By the meaning of the temporal operators, with no automaton. `path` ends with the closing state.
fn check_lasso(
    machine: &Machine,
    property: &Formula,
    path: &[&Slots],
    back_to: usize,
) -> Result<()> {
    let mut translator = Translator { machine, atoms: Vec::new() };
    let (fairness, property) = (translator.fairness()?, translator.translate(&property.expr)?);
    // A state on a loop has no one place in the behavior.
    if machine.model.reads_depths() {
        machine.level.set(None);
    }
    let mut queues = vec![None; path.len()];
    if machine.model.reads_depths() && machine.model.reads_counts() {
        let known = depths::queues(machine.model, path.len())?;
        for (queue, state) in queues.iter_mut().zip(path) {
            *queue = known.get(&depths::identity(machine, &state.to_vec())?).copied();
        }
    }
    // No condition stands under a negation. So a formula that is true when those without a value are
    // taken to be false is true whatever they are.
    let is_true = |formula: Temporal| {
        let truths = formula.along(path.len() - 1, back_to, &mut |condition, step| {
            machine.heed()?;
            let world = World::step(path[step], path[step + 1]);
            machine.set_queue(queues[step]);
            let holds = condition.holds(&[], &mut |atom| {
                machine.holds(&machine.code(&translator.atoms[atom as usize]), &world)
            });
            holds.or_else(|error| if error.is_fatal() { Err(error) } else { Ok(false) })
        });
        truths.map(|truths| truths[0])
    };
    require(is_true(fairness)?, "the lasso is not fair")?;
    require(is_true(property.negated())?, "the lasso does not break the property")
}
