//! Untrusted. Ways to fill the holes of a template from the terms of a branch.

use std::rc::Rc;

use num_traits::{One, Signed};
use rustc_hash::FxHashSet;

use super::pool::Generation;
use super::shape::{Head, Holes, Shapes, as_hole, is_arithmetic, is_connective};
use super::tuning::{cap, cost, work};
use kernel::arithmetic::Reader;
use kernel::{Op, Term, Terms};

#[derive(Clone, Debug)]
pub(super) enum Pattern {
    Hole(usize),
    Ground(Term),
    Node(Head, Vec<Pattern>),
}

impl Pattern {
    pub(super) fn of(terms: &mut Terms, shapes: &mut Shapes, term: Term) -> Self {
        if shapes.holes(terms, term) == 0 {
            return Self::Ground(term);
        }
        if let Some(index) = as_hole(terms, term) {
            return Self::Hole(index);
        }
        let shape = shapes.shape(terms, term);
        Self::Node(
            shape.head,
            shape.children.iter().map(|&child| Self::of(terms, shapes, child)).collect(),
        )
    }
}

#[derive(Debug)]
pub(super) enum Source {
    /// An active term; with a truth value, only a formula that has it.
    Match(Pattern, Option<bool>),
    /// A likely member of a set whose holes are filled.
    Member(Pattern, Pattern, Term),
    /// A term built from the holes that are filled.
    Value(usize, Term),
    /// A likely quotient by a term whose holes are filled.
    Cofactor(usize, Term),
    /// Any active term.
    Any(usize),
}

#[derive(Debug)]
pub(super) struct Trigger {
    pub(super) sources: Vec<Rc<Source>>,
    pub(super) cost: Generation,
    /// Whether it rests on the bounds of the quantifier alone.
    pub(super) by_bounds: bool,
}

impl Trigger {
    pub(super) fn is_plain(&self) -> bool {
        !self.sources.is_empty()
            && self.sources.iter().all(|source| matches!(**source, Source::Match(..)))
    }
}

/// A source, and what is needed to choose among them.
struct Offer {
    source: Rc<Source>,
    fills: Holes,
    needs: Holes,
    cost: Generation,
    is_bound: bool,
}

pub(super) fn triggers(
    terms: &mut Terms,
    shapes: &mut Shapes,
    literals: &[(Term, bool)],
) -> Vec<Trigger> {
    let all = literals.iter().fold(0, |all, literal| all | shapes.holes(terms, literal.0));
    let mut offers = Offers { terms, shapes, list: Vec::new() };
    offers.patterns(literals);
    offers.values(literals);
    let mut offers = offers.list;
    for index in (0..Holes::BITS as usize).filter(|index| all & (1 << index) != 0) {
        offers.push(Offer {
            source: Rc::new(Source::Any(index)),
            fills: 1 << index,
            needs: 0,
            cost: cost::ANY_TERM,
            is_bound: false,
        });
    }

    let mut plans = vec![complete(&offers, None, all, Preference::Bounds)];
    for preference in [Preference::Bounds, Preference::Connected, Preference::Separate] {
        plans.extend(
            (0..offers.len().min(cap::SEEDS))
                .map(|seed| complete(&offers, Some(seed), all, preference)),
        );
    }
    let weighed = offers.len() * plans.iter().map(Vec::len).sum::<usize>();
    shapes.work += weighed as u64 / work::OFFERS_PER_UNIT;
    let mut seen = FxHashSet::default();
    let mut triggers: Vec<Trigger> = Vec::new();
    for plan in plans {
        let mut key = plan.clone();
        key.sort_unstable();
        if seen.insert(key) {
            let (mut filled, mut joins) = (0, 0);
            for &index in &plan {
                let offer = &offers[index];
                let is_guess = !offer.is_bound && !matches!(*offer.source, Source::Value(..));
                joins += cost::JOIN
                    * Generation::from(
                        filled != 0 && is_guess && (offer.fills | offer.needs) & filled == 0,
                    );
                filled |= offer.fills;
            }
            let cost = plan.iter().map(|&index| offers[index].cost).max().unwrap_or(0) + joins;
            let by_bounds = !plan.is_empty() && plan.iter().all(|&index| offers[index].is_bound);
            triggers.push(Trigger {
                sources: plan.iter().map(|&index| offers[index].source.clone()).collect(),
                cost,
                by_bounds,
            });
        }
    }
    // With nothing better to go by, the bounds are the trigger.
    if triggers.iter().all(|trigger| trigger.by_bounds || trigger.cost > cost::GOOD_TRIGGER) {
        triggers.iter_mut().for_each(|trigger| trigger.by_bounds = false);
    }
    triggers[1..].sort_by_key(|trigger| trigger.cost);
    triggers.truncate(cap::TRIGGERS);
    triggers
}

