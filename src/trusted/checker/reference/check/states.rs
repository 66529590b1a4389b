//! Trusted. Checks that a set of states holds every initial state, is closed under steps, and that
//! each state and each step passes.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::depths::Depths;
use super::ledger::Ledger;
use super::matrix::Batch;
use super::numbers::Numbers;
use super::ranks::{EdgeChecker, Products};
use super::sharing::share_out;
use super::steps::Stepper;
use super::store::{Finder, Key, Store};
use super::survey::unreadable;
use super::values::Table;
use super::{require, show, unfounded};
use crate::Method;
use crate::reference::code::Node;
use crate::reference::error::{Error, Result, heed};
use crate::reference::memory::Memory;
use crate::reference::scope::{Slots, World};
use crate::reference::{Machine, mixed};
use format::model::{Browser, CHUNK_ROWS, Shelf, StateSet};
use format::{Passed, Shard};
use language::Progress;
use language::expr::Level;
use language::model::{Behavior, Formula, Model};

/// Unit 0 of the work is the initial states, which the threads share. Each later one is this many rows.
const UNIT_ROWS: usize = 64;
/// With fewer rows than this, one thread lists all the initial states.
const SHARED_FROM: usize = 256;

/// Each of `impossible` must be false of every state, or of every step within the constraints.
/// A `shelf` has the rows in place of `states`.
pub(crate) fn check_states(
    model: &Model,
    behavior: &Behavior,
    table: &Table,
    states: &StateSet,
    shelf: Option<&Shelf>,
    impossible: &[Formula],
    Method { mut shard, recalls, room, mut tracker }: Method,
) -> Result<()> {
    if shard == Shard::NOTHING {
        return Ok(());
    }
    let mut store = Store::new(model, table, states, shelf)?;
    let products = Products::new(model, states)?;
    let count = states.rows.count as usize;
    let units = 1 + count.div_ceil(UNIT_ROWS);
    let rows = |unit: usize| unit.saturating_sub(1) * UNIT_ROWS..count.min(unit * UNIT_ROWS);

    if store.depths.is_some() {
        // Any row may be the one that reaches another, so the work cannot be divided.
        if !shard.owns(0) {
            return Ok(());
        }
        (shard, tracker) = (Shard::WHOLE, None);
    }
    if store.views.is_some() {
        let keys = |units: &mut dyn Iterator<Item = _>| view_keys(model, &store, units.map(rows));
        let keys = share_out(0..units, |_| false, keys)?.0;
        let views = rustc_hash::FxHashMap::from_iter(keys.into_iter().flatten());
        require(views.len() == count, "two states have the same view")?;
        store.views = Some(views);
    }
    let mut passed = tracker.map(|tracker| tracker.earlier()).unwrap_or_default();
    model.run.took_boolean.fetch_or(passed.took_boolean, Relaxed);
    let owned = |end| (0..end).filter(|&unit| shard.owns(unit)).map(|unit| rows(unit).len()).sum();
    let (done, total) = (AtomicUsize::new(owned(passed.units.min(units))), owned(units));
    let (no_states, no_steps): (Vec<_>, Vec<_>) =
        impossible.iter().cloned().partition(|formula| formula.expr.level < Level::Action);
    let threads = rayon::current_num_threads();
    // Unit 0 is this many tasks, and each other unit is one.
    let shares = if count < SHARED_FROM { 1 } else { threads.min(16) };
    let work = |tasks: &mut dyn Iterator<Item = usize>| {
        let machine =
            &Machine::with_memory(model, Memory::new(model, table, &store.layout, recalls));
        let next = machine.code(&behavior.next);
        let mut worker = Worker::new(machine, &next, &store, &products, [&no_states, &no_steps]);
        let share = room / 2 / threads as u64;
        worker.ledger = store.survey.as_ref().map(|it| Ledger::new(it, &states.columns, share));
        let mut open = store.survey.as_ref().map(|it| OpenChunk::new(it.shelf.browse()));
        let units = tasks.map(|task| (task, task.saturating_sub(shares - 1)));
        units.filter(|&(_, unit)| shard.owns(unit)).try_for_each(|(task, unit)| {
            let done = done.fetch_add(rows(unit).len(), Relaxed);
            model.spec.monitor.report(Progress::RecheckingStates { done, total });
            if unit == 0 {
                machine.share.set((task as u64, shares as u64));
                return worker.check_initial_states(behavior);
            }
            rows(unit).try_for_each(|row| {
                worker.states.clear();
                match &mut open {
                    Some(open) => open.read(row, &states.columns, &mut worker.states)?,
                    None => worker.states.extend(store.rows.row(row as u32)),
                }
                // Only depths and ranks need the number, and their rows are held.
                worker.check_row(row as u32)
            })
        })?;
        worker.settle()
    };
    while passed.units < units {
        let first = if passed.units == 0 { 0 } else { passed.units + shares - 1 };
        let pauses = |next| next >= shares && next > first && tracker.is_some_and(|it| it.is_due());
        let (_, reached) = share_out(first..units + shares - 1, pauses, work)?;
        heed(&model.spec.monitor)?;
        passed = Passed {
            units: reached - (shares - 1),
            mixed_kinds: passed.mixed_kinds || mixed::was_met(),
            took_boolean: model.run.took_boolean.load(Relaxed),
        };
        tracker.inspect(|tracker| tracker.save(passed));
    }
    store.depths.as_ref().map_or(Ok(()), Depths::require_reached)
}

