//! Untrusted. A round: everything that a complete branch suggests, of which the earliest is added.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::generation::Generation;
use super::matching::{Index, Match};
use super::sat::{ClauseRef, Conflict, Lit};
use super::search::Search;
use super::shape::Head;
use super::template::{Template, application_template, templates};
use super::trigger::Pattern;
use kernel::{Arguments, Axiom, Literal, Op, Term};

/// A formula that has templates: a universal literal, or a function with `Lit::TRUE`.
type Origin = (Lit, Term);

#[derive(Default)]
pub(super) struct Instances {
    templates: FxHashMap<Origin, Rc<[Rc<Template>]>>,
    /// For each template, the values tried, and their clause unless it was a tautology.
    made: FxHashMap<(Origin, usize), FxHashMap<Arguments, Option<ClauseRef>>>,
}

pub(super) enum Move {
    Instance(Origin, usize, Match),
    /// All the clauses of an axiom, wherever the literal and the arguments are relevant.
    Axiom(Lit, Axiom, [Term; 2]),
    Clause(Lit, ClauseRef),
    Split(Literal),
    Introduce(Term),
    Meet(Term, Term),
    /// An instance of a schema.
    Operator(Lit, Term),
}

/// The moves that are within reach of the earliest.
pub(super) struct Moves {
    list: Vec<(Generation, Move)>,
    slack: Generation,
    pub(super) limit: Generation,
}

impl Moves {
    pub(super) fn offer(&mut self, generation: Generation, next: Move) {
        if generation <= self.limit {
            self.limit = self.limit.min(generation + self.slack);
            self.list.push((generation, next));
        }
    }
}

impl Search {
    /// False if the branch is saturated.
    pub(super) fn round(&mut self) -> Result<bool, Conflict> {
        let mut index = self.index();
        let mut moves =
            Moves { list: Vec::new(), slack: self.strategy.slack, limit: self.strategy.depth };
        self.offer_structure(&index, &mut moves);
        self.offer_schemas(&index, &mut moves);
        for cheap in [true, false] {
            self.offer_instances(&mut index, &mut moves, cheap);
        }
        self.offer_guesses(&mut index, &mut moves);

        let Moves { mut list, limit, .. } = moves;
        list.retain(|(generation, _)| *generation <= limit);
        list.sort_by_key(|(generation, _)| *generation);
        list.truncate(self.strategy.width);
        let found = !list.is_empty();
        for (generation, next) in list {
            self.horizon = self.horizon.max(generation + self.strategy.horizon / 2);
            self.play(generation, next)?;
        }
        Ok(found)
    }

    fn play(&mut self, generation: Generation, next: Move) -> Result<(), Conflict> {
        match next {
            Move::Instance(origin, position, found) => {
                self.instantiate(origin, position, found, generation)
            }
            Move::Axiom(lit, axiom, arguments) => {
                for clause in self.axiom(axiom, &arguments, generation) {
                    self.activate_standing(clause, lit, &arguments);
                }
            }
            Move::Clause(lit, clause) => self.activate_standing(clause, lit, &[]),
            Move::Split(literal) => {
                self.arrive(literal.left, generation);
                self.arrive(literal.right, generation);
                let lit = self.lit(literal);
                self.split(lit);
            }
            Move::Introduce(term) => {
                self.arrive(term, generation);
                self.introduce(term, generation)?;
            }
            Move::Meet(watcher, constructor) => self.meet(watcher, constructor)?,
            Move::Operator(schema, operator) => {
                self.instantiate_schema(schema, operator, generation)
            }
        }
        Ok(())
    }

    /// Dates the parts of `term` that are new to the branch.
    fn arrive(&mut self, term: Term, generation: Generation) {
        if !self.egraph.contains(term) && self.terms().is_closed(term) && term.index() >= self.given
        {
            self.date(term, generation);
            for child in self.shapes.shape(&mut self.kernel.sequent.terms, term).children {
                self.arrive(child, generation);
            }
        }
    }

