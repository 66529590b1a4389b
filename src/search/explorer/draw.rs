//! Untrusted. Draws each random constant once, before the search, as TLC does.

use rustc_hash::FxHashSet;

use checker::reference::{Machine, literal};
use language::expr::{Expr, Head, Kind};
use language::model::Model;
use language::spec::DefinitionId;
use language::walk::each_node;

/// Replaces definitions such as `Graph == RandomElement(Graphs)` by a value, and says whether the
/// model uses any. It is then no longer the model of its sources, and cannot be certified.
pub(super) fn draw_constants(model: &mut Model, seed: u64) -> bool {
    if model.varying_constants.is_empty() {
        return false;
    }
    let (mut seen, mut used) = (FxHashSet::default(), Vec::new());
    let lists = [
        &model.assumptions,
        &model.invariants,
        &model.initial_properties,
        &model.step_properties,
        &model.liveness_properties,
        &model.constraints,
        &model.action_constraints,
        &model.possibilities,
    ];
    let formulas = lists.into_iter().flatten().map(|formula| &formula.expr);
    let behavior = model.behavior.iter().flat_map(|behavior| [&behavior.init, &behavior.next]);
    behavior.chain(formulas).for_each(|expr| visit(model, expr, &mut seen, &mut used));
    let mut has_drawn = false;
    for id in used {
        let Some(body) = &model.spec[id].body else { continue };
        let machine = Machine::new(model).with_oracle(seed.wrapping_add(id.0.into()));
        if let Ok(value) = machine.evaluate(body, &[], &[])
            && machine.only_drew()
        {
            model.spec.definitions[id.index()].body = Some(literal(model, &value, body.span));
            has_drawn = true;
        }
    }
    has_drawn
}

/// Lists the varying constants that `expr` reaches, each after those that it uses.
fn visit(
    model: &Model,
    expr: &Expr,
    seen: &mut FxHashSet<DefinitionId>,
    used: &mut Vec<DefinitionId>,
) {
    each_node(expr, &mut |node| {
        if let Kind::Apply(Head::Definition(id), _) = node.kind
            && seen.insert(id)
            && let Some(body) = &model.spec[id].body
        {
            visit(model, body, seen, used);
            used.extend(model.varying_constants.contains(&id).then_some(id));
        }
    });
}
