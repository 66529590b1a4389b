//! Untrusted. Proves facts about the reachable states, with the invariants that they need.
//!
//! Any state predicate of the module that holds initially may be assumed. One that a proof uses must
//! then be preserved by every step. If it is not, it is dropped, with the proofs that used it. This is
//! Houdini (Flanagan and Leino, 2001), driven by demand.

use crate::budget::Budget;
use crate::formula::{conjuncts, head, name_of, primed, primed_whole, symbols, under};
use crate::goal::{Assumption, Claim, Goal, Known, Standing};
use crate::leaf::{Trials, distinct};
use crate::proof::{Citation, Proof, Step};
use crate::relevance::reach;
use crate::search::Search;
use crate::split::Shaper;
use crate::temporal::{Behavior, Way};
use crate::tuning::{self, budget, cap};
use kernel::{Level, Modality, Op, Term};

/// A goal about the reachable states, each with what it assumes.
#[derive(Clone, PartialEq)]
pub(crate) enum Duty {
    Constant(Term),
    Initially(Term),
    InState(Vec<Term>, Term),
    InStep(Vec<Term>, Term),
}

impl Duty {
    fn wanted(&self) -> Term {
        let (Self::Constant(wanted)
        | Self::Initially(wanted)
        | Self::InState(_, wanted)
        | Self::InStep(_, wanted)) = self;
        *wanted
    }
}

/// A formula that a duty may assume.
struct Offer {
    formula: Term,
    /// The same of the next state, unless it is an action.
    next: Option<Term>,
    source: Source,
}

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// The premise at this position says that it always holds.
    Premise(usize),
    /// The goal says so.
    Wanted,
    Conjecture,
    Refuted,
}

struct Done {
    duty: Duty,
    /// With only the offers that the proof uses.
    claim: Claim,
    proof: Proof,
    offers: Vec<usize>,
}

pub(crate) struct Invariance<'a> {
    search: Search<'a>,
    goal: &'a Goal,
    shaper: Shaper<'a>,
    behavior: Behavior,
    initial: Vec<Term>,
    /// The `[Next]_vars` of the specification.
    steps: Vec<Term>,
    offers: Vec<Offer>,
    /// The position of each is the index of its step. A proof that is withdrawn leaves a gap.
    done: Vec<Option<Done>>,
    /// The attempts that have failed, to show how far they got.
    failed: Vec<(Duty, Proof)>,
    /// Those of the ways that are taken.
    denials: Vec<Term>,
}

impl<'a> Invariance<'a> {
    pub(crate) fn new(
        search: Search<'a>,
        goal: &'a Goal,
        shaper: Shaper<'a>,
        behavior: Behavior,
        budget: &mut Budget,
    ) -> Self {
        let (initial, steps, offers, done, failed, denials) = Default::default();
        let mut this =
            Self { search, goal, shaper, behavior, initial, steps, offers, done, failed, denials };
        for (at, premise) in this.behavior.premises.clone().into_iter().enumerate() {
            let (terms, is_assumed) = (this.shaper.view(), at < this.behavior.assumed);
            let always = under(terms, Op::Always, premise.formula);
            match always.map(|it| (it, terms.level(it))) {
                Some((step, Level::Action)) if is_assumed => this.steps.push(step),
                Some((_, Level::Temporal | Level::Action)) => {}
                Some((holds, _)) => conjuncts(terms, holds)
                    .into_iter()
                    .for_each(|it| _ = this.offer(it, Source::Premise(at))),
                None if is_assumed && terms.level(premise.formula) <= Level::State => {
                    this.initial.push(premise.formula)
                }
                None => {}
            }
        }
        this.conjecture(budget);
        this
    }

    fn offer(&mut self, formula: Term, source: Source) -> usize {
        self.offers.iter().position(|offer| offer.formula == formula).unwrap_or_else(|| {
            let next = Some(primed(self.shaper.terms(), formula));
            self.offers.push(Offer { formula, next, source });
            self.offers.len() - 1
        })
    }

