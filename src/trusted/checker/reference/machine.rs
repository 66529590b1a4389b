//! Trusted. One thread's evaluator for a model.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::action::Solver;
use super::check::{Layout, Table};
use super::code::Node;
use super::error::{Cause, Error, Result};
use super::memory::Memory;
use super::oracle::{Census, Oracle};
use super::scope::{Purpose, Scope, Slots, World};
use super::value::Value;
use language::expr::{self, Expr};
use language::model::{Formula, Model};
use language::spec::{DefinitionId, SymbolId};

/// The values of the variables, in the order of `Model::variables`.
pub type State = Vec<Value>;

/// How much stack evaluation may take. The thread must have a good deal more.
const STACK_BYTES: usize = 96 << 20;

pub struct Machine<'m> {
    pub model: &'m Model,
    pub(super) model_values: Vec<Value>,
    pub(super) bodies: Vec<OnceCell<Node>>,
    pub(super) compiling: RefCell<FxHashSet<DefinitionId>>,
    /// Holding the expression keeps its address from being used again.
    compiled: RefCell<FxHashMap<*const expr::Node, (Expr, Rc<Node>)>>,
    /// Their slots follow those of the variables.
    shadows: RefCell<Vec<SymbolId>>,
    pub(super) memory: Memory<'m>,
    pub(super) nowhere: Slots,
    /// The part of the initial states that it lists, and how many parts there are.
    pub(super) share: Cell<(u64, u64)>,
    /// Names the present content of every state that is being built.
    pub(super) version: Cell<u64>,
    pub(super) versions: Cell<u64>,
    /// Counts the reads whose result depends on `version`.
    pub(super) volatile_reads: Cell<u64>,
    /// The largest set that may be generated.
    pub(super) budget: Cell<u64>,
    /// What evaluation may yet spend: a unit for each operator, call and element.
    pub(super) fuel: Cell<i64>,
    stack_base: usize,
    pub(super) printer: Cell<Option<fn(std::fmt::Arguments)>>,
    pub(super) oracle: Option<Oracle>,
    pub(super) level: Cell<Option<u64>>,
    pub(super) queue: Cell<Option<u64>>,
    pub(super) census: Cell<Option<Census>>,
}

