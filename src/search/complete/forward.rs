//! Untrusted. Reasons forward from what is known, in steps, until the goal follows.
//!
//! The prover does well with particular facts and badly with many general ones. So the steps are
//! instances of the relevant theorems, and what a step of the behavior does to a set that is counted.

use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::formula::{self, head, sides};
use crate::goal::{Claim, Goal, Standing};
use crate::instances::{Instance, Pool, Template};
use crate::leaf::Trials;
use crate::proof::{Proof, Step};
use crate::relevance::{Depth, Selection, Survey};
use crate::scope::{FactIndex, Sort};
use crate::search::Search;
use crate::split::Shaper;
use crate::tuning::{budget, cap, plans, reach, work};
use kernel::{Level, Op, Role, Term};

struct Forward<'a> {
    search: Search<'a>,
    /// It knows the steps so far. Those that are only premises of others are spare.
    goal: Goal,
    steps: Vec<Step>,
    /// Whether each formula that has been attempted is known now.
    settled: FxHashMap<Term, bool>,
}

impl Search<'_> {
    pub(crate) fn forward(
        self,
        goal: &Goal,
        survey: &Survey,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let mut shaper = Shaper::new(self.scope, goal);
        let (mut pool, enters) = (Pool::default(), |name| survey.is_within(Depth::Focus, name));
        let enters = |name| enters(name) && !self.scope.is_implicit(&goal.terms, name);
        pool.add(&mut shaper, goal.formula, &enters);
        let own = pool.terms.len();
        for known in goal.known.iter().rev().filter(|known| known.standing == Standing::Given) {
            pool.add(&mut shaper, known.formula, &enters);
        }
        let template = |index: FactIndex| {
            Some((index, Template::of(&mut shaper, self.scope.facts[index].formula)?))
        };
        let templates = Vec::from_iter(survey.lemmas().filter_map(template));
        let settled = goal.known.iter().map(|known| (known.formula, true)).collect();
        let mut this = Forward { search: self, goal: goal.clone(), steps: Vec::new(), settled };
        this.goal.is_fresh = false;
        let mut cuts = changes(&mut shaper, goal, &pool, own);
        for _ in 0..cap::FORWARD_ROUNDS {
            budget.spend(work::MATCHED_TERM * (pool.terms.len() * templates.len()) as u64);
            let known = Vec::from_iter(this.goal.known.iter().map(|known| known.formula));
            let mut found = Vec::new();
            for (index, template) in &templates {
                let is_general = self.scope.facts[*index].sort == Sort::General;
                let mut own = template.instances(shaper.terms(), &pool, &known);
                own.retain(|instance| !(is_general && instance.is_remote));
                own.sort_by_key(|instance| instance.is_degenerate);
                found.extend(own.into_iter().enumerate().map(|(rank, it)| (rank, *index, it)));
            }
            found.sort_by_key(|(rank, _, it)| (it.is_degenerate, rank / cap::FIRST_INSTANCES));
            this.goal.terms = shaper.shared();
            let (before, mut found) = (this.goal.known.len(), found.into_iter());
            for alternatives in std::mem::take(&mut cuts) {
                alternatives
                    .into_iter()
                    .any(|cut| this.cut(cut, Standing::Given, budget::CUT, budget));
            }
            let mut finished = before;
            for (count, looks) in cap::DERIVED {
                budget.at_most(self.scaled(budget::INSTANCES), |budget| {
                    let new =
                        found.by_ref().filter(|(_, index, it)| this.apply(*index, it, budget));
                    new.take(count).count()
                });
                if this.steps_since(finished).next().is_some()
                    && let Some(proof) = this.finish(looks, budget)
                {
                    return Some(proof.after(this.steps));
                }
                finished = this.goal.known.len();
            }
            this.steps_since(before).for_each(|formula| pool.add(&mut shaper, formula, &enters));
        }
        // What holds now mostly still holds after the step, and for the same reason.
        let before = formula::unprimed(shaper.terms(), goal.formula);
        let is_next =
            before != goal.formula && formula::primed(shaper.terms(), before) == goal.formula;
        this.goal.terms = shaper.shared();
        if !is_next || !this.cut(before, Standing::Given, budget::INERTIA, budget) {
            return None;
        }
        this.goal.origins.clear();
        let found = this.finish(cap::LOOKS, budget).or_else(|| {
            let goal = Goal { depth: this.goal.depth + 1, is_guessed: true, ..this.goal.clone() };
            let mut shaper = Shaper::new(self.scope, &goal);
            let split = shaper.by_same_witness(before)?;
            let attempt = |budget: &mut _| self.split(&goal, &mut shaper, split, budget);
            budget.at_most(self.scaled(budget::GUESS), attempt).filter(Proof::is_whole)
        });
        Some(found?.after(this.steps))
    }
}

