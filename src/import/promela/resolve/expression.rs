//! Untrusted. Resolves expressions, references, messages and `ltl` formulas.

use super::{Meaning, Resolver};
use crate::promela::model::*;
use crate::promela::operator::{Binary, Unary};
use crate::promela::refusal::{INSTANCES, Result, misused, unknown, unsupported, within};
use crate::promela::syntax::tree::{self, Form, Name, Part, Reference};
use language::source::Span;

impl Resolver<'_> {
    pub(super) fn expr(&mut self, expr: &tree::Expr) -> Result<Expr> {
        if expr.is_temporal {
            let message = "a temporal formula is used as a number";
            let help = "`[]` and `<>` bind tightly, so write `[] (x > 0)` with its parentheses";
            return Err(misused(expr.span, message, help));
        }
        Ok(match &expr.form {
            Form::Number(number) => Expr::Number(*number),
            Form::Timeout if self.process.is_some() => Expr::Timeout,
            Form::Timeout => {
                let help = "set a variable after the `timeout`, and test that";
                return Err(unsupported(expr.span, "`timeout` outside a process", help));
            }
            Form::Reference(reference) => match self.named_value(reference)? {
                Some(value) => value,
                None => Expr::Read(scalar(self.place(reference)?, reference.span)?),
            },
            Form::Unary(operator, operand) => Expr::Unary(*operator, Box::new(self.expr(operand)?)),
            Form::Binary(operator, operands) => {
                Expr::binary(*operator, self.expr(&operands[0])?, self.expr(&operands[1])?)
            }
            Form::Conditional(operands) => {
                let [test, then, otherwise] = operands.each_ref().map(|part| self.expr(part));
                Expr::Conditional(Box::new([test?, then?, otherwise?]))
            }
            Form::Probe(probe, channel) => Expr::Probe(*probe, self.channel(channel)?),
            Form::Poll(template) => Expr::Poll(self.template(template, false)?),
            Form::Run(..) => {
                let help = "write `run` as a statement, or assign its value to a variable";
                return Err(unsupported(expr.span, "`run` inside an expression", help));
            }
            Form::At(name, pid, label) => {
                let (proctype, pid) = self.instance(name, pid.as_deref())?;
                let claim = self.process.is_none().then_some(self.model.claims.len());
                self.model.watched.push(Watch { proctype, label: label.clone(), claim });
                self.model.watches_control |= self.process.is_some();
                Expr::At(proctype, pid, label.text.clone())
            }
            Form::Remote(name, pid, reference) => {
                let (proctype, pid) = self.instance(name, pid.as_deref())?;
                let name = &reference.parts[0].name;
                let locals = self.model.proctype(proctype).locals.iter().copied();
                let mut locals =
                    locals.filter(|&id| self.model.variable(id).storage.name.text == name.text);
                let variable = locals
                    .next()
                    .ok_or_else(|| unknown(name.span, "local variable", &name.text))?;
                if locals.next().is_some() {
                    let message =
                        format!("the proctype has several variables named `{}`", name.text);
                    return Err(misused(
                        name.span,
                        message,
                        "declare it once, before the first statement",
                    ));
                }
                let place = first_element(self.select(variable, &reference.parts)?);
                Expr::Remote(proctype, pid, scalar(place, reference.span)?)
            }
        })
    }

    /// The value of a name that is not a variable.
    fn named_value(&mut self, reference: &Reference) -> Result<Option<Expr>> {
        let Some(name) = reference.plain() else { return Ok(None) };
        Ok(Some(match (name, self.meaning(name)) {
            (_, Some(Meaning::Symbol(symbol))) => Expr::Symbol(symbol),
            ("_pid", None) if self.process.is_none() => {
                let help = "name the process, as in `name[0]@label`";
                return Err(misused(reference.span, "`_pid` is used outside a process", help));
            }
            ("_pid", None) => Expr::Pid,
            ("_nr_pr", None) => {
                self.model.counts_processes.get_or_insert(reference.span);
                Expr::ProcessCount
            }
            ("_last", None) => {
                self.model.uses_last = true;
                self.model.watches_control |= self.process.is_some();
                Expr::Last
            }
            _ => return Ok(None),
        }))
    }

    fn instance(
        &mut self,
        name: &Name,
        pid: Option<&tree::Expr>,
    ) -> Result<(ProctypeId, Option<Box<Expr>>)> {
        let found = self.proctypes.get(&name.text).map(|&(id, _)| id);
        let proctype = found.ok_or_else(|| unknown(name.span, "proctype", &name.text))?;
        if let Some((pid, Some(number))) = pid.map(|pid| (pid, pid.value(&|_| None))) {
            self.instances.push((proctype, number, pid.span));
        }
        Ok((proctype, pid.map(|pid| self.expr(pid).map(Box::new)).transpose()?))
    }

    /// May be a whole array.
    pub(super) fn whole(&mut self, reference: &Reference) -> Result<Place> {
        let name = &reference.parts[0].name;
        // What an `inline` declares does not hide the variables in its arguments.
        let is_outer = |meaning: &Meaning| match *meaning {
            Meaning::Variable(id) => self.model.variable(id).storage.name.inlining <= name.inlining,
            Meaning::Symbol(_) => true,
        };
        let mut meanings =
            self.scopes.iter().rev().filter_map(|scope| scope.get(&name.text).copied());
        match meanings.find(is_outer).or_else(|| self.meaning(&name.text)) {
            Some(Meaning::Variable(variable)) => self.select(variable, &reference.parts),
            _ => Err(unknown(name.span, "variable", &name.text)),
        }
    }

    pub(super) fn place(&mut self, reference: &Reference) -> Result<Place> {
        self.whole(reference).map(first_element)
    }

    /// A place for one number to be stored.
    pub(super) fn target(&mut self, reference: &Reference) -> Result<Place> {
        let place = scalar(self.place(reference)?, reference.span)?;
        Ok(self.written(place))
    }

    pub(super) fn written(&mut self, place: Place) -> Place {
        let variable = &mut self.model.variables[place.variable.index()];
        variable.is_written = true;
        variable.is_redirected |= place.shape.is_some();
        place
    }

    pub(super) fn channel(&mut self, reference: &Reference) -> Result<Place> {
        let place = self.place(reference)?;
        if matches!(place.ty, Type::Scalar(Scalar::Channel)) {
            return Ok(place);
        }
        Err(misused(reference.span, "this is not a channel", "declare it as a `chan`"))
    }

    pub(super) fn root(&self, variable: VariableId) -> Place {
        let storage = &self.model.variable(variable).storage;
        Place { variable, path: Vec::new(), ty: storage.ty.clone(), shape: shape_of(storage) }
    }

    fn select(&mut self, variable: VariableId, parts: &[Part]) -> Result<Place> {
        let mut place = self.root(variable);
        for (position, Part { name, index }) in parts.iter().enumerate() {
            if position > 0 {
                place = first_element(place);
                let found = match &place.ty {
                    Type::Struct(inner) => {
                        inner.fields.iter().position(|f| f.name.text == name.text)
                    }
                    _ => None,
                };
                place = field(place, found.ok_or_else(|| unknown(name.span, "field", &name.text))?);
            }
            match (index, &place.ty) {
                (None, _) => {}
                (Some(index), Type::Array(..)) => place = element(place, self.expr(index)?),
                (Some(_), _) => {
                    let message = format!("`{}` is not an array", name.text);
                    return Err(misused(name.span, message, "remove the index"));
                }
            }
        }
        Ok(place)
    }

    /// A structure in a message stands for all the numbers in it.
    pub(super) fn message(&mut self, values: &[tree::Expr]) -> Result<Vec<Expr>> {
        let mut message = Vec::new();
        for value in values {
            match self.argument(value)? {
                Expr::Read(place) => message.extend(leaves(place).into_iter().map(Expr::Read)),
                other => message.push(other),
            }
            within(message.len(), INSTANCES, value.span, "the number of fields in a message")?;
        }
        Ok(message)
    }

    /// An expression, or a whole structure.
    fn argument(&mut self, value: &tree::Expr) -> Result<Expr> {
        match &value.form {
            Form::Reference(reference) if self.named_value(reference)?.is_none() => {
                Ok(Expr::Read(self.place(reference)?))
            }
            _ => self.expr(value),
        }
    }

    pub(super) fn template(&mut self, template: &tree::Template, binds: bool) -> Result<Template> {
        let mut fields = Vec::new();
        for field in &template.fields {
            match field {
                tree::Field::Number(number) => fields.push(Field::Match(Expr::Number(*number))),
                tree::Field::Eval(value) => {
                    fields.extend(
                        self.message(std::slice::from_ref(value))?.into_iter().map(Field::Match),
                    );
                }
                tree::Field::Reference(reference) => fields.extend(self.fields(reference, binds)?),
            }
            let span = template.channel.span;
            within(fields.len(), INSTANCES, span, "the number of fields in a message")?;
        }
        let channel = self.channel(&template.channel)?;
        Ok(Template { channel, is_random: template.is_random, fields })
    }

    pub(super) fn fields(&mut self, reference: &Reference, binds: bool) -> Result<Vec<Field>> {
        if reference.plain() == Some("_") {
            return Ok(vec![Field::Ignore]);
        }
        match self.named_value(reference)? {
            Some(symbol @ Expr::Symbol(_)) => return Ok(vec![Field::Match(symbol)]),
            Some(_) if !binds => return Ok(vec![Field::Ignore]),
            Some(_) => {
                let help = "to match its value, put it in `eval(...)`";
                return Err(misused(reference.span, "this cannot be received into", help));
            }
            None => {}
        }
        let places = leaves(self.place(reference)?).into_iter();
        Ok(places
            .map(|leaf| if binds { Field::Bind(self.written(leaf)) } else { Field::Ignore })
            .collect())
    }

    pub(super) fn run(
        &mut self,
        name: &Name,
        values: &[tree::Expr],
        target: Option<Place>,
    ) -> Result<Statement> {
        let found = self.proctypes.get(&name.text).copied();
        let (proctype, process) =
            found.ok_or_else(|| unknown(name.span, "proctype", &name.text))?;
        let declared = process.parameters.iter();
        let types: Vec<_> = declared.flat_map(|d| d.variables.iter().map(|_| &d.ty)).collect();
        if types.len() != values.len() {
            let (wanted, given) = (types.len(), values.len());
            let message = format!("`{}` takes {wanted} arguments, not {given}", name.text);
            return Err(misused(name.span, message, "give one for each parameter"));
        }
        let mut arguments = Vec::new();
        for (ty, value) in types.into_iter().zip(values) {
            let Type::Struct(wanted) = self.ty(ty)? else {
                arguments.push(self.expr(value)?);
                continue;
            };
            let argument = self.argument(value)?;
            match &argument {
                Expr::Read(Place { ty: Type::Struct(given), .. })
                    if given.index == wanted.index =>
                {
                    arguments.push(argument);
                }
                _ => {
                    let message = "this argument does not have the type of its parameter";
                    return Err(misused(value.span, message, "pass a variable of that `typedef`"));
                }
            }
        }
        self.model.proctypes[proctype.index()].is_run = true;
        Ok(Statement::Run { proctype, arguments, target })
    }

    pub(super) fn formula(&mut self, expr: &tree::Expr) -> Result<Formula> {
        use Binary::*;
        Ok(match &expr.form {
            _ if !expr.is_temporal => Formula::State(self.expr(expr)?),
            Form::Unary(Unary::Next, _) => {
                let help = "TLA+ cannot count steps; say it with `U`";
                return Err(unsupported(expr.span, "the next-state operator (`X`)", help));
            }
            Form::Unary(Unary::Truth, operand) => self.formula(operand)?,
            Form::Unary(operator @ (Unary::Not | Unary::Always | Unary::Eventually), operand) => {
                Formula::Unary(*operator, Box::new(self.formula(operand)?))
            }
            Form::Binary(
                operator @ (And | Or | Implies | Equivalent | Until | WeakUntil | Release),
                operands,
            ) => {
                let [left, right] = operands.each_ref().map(|operand| self.formula(operand));
                Formula::Binary(*operator, Box::new([left?, right?]))
            }
            _ => Formula::State(self.expr(expr)?),
        })
    }
}

