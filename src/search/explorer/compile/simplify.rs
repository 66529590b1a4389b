//! Untrusted. Makes terms, simplified: constants are folded, and primes are pushed down to the
//! variables.

use rustc_hash::FxHashMap;

use super::Compiler;
use super::term::{Loop, Op, Slot, Term};
use crate::store::{Tag, Val};

/// The elements that folding may visit: in a set that has a shape worth keeping, in one that a loop
/// ranges over, and in any other constant.
const SHAPE_FUEL: u64 = 64;
const DOMAIN_FUEL: u64 = 4096;
const FUEL: u64 = 50_000;
/// A longer conjunction is not merged into another, since definitions that repeat one another would
/// double it again and again. Likewise a disjunction.
const LONGEST_MERGED: usize = 1 << 10;

impl Compiler<'_> {
    pub(super) fn constant(&mut self, value: Val) -> Term {
        self.terms.raw(if value == Val::NONE { Op::Fault } else { Op::Const(value) }, &[])
    }

    pub(super) fn fault(&mut self) -> Term {
        self.constant(Val::NONE)
    }

    pub(super) fn slot(&mut self, slot: Slot) -> Term {
        self.terms.raw(Op::Slot(slot), &[])
    }

    pub(super) fn fresh(&mut self) -> Slot {
        self.machine.add_slot()
    }

    pub(super) fn over(
        &mut self,
        kind: Loop,
        set: Term,
        body: impl FnOnce(&mut Self, Term) -> Term,
    ) -> Term {
        let slot = self.fresh();
        let element = self.slot(slot);
        let body = body(self, element);
        self.make(Op::Loop(kind, slot), &[set, body])
    }

    pub(super) fn make(&mut self, op: Op, operands: &[Term]) -> Term {
        if let Some(simpler) = self.simplify(op, operands) {
            return simpler;
        }
        let term = self.terms.raw(op, operands);
        self.fold(term)
    }

    fn simplify(&mut self, op: Op, operands: &[Term]) -> Option<Term> {
        let shape = |term: Term| (self.terms[term].op, self.terms[term].operands.clone());
        if matches!(op, Op::And | Op::Or) {
            return self.junction(op, operands);
        }
        let first = shape(*operands.first()?);
        Some(match (op, operands, first.0, &*first.1) {
            (Op::Not | Op::If, _, Op::And, &[only]) => {
                self.make(op, &[&[only], &operands[1..]].concat())
            }
            (Op::Not, _, Op::Not, &[inner]) if !self.is_action(inner) => {
                self.make(Op::And, &[inner])
            }
            (Op::If, &[_, then, _], Op::Const(Val::TRUE), _) => then,
            (Op::If, &[_, _, otherwise], Op::Const(Val::FALSE), _) => otherwise,
            (Op::Build(domain), _, Op::Component { of, .. }, &[whole]) => {
                let is_part =
                    |(&part, index)| shape(part) == (Op::Component { index, of }, [whole].into());
                let is_same = operands.iter().zip(0..).all(is_part);
                (is_same && self.machine.indices(of as usize) == Ok(domain)).then_some(whole)?
            }
            (_, &[whole, ..], Op::Build(_), _) if self.terms[whole].traits.asserts => return None,
            (Op::Domain, _, Op::Build(domain), _) => self.constant(domain),
            (Op::Domain, _, Op::Loop(Loop::Function, _), &[domain, _]) => domain,
            (Op::Component { index, of }, _, Op::Build(domain), parts) => {
                (self.machine.indices(of as usize) == Ok(domain)).then(|| parts[index as usize])?
            }
            (Op::Apply, &[_, key], Op::Build(domain), parts) => {
                parts[self.machine.heap.position(domain, self.terms.constant(key)?)?]
            }
            (Op::Apply, &[_, key], Op::Loop(Loop::Function, slot), &[domain, body]) => {
                let inside = self.member(key, domain);
                let (result, outside) = (self.make(Op::Bind(slot), &[key, body]), self.fault());
                self.make(Op::If, &[inside, result, outside])
            }
            (Op::Bind(slot), &[_, body], Op::Const(value), _) if !self.is_captured(slot, body) => {
                self.substitute(body, slot, value)
            }
            (Op::Bind(slot), &[value, body], ..) => match (shape(body), self.slot_of_call(body)) {
                ((call, _), Some(argument)) if argument == slot => self.make(call, &[value]),
                _ => return None,
            },
            _ => return None,
        })
    }

    /// Whether the term is a call, inside bindings, of a procedure that reads the slot. Nothing can be
    /// substituted in a procedure.
    fn is_captured(&self, slot: Slot, term: Term) -> bool {
        match self.terms[term].op {
            Op::Bind(_) => self.is_captured(slot, self.terms[term].operands[1]),
            Op::Call(index) => self.captures(index, |read| read == slot),
            _ => false,
        }
    }

    /// The slot that is the only argument of a call, and that the procedure does not read itself.
    fn slot_of_call(&self, term: Term) -> Option<Slot> {
        let (Op::Call(index), &[argument]) = (self.terms[term].op, &*self.terms[term].operands)
        else {
            return None;
        };
        let Op::Slot(slot) = self.terms[argument].op else { return None };
        let body = self.terms.procedures[index as usize].body;
        body.is_none_or(|body| !self.terms.reads_slot(body, |read| read == slot)).then_some(slot)
    }

    fn junction(&mut self, op: Op, operands: &[Term]) -> Option<Term> {
        let neutral = Val::boolean(op == Op::And);
        let mut flat = Vec::new();
        for operand in operands.iter().map(|&operand| self.terms.as_test(operand)) {
            let parts = &self.terms[operand].operands;
            match self.terms[operand].op {
                Op::Const(value) if value == neutral => {}
                Op::Const(value) if value.tag() == Tag::Boolean => {
                    flat.push(operand);
                    break;
                }
                inner if inner == op && parts.len() <= LONGEST_MERGED => flat.extend(parts.iter()),
                _ => flat.push(operand),
            }
        }
        match flat[..] {
            [] => Some(self.constant(neutral)),
            [only] if self.terms[only].is_boolean => Some(only),
            // It must still fail if it is no Boolean.
            [only] => Some(self.terms.raw(Op::And, &[only])),
            _ => (flat != operands).then(|| self.make(op, &flat)),
        }
    }

    fn is_closed(&self, term: Term) -> bool {
        let node = &self.terms[term];
        node.reads.is_empty()
            && !node.traits.shadow
            && !node.traits.effect
            && !self.is_unsettled(term)
    }

    /// Whether it may call a procedure of which not everything is known yet.
    fn is_unsettled(&self, term: Term) -> bool {
        self.terms[term].traits.call && self.open_procedures > 0
    }

    pub(crate) fn is_action(&self, term: Term) -> bool {
        self.terms.reads_slot(term, |slot| self.terms.is_next(slot))
    }

    /// Whether it reads an argument that is passed by value, but has another in another state.
    pub(super) fn reads_flexible(&self, term: Term) -> bool {
        self.terms.reads_slot(term, |slot| self.flexible.contains(&slot))
    }

    /// A shadow does, though what it stands for may be a constant.
    pub(super) fn depends_on_state(&self, term: Term) -> bool {
        let varies = |slot| slot < 2 * self.terms.width || self.flexible.contains(&slot);
        self.terms.reads_slot(term, varies)
            || self.terms[term].traits.shadow
            || self.is_unsettled(term)
    }

    /// Whether it is a constant made from `Nat`, `Seq(S)` or the like.
    pub(super) fn is_infinite(&self, term: Term) -> bool {
        self.is_closed(term) && self.terms[term].has_infinite_part
    }

    fn fold(&mut self, term: Term) -> Term {
        let node = &self.terms[term];
        if !self.is_closed(term) || node.traits.heavy || matches!(node.op, Op::Named(_)) {
            return term;
        }
        if node.op.keeps_shape() && node.has_shape {
            return term;
        }
        let shape = node.op.is_shape();
        self.evaluate(term, if shape { SHAPE_FUEL } else { FUEL }).unwrap_or_else(|| {
            if !shape && self.machine.is_exhausted() {
                self.terms.mark_heavy(term);
            }
            term
        })
    }

    pub(super) fn has_shape(&self, term: Term) -> bool {
        self.terms[term].has_shape
    }

    /// The set as a constant, if it is one of moderate size.
    pub(super) fn enumerated(&mut self, set: Term) -> Term {
        let worth_trying = self.is_closed(set) && self.has_shape(set);
        worth_trying.then(|| self.evaluate(set, DOMAIN_FUEL)).flatten().unwrap_or(set)
    }

    fn evaluate(&mut self, term: Term, fuel: u64) -> Option<Term> {
        if let Some(&value) = self.folded.get(&(term, fuel)) {
            return Some(value);
        }
        // Unrolling a loop that runs once would only waste time.
        let unrolling = std::mem::replace(&mut self.unrolling, false);
        let code = self.plain(term);
        self.unrolling = unrolling;
        let value = self.machine.with_fuel(fuel, &code).ok()?;
        let value = self.constant(value);
        self.folded.insert((term, fuel), value);
        Some(value)
    }

    /// Rebuilds a term, with `step` deciding which parts to replace or to keep whole.
    fn map(
        &mut self,
        term: Term,
        done: &mut FxHashMap<Term, Term>,
        step: &dyn Fn(&mut Self, Term) -> Option<Term>,
        skip: Option<Slot>,
    ) -> Term {
        if let Some(result) = done.get(&term).copied().or_else(|| step(self, term)) {
            return result;
        }
        if self.gives_up() {
            return self.fault();
        }
        let (op, mut operands) = (self.terms[term].op, self.terms[term].operands.to_vec());
        for index in 0..operands.len() {
            let is_dead = op == Op::If
                && index > 0
                && self.terms.constant(operands[0]) == Some(Val::boolean(index == 2));
            if !is_dead && (skip.is_none() || !op.binds(index).contains(&skip)) {
                operands[index] = self.map(operands[index], done, step, skip);
            }
        }
        let result = match (op, skip) {
            (Op::Call(index), Some(slot)) if self.captures(index, |read| read == slot) => {
                let (value, call) = (self.slot(slot), self.terms.raw(op, &operands));
                let value = self.map(value, done, step, skip);
                let bound = self.terms.raw(Op::Bind(slot), &[value, call]);
                self.fold(bound)
            }
            _ => self.make(op, &operands),
        };
        done.insert(term, result);
        result
    }

    /// Whether a procedure reads such a slot, other than as a parameter.
    pub(super) fn captures(&self, index: u32, wanted: impl Fn(Slot) -> bool) -> bool {
        let procedure = &self.terms.procedures[index as usize];
        let is_free = |slot| wanted(slot) && !procedure.parameters.contains(&slot);
        procedure.body.is_some_and(|body| self.terms.reads_slot(body, is_free))
    }

    /// Whether to prime a call is to prime its arguments. A shadow of a constant reads no slot.
    fn sees_state_through_arguments(&self, index: u32) -> bool {
        let body = self.terms.procedures[index as usize].body;
        self.open_procedures == 0
            && !self.captures(index, |slot| slot < self.terms.width)
            && !body.is_some_and(|body| self.terms[body].traits.shadow)
    }

    pub(super) fn substitute(&mut self, term: Term, slot: Slot, value: Val) -> Term {
        let step = |this: &mut Self, term: Term| match this.terms[term].op {
            Op::Slot(read) if read == slot => Some(this.constant(value)),
            _ => (!this.terms.reads_slot(term, |read| read == slot)).then_some(term),
        };
        self.map(term, &mut FxHashMap::default(), &step, Some(slot))
    }

    /// A procedure's body with terms for its parameters.
    pub(super) fn instantiate(&mut self, body: Term, bindings: &[(Slot, Term)]) -> Term {
        let bound =
            |slot| bindings.iter().find(|binding| binding.0 == slot).map(|binding| binding.1);
        let step = |this: &mut Self, term: Term| match this.terms[term].op {
            Op::Slot(slot) => bound(slot).or(Some(term)),
            _ => (!this.terms.reads_slot(term, |slot| bound(slot).is_some())).then_some(term),
        };
        self.map(body, &mut FxHashMap::default(), &step, None)
    }

    pub(crate) fn prime(&mut self, term: Term) -> Term {
        let width = self.terms.width;
        // Only the reference evaluator knows the level of the next state.
        if self.reads_flexible(term) || self.is_action(term) || self.has_effect(term) {
            return self.fault();
        }
        let step = |this: &mut Self, term: Term| match this.terms[term].op {
            Op::Slot(slot) if slot < width => Some(this.slot(slot + width)),
            Op::Shadow(next) => Some(this.slot(next)),
            _ if !this.depends_on_state(term) => Some(term),
            Op::Call(index) if this.sees_state_through_arguments(index) => None,
            Op::Call(_) if this.terms[term].traits.shadow => Some(this.fault()),
            Op::Call(_) | Op::Enabled => Some(this.terms.raw(Op::Primed, &[term])),
            _ => None,
        };
        self.map(term, &mut FxHashMap::default(), &step, None)
    }

    pub(super) fn unchanged(&mut self, term: Term) -> Term {
        if self.gives_up() {
            return self.fault();
        }
        if let Op::Build(_) = self.terms[term].op {
            let parts = self.terms[term].operands.clone();
            let each: Vec<_> = parts.iter().map(|&part| self.unchanged(part)).collect();
            return self.make(Op::And, &each);
        }
        let next = self.prime(term);
        self.make(Op::Equal, &[next, term])
    }

    /// The action and the test for a change, if the term is `<<A>>_v`.
    pub(crate) fn angle(&mut self, term: Term) -> Option<(Term, Term)> {
        let parts = self.terms[term].operands.clone();
        let (&last, rest) = parts.split_last()?;
        match (self.terms[term].op, self.terms[last].op) {
            (Op::Named(_), _) => self.angle(last),
            (Op::And, Op::Moves { .. }) => Some((self.make(Op::And, rest), last)),
            _ => None,
        }
    }
}
