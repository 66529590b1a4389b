//! Trusted. When a recursion ends.
//!
//! A call *ends* if the value of its body is the same whatever the calls that are not yet known to
//! end may give. That is an inductive definition, so it gives no call two values. An operator has
//! the value of its body where the call ends, and some value of which nothing is known elsewhere.

use super::RuleError;
use super::substitution::{Expander, Memo};
use super::term::{Op, Role, Term, Terms};
use crate::Level;

impl Terms {
    /// For a recursive name, two operators of its parameters: its body, unfolded, and the formula
    /// that every call which that body depends on ends.
    pub fn recursion(
        &mut self,
        expander: &mut Expander,
        index: u32,
    ) -> Result<[Term; 2], RuleError> {
        let name = &self.names[index as usize];
        let Role::Cyclic { cycle, body: Some(body) } = name.role else {
            return Err(RuleError::Shape);
        };
        if name.parameters.iter().any(|&arity| arity > 0) {
            return Err(RuleError::Shape);
        }
        // Each instant has a recursion of its own.
        if self.level(body) > name.level.min(Level::State) {
            return Err(RuleError::LevelTooHigh);
        }
        let body = expander.expand(self, body)?;
        let (arity, inner) = self.open(body);
        let ends = self.ends(cycle, inner, &mut Memo::default())?;
        Ok([body, (0..arity).fold(ends, |ends, _| self.unary(Op::Lambda, ends))])
    }

    /// A formula under which the value of `term` depends only on those calls into `cycle` that end.
    fn ends(&mut self, cycle: u32, term: Term, memo: &mut Memo) -> Result<Term, RuleError> {
        if let Some(&done) = memo.get(&term) {
            return Ok(done);
        }
        let (op, operands) = self.parts(term);
        let mut conjuncts = Vec::new();
        for (position, &operand) in operands.iter().enumerate() {
            let own = self.ends(cycle, operand, memo)?;
            if own == Term::TRUE {
                continue;
            }
            conjuncts.push(match (op, &operands[..]) {
                _ if op.is_modal() || matches!(op, Op::Schema { .. }) => {
                    return Err(RuleError::Shape);
                }
                (Op::Lambda, _) => self.bind(Op::Forall, own),
                (Op::Filter | Op::Function | Op::Image, &[set, _]) if position == 1 => {
                    let inner = self.ends(cycle, self.arguments(operand)[0], memo)?;
                    let set = self.shift(set, 1);
                    self.bind_in(Op::Forall, set, inner)
                }
                _ => {
                    let guards = self.guards(op, &operands, position).into_iter();
                    guards.rfold(own, |own, guard| self.binary(Op::Implies, guard, own))
                }
            });
        }
        if let Op::Name { index, primed } = op
            && matches!(self.names[index as usize].role, Role::Cyclic { cycle: own, .. } if own == cycle)
        {
            conjuncts.push(self.node(Op::Ends { index, primed }, &operands));
        }
        let done = match conjuncts[..] {
            [] => Term::TRUE,
            [only] => only,
            _ => self.node(Op::And, &conjuncts),
        };
        memo.insert(term, done);
        self.within_limits(done)
    }

    /// Unless these all hold, the operand at `position` has no bearing on the value.
    fn guards(&mut self, op: Op, operands: &[Term], position: usize) -> Vec<Term> {
        let before = &operands[..position];
        let (guards, hold): (Vec<Term>, bool) = match op {
            Op::And | Op::Implies => (before.into(), true),
            Op::Or => (before.into(), false),
            Op::If if position > 0 => (vec![before[0]], position == 1),
            Op::Case if position % 2 == 1 => (vec![before[position - 1]], true),
            Op::Case if position + 1 == operands.len() => {
                (before.iter().copied().step_by(2).collect(), false)
            }
            _ => return Vec::new(),
        };
        guards.into_iter().map(|it| if hold { it } else { self.unary(Op::Not, it) }).collect()
    }
}