/// The chunk of a shelf that a thread has read last.
struct OpenChunk<'o> {
    browser: Browser<'o>,
    index: Option<usize>,
    cells: Vec<u32>,
}

impl<'o> OpenChunk<'o> {
    fn new(browser: Browser<'o>) -> Self {
        Self { browser, index: None, cells: Vec::new() }
    }

    /// `columns` has the variable of each.
    fn read(&mut self, row: usize, columns: &[u32], state: &mut Vec<u32>) -> Result<()> {
        if self.index != Some(row / CHUNK_ROWS) {
            self.cells = self.browser.rows(row / CHUNK_ROWS).map_err(unreadable)?;
            self.index = Some(row / CHUNK_ROWS);
        }
        state.resize(columns.len(), 0);
        let cells = &self.cells[row % CHUNK_ROWS * columns.len()..];
        columns.iter().zip(cells).for_each(|(&variable, &cell)| state[variable as usize] = cell);
        Ok(())
    }
}

fn view_keys(
    model: &Model,
    store: &Store,
    rows: impl Iterator<Item = Range<usize>>,
) -> Result<Vec<(Key, u32)>> {
    let (machine, numbers) = (&Machine::new(model), &Numbers::new(model, store.table));
    let finder = Finder::new(store, machine, numbers);
    let key = |row| {
        if numbers.own() > 1 << 16 {
            numbers.restart();
        }
        store.enter(machine, Some(row));
        Ok((finder.view_key(store.rows.row(row))?, row))
    };
    rows.flatten().map(|row| row as u32).map(key).collect()
}

/// Formulas that are checked together.
struct Checks<'c>(&'c Machine<'c>, Vec<(&'c Formula, Rc<Node>)>);

impl<'c> Checks<'c> {
    fn new(machine: &'c Machine<'c>, formulas: &'c [Formula]) -> Self {
        Self(
            machine,
            formulas.iter().map(|formula| (formula, machine.code(&formula.expr))).collect(),
        )
    }

    #[inline]
    fn first_false(&self, world: &World) -> Result<Option<&Formula>> {
        for (formula, code) in &self.1 {
            if !self.0.holds(code, world)? {
                return Ok(Some(formula));
            }
        }
        Ok(None)
    }

    #[inline]
    fn require(&self, world: &World) -> Result<()> {
        let Some(Formula { name, .. }) = self.first_false(world)? else { return Ok(()) };
        let step = world
            .next
            .map_or(String::new(), |next| format!(" on the step to {}", show(self.0, next)));
        Err(unfounded(format!("`{name}` is false in {}{step}", show(self.0, world.now))))
    }

    #[inline]
    fn forbid(&self, world: &World) -> Result<()> {
        for (Formula { name, .. }, code) in &self.1 {
            if self.0.holds(code, world)? {
                return Err(unfounded(format!(
                    "`{name}` has a witness in {}",
                    show(self.0, world.now)
                )));
            }
        }
        Ok(())
    }
}

