//! Untrusted. A universal formula as clauses with holes.
//!
//! Inner quantifiers are pulled out, conjunctions are split where that uncovers more, and a hole
//! that an equation defines is eliminated.

use std::rc::Rc;

use super::interrupt::is_raised;
use super::shape::{Holes, MAX_HOLES, Shapes, as_hole, hole};
use super::trigger::{Pattern, Trigger, triggers};
use super::tuning::cap;
use kernel::{Arguments, Axiom, Literal, Op, Term, Terms};

pub(super) struct Template {
    /// Formulas with their signs. The clause also negates the universal formula.
    pub(super) literals: Vec<(Term, bool)>,
    pub(super) patterns: Vec<(Pattern, bool)>,
    /// The axioms that give the clause.
    pub(super) script: Vec<(Axiom, Arguments)>,
    pub(super) arity: usize,
    /// The holes that take only constants.
    pub(super) rigid: Holes,
    pub(super) triggers: Vec<Trigger>,
}

#[derive(Clone, Default)]
struct Draft {
    literals: Vec<(Term, bool)>,
    script: Vec<(Axiom, Arguments)>,
    arity: u32,
    /// Whether to pull out a quantifier that follows more than bounds.
    is_deep: bool,
}

/// How far quantifiers are pulled out of a formula.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pulling {
    /// An inner one may be what suggests values for the outer ones.
    Deep,
    /// Its values may not exist until the outer ones have theirs.
    Shallow,
    Both,
}

/// The templates of `universal`, a true `\A` or a false `\E`. Some are left out once the work
/// of `shapes` passes `most_work`.
pub(super) fn templates(
    terms: &mut Terms,
    shapes: &mut Shapes,
    universal: Literal,
    pulling: Pulling,
    most_work: u64,
) -> Vec<Rc<Template>> {
    let mut drafts = Vec::new();
    let ways = [(false, Pulling::Deep), (true, Pulling::Shallow)]
        .into_iter()
        .filter(|way| way.1 != pulling);
    let mut pending: Vec<_> = ways
        .map(|(is_deep, _)| {
            (Draft { is_deep, ..Draft::default() }, vec![(universal.right, universal.positive)])
        })
        .collect();
    while let Some((mut draft, open)) = pending.pop() {
        flatten(terms, &mut draft, open);
        let room = cap::TEMPLATES.saturating_sub(drafts.len() + pending.len());
        let worth = |&(formula, sign): &(Term, bool)| {
            conjuncts(terms, formula, sign).is_some_and(|parts| parts.len() <= room)
                && draft.is_deep
                && draft.script.len() < cap::SCRIPT
                && uncovers(terms, formula, sign, false, &mut { cap::TREE })
        };
        let Some(position) = draft.literals.iter().rposition(worth) else {
            if !drafts.iter().any(|other: &Draft| other.literals == draft.literals) {
                drafts.push(draft);
            }
            continue;
        };
        let (formula, sign) = draft.literals.remove(position);
        draft.script.push((Axiom::Connective, Arguments::from_slice(&[formula])));
        let parts = conjuncts(terms, formula, sign).unwrap_or_default();
        pending.extend(parts.into_iter().rev().map(|part| (draft.clone(), part)));
    }
    // Patterns are trees, and a term that shares subterms can be a huge one.
    drafts.retain(|draft| draft.literals.iter().all(|literal| shapes.is_small(terms, literal.0)));
    let finished = drafts.into_iter().map_while(|draft| {
        (shapes.work <= most_work && !is_raised()).then(|| Rc::new(finish(terms, shapes, draft)))
    });
    finished.collect()
}

