//! Trusted. Checks that a set of states holds every initial state, is closed under steps, and that
//! each state and each step passes.

use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::depths::Depths;
use super::ranks::{EdgeChecker, Products};
use super::store::{Finder, Key, Store};
use super::values::Table;
use super::{require, show, unfounded};
use crate::reference::code::Node;
use crate::reference::error::Result;
use crate::reference::scope::{Slots, World};
use crate::reference::{Machine, mixed};
use format::Shard;
use format::model::StateSet;
use language::Progress;
use language::expr::Level;
use language::model::{Behavior, Formula, Model};

/// Unit 0 of the work is the initial states; each later one is this many rows.
const UNIT_ROWS: usize = 64;

/// Each of `impossible` must be false of every state, or of every step within the constraints.
pub(crate) fn check_states(
    model: &Model,
    behavior: &Behavior,
    table: &Table,
    states: &StateSet,
    impossible: &[Formula],
    mut shard: Shard,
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
        let keys = share_out(model, units, |machine, units| {
            view_keys(&store, machine, &mut units.map(rows))
        })?;

        let views = rustc_hash::FxHashMap::from_iter(keys.into_iter().flatten());
        require(views.len() == count, "two states have the same view")?;
        store.views = Some(views);
    }
    let total = (0..units).filter(|&unit| shard.owns(unit)).map(|unit| rows(unit).len()).sum();
    let done = AtomicUsize::new(0);
    let (no_states, no_steps): (Vec<_>, Vec<_>) =
        impossible.iter().cloned().partition(|formula| formula.expr.level < Level::Action);
    share_out(model, units, |machine, units| {
        let mut worker = Worker::new(machine, behavior, &store, &products, [&no_states, &no_steps]);
        units.filter(|&unit| shard.owns(unit)).try_for_each(|unit| {
            let done = done.fetch_add(rows(unit).len(), Relaxed);
            model.spec.monitor.report(Progress::RecheckingStates { done, total });
            match unit {
                0 => worker.check_initial_states(),
                _ => rows(unit).try_for_each(|row| worker.check_row(row)),
            }
        })
    })?;
    store.depths.as_ref().map_or(Ok(()), Depths::require_reached)
}

/// Runs `work` on every thread, each taking units in turn. The error is that of the earliest unit,
/// and so is the mixture of kinds that is noted.
fn share_out<T: Send>(
    model: &Model,
    units: usize,
    work: impl Fn(&Machine, &mut dyn Iterator<Item = usize>) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let mut results = rayon::broadcast(|_| {
        let (mut last, mut mixed_at) = (0, None);
        let mut own = std::iter::from_fn(|| {
            mixed_at = mixed_at.or(mixed::was_met().then_some(last));
            last = next.fetch_add(1, Relaxed);
            (last < units).then_some(last)
        });
        let (result, mixture) = mixed::watch(|| work(&Machine::new(model), &mut own));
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
    store: &Store,
    machine: &Machine,
    rows: &mut dyn Iterator<Item = Range<u32>>,
) -> Result<Vec<(Key, u32)>> {
    let mut finder = Finder::new(store, machine);
    let key = |row| {
        store.enter(machine, Some(row));
        finder.state(row).and_then(|state| Ok((finder.view_key(&state)?, row)))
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
        let step =
            world.next.map_or(String::new(), |next| format!(" on the step to {}", show(next)));
        Err(unfounded(format!("`{name}` is false in {}{step}", show(world.now))))
    }

    #[inline]
    fn forbid(&self, world: &World) -> Result<()> {
        for (Formula { name, .. }, code) in &self.1 {
            if self.0.holds(code, world)? {
                return Err(unfounded(format!("`{name}` has a witness in {}", show(world.now))));
            }
        }
        Ok(())
    }
}

struct Worker<'w> {
    machine: &'w Machine<'w>,
    behavior: &'w Behavior,
    next: Rc<Node>,
    products: &'w Products,
    store: &'w Store<'w>,
    finder: Finder<'w>,
    edges: EdgeChecker<'w>,
    invariants: Checks<'w>,
    step_properties: Checks<'w>,
    constraints: Checks<'w>,
    action_constraints: Checks<'w>,
    impossible_states: Checks<'w>,
    impossible_steps: Checks<'w>,
}

impl<'w> Worker<'w> {
    fn new(
        machine: &'w Machine<'w>,
        behavior: &'w Behavior,
        store: &'w Store<'w>,
        products: &'w Products,
        [impossible_states, impossible_steps]: [&'w [Formula]; 2],
    ) -> Self {
        let model = machine.model;
        Self {
            machine,
            behavior,
            next: machine.code(&behavior.next),
            products,
            store,
            finder: Finder::new(store, machine),
            edges: EdgeChecker::new(products, machine),
            invariants: Checks::new(machine, &model.invariants),
            step_properties: Checks::new(machine, &model.step_properties),
            constraints: Checks::new(machine, &model.constraints),
            action_constraints: Checks::new(machine, &model.action_constraints),
            impossible_states: Checks::new(machine, impossible_states),
            impossible_steps: Checks::new(machine, impossible_steps),
        }
    }

    fn check_initial_states(&mut self) -> Result<()> {
        let machine = self.machine;
        let properties = Checks::new(machine, &machine.model.initial_properties);
        self.store.enter(machine, None);
        machine.each_initial(&machine.code(&self.behavior.init), &mut |state| {
            machine.at_next_level(true, || {
                let world = World::state(state);
                properties.require(&world)?;
                if self.constraints.first_false(&world)?.is_some() {
                    return self.invariants.require(&world);
                }
                let missing = || unfounded(format!("the initial state {} is missing", show(state)));
                self.products.check_initial(self.finder.find(state, None)?.ok_or_else(missing)?)
            })
        })
    }

    fn check_row(&mut self, row: u32) -> Result<()> {
        let (machine, state) = (self.machine, &self.finder.state(row)?);
        self.store.enter(machine, Some(row));
        let depths = self.store.exact_depths();
        if depths.is_some() {
            self.finder.require_alone(state, row)?;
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
        let mut is_stuck = true;
        machine.each_successor(&self.next, state, &mut |next| {
            is_stuck = false;
            self.finder.bookmark(next);
            let (step, after) = (World::step(state, next), World::state(next));
            self.step_properties.require(&step)?;
            if machine.at_next_level(true, || self.constraints.first_false(&after))?.is_some()
                || self.action_constraints.first_false(&step)?.is_some()
            {
                return machine.at_next_level(true, || self.invariants.require(&after));
            }
            self.impossible_steps.forbid(&step)?;
            let missing =
                || unfounded(format!("{}, a successor of {}, is missing", show(next), show(state)));
            let found = machine.at_next_level(true, || self.finder.find(next, Some(row)))?;
            check_edge(found.ok_or_else(missing)?, next)
        })?;
        if is_stuck && machine.model.check_deadlock {
            return Err(unfounded(format!("{} has no successor", show(state))));
        }
        Ok(())
    }
}
