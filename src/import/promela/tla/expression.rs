//! Untrusted. Promela expressions in TLA+, with a check for each error that evaluating them can meet.

use super::step::Step;
use super::term::Term;
use crate::promela::initial::Value;
use crate::promela::model::*;
use crate::promela::operator::Binary;
use crate::promela::refusal::INSTANCES;
use crate::promela::syntax::tree::Probe;
use notation::Expression;
use notation::symbol::{EQUAL, IN};

const UP_TO_INSTANCES: (i64, i64) = (0, INSTANCES as i64);

/// A channel that is known to exist.
pub(super) struct Channel<'p> {
    pub(super) place: &'p Place,
    pub(super) number: Term,
    /// Its record in `shape`.
    pub(super) shape: String,
}

impl Step<'_> {
    pub(super) fn number(&mut self, expr: &Expr) -> Term {
        self.term(expr).into_number()
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Term {
        self.term(expr).into_truth()
    }

    fn term(&mut self, expr: &Expr) -> Term {
        let writer = self.writer;
        match expr {
            Expr::Number(number) => Term::number((*number).into()),
            Expr::Symbol(symbol) => {
                let value = writer.model.symbols[*symbol].value.into();
                Term::ranged(&writer.names.symbols[*symbol], (value, value))
            }
            Expr::Read(place) => self.read(place),
            Expr::Unary(operator, operand) => self.term(operand).unary(*operator),
            Expr::Binary(operator, operands) => self.binary(*operator, operands),
            Expr::Conditional(operands) => {
                let test = self.truth(&operands[0]);
                let then = self.given(test.clone(), |step| step.term(&operands[1]));
                let otherwise = self.given(test.clone().not(), |step| step.term(&operands[2]));
                test.choose(then, otherwise)
            }
            Expr::Probe(probe, place) => {
                let channel = self.channel(place);
                match probe {
                    Probe::Length => self.length(&channel),
                    Probe::Empty => self.length(&channel).not(),
                    Probe::NotEmpty => self.length(&channel).into_truth(),
                    Probe::Full => self.is_full(&channel),
                    Probe::NotFull => self.is_full(&channel).not(),
                }
            }
            Expr::Poll(template) => {
                let channel = self.channel(&template.channel);
                self.check(self.is_buffered(&channel), "poll of a rendezvous channel");
                self.search(&channel, template)
            }
            Expr::Timeout => {
                self.reads_timeout = true;
                Term::truth(self.timeout)
            }
            Expr::Pid => self.pid.clone(),
            Expr::ProcessCount if writer.start.has_claim => {
                self.process_count().binary(Binary::Add, Term::number(1))
            }
            Expr::ProcessCount => self.process_count(),
            Expr::Last => Term::ranged(self.current("_last"), UP_TO_INSTANCES),
            Expr::At(proctype, pid, label) => {
                let (pid, pc) = (self.instance(*proctype, pid.as_deref()), self.current("pc"));
                let is_there = match &writer.labelled(*proctype, label)[..] {
                    [] => return Term::truth(false),
                    [only] => Term::test(EQUAL, format!("{pc}[{pid}] = {only}")),
                    several => {
                        Term::test(IN, format!("{pc}[{pid}] \\in {}", Expression::set(several)))
                    }
                };
                Term::test(IN, format!("{} \\in DOMAIN {pc}", pid.atom())).and(is_there)
            }
            Expr::Remote(proctype, pid, place) => {
                let (pid, local) =
                    (self.instance(*proctype, pid.as_deref()), self.current("local"));
                let name = &writer.model.proctype(*proctype).name.text;
                let exists = Term::test(IN, format!("{} \\in DOMAIN {local}", pid.atom()))
                    .and(Term::test(EQUAL, format!("{local}[{pid}].proctype = \"{name}\"")));
                let (field, path) =
                    (&writer.names.variables[place.variable.index()], self.path(place));
                exists
                    .choose(typed(format!("{local}[{pid}].{field}{path}"), place), Term::number(0))
            }
        }
    }

    /// Translates what C evaluates only if `premise` holds.
    fn given(&mut self, premise: Term, translate: impl FnOnce(&mut Self) -> Term) -> Term {
        self.premises.push(premise);
        let term = translate(self);
        self.premises.pop();
        term
    }

    fn binary(&mut self, operator: Binary, [left, right]: &[Expr; 2]) -> Term {
        let left = self.term(left);
        let right = match operator {
            Binary::And | Binary::Implies => self.given(left.clone(), |step| step.term(right)),
            Binary::Or => self.given(left.clone().not(), |step| step.term(right)),
            _ => self.term(right),
        };
        if matches!(operator, Binary::Divide | Binary::Remainder) {
            self.check(right.clone().into_truth(), "division by zero");
        }
        left.binary(operator, right)
    }

    pub(super) fn process_count(&mut self) -> Term {
        Term::ranged(format!("Count({})", self.current("pc")), UP_TO_INSTANCES)
    }

    fn instance(&mut self, proctype: ProctypeId, pid: Option<&Expr>) -> Term {
        let declared = self.writer.model.proctype(proctype);
        match pid {
            Some(pid) => self.number(pid),
            // The others of its type are younger, and leave before it does.
            None if !declared.is_run => Term::number(self.writer.model.pids(proctype).0),
            None => {
                let first = format!("First({}, \"{}\")", self.current("local"), declared.name.text);
                Term::ranged(first, (-1, UP_TO_INSTANCES.1))
            }
        }
    }

    fn path(&mut self, place: &Place) -> String {
        let select = |selector: &Selector| match selector {
            Selector::Field(inner, index) => {
                format!(".{}", self.writer.names.fields[inner.index][*index])
            }
            Selector::Index(index, length) => {
                let index = self.number(index);
                self.check(index.within(0, *length as i64 - 1), "invalid array index");
                format!("[{index}]")
            }
        };
        place.path.iter().map(select).collect()
    }

    fn read(&mut self, place: &Place) -> Term {
        let (writer, path) = (self.writer, self.path(place));
        let (id, name) = (place.variable, &writer.names.variables[place.variable.index()]);
        let variable = writer.model.variable(id);
        match (variable.owner, self.newborn.as_ref().and_then(|locals| locals.get(&id))) {
            (_, Some(value)) if path.is_empty() => value.clone(),
            (_, Some(value)) => typed(format!("{}{path}", value.atom()), place),
            (Some(_), None) => {
                typed(format!("{}[{}].{name}{path}", self.current("local"), self.pid), place)
            }
            (None, None) => match writer.start.globals[&id] {
                Value::Number(value) if !variable.is_written => {
                    Term::ranged(name, (value.into(), value.into()))
                }
                _ => typed(format!("{}{path}", self.current(name)), place),
            },
        }
    }

    pub(super) fn store(&mut self, place: &Place, value: Term) {
        let Type::Scalar(scalar) = &place.ty else { unreachable!("only numbers are stored") };
        let (value, path) = (value.truncated(scalar), self.path(place));
        let name = &self.writer.names.variables[place.variable.index()];
        match self.writer.model.variable(place.variable).owner {
            Some(_) => self.set("local", &format!("[{}].{name}{path}", self.pid), value),
            None => self.set(name, &path, value),
        }
    }

    pub(super) fn channel<'p>(&mut self, place: &'p Place) -> Channel<'p> {
        let number = self.read(place);
        if self.writer.model.fixed_shape(place).is_none() {
            let exists =
                Term::test(IN, format!("{} \\in DOMAIN {}", number.atom(), self.current("chan")));
            self.check(exists, "uninitialized channel");
        }
        Channel { place, shape: format!("{}[{number}]", self.current("shape")), number }
    }

    pub(super) fn queue(&mut self, channel: &Channel) -> String {
        format!("{}[{}]", self.current("chan"), channel.number)
    }

    /// A number about a channel's shape. It is looked up as `dynamic` unless it is sure.
    fn about(&self, channel: &Channel, ask: impl Fn(&Shape) -> usize, dynamic: String) -> Term {
        let model = self.writer.model;
        match model.agreed(channel.place, &ask) {
            Some(answer) => Term::number(answer as i64),
            None => {
                let answers = model.shapes.iter().map(|shape| ask(shape) as i64);
                Term::ranged(
                    dynamic,
                    (answers.clone().min().unwrap_or(0), answers.max().unwrap_or(1)),
                )
            }
        }
    }

    pub(super) fn size(&self, channel: &Channel) -> Term {
        self.about(channel, |shape| shape.size, format!("{}.size", channel.shape))
    }

    pub(super) fn arity(&self, channel: &Channel) -> Term {
        self.about(channel, |shape| shape.fields.len(), format!("Len({}.bits)", channel.shape))
    }

    pub(super) fn is_buffered(&self, channel: &Channel) -> Term {
        self.size(channel).into_truth()
    }

    pub(super) fn length(&mut self, channel: &Channel) -> Term {
        Term::ranged(format!("Len({})", self.queue(channel)), (0, self.size(channel).range().1))
    }

    /// A rendezvous channel is never full.
    fn is_full(&mut self, channel: &Channel) -> Term {
        self.is_buffered(channel)
            .and(self.length(channel).compare(Binary::Equal, self.size(channel)))
    }

    /// Whether a message has the constants of a template.
    pub(super) fn matches(&mut self, message: &str, template: &Template) -> Term {
        let mut all = Term::truth(true);
        for (index, field) in template.fields.iter().enumerate() {
            if let Field::Match(wanted) = field {
                // A search computes all the values before it looks at any message.
                let premise = if searches(template) { Term::truth(true) } else { all.clone() };
                let wanted = self.given(premise, |step| step.number(wanted));
                let found = Term::ranged(format!("{message}[{}]", index + 1), Scalar::Int.range());
                all = all.and(found.compare(Binary::Equal, wanted));
            }
        }
        all
    }

    /// Whether the oldest message matches or, for `??`, the position of the oldest that does.
    pub(super) fn search(&mut self, channel: &Channel, template: &Template) -> Term {
        let (queue, has_any) = (self.queue(channel), self.length(channel).into_truth());
        let given = Term::number(template.fields.len() as i64);
        let fits = given.compare(Binary::AtMost, self.arity(channel));
        self.check(has_any.clone().implies(fits), "too many fields");
        if !searches(template) {
            let matches = self
                .given(has_any.clone(), |step| step.matches(&format!("Head({queue})"), template));
            return has_any.and(matches);
        }
        let message = self.fresh("tuple");
        let matches = self.matches(&message, template);
        let position = format!("Oldest({queue}, LAMBDA {message} : {matches})");
        Term::ranged(position, self.length(channel).range())
    }
}

/// Whether a message other than the oldest can be the one that matches.
pub(super) fn searches(template: &Template) -> bool {
    template.is_random && template.fields.iter().any(|field| matches!(field, Field::Match(_)))
}

fn typed(text: String, place: &Place) -> Term {
    match &place.ty {
        Type::Scalar(scalar) => Term::ranged(text, scalar.range()),
        _ => Term::value(text),
    }
}