fn shape_of(storage: &Storage) -> Option<ShapeId> {
    match storage.initial {
        Initial::Channel(shape) => Some(shape),
        _ => None,
    }
}

fn scalar(place: Place, span: Span) -> Result<Place> {
    if matches!(place.ty, Type::Scalar(_)) {
        return Ok(place);
    }
    Err(misused(span, "a whole structure is used as a number", "name one of its fields"))
}

/// An array without an index means its first element.
pub(super) fn first_element(place: Place) -> Place {
    element(place, Expr::Number(0))
}

/// Leaves alone what is not an array.
fn element(mut place: Place, index: Expr) -> Place {
    if let Type::Array(element, length) = place.ty {
        place.path.push(Selector::Index(index, length));
        place.ty = *element;
    }
    place
}

fn field(mut place: Place, index: usize) -> Place {
    if let Type::Struct(inner) = place.ty {
        (place.ty, place.shape) = (inner.fields[index].ty.clone(), shape_of(&inner.fields[index]));
        place.path.push(Selector::Field(inner, index));
    }
    place
}

/// The places of the numbers in a value, in order.
pub(super) fn leaves(place: Place) -> Vec<Place> {
    match &place.ty {
        Type::Scalar(_) => vec![place],
        Type::Array(_, length) => {
            let nth = |index| element(place.clone(), Expr::Number(index as i32));
            (0..*length).map(nth).flat_map(leaves).collect()
        }
        Type::Struct(inner) => {
            (0..inner.fields.len()).flat_map(|index| leaves(field(place.clone(), index))).collect()
        }
    }
}
