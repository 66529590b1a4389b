//! Trusted. Reads only those elements of a set that matter to a formula, such as one kind of message.
//!
//! In `\E m \in msgs : P`, an element does not matter if `P` is false of it where no variable has a
//! value. The *universe* of `msgs` is all that it holds in any stored state, so the elements that do
//! matter can be selected once. Probes then say which of them the current state has.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::check::{Numbers, Parts};
use super::code::{Node, Pattern};
use super::error::Result;
use super::memory::Memory;
use super::recall::{Outcome, Part};
use super::scope::{Scope, World};
use super::value::{Set, Value};
use super::{Machine, mixed};
use format::model::Shape;
use language::expr::Level;

/// The most fuel for one selection. Each is charged several times over, since it evaluates more
/// than any use of it saves.
const SELECTION_FUEL: i64 = 1 << 18;
const SELECTION_CHARGE: i64 = 4;

/// In place of a selection.
const EVERYTHING: u32 = u32::MAX;

/// Of the variable in `slot`, an element may be left out if `test` is `neutral` of it.
pub(super) struct Narrowing {
    pub(super) slot: usize,
    pub(super) pattern: Pattern,
    pub(super) test: Node,
    pub(super) neutral: bool,
    pub(super) part: Part,
}

pub(super) struct Universe {
    /// Numbers with their values, in canonical order.
    elements: Vec<(u32, Value)>,
    places: FxHashMap<u32, usize>,
}

impl Universe {
    /// Absent if two elements differ in kind somewhere, since a set with both must get its warning.
    pub(super) fn new(numbers: &Numbers, elements: &[u32]) -> Option<Self> {
        let valued = elements.iter().map(|&number| Some((number, numbers.value(number).ok()?)));
        let mut elements = valued.collect::<Option<Vec<_>>>()?;
        let ((), mixture) = mixed::watch(|| elements.sort_by(|a, b| a.1.cmp(&b.1)));
        Set::ascending(elements.iter().map(|it| it.1.clone()).collect()).checked().ok()?;
        let places = elements.iter().map(|it| it.0).zip(0..).collect();
        mixture.is_none().then_some(Self { elements, places })
    }

    /// As `sets::amend` on a stored set, if all the elements are in the universe.
    pub(super) fn amend(&self, numbers: &Numbers, set: u32, change: [u32; 2]) -> Option<u32> {
        let [elements, removed, added] = &mut [Parts::new(), Parts::new(), Parts::new()];
        numbers.parts(set, elements)?;
        numbers.parts(change[0], removed).and(numbers.parts(change[1], added))?;
        let mut is_same = true;
        for element in &*removed {
            self.places.get(element)?;
            is_same &= !elements.contains(element);
            elements.retain(|other| other != element);
        }
        for &element in &*added {
            if !elements.contains(&element) {
                let place = Some(self.places.get(&element)?);
                let before = elements.partition_point(|other| self.places.get(other) < place);
                elements.insert(before, element);
                is_same = false;
            }
        }
        let shape = Shape::Set { size: elements.len() as u32 };
        Some(if is_same { set } else { numbers.of_parts(shape, elements) })
    }
}

impl Machine<'_> {
    /// The variable, or a subset of it with every element that matters.
    #[inline(never)]
    pub(super) fn narrowed(&self, how: &Narrowing, scope: &Scope, world: &World) -> Result<Value> {
        match self.selection(how, scope, world).filter(|&index| index != EVERYTHING) {
            Some(index) => Ok(self.memory.selected(index)),
            None => self.read(how.slot, world),
        }
    }

    fn selection(&self, how: &Narrowing, scope: &Scope, world: &World) -> Option<u32> {
        let is_current = world.now.origin.as_ref()?.cell == Memory::NOW && !world.primed;
        let universe = self.memory.universe(how.slot)?;
        if !is_current || !self.may_recall(&how.part) {
            return None;
        }
        let (key, _) = self.key(&how.part, Level::State, scope, &World::state(world.now))?;
        let select = || Ok(self.select_among(universe, how, scope).unwrap_or(EVERYTHING));
        let outcome = self.once(&how.part, &key, select, |&index| Some(index), false).ok()?;
        let (Outcome::Recalled(index) | Outcome::Computed(index)) = outcome;
        Some(index)
    }

    #[cold]
    fn select_among(&self, universe: &Universe, how: &Narrowing, scope: &Scope) -> Option<u32> {
        let (nowhere, before) = (World::state(&self.nowhere), self.fuel.get());
        let matters = |(_, element): &&(u32, Value)| {
            let test = |scope: &Scope| self.test(&how.test, scope, &nowhere);
            let truth = self.heed().and_then(|()| scope.bind(&how.pattern, element, test));
            truth.ok() != Some(how.neutral)
        };
        let chosen: Rc<[_]> = self.briefly(SELECTION_FUEL, || {
            universe.elements.iter().filter(matters).cloned().collect()
        });
        how.part.earn(SELECTION_CHARGE * (self.fuel.get() - before));
        (chosen.len() < universe.elements.len()).then(|| self.memory.select(how.slot, chosen))?
    }
}
