//! Untrusted. Which axioms a relevant literal or term calls for at once.

use rustc_hash::FxHashSet;

use super::branch::Kind;
use super::context::Context;
use super::equality;
use super::moves::{Move, Moves};
use super::pool::Generation;
use super::sat::{Conflict, Lit};
use super::shape::{builds_function, builds_set, has_skeleton, is_connective, subterms};
use super::statistics::{Count, Technique};
use super::tuning::{cap, cost};
use kernel::{Axiom, Literal, Op, Role, Term, Terms};

/// What identifies a meeting of a watcher and a constructor, up to equality.
type Meeting = (Op, Term, Term);

#[derive(Default)]
pub(super) struct Theory {
    /// Axioms up to this generation are applied at once.
    horizon: Generation,
    /// The `CHOOSE` terms that the sequent itself mentions.
    choices: FxHashSet<Term>,
    met: FxHashSet<Meeting>,
    met_in_order: Vec<Meeting>,
    /// Meetings past the horizon, which wait for a round.
    deferred: Vec<(Term, Term)>,
}

/// A point to backtrack to.
pub(super) struct Mark {
    met: usize,
    deferred: usize,
}

impl Theory {
    pub(super) fn new(horizon: Generation) -> Self {
        Self { horizon, ..Self::default() }
    }

    /// Notes the `CHOOSE` terms within `roots`, the sides of the premises.
    pub(super) fn note_choices(&mut self, terms: &Terms, roots: impl IntoIterator<Item = Term>) {
        self.choices = subterms(terms, roots)
            .into_iter()
            .filter(|&term| terms.op(term) == Op::Choose)
            .collect();
    }

    pub(super) fn horizon(&self) -> Generation {
        self.horizon
    }

    pub(super) fn widen(&mut self, horizon: Generation) {
        self.horizon = self.horizon.max(horizon);
    }

    pub(super) fn mark(&self) -> Mark {
        Mark { met: self.met_in_order.len(), deferred: self.deferred.len() }
    }

    pub(super) fn undo_to(&mut self, mark: Mark) {
        self.met_in_order.drain(mark.met..).for_each(|key| _ = self.met.remove(&key));
        self.deferred.truncate(mark.deferred);
    }

    /// Offers the meetings that lay past the horizon.
    pub(super) fn offer_deferred(&self, cx: &mut Context, moves: &mut Moves) {
        for &(watcher, constructor) in &self.deferred {
            if self.meeting(cx, watcher, constructor).is_some_and(|key| !self.met.contains(&key)) {
                moves.offer(
                    meeting_generation(cx, watcher, constructor),
                    Move::Meet(watcher, constructor),
                );
            }
        }
    }

    pub(super) fn expand_literal(&mut self, cx: &mut Context, lit: Lit) -> Result<(), Conflict> {
        let Literal { left, right: formula, positive } = cx.sat.literal(lit);
        let (op, operands) = cx.terms().parts(formula);
        if left != Term::TRUE || matches!(op, Op::Not | Op::Equal) {
            if !positive {
                cx.branch.file(Kind::Disequality, lit);
            }
            self.activate_value(cx, left)?;
            return self.activate_value(cx, formula);
        }
        let generation = cx.generation(formula);
        match op {
            Op::And | Op::Or | Op::Implies | Op::Equivalent | Op::If => {
                cx.consequences(lit, Axiom::Connective, &[formula], generation);
                return Ok(());
            }
            Op::Forall | Op::Exists if positive == (op == Op::Forall) => {
                cx.branch.file(Kind::Universal, lit)
            }
            Op::Forall | Op::Exists => {
                let witness = cx.pool.terms_mut().witness(formula);
                if let Some(witness) = witness.filter(|witness| !self.choices.contains(witness)) {
                    cx.pool.add_witness(witness);
                }
                cx.consequences(
                    lit,
                    Axiom::Witness,
                    &[formula],
                    generation + cx.strategy.costs.witness,
                );
            }
            Op::Schema { .. } if positive => cx.branch.file(Kind::Schema, lit),
            Op::In => cx.egraph.watch(formula, operands[1]),
            Op::Subseteq => cx.consequences(lit, Axiom::Subset, &operands, generation),
            Op::Less | Op::LessEqual => cx.branch.file(Kind::Comparison, lit),
            Op::Enabled => {
                cx.consequences(lit, Axiom::Enabled, &operands, generation);
                if cx.axiom(Axiom::Enabled, &operands, generation).is_empty() {
                    cx.consequences(lit, Axiom::PrimedEnabled, &[formula], generation);
                    cx.consequences(lit, Axiom::EnabledStep, &operands, generation);
                }
                if let (false, Op::Not, &[unbreakable]) =
                    (positive, cx.terms().op(operands[0]), cx.terms().arguments(operands[0]))
                {
                    cx.invoke(Axiom::EnabledMonotone, &[unbreakable], generation);
                }
            }
            Op::Prime => cx.consequences(lit, Axiom::PrimedEnabled, &[formula], generation),
            Op::Compose => cx.consequences(lit, Axiom::Composition, &operands, generation),
            Op::Always => {
                if positive {
                    cx.consequences(lit, Axiom::Always, &operands, generation);
                }
                cx.consequences(lit, Axiom::Barcan, &operands, generation);
            }
            _ => {}
        }
        self.activate_term(cx, formula)
    }

