//! Trusted. Axioms of the connectives, the quantifiers and the modalities.

use super::Clauses;
use crate::{Level, Modality, Op, Role, RuleError, Term};

impl Clauses<'_> {
    pub(super) fn connective(&mut self, formula: Term) -> Result<(), RuleError> {
        let (op, operands) = self.terms.parts(formula);
        match (op, &operands[..]) {
            (Op::And, _) => self.all(formula, &operands),
            (Op::Or, _) => self.any(formula, &operands),
            (Op::Implies, &[premise, conclusion]) => {
                let negated = self.terms.unary(Op::Not, premise);
                self.any(formula, &[negated, conclusion]);
            }
            (Op::Equivalent, &[left, right]) => {
                self.implies(&[formula, left], &[right]);
                self.implies(&[formula, right], &[left]);
                self.implies(&[left, right], &[formula]);
                self.implies(&[], &[left, right, formula]);
            }
            (Op::If, &[condition, then, otherwise]) => {
                self.implies(&[formula, condition], &[then]);
                self.implies(&[formula], &[condition, otherwise]);
                self.implies(&[condition, then], &[formula]);
                self.implies(&[otherwise], &[condition, formula]);
            }
            _ => return Err(RuleError::Shape),
        }
        Ok(())
    }

    /// A formula built by a Boolean operator equals `TRUE` if it holds, and `FALSE` if not.
    pub(super) fn boolean(&mut self, formula: Term) -> Result<(), RuleError> {
        if !self.terms.op(formula).is_boolean() {
            return Err(RuleError::Shape);
        }
        let negated = self.terms.unary(Op::Not, formula);
        for (holds, value) in [(formula, Term::TRUE), (negated, Term::FALSE)] {
            let equation = self.terms.binary(Op::Equal, formula, value);
            self.all(equation, &[holds]);
        }
        Ok(())
    }

    /// The value of `IF` or `CASE`. Arms that overlap have no order.
    pub(super) fn conditional(&mut self, term: Term) -> Result<(), RuleError> {
        let (op, operands) = self.terms.parts(term);
        match (op, &operands[..]) {
            (Op::If, &[condition, then, otherwise]) => {
                let negated = self.terms.unary(Op::Not, condition);
                self.equates(&[condition], term, then);
                self.equates(&[negated], term, otherwise);
            }
            (Op::Case, _) => {
                let arms = operands.chunks_exact(2);
                let (mut taken, mut refused) = (Vec::new(), Vec::new());
                for arm in arms.clone() {
                    let equation = self.terms.binary(Op::Equal, term, arm[1]);
                    taken.push(self.terms.binary(Op::And, arm[0], equation));
                    refused.push(self.terms.unary(Op::Not, arm[0]));
                }
                let some_arm = self.terms.node(Op::Or, &taken);
                for arm in arms.clone() {
                    self.implies(&[arm[0]], &[some_arm]);
                }
                if let &[other] = arms.remainder() {
                    self.equates(&refused, term, other);
                }
            }
            _ => return Err(RuleError::Shape),
        }
        Ok(())
    }

    /// `(\A x : P(x)) => P(value)`, `P(value) => \E x : P(x)`, and the first for a schema.
    pub(super) fn instance(&mut self, formula: Term, value: Term) -> Result<(), RuleError> {
        let (op, operands) = self.terms.parts(formula);
        let (arity, level) = match op {
            Op::Forall | Op::Exists => (0, Level::Constant),
            Op::Schema { arity, level } => (arity, level),
            _ => return Err(RuleError::Shape),
        };
        if self.terms.open(value).0 != arity {
            return Err(RuleError::IllFormed);
        }
        let instance = self.terms.apply_at(level, operands[0], &[value])?;
        if op == Op::Exists {
            self.implies(&[instance], &[formula]);
        } else {
            self.implies(&[formula], &[instance]);
        }
        Ok(())
    }

    /// `(\E x : P(x)) => P(CHOOSE x : P(x))`, and its dual.
    ///
    /// Where `x` stands under a modality the choice must not vary with time, so it is made at the
    /// first instant, and the clause holds then only.
    pub(super) fn witness(&mut self, formula: Term) -> Result<(), RuleError> {
        let (op, operands) = self.terms.parts(formula);
        let choice = self.terms.witness(formula).ok_or(RuleError::Shape)?;
        let instance = match self.terms.apply(operands[0], &[choice]) {
            Err(RuleError::LevelTooHigh) => {
                self.modality = Modality::Now;
                let choice = self.terms.unary(Op::Now, choice);
                self.terms.apply(operands[0], &[choice])?
            }
            result => result?,
        };
        if op == Op::Exists {
            self.implies(&[formula], &[instance]);
        } else {
            self.implies(&[instance], &[formula]);
        }
        Ok(())
    }

    /// An operator gives equal values on arguments that are equal at every point. For `CHOOSE`,
    /// equivalent is enough.
    pub(super) fn binder_congruence(&mut self, left: Term, right: Term) -> Result<(), RuleError> {
        let ((op, ours), (other, theirs)) = (self.terms.parts(left), self.terms.parts(right));
        // A schema's variable is not a value, so `\A` cannot bind it.
        let binds_values = !op.is_modal() && !matches!(op, Op::Schema { .. });
        if op != other || ours.len() != theirs.len() || !binds_values {
            return Err(RuleError::Shape);
        }
        let same = if op == Op::Choose { Op::Equivalent } else { Op::Equal };
        let mut premises = Vec::new();
        for (&a, &b) in ours.iter().zip(&theirs).filter(|(a, b)| a != b) {
            let ((arity, a), (_, b)) = (self.terms.open(a), self.terms.open(b));
            let pointwise = self.terms.binary(same, a, b);
            premises.push((0..arity).fold(pointwise, |body, _| self.terms.bind(Op::Forall, body)));
        }
        self.equates(&premises, left, right);
        Ok(())
    }

    pub(super) fn now(&mut self, term: Term) {
        self.modality = Modality::Now;
        let frozen = self.terms.unary(Op::Now, term);
        self.equates(&[], frozen, term);
    }

    /// `[]F <=> F /\ ([]F)'`
    pub(super) fn always(&mut self, formula: Term) {
        let always = self.terms.unary(Op::Always, formula);
        let next = self.terms.unary(Op::Prime, always);
        self.all(always, &[formula, next]);
    }

    /// `[]` commutes with `\A x : G => F`, and so with `~\E x : G /\ F`, for a constant `G`. The
    /// guard may be absent.
    pub(super) fn barcan(&mut self, formula: Term) -> Result<(), RuleError> {
        let terms = &mut *self.terms;
        let negated = terms.op(formula) == Op::Not;
        let quantified = if negated { terms.arguments(formula)[0] } else { formula };
        let (quantifier, connective) =
            if negated { (Op::Exists, Op::And) } else { (Op::Forall, Op::Implies) };
        if terms.op(quantified) != quantifier {
            return Err(RuleError::Shape);
        }
        let (_, body) = terms.open(terms.arguments(quantified)[0]);
        let (guard, body) = match *terms.arguments(body) {
            [guard, rest] if terms.op(body) == connective && terms.is_constant(guard) => {
                (Some(guard), rest)
            }
            _ => (None, body),
        };
        let body = if negated { terms.unary(Op::Not, body) } else { body };
        let body = terms.unary(Op::Always, body);
        let body = guard.map_or(body, |guard| terms.binary(Op::Implies, guard, body));
        let (outside, inside) = (terms.unary(Op::Always, formula), terms.bind(Op::Forall, body));
        self.all(outside, &[inside]);
        Ok(())
    }

    /// If no step from this state breaks `A => B`, then `ENABLED A => ENABLED B`. Likewise `<=>`.
    pub(super) fn enabled_monotone(&mut self, formula: Term) -> Result<(), RuleError> {
        let (op @ (Op::Implies | Op::Equivalent), actions) = self.terms.parts(formula) else {
            return Err(RuleError::Shape);
        };
        let broken = self.terms.unary(Op::Not, formula);
        let [breakable, left, right] =
            [broken, actions[0], actions[1]].map(|action| self.terms.unary(Op::Enabled, action));
        let conclusion = self.terms.binary(op, left, right);
        self.implies(&[], &[breakable, conclusion]);
        Ok(())
    }

    pub(super) fn enabled(&mut self, action: Term) -> Result<(), RuleError> {
        let expanded = self.terms.enabled(action)?;
        let enabled = self.terms.unary(Op::Enabled, action);
        self.all(enabled, &[expanded]);
        Ok(())
    }

    /// `A => ENABLED A`. A formula that reads past the next state is no action.
    pub(super) fn enabled_step(&mut self, action: Term) -> Result<(), RuleError> {
        if self.terms.level(action) > Level::Action {
            return Err(RuleError::LevelTooHigh);
        }
        let enabled = self.terms.unary(Op::Enabled, action);
        self.implies(&[action], &[enabled]);
        Ok(())
    }

    pub(super) fn primed_enabled(&mut self, formula: Term) -> Result<(), RuleError> {
        let expanded = self.terms.without_primed_enabled(formula, &mut Default::default())?;
        self.all(formula, &[expanded]);
        Ok(())
    }

    /// A name of a built-in module is the kernel's operator for it.
    pub(super) fn built_in(&mut self, term: Term) -> Result<(), RuleError> {
        let (Op::Name { index, .. }, operands) = self.terms.parts(term) else {
            return Err(RuleError::Shape);
        };
        let Role::BuiltIn(op) = self.terms.names[index as usize].role else {
            return Err(RuleError::Shape);
        };
        let meaning = self.terms.checked(op, &operands)?;
        self.equates(&[], term, meaning);
        Ok(())
    }

    pub(super) fn composition(&mut self, first: Term, second: Term) -> Result<(), RuleError> {
        let expanded = self.terms.composition(first, second)?;
        let composed = self.terms.binary(Op::Compose, first, second);
        self.all(composed, &[expanded]);
        Ok(())
    }
}

impl crate::Terms {
    /// The `CHOOSE` that makes `\E x : P` true, or `\A x : P` false, if anything does.
    pub fn witness(&mut self, formula: Term) -> Option<Term> {
        let (_, body) = self.open(*self.arguments(formula).first()?);
        let body = match self.op(formula) {
            Op::Exists => body,
            Op::Forall => self.unary(Op::Not, body),
            _ => return None,
        };
        Some(self.bind(Op::Choose, body))
    }
}