    /// Offers the module's predicates that hold initially.
    fn conjecture(&mut self, budget: &mut Budget) {
        let (scope, goal) = (self.search.scope, self.context());
        let terms = &*goal.terms;
        let names = |formulas: &mut dyn Iterator<Item = Term>| {
            let roots = formulas.flat_map(|formula| symbols(terms, formula));
            Vec::from_iter(reach(scope, &goal, roots, |_| true).into_iter().filter_map(name_of))
        };
        // A guard of an action is no invariant, and a part of a known invariant is known.
        let mut excluded = names(&mut self.steps.iter().copied());
        excluded.extend(self.initial.iter().filter_map(|&initial| head(terms, initial)));
        let mut known = Vec::from_iter(self.offers.iter().filter_map(|it| head(terms, it.formula)));
        while let Some(name) = known.pop() {
            known
                .extend(scope.members(terms, name).into_iter().filter(|it| !excluded.contains(it)));
            excluded.push(name);
        }
        let is_new = |predicate: &&Term| {
            head(terms, **predicate).is_some_and(|name| {
                let body = terms.names[name as usize].body;
                let parts = body.map_or(0, |body| conjuncts(terms, body).len());
                !excluded.contains(&name) && scope.members(terms, name).len() < parts
            })
        };
        let predicates = scope.predicates.iter().filter(is_new).rev().take(cap::CONJECTURES);
        for &predicate in Vec::from_iter(predicates).into_iter().rev() {
            let (work, duty) = (self.search.scaled(budget::CONJECTURE), Duty::Initially(predicate));
            if !self.steps.is_empty() && budget.at_most(work, |it| self.attempt(&duty, false, it)) {
                self.offer(predicate, Source::Conjecture);
            }
        }
    }

    fn context(&self) -> Goal {
        Goal { terms: self.shaper.shared(), ..self.goal.clone() }
    }

    fn find(&self, duty: &Duty) -> Option<&Done> {
        self.done.iter().flatten().find(|done| done.duty == *duty)
    }

    /// The two duties that make an offer an invariant.
    fn duties(&self, offer: usize) -> [Duty; 2] {
        let Offer { formula, next, .. } = self.offers[offer];
        [Duty::Initially(formula), Duty::InStep(vec![formula], next.unwrap_or(formula))]
    }

    /// The offers that `duty` may assume: each with its position, and as it is assumed.
    fn offered(&self, duty: &Duty) -> Vec<(usize, Term, Standing)> {
        let (scope, terms) = (self.search.scope, self.shaper.view());
        let (own, wanted): (&[Term], _) = match duty {
            Duty::Constant(_) => return Vec::new(),
            Duty::Initially(wanted) => (&[], *wanted),
            Duty::InState(own, wanted) | Duty::InStep(own, wanted) => (own, *wanted),
        };
        let names =
            own.iter().flat_map(|&it| conjuncts(terms, it)).filter_map(|it| head(terms, it));
        let parts =
            Vec::from_iter(names.flat_map(|it| [vec![it], scope.members(terms, it)].concat()));
        let mut offered = Vec::new();
        for (at, offer) in self.offers.iter().enumerate() {
            let is_premise = matches!(offer.source, Source::Premise(_));
            let standing = if is_premise { Standing::Spare } else { Standing::Conjectured };
            let is_circular =
                !is_premise && (offer.formula == wanted || matches!(duty, Duty::Initially(_)));
            // The parts of an invariant are proved with it.
            let is_part = offer.source == Source::Conjecture
                && head(terms, offer.formula).is_some_and(|name| parts.contains(&name));
            if offer.source == Source::Refuted || is_circular || is_part {
                continue;
            }
            offered.extend((!own.contains(&offer.formula)).then_some((
                at,
                offer.formula,
                standing,
            )));
            // Types come first, so their own step assumes nothing of the next state.
            let is_type = |formula| scope.gives_types(terms, formula);
            let is_earlier =
                is_premise || (is_type(offer.formula) && !own.iter().copied().any(is_type));
            let next = offer.next.filter(|_| is_earlier && matches!(duty, Duty::InStep(..)));
            offered.extend(next.map(|next| (at, next, standing)));
        }
        offered
    }

