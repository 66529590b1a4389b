//! Trusted. An obligation over terms of its own, numbered by first appearance.
//!
//! So a sequent, and a derivation of it, do not depend on the rest of the module.

use rustc_hash::FxHashMap;

use super::tuples::may_misfit;
use super::{Obligation, Outline, Unsupported};
use kernel::{Name, Op, Role, Sequent, Term, Terms};

impl Outline {
    pub fn sequent(&self, obligation: &Obligation) -> Result<Sequent, Unsupported> {
        let mut copy = Copy {
            outline: self,
            obligation,
            terms: Terms::default(),
            copied: FxHashMap::default(),
            names: FxHashMap::default(),
            recursive: Vec::new(),
        };
        let goal = copy.term(obligation.goal.term?);
        let mut hypotheses = Vec::new();
        for hypothesis in obligation.hypotheses.iter() {
            hypotheses.push((hypothesis.formula.term?, hypothesis.modality));
        }
        if self.version.settles_misfit_tuples()
            && may_misfit(&self.terms, &hypotheses, obligation.goal.term?, &|name| {
                copy.unfolds(name)
            })
        {
            let what = "version 1 misreads a tuple of bound names over a set that may hold others";
            return Err(Unsupported::new(what, obligation.goal.span));
        }
        hypotheses.iter_mut().for_each(|(formula, _)| *formula = copy.term(*formula));
        while let Some((index, cycle, body)) = copy.recursive.pop() {
            let body = Some(copy.term(body));
            copy.terms.names[index as usize].role = Role::Cyclic { cycle, body };
        }
        Ok(Sequent { terms: copy.terms, hypotheses, goal })
    }

    /// The definitions that `obligation` asks to unfold, but that cannot be unfolded.
    pub fn opaque(&self, obligation: &Obligation) -> Vec<Unsupported> {
        let cited = self.opaque.iter().filter(|(id, _)| obligation.usable.contains(id));
        cited.map(|&(_, why)| why).collect()
    }
}

struct Copy<'a> {
    outline: &'a Outline,
    obligation: &'a Obligation,
    terms: Terms,
    copied: FxHashMap<Term, Term>,
    names: FxHashMap<u32, u32>,
    /// The copied names that wait for their recursive bodies, each with its cycle and that body.
    recursive: Vec<(u32, u32, Term)>,
}

impl Copy<'_> {
    fn term(&mut self, term: Term) -> Term {
        if let Some(&copy) = self.copied.get(&term) {
            return copy;
        }
        let from = &self.outline.terms;
        let (op, mut arguments) = from.parts(term);
        for argument in &mut arguments {
            *argument = self.term(*argument);
        }
        let op = match op {
            Op::Name { index, primed } => Op::Name { index: self.name(index), primed },
            Op::String(index) => {
                self.terms.strings.push(from.strings[index as usize].clone());
                Op::String(self.terms.strings.len() as u32 - 1)
            }
            op => op,
        };
        let copy = match from.integer(term) {
            Some(value) => self.terms.numeral(value.clone()),
            None => self.terms.node(op, &arguments),
        };
        self.copied.insert(term, copy);
        copy
    }

    fn unfolds(&self, name: u32) -> bool {
        let definition = self.outline.definitions.get(&name);
        definition.is_some_and(|id| self.obligation.usable.contains(id))
    }

    fn name(&mut self, index: u32) -> u32 {
        if let Some(&copy) = self.names.get(&index) {
            return copy;
        }
        let name = &self.outline.terms.names[index as usize];
        let body = name.body.filter(|_| self.unfolds(index)).map(|body| self.term(body));
        let (copy, mut role) = (self.terms.names.len() as u32, name.role);
        if let Role::Cyclic { cycle, body } = &mut role
            && let Some(body) = body.take()
            // That of a `LET` has no definition to cite.
            && (self.unfolds(index) || !self.outline.definitions.contains_key(&index))
        {
            self.recursive.push((copy, *cycle, body));
        }
        self.terms.names.push(Name { body, role, ..name.clone() });
        self.names.insert(index, copy);
        copy
    }
}
