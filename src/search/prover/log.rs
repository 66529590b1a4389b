//! Untrusted. A record of why each clause holds, and its trimming to a derivation.
//!
//! Most clauses never reach the refutation, so the record is loose: a clause may merely follow from
//! others by unit propagation. Only what the empty clause needs is spelt out for the kernel.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::shape::Shapes;
use super::strategy::Failure;
use super::template::Template;
use kernel::{Arguments, Axiom, ClauseId, Derivation, Kernel, Literal, NewTerm, Rule, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step(pub(super) u32);

enum Entry {
    /// One of the clauses that a rule yields. Inside the rule, a `ClauseId` is a `Step`.
    Rule(Rc<Rule>, u32),
    Implied(Vec<Literal>, Vec<Step>),
    Instance(Vec<Literal>, Rc<Template>, Arguments),
}

#[derive(Default)]
pub(super) struct Log(Vec<Entry>);

impl Log {
    fn push(&mut self, entry: Entry) -> Step {
        self.0.push(entry);
        Step(self.0.len() as u32 - 1)
    }

    pub(super) fn rule(&mut self, rule: Rule) -> Step {
        self.clause_of(&Rc::new(rule), 0)
    }

    pub(super) fn clause_of(&mut self, rule: &Rc<Rule>, position: usize) -> Step {
        self.push(Entry::Rule(rule.clone(), position as u32))
    }

    /// `from` is best given in the order of propagation.
    pub(super) fn implied(&mut self, literals: Vec<Literal>, from: Vec<Step>) -> Step {
        self.push(Entry::Implied(literals, from))
    }

    pub(super) fn instance(
        &mut self,
        literals: Vec<Literal>,
        template: Rc<Template>,
        values: Arguments,
    ) -> Step {
        self.push(Entry::Instance(literals, template, values))
    }

    /// The hypotheses and the negated goal, unfolded, each with the step that gives it. The goal is first.
    pub(super) fn premises(
        &mut self,
        kernel: &mut Kernel,
    ) -> Result<Vec<(Literal, Step)>, Failure> {
        let hypotheses = kernel.sequent.hypotheses.iter().enumerate().rev();
        let hypotheses =
            hypotheses.map(|(index, &(formula, _))| (formula, Rule::Hypothesis(index as u32)));
        let given: Vec<_> =
            [(kernel.sequent.goal, Rule::NegatedGoal)].into_iter().chain(hypotheses).collect();
        let mut premises = Vec::new();
        for (formula, rule) in given {
            let negated = matches!(rule, Rule::NegatedGoal);
            let expanded = kernel
                .expander
                .expand(&mut kernel.sequent.terms, formula)
                .map_err(|_| Failure::TooLarge)?;
            let literal = Literal::of(kernel.terms(), expanded);
            let literal = if negated { !literal } else { literal };
            let mut step = self.rule(rule);
            if expanded != formula {
                let expansion = self.clause_of(
                    &Rc::new(Rule::Axiom(Axiom::Expansion, vec![formula])),
                    negated.into(),
                );
                step = self.implied(vec![literal], vec![step, expansion]);
            }
            premises.push((literal, step));
        }
        Ok(premises)
    }

    /// The derivation of `empty`, over a sequent of `base` terms. `None` if the record is wrong.
    pub(super) fn derivation(
        &self,
        kernel: &mut Kernel,
        shapes: &mut Shapes,
        base: usize,
        empty: Step,
    ) -> Option<Derivation> {
        let mut needed = vec![false; empty.0 as usize + 1];
        needed[empty.0 as usize] = true;
        for index in (0..needed.len()).rev() {
            if needed[index] {
                match &self.0[index] {
                    Entry::Implied(_, from) => {
                        from.iter().for_each(|step| needed[step.0 as usize] = true)
                    }
                    Entry::Rule(rule, _)
                        if matches!(**rule, Rule::Next(_) | Rule::Induction { .. }) =>
                    {
                        premises(&mut (**rule).clone())
                            .into_iter()
                            .for_each(|id| needed[id.0 as usize] = true);
                    }
                    _ => {}
                }
            }
        }
        kernel.clauses.clear();
        let mut writer = Writer { kernel, rules: Vec::new(), axioms: FxHashMap::default() };
        let mut ids = vec![ClauseId(0); needed.len()];
        for (index, entry) in
            self.0.iter().enumerate().take(needed.len()).filter(|(index, _)| needed[*index])
        {
            ids[index] = match entry {
                Entry::Rule(rule, position) => {
                    let mut rule = (**rule).clone();
                    premises(&mut rule).into_iter().for_each(|id| *id = ids[id.0 as usize]);
                    ClauseId(writer.apply(rule)?.start + position)
                }
                Entry::Implied(literals, from) => writer
                    .propagate(literals, from.iter().map(|step| ids[step.0 as usize]).collect())?,
                Entry::Instance(literals, template, values) => {
                    let mut from = Vec::new();
                    for (axiom, arguments) in &template.script {
                        let filled = arguments
                            .iter()
                            .map(|&a| shapes.fill(writer.kernel.terms(), a, values));
                        let rule = Rule::Axiom(*axiom, filled.collect());
                        from.extend(writer.apply(rule)?.map(ClauseId));
                    }
                    writer.propagate(literals, from)?
                }
            };
        }
        writer.apply(Rule::Resolution(vec![ids[empty.0 as usize]]))?;
        Some(writer.finish(base))
    }
}

fn premises(rule: &mut Rule) -> Vec<&mut ClauseId> {
    match rule {
        Rule::Next(premise) => vec![premise],
        Rule::Induction { preserved, implied, .. } => vec![preserved, implied],
        Rule::Resolution(chain) => chain.iter_mut().collect(),
        _ => Vec::new(),
    }
}

struct Writer<'a> {
    kernel: &'a mut Kernel,
    /// Each with the clauses that it yields.
    rules: Vec<(Rule, std::ops::Range<u32>)>,
    axioms: FxHashMap<(kernel::Axiom, Vec<Term>), std::ops::Range<u32>>,
}