/// The template that says what `function`, built by `|->`, maps each point to.
pub(super) fn application_template(
    terms: &mut Terms,
    shapes: &mut Shapes,
    function: Term,
) -> Option<Rc<Template>> {
    let (point, (_, parts)) = (hole(terms, 0), terms.parts(function));
    let image =
        terms.apply(parts[1], &[point]).ok().filter(|&image| shapes.is_small(terms, image))?;
    let value = terms.binary(Op::Application, function, point);
    let literals = vec![
        (terms.binary(Op::In, point, parts[0]), false),
        (terms.binary(Op::Equal, value, image), true),
    ];
    let script = vec![(Axiom::Application, Arguments::from_slice(&[function, point]))];
    let mut template = finish(terms, shapes, Draft { literals, script, arity: 1, is_deep: false });
    template.triggers = triggers(terms, shapes, &[(image, true)]);
    template.triggers.retain(Trigger::is_plain);
    Some(Rc::new(template))
}

/// Moves `open`, a disjunction, into the draft.
fn flatten(terms: &mut Terms, draft: &mut Draft, mut open: Vec<(Term, bool)>) {
    open.reverse();
    while let Some((formula, sign)) = open.pop() {
        let (op, operands) = terms.parts(formula);
        let mut step = (Axiom::Connective, Arguments::from_slice(&[formula]));
        let parts = match (op, sign) {
            _ if draft.script.len() + open.len() > cap::SCRIPT => None,
            (Op::Not, _) => {
                open.push((operands[0], !sign));
                continue;
            }
            (Op::Forall, true) | (Op::Exists, false)
                if draft.arity < MAX_HOLES
                    && (draft.is_deep || is_leading(terms, draft, &open)) =>
            {
                let variable = hole(terms, draft.arity);
                draft.arity += 1;
                step = (Axiom::Instance, Arguments::from_slice(&[formula, variable]));
                terms.apply(operands[0], &[variable]).ok().map(|body| vec![(body, sign)])
            }
            (Op::Or, true) | (Op::And, false) => {
                Some(operands.iter().map(|&part| (part, sign)).collect())
            }
            (Op::Or | Op::And, _) if operands.len() == 1 => Some(vec![(operands[0], sign)]),
            (Op::Implies, true) => Some(vec![(operands[0], false), (operands[1], true)]),
            (Op::Equal, false) if is_pair_of_tuples(terms, &operands) => {
                step = (Axiom::Components, operands.clone());
                let (ours, theirs) = (terms.parts(operands[0]).1, terms.parts(operands[1]).1);
                Some(
                    ours.iter()
                        .zip(theirs)
                        .map(|(&a, b)| (terms.binary(Op::Equal, a, b), false))
                        .collect(),
                )
            }
            _ => None,
        };
        match parts {
            Some(parts) => {
                draft.script.push(step);
                open.extend(parts.into_iter().rev());
            }
            None => draft.literals.push((formula, sign)),
        }
    }
}

/// Whether nothing stands beside the formula in hand but bounds.
fn is_leading(terms: &Terms, draft: &Draft, open: &[(Term, bool)]) -> bool {
    open.is_empty()
        && draft.literals.iter().all(|&(formula, sign)| !sign && terms.op(formula) == Op::In)
}

fn is_pair_of_tuples(terms: &Terms, sides: &[Term]) -> bool {
    sides.iter().all(|&side| terms.op(side) == Op::Tuple)
        && terms.arguments(sides[0]).len() == terms.arguments(sides[1]).len()
}

/// The formula as a conjunction of disjunctions, if its top operator makes it one.
fn conjuncts(terms: &Terms, formula: Term, sign: bool) -> Option<Vec<Vec<(Term, bool)>>> {
    Some(match (terms.op(formula), sign, terms.arguments(formula)) {
        (Op::And, true, parts) | (Op::Or, false, parts) => {
            parts.iter().map(|&part| vec![(part, sign)]).collect()
        }
        (Op::Implies, false, &[premise, conclusion]) => {
            vec![vec![(premise, true)], vec![(conclusion, false)]]
        }
        (Op::If, _, &[test, then, otherwise]) => {
            vec![vec![(test, false), (then, sign)], vec![(test, true), (otherwise, sign)]]
        }
        (Op::Equivalent, _, &[left, right]) => {
            vec![vec![(left, false), (right, sign)], vec![(left, true), (right, !sign)]]
        }
        _ => return None,
    })
}

