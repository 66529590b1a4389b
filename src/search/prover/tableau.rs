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
use super::{
    branch, counting, equality, guesses, products, reals, recursion, schema, sequences, theory,
};
use kernel::{Axiom, Derivation, Kernel, Literal, Term, Terms};

pub(super) struct Search {
    cx: Context,
    theory: Theory,
    arithmetic: Arithmetic,
    powers: Powers,
    instances: Instances,
    schemas: Schemas,
    lemmas: Vec<Lemma>,
    /// The generation of the latest move.
    reached: Generation,
    /// For each decision, the state before it.
    marks: Vec<Mark>,
}

/// A formula that needs no hypothesis. A search proves it first, with nothing else in sight.
#[derive(Clone, Copy)]
pub(super) struct Lemma {
    pub(super) claim: Term,
    /// A formula about every natural number, which induction gives and the claim follows from.
    pub(super) induction: Option<Term>,
}

struct Mark {
    egraph: usize,
    theory: theory::Mark,
    branch: branch::Mark,
}

impl Search {
    pub(super) fn new(kernel: Kernel, strategy: Strategy, lemmas: &[Lemma]) -> Self {
        Self {
            cx: Context::new(kernel, strategy),
            theory: Theory::new(strategy.horizon),
            arithmetic: Arithmetic::default(),
            powers: Powers::default(),
            instances: Instances::default(),
            schemas: Schemas::default(),
            lemmas: lemmas.into(),
            reached: 0,
            marks: Vec::new(),
        }
    }

    /// `base` is the number of the sequent's own terms. Also gives the generation of the latest move.
    pub(super) fn derive(
        mut self,
        base: usize,
        statistics: &mut Statistics,
    ) -> (Result<Derivation, Failure>, Generation) {
        let empty = self.refute();
        statistics.count(Count::Searches, 1);
        self.cx.account(statistics);
        let Context { pool, sat, .. } = &mut self.cx;
        (
            empty.and_then(|it| pool.derivation(&sat.log, base, it).ok_or(Failure::Internal)),
            self.reached,
        )
    }

    /// Whether it proves `lemma`.
    pub(super) fn proves(mut self, lemma: Lemma, statistics: &mut Statistics) -> bool {
        self.seal(Term::FALSE);
        let holds = self.establish(lemma);
        statistics.count(Count::Searches, 1);
        self.cx.account(statistics);
        holds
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

    fn seal(&mut self, goal: Term) {
        let (terms, shapes) = self.cx.pool.shaped();
        self.cx.egraph.add(terms, shapes, Term::TRUE);
        self.cx.egraph.add(terms, shapes, Term::FALSE);
        self.cx.pool.seal(goal);
    }

    fn refute(&mut self) -> Result<Step, Failure> {
        let premises = self.cx.pool.premises(&mut self.cx.sat.log)?;
        self.seal(premises[0].0.right);
        let mut lemmas = std::mem::take(&mut self.lemmas);
        lemmas.retain(|&lemma| self.establish(lemma));
        let Self { cx, theory, .. } = self;
        let sides = premises.iter().flat_map(|(literal, _)| [literal.left, literal.right]);
        theory.note_choices(cx.terms(), sides);
        for (literal, step) in premises {
            let lit = cx.lit(literal);
            cx.sat.store([lit], step).into_iter().for_each(|clause| cx.branch.activate(clause));
        }
        for lemma in lemmas {
            let holds = cx.formula(lemma.claim);
            cx.split(holds);
        }
        self.run(None)
    }

    /// Whether the claim has been learnt. Nothing else of its search stays on the branch.
    fn establish(&mut self, lemma: Lemma) -> bool {
        _ = self.run(Some(lemma));
        self.backtrack(0);
        (self.theory, self.reached) = (Theory::new(self.cx.strategy.horizon), 0);
        let holds = self.cx.formula(lemma.claim);
        self.cx.sat.value(holds) == Some(true)
    }

    /// Makes it the first decision that `lemma` is false. False once that is no longer open.
    fn deny(&mut self, lemma: Lemma) -> Result<bool, Conflict> {
        self.drain()?;
        let holds = self.cx.formula(lemma.claim);
        if self.cx.sat.value(holds).is_some() {
            return Ok(false);
        }
        self.decide(!holds);
        if let Some(induction) = lemma.induction {
            self.cx.invoke(Axiom::NaturalInduction, &[induction], 0);
        }
        Ok(true)
    }

    fn run(&mut self, denied: Option<Lemma>) -> Result<Step, Failure> {
        let mut outcome = Ok(true);
        loop {
            outcome = match outcome {
                _ if self.cx.is_spent() => return Err(Failure::Budget),
                Ok(false) => return Err(Failure::Saturated),
                Ok(true) => match denied {
                    Some(lemma) if self.marks.is_empty() => self.deny(lemma),
                    _ => self.advance(),
                },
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
        if self.powers.evaluate_all(&mut self.cx) || products::split_remainders(&mut self.cx) {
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
        reals::offer(cx, &index, &mut moves);
        recursion::offer(cx, &index, &mut moves);
        counting::offer(cx, &index, &mut moves);
        sequences::offer(cx, &index, &mut moves);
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
            self.reached = self.reached.max(generation);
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
            Move::Unary(axiom, term) => {
                cx.meter.count(Count::GuessedAxioms, 1);
                for clause in cx.axiom(axiom, &[term], generation) {
                    cx.branch.activate_standing(clause, Lit::TRUE, &[term]);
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
