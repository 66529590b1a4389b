//! Untrusted. The search for a refutation: CDCL over clauses that appear as they become relevant.
//!
//! Each active clause gets one true literal marked *relevant*. Only relevant literals reach the
//! e-graph and bring in the axioms of their operators, so the search is a tableau that learns. When
//! every active clause is satisfied, arithmetic is checked, and then a round adds the cheapest
//! instances that the branch suggests.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::arithmetic::Arithmetic;
use super::egraph::EGraph;
use super::generation::Generation;
use super::instances::Instances;
use super::log::Step;
use super::sat::{Analysis, ClauseRef, Conflict, Lit, Sat};
use super::schema::Schemas;
use super::shape::{Shapes, subterms};
use super::strategy::{Failure, Order, Strategy};
use kernel::{Axiom, Derivation, Kernel, Literal, Op, Rule, Term, Terms};

pub(super) type Clauses = SmallVec<[ClauseRef; 4]>;

enum Event {
    Relevant(Lit),
    Active(ClauseRef),
}

/// What the current branch holds. Each list grows, and backtracking cuts it back.
#[derive(Default)]
pub(super) struct Branch {
    relevant: Vec<Lit>,
    clauses: Vec<ClauseRef>,
    pub(super) terms: Vec<Term>,
    /// The true `\A` and false `\E` formulas.
    pub(super) universals: Vec<Lit>,
    pub(super) schemas: Vec<Lit>,
    pub(super) comparisons: Vec<Lit>,
    pub(super) disequalities: Vec<Lit>,
    /// Meetings past the horizon, which wait for a round.
    pub(super) deferred: Vec<(Term, Term)>,
    pub(super) met: Vec<(Op, Term, Term)>,
}

struct Mark {
    lengths: [usize; 9],
    egraph: usize,
    open: Vec<ClauseRef>,
}

/// A clause that a round added, which is active again wherever its causes are.
struct Standing {
    clause: ClauseRef,
    lit: Lit,
    terms: SmallVec<[Term; 2]>,
}

pub(super) struct Search {
    pub(super) kernel: Kernel,
    pub(super) strategy: Strategy,
    pub(super) sat: Sat,
    pub(super) shapes: Shapes,
    pub(super) egraph: EGraph,
    pub(super) branch: Branch,
    pub(super) instances: Instances,
    pub(super) arithmetic: Arithmetic,
    pub(super) schemas: Schemas,
    pub(super) met: FxHashSet<(Op, Term, Term)>,
    /// The `CHOOSE` terms that the sequent itself mentions.
    pub(super) choices: FxHashSet<Term>,
    /// Theory axioms up to this generation are applied at once.
    pub(super) horizon: Generation,
    pub(super) work: u64,
    pub(super) goal: Term,
    /// The terms before this one belong to the sequent.
    pub(super) given: usize,
    pub(super) generations: Vec<Generation>,
    relevant: Flags,
    active_clauses: Flags,
    pub(super) active_terms: Flags,
    /// The active clauses that have no relevant literal yet.
    open: Vec<ClauseRef>,
    events: VecDeque<Event>,
    marks: Vec<Mark>,
    axioms: FxHashMap<(Axiom, Term, Term), Clauses>,
    splits: FxHashMap<Lit, ClauseRef>,
    standing: Vec<Standing>,
    standing_by_clause: FxHashMap<ClauseRef, SmallVec<[u32; 1]>>,
    standing_by_lit: FxHashMap<Lit, Vec<u32>>,
    standing_by_term: FxHashMap<Term, Vec<u32>>,
    phases: Flags,
}

#[derive(Default)]
pub(super) struct Flags(Vec<bool>);

impl Flags {
    pub(super) fn get(&self, index: usize) -> bool {
        self.0.get(index).is_some_and(|&flag| flag)
    }

    /// Whether this changed it.
    pub(super) fn set(&mut self, index: usize, flag: bool) -> bool {
        if index >= self.0.len() {
            self.0.resize(2 * index + 64, false);
        }
        std::mem::replace(&mut self.0[index], flag) != flag
    }
}

/// The hypotheses and the negated goal, unfolded, each with the step that gives it. The goal is first.
pub(super) fn premises(
    kernel: &mut Kernel,
    sat: &mut Sat,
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
        let mut step = sat.log.rule(rule);
        if expanded != formula {
            let expansion = sat
                .log
                .clause_of(&Rc::new(Rule::Axiom(Axiom::Expansion, vec![formula])), negated.into());
            step = sat.log.implied(vec![literal], vec![step, expansion]);
        }
        premises.push((literal, step));
    }
    Ok(premises)
}

