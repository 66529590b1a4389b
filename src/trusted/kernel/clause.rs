//! Trusted. Literals, clauses and resolution.

use rustc_hash::FxHashSet;
use serde::Serialize;
use smallvec::SmallVec;

use super::RuleError;
use super::term::{Op, Term, Terms};

/// An equation or its negation. A formula `p` is the equation `TRUE = p`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal {
    /// The earlier term, so that symmetry needs no rule.
    pub left: Term,
    pub right: Term,
    pub positive: bool,
}

impl Literal {
    pub fn equation(left: Term, right: Term) -> Self {
        Self { left: left.min(right), right: left.max(right), positive: true }
    }

    pub fn of(terms: &Terms, formula: Term) -> Self {
        match (terms.op(formula), terms.arguments(formula)) {
            (Op::Not, &[operand]) => !Self::of(terms, operand),
            (Op::Equal, &[left, right]) => Self::equation(left, right),
            _ => Self::equation(Term::TRUE, formula),
        }
    }

    /// Its truth value, if that is plain from the two sides.
    pub fn value(self, terms: &Terms) -> Option<bool> {
        if self.left == self.right {
            Some(self.positive)
        } else {
            terms.are_distinct(self.left, self.right).then_some(!self.positive)
        }
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self { positive: !self.positive, ..self }
    }
}

/// When a clause holds: at the first instant, or at all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Modality {
    Now,
    Always,
}

#[derive(Clone, Debug)]
pub struct Clause {
    pub literals: SmallVec<[Literal; 3]>,
    pub modality: Modality,
}

impl Clause {
    /// Leaves out repeated literals, and those that are plainly false.
    pub fn new(
        terms: &Terms,
        modality: Modality,
        given: impl IntoIterator<Item = Literal>,
    ) -> Self {
        let mut literals = SmallVec::new();
        for literal in given {
            if literal.value(terms) != Some(false) && !literals.contains(&literal) {
                literals.push(literal);
            }
        }
        Self { literals, modality }
    }

    /// Resolves the first clause with each of the others in turn, on the one literal that clashes.
    pub fn resolve(chain: &[&Clause]) -> Result<Self, RuleError> {
        let (first, others) = chain.split_first().ok_or(RuleError::NoPivot)?;
        let mut resolvent: FxHashSet<Literal> = first.literals.iter().copied().collect();
        let mut modality = first.modality;
        for other in others {
            let mut clashes = other.literals.iter().filter(|&&l| resolvent.contains(&!l));
            let (Some(&pivot), None) = (clashes.next(), clashes.next()) else {
                return Err(RuleError::NoPivot);
            };
            resolvent.remove(&!pivot);
            resolvent.extend(other.literals.iter().filter(|&&literal| literal != pivot));
            modality = modality.min(other.modality);
        }
        Ok(Self { literals: resolvent.into_iter().collect(), modality })
    }
}
