//! Trusted. What is known, usable and wanted at one place in a proof.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Formula, Hypothesis, Label, Obligation};
use kernel::{Modality, Op, Term, Terms};
use language::expr::Level;
use language::spec::DefinitionId;

#[derive(Clone)]
pub(super) struct Context {
    pub(super) known: Vec<Known>,
    pub(super) usable: Arc<FxHashSet<DefinitionId>>,
    /// `Always` while every assumption in scope, cited or not, stays true once it is true. What is
    /// proved here then holds at every instant, since each instant satisfies the assumptions.
    modality: Modality,
    /// Whether every assumption in scope is about the present state alone.
    of_one_state: bool,
    /// `AutoUSE`, or a pragma about `ENABLED`, has been cited.
    pub(super) unfolds_actions: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) hypothesis: Hypothesis,
    /// Usable without being cited.
    pub(super) visible: bool,
    /// Proved from assumptions about the present state, so it holds of every step from there.
    pub(super) of_any_step: bool,
}

impl Context {
    pub(super) fn new(usable: FxHashSet<DefinitionId>) -> Self {
        Self {
            known: Vec::new(),
            usable: Arc::new(usable),
            modality: Modality::Always,
            of_one_state: true,
            unfolds_actions: false,
        }
    }

    /// Records what has been proved here.
    pub(super) fn assert(
        &mut self,
        terms: &Terms,
        formula: Formula,
        name: Option<Label>,
        visible: bool,
    ) {
        let modality = self.modality.max(modality_of(terms, formula));
        let hypothesis = Hypothesis { formula, modality, name };
        self.known.push(Known { hypothesis, visible, of_any_step: self.of_one_state });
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
        self.of_one_state &= formula.term.is_ok_and(|term| terms.level(term) <= Level::State);
        let hypothesis = Hypothesis { formula, modality, name };
        self.known.push(Known { hypothesis, visible, of_any_step: false });
    }

    /// Records a theorem or an axiom, which holds of every behaviour.
    pub(super) fn admit(&mut self, hypothesis: Hypothesis) {
        self.known.push(Known { hypothesis, visible: true, of_any_step: true });
    }

    /// Whether anything has that name.
    pub(super) fn reveal(&mut self, name: Label) -> bool {
        let named = self.known.iter_mut().filter(|known| known.hypothesis.name == Some(name));
        named.map(|known| known.visible = true).count() > 0
    }

    pub(super) fn obligation(&self, goal: Formula) -> Obligation {
        let facts = |visible| {
            self.known
                .iter()
                .filter(move |known| known.visible == visible)
                .map(|known| known.hypothesis)
        };
        Obligation {
            uncited: facts(false).collect(),
            ..Obligation::new(facts(true).collect(), goal, self.usable.clone())
        }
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
