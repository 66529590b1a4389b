//! Untrusted. The usual reasons why a step that looks right is not proved. Each is tested: the step
//! is proved once it is put right.

use rustc_hash::FxHashSet;

use crate::shape::subterms;
use crate::strategy::{derive_within, open_branch};
use crate::tuning::budget;
use kernel::{Derivation, Expander, Literal, Modality, Op, Rule, Sequent, Term, Terms};
use notation::formula::Printer;

const MAX_CAUSES: usize = 4;
/// A longer formula is no help to read.
const MAX_LENGTH: usize = 80;
/// Each part of a goal is searched for.
const MAX_PARTS: usize = 64;
/// Each is read whole, and written out.
const MAX_CANDIDATES: usize = 100;

/// The hypotheses that hold only now, if the step would be proved did they hold always.
pub(super) fn not_always(sequent: &Sequent) -> Vec<usize> {
    let mut bolder = sequent.clone();
    bolder.hypotheses.iter_mut().for_each(|hypothesis| hypothesis.1 = Modality::Always);
    let Ok(derivation) = derive_within(&bolder, budget::CAUSE) else { return Vec::new() };
    let used = used_hypotheses(&derivation).into_iter();
    used.filter(|&index| sequent.hypotheses[index].1 == Modality::Now).collect()
}

/// Memberships that arithmetic or a function's value waits for, and that together prove the step.
pub(super) fn missing_memberships(sequent: &Sequent) -> Vec<String> {
    let Some((mut terms, mut missing)) = suspects(sequent) else { return Vec::new() };
    let (mut premises, mut conclusion) = (Vec::new(), sequent.goal);
    while let (Op::Implies, &[premise, rest]) = (terms.op(conclusion), terms.arguments(conclusion))
    {
        premises.push(premise);
        conclusion = rest;
    }
    let premises = terms.node(Op::And, &premises);
    let vacuous = terms.unary(Op::Not, premises);
    let printer = Printer::new(&terms);
    missing.retain(|&formula| printer.text(formula).is_some_and(|text| text.len() < MAX_LENGTH));
    let given = sequent.hypotheses.len();
    // Those of `more` that a derivation of `goal` uses.
    let needed = |more: &[Term], goal: Term| {
        let mut hypotheses = sequent.hypotheses.clone();
        hypotheses.extend(more.iter().map(|&formula| (formula, Modality::Now)));
        let bolder = Sequent { terms: terms.clone(), hypotheses, goal };
        let used = used_hypotheses(&derive_within(&bolder, budget::CAUSE).ok()?);
        Some(Vec::from_iter(used.into_iter().filter_map(|at| Some(more[at.checked_sub(given)?]))))
    };
    // A fact that contradicts the others proves anything, and explains nothing.
    for _ in 0..MAX_CAUSES {
        let absurd = (conclusion != Term::FALSE).then(|| needed(&missing, vacuous)).flatten();
        let Some(absurd) = absurd else {
            let causes = needed(&missing, sequent.goal).filter(|it| it.len() <= MAX_CAUSES);
            return causes.into_iter().flatten().filter_map(|it| printer.text(it)).collect();
        };
        missing.retain(|formula| !absurd.contains(formula));
    }
    Vec::new()
}

/// The memberships that a search is stuck on, over terms that extend those of the sequent.
fn suspects(sequent: &Sequent) -> Option<(Terms, Vec<Term>)> {
    let (mut terms, untyped, literals) = open_branch(sequent, budget::CAUSE)?;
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
    (!missing.is_empty()).then_some((terms, missing))
}

/// The first part of a conjunctive goal that is not proved, if some other part is.
pub(super) fn failing_part(sequent: &Sequent) -> Option<String> {
    let mut sequent = sequent.clone();
    let goal = Expander::default().expand(&mut sequent.terms, sequent.goal).ok()?;
    let parts = parts(&mut sequent.terms, goal, &mut { MAX_PARTS });
    let share = budget::PARTS / parts.len() as u64;
    let mut holds = |part: &Term| {
        sequent.goal = *part;
        derive_within(&sequent, share.min(budget::CAUSE)).is_ok()
    };
    let position = Some(&parts).filter(|it| it.len() > 1)?.iter().position(|it| !holds(it))?;
    (position > 0 || parts[1..].iter().any(holds)).then_some(())?;
    Printer::new(&sequent.terms).text(parts[position])
}

/// Formulas whose conjunction is `formula`. Each one that is taken apart takes some `fuel`.
fn parts(terms: &mut Terms, formula: Term, fuel: &mut usize) -> Vec<Term> {
    let (op, operands) = terms.parts(formula);
    let Some(left) = fuel.checked_sub(operands.len()) else { return vec![formula] };
    let around = match op {
        Op::And if !operands.is_empty() => {
            *fuel = left;
            return operands.iter().flat_map(|&part| parts(terms, part, fuel)).collect();
        }
        Op::Implies | Op::Forall | Op::Lambda => &operands[..operands.len() - 1],
        _ => return vec![formula],
    };
    let inner = parts(terms, operands[around.len()], fuel).into_iter();
    inner.map(|part| terms.node(op, &[around, &[part]].concat())).collect()
}

fn used_hypotheses(derivation: &Derivation) -> Vec<usize> {
    let used = derivation.rules.iter().filter_map(|rule| {
        if let Rule::Hypothesis(index) = rule { Some(*index as usize) } else { None }
    });
    used.collect()
}
