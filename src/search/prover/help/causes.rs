//! Untrusted. The usual reasons why a step that looks right is not proved.

use rustc_hash::FxHashSet;

use crate::shape::subterms;
use crate::strategy::{derive_within, open_branch};
use crate::tuning::budget;
use kernel::{Literal, Modality, Op, Rule, Sequent, Term};
use notation::formula::Printer;

const MAX_CAUSES: usize = 3;
/// Each is read whole, and written out.
const MAX_CANDIDATES: usize = 100;

/// The hypotheses that hold only now, if the step would be proved did they hold always.
pub(super) fn not_always(sequent: &Sequent) -> Vec<usize> {
    let mut bolder = sequent.clone();
    bolder.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.1 = Modality::Always);
    let Ok(derivation) = derive_within(&bolder, budget::CAUSE) else { return Vec::new() };
    let used = derivation.rules.iter().filter_map(|rule| {
        if let Rule::Hypothesis(index) = rule { Some(*index as usize) } else { None }
    });
    used.filter(|&index| sequent.hypotheses[index].1 == Modality::Now).collect()
}

/// Memberships that arithmetic or a function's value waits for, and that the facts leave open.
pub(super) fn missing_memberships(sequent: &Sequent) -> Vec<String> {
    let Some((mut terms, untyped, literals)) = open_branch(sequent, budget::CAUSE) else {
        return Vec::new();
    };
    let sides = subterms(&terms, literals.iter().flat_map(|literal| [literal.left, literal.right]));
    let applications = sides.into_iter().filter(|&term| terms.op(term) == Op::Application);
    let applied: FxHashSet<Term> = applications.map(|term| terms.arguments(term)[1]).collect();
    let outside = literals.iter().filter_map(|&Literal { left, right, positive }| {
        let is_membership = left == Term::TRUE && !positive && terms.op(right) == Op::In;
        (is_membership && right != sequent.goal && applied.contains(&terms.arguments(right)[0]))
            .then_some(right)
    });
    let mut missing: Vec<Term> = outside.collect();
    missing.extend(untyped.into_iter().map(|atom| terms.is_int(atom)));
    let mut seen = FxHashSet::default();
    missing.retain(|&formula| seen.len() < MAX_CANDIDATES && seen.insert(formula));
    missing.retain(|&formula| {
        subterms(&terms, [formula]).into_iter().all(|term| terms.op(term) != Op::Choose)
    });
    let printer = Printer::new(&terms);
    let mut texts = Vec::new();
    for text in missing.into_iter().filter_map(|formula| printer.text(formula)) {
        if text.len() < 80 && texts.len() < MAX_CAUSES && !texts.contains(&text) {
            texts.push(text);
        }
    }
    texts
}
