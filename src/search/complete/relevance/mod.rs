//! Untrusted. Chooses the facts and the definitions to try on a goal.
//!
//! A fact is relevant if the goal and its assumptions share its rare symbols, as in Sledgehammer's
//! filter (Meng and Paulson, 2009).

mod selection;

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formula::{NameId, Symbol, head, name_of, premises, symbols};
use crate::goal::{Goal, Known, Standing};
use crate::scope::{FactIndex, Scope, Sort, Unfolding};
use crate::tuning::{cap, relevance};
use kernel::{Level, Op};
pub(crate) use selection::{Depth, Folded, Plan, Selection};

/// What bears on one goal.
pub(crate) struct Survey<'a> {
    scope: &'a Scope,
    goal: &'a Goal,
    /// The symbols of the goal, and then those of each known formula.
    wanted: Vec<Symbol>,
    known: Vec<Vec<Symbol>>,
    /// All that the known formulas reach.
    assumed: FxHashSet<Symbol>,
    /// How close each symbol is to the goal.
    weights: FxHashMap<Symbol, u64>,
    /// The known predicates that the goal does not mention, the most relevant first.
    invariants: Vec<NameId>,
    conjectures: Vec<NameId>,
    /// The known predicates that list others.
    lists: Vec<NameId>,
    types: Vec<NameId>,
    assumptions: Vec<FactIndex>,
    theorems: Vec<FactIndex>,
    general: Vec<FactIndex>,
    arithmetic: Vec<FactIndex>,
}

/// The symbols of `roots`, and of the definitions that they reach through those that `enters` allows.
pub(crate) fn reach(
    scope: &Scope,
    goal: &Goal,
    roots: impl IntoIterator<Item = Symbol>,
    enters: impl Fn(NameId) -> bool,
) -> Vec<Symbol> {
    let (terms, mut seen, mut next) = (&*goal.terms, FxHashSet::default(), 0);
    let mut found = Vec::from_iter(roots.into_iter().filter(|&symbol| seen.insert(symbol)));
    while let Some(&symbol) = found.get(next) {
        next += 1;
        let Some(name) = name_of(symbol) else { continue };
        if match scope.unfolding(terms, name) {
            Unfolding::Never => false,
            Unfolding::Cited => enters(name),
            Unfolding::Always => true,
        } {
            let changes =
                |it| name_of(it).is_some_and(|it| terms.names[it as usize].level > Level::Constant);
            let inside = scope.inside(terms, name);
            let inside = inside.iter().map(|&it| (it.0, it.1 || (symbol.1 && changes(it))));
            found.extend(inside.filter(|&symbol| seen.insert(symbol)));
        }
    }
    found
}

/// The definitions among those that [`reach`] enters, which a `BY` must cite.
pub(crate) fn definitions(
    scope: &Scope,
    goal: &Goal,
    roots: impl IntoIterator<Item = Symbol>,
    enters: impl Fn(NameId) -> bool,
) -> Vec<NameId> {
    let (reached, mut seen) = (reach(scope, goal, roots, &enters), FxHashSet::default());
    let is_cited = |name: &NameId| scope.unfolding(&goal.terms, *name) == Unfolding::Cited;
    let names = reached.into_iter().filter_map(name_of).filter(is_cited);
    names.filter(|&name| enters(name) && seen.insert(name)).collect()
}

