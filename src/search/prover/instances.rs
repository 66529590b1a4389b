//! Untrusted. Instances of universal formulas: which are worth offering, and their clauses.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::Kind;
use super::context::Context;
use super::matching::{Index, Match, truth};
use super::members::Members;
use super::moves::{Move, Moves};
use super::pool::Generation;
use super::sat::{ClauseRef, Lit};
use super::shape::Head;
use super::statistics::{Count, Technique};
use super::template::{Template, application_template, templates};
use super::trigger::Pattern;
use super::tuning::{cost, work};
use kernel::{Arguments, Literal, Op, Term};

/// A formula that has templates: a universal literal, or a function with `Lit::TRUE`.
pub(super) type Origin = (Lit, Term);

#[derive(Default)]
pub(super) struct Instances {
    templates: FxHashMap<Origin, Rc<[Rc<Template>]>>,
    /// For each template, the values tried, and their clause unless it was a tautology.
    made: FxHashMap<(Origin, usize), FxHashMap<Arguments, Option<ClauseRef>>>,
}

impl Instances {
    /// Offers the instances of the cheap triggers, or those of the others.
    pub(super) fn offer(
        &mut self,
        cx: &mut Context,
        index: &Index,
        members: &mut Members,
        moves: &mut Moves,
        cheap: bool,
    ) {
        let costs = cx.strategy.costs;
        let mut seen = FxHashSet::default();
        let mut origins: Vec<Origin> = cx
            .branch
            .filed(Kind::Universal)
            .iter()
            .map(|&lit| (lit, cx.sat.literal(lit).right))
            .collect();
        origins.retain(|&(_, formula)| {
            let shape = cx.egraph.shape(formula);
            seen.insert(cx.egraph.find(shape.head, &shape.children))
        });
        cx.meter.charge(Technique::Instances, origins.len() as u64);
        if !cheap {
            let functions =
                index.terms().iter().filter(|&&term| cx.terms().op(term) == Op::Function);
            origins.extend(functions.map(|&function| (Lit::TRUE, function)));
        }
        for origin in origins {
            let own = cx.generation(origin.1);
            let base = costs.instance + if origin.0 == Lit::TRUE { costs.upward } else { 0 };
            if own + base > moves.limit() || cx.is_spent() {
                continue;
            }
            for (position, template) in self.templates(cx, origin).iter().enumerate() {
                let mut tried = None;
                for trigger in &template.triggers {
                    let cost =
                        base + trigger.cost + if trigger.by_bounds { costs.bounds } else { 0 };
                    if (cost <= costs.instance + cost::CHEAP_MARGIN) != cheap
                        || own + cost > moves.limit()
                    {
                        continue;
                    }
                    members.set_limit(moves.limit() - costs.instance);
                    for found in
                        index.matches(cx, members, trigger, template.arity, moves.limit() - cost)
                    {
                        let tried = tried.get_or_insert_with(|| self.tried(cx, origin, position));
                        if !tried.contains(&classes(cx, &found.values))
                            && let Some(penalty) = judge(cx, template, &found.values)
                        {
                            moves.offer(
                                own.max(found.generation) + cost + penalty,
                                Move::Instance(origin, position, found),
                            );
                        }
                    }
                }
            }
        }
    }

    fn templates(&mut self, cx: &mut Context, origin: Origin) -> Rc<[Rc<Template>]> {
        if let Some(known) = self.templates.get(&origin) {
            return known.clone();
        }
        let (terms, shapes) = cx.pool.shaped();
        let made: Rc<[_]> = match origin.0 {
            Lit::TRUE => application_template(terms, shapes, origin.1).into_iter().collect(),
            lit => templates(
                terms,
                shapes,
                cx.sat.literal(lit),
                cx.strategy.pulling,
                2 * cx.strategy.budget,
            )
            .into(),
        };
        cx.pool.stamp(cx.generation(origin.1));
        self.templates.insert(origin, made.clone());
        made
    }

    /// The classes of the values for which the branch has the instance already.
    fn tried(&self, cx: &mut Context, origin: Origin, position: usize) -> FxHashSet<Arguments> {
        let Some(made) = self.made.get(&(origin, position)) else {
            return FxHashSet::default();
        };
        cx.meter.charge(Technique::Instances, made.len() as u64);
        let present = made
            .iter()
            .filter(|(_, clause)| clause.is_none_or(|clause| cx.branch.is_active(clause)));
        present.map(|(values, _)| classes(cx, values)).collect()
    }

