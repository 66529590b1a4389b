//! Trusted. Traversals of a resolved expression.

use std::collections::BTreeSet;

use crate::expr::{Binder, Bound, Expr, Head, Kind, LetDefinition, Pattern};
use crate::proof::{Assumption, Sequent};
use crate::spec::LocalId;

pub fn each_child<'e>(expr: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    match &expr.kind {
        Kind::Boolean(_) | Kind::Integer(_) | Kind::Decimal(_) | Kind::String(_) => {}
        Kind::Apply(_, operands) | Kind::Operator(_, operands) => operands.iter().for_each(visit),
        Kind::Lambda(_, body) | Kind::Shadow(_, body) => visit(body),
        Kind::Binder(_, bounds, body) => sets(bounds).chain([body]).for_each(visit),
        Kind::Record(fields) | Kind::RecordSet(fields) => {
            fields.iter().for_each(|(_, value)| visit(value));
        }
        Kind::Except(function, updates) => {
            visit(function);
            updates.iter().flat_map(|up| up.path.iter().chain([&up.value])).for_each(visit);
        }
        Kind::Case(arms, other) => {
            arms.iter().flat_map(|(guard, value)| [guard, value]).chain(other).for_each(visit);
        }
        Kind::Let(definitions, body) => {
            definitions.iter().map(|definition| &definition.body).chain([body]).for_each(visit);
        }
    }
}

pub fn each_node<'e>(expr: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(expr);
    each_child(expr, &mut |child| each_node(child, visit));
}

/// Every expression of a sequent, the bounds of its `NEW`s included.
pub fn formulas(sequent: &Sequent) -> Vec<&Expr> {
    let assumed = sequent.assumptions.iter().flat_map(|assumption| match assumption {
        Assumption::New(_, set) => set.iter().collect(),
        Assumption::Holds(inner) => formulas(inner),
    });
    assumed.chain([&sequent.goal]).collect()
}

pub fn sets(bounds: &[Bound]) -> impl Iterator<Item = &Expr> {
    bounds.iter().filter_map(|bound| bound.set.as_ref())
}

pub(crate) fn bound_locals(bounds: &[Bound]) -> impl Iterator<Item = LocalId> {
    bounds.iter().flat_map(|bound| match &bound.pattern {
        Pattern::Name(local) => std::slice::from_ref(local).iter().copied(),
        Pattern::Tuple(locals) => locals.iter().copied(),
    })
}

pub fn free_locals(expr: &Expr) -> BTreeSet<LocalId> {
    let (mut used, mut bound) = (BTreeSet::new(), BTreeSet::new());
    each_node(expr, &mut |node| match &node.kind {
        Kind::Apply(Head::Local(local), _) => used.extend([*local]),
        Kind::Lambda(parameters, _) => bound.extend(parameters),
        Kind::Binder(binder, bounds, _) => {
            bound.extend(bound_locals(bounds));
            if let Binder::RecursiveFunction(name) = binder {
                bound.insert(*name);
            }
        }
        Kind::Except(_, updates) => bound.extend(updates.iter().map(|update| update.at)),
        Kind::Let(definitions, _) => {
            bound.extend(definitions.iter().flat_map(|d| d.parameters.iter().chain([&d.name])));
        }
        _ => {}
    });
    &used - &bound
}

/// Those of the definitions that `expr` needs, directly or through one another, in their order.
pub fn needed(definitions: &[LetDefinition], expr: &Expr) -> Vec<LetDefinition> {
    if definitions.is_empty() {
        return Vec::new();
    }
    let mut reached = BTreeSet::new();
    let mut pending = Vec::from_iter(free_locals(expr));
    while let Some(local) = pending.pop() {
        if let Some(position) = definitions.iter().rposition(|known| known.name == local)
            && reached.insert(position)
        {
            pending.extend(free_locals(&definitions[position].body));
        }
    }
    reached.into_iter().map(|position| definitions[position].clone()).collect()
}
