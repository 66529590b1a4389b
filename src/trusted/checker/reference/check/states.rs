//! Trusted. Checks that a set of states holds every initial state, is closed under steps, and that
//! each state and each step passes.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::depths::Depths;
use super::matrix::Batch;
use super::numbers::Numbers;
use super::ranks::{EdgeChecker, Products};
use super::steps::Stepper;
use super::store::{Finder, Key, Store};
use super::values::Table;
use super::{require, show, unfounded};
use crate::reference::code::Node;
use crate::reference::error::Result;
use crate::reference::memory::Memory;
use crate::reference::scope::{Slots, World};
use crate::reference::{Machine, mixed};
use format::Shard;
use format::model::StateSet;
use language::Progress;
use language::expr::Level;
use language::model::{Behavior, Formula, Model};

/// Unit 0 of the work is the initial states, which the threads share. Each later one is this many rows.
const UNIT_ROWS: usize = 64;
/// With fewer rows than this, one thread lists all the initial states.
const SHARED_FROM: usize = 256;

/// Each of `impossible` must be false of every state, or of every step within the constraints.
pub(crate) fn check_states(
    model: &Model,
    behavior: &Behavior,
    table: &Table,
    states: &StateSet,
    impossible: &[Formula],
    mut shard: Shard,
    recalls: bool,
) -> Result<()> {
    let mut store = Store::new(model, table, states)?;
    let products = Products::new(model, states)?;
    let count = store.rows.len();
    let units = 1 + count.div_ceil(UNIT_ROWS);
    let rows = |unit: usize| {
        (unit.saturating_sub(1) * UNIT_ROWS) as u32..count.min(unit * UNIT_ROWS) as u32
    };

    if store.depths.is_some() {
        // Any row may be the one that reaches another, so the work cannot be shared out.
        if !shard.owns(0) {
            return Ok(());
        }
        shard = Shard::WHOLE;
    }
    if store.views.is_some() {
        let keys = share_out(units, |units| view_keys(model, &store, &mut units.map(rows)))?;
        let views = rustc_hash::FxHashMap::from_iter(keys.into_iter().flatten());
        require(views.len() == count, "two states have the same view")?;
        store.views = Some(views);
    }
    let total = (0..units).filter(|&unit| shard.owns(unit)).map(|unit| rows(unit).len()).sum();
    let done = AtomicUsize::new(0);
    let (no_states, no_steps): (Vec<_>, Vec<_>) =
        impossible.iter().cloned().partition(|formula| formula.expr.level < Level::Action);
    let shares = if count < SHARED_FROM { 1 } else { rayon::current_num_threads().min(16) };
    share_out(shares - 1 + units, |tasks| {
        let machine =
            &Machine::with_memory(model, Memory::new(model, table, &store.layout, recalls));
        let next = machine.code(&behavior.next);
        let mut worker = Worker::new(machine, &next, &store, &products, [&no_states, &no_steps]);
        let units = tasks.map(|task| (task, task.saturating_sub(shares - 1)));
        units.filter(|&(_, unit)| shard.owns(unit)).try_for_each(|(task, unit)| {
            let done = done.fetch_add(rows(unit).len(), Relaxed);
            model.spec.monitor.report(Progress::RecheckingStates { done, total });
            if unit > 0 {
                return rows(unit).try_for_each(|row| worker.check_row(row));
            }
            machine.share.set((task as u64, shares as u64));
            worker.check_initial_states(behavior)
        })
    })?;
    store.depths.as_ref().map_or(Ok(()), Depths::require_reached)
}

/// Runs `work` on every thread, each taking units in turn. The error is that of the earliest unit,
/// and so is the mixture of kinds that is noted.
fn share_out<T: Send>(
    units: usize,
    work: impl Fn(&mut dyn Iterator<Item = usize>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let mut results = rayon::broadcast(|_| {
        let (mut last, mut mixed_at) = (0, None);
        let mut own = std::iter::from_fn(|| {
            mixed_at = mixed_at.or(mixed::was_met().then_some(last));
            last = next.fetch_add(1, Relaxed);
            (last < units).then_some(last)
        });
        let (result, mixture) = mixed::watch(|| work(&mut own));
        next.fetch_max(units, Relaxed);
        (last, result, mixture.map(|mixture| (mixed_at.unwrap_or(last), mixture)))
    });
    let mixtures = results.iter_mut().filter_map(|(.., mixture)| mixture.take());
    if let Some((_, first)) = mixtures.min_by_key(|&(unit, _)| unit) {
        first.note();
    }
    results.sort_by_key(|&(last, ..)| last);
    results.into_iter().map(|(_, result, _)| result).collect()
}

fn view_keys(
    model: &Model,
    store: &Store,
    rows: &mut dyn Iterator<Item = Range<u32>>,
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
    rows.flatten().map(key).collect()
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
                let missing =
                    || unfounded(format!("the initial state {} is missing", show(machine, state)));
                self.products.check_initial(self.finder.find(&own, None)?.ok_or_else(missing)?)
            })
        })
    }

    fn check_row(&mut self, row: u32) -> Result<()> {
        self.make_room();
        self.states.clear();
        self.states.extend(self.store.rows.row(row));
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
        if store.is_literal() {
            store.rows.find_all(&states[width..], &mut self.batch);
            self.constraints.require(&World::state(state))?;
        }
        let reads_steps = self.products.has_cases()
            || [&self.step_properties, &self.action_constraints, &self.impossible_steps]
                .iter()
                .any(|checks| !checks.1.is_empty());
        for (index, successor) in successors.enumerate() {
            let mut find =
                || machine.at_next_level(true, || self.finder.find(successor, Some(row)));
            let is_early = store.is_literal() || (!reads_steps && self.constraints.1.is_empty());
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
            let Some(to) = (if is_early { found } else { find()? }) else {
                let (next, state) = (show(machine, next), show(machine, state));
                return Err(unfounded(format!("{next}, a successor of {state}, is missing")));
            };
            check_edge(to, next)?;
        }
        Ok(())
    }
}
