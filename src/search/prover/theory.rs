//! Untrusted. Which axioms a relevant literal or term calls for at once.

use super::generation::Generation;
use super::sat::{Conflict, Lit};
use super::search::Search;
use super::shape::{builds_function, builds_set, has_skeleton, is_connective};
use kernel::{Axiom, Literal, Op, Term};

impl Search {
    pub(super) fn expand_literal(&mut self, lit: Lit) -> Result<(), Conflict> {
        let Literal { left, right: formula, positive } = self.sat.literal(lit);
        let (op, operands) = self.terms().parts(formula);
        if left != Term::TRUE || matches!(op, Op::Not | Op::Equal) {
            if !positive {
                self.branch.disequalities.push(lit);
            }
            self.activate_value(left)?;
            return self.activate_value(formula);
        }
        let generation = self.generation(formula);
        match op {
            Op::And | Op::Or | Op::Implies | Op::Equivalent | Op::If => {
                self.consequences(lit, Axiom::Connective, &[formula], generation);
                return Ok(());
            }
            Op::Forall | Op::Exists if positive == (op == Op::Forall) => {
                self.branch.universals.push(lit)
            }
            Op::Forall | Op::Exists => {
                let witness = self.kernel.terms().witness(formula);
                self.shapes
                    .witnesses
                    .extend(witness.filter(|witness| !self.choices.contains(witness)));
                self.consequences(
                    lit,
                    Axiom::Witness,
                    &[formula],
                    generation + self.strategy.costs.witness,
                );
            }
            Op::Schema { .. } if positive => self.branch.schemas.push(lit),
            Op::In => self.egraph.watch(formula, operands[1]),
            Op::Subseteq => self.consequences(lit, Axiom::Subset, &operands, generation),
            Op::Less | Op::LessEqual => self.branch.comparisons.push(lit),
            Op::Enabled => {
                self.consequences(lit, Axiom::Enabled, &operands, generation);
                if let (false, Op::Not, &[unbreakable]) =
                    (positive, self.terms().op(operands[0]), self.terms().arguments(operands[0]))
                {
                    self.invoke(Axiom::EnabledMonotone, &[unbreakable], generation);
                }
            }
            Op::Compose => self.consequences(lit, Axiom::Composition, &operands, generation),
            Op::Always => {
                if positive {
                    self.consequences(lit, Axiom::Always, &operands, generation);
                }
                self.consequences(lit, Axiom::Barcan, &operands, generation);
            }
            _ => {}
        }
        self.activate_term(formula)
    }

    /// Activates the clauses of an axiom that say what follows from `lit`.
    pub(super) fn consequences(
        &mut self,
        lit: Lit,
        axiom: Axiom,
        arguments: &[Term],
        generation: Generation,
    ) {
        for clause in self.axiom(axiom, arguments, generation) {
            if self.sat.lits(clause).contains(&!lit) {
                self.activate(clause);
            }
        }
    }

    /// Activates all the clauses of an axiom. False if they are active already.
    pub(super) fn invoke(
        &mut self,
        axiom: Axiom,
        arguments: &[Term],
        generation: Generation,
    ) -> bool {
        let mut clauses = self.axiom(axiom, arguments, generation);
        clauses.retain(|clause| !self.is_active(*clause));
        clauses.iter().for_each(|&clause| self.activate(clause));
        !clauses.is_empty()
    }

    /// Activates a term whose value matters, and not only its truth.
    pub(super) fn activate_value(&mut self, term: Term) -> Result<(), Conflict> {
        if !self.terms().op(term).is_boolean() || term <= Term::FALSE {
            return self.activate_term(term);
        }
        for clause in self.axiom(Axiom::Boolean, &[term], self.generation(term)) {
            self.activate(clause);
        }
        let holds = self.formula(term);
        self.split(holds);
        Ok(())
    }

