//! Trusted. Finds the cells of the stored states.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::values::Table;
use format::model::Shape;

/// A function with more results is not split. `Watch::edited` has a bit for each.
const WIDEST: usize = 64;
const MOST_CELLS: usize = 1 << 10;
const LARGEST_UNIVERSE: usize = 1 << 12;

pub(crate) struct Layout {
    /// The first cells are these.
    pub(crate) variables: usize,
    /// For each cell.
    pub(crate) splits: Vec<Option<Split>>,
    /// For each variable that is always a set, the elements that it has in some state.
    pub(crate) elements: Vec<Option<Vec<u32>>>,
}

pub(crate) struct Split {
    /// The number of the function's domain, in every stored state.
    pub(crate) domain: u32,
    /// Those of its results.
    pub(crate) cells: Range<usize>,
}

impl Layout {
    pub(crate) const NONE: &Self = &Self { variables: 0, splits: Vec::new(), elements: Vec::new() };

    /// `stored` has the numbers that each variable has in some state.
    pub(super) fn new(table: &Table, stored: &[FxHashSet<u32>]) -> Self {
        let (mut inner, mut splits) = (Vec::new(), Vec::new());
        while splits.len() < stored.len() + inner.len() {
            let cell = splits.len();
            let numbers = stored.get(cell).unwrap_or_else(|| &inner[cell - stored.len()]);
            let first = stored.len() + inner.len();
            let found = (first < MOST_CELLS).then(|| results(table, numbers)).flatten();
            splits.push(found.map(|(domain, results)| {
                inner.extend(results);
                Split { domain, cells: first..stored.len() + inner.len() }
            }));
        }
        let elements = stored.par_iter().map(|numbers| elements(table, numbers)).collect();
        Self { variables: stored.len(), splits, elements }
    }
}

/// The common domain of two or more functions, and the results that they have at each position.
fn results(table: &Table, numbers: &FxHashSet<u32>) -> Option<(u32, Vec<FxHashSet<u32>>)> {
    let (shape, first) = table.parts(*numbers.iter().nth(1)?)?;
    let Shape::Function { domain } = shape else { return None };
    let mut results = vec![FxHashSet::default(); Some(first.count()).filter(|&n| n <= WIDEST)?];
    for &number in numbers {
        let (_, parts) = table.parts(number).filter(|(other, _)| *other == shape)?;
        results.iter_mut().zip(parts).for_each(|(results, part)| _ = results.insert(part));
    }
    Some((domain, results))
}

/// The union of some sets, if it is small.
fn elements(table: &Table, sets: &FxHashSet<u32>) -> Option<Vec<u32>> {
    let mut union = FxHashSet::default();
    for &set in sets {
        let (Shape::Set { .. }, elements) = table.parts(set)? else { return None };
        elements.for_each(|element| _ = union.insert(element));
        if union.len() > LARGEST_UNIVERSE {
            return None;
        }
    }
    Some(Vec::from_iter(union))
}
