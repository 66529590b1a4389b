//! Untrusted. One thread's work on one state: its successors, and everything that is checked of them.

use std::cmp::Ordering;
use std::io;
use std::path::Path;

use bytesize::ByteSize;

use super::program::{Compiled, Program};
use super::run::{Exported, Fault, Machine, Step};
use super::store::{Heap, Val};
use super::symmetry::{Group, Symmetry};
use checker::Verdict;
use checker::reference::{self, Cause, Value};
use format::model::Violation;
use host::report::Report;
use language::{Diagnostic, Monitor, Severity};

/// Why a run cannot go on.
#[derive(Clone, Debug)]
pub(super) struct Failure {
    pub(super) verdict: Verdict,
    pub(super) diagnostic: Diagnostic,
}

impl Failure {
    pub(super) fn new(verdict: Verdict, diagnostic: Diagnostic) -> Box<Self> {
        Box::new(Self { verdict, diagnostic })
    }

    /// Whatever failed after a cancellation may have failed because of it.
    pub(super) fn unless_cancelled(self: Box<Self>, monitor: &Monitor) -> Box<Self> {
        monitor.cancellation().map_or(self, |reason| Self::new(Verdict::Limit, reason))
    }

    pub(super) fn of_scratch(folder: &Path, error: &io::Error) -> Box<Self> {
        let message = format!("cannot keep states in {}: {error}", folder.display());
        let help = "check the folder and the space on its disk, or name another with `--scratch`";
        Self::new(Verdict::Io, Diagnostic::error("tlacert::io::scratch", message).help(help))
    }

    pub(super) fn over_budget(heap: &Heap) -> Box<Self> {
        let (message, remedy) = if heap.is_full() {
            ("the tables of values and states are full".into(), "raise `ulimit -v` if it is set")
        } else {
            let budget = ByteSize(heap.budget.bytes() as u64);
            (format!("the memory budget of {budget} is used up"), "raise it with `--memory`")
        };
        let help = format!("{remedy}, shrink the model, or look for violations with `--simulate`");
        let diagnostic = Diagnostic::error("tlacert::limit::memory", message).help(help);
        Box::new(Self { verdict: Verdict::Limit, diagnostic })
    }
}

pub(super) type Checked<T> = Result<T, Box<Failure>>;

impl From<reference::Error> for Box<Failure> {
    fn from(error: reference::Error) -> Self {
        Box::new(Failure { verdict: error.verdict(), diagnostic: error.diagnostic() })
    }
}

/// For a report of a failure.
impl From<Report> for Box<Failure> {
    fn from(report: Report) -> Self {
        let error = report.diagnostics.iter().find(|it| it.severity == Severity::Error).cloned();
        let unexplained = || Diagnostic::error("tlacert::cluster::stopped", report.summary());
        Failure::new(report.verdict, error.unwrap_or_else(unexplained))
    }
}

/// Outside evaluation, the only fault is a full table.
impl From<Fault> for Box<Failure> {
    fn from(Fault: Fault) -> Self {
        no_room().into()
    }
}

fn no_room() -> reference::Error {
    reference::Error::new(Cause::TooLarge, "the explorer's tables of values and states are full")
}

#[derive(Clone, Debug)]
pub(super) enum Trouble {
    Violation(Violation),
    Failure(Box<Failure>),
}

impl Trouble {
    /// Of two troubles at the same depth, the one with the lower rank is reported.
    pub(super) fn rank(&self) -> (u8, u32) {
        match *self {
            Self::Violation(Violation::Invariant(index)) => (0, index),
            Self::Violation(Violation::InitialProperty(index)) => (1, index),
            Self::Violation(Violation::StepProperty(index)) => (2, index),
            Self::Violation(Violation::Possible(index)) => (5, index),
            Self::Violation(_) => (3, 0),
            Self::Failure(_) => (4, 0),
        }
    }
}

/// Trouble in a state, or on a step from it to `beyond`.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) trouble: Trouble,
    /// The state's number and values. Absent for trouble in an initial state, which is then `beyond`.
    pub(super) state: Option<(u32, Vec<Val>)>,
    pub(super) beyond: Option<Vec<Val>>,
}

impl Problem {
    /// An order that does not depend on which worker came first.
    pub(super) fn compare(&self, other: &Self, heap: &Heap) -> Ordering {
        fn rows(problem: &Problem) -> [&[Val]; 2] {
            let state = problem.state.as_ref().map(|(_, values)| &values[..]);
            [state, problem.beyond.as_deref()].map(Option::unwrap_or_default)
        }
        let key = |problem: &Self| (problem.beyond.is_some(), problem.trouble.rank());
        let pairs = rows(self).into_iter().zip(rows(other));
        pairs.fold(key(self).cmp(&key(other)), |order, (a, b)| {
            order.then_with(|| heap.compare_rows(a, b))
        })
    }
}