impl<'m> Machine<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self::with_memory(model, Memory::new(model, Table::empty(), Layout::NONE, true))
    }

    pub(super) fn with_memory(model: &'m Model, memory: Memory<'m>) -> Self {
        let model_values = 0..model.model_values.len() as u32;
        Self {
            model,
            model_values: model_values.map(|index| Value::model_value(model, index)).collect(),
            bodies: model.spec.definitions.iter().map(|_| OnceCell::new()).collect(),
            compiling: RefCell::default(),
            compiled: RefCell::default(),
            shadows: RefCell::default(),
            memory,
            nowhere: Slots::of([]),
            share: Cell::new((0, 1)),
            version: Cell::new(0),
            versions: Cell::new(0),
            volatile_reads: Cell::new(0),
            budget: Cell::new(u64::MAX),
            fuel: Cell::new(i64::MAX),
            stack_base: stack_position(),
            printer: Cell::new(None),
            oracle: None,
            level: Cell::new(None),
            queue: Cell::new(None),
            census: Cell::new(None),
        }
    }

    /// Gives `printer` each line that `Print` makes.
    pub fn printing(self, printer: fn(std::fmt::Arguments)) -> Self {
        Self { printer: Cell::new(Some(printer)), ..self }
    }

    /// For a second evaluation: `work` prints and writes nothing, and leaves the registers as they are.
    pub fn aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let registers = self.oracle.as_ref().map(|oracle| &oracle.registers);
        let (printer, before) = (self.printer.take(), registers.cloned());
        let result = work();
        self.printer.set(printer);
        registers.zip(before).inspect(|(registers, before)| registers.swap(before));
        result
    }

    /// Makes it an error to list a larger set.
    pub fn listing_at_most(self, size: u64) -> Self {
        Self { budget: Cell::new(size), ..self }
    }

    /// Makes all evaluation fail, as if cancelled, once it has done about that many operations.
    pub fn with_fuel(self, fuel: u64) -> Self {
        Self { fuel: Cell::new(fuel.try_into().unwrap_or(i64::MAX)), ..self }
    }

    /// Counts work. The next loop or call fails if there was not enough fuel for it.
    #[inline(always)]
    pub(super) fn burn(&self, units: u64) {
        self.fuel.set(self.fuel.get() - units as i64);
    }

    /// Counts the work of building a value out of parts that were at hand.
    pub(super) fn built(&self, value: Value) -> Value {
        self.burn(match &value {
            Value::Set(set) => set.len(),
            Value::Function(function) => function.domain().len(),
            Value::String(word) => word.text.len(),
            _ => 0,
        } as u64);
        value
    }

    /// Counts work, and fails once the fuel is spent or the work is cancelled.
    #[inline]
    pub fn spend(&self, units: u64) -> Result<()> {
        self.burn(units);
        self.heed()
    }

    /// Gives values to the operators that are not repeatable.
    pub fn with_oracle(self, seed: u64) -> Self {
        Self { oracle: Some(Oracle::new(seed)), ..self }
    }

    pub fn used_oracle(&self) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| oracle.was_used.get())
    }

    /// Whether the oracle was used, and only for random choices.
    pub fn only_drew(&self) -> bool {
        self.oracle.as_ref().is_some_and(|oracle| oracle.was_used.get() && !oracle.was_asked.get())
    }

    /// Sets `TLCGet("level")`: the length of the trace to the current state.
    pub fn set_level(&self, level: u64) {
        self.level.set(Some(level));
    }

    /// Sets `TLCGet("queue")`, where every order of search gives the same.
    pub fn set_queue(&self, queue: Option<u64>) {
        self.queue.set(queue);
    }

    /// Runs `then` at the level of the next state, if `is_next`.
    #[inline]
    pub(super) fn at_next_level<T>(&self, is_next: bool, then: impl FnOnce() -> T) -> T {
        let level = self.level.replace(self.level.get().map(|level| level + u64::from(is_next)));
        let queue = self.queue.replace(self.queue.get().filter(|_| !is_next));
        let result = then();
        self.level.set(level);
        self.queue.set(queue);
        result
    }

    /// The value of a closed expression. Either state may be empty.
    pub fn evaluate(&self, expr: &Expr, state: &[Value], next: &[Value]) -> Result<Value> {
        let (state, next) = (Slots::of(state.iter().cloned()), Slots::of(next.iter().cloned()));
        self.eval(&self.code(expr), &Scope::root(), &World::step(&state, &next))
    }

    /// The index of the first assumption that is false.
    pub fn false_assumption(&self) -> Result<Option<u32>> {
        self.first_false(&self.model.assumptions)
    }

    /// The index of the first postcondition that is false.
    pub fn false_postcondition(&self, census: Option<Census>) -> Result<Option<u32>> {
        self.level.set(None);
        self.queue.set(census.map(|_| 0));
        self.census.set(census);
        self.first_false(&self.model.postconditions)
    }

    fn first_false(&self, formulas: &[Formula]) -> Result<Option<u32>> {
        for (index, formula) in formulas.iter().enumerate() {
            if !self.holds(&self.code(&formula.expr), &World::state(&self.nowhere))? {
                return Ok(Some(index as u32));
            }
        }
        Ok(None)
    }

    /// Visits each initial state at least once.
    pub fn initial_states(&self, visit: &mut dyn FnMut(&[Value]) -> Result<()>) -> Result<()> {
        let Some(behavior) = &self.model.behavior else { return Ok(()) };
        self.each_initial(&self.code(&behavior.init), &mut |state| visit(&state.to_vec()))
    }

    /// Visits each successor at least once, whatever the constraints.
    pub fn successors(
        &self,
        state: &[Value],
        visit: &mut dyn FnMut(&[Value]) -> Result<()>,
    ) -> Result<()> {
        let Some(behavior) = &self.model.behavior else { return Ok(()) };
        let state = Slots::of(state.iter().cloned());
        self.each_successor(&self.code(&behavior.next), &state, &mut |next| visit(&next.to_vec()))
    }

    pub(super) fn each_initial(
        &self,
        init: &Node,
        visit: &mut dyn FnMut(&Slots) -> Result<()>,
    ) -> Result<()> {
        let target = &Slots::unassigned(self.model.variables.len(), Purpose::Initial);
        let solver = Solver { machine: self, world: World::state(target), target };
        let mut found = || {
            self.require_complete(target, "the initial predicate", init)?;
            visit(target).map(|()| false)
        };
        solver.solve(init, &Scope::root(), &mut found).map(drop)
    }

    pub(super) fn each_successor(
        &self,
        next: &Node,
        state: &Slots,
        visit: &mut dyn FnMut(&Slots) -> Result<()>,
    ) -> Result<()> {
        let target = &Slots::unassigned(self.model.variables.len(), Purpose::Behavior);
        let solver = Solver { machine: self, world: World::step(state, target), target };
        let mut found = || {
            self.require_complete(target, "a step of the next-state action", next)?;
            visit(target).map(|()| false)
        };
        solver.solve(next, &Scope::root(), &mut found).map(drop)
    }

    pub(super) fn holds(&self, formula: &Node, world: &World) -> Result<bool> {
        self.test(formula, &Scope::root(), world)
    }

    /// An evaluation starts here.
    pub(super) fn code(&self, expr: &Expr) -> Rc<Node> {
        self.memory.make_room();
        let mut compiled = self.compiled.borrow_mut();
        let entry = compiled.entry(&raw const **expr);
        entry.or_insert_with(|| (expr.clone(), Rc::new(self.compile(expr)))).1.clone()
    }

    pub(super) fn shadow_slot(&self, symbol: SymbolId) -> usize {
        let mut shadows = self.shadows.borrow_mut();
        if !shadows.contains(&symbol) {
            shadows.push(symbol);
        }
        self.model.variables.len() + shadows.iter().take_while(|&&other| other != symbol).count()
    }

    pub(super) fn slot_name(&self, slot: usize) -> &str {
        let variables = &self.model.variables;
        let symbol = variables.get(slot).copied();
        &self.model.spec[symbol.unwrap_or_else(|| self.shadows.borrow()[slot - variables.len()])]
            .name
    }

    #[inline]
    pub(super) fn check_depth(&self) -> Result<()> {
        if stack_position().abs_diff(self.stack_base) > STACK_BYTES {
            return Err(Error::new(Cause::TooDeep, "this recursion is too deep"));
        }
        self.heed()
    }

    #[inline]
    pub(super) fn heed(&self) -> Result<()> {
        self.burn(1);
        if self.fuel.get() < 0 {
            return Err(Error::new(Cause::Cancelled, "the evaluation has spent its fuel"));
        }
        super::error::heed(&self.model.spec.monitor)
    }
}

#[inline]
fn stack_position() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}