impl<'a> Survey<'a> {
    pub(crate) fn of(scope: &'a Scope, goal: &'a Goal) -> Self {
        let terms = &*goal.terms;
        let live = |known: &Known| match known.standing {
            Standing::Spent => Vec::new(),
            _ => symbols(terms, known.formula),
        };
        let (weights, invariants, conjectures, lists, types) = Default::default();
        let (assumptions, theorems, general, arithmetic) = Default::default();
        let mut survey = Self {
            scope,
            goal,
            wanted: symbols(terms, goal.formula),
            known: goal.known.iter().map(live).collect(),
            assumed: FxHashSet::default(),
            weights,
            invariants,
            conjectures,
            lists,
            types,
            assumptions,
            theorems,
            general,
            arithmetic,
        };
        let deep = reach(scope, goal, survey.wanted.clone(), |_| true);
        let stated = goal.known.iter().flat_map(|known| symbols(terms, known.formula));
        let spent = goal.spent.iter().map(|&index| (Op::Name { index, primed: false }, false));
        let reached = reach(scope, goal, survey.known.concat(), |it| !goal.spent.contains(&it));
        survey.assumed = reached.into_iter().chain(spent).chain(stated.filter(|it| it.1)).collect();
        survey.sort_predicates(&deep);
        survey.weigh(&deep);
        survey
    }

    /// `deep` are the symbols that the goal reaches.
    fn sort_predicates(&mut self, deep: &[Symbol]) {
        let (scope, goal, terms) = (self.scope, self.goal, &*self.goal.terms);
        let mut focus: FxHashSet<_> = deep.iter().copied().filter_map(name_of).collect();
        focus.extend(&goal.origins);
        let mut seen = FxHashSet::default();
        for standing in [Standing::Given, Standing::Spare, Standing::Conjectured] {
            let known = goal.known.iter().filter(|known| known.standing == standing);
            let names = known.filter_map(|known| head(terms, known.formula));
            let mut pending = Vec::from_iter(names.map(|name| (name, standing == Standing::Given)));
            pending.retain(|&(name, _)| scope.is_predicate(terms, name));
            pending.reverse();
            while let Some((name, is_assumed)) = pending.pop() {
                if !seen.insert(name) {
                    continue;
                }
                let members = scope.members(terms, name);
                let body = terms.names[name as usize].body;
                if body.is_some_and(|body| scope.gives_types(terms, body)) {
                    self.types.push(name);
                } else if standing == Standing::Conjectured && !focus.contains(&name) {
                    self.conjectures.push(name);
                } else if !members.is_empty() {
                    self.lists.push(name);
                } else if !is_assumed && !focus.contains(&name) {
                    self.invariants.push(name);
                }
                pending.extend(members.into_iter().rev().map(|member| (member, false)));
            }
        }
    }

    fn weigh(&mut self, deep: &[Symbol]) {
        let (scope, goal) = (self.scope, self.goal);
        let all = || self.known.iter().flatten().copied();
        let given =
            goal.known.iter().zip(&self.known).filter(|it| it.0.standing == Standing::Given);
        let name = |&index: &NameId| (Op::Name { index, primed: false }, false);
        let layers = [
            (relevance::REMOTE, reach(scope, goal, all(), |it| !goal.spent.contains(&it))),
            (relevance::NEAR, reach(scope, goal, all(), |it| self.is_within(Depth::Focus, it))),
            (relevance::UNFOLDED, deep.to_vec()),
            (relevance::UNFOLDED, goal.origins.iter().chain(&goal.spent).map(name).collect()),
            (relevance::STATED, given.flat_map(|it| it.1).chain(&self.wanted).copied().collect()),
        ];
        for (weight, symbols) in layers {
            self.weights.extend(symbols.into_iter().map(|symbol| (symbol, weight)));
        }
        let mut wanted: FxHashMap<_, _> = deep.iter().map(|&it| (it, relevance::NEAR)).collect();
        wanted.extend(self.wanted.iter().map(|&symbol| (symbol, relevance::STATED)));
        self.theorems = self.ranked(Sort::Theorem, &wanted);
        let is_equation = |fact: FactIndex| {
            let conclusion = premises(&goal.terms, scope.facts[fact].formula).1;
            goal.terms.op(conclusion) == Op::Equal
        };
        // A theorem may lead from the specification's operator to the library's.
        for &theorem in self.theorems.iter().filter(|&&it| is_equation(it)).take(cap::BRIDGES) {
            for &symbol in &scope.facts[theorem].conclusion {
                if name_of(symbol).is_some_and(|name| scope.is_general(name)) {
                    self.weights.insert(symbol, relevance::STATED);
                    wanted.insert(symbol, relevance::STATED);
                }
            }
        }
        self.general = self.ranked(Sort::General, &wanted);
        self.arithmetic = self.ranked(Sort::Arithmetic, &wanted);
        self.assumptions = self.ranked(Sort::Assumption, &wanted);
        self.assumptions.truncate(cap::ASSUMPTIONS);

        let about: FxHashSet<_> = deep.iter().map(|symbol| symbol.0).collect();
        let share = |invariant: &NameId| {
            let own = reach(scope, goal, [name(invariant)], |_| true);
            let shared = own.iter().filter(|symbol| about.contains(&symbol.0)).count();
            Reverse(shared as u64 * relevance::SCALE / (own.len() + about.len() - shared) as u64)
        };
        self.invariants.sort_by_cached_key(share);
        self.conjectures.sort_by_cached_key(share);
    }

