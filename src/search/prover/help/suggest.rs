//! Untrusted. The fewest uncited facts and definitions that close a failed step.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Effort;
use super::citations::{Citable, Proofs};
use crate::interrupt;
use crate::shape::{subterms, subterms_where};
use crate::statistics::Statistics;
use crate::strategy::derive_within_counting;
use crate::tuning::{budget, cap, relevance, work};
use checker::obligation::{Hypothesis, Label, Obligation, Outline, Usable};
use kernel::{Derivation, Op, Rule, Term};
use language::spec::Spec;

pub(super) struct Trials<'a> {
    outline: &'a Outline,
    obligation: &'a Obligation,
    /// What is in scope, but not usable.
    uncited: Vec<Hypothesis>,
    /// The work that may yet be done.
    allowance: Cell<u64>,
}

impl<'a> Trials<'a> {
    /// With no fact to cite.
    pub(super) fn new(outline: &'a Outline, obligation: &'a Obligation, allowance: u64) -> Self {
        Self { outline, obligation, uncited: Vec::new(), allowance: Cell::new(allowance) }
    }

    /// With the facts in scope at that leaf. The outline must list the module's facts.
    pub(super) fn citing(self, spec: &Spec, leaf: usize) -> Self {
        let Self { outline, obligation, .. } = self;
        let theorem =
            outline.theorems.iter().find(|theorem| theorem.rests_on.steps.contains(&leaf));
        let own = theorem.map(|theorem| Label::Fact(theorem.fact));
        let earlier =
            outline.facts.iter().take_while(|fact| fact.name != own).filter(|_| own.is_some());
        let usable: FxHashSet<_> = obligation.hypotheses.iter().map(|fact| fact.name).collect();
        let is_new = |fact: &&Hypothesis| !usable.contains(&fact.name);
        let is_pragma = |fact: &&Hypothesis| spec.sources.get(fact.formula.span.source).built_in;
        let facts = earlier.filter(is_new).filter(|fact| !is_pragma(fact));
        let all = facts.chain(obligation.uncited()).filter(|fact| fact.formula.term.is_ok());
        let mut uncited: Vec<_> = all.copied().collect();
        uncited.drain(..uncited.len().saturating_sub(cap::RANKED_FACTS));
        Self { uncited, ..self }
    }

    fn spend(&self, units: u64) {
        self.allowance.set(self.allowance.get().saturating_sub(units));
    }

    fn has_more_than(&self, units: u64) -> bool {
        self.allowance.get() > units && !interrupt::is_raised()
    }

    fn with(&self, more: &[Citable]) -> Obligation {
        let mut obligation = self.obligation.clone();
        for &citable in more {
            match citable {
                Citable::Definition(id) => obligation.usable.insert_mut(id),
                Citable::Fact(name) => obligation
                    .hypotheses
                    .extend(self.uncited.iter().filter(|fact| fact.name == Some(name)).copied()),
            }
        }
        obligation
    }

    /// If `more` closes the step: its definitions, and those of its facts that the derivation uses.
    fn attempt(&self, more: &[Citable], budget: u64) -> Option<Vec<Citable>> {
        let budget = budget.min(self.allowance.get() / budget::SHORT_STRATEGIES as u64);
        if budget == 0 || interrupt::is_raised() {
            return None;
        }
        let (obligation, mut statistics) = (self.with(more), Statistics::default());
        let sequent = self.outline.sequent(&obligation).ok()?;
        let derivation = derive_within_counting(&sequent, budget, &mut statistics);
        self.spend(statistics.total() + work::TERM * (sequent.terms.len() + more.len()) as u64);
        let used = used_facts(&obligation, &derivation.ok()?);
        Some(
            more.iter()
                .copied()
                .filter(|citable| !matches!(citable, Citable::Fact(name) if !used.contains(name)))
                .collect(),
        )
    }

    pub(super) fn smallest(&self, proofs: &Proofs, effort: Effort) -> Option<Vec<Citable>> {
        let can_cite = |mut list: Vec<Citable>| {
            list.retain(|&citable| proofs.spelling(citable).is_some());
            list
        };
        let definitions = can_cite(self.folded(&[]));
        let (steps, facts): (Vec<_>, Vec<_>) = can_cite(self.by_relevance())
            .into_iter()
            .partition(|c| matches!(c, Citable::Fact(Label::Step(_))));
        let few_facts = &facts[..facts.len().min(cap::SINGLES[1])];
        let mut everything = [&steps[..], few_facts].concat();
        for _ in 0..4 {
            everything.extend(can_cite(self.folded(&everything)));
        }
        let unfolded: Vec<_> =
            everything.iter().copied().filter(|c| matches!(c, Citable::Definition(_))).collect();
        let groups = [
            steps.clone(),
            definitions.clone(),
            unfolded,
            [&steps[..], few_facts].concat(),
            everything,
        ];
        budget::TRIALS.into_iter().zip(cap::SINGLES).find_map(|(budget, count)| {
            let budget = budget * u64::from(effort.trial);
            let kinds = [&definitions, &steps, &facts];
            let singles = (0..count).flat_map(|rank| {
                kinds.into_iter().filter_map(move |kind| Some(vec![*kind.get(rank)?]))
            });
            // Half is kept for the groups, and for what comes after them.
            let kept = self.allowance.get() / 2;
            let singles = singles.take_while(|_| self.has_more_than(kept));
            let mut tried = FxHashSet::default();
            let mut trials = singles
                .chain(groups.clone())
                .filter(|more| !more.is_empty() && tried.insert(more.clone()));
            let mut needed = trials.find_map(|more| self.attempt(&more, budget))?;
            for citable in needed.clone().into_iter().rev().take_while(|_| self.has_more_than(0)) {
                let fewer: Vec<_> =
                    needed.iter().copied().filter(|&other| other != citable).collect();
                if !fewer.is_empty() && fewer.len() < needed.len() {
                    needed = self.attempt(&fewer, budget).unwrap_or(needed);
                }
            }
            Some(needed).filter(|needed| !needed.is_empty())
        })
    }

