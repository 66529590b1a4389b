//! Untrusted. Clocks by integer time, and the conditions under which that is exact.
//!
//! If every guard and invariant is closed, each run has a twin with integer delays through the same
//! edges. The clock values that those edges can lead to form a zone with integer corners, and each of
//! its integer points is reached by such a twin. Closed bounds cut the zone to another such zone, and
//! one strict bound that holds anywhere in it holds at a corner. Two need not: `x > 0 && x < 1`.

use std::collections::{BTreeMap, BTreeSet};

use super::arithmetic::compare;
use super::expression::{as_integer, clock_as_data, untimed};
use super::machine::Machine;
use super::scope::Place;
use super::term::Term;
use super::tree::{Binary, Comparison, Expr, Kind};
use super::value::{Range, Ty, Value};
use super::{Outcome, mistyped};
use language::Diagnostic;
use language::source::Span;

/// The shape of a condition on clocks, and that of its negation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timing {
    pub(super) holds: Shape,
    pub(super) fails: Shape,
    /// Of its first bound.
    pub(super) span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    /// The most strict bounds that must hold together, and one of them.
    pub(super) strict: (usize, Option<Span>),
    /// Whether it has no disjunction of bounds.
    pub(super) is_convex: bool,
}

impl Timing {
    fn of(comparison: Comparison, span: Span) -> Self {
        let is_strict =
            matches!(comparison, Comparison::Less | Comparison::Greater | Comparison::Unequal);
        let shape = |is_strict: bool, hole| Shape {
            strict: (is_strict.into(), is_strict.then_some(span)),
            is_convex: comparison != hole,
        };
        let holds = shape(is_strict, Comparison::Unequal);
        Self { holds, fails: shape(!is_strict, Comparison::Equal), span }
    }

    pub(super) fn negated(self) -> Self {
        Self { holds: self.fails, fails: self.holds, ..self }
    }

    pub(super) fn join(
        left: Option<Self>,
        right: Option<Self>,
        is_conjunction: bool,
    ) -> Option<Self> {
        let (Some(a), Some(b)) = (left, right) else { return left.or(right) };
        let shape = |a: Shape, b: Shape, both: bool| Shape {
            strict: match both {
                true => (a.strict.0 + b.strict.0, b.strict.1.or(a.strict.1)),
                false => a.strict.max(b.strict),
            },
            is_convex: both && a.is_convex && b.is_convex,
        };
        let (holds, fails) =
            (shape(a.holds, b.holds, is_conjunction), shape(a.fails, b.fails, !is_conjunction));
        Some(Self { holds, fails, span: a.span })
    }
}

pub(super) fn inexact(span: Span, what: &str, help: &str) -> Diagnostic {
    Diagnostic::error("tlacert::uppaal::inexact", format!("integer time is not exact for {what}"))
        .label(span, "here")
        .help(help)
}

/// A clock's number is that of its slot.
#[derive(Default)]
pub(super) struct Clocks {
    pub(super) all: Vec<usize>,
    /// The process and the location whose invariant or edge is being run. Absent in a query.
    pub(super) observer: Option<(usize, usize)>,
    /// The highest bound that each observer puts on each clock.
    pub(super) bounds: BTreeMap<(usize, Option<(usize, usize)>), i64>,
    /// The clocks whose difference from another is bounded.
    pub(super) diagonal: BTreeSet<usize>,
    pub(super) highest_reset: i64,
    /// For a process and one of its edges, the clocks that it always sets.
    pub(super) resets: BTreeMap<(usize, usize), BTreeSet<usize>>,
    /// Where a clock is first compared.
    pub(super) first_bound: Option<Span>,
    pub(super) asks_deadlock: Option<Span>,
}

