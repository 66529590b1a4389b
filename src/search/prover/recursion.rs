//! Untrusted. Unfolding recursive operators and functions, and guessing why they are well founded.
//!
//! A call on given values ends because the calls under it do. For any other call that takes a
//! lemma, which induction on a guessed measure proves.

use super::context::Context;
use super::matching::Index;
use super::moves::{Move, Moves};
use super::sat::Lit;
use super::shape::subterms_where;
use super::statistics::Statistics;
use super::strategy::Strategy;
use super::tableau::{Lemma, Search};
use super::tuning::{FIRST, budget, cap, cost};
use kernel::{Axiom, Kernel, Level, Op, Role, Term, Terms};

/// Formulas about the parameters of an operator, and a number that they make natural.
struct Measure {
    domain: Vec<Term>,
    size: Term,
}

#[derive(Clone, Copy)]
enum Size {
    Number,
    Length,
    Cardinality,
}

const SIZES: [Size; 3] = [Size::Number, Size::Length, Size::Cardinality];

impl Size {
    fn of(self, terms: &mut Terms, value: Term) -> Measure {
        match self {
            Self::Number => Measure { domain: vec![terms.is_nat(value)], size: value },
            Self::Length => {
                let (size, one) = (terms.unary(Op::Len, value), terms.numeral(1));
                let sides = [terms.unary(Op::Domain, value), terms.binary(Op::Interval, one, size)];
                let is_function = terms.unary(Op::IsFunction, value);
                let domain = vec![terms.is_nat(size), is_function, terms.node(Op::Equal, &sides)];
                Measure { domain, size }
            }
            Self::Cardinality => Measure {
                domain: vec![terms.unary(Op::IsFinite, value)],
                size: terms.unary(Op::Cardinality, value),
            },
        }
    }
}

/// For each cycle that may be unfolded, the first lemma that a short search proves.
pub(super) fn lemmas(kernel: &mut Kernel, statistics: &mut Statistics) -> Vec<Lemma> {
    let mut cycles: Vec<(u32, Vec<u32>)> = Vec::new();
    for (index, name) in (0..).zip(&kernel.sequent.terms.names) {
        if let Role::Cyclic { cycle, body: Some(_) } = name.role {
            match cycles.iter_mut().find(|known| known.0 == cycle) {
                Some(known) => known.1.push(index),
                None => cycles.push((cycle, vec![index])),
            }
        }
    }
    let mut lemmas = Vec::new();
    for (_, names) in cycles.into_iter().take(cap::CYCLES) {
        let found = guesses(kernel, &names).into_iter().take(cap::MEASURES).find(|measures| {
            let mut trial = kernel.clone();
            let lemma = lemma(trial.terms(), &names, measures);
            let strategy = Strategy { budget: budget::MEASURE, ..FIRST };
            Search::new(trial, strategy, &[]).proves(lemma, statistics)
        });
        let Some(measures) = found else { continue };
        let Kernel { sequent, expander, .. } = kernel;
        let now = lemma(&mut sequent.terms, &names, &measures);
        lemmas.push(now);
        let mut next = |term| sequent.terms.prime(term, &mut expander.primed);
        if let (Ok(claim), Ok(induction)) =
            (next(now.claim), now.induction.map(&mut next).transpose())
            && claim != now.claim
            && sequent.terms.level(sequent.goal) > Level::State
        {
            lemmas.push(Lemma { claim, induction });
        }
    }
    lemmas
}

/// Each guess has a measure for each name: one parameter, or the gap in a comparison of the body.
fn guesses(kernel: &mut Kernel, names: &[u32]) -> Vec<Vec<Measure>> {
    let Kernel { sequent, expander, .. } = kernel;
    let terms = &mut sequent.terms;
    let arity = |terms: &Terms, name: u32| terms.names[name as usize].parameters.len() as u32;
    let Ok([_, ends]) = terms.recursion(expander, names[0]) else { return Vec::new() };
    let (_, ends) = terms.open(ends);
    let parts = subterms_where(terms, [ends], |term| terms.op(term) != Op::Lambda);
    let calls = parts.iter().filter(|&&term| matches!(terms.op(term), Op::Ends { .. }));
    let calls = Vec::from_iter(calls.map(|&call| terms.parts(call).1));
    let mut guesses = Vec::new();
    // From the last parameter, since the first may be captured.
    for back in 0..names.iter().map(|&name| arity(terms, name)).min().unwrap_or(0) {
        let parameter = terms.bound(back);
        let passed = calls.iter().filter_map(|call| call.iter().rev().nth(back as usize));
        let passed = Vec::from_iter(passed.map(|&argument| terms.op(argument)));
        let suits = |size: &Size| match size {
            _ if passed.is_empty() => true,
            Size::Number => passed
                .iter()
                .any(|op| matches!(op, Op::Subtract | Op::Add | Op::Divide | Op::Modulo | Op::If)),
            Size::Length => passed
                .iter()
                .any(|op| matches!(op, Op::Tail | Op::SubSeq | Op::Concat | Op::Function | Op::If)),
            Size::Cardinality => {
                passed.iter().any(|op| matches!(op, Op::SetMinus | Op::Filter | Op::If))
            }
        };
        for size in SIZES.into_iter().filter(suits) {
            guesses.push(names.iter().map(|_| size.of(terms, parameter)).collect());
        }
        // What makes it smaller may be another parameter, as in `a % b`.
        if suits(&Size::Number) && names.len() == 1 && arity(terms, names[0]) > 1 {
            let all = Vec::from_iter((0..arity(terms, names[0])).map(|index| terms.bound(index)));
            let domain = all.into_iter().map(|other| terms.is_nat(other)).collect();
            guesses.push(vec![Measure { domain, size: parameter }]);
        }
    }
    for comparison in parts.into_iter().filter(|_| names.len() == 1) {
        let (Op::Less | Op::LessEqual | Op::Equal, sides) = terms.parts(comparison) else {
            continue;
        };
        let one = terms.numeral(1);
        for (high, low) in [(sides[0], sides[1]), (sides[1], sides[0])] {
            let gap = terms.binary(Op::Subtract, high, low);
            for size in [terms.binary(Op::Add, gap, one), gap] {
                let domain = vec![terms.is_int(high), terms.is_int(low), terms.is_nat(size)];
                guesses.push(vec![Measure { domain, size }]);
            }
        }
    }
    guesses
}

