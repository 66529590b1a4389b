//! Untrusted. Reduces a temporal goal, such as `Spec => []P`, to goals about states and steps.

use crate::budget::Budget;
use crate::formula::{bare, conjuncts, eventually, leads_to, primed, sides, symbols, under};
use crate::goal::{Assumption, Claim, Goal};
use crate::invariants::{Duty, Invariance};
use crate::leaf::{Trials, distinct};
use crate::proof::Proof;
use crate::relevance::{Selection, definitions};
use crate::scope::{FactIndex, Sort};
use crate::search::Search;
use crate::split::Shaper;
use crate::tuning::{cap, reach};
use kernel::{Level, Modality, Op, Term};

/// What is assumed of a behavior, and what earlier theorems conclude from that.
#[derive(Default)]
pub(crate) struct Behavior {
    pub(crate) premises: Vec<Premise>,
    /// How many of them the goal itself assumes.
    pub(crate) assumed: usize,
}

#[derive(Clone)]
pub(crate) struct Premise {
    pub(crate) formula: Term,
    /// The theorems that give it, and the constant formulas that those assume.
    pub(crate) facts: Vec<FactIndex>,
    pub(crate) conditions: Vec<Term>,
}

/// One way to prove a temporal formula.
#[derive(Clone, Default)]
pub(crate) struct Way {
    pub(crate) duties: Vec<Duty>,
    /// It is to be proved by induction.
    pub(crate) invariant: Option<Term>,
    /// The premise that it rests on, besides those of its duties.
    pub(crate) premises: Vec<usize>,
    /// The `~Q` that its duties assume on the way to `Q`.
    pub(crate) denial: Option<Term>,
    /// It is tried briefly, before a way that is more likely.
    pub(crate) is_shortcut: bool,
    /// It is that shortcut again, with the whole budget.
    pub(crate) is_last_resort: bool,
}

