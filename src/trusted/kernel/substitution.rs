//! Trusted. Substitution, priming and unfolding.

use rustc_hash::FxHashMap;

use super::RuleError;
use super::term::{Arguments, Op, Term, Terms};
use crate::Level;

pub(crate) type Memo = FxHashMap<Term, Term>;

impl Terms {
    /// Rebuilds `term` with `rewrite` applied to each argument.
    pub fn map(
        &mut self,
        term: Term,
        mut rewrite: impl FnMut(&mut Self, Term) -> Result<Term, RuleError>,
    ) -> Result<Term, RuleError> {
        let (op, mut arguments) = self.parts(term);
        for argument in &mut arguments {
            *argument = rewrite(self, *argument)?;
        }
        let term = self.node(op, &arguments);
        self.within_limits(term)
    }

    /// Moves `term` under `by` more binders.
    pub fn shift(&mut self, term: Term, by: u32) -> Term {
        if by == 0 { term } else { self.shift_from(term, by, 0, &mut FxHashMap::default()) }
    }

    fn shift_from(
        &mut self,
        term: Term,
        by: u32,
        depth: u32,
        memo: &mut FxHashMap<(Term, u32), Term>,
    ) -> Term {
        if self.free(term) <= depth {
            return term;
        }
        if let Some(&done) = memo.get(&(term, depth)) {
            return done;
        }
        let (mut op, mut arguments) = self.parts(term);
        for argument in &mut arguments {
            *argument = self.shift_from(*argument, by, depth + u32::from(op == Op::Lambda), memo);
        }
        if let Op::Bound { index, .. } = &mut op
            && *index >= depth
        {
            *index += by;
        }
        let shifted = self.node(op, &arguments);
        memo.insert((term, depth), shifted);
        shifted
    }

    /// The body of `lambda`, with `values` for its rigid variables.
    ///
    /// A variable under a modality takes only a constant. Otherwise `\A n : n' = n` would yield
    /// `x' = x`.
    pub fn apply(&mut self, lambda: Term, values: &[Term]) -> Result<Term, RuleError> {
        self.apply_at(Level::Constant, lambda, values)
    }

    /// As [`Self::apply`], for variables declared at `level`. Those above constant stand for
    /// expressions, not values, so they take any term up to their level anywhere.
    pub(crate) fn apply_at(
        &mut self,
        level: Level,
        lambda: Term,
        values: &[Term],
    ) -> Result<Term, RuleError> {
        let (arity, body) = self.open(lambda);
        if arity as usize != values.len() {
            return Err(RuleError::IllFormed);
        }
        Substitution { level, values, memo: FxHashMap::default() }.under(self, body, 0, false)
    }

    /// `term'`, with the prime moved in as far as it goes.
    pub fn prime(&mut self, term: Term, memo: &mut Memo) -> Result<Term, RuleError> {
        if self.is_constant(term) {
            return Ok(term);
        }
        if let Some(&done) = memo.get(&term) {
            return Ok(done);
        }
        let op = self.op(term);
        let stuck = match op {
            Op::Name { primed, .. } | Op::Ends { primed, .. } => primed,
            Op::Bound { level, .. } => level != Level::Constant,
            _ => op.is_modal(),
        };
        let mut primed = if stuck {
            self.unary(Op::Prime, term)
        } else {
            self.map(term, |terms, argument| terms.prime(argument, memo))?
        };
        let mut next = op;
        if let Op::Name { index, primed: flag } | Op::Ends { index, primed: flag } = &mut next
            && !*flag
            && self.names[*index as usize].level != Level::Constant
        {
            *flag = true;
            let (_, arguments) = self.parts(primed);
            primed = self.node(next, &arguments);
        }
        memo.insert(term, primed);
        Ok(primed)
    }
}

struct Substitution<'a> {
    level: Level,
    values: &'a [Term],
    memo: FxHashMap<(Term, u32, bool), Term>,
}

impl Substitution<'_> {
    fn under(
        &mut self,
        terms: &mut Terms,
        term: Term,
        depth: u32,
        modal: bool,
    ) -> Result<Term, RuleError> {
        if terms.free(term) <= depth {
            return Ok(term);
        }
        if let Some(&done) = self.memo.get(&(term, depth, modal)) {
            return Ok(done);
        }
        let (op, mut arguments) = terms.parts(term);
        let inner = depth + u32::from(op == Op::Lambda);
        for argument in &mut arguments {
            *argument = self.under(terms, *argument, inner, modal || op.is_modal())?;
        }
        let count = self.values.len() as u32;
        let done = match op {
            Op::Bound { index, level } if index >= depth + count => {
                terms.node(Op::Bound { index: index - count, level }, &arguments)
            }
            Op::Bound { index, level } if index >= depth => {
                let value = self.values[(count - 1 - (index - depth)) as usize];
                if level != self.level {
                    return Err(RuleError::IllFormed);
                }
                if terms.level(value) > level && (modal || level != Level::Constant) {
                    return Err(RuleError::LevelTooHigh);
                }
                let value = terms.shift(value, depth);
                if arguments.is_empty() && terms.op(value) != Op::Lambda {
                    value
                } else {
                    terms.apply(value, &arguments)?
                }
            }
            _ => terms.node(op, &arguments),
        };
        self.memo.insert((term, depth, modal), done);
        terms.within_limits(done)
    }
}

/// Unfolds every name that has a body, and moves every prime in.
#[derive(Clone, Debug, Default)]
pub struct Expander {
    expanded: Memo,
    pub primed: Memo,
}

impl Expander {
    pub fn expand(&mut self, terms: &mut Terms, term: Term) -> Result<Term, RuleError> {
        if let Some(&done) = self.expanded.get(&term) {
            return Ok(done);
        }
        let folded = terms.map(term, |terms, argument| self.expand(terms, argument))?;
        let (op, arguments): (Op, Arguments) = terms.parts(folded);
        let done = match op {
            Op::Prime => terms.prime(arguments[0], &mut self.primed)?,
            Op::Name { index, primed: false } => match terms.names[index as usize].body {
                Some(body) => {
                    let body = self.expand(terms, body)?;
                    match terms.apply(body, &arguments) {
                        Err(RuleError::LevelTooHigh) => folded,
                        result => result?,
                    }
                }
                None => folded,
            },
            _ => folded,
        };
        self.expanded.insert(term, done);
        Ok(done)
    }
}
