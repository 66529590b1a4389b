//! Trusted. The elements of a finite set, one at a time and in canonical order.

use std::ops::RangeInclusive;
use std::rc::Rc;

use super::value::{Set, Value};

pub(super) enum Elements {
    Listed(Rc<Set>, usize),
    Range(RangeInclusive<i64>),
    /// The subsets of `base`, from the one at `positions` up to those of size `largest`.
    Subsets {
        base: Rc<Set>,
        positions: Option<Vec<usize>>,
        largest: usize,
    },
    /// The functions that take each result from its factor, from the one at `positions`.
    Functions {
        domain: Rc<Set>,
        factors: Vec<Rc<Set>>,
        positions: Option<Vec<usize>>,
    },
}

impl Elements {
    pub(super) fn subsets(base: Rc<Set>, sizes: RangeInclusive<usize>) -> Self {
        let (smallest, largest) = (*sizes.start(), base.len().min(*sizes.end()));
        let positions = (smallest <= largest).then(|| (0..smallest).collect());
        Self::Subsets { base, positions, largest }
    }

    pub(super) fn functions(domain: Rc<Set>, factors: Vec<Rc<Set>>) -> Self {
        let positions = factors.iter().all(|set| set.len() > 0).then(|| vec![0; factors.len()]);
        Self::Functions { domain, factors, positions }
    }

    /// How many there are before the first is taken, or `u64::MAX` if that many or more.
    pub(super) fn size(&self) -> u64 {
        match self {
            Self::Listed(set, _) => set.len() as u64,
            Self::Range(range) if range.is_empty() => 0,
            Self::Range(range) => range.end().abs_diff(*range.start()).saturating_add(1),
            Self::Subsets { positions: None, .. } => 0,
            Self::Subsets { base, positions: Some(first), largest } => {
                let counts = (first.len()..=*largest).map(|size| binomial(base.len(), size));
                counts.fold(0, u64::saturating_add)
            }
            Self::Functions { factors, .. } => {
                factors.iter().map(|set| set.len() as u64).fold(1, u64::saturating_mul)
            }
        }
    }
}

pub(super) fn binomial(n: usize, k: usize) -> u64 {
    let step = |count: u64, i: usize| {
        u64::try_from(count as u128 * (n - i) as u128 / (i + 1) as u128).ok()
    };
    (0..k.min(n - k)).try_fold(1, step).unwrap_or(u64::MAX)
}

impl Iterator for Elements {
    type Item = Value;

    #[inline]
    fn next(&mut self) -> Option<Value> {
        match self {
            Self::Listed(set, position) => {
                *position += 1;
                set.elements().get(*position - 1).cloned()
            }
            Self::Range(range) => range.next().map(Value::Integer),
            Self::Subsets { base, positions, largest } => next_subset(base, positions, *largest),
            Self::Functions { domain, factors, positions } => {
                next_function(domain, factors, positions)
            }
        }
    }
}

fn next_subset(base: &Set, state: &mut Option<Vec<usize>>, largest: usize) -> Option<Value> {
    let positions = state.as_mut()?;
    let subset = Set::ascending(positions.iter().map(|&at| base.elements()[at].clone()).collect());
    let size = positions.len();
    match (0..size).rfind(|&index| positions[index] < base.len() - size + index) {
        Some(index) => {
            let first = positions[index] + 1;
            positions.splice(index.., first..first + size - index);
        }
        None => *state = (size < largest).then(|| (0..=size).collect()),
    }
    Some(Value::Set(subset))
}

fn next_function(
    domain: &Rc<Set>,
    factors: &[Rc<Set>],
    state: &mut Option<Vec<usize>>,
) -> Option<Value> {
    let positions = state.as_mut()?;
    let results = factors.iter().zip(&*positions).map(|(set, &at)| set.elements()[at].clone());
    let function = Value::function(domain.clone(), results.collect());
    match (0..factors.len()).rfind(|&index| positions[index] + 1 < factors[index].len()) {
        Some(index) => {
            positions[index] += 1;
            positions[index + 1..].fill(0);
        }
        None => *state = None,
    }
    Some(function)
}