impl Search {
    pub(super) fn new(kernel: Kernel, strategy: Strategy) -> Self {
        Self {
            kernel,
            strategy,
            sat: Sat::new(),
            shapes: Shapes::default(),
            egraph: EGraph::default(),
            branch: Branch::default(),
            instances: Instances::default(),
            arithmetic: Arithmetic::default(),
            schemas: Schemas::default(),
            met: FxHashSet::default(),
            choices: FxHashSet::default(),
            horizon: strategy.horizon,
            work: 0,
            goal: Term::FALSE,
            given: 0,
            generations: Vec::new(),
            relevant: Flags::default(),
            active_clauses: Flags::default(),
            active_terms: Flags::default(),
            open: Vec::new(),
            events: VecDeque::new(),
            marks: Vec::new(),
            axioms: FxHashMap::default(),
            splits: FxHashMap::default(),
            standing: Vec::new(),
            standing_by_clause: FxHashMap::default(),
            standing_by_lit: FxHashMap::default(),
            standing_by_term: FxHashMap::default(),
            phases: Flags::default(),
        }
    }

    /// `base` is the number of the sequent's own terms.
    pub(super) fn derive(mut self, base: usize) -> Result<Derivation, Failure> {
        let empty = self.refute();
        self.sat
            .log
            .derivation(&mut self.kernel, &mut self.shapes, base, empty?)
            .ok_or(Failure::Internal)
    }

    fn begin(&mut self) -> Result<(), Failure> {
        let premises = premises(&mut self.kernel, &mut self.sat)?;
        let terms = &mut self.kernel.sequent.terms;
        let all =
            subterms(terms, premises.iter().flat_map(|(literal, _)| [literal.left, literal.right]));
        self.choices = all.into_iter().filter(|&term| terms.op(term) == Op::Choose).collect();
        self.egraph.add(terms, &mut self.shapes, Term::TRUE);
        self.egraph.add(terms, &mut self.shapes, Term::FALSE);
        self.relevant.set(Lit::TRUE.index(), true);
        self.stamp(0);
        (self.goal, self.given) = (premises[0].0.right, self.terms().len());
        for (literal, step) in premises {
            let lit = self.lit(literal);
            self.sat.store([lit], step).into_iter().for_each(|clause| self.activate(clause));
        }
        Ok(())
    }

    pub(super) fn refute(&mut self) -> Result<Step, Failure> {
        self.begin()?;
        let mut outcome = Ok(true);
        loop {
            outcome = match outcome {
                _ if self.is_spent() => return Err(Failure::Budget),
                Ok(false) => return Err(Failure::Saturated),
                Ok(true) => self.advance(),
                Err(conflict) => match self.sat.analyse(conflict) {
                    Analysis::Refuted(empty) => return Ok(empty),
                    Analysis::Learned(clause, level) => {
                        self.backtrack(level);
                        self.sat.attach(clause).map(|()| true)
                    }
                },
            };
        }
    }

    pub(super) fn spent(&self) -> u64 {
        self.work + self.sat.work + self.egraph.work + 4 * self.terms().len() as u64
    }

    pub(super) fn is_spent(&self) -> bool {
        self.spent() > self.strategy.budget || super::interrupt::is_raised()
    }

    /// Makes one decision, or adds what a complete branch lacks. False if there is nothing to add.
    fn advance(&mut self) -> Result<bool, Conflict> {
        self.drain()?;
        if self.is_spent() || self.justify()? {
            return Ok(true);
        }
        Ok(self.check_arithmetic()? || self.round()?)
    }

    /// Propagates, and applies the axioms that need no choice.
    pub(super) fn drain(&mut self) -> Result<(), Conflict> {
        while !self.is_spent() {
            self.sat.propagate()?;
            match self.events.pop_front() {
                Some(Event::Relevant(lit)) => self.assert(lit)?,
                Some(Event::Active(clause)) => {
                    self.sat.attach(clause)?;
                    if !self.settle(clause)? {
                        self.open.push(clause);
                    }
                }
                None => match self.egraph.meetings.pop() {
                    Some((watcher, constructor)) => self.meet(watcher, constructor)?,
                    None => break,
                },
            }
        }
        Ok(())
    }

