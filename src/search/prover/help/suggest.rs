//! Untrusted. The fewest uncited facts and definitions that close a failed step.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::citations::{Citable, Proofs};
use crate::shape::subterms;
use crate::strategy::derive_within;
use crate::tuning::{budget, cap, relevance};
use checker::obligation::{Hypothesis, Label, Obligation, Outline};
use kernel::{Derivation, Op, Rule, Term};
use language::spec::{DefinitionId, Spec};

pub(super) struct Trials<'a> {
    pub(super) outline: &'a Outline,
    pub(super) obligation: &'a Obligation,
    /// What is in scope, but not usable.
    pub(super) uncited: Vec<Hypothesis>,
}

impl<'a> Trials<'a> {
    /// `outline` must list the module's facts.
    pub(super) fn new(
        spec: &Spec,
        outline: &'a Outline,
        obligation: &'a Obligation,
        leaf: usize,
    ) -> Self {
        let theorem =
            outline.theorems.iter().find(|theorem| theorem.rests_on.steps.contains(&leaf));
        let own = theorem.map(|theorem| Label::Fact(theorem.fact));
        let earlier =
            outline.facts.iter().take_while(|fact| fact.name != own).filter(|_| own.is_some());
        let is_new = |fact: &&Hypothesis| {
            obligation.hypotheses.iter().all(|usable| usable.name != fact.name)
        };
        let is_pragma = |fact: &&Hypothesis| spec.sources.get(fact.formula.span.source).built_in;
        let facts = earlier.filter(is_new).filter(|fact| !is_pragma(fact));
        Self {
            outline,
            obligation,
            uncited: facts
                .chain(&obligation.uncited)
                .filter(|fact| fact.formula.term.is_ok())
                .copied()
                .collect(),
        }
    }

    fn with(&self, more: &[Citable]) -> Obligation {
        let mut obligation = self.obligation.clone();
        for &citable in more {
            match citable {
                Citable::Definition(id) => _ = Arc::make_mut(&mut obligation.usable).insert(id),
                Citable::Fact(name) => obligation
                    .hypotheses
                    .extend(self.uncited.iter().filter(|fact| fact.name == Some(name))),
            }
        }
        obligation
    }

    /// If `more` closes the step: its definitions, and those of its facts that the derivation uses.
    fn attempt(&self, more: &[Citable], budget: u64) -> Option<Vec<Citable>> {
        let obligation = self.with(more);
        let derivation = derive_within(&self.outline.sequent(&obligation).ok()?, budget).ok()?;
        let used = used_facts(&obligation, &derivation);
        Some(
            more.iter()
                .copied()
                .filter(|citable| !matches!(citable, Citable::Fact(name) if !used.contains(name)))
                .collect(),
        )
    }

    pub(super) fn smallest(&self, proofs: &Proofs, effort: u32) -> Option<Vec<Citable>> {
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
            let budget = budget * u64::from(effort);
            let kinds = [&definitions, &steps, &facts];
            let singles = (0..count).flat_map(|rank| {
                kinds.into_iter().filter_map(move |kind| Some(vec![*kind.get(rank)?]))
            });
            let mut tried = FxHashSet::default();
            let mut trials = singles
                .chain(groups.clone())
                .filter(|more| !more.is_empty() && tried.insert(more.clone()));
            let mut needed = trials.find_map(|more| self.attempt(&more, budget))?;
            for citable in needed.clone().into_iter().rev() {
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
        let defined = with_bodies.filter_map(|index| Some(self.outline.definitions.get(&index)?.0));
        defined.filter(|id| !obligation.usable.contains(id)).map(Citable::Definition).collect()
    }

    /// The names in `formulas`, and in the usable definitions that they reach.
    fn names(
        &self,
        formulas: impl Iterator<Item = Term>,
        usable: &FxHashSet<DefinitionId>,
    ) -> Vec<u32> {
        let terms = &self.outline.terms;
        let (mut names, mut pending): (Vec<u32>, Vec<Term>) = (Vec::new(), formulas.collect());
        pending.reverse();
        while let Some(formula) = pending.pop() {
            for term in subterms(terms, [formula]) {
                if let Op::Name { index, .. } = terms.op(term)
                    && !names.contains(&index)
                {
                    names.push(index);
                    let unfolds = self
                        .outline
                        .definitions
                        .get(&index)
                        .is_some_and(|(id, _)| usable.contains(id));
                    pending.extend(terms.names[index as usize].body.filter(|_| unfolds));
                }
            }
        }
        names
    }

    /// The uncited facts: first those whose names and operators the step shares, then the nearest.
    fn by_relevance(&self) -> Vec<Citable> {
        let (terms, obligation) = (&self.outline.terms, self.obligation);
        let features = |formulas: Vec<Term>| -> FxHashSet<Op> {
            let names = self.names(formulas.iter().copied(), &obligation.usable);
            let is_unfolded = |index: &u32| {
                self.outline
                    .definitions
                    .get(index)
                    .is_some_and(|(id, _)| obligation.usable.contains(id))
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
        let mut ranked: Vec<_> = self.uncited.iter().zip(&own).rev().collect();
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
    let name = |rule: &Rule| match *rule {
        Rule::Hypothesis(index) => obligation.hypotheses.get(index as usize)?.name,
        _ => None,
    };
    derivation.rules.iter().filter_map(name).collect()
}
