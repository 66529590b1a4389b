//! Untrusted. A seeded local search for counterexamples to induction, in one small instance.
//!
//! Most counterexamples differ in a few places from a reachable state or from an earlier
//! counterexample, so each chain of moves starts at one of those. A chain is of one of two kinds. It
//! may drift among the states that satisfy the invariant, and look at their successors. Or it may
//! chase one conjunct: it accepts a state that violates others if a step from it breaks that one, and
//! then mends the others by changing the variables that they read.

mod conjunct;
mod palette;
mod reach;
mod shrink;
mod start;
mod tuning;

use std::collections::BTreeSet;

use fastrand::Rng;

use checker::reference::{Machine, State, Value};
pub use conjunct::{Conjunct, Stated, Variables, is_typing, typed_variable};
use language::expr::{Expr, Kind};
use language::walk::each_node;
use palette::Palette;
use prover::sample::Sampler;
pub use reach::within_constraints;

/// A step from a state that satisfies every conjunct to one that does not.
#[derive(Clone)]
pub struct Step {
    pub state: State,
    pub next: State,
    /// The position of a conjunct that is false in `next`.
    pub broken: usize,
}

pub struct Hunt<'a> {
    machine: &'a Machine<'a>,
    sampler: Sampler<'a>,
    palette: Palette,
    reached: Vec<State>,
    /// Where earlier chains drifted to, so that later ones get further.
    drifted: Vec<State>,
    /// Where earlier chases ended, with a step that breaks a conjunct but with others to mend.
    cornered: Vec<State>,
    /// The first states of earlier counterexamples.
    leads: Vec<State>,
    random: Rng,
}

/// A state on a chain.
struct Point {
    state: State,
    /// From each conjunct.
    distances: Vec<f32>,
    /// What the chain tries to bring to zero.
    energy: f32,
    successors: Vec<State>,
}

impl<'a> Hunt<'a> {
    /// Those of the `predicates` that give a variable's type suggest values for it.
    pub fn new(machine: &'a Machine<'a>, predicates: &[Expr]) -> Self {
        let (palette, reached, drifted, cornered, leads) = Default::default();
        let (sampler, random) = (Sampler::new(machine, predicates), Rng::with_seed(1));
        Self { machine, sampler, palette, reached, drifted, cornered, leads, random }
    }

    /// Gives it reachable states, to start from and to take values from.
    pub fn start_from(&mut self, reached: &[State]) {
        self.reached = reached.to_vec();
        self.random.shuffle(&mut self.reached);
        self.sampler.draw_from(reached);
        let drawn = Vec::from_iter((0..tuning::DRAWN).map(|number| self.sampler.start(number)));
        let shown = self.reached.iter().take(tuning::SHOWN);
        // A place keeps only its first values, so the small ones go first.
        let small = drawn.iter().chain(reached.iter().take(tuning::DRAWN));
        small.chain(shown).for_each(|state| self.palette.add(state));
    }

    /// Lets a number become one that the module writes, or a neighbour, however far that is.
    pub fn use_numerals(&mut self) {
        let mut numerals = BTreeSet::new();
        let own = self.machine.model.spec.definitions.iter().filter(|it| !it.built_in);
        for body in own.flat_map(|definition| &definition.body) {
            each_node(body, &mut |node| {
                if let Kind::Integer(number) = &node.kind {
                    numerals.extend(i64::try_from(number).ok());
                }
            });
        }
        let near = |it: i64| [it - 1, it, it.saturating_add(1), -it];
        self.palette.add_numbers(&numerals.into_iter().flat_map(near).collect());
    }

    /// Up to `wanted` steps that break one of the `watched` conjuncts, within so many moves.
    pub fn find(
        &mut self,
        conjuncts: &[&dyn Conjunct],
        watched: &[usize],
        moves: u32,
        wanted: usize,
    ) -> Vec<Step> {
        let mut found = Vec::new();
        for _ in 0..moves.div_ceil(tuning::CHAIN) {
            if found.len() == wanted || self.machine.spend(0).is_err() {
                break;
            }
            let Some((start, chased)) = self.start(conjuncts, watched) else { break };
            if let Some(step) = self.chain(conjuncts, watched, start, chased) {
                self.leads.push(step.state.clone());
                found.push(step);
            }
        }
        found
    }

