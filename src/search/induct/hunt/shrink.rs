//! Untrusted. Makes a counterexample plain: small, and with the variables that matter to it.

use super::{Conjunct, Hunt, Step, Variables, breaks, shallow_successors, tuning};
use checker::reference::{State, Value, Values};

impl Hunt<'_> {
    /// A step that breaks the same conjunct, from a state that is as much like `toward` as it can find.
    pub fn shrunk(&self, conjuncts: &[&dyn Conjunct], step: Step, toward: &[Value]) -> Step {
        let Step { state, mut next, broken } = step;
        let state = shrink(state, toward, &mut |state| {
            let successors =
                satisfies(conjuncts, state).then(|| shallow_successors(&self.sampler, state));
            let found = breaks(conjuncts[broken], state, successors.as_deref().unwrap_or_default());
            found.map(|found| next.clone_from(found)).is_some()
        });
        Step { state, next, broken }
    }

    /// A state that still satisfies the conjuncts, and is more like `toward`.
    pub(crate) fn shrunk_state(
        &self,
        all: &[&dyn Conjunct],
        state: State,
        toward: &[Value],
    ) -> State {
        shrink(state, toward, &mut |state| satisfies(all, state))
    }

    /// A variable matters if the step changes it and the broken conjunct reads it, or if no step would
    /// break that conjunct once the variable has another value of its type.
    pub(crate) fn decisive(&mut self, conjuncts: &[&dyn Conjunct], step: &Step) -> Variables {
        let mut is_harmless_with_other = |variable: usize| {
            let mut state = step.state.clone();
            state[variable] = self.palette.moved(variable, &state[variable], &mut self.random);
            conjuncts.iter().all(|conjunct| conjunct.distance(&state).is_finite())
                && breaks(
                    conjuncts[step.broken],
                    &state,
                    &shallow_successors(&self.sampler, &state),
                )
                .is_none()
                && self.machine.spend(0).is_ok()
        };
        let read = conjuncts[step.broken].reads();
        let is_culprit =
            |at| read.meet(Variables::from_iter([at])) && step.state[at] != step.next[at];
        let matters =
            |&at: &usize| is_culprit(at) || (0..tuning::TRIALS).any(|_| is_harmless_with_other(at));
        (0..step.state.len()).filter(matters).collect()
    }

    /// The reachable state that differs from this one in the fewest places.
    pub fn nearest(&self, state: &[Value]) -> Option<&State> {
        let apart = |other: &&State| state.iter().zip(*other).map(differences).sum::<usize>();
        self.reached.iter().min_by_key(apart)
    }
}

fn satisfies(conjuncts: &[&dyn Conjunct], state: &[Value]) -> bool {
    conjuncts.iter().all(|conjunct| conjunct.distance(state) == 0.0)
}

fn shrink(mut state: State, toward: &[Value], fits: &mut dyn FnMut(&[Value]) -> bool) -> State {
    let (mut left, mut settled) = (tuning::SHRINKS, 0);
    for variable in (0..state.len()).cycle() {
        if settled == state.len() || left == 0 {
            break;
        }
        settled += 1;
        let old = state[variable].clone();
        let is_changed = nearer(&old, &toward[variable], left).into_iter().any(|value| {
            (state[variable], left) = (value, left - 1);
            fits(&state)
        });
        match is_changed {
            true => settled = 0,
            false => state[variable] = old,
        }
    }
    state
}

/// At most `most` values between the two, the boldest first.
fn nearer(value: &Value, toward: &Value, most: usize) -> Vec<Value> {
    let mut found = vec![toward.clone()];
    match (value, toward) {
        _ if value == toward => found.clear(),
        (Value::Integer(ours), Value::Integer(theirs)) => {
            let step = if ours < theirs { 1 } else { -1 };
            found.extend([ours.midpoint(*theirs), ours + step].map(Value::Integer));
        }
        (Value::Set(ours), Value::Set(theirs)) => {
            let (all, others) = (ours.elements().iter(), theirs.elements().iter());
            let extra = all.clone().filter(|it| theirs.position(it).is_none()).take(most);
            found.extend(extra.map(|it| Value::set(all.clone().filter(|&own| own != it).cloned())));
            let missing = others.filter(|it| ours.position(it).is_none()).take(most);
            found.extend(missing.map(|it| Value::set(all.clone().chain([it]).cloned())));
        }
        (Value::Function(ours), Value::Function(theirs)) if ours.domain() == theirs.domain() => {
            for (at, (own, other)) in ours.results().iter().zip(theirs.results()).enumerate() {
                for result in nearer(own, other, most.saturating_sub(found.len())) {
                    let mut results = Values::from(ours.results());
                    results[at] = result;
                    found.push(Value::function(ours.domain().clone(), results));
                }
            }
        }
        _ => {
            let pair = value.as_sequence().zip(toward.as_sequence());
            if let Some((items, _)) = pair.filter(|(ours, theirs)| ours.len() > theirs.len()) {
                let without = |at| Value::tuple([&items[..at], &items[at + 1..]].concat().into());
                found.extend((0..items.len().min(most)).map(without));
            }
        }
    }
    found.dedup();
    found.retain(|other| other != value);
    found.truncate(most);
    found
}

fn differences((one, other): (&Value, &Value)) -> usize {
    match (one, other) {
        (Value::Set(ours), Value::Set(theirs)) => {
            let shared = ours.elements().iter().filter(|it| theirs.position(it).is_some()).count();
            ours.len() + theirs.len() - 2 * shared
        }
        (Value::Function(ours), Value::Function(theirs)) => {
            let (ours, theirs) = (ours.results(), theirs.results());
            ours.iter().zip(theirs).map(differences).sum::<usize>()
                + ours.len().abs_diff(theirs.len())
        }
        _ => usize::from(one != other),
    }
}
