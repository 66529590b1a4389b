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
