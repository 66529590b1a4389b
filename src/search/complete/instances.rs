//! Untrusted. Instances of theorems, at the terms that a goal mentions.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::formula::{self, NameId, bare, conjuncts, head, sides, under};
use crate::goal::{Assumption, Claim};
use crate::leaf::distinct;
use crate::split::Shaper;
use crate::tuning::cap;
use kernel::{Level, Op, Role, Term, Terms};
use prover::subterms;

/// The closed terms of some formulas, and of the definitions that those apply, the nearest first.
#[derive(Default)]
pub(crate) struct Pool {
    pub(crate) terms: Vec<Term>,
    seen: FxHashSet<Term>,
}

impl Pool {
    pub(crate) fn add(
        &mut self,
        shaper: &mut Shaper,
        formula: Term,
        enters: &dyn Fn(NameId) -> bool,
    ) {
        let (mut pending, mut next) = (vec![formula], 0);
        while let Some(&term) = pending.get(next).filter(|_| self.seen.len() < cap::POOL) {
            next += 1;
            if !self.seen.insert(term) {
                continue;
            }
            let (op, arguments) = shaper.view().parts(term);
            if shaper.view().is_closed(term) {
                self.terms.push(term);
                let is_name = matches!(op, Op::Name { .. } | Op::Prime);
                if is_name && head(shaper.view(), term).is_none_or(enters) {
                    pending.extend(shaper.unfold(term));
                    shaper.unfolded.clear();
                }
            }
            match op {
                Op::Prime => pending.push(formula::primed(shaper.terms(), arguments[0])),
                _ => pending.extend(arguments),
            }
        }
    }
}

/// A theorem with a hole for each of its quantified variables.
pub(crate) struct Template {
    claim: Claim,
    holes: Vec<Term>,
    /// The parts that suggest values for the holes, the most telling first.
    patterns: Vec<Term>,
}

pub(crate) struct Instance {
    pub(crate) premises: Vec<Term>,
    pub(crate) conclusion: Term,
    /// Two variables have one value, which seldom says anything.
    pub(crate) is_degenerate: bool,
    /// The conclusion applies an operator to something new, or still has a variable.
    pub(crate) is_remote: bool,
}

type Binding = FxHashMap<Term, Term>;

impl Template {
    pub(crate) fn of(shaper: &mut Shaper, theorem: Term) -> Option<Self> {
        let (mut assumptions, mut goal) = (Vec::new(), bare(shaper.view(), theorem));
        loop {
            if let Some([premise, rest]) = sides(shaper.view(), Op::Implies, goal) {
                assumptions
                    .extend(conjuncts(shaper.view(), premise).into_iter().map(Assumption::Holds));
                goal = bare(shaper.view(), rest);
            } else if under(shaper.view(), Op::Forall, goal).is_some() {
                goal = shaper.open(goal, &mut assumptions)?;
            } else {
                break;
            }
        }
        let (terms, mut holes, mut premises, mut bounds) =
            (shaper.view(), Vec::new(), Vec::new(), Vec::new());
        for &assumption in &assumptions {
            match assumption {
                Assumption::New(hole, bound) => {
                    holes.push(hole);
                    bounds.extend(bound);
                }
                Assumption::Holds(premise) => premises.push(premise),
            }
        }
        let applies = |&part: &Term| {
            let is_call = head(terms, part).is_some() && !terms.arguments(part).is_empty();
            is_call
                && terms.is_closed(part)
                && subterms(terms, [part]).iter().any(|it| holes.contains(it))
        };
        let calls = |formula: Term| subterms(terms, [formula]).into_iter().filter(applies);
        let (actions, others): (Vec<_>, Vec<_>) =
            premises.iter().partition(|&&it| terms.level(it) == Level::Action);
        let formulas = actions.into_iter().chain([goal]).chain(others);
        let patterns = formulas.flat_map(calls).take(cap::PATTERNS).chain(bounds).collect();
        let is_first_order = !matches!(terms.op(goal), Op::Schema { .. });
        is_first_order.then_some(Self { claim: Claim { assumptions, goal }, holes, patterns })
    }