impl Search<'_> {
    pub(crate) fn temporal(self, goal: &Goal, budget: &mut Budget) -> Proof {
        let mut shaper = Shaper::new(self.scope, goal);
        let (assumed, wanted) = implication(&mut shaper, goal.formula);
        let own = shaper.unfolded.len();
        let behavior = self.behavior(goal, &mut shaper, &assumed);
        shaper.unfolded.truncate(own);
        let facts = distinct(behavior.premises.iter().flat_map(|it| it.facts.iter().copied()));
        let cited = (0..self.scope.facts.len()).filter(|&it| self.scope.facts[it].was_cited);
        let related = Vec::from_iter(self.temporal_facts().rev().take(cap::TEMPORAL_FACTS));
        let selections =
            [facts, cited.collect(), related].map(|facts| self.temporally(goal, facts));
        let mut trials = Trials::new(self, goal);
        if let Some(proof) = trials.try_each(selections, reach::LOOK, usize::MAX, budget) {
            return proof;
        }
        // Under an assumption about the present, no step would hold of every state.
        let may_split = goal.modality == Modality::Always && goal.depth < cap::DEPTH;
        let is_own_goal = |&part: &Term| {
            let op = shaper.view().op(part);
            shaper.view().level(part) == Level::Temporal
                && (op == Op::Forall || (op == Op::Implies && wanted.len() > 1))
        };
        let proof = match wanted.iter().any(is_own_goal) {
            _ if !may_split => None,
            true => self.one_by_one(goal, &mut shaper, &wanted, budget),
            false => {
                let ways = wanted.iter().map(|&part| ways(&mut shaper, &behavior, part));
                let ways = ways.collect();
                Invariance::new(self, goal, shaper, behavior, budget).prove(ways, budget)
            }
        };
        proof.unwrap_or_else(|| self.open(goal))
    }

    fn temporal_facts(self) -> impl DoubleEndedIterator<Item = FactIndex> {
        (0..self.scope.facts.len()).filter(move |&it| self.scope.facts[it].sort == Sort::Temporal)
    }

    /// With `facts`, and every temporal definition.
    pub(crate) fn temporally(self, goal: &Goal, mut facts: Vec<FactIndex>) -> Selection {
        facts.sort_unstable();
        facts.dedup();
        let formulas = (goal.known.iter().map(|known| known.formula).chain([goal.formula]))
            .chain(facts.iter().map(|&index| self.scope.facts[index].formula));
        let roots = formulas.flat_map(|formula| symbols(&goal.terms, formula));
        let is_temporal = |name| goal.terms.names[name as usize].level == Level::Temporal;
        let definitions = definitions(self.scope, goal, roots, is_temporal);
        Selection { known: (0..goal.known.len()).collect(), facts, definitions }
    }

    /// A step for each conjunct of the conclusion, or a constant for its quantifier.
    fn one_by_one(
        self,
        goal: &Goal,
        shaper: &mut Shaper,
        wanted: &[Term],
        budget: &mut Budget,
    ) -> Option<Proof> {
        let premise =
            sides(shaper.view(), Op::Implies, bare(shaper.view(), goal.formula)).map(|it| it[0]);
        let mut claims = Vec::new();
        for mut part in wanted.iter().copied() {
            let mut assumptions = Vec::new();
            while shaper.view().op(part) == Op::Forall {
                part = shaper.open(part, &mut assumptions)?;
                // Such as the bound of a tuple. As a premise, it would be used of the first state only.
                if let Some([bound, rest]) = sides(shaper.view(), Op::Implies, part)
                    && shaper.view().is_constant(bound)
                {
                    assumptions.push(Assumption::Holds(bound));
                    part = bare(shaper.view(), rest);
                }
            }
            let goal = premise.map_or(part, |it| shaper.terms().binary(Op::Implies, it, part));
            claims.push(Claim { assumptions, goal });
        }
        let split = shaper.split(claims, None);
        self.split(goal, shaper, split, budget)
    }

    fn behavior(self, goal: &Goal, shaper: &mut Shaper, assumed: &[Term]) -> Behavior {
        let own = |formula| Premise { formula, facts: Vec::new(), conditions: Vec::new() };
        let mut premises = Vec::from_iter(assumed.iter().copied().map(own));
        let known = goal.known.iter().map(|known| known.formula);
        let (known, constants): (Vec<_>, Vec<_>) =
            known.partition(|&it| goal.terms.level(it) == Level::Temporal);
        premises.extend(known.iter().flat_map(|&it| temporal_conjuncts(shaper, it)).map(own));
        let assumed = premises.len();
        let theorems =
            self.temporal_facts().map(|index| (self.scope.facts[index].formula, vec![index]));
        let implications = known.into_iter().map(|formula| (formula, Vec::new())).chain(theorems);
        let mut pending =
            Vec::from_iter(implications.map(|(it, facts)| (implication(shaper, it), facts)));
        // A theorem may assume what a later one concludes.
        for _ in 0..2 {
            pending.retain(|((needed, concluded), facts)| {
                let (mut facts, mut conditions) = (facts.clone(), Vec::new());
                for &formula in needed {
                    match premises.iter().find(|premise| premise.formula == formula) {
                        Some(premise) => {
                            facts.extend(&premise.facts);
                            conditions.extend(&premise.conditions);
                        }
                        None if shaper.view().is_constant(formula) => conditions.push(formula),
                        None => return true,
                    }
                }
                for &formula in concluded {
                    if premises.iter().all(|premise| premise.formula != formula) {
                        premises.push(Premise {
                            formula,
                            facts: facts.clone(),
                            conditions: conditions.clone(),
                        });
                    }
                }
                false
            });
        }
        // What holds for all members of a set holds for the constants that are in it.
        let mut next = 0;
        while let Some(premise) = premises.get(next).cloned().filter(|_| next < cap::PREMISES) {
            next += 1;
            let Some(lambda) = under(shaper.view(), Op::Forall, premise.formula) else { continue };
            for &bound in &constants {
                let instance = sides(shaper.view(), Op::In, bound)
                    .and_then(|[member, _]| shaper.terms().apply(lambda, &[member]).ok())
                    .and_then(|instance| sides(shaper.view(), Op::Implies, instance));
                if let Some([_, body]) = instance.filter(|it| it[0] == bound) {
                    let parts = temporal_conjuncts(shaper, body).into_iter();
                    premises.extend(parts.map(|formula| Premise { formula, ..premise.clone() }));
                }
            }
        }
        Behavior { premises, assumed }
    }
}

/// The conjuncts of a formula, with its temporal definitions unfolded.
fn temporal_conjuncts(shaper: &mut Shaper, formula: Term) -> Vec<Term> {
    let mut found = Vec::new();
    for part in conjuncts(shaper.view(), formula) {
        let is_temporal = shaper.view().level(part) == Level::Temporal;
        match is_temporal.then(|| shaper.unfold(part)).flatten() {
            Some(body) => found.extend(temporal_conjuncts(shaper, body)),
            None => found.push(part),
        }
    }
    found
}

/// The conjuncts that a formula assumes, and those that it concludes.
fn implication(shaper: &mut Shaper, formula: Term) -> (Vec<Term>, Vec<Term>) {
    let (mut assumed, mut concluded) = (Vec::new(), temporal_conjuncts(shaper, formula));
    while let [only] = concluded[..]
        && shaper.view().level(only) == Level::Temporal
        && let Some([premise, rest]) = sides(shaper.view(), Op::Implies, only)
    {
        assumed.extend(temporal_conjuncts(shaper, premise));
        concluded = temporal_conjuncts(shaper, rest);
    }
    (assumed, concluded)
}