    fn ranked(&self, sort: Sort, wanted: &FxHashMap<Symbol, u64>) -> Vec<FactIndex> {
        let facts =
            (0..self.scope.facts.len()).rev().filter(|&it| self.scope.facts[it].sort == sort);
        let mut scored = Vec::from_iter(facts.filter_map(|it| Some((it, self.score(it, wanted)?))));
        scored.sort_by_key(|&(_, score)| Reverse(score));
        scored.into_iter().map(|(index, _)| index).collect()
    }

    /// `None` if the fact cannot bear on the goal. `wanted` weighs the symbols of the goal alone.
    fn score(&self, index: FactIndex, wanted: &FxHashMap<Symbol, u64>) -> Option<u64> {
        let (scope, goal, fact) = (self.scope, self.goal, &self.scope.facts[index]);
        if !fact.actions.iter().all(|action| self.assumed.contains(action)) {
            return None;
        }
        // A name that only the fact has stands for what it abbreviates.
        let is_foreign = |index: NameId| {
            let op = Op::Name { index, primed: false };
            !self.weights.contains_key(&(op, false)) && !self.weights.contains_key(&(op, true))
        };
        let rarity = |symbol: &Symbol| {
            let own =
                if name_of(*symbol).is_some() { relevance::NAME } else { relevance::OPERATOR };
            let frequency = scope.frequency.get(symbol).copied().unwrap_or(1);
            own / (relevance::DAMPING + u64::from(frequency.ilog2()))
        };
        let spelt_out = |symbols: &[Symbol]| match fact.sort {
            Sort::General => symbols.to_vec(),
            _ => reach(scope, goal, symbols.iter().copied(), is_foreign),
        };
        let share = |symbols: &[Symbol], weights: &FxHashMap<Symbol, u64>| {
            let shared = symbols.iter().map(|it| rarity(it) * weights.get(it).unwrap_or(&0));
            let all = relevance::SMOOTHING + symbols.iter().map(rarity).sum::<u64>();
            shared.sum::<u64>() * relevance::SCALE / (all * relevance::STATED)
        };
        // Operators of TLA+ are everywhere, so a fact with names must share one of those.
        let own = spelt_out(&fact.symbols);
        let mut names = own.iter().copied().filter_map(name_of).peekable();
        let is_schema = matches!(goal.terms.op(fact.formula), Op::Schema { .. });
        if (is_schema || names.peek().is_some()) && names.all(is_foreign) && !fact.was_cited {
            return None;
        }
        let whole = share(&own, &self.weights);
        let is_hinted = fact.was_cited || goal.hints.contains(&index);
        let bonus = if is_hinted { relevance::HINT } else { 0 };
        let least = if fact.sort == Sort::Assumption { 1 } else { relevance::LEAST };
        let is_premature = fact.is_primed
            && !fact.conclusion.iter().any(|it| it.1 && self.weights.contains_key(it));
        (whole + bonus >= least && !is_premature).then(|| {
            whole + share(&spelt_out(&fact.conclusion), wanted) / relevance::CONCLUSION + bonus
        })
    }
}
