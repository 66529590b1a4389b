//! Untrusted. What a complete branch suggests in one round, of which the earliest is played.

use super::context::Context;
use super::equality;
use super::instances::Origin;
use super::matching::Match;
use super::pool::Generation;
use super::sat::{ClauseRef, Lit};
use super::strategy::Strategy;
use kernel::{Axiom, Literal, Term};

pub(super) enum Move {
    Instance(Origin, usize, Match),
    /// All the clauses of an axiom, wherever the literal and the arguments are relevant.
    Axiom(Lit, Axiom, [Term; 2]),
    /// All the clauses of an axiom of one term, wherever that term is relevant.
    Unary(Axiom, Term),
    Clause(Lit, ClauseRef),
    Split(Literal),
    Introduce(Term),
    Meet(Term, Term),
    /// An instance of a schema.
    Operator(Lit, Term),
}

/// The moves that are within reach of the earliest.
pub(super) struct Moves {
    list: Vec<(Generation, Move)>,
    slack: Generation,
    limit: Generation,
}

impl Moves {
    pub(super) fn new(strategy: &Strategy) -> Self {
        Self { list: Vec::new(), slack: strategy.slack, limit: strategy.depth }
    }

    /// No move past this generation is wanted.
    pub(super) fn limit(&self) -> Generation {
        self.limit
    }

    pub(super) fn offer(&mut self, generation: Generation, next: Move) {
        if generation <= self.limit {
            self.limit = self.limit.min(generation + self.slack);
            self.list.push((generation, next));
        }
    }

    /// Offers an axiom, unless it is in force. Its cost is added to the generation of its arguments.
    pub(super) fn offer_axiom(
        &mut self,
        cx: &Context,
        lit: Lit,
        axiom: Axiom,
        arguments: [Term; 2],
        cost: Generation,
    ) {
        let generation = cx.generation(arguments[0]).max(cx.generation(arguments[1])) + cost;
        if generation <= self.limit && !cx.is_invoked(axiom, arguments) {
            self.offer(generation, Move::Axiom(lit, axiom, arguments));
        }
    }

    /// Offers an axiom of one term, unless it is in force.
    pub(super) fn offer_unary(
        &mut self,
        cx: &Context,
        axiom: Axiom,
        term: Term,
        generation: Generation,
    ) {
        if generation <= self.limit && !cx.is_invoked(axiom, [term; 2]) {
            self.offer(generation, Move::Unary(axiom, term));
        }
    }

    pub(super) fn offer_split(
        &mut self,
        cx: &mut Context,
        literal: Literal,
        generation: Generation,
    ) {
        if generation <= self.limit {
            let lit = cx.lit(literal);
            if !cx.branch.is_decided(lit) && equality::evaluate(cx, lit).is_none() {
                self.offer(generation, Move::Split(literal));
            }
        }
    }

    /// Up to `width` moves, the earliest first.
    pub(super) fn earliest(self, width: usize) -> Vec<(Generation, Move)> {
        let Self { mut list, limit, .. } = self;
        list.retain(|(generation, _)| *generation <= limit);
        list.sort_by_key(|(generation, _)| *generation);
        list.truncate(width);
        list
    }
}
