//! Untrusted. The non-linear facts that a round tries where the model gets a product wrong.

use super::arithmetic::Arithmetic;
use super::context::Context;
use super::matching::Index;
use super::moves::{Move, Moves};
use super::pool::Generation;
use super::sat::Lit;
use super::shape::is_arithmetic;
use super::tuning::{cap, cost};
use kernel::{Axiom, Literal, Op, Term};

/// The products that are linear because a factor equals a numeral, with that numeral written in.
pub(super) fn made_linear(cx: &mut Context) -> Vec<(Term, Generation)> {
    let mut linear = Vec::new();
    for product in cx.active(Op::Multiply) {
        let factors = [0, 1].map(|side| cx.terms().arguments(product)[side]);
        if factors.iter().all(|&factor| cx.terms().integer(factor).is_none()) {
            let replaced = factors.map(|factor| cx.egraph.numeral(factor).unwrap_or(factor));
            let replaced = cx.pool.terms_mut().node(Op::Multiply, &replaced);
            linear.extend(
                (!cx.branch.has_term(replaced)).then(|| (replaced, cx.generation(product))),
            );
        }
    }
    linear
}

/// Has each remainder by a small numeral take one of its values, since a cut needs equations. True
/// if one has not yet.
pub(super) fn split_remainders(cx: &mut Context) -> bool {
    let mut gained = false;
    for remainder in cx.active(Op::Modulo) {
        let divisor = cx.terms().integer(cx.terms().arguments(remainder)[1]);
        let divisor = divisor.and_then(|it| u32::try_from(it).ok());
        for value in 0..divisor.filter(|&it| it <= cap::SPLIT_DIVISOR).unwrap_or(0) {
            let value = cx.pool.terms_mut().numeral(value);
            gained |= cx.invoke(Axiom::Integer, &[value], 0);
            gained |= cx.invoke(Axiom::Trichotomy, &[remainder, value], cx.generation(remainder));
        }
    }
    gained
}

/// What a multiple of `divisor` may be that many of: a sum or a difference of its other factors,
/// or one of them times the other factor of that multiple.
pub(super) fn cofactors(cx: &mut Context, index: &Index, divisor: Term) -> Vec<(Term, Generation)> {
    let multiples = |cx: &Context, divisor: Term| {
        let found = index.with(Op::Multiply).iter().filter_map(|&product| {
            let factors = cx.terms().arguments(product);
            let side = factors.iter().position(|&factor| cx.egraph.same(factor, divisor))?;
            Some((product, factors[1 - side]))
        });
        Vec::from_iter(found.take(cap::COFACTORS))
    };
    let own = if cx.egraph.contains(divisor) { multiples(cx, divisor) } else { Vec::new() };
    let mut made = Vec::new();
    for (position, &(product, a)) in own.iter().enumerate() {
        for &(other, b) in &own[..position] {
            let ways = [(Op::Add, a, b), (Op::Subtract, a, b), (Op::Subtract, b, a)];
            made.extend(ways.map(|way| (way, [product, other])));
        }
        let further = multiples(cx, product).into_iter();
        made.extend(further.map(|(other, b)| ((Op::Multiply, a, b), [product, other])));
    }
    let term = |((op, a, b), [ours, theirs]): (_, [Term; 2])| {
        (cx.pool.terms_mut().binary(op, a, b), cx.generation(ours).max(cx.generation(theirs)))
    };
    made.into_iter().map(term).collect()
}

/// Signs of products, and of the products of the inequalities that bound their factors.
pub(super) fn offer_products(
    cx: &mut Context,
    arithmetic: &mut Arithmetic,
    index: &Index,
    moves: &mut Moves,
) {
    for &product in index.with(Op::Multiply) {
        if cx.is_spent() {
            return;
        }
        let factors = [0, 1].map(|side| cx.terms().arguments(product)[side]);
        let own = cx.generation(product);
        if factors.iter().any(|&factor| cx.terms().integer(factor).is_some())
            || own + cost::PRODUCT > moves.limit()
        {
            continue;
        }
        let values = factors.map(|factor| arithmetic.model_value(cx, factor));
        if let [Some(a), Some(b)] = &values
            && Some(a * b) == arithmetic.model_value(cx, product)
        {
            continue;
        }
        for (factor, bound) in
            factors.into_iter().flat_map(|factor| [(factor, 0), (factor, -1), (factor, 1)])
        {
            let limit = cx.pool.terms_mut().numeral(bound);
            let below = cx.pool.terms_mut().binary(Op::LessEqual, factor, limit);
            moves.offer_split(cx, Literal::equation(Term::TRUE, below), own + cost::FACTOR_SPLIT);
        }
        for side in [0, 1] {
            let sums = cx
                .egraph
                .members(factors[side])
                .filter(|&other| is_arithmetic(cx.terms().op(other)));
            for other in sums
                .filter(|&other| other != factors[side])
                .take(cap::EQUAL_FACTORS)
                .collect::<Vec<_>>()
            {
                let mut replaced = factors;
                replaced[side] = other;
                let replaced = cx.pool.terms_mut().node(Op::Multiply, &replaced);
                if !cx.branch.has_term(replaced) {
                    moves.offer(own + cost::PRODUCT, Move::Introduce(replaced));
                }
            }
        }
        let [ours, theirs] = factors.map(|factor| arithmetic.slacks(cx, factor));
        for (rank, pair) in
            ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a, b])).enumerate()
        {
            if !cx.is_invoked(Axiom::Sign, pair) {
                moves.offer(
                    own + cost::SIGN + rank as Generation / cost::SIGNS_PER_GENERATION,
                    Move::Axiom(Lit::TRUE, Axiom::Sign, pair),
                );
            }
        }
    }
}
