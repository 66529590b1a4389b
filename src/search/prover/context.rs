//! Untrusted. What every technique works on: terms, clauses, equalities and the branch.
//!
//! The context knows no technique. Each keeps its own state, and is handed the context as `cx`.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::branch::Branch;
use super::egraph::EGraph;
use super::pool::{Generation, Pool};
use super::sat::{ClauseRef, Lit, Lits, Sat};
use super::statistics::{Count, Statistics, Technique};
use super::strategy::Strategy;
use super::tuning::work;
use kernel::{Axiom, Kernel, Literal, Op, Rule, Term, Terms};

type Clauses = SmallVec<[ClauseRef; 4]>;

pub(super) struct Context {
    pub(super) strategy: Strategy,
    pub(super) pool: Pool,
    pub(super) sat: Sat,
    pub(super) egraph: EGraph,
    pub(super) branch: Branch,
    /// The work of the techniques. The parts above count their own.
    pub(super) meter: Statistics,
    axioms: FxHashMap<(Axiom, Term, Term), Clauses>,
    splits: FxHashMap<Lit, ClauseRef>,
}

impl Context {
    pub(super) fn new(kernel: Kernel, strategy: Strategy) -> Self {
        Self {
            strategy,
            pool: Pool::new(kernel),
            sat: Sat::new(),
            egraph: EGraph::default(),
            branch: Branch::new(),
            meter: Statistics::default(),
            axioms: FxHashMap::default(),
            splits: FxHashMap::default(),
        }
    }

    pub(super) fn terms(&self) -> &Terms {
        self.pool.terms()
    }

    pub(super) fn generation(&self, term: Term) -> Generation {
        self.pool.generation(term)
    }

    fn own_work(&self) -> [(Technique, u64); 4] {
        [
            (Technique::Terms, work::TERM * self.terms().len() as u64),
            (Technique::Sat, self.sat.work()),
            (Technique::Equality, self.egraph.work()),
            (Technique::Tableau, self.branch.work()),
        ]
    }

    pub(super) fn is_spent(&self) -> bool {
        let own: u64 = self.own_work().iter().map(|part| part.1).sum();
        // Each formula is read once, so a large one would use up a small budget before any search.
        let reading = self.pool.reading().saturating_sub(self.strategy.budget);
        own + reading + self.meter.total() > self.strategy.budget || super::interrupt::is_raised()
    }

    /// Charges work, and tells whether the search may go on.
    pub(super) fn spend(&mut self, technique: Technique, units: u64) -> bool {
        self.meter.charge(technique, units);
        !self.is_spent()
    }

    /// Adds all the work so far to `statistics`.
    pub(super) fn account(&self, statistics: &mut Statistics) {
        statistics.add(&self.meter);
        statistics.charge(Technique::Terms, self.pool.reading());
        statistics.count(Count::Terms, self.terms().len() as u64);
        for (technique, units) in self.own_work() {
            statistics.charge(technique, units);
        }
    }

    /// The active terms that have this operator.
    pub(super) fn active(&mut self, op: Op) -> Vec<Term> {
        let terms = self.branch.terms();
        self.meter.charge(Technique::Arithmetic, terms.len() as u64 / work::SCANNED_TERMS_PER_UNIT);
        terms.iter().copied().filter(|&term| self.terms().op(term) == op).collect()
    }

    /// Dates the parts of `term` that are new to the branch.
    pub(super) fn arrive(&mut self, term: Term, generation: Generation) {
        self.arrive_once(term, generation, &mut FxHashSet::default());
    }

    fn arrive_once(&mut self, term: Term, generation: Generation, seen: &mut FxHashSet<Term>) {
        if !self.egraph.contains(term)
            && self.terms().is_closed(term)
            && !self.pool.is_given(term)
            && seen.insert(term)
        {
            self.pool.date(term, generation);
            let (terms, shapes) = self.pool.shaped();
            for child in shapes.shape(terms, term).children {
                self.arrive_once(child, generation, seen);
            }
        }
    }

    /// Has the branch take a side on `lit`, trying it first. False if it has already.
    pub(super) fn split(&mut self, lit: Lit) -> bool {
        if self.branch.is_decided(lit) {
            return false;
        }
        let clause = *self.splits.entry(lit).or_insert_with(|| self.sat.store_split(lit));
        self.branch.activate(clause);
        true
    }

    /// The clauses of an axiom, stored but not active. None, if it does not apply.
    pub(super) fn axiom(
        &mut self,
        axiom: Axiom,
        arguments: &[Term],
        generation: Generation,
    ) -> Clauses {
        let key = (axiom, arguments[0], arguments[arguments.len() - 1]);
        if let Some(known) = self.axioms.get(&key) {
            return known.clone();
        }
        self.pool.stamp(generation);
        self.meter.count(Count::Axioms, 1);
        let yielded = self.pool.axiom(axiom, arguments);
        let rule = Rc::new(Rule::Axiom(axiom, arguments.to_vec()));
        let mut clauses = Clauses::new();
        for (position, clause) in yielded.iter().enumerate() {
            let pairs = (clause.literals.len() as u64).pow(2);
            self.meter.charge(Technique::Theory, pairs / work::LITERAL_PAIRS_PER_UNIT);
            let step = self.sat.log.clause_of(&rule, position);
            let lits: Lits = clause.literals.iter().map(|&literal| self.lit(literal)).collect();
            clauses.extend(self.sat.store(lits, step));
        }
        self.pool.stamp(generation);
        self.axioms.insert(key, clauses.clone());
        clauses
    }

    /// Whether the clauses of an axiom are active.
    pub(super) fn is_invoked(&self, axiom: Axiom, [first, last]: [Term; 2]) -> bool {
        self.axioms
            .get(&(axiom, first, last))
            .is_some_and(|clauses| clauses.iter().all(|&clause| self.branch.is_active(clause)))
    }

    pub(super) fn lit(&mut self, literal: Literal) -> Lit {
        self.sat.lit(self.pool.terms(), literal)
    }

    pub(super) fn formula(&mut self, formula: Term) -> Lit {
        self.sat.formula(self.pool.terms(), formula)
    }

    /// Activates the clauses of an axiom that say what follows from `lit`.
    pub(super) fn consequences(
        &mut self,
        lit: Lit,
        axiom: Axiom,
        arguments: &[Term],
        generation: Generation,
    ) {
        for clause in self.axiom(axiom, arguments, generation) {
            if self.sat.lits(clause).contains(&!lit) {
                self.branch.activate(clause);
            }
        }
    }

    /// Activates all the clauses of an axiom. False if they are active already.
    pub(super) fn invoke(
        &mut self,
        axiom: Axiom,
        arguments: &[Term],
        generation: Generation,
    ) -> bool {
        let mut clauses = self.axiom(axiom, arguments, generation);
        clauses.retain(|clause| !self.branch.is_active(*clause));
        clauses.iter().for_each(|&clause| self.branch.activate(clause));
        !clauses.is_empty()
    }
}