    /// Finds a true literal for `clause`, by the assignment or by the e-graph.
    fn settle(&mut self, clause: ClauseRef) -> Result<bool, Conflict> {
        if self.take_true(clause) {
            return Ok(true);
        }
        let (mut refuted, mut unknown) = (SmallVec::<[Lit; 4]>::new(), 0);
        for lit in self.sat.lits(clause).clone() {
            if self.sat.value(lit).is_none() {
                match self.evaluate(lit) {
                    Some(true) => {
                        self.entail(lit)?;
                        return Ok(self.take_true(clause));
                    }
                    Some(false) => refuted.push(!lit),
                    None => unknown += 1,
                }
            }
        }
        if unknown <= 1 {
            for lit in refuted {
                self.entail(lit)?;
            }
            self.sat.attach(clause)?;
        }
        Ok(self.take_true(clause))
    }

    /// Marks a true literal of `clause` relevant, unless one is already.
    fn take_true(&mut self, clause: ClauseRef) -> bool {
        let lits = self.sat.lits(clause);
        if lits.iter().any(|lit| self.relevant.get(lit.index())) {
            return true;
        }
        let chosen = lits.iter().copied().find(|&lit| self.sat.value(lit) == Some(true));
        chosen.inspect(|&lit| self.make_relevant(lit)).is_some()
    }

    /// Satisfies one open clause, by a decision if need be. False if none is open.
    fn justify(&mut self) -> Result<bool, Conflict> {
        let mut open = std::mem::take(&mut self.open);
        self.work += open.len() as u64;
        open.retain(|&clause| !self.take_true(clause));
        self.open = open;
        if !self.events.is_empty() {
            return Ok(true);
        }
        let activity = |clause: &ClauseRef| {
            let free = self.sat.lits(*clause).iter().filter(|&&lit| self.sat.value(lit).is_none());
            free.map(|&lit| self.sat.activity(lit)).fold(0.0, f32::max)
        };
        let chosen = match self.strategy.order {
            Order::Oldest => self.open.first(),
            Order::Activity => {
                self.open.iter().rev().max_by(|a, b| activity(a).total_cmp(&activity(b)))
            }
        };
        let Some(&clause) = chosen else { return Ok(false) };
        if self.settle(clause)? {
            return Ok(true);
        }
        let mut free = self.sat.lits(clause).clone();
        free.retain(|lit| self.sat.value(*lit).is_none() && self.evaluate(*lit).is_none());
        let saved =
            free.iter().find(|lit| self.strategy.saves_phase && self.phases.get(lit.index()));
        if let Some(&lit) = saved.or(free.first()) {
            // Whatever `settle` added to the e-graph belongs to the level below.
            self.drain()?;
            if self.sat.value(lit).is_none() {
                self.marks.push(Mark {
                    lengths: self.branch.lengths(),
                    egraph: self.egraph.mark(),
                    open: self.open.clone(),
                });
                self.sat.decide(lit);
                self.make_relevant(lit);
            }
        }
        Ok(true)
    }

    fn backtrack(&mut self, level: usize) {
        self.events.clear();
        self.sat.backtrack(level);
        let Some(Mark { lengths, egraph, open }) = self.marks.drain(level..).next() else { return };
        self.egraph.undo_to(egraph);
        self.open = open;
        let [
            relevant,
            clauses,
            terms,
            universals,
            schemas,
            comparisons,
            disequalities,
            deferred,
            met,
        ] = lengths;
        let branch = &mut self.branch;
        for lit in branch.relevant.drain(relevant..) {
            self.relevant.set(lit.index(), false);
            self.phases.set(lit.index(), true);
            self.phases.set((!lit).index(), false);
        }
        branch.terms.drain(terms..).for_each(|term| _ = self.active_terms.set(term.index(), false));
        branch.met.drain(met..).for_each(|key| _ = self.met.remove(&key));
        branch.universals.truncate(universals);
        branch.schemas.truncate(schemas);
        branch.comparisons.truncate(comparisons);
        branch.disequalities.truncate(disequalities);
        branch.deferred.truncate(deferred);
        let dropped = branch.clauses.split_off(clauses);
        dropped.iter().for_each(|clause| _ = self.active_clauses.set(clause.index(), false));
        for clause in dropped {
            let standing = self.standing_by_clause.get(&clause).cloned().unwrap_or_default();
            self.revive(&standing);
        }
    }

    pub(super) fn activate(&mut self, clause: ClauseRef) {
        if self.active_clauses.set(clause.index(), true) {
            self.work += 2;
            self.branch.clauses.push(clause);
            self.events.push_back(Event::Active(clause));
        }
    }

