//! Untrusted. The search for a refutation: CDCL over clauses that appear as they become relevant.
//!
//! Each active clause gets one true literal marked *relevant*. Only relevant literals reach the
//! e-graph and bring in the axioms of their operators, so the search is a tableau that learns. When
//! every active clause is satisfied, arithmetic is checked, and then a round adds the cheapest
//! instances that the branch suggests.

use smallvec::SmallVec;

use super::arithmetic::Arithmetic;
use super::branch::Event;
use super::context::Context;
use super::instances::Instances;
use super::log::Step;
use super::matching::Index;
use super::members::Members;
use super::moves::{Move, Moves};
use super::pool::Generation;
use super::powers::Powers;
use super::sat::{Analysis, ClauseRef, Conflict, Lit};
use super::schema::Schemas;
use super::statistics::{Count, Statistics};
use super::strategy::{Failure, Strategy};
use super::theory::Theory;
use super::tuning::cost;
use super::{branch, equality, guesses, products, schema, theory};
use kernel::{Derivation, Kernel, Literal, Term, Terms};

pub(super) struct Search {
    cx: Context,
    theory: Theory,
    arithmetic: Arithmetic,
    powers: Powers,
    instances: Instances,
    schemas: Schemas,
    /// For each decision, the state before it.
    marks: Vec<Mark>,
}

struct Mark {
    egraph: usize,
    theory: theory::Mark,
    branch: branch::Mark,
}

impl Search {
    pub(super) fn new(kernel: Kernel, strategy: Strategy) -> Self {
        Self {
            cx: Context::new(kernel, strategy),
            theory: Theory::new(strategy.horizon),
            arithmetic: Arithmetic::default(),
            powers: Powers::default(),
            instances: Instances::default(),
            schemas: Schemas::default(),
            marks: Vec::new(),
        }
    }

    /// `base` is the number of the sequent's own terms.
    pub(super) fn derive(
        mut self,
        base: usize,
        statistics: &mut Statistics,
    ) -> Result<Derivation, Failure> {
        let empty = self.refute();
        statistics.count(Count::Searches, 1);
        self.cx.account(statistics);
        self.cx.pool.derivation(&self.cx.sat.log, base, empty?).ok_or(Failure::Internal)
    }

    /// If the search saturates: the terms not shown to be integers, and the literals held.
    pub(super) fn open_branch(mut self) -> Option<(Terms, Vec<Term>, Vec<Literal>)> {
        (self.refute() == Err(Failure::Saturated)).then(|| {
            let Context { pool, sat, branch, .. } = self.cx;
            let held = sat
                .trail()
                .iter()
                .filter(|&&lit| branch.is_decided(lit))
                .map(|&lit| sat.literal(lit));
            (pool.into_terms(), self.arithmetic.untyped().to_vec(), held.collect())
        })
    }

    fn begin(&mut self) -> Result<(), Failure> {
        let cx = &mut self.cx;
        let premises = cx.pool.premises(&mut cx.sat.log)?;
        let (terms, shapes) = cx.pool.shaped();
        self.theory.note_choices(
            terms,
            premises.iter().flat_map(|(literal, _)| [literal.left, literal.right]),
        );
        cx.egraph.add(terms, shapes, Term::TRUE);
        cx.egraph.add(terms, shapes, Term::FALSE);
        cx.pool.seal(premises[0].0.right);
        for (literal, step) in premises {
            let lit = cx.lit(literal);
            cx.sat.store([lit], step).into_iter().for_each(|clause| cx.branch.activate(clause));
        }
        Ok(())
    }

    fn refute(&mut self) -> Result<Step, Failure> {
        self.begin()?;
        let mut outcome = Ok(true);
        loop {
            outcome = match outcome {
                _ if self.cx.is_spent() => return Err(Failure::Budget),
                Ok(false) => return Err(Failure::Saturated),
                Ok(true) => self.advance(),
                Err(conflict) => match self.cx.sat.analyse(conflict) {
                    Analysis::Refuted(empty) => return Ok(empty),
                    Analysis::Learned(clause, level) => {
                        self.cx.meter.count(Count::Conflicts, 1);
                        self.backtrack(level);
                        self.cx.sat.attach(clause).map(|()| true)
                    }
                },
            };
        }
    }

    /// Makes one decision, or adds what a complete branch lacks. False if there is nothing to add.
    fn advance(&mut self) -> Result<bool, Conflict> {
        self.drain()?;
        if self.cx.is_spent() || self.justify()? {
            return Ok(true);
        }
        if self.arithmetic.has_branched() && self.write_in_numerals()? {
            return Ok(true);
        }
        let gained = self.arithmetic.check(&mut self.cx, self.theory.horizon())?;
        Ok(gained || self.cx.is_spent() || self.round()?)
    }

    /// Tells arithmetic the constants that a round would, since splits keep a round from coming.
    fn write_in_numerals(&mut self) -> Result<bool, Conflict> {
        if self.powers.evaluate_all(&mut self.cx) {
            return Ok(true);
        }
        let linear = products::made_linear(&mut self.cx);
        for &(product, generation) in &linear {
            self.play(generation, Move::Introduce(product))?;
        }
        Ok(!linear.is_empty())
    }

    /// Propagates, and applies the axioms that need no choice.
    fn drain(&mut self) -> Result<(), Conflict> {
        let Self { cx, theory, .. } = self;
        while !cx.is_spent() {
            cx.sat.propagate()?;
            match cx.branch.next_event() {
                Some(Event::Relevant(lit)) => {
                    equality::assert(cx, lit)?;
                    cx.branch.revive_on(lit);
                    theory.expand_literal(cx, lit)?;
                }
                Some(Event::Active(clause)) => {
                    cx.sat.attach(clause)?;
                    if !settle(cx, clause)? {
                        cx.branch.leave_open(clause);
                    }
                }
                None => match cx.egraph.next_meeting() {
                    Some((watcher, constructor)) => theory.meet(cx, watcher, constructor)?,
                    None => break,
                },
            }
        }
        Ok(())
    }