    /// Whether the duty is now done. If it `must` be, an outline keeps a proof with open leaves.
    fn attempt(&mut self, duty: &Duty, must: bool, budget: &mut Budget) -> bool {
        let (given, wanted) = match duty {
            Duty::Constant(wanted) => (Vec::new(), *wanted),
            Duty::Initially(wanted) => (self.initial.clone(), *wanted),
            Duty::InState(own, wanted) => (own.clone(), *wanted),
            Duty::InStep(own, wanted) => ([&own[..], &self.steps].concat(), *wanted),
        };
        let (outer, offered) = (self.context(), self.offered(duty));
        let step = outer.step(self.done.len());
        let mut goal = outer.within(&Claim::assuming(given.iter().copied(), wanted), Some(step));
        goal.known.retain(|known| {
            outer.terms.level(known.formula) < Level::Temporal || known.citation.is_none()
        });
        for &(_, formula, standing) in &offered {
            let citation = Some(Citation::step(step));
            goal.known.push(Known { formula, modality: Modality::Now, citation, standing });
        }
        let search = Search { outlines: must && self.search.outlines, ..self.search };
        let earlier = self.failed.iter().rfind(|it| it.0 == *duty && must && !search.outlines);
        let proof = match earlier {
            Some((_, proof)) => Proof { used: Default::default(), ..proof.clone() },
            None => search.prove(&goal, budget),
        };
        let is_done = proof.is_whole() || must;
        if is_done {
            let used = Vec::from_iter(offered.into_iter().filter(|it| proof.used.contains(&it.1)));
            let assumed = used.iter().map(|it| it.1).chain(given);
            let claim =
                Claim { assumptions: assumed.map(Assumption::Holds).collect(), goal: wanted };
            let offers = distinct(used.into_iter().map(|it| it.0));
            self.done.push(Some(Done { duty: duty.clone(), claim, proof, offers }));
        } else {
            self.failed.push((duty.clone(), proof));
        }
        is_done
    }

    /// `duties`, and all those that their proofs so far lead to, each with the offer that it is for.
    fn closure(&self, duties: &[Duty]) -> Vec<(Duty, Option<usize>)> {
        let (mut found, mut next) = (Vec::from_iter(duties.iter().map(|it| (it.clone(), None))), 0);
        while let Some((duty, _)) = found.get(next).cloned() {
            next += 1;
            for &offer in self.find(&duty).iter().flat_map(|done| &done.offers) {
                let more = match self.offers[offer].source {
                    Source::Premise(at) => self.conditions(at),
                    _ => self.duties(offer).into(),
                };
                let new = more.into_iter().filter(|duty| found.iter().all(|it| it.0 != *duty));
                found.extend(Vec::from_iter(new.map(|duty| (duty, Some(offer)))));
            }
        }
        found
    }

    fn conditions(&self, premise: usize) -> Vec<Duty> {
        self.behavior.premises[premise].conditions.iter().copied().map(Duty::Constant).collect()
    }

    /// Does `duties`, and establishes the invariants that they use.
    fn establish(&mut self, duties: &[Duty], must: bool, budget: &mut Budget) -> bool {
        while let Some((duty, offer)) =
            self.closure(duties).into_iter().find(|it| self.find(&it.0).is_none())
        {
            if self.attempt(&duty, must && offer.is_none(), budget) {
                continue;
            }
            // A budget that is spent refutes nothing.
            let Some(offer) = offer.filter(|_| must || !budget.is_over()) else { return false };
            self.offers[offer].source = Source::Refuted;
            for done in &mut self.done {
                done.take_if(|done| done.offers.contains(&offer));
            }
        }
        true
    }

    /// Whether some offer says more than types, and is no part of what the duties want.
    fn has_other_invariant(&self, duties: &[Duty]) -> bool {
        let (scope, terms) = (self.search.scope, self.shaper.view());
        let parts = duties.iter().flat_map(|duty| conjuncts(terms, duty.wanted()));
        let names = parts.filter_map(|part| head(terms, part));
        let parts =
            Vec::from_iter(names.flat_map(|it| [vec![it], scope.members(terms, it)].concat()));
        self.offers.iter().any(|offer| {
            matches!(offer.source, Source::Premise(_) | Source::Conjecture)
                && !scope.gives_types(terms, offer.formula)
                && head(terms, offer.formula).is_none_or(|name| !parts.contains(&name))
        })
    }

    /// The duties of a way, if they are done.
    fn follow(&mut self, way: &Way, must: bool, budget: &mut Budget) -> Option<Vec<Duty>> {
        let mut duties = way.duties.clone();
        if way.is_last_resort && !self.has_other_invariant(&duties) {
            return None;
        }
        duties.extend(way.premises.iter().flat_map(|&premise| self.conditions(premise)));
        if let Some(invariant) = way.invariant {
            let offer = self.offer(invariant, Source::Wanted);
            duties.extend(self.duties(offer));
        }
        if !way.is_shortcut {
            return self.establish(&duties, must, budget).then_some(duties);
        }
        // A predicate that has the wanted one as a conjunct is no simpler to prove.
        let (scope, terms) = (self.search.scope, self.shaper.view());
        let wanted = duties.iter().flat_map(|duty| conjuncts(terms, duty.wanted()));
        let wanted = Vec::from_iter(wanted.filter_map(|part| head(terms, part)));
        let parts = Vec::from_iter(wanted.iter().flat_map(|&name| scope.members(terms, name)));
        let includes = |offer: &Offer| {
            let name = head(terms, offer.formula).filter(|_| offer.source == Source::Conjecture);
            name.is_some_and(|name| {
                parts.contains(&name)
                    || (scope.members(terms, name).iter().chain([&name]))
                        .any(|it| wanted.contains(it))
            })
        };
        let hidden =
            Vec::from_iter((0..self.offers.len()).filter(|&at| includes(&self.offers[at])));
        hidden.iter().for_each(|&at| self.offers[at].source = Source::Refuted);
        // Types alone imply little.
        let may_follow = self.has_other_invariant(&duties);
        let work =
            self.search.scaled(if may_follow { budget::SHORTCUT } else { budget::CONJECTURE });
        let follows =
            budget.at_most(work, |it| duties.iter().all(|duty| self.attempt(duty, false, it)));
        hidden.iter().for_each(|&at| self.offers[at].source = Source::Conjecture);
        (follows && self.establish(&duties, false, budget)).then_some(duties)
    }

