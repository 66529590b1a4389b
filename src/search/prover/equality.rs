//! Untrusted. What the e-graph finds, as clauses that the kernel's rule of equality yields.

use super::egraph::{Apart, Explanation};
use super::sat::{Conflict, Lit};
use super::search::Search;
use kernel::{Link, Literal, Rule, Term};

impl Search {
    pub(super) fn add_term(&mut self, term: Term) -> Result<(), Conflict> {
        self.egraph.add(&mut self.kernel.sequent.terms, &mut self.shapes, term);
        self.egraph.close().or_else(|clash| self.clash(clash))
    }

    pub(super) fn clash(&mut self, Apart(left, right): Apart) -> Result<(), Conflict> {
        let mut why = Explanation::default();
        self.egraph.explain(left, right, &mut why);
        self.conclude(why, left, right)
    }

    /// Adds the clause that `why` makes `left` equal to `right`.
    fn conclude(&mut self, mut why: Explanation, left: Term, right: Term) -> Result<(), Conflict> {
        self.work += 2 * why.links.len() as u64;
        why.links.push(Link { left, right, given: false });
        let conclusion = self.lit(Literal::equation(left, right));
        let step = self.sat.log.rule(Rule::Equality(why.links));
        self.sat.add(why.lits.into_iter().map(|lit| !lit).chain([conclusion]), step)
    }

    /// What the e-graph says of `lit`.
    pub(super) fn evaluate(&mut self, lit: Lit) -> Option<bool> {
        self.work += 1;
        let Literal { left, right, positive } = self.sat.literal(lit);
        let (left, right) = (self.lookup(left)?, self.lookup(right)?);
        self.egraph.compare(left, right).map(|equal| equal == positive)
    }

    pub(super) fn lookup(&mut self, term: Term) -> Option<Term> {
        self.egraph.lookup(&mut self.kernel.sequent.terms, &mut self.shapes, term)
    }

    /// Assigns `lit`, if the e-graph implies it. Returns whether it is true.
    pub(super) fn entail(&mut self, lit: Lit) -> Result<bool, Conflict> {
        if self.sat.value(lit) == Some(true) {
            return Ok(true);
        }
        let Literal { left, right, positive } = self.sat.literal(lit);
        self.add_term(left)?;
        self.add_term(right)?;
        let mut why = Explanation::default();
        if positive && self.egraph.same(left, right) {
            self.egraph.explain(left, right, &mut why);
            self.conclude(why, left, right)?;
        } else if let Some(Apart(ours, theirs)) =
            self.egraph.apart(left, right).filter(|_| !positive)
        {
            self.egraph.explain(left, ours, &mut why);
            self.egraph.explain(right, theirs, &mut why);
            why.links.push(Link { left, right, given: true });
            why.lits.push(!lit);
            self.conclude(why, ours, theirs)?;
        }
        Ok(self.sat.value(lit) == Some(true))
    }
}
