//! Untrusted. Takes formulas apart, and puts them together.

use rustc_hash::{FxHashMap, FxHashSet};

use kernel::{Level, Modality, Op, Term, Terms};
use prover::subterms;

/// The index of a name among the terms.
pub(crate) type NameId = u32;

/// A name or an operator in a formula, and whether it stands under a prime.
pub(crate) type Symbol = (Op, bool);

/// The name at the top of `term`, under any prime.
pub(crate) fn head(terms: &Terms, term: Term) -> Option<NameId> {
    match terms.op(term) {
        Op::Name { index, .. } => Some(index),
        Op::Prime => head(terms, terms.arguments(term)[0]),
        _ => None,
    }
}

pub(crate) fn name_of((op, _): Symbol) -> Option<NameId> {
    match op {
        Op::Name { index, .. } => Some(index),
        _ => None,
    }
}

/// The operands of `op` at the top of `term`, however it is nested.
pub(crate) fn operands(terms: &Terms, op: Op, term: Term) -> Vec<Term> {
    let (mut found, mut pending, mut seen) = (Vec::new(), vec![term], FxHashSet::default());
    while let Some(term) = pending.pop() {
        match terms.arguments(term) {
            _ if !seen.insert(term) => {}
            &[only] if matches!(terms.op(term), Op::And | Op::Or) => pending.push(only),
            parts if terms.op(term) == op => pending.extend(parts.iter().rev()),
            _ => found.push(term),
        }
    }
    found
}

pub(crate) fn conjuncts(terms: &Terms, term: Term) -> Vec<Term> {
    operands(terms, Op::And, term)
}

/// Without a bulleted list of one item around it.
pub(crate) fn bare(terms: &Terms, mut term: Term) -> Term {
    while let (Op::And | Op::Or, &[only]) = (terms.op(term), terms.arguments(term)) {
        term = only;
    }
    term
}

/// The operand of a unary `op`.
pub(crate) fn under(terms: &Terms, op: Op, term: Term) -> Option<Term> {
    (terms.op(term) == op).then(|| terms.arguments(term)[0])
}

/// The two operands of `op`.
pub(crate) fn sides(terms: &Terms, op: Op, term: Term) -> Option<[Term; 2]> {
    terms.arguments(term).try_into().ok().filter(|_| terms.op(term) == op)
}

/// The `F` of `<>F`.
pub(crate) fn eventually(terms: &Terms, term: Term) -> Option<Term> {
    under(terms, Op::Not, under(terms, Op::Always, under(terms, Op::Not, term)?)?)
}

/// The `F` and `G` of `F ~> G`.
pub(crate) fn leads_to(terms: &Terms, term: Term) -> Option<[Term; 2]> {
    let [cause, effect] = sides(terms, Op::Implies, under(terms, Op::Always, term)?)?;
    Some([cause, eventually(terms, effect)?])
}

/// The `A` of `[A]_v`.
pub(crate) fn boxed_action(terms: &Terms, term: Term) -> Option<Term> {
    let [action, stutters] = sides(terms, Op::Or, term)?;
    let [next, now] = sides(terms, Op::Equal, stutters)?;
    (under(terms, Op::Prime, next)? == now).then_some(action)
}

/// The premises and the conclusion of a theorem, under its quantifiers.
pub(crate) fn premises(terms: &Terms, mut term: Term) -> (Vec<Term>, Term) {
    let mut found = Vec::new();
    loop {
        term = bare(terms, term);
        term = match (terms.op(term), terms.arguments(term)) {
            (Op::Forall | Op::Schema { .. } | Op::Lambda, &[body]) => body,
            (Op::Implies, &[premise, rest]) => {
                found.extend(conjuncts(terms, premise));
                rest
            }
            _ => return (found, term),
        };
    }
}

pub(crate) fn mentions(terms: &Terms, term: Term, part: Term) -> bool {
    subterms(terms, [term]).contains(&part)
}

