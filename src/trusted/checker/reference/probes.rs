//! Trusted. Cells for parts of a variable whose shape varies, such as a bag or a set of messages.
//!
//! A *probe* is made when `x[a]` is first evaluated. From then on it has the number of that result in
//! the current state, or no number if `a` is outside the domain. A probe of a set is about a few
//! elements, and has a bit for each, which is clear if the set has that element.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Machine;
use super::check::Parts;
use super::memory::{EMPTY, Memory};
use super::reads::CellId;
use super::scope::World;
use super::value::{Set, Value, Values};
use format::model::Shape;

pub(super) const MOST_PROBES: usize = 1 << 10;
const BITS: usize = u32::BITS as usize;

/// Some elements with their numbers, in canonical order.
type Elements = Rc<[(u32, Value)]>;

#[derive(Default)]
pub(super) struct Probes {
    count: usize,
    /// By the variable and the number of the argument.
    results: FxHashMap<(usize, u32), CellId>,
    /// By the variable and the number of the element, each with its bit.
    members: FxHashMap<(usize, u32), Vec<(CellId, u32)>>,
    /// Elements of a variable, and the first of the probes that are about them.
    selections: Vec<(usize, Elements, CellId)>,
    /// For each variable that has probes, those that may not be `EMPTY`.
    filled: FxHashMap<usize, Vec<CellId>>,
}

impl Memory<'_> {
    /// For when a variable of the current state has been given this number.
    pub(super) fn load_probes(&self, variable: usize, number: u32) {
        let Probes { results, members, filled, .. } = &mut *self.probes.borrow_mut();
        let Some(filled) = filled.get_mut(&variable) else { return };
        filled.drain(..).for_each(|cell| self.registers[cell].set(EMPTY));
        let (arguments, parts) = (&mut Parts::new(), &mut Parts::new());
        let Some(Shape::Function { domain }) = self.numbers.parts(number, parts) else {
            for &(cell, bit) in
                parts.iter().filter_map(|&it| members.get(&(variable, it))).flatten()
            {
                let before = self.registers[cell].get();
                filled.extend((before == EMPTY).then_some(cell));
                self.registers[cell].set(before & !bit);
            }
            return;
        };
        self.numbers.parts(domain, arguments);
        for (&argument, &result) in arguments.iter().zip(&*parts) {
            filled.extend(
                results.get(&(variable, argument)).inspect(|&&it| self.registers[it].set(result)),
            );
        }
    }

    /// The first of that many new probes, if there is room.
    fn add_probes(&self, count: &mut usize, more: usize) -> Option<CellId> {
        *count = Some(*count + more).filter(|&count| count <= MOST_PROBES)?;
        Some(self.registers.len() - *count)
    }

    /// Makes probes for these elements of a variable, and gives their index for `selected`.
    pub(super) fn select(&self, variable: usize, elements: Elements) -> Option<u32> {
        let mut probes = self.probes.borrow_mut();
        let Probes { count, members, selections, filled, .. } = &mut *probes;
        let is_same =
            |other: &Elements| other.iter().map(|it| it.0).eq(elements.iter().map(|it| it.0));
        if let Some(index) = selections.iter().position(|it| it.0 == variable && is_same(&it.1)) {
            return Some(index as u32);
        }
        let first = self.add_probes(count, elements.len().div_ceil(BITS))?;
        for (place, &(number, _)) in elements.iter().enumerate() {
            let bit = (first + place / BITS, 1 << (place % BITS));
            members.entry((variable, number)).or_default().push(bit);
        }
        filled.entry(variable).or_default();
        selections.push((variable, elements, first));
        let index = selections.len() as u32 - 1;
        drop(probes);
        self.load_probes(variable, self.registers[Self::NOW + variable].get());
        Some(index)
    }

    /// The elements of a selection that its variable has in the current state.
    #[inline]
    pub(super) fn selected(&self, index: u32) -> Value {
        let (_, elements, first) = &self.probes.borrow().selections[index as usize];
        let mut present = Values::new();
        for (cell, elements) in (*first..).zip(elements.chunks(BITS)) {
            self.reads.note(cell);
            let mut bits = !self.registers[cell].get();
            while bits != 0 {
                present.push(elements[bits.trailing_zeros() as usize].1.clone());
                bits &= bits - 1;
            }
        }
        Value::Set(Set::ascending(present))
    }
}

impl Machine<'_> {
    /// `x[argument]` for the variable in this slot, if it can be had without reading the rest of `x`.
    #[inline]
    pub(super) fn probe(&self, slot: usize, argument: &Value, world: &World) -> Option<Value> {
        let memory = &self.memory;
        let is_current = world.now.origin.as_ref()?.cell == Memory::NOW;
        if !is_current || memory.reads.is_idle() || memory.layout.splits[slot].is_some() {
            return None;
        }
        let key = (slot, memory.numbers.known(argument)?);
        let result = self.peek(slot, world).ok()?.value.as_function()?.get(argument)?.clone();
        let Probes { count, results, filled, .. } = &mut *memory.probes.borrow_mut();
        if let Entry::Vacant(entry) = results.entry(key) {
            let cell = memory.add_probes(count, 1)?;
            memory.registers[cell].set(memory.numbers.number(&result));
            entry.insert(cell);
            filled.entry(slot).or_default().push(cell);
        }
        memory.reads.note(results[&key]);
        Some(result)
    }
}