    /// Satisfies one open clause, by a decision if need be. False if none is open.
    fn justify(&mut self) -> Result<bool, Conflict> {
        let cx = &mut self.cx;
        cx.branch.close_satisfied(&cx.sat);
        if cx.branch.has_events() {
            return Ok(true);
        }
        let Some(clause) = cx.branch.next_open(&cx.sat, cx.strategy.order) else {
            return Ok(false);
        };
        if settle(cx, clause)? {
            return Ok(true);
        }
        let mut free = cx.sat.lits(clause).clone();
        free.retain(|lit| cx.sat.value(*lit).is_none() && equality::evaluate(cx, *lit).is_none());
        let saved =
            free.iter().find(|&&lit| cx.strategy.saves_phase && cx.branch.is_saved_phase(lit));
        if let Some(&lit) = saved.or(free.first()) {
            // Whatever `settle` added to the e-graph belongs to the level below.
            self.drain()?;
            if self.cx.sat.value(lit).is_none() {
                self.decide(lit);
            }
        }
        Ok(true)
    }

    fn decide(&mut self, lit: Lit) {
        let Self { cx, theory, marks, .. } = self;
        marks.push(Mark {
            egraph: cx.egraph.mark(),
            theory: theory.mark(),
            branch: cx.branch.mark(),
        });
        cx.meter.count(Count::Decisions, 1);
        cx.sat.decide(lit);
        cx.branch.make_relevant(lit);
    }

    fn backtrack(&mut self, level: usize) {
        self.cx.branch.drop_events();
        self.cx.sat.backtrack(level);
        let Some(mark) = self.marks.drain(level..).next() else { return };
        self.cx.egraph.undo_to(mark.egraph);
        self.theory.undo_to(mark.theory);
        self.cx.branch.undo_to(mark.branch);
    }

    /// Plays the earliest moves that a complete branch suggests. False if it is saturated.
    fn round(&mut self) -> Result<bool, Conflict> {
        let Self { cx, theory, arithmetic, powers, instances, schemas, .. } = self;
        cx.meter.count(Count::Rounds, 1);
        let index = Index::of(cx);
        let mut members = Members::new(&index, arithmetic);
        let mut moves = Moves::new(&cx.strategy);
        theory.offer_deferred(cx, &mut moves);
        guesses::offer_structure(cx, &index, &mut moves);
        powers.offer(cx, &index, &mut moves);
        schemas.offer(cx, &index, &mut moves);
        for cheap in [true, false] {
            instances.offer(cx, &index, &mut members, &mut moves, cheap);
        }
        guesses::offer_guesses(cx, &index, &mut members, arithmetic, &mut moves);
        products::offer_products(cx, arithmetic, &index, &mut moves);

        let earliest = moves.earliest(cx.strategy.width);
        let found = !earliest.is_empty();
        for (generation, next) in earliest {
            if self.cx.is_spent() {
                break;
            }
            self.theory.widen(generation + self.cx.strategy.horizon / cost::HORIZON_DIVISOR);
            self.play(generation, next)?;
        }
        Ok(found)
    }

    fn play(&mut self, generation: Generation, next: Move) -> Result<(), Conflict> {
        let Self { cx, theory, instances, .. } = self;
        match next {
            Move::Instance(origin, position, found) => {
                instances.instantiate(cx, origin, position, found, generation)
            }
            Move::Axiom(lit, axiom, arguments) => {
                cx.meter.count(Count::GuessedAxioms, 1);
                for clause in cx.axiom(axiom, &arguments, generation) {
                    cx.branch.activate_standing(clause, lit, &arguments);
                }
            }
            Move::Clause(lit, clause) => cx.branch.activate_standing(clause, lit, &[]),
            Move::Split(literal) => {
                cx.meter.count(Count::GuessedSplits, 1);
                cx.arrive(literal.left, generation);
                cx.arrive(literal.right, generation);
                let lit = cx.lit(literal);
                cx.split(lit);
            }
            Move::Introduce(term) => {
                cx.meter.count(Count::GuessedTerms, 1);
                cx.arrive(term, generation);
                theory.introduce(cx, term, generation)?;
            }
            Move::Meet(watcher, constructor) => theory.meet(cx, watcher, constructor)?,
            Move::Operator(lit, operator) => {
                cx.meter.count(Count::Operators, 1);
                schema::instantiate_schema(cx, lit, operator, generation);
            }
        }
        Ok(())
    }
}

/// Finds a true literal for `clause`, by the assignment or by the e-graph.
fn settle(cx: &mut Context, clause: ClauseRef) -> Result<bool, Conflict> {
    if cx.branch.take_true(&cx.sat, clause) {
        return Ok(true);
    }
    let (mut refuted, mut unknown) = (SmallVec::<[Lit; 4]>::new(), 0);
    for lit in cx.sat.lits(clause).clone() {
        if cx.sat.value(lit).is_none() {
            match equality::evaluate(cx, lit) {
                Some(true) => {
                    equality::entail(cx, lit)?;
                    return Ok(cx.branch.take_true(&cx.sat, clause));
                }
                Some(false) => refuted.push(!lit),
                None => unknown += 1,
            }
        }
    }
    if unknown <= 1 {
        for lit in refuted {
            equality::entail(cx, lit)?;
        }
        cx.sat.attach(clause)?;
    }
    Ok(cx.branch.take_true(&cx.sat, clause))
}
