//! Untrusted. What each statement needs and does.

use rustc_hash::FxHashMap;

use super::expression::{Channel, searches};
use super::step::{Item, Step};
use super::term::{Term, array, tuple};
use crate::promela::model::*;
use crate::promela::operator::Binary;
use crate::promela::refusal::INSTANCES;
use notation::symbol::{EQUAL, NOT_IN};

/// How a statement takes part in a step. One on a channel of unknown size can do so in two ways.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Alone,
    /// The send of a rendezvous.
    Offer,
    /// The receive of a rendezvous.
    Accept,
}

impl Part {
    pub(super) fn all(model: &Model, flow: &Flow) -> Vec<Self> {
        let (channel, part) = match flow {
            Flow::Statement(Statement::Send { channel, .. }, _) => (channel, Self::Offer),
            Flow::Statement(Statement::Receive { template, keeps: false }, _) => {
                (&template.channel, Self::Accept)
            }
            _ => return vec![Self::Alone],
        };
        match model.agreed(channel, |shape| shape.size == 0) {
            _ if !model.may_rendezvous(channel) => vec![Self::Alone],
            // The failure on a channel that does not exist needs no sender.
            Some(true) if part == Self::Offer || model.fixed_shape(channel).is_some() => vec![part],
            _ => vec![Self::Alone, part],
        }
    }
}

impl<'a> Step<'a> {
    /// `resume` is where the process goes next, in quotes.
    pub(super) fn perform(&mut self, owner: ProctypeId, node: &'a Node, part: Part, resume: &str) {
        self.site = &node.site;
        let Flow::Statement(statement, _) = &node.flow else { return };
        match statement {
            Statement::Else => {}
            Statement::Condition(test) => {
                let test = self.truth(test);
                self.guard(test);
            }
            Statement::Evaluate(values) => values.iter().for_each(|value| drop(self.number(value))),
            Statement::Assert(test) => {
                let test = self.truth(test);
                self.check(test, "assertion violated");
            }
            Statement::Assign(place, value) => {
                let value = self.number(value);
                self.store(place, value);
            }
            Statement::Send { channel, values, .. } if part == Part::Offer => {
                let channel = self.channel(channel);
                self.guard(self.is_buffered(&channel).not());
                self.check(Term::truth(node.context.d_step.is_none()), "rendezvous in a d_step");
                let (_, message) = self.message(&channel, values);
                let action = format!("Handshake(pid, {resume}, {}, {message})", channel.number);
                self.items.push(Item::Handshake(action));
            }
            Statement::Send { channel, is_sorted, values } => {
                self.send(channel, *is_sorted, values)
            }
            Statement::Receive { template, .. } if part == Part::Accept => self.accept(template),
            Statement::Receive { template, keeps } => self.receive(template, *keeps),
            Statement::Run { proctype, arguments, target } => {
                let pid = self.run(*proctype, arguments);
                target.iter().for_each(|target| self.store(target, pid.clone()));
            }
            Statement::Exit => self.exit(owner),
        }
    }

    /// The values as they are given, and as the channel keeps them.
    fn message(&mut self, channel: &Channel, values: &[Expr]) -> (Term, Term) {
        let values: Vec<_> = values.iter().map(|value| self.number(value)).collect();
        self.check_arity(channel, values.len());
        let cut = |shape: &Shape| {
            tuple(values.iter().zip(&shape.fields).map(|(value, to)| value.clone().truncated(to)))
        };
        let fit = || Term::value(format!("Fit({}, {}.bits)", tuple(&values), channel.shape));
        (tuple(&values), self.writer.model.agreed(channel.place, cut).unwrap_or_else(fit))
    }

    fn send(&mut self, place: &Place, is_sorted: bool, values: &[Expr]) {
        let channel = self.channel(place);
        let has_room = self.length(&channel).compare(Binary::Less, self.size(&channel));
        self.guard(has_room);
        let (values, message) = self.message(&channel, values);
        let queue = if is_sorted {
            format!("Sorted(@, {values}, {message})")
        } else {
            format!("Append(@, {message})")
        };
        self.set("chan", &format!("[{}]", channel.number), queue);
    }

    fn receive(&mut self, template: &Template, keeps: bool) {
        let channel = self.channel(&template.channel);
        if keeps {
            self.check(self.is_buffered(&channel), "poll of a rendezvous channel");
        }
        let (found, queue) = (self.search(&channel, template), self.queue(&channel));
        self.guard(found.clone());
        let (message, rest) = if searches(template) {
            let position = self.define("position", &found);
            (format!("{queue}[{position}]"), format!("Without(@, {position})"))
        } else {
            (format!("Head({queue})"), "Tail(@)".to_owned())
        };
        if !keeps {
            self.check_arity(&channel, template.fields.len());
        }
        self.bind(&channel, &message, template);
        if !keeps {
            self.set("chan", &format!("[{}]", channel.number), rest);
        }
    }

    fn accept(&mut self, template: &Template) {
        let [_, _, offered, message] = &self.writer.names.offer;
        let checks = self.items.len();
        let channel = self.channel(&template.channel);
        // A channel that is offered exists.
        if self.writer.model.fixed_shape(channel.place).is_none() && self.items.len() > checks {
            self.items.pop();
        }
        self.guard(Term::test(EQUAL, format!("{offered} = {}", channel.number)));
        let given = Term::number(template.fields.len() as i64);
        self.check(given.compare(Binary::AtMost, self.arity(&channel)), "too many fields");
        let matches = self.matches(message, template);
        self.guard(matches);
        self.check_arity(&channel, template.fields.len());
        self.bind(&channel, message, template);
    }