/// Whether a universal quantifier, or an equation that defines a hole, lies under the connectives.
fn uncovers(terms: &Terms, formula: Term, sign: bool, either: bool, fuel: &mut u32) -> bool {
    if *fuel == 0 {
        return false;
    }
    *fuel -= 1;
    let operands = terms.arguments(formula);
    match (terms.op(formula), operands) {
        (Op::Forall, _) => sign || either,
        (Op::Exists, _) => !sign || either,
        (Op::Equal, _) => {
            !sign
                && !either
                && (operands.iter().any(|&side| as_hole(terms, side).is_some())
                    || is_pair_of_tuples(terms, operands))
        }
        (Op::Not, &[operand]) => uncovers(terms, operand, !sign, either, fuel),
        (Op::Implies, &[premise, conclusion]) => {
            uncovers(terms, premise, !sign, either, fuel)
                || uncovers(terms, conclusion, sign, either, fuel)
        }
        (Op::And | Op::Or, parts) | (Op::If, [_, parts @ ..]) => {
            parts.iter().any(|&part| uncovers(terms, part, sign, either, fuel))
        }
        (Op::Equivalent, parts) => {
            parts.iter().any(|&part| uncovers(terms, part, sign, true, fuel))
        }
        _ => false,
    }
}

fn finish(terms: &mut Terms, shapes: &mut Shapes, mut draft: Draft) -> Template {
    let rigid_in = |terms: &Terms, shapes: &mut Shapes, draft: &Draft| {
        let opened = draft.script.iter().flat_map(|(_, arguments)| arguments);
        let all = opened.chain(draft.literals.iter().map(|literal| &literal.0));
        all.fold(0, |rigid, &term| {
            if terms.is_constant(term) { rigid } else { rigid | shapes.modal_holes(terms, term) }
        })
    };
    let mut rigid = rigid_in(terms, shapes, &draft);
    while let Some((position, defined, value)) = definition(terms, shapes, &draft.literals, rigid) {
        draft.literals.remove(position);
        let mut values: Arguments = (0..draft.arity).map(|index| hole(terms, index)).collect();
        values[defined] = value;
        let opened = draft.script.iter_mut().flat_map(|(_, arguments)| arguments);
        for term in opened.chain(draft.literals.iter_mut().map(|literal| &mut literal.0)) {
            *term = shapes.fill(terms, *term, &values);
        }
        if rigid & (1 << defined) != 0 {
            rigid |= shapes.holes(terms, value);
        }
    }
    let Draft { literals, script, arity, .. } = draft;
    Template {
        patterns: literals
            .iter()
            .map(|&(formula, sign)| (Pattern::of(terms, shapes, formula), sign))
            .collect(),
        triggers: triggers(terms, shapes, &literals),
        literals,
        script,
        arity: arity as usize,
        rigid,
    }
}

/// A literal `hole # value`, which makes every other value for the hole pointless.
fn definition(
    terms: &Terms,
    shapes: &mut Shapes,
    literals: &[(Term, bool)],
    rigid: Holes,
) -> Option<(usize, usize, Term)> {
    literals.iter().enumerate().find_map(|(position, &(formula, sign))| {
        let (Op::Equal, false, &[left, right]) =
            (terms.op(formula), sign, terms.arguments(formula))
        else {
            return None;
        };
        [(left, right), (right, left)].into_iter().find_map(|(side, value)| {
            let defined = as_hole(terms, side)?;
            let allowed = rigid & (1 << defined) == 0 || terms.is_constant(value);
            (allowed && shapes.holes(terms, value) & (1 << defined) == 0)
                .then_some((position, defined, value))
        })
    })
}
