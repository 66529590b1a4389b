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
use kernel::{Derivation, Name, Op, Role, Rule, Term};
use language::spec::{FactId, Spec};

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

    /// With the facts in scope at that leaf, but for the `failed` theorems. The outline must list
    /// the module's facts.
    pub(super) fn citing(self, spec: &Spec, leaf: usize, failed: &FxHashSet<FactId>) -> Self {
        let Self { outline, obligation, .. } = self;
        let theorem =
            outline.theorems.iter().find(|theorem| theorem.rests_on.steps.contains(&leaf));
        let own = theorem.map(|theorem| Label::Fact(theorem.fact));
        let earlier =
            outline.facts.iter().take_while(|fact| fact.name != own).filter(|_| own.is_some());
        let usable: FxHashSet<_> = obligation.hypotheses.iter().map(|fact| fact.name).collect();
        let is_new = |fact: &&Hypothesis| !usable.contains(&fact.name);
        let is_pragma = |fact: &&Hypothesis| spec.sources.get(fact.formula.span.source).built_in;
        let has_failed =
            |fact: &&Hypothesis| matches!(fact.name, Some(Label::Fact(id)) if failed.contains(&id));
        let facts = earlier.filter(is_new).filter(|fact| !is_pragma(fact) && !has_failed(fact));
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

    /// `hints` repaired other steps, and are tried first.
    pub(super) fn smallest(
        &self,
        proofs: &Proofs,
        effort: Effort,
        hints: &[Vec<Citable>],
    ) -> Option<Vec<Citable>> {
        let can_cite = |mut list: Vec<Citable>| {
            list.retain(|&citable| proofs.spelling(citable).is_some());
            list
        };
        let unfolding = |mut list: Vec<Citable>| {
            for _ in 0..cap::UNFOLDED_LAYERS {
                list.extend(can_cite(self.folded(&list)));
            }
            list
        };
        let glance = budget::TRIALS[0] * u64::from(effort.trial);
        let (definitions, unfolded) = (can_cite(self.folded(&[])), unfolding(Vec::new()));
        let in_scope = |citable: &Citable| match *citable {
            Citable::Fact(name) => self.uncited.iter().any(|fact| fact.name == Some(name)),
            Citable::Definition(_) => unfolded.contains(citable),
        };
        let (mut hinted, mut usual) = (Vec::new(), Vec::<(Citable, u32)>::new());
        for hint in hints {
            let hint = Vec::from_iter(hint.iter().copied().filter(in_scope));
            for &citable in hint.iter().filter(|it| matches!(it, Citable::Definition(_))) {
                match usual.iter_mut().find(|known| known.0 == citable) {
                    Some(known) => known.1 += 1,
                    None => usual.push((citable, 1)),
                }
            }
            if !hint.is_empty() && !hinted.contains(&hint) && hinted.len() < cap::HINTS {
                hinted.push(hint);
            }
        }
        usual.sort_by_key(|known| std::cmp::Reverse(known.1));
        let usual = Vec::from_iter(usual.into_iter().take(cap::HINTS).map(|known| known.0));
        hinted.extend((!usual.is_empty() && !hinted.contains(&usual)).then(|| usual.clone()));
        if let Some(needed) = hinted.iter().find_map(|hint| self.attempt(hint, glance)) {
            return self.trimmed(needed, glance);
        }

        let (steps, facts): (Vec<_>, Vec<_>) = can_cite(self.by_relevance())
            .into_iter()
            .partition(|c| matches!(c, Citable::Fact(Label::Step(_))));
        let nearest = [&steps[..], &facts[..facts.len().min(cap::SINGLES[1])]].concat();
        let groups = [
            [&steps[..], &usual].concat(),
            definitions.clone(),
            steps.clone(),
            unfolded.clone(),
            nearest.clone(),
            unfolding(nearest),
        ];
        let singles = |ranks: std::ops::Range<usize>| {
            let kinds = [&definitions, &steps, &facts];
            ranks.flat_map(move |rank| {
                kinds.into_iter().filter_map(move |it| Some(vec![*it.get(rank)?]))
            })
        };
        let stages = [
            (budget::TRIALS[0], &[][..], 0..cap::SINGLES[1], &groups[..]),
            (budget::TRIALS[1], &hinted[hinted.len().saturating_sub(1)..], 0..0, &groups[..]),
            (budget::TRIALS[0], &[][..], cap::SINGLES[1]..cap::SINGLES[0], &[][..]),
            (budget::TRIALS[1], &[][..], 0..cap::SINGLES[1], &[][..]),
        ];
        stages.into_iter().find_map(|(budget, hinted, ranks, groups)| {
            let budget = budget * u64::from(effort.trial);
            // Half is kept for the groups, and for what comes after them.
            let kept = self.allowance.get() / 2;
            let singles = singles(ranks).take_while(|_| self.has_more_than(kept));
            let mut tried = FxHashSet::default();
            let mut trials = (hinted.iter().cloned().chain(singles).chain(groups.iter().cloned()))
                .filter(|more| !more.is_empty() && tried.insert(more.clone()));
            self.trimmed(trials.find_map(|more| self.attempt(&more, budget))?, budget)
        })
    }

    /// `needed` less what the step is proved without, left out in ever shorter runs.
    fn trimmed(&self, mut needed: Vec<Citable>, budget: u64) -> Option<Vec<Citable>> {
        let mut run = needed.len();
        while run > 1 {
            run = run.min(needed.len()).div_ceil(2).max(1);
            for dropped in needed.clone().rchunks(run).take_while(|_| self.has_more_than(0)) {
                let mut fewer = needed.clone();
                fewer.retain(|citable| !dropped.contains(citable));
                // A definition is out of reach once that which uses it stays folded.
                let obligation = self.with(&fewer);
                let reached = self.names(formulas(&obligation), &obligation.usable).into_iter();
                let reached: FxHashSet<_> =
                    reached.filter_map(|index| self.outline.definitions.get(&index)).collect();
                fewer.retain(|it| !matches!(it, Citable::Definition(id) if !reached.contains(id)));
                if !fewer.is_empty() && fewer.len() < needed.len() {
                    needed = self.attempt(&fewer, budget).unwrap_or(needed);
                }
            }
        }
        Some(needed).filter(|needed| !needed.is_empty())
    }

    /// The definitions that stay folded when `more` is cited, those of the goal first.
    pub(super) fn folded(&self, more: &[Citable]) -> Vec<Citable> {
        let obligation = self.with(more);
        let names = self.names(formulas(&obligation), &obligation.usable).into_iter();
        let with_bodies =
            names.filter(|&index| body(&self.outline.terms.names[index as usize]).is_some());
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
                    pending.extend(body(&terms.names[index as usize]).filter(|_| unfolds));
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

/// The goal, and then the facts, the latest first.
fn formulas(obligation: &Obligation) -> impl Iterator<Item = Term> {
    let facts = obligation.hypotheses.iter().rev().map(|fact| fact.formula);
    [obligation.goal].into_iter().chain(facts).filter_map(|formula| formula.term.ok())
}

/// That of a plain definition, or of a recursive one.
pub fn body(name: &Name) -> Option<Term> {
    match name.role {
        Role::Cyclic { body, .. } => name.body.or(body),
        _ => name.body,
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
