//! Trusted. What an instance does to the facts of its module.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{InstanceId, Tables};
use crate::limits;
use crate::proof::{Fact, FactKind, Instantiation, Proof, Substitution};
use crate::spec::{FactId, ModuleId};

impl Tables {
    /// The `AXIOM`s that hold in a module, with whether the instance changes each.
    pub(crate) fn axioms(&mut self, id: InstanceId, module: ModuleId) -> Vec<(FactId, bool)> {
        let mut axioms = self.spec[module].assumptions.clone();
        axioms.retain(|&fact| self.spec[fact].kind == FactKind::Axiom);
        let changed = |fact: FactId| {
            let statement = self.spec[fact].statement.clone();
            (fact, self.changes_sequent(id, &statement))
        };
        axioms.into_iter().map(changed).collect()
    }

    /// Copies a module's facts, given in order. Each rests on the assumptions up to it. An `AXIOM`
    /// counts as one if the instance changes it, since it then says something new. That includes
    /// an axiom that came into the module unchanged, through an instance of its own.
    pub(crate) fn copy_facts(
        &mut self,
        id: InstanceId,
        module: ModuleId,
        facts: &[FactId],
    ) -> Vec<FactId> {
        let mut borrowed = self.axioms(id, module);
        borrowed.retain(|(axiom, changed)| *changed && !facts.contains(axiom));
        let instance = self.instance(id);
        let substitution = Arc::new(Substitution {
            locals: [&instance.captured[..], &instance.declared].concat(),
            values: instance.changes.clone().into_iter().collect(),
        });
        let (mut rewriter, parameters) = self.rewriter(id, &[], false);
        let mut assumed = Vec::new();
        for (axiom, _) in borrowed {
            let axiom = rewriter.tables.spec[axiom].statement.goal.clone();
            assumed.push(rewriter.formula(&axiom));
        }
        let mut inner_premises = FxHashMap::default();
        let mut copies = Vec::new();
        for &source in facts {
            let old = &rewriter.tables.spec[source];
            let (kind, span, module, definition) = (old.kind, old.span, old.module, old.definition);
            let (name, inner) = (old.name.clone(), old.instance.clone());
            let statement = old.statement.clone();
            let changed = rewriter.tables.changes_sequent(id, &statement);
            let statement = if changed { rewriter.sequent(&statement) } else { statement };
            if inner.is_none()
                && (kind == FactKind::Assumption || kind == FactKind::Axiom && changed)
            {
                assumed.push(statement.goal.clone());
            }
            let mut instantiation = Instantiation {
                original: source,
                source,
                substitution: substitution.clone(),
                changes_statement: changed,
                parameters: parameters.clone(),
                premises: assumed.clone(),
            };
            if let Some(inner) = inner {
                instantiation.original = inner.original;
                instantiation.parameters.extend(inner.parameters);
                instantiation.premises.extend(inner.premises.iter().map(|premise| {
                    let copy = inner_premises.entry(Arc::as_ptr(&premise.0));
                    copy.or_insert_with(|| rewriter.formula(premise)).clone()
                }));
            }
            let tables = &mut *rewriter.tables;
            if !tables.spend(limits::COPY + instantiation.premises.len(), span) {
                break;
            }
            // The definition takes the same arguments as the fact, even where it ignores them.
            let definition = definition.map(|definition| match changed || !parameters.is_empty() {
                true => tables.copy_definition(id, definition, None, false),
                false => definition,
            });
            let name = name.map(|name| format!("{}{name}", tables.instance(id).prefix).into());
            let (proof, instance) = (Proof::Missing, Some(instantiation));
            copies.push(FactId(tables.spec.facts.len() as u32));
            let copy =
                Fact { name, span, module, kind, statement, definition, proof, instance, given: 0 };
            tables.spec.facts.push(copy);
        }
        copies
    }
}
