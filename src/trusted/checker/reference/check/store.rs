//! Trusted. The stored states, and which of them stands for a given state.

use std::rc::Rc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::depths::Depths;
use super::layout::Layout;
use super::matrix::Matrix;
use super::numbers::Numbers;
use super::require;
use super::survey::{Survey, unreadable};
use super::values::Table;
use crate::reference::code::Node;
use crate::reference::error::Result;
use crate::reference::scope::{Scope, Slots, World};
use crate::reference::symmetry::Permutation;
use crate::reference::{Machine, Value};
use format::model::{Rows, Shelf, StateSet};
use language::model::Model;

pub(super) struct Store<'s> {
    pub(super) table: &'s Table<'s>,
    /// With a column for each variable, in the model's order. Empty if there is a survey.
    pub(super) rows: Matrix,
    /// Present if the rows stay on their shelf.
    pub(super) survey: Option<Survey<'s>>,
    /// The numbers that each variable has in some row.
    stored: Vec<FxHashSet<u32>>,
    pub(super) layout: Layout,
    /// The variables that tell states apart, those with fewer values first.
    telling: Vec<usize>,
    group: Vec<Permutation>,
    /// The row of each view by its key, unless the view is nothing but variables.
    pub(super) views: Option<FxHashMap<Key, u32>>,
    pub(super) depths: Option<Depths>,
}

/// A view, spelt out down to the values that the table lists.
pub(super) type Key = SmallVec<[u64; 6]>;

impl<'s> Store<'s> {
    /// The keys of the views are still to be filled in.
    pub(super) fn new(
        model: &Model,
        table: &'s Table<'s>,
        states: &StateSet,
        shelf: Option<&'s Shelf>,
    ) -> Result<Self> {
        let places: FxHashMap<_, _> =
            states.columns.iter().map(|&it| it as usize).zip(0..).collect();
        let width = model.variables.len();
        let columns: Vec<_> = (0..width).filter_map(|it| places.get(&it).copied()).collect();
        let widths = [states.columns.len(), columns.len(), states.rows.width as usize];
        require(widths == [width; 3], "the states do not have the model's variables")?;
        let monitor = &model.spec.monitor;
        let survey = shelf.map(|shelf| Survey::of(shelf, monitor)).transpose()?.flatten();
        let mut rows = match (shelf, &survey) {
            (None, _) => Matrix::new(&states.rows, monitor)?,
            (Some(shelf), None) => Matrix::new(&shelf.all().map_err(unreadable)?, monitor)?,
            (_, Some(_)) => Matrix::new(&Rows { width: width as u32, ..Rows::default() }, monitor)?,
        };
        let depths = Depths::new(model, states)?;
        rows.rearrange(&columns);
        let numbers = |column: usize| {
            let mut last = None;
            let all = (0..rows.len() as u32).map(|row| rows.get(row, column));
            let mut numbers = FxHashSet::default();
            all.filter(|&number| last.replace(number) != Some(number))
                .for_each(|it| _ = numbers.insert(it));
            numbers
        };
        let stored: Vec<_> = match &survey {
            Some(survey) => columns.iter().map(|&column| survey.stored[column].clone()).collect(),
            None => (0..width).into_par_iter().map(numbers).collect(),
        };
        require(stored.iter().flatten().all(|&it| it < table.len()), "a value does not exist")?;

        let viewed = model.view.as_ref().map(|view| model.variables_of(&view.expr));
        let views = matches!(viewed, Some(None)).then(FxHashMap::default);
        let mut telling = viewed.flatten().unwrap_or_else(|| (0..width).collect());
        telling.sort_by_key(|&variable| stored[variable].len());
        if views.is_none() {
            rows = rows.index(Some(&telling), monitor)?;
        }
        let (layout, group) = (Layout::new(table, &stored), Machine::new(model).symmetry_group()?);
        Ok(Self { table, rows, survey, stored, layout, telling, group, views, depths })
    }

    /// Whether a row stands only for the state that it holds, at any level.
    #[inline]
    pub(super) fn is_literal(&self) -> bool {
        self.group.len() == 1 && self.depths.is_none()
    }

    /// The depths, if formulas may read them.
    pub(super) fn exact_depths(&self) -> Option<&Depths> {
        self.depths.as_ref().filter(|depths| depths.are_exact())
    }

    /// Gives a machine the level of a row, or that before the initial states.
    #[inline]
    pub(super) fn enter(&self, machine: &Machine, row: Option<u32>) {
        machine.level.set(self.depths.as_ref().and_then(|depths| depths.level(row)));
    }
}

/// One thread's access to the store.
pub(super) struct Finder<'f> {
    store: &'f Store<'f>,
    machine: &'f Machine<'f>,
    numbers: &'f Numbers<'f>,
    view: Option<Rc<Node>>,
    /// Recent images under the group, by the value's number and the permutation's index.
    images: Vec<Option<((u32, u32), u32)>>,
    /// As in the store, but a variable moves forward when it rules an image out.
    telling: Vec<usize>,
    /// The row that is looked for.
    cells: Vec<u32>,
    candidates: Vec<u32>,
}

impl<'f> Finder<'f> {
    pub(super) fn new(store: &'f Store, machine: &'f Machine, numbers: &'f Numbers) -> Self {
        let view = machine.model.view.as_ref().map(|view| machine.code(&view.expr));
        let images = vec![None; if store.group.len() > 1 { 1 << 16 } else { 0 }];
        Self {
            store,
            machine,
            numbers,
            view,
            images,
            telling: store.telling.clone(),
            cells: vec![0; store.rows.width()],
            candidates: Vec::new(),
        }
    }

