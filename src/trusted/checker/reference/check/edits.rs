//! Trusted. Changes to a value that can be stated without reading it, and made on its number.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::unfounded;
use super::values::Parts;
use crate::reference::error::Result;
use crate::reference::memory::Memory;
use crate::reference::reads::CellId;
use crate::reference::{Value, sets};

/// How many outcomes of edits are kept: this many for each edit, up to a limit.
const RECENT_EACH: usize = 1 << 8;
const MOST_RECENT: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Change {
    To(u32),
    /// An index into `Edits::all`.
    By(u32),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Edit {
    /// Changes a function's results at these positions.
    Results(SmallVec<[(u32, Change); 2]>),
    /// Takes the elements of one set out of a variable, and adds those of another.
    Elements { variable: usize, sets: [u32; 2] },
}

#[derive(Default)]
pub(super) struct Edits {
    all: Vec<Edit>,
    indices: FxHashMap<Edit, u32>,
    /// A number and an edit, with the number that they give.
    recent: RefCell<Vec<Option<[u32; 3]>>>,
}

impl Edits {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    fn add(&mut self, edit: Edit) -> Change {
        let room = (RECENT_EACH * (self.all.len() + 1)).next_power_of_two().min(MOST_RECENT);
        self.recent.get_mut().resize(room, None);
        Change::By(*self.indices.entry(edit).or_insert_with_key(|edit| {
            self.all.push(edit.clone());
            self.all.len() as u32 - 1
        }))
    }

    /// What gives a cell this value. Of a function that came from that very cell, only what was
    /// replaced is read.
    pub(super) fn between(&mut self, memory: &Memory, cell: CellId, value: &Value) -> Change {
        match value.as_function().zip(value.watch()).filter(|(_, it)| it.origin.cell == cell) {
            None => Change::To(memory.numbers.number(value)),
            Some((function, watch)) => {
                let edited = (0..function.domain().len()).filter(|it| watch.edited >> it & 1 == 1);
                let change =
                    |at| (at as u32, self.between(memory, watch.first + at, function.result(at)));
                let edit = Edit::Results(edited.map(change).collect());
                self.add(edit)
            }
        }
    }

    pub(super) fn amending(
        &mut self,
        memory: &Memory,
        variable: usize,
        sets: &[Value; 2],
    ) -> Change {
        let sets = sets.each_ref().map(|set| memory.numbers.number(set));
        self.add(Edit::Elements { variable, sets })
    }

    #[inline]
    pub(super) fn apply(&self, memory: &Memory, change: Change, number: u32) -> Result<u32> {
        let edit = match change {
            Change::To(number) => return Ok(number),
            Change::By(edit) => edit,
        };
        let hash = number.wrapping_add(edit.wrapping_mul(0x9e37_79b9) >> 8);
        let place = hash as usize & (self.recent.borrow().len() - 1);
        match self.recent.borrow()[place] {
            Some([old, own, outcome]) if [old, own] == [number, edit] => return Ok(outcome),
            _ => {}
        }
        let outcome = self.make(memory, &self.all[edit as usize], number)?;
        self.recent.borrow_mut()[place] = Some([number, edit, outcome]);
        Ok(outcome)
    }

    #[inline(never)]
    fn make(&self, memory: &Memory, edit: &Edit, number: u32) -> Result<u32> {
        let numbers = &memory.numbers;
        match edit {
            Edit::Results(changes) => {
                let parts = &mut Parts::new();
                let shape = numbers.parts(number, parts).ok_or_else(|| unfounded("no function"))?;
                for &(at, change) in changes {
                    parts[at as usize] = self.apply(memory, change, parts[at as usize])?;
                }
                Ok(numbers.of_parts(shape, parts))
            }
            &Edit::Elements { variable, sets } => {
                let universe = memory.universe(variable);
                if let Some(amended) = universe.and_then(|it| it.amend(numbers, number, sets)) {
                    return Ok(amended);
                }
                let sets = [numbers.value(sets[0])?, numbers.value(sets[1])?];
                Ok(numbers.number(&sets::amend(&numbers.value(number)?, &sets)?))
            }
        }
    }
}
