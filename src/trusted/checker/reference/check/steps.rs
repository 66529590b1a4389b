//! Trusted. The successors of the current state, as numbers.
//!
//! The next-state action is cut at its disjunctions, conditions and existential quantifiers, so that each piece
//! reads few cells. What a piece gives is kept as changes to variables, which apply in any state where it
//! reads the same.

use std::cell::RefCell;

use super::edits::{Change, Edits};
use super::values::Parts;
use crate::reference::action::{Found, Solver};
use crate::reference::code::{Node, Op, Pattern};
use crate::reference::elements::Elements;
use crate::reference::error::Result;
use crate::reference::memory::Memory;
use crate::reference::recall::{Key, Outcome, Part};
use crate::reference::scope::{Purpose, Scope, Slots, World};
use crate::reference::sets::within;
use crate::reference::{Machine, Value};
use language::expr::{Binder, Level, Operator};

/// Where cutting ends: after this many pieces, this deep, or at a quantifier over a larger set.
const MOST_PIECES: usize = 1 << 14;
const DEEPEST: usize = 64;
const LARGEST_RANGE: u64 = 1 << 12;

/// In place of a result.
const NO_STEPS: u32 = u32::MAX;

/// A step is a list of these, which ends with `None`.
type Write = Option<(u32, Change)>;

/// One stage of the way from the root of the action to a piece.
#[derive(Clone, Copy)]
enum Stage<'n> {
    /// Into a definition or a `LET`.
    Unfold(&'n Node),
    Bind(&'n Pattern),
    /// These conjuncts are still to come.
    Before(&'n [Node]),
}

/// Some conjuncts, with the way to them.
struct Piece<'n> {
    way: Vec<Stage<'n>>,
    nodes: &'n [Node],
    part: Part,
}

enum Plan<'n> {
    Solve(Piece<'n>),
    /// Here and in `Each`, the part is that of the whole.
    Any(Vec<Plan<'n>>, Part),
    /// For each element of the set, whose number and elements were last these.
    Each(Piece<'n>, Box<Plan<'n>>, Part, RefCell<(u32, Parts)>),
    /// One plan for when the guard is false, and one for when it is true.
    If(Piece<'n>, Box<[Option<Plan<'n>>; 2]>),
}

struct Planner<'n> {
    machine: &'n Machine<'n>,
    way: Vec<Stage<'n>>,
    pieces: usize,
}

impl<'n> Planner<'n> {
    fn piece(&mut self, nodes: &'n [Node]) -> Piece<'n> {
        self.pieces += 1;
        Piece { way: self.way.clone(), nodes, part: Part::default() }
    }

    fn whole(&mut self, nodes: &'n [Node]) -> Plan<'n> {
        self.cut(nodes).unwrap_or_else(|| Plan::Solve(self.piece(nodes)))
    }

    fn past<T>(&mut self, stage: Stage<'n>, then: impl FnOnce(&mut Self) -> T) -> T {
        self.way.push(stage);
        let result = then(self);
        self.way.pop();
        result
    }

    /// Absent if the conjunction is best left as one piece.
    fn cut(&mut self, conjuncts: &'n [Node]) -> Option<Plan<'n>> {
        if self.way.len() > DEEPEST || self.pieces > MOST_PIECES {
            return None;
        }
        let (node, one) = (conjuncts.first()?.bare(), std::slice::from_ref);
        let is_test = |node: &Node| node.level < Level::Action;
        let (guards, rest) =
            conjuncts.split_at(conjuncts.iter().take_while(|it| is_test(it)).count());
        if !guards.is_empty() {
            let then = self.cut(rest)?;
            return Some(Plan::If(self.piece(guards), Box::new([None, Some(then)])));
        }
        if conjuncts.len() > 1 {
            return self.past(Stage::Before(&conjuncts[1..]), |this| this.cut(one(node)));
        }
        match &node.op {
            Op::Operator(Operator::And) => self.cut(&node.operands),
            Op::Operator(Operator::Or) => {
                let plans = node.operands.iter().map(|it| self.whole(one(it)));
                Some(Plan::Any(plans.collect(), Part::default()))
            }
            Op::Binder(Binder::Exists, patterns)
                if patterns.len() <= 8 && node.body().1.iter().all(is_test) =>
            {
                Some(self.each(patterns, &node.operands))
            }
            Op::Operator(Operator::If) if is_test(&node.operands[0]) => {
                let branches = [2, 1].map(|index| Some(self.whole(one(&node.operands[index]))));
                Some(Plan::If(self.piece(&node.operands[..1]), Box::new(branches)))
            }
            Op::Call(id) if node.operands.iter().all(is_test) => {
                self.past(Stage::Unfold(node), |this| this.cut(one(this.machine.body(*id))))
            }
            Op::Let => self.past(Stage::Unfold(node), |this| this.cut(one(node.body().0))),
            _ => None,
        }
    }

    /// `nodes` has a set for each pattern, then the body.
    fn each(&mut self, patterns: &'n [Pattern], nodes: &'n [Node]) -> Plan<'n> {
        let [pattern, patterns @ ..] = patterns else { return self.whole(nodes) };
        let body = self.past(Stage::Bind(pattern), |this| this.each(patterns, &nodes[1..]));
        Plan::Each(self.piece(&nodes[..1]), Box::new(body), Part::default(), RefCell::default())
    }
}

pub(super) struct Stepper<'s> {
    machine: &'s Machine<'s>,
    memory: &'s Memory<'s>,
    cut: Option<Plan<'s>>,
    whole: Plan<'s>,
    /// The steps of the current state.
    writes: RefCell<Vec<Write>>,
    /// What the trie's results stand for: result `n` is the writes from start `n` up to the next one.
    kept: RefCell<(Vec<Write>, Vec<u32>)>,
    edits: RefCell<Edits>,
    /// Empty, but while a piece is solved.
    target: Slots,
}

impl<'s> Stepper<'s> {
    pub(super) fn new(machine: &'s Machine<'s>, memory: &'s Memory<'s>, next: &'s Node) -> Self {
        let (next, planner) =
            (std::slice::from_ref(next), &mut Planner { machine, way: Vec::new(), pieces: 0 });
        let cut = memory.recalls.then(|| planner.cut(next)).flatten();
        let (whole, (writes, kept, edits)) = (Plan::Solve(planner.piece(next)), Default::default());
        let target = Slots::unassigned(memory.layout.variables, Purpose::Behavior);
        Self { machine, memory, cut, whole, writes, kept, edits, target }
    }