    fn chain(
        &mut self,
        conjuncts: &[&dyn Conjunct],
        watched: &[usize],
        start: State,
        chased: Option<usize>,
    ) -> Option<Step> {
        let (mut here, mut state) = (None::<Point>, start);
        for _ in 0..tuning::CHAIN {
            let setback = if self.random.u8(..tuning::SETBACKS) == 0 { 1.0 } else { 0.0 };
            let bar = here.as_ref().map_or(f32::MAX, |here| here.energy + setback);
            if let Some(distances) = measure(conjuncts, &state, here.as_ref(), bar) {
                let mut energy: f32 = distances.iter().sum();
                let is_wanted = energy == 0.0 || chased.is_some();
                let successors =
                    if is_wanted { shallow_successors(&self.sampler, &state) } else { vec![] };
                let mut candidates = watched.iter().filter(|_| energy == 0.0);
                if let Some((broken, next)) = candidates.find_map(|&index| {
                    Some((index, breaks(conjuncts[index], &state, &successors)?.clone()))
                }) {
                    return Some(Step { state, next, broken });
                }
                if chased.is_some_and(|it| breaks(conjuncts[it], &state, &successors).is_none()) {
                    energy += tuning::HARMLESS;
                }
                if energy <= bar {
                    here = Some(Point { state, distances, energy, successors });
                }
            }
            state = self.moved(conjuncts, here.as_ref()?, chased);
        }
        let Point { state, distances, energy, .. } = here?;
        let kept = match distances.iter().sum::<f32>() {
            0.0 => &mut self.drifted,
            sum if sum == energy && chased.is_some() => &mut self.cornered,
            _ => return None,
        };
        match kept.len() {
            tuning::KEPT => kept[self.random.usize(..tuning::KEPT)] = state,
            _ => kept.push(state),
        }
        None
    }

    /// Some states that satisfied the conjuncts of an earlier search.
    pub fn drifted(&self) -> &[State] {
        &self.drifted
    }

    /// A successor, or the state with a change to what a violated or a chased conjunct reads.
    fn moved(&mut self, conjuncts: &[&dyn Conjunct], here: &Point, chased: Option<usize>) -> State {
        let violated = Vec::from_iter((0..conjuncts.len()).filter(|&it| here.distances[it] > 0.0));
        if violated.is_empty()
            && self.random.u8(..tuning::STEPS) == 0
            && let Some(next) = self.random.choice(&here.successors)
        {
            return next.clone();
        }
        let mut focus = self.random.choice(violated).or(chased.filter(|_| self.random.bool()));
        let mut state = here.state.clone();
        for _ in 0..tuning::CHANGES[self.random.usize(..tuning::CHANGES.len())] {
            let among = focus.take().map_or(Variables::ALL, |index| conjuncts[index].reads());
            if let Some(variable) = self.random.choice(Vec::from_iter(among.below(state.len()))) {
                state[variable] = self.palette.moved(variable, &state[variable], &mut self.random);
            }
        }
        state
    }
}

/// Whether sets and functions nest at most `depth` deep in it.
pub fn nests_within(value: &Value, depth: usize) -> bool {
    let (keys, parts) = match value {
        Value::Set(set) => (&[][..], set.elements()),
        Value::Function(function) => (function.domain().elements(), function.results()),
        _ => return true,
    };
    depth > 0 && keys.iter().chain(parts).all(|part| nests_within(part, depth - 1))
}

fn shallow_successors(sampler: &Sampler, state: &[Value]) -> Vec<State> {
    let mut all = sampler.successors(state);
    all.retain(|next| next.iter().all(|value| nests_within(value, tuning::DEPTH)));
    all
}

/// The distances of `state`, unless they add up to more than `bar`.
fn measure(
    conjuncts: &[&dyn Conjunct],
    state: &[Value],
    near: Option<&Point>,
    bar: f32,
) -> Option<Vec<f32>> {
    let changed = near.map(|near| Variables::changed(&near.state, state));
    let mut sum = 0.0;
    let distance = |(index, conjunct): (usize, &&dyn Conjunct)| {
        let distance = match near.zip(changed) {
            Some((near, changed)) if !conjunct.reads().meet(changed) => near.distances[index],
            _ => conjunct.distance(state),
        };
        sum += distance;
        (sum <= bar).then_some(distance)
    };
    let is_new = changed != Some(Variables::NONE);
    is_new.then(|| conjuncts.iter().enumerate().map(distance).collect())?
}

/// A successor in which the conjunct is false, if it holds in `state`.
fn breaks<'s>(conjunct: &dyn Conjunct, state: &[Value], next: &'s [State]) -> Option<&'s State> {
    let reads = conjunct.reads();
    let differs = |next: &State| reads.below(state.len()).any(|at| state[at] != next[at]);
    let broken = next.iter().find(|next| differs(next) && conjunct.is_broken(next));
    broken.filter(|_| conjunct.distance(state) == 0.0)
}
