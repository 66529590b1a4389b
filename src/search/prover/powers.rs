//! Untrusted. What a round tries for `a ^ b`: its value if both operands have one, or else one
//! unfolding.
//!
//! The kernel knows only that `a ^ b = a * a ^ (b - 1)`. A search would need a round for each unit of
//! the exponent, so the derivation of a value such as `2 ^ 64` is written out here.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, Pow, Zero};
use rustc_hash::FxHashMap;

use super::context::Context;
use super::log::{Log, Step};
use super::matching::Index;
use super::moves::{Move, Moves};
use super::sat::{ClauseRef, Lit};
use super::statistics::Technique;
use super::tuning::{cap, cost, work};
use kernel::{Axiom, Link, Literal, Op, Rule, Term, Terms, Weight};

/// Among the clauses of [`Axiom::Power`]: those for an exponent of 0, and for a positive one.
const AT_ZERO: usize = 2;
const UNFOLDING: usize = 3;

/// By class: the integer that it is, if that is plain.
type Values = FxHashMap<Term, Option<BigInt>>;

#[derive(Default)]
pub(super) struct Powers {
    /// For each base and each exponent from 0 on, the equation that gives the value, and why.
    values: FxHashMap<BigInt, Vec<(Literal, Step)>>,
    clauses: FxHashMap<(BigInt, usize), Option<ClauseRef>>,
}

impl Powers {
    pub(super) fn offer(&mut self, cx: &mut Context, index: &Index, moves: &mut Moves) {
        let mut known = Values::default();
        for &power in index.with(Op::Power) {
            match self.evaluate(cx, power, &mut known) {
                Some(clause) if cx.branch.is_active(clause) => {}
                Some(clause) => moves.offer(cx.generation(power), Move::Clause(Lit::TRUE, clause)),
                None => {
                    let operands = [0, 1].map(|side| cx.terms().arguments(power)[side]);
                    moves.offer_axiom(cx, Lit::TRUE, Axiom::Power, operands, cost::POWER);
                    if value(cx, operands[0], &mut known).is_some_and(|base| base.is_zero()) {
                        moves.offer_unary(
                            cx,
                            Axiom::PowerOfZero,
                            operands[1],
                            cx.generation(power),
                        );
                    }
                }
            }
        }
    }

    /// Evaluates every power that it can, without waiting for a round. True if one is new.
    pub(super) fn evaluate_all(&mut self, cx: &mut Context) -> bool {
        let (mut known, mut gained) = (Values::default(), false);
        for power in cx.active(Op::Power) {
            let clause = self.evaluate(cx, power, &mut known);
            if let Some(clause) = clause.filter(|&clause| !cx.branch.is_active(clause)) {
                cx.branch.activate_standing(clause, Lit::TRUE, &[]);
                gained = true;
            }
        }
        gained
    }

    fn evaluate(&mut self, cx: &mut Context, power: Term, known: &mut Values) -> Option<ClauseRef> {
        let operands = cx.terms().parts(power).1;
        let base = value(cx, operands[0], known).filter(|base| !base.is_zero())?;
        let exponent = usize::try_from(value(cx, operands[1], known)?).ok()?;
        if exponent < cap::LEAST_EVALUATED_EXPONENT
            || base.bits().saturating_mul(exponent as u64) > cap::POWER_BITS
        {
            return None;
        }
        let clause = self.clause(cx, base, exponent);
        cx.pool.stamp(cx.generation(power));
        clause
    }

    /// `base ^ exponent` equals its value. The terms of the branch reach it by congruence.
    fn clause(&mut self, cx: &mut Context, base: BigInt, exponent: usize) -> Option<ClauseRef> {
        if let Some(&known) = self.clauses.get(&(base.clone(), exponent)) {
            return known;
        }
        let values = self.values.entry(base.clone()).or_default();
        let mut value: BigInt = Pow::pow(&base, values.len());
        while values.len() <= exponent {
            if !cx.spend(Technique::Arithmetic, work::POWER + value.bits() / work::BITS_PER_UNIT) {
                return None;
            }
            let (terms, log) = (cx.pool.terms_mut(), &mut cx.sat.log);
            let lemma = Lemma { terms, log, from: Vec::new() };
            values.push(lemma.power(&base, values.len(), &value, values.last().map(|last| last.1)));
            value *= &base;
        }
        let (literal, step) = values[exponent];
        let lit = cx.lit(literal);
        *self.clauses.entry((base, exponent)).or_insert(cx.sat.store([lit], step))
    }
}