pub(super) struct Worker<'p, 'm> {
    pub(super) program: &'p Program<'m>,
    pub(super) machine: Machine<'m>,
    symmetry: Option<Symmetry<'p>>,
    /// The state that is being worked on. Empty for the initial states.
    pub(super) state: Vec<Val>,
    /// A row for each successor within the constraints: its values, then the number of its action.
    pub(super) successors: Vec<Val>,
    /// What has been found wrong since this was last emptied, each with the successor it is about.
    pub(super) troubles: Vec<(Trouble, Option<Vec<Val>>)>,
    /// How many steps each action has taken.
    pub(super) steps: Vec<u64>,
    /// How often the reference evaluator has had to answer.
    pub(super) fallbacks: u64,
    /// Whether it has found steps, whose actions it does not name.
    pub(super) has_unnamed_steps: bool,
    pub(super) labeller: super::liveness::Labeller,
}

impl<'p, 'm> Worker<'p, 'm> {
    pub(super) fn new(program: &'p Program<'m>, group: Option<&'p Group>) -> Self {
        Self {
            program,
            machine: program.machine(),
            symmetry: group.map(Symmetry::new),
            state: Vec::new(),
            successors: Vec::new(),
            troubles: Vec::new(),
            steps: vec![0; program.action_names.len() + 1],
            fallbacks: 0,
            has_unnamed_steps: false,
            labeller: Default::default(),
        }
    }

    /// The words in a row of `successors`.
    pub(super) fn stride(&self) -> usize {
        self.program.variables() + 1
    }

    #[inline]
    pub(super) fn load(&mut self, state: &[Val]) {
        self.machine.slots[..state.len()].copy_from_slice(state);
    }

    /// Loads `self.state`, with no next state.
    #[inline]
    pub(super) fn reload(&mut self) {
        self.machine.slots[..self.state.len()].copy_from_slice(&self.state);
        self.machine.next_mut().fill(Val::NONE);
    }

    #[inline]
    pub(super) fn load_next(&mut self, next: &[Val]) {
        self.machine.next_mut()[..next.len()].copy_from_slice(next);
    }

    /// The value of a formula in the states that are loaded.
    #[inline]
    pub(super) fn value(&mut self, formula: &Compiled) -> Checked<Val> {
        formula.code.eval(&mut self.machine).or_else(|Fault| self.ask_reference(formula))
    }

    #[inline]
    pub(super) fn holds(&mut self, formula: &Compiled) -> Checked<bool> {
        match self.value(formula)? {
            Val::TRUE => Ok(true),
            Val::FALSE => Ok(false),
            other => Err(self.not_boolean(formula, other)),
        }
    }

    #[cold]
    fn not_boolean(&self, formula: &Compiled, value: Val) -> Box<Failure> {
        let message = format!(
            "expected TRUE or FALSE, but found {}",
            self.machine.export_all(&[value])[0].brief()
        );
        reference::Error::new(Cause::WrongKind, message).at(formula.expr.span).into()
    }

    /// One of the two states that are loaded. Empty if it is not complete.
    fn loaded(&self, start: usize, done: &mut Exported) -> Vec<Value> {
        let values = &self.machine.slots[start..start + self.program.variables()];
        if values.contains(&Val::NONE) {
            Vec::new()
        } else {
            self.machine.export_sharing(values, done)
        }
    }

    /// After a fault, which is final if it was for want of memory, or a cancellation.
    fn recover(&mut self) -> Checked<()> {
        self.machine.recover();
        if self.program.heap.must_stop() {
            Err(Failure::over_budget(self.program.heap))
        } else {
            Ok(())
        }
    }

    #[cold]
    fn ask_reference(&mut self, formula: &Compiled) -> Checked<Val> {
        self.recover()?;
        let done = &mut Exported::default();
        let (state, next) = (self.loaded(0, done), self.loaded(self.machine.width, done));
        let value = self.machine.reference().evaluate(formula.expr, &state, &next)?;
        self.fallbacks += 1;
        Ok(self.machine.import(&value)?)
    }

    /// Puts every solution of `Init` or of `Next` in `successors`.
    #[inline]
    fn enumerate(&mut self, action: &Step) -> Checked<()> {
        self.machine.rows.clear();
        let flow = action.run(&mut self.machine);
        std::mem::swap(&mut self.machine.rows, &mut self.successors);
        self.machine.rows.clear();
        flow.or_else(|_| self.enumerate_by_reference())
    }

    #[cold]
    fn enumerate_by_reference(&mut self) -> Checked<()> {
        self.recover()?;
        self.successors.clear();
        let (reference, state) = (self.machine.reference(), self.machine.export_all(&self.state));
        let mut visit = |successor: &[Value]| {
            for value in successor {
                self.successors.push(self.machine.import(value).map_err(|Fault| no_room())?);
            }
            self.successors.push(Val(0));
            let has_room = self.program.heap.has_room_for(size_of_val(&self.successors[..]));
            if has_room { Ok(()) } else { Err(no_room()) }
        };
        if state.is_empty() {
            reference.initial_states(&mut visit)
        } else {
            reference.successors(&state, &mut visit)
        }
        .or_else(|error| self.recover().and(Err(error.into())))?;
        self.fallbacks += 1;
        self.has_unnamed_steps |= !self.state.is_empty();
        Ok(())
    }

