//! Trusted. `ENABLED` and `\cdot`, as existential formulas over the variables of a hidden state.

use rustc_hash::FxHashMap;

use super::RuleError;
use super::substitution::Memo;
use super::term::{Op, Role, Term, Terms};
use crate::Level;

impl Terms {
    /// `ENABLED action`. Every prime in `action` must be in sight, and on a variable.
    pub fn enabled(&mut self, action: Term) -> Result<Term, RuleError> {
        let mut state = HiddenState::default();
        let body = state.replace(self, Side::Next, action, 0)?;
        state.bind(self, body)
    }

    /// `first \cdot second`. Besides the primes of `first`, whatever `second` reads of its first
    /// state must be in sight.
    pub fn composition(&mut self, first: Term, second: Term) -> Result<Term, RuleError> {
        let mut state = HiddenState::default();
        let first = state.replace(self, Side::Next, first, 0)?;
        let second = state.replace(self, Side::Present, second, 0)?;
        let body = self.binary(Op::And, first, second);
        state.bind(self, body)
    }

    /// `term` with each closed `(ENABLED A)'` written out, if the primes of `A` are in sight.
    pub(crate) fn without_primed_enabled(
        &mut self,
        term: Term,
        memo: &mut Memo,
    ) -> Result<Term, RuleError> {
        if self.is_constant(term) {
            return Ok(term);
        }
        if let Some(&done) = memo.get(&term) {
            return Ok(done);
        }
        let mut done = self.map(term, |terms, part| terms.without_primed_enabled(part, memo))?;
        if let (Op::Prime, &[enabled]) = (self.op(done), self.arguments(done))
            && self.op(enabled) == Op::Enabled
            && self.is_closed(enabled)
        {
            match self.enabled(self.arguments(enabled)[0]) {
                Err(RuleError::OutOfSight) => {}
                expanded => {
                    let next = self.prime(expanded?, &mut Memo::default())?;
                    // `ENABLED 5` is a Boolean, and 5 need not be.
                    done = self.unary(Op::And, next);
                }
            }
        }
        memo.insert(term, done);
        Ok(done)
    }
}

/// Which state of an action is the hidden one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Present,
    Next,
}

#[derive(Default)]
struct HiddenState {
    /// The names of the variables, innermost binder first.
    variables: Vec<u32>,
    memo: FxHashMap<(Side, Term, u32), Term>,
}

impl HiddenState {
    /// `term` is under `depth` binders of a closed action.
    fn replace(
        &mut self,
        terms: &mut Terms,
        side: Side,
        term: Term,
        depth: u32,
    ) -> Result<Term, RuleError> {
        let unaffected = if side == Side::Next { Level::State } else { Level::Constant };
        if terms.level(term) <= unaffected {
            return Ok(term);
        }
        if let Some(&done) = self.memo.get(&(side, term, depth)) {
            return Ok(done);
        }
        let (op, operands) = terms.parts(term);
        let out_of_sight = match op {
            Op::Name { index, primed } | Op::Ends { index, primed } => {
                let (name, reads) = (&terms.names[index as usize], primed == (side == Side::Next));
                if (name.variable || name.role == Role::Onto) && reads {
                    return Ok(terms.bound(depth + self.position(index)));
                }
                name.level > Level::State || (reads && (primed || name.level == Level::State))
            }
            Op::Bound { level, .. } => level > unaffected,
            Op::Compose if terms.is_closed(term) => {
                let expanded = terms.composition(operands[0], operands[1])?;
                let done = self.replace(terms, side, expanded, depth)?;
                self.memo.insert((side, term, depth), done);
                return Ok(done);
            }
            _ => op.is_modal(),
        };
        if out_of_sight {
            return Err(RuleError::OutOfSight);
        }
        let inner = depth + u32::from(op == Op::Lambda);
        let done = terms.map(term, |terms, operand| self.replace(terms, side, operand, inner))?;
        self.memo.insert((side, term, depth), done);
        Ok(done)
    }

    fn position(&mut self, variable: u32) -> u32 {
        let known = self.variables.iter().position(|&own| own == variable);
        known.unwrap_or_else(|| {
            self.variables.push(variable);
            self.variables.len() - 1
        }) as u32
    }

    fn bind(&self, terms: &mut Terms, body: Term) -> Result<Term, RuleError> {
        // `u' = 0 /\ x' = 1` has no solution if `u` is `x`.
        let is_onto = |&index: &u32| terms.names[index as usize].role == Role::Onto;
        if self.variables.len() > 1 && self.variables.iter().any(is_onto) {
            return Err(RuleError::OutOfSight);
        }
        Ok(self.variables.iter().fold(body, |body, _| terms.bind(Op::Exists, body)))
    }
}
