//! Untrusted. A decision procedure for propositional temporal logic.
//!
//! A state is a model of the clauses that always hold. It fixes the next values of the *latches*:
//! the atoms whose primes occur, among them every `[]F`. The search walks from state to state looking
//! for a fair cycle. A state with no successor is excluded by a clause. For a false `[]F`, property
//! directed reachability (Bradley, 2011) finds either a path to `~F` or an invariant, which the
//! kernel's induction turns into a clause that excludes the state.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::grounding;
use super::log::Step;
use super::sat::{Analysis, Conflict, Lit, Lits, Sat};
use super::shape::Shapes;
use super::statistics::{Count, Statistics, Technique};
use super::strategy::Failure;
use super::tuning::work;
use kernel::{Axiom, ClauseId, Derivation, Kernel, Literal, Modality, Op, Rule, Term, Terms};

/// A conjunction of literals.
type Cube = Vec<Lit>;

enum Stop {
    Refuted(Step),
    Failed(Failure),
}

enum Answer {
    /// The next values of the latches, and whether each `[]F` was true or had a false `F`.
    Model(Cube, Vec<bool>),
    /// A clause of negated assumptions.
    Core(Lits, Step),
}

struct Temporal {
    kernel: Kernel,
    sat: Sat,
    budget: u64,
    defined: FxHashSet<usize>,
    /// Each latch, and its next value.
    latches: Vec<(Lit, Lit)>,
    /// Each `[]F`, with `F`.
    eventualities: Vec<(Lit, Term)>,
    /// The variables that decisions are made on.
    atoms: Vec<Lit>,
}

/// What the procedure makes of quantifiers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantifiers {
    Opaque,
    /// If none can be, there is no search.
    Opened,
}

pub(super) fn refute(
    kernel: Kernel,
    quantifiers: Quantifiers,
    base: usize,
    budget: u64,
    statistics: &mut Statistics,
) -> Result<Derivation, Failure> {
    let (defined, latches, eventualities, atoms) = Default::default();
    let mut temporal =
        Temporal { kernel, sat: Sat::new(), budget, defined, latches, eventualities, atoms };
    let stop = temporal.search(quantifiers);
    statistics.charge(Technique::Temporal, temporal.sat.work());
    statistics.count(Count::TemporalSearches, 1);
    statistics.count(Count::Latches, temporal.latches.len() as u64);
    match stop {
        Stop::Failed(failure) => Err(failure),
        Stop::Refuted(empty) => temporal
            .sat
            .log
            .derivation(&mut temporal.kernel, &mut Shapes::default(), base, empty)
            .ok_or(Failure::Internal),
    }
}

impl Temporal {
    fn search(&mut self, quantifiers: Quantifiers) -> Stop {
        let outcome = self.begin(quantifiers).and_then(|(initial, steps)| {
            loop {
                if let Some((_, step)) = self.walk(&initial)? {
                    return Ok(self
                        .sat
                        .log
                        .implied(Vec::new(), steps.into_iter().chain([step]).collect()));
                }
            }
        });
        outcome.map_or_else(|stop| stop, Stop::Refuted)
    }

    /// Loads what always holds. Returns what holds now, and why.
    fn begin(&mut self, quantifiers: Quantifiers) -> Result<(Cube, Vec<Step>), Stop> {
        let premises = self.sat.log.premises(&mut self.kernel).map_err(Stop::Failed)?;
        let modalities: Vec<_> =
            self.kernel.sequent.hypotheses.iter().rev().map(|hypothesis| hypothesis.1).collect();
        let literals = Vec::from_iter(premises.iter().map(|premise| premise.0));
        let modalities = [Modality::Now].into_iter().chain(modalities);
        let mut premises = Vec::from_iter(premises.into_iter().zip(modalities));
        if quantifiers == Quantifiers::Opened {
            let rules = grounding::rules(self.kernel.terms(), &literals);
            if rules.is_empty() {
                return Err(Stop::Failed(Failure::Saturated));
            }
            for rule in rules {
                premises.extend(self.load(rule)?.map(|premise| (premise, Modality::Now)));
            }
        }
        let (mut initial, mut steps) = (Vec::new(), Vec::new());
        for ((literal, step), modality) in premises {
            let lit = self.sat.lit(&self.kernel.sequent.terms, literal);
            self.define(lit)?;
            if lit == Lit::FALSE {
                return Err(Stop::Refuted(step));
            } else if modality == Modality::Always {
                self.add(&[lit], step)?;
            } else if initial.contains(&!lit) {
                steps.push(step);
                return Err(Stop::Refuted(self.sat.log.implied(Vec::new(), steps)));
            } else {
                initial.push(lit);
                steps.push(step);
            }
        }
        self.atoms = self.sat.atoms().collect();
        for lit in self.atoms.clone() {
            let Literal { left, right, .. } = self.sat.literal(lit);
            let is_compound = left == Term::TRUE && is_connective(self.kernel.terms().op(right));
            let next = self.next(lit)?;
            if !is_compound && next.variable() <= self.atoms.len() {
                self.latches.push((lit, next));
            }
        }
        Ok((initial, steps))
    }

