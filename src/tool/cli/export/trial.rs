//! Untrusted. A replay that keeps the kernel's clauses, which `kernel::check` does not give out.

use std::collections::HashMap;

use super::text;
use kernel::{Derivation, Kernel, NewTerm, Rule, Sequent, Term};

pub(super) struct Trial {
    kernel: Kernel,
    /// The kernel's term for each number of the derivation.
    table: Vec<Term>,
    /// The first clause of the last rule.
    latest: usize,
}

impl Trial {
    /// `None` if the kernel refuses a term or a rule.
    pub(super) fn of(sequent: &Sequent, derivation: &Derivation) -> Option<Self> {
        let table = (0..sequent.terms.len() as u32).map(Term).collect();
        let mut trial = Self { kernel: Kernel::new(sequent.clone()), table, latest: 0 };
        for new in &derivation.terms {
            let term = match new {
                NewTerm::Numeral(value) => trial.kernel.terms().numeral(value.clone()),
                NewTerm::Node(op, arguments) => {
                    let found = arguments.iter().map(|term| trial.table.get(term.index()).copied());
                    let arguments = found.collect::<Option<Vec<_>>>()?;
                    trial.kernel.terms().checked(*op, &arguments).ok()?
                }
            };
            trial.table.push(term);
        }
        derivation.rules.iter().try_for_each(|rule| trial.apply(rule))?;
        Some(trial)
    }

    pub(super) fn apply(&mut self, rule: &Rule) -> Option<()> {
        let mut rule = rule.clone();
        for term in rule.terms_mut() {
            *term = *self.table.get(term.index())?;
        }
        self.latest = self.kernel.clauses.len();
        self.kernel.apply(&rule).ok()
    }

    /// The numbers of the terms, in a group for each kind of operator.
    pub(super) fn terms_by_operator(&self) -> Vec<Vec<Term>> {
        let (mut groups, mut positions) = (Vec::<Vec<Term>>::new(), HashMap::new());
        for (&term, number) in self.table.iter().zip(0..) {
            let kind = std::mem::discriminant(&self.kernel.sequent.terms.op(term));
            let position = *positions.entry(kind).or_insert(groups.len());
            groups.resize(positions.len(), Vec::new());
            groups[position].push(Term(number));
        }
        groups
    }

    pub(super) fn all_clauses(self) -> String {
        self.clauses_from(0)
    }

    pub(super) fn latest_clauses(self) -> String {
        self.clauses_from(self.latest)
    }

    /// The lines that give the clauses from `first` on, after those of the terms that they need.
    fn clauses_from(&self, first: usize) -> String {
        let (terms, clauses) = (&self.kernel.sequent.terms, &self.kernel.clauses);
        let mut numbers: HashMap<Term, Term> =
            self.table.iter().copied().zip((0..).map(Term)).collect();
        let literals = clauses[first..].iter().flat_map(|clause| &clause.literals);
        let mut pending: Vec<_> = literals.flat_map(|it| [it.left, it.right]).collect();
        let (mut lines, mut next) = (String::new(), self.table.len() as u32);
        while let Some(term) = pending.pop() {
            if numbers.contains_key(&term) {
                continue;
            }
            let parts = terms.arguments(term);
            let known: Option<Vec<_>> = parts.iter().map(|it| numbers.get(it).copied()).collect();
            let Some(arguments) = known else {
                pending.push(term);
                pending.extend(parts);
                continue;
            };
            lines += &text::term(terms, term, &arguments);
            numbers.insert(term, Term(next));
            next += 1;
        }
        for (index, clause) in clauses.iter().enumerate().skip(first) {
            lines += &text::clause(index, clause, |term| numbers[&term]);
        }
        lines + &format!("clauses {}\n", clauses.len())
    }
}