    /// For when the memory has been cleared.
    pub(super) fn forget(&mut self) {
        (self.kept, self.edits) = Default::default();
    }

    /// `states` has the variables of `now`. This adds those of each successor, and counts them.
    pub(super) fn successors(&self, now: &Slots, states: &mut Vec<u32>) -> Result<usize> {
        let mut run = |plan| {
            self.writes.borrow_mut().clear();
            self.run(plan, &mut Key::new(), now)?;
            let (width, edits, mut count) = (self.memory.layout.variables, self.edits.borrow(), 0);
            states.truncate(width);
            for step in self.writes.borrow().split_inclusive(Option::is_none) {
                count += 1;
                states.extend_from_within(..width);
                for &(variable, change) in step.iter().flatten() {
                    let number = &mut states[count * width + variable as usize];
                    *number = edits.apply(self.memory, change, *number)?;
                }
            }
            Ok(count)
        };
        // A piece may have no value where the whole has no need of it.
        match self.cut.as_ref().map(&mut run) {
            Some(Ok(count)) => Ok(count),
            _ => run(&self.whole),
        }
    }

    /// `key` has the value of each `Stage::Bind` on the way.
    fn run(&self, plan: &Plan, key: &mut Key, now: &Slots) -> Result<()> {
        match plan {
            Plan::Solve(piece) => {
                self.remember(&piece.part, key, |key| self.solve(piece, key, now))
            }
            Plan::Any(plans, part) => self.remember(part, key, |key| {
                plans.iter().try_for_each(|plan| self.run(plan, key, now))
            }),
            Plan::If(guard, branches) => {
                let holds = |scope: &Scope, world: &World| {
                    let holds = |node| self.machine.test(node, scope, world);
                    crate::reference::sets::all(guard.nodes, holds).map(Value::Boolean)
                };
                let branch = &branches[self.number(guard, key, now, holds)? as usize];
                branch.as_ref().map_or(Ok(()), |plan| self.run(plan, key, now))
            }
            Plan::Each(set, body, part, last) => self.remember(part, key, |key| {
                let build = |scope: &Scope, world: &World| {
                    let elements = self.machine.elements(&set.nodes[0], scope, world)?;
                    within(elements.size(), LARGEST_RANGE)?;
                    match elements {
                        Elements::Listed(set, _) => Ok(Value::Set(set)),
                        unbuilt => self.machine.collect(unbuilt),
                    }
                };
                let (number, (listed, elements)) =
                    (self.number(set, key, now, build)?, &mut *last.borrow_mut());
                if std::mem::replace(listed, number) != number
                    || !self.memory.numbers.is_listed(number)
                {
                    elements.clear();
                    self.memory.numbers.parts(number, elements);
                }
                for &element in &*elements {
                    self.machine.heed()?;
                    key.push(element);
                    self.run(body, key, now)?;
                    key.pop();
                }
                Ok(())
            }),
        }
    }