    /// Adds the clauses of a rule. If it yields one that holds only now, returns that as a formula.
    fn load(&mut self, rule: Rule) -> Result<Option<(Literal, Step)>, Stop> {
        if self.kernel.apply(&rule).is_err() {
            return Ok(None);
        }
        let rule = Rc::new(rule);
        for (position, clause) in std::mem::take(&mut self.kernel.clauses).into_iter().enumerate() {
            let (step, terms) = (self.sat.log.clause_of(&rule, position), self.kernel.terms());
            if clause.modality == Modality::Now {
                let disjuncts =
                    Vec::from_iter(clause.literals.iter().map(|&it| formula(terms, it)));
                let any = terms.node(Op::Or, &disjuncts);
                let connective = Rc::new(Rule::Axiom(Axiom::Connective, vec![any]));
                let steps = (0..disjuncts.len()).map(|at| self.sat.log.clause_of(&connective, at));
                let (steps, literal) = (steps.chain([step]).collect(), Literal::of(terms, any));
                return Ok(Some((literal, self.sat.log.implied(vec![literal], steps))));
            }
            let lits: Lits = clause.literals.iter().map(|&it| self.sat.lit(terms, it)).collect();
            self.add(&lits, step)?;
            lits.into_iter().try_for_each(|lit| self.define(lit))?;
        }
        Ok(None)
    }

    fn heed(&self) -> Result<(), Stop> {
        let is_spent = self.sat.work() > self.budget || super::interrupt::is_raised();
        if is_spent { Err(Stop::Failed(Failure::Budget)) } else { Ok(()) }
    }

    fn next(&mut self, lit: Lit) -> Result<Lit, Stop> {
        let Literal { left, right, positive } = self.sat.literal(lit);
        let Kernel { sequent, expander, .. } = &mut self.kernel;
        let mut prime = |term| {
            sequent
                .terms
                .prime(term, &mut expander.primed)
                .map_err(|_| Stop::Failed(Failure::TooLarge))
        };
        let next = Literal { positive, ..Literal::equation(prime(left)?, prime(right)?) };
        Ok(self.sat.lit(&sequent.terms, next))
    }

    /// Adds the clauses of the connectives and of `[]` in the formula of `lit`.
    fn define(&mut self, lit: Lit) -> Result<(), Stop> {
        let Literal { left, right: formula, .. } = self.sat.literal(lit);
        if left != Term::TRUE || !self.defined.insert(lit.variable()) {
            return Ok(());
        }
        self.heed()?;
        let Kernel { sequent, expander, .. } = &mut self.kernel;
        let (axiom, argument) = match sequent.terms.op(formula) {
            Op::Always => {
                let inner = sequent.terms.arguments(formula)[0];
                self.eventualities.push((lit.with_sign(true), inner));
                (Axiom::Always, inner)
            }
            op if is_connective(op) => (Axiom::Connective, formula),
            _ => return Ok(()),
        };
        let clauses = axiom.clauses(&mut sequent.terms, expander, &[argument]).unwrap_or_default();
        let rule = Rc::new(Rule::Axiom(axiom, vec![argument]));
        for (position, clause) in clauses.iter().enumerate() {
            let lits: Lits = clause
                .literals
                .iter()
                .map(|&l| self.sat.lit(&self.kernel.sequent.terms, l))
                .collect();
            let step = self.sat.log.clause_of(&rule, position);
            self.add(&lits, step)?;
            lits.into_iter().try_for_each(|lit| self.define(lit))?;
        }
        Ok(())
    }

    fn add(&mut self, lits: &[Lit], step: Step) -> Result<(), Stop> {
        self.sat.backtrack(0);
        let outcome = self.sat.add(lits.iter().copied(), step);
        self.settle(outcome)
    }

