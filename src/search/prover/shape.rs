//! Untrusted. Closed terms seen as a head over closed children, and terms with holes.
//!
//! The head of a binder is its skeleton: the term with its largest closed subterms cut out. So
//! first-order congruence and matching reach inside quantifiers. Under a modality, only constants
//! are cut out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::tuning::cap;
use kernel::{Arguments, Op, Term, Terms};

pub(super) const MAX_HOLES: u32 = 32;

/// A set of holes.
pub(super) type Holes = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Plain(Op),
    Skeleton(Term),
}

#[derive(Clone, Debug)]
pub(super) struct Shape {
    pub(super) head: Head,
    pub(super) children: Arguments,
}

#[derive(Default)]
pub(super) struct Shapes {
    skeletons: FxHashMap<Term, Shape>,
    holes: Vec<Holes>,
    /// `CHOOSE` terms that only name a witness. Nothing is gained by looking inside them.
    pub(super) witnesses: FxHashSet<Term>,
    /// That of reading formulas: cutting skeletons, finding holes and choosing triggers.
    pub(super) work: u64,
}

pub(super) fn hole(terms: &mut Terms, index: u32) -> Term {
    terms.node(Op::Fresh(index), &[])
}

pub(super) fn as_hole(terms: &Terms, term: Term) -> Option<usize> {
    match terms.op(term) {
        Op::Fresh(index) if index < MAX_HOLES && terms.arguments(term).is_empty() => {
            Some(index as usize)
        }
        _ => None,
    }
}

pub(super) fn has_skeleton(terms: &Terms, term: Term) -> bool {
    terms.op(term).is_modal() || terms.arguments(term).iter().any(|&a| terms.op(a) == Op::Lambda)
}

impl Shapes {
    pub(super) fn shape(&mut self, terms: &mut Terms, term: Term) -> Shape {
        if !has_skeleton(terms, term) {
            let (op, children) = terms.parts(term);
            return Shape { head: Head::Plain(op), children };
        }
        if let Some(shape) = self.skeletons.get(&term) {
            return shape.clone();
        }
        let mut children = Arguments::new();
        let skeleton = match self.witnesses.contains(&term) || terms.op(term) == Op::Now {
            true => term,
            false => {
                let mut fuel = cap::TREE;
                let skeleton = cut(terms, term, false, &mut children, &mut fuel);
                self.work += u64::from(cap::TREE - fuel);
                skeleton.unwrap_or_else(|| {
                    children.clear();
                    term
                })
            }
        };
        let shape = Shape { head: Head::Skeleton(skeleton), children };
        self.skeletons.insert(term, shape.clone());
        shape
    }

    pub(super) fn holes(&mut self, terms: &Terms, term: Term) -> Holes {
        for index in self.holes.len()..=term.index() {
            let new = Term(index as u32);
            let own = match terms.op(new) {
                Op::Fresh(index) if index < MAX_HOLES => 1 << index,
                _ => 0,
            };
            self.holes
                .push(terms.arguments(new).iter().fold(own, |all, a| all | self.holes[a.index()]));
        }
        self.holes[term.index()]
    }

    /// `term` with `values[k]` in hole `k`.
    pub(super) fn fill(&mut self, terms: &mut Terms, term: Term, values: &[Term]) -> Term {
        self.fill_shared(terms, term, values, &mut FxHashMap::default())
    }

    fn fill_shared(
        &mut self,
        terms: &mut Terms,
        term: Term,
        values: &[Term],
        memo: &mut FxHashMap<Term, Term>,
    ) -> Term {
        if self.holes(terms, term) == 0 {
            return term;
        }
        if let Some(index) = as_hole(terms, term) {
            return values[index];
        }
        if let Some(&done) = memo.get(&term) {
            return done;
        }
        let (op, mut arguments) = terms.parts(term);
        for argument in &mut arguments {
            *argument = self.fill_shared(terms, *argument, values, memo);
        }
        let filled = terms.node(op, &arguments);
        memo.insert(term, filled);
        filled
    }

    /// Whether the parts of `term` that have holes are few, even when counted with repetition.
    pub(super) fn is_small(&mut self, terms: &Terms, term: Term) -> bool {
        let mut pending = vec![term];
        (0..cap::TREE).any(|_| {
            let Some(next) = pending.pop() else { return true };
            pending
                .extend(terms.arguments(next).iter().filter(|&&part| self.holes(terms, part) != 0));
            false
        })
    }

    /// The subterms that have holes, parents first.
    pub(super) fn with_holes(
        &mut self,
        terms: &Terms,
        roots: impl IntoIterator<Item = Term>,
    ) -> Vec<Term> {
        let found = subterms_where(terms, roots, |term| self.holes(terms, term) != 0);
        self.work += found.len() as u64;
        found
    }

    /// The holes of `term` that stand under a modality.
    pub(super) fn modal_holes(&mut self, terms: &Terms, term: Term) -> Holes {
        let mut modal = 0;
        for subterm in self.with_holes(terms, [term]) {
            if terms.op(subterm).is_modal() {
                modal |= self.holes(terms, subterm);
            }
        }
        modal
    }
}

/// `None` if the term, read as a tree, is larger than `fuel`.
fn cut(
    terms: &mut Terms,
    term: Term,
    modal: bool,
    children: &mut Arguments,
    fuel: &mut u32,
) -> Option<Term> {
    *fuel = fuel.checked_sub(1)?;
    let (op, mut arguments) = terms.parts(term);
    let modal = modal || op.is_modal();
    for argument in &mut arguments {
        let is_value = terms.is_closed(*argument) && terms.op(*argument) != Op::Lambda;
        *argument = if is_value && (!modal || terms.is_constant(*argument)) {
            children.push(*argument);
            terms.node(Op::Fresh(u32::MAX), &[])
        } else {
            cut(terms, *argument, modal, children, fuel)?
        };
    }
    Some(terms.node(op, &arguments))
}

/// Each subterm of the roots once, parents first.
pub fn subterms(terms: &Terms, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
    subterms_where(terms, roots, |_| true)
}

/// Those that pass `test`, and lie under none that fails it.
pub fn subterms_where(
    terms: &Terms,
    roots: impl IntoIterator<Item = Term>,
    mut test: impl FnMut(Term) -> bool,
) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    let mut is_new = |term: &Term| test(*term) && seen.insert(*term);
    let mut found: Vec<Term> = roots.into_iter().filter(&mut is_new).collect();
    let mut next = 0;
    while let Some(&term) = found.get(next) {
        found.extend(terms.arguments(term).iter().copied().filter(&mut is_new));
        next += 1;
    }
    found
}

pub(super) fn is_connective(op: Op) -> bool {
    matches!(op, Op::Not | Op::And | Op::Or | Op::Implies | Op::Equivalent)
}

pub(super) fn is_arithmetic(op: Op) -> bool {
    matches!(op, Op::Numeral(_) | Op::Add | Op::Subtract | Op::Negate | Op::Multiply)
}

pub(super) fn builds_set(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Cup | Cap | SetMinus | PowerSet | BigUnion | Enumeration | Filter | Image | Product
    ) || matches!(op, FunctionSet | RecordSet | Strings | Int | Nat | Interval | Seq)
}

pub(super) fn builds_function(op: Op) -> bool {
    matches!(op, Op::Function | Op::Except | Op::Tuple | Op::Record)
}
