//! Untrusted. Makes the processes of a model from its templates and its system line.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::declare::Argument;
use super::document::{Document, Template};
use super::machine::Machine;
use super::scope::{Meaning, Process};
use super::term::Term;
use super::tree::{Declaration, Name};
use super::value::{Range, Ty, Value};
use super::{Outcome, mistyped, too_large};
use language::Diagnostic;
use notation::Expression;
use notation::layout::{commas, hang};
use notation::symbol::{EQUAL, IN};

const MOST_PROCESSES: usize = 1_000;

impl Machine<'_> {
    pub(super) fn elaborate(&mut self, document: &Document) -> Outcome<()> {
        for (name, signed, bits) in [
            ("int8", true, 8),
            ("uint8", false, 8),
            ("int16", true, 16),
            ("uint16", false, 16),
            ("int32", true, 32),
        ] {
            let low = if signed { -(1 << (bits - 1)) } else { 0 };
            let range = Range { low, high: low + (1 << bits) - 1 };
            self.scope.bind(&format!("{name}_t").into(), Meaning::Type(Ty::Int(range)));
            for (end, limit) in [("MIN", range.low), ("MAX", range.high)] {
                let constant = format!("{}_{end}", name.to_uppercase());
                self.scope.bind(&constant.into(), Meaning::Value(Value::number(limit)));
            }
        }
        self.declare_all(&document.globals, "")?;
        for template in &document.templates {
            let meaning = Meaning::Template(template.clone(), self.scope.clone());
            self.scope.bind(&template.name.text, meaning);
        }
        self.declare_all(&document.system, "")?;
        if self.processes.is_empty() {
            return Err(mistyped(document.span, "the model has no system line"));
        }
        Ok(())
    }

    fn declare_all(&mut self, declarations: &[Declaration], owner: &str) -> Outcome<()> {
        let names = declarations.iter().flat_map(|declaration| match declaration {
            Declaration::Variables(_, all) => all.iter().map(|(one, _)| &one.name).collect(),
            Declaration::Types(_, all) => all.iter().map(|one| &one.name).collect(),
            Declaration::Function(function) => vec![&function.name],
            Declaration::Instance(instance) => vec![&instance.name],
            Declaration::System(_) => Vec::new(),
        });
        distinct(names)?;
        declarations.iter().try_for_each(|declaration| self.declare(declaration, Some(owner)))
    }

    /// A name with free parameters stands for a process for each choice of arguments.
    pub(super) fn system(&mut self, names: &[Name]) -> Outcome<()> {
        distinct(names.iter())?;
        let mut made = Vec::new();
        for name in names {
            let meaning = self.scope.look_up(name)?;
            let (parameters, scope) = match &meaning {
                Meaning::Template(template, scope) => (&template.parameters, scope),
                Meaning::Instance(instance, scope) => (&instance.parameters, scope),
                _ => return Err(mistyped(name.span, "this is not a template")),
            };
            let mut choices = vec![Vec::new()];
            for parameter in parameters {
                let domain = self.within(scope.clone(), |machine| machine.domain(&parameter.ty))?;
                if self.processes.len() + choices.len() * domain.size() > MOST_PROCESSES {
                    return Err(too_large(name.span, "has over 1,000 processes"));
                }
                let extend = |choice: &Vec<i64>| {
                    Vec::from_iter(domain.values().map(|last| [&choice[..], &[last]].concat()))
                };
                choices = choices.iter().flat_map(extend).collect();
            }
            let mut processes = BTreeMap::new();
            for choice in choices {
                let shown: Vec<_> = choice.iter().map(i64::to_string).collect();
                let suffix =
                    if shown.is_empty() { String::new() } else { format!("({})", shown.join(",")) };
                let argument = |&number| Argument {
                    place: None,
                    value: Value::number(number),
                    span: name.span,
                };
                let arguments = choice.iter().map(argument).collect();
                self.instantiate(&meaning, arguments, &format!("{}{suffix}", name.text), name)?;
                processes.insert(choice, self.processes.len() - 1);
            }
            made.push((name, Meaning::Processes(Rc::new(processes))));
        }
        made.into_iter().for_each(|(name, processes)| self.scope.bind(&name.text, processes));
        Ok(())
    }

    fn instantiate(
        &mut self,
        meaning: &Meaning,
        arguments: Vec<Argument>,
        process: &str,
        at: &Name,
    ) -> Outcome<()> {
        let owner = format!("{process}.");
        match meaning {
            Meaning::Instance(instance, scope) => self.within(scope.clone(), |machine| {
                machine.bind_parameters(&instance.parameters, arguments, Some(&owner), at.span)?;
                let (block, arguments) = machine.apart(|m| m.arguments(&instance.arguments))?;
                if let Some((span, failure)) =
                    machine.doubt.take().filter(|_| !block.checks.is_empty())
                {
                    return Err(mistyped(span, &failure));
                }
                let template = machine.scope.look_up(&instance.template)?;
                machine.nested(at.span, |m| {
                    m.instantiate(&template, arguments, process, &instance.template)
                })
            }),
            Meaning::Template(template, scope) => self.within(scope.clone(), |machine| {
                let initial =
                    Value::new(location(template, template.initial), Ty::Void, Range::BIT);
                let slot = machine.push_variable(process, initial);
                machine.bind_parameters(&template.parameters, arguments, Some(&owner), at.span)?;
                machine.declare_all(&template.declarations, &owner)?;
                let (name, template, scope) =
                    (process.into(), template.clone(), machine.scope.clone());
                machine.processes.push(Rc::new(Process { name, template, scope, slot }));
                Ok(())
            }),
            _ => Err(mistyped(at.span, "this is not a template")),
        }
    }

    /// Whether the process is at one of the locations, before the step.
    pub(super) fn is_at(
        &self,
        process: &Process,
        locations: impl IntoIterator<Item = usize>,
    ) -> Term {
        let names = locations.into_iter().map(|one| location(&process.template, one).to_string());
        let variable = Term::name(&self.variables[process.slot].name);
        match &Vec::from_iter(names)[..] {
            [] => Term::Bool(false),
            [only] => variable.infix(EQUAL, &Term::name(only)),
            several => {
                let set = Expression::closed(hang(&["{", &commas(several), "}"]));
                variable.infix(IN, &Term::Text(set))
            }
        }
    }
}

pub(super) fn location(template: &Template, number: usize) -> Term {
    Term::name(&format!("\"{}\"", template.locations[number].name))
}

fn distinct<'n>(mut names: impl Iterator<Item = &'n Name>) -> Outcome<()> {
    let mut seen = BTreeSet::new();
    names.find(|name| !seen.insert(&name.text)).map_or(Ok(()), |name| {
        Err(Diagnostic::error("tlacert::uppaal::name", format!("`{}` appears twice", name.text))
            .label(name.span, "again here")
            .help("rename or remove one of them"))
    })
}
