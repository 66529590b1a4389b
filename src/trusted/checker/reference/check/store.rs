//! Trusted. The stored states, and which of them stands for a given state.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::depths::Depths;
use super::matrix::Matrix;
use super::require;
use super::values::{Decoder, Table};
use crate::reference::code::Node;
use crate::reference::error::Result;
use crate::reference::scope::{Scope, Slots, World};
use crate::reference::symmetry::Permutation;
use crate::reference::{Machine, Value};
use format::model::StateSet;
use language::model::Model;

pub(super) struct Store<'s> {
    pub(super) table: &'s Table<'s>,
    /// The variable in each column, and the column of each variable.
    variables: Vec<usize>,
    columns: Vec<usize>,
    pub(super) rows: Matrix,
    group: Vec<Permutation>,
    /// The row of each view, by its key.
    pub(super) views: Option<FxHashMap<Key, u32>>,
    pub(super) depths: Option<Depths>,
}

/// A view, spelt out down to the values that the table lists.
pub(super) type Key = smallvec::SmallVec<[u64; 6]>;

impl<'s> Store<'s> {
    /// The keys of the views are still to be filled in.
    pub(super) fn new(model: &Model, table: &'s Table<'s>, states: &StateSet) -> Result<Self> {
        let variables: Vec<_> = states.columns.iter().map(|&variable| variable as usize).collect();
        let places: FxHashMap<_, _> = variables.iter().copied().zip(0..).collect();
        let column_of = |variable| places.get(&variable).copied();
        let columns: Vec<_> = (0..model.variables.len()).filter_map(column_of).collect();
        let widths = [variables.len(), columns.len(), states.rows.width as usize];
        require(
            widths == [model.variables.len(); 3],
            "the states do not have the model's variables",
        )?;
        let monitor = &model.spec.monitor;
        let (mut rows, depths) = (Matrix::new(&states.rows, monitor)?, Depths::new(model, states)?);
        let views = model.view.as_ref().map(|_| FxHashMap::default());
        // A view that has the level tells equal states apart.
        if views.is_none() || !depths.as_ref().is_some_and(Depths::are_exact) {
            rows = rows.index(monitor)?;
        }
        Ok(Self {
            table,
            variables,
            columns,
            rows,
            group: Machine::new(model).symmetry_group()?,
            views,
            depths,
        })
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
    view: Option<Rc<Node>>,
    decoder: Decoder<'f>,
    /// Recent images under the group, by the value's number and the permutation's index.
    images: Vec<Option<((u32, usize), Value)>>,
}

impl<'f> Finder<'f> {
    pub(super) fn new(store: &'f Store<'f>, machine: &'f Machine<'f>) -> Self {
        let view = machine.model.view.as_ref().map(|view| machine.code(&view.expr));
        let images = vec![None; if store.group.len() > 1 { 1 << 16 } else { 0 }];
        Self { store, machine, view, decoder: Decoder::new(store.table), images }
    }

    pub(super) fn state(&mut self, row: u32) -> Result<Slots> {
        self.machine.heed()?;
        let Store { columns, rows, .. } = self.store;
        let mut values = Vec::with_capacity(columns.len());
        for &column in columns {
            values.push(self.decoder.value(rows.get(row, column))?);
        }
        Ok(Slots::of(values))
    }

    /// Gives identities to those of a state's values that the table lists.
    pub(super) fn bookmark(&self, state: &Slots) {
        for slot in 0..self.store.variables.len() {
            state.inspect(slot, |value| self.store.table.number(value));
        }
    }

    /// The row that stands for a state, which is initial or follows the row `from`.
    pub(super) fn find(&mut self, state: &Slots, from: Option<u32>) -> Result<Option<u32>> {
        let store = self.store;
        let mut found = None;
        if store.views.is_none() {
            found = self.orbit(state).next();
        }
        for permutation in (0..store.group.len()).take_while(|_| store.views.is_some()) {
            found = self.row_of_view(state, permutation)?;
            if found.is_some() {
                break;
            }
        }
        if let (Some(depths), Some(row)) = (&store.depths, found) {
            depths.arrive(from, row, || store.views.is_none() || self.is_image(state, row))?;
        }
        Ok(found)
    }

    /// Two rows of one orbit could have different depths, and would both be counted.
    pub(super) fn require_alone(&mut self, state: &Slots, row: u32) -> Result<()> {
        let why = "two states stand for one orbit";
        if self.store.views.is_none() {
            return require(self.orbit(state).all(|found| found == row), why);
        }
        (1..self.store.group.len()).try_for_each(|permutation| {
            require(self.row_of_view(state, permutation)?.is_none_or(|found| found == row), why)
        })
    }

    fn row_of_view(&mut self, state: &Slots, permutation: usize) -> Result<Option<u32>> {
        self.machine.heed()?;
        let image = (permutation > 0)
            .then(|| Slots::of(state.to_vec().iter().map(|value| self.image(value, permutation))));
        let key = self.view_key(image.as_ref().unwrap_or(state))?;
        Ok(self.store.views.as_ref().and_then(|views| views.get(&key)).copied())
    }

    /// Whether the row holds the state itself, or an image of it.
    fn is_image(&mut self, state: &Slots, row: u32) -> bool {
        let Store { table, variables, rows, group, .. } = self.store;
        let machine = self.machine;
        (0..group.len()).take_while(|_| machine.heed().is_ok()).any(|permutation| {
            variables.iter().enumerate().all(|(column, &variable)| {
                let number =
                    state.inspect(variable, |it| table.number(&self.image(it, permutation)));
                number == Some(Some(rows.get(row, column)))
            })
        })
    }

    /// The rows that hold the state itself, or an image of it.
    fn orbit(&mut self, state: &Slots) -> impl Iterator<Item = u32> {
        let Store { table, variables, rows, group, .. } = self.store;
        let machine = self.machine;
        (0..group.len()).take_while(|_| machine.heed().is_ok()).filter_map(move |permutation| {
            rows.find(|column| {
                state.inspect(variables[column], |value| match permutation {
                    0 => table.number(value),
                    _ => table.number(&self.image(value, permutation)),
                })?
            })
        })
    }

    fn image(&mut self, value: &Value, permutation: usize) -> Value {
        if permutation == 0 {
            return value.clone();
        }
        let (machine, Store { table, group, .. }) = (self.machine, self.store);
        let is_compound = matches!(value, Value::Set(_) | Value::Function(_));
        let key =
            is_compound.then(|| table.number(value)).flatten().map(|number| (number, permutation));
        let place = key.map_or(0, |(number, _)| {
            (number as usize * group.len() + permutation) % self.images.len()
        });
        if let Some((kept, image)) = &self.images[place]
            && Some(*kept) == key
        {
            return image.clone();
        }
        let image =
            machine.permute(value, &group[permutation], &mut |part| self.image(part, permutation));
        if let Some(key) = key {
            self.images[place] = Some((key, image.clone()));
        }
        image
    }

    /// Equal for two states exactly when their views are.
    pub(super) fn view_key(&self, state: &Slots) -> Result<Key> {
        let mut key = Key::new();
        if let Some(view) = &self.view {
            self.spell(&self.machine.eval(view, &Scope::root(), &World::state(state))?, &mut key)?;
        }
        Ok(key)
    }

    /// Each word has a tag in its upper half.
    fn spell(&self, value: &Value, key: &mut Key) -> Result<()> {
        self.machine.heed()?;
        let word = |tag: u64, content: usize| tag << 32 | content as u64;
        match (self.store.table.number(value), value) {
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
