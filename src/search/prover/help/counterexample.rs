//! Untrusted. Small values that satisfy the usable facts of a step, and not its goal.
//!
//! The obligation is written out as a model of its own, in which every symbol is a variable, so that
//! it is the reference evaluator that finds the facts true and the goal false.

use std::fmt::Write;

use rustc_hash::FxHashSet;

use crate::interrupt;
use crate::sample::{Sampler, frugal};
use crate::shape::subterms_where;
use crate::tuning::cap;
use checker::obligation::{Hypothesis, Label, Obligation, Outline};
use checker::reference::Value;
use kernel::{Op, Role, Term, Terms};
use language::expr::Level;
use language::model::Model;
use language::proof::FactKind;
use language::source::Source;
use language::spec::Spec;
use language::{Diagnostic, Library};
use notation::formula::Printer;

/// Each symbol with its value in TLA+, and then each variable that changes, primed.
pub fn counterexample(
    spec: &Spec,
    outline: &Outline,
    obligation: &Obligation,
    moves: u32,
    fuel: u64,
) -> Option<Vec<(String, String)>> {
    let terms = &outline.terms;
    // A theorem holds whatever the values, and may well be too general to evaluate.
    let is_theorem = |fact: &Hypothesis| matches!(fact.name, Some(Label::Fact(id)) if spec[id].kind == FactKind::Theorem && spec[id].span == fact.formula.span);
    let facts = obligation
        .hypotheses
        .iter()
        .filter(|fact| !is_theorem(fact))
        .map(|fact| fact.formula.term.ok());
    let mut facts = facts.collect::<Option<Vec<Term>>>()?;
    let mut goal = obligation.goal.term.ok()?;
    while let (Op::Implies, &[premise, conclusion]) = (terms.op(goal), terms.arguments(goal)) {
        facts.push(premise);
        goal = conclusion;
    }
    let (text, symbols) = module(spec, outline, &facts, goal)?;
    let loaded = language::load(Source::new("Step.tla", None, &text), &Alone).spec?;
    let monitor = interrupt::monitor().unwrap_or_else(|| spec.monitor.clone());
    let loaded = Spec { monitor, ..loaded };
    let config = Source::new("Step.cfg", None, "INIT Facts NEXT Steps ACTION_CONSTRAINT Goal");
    let model = Model::new(loaded, config).ok()?;
    let (machine, behavior) = (frugal(&model, fuel), model.behavior.as_ref()?);
    let is_false = |state: &[Value], next: &[Value]| {
        matches!(
            machine.evaluate(&model.action_constraints[0].expr, state, next),
            Ok(Value::Boolean(false))
        )
    };
    let mut sampler = Sampler::new(&machine, std::slice::from_ref(&behavior.init));
    let (state, next) = sampler.find(moves, &mut |sampler, state| {
        sampler
            .successors(state)
            .into_iter()
            .find(|next| is_false(state, next))
            .map(|next| (state.to_vec(), next))
    })?;
    let label = |index: &u32| terms.names[*index as usize].label.to_string();
    let now = symbols.iter().zip(&state).map(|(index, value)| (label(index), value.to_string()));
    let changed = symbols.iter().zip(state.iter().zip(&next)).filter(|(_, (old, new))| old != new);
    Some(
        now.chain(changed.map(|(index, (_, value))| (label(index) + "'", value.to_string())))
            .collect(),
    )
}

struct Alone;

impl Library for Alone {
    fn beside(&self, _: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(None)
    }

    fn elsewhere(&self, _: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(None)
    }
}

