//! Untrusted. Matching triggers against the active terms, up to equality.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::generation::Generation;
use super::search::Search;
use super::shape::Head;
use super::trigger::{Pattern, Source, Trigger};
use kernel::{Arguments, Op, Term};

const UNFILLED: Term = Term(u32::MAX);
const MAX_MATCHES: usize = 600;

/// The active terms of a branch, one for each congruence class, for the length of a round.
#[derive(Default)]
pub(super) struct Index {
    pub(super) terms: Vec<Term>,
    by_head: FxHashMap<Head, Vec<Term>>,
    by_class: FxHashMap<(Term, Head), SmallVec<[Term; 2]>>,
    by_first_child: FxHashMap<(Term, Head), SmallVec<[Term; 2]>>,
    pub(super) members: FxHashMap<Term, std::rc::Rc<[(Term, Generation)]>>,
    /// Nothing past this generation is wanted.
    pub(super) limit: Generation,
}

impl Index {
    pub(super) fn with(&self, op: Op) -> &[Term] {
        self.by_head.get(&Head::Plain(op)).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone)]
pub(super) struct Match {
    pub(super) values: Arguments,
    /// The terms that the trigger matched.
    pub(super) causes: SmallVec<[Term; 2]>,
    pub(super) generation: Generation,
}

impl Search {
    pub(super) fn index(&mut self) -> Index {
        let (mut index, mut seen) =
            (Index { limit: Generation::MAX, ..Index::default() }, FxHashSet::default());
        let mut terms = self.branch.terms.clone();
        terms.sort_by_key(|&term| self.generation(term));
        self.work += 2 * terms.len() as u64;
        for term in terms {
            let shape = self.egraph.shape(term);
            if seen.insert(self.egraph.find(shape.head, &shape.children).unwrap_or(term)) {
                index.terms.push(term);
                if let Some(&first) = shape.children.first() {
                    index.by_head.entry(shape.head).or_default().push(term);
                    index
                        .by_class
                        .entry((self.egraph.root(term), shape.head))
                        .or_default()
                        .push(term);
                    index
                        .by_first_child
                        .entry((self.egraph.root(first), shape.head))
                        .or_default()
                        .push(term);
                }
            }
        }
        index
    }

    /// The matches of `trigger` that are no later than `limit`. Holes that it leaves get `FALSE`.
    pub(super) fn matches(
        &mut self,
        index: &mut Index,
        trigger: &Trigger,
        arity: usize,
        limit: Generation,
    ) -> Vec<Match> {
        let mut matches = vec![Match {
            values: Arguments::from_elem(UNFILLED, arity),
            causes: SmallVec::new(),
            generation: 0,
        }];
        for source in &trigger.sources {
            let mut extended = Vec::new();
            for partial in &matches {
                self.extend(index, source, partial, limit, &mut extended);
                if extended.len() > 8 * MAX_MATCHES {
                    break;
                }
            }
            if extended.len() > MAX_MATCHES {
                extended.sort_by_key(|found| found.generation);
                extended.truncate(MAX_MATCHES);
            }
            matches = extended;
        }
        let unfilled = matches
            .iter_mut()
            .flat_map(|found| &mut found.values)
            .filter(|value| **value == UNFILLED);
        unfilled.for_each(|value| *value = Term::FALSE);
        matches
    }

    fn extend(
        &mut self,
        index: &mut Index,
        source: &Source,
        partial: &Match,
        limit: Generation,
        out: &mut Vec<Match>,
    ) {
        let (pattern, candidates): (_, Vec<(Term, Generation)>) = match source {
            Source::Match(pattern, truth) => {
                let Pattern::Node(head, children) = pattern else { return };
                let first = children.first().and_then(|first| self.node_of(first, &partial.values));
                let nodes = match first {
                    Some(first) => index
                        .by_first_child
                        .get(&(self.egraph.root(first), *head))
                        .map(SmallVec::as_slice),
                    None => index.by_head.get(head).map(Vec::as_slice),
                };
                for &node in nodes
                    .unwrap_or_default()
                    .iter()
                    .take_while(|&&node| self.generation(node) <= limit)
                    .collect::<Vec<_>>()
                {
                    if truth
                        .is_none_or(|truth| self.egraph.compare(node, Term::TRUE) != Some(!truth))
                    {
                        let mut found = partial.with(Some(node), self.generation(node));
                        let mut pairs = children
                            .iter()
                            .zip(self.egraph.shape(node).children.iter().copied())
                            .collect();
                        self.unify(index, &mut pairs, &mut found, out);
                    }
                }
                return;
            }
            Source::Member(element, pattern, set) => {
                let set = self.node_of(pattern, &partial.values).unwrap_or_else(|| {
                    self.shapes.fill(&mut self.kernel.sequent.terms, *set, &partial.values)
                });
                (element, self.members(index, set).to_vec())
            }
            &Source::Value(hole, term) => {
                let value = self.shapes.fill(&mut self.kernel.sequent.terms, term, &partial.values);
                (&Pattern::Hole(hole), vec![(value, 0)])
            }
            &Source::Any(hole) => {
                let mut seen = FxHashSet::default();
                let values = index.terms.iter().filter(|&&term| {
                    !self.terms().op(term).is_boolean() && seen.insert(self.egraph.root(term))
                });
                let ranked = values
                    .enumerate()
                    .map(|(rank, &term)| (term, self.generation(term) + rank as Generation / 16));
                (&Pattern::Hole(hole), ranked.chain([(Term::TRUE, 1), (Term::FALSE, 1)]).collect())
            }
        };
        for (term, generation) in candidates.into_iter().filter(|candidate| candidate.1 <= limit) {
            let cause = Some(term).filter(|term| self.active_terms.get(term.index()));
            self.unify(
                index,
                &mut vec![(pattern, term)],
                &mut partial.with(cause, generation),
                out,
            );
        }
    }