/// The integer that the branch makes of `term`, by its equations and by arithmetic on numerals.
fn value(cx: &mut Context, term: Term, known: &mut Values) -> Option<BigInt> {
    let class = cx.egraph.root(term);
    if let Some(numeral) = cx.egraph.numeral(class) {
        return cx.terms().integer(numeral).cloned();
    }
    if let Some(known) = known.get(&class) {
        return known.clone();
    }
    // A class may be built from itself.
    known.insert(class, None);
    let members: Vec<Term> = cx.egraph.members(term).take(cap::CLASS_SCAN).collect();
    let found = members.into_iter().find_map(|member| {
        let (op, operands) = cx.terms().parts(member);
        let mut operand = |side: usize| value(cx, operands[side], known);
        let result = match op {
            Op::Add => operand(0)? + operand(1)?,
            Op::Subtract => operand(0)? - operand(1)?,
            Op::Multiply => operand(0)? * operand(1)?,
            Op::Negate => -operand(0)?,
            Op::Divide | Op::Modulo => {
                let (dividend, divisor) = (operand(0)?, operand(1).filter(|d| *d > BigInt::ZERO)?);
                let (quotient, remainder) = num_integer::div_mod_floor(dividend, divisor);
                if op == Op::Divide { quotient } else { remainder }
            }
            _ => return None,
        };
        (result.bits() <= cap::POWER_BITS).then_some(result)
    });
    known.insert(class, found.clone());
    found
}

/// Gathers the clauses from which one equation follows by unit propagation.
struct Lemma<'a> {
    terms: &'a mut Terms,
    log: &'a mut Log,
    from: Vec<Step>,
}

impl Lemma<'_> {
    /// `base ^ exponent = value`, given the same for the exponent before, if there is one.
    fn power(
        mut self,
        base: &BigInt,
        exponent: usize,
        value: &BigInt,
        earlier: Option<Step>,
    ) -> (Literal, Step) {
        let [zero, one, factor, count, result] =
            [BigInt::ZERO, BigInt::one(), base.clone(), exponent.into(), value.clone()]
                .map(|number| self.terms.numeral(number));
        let power = self.terms.binary(Op::Power, factor, count);
        self.axiom(Axiom::Integer, &[factor], 0);
        self.axiom(Axiom::Integer, &[count], 0);
        self.compare(Op::LessEqual, zero, count);
        if let Some(earlier) = earlier {
            self.from.push(earlier);
            self.compare(Op::Less, zero, count);
            self.axiom(Axiom::Power, &[factor, count], UNFOLDING);
            let terms = &mut *self.terms;
            let (fewer, smaller) = (terms.numeral(exponent - 1), terms.numeral(value / base));
            let less_one = terms.binary(Op::Subtract, count, one);
            let [unfolded, known] = [less_one, fewer].map(|n| terms.binary(Op::Power, factor, n));
            let [product, literal] =
                [unfolded, smaller].map(|n| terms.binary(Op::Multiply, factor, n));
            self.equate(less_one, fewer);
            self.equate(literal, result);
            let links = [
                (less_one, fewer, true),
                (unfolded, known, false),
                (known, smaller, true),
                (product, literal, false),
                (literal, result, true),
                (power, product, true),
                (power, result, false),
            ];
            let links = links.map(|(left, right, given)| Link { left, right, given });
            self.from.push(self.log.rule(Rule::Equality(links.into())));
        } else {
            self.axiom(Axiom::Power, &[factor, count], AT_ZERO);
        }
        let equation = Literal::equation(power, result);
        (equation, self.log.implied(vec![equation], self.from))
    }

    fn axiom(&mut self, axiom: Axiom, arguments: &[Term], position: usize) {
        let rule = Rc::new(Rule::Axiom(axiom, arguments.to_vec()));
        self.from.push(self.log.clause_of(&rule, position));
    }

    /// A true comparison of sums and products of numerals.
    fn compare(&mut self, op: Op, low: Term, high: Term) {
        let holds = self.terms.binary(op, low, high);
        let fails = self.terms.unary(Op::Not, holds);
        self.from
            .push(self.log.rule(Rule::Farkas(vec![(fails, Weight(BigInt::one()))], Vec::new())));
    }

    /// A true equation of the same.
    fn equate(&mut self, left: Term, right: Term) {
        self.axiom(Axiom::Integer, &[left], 0);
        self.axiom(Axiom::Integer, &[right], 0);
        self.compare(Op::LessEqual, left, right);
        self.compare(Op::LessEqual, right, left);
        self.axiom(Axiom::Trichotomy, &[left, right], 0);
    }
}