impl Machine<'_> {
    pub(super) fn comparison(
        &mut self,
        comparison: Comparison,
        left: &Expr,
        right: &Expr,
        span: Span,
    ) -> Outcome<Value> {
        let mut clocks = Vec::new();
        let a = self.without_clocks(left, true, &mut clocks)?;
        let b = self.without_clocks(right, false, &mut clocks)?;
        let is_number = |value: &Value| matches!(value.ty, Ty::Int(_));
        if clocks.is_empty() && !is_number(&a) && !is_number(&b) {
            let (a, b) = (untimed(a, span)?, untimed(b, span)?);
            if matches!(comparison, Comparison::Equal | Comparison::Unequal) {
                let equal = self.equality(&a, &b, span)?;
                return Ok(Value::bool(if comparison == Comparison::Equal {
                    equal
                } else {
                    equal.not()
                }));
            }
            return Ok(Value::bool(compare(
                comparison,
                &as_integer(a, span)?,
                &as_integer(b, span)?,
            )));
        }
        let (a, b) = (as_integer(a, left.span)?, as_integer(b, right.span)?);
        clocks.sort_by_key(|(is_added, _)| !is_added);
        let mut times =
            clocks.iter().map(|(_, clock)| self.time(clock)).collect::<Vec<_>>().into_iter();
        let signs: Vec<_> = clocks.iter().map(|(is_added, _)| *is_added).collect();
        let (Some(first), second) = (times.next(), times.next()) else {
            return Ok(Value::bool(compare(comparison, &a, &b)));
        };
        let (minuend, subtrahend) = if signs == [false] { (a, b) } else { (b, a) };
        let bound = self.arithmetic(Binary::Subtract, minuend, subtrahend, span);
        let term = match (&signs[..], second) {
            ([true], _) => first.compare(comparison, &bound.term),
            ([false], _) => bound.term.compare(comparison, &first),
            ([true, false], Some(second)) => first.minus(&second).compare(comparison, &bound.term),
            _ => return Err(clock_as_data(span)),
        };
        let is_diagonal = signs.len() == 2;
        let highest = if is_diagonal { bound.range.magnitude() } else { bound.range.high.max(0) };
        for number in
            clocks.iter().flat_map(|(_, clock)| self.candidates(clock)).collect::<Vec<_>>()
        {
            let known = self.clocks.bounds.entry((number, self.clocks.observer)).or_default();
            *known = highest.max(*known);
            self.clocks.diagonal.extend(is_diagonal.then_some(number));
        }
        self.clocks.first_bound.get_or_insert(span);
        Ok(Value { timing: Some(Timing::of(comparison, span)), ..Value::bool(term) })
    }

    /// Of two truth values, arrays or records.
    fn equality(&mut self, a: &Value, b: &Value, span: Span) -> Outcome<Term> {
        if !a.ty.has_data() {
            return Err(mistyped(span, "these cannot be compared"));
        }
        // Only the shapes must agree, not the ranges.
        let widest = a.ty.widened();
        let b = self.convert(b.clone(), &widest, span, "an operand")?;
        Ok(a.term.equals(&b.term))
    }

    /// The value of a sum with 0 for its clocks, which are listed with their signs.
    fn without_clocks(
        &mut self,
        expr: &Expr,
        is_added: bool,
        clocks: &mut Vec<(bool, Value)>,
    ) -> Outcome<Value> {
        if let Kind::Binary(operator @ (Binary::Add | Binary::Subtract), left, right) = &*expr.kind
        {
            let a = as_integer(self.without_clocks(left, is_added, clocks)?, left.span)?;
            let sign = is_added == (*operator == Binary::Add);
            let b = as_integer(self.without_clocks(right, sign, clocks)?, right.span)?;
            return Ok(self.arithmetic(*operator, a, b, expr.span));
        }
        let value = self.value(expr)?;
        if value.ty != Ty::Clock {
            return Ok(value);
        }
        clocks.push((is_added, value));
        Ok(Value::number(0))
    }

    fn candidates(&self, clock: &Value) -> Vec<usize> {
        let all = self.clocks.all.iter().copied();
        all.filter(|&number| clock.range.covers(Range::point(number as i64))).collect()
    }

    fn time(&self, clock: &Value) -> Term {
        let mut candidates = self.candidates(clock).into_iter().rev();
        let time = |number: usize| &self.store[number].value.term;
        let last = candidates.next().map_or(Term::Int(0), |number| time(number).clone());
        candidates.fold(last, |others, number| {
            clock.term.equals(&Term::Int(number as i64)).choose(time(number), &others)
        })
    }

    pub(super) fn reset(&mut self, clock: &Value, source: &Expr) -> Outcome<Value> {
        let time = self.integer(source)?;
        let time = self.confine(time, Range::NATURAL, source.span, "the value for a clock");
        self.clocks.highest_reset = self.clocks.highest_reset.max(time.range.high);
        for number in self.candidates(clock) {
            let is_it = clock.term.equals(&Term::Int(number as i64));
            let term = is_it.choose(&time.term, &self.store[number].value.term);
            self.write(
                &Place::whole(number, Ty::Int(Range::NATURAL)),
                Value::int(term, Range::NATURAL),
            );
        }
        Ok(time)
    }
}
