//! Untrusted. A finding about the translation, in terms of processes, lines and channels.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Promela;
use super::model::*;
use super::tla::{Action, Names, RELEASE};
use super::value::{elements, field, number, text};
use crate::Narrator;
use checker::{Call, Trace, TraceState, Value, Verdict};
use language::Diagnostic;

pub(super) struct Narration {
    program: Rc<Promela>,
    claim: Option<usize>,
    names: Names,
    actions: FxHashMap<String, Action>,
    locations: FxHashMap<String, (ProctypeId, NodeId)>,
}

/// A process in one state.
#[derive(PartialEq)]
struct Process {
    pid: usize,
    proctype: ProctypeId,
    location: NodeId,
    locals: Value,
}

fn variable<'s>(state: &'s TraceState, name: &str) -> Option<&'s Value> {
    state.variables.iter().find(|(other, _)| other == name).map(|(_, value)| value)
}

impl Narration {
    pub(super) fn new(
        program: Rc<Promela>,
        claim: Option<usize>,
        names: Names,
        actions: Vec<(String, Action)>,
    ) -> Self {
        let locations = names.locations.iter().map(|(&at, name)| (name.clone(), at)).collect();
        Self { program, claim, names, actions: actions.into_iter().collect(), locations }
    }

    fn processes(&self, state: &TraceState) -> Option<Vec<Process>> {
        let (pc, local) = (variable(state, "pc")?, variable(state, "local")?);
        let process = |(pid, (at, locals)): (usize, (&Value, &Value))| {
            let &(proctype, location) = self.locations.get(text(at)?)?;
            Some(Process { pid, proctype, location, locals: locals.clone() })
        };
        elements(pc).into_iter().zip(elements(local)).enumerate().map(process).collect()
    }

    fn who(&self, proctype: ProctypeId, pid: usize) -> String {
        format!("{}[{pid}]", self.program.model.proctype(proctype).name.text)
    }

    fn node(&self, process: &Process) -> &Node {
        self.program.model.proctype(process.proctype).node(process.location)
    }

    fn failure(&self, state: &TraceState) -> Option<Diagnostic> {
        let told = text(variable(state, "failure")?)?;
        let taken = self.action(state);
        let actions = taken.iter().map(|&(action, _)| action).chain(self.actions.values());
        let failure = actions.flat_map(|a| &a.failures).find(|f| *f.text == *told)?;
        let label = taken.map_or("here".to_owned(), |(action, pid)| {
            format!("in a step of {}", self.who(action.proctype, pid))
        });
        let diagnostic = Diagnostic::error("tlacert::promela::assertion", failure.reason);
        Some(diagnostic.label(failure.span, label).help("the trace shows the steps that lead here"))
    }

    fn invalid_end(&self, state: &TraceState) -> Option<Diagnostic> {
        let message = "invalid end state: no process can move, and not all have ended";
        let mut diagnostic = Diagnostic::error("tlacert::promela::invalid_end_state", message)
            .help("where a process may rightly wait for ever, put a label that starts with `end`");
        let mut blocked: Vec<(_, Vec<String>)> = Vec::new();
        for process in self.processes(state)? {
            if !self.program.automata[process.proctype.index()].ends.contains(&process.location) {
                let (span, who) =
                    (self.node(&process).site.span, self.who(process.proctype, process.pid));
                match blocked.iter_mut().find(|(other, _)| *other == span) {
                    Some((_, names)) => names.push(who),
                    None => blocked.push((span, vec![who])),
                }
            }
        }
        for (span, names) in blocked {
            diagnostic = diagnostic.label(span, format!("blocks {}", names.join(", ")));
        }
        Some(diagnostic)
    }

    /// The action that led to a state, and its process.
    fn action(&self, state: &TraceState) -> Option<(&Action, usize)> {
        let Call { name, arguments, .. } = state.call.as_ref()?;
        let [Some(pid)] = &arguments[..] else { return None };
        Some((self.actions.get(name)?, number(pid)?.try_into().ok()?))
    }

    fn step(&self, before: &TraceState, after: &TraceState) -> Option<String> {
        let earlier = self.processes(before)?;
        if after.call.as_ref()?.name == RELEASE {
            let holder =
                earlier.get(usize::try_from(number(variable(before, "atomic")?)?).ok()?)?;
            return Some(format!("{} blocks inside atomic", self.who(holder.proctype, holder.pid)));
        }
        let (action, pid) = self.action(after)?;
        let (who, proctype) =
            (self.who(action.proctype, pid), self.program.model.proctype(action.proctype));
        let nodes: Vec<_> = action.statements.iter().map(|&node| proctype.node(node)).collect();
        if matches!(nodes[0].flow, Flow::Statement(Statement::Exit, _)) {
            return Some(format!("{who} ends"));
        }
        let mut texts: Vec<_> = nodes.iter().map(|node| &*node.site.text).collect();
        texts.dedup();
        let mut step = format!("{who} line {}: {}", nodes[0].site.line, texts.join("; "));
        let changed =
            earlier.iter().zip(self.processes(after)?).find(|(a, b)| a.pid != pid && *a != b);
        if let Some((receiver, _)) = changed {
            step += &format!(", received by {}", self.who(receiver.proctype, receiver.pid));
        }
        Some(step)
    }