/// The calls end on the domains, because those with a measure under any bound do.
fn lemma(terms: &mut Terms, names: &[u32], measures: &[Measure]) -> Lemma {
    let [claim, bounded] = [false, true].map(|is_bounded| {
        let each = names.iter().zip(measures).map(|(&index, Measure { domain, size })| {
            let arity = terms.names[index as usize].parameters.len() as u32;
            let parameters = Vec::from_iter((0..arity).rev().map(|index| terms.bound(index)));
            let (ends, limit) = (Op::Ends { index, primed: false }, terms.bound(arity));
            let smaller = is_bounded.then(|| terms.binary(Op::Less, *size, limit));
            // Under `IF`, the domain is no bound to match on, so only a call suggests an instance.
            let inside = terms.node(Op::And, domain);
            let inside = terms.node(Op::If, &[inside, Term::TRUE, Term::FALSE]);
            let premises = Vec::from_iter(smaller.into_iter().chain([inside]));
            let sides = [terms.node(Op::And, &premises), terms.node(ends, &parameters)];
            let formula = terms.node(Op::Implies, &sides);
            (0..arity).fold(formula, |body, _| terms.bind(Op::Forall, body))
        });
        let each = Vec::from_iter(each);
        if let [only] = each[..] { only } else { terms.node(Op::And, &each) }
    });
    let naturals = terms.node(Op::Nat, &[]);
    Lemma { claim, induction: Some(terms.bind_in(Op::Forall, naturals, bounded)) }
}

pub(super) fn offer(cx: &mut Context, index: &Index, moves: &mut Moves) {
    for &term in index.terms() {
        match cx.terms().op(term) {
            Op::Name { index, primed } | Op::Ends { index, primed } => {
                if let Role::Cyclic { body: Some(_), .. } = cx.terms().names[index as usize].role {
                    let (_, arguments) = cx.terms().parts(term);
                    let call = cx.pool.terms_mut().node(Op::Name { index, primed }, &arguments);
                    let generation = cx.generation(term) + cost::UNFOLDING;
                    moves.offer_unary(cx, Axiom::Recursion, call, generation);
                }
            }
            Op::Choose if cx.strategy.is_extended => offer_measures(cx, term, moves),
            _ => {}
        }
    }
}

/// If `choice` defines a recursive function, the formula that there is one, and its domain.
fn defined_function(terms: &mut Terms, choice: Term) -> Option<(Term, Term)> {
    let exists = terms.unary(Op::Exists, terms.arguments(choice)[0]);
    Some((exists, terms.fixed_point(exists)?.0))
}

/// Where the branch denies that a recursive function exists, the measures that suit its domain.
fn offer_measures(cx: &mut Context, choice: Term, moves: &mut Moves) {
    let Some((exists, domain)) = defined_function(cx.pool.terms_mut(), choice) else { return };
    let holds = cx.formula(exists);
    if cx.sat.value(holds) != Some(false) {
        return;
    }
    let built = cx.egraph.constructors(domain).first().copied().unwrap_or(domain);
    let terms = cx.pool.terms_mut();
    let point = terms.bound(0);
    for (rank, size) in (0..).zip(sizes(terms, built, point)) {
        let arguments = [exists, cx.pool.terms_mut().unary(Op::Lambda, size)];
        if !cx.is_invoked(Axiom::RecursiveFunction, arguments) {
            let generation = cx.generation(choice) + cost::UNFOLDING + rank * cost::NEXT_MEASURE;
            moves.offer(generation, Move::Axiom(Lit::TRUE, Axiom::RecursiveFunction, arguments));
        }
    }
}

/// The likely measures of a `point` of `set`.
fn sizes(terms: &mut Terms, set: Term, point: Term) -> Vec<Term> {
    let (op, operands) = terms.parts(set);
    match op {
        Op::Nat => vec![point],
        Op::Interval => {
            let gaps = [[point, operands[0]], [operands[1], point]];
            gaps.iter().map(|gap| terms.node(Op::Subtract, gap)).collect()
        }
        Op::Seq => vec![terms.unary(Op::Len, point)],
        Op::PowerSet => vec![terms.unary(Op::Cardinality, point)],
        Op::SetMinus | Op::Filter => sizes(terms, operands[0], point),
        Op::Product => {
            let each = terms.fields(set).1.into_iter().flat_map(|(key, factor)| {
                let component = terms.binary(Op::Application, point, key);
                sizes(terms, factor, component)
            });
            each.collect()
        }
        _ => SIZES.iter().map(|size| size.of(terms, point).size).collect(),
    }
}
