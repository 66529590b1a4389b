//! Trusted. What is known, usable and wanted at one place in a proof.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Formula, Hypothesis, Obligation};
use crate::kernel::{Modality, Op, Term, Terms};
use crate::language::proof::StepId;
use crate::language::spec::{DefinitionId, FactId};

#[derive(Clone)]
pub(super) struct Context {
    pub(super) known: Vec<Known>,
    pub(super) usable: Arc<FxHashSet<DefinitionId>>,
    /// `Always` while every assumption in scope, cited or not, stays true once it is true. What is
    /// proved here then holds at every instant, since each instant satisfies the assumptions.
    pub(super) modality: Modality,
}

#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) hypothesis: Hypothesis,
    /// The name that cites it.
    pub(super) name: Option<Label>,
    /// Usable without being cited.
    pub(super) visible: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Step(StepId),
    Fact(FactId),
}

impl Context {
    /// Records what has been proved here.
    pub(super) fn assert(
        &mut self,
        terms: &Terms,
        formula: Formula,
        name: Option<Label>,
        visible: bool,
    ) {
        let modality = self.modality.max(modality_of(terms, formula));
        self.known.push(Known { hypothesis: Hypothesis { formula, modality }, name, visible });
    }

    pub(super) fn assume(
        &mut self,
        terms: &Terms,
        formula: Formula,
        name: Option<Label>,
        visible: bool,
    ) {
        let modality = modality_of(terms, formula);
        self.modality = self.modality.min(modality);
        self.known.push(Known { hypothesis: Hypothesis { formula, modality }, name, visible });
    }

    pub(super) fn set_visible(&mut self, name: Label, visible: bool) {
        for known in self.known.iter_mut().filter(|known| known.name == Some(name)) {
            known.visible = visible;
        }
    }

    pub(super) fn obligation(&self, goal: Formula) -> Obligation {
        let visible = self.known.iter().filter(|known| known.visible);
        let hypotheses = visible.map(|known| known.hypothesis).collect();
        Obligation { hypotheses, goal, usable: self.usable.clone() }
    }
}

fn modality_of(terms: &Terms, formula: Formula) -> Modality {
    match formula.term {
        Ok(term) if is_stable(terms, term, &mut FxHashMap::default()) => Modality::Always,
        _ => Modality::Now,
    }
}

/// Whether `formula => []formula` is plain from its shape. `WF`, `SF` and `~>` begin with `[]`.
fn is_stable(terms: &Terms, formula: Term, memo: &mut FxHashMap<Term, bool>) -> bool {
    if terms.is_constant(formula) {
        return true;
    }
    if let Some(&known) = memo.get(&formula) {
        return known;
    }
    let operands = terms.arguments(formula);
    let inside = |term: Term, op| (terms.op(term) == op).then(|| terms.arguments(term)[0]);
    let stable = match terms.op(formula) {
        Op::Always => true,
        // `<>[]F`
        Op::Not => inside(operands[0], Op::Always)
            .and_then(|never| inside(never, Op::Not))
            .is_some_and(|eventual| terms.op(eventual) == Op::Always),
        Op::And | Op::Forall | Op::Lambda => {
            operands.iter().all(|&part| is_stable(terms, part, memo))
        }
        Op::Implies => terms.is_constant(operands[0]) && is_stable(terms, operands[1], memo),
        Op::Name { index, primed: false } => {
            operands.iter().all(|&argument| terms.is_constant(argument))
                && terms.names[index as usize].body.is_some_and(|body| is_stable(terms, body, memo))
        }
        _ => false,
    };
    memo.insert(formula, stable);
    stable
}