    /// The definitions that stay folded when `more` is cited, those of the goal first.
    pub(super) fn folded(&self, more: &[Citable]) -> Vec<Citable> {
        let obligation = self.with(more);
        let formulas = [obligation.goal]
            .into_iter()
            .chain(obligation.hypotheses.iter().rev().map(|fact| fact.formula));
        let names =
            self.names(formulas.filter_map(|formula| formula.term.ok()), &obligation.usable);
        let with_bodies = names
            .into_iter()
            .filter(|&index| self.outline.terms.names[index as usize].body.is_some());
        let defined = with_bodies.filter_map(|index| self.outline.definitions.get(&index).copied());
        defined.filter(|id| !obligation.usable.contains(id)).map(Citable::Definition).collect()
    }

    /// The names in `formulas`, and in the usable definitions that they reach.
    fn names(&self, formulas: impl Iterator<Item = Term>, usable: &Usable) -> Vec<u32> {
        let terms = &self.outline.terms;
        let (mut names, mut pending): (Vec<u32>, Vec<Term>) = (Vec::new(), formulas.collect());
        pending.reverse();
        let (mut named, mut seen) = (FxHashSet::default(), FxHashSet::default());
        while let Some(formula) = pending.pop().filter(|_| self.has_more_than(0)) {
            let new = subterms_where(terms, [formula], |term| !seen.contains(&term));
            seen.extend(new.iter().copied());
            self.spend(work::SURVEYED_TERM * new.len() as u64);
            for term in new {
                if let Op::Name { index, .. } = terms.op(term)
                    && named.insert(index)
                {
                    names.push(index);
                    let unfolds =
                        self.outline.definitions.get(&index).is_some_and(|id| usable.contains(id));
                    pending.extend(terms.names[index as usize].body.filter(|_| unfolds));
                }
            }
        }
        names
    }

    /// The uncited facts: first those whose names and operators the step shares, then the nearest.
    fn by_relevance(&self) -> Vec<Citable> {
        let (terms, obligation) = (&self.outline.terms, self.obligation);
        let kept = self.allowance.get() / 2;
        let features = |formulas: Vec<Term>| -> FxHashSet<Op> {
            if !self.has_more_than(kept) {
                return FxHashSet::default();
            }
            let names = self.names(formulas.iter().copied(), &obligation.usable);
            let is_unfolded = |index: &u32| {
                self.outline.definitions.get(index).is_some_and(|id| obligation.usable.contains(id))
            };
            let bodies = names
                .iter()
                .filter(|index| is_unfolded(index))
                .filter_map(|&index| terms.names[index as usize].body);
            let ops = subterms(terms, formulas.iter().copied().chain(bodies))
                .into_iter()
                .map(|term| terms.op(term));
            ops.filter(|op| {
                !op.is_boolean()
                    && !matches!(op, Op::Bound { .. } | Op::Lambda | Op::Prime | Op::Numeral(_))
            })
            .collect()
        };
        let goal = features(obligation.goal.term.into_iter().collect());
        let rest = features(
            obligation.hypotheses.iter().filter_map(|fact| fact.formula.term.ok()).collect(),
        );
        let own: Vec<_> = self
            .uncited
            .iter()
            .rev()
            .map(|fact| features(fact.formula.term.into_iter().collect()))
            .collect();
        let mut counts: FxHashMap<Op, i64> = FxHashMap::default();
        own.iter().flatten().for_each(|&op| *counts.entry(op).or_default() += 1);
        let score = |features: &FxHashSet<Op>| {
            let weight = |op: &Op| {
                let is_name = matches!(op, Op::Name { .. });
                let own = if is_name { relevance::NAME } else { relevance::OPERATOR };
                own / (relevance::DAMPING + i64::from(counts[op].ilog2()))
            };
            let shared = features.iter().map(|op| {
                weight(op)
                    * if goal.contains(op) {
                        relevance::IN_GOAL
                    } else if rest.contains(op) {
                        relevance::IN_FACTS
                    } else {
                        0
                    }
            });
            shared.sum::<i64>() * relevance::SCALE
                / (relevance::SMOOTHING + features.iter().map(weight).sum::<i64>())
        };
        let mut ranked: Vec<_> = self.uncited.iter().rev().zip(&own).collect();
        ranked.sort_by_cached_key(|(_, features)| -score(features));
        let mut seen = FxHashSet::default();
        ranked
            .into_iter()
            .filter_map(|(fact, _)| fact.name)
            .filter(|&name| seen.insert(name))
            .map(Citable::Fact)
            .collect()
    }
}

/// The names of the hypotheses that `derivation` starts from.
pub(super) fn used_facts(obligation: &Obligation, derivation: &Derivation) -> FxHashSet<Label> {
    let names: Vec<_> = obligation.hypotheses.iter().map(|fact| fact.name).collect();
    let name = |rule: &Rule| match *rule {
        Rule::Hypothesis(index) => *names.get(index as usize)?,
        _ => None,
    };
    derivation.rules.iter().filter_map(name).collect()
}