    fn offer_instances(&mut self, index: &mut Index, moves: &mut Moves, cheap: bool) {
        let costs = self.strategy.costs;
        let mut seen = FxHashSet::default();
        let mut origins: Vec<Origin> =
            self.branch.universals.iter().map(|&lit| (lit, self.sat.literal(lit).right)).collect();
        origins.retain(|&(_, formula)| {
            let shape = self.egraph.shape(formula);
            seen.insert(self.egraph.find(shape.head, &shape.children))
        });
        self.work += origins.len() as u64;
        if !cheap {
            let functions =
                index.terms.iter().filter(|&&term| self.terms().op(term) == Op::Function);
            origins.extend(functions.map(|&function| (Lit::TRUE, function)));
        }
        for origin in origins {
            let own = self.generation(origin.1);
            let base = costs.instance + if origin.0 == Lit::TRUE { costs.upward } else { 0 };
            if own + base > moves.limit || self.is_spent() {
                continue;
            }
            for (position, template) in self.templates(origin).iter().enumerate() {
                let mut tried = None;
                for trigger in &template.triggers {
                    let cost =
                        base + trigger.cost + if trigger.by_bounds { costs.bounds } else { 0 };
                    if (cost <= costs.instance + 1) != cheap || own + cost > moves.limit {
                        continue;
                    }
                    index.limit = moves.limit - costs.instance;
                    for found in self.matches(index, trigger, template.arity, moves.limit - cost) {
                        let tried = tried.get_or_insert_with(|| self.tried(origin, position));
                        if !tried.contains(&self.classes(&found.values))
                            && let Some(penalty) = self.judge(template, &found.values)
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

    fn templates(&mut self, origin: Origin) -> Rc<[Rc<Template>]> {
        if let Some(known) = self.instances.templates.get(&origin) {
            return known.clone();
        }
        let (terms, shapes) = (&mut self.kernel.sequent.terms, &mut self.shapes);
        let made: Rc<[_]> = match origin.0 {
            Lit::TRUE => application_template(terms, shapes, origin.1).into_iter().collect(),
            lit => templates(terms, shapes, self.sat.literal(lit), self.strategy.pulling).into(),
        };
        self.stamp(self.generation(origin.1));
        self.instances.templates.insert(origin, made.clone());
        made
    }

    fn classes(&self, values: &[Term]) -> Arguments {
        values
            .iter()
            .map(|&value| if self.egraph.contains(value) { self.egraph.root(value) } else { value })
            .collect()
    }

    /// The classes of the values for which the branch has the instance already.
    fn tried(&mut self, origin: Origin, position: usize) -> FxHashSet<Arguments> {
        let Some(made) = self.instances.made.get(&(origin, position)) else {
            return FxHashSet::default();
        };
        self.work += made.len() as u64;
        let present =
            made.iter().filter(|(_, clause)| clause.is_none_or(|clause| self.is_active(clause)));
        present.map(|(values, _)| self.classes(values)).collect()
    }

    /// What an instance costs for its premises that are not known. `None` if it holds already.
    fn judge(&mut self, template: &Template, values: &[Term]) -> Option<Generation> {
        self.work += 2 * template.patterns.len() as u64;
        let (mut unknown, mut unbounded) = (0, false);
        for (pattern, sign) in &template.patterns {
            match self.truth(pattern, values) {
                Some(truth) if truth == *sign => return None,
                Some(_) => {}
                None => {
                    unknown += 1;
                    unbounded |= !sign && self.is_doubtful_bound(pattern, values);
                }
            }
        }
        let costs = self.strategy.costs;
        Some(
            costs.unknown * Generation::from(unknown > 1)
                + costs.unbounded * Generation::from(unbounded),
        )
    }

    /// Whether `pattern` asks for membership of a value that is not known to be in any set.
    fn is_doubtful_bound(&self, pattern: &Pattern, values: &[Term]) -> bool {
        let Pattern::Node(Head::Plain(Op::In), sides) = pattern else { return false };
        let Pattern::Hole(hole) = sides[0] else { return false };
        let is_membership = |&parent: &Term| {
            self.terms().op(parent) == Op::In
                && self.egraph.same(parent, Term::TRUE)
                && self.egraph.same(self.terms().arguments(parent)[0], values[hole])
        };
        self.egraph.contains(values[hole])
            && !self.egraph.parents(values[hole]).iter().any(is_membership)
    }

    fn instantiate(
        &mut self,
        origin: Origin,
        position: usize,
        found: Match,
        generation: Generation,
    ) {
        let known = self
            .instances
            .made
            .get(&(origin, position))
            .and_then(|made| made.get(&found.values))
            .copied();
        let clause = known.unwrap_or_else(|| {
            let clause = self.instance(origin, position, &found.values, generation);
            self.instances
                .made
                .entry((origin, position))
                .or_default()
                .insert(found.values.clone(), clause);
            clause
        });
        let Some(clause) = clause.filter(|&clause| !self.is_active(clause)) else { return };
        for lit in self.sat.lits(clause).clone().into_iter().filter(|&lit| lit != !origin.0) {
            let Literal { left, right, .. } = self.sat.literal(lit);
            self.reach(left, generation);
            self.reach(right, generation);
        }
        let mut causes = found.causes;
        causes.extend((origin.0 == Lit::TRUE).then_some(origin.1));
        self.activate_standing(clause, origin.0, &causes);
    }

    fn instance(
        &mut self,
        origin: Origin,
        position: usize,
        values: &[Term],
        generation: Generation,
    ) -> Option<ClauseRef> {
        self.work += 10;
        let template = self.templates(origin)[position].clone();
        let mut values = Arguments::from_slice(values);
        for (hole, value) in values.iter_mut().enumerate() {
            self.arrive(*value, generation);
            if template.rigid & (1 << hole) != 0 && !self.terms().is_constant(*value) {
                let mut equals = self
                    .egraph
                    .contains(*value)
                    .then(|| self.egraph.members(*value))
                    .into_iter()
                    .flatten();
                let constant = equals.find(|&other| self.terms().is_constant(other));
                drop(equals);
                *value = constant.unwrap_or_else(|| self.kernel.terms().unary(Op::Now, *value));
            }
        }
        let mut lits = vec![!origin.0];
        for &(formula, sign) in &template.literals {
            let formula = self.shapes.fill(&mut self.kernel.sequent.terms, formula, &values);
            let lit = self.formula(formula);
            lits.push(if sign { lit } else { !lit });
        }
        self.stamp(generation);
        lits.retain(|&lit| lit != Lit::FALSE);
        let step = self.sat.log.instance(self.sat.literals(&lits), template, values);
        self.sat.store(lits, step)
    }
}
