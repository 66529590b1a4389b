//! Untrusted. Proves a goal: with one `BY` if it can, and otherwise by a split into simpler goals.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use crate::budget::Budget;
use crate::formula::{self, NameId};
use crate::goal::{Claim, Goal, Standing};
use crate::leaf::Trials;
use crate::proof::{By, Proof, Step, StepId};
use crate::relevance::{Selection, Survey};
use crate::scope::{FactIndex, Scope};
use crate::split::{Shaper, Split};
use crate::tuning::{budget, cap, plans, reach, work};
use kernel::{Level, Term};
use prover::Reach;

#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub(crate) scope: &'a Scope,
    /// Whether the goals after one that fails are attempted too.
    pub(crate) outlines: bool,
    pub(crate) effort: u32,
}

/// What is tried on a goal that has no plain split.
#[derive(Clone, Copy)]
enum Stage {
    /// Every other plan, and single theorems, briefly.
    Glances,
    FirstLooks,
    Forward,
    /// So many more of the likely plans.
    Looks(Reach, usize),
    Guess,
    Singles,
}

impl Search<'_> {
    /// The proof has open leaves if the search fails.
    pub(crate) fn prove(self, goal: &Goal, budget: &mut Budget) -> Proof {
        if budget.is_over() {
            return self.open(goal);
        }
        if goal.terms.level(goal.formula) == Level::Temporal {
            return self.temporal(goal, budget);
        }
        budget.spend(work::RANKED_FACT * self.scope.facts.len() as u64);
        let (survey, mut trials) = (Survey::of(self.scope, goal), Trials::new(self, goal));
        let planned = |plans: &'static [_]| plans.iter().map(|&plan| survey.select(plan, None));
        if let Some(proof) = trials.glance(planned(&plans::FIRST), budget) {
            return proof;
        }
        budget.spend(goal.terms.len() as u64 / work::COPIED_TERMS_PER_UNIT);
        let mut shaper = Shaper::new(self.scope, goal);
        let may_split = goal.depth < cap::DEPTH;
        let plain = may_split.then(|| shaper.plain()).flatten();
        let partial = plain.and_then(|split| self.split(goal, &mut shaper, split, budget));
        if partial.as_ref().is_some_and(Proof::is_whole) {
            return partial.unwrap_or_default();
        }
        // What is left are guesses, whose failures say nothing to the reader of an outline.
        let strict = Self { outlines: false, ..self };
        let found = match partial {
            None => strict.persist(goal, &survey, &mut trials, &mut shaper, budget),
            // The split may have unfolded what a theorem is about.
            Some(_) if goal.is_fresh || formula::head(&goal.terms, goal.formula).is_some() => {
                let by_theorems = planned(&plans::LIKELY).filter(|it| survey.cites_theorem(it));
                (trials.glance(planned(&plans::LATER), budget))
                    .or_else(|| trials.try_each(by_theorems, reach::LOOK, cap::LAST_LOOKS, budget))
            }
            Some(_) => None,
        };
        let may_induct = may_split && !goal.is_aside;
        let found = found.or_else(|| may_induct.then(|| strict.induction(goal, budget)).flatten());
        found.or(partial).unwrap_or_else(|| self.open(goal))
    }

    /// For a goal that has no plain split: more choices of facts, a guessed split, and longer searches.
    fn persist(
        self,
        goal: &Goal,
        survey: &Survey,
        trials: &mut Trials,
        shaper: &mut Shaper,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let planned = |plans: &'static [_]| plans.iter().map(|&plan| survey.select(plan, None));
        let singles =
            || survey.extras().into_iter().map(|it| survey.select(plans::BESIDE_EXTRA, Some(it)));
        let mut guess = (goal.depth < cap::DEPTH).then(|| shaper.guess()).flatten();
        // Between two guesses the goal is much the same as before and after.
        let is_passing = goal.is_guessed && guess.is_some();
        let stages = [
            Stage::Glances,
            Stage::FirstLooks,
            Stage::Forward,
            Stage::Looks(reach::LOOK, cap::LOOKS),
            Stage::Guess,
            Stage::Singles,
            Stage::Looks(reach::STUDY, cap::STUDIES),
            Stage::Looks(reach::FULL, self.effort.saturating_sub(1) as usize),
        ];

        stages.into_iter().find_map(|stage| match stage {
            _ if budget.is_over() => None,
            Stage::Guess => {
                let (guessed, split) = (Goal { is_guessed: true, ..goal.clone() }, guess.take()?);
                let attempt = |budget: &mut _| self.split(&guessed, shaper, split, budget);
                budget.at_most(self.scaled(budget::GUESS), attempt).filter(Proof::is_whole)
            }
            Stage::FirstLooks => {
                trials.try_each(planned(&plans::LIKELY), reach::LOOK, cap::FIRST_LOOKS, budget)
            }
            _ if is_passing => None,
            Stage::Glances => trials.glance(planned(&plans::LATER).chain(singles()), budget),
            Stage::Forward if goal.is_aside => None,
            Stage::Forward => self.forward(goal, survey, budget),
            Stage::Singles => trials.try_each(singles(), reach::LOOK, cap::SINGLE_LOOKS, budget),
            Stage::Looks(reach, count) => {
                trials.try_each(planned(&plans::LIKELY), reach, count, budget)
            }
        })
    }

    pub(crate) fn scaled(self, work: u64) -> u64 {
        work.saturating_mul(self.effort.into())
    }

    /// A leaf that is not proved. It cites its assumptions, so that it is clear what is to be shown.
    pub(crate) fn open(self, goal: &Goal) -> Proof {
        let mut proof =
            Proof { last: By { open: Some(Vec::new()), ..By::default() }, ..Proof::default() };
        for known in &goal.known {
            let is_plain = goal.terms.level(known.formula) <= Level::State;
            if match known.standing {
                Standing::Given | Standing::Spent => true,
                Standing::Spare => is_plain,
                Standing::Conjectured => {
                    is_plain && self.scope.gives_types(&goal.terms, known.formula)
                }
            } {
                proof.used.insert(known.formula);
                let new = known.citation.clone().filter(|it| !proof.last.facts.contains(it));
                proof.last.facts.extend(new);
            }
        }
        proof
    }

    /// `None` if the split cannot be written, or its parts do not give the goal.
    pub(crate) fn split(
        self,
        goal: &Goal,
        shaper: &mut Shaper,
        split: Split,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let formulas = Vec::from_iter(split.claims.iter().map(|it| it.formula(shaper.terms())));
        let mut outer = Goal { terms: shaper.shared(), ..goal.clone() };
        let (terms, is_suffices) = (outer.terms.clone(), split.is_sufficient());
        let writer = self.scope.printer(&terms);
        let same = Some(goal.formula).filter(|_| !is_suffices);
        let texts = split.claims.iter().map(|claim| claim.text(&terms, &writer, same));
        let texts = texts.collect::<Option<Vec<_>>>()?;
        let id = |index| Some(goal.step(index)).filter(|_| !is_suffices);
        let last =
            self.conclude(&outer, &formulas, &id, &split.definitions, &split.facts, budget)?;

        match split.used_up {
            Some(at) => {
                outer.known[at].standing = Standing::Spent;
                // A predicate may be needed again, at other arguments.
                let is_action = |it: &&NameId| terms.names[**it as usize].level == Level::Action;
                outer.spent.extend(split.definitions.iter().filter(is_action));
            }
            None => outer.origins.extend(&split.definitions),
        }
        let mut goals = Vec::new();
        for (index, claim) in split.claims.iter().enumerate() {
            goals.push(Goal {
                is_fresh: is_suffices && goal.is_fresh,
                ..outer.within(claim, id(index))
            });
            if claim.assumptions.is_empty() {
                outer.learn(claim.goal, id(index), Standing::Spare);
            }
        }
        let mut proofs = self.prove_all(goals, budget);
        if is_suffices {
            let statement = notation::layout::hang(&["SUFFICES ", &texts[0]]);
            return Some(proofs.pop()?.after(vec![Step {
                id: None,
                statement,
                proof: Some(last),
            }]));
        }
        let steps = texts.into_iter().zip(proofs).enumerate();
        let step =
            |(index, (statement, proof))| Step { id: id(index), statement, proof: Some(proof) };
        Some(last.after(steps.map(step).collect()))
    }

    /// The leaf that gets the goal from the steps that prove `formulas`.
    pub(crate) fn conclude(
        self,
        goal: &Goal,
        formulas: &[Term],
        id: &dyn Fn(usize) -> Option<StepId>,
        definitions: &[NameId],
        facts: &[FactIndex],
        budget: &mut Budget,
    ) -> Option<Proof> {
        let mut last = goal.clone();
        for (index, &formula) in formulas.iter().enumerate() {
            last.learn(formula, id(index), Standing::Given);
        }
        let is_firm =
            |at: &usize| matches!(last.known[*at].standing, Standing::Given | Standing::Spent);
        let known = (0..last.known.len()).filter(is_firm).collect();
        let selection =
            Selection { known, facts: facts.to_vec(), definitions: definitions.to_vec() };
        Trials::new(self, &last).insist(selection, reach::STUDY, budget)
    }

    /// Batches of fixed sizes run side by side, and each learns from those before it.
    fn prove_all(self, mut goals: Vec<Goal>, budget: &mut Budget) -> Vec<Proof> {
        let (mut proofs, failed) = (Vec::<Proof>::new(), Arc::new(AtomicUsize::new(usize::MAX)));
        // In an outline, a hard goal must not starve those after it.
        let least = if self.outlines { budget.left() / goals.len().max(1) as u64 } else { 0 };
        while proofs.len() < goals.len() && failed.load(Relaxed) == usize::MAX {
            let done = proofs.len();
            let end = goals.len().min(done + done.clamp(2, cap::BATCH));
            for goal in &mut goals[done..end] {
                goal.hints.extend(proofs.iter().flat_map(|proof| &proof.facts));
            }
            let attempt = |at: usize| {
                let mut own = budget.part(budget.left().max(least)).racing(&failed, at);
                let proof = self.prove(&goals[at], &mut own);
                if !self.outlines && !proof.is_whole() {
                    failed.fetch_min(at, Relaxed);
                }
                (proof, own.spent())
            };
            let results: Vec<_> =
                (done..end).into_par_iter().with_max_len(1).map(attempt).collect();
            for (at, (proof, spent)) in (done..).zip(results) {
                if at <= failed.load(Relaxed) {
                    budget.spend(spent);
                    proofs.push(proof);
                }
            }
        }
        proofs.extend(Vec::from_iter(goals[proofs.len()..].iter().map(|goal| self.open(goal))));
        proofs
    }

    /// The step that states `claim`, unless that cannot be written.
    pub(crate) fn step(
        self,
        goal: &Goal,
        index: usize,
        claim: &Claim,
        proof: Proof,
    ) -> Option<Step> {
        let statement = claim.text(&goal.terms, &self.scope.printer(&goal.terms), None)?;
        Some(Step { id: Some(goal.step(index)), statement, proof: Some(proof) })
    }
}
