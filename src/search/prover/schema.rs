//! Untrusted. Operators for second-order lemmas, found by higher-order pattern matching.
//!
//! Where a lemma applies its `NEW P(_)` to bound variables alone, matching that part against a
//! formula of the branch determines `P` (Miller, 1991).

use rustc_hash::{FxHashMap, FxHashSet};

use super::branch::Kind;
use super::context::Context;
use super::matching::Index;
use super::moves::{Move, Moves};
use super::pool::Generation;
use super::sat::Lit;
use super::shape::{subterms, subterms_where};
use super::statistics::Technique;
use super::tuning::{cap, cost, work};
use kernel::{Axiom, Op, Term, Terms};

#[derive(Default)]
pub(super) struct Schemas {
    /// The operators found by matching a schema against a term, each with its cost.
    found: FxHashMap<(Term, Term), Vec<(Term, Generation)>>,
    /// The parts of each schema that are worth matching.
    parts: FxHashMap<Term, Vec<Part>>,
}

/// A subterm of a schema's body, in which the operator is the free index `operator`.
#[derive(Clone, Copy)]
struct Part {
    term: Term,
    operator: u32,
    is_conclusion: bool,
}

impl Schemas {
    pub(super) fn offer(&mut self, cx: &mut Context, index: &Index, moves: &mut Moves) {
        for lit in cx.branch.filed(Kind::Schema).to_vec() {
            let schema = cx.sat.literal(lit).right;
            let own = cx.generation(schema);
            let mut seen = FxHashSet::default();
            cx.meter.charge(
                Technique::Schemas,
                index.terms().len() as u64 / work::SCHEMA_TERMS_PER_UNIT,
            );
            for &term in index.terms().iter().filter(|&&term| term != schema) {
                if own.max(cx.generation(term)) + cost::OPERATOR > moves.limit() || cx.is_spent() {
                    break;
                }
                for (operator, cost) in self.operators(cx, schema, term) {
                    if seen.insert((operator, cost))
                        && !cx.is_invoked(Axiom::Instance, [schema, operator])
                    {
                        moves.offer(
                            own.max(cx.generation(term)) + cost,
                            Move::Operator(lit, operator),
                        );
                    }
                }
            }
        }
    }

    fn operators(&mut self, cx: &mut Context, schema: Term, term: Term) -> Vec<(Term, Generation)> {
        if let Some(known) = self.found.get(&(schema, term)) {
            return known.clone();
        }
        let goal = cx.pool.goal();
        let terms = cx.pool.terms_mut();
        let Op::Schema { arity, .. } = terms.op(schema) else { return Vec::new() };
        let parts = self.parts.entry(schema).or_insert_with(|| parts(terms, schema));
        cx.meter.charge(Technique::Schemas, parts.len() as u64);
        let mut found = Vec::new();
        for part in parts.iter() {
            let mut matcher = Matcher {
                terms,
                operator: part.operator,
                found: None,
                liberties: 0,
                fuel: cap::TREE,
            };
            let is_bare = matcher.is_operator(part.term, 0);
            if !is_bare && matcher.matches(part.term, term, 0) {
                found.extend(matcher.found.map(|operator| {
                    (
                        operator,
                        cost::OPERATOR
                            + cost::OPERATOR_IN_PREMISE * Generation::from(!part.is_conclusion)
                            + cost::LIBERTY * matcher.liberties,
                    )
                }));
            }
        }
        if let Op::Name { index, .. } = terms.op(term)
            && terms.names[index as usize].parameters == vec![0; arity as usize]
        {
            let variables: Vec<Term> = (0..arity).rev().map(|index| terms.bound(index)).collect();
            let body = terms.node(terms.op(term), &variables);
            found.push((
                (0..arity).fold(body, |body, _| terms.unary(Op::Lambda, body)),
                cost::NAMED_OPERATOR,
            ));
        }
        // `P(S)` against a goal: abstract it over one of its constants.
        if arity == 1
            && term == goal
            && parts
                .iter()
                .any(|part| part.is_conclusion && matches!(terms.op(part.term), Op::Bound { .. }))
        {
            let mut constants = subterms(terms, [term]);
            constants.retain(|&constant| {
                matches!(terms.op(constant), Op::Name { .. })
                    && terms.arguments(constant).is_empty()
            });
            for constant in constants.into_iter().take(cap::ABSTRACTED_CONSTANTS) {
                let body = rebind(
                    terms,
                    term,
                    0,
                    &|own, depth| (own == constant).then_some(depth),
                    true,
                    &mut FxHashMap::default(),
                );
                found.extend(
                    body.map(|body| (terms.unary(Op::Lambda, body), cost::ABSTRACTED_GOAL)),
                );
            }
        }
        cx.meter.charge(Technique::Schemas, work::OPERATOR * found.len() as u64);
        self.found.insert((schema, term), found.clone());
        found
    }
}

pub(super) fn instantiate_schema(
    cx: &mut Context,
    lit: Lit,
    operator: Term,
    generation: Generation,
) {
    let schema = cx.sat.literal(lit).right;
    for clause in cx.axiom(Axiom::Instance, &[schema, operator], generation.saturating_sub(1)) {
        cx.branch.activate_standing(clause, lit, &[]);
        // An operator that lands under a prime leaves the prime to be moved in.
        for other in cx.sat.lits(clause).clone().into_iter().filter(|&other| other != !lit) {
            let instance = cx.sat.literal(other);
            let formula = match instance.left {
                Term::TRUE => instance.right,
                left => cx.pool.terms_mut().binary(Op::Equal, left, instance.right),
            };
            for expansion in cx.axiom(Axiom::Expansion, &[formula], generation) {
                if cx.sat.lits(expansion).contains(&!other) {
                    cx.branch.activate_standing(expansion, other, &[]);
                }
            }
        }
    }
}

