//! Untrusted. One process's part in a transition: the guard, the channel and the update of an edge.

use std::rc::Rc;

use super::arithmetic::compare;
use super::clocks::{Timing, inexact};
use super::document::Edge;
use super::machine::Machine;
use super::scope::{Meaning, Place, Process, Scope};
use super::system::location;
use super::term::Term;
use super::tree::{Binary, Comparison, Expr};
use super::value::{Range, Ty, Value};
use super::{Outcome, mistyped};

/// An edge of a process.
#[derive(Clone)]
pub(super) struct Move {
    pub(super) process: Rc<Process>,
    pub(super) process_number: usize,
    pub(super) edge_number: usize,
    /// What each name of its `select` ranges over.
    pub(super) domains: Vec<Range>,
    /// For any state and any selection.
    pub(super) channel: Option<Value>,
}

impl Move {
    pub(super) fn edge(&self) -> &Edge {
        &self.process.template.edges[self.edge_number]
    }

    pub(super) fn sends(&self) -> Option<bool> {
        self.edge().synchronisation.as_ref().map(|synchronisation| synchronisation.sends)
    }

    pub(super) fn is_committed(&self) -> bool {
        self.process.template.locations[self.edge().source].is_committed
    }

    pub(super) fn is_urgent(&self) -> bool {
        matches!(self.channel, Some(Value { ty: Ty::Channel { is_urgent: true, .. }, .. }))
    }

    pub(super) fn is_broadcast(&self) -> bool {
        matches!(self.channel, Some(Value { ty: Ty::Channel { is_broadcast: true, .. }, .. }))
    }

    /// Whether this may receive what the other sends.
    pub(super) fn may_answer(&self, sender: &Self) -> bool {
        let channels = self.channel.as_ref().zip(sender.channel.as_ref());
        self.sends() == Some(false)
            && self.process_number != sender.process_number
            && channels.is_some_and(|(own, other)| own.range.meet(other.range).is_some())
    }

    /// The process's scope, with these terms for the names of the `select`.
    pub(super) fn scope(&self, selection: &[Term]) -> Scope {
        let mut scope = self.process.scope.clone();
        for ((binder, domain), term) in self.edge().select.iter().zip(&self.domains).zip(selection)
        {
            scope.bind(&binder.name.text, Meaning::Value(Value::int(term.clone(), *domain)));
        }
        scope
    }
}

