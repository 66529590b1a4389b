//! Untrusted. How far each clock must count.
//!
//! Above the highest bound that a clock can meet before it is next set, its values are all alike, so
//! it stops one higher: at its ceiling. Each process gives a ceiling for each of its locations.

use std::collections::{BTreeMap, BTreeSet};

use super::machine::Machine;

#[derive(Clone, Default)]
pub(super) struct Ceilings {
    /// For each clock that is not `diagonal`.
    pub(super) of: BTreeMap<usize, Ceiling>,
    /// These clocks must keep their differences, so only a gap among them can stop growing.
    pub(super) diagonal: BTreeSet<usize>,
    /// No bound tells gaps of this size and over apart.
    pub(super) gap: i64,
}

/// The clock's ceiling is the highest of these.
#[derive(Clone, Default)]
pub(super) struct Ceiling {
    pub(super) everywhere: i64,
    /// By process, and then by location.
    pub(super) local: BTreeMap<usize, Vec<i64>>,
}

impl Ceilings {
    /// From the bounds and the resets that the machine has met.
    pub(super) fn new(machine: &Machine) -> Self {
        let clocks = &machine.clocks;
        let plain = clocks.all.iter().filter(|clock| !clocks.diagonal.contains(clock));
        let mut of: BTreeMap<_, _> = plain.map(|&clock| (clock, Ceiling::default())).collect();
        let mut gap = 0;
        for (&(clock, observer), &bound) in &clocks.bounds {
            match (of.get_mut(&clock), observer) {
                (None, _) => gap = gap.max(bound + clocks.highest_reset + 1),
                (Some(ceiling), None) => ceiling.everywhere = bound + 1,
                (Some(ceiling), Some((process, location))) => {
                    let count = machine.processes[process].template.locations.len();
                    ceiling.local.entry(process).or_insert_with(|| vec![0; count])[location] =
                        bound + 1;
                }
            }
        }
        for (clock, ceiling) in &mut of {
            for (&process, levels) in &mut ceiling.local {
                let edges = machine.processes[process].template.edges.iter().enumerate();
                let sets = |edge| {
                    clocks.resets.get(&(process, edge)).is_some_and(|all| all.contains(clock))
                };
                let keeping: Vec<_> =
                    edges.filter(|(edge, _)| !sets(*edge)).map(|(_, edge)| edge).collect();
                while let Some(edge) =
                    keeping.iter().find(|edge| levels[edge.source] < levels[edge.target])
                {
                    levels[edge.source] = levels[edge.target];
                }
            }
        }
        Self { of, diagonal: clocks.diagonal.clone(), gap }
    }
}

impl Ceiling {
    /// The ceiling while a process is at a location, if no other process has a say.
    pub(super) fn at(&self, process: usize, location: usize) -> Option<i64> {
        let levels = self.local.get(&process).filter(|_| self.local.len() == 1)?;
        Some(levels[location].max(self.everywhere))
    }
}