/// The ways to prove one conjunct of the conclusion, in the order to try them.
fn ways(shaper: &mut Shaper, behavior: &Behavior, wanted: Term) -> Vec<Way> {
    let by = |duties| Way { duties, ..Way::default() };
    if let Some(at) = behavior.premises.iter().position(|premise| premise.formula == wanted) {
        return vec![Way { premises: vec![at], ..Way::default() }];
    }
    if shaper.view().level(wanted) <= Level::State {
        return vec![by(vec![Duty::Initially(wanted)])];
    }
    if let Some([cause, effect]) = leads_to(shaper.view(), wanted) {
        return progress(shaper, behavior, cause, effect);
    }
    if let Some(effect) = eventually(shaper.view(), wanted) {
        return progress(shaper, behavior, Term::TRUE, effect);
    }
    let Some(always) = under(shaper.view(), Op::Always, wanted) else { return Vec::new() };
    match shaper.view().level(always) {
        Level::Constant | Level::State => {
            let follows = by(vec![Duty::InState(Vec::new(), always)]);
            let by_induction = Way { invariant: Some(always), ..Way::default() };
            vec![
                Way { is_shortcut: true, ..follows.clone() },
                by_induction,
                Way { is_last_resort: true, ..follows },
            ]
        }
        Level::Action => vec![by(vec![Duty::InStep(Vec::new(), always)])],
        // `[](P => []Q)`
        Level::Temporal => {
            let Some([cause, effect]) = sides(shaper.view(), Op::Implies, always) else {
                return Vec::new();
            };
            let Some(stable) = under(shaper.view(), Op::Always, effect) else { return Vec::new() };
            let stays = Duty::InStep(vec![stable], primed(shaper.terms(), stable));
            let begins = (cause != stable).then(|| Duty::InState(vec![cause], stable));
            vec![by(begins.into_iter().chain([stays]).collect())]
        }
    }
}

/// The `ENABLED <<A>>_v` and the `<<A>>_v` of a fairness condition.
fn fairness(shaper: &Shaper, formula: Term) -> Option<[Term; 2]> {
    let terms = shaper.view();
    let [cause, taken] = leads_to(terms, formula)?;
    let enabled = under(terms, Op::Always, cause)?;
    Some([eventually(terms, enabled).unwrap_or(enabled), taken])
}

/// The rules WF1 and SF1 for `cause ~> effect`, with each fair action in turn. A known `~>` may
/// cover the start of the way, or its end.
fn progress(shaper: &mut Shaper, behavior: &Behavior, cause: Term, effect: Term) -> Vec<Way> {
    let premises = behavior.premises.iter().map(|premise| premise.formula).enumerate();
    let fair =
        Vec::from_iter(premises.clone().filter_map(|(at, it)| Some((at, fairness(shaper, it)?))));
    let terms = shaper.view();
    // If the goal is a fairness condition, its cause is that the action stays enabled.
    let lasting = under(terms, Op::Always, cause);
    let cause = lasting.map_or(cause, |it| eventually(terms, it).unwrap_or(it));
    if terms.level(cause) > Level::State || terms.level(effect) > Level::Action {
        return Vec::new();
    }
    let is_plain = |link: &[Term; 2]| link.iter().all(|&it| terms.level(it) <= Level::State);
    let links = Vec::from_iter(
        premises.filter_map(|(at, it)| Some((at, leads_to(terms, it).filter(is_plain)?))),
    );
    let mut legs = vec![(cause, effect, Vec::new())];
    for &(at, [from, to]) in &links {
        for (start, end, used) in legs.clone().into_iter().take(cap::LEGS) {
            let used = [used, vec![at]].concat();
            legs.extend((from == start).then(|| (to, end, used.clone())));
            legs.extend((to == end).then_some((start, from, used)));
        }
    }
    let mut ways = Vec::new();
    for (start, end, used) in legs.into_iter().rev().take(cap::LEGS) {
        let terms = shaper.terms();
        let is_state = terms.level(end) <= Level::State;
        if is_state && !used.is_empty() {
            let duties = vec![Duty::InState(vec![start], end)];
            ways.push(Way { duties, premises: used.clone(), is_shortcut: true, ..Way::default() });
        }
        let mut waiting = Vec::from_iter(Some(start).filter(|&it| it != Term::TRUE));
        let denial = is_state.then(|| terms.unary(Op::Not, end));
        waiting.extend(denial);
        let reached = if is_state { primed(terms, end) } else { end };
        let remains = primed(terms, start);
        let persists = terms.binary(Op::Or, remains, reached);
        for &(at, [enabled, taken]) in &fair {
            let mut duties = vec![
                Duty::InState(waiting.clone(), enabled),
                Duty::InStep([&waiting[..], &[taken]].concat(), reached),
            ];
            if start != Term::TRUE && (start != cause || lasting.is_none()) {
                duties.push(Duty::InStep(waiting.clone(), persists));
            }
            let premises = [&used[..], &[at]].concat();
            ways.push(Way { duties, premises, denial, ..Way::default() });
        }
    }
    ways
}
