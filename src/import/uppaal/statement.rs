//! Untrusted. Runs functions, by expanding each call where it stands.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::machine::Machine;
use super::scope::{Meaning, Place};
use super::term::{Selector, Term};
use super::tree::{Binary, Binder, Comparison, Expr, Function, Name, Statement};
use super::value::{Range, Ty, Value};
use super::{Outcome, arithmetic, mistyped};
use language::source::Span;
use notation::Expression;
use notation::layout::{commas, conjunction, hang};

/// A loop whose condition is known is unrolled until it has added this many definitions and checks.
const UNROLLED: usize = 200;

type Part<'p, T> = &'p dyn Fn(&mut Machine) -> Outcome<T>;

impl Machine<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[Expr], span: Span) -> Outcome<Meaning> {
        if let ("abs", None, [operand]) = (&*name.text, self.scope.get("abs"), arguments) {
            let number = self.integer(operand)?;
            let number = Value { term: self.share("value", number.term.clone()), ..number };
            let opposite =
                self.arithmetic(Binary::Subtract, Value::number(0), number.clone(), span);
            return Ok(Meaning::Value(self.arithmetic(Binary::Maximum, number, opposite, span)));
        }
        match self.scope.look_up(name)? {
            Meaning::Function(function, scope) => {
                let arguments = self.arguments(arguments)?;
                let slots = self.store.len();
                let result =
                    self.within(scope, |machine| machine.function(&function, arguments, span));
                self.store.truncate(slots);
                result.map(Meaning::Value)
            }
            Meaning::Processes(processes) => {
                let key =
                    arguments.iter().map(|one| self.constant(one)).collect::<Outcome<Vec<_>>>()?;
                let number = processes
                    .get(&key)
                    .ok_or_else(|| mistyped(span, "there is no such process"))?;
                Ok(Meaning::Processes(Rc::new([(Vec::new(), *number)].into())))
            }
            _ => Err(mistyped(name.span, "this is not a function")),
        }
    }

    fn function(
        &mut self,
        function: &Function,
        arguments: Vec<super::declare::Argument>,
        span: Span,
    ) -> Outcome<Value> {
        self.bind_parameters(&function.parameters, arguments, None, span)?;
        let ty = self.resolve(&function.result)?;
        let returned = self.push_slot("returned", Value::bool(Term::Bool(false)));
        self.push_slot(&function.name.text, ty.zero());
        let outer = self.frame.replace(returned);
        self.statements(&function.body, span)?;
        self.frame = outer;
        if ty != Ty::Void {
            let failure = format!("{} ends without a result", function.name.text);
            self.check(&self.store[returned].value.term.clone(), function.name.span, &failure);
        }
        Ok(self.store[returned + 1].value.clone())
    }

    fn is_running(&self) -> Term {
        self.frame.map_or(Term::Bool(true), |frame| self.store[frame].value.term.not())
    }

    fn set_returned(&mut self, value: bool) {
        if let Some(frame) = self.frame {
            self.store[frame].value = Value::bool(Term::Bool(value));
        }
    }

    /// Runs something unless the function has returned.
    fn if_running(&mut self, run: impl Fn(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let arm = |machine: &mut Self, is_running: bool| {
            machine.set_returned(!is_running);
            if is_running { run(machine) } else { Ok(()) }
        };
        self.branch(self.is_running(), arm).map(drop)
    }

    fn statements(&mut self, mut block: &[Statement], span: Span) -> Outcome<()> {
        while let Some((first, rest)) = block.split_first() {
            self.nested(span, |machine| machine.statement(first, span))?;
            if !rest.is_empty() && self.is_running() != Term::Bool(true) {
                return self.if_running(|m| m.nested(span, |m| m.statements(rest, span)));
            }
            block = rest;
        }
        Ok(())
    }

    fn block(&mut self, block: &[Statement], span: Span) -> Outcome<()> {
        let slots = self.store.len();
        self.within(self.scope.clone(), |machine| machine.statements(block, span))?;
        self.store.truncate(slots);
        Ok(())
    }

    pub(super) fn evaluate(&mut self, list: &[Expr]) -> Outcome<()> {
        list.iter()
            .try_for_each(|expr| super::expression::untimed(self.value(expr)?, expr.span).map(drop))
    }

    /// `span` is that of the call.
    fn statement(&mut self, statement: &Statement, span: Span) -> Outcome<()> {
        let run = |machine: &mut Machine, body: &Statement| {
            machine.block(std::slice::from_ref(body), span)
        };
        match statement {
            Statement::Declare(declaration) => self.declare(declaration, None),
            Statement::Block(block) => self.block(block, span),
            Statement::Evaluate(list) => self.evaluate(list),
            Statement::Return(result) => {
                if let (Some(result), Some(frame)) = (result, self.frame) {
                    let place = Place::whole(frame + 1, self.store[frame + 1].value.ty.clone());
                    let value = self.value(result)?;
                    let value = self.convert(value, &place.ty, result.span, "the result")?;
                    self.write(&place, value);
                }
                self.set_returned(true);
                Ok(())
            }
            Statement::If(test, then, otherwise) => {
                let test = self.test(test)?;
                let arm = |machine: &mut Self, outcome| {
                    let body = if outcome { Some(then) } else { otherwise.as_ref() };
                    body.map_or(Ok(()), |body| run(machine, body))
                };
                self.branch(test, arm).map(drop)
            }
            Statement::While(test, body, step) => {
                let round = |machine: &mut Machine| {
                    run(machine, body)?;
                    machine.if_running(|machine| machine.evaluate(step))
                };
                self.repeat(&|machine| machine.test(test), &round, test.span)
            }
            Statement::DoWhile(body, test) => {
                run(self, body)?;
                self.repeat(&|machine| machine.test(test), &|machine| run(machine, body), test.span)
            }
            Statement::ForEach(binder, body) => {
                self.for_each(binder, &|machine| run(machine, body))
            }
        }
    }

    fn for_each(&mut self, binder: &Binder, body: Part<()>) -> Outcome<()> {
        let domain = self.domain(&binder.ty)?;
        let ty = Ty::Int(Range { high: domain.high + 1, ..domain });
        let first = Value::new(Term::Int(domain.low), ty.clone(), domain);
        let counter = Place::whole(self.push_slot(&binder.name.text, first), ty);
        let last = Value::number(domain.high);
        let test =
            |m: &mut Machine| Ok(arithmetic::compare(Comparison::AtMost, &m.read(&counter), &last));
        let round = |machine: &mut Machine| {
            let current = Value::int(machine.read(&counter).term, domain);
            let next = machine.arithmetic(
                Binary::Add,
                current.clone(),
                Value::number(1),
                binder.name.span,
            );
            machine.write(&counter, next);
            let mut scope = machine.scope.clone();
            scope.bind(&binder.name.text, Meaning::Value(current));
            machine.within(scope, body)
        };
        self.repeat(&test, &round, binder.name.span)
    }

    /// The condition of a loop, which a `return` ends.
    fn goes_on(&mut self, test: Part<Term>) -> Outcome<Term> {
        let arm = |machine: &mut Self, is_running| {
            if is_running { test(machine) } else { Ok(Term::Bool(false)) }
        };
        let (is_running, arms) = self.branch(self.is_running(), arm)?;
        Ok(Term::all([is_running, arms[0].clone()]))
    }

    fn repeat(&mut self, test: Part<Term>, round: Part<()>, span: Span) -> Outcome<()> {
        let size = |machine: &Self| machine.block.definitions.len() + machine.block.checks.len();
        let start = size(self);
        while size(self) - start < UNROLLED {
            self.charge(1 + self.store.len() / 16, span)?;
            let before = self.store.clone();
            let (_, trial) = self.apart(|machine| machine.goes_on(test))?;
            self.store = before;
            let Term::Bool(goes_on) = trial else { break };
            self.goes_on(test)?;
            if !goes_on {
                return Ok(());
            }
            round(self)?;
        }
        self.recur(test, round, span)
    }

    /// A loop as a recursive operator over the slots that it changes.
    fn recur(&mut self, test: Part<Term>, round: Part<()>, span: Span) -> Outcome<()> {
        let (before, operator) = (self.store.clone(), self.local_name("loop"));
        let mut carried = BTreeMap::<usize, String>::new();
        let set = |machine: &mut Self, slot: usize, term| {
            let Value { ty, range, .. } = &before[slot].value;
            machine.store[slot].value = Value::new(term, ty.clone(), ty.range().hull(*range));
        };
        let terms = |machine: &Self, carried: &BTreeMap<usize, String>| {
            commas(&Vec::from_iter(
                carried.keys().map(|&slot| machine.store[slot].value.term.to_string()),
            ))
        };
        // Each run may show that the loop changes more slots than the last one took it to.
        let body = loop {
            self.store = before.clone();
            carried.iter().for_each(|(&slot, name)| set(self, slot, Term::name(name)));
            let (head, goes_on) = self.apart(|machine| machine.goes_on(test))?;
            let (exit, tested) = (hang(&["<<", &terms(self, &carried), ">>"]), self.store.clone());
            self.set_returned(false);
            let (tail, ()) = self.apart(|machine| round(machine))?;
            let differs = |slot: &usize| {
                [&tested, &self.store]
                    .iter()
                    .any(|store| store[*slot].value.term != before[*slot].value.term)
            };
            let more: Vec<_> =
                (0..before.len()).filter(|s| !carried.contains_key(s)).filter(differs).collect();
            if more.is_empty() {
                let again = hang(&[&operator, "(", &terms(self, &carried), ")"]);
                let again = tail.around(&when(&tail.checks, &again, "<<>>"));
                let conditions = [&head.checks[..], &[goes_on.to_string()]].concat();
                break head.around(&when(&conditions, &again, &exit));
            }
            carried
                .extend(more.into_iter().map(|slot| (slot, self.local_name(&before[slot].name))));
        };
        self.store = before.clone();
        if carried.is_empty() {
            let goes_on = self.goes_on(test)?;
            self.check(&goes_on.not(), span, "a loop does not end");
            return Ok(());
        }
        let (holes, parameters) =
            (vec!["_"; carried.len()].join(", "), Vec::from_iter(carried.values()));
        let head = hang(&[&operator, "(", &commas(&parameters), ") =="]);
        self.block
            .definitions
            .push(format!("RECURSIVE {operator}({holes})\n{head}\n{}", hang(&["  ", &body])));
        let result =
            Term::Text(Expression::closed(hang(&[&operator, "(", &terms(self, &carried), ")"])));
        let result = self.share("after", result);
        // This runs the loop, and so its checks, even if nothing reads its result.
        let is_complete = Term::apply("Len", &[&result]).equals(&Term::Int(carried.len() as i64));
        self.check(&is_complete, span, "a loop does not end");
        for (position, &slot) in (1..).zip(carried.keys()) {
            let term = self
                .share(&before[slot].name, result.select(&Selector::Index(Term::Int(position))));
            set(self, slot, term);
        }
        Ok(())
    }
}

fn when(conditions: &[String], then: &str, otherwise: &str) -> String {
    let test = match conditions {
        [] => return then.into(),
        [only] => only.clone(),
        _ => conjunction(conditions),
    };
    [hang(&["IF ", &test]), hang(&["THEN ", then]), hang(&["ELSE ", otherwise])].join("\n")
}