    /// Adds the steps that `add` does.
    #[inline]
    fn remember(
        &self,
        part: &Part,
        key: &mut Key,
        add: impl FnOnce(&mut Key) -> Result<()>,
    ) -> Result<()> {
        if !self.machine.may_recall(part) {
            return add(key);
        }
        let start = self.writes.borrow().len();
        let keep = |(): &()| {
            let ((writes, starts), own) =
                (&mut *self.kept.borrow_mut(), &self.writes.borrow()[start..]);
            if own.is_empty() {
                return Some(NO_STEPS);
            }
            starts.push(writes.len() as u32);
            writes.extend_from_slice(own);
            self.memory.hold(own.len());
            Some(starts.len() as u32 - 1)
        };
        let outcome =
            self.machine.once(part, key, || add(&mut Key::from_slice(key)), keep, true)?;
        if let Outcome::Recalled(index) = outcome
            && index != NO_STEPS
        {
            let (writes, starts) = &*self.kept.borrow();
            let end = starts.get(index as usize + 1).map_or(writes.len(), |&end| end as usize);
            self.writes
                .borrow_mut()
                .extend_from_slice(&writes[starts[index as usize] as usize..end]);
        }
        Ok(())
    }

    /// The number of what `evaluate` gives at a piece that is about the current state.
    #[inline]
    fn number(
        &self,
        piece: &Piece,
        key: &[u32],
        now: &Slots,
        evaluate: impl Fn(&Scope, &World) -> Result<Value>,
    ) -> Result<u32> {
        let compute = || {
            let (world, mut number) = (World::state(now), 0);
            let solver = Solver { machine: self.machine, world, target: now };
            self.follow(
                solver,
                &piece.way,
                key,
                &Scope::root(),
                &mut || Ok(false),
                &mut |scope, _| {
                    number = self.memory.numbers.number(&evaluate(scope, &world)?);
                    Ok(false)
                },
            )?;
            Ok(number)
        };
        if !self.machine.may_recall(&piece.part) {
            return compute();
        }
        let outcome = self.machine.once(&piece.part, key, compute, |&number| Some(number), true)?;
        let (Outcome::Recalled(number) | Outcome::Computed(number)) = outcome;
        Ok(number)
    }

    #[inline(never)]
    fn solve(&self, piece: &Piece, key: &[u32], now: &Slots) -> Result<()> {
        let (machine, variables) = (self.machine, self.memory.layout.variables);
        let target = &self.target;
        let solver = Solver { machine, world: World::step(now, target), target };
        let mut found = || {
            machine.require_complete(target, "a step of the next-state action", &piece.nodes[0])?;
            let (writes, edits) = (&mut *self.writes.borrow_mut(), &mut *self.edits.borrow_mut());
            let before = edits.len();
            for slot in 0..variables {
                let (memory, cell) = (self.memory, Memory::NOW + slot);
                let change = match target.kept_from(slot, cell) {
                    Some(amendment) => amendment.map(|it| edits.amending(memory, slot, &it)),
                    None => target.inspect(slot, |value| edits.between(memory, cell, value)),
                };
                writes.extend(change.map(|change| Some((slot as u32, change))));
            }
            writes.push(None);
            self.memory.hold(8 * (edits.len() - before));
            Ok(false)
        };
        let mut solve = |scope: &Scope, found: Found| solver.conjoin(piece.nodes, scope, found);
        self.follow(solver, &piece.way, key, &Scope::root(), &mut found, &mut solve).map(drop)
    }

    /// Calls `arrive` with the scope at the end of the way, and with what remains to be solved there.
    fn follow(
        &self,
        solver: Solver,
        way: &[Stage],
        bound: &[u32],
        scope: &Scope,
        found: Found,
        arrive: &mut dyn FnMut(&Scope, Found) -> Result<bool>,
    ) -> Result<bool> {
        let [stage, way @ ..] = way else { return arrive(scope, found) };
        match *stage {
            Stage::Unfold(node) => self.machine.unfold(node, scope, &solver.world, |_, scope| {
                self.follow(solver, way, bound, scope, found, arrive)
            }),
            Stage::Bind(pattern) => {
                let value = self.memory.numbers.value(bound[0])?;
                scope.bind(pattern, &value, |scope| {
                    self.follow(solver, way, &bound[1..], scope, found, arrive)
                })
            }
            Stage::Before(rest) => {
                let mut rest = || solver.conjoin(rest, scope, found);
                self.follow(solver, way, bound, scope, &mut rest, arrive)
            }
        }
    }
}
