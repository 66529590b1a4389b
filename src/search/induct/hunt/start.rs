//! Untrusted. Where the chains of a hunt start.

use super::{Conjunct, Hunt, breaks, shallow_successors, tuning};
use checker::reference::{State, Value, Values};

impl Hunt<'_> {
    /// A state, and the conjunct to chase from it, if any. No one kind of start suits every protocol.
    pub(super) fn start(
        &mut self,
        conjuncts: &[&dyn Conjunct],
        watched: &[usize],
    ) -> Option<(State, Option<usize>)> {
        let (any, reached) = (*self.random.choice(watched)?, self.random.choice(&self.reached)?);
        let mut among = |states: &[State]| self.random.choice(states).unwrap_or(reached).clone();
        // A lemma may exclude the latest counterexamples for a reason that is easy to mend.
        let latest = &self.leads[self.leads.len().saturating_sub(tuning::LATEST)..];
        let [drifted, cornered, lead, latest] =
            [&self.drifted[..], &self.cornered, &self.leads, latest].map(&mut among);
        let state = match self.random.u8(..10) {
            0 => return Some((reached.clone(), None)),
            1 => return Some((drifted, None)),
            2 => reached.clone(),
            3 => drifted,
            4 => cornered,
            5 => lead,
            6 | 7 => latest,
            8 => self.crossed(reached.clone()),
            _ => self.derailed(reached.clone(), conjuncts[any]),
        };
        let successors = shallow_successors(&self.sampler, &state);
        let is_threatened =
            |&index: &usize| breaks(conjuncts[index], &state, &successors).is_some();
        let chased = [any].iter().chain(watched).copied().find(is_threatened).unwrap_or(any);
        Some((state, Some(chased)))
    }

    /// The state with the messages of another too, and with one process as it is there. That is how
    /// two rivals come to have a quorum each.
    fn crossed(&mut self, mut state: State) -> State {
        let other = &self.reached[self.random.usize(..self.reached.len())];
        let process = self.random.usize(..);
        for (own, other) in state.iter_mut().zip(other) {
            *own = match (&*own, other) {
                (Value::Set(ours), Value::Set(theirs)) => {
                    Value::set(ours.elements().iter().chain(theirs.elements()).cloned())
                }
                (Value::Function(ours), Value::Function(theirs))
                    if ours.domain() == theirs.domain() && !ours.results().is_empty() =>
                {
                    let mut results = Values::from(ours.results());
                    let at = process % results.len();
                    results[at] = theirs.results()[at].clone();
                    Value::function(ours.domain().clone(), results)
                }
                _ if self.random.bool() => other.clone(),
                _ => continue,
            };
        }
        state
    }

    /// Damages the state, and lets the specification run on until it is about to break the conjunct.
    fn derailed(&mut self, mut state: State, conjunct: &dyn Conjunct) -> State {
        if let Some(variable) = self.random.choice(0..state.len()) {
            state[variable] = self.palette.moved(variable, &state[variable], &mut self.random);
        }
        for _ in 0..tuning::DERAILED {
            let successors = shallow_successors(&self.sampler, &state);
            let is_over = breaks(conjunct, &state, &successors).is_some();
            match self.fair_choice(&state, successors) {
                Some(next) if !is_over => state = next,
                _ => break,
            }
        }
        state
    }
}
