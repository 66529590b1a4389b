//! Trusted. Chains of equalities, with congruence under binders.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::RuleError;
use super::clause::{Clause, Literal, Modality};
use super::term::{Term, Terms};

/// One equation of a chain, between closed terms.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Link {
    pub left: Term,
    pub right: Term,
    /// A premise of the clause. Otherwise it must follow from the links before it.
    pub given: bool,
}

/// The clause "the given links imply the last link".
pub(super) fn chain(terms: &Terms, links: &[Link]) -> Result<Clause, RuleError> {
    let mut classes = Classes::default();
    let mut literals = Vec::new();
    for link in links {
        if link.given {
            literals.push(!Literal::equation(link.left, link.right));
        } else if !classes.agree(terms, link.left, link.right, false) {
            return Err(RuleError::NotCongruent);
        }
        let (left, right) = (classes.find(link.left), classes.find(link.right));
        if left != right {
            classes.parent.insert(left.max(right), left.min(right));
        }
    }
    let last = links.last().ok_or(RuleError::NotCongruent)?;
    literals.push(Literal::equation(last.left, last.right));
    Ok(Clause::new(terms, Modality::Always, literals))
}

#[derive(Default)]
struct Classes {
    parent: FxHashMap<Term, Term>,
    /// Pairs found to agree, since terms share subterms.
    agreeing: FxHashSet<(Term, Term, bool)>,
}

impl Classes {
    fn find(&self, mut term: Term) -> Term {
        while let Some(&parent) = self.parent.get(&term) {
            term = parent;
        }
        term
    }

    /// Whether the two differ only in subterms known to be equal. Under a modality those must be
    /// constants: `x = y` does not make `x'` equal to `y'`.
    fn agree(&mut self, terms: &Terms, left: Term, right: Term, modal: bool) -> bool {
        let replaceable = !modal || (terms.is_constant(left) && terms.is_constant(right));
        if left == right
            || (replaceable && self.find(left) == self.find(right))
            || self.agreeing.contains(&(left, right, modal))
        {
            return true;
        }
        let (op, ours, theirs) = (terms.op(left), terms.arguments(left), terms.arguments(right));
        let agree = op == terms.op(right)
            && ours.len() == theirs.len()
            && ours
                .iter()
                .zip(theirs)
                .all(|(&a, &b)| self.agree(terms, a, b, modal || op.is_modal()));
        if agree {
            self.agreeing.insert((left, right, modal));
        }
        agree
    }
}