    /// There is a list of ways for each conjunct of the conclusion.
    pub(crate) fn prove(mut self, conjuncts: Vec<Vec<Way>>, budget: &mut Budget) -> Option<Proof> {
        let (mut duties, mut premises, mut is_whole) = (Vec::new(), Vec::new(), true);
        let mut spare = budget.part(if self.search.outlines { budget.left() } else { 0 });
        conjuncts.iter().all(|ways| !ways.is_empty()).then_some(())?;
        for ways in &conjuncts {
            let mut likely = ways
                .iter()
                .filter(|_| is_whole || self.search.outlines)
                .collect::<Vec<_>>()
                .into_iter();
            let found = likely.find_map(|way| Some((way, self.follow(way, false, budget)?)));
            is_whole &= found.is_some();
            let (way, own) = found.or_else(|| {
                let way = ways.iter().find(|way| !way.is_shortcut)?;
                Some((way, self.follow(way, true, &mut spare)?))
            })?;
            duties.extend(own);
            premises.extend(&way.premises);
            self.denials.extend(way.denial);
        }
        // A later conjunct may have refuted what an earlier one used.
        self.establish(&duties, true, &mut spare);
        self.conclude(&distinct(duties), premises, budget)
    }

    fn conclude(
        mut self,
        duties: &[Duty],
        mut premises: Vec<usize>,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let needed = self.closure(duties);
        let is_needed = |done: &Done| needed.iter().any(|it| it.0 == done.duty);
        let done = std::mem::take(&mut self.done).into_iter().enumerate();
        let mut done =
            Vec::from_iter(done.filter_map(|(index, done)| Some((index, done.filter(is_needed)?))));
        done.sort_by_key(|(_, done)| match done.duty {
            Duty::Constant(_) => 0,
            Duty::Initially(_) => 1,
            Duty::InStep(..) => 2,
            Duty::InState(..) => 3,
        });
        let formulas =
            Vec::from_iter(done.iter().map(|(_, it)| it.claim.formula(self.shaper.terms())));
        // To TLAPS's temporal prover, `x' = 1` has nothing to do with `x = 1`.
        for (_, Done { claim, .. }) in &mut done {
            claim.goal = primed_whole(self.shaper.terms(), claim.goal);
            for assumption in &mut claim.assumptions {
                if let Assumption::Holds(formula) = assumption {
                    *formula = primed_whole(self.shaper.terms(), *formula);
                }
            }
        }
        let (mut last, mut steps) = (self.context(), Vec::new());
        for ((index, done), formula) in done.into_iter().zip(formulas) {
            premises.extend(done.offers.iter().filter_map(
                |&offer| match self.offers[offer].source {
                    Source::Premise(at) => Some(at),
                    _ => None,
                },
            ));
            let denial = done.claim.assumptions.iter().rposition(
                |it| matches!(it, Assumption::Holds(formula) if self.denials.contains(formula)),
            );
            let writer = self.search.scope.printer(&last.terms);
            let statement = done.claim.text_denying(&last.terms, &writer, denial)?;
            steps.push(Step { id: Some(last.step(index)), statement, proof: Some(done.proof) });
            last.learn(formula, Some(last.step(index)), Standing::Given);
        }
        let facts = premises.into_iter().flat_map(|at| self.behavior.premises[at].facts.clone());
        let selection = self.search.temporally(&last, facts.collect());
        Some(
            Trials::new(self.search, &last)
                .insist(selection, tuning::reach::TEMPORAL, budget)?
                .after(steps),
        )
    }
}
