//! Untrusted. Runs expressions: names, places, assignments and logic.

use super::clocks::Timing;
use super::machine::Machine;
use super::scope::{Meaning, Place};
use super::term::{Selector, Term};
use super::tree::{Binary, Binder, Comparison, Expr, Kind, Name};
use super::value::{Range, Ty, Value};
use super::{Outcome, mistyped, unsupported};
use language::source::Span;

impl Machine<'_> {
    pub(super) fn value(&mut self, expr: &Expr) -> Outcome<Value> {
        let meaning = self.meaning(expr)?;
        self.load(meaning, expr.span)
    }

    pub(super) fn load(&self, meaning: Meaning, span: Span) -> Outcome<Value> {
        match meaning {
            Meaning::Value(value) => Ok(value),
            Meaning::Place(place) => Ok(self.read(&place)),
            _ => Err(mistyped(span, "this has no value")),
        }
    }

    pub(super) fn read(&self, place: &Place) -> Value {
        let whole = &self.store[place.slot].value;
        let term = place.path.iter().fold(whole.term.clone(), |term, step| term.select(step));
        whole.part(term, place.ty.clone())
    }

    pub(super) fn integer(&mut self, expr: &Expr) -> Outcome<Value> {
        as_integer(self.value(expr)?, expr.span)
    }

    /// A condition that may not be about clocks.
    pub(super) fn test(&mut self, expr: &Expr) -> Outcome<Term> {
        Ok(as_condition(untimed(self.value(expr)?, expr.span)?, expr.span)?.term)
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Outcome<Value> {
        as_condition(self.value(expr)?, expr.span)
    }

    /// Evaluates an expression as far as a place, if it is one.
    pub(super) fn meaning(&mut self, expr: &Expr) -> Outcome<Meaning> {
        let span = expr.span;
        self.nested(span, |machine| match &*expr.kind {
            Kind::Name(name) => machine.scope.look_up(name),
            Kind::Index(array, index) => machine.index(array, index),
            Kind::Field(record, name) => machine.field(record, name),
            Kind::Call(name, arguments) => machine.call(name, arguments, span),
            _ => {
                let value = machine.operation(expr)?;
                // A long term costs more to build on.
                machine.charge(
                    if let Term::Text(term) = &value.term { term.text().len() / 64 } else { 0 },
                    span,
                )?;
                Ok(Meaning::Value(value))
            }
        })
    }

    fn operation(&mut self, expr: &Expr) -> Outcome<Value> {
        let span = expr.span;
        match &*expr.kind {
            Kind::Number(number) => Ok(Value::number(*number)),
            Kind::Boolean(value) => Ok(Value::bool(Term::Bool(*value))),
            Kind::Deadlock => {
                let term = self.deadlock.clone();
                self.clocks.asks_deadlock = Some(span);
                Ok(Value::bool(
                    term.ok_or_else(|| mistyped(span, "only a query may say `deadlock`"))?,
                ))
            }
            Kind::Not(operand) => Ok(negation(self.condition(operand)?)),
            Kind::Binary(Binary::Imply, left, right) => {
                let left = negation(self.condition(left)?);
                self.junction(Binary::Or, left, right)
            }
            Kind::Binary(operator @ (Binary::And | Binary::Or), left, right) => {
                let left = self.condition(left)?;
                self.junction(*operator, left, right)
            }
            Kind::Binary(Binary::Xor, left, right) => {
                Ok(Value::bool(self.test(left)?.equals(&self.test(right)?).not()))
            }
            Kind::Binary(Binary::Compare(comparison), left, right) => {
                self.comparison(*comparison, left, right, span)
            }
            Kind::Binary(operator, left, right) => {
                let (left, right) = (self.integer(left)?, self.integer(right)?);
                Ok(self.arithmetic(*operator, left, right, span))
            }
            Kind::Assign(operator, target, value) => Ok(self.assign(*operator, target, value)?.1),
            Kind::PostStep(target, operator) => {
                Ok(self.assign(Some(*operator), target, &Expr::new(Kind::Number(1), span)?)?.0)
            }
            Kind::Conditional(test, then, otherwise) => self.conditional(test, then, otherwise),
            Kind::Quantifier(operator, binder, body) => self.quantifier(*operator, binder, body),
            Kind::Name(_) | Kind::Index(..) | Kind::Field(..) | Kind::Call(..) => self.value(expr),
        }
    }

    /// `right` is evaluated only if `left` does not decide.
    pub(super) fn junction(
        &mut self,
        operator: Binary,
        left: Value,
        right: &Expr,
    ) -> Outcome<Value> {
        let goes_on = operator == Binary::And;
        let (test, mut arms) = self.branch(left.term, |machine, outcome| {
            (outcome == goes_on).then(|| machine.condition(right)).transpose()
        })?;
        let Some(right) = arms.drain(..).flatten().next() else { return Ok(Value::bool(test)) };
        let term =
            if goes_on { Term::all([test, right.term]) } else { Term::any([test, right.term]) };
        Ok(Value { timing: Timing::join(left.timing, right.timing, goes_on), ..Value::bool(term) })
    }

    fn conditional(&mut self, test: &Expr, then: &Expr, otherwise: &Expr) -> Outcome<Value> {
        let (span, test) = (then.span, self.test(test)?);
        let (test, mut arms) = self.branch(test, |machine, outcome| {
            untimed(machine.value(if outcome { then } else { otherwise })?, span)
        })?;
        if arms.len() == 2 && arms[0].ty != arms[1].ty {
            arms = arms.into_iter().map(|arm| as_integer(arm, span)).collect::<Outcome<_>>()?;
        }
        let (then, otherwise) = (&arms[0], &arms[arms.len() - 1]);
        let term = test.choose(&then.term, &otherwise.term);
        Ok(Value::new(term, then.ty.clone(), then.range.hull(otherwise.range)))
    }

    fn quantifier(&mut self, operator: Binary, binder: &Binder, body: &Expr) -> Outcome<Value> {
        let mut whole = match operator {
            Binary::Add => Value::number(0),
            _ => Value::bool(Term::Bool(operator == Binary::And)),
        };
        for number in self.domain(&binder.ty)?.values() {
            let mut scope = self.scope.clone();
            scope.bind(&binder.name.text, Meaning::Value(Value::number(number)));
            self.charge(1, body.span)?;
            whole = self.within(scope, |machine| match operator {
                Binary::Add => {
                    let addend = machine.integer(body)?;
                    Ok(machine.arithmetic(operator, whole, addend, body.span))
                }
                _ => machine.junction(operator, whole, body),
            })?;
        }
        Ok(whole)
    }

    fn index(&mut self, array: &Expr, index: &Expr) -> Outcome<Meaning> {
        let whole = self.meaning(array)?;
        let Ty::Array(indices, element) = self.load(whole.clone(), array.span)?.ty else {
            return Err(mistyped(array.span, "this is not an array"));
        };
        let number = self.integer(index)?;
        let number = self.confine(number, indices, index.span, "an index");
        Ok(select(whole, Selector::Index(number.term), Ty::clone(&element)))
    }

    fn field(&mut self, record: &Expr, name: &Name) -> Outcome<Meaning> {
        let whole = self.meaning(record)?;
        if let Meaning::Processes(processes) = &whole {
            let number = processes.get(&Vec::new());
            let number =
                number.ok_or_else(|| mistyped(record.span, "this process needs arguments"))?;
            let process = self.processes[*number].clone();
            return match process.template.locations.iter().position(|l| *l.name == *name.text) {
                Some(location) => Ok(Meaning::Value(Value::bool(self.is_at(&process, [location])))),
                None => process.scope.look_up(name),
            };
        }
        let field = match self.load(whole.clone(), record.span)?.ty {
            Ty::Record(fields) => fields.iter().find(|field| field.0 == name.text).cloned(),
            _ => None,
        };
        let (name, ty) = field.ok_or_else(|| mistyped(name.span, "there is no such field"))?;
        Ok(select(whole, Selector::Field(name), ty))
    }

    /// Gives the old value and the new one.
    fn assign(
        &mut self,
        operator: Option<Binary>,
        target: &Expr,
        source: &Expr,
    ) -> Outcome<(Value, Value)> {
        let place = match (self.meaning(target)?, operator) {
            (Meaning::Place(place), _) => place,
            (Meaning::Value(clock), None) if clock.ty == Ty::Clock => {
                let time = self.reset(&clock, source)?;
                return Ok((time.clone(), time));
            }
            _ => return Err(mistyped(target.span, "this cannot be assigned to")),
        };
        let mut new = self.value(source)?;
        let old = self.read(&place);
        if let Some(operator) = operator {
            let (left, right) =
                (as_integer(old.clone(), target.span)?, as_integer(new, source.span)?);
            new = self.arithmetic(operator, left, right, target.span);
        }
        let what = format!("the value for {}", self.store[place.slot].name);
        let new = self.convert(new, &place.ty, target.span, &what)?;
        self.write(&place, new);
        Ok((old, self.read(&place)))
    }

    pub(super) fn write(&mut self, place: &Place, value: Value) {
        let (name, old) =
            (self.store[place.slot].name.clone(), self.store[place.slot].value.clone());
        let leaf = self.share(if place.path.is_empty() { &name } else { "value" }, value.term);
        let term = self.share(&name, old.term.update(&place.path, leaf));
        let range = if place.path.is_empty() { value.range } else { old.range.hull(value.range) };
        self.store[place.slot].value = Value::new(term, old.ty, range);
        if let Some(variable) = self.variables.get_mut(place.slot) {
            variable.stored = variable.stored.hull(value.range);
        }
    }

    /// The value as one of the type, checked against its range.
    pub(super) fn convert(
        &mut self,
        value: Value,
        ty: &Ty,
        span: Span,
        what: &str,
    ) -> Outcome<Value> {
        let value = untimed(value, span)?;
        let converted = match (ty, &value.ty) {
            _ if value.ty == *ty && !matches!(ty, Ty::Int(_)) => value,
            (Ty::Int(range), _) => self.confine(as_integer(value, span)?, *range, span, what),
            (Ty::Bool, _) => as_condition(value, span)?,
            (Ty::Channel { .. }, Ty::Channel { .. }) => return Ok(value),
            (Ty::Array(to, element), Ty::Array(from, old)) if to.size() == from.size() => {
                self.charge(to.size(), span)?;
                let whole =
                    Value { term: self.share("array", value.term.clone()), ..value.clone() };
                let mut items = Vec::new();
                for index in from.values() {
                    let item = whole.term.select(&Selector::Index(Term::Int(index)));
                    items.push(self.convert(
                        whole.part(item, Ty::clone(old)),
                        element,
                        span,
                        what,
                    )?);
                }
                array(to.low, items)
            }
            (Ty::Record(to), Ty::Record(from))
                if to.iter().map(|f| &f.0).eq(from.iter().map(|f| &f.0)) =>
            {
                let mut items = Vec::new();
                for ((name, new), (_, old)) in to.iter().zip(from.iter()) {
                    let item = value.term.select(&Selector::Field(name.clone()));
                    items.push(self.convert(value.part(item, old.clone()), new, span, what)?);
                }
                record(to, items)
            }
            _ => return Err(mistyped(span, "the types do not agree")),
        };
        // An array of channels keeps its own kind, whatever the parameter says.
        Ok(if ty.has_identity() { converted } else { Value { ty: ty.clone(), ..converted } })
    }
}

