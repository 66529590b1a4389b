//! Untrusted. Tells a trace in a network's processes, locations and lines.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::ceilings::Ceilings;
use super::machine::{Abort, Machine};
use super::scope::Process;
use super::transition::Action;
use crate::Narrator;
use checker::{Call, Trace, TraceState, Value, Verdict};
use language::Diagnostic;
use language::source::Span;
use notation::layout::list;

pub(super) struct Story {
    /// The description of each action, by its name.
    actions: BTreeMap<String, String>,
    /// The original name of each variable, in order.
    variables: Vec<String>,
    processes: Vec<Rc<Process>>,
    ceilings: Ceilings,
    query: Option<Span>,
    aborts: BTreeMap<String, Abort>,
}

impl Story {
    pub(super) fn new(
        machine: &Machine,
        actions: Vec<Action>,
        ceilings: Ceilings,
        query: Option<Span>,
    ) -> Self {
        let mut actions: BTreeMap<_, _> =
            actions.into_iter().map(|one| (one.name, one.description)).collect();
        actions.insert("Delay".into(), "one unit of time passes".into());
        let variables =
            machine.variables.iter().map(|variable| variable.original.clone()).collect();
        let (processes, aborts) = (machine.processes.clone(), machine.aborts.clone());
        Self { actions, variables, processes, ceilings, query, aborts }
    }

    /// A clock that has stopped counting shows only how high it is at least.
    fn mark_stopped_clocks(&self, state: &mut TraceState) {
        for (&clock, ceiling) in &self.ceilings.of {
            let local = ceiling.local.iter().filter_map(|(&process, levels)| {
                let Process { template, slot, .. } = &*self.processes[process];
                let Value::String(location) = &state.variables[*slot].1 else { return None };
                Some(levels[template.locations.iter().position(|one| one.name == *location)?])
            });
            let (height, value) =
                (local.fold(ceiling.everywhere, i64::max), &mut state.variables[clock].1);
            if matches!(*value, Value::Integer(time) if time >= height) {
                *value = Value::Retold(format!("{value} or more"));
            }
        }
    }
}

impl Narrator for Story {
    fn explain(&self, verdict: Verdict, trace: Option<&Trace>) -> Option<Diagnostic> {
        let help = match (verdict, trace) {
            (Verdict::Safety, _) => "its predicate is false in the last state of the trace",
            (Verdict::Deadlock, _) => "no transition is possible in the last state of the trace",
            (Verdict::Unreachable, _) => "its predicate is false in every reachable state",
            (Verdict::Property, None) => "every run comes to a state where its predicate is false",
            (Verdict::Property, Some(_)) => {
                "the trace can go on for ever; only a committed or urgent location, or an urgent \
                 channel, makes a network move"
            }
            _ => return None,
        };
        let failure =
            Diagnostic::error("tlacert::uppaal::unsatisfied", "the query is not satisfied");
        Some(failure.label(self.query?, "this query").help(help))
    }

    fn explain_abort(&self, message: &str) -> Option<Diagnostic> {
        let (_, Abort { reason, span }) =
            self.aborts.iter().rfind(|(failure, _)| message.contains(*failure))?;
        let abort = Diagnostic::error("tlacert::uppaal::abort", reason);
        let help = "this is evaluated in the last state of the trace, and aborts the verification";
        Some(abort.label(*span, "here").help(help))
    }

    fn retell(&self, trace: &mut Trace) {
        for state in &mut trace.states {
            if let Some(Call { name, arguments, .. }) = &state.call
                && let Some(description) = self.actions.get(name)
            {
                state.action = Some(match &arguments[..] {
                    [] => description.clone(),
                    _ => format!("{description}, selecting ({})", list(arguments.iter().flatten())),
                });
            }
            self.mark_stopped_clocks(state);
            state.variables.truncate(self.variables.len());
            for ((name, _), original) in state.variables.iter_mut().zip(&self.variables) {
                name.clone_from(original);
            }
        }
    }
}
