//! Untrusted. Turns what the search found into a certificate's state set, sorted so that it is the
//! same for any number of workers and so that it compresses well.

mod numbering;
pub(crate) mod sort;

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;
use smallvec::{SmallVec, smallvec};

pub(crate) use self::numbering::Numbering;
use self::sort::SHARE;
use super::liveness::Measures;
use super::states::States;
use super::store::{Heap, Val};
use super::trace::Path;
use format::model::{ModelEvidence, Ranks, Rows, StateSet, Trace};

/// Absent if the run is cancelled. A stage that is cut short leaves nonsense, so no other follows it.
pub(super) fn evidence(
    heap: &Heap,
    states: &States,
    levels: &[Range<usize>],
    measures: &[Measures],
    witnesses: &[Path],
    has_depths: bool,
) -> Option<ModelEvidence> {
    let (numbering, values) = Numbering::new(heap, states, witnesses)?;
    let (count, width) = (states.len(), states.variables);

    let none = || vec![FixedBitSet::with_capacity(numbering.len()); width];
    let taken = fold_states(heap, states, none, |taken, state| {
        taken
            .iter_mut()
            .zip(state)
            .for_each(|(taken, &value)| taken.insert(numbering.number(value) as usize));
    })?;
    let column = |variable: usize| {
        let all = taken.iter().fold(FixedBitSet::new(), |all, taken| &all | &taken[variable]);
        let bounds = [all.minimum(), all.maximum()].map(|bound| bound.unwrap_or(0) as u32);
        (all.count_ones(..), sort::Bounds::from(bounds))
    };
    let (distinct, bounds): (Vec<_>, Vec<_>) = (0..width).map(column).unzip();
    let columns = column_order(&distinct);
    let bounds = Vec::from_iter(columns.iter().map(|&variable| bounds[variable]));

    let fetch = |number: usize, wanted: Range<usize>, cells: &mut [u32]| {
        let mut state: SmallVec<[Val; 32]> = smallvec![Val::NONE; width];
        states.read(number, heap, &mut state);
        cells
            .iter_mut()
            .zip(&columns[wanted])
            .for_each(|(cell, &variable)| *cell = numbering.number(state[variable]));
    };
    let order = sort::order(count, &bounds, fetch, heap.monitor());
    let rows = encode(heap, width, count, |index, row| fetch(order[index] as usize, 0..width, row));
    let depth = |index: usize, row: &mut [u32]| {
        row[0] = levels.partition_point(|level| level.end <= order[index] as usize) as u32;
    };
    let depths = has_depths.then(|| encode(heap, 1, count, depth));
    let ranks = measures.iter().map(|measures| ranks(heap, measures, &order)).collect();
    let columns = columns.iter().map(|&variable| variable as u32).collect();
    let states = Some(StateSet { columns, rows, depths, ranks });
    let row = |state: &Vec<Val>| state.iter().map(|&value| numbering.number(value)).collect();
    let trace = |path: &Path| Trace { states: path.iter().map(row).collect(), back_to: None };
    let traces = witnesses.iter().map(trace).collect();
    (!heap.monitor().is_cancelled()).then_some(ModelEvidence { values, states, traces })
}

/// The variable of each column, given how many distinct values each variable has. The one with the
/// most goes first, where its differences are smallest.
pub(crate) fn column_order(distinct: &[usize]) -> Vec<usize> {
    let mut variables = Vec::from_iter(0..distinct.len());
    variables.sort_by_key(|&variable| std::cmp::Reverse(distinct[variable]));
    variables
}

/// Once the run is cancelled, rows are no longer filled in.
fn encode(
    heap: &Heap,
    width: usize,
    count: usize,
    fill: impl Fn(usize, &mut [u32]) + Sync,
) -> Rows {
    evidence::rows::encode(width, count, |index, row| {
        if !heap.monitor().is_cancelled() {
            fill(index, row);
        }
    })
}

fn ranks(heap: &Heap, Measures { width, levels }: &Measures, order: &[u32]) -> Ranks {
    let rows = encode(heap, width * levels.len() * 2, order.len(), |index, row| {
        let nodes = order[index] as usize * width..;
        for (cells, node) in row.chunks_exact_mut(levels.len() * 2).zip(nodes) {
            cells
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(levels)
                .for_each(|(cells, level)| *cells = level[node]);
        }
    });
    Ranks { levels: levels.len() as u32, rows }
}

/// Visits every state in parallel, with one accumulator for each thread.
fn fold_states<A: Send>(
    heap: &Heap,
    states: &States,
    start: impl Fn() -> A + Sync,
    visit: impl Fn(&mut A, &[Val]) + Sync,
) -> Option<Vec<A>> {
    let (next, count) = (AtomicUsize::new(0), states.len());
    let work = |_| {
        let (mut accumulator, mut state) = (start(), vec![Val::NONE; states.variables]);
        let firsts = std::iter::repeat_with(|| next.fetch_add(SHARE, Relaxed));
        for number in firsts
            .take_while(|&first| first < count)
            .flat_map(|first| first..count.min(first + SHARE))
            .take_while(|_| !heap.monitor().is_cancelled())
        {
            states.read(number, heap, &mut state);
            visit(&mut accumulator, &state);
        }
        accumulator
    };
    let threads = rayon::current_num_threads().min(count.div_ceil(SHARE));
    Some((0..threads).into_par_iter().map(work).collect())
        .filter(|_| !heap.monitor().is_cancelled())
}