    /// Only a poll or a copy may leave out the last fields.
    fn check_arity(&mut self, channel: &Channel, fields: usize) {
        let is_right = Term::number(fields as i64).compare(Binary::Equal, self.arity(channel));
        self.check(is_right, "wrong number of fields");
    }

    /// From left to right, so an index sees the fields before it.
    fn bind(&mut self, channel: &Channel, message: &str, template: &Template) {
        for (index, field) in template.fields.iter().enumerate() {
            let Field::Bind(place) = field else { continue };
            let model = self.writer.model;
            let range_in = |shape: &Shape| shape.fields.get(index).map(Scalar::range);
            let widest = model.shapes.iter().filter_map(range_in).max_by_key(|&(_, high)| high);
            let range = model.agreed(channel.place, range_in).flatten();
            let range = range.or(widest.filter(|&(_, high)| high <= u8::MAX.into()));
            let value = Term::ranged(
                format!("{message}[{}]", index + 1),
                range.unwrap_or(Scalar::Int.range()),
            );
            self.store(place, value);
        }
    }

    /// Gives the pid of the new process.
    fn run(&mut self, id: ProctypeId, arguments: &[Expr]) -> Term {
        let (writer, most) = (self.writer, Term::number(INSTANCES as i64));
        let arguments: Vec<_> = arguments.iter().map(|argument| self.number(argument)).collect();
        let pid = self.process_count();
        self.check(pid.clone().compare(Binary::Less, most.clone()), "too many processes");
        let pc = self.current("pc");
        self.set("pc", "", format!("Born({pc}, {})", writer.first_location(id)));

        let locals = &writer.model.proctype(id).locals;
        let shapes: Vec<_> =
            writer.model.channels(locals).into_iter().map(|(_, id)| writer.shape(id)).collect();
        let (chan, shape) = (self.current("chan"), self.current("shape"));
        let mut last_channel = Term::ranged(format!("Len({chan})"), (0, INSTANCES as i64));
        if !shapes.is_empty() {
            let count = last_channel.clone().binary(Binary::Add, Term::number(shapes.len() as i64));
            self.check(count.compare(Binary::AtMost, most), "too many channels");
            self.set("chan", "", format!("{chan} \\o {}", tuple(shapes.iter().map(|_| "<<>>"))));
            self.set("shape", "", format!("{shape} \\o {}", tuple(&shapes)));
        }

        let parent = std::mem::replace(&mut self.pid, pid);
        self.newborn = Some(FxHashMap::default());
        let mut fields = Vec::new();
        for (index, &local) in locals.iter().enumerate() {
            let Storage { ty, initial, .. } = &writer.model.variable(local).storage;
            let mut value = match (arguments.get(index), ty) {
                (Some(argument), Type::Scalar(scalar)) => argument.clone().truncated(scalar),
                (Some(argument), _) => argument.clone(),
                (None, _) => self.initial(ty, initial, 0, &mut last_channel),
            };
            // A later initial value may use this one several times.
            if matches!(initial, Initial::Values(_)) && value.to_string().len() > 40 {
                value = self.define("initial", &value);
            }
            self.newborn.get_or_insert_default().insert(local, value.clone());
            fields.push(value);
        }
        self.newborn = None;
        let local = self.current("local");
        self.set("local", "", format!("Born({local}, {})", writer.locals(id, fields)));
        std::mem::replace(&mut self.pid, parent)
    }

    fn initial(
        &mut self,
        ty: &Type,
        initial: &Initial,
        index: usize,
        last_channel: &mut Term,
    ) -> Term {
        match (ty, initial) {
            (Type::Array(element, length), _) => {
                let nth = |index| self.initial(element, initial, index, last_channel);
                array(&(0..*length).map(nth).collect::<Vec<_>>())
            }
            (Type::Struct(inner), _) => {
                let writer = self.writer;
                let value =
                    |field: &Storage| self.initial(&field.ty, &field.initial, 0, last_channel);
                writer.structure(inner, inner.fields.iter().map(value).collect())
            }
            (Type::Scalar(_), Initial::Default) => Term::number(0),
            (Type::Scalar(scalar), Initial::Values(values)) => {
                self.number(&values[index.min(values.len() - 1)]).truncated(scalar)
            }
            (Type::Scalar(_), Initial::Channel(_)) => {
                *last_channel = last_channel.clone().binary(Binary::Add, Term::number(1));
                last_channel.clone()
            }
        }
    }

    /// The youngest process has the youngest channels.
    fn exit(&mut self, owner: ProctypeId) {
        self.guard(Term::test(NOT_IN, "pid + 1 \\notin DOMAIN pc".to_owned()));
        self.set("pc", "", "Gone(pc)");
        self.set("local", "", "Gone(local)");
        let model = self.writer.model;
        let owned = model.channels(&model.proctype(owner).locals).len();
        if owned > 0 {
            for table in ["chan", "shape"] {
                self.set(table, "", format!("SubSeq({table}, 1, Len({table}) - {owned})"));
            }
        }
    }
}
