//! Untrusted. The sequent that a goal will be once its `BY` is written.
//!
//! Terms are numbered by first appearance, as the checker numbers them, so that the prover does now
//! what it will do then.

use rustc_hash::FxHashMap;

use crate::formula::NameId;
use kernel::{Modality, Name, Op, Role, Sequent, Term, Terms};

pub(crate) fn sequent(
    from: &Terms,
    mut hypotheses: Vec<(Term, Modality)>,
    goal: Term,
    unfolds: &dyn Fn(NameId) -> bool,
) -> Sequent {
    let (terms, copied, names, recursive) = Default::default();
    let mut copy = Copier { from, unfolds, terms, copied, names, recursive };
    let goal = copy.term(goal);
    hypotheses.iter_mut().for_each(|(formula, _)| *formula = copy.term(*formula));
    while let Some((name, cycle, body)) = copy.recursive.pop() {
        let body = Some(copy.term(body));
        copy.terms.names[name as usize].role = Role::Cyclic { cycle, body };
    }
    Sequent { terms: copy.terms, hypotheses, goal }
}

struct Copier<'a> {
    from: &'a Terms,
    unfolds: &'a dyn Fn(NameId) -> bool,
    terms: Terms,
    copied: FxHashMap<Term, Term>,
    names: FxHashMap<NameId, NameId>,
    /// The copied names that wait for their recursive bodies, each with its cycle and that body.
    recursive: Vec<(NameId, u32, Term)>,
}

impl Copier<'_> {
    fn term(&mut self, term: Term) -> Term {
        if let Some(&copy) = self.copied.get(&term) {
            return copy;
        }
        let (op, mut arguments) = self.from.parts(term);
        arguments.iter_mut().for_each(|argument| *argument = self.term(*argument));
        let op = match op {
            Op::Name { index, primed } => Op::Name { index: self.name(index), primed },
            Op::String(index) => {
                self.terms.strings.push(self.from.strings[index as usize].clone());
                Op::String(self.terms.strings.len() as u32 - 1)
            }
            op => op,
        };
        let copy = match self.from.integer(term) {
            Some(value) => self.terms.numeral(value.clone()),
            None => self.terms.node(op, &arguments),
        };
        self.copied.insert(term, copy);
        copy
    }

    fn name(&mut self, index: NameId) -> NameId {
        if let Some(&copy) = self.names.get(&index) {
            return copy;
        }
        let (name, unfolds) = (&self.from.names[index as usize], (self.unfolds)(index));
        let body = name.body.filter(|_| unfolds).map(|body| self.term(body));
        let (copy, mut role) = (self.terms.names.len() as NameId, name.role);
        if let Role::Cyclic { cycle, body } = &mut role {
            self.recursive.extend(body.take().filter(|_| unfolds).map(|body| (copy, *cycle, body)));
        }
        self.terms.names.push(Name { body, role, ..name.clone() });
        self.names.insert(index, copy);
        copy
    }
}