    /// The row that stands for a state, which is initial or follows the row `from`.
    #[inline]
    pub(super) fn find(&mut self, state: &[u32], from: Option<u32>) -> Result<Option<u32>> {
        let store = self.store;
        for permutation in 0..store.group.len() {
            if let Some(row) = self.row_of(state, permutation)? {
                if let Some(depths) = &store.depths {
                    depths.arrive(from, row, || self.is_image(state, row))?;
                }
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    /// The images of a state in which each variable has a number that it has in some row, end to end.
    /// There must be no view.
    pub(super) fn images(&mut self, state: &[u32]) -> Result<&[u32]> {
        self.candidates.clear();
        for permutation in 0..self.store.group.len() {
            self.machine.heed()?;
            if self.may_be_stored(state, permutation)? {
                self.candidates.extend_from_slice(&self.cells);
            }
        }
        Ok(&self.candidates)
    }

    /// Two rows of one orbit could have different depths, and would both be counted.
    pub(super) fn require_alone(&mut self, state: &[u32], row: u32) -> Result<()> {
        (1..self.store.group.len()).try_for_each(|permutation| {
            let found = self.row_of(state, permutation)?;
            require(found.is_none_or(|found| found == row), "two states stand for one orbit")
        })
    }

    /// The row that has the view of this image of the state.
    #[inline]
    fn row_of(&mut self, state: &[u32], permutation: usize) -> Result<Option<u32>> {
        let Store { rows, views, .. } = self.store;
        self.machine.heed()?;
        if let Some(views) = views {
            let image = state.iter().map(|&number| self.image(number, permutation));
            let image = image.collect::<Result<Vec<_>>>()?;
            return Ok(views.get(&self.view_key(image)?).copied());
        }
        Ok(self.may_be_stored(state, permutation)?.then(|| rows.find(&self.cells)).flatten())
    }

    /// If so, `cells` has the variables of this image that tell states apart.
    #[inline]
    fn may_be_stored(&mut self, state: &[u32], permutation: usize) -> Result<bool> {
        let Store { stored, group, .. } = self.store;
        for place in 0..self.telling.len() {
            let variable = self.telling[place];
            let image = self.image(state[variable], permutation)?;
            if group.len() > 1 && !stored[variable].contains(&image) {
                self.telling.swap(place, place.saturating_sub(1));
                return Ok(false);
            }
            self.cells[variable] = image;
        }
        Ok(true)
    }

    /// Whether the row holds the state itself, or an image of it.
    fn is_image(&mut self, state: &[u32], row: u32) -> bool {
        let (store, machine) = (self.store, self.machine);
        (0..store.group.len()).take_while(|_| machine.heed().is_ok()).any(|permutation| {
            let others = (0..state.len()).filter(|variable| !store.telling.contains(variable));
            store.telling.iter().copied().chain(others).all(|variable| {
                let image = self.image(state[variable], permutation);
                image.is_ok_and(|image| image == store.rows.get(row, variable))
            })
        })
    }

    #[inline]
    fn image(&mut self, number: u32, permutation: usize) -> Result<u32> {
        if permutation == 0 {
            return Ok(number);
        }
        let key = (number, permutation as u32);
        let place = (number as usize * self.store.group.len() + permutation) % (1 << 16);
        if let Some((_, image)) = self.images[place].filter(|kept| kept.0 == key) {
            return Ok(image);
        }
        let image = self.permute(number, permutation)?;
        self.images[place] = Some((key, image));
        Ok(image)
    }

    #[inline(never)]
    fn permute(&mut self, number: u32, permutation: usize) -> Result<u32> {
        let (machine, numbers, by) = (self.machine, self.numbers, &self.store.group[permutation]);
        let mut of = |part: &Value| numbers.value(self.image(numbers.number(part), permutation)?);
        Ok(numbers.number(&machine.permute(&numbers.value(number)?, by, &mut of)?))
    }

    /// Equal for two states exactly when their views are.
    pub(super) fn view_key(&self, state: impl IntoIterator<Item = u32>) -> Result<Key> {
        let mut key = Key::new();
        if let Some(view) = &self.view {
            let state = state.into_iter().map(|number| self.numbers.value(number));
            let state = Slots::of(state.collect::<Result<Vec<_>>>()?);
            self.spell(&self.machine.eval(view, &Scope::root(), &World::state(&state))?, &mut key)?;
        }
        Ok(key)
    }

    /// Each word has a tag in its upper half.
    fn spell(&self, value: &Value, key: &mut Key) -> Result<()> {
        self.machine.heed()?;
        let word = |tag: u64, content: usize| tag << 32 | content as u64;
        match (Some(self.numbers.number(value)).filter(|&it| it < self.store.table.len()), value) {
            (Some(number), _) => key.push(word(0, number as usize)),
            (None, Value::Set(set)) => {
                key.push(word(1, set.len()));
                set.elements().iter().try_for_each(|element| self.spell(element, key))?;
            }
            (None, Value::Function(function)) => {
                key.push(word(2, function.results().len()));
                function
                    .pairs()
                    .flat_map(<[_; 2]>::from)
                    .try_for_each(|part| self.spell(part, key))?;
            }
            (None, Value::Integer(number)) => key.extend([word(3, 0), *number as u64]),
            (None, Value::Model(name)) => key.push(word(4, name.rank as usize)),
            (None, Value::String(text)) => {
                key.push(word(5, text.text.len()));
                key.extend(text.text.bytes().map(u64::from));
            }
            (None, Value::Boolean(_)) => unreachable!("every table has both Booleans"),
        }
        Ok(())
    }
}
