//! Trusted. What is known, usable and wanted at one place in a proof.

use rpds::RedBlackTreeSetSync;
use rustc_hash::FxHashMap;

use super::hypotheses::Position;
use super::{Formula, Hypotheses, Hypothesis, Label, Obligation, Usable};
use kernel::{Modality, Op, Term, Terms};
use language::expr::Level;
use language::spec::DefinitionId;

/// Every step clones one, so all its collections are persistent.
#[derive(Clone)]
pub(super) struct Context {
    known: Hypotheses,
    /// Those that are usable without being cited.
    visible: Hypotheses,
    /// Those such as the bounds of `NEW`, which have no name to be cited by, and so stay visible.
    bounds: Hypotheses,
    index: RedBlackTreeSetSync<(Key, Position)>,
    pub(super) usable: Usable,
    /// `Always` while every assumption in scope, cited or not, stays true once it is true. What is
    /// proved here then holds at every instant, since each instant satisfies the assumptions.
    modality: Modality,
    /// Whether every assumption in scope is about the present state alone.
    of_one_state: bool,
    /// `AutoUSE`, or a pragma about `ENABLED`, has been cited.
    pub(super) unfolds_actions: bool,
}

/// What a known fact is looked up by.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Name(Label),
    /// One of [`stated_by`].
    States(Term),
    /// An action proved from assumptions about the present state, so it holds of every step from there.
    OfAnyStep,
}

impl Context {
    pub(super) fn new(usable: Usable) -> Self {
        Self {
            known: Hypotheses::default(),
            visible: Hypotheses::default(),
            bounds: Hypotheses::default(),
            index: RedBlackTreeSetSync::default(),
            usable,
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
        self.add(terms, Hypothesis { formula, modality, name }, visible, self.of_one_state);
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
        self.add(terms, Hypothesis { formula, modality, name }, visible, false);
    }

    /// Records a theorem or an axiom, which holds of every behaviour.
    pub(super) fn admit(&mut self, terms: &Terms, hypothesis: Hypothesis) {
        self.add(terms, hypothesis, true, true);
    }

    fn add(&mut self, terms: &Terms, hypothesis: Hypothesis, visible: bool, of_any_step: bool) {
        let (position, term) = (self.end(), hypothesis.formula.term.ok());
        self.known.insert(position, hypothesis);
        if visible {
            self.visible.insert(position, hypothesis);
        }
        if hypothesis.name.is_none() && term.is_some_and(|term| terms.op(term) == Op::In) {
            self.bounds.insert(position, hypothesis);
        }
        let is_action = term.is_some_and(|term| terms.level(term) == Level::Action);
        let stated = term.into_iter().flat_map(|term| stated_by(terms, term)).map(Key::States);
        let keys = stated
            .chain(hypothesis.name.map(Key::Name))
            .chain((of_any_step && is_action).then_some(Key::OfAnyStep));
        keys.for_each(|key| self.index.insert_mut((key, position)));
    }

    /// The position that the next fact gets.
    pub(super) fn end(&self) -> Position {
        self.known.end()
    }

    /// In order.
    fn find(&self, key: Key) -> Vec<Position> {
        self.index.range((key, 0)..(key, Position::MAX)).map(|&(_, position)| position).collect()
    }

    fn show(&mut self, positions: impl IntoIterator<Item = Position>) {
        for position in positions {
            if let Some(hypothesis) = self.known.get(position) {
                self.visible.insert(position, hypothesis);
            }
        }
    }

    /// Whether anything has that name.
    pub(super) fn reveal(&mut self, name: Label) -> bool {
        let named = self.find(Key::Name(name));
        self.show(named.iter().copied());
        !named.is_empty()
    }

    pub(super) fn hide(&mut self, name: Label) {
        self.find(Key::Name(name)).into_iter().for_each(|position| self.visible.remove(position));
    }

    /// For `ONLY`: hides what came into scope before `first`, but for the bounds.
    pub(super) fn hide_before(&mut self, first: Position) {
        self.visible = self.bounds.clone();
        self.show(first..self.end());
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = &Hypothesis> {
        self.visible.iter()
    }

    /// The visible actions that hold of every step from the present state.
    pub(super) fn of_any_step(&self) -> Vec<Hypothesis> {
        let visible = self.visible.positions();
        let holding = visible.filter(|(at, _)| self.index.contains(&(Key::OfAnyStep, *at)));
        holding.map(|(_, hypothesis)| hypothesis).collect()
    }

    /// The facts that are not visible, and that state `formula` or have it as a conjunct.
    pub(super) fn hidden_stating(&self, formula: Term) -> Vec<Hypothesis> {
        let stating = self.find(Key::States(formula)).into_iter();
        let hidden = stating.filter(|&position| self.visible.get(position).is_none());
        hidden.filter_map(|position| self.known.get(position)).collect()
    }

    pub(super) fn unfold(&mut self, definitions: impl IntoIterator<Item = DefinitionId>) {
        definitions.into_iter().for_each(|id| self.usable.insert_mut(id));
    }

    pub(super) fn obligation(&self, goal: Formula) -> Obligation {
        let (hypotheses, in_scope) = (self.visible.clone(), self.known.clone());
        Obligation { hypotheses, goal, usable: self.usable.clone(), in_scope }
    }
}

/// A fact, and its conjuncts.
pub(super) fn stated_by(terms: &Terms, fact: Term) -> impl Iterator<Item = Term> {
    let conjuncts = if terms.op(fact) == Op::And { terms.arguments(fact) } else { &[] };
    conjuncts.iter().copied().chain([fact])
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
