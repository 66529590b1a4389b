//! Untrusted. What a round tries for real numbers: the axioms of their operators, and a linear
//! combination of the comparisons that is absurd.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use rustc_hash::FxHashMap;

use super::branch::Kind;
use super::context::Context;
use super::matching::Index;
use super::moves::{Move, Moves};
use super::number::Number;
use super::sat::{ClauseRef, Lit, Lits};
use super::shape::{Head, is_arithmetic};
use super::simplex::{Constraint, Outcome, solve};
use super::statistics::Technique;
use super::tuning::{cap, cost, work};
use kernel::arithmetic::{Monomial, Polynomial, Reader};
use kernel::{Axiom, Literal, Op, Rule, Term};

pub(super) fn offer(cx: &mut Context, index: &Index, moves: &mut Moves) {
    if !cx.strategy.is_extended {
        return;
    }
    let reals = cx.pool.terms_mut().node(Op::Real, &[]);
    if !cx.egraph.contains(reals) && index.with(Op::Quotient).is_empty() {
        return;
    }
    let is_real = |cx: &Context, term| {
        let typing = [term, reals];
        typing.iter().all(|&node| cx.egraph.contains(node))
            && (cx.egraph.find(Head::Plain(Op::In), &typing))
                .is_some_and(|atom| cx.egraph.same(atom, Term::TRUE))
    };
    let mut numbers = Vec::new();
    cx.meter.charge(Technique::Arithmetic, cx.branch.terms().len() as u64);
    for term in cx.branch.terms().to_vec() {
        let (op, operands) = cx.terms().parts(term);
        match op {
            Op::In if cx.egraph.contains(reals) && cx.egraph.same(operands[1], reals) => {
                numbers.push(operands[0]);
            }
            Op::Less | Op::LessEqual => numbers.extend(operands),
            _ => numbers.extend((is_arithmetic(op) || op == Op::Quotient).then_some(term)),
        }
    }
    numbers.sort_unstable();
    numbers.dedup();
    for &number in &numbers {
        moves.offer_unary(cx, Axiom::Real, number, cx.generation(number));
    }
    for lit in cx.branch.filed(Kind::Disequality).to_vec() {
        let Literal { left, right, .. } = cx.sat.literal(lit);
        if is_real(cx, left) && is_real(cx, right) {
            let equation = cx.pool.terms_mut().binary(Op::Equal, left, right);
            moves.offer_unary(cx, Axiom::Real, equation, cx.generation(right));
        }
    }
    for &product in index.with(Op::Multiply) {
        let (_, factors) = cx.terms().parts(product);
        if cx.generation(product) == 0 && factors.iter().all(|&it| cx.terms().integer(it).is_none())
        {
            let [a, b] = [0, 1].map(|side| cx.pool.terms_mut().unary(Op::Negate, factors[side]));
            for signed in [[a, b], [a, factors[1]], [factors[0], b]] {
                let signed = cx.pool.terms_mut().node(Op::Multiply, &signed);
                cx.arrive(signed, cost::SIGN);
                moves.offer_unary(cx, Axiom::Real, signed, cost::SIGN);
            }
        }
    }
    if let Some(clause) = refutation(cx, &numbers, &is_real) {
        moves.offer(0, Move::Clause(Lit::TRUE, clause));
    }
}

/// A clause that the comparisons of the branch, and its equations among `numbers`, make false.
fn refutation(
    cx: &mut Context,
    numbers: &[Term],
    is_real: &dyn Fn(&Context, Term) -> bool,
) -> Option<ClauseRef> {
    let mut formulas = Vec::new();
    for lit in cx.branch.filed(Kind::Comparison).to_vec() {
        let holds = cx.sat.literal(lit).right;
        let fails = cx.pool.terms_mut().unary(Op::Not, holds);
        formulas.push(if lit.is_positive() { holds } else { fails });
    }
    let mut classes = FxHashMap::default();
    for &number in numbers {
        let mut reader = Reader::default();
        if reader.read(cx.terms(), number).is_ok() && reader.atoms.iter().all(|&it| is_real(cx, it))
        {
            let first = *classes.entry(cx.egraph.root(number)).or_insert(number);
            formulas.extend(
                (first != number).then(|| cx.pool.terms_mut().binary(Op::Equal, first, number)),
            );
        }
    }
    let (mut variables, mut constraints) = (FxHashMap::default(), Vec::new());
    formulas.retain(|&formula| {
        let (terms, mut reader) = (cx.terms(), Reader::default());
        let is_equation = terms.op(formula) == Op::Equal;
        let read = match *terms.arguments(formula) {
            [left, right] if is_equation => {
                reader.difference(terms, left, right).map(|p| (p, false))
            }
            _ => reader.slack(terms, formula),
        };
        cx.meter.charge(Technique::Arithmetic, work::GUESS + reader.size());
        let read = read.ok().filter(|_| reader.atoms.iter().all(|&atom| is_real(cx, atom)));
        let made =
            read.map(|(sum, is_strict)| constraint(sum, is_strict, is_equation, &mut variables));
        made.map(|made| constraints.push(made)).is_some()
    });
    let spend = &mut |units| cx.spend(Technique::Arithmetic, units);
    let Outcome::Infeasible(weights) = solve(variables.len(), &constraints, spend) else {
        return None;
    };
    let scale = weights.iter().fold(BigInt::one(), |scale, (_, it)| scale.lcm(&it.parts().1));
    let mut weighted = Vec::new();
    for (position, weight) in weights.into_iter().filter(|(_, weight)| !weight.is_zero()) {
        let (numerator, denominator) = weight.parts();
        let weight = cx.pool.terms_mut().numeral(&scale / denominator * numerator);
        weighted.extend([formulas[position], weight]);
    }
    let rule = Rule::Axiom(Axiom::RealFarkas, weighted);
    cx.meter.charge(Technique::Arithmetic, work::FARKAS);
    let clause = cx.pool.clause_of(&rule)?;
    let lits: Lits = clause.literals.iter().map(|&literal| cx.lit(literal)).collect();
    let step = cx.sat.log.rule(rule);
    cx.sat.store(lits, step)
}

/// The simplex has no strict bounds, so every variable is scaled up and such a bound moves by one.
fn constraint(
    mut polynomial: Polynomial,
    is_strict: bool,
    is_equation: bool,
    variables: &mut FxHashMap<Monomial, usize>,
) -> Constraint {
    let constant = polynomial.0.remove(&Monomial::new()).unwrap_or_else(BigInt::zero);
    let constant = Number::from(&(constant * cap::REAL_SCALE - i64::from(is_strict)));
    let sum = polynomial.0.into_iter().map(|(monomial, coefficient)| {
        let next = variables.len();
        (*variables.entry(monomial).or_insert(next), Number::from(&coefficient))
    });
    Constraint { sum: sum.collect(), constant, is_equation }
}