    /// Adds to `out` each way to match every pair.
    fn unify(
        &mut self,
        index: &Index,
        pairs: &mut Vec<(&Pattern, Term)>,
        found: &mut Match,
        out: &mut Vec<Match>,
    ) {
        self.work += 1;
        let Some((pattern, term)) = pairs.pop() else {
            out.push(found.clone());
            return;
        };
        let is_node = self.egraph.contains(term);
        match pattern {
            &Pattern::Hole(hole) if found.values[hole] == UNFILLED => {
                found.values[hole] = term;
                self.unify(index, pairs, found, out);
                found.values[hole] = UNFILLED;
            }
            Pattern::Hole(_) | Pattern::Ground(_) => {
                if is_node
                    && self
                        .node_of(pattern, &found.values)
                        .is_some_and(|node| self.egraph.same(node, term))
                {
                    self.unify(index, pairs, found, out);
                }
            }
            Pattern::Node(head, children) if is_node => {
                let (before, length) = (out.len(), pairs.len());
                let indexed =
                    index.by_class.get(&(self.egraph.root(term), *head)).map(SmallVec::as_slice);
                let itself = [term];
                let own = (self.egraph.shape(term).head == *head).then_some(&itself[..]);
                for &node in indexed.or(own).unwrap_or_default() {
                    let theirs = &self.egraph.shape(node).children;
                    if theirs.len() == children.len() {
                        pairs.extend(children.iter().zip(theirs.iter().copied()));
                        self.unify(index, pairs, found, out);
                        pairs.truncate(length);
                    }
                }
                if out.len() == before
                    && let Some((inner, value)) = self.undo_offset(*head, children, term, found)
                {
                    let mut shifted = found.with(None, found.generation + 2);
                    pairs.push((inner, value));
                    self.unify(index, pairs, &mut shifted, out);
                    pairs.truncate(length);
                }
            }
            Pattern::Node(..) => {}
        }
        pairs.push((pattern, term));
    }

    /// To match `hole + c` or `hole - c` with `term`: the hole, and its value.
    fn undo_offset<'a>(
        &mut self,
        head: Head,
        children: &'a [Pattern],
        term: Term,
        found: &Match,
    ) -> Option<(&'a Pattern, Term)> {
        let is_open = |pattern: &Pattern| matches!(pattern, Pattern::Hole(hole) if found.values[*hole] == UNFILLED);
        let (inverse, open, offset) = match (head, children) {
            (Head::Plain(Op::Add), [open, offset] | [offset, open]) if is_open(open) => {
                (Op::Subtract, open, offset)
            }
            (Head::Plain(Op::Subtract), [open, offset]) if is_open(open) => (Op::Add, open, offset),
            _ => return None,
        };
        let offset = match *offset {
            Pattern::Ground(offset) => offset,
            _ => self.node_of(offset, &found.values)?,
        };
        let terms = self.kernel.terms();
        let value = match (terms.integer(term), terms.integer(offset)) {
            (Some(a), Some(b)) => terms.numeral(if inverse == Op::Add { a + b } else { a - b }),
            _ => terms.binary(inverse, term, offset),
        };
        Some((open, value))
    }

    /// The node that `pattern` is congruent to, once filled.
    fn node_of(&self, pattern: &Pattern, values: &[Term]) -> Option<Term> {
        match pattern {
            Pattern::Hole(hole) => Some(values[*hole]).filter(|&value| self.egraph.contains(value)),
            Pattern::Ground(term) => Some(*term).filter(|&term| self.egraph.contains(term)),
            Pattern::Node(head, children) => {
                let children = children.iter().map(|child| self.node_of(child, values));
                self.egraph.find(*head, &children.collect::<Option<Arguments>>()?)
            }
        }
    }

    /// What the e-graph says of the formula `pattern`, once filled.
    pub(super) fn truth(&self, pattern: &Pattern, values: &[Term]) -> Option<bool> {
        let any = |parts: &mut dyn Iterator<Item = Option<bool>>| {
            let mut any = Some(false);
            for part in parts {
                if part == Some(true) {
                    return part;
                }
                any = any.and(part);
            }
            any
        };
        let negated = |part: &Pattern| self.truth(part, values).map(|truth| !truth);
        match pattern {
            Pattern::Node(Head::Plain(Op::Not), parts) => negated(&parts[0]),
            Pattern::Node(Head::Plain(Op::Or), parts) => {
                any(&mut parts.iter().map(|part| self.truth(part, values)))
            }
            Pattern::Node(Head::Plain(Op::And), parts) => {
                any(&mut parts.iter().map(negated)).map(|truth| !truth)
            }
            Pattern::Node(Head::Plain(Op::Implies), parts) => {
                any(&mut [negated(&parts[0]), self.truth(&parts[1], values)].into_iter())
            }
            Pattern::Node(Head::Plain(Op::Equal), sides) => self
                .egraph
                .compare(self.node_of(&sides[0], values)?, self.node_of(&sides[1], values)?),
            _ => self.egraph.compare(self.node_of(pattern, values)?, Term::TRUE),
        }
    }
}

impl Match {
    fn with(&self, cause: Option<Term>, generation: Generation) -> Self {
        let causes = self.causes.iter().copied().chain(cause).collect();
        Self { values: self.values.clone(), causes, generation: self.generation.max(generation) }
    }
}
