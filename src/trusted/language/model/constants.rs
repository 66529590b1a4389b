//! Trusted. The `CONSTANT` section: which names are replaced, and by what.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::{UNKNOWN, look_up, target};
use super::rebuild::build;
use super::scope::{Named, Override, Scope};
use super::{Native, Outcome, Premise};
use crate::Diagnostic;
use crate::config::{Assignment, Infix, Literal, Name, Replacement};
use crate::expr::{Expr, Head, Kind, Level, Operator};
use crate::route::RouteId;
use crate::source::Span;
use crate::spec::{
    self, Definition, DefinitionId, Local, LocalId, ModuleId, Spec, Symbol, SymbolId, SymbolKind,
};

#[derive(Default)]
pub(super) struct Constants {
    /// No replacement is itself replaced.
    pub(super) scope: Scope,
    pub(super) model_values: Vec<SymbolId>,
    /// The operators that the values use.
    pub(super) natives: Vec<(DefinitionId, Native)>,
    by_name: FxHashMap<Arc<str>, SymbolId>,
    pub(super) premises: Vec<Premise>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Constants {
    /// Adds to `spec` a symbol for each model value, and a definition for each value given.
    pub(super) fn new(spec: &mut Spec, assignments: &[&Assignment]) -> Outcome<Self> {
        let mut constants = Self::default();
        let mut rows = BTreeSet::new();
        for assignment in assignments {
            if let Replacement::Value(arguments, value) = &assignment.replacement {
                let Assignment { name, module, span, .. } = assignment;
                let key: Option<Vec<_>> = arguments.iter().map(Literal::canonical).collect();
                let key = key.ok_or_else(|| {
                    let help = "use numbers, strings, model values, sets and tuples";
                    wrong_value("the arguments of a row must be written out".into(), *span)
                        .help(help)
                })?;
                if !key.is_empty()
                    && !rows.insert((&name.text, module.as_ref().map(|m| &m.text), key))
                {
                    let message = format!("`{}` is given twice for these arguments", name.text);
                    let error = Diagnostic::error("tlacert::config::repeated", message);
                    return Err(error.label(*span, "again here").help("keep one of the rows"));
                }
                constants.give_value(spec, assignment, arguments, value)?;
            }
        }
        let values = constants.scope.clone();
        let mut others = Vec::new();
        for assignment in assignments {
            let Replacement::Name(other) = &assignment.replacement else { continue };
            let (replaced, by) = (target(spec, assignment)?, look_up(spec, spec.root, other)?);
            if signature(spec, replaced.head) != signature(spec, by.head) {
                let message = format!(
                    "`{}` and `{}` take different arguments",
                    assignment.name.text, other.text
                );
                return Err(Diagnostic::error("tlacert::config::arity", message)
                    .label(assignment.span, "replaced here")
                    .help("a replacement needs the parameters of what it replaces"));
            }
            let value = values.of_operator(spec, by);
            constants.replace(spec, assignment, replaced, value.map_or(by, |value| value.by));
            others.push((other, by, value));
        }
        for (other, by, value) in others {
            let found = constants.scope.get(spec, by);
            let is_own_body = constants.scope.of_operator(spec, by).is_none()
                && found.is_some_and(|found| found.by == by && by.route != RouteId::DIRECT);
            if found != value && !is_own_body {
                let message = format!("`{}` replaces a name, and is itself replaced", other.text);
                return Err(Diagnostic::error("tlacert::config::chain", message)
                    .label(other.span, "used here")
                    .help("name the final replacement directly"));
            }
        }
        for setting in assignments.iter().filter(|it| it.is_setting && it.module.is_some()) {
            if let Some(other) = constants.scope.of_operator(spec, target(spec, setting)?) {
                let message =
                    format!("the setting of `{}` would have no effect", setting.name.text);
                return Err(Diagnostic::error("tlacert::config::repeated", message)
                    .label(setting.span, "set here")
                    .label(other.span, "this comes first")
                    .help("leave out the module in brackets"));
            }
        }
        let is_unset = |symbol: &&SymbolId| {
            spec[**symbol].kind == SymbolKind::Constant
                && constants.scope.get(spec, Named::direct(Head::Symbol(**symbol))).is_none()
        };
        if let Some(&symbol) = spec[spec.root].parameters.iter().find(is_unset) {
            let name = &spec[symbol].name;
            let message = format!("the configuration gives the constant `{name}` no value");
            return Err(Diagnostic::error("tlacert::config::unset_constant", message)
                .label(spec[symbol].span, "declared here")
                .help(format!("add `CONSTANT {name} = ...` or `CONSTANT {name} <- Definition`")));
        }
        Ok(constants)
    }

    /// What a name outside `CONSTANT` stands for. As in TLC, that is a body, not a use of it.
    pub(super) fn meaning(&mut self, spec: &Spec, name: &Name) -> Outcome<Named> {
        let named = look_up(spec, spec.root, name)?;
        match (self.scope.of_operator(spec, named), self.scope.of_body(spec, named), named.head) {
            (Some(found), ..) | (_, Some(found), Head::Symbol(_)) => return Ok(found.by),
            (None, Some(found), _) => self.warnings.push(
                Diagnostic::warning(
                    "tlacert::config::not_overridden",
                    format!("`{}` is checked as it is defined, without its override", name.text),
                )
                .label(name.span, "named here")
                .label(found.span, "this replaces only the uses inside modules")
                .help("leave out the module in brackets"),
            ),
            (None, None, _) => {}
        }
        Ok(named)
    }

    /// An operator is given as a table, one row to an assignment.
    fn give_value(
        &mut self,
        spec: &mut Spec,
        assignment: &Assignment,
        arguments: &[Literal],
        value: &Literal,
    ) -> Outcome<()> {
        let span = assignment.span;
        let arguments = self.literals(spec, arguments, span)?;
        let mut body = self.literal(spec, value, span)?;
        let replaced = match target(spec, assignment) {
            Ok(replaced) => replaced,
            // A misspelt setting would leave the model as it was.
            Err(error) if assignment.is_setting => return Err(error),
            // The Toolbox declares model values so, whether or not the module has the name.
            Err(_) if matches!(value, Literal::ModelValue(name) if *name == assignment.name.text) =>
            {
                return Ok(());
            }
            Err(unknown) if unknown.code == UNKNOWN && assignment.module.is_none() => {
                self.warnings.push(Diagnostic { severity: crate::Severity::Warning, ..unknown });
                return Ok(());
            }
            Err(error) => return Err(error),
        };
        if assignment.module.is_some()
            && matches!(replaced.head, Head::Definition(id) if spec[id].built_in)
        {
            let message = format!(
                "TLC ignores a value for the built-in `{}` of a module",
                assignment.name.text
            );
            return Err(Diagnostic::error("tlacert::config::built_in_value", message)
                .label(span, "given here")
                .help("define the value in the root module, and write `Op <- [M] Definition`"));
        }
        let signature = signature(spec, replaced.head);
        if !arguments.is_empty() && signature != vec![0; arguments.len()] {
            let message = format!("`{}` takes other arguments than these", assignment.name.text);
            return Err(Diagnostic::error("tlacert::config::arity", message)
                .label(span, "given here")
                .help("give a value for each parameter, or replace the operator with `<-`"));
        }
        let parameters = new_parameters(spec, &signature, span);
        if !arguments.is_empty() {
            let constant = |kind| build(kind, span, Level::Constant);
            let used =
                parameters.iter().map(|&p| constant(Kind::Apply(Head::Local(p), Vec::new())));
            let used: Vec<_> = used.collect();
            let earlier = match assignment.module {
                None => self.scope.of_operator(spec, replaced),
                Some(_) => self.scope.of_body(spec, replaced),
            };
            let earlier = earlier.map(|row| constant(Kind::Apply(row.by.head, used.clone())));
            let tuples =
                [used, arguments].map(|items| constant(Kind::Operator(Operator::Tuple, items)));
            let guard = constant(Kind::Operator(Operator::Equal, tuples.into()));
            body = constant(Kind::Case(vec![(guard, body)], earlier));
        }
        let id = define(spec, assignment.name.text.clone(), span, parameters, Some(body));
        self.replace(spec, assignment, replaced, Named::direct(Head::Definition(id)));
        Ok(())
    }

    fn replace(&mut self, spec: &Spec, assignment: &Assignment, replaced: Named, by: Named) {
        let words: Vec<_> = spec.sources.text(assignment.span).split_whitespace().collect();
        let is_value = matches!(
            (replaced.head, &assignment.replacement),
            (Head::Symbol(_), Replacement::Value(..))
        );
        self.premises
            .push(if is_value { Premise::Constant } else { Premise::Override }(words.join(" ")));
        let by = Override { by, span: assignment.span };
        match assignment.module {
            None => self.scope.replace_operator(spec, replaced, by),
            Some(_) => self.scope.replace_body(spec, replaced, by),
        }
    }

    fn literals(&mut self, spec: &mut Spec, all: &[Literal], span: Span) -> Outcome<Vec<Expr>> {
        all.iter().map(|literal| self.literal(spec, literal, span)).collect()
    }

    fn literal(&mut self, spec: &mut Spec, literal: &Literal, span: Span) -> Outcome<Expr> {
        let kind = match literal {
            Literal::Boolean(truth) => Kind::Boolean(*truth),
            Literal::Integer(number) => Kind::Integer((*number).into()),
            Literal::String(text) => Kind::String(text.as_str().into()),
            Literal::Set(all) => {
                Kind::Operator(Operator::Enumeration, self.literals(spec, all, span)?)
            }
            Literal::Tuple(all) => Kind::Operator(Operator::Tuple, self.literals(spec, all, span)?),
            Literal::Record(fields) => {
                let mut record = BTreeMap::new();
                for (name, value) in fields {
                    if record.insert(name.clone(), self.literal(spec, value, span)?).is_some() {
                        return Err(wrong_value(format!("the field `{name}` appears twice"), span));
                    }
                }
                Kind::Record(Vec::from_iter(record))
            }
            Literal::Infix(infix, operands) => self.operation(spec, *infix, operands, span)?,
            Literal::ModelValue(name) => {
                let symbol = *self.by_name.entry(name.clone()).or_insert_with(|| {
                    let id = SymbolId(spec.symbols.len() as u32);
                    let kind = SymbolKind::Constant;
                    spec.symbols.push(Symbol { name: name.clone(), span, arity: 0, kind });
                    self.model_values.push(id);
                    id
                });
                Kind::Apply(Head::Symbol(symbol), Vec::new())
            }
        };
        Ok(build(kind, span, Level::Constant))
    }

    /// An operator has its standard meaning here, whatever the modules import or define.
    fn operation(
        &mut self,
        spec: &mut Spec,
        infix: Infix,
        operands: &[Literal; 2],
        span: Span,
    ) -> Outcome<Kind> {
        let operand = |operand: &Literal| match operand {
            Literal::ModelValue(name) if infix.is_arithmetic() || infix == Infix::Cup => {
                self.earlier_value(spec, name, span)
            }
            _ => self.literal(spec, operand, span),
        };
        let operands = operands.iter().map(operand).collect::<Outcome<_>>()?;
        let (name, native) = match infix {
            Infix::Cup => return Ok(Kind::Operator(Operator::Cup, operands)),
            Infix::Merge => ("@@", Native::Merge),
            Infix::Pair => (":>", Native::Pair),
            Infix::Range => ("..", Native::Range),
            Infix::Plus => ("+", Native::Plus),
            Infix::Minus => ("-", Native::Minus),
            Infix::Times => ("*", Native::Times),
            Infix::Quotient => ("\\div", Native::Quotient),
            Infix::Power => ("^", Native::Power),
        };
        let parameters = new_parameters(spec, &[0, 0], span);
        let id = define(spec, name.into(), span, parameters, None);
        // The prover knows an operator by its module and its name.
        let is_naturals = |module: &spec::Module| {
            &*module.name == "Naturals" && spec.sources.get(module.span.source).built_in
        };
        if let Some(naturals) =
            spec.modules.iter().position(is_naturals).filter(|_| infix.is_arithmetic())
        {
            let definition = &mut spec.definitions[id.index()];
            (definition.module, definition.built_in) = (ModuleId(naturals as u32), true);
        }
        self.natives.push((id, native));
        Ok(Kind::Apply(Head::Definition(id), operands))
    }

    /// A model value has no place in arithmetic or in a union, so a name there is a constant.
    fn earlier_value(&self, spec: &Spec, name: &Arc<str>, span: Span) -> Outcome<Expr> {
        let named = look_up(spec, spec.root, &Name { text: name.clone(), span })?;
        let given = self.scope.of_operator(spec, named).map(|given| given.by.head);
        let given = given.filter(|&head| signature(spec, head).is_empty()).ok_or_else(|| {
            wrong_value(format!("`{name}` has no value yet"), span)
                .help(format!("put `{name} = ...` before this, or write `<-` and a definition"))
        })?;
        Ok(build(Kind::Apply(given, Vec::new()), span, Level::Constant))
    }
}

fn wrong_value(message: String, span: Span) -> Diagnostic {
    Diagnostic::error("tlacert::config::value", message).label(span, "in this value")
}

pub(super) fn new_parameters(spec: &mut Spec, arities: &[usize], span: Span) -> Vec<LocalId> {
    let first = spec.locals.len() as u32;
    spec.locals.extend(arities.iter().map(|&arity| Local { name: "_".into(), span, arity }));
    (first..spec.locals.len() as u32).map(LocalId).collect()
}

pub(super) fn define(
    spec: &mut Spec,
    name: Arc<str>,
    span: Span,
    parameters: Vec<LocalId>,
    body: Option<Expr>,
) -> DefinitionId {
    let (module, original, recursive, built_in) = (spec.root, None, false, false);
    spec.definitions.push(Definition {
        name,
        span,
        module,
        original,
        parameters,
        body,
        recursive,
        built_in,
    });
    DefinitionId(spec.definitions.len() as u32 - 1)
}

/// The arity of each parameter.
pub(super) fn signature(spec: &Spec, head: Head) -> Vec<usize> {
    match head {
        Head::Symbol(symbol) => vec![0; spec[symbol].arity],
        Head::Definition(id) => {
            spec[id].parameters.iter().map(|&local| spec[local].arity).collect()
        }
        Head::Local(local) => vec![0; spec[local].arity],
    }
}