    /// Puts every initial state in `successors`, unchecked.
    pub(super) fn enumerate_initial(&mut self) -> Checked<()> {
        self.state.clear();
        self.machine.slots[..2 * self.machine.width].fill(Val::NONE);
        self.machine.level = 0;
        self.enumerate(&self.program.init)
    }

    /// Notes which of the formulas are false in the states that are loaded.
    #[inline]
    fn check(
        &mut self,
        formulas: &[Compiled],
        violation: fn(u32) -> Violation,
        beyond: Option<&[Val]>,
    ) {
        for (formula, index) in formulas.iter().zip(0..) {
            let trouble = match self.holds(formula) {
                Ok(true) => continue,
                Ok(false) => Trouble::Violation(violation(index)),
                Err(failure) => Trouble::Failure(failure),
            };
            self.troubles.push((trouble, beyond.map(<[Val]>::to_vec)));
        }
    }

    /// Whether all the constraints hold in the states that are loaded.
    #[inline]
    fn admits(&mut self, constraints: &[Compiled], successor: &[Val]) -> bool {
        constraints.iter().all(|constraint| {
            self.holds(constraint).unwrap_or_else(|failure| {
                self.troubles.push((Trouble::Failure(failure), Some(successor.to_vec())));
                false
            })
        })
    }

    pub(super) fn check_invariants(&mut self) {
        self.reload();
        self.check(&self.program.invariants, Violation::Invariant, None);
    }

    /// Finds and checks the steps from `state`, and keeps those within the constraints.
    pub(super) fn expand(&mut self) {
        if self.program.probed.is_some() {
            self.run_probes();
        }
        self.reload();
        if let Err(failure) = self.enumerate(&self.program.next) {
            self.successors.clear();
            return self.troubles.push((Trouble::Failure(failure), None));
        }
        if self.successors.is_empty() && self.program.model.check_deadlock {
            self.troubles.push((Trouble::Violation(Violation::Deadlock), None));
        }
        for row in self.successors.chunks_exact(self.program.variables() + 1) {
            self.steps[row[row.len() - 1].0 as usize] += 1;
        }
        self.screen();
    }

    /// Checks the rows of `successors`, and drops those outside the constraints. The invariants are
    /// checked of those; of the others, when they are expanded in their turn.
    pub(super) fn screen(&mut self) {
        let (program, stride, is_initial) = (self.program, self.stride(), self.state.is_empty());
        let on_steps =
            !is_initial && program.step_properties.len() + program.action_constraints.len() > 0;
        let properties = if is_initial { &program.initial_properties[..] } else { &[] };
        if !on_steps && properties.is_empty() && program.constraints.is_empty() {
            return;
        }
        let is_cancelled = || program.model.spec.monitor.is_cancelled();
        let (mut rows, mut end) = (std::mem::take(&mut self.successors), 0);
        for start in (0..rows.len()).step_by(stride).take_while(|_| !is_cancelled()) {
            let (successor, mut is_inside) = (&rows[start..start + stride - 1], true);
            if on_steps {
                self.reload();
                self.load_next(successor);
                self.check(&program.step_properties, Violation::StepProperty, Some(successor));
                is_inside = self.admits(&program.action_constraints, successor);
            }
            self.load(successor);
            self.machine.level += 1;
            self.check(properties, Violation::InitialProperty, Some(successor));
            if self.admits(&program.constraints, successor) && is_inside {
                rows.copy_within(start..start + stride, end);
                end += stride;
            } else {
                self.check(&program.invariants, Violation::Invariant, Some(successor));
            }
            self.machine.level -= 1;
        }
        rows.truncate(end);
        self.successors = rows;
    }

    /// Whether states are told apart by something other than their values.
    pub(super) fn identifies(&self) -> bool {
        self.symmetry.is_some() || self.program.view.is_some()
    }

    /// What tells a state from the others: itself or its view, in canonical form.
    pub(super) fn identity(&mut self, state: &[Val], identity: &mut Vec<Val>) -> Checked<()> {
        self.machine.heed()?;
        identity.clear();
        match &self.program.view {
            None => identity.extend_from_slice(state),
            Some(view) => {
                self.load(state);
                self.machine.level += 1;
                let view = self.value(view);
                self.machine.level -= 1;
                identity.push(view?);
            }
        }
        if let Some(symmetry) = &mut self.symmetry {
            symmetry.canonicalise(identity, &mut self.machine)?;
        }
        Ok(())
    }
}