    /// Activates a term whose value matters, and not only its truth.
    fn activate_value(&mut self, cx: &mut Context, term: Term) -> Result<(), Conflict> {
        if !cx.terms().op(term).is_boolean() || term <= Term::FALSE {
            return self.activate_term(cx, term);
        }
        for clause in cx.axiom(Axiom::Boolean, &[term], cx.generation(term)) {
            cx.branch.activate(clause);
        }
        let holds = cx.formula(term);
        cx.split(holds);
        Ok(())
    }

    /// Lets matching see `term`, a node of the e-graph, and applies the axioms of its operator.
    fn activate_term(&mut self, cx: &mut Context, term: Term) -> Result<(), Conflict> {
        if !cx.branch.activate_term(term) {
            return Ok(());
        }
        cx.meter.charge(Technique::Theory, 1);
        let (op, operands) = cx.terms().parts(term);
        let generation = cx.generation(term);
        if !matches!(op, Op::If | Op::Case) && !is_connective(op) {
            let binds = has_skeleton(cx.terms(), term);
            for child in cx.egraph.shape(term).children.clone() {
                if !(binds && cx.terms().op(child).is_boolean()) {
                    self.activate_value(cx, child)?;
                }
            }
        }
        if builds_set(op) || builds_function(op) {
            cx.egraph.add_constructor(term);
        }
        match op {
            Op::Application | Op::Domain | Op::IsFunction => cx.egraph.watch(term, operands[0]),
            Op::Len => {
                let domain = cx.pool.terms_mut().unary(Op::Domain, operands[0]);
                self.introduce(cx, domain, generation)?;
                cx.egraph.watch(term, domain);
            }
            Op::Record if operands.len() <= 2 * cap::EAGER_FIELDS => {
                for &field in operands.iter().step_by(2) {
                    cx.invoke(Axiom::Application, &[term, field], generation);
                }
            }
            Op::If | Op::Case => _ = cx.invoke(Axiom::Conditional, &[term], generation),
            Op::Choose if !cx.pool.is_witness(term) => {
                let exists = cx.pool.terms_mut().node(Op::Exists, &operands);
                self.choices.insert(term);
                cx.invoke(Axiom::Witness, &[exists], generation + cost::CHOICE);
            }
            Op::Name { index, .. }
                if cx.strategy.is_extended
                    && matches!(cx.terms().names[index as usize].role, Role::BuiltIn(_)) =>
            {
                cx.invoke(Axiom::BuiltIn, &[term], generation);
            }
            Op::Now => _ = cx.invoke(Axiom::Now, &operands, generation),
            Op::Numeral(_) => _ = cx.invoke(Axiom::Integer, &[term], 0),
            Op::Divide | Op::Modulo => _ = cx.invoke(Axiom::Division, &operands, generation),
            Op::Concat | Op::Append | Op::Head | Op::Tail | Op::SubSeq | Op::SelectSeq => {
                cx.invoke(Axiom::Sequence, &[term], generation);
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a term that no literal mentions yet.
    pub(super) fn introduce(
        &mut self,
        cx: &mut Context,
        term: Term,
        generation: Generation,
    ) -> Result<(), Conflict> {
        cx.pool.reach(term, generation);
        equality::add_term(cx, term)?;
        self.activate_value(cx, term)
    }

    /// Applies what `constructor` says of `watcher`, whose operand is equal to it.
    pub(super) fn meet(
        &mut self,
        cx: &mut Context,
        watcher: Term,
        constructor: Term,
    ) -> Result<(), Conflict> {
        let Some(key) = self.meeting(cx, watcher, constructor) else { return Ok(()) };
        let generation = meeting_generation(cx, watcher, constructor);
        if generation > self.horizon {
            self.deferred.push((watcher, constructor));
            return Ok(());
        }
        self.met.insert(key);
        self.met_in_order.push(key);
        cx.meter.count(Count::Meetings, 1);
        let (op, operands) = cx.terms().parts(watcher);
        match op {
            Op::In => {
                let member = cx.pool.terms_mut().binary(Op::In, operands[0], constructor);
                cx.pool.reach(member, generation);
                let lit = cx.formula(member).with_sign(cx.egraph.same(watcher, Term::TRUE));
                if equality::entail(cx, lit)? {
                    cx.consequences(lit, Axiom::Member, &[operands[0], constructor], generation);
                }
            }
            Op::Application => {
                _ = cx.invoke(Axiom::Application, &[constructor, operands[1]], generation)
            }
            Op::Domain | Op::IsFunction => _ = cx.invoke(Axiom::Domain, &[constructor], generation),
            Op::Len => {
                let last = cx.terms().arguments(constructor)[1];
                cx.invoke(Axiom::Length, &[operands[0], last], generation);
            }
            _ => {
                let equal = cx.lit(Literal::equation(watcher, constructor));
                if equality::entail(cx, equal)? {
                    cx.consequences(equal, Axiom::Components, &[watcher, constructor], generation);
                }
            }
        }
        Ok(())
    }

    /// What identifies a meeting up to equality. `None` if it yields nothing new.
    fn meeting(&self, cx: &mut Context, watcher: Term, constructor: Term) -> Option<Meeting> {
        cx.meter.charge(Technique::Theory, 1);
        let (terms, egraph) = (cx.terms(), &cx.egraph);
        let (op, built, operands) =
            (terms.op(watcher), terms.op(constructor), terms.arguments(watcher));
        let about = match op {
            Op::In if builds_set(built) && built != Op::Int => operands[0],
            Op::Application if builds_function(built) => operands[1],
            Op::Domain | Op::IsFunction if builds_function(built) => Term::TRUE,
            Op::Len
                if built == Op::Interval
                    && !egraph.same(watcher, terms.arguments(constructor)[1]) =>
            {
                watcher
            }
            Op::Tuple | Op::Record if built == op => {
                let theirs = terms.arguments(constructor);
                let congruent = operands.len() == theirs.len()
                    && operands.iter().zip(theirs).all(|(&a, &b)| egraph.same(a, b));
                return (!congruent).then_some((op, constructor, watcher));
            }
            _ => return None,
        };
        let shape = egraph.shape(constructor);
        let key = (
            op,
            egraph.find(shape.head, &shape.children).unwrap_or(constructor),
            egraph.root(about),
        );
        (!self.met.contains(&key)).then_some(key)
    }
}

fn meeting_generation(cx: &Context, watcher: Term, constructor: Term) -> Generation {
    let direct = cx.terms().arguments(watcher).contains(&constructor);
    let applies =
        cx.terms().op(watcher) == Op::Application && cx.terms().op(constructor) == Op::Function;
    cx.generation(watcher).max(cx.generation(constructor))
        + cost::MEETING * Generation::from(!direct || applies)
}
