//! Trusted. The `ASSUME`s of a model, and those of the modules that it instantiates.

use rustc_hash::FxHashSet;

use super::overrides::Overrides;
use super::{Formula, reach};
use crate::expr::{Head, Level};
use crate::proof::{Fact, FactKind};
use crate::route::ImportId;
use crate::spec::{Spec, SymbolId, Unit};
use crate::walk;

/// An assumption with an instance's substitution applied. No verdict depends on it, as in TLC.
#[derive(Debug)]
pub struct InstanceAssumption {
    pub formula: Formula,
    /// Whether the configuration fixes all that it mentions. If not, it cannot be evaluated.
    pub is_closed: bool,
    /// Whether the model uses a definition of the instance.
    pub is_used: bool,
}

/// Those of the root and of the modules it extends, but no axioms. Overrides are yet to be applied.
pub(super) fn own(spec: &Spec) -> Vec<Formula> {
    let assumption = |unit: &Unit| {
        let Unit::Fact(id) = unit else { return None };
        let fact = &spec[*id];
        (fact.kind == FactKind::Assumption && fact.instance.is_none()).then(|| formula(spec, fact))
    };
    spec[spec.root].units.iter().filter_map(assumption).collect()
}

pub(super) fn of_instances(
    spec: &Spec,
    overrides: &mut Overrides,
    model_values: &[SymbolId],
    used: &FxHashSet<ImportId>,
) -> Vec<InstanceAssumption> {
    let copies =
        || spec.routes.imports().flat_map(|(id, one)| one.facts.iter().map(move |f| (id, f)));
    let copied_again: FxHashSet<_> = copies().map(|(_, &(source, _))| source).collect();
    let mut found = Vec::new();
    for (import, &(_, id)) in copies().filter(|(_, (_, id))| spec[*id].kind == FactKind::Assumption)
    {
        let written = formula(spec, &spec[id]);
        let expr = overrides.rewrite(spec, &written.expr);
        let is_open =
            |head| matches!(head, Head::Symbol(one) if model_values.binary_search(&one).is_err());
        let is_closed = expr.level == Level::Constant
            && walk::free_locals(&expr).is_empty()
            && !reach::uses(spec, [&expr], |_| true).into_iter().any(|(head, _)| is_open(head));
        // An instance further out has a copy that stands for this one.
        if is_closed || !copied_again.contains(&id) {
            let (formula, is_used) = (Formula { expr, ..written }, used.contains(&import));
            found.push(InstanceAssumption { formula, is_closed, is_used });
        }
    }
    found
}

fn formula(spec: &Spec, fact: &Fact) -> Formula {
    let place = || {
        let line = spec.sources.position(fact.span).0;
        format!("line {line} of {}", spec[fact.module].name).into()
    };
    Formula {
        name: fact.name.clone().unwrap_or_else(place),
        span: fact.span,
        expr: fact.statement.goal.clone(),
    }
}