    /// Learns from conflicts until propagation ends without one.
    fn settle(&mut self, mut outcome: Result<(), Conflict>) -> Result<(), Stop> {
        while let Err(conflict) = outcome.and_then(|()| self.sat.propagate()) {
            match self.sat.analyse(conflict) {
                Analysis::Refuted(empty) => return Err(Stop::Refuted(empty)),
                Analysis::Learned(clause, level) => {
                    self.sat.backtrack(level);
                    outcome = self.sat.attach(clause);
                }
            }
        }
        Ok(())
    }

    /// Adds a clause over the latches that always holds, for this state and the next.
    fn exclude(&mut self, lits: &[Lit], step: Step) -> Result<(), Stop> {
        self.add(lits, step)?;
        let next = lits.iter().map(|&lit| self.next(lit)).collect::<Result<Lits, _>>()?;
        let shifted = self.sat.log.rule(Rule::Next(ClauseId(step.0)));
        self.add(&next, shifted)
    }

    fn solve(&mut self, assumptions: &[Lit]) -> Result<Answer, Stop> {
        self.sat.backtrack(0);
        if let Some(&lit) =
            assumptions.iter().find(|&&lit| lit == Lit::FALSE || assumptions.contains(&!lit))
        {
            // The core is a tautology, as is the unfolding of a formula that has nothing to unfold.
            let Literal { left, right, .. } = self.sat.literal(lit);
            let formula = self.kernel.terms().binary(Op::Equal, left, right);
            let step = self.sat.log.rule(Rule::Axiom(Axiom::Expansion, vec![formula]));
            return Ok(Answer::Core(Lits::from_slice(&[!lit, lit]), step));
        }
        loop {
            self.sat.charge(self.atoms.len() as u64 / work::ATOMS_PER_UNIT + 1);
            self.heed()?;
            let open = assumptions.iter().copied().find(|&lit| self.sat.value(lit) != Some(true));
            if let Some(lit) = open.filter(|&lit| self.sat.value(lit) == Some(false)) {
                let (clause, step) = self.sat.analyse_final(lit);
                return Ok(Answer::Core(clause, step));
            }
            let free = self.atoms.iter().copied().filter(|&lit| self.sat.value(lit).is_none());
            let Some(lit) = open.or_else(|| {
                free.max_by(|&a, &b| self.sat.activity(a).total_cmp(&self.sat.activity(b)))
            }) else {
                break;
            };
            self.sat.decide(lit);
            self.settle(Ok(()))?;
        }
        let holds = |lit| self.sat.value(lit) == Some(true);
        let next = self.latches.iter().map(|&(latch, next)| latch.with_sign(holds(next))).collect();
        let mut met = Vec::new();
        for (always, formula) in self.eventualities.clone() {
            let formula = self.sat.formula(&self.kernel.sequent.terms, formula);
            met.push(
                self.sat.value(always) == Some(true) || self.sat.value(formula) == Some(false),
            );
        }
        Ok(Answer::Model(next, met))
    }

    /// Looks for a fair lasso. Ends when it has learnt a clause, or that nothing is initial.
    fn walk(&mut self, initial: &[Lit]) -> Result<Option<(Lits, Step)>, Stop> {
        let mut state = match self.solve(initial)? {
            Answer::Model(next, _) => next,
            Answer::Core(clause, step) => return Ok(Some((clause, step))),
        };
        let mut seen = FxHashSet::default();
        while seen.insert(state.clone()) {
            let met = match self.solve(&state)? {
                Answer::Model(next, met) => {
                    state = next;
                    met
                }
                Answer::Core(clause, step) => return self.exclude(&clause, step).map(|()| None),
            };
            for ((always, formula), met) in self.eventualities.clone().into_iter().zip(met) {
                if !met && !state.contains(&always) {
                    let Some(after) = self.fulfil(&state, formula)? else { return Ok(None) };
                    state = after;
                }
            }
        }
        Err(Stop::Failed(Failure::Saturated))
    }

