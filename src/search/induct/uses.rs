//! Untrusted. What formulas use, and what of that keeps the prover from a proof.

use std::collections::BTreeSet;

use checker::obligation::induction::Question;
use language::expr::{Binder, Expr, Head, Kind, Level, Operator};
use language::proof::Fact;
use language::spec::{DefinitionId, Name, Spec, Unit};
use language::walk::each_node;

/// Those that the root module states or inherits.
pub(super) fn facts(spec: &Spec) -> impl Iterator<Item = &Fact> {
    spec[spec.root].units.iter().filter_map(|unit| match *unit {
        Unit::Fact(id) => Some(&spec[id]),
        _ => None,
    })
}

/// Whether its name means it in the root module.
pub(super) fn is_visible(spec: &Spec, id: DefinitionId) -> bool {
    spec[spec.root].names.get(&spec[id].name) == Some(&Name::Definition(id))
}

/// The definitions that the formulas use, through any others, but for those of the built-in modules.
pub fn reached<'s>(
    spec: &'s Spec,
    formulas: impl IntoIterator<Item = &'s Expr>,
) -> BTreeSet<DefinitionId> {
    let (mut pending, mut seen) = (Vec::from_iter(formulas), BTreeSet::new());
    while let Some(expr) = pending.pop() {
        each_node(expr, &mut |node| {
            if let Kind::Apply(Head::Definition(id), _) = node.kind
                && !spec[id].built_in
                && seen.insert(id)
            {
                pending.extend(&spec[id].body);
            }
        });
    }
    seen
}

/// The sides of `a \notin S` or `~(a \in S)`.
fn exclusion(expr: &Expr) -> Option<(&Expr, &Expr)> {
    let sides = match &expr.kind {
        Kind::Operator(Operator::NotIn, sides) => sides,
        Kind::Operator(Operator::Not, inner) => match &inner.first()?.kind {
            Kind::Operator(Operator::In, sides) => sides,
            _ => return None,
        },
        _ => return None,
    };
    sides.first().zip(sides.get(1))
}

/// Advice on each `None == CHOOSE x : x \notin S` of which no assumption says that it is outside a set.
/// No obligation has the fact that something is.
pub fn unassumed_outsiders(question: &Question) -> Option<String> {
    let spec = question.spec;
    let mut assumed = BTreeSet::new();
    let bodies = reached(spec, &question.assumptions).into_iter().flat_map(|id| &spec[id].body);
    for formula in question.assumptions.iter().chain(bodies) {
        each_node(formula, &mut |node| {
            if let Some((element, _)) = exclusion(node)
                && let Kind::Apply(Head::Definition(id), _) = element.kind
            {
                assumed.insert(id);
            }
        });
    }
    let missing = |id: DefinitionId| {
        let Kind::Binder(Binder::Choose, bounds, body) = &spec[id].body.as_ref()?.kind else {
            return None;
        };
        let (element, set) = exclusion(body)?;
        let is_outsider = bounds.iter().all(|bound| bound.set.is_none())
            && matches!(element.kind, Kind::Apply(Head::Local(_), _))
            && set.level == Level::Constant
            && spec[id].parameters.is_empty();
        let set = Vec::from_iter(spec.sources.text(set.span).split_whitespace()).join(" ");
        (is_outsider && !assumed.contains(&id))
            .then(|| format!("`ASSUME {} \\notin {set}`", spec[id].name))
    };
    let named = question.invariants.iter().chain(&question.implied).map(|named| &named.expr);
    let used = reached(spec, named.chain([&question.init, &question.next]));
    let all = Vec::from_iter(used.into_iter().filter_map(missing));
    let why = "the prover does not know that `CHOOSE` finds something outside a set";
    (!all.is_empty()).then(|| format!("add {}: {why}", all.join(" and ")))
}
