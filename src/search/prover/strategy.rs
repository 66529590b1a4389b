//! Untrusted. The attempts made on one sequent, cheapest first.
//!
//! Budgets count work, not time, so an attempt ends the same way on every machine.

use serde::{Deserialize, Serialize};

use super::interrupt::is_raised;
use super::outlook::Outlook;
use super::pool::Generation;
use super::shape::subterms;
use super::statistics::{Statistics, Technique};
use super::tableau::{Lemma, Search};
use super::template::Pulling;
use super::temporal::{self, Quantifiers};
use super::tuning::{EXTENDED, FIRST, STRATEGIES, budget, cap, work};
use super::{recursion, sequences};
use kernel::{
    Derivation, Kernel, Literal, Modality, Name, NewTerm, Op, Role, Rule, Sequent, Term, Terms,
};
use language::expr::Level;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Failure {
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
    /// Whether it is the first of the plain strategies, or of the extended ones.
    pub(super) is_first: bool,
    pub(super) saves_phase: bool,
    /// Whether it counts finite sets, knows the reals, regroups `\o` and measures recursive functions.
    /// A step that cites the library's theorems about those is easier without.
    pub(super) is_extended: bool,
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

/// A derivation that the kernel has accepted.
pub fn derive(sequent: &Sequent, effort: u32) -> Result<Derivation, Failure> {
    derive_counting(sequent, effort, &mut Statistics::default())
}

pub(super) fn derive_counting(
    sequent: &Sequent,
    effort: u32,
    statistics: &mut Statistics,
) -> Result<Derivation, Failure> {
    if let Some(derivation) = derive_from_few(sequent, statistics) {
        return Ok(derivation);
    }
    let larger = (effort > 1).then(|| budget::SEARCH[2] * u64::from(effort));
    attempt(
        sequent,
        [&STRATEGIES, &EXTENDED],
        &Vec::from_iter(budget::SEARCH.into_iter().chain(larger)),
        budget::TEMPORAL * u64::from(effort),
        effort > 1,
        statistics,
    )
}

/// A short attempt without most of the facts, if there are very many.
fn derive_from_few(sequent: &Sequent, statistics: &mut Statistics) -> Option<Derivation> {
    let count = Some(sequent.hypotheses.len()).filter(|&count| count > cap::FACTS)?;
    let mut fewer = sequent.clone();
    // The facts keep their numbers, and no derivation needs `TRUE`.
    let others = &mut fewer.hypotheses[cap::END_FACTS..count - cap::END_FACTS];
    others.iter_mut().for_each(|hypothesis| hypothesis.0 = Term::TRUE);
    let budget = budget::SEARCH[0] + work::TERM * sequent.terms.len() as u64;
    let derivation = derive_within_counting(&fewer, budget, statistics).ok()?;
    replay(sequent, &derivation).is_ok().then_some(derivation)
}

/// As [`derive`], by the first two strategies alone.
pub fn derive_within(sequent: &Sequent, budget: u64) -> Result<Derivation, Failure> {
    derive_within_counting(sequent, budget, &mut Statistics::default())
}

pub(super) fn derive_within_counting(
    sequent: &Sequent,
    budget: u64,
    statistics: &mut Statistics,
) -> Result<Derivation, Failure> {
    attempt(
        sequent,
        [&STRATEGIES[..budget::SHORT_STRATEGIES], &EXTENDED[..1]],
        &[budget],
        budget::SHORT_TEMPORAL * budget,
        false,
        statistics,
    )
}

/// A part of the searches that [`derive`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reach {
    /// How many of the rising budgets are tried.
    pub budgets: usize,
    /// All the strategies, or only those of a short attempt.
    pub is_broad: bool,
}

/// Makes only some of the searches of [`derive`], which therefore succeeds if this does. Also gives
/// the work that was done.
pub fn derive_part(sequent: &Sequent, reach: Reach) -> (Result<Derivation, Failure>, u64) {
    let budgets = &budget::SEARCH[..reach.budgets.clamp(1, budget::SEARCH.len())];
    let strategies: [&[Strategy]; 2] = match reach.is_broad {
        true => [&STRATEGIES, &EXTENDED],
        false => [&STRATEGIES[..budget::SHORT_STRATEGIES], &EXTENDED[..1]],
    };
    let temporal = budget::SHORT_TEMPORAL * budgets[budgets.len() - 1];
    let mut statistics = Statistics::default();
    let derivation = attempt(sequent, strategies, budgets, temporal, false, &mut statistics);
    (derivation, statistics.total() + work::TERM * sequent.terms.len() as u64)
}