fn hull(items: &[Value]) -> Range {
    Range::around(items.iter().flat_map(|item| [item.range.low, item.range.high]))
}

/// There must be an item.
pub(super) fn array(low: i64, items: Vec<Value>) -> Value {
    let indices = Range { low, high: low + items.len() as i64 - 1 };
    let (ty, range) = (Ty::Array(indices, items[0].ty.clone().into()), hull(&items));
    Value::new(Term::Array(low, items.into_iter().map(|item| item.term).collect()), ty, range)
}

pub(super) fn record(fields: &[(std::rc::Rc<str>, Ty)], items: Vec<Value>) -> Value {
    let named = || fields.iter().map(|field| field.0.clone()).zip(&items);
    let ty = Ty::Record(named().map(|(name, item)| (name, item.ty.clone())).collect());
    let term = Term::Record(named().map(|(name, item)| (name, item.term.clone())).collect());
    Value::new(term, ty, hull(&items))
}

fn select(whole: Meaning, selector: Selector, ty: Ty) -> Meaning {
    match whole {
        Meaning::Place(mut place) => {
            place.path.push(selector);
            Meaning::Place(Place { ty, ..place })
        }
        Meaning::Value(value) => Meaning::Value(value.part(value.term.select(&selector), ty)),
        other => other,
    }
}

