//! Untrusted. What a round tries for `Cardinality` and `IsFiniteSet`.
//!
//! Most of it is one guess, that a set lies within another. Either it does, and their sizes compare,
//! or the branch gains an element that tells them apart.

use super::context::Context;
use super::matching::Index;
use super::members::known_members;
use super::moves::{Move, Moves};
use super::pool::Generation;
use super::sat::Lit;
use super::statistics::Technique;
use super::tuning::{cap, cost, work};
use kernel::{Axiom, Op, Term};

pub(super) fn offer(cx: &mut Context, index: &Index, moves: &mut Moves) {
    let operand = |&term: &Term| (cx.terms().arguments(term)[0], cx.generation(term));
    let sized = Vec::from_iter(index.with(Op::Cardinality).iter().map(operand));
    let finite = Vec::from_iter(index.with(Op::IsFinite).iter().map(operand));
    let mut round = Round { cx, index, moves };
    for &(set, own) in sized.iter().chain(&finite) {
        round.structure(set, own);
    }
    for (position, &(set, own)) in sized.iter().enumerate().take(cap::COUNTED_SETS) {
        round.elements(set, own);
        for &(other, theirs) in &sized[..position] {
            round.pair(other, set, own.max(theirs));
        }
    }
}

struct Round<'a> {
    cx: &'a mut Context,
    index: &'a Index,
    moves: &'a mut Moves,
}

impl Round<'_> {
    /// What follows from how `set` is built, and from the sets that it is known to lie in.
    fn structure(&mut self, set: Term, own: Generation) {
        if own > self.moves.limit() {
            return;
        }
        self.moves.offer_unary(self.cx, Axiom::Counting, set, own);
        for built in self.cx.egraph.constructors(set).to_vec() {
            let own = own.max(self.cx.generation(built));
            self.moves.offer_unary(self.cx, Axiom::Counting, built, own);
            let (op, parts) = self.cx.terms().parts(built);
            match op {
                Op::Cap => parts.iter().for_each(|&part| self.within(built, part, own)),
                Op::SetMinus | Op::Filter => self.within(built, parts[0], own),
                Op::Cup => {
                    parts.iter().for_each(|&part| self.within(part, built, own + cost::SUBSET));
                }
                _ => {}
            }
        }
        for superset in self.supersets(set, cap::SUPERSET_DEPTH) {
            self.within(set, superset, own + cost::KNOWN_SUBSET);
        }
    }

    /// Compares `set` with the empty set, and with a few of its elements.
    fn elements(&mut self, set: Term, own: Generation) {
        if own + cost::EMPTY_SET > self.moves.limit() {
            return;
        }
        let empty = self.cx.pool.terms_mut().node(Op::Enumeration, &[]);
        self.compare(set, empty, own + cost::EMPTY_SET);
        if self.is_built_by(set, Op::Enumeration) {
            return;
        }
        let (mut members, mut latest) = (Vec::<Term>::new(), own);
        for (member, generation) in known_members(self.cx, set) {
            let is_new = members.iter().all(|&other| !self.cx.egraph.same(other, member));
            if is_new && members.len() < cap::COUNTED_MEMBERS {
                members.push(member);
                latest = latest.max(generation);
                let listed = self.cx.pool.terms_mut().node(Op::Enumeration, &members);
                self.compare(set, listed, latest + cost::LISTED_MEMBERS);
            }
        }
    }

    fn pair(&mut self, left: Term, right: Term, own: Generation) {
        self.compare(left, right, own + cost::SUBSET);
        let is_compound = |set| {
            let built = [Op::Cup, Op::Cap, Op::SetMinus, Op::Enumeration];
            built.contains(&self.cx.terms().op(set)) && !self.cx.pool.is_given(set)
        };
        if own + cost::MAJORITIES > self.moves.limit() || is_compound(left) || is_compound(right) {
            return;
        }
        let [ours, theirs] = [left, right].map(|set| self.supersets(set, cap::SUPERSET_DEPTH));
        let has = |sets: &[Term], set| sets.iter().any(|&it| self.cx.egraph.same(it, set));
        if has(&ours, right) || has(&theirs, left) {
            return;
        }
        let are_peers = ours.iter().any(|&set| has(&theirs, set));
        let overlap = own + if are_peers { cost::MAJORITIES } else { cost::OVERLAP };
        for (op, operands, generation) in [
            (Op::Cup, [left, right], overlap),
            (Op::SetMinus, [left, right], own + cost::OVERLAP),
            (Op::SetMinus, [right, left], own + cost::OVERLAP),
        ] {
            if generation <= self.moves.limit() {
                let set = self.cx.pool.terms_mut().node(op, &operands);
                let size = self.cx.pool.terms_mut().unary(Op::Cardinality, set);
                if !self.cx.branch.has_term(size) {
                    self.moves.offer(generation, Move::Introduce(size));
                }
            }
        }
    }

    fn is_built_by(&self, set: Term, op: Op) -> bool {
        self.cx.egraph.constructors(set).iter().any(|&built| self.cx.terms().op(built) == op)
    }

    /// Sets that `set` plainly lies in.
    fn supersets(&mut self, set: Term, depth: u32) -> Vec<Term> {
        let atoms = self.index.with(Op::Subseteq);
        let scanned = atoms.len() as u64 / work::SCANNED_TERMS_PER_UNIT;
        self.cx.meter.charge(Technique::Guesses, work::GUESS + scanned);
        let (terms, egraph) = (self.cx.terms(), &self.cx.egraph);
        let holding = atoms.iter().filter(|&&atom| egraph.same(atom, Term::TRUE));
        let sides = holding.map(|&atom| terms.arguments(atom));
        let mut found = Vec::from_iter(sides.filter(|it| egraph.same(it[0], set)).map(|it| it[1]));
        for built in egraph.constructors(set).to_vec().into_iter().filter(|_| depth > 0) {
            match self.cx.terms().parts(built) {
                (Op::Filter | Op::SetMinus, parts) => found.push(parts[0]),
                (Op::Cup, parts) => {
                    let [ours, theirs] = [0, 1].map(|side| self.supersets(parts[side], depth - 1));
                    let is_shared =
                        |&set: &Term| theirs.iter().any(|&it| self.cx.egraph.same(it, set));
                    found.extend(ours.into_iter().filter(is_shared));
                }
                _ => {}
            }
        }
        found
    }

    fn compare(&mut self, left: Term, right: Term, generation: Generation) {
        self.within(left, right, generation);
        self.within(right, left, generation);
    }

    fn within(&mut self, subset: Term, set: Term, generation: Generation) {
        let (egraph, pair) = (&self.cx.egraph, [subset, set]);
        let are_equal = pair.iter().all(|&it| egraph.contains(it)) && egraph.same(subset, set);
        self.cx.meter.charge(Technique::Guesses, 1);
        if !are_equal && !self.cx.is_invoked(Axiom::CountingSubset, pair) {
            self.moves.offer(generation, Move::Axiom(Lit::TRUE, Axiom::CountingSubset, pair));
        }
    }
}