/// The symbols that say what `term` is about, the outermost first.
pub(crate) fn symbols(terms: &Terms, term: Term) -> Vec<Symbol> {
    let (mut parts, mut seen) = (vec![(term, false)], FxHashSet::default());
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(&(term, is_primed)) = parts.get(next) {
        next += 1;
        let op = terms.op(term);
        let inner = terms.arguments(term).iter().map(|&it| (it, is_primed || op == Op::Prime));
        parts.extend(inner.filter(|&part| seen.insert(part)));
        match op {
            Op::Name { index, .. } => {
                found.push((op, is_primed && terms.names[index as usize].level > Level::Constant))
            }
            Op::Enabled | Op::Subseteq | Op::Less | Op::LessEqual => found.push((op, false)),
            Op::Bound { .. } | Op::Lambda | Op::Prime | Op::Numeral(_) | Op::Application => {}
            _ if op.is_boolean() => {}
            _ => found.push((op, false)),
        }
    }
    let mut seen = FxHashSet::default();
    found.retain(|&symbol| seen.insert(symbol));
    found
}

/// Rebuilds `term`. Where `rewrite` gives a term for a part, under so many binders, that replaces it.
fn rewritten(
    terms: &mut Terms,
    term: Term,
    rewrite: &impl Fn(&mut Terms, Term, u32) -> Option<Term>,
) -> Term {
    fn visit(
        terms: &mut Terms,
        (term, depth): (Term, u32),
        rewrite: &impl Fn(&mut Terms, Term, u32) -> Option<Term>,
        memo: &mut FxHashMap<(Term, u32), Term>,
    ) -> Term {
        if let Some(done) =
            memo.get(&(term, depth)).copied().or_else(|| rewrite(terms, term, depth))
        {
            return done;
        }
        let (op, mut arguments) = terms.parts(term);
        for argument in &mut arguments {
            *argument =
                visit(terms, (*argument, depth + u32::from(op == Op::Lambda)), rewrite, memo);
        }
        let done = terms.node(op, &arguments);
        memo.insert((term, depth), done);
        done
    }
    visit(terms, (term, 0), rewrite, &mut FxHashMap::default())
}

/// `term'`, with the prime moved in as far as the names.
pub(crate) fn primed(terms: &mut Terms, term: Term) -> Term {
    rewritten(terms, term, &|terms, part, _| match terms.op(part) {
        _ if terms.is_constant(part) => Some(part),
        Op::Name { index, .. } if terms.names[index as usize].level == Level::Constant => None,
        op if op.is_modal() || matches!(op, Op::Name { .. }) => Some(terms.unary(Op::Prime, part)),
        _ => None,
    })
}

/// `(P)'` for what [`primed`] makes of `P`, also on each side of a disjunction.
pub(crate) fn primed_whole(terms: &mut Terms, term: Term) -> Term {
    if terms.level(term) != Level::Action || boxed_action(terms, term).is_some() {
        return term;
    }
    if let Some(parts) = sides(terms, Op::Or, term) {
        let [left, right] = parts.map(|part| primed_whole(terms, part));
        return terms.binary(Op::Or, left, right);
    }
    let now = unprimed(terms, term);
    if primed(terms, now) == term { terms.unary(Op::Prime, now) } else { term }
}

/// `term` without its primes.
pub(crate) fn unprimed(terms: &mut Terms, term: Term) -> Term {
    rewritten(terms, term, &|terms, part, _| under(terms, Op::Prime, part))
}

/// `term` with a value for each of the closed parts that `values` has.
pub(crate) fn replaced(terms: &mut Terms, term: Term, values: &FxHashMap<Term, Term>) -> Term {
    rewritten(terms, term, &|_, part, _| values.get(&part).copied())
}

/// `LAMBDA constant : term`
pub(crate) fn abstracted(terms: &mut Terms, constant: Term, term: Term) -> Term {
    let bound = |terms: &mut Terms, part, depth| (part == constant).then(|| terms.bound(depth));
    let body = rewritten(terms, term, &bound);
    terms.unary(Op::Lambda, body)
}

/// Whether an assumption plainly stays true once it is true.
pub(crate) fn modality(terms: &Terms, term: Term) -> Modality {
    let is_stable = terms.is_constant(term) || terms.op(term) == Op::Always;
    if is_stable { Modality::Always } else { Modality::Now }
}