/// What to fill the other holes from, once a seed has filled some.
#[derive(Clone, Copy, PartialEq)]
enum Preference {
    Bounds,
    /// Patterns that share holes with those before.
    Connected,
    Separate,
}

/// Offers that fill all the holes, with `seed` among them.
fn complete(
    offers: &[Offer],
    seed: Option<usize>,
    all: Holes,
    preference: Preference,
) -> Vec<usize> {
    let prefer_bounds = preference == Preference::Bounds;
    let (mut plan, mut filled) = (Vec::new(), 0);
    let reserved = |filled: Holes| seed.map_or(0, |seed| offers[seed].fills & !filled);
    while filled != all {
        let ready = |index: &usize| {
            offers[*index].needs & !filled == 0 && offers[*index].fills & !filled != 0
        };
        let rank = |index: &usize| {
            let offer = &offers[*index];
            let apart = filled != 0 && (offer.fills | offer.needs) & filled == 0;
            let is_match = matches!(*offer.source, Source::Match(..));
            let steals = offer.fills & reserved(filled) != 0;
            (
                steals,
                offer.cost,
                prefer_bounds != offer.is_bound,
                apart != (preference == Preference::Separate),
                offer.is_bound && is_match,
                (offer.fills & !filled).count_zeros(),
            )
        };
        let bounds_first = |index: &usize| (prefer_bounds && !offers[*index].is_bound, rank(index));
        let Some(next) =
            seed.filter(ready).or_else(|| (0..offers.len()).filter(ready).min_by_key(bounds_first))
        else {
            break;
        };
        filled |= offers[next].fills;
        plan.push(next);
    }
    plan
}

struct Offers<'a> {
    terms: &'a mut Terms,
    shapes: &'a mut Shapes,
    list: Vec<Offer>,
}

