//! Untrusted. What is kept of the lemmas once the search has ended, well or not.

use super::{Learner, learned};
use crate::lemma::Lemma;
use crate::lift::{Member, Members, Patience};
use crate::pool::{Counterexample, Harm};

impl Learner<'_> {
    /// The inductive members, without each that the prover can do without.
    pub(crate) fn minimal(&mut self, inductive: &Members) -> Members {
        let goals = self.goals();
        let mut members = self.lift(inductive, Patience::Short).cone(&goals);
        loop {
            let lemmas =
                self.pool.dearest_first(&learned(&members)).into_iter().map(Member::Learned);
            let stated = members.difference(&goals).filter(|it| matches!(it, Member::Stated(_)));
            let fewer =
                Vec::from_iter(lemmas.chain(stated.copied())).into_iter().find_map(|member| {
                    let rest = &members - &Members::from([member]);
                    // A counterexample shows that a lemma is needed, unless it breaks only one that is not.
                    let live = self.pool.live(&learned(&rest));
                    let is_needed =
                        live.ones().any(|at| self.pool.counterexamples[at].harm == Harm::Stated);
                    (!is_needed).then(|| self.lift(&rest, Patience::Short).closed(&goals))?
                });
            match fewer {
                Some(fewer) => members = fewer,
                None => return members,
            }
        }
    }

    /// The same, with one lemma for those that differ only in a label.
    pub(crate) fn merged(&mut self, members: &Members) -> Members {
        let mut groups: Vec<(Option<usize>, Lemma)> = Vec::new();
        for at in learned(members) {
            let lemma = &self.pool.entries[at].lemma;
            let join =
                |(place, (_, earlier)): (usize, &(_, Lemma))| Some((place, earlier.joined(lemma)?));
            match groups.iter().enumerate().find_map(join) {
                Some((place, both)) => groups[place] = (None, both),
                None => groups.push((Some(at), lemma.clone())),
            }
        }
        let stated = members.iter().copied().filter(|it| matches!(it, Member::Stated(_)));
        let lemmas = groups.into_iter().map(|(at, lemma)| at.unwrap_or_else(|| self.adopt(lemma)));
        stated.chain(lemmas.map(Member::Learned)).collect()
    }

    /// After a failure: the most of the chosen members that are inductive together.
    pub(crate) fn salvage(&mut self) -> Members {
        let mut members = self.members();
        loop {
            let (supports, count) = (self.lift(&members, Patience::Short), members.len());
            members.retain(|&member| supports.proves(member));
            if members.len() == count || members.is_empty() {
                return members;
            }
        }
    }

    /// The latest counterexample that breaks a stated invariant, and that these members allow.
    pub(crate) fn left_by(&self, members: &Members) -> Option<&Counterexample> {
        let live = [self.pool.live(&self.chosen), self.pool.live(&learned(members))];
        let all = live.iter().flat_map(|live| live.ones().rev());
        all.map(|at| &self.pool.counterexamples[at]).find(|one| one.harm == Harm::Stated)
    }
}