impl Writer<'_> {
    fn apply(&mut self, rule: Rule) -> Option<std::ops::Range<u32>> {
        let key = match &rule {
            Rule::Axiom(axiom, terms) => Some((*axiom, terms.clone())),
            _ => None,
        };
        if let Some(known) = key.as_ref().and_then(|key| self.axioms.get(key)) {
            return Some(known.clone());
        }
        let first = self.kernel.clauses.len() as u32;
        self.kernel.apply(&rule).ok()?;
        let yielded = first..self.kernel.clauses.len() as u32;
        self.axioms.extend(key.map(|key| (key, yielded.clone())));
        self.rules.push((rule, yielded.clone()));
        Some(yielded)
    }

    /// A clause that subsumes `literals`, by unit propagation over `from`.
    fn propagate(&mut self, literals: &[Literal], mut from: Vec<ClauseId>) -> Option<ClauseId> {
        let clauses = &self.kernel.clauses;
        let mut falsified: FxHashSet<Literal> = literals.iter().copied().collect();
        let mut units = Vec::new();
        let conflict = 'search: loop {
            let (before, mut waiting) = (units.len(), Vec::new());
            for id in from {
                let mut open =
                    clauses[id.0 as usize].literals.iter().filter(|l| !falsified.contains(l));
                match (open.next(), open.next()) {
                    (None, _) => break 'search id,
                    (Some(&unit), None) => {
                        if unit.left != unit.right && falsified.insert(!unit) {
                            units.push((unit, id));
                        }
                    }
                    _ => waiting.push(id),
                }
            }
            if units.len() == before {
                return None;
            }
            from = waiting;
        };
        let mut resolvent: FxHashSet<Literal> =
            clauses[conflict.0 as usize].literals.iter().copied().collect();
        let mut chain = vec![conflict];
        for &(unit, id) in units.iter().rev() {
            if resolvent.contains(&!unit) {
                resolvent.extend(&clauses[id.0 as usize].literals);
                chain.push(id);
            }
        }
        if chain.len() == 1 {
            Some(conflict)
        } else {
            Some(ClauseId(self.apply(Rule::Resolution(chain))?.start))
        }
    }

    /// Drops the rules that the last does not rest on, and numbers the terms that are left.
    fn finish(mut self, base: usize) -> Derivation {
        let mut used = vec![false; self.kernel.clauses.len()];
        used.last_mut().into_iter().for_each(|last| *last = true);
        for (rule, yielded) in self.rules.iter_mut().rev() {
            if yielded.clone().any(|id| used[id as usize]) {
                yielded.clone().for_each(|id| used[id as usize] = true);
                premises(rule).into_iter().for_each(|id| used[id.0 as usize] = true);
            }
        }
        let numbers: Vec<u32> = used
            .iter()
            .scan(0, |next, &used| Some(std::mem::replace(next, *next + u32::from(used))))
            .collect();
        let mut table =
            Table { kernel: self.kernel, base, numbers: FxHashMap::default(), terms: Vec::new() };
        let mut rules = Vec::new();
        for (mut rule, _) in self
            .rules
            .into_iter()
            .filter(|(_, yielded)| yielded.clone().any(|id| used[id as usize]))
        {
            premises(&mut rule).into_iter().for_each(|id| id.0 = numbers[id.0 as usize]);
            rule.terms_mut().into_iter().for_each(|term| *term = table.number(*term));
            rules.push(rule);
        }
        Derivation { terms: table.terms, rules }
    }
}

struct Table<'a> {
    kernel: &'a Kernel,
    base: usize,
    numbers: FxHashMap<Term, Term>,
    terms: Vec<NewTerm>,
}

impl Table<'_> {
    fn number(&mut self, term: Term) -> Term {
        if term.index() < self.base {
            return term;
        }
        if let Some(&number) = self.numbers.get(&term) {
            return number;
        }
        let terms = &self.kernel.sequent.terms;
        let new = match terms.integer(term) {
            Some(value) => NewTerm::Numeral(value.clone()),
            None => NewTerm::Node(
                terms.op(term),
                terms.arguments(term).iter().map(|&a| self.number(a)).collect(),
            ),
        };
        let number = Term((self.base + self.terms.len()) as u32);
        self.terms.push(new);
        self.numbers.insert(term, number);
        number
    }
}
