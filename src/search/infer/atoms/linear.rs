//! Untrusted. The linear equations that hold between the numbers of all sampled states.
//!
//! A quantity is a number, a length, a size, or 1 if some label has some value and else 0. Each is a
//! column of its values. Gaussian elimination, modulo a prime, finds the columns that depend on
//! earlier ones.

use checker::reference::Value;

use super::Frame;
use super::terms::{Item, Terms};
use crate::instance::Instance;
use crate::term::{Op, Term};
use crate::tuning::{cap, sample};
use crate::vocabulary::{Part, Shape, Vocabulary};

const PRIME: i64 = (1 << 31) - 1;

pub(super) fn equations(
    vocabulary: &Vocabulary,
    frame: &Frame,
    instances: &[Instance],
) -> Vec<Term> {
    if frame.bindings.len() > 1 || !vocabulary.offers(Op::Plus) {
        return Vec::new();
    }
    let (quantities, domains) = (quantities(vocabulary, frame), frame.domains());
    let mut columns = vec![Some(Vec::new()); quantities.len()];
    for instance in instances {
        for state in instance.spread(sample::FITTED) {
            instance.scene(state).any_binding(&domains, 0, &mut |scene| {
                for (column, quantity) in columns.iter_mut().zip(&quantities) {
                    match (column.as_mut(), scene.integer(quantity)) {
                        (Some(column), Some(value)) => column.push(value.rem_euclid(PRIME)),
                        _ => *column = None,
                    }
                }
                false
            });
        }
    }
    // Each column is followed by the factors that make it of the quantities.
    let (mut basis, mut found) = (Vec::<(usize, Vec<i64>)>::new(), Vec::new());
    for (at, column) in columns.into_iter().enumerate() {
        let Some(mut column) = column else { continue };
        let height = column.len();
        column.extend((0..quantities.len()).map(|other| i64::from(other == at)));
        for (pivot, earlier) in &basis {
            let factor = column[*pivot];
            for (own, other) in column.iter_mut().zip(earlier).filter(|_| factor != 0) {
                *own = (*own - factor * other).rem_euclid(PRIME);
            }
        }
        match column[..height].iter().position(|&value| value != 0) {
            Some(pivot) => {
                let factor = inverse(column[pivot]);
                basis.push((pivot, column.iter().map(|value| value * factor % PRIME).collect()));
            }
            None if quantities[at].is(Op::If) || quantities[at].is_constant() => {}
            None => found.extend(equation(&quantities, &column[height..])),
        }
    }
    found
}

/// 1, the constants, the labels and then the rest, since a quantity is expressed by earlier ones.
fn quantities(vocabulary: &Vocabulary, frame: &Frame) -> Vec<Term> {
    let (sorts, mut all) = (&vocabulary.sorts, vec![Term::integer(1)]);
    let indicator = |test: Term| Op::If.of([&test, &Term::integer(1), &Term::integer(0)]);
    let terms = Terms::new(vocabulary, &frame.bindings, 1);
    for item @ Item { term, sort, .. } in &terms.items {
        if item.is_computed() || item.is_bound {
            continue;
        } else if sorts.has(*sort, Shape::Integer) {
            all.push(term.clone());
        } else if sorts.has(*sort, Shape::Boolean) {
            all.push(indicator(term.clone()));
        } else if let Some(element) = sorts.part(*sort, &Part::Element) {
            all.extend(vocabulary.offers(Op::Cardinality).then(|| Op::Cardinality.of([term])));
            let members = terms.of_sort(element).into_iter().filter(|member| member.is_bound);
            all.extend(members.map(|member| indicator(Op::In.of([&member.term, term]))));
        } else {
            // The last label is the one that is left out, and the first is often the idle one.
            let labels = Vec::from_iter(sorts.literals(*sort)).into_iter().rev();
            all.extend(labels.map(|label| indicator(Op::Equal.of([term, label]))));
        }
    }
    all.sort_by_key(|it| (!it.is_constant(), !it.is(Op::If), it.slots()));
    all
}

/// The sum of the quantities with these factors is 0. Each side gets those of one sign.
fn equation(quantities: &[Term], factors: &[i64]) -> Option<Term> {
    let mut sides = [Vec::new(), Vec::new()];
    for (quantity, &factor) in quantities.iter().zip(factors).rev().filter(|(_, it)| **it != 0) {
        let (side, size) = if factor <= cap::FACTOR { (0, factor) } else { (1, PRIME - factor) };
        sides[side].push(match size {
            1 => quantity.clone(),
            _ if size > cap::FACTOR => return None,
            _ if *quantity == Value::Integer(1).into() => Term::integer(size),
            _ => Op::Times.of([&Term::integer(size), quantity]),
        });
    }
    let sum = |side: Vec<_>| if side.is_empty() { Term::integer(0) } else { Op::Plus.of_all(side) };
    (sides[0].len() + sides[1].len() <= cap::SUMMANDS).then(|| Op::Equal.of_all(sides.map(sum)))
}

/// By Fermat's little theorem.
fn inverse(value: i64) -> i64 {
    (0..i64::BITS).rev().fold(1, |power, bit| {
        let square = power * power % PRIME;
        if (PRIME - 2) >> bit & 1 == 1 { square * value % PRIME } else { square }
    })
}