fn parts(terms: &Terms, schema: Term) -> Vec<Part> {
    let (mut parts, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![Part {
        term: terms.open(terms.arguments(schema)[0]).1,
        operator: 0,
        is_conclusion: true,
    }];
    while let Some(part) = pending.pop() {
        let op = terms.op(part.term);
        if terms.free(part.term) <= part.operator || !seen.insert((part.term, part.operator)) {
            continue;
        }
        parts.extend((op != Op::Lambda).then_some(part));
        for (position, &term) in terms.arguments(part.term).iter().enumerate() {
            let is_conclusion = part.is_conclusion && (op, position) != (Op::Implies, 0);
            pending.push(Part {
                term,
                operator: part.operator + u32::from(op == Op::Lambda),
                is_conclusion,
            });
        }
    }
    parts
}

struct Matcher<'a> {
    terms: &'a mut Terms,
    operator: u32,
    found: Option<Term>,
    /// Closed subterms that differ, and may yet be equal.
    liberties: Generation,
    /// Terms are walked as trees, and sharing can hide an exponential size.
    fuel: u32,
}

impl Matcher<'_> {
    fn is_operator(&self, pattern: Term, depth: u32) -> bool {
        matches!(self.terms.op(pattern), Op::Bound { index, .. } if index == self.operator + depth)
    }

    /// The lemma's other variables match anything, and so does an application that is no pattern.
    fn matches(&mut self, pattern: Term, term: Term, depth: u32) -> bool {
        let ((op, ours), (other, theirs)) = (self.terms.parts(pattern), self.terms.parts(term));
        self.fuel = self.fuel.saturating_sub(1);
        match op {
            _ if self.fuel == 0 => false,
            _ if pattern == term && self.terms.is_closed(term) => true,
            _ if self.is_operator(pattern, depth) => {
                self.found = self.found.or_else(|| self.abstraction(&ours, term, depth));
                true
            }
            _ if self.terms.is_closed(pattern)
                && self.terms.is_closed(term)
                && op != Op::Lambda =>
            {
                self.liberties += 1;
                true
            }
            Op::Bound { index, .. } if index >= depth => true,
            _ if self.terms.free(pattern) > depth && !self.mentions_operator(pattern, depth) => {
                true
            }
            _ => {
                let inner = depth + u32::from(op == Op::Lambda);
                op == other
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(&a, b)| self.matches(a, b, inner))
            }
        }
    }

    fn mentions_operator(&mut self, pattern: Term, depth: u32) -> bool {
        let inner = depth + u32::from(self.terms.op(pattern) == Op::Lambda);
        self.fuel = self.fuel.saturating_sub(1);
        self.terms.free(pattern) > self.operator + depth
            && (self.fuel == 0
                || self.is_operator(pattern, depth)
                || self
                    .terms
                    .parts(pattern)
                    .1
                    .into_iter()
                    .any(|a| self.mentions_operator(a, inner)))
    }

    /// `term` as an operator of `arguments`, if they are bound variables and it has no others.
    fn abstraction(&mut self, arguments: &[Term], term: Term, depth: u32) -> Option<Term> {
        let mut indices = Vec::new();
        for &argument in arguments.iter().rev() {
            match self.terms.op(argument) {
                Op::Bound { index, .. } if index < depth && !indices.contains(&index) => {
                    indices.push(index)
                }
                _ => return None,
            }
        }
        let mut variables = FxHashMap::default();
        for subterm in subterms_where(self.terms, [term], |own| !self.terms.is_closed(own)) {
            if let Op::Bound { index, .. } = self.terms.op(subterm) {
                variables.insert(subterm, index);
            }
        }
        let renumber = |own: Term, depth: u32| {
            let free = variables.get(&own)?.checked_sub(depth)?;
            Some(depth + indices.iter().position(|&index| index == free)? as u32)
        };
        let body = rebind(self.terms, term, 0, &renumber, false, &mut FxHashMap::default())?;
        Some(arguments.iter().fold(body, |body, _| self.terms.unary(Op::Lambda, body)))
    }
}

/// Replaces each subterm for which `index` gives one by that variable. `None` if another is free.
fn rebind(
    terms: &mut Terms,
    term: Term,
    depth: u32,
    index: &dyn Fn(Term, u32) -> Option<u32>,
    enters_closed: bool,
    memo: &mut FxHashMap<(Term, u32), Term>,
) -> Option<Term> {
    if let Some(index) = index(term, depth) {
        return Some(terms.bound(index));
    }
    if memo.len() > cap::OPERATOR_SIZE {
        return None;
    }
    if let Some(&done) = memo.get(&(term, depth)) {
        return Some(done);
    }
    let (op, mut arguments) = terms.parts(term);
    match op {
        Op::Bound { index, .. } if index >= depth => return None,
        _ if terms.is_closed(term) && !enters_closed => return Some(term),
        _ => {}
    }
    for argument in &mut arguments {
        *argument = rebind(
            terms,
            *argument,
            depth + u32::from(op == Op::Lambda),
            index,
            enters_closed,
            memo,
        )?;
    }
    let done = terms.node(op, &arguments);
    memo.insert((term, depth), done);
    Some(done)
}
