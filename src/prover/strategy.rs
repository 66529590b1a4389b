//! Untrusted. The attempts made on one sequent, cheapest first.
//!
//! Budgets count work, not time, so an attempt ends the same way on every machine.

use super::search::{Generation, Search};
use super::shape::subterms;
use super::template::Pulling;
use super::temporal;
use crate::kernel::{Derivation, Kernel, Literal, Op, Sequent, Term, Terms};
use crate::language::expr::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Failure {
    /// The search had nothing more to try.
    Saturated,
    Budget,
    TooLarge,
    /// The kernel refused what the search found.
    Internal,
}

#[derive(Clone, Copy)]
pub(super) struct Strategy {
    pub(super) budget: u64,
    pub(super) order: Order,
    pub(super) saves_phase: bool,
    pub(super) pulling: Pulling,
    /// The generation up to which theory axioms are applied at once, to begin with.
    pub(super) horizon: Generation,
    /// A round makes up to `width` moves, within `slack` of the earliest and no later than `depth`.
    pub(super) width: usize,
    pub(super) slack: Generation,
    pub(super) depth: Generation,
    pub(super) costs: Costs,
}

/// Which open clause is decided next.
#[derive(Clone, Copy)]
pub(super) enum Order {
    Oldest,
    Activity,
}

/// What each kind of inference adds to the generation.
#[derive(Clone, Copy)]
pub(super) struct Costs {
    pub(super) witness: Generation,
    pub(super) instance: Generation,
    /// More for an instance suggested by its bounds alone.
    pub(super) bounds: Generation,
    /// More for an instance that is not unit.
    pub(super) unknown: Generation,
    /// More for an instance at a value that is not known to be in any set.
    pub(super) unbounded: Generation,
    /// Trying a subset less one element.
    pub(super) neighbour: Generation,
    /// Applying a function where one that it is built from is applied.
    pub(super) upward: Generation,
    /// Guessing that two sets or functions are equal.
    pub(super) congruence: Generation,
}

const FIRST: Strategy = Strategy {
    budget: 300_000,
    order: Order::Activity,
    saves_phase: false,
    pulling: Pulling::Deep,
    horizon: 8,
    width: 200,
    slack: 1,
    depth: 40,
    costs: Costs {
        witness: 0,
        instance: 2,
        bounds: 2,
        unknown: 1,
        unbounded: 0,
        neighbour: 4,
        upward: 3,
        congruence: 3,
    },
};

const STRATEGIES: [Strategy; 3] = [
    FIRST,
    Strategy {
        budget: 600_000,
        order: Order::Oldest,
        slack: 0,
        costs: Costs { witness: 1, bounds: 0, ..FIRST.costs },
        ..FIRST
    },
    Strategy { budget: 3_000_000, saves_phase: true, ..FIRST },
];

const TEMPORAL_BUDGET: u64 = 30_000_000;

/// A derivation that the kernel has accepted.
pub(crate) fn derive(sequent: &Sequent, effort: u32) -> Result<Derivation, Failure> {
    let scaled = STRATEGIES
        .map(|strategy| Strategy { budget: strategy.budget * u64::from(effort), ..strategy });
    let scaled = super::debug::tuned(FIRST).unwrap_or(scaled.to_vec()); //DBG
    attempt(sequent, &scaled, TEMPORAL_BUDGET * u64::from(effort))
}

/// As [`derive`], by the first strategy alone.
pub(crate) fn derive_within(sequent: &Sequent, budget: u64) -> Result<Derivation, Failure> {
    attempt(sequent, &[Strategy { budget, ..FIRST }], 4 * budget)
}

fn attempt(
    sequent: &Sequent,
    strategies: &[Strategy],
    temporal_budget: u64,
) -> Result<Derivation, Failure> {
    let mut kernel = Kernel::new(sequent.clone());
    let formulas = sequent.hypotheses.iter().map(|hypothesis| hypothesis.0).chain([sequent.goal]);
    let expanded =
        formulas.map(|formula| kernel.expander.expand(&mut kernel.sequent.terms, formula));
    let expanded = expanded.collect::<Result<Vec<_>, _>>().map_err(|_| Failure::TooLarge)?;
    let (terms, base) = (&kernel.sequent.terms, sequent.terms.len());
    let mut attempts: Vec<Option<Strategy>> = strategies.iter().copied().map(Some).collect();
    if subterms(terms, expanded).into_iter().any(|term| terms.op(term) == Op::Always) {
        attempts.insert(0, None);
    } else if terms.level(sequent.goal) > Level::State {
        attempts.insert(1, None);
    }
    let mut failure = Failure::Saturated;
    for attempt in attempts {
        let outcome = match attempt {
            None => temporal::refute(kernel.clone(), base, temporal_budget),
            Some(strategy) => Search::new(kernel.clone(), strategy).derive(base),
        };
        match outcome {
            Ok(derivation) if crate::kernel::check(sequent.clone(), &derivation).is_ok() => {
                return Ok(derivation);
            }
            Ok(_) => failure = Failure::Internal,
            Err(own) => failure = failure.max(own),
        }
    }
    Err(failure)
}

/// Where a search is stuck: the terms that it cannot show to be integers, and the literals it holds.
pub(super) fn open_branch(
    sequent: &Sequent,
    budget: u64,
) -> Option<(Terms, Vec<Term>, Vec<Literal>)> {
    let mut search =
        Search::new(Kernel::new(sequent.clone()), Strategy { budget, depth: 4, ..FIRST });
    (search.refute() == Err(Failure::Saturated)).then(|| {
        let held = search
            .sat
            .trail
            .iter()
            .filter(|&&lit| search.is_decided(lit))
            .map(|&lit| search.sat.literal(lit))
            .collect();
        (search.kernel.sequent.terms, search.arithmetic.untyped, held)
    })
}

pub(super) use super::debug::{note, trace}; //DBG
