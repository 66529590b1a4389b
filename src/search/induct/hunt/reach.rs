//! Untrusted. A sample of the reachable states: the nearest ones, and then some far ones.

use rustc_hash::FxHashSet;

use super::{Hunt, Variables, shallow_successors, tuning};
use checker::reference::{Machine, State, Value};

/// Whether the state satisfies each `CONSTRAINT` of the configuration.
pub fn within_constraints(machine: &Machine, state: &[Value]) -> bool {
    let holds = |expr| matches!(machine.evaluate(expr, state, &[]), Ok(Value::Boolean(true)));
    machine.model.constraints.iter().all(|constraint| holds(&constraint.expr))
}

impl Hunt<'_> {
    /// About `count` states that can be reached from `starts` through states that are `admitted`, or
    /// all of them if there are few.
    pub fn reach(
        &mut self,
        starts: Vec<State>,
        count: usize,
        admitted: &dyn Fn(&[Value]) -> bool,
    ) -> Vec<State> {
        let mut seen = FxHashSet::default();
        let mut states = starts;
        states.retain(|state| seen.insert(state.clone()));
        let mut expanded = 0;
        while expanded < states.len() && states.len() < count / 2 {
            let successors = shallow_successors(&self.sampler, &states[expanded]).into_iter();
            states.extend(successors.filter(|next| admitted(next) && seen.insert(next.clone())));
            expanded += 1;
        }
        let Some(mut here) = states.get(expanded).cloned() else { return states };
        for step in 0..count * tuning::STEPS_PER_STATE {
            if states.len() >= count || self.machine.spend(0).is_err() {
                break;
            }
            let mut successors = shallow_successors(&self.sampler, &here);
            successors.retain(|next| *next != here && admitted(next));
            if successors.iter().any(|next| !seen.contains(next)) {
                successors.retain(|next| !seen.contains(next));
            }
            here = match self.fair_choice(&here, successors) {
                Some(next) if step % tuning::WALK > 0 => next,
                _ if self.random.bool() => states[self.random.usize(..=expanded)].clone(),
                _ => states[self.random.usize(expanded..states.len())].clone(),
            };
            if seen.insert(here.clone()) {
                states.push(here.clone());
            }
        }
        states
    }

    /// Steps that change the same variables count as one, or an action with many arguments would
    /// crowd out the others.
    pub(super) fn fair_choice(
        &mut self,
        state: &[Value],
        mut successors: Vec<State>,
    ) -> Option<State> {
        let mut seen = FxHashSet::default();
        self.random.shuffle(&mut successors);
        successors.retain(|next| seen.insert(Variables::changed(state, next)));
        self.random.choice(successors)
    }
}
