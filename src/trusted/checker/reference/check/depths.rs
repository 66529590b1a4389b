//! Trusted. The depth of each stored state, and what the depths tell a formula about the search.
//!
//! A model that reads them needs *exact* depths: the rows of depth `d` must be the states that a
//! breadth-first search first meets after `d` steps. Two tests give that, by induction on `d`.
//!
//! 1. An initial state is stored at depth 0, and a successor of a row of depth `d` at most at `d + 1`.
//!    So no state is too deep, where a bound on the level would hide its successors.
//! 2. Each row is initial and of depth 0, or follows a row that is one less deep. So no state is too
//!    shallow or unreachable, where a formula might hold that is false at the real level.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rustc_hash::{FxHashMap, FxHashSet};

use super::matrix::Matrix;
use super::require;
use crate::reference::error::Result;
use crate::reference::sets::all;
use crate::reference::{Census, Machine, State, Value};
use format::model::StateSet;
use language::model::{Formula, Model};

pub(super) struct Depths {
    rows: Matrix,
    /// Whether each row is known to be an initial state, or to follow one of smaller depth.
    is_reached: Vec<AtomicBool>,
    /// How many rows have each depth. Present if the depths must be exact.
    widths: Option<Vec<u64>>,
}

/// What the evidence says of the whole search. It is true once `check_states` has passed.
pub(crate) fn census(model: &Model, states: &StateSet) -> Result<Option<Census>> {
    let widths = Depths::new(model, states)?.and_then(|depths| depths.widths);
    let distinct = states.rows.count;
    Ok(widths.map(|widths| Census { distinct, diameter: widths.len() as u64 }))
}

impl Depths {
    pub(super) fn new(model: &Model, states: &StateSet) -> Result<Option<Self>> {
        let Some(depths) = &states.depths else {
            return require(model.view.is_none(), "depths belong with a view").map(|()| None);
        };
        let is_exact = model.reads_depths();
        require(is_exact || model.view.is_some(), "depths belong with a view")?;
        require((depths.width, depths.count) == (1, states.rows.count), "a depth is missing")?;
        let rows = Matrix::new(depths, &model.spec.monitor)?;
        let mut widths = is_exact.then(Vec::new);
        if let Some(widths) = widths.as_mut().filter(|_| depths.count > 0) {
            require(u64::from(rows.largest()) < depths.count, "a state is deeper than any can be")?;
            widths.resize(rows.largest() as usize + 1, 0);
            (0..rows.len() as u32).for_each(|row| widths[rows.get(row, 0) as usize] += 1);
        }
        let is_reached = (0..rows.len()).map(|_| AtomicBool::new(false)).collect();
        Ok(Some(Self { rows, is_reached, widths }))
    }

    pub(super) fn are_exact(&self) -> bool {
        self.widths.is_some()
    }

    /// `TLCGet("level")` in this row, or before the initial states.
    pub(super) fn level(&self, row: Option<u32>) -> Option<u64> {
        self.are_exact().then(|| row.map_or(0, |row| u64::from(self.rows.get(row, 0)) + 1))
    }

    /// `TLCGet("queue")` once this row has been expanded. Only for a row that is alone at its depth
    /// is that the same in every order of search.
    pub(super) fn queue(&self, row: u32) -> Option<u64> {
        let (widths, depth) = (self.widths.as_ref()?, self.rows.get(row, 0) as usize);
        (widths[depth] == 1).then(|| widths.get(depth + 1).copied().unwrap_or(0))
    }

    /// Notes that `row` stands for an initial state, or for a successor of the row `from`.
    pub(super) fn arrive(
        &self,
        from: Option<u32>,
        row: u32,
        is_that_state: impl FnOnce() -> bool,
    ) -> Result<()> {
        let depth = u64::from(self.rows.get(row, 0));
        let steps = from.map_or(0, |from| u64::from(self.rows.get(from, 0)) + 1);
        require(depth <= steps || !self.are_exact(), "a state is stored at too large a depth")?;
        let is_reached = &self.is_reached[row as usize];
        if depth >= steps && !is_reached.load(Relaxed) && is_that_state() {
            is_reached.store(true, Relaxed);
        }
        Ok(())
    }

    pub(super) fn require_reached(&self) -> Result<()> {
        let why = match self.widths {
            Some(_) => "a state is not reached at its depth",
            None => "a state that stands for a view is not reached",
        };
        require(self.is_reached.iter().all(|row| row.load(Relaxed)), why)
    }
}

/// What tells a state from the others.
pub(super) fn identity(machine: &Machine, state: &[Value]) -> Result<Value> {
    match &machine.model.view {
        Some(view) => machine.evaluate(&view.expr, state, &[]),
        None => Ok(Value::tuple(state.into())),
    }
}

/// [`Depths::queue`] without a set of states, by identity. It searches for at most `most` levels,
/// and for as long as each has one state.
pub(super) fn queues(model: &Model, most: usize) -> Result<FxHashMap<Value, u64>> {
    let machine = Machine::new(model);
    let hold = |formulas: &[Formula], state: &[Value], next: &[Value]| {
        all(formulas, |formula| machine.evaluate(&formula.expr, state, next)?.boolean())
    };
    let (mut queues, mut seen) = (FxHashMap::default(), FxHashSet::default());
    let mut alone: Option<(Value, State)> = None;
    for level in 0..=most as u64 {
        let mut found = Vec::new();
        let mut visit = |next: &[Value]| {
            let is_allowed = match &alone {
                Some((_, state)) => hold(&model.action_constraints, state, next)?,
                None => true,
            };
            machine.set_level(level + 1);
            if is_allowed && hold(&model.constraints, next, &[])? {
                let identity = identity(&machine, next)?;
                found.extend(seen.insert(identity.clone()).then(|| (identity, next.to_vec())));
            }
            machine.set_level(level);
            Ok(())
        };
        machine.set_level(level);
        match &alone {
            Some((_, state)) => machine.successors(state, &mut visit)?,
            None => machine.initial_states(&mut visit)?,
        }
        queues.extend(alone.map(|(identity, _)| (identity, found.len() as u64)));
        if found.len() != 1 {
            break;
        }
        alone = found.pop();
    }
    Ok(queues)
}
