//! Untrusted. What the e-graph finds, as clauses that the kernel's rule of equality yields.

use super::context::Context;
use super::egraph::{Apart, Explanation};
use super::sat::{Conflict, Lit};
use super::statistics::{Count, Technique};
use super::tuning::work;
use kernel::{Link, Literal, Rule, Term};

pub(super) fn add_term(cx: &mut Context, term: Term) -> Result<(), Conflict> {
    let (terms, shapes) = cx.pool.shaped();
    cx.egraph.add(terms, shapes, term);
    cx.egraph.close().or_else(|apart| clash(cx, apart))
}

/// Tells the e-graph of a relevant literal.
pub(super) fn assert(cx: &mut Context, lit: Lit) -> Result<(), Conflict> {
    let Literal { left, right, positive } = cx.sat.literal(lit);
    add_term(cx, left)?;
    add_term(cx, right)?;
    let outcome =
        if positive { cx.egraph.equate(left, right, lit) } else { cx.egraph.separate(left, right) };
    outcome.or_else(|apart| clash(cx, apart))
}

fn clash(cx: &mut Context, Apart(left, right): Apart) -> Result<(), Conflict> {
    let mut why = Explanation::default();
    cx.egraph.explain(left, right, &mut why);
    conclude(cx, why, left, right)
}

/// Adds the clause that `why` makes `left` equal to `right`.
fn conclude(
    cx: &mut Context,
    mut why: Explanation,
    left: Term,
    right: Term,
) -> Result<(), Conflict> {
    cx.meter.charge(Technique::Equality, work::LINK * why.links.len() as u64);
    cx.meter.count(Count::Explanations, 1);
    why.links.push(Link { left, right, given: false });
    let conclusion = cx.lit(Literal::equation(left, right));
    let step = cx.sat.log.rule(Rule::Equality(why.links));
    cx.sat.add(why.lits.into_iter().map(|lit| !lit).chain([conclusion]), step)
}

/// What the e-graph says of `lit`.
pub(super) fn evaluate(cx: &mut Context, lit: Lit) -> Option<bool> {
    cx.meter.charge(Technique::Equality, 1);
    let Literal { left, right, positive } = cx.sat.literal(lit);
    let (left, right) = (lookup(cx, left)?, lookup(cx, right)?);
    cx.egraph.compare(left, right).map(|equal| equal == positive)
}

pub(super) fn lookup(cx: &mut Context, term: Term) -> Option<Term> {
    let (terms, shapes) = cx.pool.shaped();
    cx.egraph.lookup(terms, shapes, term)
}

/// Assigns `lit`, if the e-graph implies it. Returns whether it is true.
pub(super) fn entail(cx: &mut Context, lit: Lit) -> Result<bool, Conflict> {
    if cx.sat.value(lit) == Some(true) {
        return Ok(true);
    }
    let Literal { left, right, positive } = cx.sat.literal(lit);
    add_term(cx, left)?;
    add_term(cx, right)?;
    let mut why = Explanation::default();
    if positive && cx.egraph.same(left, right) {
        cx.egraph.explain(left, right, &mut why);
        conclude(cx, why, left, right)?;
    } else if let Some(Apart(ours, theirs)) = cx.egraph.apart(left, right).filter(|_| !positive) {
        cx.egraph.explain(left, ours, &mut why);
        cx.egraph.explain(right, theirs, &mut why);
        why.links.push(Link { left, right, given: true });
        why.lits.push(!lit);
        conclude(cx, why, ours, theirs)?;
    }
    Ok(cx.sat.value(lit) == Some(true))
}
