//! Untrusted. The terms of a search, and how far each is from the sequent, which orders the moves.

use super::log::{Log, Step};
use super::shape::Shapes;
use super::strategy::Failure;
use kernel::{Axiom, Clause, Derivation, Kernel, Literal, Rule, Term, Terms};

/// How many inferences, weighted, lie between a term and the sequent.
pub(super) type Generation = u32;

pub(super) struct Pool {
    kernel: Kernel,
    shapes: Shapes,
    generations: Vec<Generation>,
    goal: Term,
    /// The terms before this one belong to the sequent.
    given: usize,
}

impl Pool {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            shapes: Shapes::default(),
            generations: Vec::new(),
            goal: Term::FALSE,
            given: 0,
        }
    }

    /// Takes the terms made so far as those of the sequent.
    pub(super) fn seal(&mut self, goal: Term) {
        self.stamp(0);
        (self.goal, self.given) = (goal, self.terms().len());
    }

    /// The work of reading formulas.
    pub(super) fn reading(&self) -> u64 {
        self.shapes.work
    }

    pub(super) fn goal(&self) -> Term {
        self.goal
    }

    pub(super) fn is_given(&self, term: Term) -> bool {
        term.index() < self.given
    }

    pub(super) fn terms(&self) -> &Terms {
        &self.kernel.sequent.terms
    }

    pub(super) fn terms_mut(&mut self) -> &mut Terms {
        self.kernel.terms()
    }

    pub(super) fn into_terms(self) -> Terms {
        self.kernel.sequent.terms
    }

    pub(super) fn shaped(&mut self) -> (&mut Terms, &mut Shapes) {
        (self.kernel.terms(), &mut self.shapes)
    }

    /// `term` with `values[k]` in hole `k`.
    pub(super) fn fill(&mut self, term: Term, values: &[Term]) -> Term {
        self.shapes.fill(self.kernel.terms(), term, values)
    }

    pub(super) fn add_witness(&mut self, term: Term) {
        self.shapes.witnesses.insert(term);
    }

    pub(super) fn is_witness(&self, term: Term) -> bool {
        self.shapes.witnesses.contains(&term)
    }

    pub(super) fn premises(&mut self, log: &mut Log) -> Result<Vec<(Literal, Step)>, Failure> {
        log.premises(&mut self.kernel)
    }

    /// The clauses of an axiom, or none if it does not apply.
    pub(super) fn axiom(&mut self, axiom: Axiom, arguments: &[Term]) -> Vec<Clause> {
        let Kernel { sequent, expander, .. } = &mut self.kernel;
        axiom.clauses(&mut sequent.terms, expander, arguments).unwrap_or_default()
    }

    /// What the kernel makes of a rule that yields one clause.
    pub(super) fn clause_of(&mut self, rule: &Rule) -> Option<Clause> {
        self.kernel.apply(rule).ok().and_then(|()| self.kernel.clauses.pop())
    }

    pub(super) fn derivation(&mut self, log: &Log, base: usize, empty: Step) -> Option<Derivation> {
        log.derivation(&mut self.kernel, &mut self.shapes, base, empty)
    }

    /// Gives `generation` to the terms made since the last stamp.
    pub(super) fn stamp(&mut self, generation: Generation) {
        self.generations.resize(self.terms().len(), generation);
    }

    /// Records that `term` can be reached by `generation`, if that is sooner than was known.
    pub(super) fn reach(&mut self, term: Term, generation: Generation) {
        self.stamp(generation);
        if self.generations[term.index()] > generation {
            self.generations[term.index()] = generation;
            for argument in self.terms().parts(term).1 {
                self.reach(argument, generation);
            }
        }
    }

    /// Records that `term` first matters at `generation`, though it was built earlier as a guess.
    pub(super) fn date(&mut self, term: Term, generation: Generation) {
        self.stamp(generation);
        self.generations[term.index()] = generation;
    }

    pub(super) fn generation(&self, term: Term) -> Generation {
        self.generations.get(term.index()).copied().unwrap_or(0)
    }
}
