//! Untrusted. Matching triggers against the active terms, up to equality.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::context::Context;
use super::members::Members;
use super::pool::Generation;
use super::products;
use super::shape::Head;
use super::statistics::{Count, Technique};
use super::trigger::{Pattern, Source, Trigger};
use super::tuning::{cap, cost, work};
use kernel::{Arguments, Op, Term};

const UNFILLED: Term = Term(u32::MAX);

/// The active terms of a branch, one for each congruence class, for the length of a round.
#[derive(Default)]
pub(super) struct Index {
    terms: Vec<Term>,
    by_head: FxHashMap<Head, Vec<Term>>,
    by_class: FxHashMap<(Term, Head), SmallVec<[Term; 2]>>,
    by_first_child: FxHashMap<(Term, Head), SmallVec<[Term; 2]>>,
}

#[derive(Clone)]
pub(super) struct Match {
    pub(super) values: Arguments,
    /// The terms that the trigger matched.
    pub(super) causes: SmallVec<[Term; 2]>,
    pub(super) generation: Generation,
}

impl Index {
    pub(super) fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub(super) fn with(&self, op: Op) -> &[Term] {
        self.by_head.get(&Head::Plain(op)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn of(cx: &mut Context) -> Self {
        let (mut index, mut seen) = (Self::default(), FxHashSet::default());
        let mut terms = cx.branch.terms().to_vec();
        terms.sort_by_key(|&term| cx.generation(term));
        cx.meter.charge(Technique::Matching, work::INDEXED_TERM * terms.len() as u64);
        for term in terms {
            let shape = cx.egraph.shape(term);
            if seen.insert(cx.egraph.find(shape.head, &shape.children).unwrap_or(term)) {
                index.terms.push(term);
                if let Some(&first) = shape.children.first() {
                    index.by_head.entry(shape.head).or_default().push(term);
                    index
                        .by_class
                        .entry((cx.egraph.root(term), shape.head))
                        .or_default()
                        .push(term);
                    index
                        .by_first_child
                        .entry((cx.egraph.root(first), shape.head))
                        .or_default()
                        .push(term);
                }
            }
        }
        index
    }

    /// The matches of `trigger` that are no later than `limit`. Holes that it leaves get `FALSE`.
    pub(super) fn matches(
        &self,
        cx: &mut Context,
        members: &mut Members,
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
                self.extend(cx, members, source, partial, limit, &mut extended);
                if extended.len() > cap::MATCH_SURPLUS * cap::MATCHES || cx.is_spent() {
                    break;
                }
            }
            if extended.len() > cap::MATCHES {
                extended.sort_by_key(|found| found.generation);
                extended.truncate(cap::MATCHES);
            }
            matches = extended;
        }
        let unfilled = matches
            .iter_mut()
            .flat_map(|found| &mut found.values)
            .filter(|value| **value == UNFILLED);
        unfilled.for_each(|value| *value = Term::FALSE);
        cx.meter.count(Count::Matches, matches.len() as u64);
        matches
    }

    fn extend(
        &self,
        cx: &mut Context,
        members: &mut Members,
        source: &Source,
        partial: &Match,
        limit: Generation,
        out: &mut Vec<Match>,
    ) {
        let (pattern, candidates): (_, Vec<(Term, Generation)>) = match source {
            Source::Match(pattern, truth) => {
                let Pattern::Node(head, children) = pattern else { return };
                let first = children.first().and_then(|first| node_of(cx, first, &partial.values));
                let nodes = match first {
                    Some(first) => self
                        .by_first_child
                        .get(&(cx.egraph.root(first), *head))
                        .map(SmallVec::as_slice),
                    None => self.by_head.get(head).map(Vec::as_slice),
                };
                for &node in nodes
                    .unwrap_or_default()
                    .iter()
                    .take_while(|&&node| cx.generation(node) <= limit)
                    .collect::<Vec<_>>()
                {
                    // Tuples and enumerations share a head whatever their length.
                    if cx.egraph.shape(node).children.len() == children.len()
                        && truth
                            .is_none_or(|truth| cx.egraph.compare(node, Term::TRUE) != Some(!truth))
                    {
                        let mut found = partial.with(Some(node), cx.generation(node));
                        let mut pairs = children
                            .iter()
                            .zip(cx.egraph.shape(node).children.iter().copied())
                            .collect();
                        self.unify(cx, &mut pairs, &mut found, out);
                    }
                }
                return;
            }
            Source::Member(element, pattern, set) => {
                let set = node_of(cx, pattern, &partial.values)
                    .unwrap_or_else(|| cx.pool.fill(*set, &partial.values));
                (element, members.of(cx, set).to_vec())
            }
            &Source::Value(hole, term) => {
                let value = cx.pool.fill(term, &partial.values);
                (&Pattern::Hole(hole), vec![(value, 0)])
            }
            &Source::Cofactor(hole, divisor) => {
                let divisor = cx.pool.fill(divisor, &partial.values);
                (&Pattern::Hole(hole), products::cofactors(cx, self, divisor))
            }
            &Source::Any(hole) => {
                let mut seen = FxHashSet::default();
                let values = self.terms.iter().filter(|&&term| {
                    !cx.terms().op(term).is_boolean() && seen.insert(cx.egraph.root(term))
                });
                let ranked = values.enumerate().map(|(rank, &term)| {
                    (term, cx.generation(term) + rank as Generation / cost::VALUES_PER_GENERATION)
                });
                (
                    &Pattern::Hole(hole),
                    ranked
                        .chain([(Term::TRUE, cost::TRUTH_VALUE), (Term::FALSE, cost::TRUTH_VALUE)])
                        .collect(),
                )
            }
        };
        for (term, generation) in candidates.into_iter().filter(|candidate| candidate.1 <= limit) {
            let cause = Some(term).filter(|&term| cx.branch.has_term(term));
            self.unify(cx, &mut vec![(pattern, term)], &mut partial.with(cause, generation), out);
        }
    }