impl Offers<'_> {
    fn holes(&mut self, term: Term) -> Holes {
        self.shapes.holes(self.terms, term)
    }

    fn pattern(&mut self, term: Term) -> Pattern {
        Pattern::of(self.terms, self.shapes, term)
    }

    fn offer(
        &mut self,
        source: Source,
        fills: Holes,
        needs: Holes,
        cost: Generation,
        is_bound: bool,
    ) {
        self.list.push(Offer { source: Rc::new(source), fills, needs, cost, is_bound });
    }

    /// Whether matching `term` says anything: it is no connective, and no arithmetic.
    fn is_matchable(&mut self, term: Term) -> bool {
        let op = self.terms.op(term);
        let logical = is_connective(op)
            || matches!(op, Op::Equal | Op::If | Op::Case | Op::Lambda | Op::Less | Op::LessEqual);
        let mut operands = self.terms.arguments(term).iter();
        let is_typing =
            op == Op::In && operands.any(|&set| matches!(self.terms.op(set), Op::Int | Op::Nat));
        !logical
            && !is_typing
            && !is_arithmetic(op)
            && self.terms.is_closed(term)
            && as_hole(self.terms, term).is_none()
            && self.holes(term) != 0
    }

    fn is_bounded(&self, hole: Term, literals: &[(Term, bool)]) -> bool {
        literals.iter().any(|&(formula, sign)| {
            !sign && self.terms.op(formula) == Op::In && self.terms.arguments(formula)[0] == hole
        })
    }

    fn patterns(&mut self, literals: &[(Term, bool)]) {
        let mut bounds = Vec::new();
        for &(formula, sign) in literals {
            if let (Op::In, false, &[element, set]) =
                (self.terms.op(formula), sign, self.terms.arguments(formula))
                && (as_hole(self.terms, element).is_some() || self.terms.op(element) == Op::Tuple)
            {
                let (fills, needs) = (self.holes(element), self.holes(set));
                let source = Source::Member(self.pattern(element), self.pattern(set), set);
                self.offer(source, fills, needs, 0, true);
                if needs != 0 {
                    // `x \in S` with both open matches every membership.
                    let cost =
                        if as_hole(self.terms, set).is_some() && self.is_bounded(set, literals) {
                            cost::OPEN_MEMBERSHIP
                        } else {
                            0
                        };
                    let source = Source::Match(self.pattern(formula), Some(true));
                    self.offer(source, fills | needs, 0, cost, true);
                }
                if let (Op::PowerSet, &[base]) = (self.terms.op(set), self.terms.arguments(set))
                    && needs != 0
                {
                    let subset = self.terms.binary(Op::Subseteq, element, base);
                    let source = Source::Match(self.pattern(subset), Some(true));
                    self.offer(source, fills | needs, 0, 0, false);
                }
                bounds.push(formula);
            }
        }
        let all = self.shapes.with_holes(self.terms, literals.iter().map(|literal| literal.0));
        let candidates: Vec<Term> = all
            .iter()
            .copied()
            .filter(|&term| self.is_matchable(term) && !bounds.contains(&term))
            .collect();
        let is_loose = |terms: &Terms, term| {
            matches!(
                terms.op(term),
                Op::Tuple | Op::Enumeration | Op::Interval | Op::Seq | Op::PowerSet
            )
        };
        let is_candidate: FxHashSet<Term> = candidates.iter().copied().collect();
        for &term in candidates.iter().take(cap::SEEDS) {
            let fills = self.holes(term);
            let inner = self.shapes.with_holes(self.terms, [term]).split_off(1);
            let is_minimal = !inner.into_iter().any(|other| {
                is_candidate.contains(&other)
                    && !is_loose(self.terms, other)
                    && self.shapes.holes(self.terms, other) == fills
            });
            let literal = literals.iter().find(|literal| literal.0 == term);
            if is_minimal {
                let source = Source::Match(self.pattern(term), literal.map(|literal| !literal.1));
                self.offer(
                    source,
                    fills,
                    0,
                    cost::LOOSE_TRIGGER * Generation::from(is_loose(self.terms, term)),
                    false,
                );
            }
        }
        for &term in all.iter().filter(|&&term| self.terms.is_closed(term)).collect::<Vec<_>>() {
            let (op, fills) = (self.terms.op(term), self.holes(term));
            if fills != 0 && (is_arithmetic(op) || matches!(op, Op::Less | Op::LessEqual)) {
                let source = Source::Match(self.pattern(term), None);
                self.offer(source, fills, 0, cost::ARITHMETIC_TRIGGER, false);
            }
        }
    }

    /// Values that make an equation or a comparison just hold, or just fail.
    fn values(&mut self, literals: &[(Term, bool)]) {
        for formula in self.shapes.with_holes(self.terms, literals.iter().map(|literal| literal.0))
        {
            let (op, sides) = self.terms.parts(formula);
            if !matches!(op, Op::Equal | Op::Less | Op::LessEqual)
                || !self.terms.is_closed(formula)
                || self.holes(formula) == 0
            {
                continue;
            }
            let sign =
                literals.iter().find(|literal| literal.0 == formula).map(|literal| literal.1);
            if op == Op::Equal && sign == Some(true) {
                continue;
            }
            for side in [0, 1] {
                if let Some(index) = as_hole(self.terms, sides[side]) {
                    let other = sides[1 - side];
                    let one = self.terms.numeral(1);
                    let is_upper = (side == 0) == (sign != Some(true));
                    let strict = op != Op::Equal && (op == Op::Less) == (sign != Some(true));
                    let step = if is_upper { Op::Subtract } else { Op::Add };
                    let value = if strict { self.terms.binary(step, other, one) } else { other };
                    self.value(
                        index,
                        value,
                        if op == Op::Equal { cost::EQUATION_VALUE } else { cost::BOUNDARY_VALUE },
                    );
                }
            }
            if op == Op::Equal && sides.iter().any(|&side| is_arithmetic(self.terms.op(side))) {
                self.solutions(sides[0], sides[1]);
                sides.iter().for_each(|&side| self.cofactor(side));
            }
        }
    }

    fn value(&mut self, index: usize, value: Term, cost: Generation) {
        let needs = self.holes(value);
        if needs & (1 << index) == 0 {
            self.offer(Source::Value(index, value), 1 << index, needs, cost, false);
        }
    }

    /// Where a side of an equation is a hole times something that is no numeral.
    fn cofactor(&mut self, side: Term) {
        let (Op::Multiply, &[a, b]) = (self.terms.op(side), self.terms.arguments(side)) else {
            return;
        };
        for (open, divisor) in [(a, b), (b, a)] {
            let needs = self.holes(divisor);
            if let Some(index) = as_hole(self.terms, open).filter(|index| needs & (1 << index) == 0)
                && self.terms.integer(divisor).is_none()
            {
                self.offer(
                    Source::Cofactor(index, divisor),
                    1 << index,
                    needs,
                    cost::COFACTOR,
                    false,
                );
            }
        }
    }

    /// Solves `left = right` for each hole in which it is linear.
    fn solutions(&mut self, left: Term, right: Term) {
        let Ok(difference) = Reader::default().difference(self.terms, left, right) else { return };
        for (monomial, coefficient) in &difference.0 {
            let Some(index) = monomial
                .first()
                .filter(|_| monomial.len() == 1)
                .and_then(|&atom| as_hole(self.terms, atom))
            else {
                continue;
            };
            let others = difference.0.iter().filter(|(other, _)| *other != monomial);
            let rest = super::arithmetic::sum(
                self.terms,
                others.map(|(other, own)| (&other[..], -coefficient.signum() * own)),
            );
            let divisor = self.terms.numeral(coefficient.abs());
            let value = if coefficient.abs().is_one() {
                rest
            } else {
                self.terms.binary(Op::Divide, rest, divisor)
            };
            if value != left && value != right {
                self.value(index, value, cost::SOLVED_VALUE);
            }
        }
    }
}