    /// Lets matching see `term`, a node of the e-graph, and applies the axioms of its operator.
    pub(super) fn activate_term(&mut self, term: Term) -> Result<(), Conflict> {
        if !self.active_terms.set(term.index(), true) {
            return Ok(());
        }
        self.work += 1;
        self.branch.terms.push(term);
        self.revive_on(term);
        let (op, operands) = self.terms().parts(term);
        let generation = self.generation(term);
        if !matches!(op, Op::If | Op::Case) && !is_connective(op) {
            let binds = has_skeleton(self.terms(), term);
            for child in self.egraph.shape(term).children.clone() {
                if !(binds && self.terms().op(child).is_boolean()) {
                    self.activate_value(child)?;
                }
            }
        }
        if builds_set(op) || builds_function(op) {
            self.egraph.add_constructor(term);
        }
        match op {
            Op::Application | Op::Domain | Op::IsFunction => self.egraph.watch(term, operands[0]),
            Op::Len => {
                let domain = self.kernel.terms().unary(Op::Domain, operands[0]);
                self.introduce(domain, generation)?;
                self.egraph.watch(term, domain);
            }
            Op::Record => {
                for &field in operands.iter().step_by(2) {
                    self.invoke(Axiom::Application, &[term, field], generation);
                }
            }
            Op::If | Op::Case => _ = self.invoke(Axiom::Conditional, &[term], generation),
            Op::Choose if !self.shapes.witnesses.contains(&term) => {
                let exists = self.kernel.terms().node(Op::Exists, &operands);
                self.choices.insert(term);
                self.invoke(Axiom::Witness, &[exists], generation + 1);
            }
            Op::Now => _ = self.invoke(Axiom::Now, &operands, generation),
            Op::Numeral(_) => _ = self.invoke(Axiom::Integer, &[term], 0),
            Op::Divide | Op::Modulo => _ = self.invoke(Axiom::Division, &operands, generation),
            Op::Concat | Op::Append | Op::Head | Op::Tail | Op::SubSeq | Op::SelectSeq => {
                self.invoke(Axiom::Sequence, &[term], generation);
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds a term that no literal mentions yet.
    pub(super) fn introduce(&mut self, term: Term, generation: Generation) -> Result<(), Conflict> {
        self.reach(term, generation);
        self.add_term(term)?;
        self.activate_value(term)
    }

    pub(super) fn meeting_generation(&self, watcher: Term, constructor: Term) -> Generation {
        let direct = self.terms().arguments(watcher).contains(&constructor);
        let applies = self.terms().op(watcher) == Op::Application
            && self.terms().op(constructor) == Op::Function;
        self.generation(watcher).max(self.generation(constructor))
            + Generation::from(!direct || applies)
    }

    /// Applies what `constructor` says of `watcher`, whose operand is equal to it.
    pub(super) fn meet(&mut self, watcher: Term, constructor: Term) -> Result<(), Conflict> {
        let Some(key) = self.meeting(watcher, constructor) else { return Ok(()) };
        let generation = self.meeting_generation(watcher, constructor);
        if generation > self.horizon {
            self.branch.deferred.push((watcher, constructor));
            return Ok(());
        }
        self.met.insert(key);
        self.branch.met.push(key);
        let (op, operands) = self.terms().parts(watcher);
        match op {
            Op::In => {
                let member = self.kernel.terms().binary(Op::In, operands[0], constructor);
                self.reach(member, generation);
                let lit = self.formula(member).with_sign(self.egraph.same(watcher, Term::TRUE));
                if self.entail(lit)? {
                    self.consequences(lit, Axiom::Member, &[operands[0], constructor], generation);
                }
            }
            Op::Application => {
                _ = self.invoke(Axiom::Application, &[constructor, operands[1]], generation)
            }
            Op::Domain | Op::IsFunction => {
                _ = self.invoke(Axiom::Domain, &[constructor], generation)
            }
            Op::Len => {
                let last = self.terms().arguments(constructor)[1];
                self.invoke(Axiom::Length, &[operands[0], last], generation);
            }
            _ => {
                let equal = self.lit(Literal::equation(watcher, constructor));
                if self.entail(equal)? {
                    self.consequences(
                        equal,
                        Axiom::Components,
                        &[watcher, constructor],
                        generation,
                    );
                }
            }
        }
        Ok(())
    }

    /// What identifies a meeting up to equality. `None` if it yields nothing new.
    pub(super) fn meeting(&mut self, watcher: Term, constructor: Term) -> Option<(Op, Term, Term)> {
        self.work += 1;
        let (terms, egraph) = (self.terms(), &self.egraph);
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