fn attempt(
    sequent: &Sequent,
    [plain, extended]: [&[Strategy]; 2],
    budgets: &[u64],
    temporal_budget: u64,
    is_patient: bool,
    statistics: &mut Statistics,
) -> Result<Derivation, Failure> {
    let most = budgets.iter().fold(temporal_budget, |most, &budget| most.max(budget));
    let (mut kernel, expanded) = unfolded(sequent, most, statistics)?;
    let lemmas = recursion::lemmas(&mut kernel, statistics);
    let parts = subterms(kernel.terms(), expanded);
    let regrouped = sequences::regroupings(kernel.terms(), &parts);
    let (terms, base) = (&kernel.sequent.terms, sequent.terms.len());
    let checked = |derivation: Derivation| match replay(sequent, &derivation) {
        Ok(_) if !can_be_stored(&derivation) => Err(Failure::TooLarge),
        Ok(_) => Ok(derivation),
        Err(_) => Err(Failure::Internal),
    };
    let is_temporal = parts.iter().any(|&term| terms.op(term) == Op::Always);
    let mut failure = Failure::Saturated;
    let temporal = |quantifiers, statistics: &mut Statistics| {
        temporal::refute(kernel.clone(), quantifiers, base, temporal_budget, statistics)
            .and_then(checked)
    };
    // Without `[]`, the temporal procedure still carries what always holds to the next state.
    if is_temporal || (terms.level(sequent.goal) > Level::State && has_state_theorem(sequent)) {
        match temporal(Quantifiers::Opaque, statistics) {
            Ok(derivation) => return Ok(derivation),
            Err(own) => failure = own,
        }
    }
    let mut strategies = plain.to_vec();
    if calls_for_extension(terms, &parts) || !regrouped.is_empty() {
        let early = budget::SHORT_STRATEGIES;
        strategies.splice(early..early, extended.iter().copied());
    }
    let all_lemmas: Vec<Lemma> = [&lemmas[..], &regrouped].concat();
    // Unfolding a recursion on given values goes deep, and yet leads somewhere.
    let is_recursive = |name: &Name| matches!(name.role, Role::Cyclic { body: Some(_), .. });
    let mut outlook = Outlook::new(is_patient);
    let goes_deep = terms.names.iter().any(is_recursive);
    for (tier, &budget) in budgets.iter().enumerate() {
        let mut unfinished = Vec::new();
        for strategy in strategies {
            if outlook.rules_out(&strategy) {
                continue;
            }
            // Even to begin takes time in proportion to the terms.
            if work::TERM * terms.len() as u64 > budget || is_raised() {
                unfinished.push(strategy);
                continue;
            }
            let lemmas = if strategy.is_extended { &all_lemmas } else { &lemmas };
            let search = Search::new(kernel.clone(), Strategy { budget, ..strategy }, lemmas);
            let (found, reached) = search.derive(base, statistics);
            match found.and_then(checked) {
                Ok(derivation) => return Ok(derivation),
                Err(Failure::Budget) => {
                    let reached = if goes_deep && tier == 0 { 0 } else { reached };
                    unfinished
                        .extend(outlook.goes_on(&strategy, tier, reached).then_some(strategy));
                }
                Err(own) => {
                    outlook.exhaust(&strategy);
                    failure = failure.max(own);
                }
            }
        }
        if tier == 0 && is_temporal && failure == Failure::Saturated {
            match temporal(Quantifiers::Opened, statistics) {
                Ok(derivation) => return Ok(derivation),
                Err(own) => failure = own,
            }
        }
        strategies = unfinished;
    }
    let is_saturated = strategies.is_empty() && !outlook.has_given_up();
    Err(if is_saturated { failure } else { failure.max(Failure::Budget) })
}

/// Whether one of `parts` is a name that the kernel knows, or defines a recursive function.
fn calls_for_extension(terms: &Terms, parts: &[Term]) -> bool {
    parts.iter().any(|&term| match terms.op(term) {
        Op::Name { index, .. } => matches!(terms.names[index as usize].role, Role::BuiltIn(_)),
        Op::Choose => {
            let (_, test) = terms.open(terms.arguments(term)[0]);
            terms.op(test) == Op::Equal && terms.op(terms.arguments(test)[1]) == Op::Function
        }
        _ => false,
    })
}

/// A kernel that has unfolded the formulas of `sequent`, and those formulas.
fn unfolded(
    sequent: &Sequent,
    budget: u64,
    statistics: &mut Statistics,
) -> Result<(Kernel, Vec<Term>), Failure> {
    let mut kernel = Kernel::new(sequent.clone());
    kernel.terms().give_up_when(move |terms| work::TERM * terms as u64 > budget || is_raised());
    let formulas = sequent.hypotheses.iter().map(|hypothesis| hypothesis.0).chain([sequent.goal]);
    let expanded =
        formulas.map(|formula| kernel.expander.expand(&mut kernel.sequent.terms, formula));
    let expanded = expanded.collect::<Result<Vec<_>, _>>();
    statistics.charge(Technique::Terms, kernel.terms().len() as u64);
    kernel.terms().give_up_when(|_| is_raised());
    Ok((kernel, expanded.map_err(|_| Failure::TooLarge)?))
}

/// Has the kernel check `derivation`, unless the search is interrupted.
pub(super) fn replay(
    sequent: &Sequent,
    derivation: &Derivation,
) -> Result<kernel::Theorem, kernel::RuleError> {
    let mut sequent = sequent.clone();
    sequent.terms.give_up_when(|_| is_raised());
    kernel::check(sequent, derivation)
}

/// Whether a recheck would read all its numbers. A digit holds more than three bits.
fn can_be_stored(derivation: &Derivation) -> bool {
    let fits = |number: &num_bigint::BigInt| number.bits() <= 3 * kernel::MAX_DIGITS as u64;
    derivation.terms.iter().all(|term| !matches!(term, NewTerm::Numeral(value) if !fits(value)))
        && derivation.rules.iter().all(|rule| match rule {
            Rule::Farkas(weighted, _) => weighted.iter().all(|(_, weight)| fits(&weight.0)),
            _ => true,
        })
}

fn has_state_theorem(Sequent { terms, hypotheses, .. }: &Sequent) -> bool {
    hypotheses.iter().any(|&(formula, modality)| {
        modality == Modality::Always && terms.level(formula) == Level::State
    })
}

/// Where a search is stuck: the terms that it cannot show to be integers, and the literals it holds.
pub(super) fn open_branch(
    sequent: &Sequent,
    budget: u64,
) -> Option<(Terms, Vec<Term>, Vec<Literal>)> {
    let strategy = Strategy { budget, depth: cap::OPEN_BRANCH_DEPTH, ..FIRST };
    let (kernel, _) = unfolded(sequent, budget, &mut Statistics::default()).ok()?;
    Search::new(kernel, strategy, &[]).open_branch()
}