/// The text of the module, and the names that its variables stand for.
fn module(
    spec: &Spec,
    outline: &Outline,
    facts: &[Term],
    goal: Term,
) -> Option<(String, Vec<u32>)> {
    let terms = &outline.terms;
    let is_built_in =
        |index: u32| outline.definitions.get(&index).is_some_and(|&id| spec[id].built_in);
    let (mut names, mut pending) = (Vec::new(), [facts, &[goal]].concat());
    let (mut named, mut seen) = (FxHashSet::default(), FxHashSet::default());
    while let Some(formula) = pending.pop() {
        let new = subterms_where(terms, [formula], |term| !seen.contains(&term));
        seen.extend(new.iter().copied());
        if seen.len() > cap::STEP_TEXT {
            return None;
        }
        for term in new {
            match terms.op(term) {
                // A recursive definition has no body to write out.
                Op::Name { index, .. }
                    if matches!(terms.names[index as usize].role, Role::Cyclic { .. }) =>
                {
                    return None;
                }
                Op::Name { index, .. } if !is_built_in(index) && named.insert(index) => {
                    names.push(index);
                    pending.extend(terms.names[index as usize].body);
                }
                // Under these, the constants would no longer be constant.
                op if op.is_modal() && op != Op::Prime => return None,
                _ => {}
            }
        }
    }
    names.sort_unstable();
    let (definitions, symbols): (Vec<u32>, Vec<u32>) =
        names.into_iter().partition(|index| outline.definitions.contains_key(index));
    let spell = |index: u32| {
        if is_built_in(index) {
            terms.names[index as usize].label.to_string()
        } else {
            format!("n{index}")
        }
    };
    let printer = Printer::spelling(terms, spell);

    let mut text =
        "---- MODULE Step ----\nEXTENDS Integers, Sequences, FiniteSets, Bags, TLC\n".to_owned();
    let mut steps = vec!["TRUE".to_owned()];
    let (of_states, of_steps): (Vec<Term>, Vec<Term>) =
        facts.iter().partition(|&&fact| terms.level(fact) <= Level::State);
    let primed = primed_names(terms, &of_steps);
    for &index in &symbols {
        let name = &terms.names[index as usize];
        (name.parameters.is_empty() && name.level <= Level::State).then_some(())?;
        let _ = writeln!(text, "VARIABLE n{index}");
        if name.level == Level::Constant
            || (!primed.contains(&index) && terms.level(goal) <= Level::State)
        {
            steps.push(format!("UNCHANGED n{index}"));
        } else if !primed.contains(&index) {
            steps.push(format!("(UNCHANGED n{index} \\/ n{index}' = 0 \\/ n{index}' = 1)"));
        }
    }
    let mut room = cap::STEP_TEXT;
    let mut fitted = |part: String| {
        room = room.checked_sub(part.len())?;
        Some(part)
    };
    for index in definitions {
        let _ = writeln!(text, "{}", fitted(printer.definition(index)?)?);
    }
    let mut all = |formulas: &[Term]| {
        formulas
            .iter()
            .map(|&fact| fitted(format!("({})", printer.text(fact)?)))
            .collect::<Option<Vec<_>>>()
    };
    steps.extend(all(&of_steps)?);
    let facts = [vec!["TRUE".to_owned()], all(&of_states)?].concat();
    let _ = write!(
        text,
        "Facts == {}\nSteps == {}\nGoal == {}\n====",
        facts.join(" /\\ "),
        steps.join(" /\\ "),
        fitted(printer.text(goal)?)?
    );
    Some((text, symbols))
}

/// The names that stand under a prime in `actions`.
fn primed_names(terms: &Terms, actions: &[Term]) -> FxHashSet<u32> {
    let mut pending: Vec<_> = actions.iter().map(|&action| (action, false)).collect();
    let (mut seen, mut names) = (FxHashSet::default(), FxHashSet::default());
    while let Some((term, primed)) = pending.pop() {
        if seen.insert((term, primed)) {
            if let Op::Name { index, .. } = terms.op(term) {
                names.extend(primed.then_some(index));
                pending.extend(terms.names[index as usize].body.map(|body| (body, primed)));
            }
            pending.extend(
                terms
                    .arguments(term)
                    .iter()
                    .map(|&argument| (argument, primed || terms.op(term) == Op::Prime)),
            );
        }
    }
    names
}