impl Forward<'_> {
    fn record(&mut self, formula: Term, proof: Option<Proof>, standing: Standing) -> bool {
        let index = self.steps.len();
        let step =
            proof.and_then(|it| self.search.step(&self.goal, index, &Claim::plain(formula), it));
        self.settled.insert(formula, step.is_some());
        let Some(step) = step else { return false };
        self.goal.learn(formula, step.id, standing);
        self.steps.push(step);
        true
    }

    /// Whether `formula` is known, after a short search for a step that proves it.
    fn cut(&mut self, formula: Term, standing: Standing, work: u64, budget: &mut Budget) -> bool {
        if let Some(&is_known) = self.settled.get(&formula) {
            return is_known;
        }
        let aside = Goal { is_aside: true, ..self.goal.within(&Claim::plain(formula), None) };
        let proof = budget.at_most(self.search.scaled(work), |it| self.search.prove(&aside, it));
        self.record(formula, Some(proof).filter(Proof::is_whole), standing)
    }

    /// Whether this instance of a theorem gives a new step.
    fn apply(&mut self, fact: FactIndex, instance: &Instance, budget: &mut Budget) -> bool {
        let (premises, conclusion) = (&instance.premises, instance.conclusion);
        if self.settled.get(&conclusion) == Some(&true)
            || budget.is_over()
            || premises.iter().any(|premise| self.settled.get(premise) == Some(&false))
            || !premises.iter().all(|&it| self.cut(it, Standing::Spare, budget::PREMISE, budget))
        {
            return false;
        }
        let goal = self.goal.within(&Claim::plain(conclusion), None);
        let is_premise = |at: &usize| {
            goal.known[*at].citation.is_none() || premises.contains(&goal.known[*at].formula)
        };
        let known = (0..goal.known.len()).filter(is_premise).collect();
        let selection = Selection { known, facts: vec![fact], definitions: Vec::new() };
        let proof = Trials::new(self.search, &goal).glance([selection], budget);
        self.goal.applied.extend(proof.is_some().then_some(fact));
        proof.is_some() && self.record(conclusion, proof, Standing::Given)
    }

    /// What the steps have derived since so many formulas were known.
    fn steps_since(&self, count: usize) -> impl Iterator<Item = Term> {
        let new = self.goal.known[count..].iter().filter(|known| known.standing == Standing::Given);
        new.map(|known| known.formula)
    }

    fn finish(&self, looks: usize, budget: &mut Budget) -> Option<Proof> {
        let goal = Goal { depth: self.goal.depth + 1, ..self.goal.clone() };
        let (survey, mut trials) =
            (Survey::of(self.search.scope, &goal), Trials::new(self.search, &goal));
        let planned = || plans::AFTER_STEPS.iter().map(|&plan| survey.select(plan, None));
        let found = trials.glance(planned(), budget);
        found.or_else(|| trials.try_each(planned(), reach::LOOK, looks, budget))
    }
}

/// For a set that is counted in the next state, and one that is counted now: the ways in which they
/// may be related, the strongest first. One of the two is among the first `own` terms of the pool.
fn changes(shaper: &mut Shaper, goal: &Goal, pool: &Pool, own: usize) -> Vec<Vec<Term>> {
    let terms = shaper.terms();
    let counted = pool.terms.iter().enumerate().filter_map(|(at, &term)| {
        let role = terms.names[head(terms, term)? as usize].role;
        let is_count = role == Role::BuiltIn(Op::Cardinality) && terms.op(term) != Op::Prime;
        is_count.then(|| (terms.arguments(term)[0], at < own))
    });
    let counted = Vec::from_iter(counted);
    let members = goal.known.iter().filter_map(|known| sides(terms, Op::In, known.formula));
    let members = members
        .map(|[member, _]| member)
        .filter(|&it| terms.is_constant(it) && terms.arguments(it).is_empty());
    let members = Vec::from_iter(members.take(cap::CHANGED_MEMBERS));
    let mut changes = Vec::new();
    for &(next, is_wanted) in
        counted.iter().filter(|it| terms.level(it.0) == Level::Action).collect::<Vec<_>>()
    {
        let before = formula::unprimed(terms, next);
        let is_twin =
            |set: Term| terms.level(set) == Level::State && terms.op(set) == terms.op(next);
        let wanted = counted.iter().filter(|it| it.1 && is_twin(it.0)).map(|it| it.0);
        for now in Vec::from_iter(wanted.chain(is_wanted.then_some(before)).take(1)) {
            let mut ways = vec![terms.binary(Op::Equal, next, now)];
            for (&member, op) in members.iter().flat_map(|it| [(it, Op::Cup), (it, Op::SetMinus)]) {
                let single = terms.unary(Op::Enumeration, member);
                let changed = terms.binary(op, now, single);
                ways.push(terms.binary(Op::Equal, next, changed));
            }
            ways.insert(1, terms.binary(Op::Subseteq, now, next));
            changes.extend([vec![ways[0], ways[1]], [&ways[..1], &ways[2..]].concat()]);
        }
    }
    changes.truncate(cap::CHANGES);
    changes
}