pub(super) fn negation(condition: Value) -> Value {
    Value { timing: condition.timing.map(Timing::negated), ..Value::bool(condition.term.not()) }
}

pub(super) fn untimed(value: Value, span: Span) -> Outcome<Value> {
    match value.timing {
        None => Ok(value),
        Some(_) => Err(clock_as_data(span)),
    }
}

pub(super) fn clock_as_data(span: Span) -> language::Diagnostic {
    let why = "a clock can be set to an integer, and bounded in a guard, an invariant or a query";
    unsupported(span, "this use of a clock", why)
}

pub(super) fn as_integer(value: Value, span: Span) -> Outcome<Value> {
    match untimed(value, span)? {
        Value { ty: Ty::Int(_), term, range, .. } => Ok(Value::int(term, range)),
        Value { ty: Ty::Bool, term, .. } => {
            Ok(Value::int(term.choose(&Term::Int(1), &Term::Int(0)), Range::BIT))
        }
        Value { ty: Ty::Clock, .. } => Err(clock_as_data(span)),
        _ => Err(mistyped(span, "this is not an integer")),
    }
}

fn as_condition(value: Value, span: Span) -> Outcome<Value> {
    if value.ty == Ty::Bool {
        return Ok(value);
    }
    let number = as_integer(value, span)?;
    Ok(Value::bool(super::arithmetic::compare(Comparison::Unequal, &number, &Value::number(0))))
}
