//! Untrusted. Numbers the values that the states need, in an order that depends on them alone.

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sort::{self, Bounds, SHARE};
use crate::states::States;
use crate::store::{Heap, Tag, Val};
use crate::trace::Path;
use format::model::{Group, Shape, ValueTable};

pub(crate) struct Numbering<'h> {
    heap: &'h Heap,
    atoms: FxHashMap<Val, u32>,
    /// By position in the heap: at first a value's height, and later its number.
    compounds: Vec<AtomicU32>,
    len: usize,
}

/// Values that one thread was the first to reach.
#[derive(Default)]
struct Reached {
    atoms: FxHashSet<Val>,
    /// By height, whether they are functions, and their size or their domain.
    groups: FxHashMap<(u32, bool, u32), Vec<Val>>,
}

impl Reached {
    fn merge(mut self, other: Self) -> Self {
        self.atoms.extend(other.atoms);
        for (key, values) in other.groups {
            self.groups.entry(key).or_default().extend(values);
        }
        self
    }
}

impl<'h> Numbering<'h> {
    pub(super) fn new(
        heap: &'h Heap,
        states: &States,
        witnesses: &[Path],
    ) -> Option<(Self, ValueTable)> {
        let this = Self::blank(heap);
        let reached = super::fold_states(heap, states, Reached::default, |reached, state| {
            for &value in state {
                this.height(value, reached);
            }
        })?;
        let reached = reached.into_iter().fold(Reached::default(), Reached::merge);
        this.finish(reached, witnesses.iter().flatten().flatten().copied())
    }

    /// For the values that the variables have, and their parts.
    pub(crate) fn of_values(
        heap: &'h Heap,
        values: impl Iterator<Item = Val>,
    ) -> Option<(Self, ValueTable)> {
        Self::blank(heap).finish(Reached::default(), values)
    }

    fn blank(heap: &'h Heap) -> Self {
        let positions = (0..heap.positions()).into_par_iter().with_min_len(16 * SHARE);
        let compounds = positions.map(|_| AtomicU32::new(0)).collect();
        Self { heap, atoms: FxHashMap::default(), compounds, len: 0 }
    }

    fn finish(
        self,
        mut reached: Reached,
        more: impl Iterator<Item = Val>,
    ) -> Option<(Self, ValueTable)> {
        let (heap, mut this) = (self.heap, self);
        for value in more.take_while(|_| !heap.monitor().is_cancelled()) {
            this.height(value, &mut reached);
        }
        let mut table = this.number_atoms(reached.atoms);

        let mut next = this.atoms.len() as u32;
        let mut groups: Vec<_> = reached.groups.into_iter().collect();
        groups.sort_unstable_by_key(|((height, ..), _)| *height);
        for peers in groups.chunk_by(|left, right| left.0.0 == right.0.0) {
            if heap.monitor().is_cancelled() {
                return None;
            }
            let shape = |&(_, is_function, key): &(u32, bool, u32)| match is_function {
                true => Shape::Function { domain: this.number(Val(key)) },
                false => Shape::Set { size: key },
            };
            let mut peers: Vec<_> =
                peers.iter().map(|(key, values)| (shape(key), values, 0)).collect();
            peers.sort_unstable_by_key(|&(shape, ..)| shape);
            for (_, values, first) in &mut peers {
                *first = next;
                next += values.len() as u32;
            }
            let number = |&(shape, values, first): &(Shape, &Vec<Val>, u32)| {
                this.number_group(shape, values, first)
            };
            if peers.iter().map(|(_, values, _)| values.len()).sum::<usize>() < SHARE {
                table.groups.extend(peers.iter().map(number));
            } else {
                table.groups.par_extend(peers.par_iter().map(number));
            }
        }
        this.len = next as usize;
        (!heap.monitor().is_cancelled()).then_some((this, table))
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn number(&self, value: Val) -> u32 {
        if value.is_compound() {
            self.compounds[value.payload() as usize].load(Relaxed)
        } else {
            self.atoms[&value]
        }
    }

    #[inline]
    fn height(&self, value: Val, reached: &mut Reached) -> u32 {
        if !value.is_compound() {
            reached.atoms.insert(value);
            return 0;
        }
        match self.compounds[value.payload() as usize].load(Relaxed) {
            0 => self.measure(value, reached),
            known => known,
        }
    }

    fn measure(&self, value: Val, reached: &mut Reached) -> u32 {
        let parts = self.heap.parts(value);
        let height =
            1 + parts.iter().fold(0, |highest, &part| highest.max(self.height(part, reached)));
        if self.compounds[value.payload() as usize].swap(height, Relaxed) == 0 {
            let is_function = value.is(Tag::Function);
            let key = if is_function { parts[0].0 } else { parts.len() as u32 };
            reached.groups.entry((height, is_function, key)).or_default().push(value);
        }
        height
    }

    fn number_atoms(&mut self, atoms: FxHashSet<Val>) -> ValueTable {
        let heap = self.heap;
        let of_kind = |kind| {
            let mut values: Vec<_> =
                atoms.iter().copied().filter(|value| value.kind() == kind).collect();
            values.sort_unstable_by(|&left, &right| heap.compare(left, right));
            values
        };
        let [integers, strings, models] = [Tag::Integer, Tag::String, Tag::Model].map(of_kind);
        let all = [&[Val::FALSE, Val::TRUE][..], &integers, &strings, &models].concat();
        self.atoms = all.into_iter().zip(0..).collect();
        ValueTable {
            integers: integers.iter().filter_map(|&value| heap.number(value)).collect(),
            strings: strings.iter().map(|&value| heap.text(value).to_string()).collect(),
            model_values: models.iter().map(|value| value.model_index() as u32).collect(),
            groups: Vec::new(),
        }
    }

    fn number_group(&self, shape: Shape, values: &[Val], first: u32) -> Group {
        let skip = usize::from(matches!(shape, Shape::Function { .. }));
        let parts = |index: usize| &self.heap.parts(values[index])[skip..];
        let width = parts(0).len();
        let fetch = |index: usize, columns: Range<usize>, cells: &mut [u32]| {
            cells
                .iter_mut()
                .zip(&parts(index)[columns])
                .for_each(|(cell, &part)| *cell = self.number(part));
        };
        let bounds: Vec<Bounds> = vec![(0, first - 1); width];
        let order = sort::order(values.len(), &bounds, fetch, self.heap.monitor());
        let rows = super::encode(self.heap, width, values.len(), |index, row| {
            fetch(order[index] as usize, 0..width, row)
        });
        order.par_iter().with_min_len(SHARE).enumerate().for_each(|(place, &index)| {
            self.compounds[values[index as usize].payload() as usize]
                .store(first + place as u32, Relaxed);
        });
        Group { shape, rows }
    }
}
