//! Untrusted. The non-linear facts that a round tries where the model gets a product wrong.

use super::generation::Generation;
use super::instances::{Move, Moves};
use super::matching::Index;
use super::sat::Lit;
use super::search::Search;
use super::shape::is_arithmetic;
use kernel::{Axiom, Literal, Op, Term};

impl Search {
    /// Signs of products, and of the products of the inequalities that bound their factors.
    pub(super) fn offer_products(&mut self, index: &Index, moves: &mut Moves) {
        for &product in index.with(Op::Multiply) {
            let factors = [0, 1].map(|side| self.terms().arguments(product)[side]);
            let own = self.generation(product);
            if factors.iter().any(|&factor| self.terms().integer(factor).is_some())
                || own + 2 > moves.limit
            {
                continue;
            }
            let values = factors.map(|factor| self.model_value(factor));
            if values[0]
                .zip(values[1])
                .is_some_and(|(a, b)| a.checked_mul(b) == self.model_value(product))
            {
                continue;
            }
            for (factor, bound) in
                factors.into_iter().flat_map(|factor| [(factor, 0), (factor, -1), (factor, 1)])
            {
                let limit = self.kernel.terms().numeral(bound);
                let below = self.kernel.terms().binary(Op::LessEqual, factor, limit);
                self.offer_split(Literal::equation(Term::TRUE, below), own + 5, moves);
            }
            for side in [0, 1] {
                let sums = self
                    .egraph
                    .members(factors[side])
                    .filter(|&other| is_arithmetic(self.terms().op(other)));
                for other in
                    sums.filter(|&other| other != factors[side]).take(3).collect::<Vec<_>>()
                {
                    let mut replaced = factors;
                    replaced[side] = other;
                    if !self
                        .active_terms
                        .get(self.kernel.terms().node(Op::Multiply, &replaced).index())
                    {
                        moves.offer(
                            own + 2,
                            Move::Introduce(self.kernel.terms().node(Op::Multiply, &replaced)),
                        );
                    }
                }
            }
            let [ours, theirs] = factors.map(|factor| self.slacks(factor));
            for (rank, pair) in
                ours.iter().flat_map(|&a| theirs.iter().map(move |&b| [a, b])).enumerate()
            {
                if !self.is_invoked(Axiom::Sign, pair) {
                    moves.offer(
                        own + 3 + rank as Generation / 4,
                        Move::Axiom(Lit::TRUE, Axiom::Sign, pair),
                    );
                }
            }
        }
    }
}
