//! Recursive operators and functions. Each has a counter, so that its calls end.

use std::slice::from_ref;

use super::Generator;
use super::expression::applied;
use super::scope::Level::{self, Action, Constant, State, Temporal};
use super::scope::Sort::{self, Number, Truth};
use super::scope::{Expression, Item, Kind, Parts, Path, Slot};
use crate::case::Line;

impl Generator {
    /// It makes no call, but the declaration changes how the product treats it.
    pub(super) fn declared_recursive(&mut self) -> (Line, Vec<Item>) {
        let (name, slots) = (self.fresh("D"), vec![Slot::value(Number, State)]);
        let ((written, parameters), most) =
            (self.parameters(&slots), self.pick(&[State, Temporal, Temporal]));
        let name_of = [parameters[0].path.name()];
        let body = self
            .within(parameters, |it| it.mentioning(&name_of, |it| it.expression(Truth, most, 1)));
        let text = format!("RECURSIVE {name}(_) {} == {}", applied(&name, &written), body.text);
        let item = Item::new(Kind::Definition, Path::new(&name, slots, Truth, body.level));
        (Line::new(&name, text), vec![item])
    }

    /// `D(counter, p)`, perhaps with a definition that uses it before it is defined.
    pub(super) fn recursive_operator(&mut self) -> (Line, Vec<Item>) {
        let (name, sort) = (self.fresh("D"), self.pick(&[Truth, Truth, Number]));
        let most = self.pick(&[Constant, State, State, Action]);
        let slot = Slot::value(Number, most.min(State));
        // Until the whole is defined, a call is written without its counter, which is then 0.
        let call = Item::new(Kind::Local, Path::new(&name, vec![slot], sort, most));
        let counted = |text: &str| text.replace(&format!("{name}("), &format!("{name}(0, "));

        let (mut between, mut items) = (String::new(), Vec::new());
        if self.favours("forward use", 20) {
            let (line, defined) = self.within(vec![call.clone()], |it| {
                it.define(vec![slot], |it| {
                    it.mentioning(from_ref(&name), |it| it.expression(sort, most, 2))
                })
            });
            between = counted(&line.text);
            items.extend(defined.into_iter().map(|item| Item { text: None, ..item }));
        }
        let slots = vec![Slot::value(Number, Constant), slot];
        let (written, mut parameters) = self.parameters(&slots);
        // A parameter under a prime is refused, so many bodies do without.
        parameters.retain(|_| most == Constant || self.chance(50));
        let (base, step) = self.within(parameters, |it| {
            it.label = None;
            let base = it.expression(sort, most, 2);
            it.scope.extend(items.iter().cloned().chain([call]));
            (base, it.mentioning(from_ref(&name), |it| it.expression(sort, most, 2)))
        });
        let text = format!(
            "RECURSIVE {name}(_, _) {between} {} == (IF {} = 0 THEN {} ELSE {})",
            applied(&name, &written),
            written[0],
            base.text,
            counted(&step.text),
        );
        let mut parts = Parts::default();
        parts.add(Some(("2", Vec::new())), base);
        parts.add(Some(("3", Vec::new())), step);
        let whole = Item::new(Kind::Definition, Path::new(&name, slots, sort, most));
        items.insert(0, Item { parts: parts.all(), ..whole });
        (Line::new(&name, text), items)
    }

    /// A `LET` that defines one, and applies it.
    pub(super) fn recursive_function(&mut self, sort: Sort, most: Level, depth: u32) -> Expression {
        let (name, counter) = (self.fresh("f"), self.fresh("z"));
        let (base, step) = self.within(vec![Item::local(&counter, Number, Constant)], |it| {
            it.label = None;
            let base = it.expression(sort, most, depth.min(1));
            let earlier = it.pick(&["0".into(), format!("IF {counter} = 2 THEN 1 ELSE 0")]);
            // As a bound name it is a constant, so it may stand anywhere.
            it.scope.push(Item::local(&format!("{name}[{earlier}]"), sort, Constant));
            (base, it.mentioning(from_ref(&name), |it| it.expression(sort, most, depth.max(1))))
        });
        let text = format!(
            r"(LET {name}[{counter} \in {{0, 1, 2}}] == (IF {counter} = 0 THEN {} ELSE {}) IN {name}[{}])",
            base.text,
            step.text,
            self.pick(&[1, 2]),
        );
        Expression::new(text, sort, base.level.max(step.level))
    }
}