    pub(super) fn instantiate(
        &mut self,
        cx: &mut Context,
        origin: Origin,
        position: usize,
        found: Match,
        generation: Generation,
    ) {
        let known =
            self.made.get(&(origin, position)).and_then(|made| made.get(&found.values)).copied();
        let clause = known.unwrap_or_else(|| {
            let clause = self.instance(cx, origin, position, &found.values, generation);
            self.made.entry((origin, position)).or_default().insert(found.values.clone(), clause);
            clause
        });
        let Some(clause) = clause.filter(|&clause| !cx.branch.is_active(clause)) else { return };
        for lit in cx.sat.lits(clause).clone().into_iter().filter(|&lit| lit != !origin.0) {
            let Literal { left, right, .. } = cx.sat.literal(lit);
            cx.pool.reach(left, generation);
            cx.pool.reach(right, generation);
        }
        let mut causes = found.causes;
        causes.extend((origin.0 == Lit::TRUE).then_some(origin.1));
        cx.branch.activate_standing(clause, origin.0, &causes);
    }

    fn instance(
        &mut self,
        cx: &mut Context,
        origin: Origin,
        position: usize,
        values: &[Term],
        generation: Generation,
    ) -> Option<ClauseRef> {
        cx.meter.charge(Technique::Instances, work::INSTANCE);
        cx.meter.count(Count::Instances, 1);
        let template = self.templates(cx, origin)[position].clone();
        let mut values = Arguments::from_slice(values);
        for (hole, value) in values.iter_mut().enumerate() {
            cx.arrive(*value, generation);
            if template.rigid & (1 << hole) != 0 && !cx.terms().is_constant(*value) {
                let mut equals = cx
                    .egraph
                    .contains(*value)
                    .then(|| cx.egraph.members(*value))
                    .into_iter()
                    .flatten();
                let constant = equals.find(|&other| cx.terms().is_constant(other));
                drop(equals);
                *value = constant.unwrap_or_else(|| cx.pool.terms_mut().unary(Op::Now, *value));
            }
        }
        let mut lits = vec![!origin.0];
        for &(formula, sign) in &template.literals {
            let formula = cx.pool.fill(formula, &values);
            let lit = cx.formula(formula);
            lits.push(if sign { lit } else { !lit });
        }
        cx.pool.stamp(generation);
        lits.retain(|&lit| lit != Lit::FALSE);
        let step = cx.sat.log.instance(cx.sat.literals(&lits), template, values);
        cx.sat.store(lits, step)
    }
}

fn classes(cx: &Context, values: &[Term]) -> Arguments {
    values
        .iter()
        .map(|&value| if cx.egraph.contains(value) { cx.egraph.root(value) } else { value })
        .collect()
}

/// What an instance costs for its premises that are not known. `None` if it holds already.
fn judge(cx: &mut Context, template: &Template, values: &[Term]) -> Option<Generation> {
    cx.meter.charge(Technique::Instances, work::JUDGED_LITERAL * template.patterns.len() as u64);
    let (mut unknown, mut unbounded) = (0, false);
    for (pattern, sign) in &template.patterns {
        match truth(cx, pattern, values) {
            Some(truth) if truth == *sign => return None,
            Some(_) => {}
            None => {
                unknown += 1;
                unbounded |= !sign && is_doubtful_bound(cx, pattern, values);
            }
        }
    }
    let costs = cx.strategy.costs;
    Some(
        costs.unknown * Generation::from(unknown > 1)
            + costs.unbounded * Generation::from(unbounded),
    )
}

/// Whether `pattern` asks for membership of a value that is not known to be in any set.
fn is_doubtful_bound(cx: &Context, pattern: &Pattern, values: &[Term]) -> bool {
    let Pattern::Node(Head::Plain(Op::In), sides) = pattern else { return false };
    let Pattern::Hole(hole) = sides[0] else { return false };
    let is_membership = |&parent: &Term| {
        cx.terms().op(parent) == Op::In
            && cx.egraph.same(parent, Term::TRUE)
            && cx.egraph.same(cx.terms().arguments(parent)[0], values[hole])
    };
    cx.egraph.contains(values[hole]) && !cx.egraph.parents(values[hole]).iter().any(is_membership)
}
