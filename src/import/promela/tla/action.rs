//! Untrusted. An action for each step of each process.

use super::Writer;
use super::statement::Part;
use super::step::{Failure, Item, Step};
use super::term::{Term, quotable};
use crate::promela::automaton::Edge;
use crate::promela::model::{Flow, NodeId, ProctypeId, Statement};
use notation::layout::list;
use notation::symbol::EQUAL;

/// The part of the next-state relation that an action belongs to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Group {
    Moves,
    /// Completes another process's rendezvous send.
    Receives,
    /// Is possible only when no move is.
    Timeouts,
}

pub(crate) struct Action {
    pub proctype: ProctypeId,
    pub statements: Vec<NodeId>,
    pub failures: Vec<Failure>,
    pub(super) location: NodeId,
    pub(super) group: Group,
    pub(super) body: String,
    /// Whether it may leave the whole state as it was.
    pub(super) may_idle: bool,
}

/// The steps that leave one location.
pub(super) struct Source<'a> {
    pub(super) writer: &'a Writer<'a>,
    pub(super) proctype: ProctypeId,
    pub(super) location: NodeId,
    pub(super) edges: &'a [Edge],
}

impl<'a> Source<'a> {
    pub(super) fn actions(&self, edge: &Edge) -> Vec<Action> {
        let mut actions = Vec::new();
        for part in self.parts(edge) {
            let step = self.step(edge, part, false);
            let on_timeout = (step.reads_timeout && part != Part::Accept && !self.is_in_d_step())
                .then(|| (self.step(edge, part, true), Group::Timeouts));
            let group = if part == Part::Accept { Group::Receives } else { Group::Moves };
            for (step, group) in std::iter::once((step, group)).chain(on_timeout) {
                let may_idle = edge.target == self.location && !self.changes_queue(edge, part);
                actions.extend(self.action(step, edge.statements.clone(), group, may_idle));
            }
        }
        actions
    }

    /// Inside a `d_step`, to be blocked is an error.
    pub(super) fn blockage(&self) -> Option<Action> {
        self.is_in_d_step().then_some(())?;
        let mut step = self.opening(false);
        self.yield_to(&mut step, 0..self.edges.len(), Part::Alone);
        step.check(Term::truth(false), "d_step is blocked");
        self.action(step, vec![self.location], Group::Moves, false)
    }

    fn action(
        &self,
        step: Step,
        statements: Vec<NodeId>,
        group: Group,
        may_idle: bool,
    ) -> Option<Action> {
        (!step.is_impossible()).then(|| {
            let (body, failures) = step.finish();
            let (proctype, location) = (self.proctype, self.location);
            Action { proctype, location, statements, failures, group, body, may_idle }
        })
    }

    fn flow(&self, node: NodeId) -> &'a Flow {
        &self.writer.model.proctype(self.proctype).node(node).flow
    }

    fn is_in_d_step(&self) -> bool {
        self.writer.model.proctype(self.proctype).node(self.location).context.d_step.is_some()
    }

    fn parts(&self, edge: &Edge) -> Vec<Part> {
        Part::all(self.writer.model, self.flow(edge.statements[0]))
    }

    fn changes_queue(&self, edge: &Edge, part: Part) -> bool {
        let flow = self.flow(edge.statements[0]);
        part == Part::Alone
            && matches!(
                flow,
                Flow::Statement(
                    Statement::Send { .. } | Statement::Receive { keeps: false, .. },
                    _
                )
            )
    }

    fn blank(&self, timeout: bool) -> Step<'a> {
        let site = &self.writer.model.proctype(self.proctype).node(self.location).site;
        Step::new(
            self.writer,
            Term::ranged("pid", self.writer.model.pids(self.proctype)),
            site,
            timeout,
        )
    }

    /// The conditions that all steps from here share.
    fn opening(&self, timeout: bool) -> Step<'a> {
        let mut step = self.blank(timeout);
        let here = self.writer.names.location(self.proctype, self.location);
        step.guard(Term::test(EQUAL, format!("pc[pid] = {here}")));
        let provided = &self.writer.model.proctype(self.proctype).provided;
        if let Some(provided) = provided.as_ref().filter(|_| !self.is_in_d_step()) {
            let provided = step.truth(provided);
            step.guard(provided);
        }
        step
    }

    /// While a rendezvous is on offer only its receives compete, and at other times they do not.
    fn yield_to(&self, step: &mut Step, rivals: impl Iterator<Item = usize>, part: Part) {
        let proctype = self.writer.model.proctype(self.proctype);
        for rival in rivals.map(|index| &self.edges[index]) {
            let parts = self.parts(rival).into_iter();
            for other in parts.filter(|&other| (other == Part::Accept) == (part == Part::Accept)) {
                let mut trial = self.blank(step.timeout);
                let resume = self.writer.names.location(self.proctype, rival.target);
                trial.perform(self.proctype, proctype.node(rival.statements[0]), other, &resume);
                step.reads_timeout |= trial.reads_timeout;
                step.guard(trial.executable().not());
            }
        }
    }

    fn step(&self, edge: &Edge, part: Part, timeout: bool) -> Step<'a> {
        let (writer, proctype) = (self.writer, self.writer.model.proctype(self.proctype));
        let resume = writer.names.location(self.proctype, edge.target);
        let mut step = self.opening(timeout);
        self.yield_to(&mut step, edge.yields_to.iter().copied(), part);
        if part == Part::Accept {
            let [sender, its_resume, ..] = &writer.names.offer;
            step.set("pc", &format!("[{sender}]"), its_resume);
        }
        for (index, &node) in edge.statements.iter().enumerate() {
            let reads_timeout = step.reads_timeout;
            let part = if index == 0 { part } else { Part::Alone };
            step.perform(self.proctype, proctype.node(node), part, &resume);
            if index > 0 {
                step.reads_timeout = reads_timeout;
            }
            step.timeout = false;
        }
        if timeout {
            // It is the dearest test, so it comes after the others.
            let guards =
                step.items.iter().take_while(|item| matches!(item, Item::Guard(_))).count();
            step.items.insert(guards, Item::Guard(Term::predicate("Timeout")));
        }
        if !matches!(self.flow(edge.statements[0]), Flow::Statement(Statement::Exit, _)) {
            step.set("pc", "[pid]", resume);
        }
        if edge.stays_atomic {
            step.set("atomic", "", "pid");
        } else if part == Part::Accept || proctype.node(self.location).context.is_atomic {
            step.set("atomic", "", "None");
        }
        step.set("_last", "", "pid");
        step
    }
}

impl Action {
    pub(super) fn call(&self, writer: &Writer, name: &str) -> String {
        match self.group {
            Group::Receives => format!("{name}(pid, {})", list(&writer.names.offer)),
            _ => format!("{name}(pid)"),
        }
    }

    /// With its statements in a comment.
    pub(super) fn definition(&self, writer: &Writer, name: &str) -> String {
        let proctype = writer.model.proctype(self.proctype);
        let texts = self.statements.iter().map(|&node| quotable(&proctype.node(node).site.text));
        let comment: String = texts.map(|text| format!("\\* {text}\n")).collect();
        format!("{comment}{} =={}", self.call(writer, name), self.body)
    }
}