impl Machine<'_> {
    /// Every edge of every process, each run once by itself so that its faults and its clocks are seen.
    pub(super) fn moves(&mut self) -> Outcome<Vec<Move>> {
        let mut moves = Vec::new();
        for (process_number, process) in self.processes.clone().into_iter().enumerate() {
            for (edge_number, edge) in process.template.edges.iter().enumerate() {
                let domains = self.within(process.scope.clone(), |machine| {
                    edge.select
                        .iter()
                        .map(|binder| machine.domain(&binder.ty))
                        .collect::<Outcome<_>>()
                })?;
                let mut new = Move {
                    process: process.clone(),
                    process_number,
                    edge_number,
                    domains,
                    channel: None,
                };
                let (selection, before) = (self.selection(&new), self.store.clone());
                new.channel = self.apart(|machine| machine.channel(&new, &selection))?.1;
                self.enabled(&new, &selection, None)?;
                self.apart(|machine| machine.update(&new, &selection))?;
                let is_set = |clock: &usize| matches!(self.store[*clock].value.term, Term::Int(_));
                let set = self.clocks.all.iter().copied().filter(is_set).collect();
                self.clocks.resets.insert((process_number, edge_number), set);
                self.store = before;
                moves.push(new);
            }
        }
        Ok(moves)
    }

    /// New names for the edge's `select`.
    pub(super) fn selection(&mut self, step: &Move) -> Vec<Term> {
        step.edge()
            .select
            .iter()
            .map(|binder| Term::name(&self.local_name(&binder.name.text)))
            .collect()
    }

    /// Runs expressions that may not change the state.
    fn pure<T>(&mut self, list: &[Expr], run: impl FnOnce(&mut Self) -> Outcome<T>) -> Outcome<T> {
        let before = self.store.clone();
        let result = run(self)?;
        match list
            .first()
            .filter(|_| self.store.iter().zip(&before).any(|(a, b)| a.value.term != b.value.term))
        {
            Some(first) => Err(mistyped(first.span, "only an update may change a variable")),
            None => Ok(result),
        }
    }

    /// A guard, an invariant or a query's predicate, as a condition that stands alone.
    pub(super) fn predicate(&mut self, list: &[Expr]) -> Outcome<(Term, Option<Timing>)> {
        let (block, value) = self.apart(|machine| {
            machine.pure(list, |machine| {
                let truth = Value::bool(Term::Bool(true));
                list.iter().try_fold(truth, |all, next| machine.junction(Binary::And, all, next))
            })
        })?;
        Ok((block.close(value.term), value.timing))
    }

    /// A guard or an invariant of a process at a location.
    pub(super) fn closed(
        &mut self,
        list: &[Expr],
        at: (usize, usize),
    ) -> Outcome<(Term, Option<Timing>)> {
        self.clocks.observer = Some(at);
        let (term, timing) = self.predicate(list)?;
        self.clocks.observer = None;
        if let Some(span) = timing.and_then(|timing| timing.holds.strict.1) {
            let help = "a run may need a fractional delay to meet it; `x >= k + 1` in place of \
                        `x > k` gives a different model, which can be checked";
            return Err(inexact(span, "a strict bound on a clock", help));
        }
        Ok((term, timing))
    }

    pub(super) fn channel(&mut self, step: &Move, selection: &[Term]) -> Outcome<Option<Value>> {
        let Some(synchronisation) = &step.edge().synchronisation else { return Ok(None) };
        let expr = &synchronisation.channel;
        let channel = self.within(step.scope(selection), |machine| {
            machine.pure(std::slice::from_ref(expr), |machine| machine.value(expr))
        })?;
        match channel.ty {
            Ty::Channel { .. } => Ok(Some(channel)),
            _ => Err(mistyped(expr.span, "this is not a channel")),
        }
    }

    /// The conjuncts that say that the edge can be taken, and that it is on the sender's channel.
    pub(super) fn enabled(
        &mut self,
        step: &Move,
        selection: &[Term],
        sender: Option<(&Move, &[Term])>,
    ) -> Outcome<Vec<Term>> {
        let edge = step.edge();
        self.charge(1 + self.store.len() / 4, edge.span)?;
        let at = (step.process_number, edge.source);
        let (guard, timing) = self.within(step.scope(selection), |m| m.closed(&edge.guard, at))?;
        if let Some(Timing { span, .. }) = timing {
            if step.is_urgent() {
                return Err(mistyped(
                    span,
                    "an edge on an urgent channel cannot have a bound on a clock",
                ));
            }
            if step.is_broadcast() && step.sends() == Some(false) {
                let help =
                    "the process stays behind where the guard fails, and that is a strict bound";
                return Err(inexact(span, "a clock in the guard of a broadcast's receiver", help));
            }
        }
        let (block, agree) = self.apart(|machine| {
            let sent =
                sender.map(|(sender, selection)| machine.channel(sender, selection)).transpose()?;
            let channels = sent.flatten().zip(machine.channel(step, selection)?);
            Ok(channels.map_or(Term::Bool(true), |(a, b)| compare(Comparison::Equal, &a, &b)))
        })?;
        Ok(vec![self.is_at(&step.process, [edge.source]), guard, block.close(agree)])
    }

    /// Moves the process, and runs the edge's update.
    pub(super) fn update(&mut self, step: &Move, selection: &[Term]) -> Outcome<()> {
        let target = location(&step.process.template, step.edge().target);
        self.write(
            &Place::whole(step.process.slot, Ty::Void),
            Value::new(target, Ty::Void, Range::BIT),
        );
        self.within(step.scope(selection), |machine| machine.evaluate(&step.edge().update))
    }
}
