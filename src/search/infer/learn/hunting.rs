//! Untrusted. Looks for counterexamples to the induction of the chosen lemmas, in every instance.

use checker::reference::State;
use induct::hunt::{Conjunct, Step};

use super::{Learner, Task};
use crate::lemma::{Given, Placed};
use crate::lift::{Member, Members};
use crate::pool::{Counterexample, Harm};
use crate::tuning::budget;

impl Learner<'_> {
    /// Whether it finds a step that breaks a member, of the `open` ones if the prover has been asked.
    /// The user's instance gets half
    /// of the moves, and comes first, since its counterexamples are the smallest.
    pub(super) fn hunt(&mut self, open: Option<&Members>, moves: u32) -> Option<bool> {
        self.within_budget()?;
        let (is_unproved, watched) =
            (open.is_some(), open.cloned().unwrap_or_else(|| self.members()));
        let Task { instances, stated, .. } = self.task;
        for (at, (instance, hunt)) in instances.iter().zip(&mut self.hunts).enumerate() {
            let placed = |&at: &usize| (at, Placed(&self.pool.entries[at].lemma, instance));
            let lemmas = Vec::from_iter(self.chosen.iter().map(placed));
            let given = stated
                .iter()
                .flat_map(|&at| instance.stated[at].iter().map(move |it| (at, Given(it))));
            let given = Vec::from_iter(given);
            let given = given.iter().map(|(at, it)| (Member::Stated(*at), it as &dyn Conjunct));
            let new = lemmas.iter().map(|(at, it)| (Member::Learned(*at), it as &dyn Conjunct));
            let (owners, conjuncts): (Vec<_>, Vec<_>) = given.chain(new).unzip();
            let watched =
                Vec::from_iter((0..owners.len()).filter(|&at| watched.contains(&owners[at])));
            let moves = moves / 2 / if at == 0 { 1 } else { instances.len() as u32 - 1 };
            self.moves += u64::from(moves);
            let steps = hunt.find(&conjuncts, &watched, moves, budget::BATCH);
            let mut found = Vec::new();
            for step in steps {
                let near = hunt.nearest(&step.state)?.clone();
                let step = hunt.shrunk(&conjuncts, step, &near);
                let is_stated = instance.violates(stated, std::slice::from_ref(&step.next));
                let harm = if is_stated { Harm::Stated } else { Harm::Lemmas };
                found.push(Counterexample { instance: at, step, near, harm });
            }
            if found.is_empty() && is_unproved && self.minds_unspecified {
                let is_allowed = |it: &State| conjuncts.iter().all(|own| own.distance(it) == 0.0);
                let states =
                    hunt.drifted().iter().filter(|it| is_allowed(it) && instance.derails(it));
                for state in states.take(budget::BATCH) {
                    let step = Step { state: state.clone(), next: state.clone(), broken: 0 };
                    let near = hunt.nearest(state)?.clone();
                    found.push(Counterexample {
                        instance: at,
                        step,
                        near,
                        harm: Harm::Unspecified,
                    });
                }
            }
            if !found.is_empty() {
                found.into_iter().for_each(|one| self.pool.add_counterexample(one));
                return Some(true);
            }
        }
        Some(false)
    }
}
