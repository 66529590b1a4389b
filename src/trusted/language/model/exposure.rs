//! Trusted. Refuses an `@`, or a recursive function in its own definition, that stands under a prime,
//! `ENABLED` or a temporal operator. Both are bound names, which the evaluators read as expressions.

use rustc_hash::FxHashMap;

use super::{Outcome, reach};
use crate::expr::{Binder, Expr, Head, Kind};
use crate::source::Span;
use crate::spec::{Local, LocalId, Spec};
use crate::tables::{self, Usage};
use crate::{Diagnostic, walk};

/// Resolution refuses such an `@` in the text as written. But a replacement may prime a parameter that
/// the replaced operator does not, as `Op <- After` does to `[f EXCEPT ![1] = Op(@)]`.
pub(super) fn check_ats<'s>(spec: &'s Spec, others: impl Iterator<Item = &'s Expr>) -> Outcome<()> {
    let mut nodes = Vec::new();
    for root in spec.definitions.iter().flat_map(|definition| &definition.body).chain(others) {
        walk::each_node(root, &mut |node| nodes.push(node));
    }
    let exposed = Exposure::of(spec, &nodes).locals;
    for node in nodes {
        if let Kind::Except(_, updates) = &node.kind
            && let Some(update) = updates.iter().find(|up| exposed.contains_key(&up.at))
        {
            let help = "an override puts it there; write out the value that is meant";
            return Err(tables::modal_at(update.value.span).help(help));
        }
    }
    Ok(())
}

/// Only of the functions that the formulas use: a proof may be about any other.
pub(super) fn check_recursions<'s>(
    spec: &'s Spec,
    formulas: impl Iterator<Item = &'s Expr>,
) -> Outcome<()> {
    let nodes = reach::nodes(spec, formulas, |_| true);
    let functions = Vec::from_iter(nodes.iter().filter_map(|node| match node.kind {
        Kind::Binder(Binder::RecursiveFunction(own), ..) => Some(own),
        _ => None,
    }));
    if functions.is_empty() {
        return Ok(());
    }
    let exposed = Exposure::of(spec, &nodes).locals;
    let primed = functions.into_iter().find_map(|own| Some((own, *exposed.get(&own)?)));
    primed.map_or(Ok(()), |(own, cause)| Err(primed_recursion(&spec[own], cause)))
}

/// There the function is a bound name, which no prime changes. The evaluators would read its definition.
fn primed_recursion(Local { name, span, .. }: &Local, cause: Span) -> Diagnostic {
    let message =
        format!("a model cannot use `{name}` under a prime or `ENABLED` in its own definition");
    Diagnostic::error("tlacert::model::primed_recursion", message)
        .label(cause, "this may put it there")
        .label(*span, "defined here")
        .help("TLA+ takes the function for a constant there; write a `RECURSIVE` operator instead")
}

/// What may stand under such an operator, each with the place of one. All the uses of an operator are
/// taken together.
#[derive(Default)]
struct Exposure<'s> {
    locals: FxHashMap<LocalId, Span>,
    /// An operator parameter, with a position of its arguments.
    positions: FxHashMap<(LocalId, usize), Span>,
    /// The parameters of each `LET` definition.
    parameters: FxHashMap<LocalId, &'s [LocalId]>,
}

impl<'s> Exposure<'s> {
    fn of(spec: &'s Spec, nodes: &[&'s Expr]) -> Self {
        let mut exposure = Self::default();
        loop {
            let before = exposure.size();
            nodes.iter().for_each(|node| exposure.visit(spec, node));
            if exposure.size() == before {
                return exposure;
            }
        }
    }

    fn size(&self) -> usize {
        self.locals.len() + self.positions.len()
    }

    fn expose(&mut self, expr: &Expr, cause: Span) {
        self.locals.extend(walk::free_locals(expr).into_iter().map(|local| (local, cause)));
    }

    fn visit(&mut self, spec: &'s Spec, node: &'s Expr) {
        match &node.kind {
            Kind::Operator(operator, operands) => {
                for (position, operand) in operands.iter().enumerate() {
                    if Usage::of_operand(*operator, position).modal {
                        self.expose(operand, node.span);
                    }
                }
            }
            Kind::Binder(Binder::TemporalForall | Binder::TemporalExists, ..) => {
                self.expose(node, node.span);
            }
            Kind::Let(definitions, _) => {
                for definition in definitions {
                    self.parameters.insert(definition.name, &definition.parameters);
                    if let Some(&cause) = self.locals.get(&definition.name) {
                        let free = walk::free_locals(&definition.body).into_iter();
                        let outer = free.filter(|it| !definition.parameters.contains(it));
                        self.locals.extend(outer.map(|local| (local, cause)));
                    }
                }
            }
            Kind::Apply(Head::Definition(id), arguments) => {
                self.pass(&spec[*id].parameters, arguments);
            }
            Kind::Apply(Head::Local(local), arguments) => {
                self.pass(self.parameters.get(local).copied().unwrap_or_default(), arguments);
                for (position, argument) in arguments.iter().enumerate() {
                    if let Some(&cause) = self.positions.get(&(*local, position)) {
                        self.expose(argument, cause);
                    }
                }
            }
            _ => {}
        }
    }

    fn pass(&mut self, parameters: &[LocalId], arguments: &[Expr]) {
        for (parameter, argument) in parameters.iter().zip(arguments) {
            if let Some(&cause) = self.locals.get(parameter) {
                self.expose(argument, cause);
            }
            if let Kind::Lambda(inner, _) = &argument.kind {
                let exposed = |at| Some(((*parameter, at), *self.locals.get(&inner[at])?));
                self.positions.extend((0..inner.len()).filter_map(exposed));
            }
        }
    }
}