    /// `known` formulas give values to bounded variables,
    /// and a variable that gets no value stays quantified in the conclusion.
    pub(crate) fn instances(
        &self,
        terms: &mut Terms,
        pool: &Pool,
        known: &[Term],
    ) -> Vec<Instance> {
        let mut bindings = vec![Binding::default()];
        for &pattern in &self.patterns {
            let candidates = if terms.op(pattern) == Op::In { known } else { &pool.terms };
            let extended = |binding: &Binding| {
                let matches = candidates
                    .iter()
                    .filter(|&&it| terms.op(it) == terms.op(pattern))
                    .filter_map(|&term| {
                        let mut binding = binding.clone();
                        self.matches(terms, pattern, term, &mut binding, &mut { cap::POOL })
                            .then_some(binding)
                    });
                let found = Vec::from_iter(matches.take(cap::INSTANCES));
                if found.is_empty() { vec![binding.clone()] } else { found }
            };
            bindings = distinct(bindings.iter().flat_map(extended));
            bindings.truncate(cap::INSTANCES);
        }
        bindings.iter().filter_map(|binding| self.instance(terms, pool, binding)).collect()
    }

    fn matches(
        &self,
        terms: &Terms,
        pattern: Term,
        term: Term,
        binding: &mut Binding,
        fuel: &mut usize,
    ) -> bool {
        if self.holes.contains(&pattern) {
            return terms.is_closed(term) && *binding.entry(pattern).or_insert(term) == term;
        }
        *fuel = fuel.saturating_sub(1);
        let (ours, theirs) = (terms.arguments(pattern), terms.arguments(term));
        pattern == term
            || (*fuel > 0
                && terms.op(pattern) == terms.op(term)
                && ours.len() == theirs.len()
                && ours
                    .iter()
                    .zip(theirs)
                    .all(|(&our, &their)| self.matches(terms, our, their, binding, fuel)))
    }

    fn instance(&self, terms: &mut Terms, pool: &Pool, binding: &Binding) -> Option<Instance> {
        let open = Vec::from_iter(self.holes.iter().filter(|hole| !binding.contains_key(hole)));
        // With no value at all, the instance is no easier to use than the theorem.
        (open.is_empty()
            || !binding.is_empty()
            || self.patterns.iter().all(|&it| terms.op(it) == Op::In))
        .then_some(())?;
        let (mut premises, mut assumptions) = (Vec::new(), Vec::new());
        for &assumption in &self.claim.assumptions {
            let (Assumption::New(_, Some(assumed)) | Assumption::Holds(assumed)) = assumption
            else {
                assumptions.extend(
                    open.iter()
                        .any(|&&it| assumption == Assumption::New(it, None))
                        .then_some(assumption),
                );
                continue;
            };
            let assumed = formula::replaced(terms, assumed, binding);
            match assumption {
                Assumption::New(hole, _) if open.contains(&&hole) => {
                    assumptions.push(Assumption::New(hole, Some(assumed)))
                }
                _ if open.iter().any(|&&hole| formula::mentions(terms, assumed, hole)) => {
                    assumptions.push(Assumption::Holds(assumed))
                }
                _ => premises.push(assumed),
            }
        }
        let goal = formula::replaced(terms, self.claim.goal, binding);
        let is_new = |&part: &Term| {
            let name = head(terms, part).map(|name| &terms.names[name as usize]);
            name.is_some_and(|it| {
                !it.parameters.is_empty() && it.role != Role::BuiltIn(Op::IsFinite)
            }) && !pool.seen.contains(&part)
        };
        let is_remote = !open.is_empty() || subterms(terms, [goal]).iter().any(is_new);
        let is_degenerate = binding.values().collect::<FxHashSet<_>>().len() < binding.len();
        let conclusion = Claim { assumptions, goal }.formula(terms);
        Some(Instance { premises, conclusion, is_degenerate, is_remote })
    }
}