    pub(super) fn is_active(&self, clause: ClauseRef) -> bool {
        self.active_clauses.get(clause.index())
    }

    /// Activates `clause` now, and in every later branch where `lit` and `terms` are relevant.
    pub(super) fn activate_standing(&mut self, clause: ClauseRef, lit: Lit, terms: &[Term]) {
        let index = self.standing.len() as u32;
        self.standing.push(Standing { clause, lit, terms: terms.into() });
        self.standing_by_clause.entry(clause).or_default().push(index);
        self.standing_by_lit.entry(lit).or_default().push(index);
        terms.iter().for_each(|&term| self.standing_by_term.entry(term).or_default().push(index));
        self.activate(clause);
    }

    fn revive(&mut self, candidates: &[u32]) {
        self.work += candidates.len() as u64 / 2;
        for &index in candidates {
            let Standing { clause, lit, ref terms } = self.standing[index as usize];
            if self.relevant.get(lit.index())
                && terms.iter().all(|term| self.active_terms.get(term.index()))
            {
                self.activate(clause);
            }
        }
    }

    pub(super) fn revive_on(&mut self, term: Term) {
        if let Some(candidates) = self.standing_by_term.get(&term) {
            self.revive(&candidates.clone());
        }
    }

    /// Has the branch take a side on `lit`, trying it first. False if it has already.
    pub(super) fn split(&mut self, lit: Lit) -> bool {
        if self.is_decided(lit) {
            return false;
        }
        let clause = *self.splits.entry(lit).or_insert_with(|| self.sat.store_split(lit));
        self.activate(clause);
        true
    }

    pub(super) fn is_decided(&self, lit: Lit) -> bool {
        self.relevant.get(lit.index()) || self.relevant.get((!lit).index())
    }

    pub(super) fn make_relevant(&mut self, lit: Lit) {
        if self.relevant.set(lit.index(), true) {
            self.branch.relevant.push(lit);
            self.events.push_back(Event::Relevant(lit));
        }
    }

    fn assert(&mut self, lit: Lit) -> Result<(), Conflict> {
        let Literal { left, right, positive } = self.sat.literal(lit);
        self.add_term(left)?;
        self.add_term(right)?;
        let outcome = if positive {
            self.egraph.equate(left, right, lit)
        } else {
            self.egraph.separate(left, right)
        };
        outcome.or_else(|clash| self.clash(clash))?;
        if let Some(candidates) = self.standing_by_lit.get(&lit) {
            self.revive(&candidates.clone());
        }
        self.expand_literal(lit)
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
        self.stamp(generation);
        let Kernel { sequent, expander, .. } = &mut self.kernel;
        let yielded = axiom.clauses(&mut sequent.terms, expander, arguments).unwrap_or_default();
        let rule = Rc::new(Rule::Axiom(axiom, arguments.to_vec()));
        let mut clauses = Clauses::new();
        for (position, clause) in yielded.iter().enumerate() {
            let step = self.sat.log.clause_of(&rule, position);
            let lits: super::sat::Lits =
                clause.literals.iter().map(|&literal| self.lit(literal)).collect();
            clauses.extend(self.sat.store(lits, step));
        }
        self.stamp(generation);
        self.axioms.insert(key, clauses.clone());
        clauses
    }

    /// Whether the clauses of an axiom are active.
    pub(super) fn is_invoked(&self, axiom: Axiom, [first, last]: [Term; 2]) -> bool {
        self.axioms
            .get(&(axiom, first, last))
            .is_some_and(|clauses| clauses.iter().all(|&clause| self.is_active(clause)))
    }

    pub(super) fn lit(&mut self, literal: Literal) -> Lit {
        self.sat.lit(&self.kernel.sequent.terms, literal)
    }

    pub(super) fn formula(&mut self, formula: Term) -> Lit {
        self.sat.formula(&self.kernel.sequent.terms, formula)
    }

    pub(super) fn terms(&self) -> &Terms {
        &self.kernel.sequent.terms
    }
}

impl Branch {
    fn lengths(&self) -> [usize; 9] {
        [
            self.relevant.len(),
            self.clauses.len(),
            self.terms.len(),
            self.universals.len(),
            self.schemas.len(),
            self.comparisons.len(),
            self.disequalities.len(),
            self.deferred.len(),
            self.met.len(),
        ]
    }
}
