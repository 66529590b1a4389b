//! Untrusted. Gives a name to a part that a term surely needs, and mentions more than once.
//!
//! Inlining loses an operator's arguments. This finds them again, so that each is evaluated once, and
//! so that the rest is cached by their values, which recur far more often than what they were
//! computed from.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::term::{Op, Term};

/// Cheaper parts are not worth a slot, and cheaper wholes not worth the search.
const LEAST_PART: u32 = 10;
const LEAST_WHOLE: u32 = 40;
const MOST_CANDIDATES: usize = 24;

impl Compiler<'_> {
    pub(super) fn hoist(&mut self, term: Term) -> Option<Term> {
        let node = &self.terms[term];
        if node.cost < LEAST_WHOLE
            || node.operands.len() < 2
            || node.traits.effect
            || !self.may_grow()
        {
            return None;
        }
        let part = self.needs(term).iter().copied().find(|&part| {
            let (mut known, operands) = (FxHashMap::default(), self.open_operands(term, part));
            operands.filter(|&operand| self.mentions(operand, part, &mut known)).nth(1).is_some()
        })?;
        let slot = self.fresh();
        let name = self.slot(slot);
        let body = self.replace(term, part, &mut FxHashMap::from_iter([(part, name)]));
        Some(self.terms.raw(Op::Bind(slot), &[part, body]))
    }

    /// The shared parts that are evaluated whenever the term is, largest first.
    fn needs(&mut self, term: Term) -> Rc<[Term]> {
        if let Some(known) = self.needs.get(&term) {
            return known.clone();
        }
        let (op, operands) = (self.terms[term].op, self.terms[term].operands.clone());
        let evaluated = match op {
            Op::Primed | Op::Enabled | Op::Compose | Op::Moves { .. } | Op::Call(_) => 0,
            Op::And | Op::Or | Op::If | Op::In | Op::Subseteq | Op::Loop(..) | Op::Sort(..) => 1,
            Op::Except(_) | Op::Fold { .. } => 2,
            _ => operands.len(),
        };
        let mut needs: Vec<_> =
            operands[..evaluated].iter().flat_map(|&part| self.with_needs(part)).collect();
        if op == Op::If {
            let [yes, no] = [operands[1], operands[2]];
            let fails = |branch: Term| matches!(self.terms[branch].op, Op::Fault | Op::Alarm);
            let [yes, no] = if fails(no) { [yes, yes] } else { [yes, no] }
                .map(|branch| self.with_needs(branch));
            needs.extend(yes.into_iter().filter(|part| no.contains(part)));
        }
        if let Op::Bind(slot) = op {
            needs.retain(|&part| !self.terms.reads_slot(part, |read| read == slot));
        }
        needs.sort_unstable_by_key(|&part| std::cmp::Reverse((self.terms[part].size, part)));
        needs.dedup();
        needs.truncate(MOST_CANDIDATES);
        self.needs.entry(term).or_insert(needs.into()).clone()
    }

    fn with_needs(&mut self, term: Term) -> Vec<Term> {
        let node = &self.terms[term];
        if node.cost < LEAST_PART || node.root.is_some() || node.reads.is_empty() {
            return Vec::new();
        }
        let is_candidate = node.uses > 1 && !self.has_shape(term);
        self.needs(term).iter().copied().chain(is_candidate.then_some(term)).collect()
    }

    /// Whether `part` means in this operand of the term what it means outside.
    fn is_open(&self, term: Term, operand: usize, part: Term) -> bool {
        let op = self.terms[term].op;
        let is_rebound = |slot| op.binds(operand).contains(&Some(slot));
        !matches!(op, Op::Primed | Op::Enabled | Op::Compose)
            && (op.binds(operand)[0].is_none() || !self.terms.reads_slot(part, is_rebound))
    }

    fn open_operands(&self, term: Term, part: Term) -> impl Iterator<Item = Term> {
        let operands = self.terms[term].operands.iter().enumerate();
        operands
            .filter(move |&(index, _)| self.is_open(term, index, part))
            .map(|(_, &operand)| operand)
    }

    fn mentions(&self, term: Term, part: Term, known: &mut FxHashMap<Term, bool>) -> bool {
        // A term is numbered after its parts.
        if term <= part {
            return term == part;
        }
        known.get(&term).copied().unwrap_or_else(|| {
            let found =
                self.open_operands(term, part).any(|operand| self.mentions(operand, part, known));
            *known.entry(term).or_insert(found)
        })
    }

    fn replace(&mut self, term: Term, part: Term, done: &mut FxHashMap<Term, Term>) -> Term {
        if let Some(result) = done.get(&term).copied().or((term < part).then_some(term)) {
            return result;
        }
        let mut operands = self.terms[term].operands.to_vec();
        for (index, operand) in operands.iter_mut().enumerate() {
            if self.is_open(term, index, part) {
                *operand = self.replace(*operand, part, done);
            }
        }
        let result = self.terms.raw(self.terms[term].op, &operands);
        *done.entry(term).or_insert(result)
    }
}