struct Worker<'w> {
    machine: &'w Machine<'w>,
    memory: &'w Memory<'w>,
    products: &'w Products,
    store: &'w Store<'w>,
    stepper: Stepper<'w>,
    batch: Batch,
    finder: Finder<'w>,
    /// Present if the rows are not held, and so cannot be looked up.
    ledger: Option<Ledger<'w>>,
    edges: EdgeChecker<'w>,
    invariants: Checks<'w>,
    step_properties: Checks<'w>,
    constraints: Checks<'w>,
    action_constraints: Checks<'w>,
    impossible_states: Checks<'w>,
    impossible_steps: Checks<'w>,
    /// The two states in the memory.
    now: Slots,
    next: Slots,
    /// The variables of the current state, and then those of each successor.
    states: Vec<u32>,
    /// Those of the successors that are still to be put in the ledger.
    owed: Vec<u32>,
}

impl<'w> Worker<'w> {
    fn new(
        machine: &'w Machine<'w>,
        next: &'w Node,
        store: &'w Store<'w>,
        products: &'w Products,
        [impossible_states, impossible_steps]: [&'w [Formula]; 2],
    ) -> Self {
        let (model, memory) = (machine.model, &machine.memory);
        Self {
            machine,
            memory,
            products,
            store,
            stepper: Stepper::new(machine, memory, next),
            batch: Batch::default(),
            finder: Finder::new(store, machine, &memory.numbers),
            ledger: None,
            edges: EdgeChecker::new(products, machine),
            invariants: Checks::new(machine, &model.invariants),
            step_properties: Checks::new(machine, &model.step_properties),
            constraints: Checks::new(machine, &model.constraints),
            action_constraints: Checks::new(machine, &model.action_constraints),
            impossible_states: Checks::new(machine, impossible_states),
            impossible_steps: Checks::new(machine, impossible_steps),
            now: memory.slots(Memory::NOW),
            next: memory.slots(memory.next()),
            states: Vec::new(),
            owed: Vec::new(),
        }
    }

    #[inline]
    fn make_room(&mut self) {
        if self.memory.measure() {
            self.memory.clear();
            self.stepper.forget();
            self.finder = Finder::new(self.store, self.machine, &self.memory.numbers);
        }
    }

    /// Requires every state that has been owed to be stored.
    fn settle(&mut self) -> Result<()> {
        let Some(ledger) = &mut self.ledger else { return Ok(()) };
        let Some(state) = ledger.settle(&self.machine.model.spec.monitor)? else { return Ok(()) };
        Err(self.missing(&state))
    }

    /// Requires the state to be stored, by the time of the next `settle`.
    #[inline]
    fn owe(&mut self, state: &[u32]) -> Result<()> {
        let ledger = self.ledger.as_mut().expect("the rows are not held");
        let images = if self.store.is_literal() { state } else { self.finder.images(state)? };
        if !ledger.owe(images) {
            return Err(self.missing(state));
        }
        if ledger.is_full() { self.settle() } else { Ok(()) }
    }

    #[cold]
    fn missing(&self, state: &[u32]) -> Error {
        let values = state.iter().map(|&number| self.memory.numbers.value(number));
        values.collect::<Result<Vec<_>>>().map_or_else(std::convert::identity, |values| {
            let state = show(self.machine, &Slots::of(values));
            unfounded(format!("{state}, an initial state or a successor, is missing"))
        })
    }

    fn check_initial_states(&mut self, behavior: &Behavior) -> Result<()> {
        let (machine, numbers) = (self.machine, &self.memory.numbers);
        let properties = Checks::new(machine, &machine.model.initial_properties);
        self.store.enter(machine, None);
        machine.each_initial(&machine.code(&behavior.init), &mut |state| {
            machine.at_next_level(true, || {
                self.make_room();
                let world = World::state(state);
                properties.require(&world)?;
                if self.constraints.first_false(&world)?.is_some() {
                    return self.invariants.require(&world);
                }
                let own = Vec::from_iter(state.to_vec().iter().map(|value| numbers.number(value)));
                if self.ledger.is_some() {
                    return self.owe(&own);
                }
                let missing =
                    || unfounded(format!("the initial state {} is missing", show(machine, state)));
                self.products.check_initial(self.finder.find(&own, None)?.ok_or_else(missing)?)
            })
        })
    }

    /// `states` must hold the row, and nothing else.
    fn check_row(&mut self, row: u32) -> Result<()> {
        self.owed.clear();
        self.check_steps(row)?;
        let owed = std::mem::take(&mut self.owed);
        owed.chunks_exact(self.store.layout.variables.max(1)).try_for_each(|it| self.owe(it))?;
        self.owed = owed;
        Ok(())
    }

    fn check_steps(&mut self, row: u32) -> Result<()> {
        self.make_room();
        self.now.forget();
        let Self { machine, memory, store, .. } = *self;
        let (width, state, states) = (self.states.len(), &self.now, &mut self.states);
        machine.heed()?;
        require(memory.load(Memory::NOW, states), "a state does not have the stored shape")?;
        store.enter(machine, Some(row));
        let depths = store.exact_depths();
        if depths.is_some() {
            self.finder.require_alone(states, row)?;
        }
        // As in TLC, only a liveness property sees the queue with the successors in it.
        let queue = depths.and_then(|depths| depths.queue(row));
        let mut check_edge = |to, next: &Slots| {
            machine.set_queue(queue);
            self.edges.check(row, state, to, next).map(|()| machine.set_queue(None))
        };
        self.invariants.require(&World::state(state))?;
        self.impossible_states.forbid(&World::state(state))?;
        check_edge(row, state)?;
        let count = self.stepper.successors(state, states)?;
        if count == 0 && machine.model.check_deadlock {
            return Err(unfounded(format!("{} has no successor", show(machine, state))));
        }
        let successors = (1..=count).map(|index| &states[index * width..][..width]);
        // Where every row is within the constraints, so is a successor that is found.
        let is_held = self.ledger.is_none();
        if store.is_literal() && is_held {
            store.rows.find_all(&states[width..], &mut self.batch);
        }
        if store.is_literal() {
            self.constraints.require(&World::state(state))?;
        }
        let reads_steps = self.products.has_cases()
            || [&self.step_properties, &self.action_constraints, &self.impossible_steps]
                .iter()
                .any(|checks| !checks.1.is_empty());
        let is_free = !reads_steps && self.constraints.1.is_empty();
        if is_free && !is_held {
            self.owed.extend_from_slice(&states[width..]);
            return Ok(());
        }
        let is_early = is_held && (store.is_literal() || is_free);
        for (index, successor) in successors.enumerate() {
            let mut find =
                || machine.at_next_level(true, || self.finder.find(successor, Some(row)));
            let found = match self.batch.rows.get(index) {
                Some(&found) => found,
                None => is_early.then(&mut find).transpose()?.flatten(),
            };
            if found.is_some() && !reads_steps {
                continue;
            }
            self.next.forget();
            let decode = || {
                let values = successor.iter().map(|&number| memory.numbers.value(number));
                values.collect::<Result<Vec<_>>>().map(Slots::of)
            };
            let decoded = (!memory.load(memory.next(), successor)).then(decode).transpose()?;
            let next = decoded.as_ref().unwrap_or(&self.next);
            let (step, after) = (World::step(state, next), World::state(next));
            self.step_properties.require(&step)?;
            let outside = || machine.at_next_level(true, || self.constraints.first_false(&after));
            if (found.is_none() && outside()?.is_some())
                || self.action_constraints.first_false(&step)?.is_some()
            {
                machine.at_next_level(true, || self.invariants.require(&after))?;
                continue;
            }
            self.impossible_steps.forbid(&step)?;
            if !is_held {
                self.owed.extend_from_slice(successor);
                continue;
            }
            let Some(to) = (if is_early { found } else { find()? }) else {
                let (next, state) = (show(machine, next), show(machine, state));
                return Err(unfounded(format!("{next}, a successor of {state}, is missing")));
            };
            check_edge(to, next)?;
        }
        Ok(())
    }
}
