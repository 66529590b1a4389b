//! Trusted. Where version 1 of the translation settles what TLA+ leaves open.
//!
//! For `<<a, b>> \in S`, its `{e : ...}` drops the elements that are no pairs, and its functions
//! give `a` and `b` one value there. That is right if `S` holds only pairs, so a sequent of that
//! version is accepted only where this is plain.

use rustc_hash::{FxHashMap, FxHashSet};

use kernel::{Modality, Op, Term, Terms};

/// Whether the sequent binds a tuple of names over a set that may hold something else.
pub(super) fn may_misfit(
    terms: &Terms,
    hypotheses: &[(Term, Modality)],
    goal: Term,
    is_unfolded: &dyn Fn(u32) -> bool,
) -> bool {
    let mut search = Search { terms, is_unfolded, subsets: Vec::new(), seen: Default::default() };
    let mut noted = FxHashSet::default();
    hypotheses.iter().for_each(|&(formula, _)| search.note_subsets(formula, &mut noted));
    let formulas = hypotheses.iter().map(|&(formula, holds)| (formula, holds == Modality::Now));
    formulas.chain([(goal, true)]).any(|(formula, now)| search.misfits(formula, now))
}

type Tried = FxHashMap<Term, bool>;

struct Search<'a> {
    terms: &'a Terms,
    is_unfolded: &'a dyn Fn(u32) -> bool,
    /// The hypotheses say that the first is a subset of the second, at the first instant.
    subsets: Vec<(Term, Term)>,
    seen: FxHashSet<(Term, bool)>,
}

impl Search<'_> {
    fn body(&self, term: Term) -> Option<Term> {
        let Op::Name { index, primed: false } = self.terms.op(term) else { return None };
        self.terms.names[index as usize].body.map(|body| self.terms.open(body).1)
    }

    fn note_subsets(&mut self, formula: Term, noted: &mut FxHashSet<Term>) {
        let terms = self.terms;
        if !noted.insert(formula) {
            return;
        }
        match (terms.op(formula), terms.arguments(formula)) {
            (Op::And, parts) => parts.iter().for_each(|&part| self.note_subsets(part, noted)),
            (Op::Subseteq, &[part, whole]) => self.subsets.push((part, whole)),
            (Op::In, &[part, all]) if terms.op(all) == Op::PowerSet => {
                self.subsets.push((part, terms.arguments(all)[0]));
            }
            (_, []) => self.body(formula).into_iter().for_each(|b| self.note_subsets(b, noted)),
            _ => {}
        }
    }

    /// `now` tells that `term` is read at the first instant only.
    fn misfits(&mut self, term: Term, now: bool) -> bool {
        if !self.seen.insert((term, now)) {
            return false;
        }
        let (op, operands) = self.terms.parts(term);
        let unfolded = matches!(op, Op::Name { index, .. } if (self.is_unfolded)(index));
        let mut parts = operands.into_iter().chain(self.body(term).filter(|_| unfolded));
        let fits = |(set, length)| self.fits(set, length, now, &mut Tried::default());
        !self.patterns(term).into_iter().all(fits)
            || parts.any(|part| self.misfits(part, now && !op.is_modal()))
    }

    /// Each set that this binder reads as tuples, with their length.
    fn patterns(&self, term: Term) -> Vec<(Term, usize)> {
        let terms = self.terms;
        let filtered = |&set: &Term| match (terms.op(set), terms.arguments(set)) {
            (Op::Filter, &[all, test]) => Some((all, self.tuple_test(terms.open(test).1)?.1)),
            _ => None,
        };
        match (terms.op(term), terms.arguments(term)) {
            (Op::Image, sets) => sets.iter().filter_map(filtered).collect(),
            (Op::Function, &[domain, body]) => self.guarded(domain, terms.open(body).1),
            _ => Vec::new(),
        }
    }

    /// The patterns of a function, from each `IF` in its body that tests its argument.
    fn guarded(&self, domain: Term, body: Term) -> Vec<(Term, usize)> {
        let terms = self.terms;
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(body, 0)];
        while let Some((term, depth)) = pending.pop() {
            if terms.free(term) <= depth || !seen.insert((term, depth)) {
                continue;
            }
            let (op, operands) = terms.parts(term);
            let is_argument = |t| matches!(terms.op(t), Op::Bound { index, .. } if index == depth);
            if op == Op::If
                && let Some((whole, length)) = self.tuple_test(operands[0])
            {
                if is_argument(whole) {
                    found.push((domain, length));
                } else if let Some((tuple, key)) = self.component(whole)
                    && is_argument(tuple)
                    && terms.op(domain) == Op::Product
                {
                    found.extend(terms.arguments(domain).get(key - 1).map(|&set| (set, length)));
                }
            }
            pending.extend(operands.iter().map(|&o| (o, depth + u32::from(op == Op::Lambda))));
        }
        found
    }

    /// The `z` and the `n` of `z = <<z[1], ..., z[n]>>`.
    fn tuple_test(&self, formula: Term) -> Option<(Term, usize)> {
        let terms = self.terms;
        let (Op::Equal, &[whole, tuple]) = (terms.op(formula), terms.arguments(formula)) else {
            return None;
        };
        let parts = terms.arguments(tuple);
        let in_order = parts.iter().zip(1..).all(|(&p, k)| self.component(p) == Some((whole, k)));
        (terms.op(tuple) == Op::Tuple && !parts.is_empty() && in_order)
            .then_some((whole, parts.len()))
    }

    /// The `z` and the positive `k` of `z[k]`.
    fn component(&self, term: Term) -> Option<(Term, usize)> {
        let terms = self.terms;
        let (Op::Application, &[whole, key]) = (terms.op(term), terms.arguments(term)) else {
            return None;
        };
        Some((whole, usize::try_from(terms.integer(key)?).ok().filter(|&key| key > 0)?))
    }

    /// Whether `set` plainly holds only tuples of that length.
    fn fits(&self, set: Term, length: usize, now: bool, tried: &mut Tried) -> bool {
        let terms = self.terms;
        if let Some(&known) = tried.get(&set) {
            return known;
        }
        // The hypotheses may go round in a circle.
        tried.insert(set, false);
        let is_tuple = |&t: &Term| terms.op(t) == Op::Tuple && terms.arguments(t).len() == length;
        let mut fits = |set| self.fits(set, length, now, tried);
        let by_shape = match (terms.op(set), terms.arguments(set)) {
            (Op::Product, factors) => factors.len() == length,
            (Op::Enumeration, elements) => elements.iter().all(is_tuple),
            (Op::Image, [.., body]) => is_tuple(&terms.open(*body).1),
            (Op::Filter | Op::SetMinus, &[all, _]) => fits(all),
            (Op::Cap, &[left, right]) => fits(left) || fits(right),
            (Op::Cup, &[left, right]) => fits(left) && fits(right),
            _ => self.body(set).is_some_and(&mut fits),
        };
        let mut bounds = self.subsets.iter().filter(|bound| bound.0 == set);
        let holds = by_shape || ((now || terms.is_constant(set)) && bounds.any(|b| fits(b.1)));
        tried.insert(set, holds);
        holds
    }
}
