//! Untrusted. The attempts to prove a goal with one `BY`.

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::goal::{Claim, Goal, Standing};
use crate::proof::{By, Citation, Proof};
use crate::relevance::Selection;
use crate::scope::Unfolding;
use crate::search::Search;
use crate::sequent::sequent;
use crate::tuning::reach;
use kernel::{Level, Op, Rule, Sequent, Term};
use prover::{Failure, Reach};

pub(crate) struct Trials<'a> {
    search: Search<'a>,
    goal: &'a Goal,
    tried: Vec<(Selection, Reach, Failure)>,
}

impl<'a> Trials<'a> {
    pub(crate) fn new(search: Search<'a>, goal: &'a Goal) -> Self {
        Self { search, goal, tried: Vec::new() }
    }

    /// Makes a short attempt with each.
    pub(crate) fn glance(
        &mut self,
        selections: impl IntoIterator<Item = Selection>,
        budget: &mut Budget,
    ) -> Option<Proof> {
        self.try_each(selections, reach::GLANCE, usize::MAX, budget)
    }

    /// Makes up to `count` attempts. It passes over a selection with which the prover has searched as
    /// far before, or has had nothing more to try.
    pub(crate) fn try_each(
        &mut self,
        selections: impl IntoIterator<Item = Selection>,
        reach: Reach,
        mut count: usize,
        budget: &mut Budget,
    ) -> Option<Proof> {
        for selection in selections {
            if budget.is_over() || count == 0 {
                break;
            }
            let settles = |tried: &(Selection, Reach, Failure)| {
                tried.0 == selection && (tried.1 == reach || tried.2 != Failure::Budget)
            };
            if !self.tried.iter().any(settles) {
                count -= 1;
                match self.attempt(&selection, reach, budget) {
                    Ok(used) => return self.written(selection, used, reach, budget),
                    Err(failure) => self.tried.push((selection, reach, failure)),
                }
            }
        }
        None
    }

    /// For the last step of a split, which must be found even when the budget is spent.
    pub(crate) fn insist(
        mut self,
        selection: Selection,
        reach: Reach,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let mut own = budget.part(u64::MAX);
        let proof = self.try_each([selection], reach, 1, &mut own);
        budget.spend(own.spent());
        proof
    }

    fn sequent(&self, selection: &Selection) -> Sequent {
        let (goal, scope) = (self.goal, self.search.scope);
        let known = selection.known.iter().map(|&at| &goal.known[at]);
        let facts = selection.facts.iter().map(|&index| &scope.facts[index]);
        let hypotheses = (known.map(|known| (known.formula, known.modality)))
            .chain(facts.map(|fact| (fact.formula, fact.modality)));
        let cited: FxHashSet<_> = selection.definitions.iter().collect();
        let unfolds =
            |name| cited.contains(&name) || scope.unfolding(&goal.terms, name) == Unfolding::Always;
        sequent(&goal.terms, hypotheses.collect(), goal.formula, &unfolds)
    }

    /// The part of `selection` that the derivation starts from.
    fn attempt(
        &self,
        selection: &Selection,
        reach: Reach,
        budget: &mut Budget,
    ) -> Result<Selection, Failure> {
        let sequent = self.sequent(selection);
        let (derivation, work) = budget.interruptible(|| prover::derive_part(&sequent, reach));
        budget.spend(work);
        let rules = derivation?.rules;
        let used: FxHashSet<_> = rules.iter().filter_map(hypothesis).collect();
        let kept = |items: &[usize], first: usize| {
            Vec::from_iter((first..).zip(items).filter(|it| used.contains(&it.0)).map(|it| *it.1))
        };
        Ok(Selection {
            known: kept(&selection.known, 0),
            facts: kept(&selection.facts, selection.known.len()),
            definitions: selection.definitions.clone(),
        })
    }

    /// The proof that cites what was `used`, or all of `selection` if the search needs the rest.
    fn written(
        &self,
        selection: Selection,
        mut used: Selection,
        reach: Reach,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let (goal, scope) = (self.goal, self.search.scope);
        let is_temporal = (used.known.iter().map(|&at| goal.known[at].formula))
            .chain(used.facts.iter().map(|&index| scope.facts[index].formula))
            .chain([goal.formula])
            .any(|formula| goal.terms.level(formula) == Level::Temporal);
        let is_visible = |at: &usize| goal.known[*at].citation.is_none();
        let is_firm = |at: &usize| {
            goal.known[*at].standing == Standing::Given
                && used.known.iter().any(|&it| goal.known[it].citation == goal.known[*at].citation)
        };
        let known = selection.known.iter().copied();
        used.known =
            known.filter(|at| used.known.contains(at) || is_visible(at) || is_firm(at)).collect();
        let reach = if reach == reach::GLANCE { reach::LOOK } else { reach };
        let is_same = used.known == selection.known && used.facts == selection.facts;
        let is_enough = is_same || self.attempt(&used, reach, budget).is_ok();
        let cited = if is_enough { used } else { selection };

        let sequent = self.sequent(&cited);
        let (mut by, mut steps) = (By::default(), Vec::new());
        by.facts.extend(cited.known.iter().filter_map(|&at| goal.known[at].citation.clone()));
        for fact in cited.facts.iter().map(|&index| &scope.facts[index]) {
            let mut citation = Citation::of(&fact.citation);
            if fact.is_primed {
                let facts = [citation].into_iter().chain(self.pragma("PTL")).collect();
                let proof = Proof { last: By { facts, ..By::default() }, ..Proof::default() };
                // The other steps at this depth are counted from 0.
                let index = usize::MAX - steps.len();
                citation = Citation::step(goal.step(index));
                let claim = Claim::plain(fact.formula);
                steps.push(self.search.step(goal, index, &claim, proof)?);
            }
            by.facts.push(citation);
        }
        // These change nothing here, but tell TLAPS which of its provers to use.
        let has = |op| (0..sequent.terms.len() as u32).any(|it| sequent.terms.op(Term(it)) == op);
        if is_temporal && has(Op::Always) {
            by.facts.extend(self.pragma("PTL"));
        } else if has(Op::Enabled) {
            by.facts.extend(self.pragma("ExpandENABLED"));
        }
        let unfolded = sequent.terms.names.iter().filter(|name| prover::body(name).is_some());
        let unfolded: FxHashSet<_> = unfolded.map(|name| &name.label).collect();
        let is_cited = |name: &&u32| scope.unfolding(&goal.terms, **name) == Unfolding::Cited;
        let labels = cited
            .definitions
            .iter()
            .filter(is_cited)
            .map(|&it| &goal.terms.names[it as usize].label);
        by.definitions = distinct(labels.filter(|label| unfolded.contains(label)).cloned());
        by.facts = distinct(by.facts);
        let used = cited.known.iter().map(|&at| goal.known[at].formula).collect();
        Some(Proof { steps, last: by, used, facts: cited.facts })
    }

    fn pragma(&self, name: &str) -> Option<Citation> {
        self.search.scope.pragmas.contains(&name).then(|| Citation::of(name))
    }
}

fn hypothesis(rule: &Rule) -> Option<usize> {
    match *rule {
        Rule::Hypothesis(index) => Some(index as usize),
        _ => None,
    }
}

pub(crate) fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        if !found.contains(&item) {
            found.push(item);
        }
    }
    found
}