    fn variables(&self, state: &TraceState) -> Option<Vec<(String, String)>> {
        let (model, mut shown) = (&self.program.model, Vec::new());
        let mut channels = model.channels(&model.globals());
        for id in model.globals().into_iter().filter(|&id| model.variable(id).is_written) {
            let Storage { name, ty, .. } = &model.variable(id).storage;
            let value = variable(state, &self.names.variables[id.index()])?;
            shown.push((name.text.to_string(), self.show(ty, value)?));
        }
        for process in self.processes(state)? {
            let (who, node) = (self.who(process.proctype, process.pid), self.node(&process));
            let place = match node.flow {
                Flow::Statement(Statement::Exit, _) => "ended".to_owned(),
                _ => format!("at line {}", node.site.line),
            };
            shown.push((who.clone(), place));
            let locals = &model.proctype(process.proctype).locals;
            for id in locals {
                let name = &self.names.variables[id.index()];
                let value =
                    self.show(&model.variable(*id).storage.ty, field(&process.locals, name)?)?;
                shown.push((format!("{who}:{name}"), value));
            }
            let own = model.channels(locals).into_iter();
            channels.extend(own.map(|(name, shape)| (format!("{who}:{name}"), shape)));
        }
        if let Some(name) = &self.names.claim {
            let place = text(variable(state, name)?)?;
            shown.push(("never".to_owned(), place.replace("never:", "at line ")));
        }
        let queues = variable(state, "chan")?;
        for (index, ((name, shape), queue)) in channels.iter().zip(elements(queues)).enumerate() {
            let shape = &model.shapes[shape.index()];
            if shape.size > 0 {
                shown.push((
                    format!("{name} (channel {})", index + 1),
                    self.messages(shape, queue)?,
                ));
            }
        }
        Some(shown)
    }

    fn messages(&self, shape: &Shape, queue: &Value) -> Option<String> {
        let message = |message: &Value| {
            let fields = shape.fields.iter().zip(elements(message));
            let fields: Option<Vec<_>> = fields.map(|(ty, value)| self.scalar(ty, value)).collect();
            Some(format!("[{}]", fields?.join(",")))
        };
        let messages: String = elements(queue).into_iter().map(message).collect::<Option<_>>()?;
        Some(if messages.is_empty() { "empty".to_owned() } else { messages })
    }

    fn scalar(&self, scalar: &Scalar, value: &Value) -> Option<String> {
        let number = number(value)?;
        let mut symbols = self.program.model.symbols.iter();
        let symbol = symbols.find(|s| s.value == number && *scalar == Scalar::Mtype(s.set.clone()));
        Some(symbol.map_or(number.to_string(), |symbol| symbol.name.to_string()))
    }

    fn show(&self, ty: &Type, value: &Value) -> Option<String> {
        let parts: Option<Vec<_>> = match ty {
            Type::Scalar(scalar) => return self.scalar(scalar, value),
            Type::Array(element, _) => {
                elements(value).into_iter().map(|v| self.show(element, v)).collect()
            }
            Type::Struct(inner) => {
                let member = |(member, name): (&Storage, &String)| {
                    Some(format!(
                        ".{} = {}",
                        member.name.text,
                        self.show(&member.ty, field(value, name)?)?
                    ))
                };
                inner.fields.iter().zip(&self.names.fields[inner.index]).map(member).collect()
            }
        };
        Some(format!("{{{}}}", parts?.join(", ")))
    }
}

impl Narrator for Narration {
    fn explain(&self, verdict: Verdict, trace: Option<&Trace>) -> Option<Diagnostic> {
        let last = trace.and_then(|trace| trace.states.last());
        match verdict {
            Verdict::Safety => self.failure(last?),
            Verdict::Deadlock => self.invalid_end(last?),
            Verdict::Property if self.claim.is_none() => {
                let name = &self.program.model.never.as_ref()?.name;
                let diagnostic =
                    Diagnostic::error("tlacert::promela::never", "a run matches the never claim");
                let label = "it ends, fails an assertion, or passes an `accept` label for ever";
                Some(diagnostic.label(name.span, label).help("the trace shows such a run"))
            }
            Verdict::Property => {
                let claim = &self.program.model.claims[self.claim?];
                let message = format!("the ltl property `{}` is violated", claim.name);
                let diagnostic = Diagnostic::error("tlacert::promela::ltl", message);
                let help = "the trace shows such a run; no fairness between processes is assumed";
                Some(diagnostic.label(claim.site.span, "false of some run").help(help))
            }
            _ => None,
        }
    }

    fn retell(&self, trace: &mut Trace) {
        let told = trace.states.clone();
        for (index, state) in trace.states.iter_mut().enumerate() {
            if let Some(variables) = self.variables(&told[index]) {
                let retold = |(name, text)| (name, Value::Retold(text));
                state.variables = variables.into_iter().map(retold).collect();
            }
            let step =
                index.checked_sub(1).and_then(|before| self.step(&told[before], &told[index]));
            state.action = step.or(state.action.take());
        }
    }
}