    /// A state just after one where `formula` is false, reachable from `start`. If there is none,
    /// learns that states like `start` satisfy `[]formula`.
    fn fulfil(&mut self, start: &Cube, formula: Term) -> Result<Option<Cube>, Stop> {
        let fails = !self.sat.formula(&self.kernel.sequent.terms, formula);
        // No state in a cube of `frames[k]` reaches `~formula` in exactly `k` steps, nor in fewer.
        let mut frames: Vec<Vec<Cube>> = Vec::new();
        loop {
            frames.push(Vec::new());
            let mut stack = vec![(start.clone(), frames.len() - 1)];
            while let Some((state, depth)) = stack.last().cloned() {
                let escape = match depth {
                    0 => None,
                    _ => Some(self.disjunction(&frames[depth - 1..].concat())?),
                };
                let leaves = escape.map(|(_, _, next)| !next);
                let mut safe = Cube::new();
                let mut advanced = false;
                for goal in [Some(fails), leaves].into_iter().flatten() {
                    match self.shrink(&state, goal)? {
                        Ok(next) if goal == fails => return Ok(Some(next)),
                        Ok(next) => {
                            stack.push((next, depth - 1));
                            advanced = true;
                        }
                        Err(core) => safe.extend(core),
                    }
                }
                if !advanced {
                    safe.sort_unstable();
                    safe.dedup();
                    frames[depth].push(safe);
                    stack.pop();
                }
            }
            for depth in 0..frames.len() - 1 {
                for cube in std::mem::take(&mut frames[depth]) {
                    let (_, _, next) =
                        self.disjunction(&[frames[depth..].concat(), vec![cube.clone()]].concat())?;
                    let stays =
                        matches!(self.solve(&[&cube[..], &[!next]].concat())?, Answer::Core(..));
                    frames[depth + usize::from(stays)].push(cube);
                }
                if frames[depth].is_empty() && self.induct(&frames[depth..].concat(), formula)? {
                    return Ok(None);
                }
            }
        }
    }

    /// A successor of `state` by a step that satisfies `goal`, or a small part of `state` that has none.
    fn shrink(&mut self, state: &Cube, goal: Lit) -> Result<Result<Cube, Cube>, Stop> {
        let mut core = match self.solve(&[&[goal], &state[..]].concat())? {
            Answer::Model(next, _) => return Ok(Ok(next)),
            Answer::Core(clause, _) => {
                state.iter().copied().filter(|&lit| clause.contains(&!lit)).collect::<Cube>()
            }
        };
        for lit in core.clone() {
            let fewer: Cube = core.iter().copied().filter(|&other| other != lit).collect();
            if let Answer::Core(..) = self.solve(&[&[goal], &fewer[..]].concat())? {
                core = fewer;
            }
        }
        Ok(Err(core))
    }

    /// The formula that one of `cubes` holds, with its literal now and at the next instant.
    fn disjunction(&mut self, cubes: &[Cube]) -> Result<(Term, Lit, Lit), Stop> {
        let terms = &mut self.kernel.sequent.terms;
        let mut disjuncts = Vec::new();
        for cube in cubes {
            let conjuncts = cube.iter().map(|&lit| formula(terms, self.sat.literal(lit)));
            let conjuncts: Vec<_> = conjuncts.collect();
            disjuncts.push(terms.node(Op::And, &conjuncts));
        }
        disjuncts.sort_unstable();
        disjuncts.dedup();
        let formula = terms.node(Op::Or, &disjuncts);
        let now = self.sat.formula(terms, formula);
        let next = self.next(now)?;
        self.define(next)?;
        Ok((formula, now, next))
    }

    /// Learns that each cube implies `[]formula`, if their disjunction is an invariant.
    fn induct(&mut self, cubes: &[Cube], formula: Term) -> Result<bool, Stop> {
        let (invariant, now, next) = self.disjunction(cubes)?;
        self.define(now)?;
        let holds = self.sat.formula(&self.kernel.sequent.terms, formula);
        let mut premises = Vec::new();
        for conclusion in [next, holds] {
            match self.solve(&[now, !conclusion])? {
                Answer::Core(_, step) => premises.push(ClauseId(step.0)),
                Answer::Model(..) => return Ok(false),
            }
        }
        let step = self.sat.log.rule(Rule::Induction {
            invariant,
            formula,
            preserved: premises[0],
            implied: premises[1],
        });
        let always = self.kernel.terms().unary(Op::Always, formula);
        let always = self.sat.formula(&self.kernel.sequent.terms, always);
        self.add(&[!now, always], step)?;
        for cube in cubes.iter().filter(|cube| !cube.contains(&always)) {
            if let Answer::Core(clause, step) = self.solve(&[&cube[..], &[!always]].concat())? {
                self.exclude(&clause, step)?;
            }
        }
        Ok(true)
    }
}

fn formula(terms: &mut Terms, Literal { left, right, positive }: Literal) -> Term {
    let equation = terms.binary(Op::Equal, left, right);
    if positive { equation } else { terms.unary(Op::Not, equation) }
}

fn is_connective(op: Op) -> bool {
    matches!(op, Op::And | Op::Or | Op::Implies | Op::Equivalent | Op::If)
}