    /// Adds to `out` each way to match every pair.
    fn unify(
        &self,
        cx: &mut Context,
        pairs: &mut Vec<(&Pattern, Term)>,
        found: &mut Match,
        out: &mut Vec<Match>,
    ) {
        cx.meter.charge(Technique::Matching, 1);
        if cx.meter.total() > cx.strategy.budget {
            return;
        }
        let Some((pattern, term)) = pairs.pop() else {
            out.push(found.clone());
            return;
        };
        let is_node = cx.egraph.contains(term);
        match pattern {
            &Pattern::Hole(hole) if found.values[hole] == UNFILLED => {
                found.values[hole] = term;
                self.unify(cx, pairs, found, out);
                found.values[hole] = UNFILLED;
            }
            Pattern::Hole(_) | Pattern::Ground(_) => {
                if is_node
                    && node_of(cx, pattern, &found.values)
                        .is_some_and(|node| cx.egraph.same(node, term))
                {
                    self.unify(cx, pairs, found, out);
                }
            }
            Pattern::Node(head, children) if is_node => {
                let (before, length) = (out.len(), pairs.len());
                let indexed =
                    self.by_class.get(&(cx.egraph.root(term), *head)).map(SmallVec::as_slice);
                let itself = [term];
                let own = (cx.egraph.shape(term).head == *head).then_some(&itself[..]);
                for &node in indexed.or(own).unwrap_or_default() {
                    let theirs = &cx.egraph.shape(node).children;
                    if theirs.len() == children.len() {
                        pairs.extend(children.iter().zip(theirs.iter().copied()));
                        self.unify(cx, pairs, found, out);
                        pairs.truncate(length);
                    }
                }
                if out.len() == before
                    && let Some((inner, value)) = undo_offset(cx, *head, children, term, found)
                {
                    let mut shifted = found.with(None, found.generation + cost::OFFSET);
                    pairs.push((inner, value));
                    self.unify(cx, pairs, &mut shifted, out);
                    pairs.truncate(length);
                }
            }
            Pattern::Node(..) => {}
        }
        pairs.push((pattern, term));
    }
}

/// To match `hole + c` or `hole - c` with `term`: the hole, and its value.
fn undo_offset<'a>(
    cx: &mut Context,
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
        _ => node_of(cx, offset, &found.values)?,
    };
    let terms = cx.pool.terms_mut();
    let value = match (terms.integer(term), terms.integer(offset)) {
        (Some(a), Some(b)) => terms.numeral(if inverse == Op::Add { a + b } else { a - b }),
        _ => terms.binary(inverse, term, offset),
    };
    Some((open, value))
}

/// The node that `pattern` is congruent to, once filled.
fn node_of(cx: &Context, pattern: &Pattern, values: &[Term]) -> Option<Term> {
    match pattern {
        Pattern::Hole(hole) => Some(values[*hole]).filter(|&value| cx.egraph.contains(value)),
        Pattern::Ground(term) => Some(*term).filter(|&term| cx.egraph.contains(term)),
        Pattern::Node(head, children) => {
            let children = children.iter().map(|child| node_of(cx, child, values));
            cx.egraph.find(*head, &children.collect::<Option<Arguments>>()?)
        }
    }
}

/// What the e-graph says of the formula `pattern`, once filled.
pub(super) fn truth(cx: &Context, pattern: &Pattern, values: &[Term]) -> Option<bool> {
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
    let negated = |part: &Pattern| truth(cx, part, values).map(|truth| !truth);
    match pattern {
        Pattern::Node(Head::Plain(Op::Not), parts) => negated(&parts[0]),
        Pattern::Node(Head::Plain(Op::Or), parts) => {
            any(&mut parts.iter().map(|part| truth(cx, part, values)))
        }
        Pattern::Node(Head::Plain(Op::And), parts) => {
            any(&mut parts.iter().map(negated)).map(|truth| !truth)
        }
        Pattern::Node(Head::Plain(Op::Implies), parts) => {
            any(&mut [negated(&parts[0]), truth(cx, &parts[1], values)].into_iter())
        }
        Pattern::Node(Head::Plain(Op::Equal), sides) => {
            cx.egraph.compare(node_of(cx, &sides[0], values)?, node_of(cx, &sides[1], values)?)
        }
        _ => cx.egraph.compare(node_of(cx, pattern, values)?, Term::TRUE),
    }
}

impl Match {
    fn with(&self, cause: Option<Term>, generation: Generation) -> Self {
        let causes = self.causes.iter().copied().chain(cause).collect();
        Self { values: self.values.clone(), causes, generation: self.generation.max(generation) }
    }
}
