//! Untrusted. The states in which every lemma must hold.

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use checker::reference::{State, Value};
use induct::hunt::Variables;

use crate::instance::Instance;
use crate::lemma::{Certainty, Lemma};
use crate::term::Scene;
use crate::tuning::budget;

pub(crate) struct Examples<'a> {
    pub(crate) instances: &'a [Instance<'a>],
    all: Vec<Example>,
    numbers: FxHashMap<Value, u32>,
    /// For each set of variables, one example for each combination of their values.
    distinct: FxHashMap<Variables, Vec<usize>>,
}

struct Example {
    instance: usize,
    state: State,
    /// Equal values have equal numbers.
    numbers: Vec<u32>,
}

impl<'a> Examples<'a> {
    /// The reachable states, in an order that soon shows a false lemma to be so.
    pub(crate) fn new(instances: &'a [Instance<'a>]) -> Self {
        let (all, numbers, distinct) = Default::default();
        let mut this = Self { instances, all, numbers, distinct };
        instances.iter().enumerate().for_each(|(at, instance)| this.add(at, &instance.reached));
        Rng::with_seed(1).shuffle(&mut this.all);
        this
    }

    pub(crate) fn add(&mut self, instance: usize, states: &[State]) {
        self.distinct.clear();
        let own = &self.instances[instance];
        for state in states.iter().take_while(|_| !own.is_cancelled()) {
            let number = |value: &Value| {
                let next = self.numbers.len() as u32;
                *self.numbers.entry(value.clone()).or_insert(next)
            };
            let numbers = state.iter().map(number).collect();
            self.all.push(Example { instance, state: state.clone(), numbers });
        }
    }

    /// What `describe` says of a violation of the lemma, if an example has one.
    pub(crate) fn violation<T>(
        &mut self,
        lemma: &Lemma,
        work: &mut u64,
        mut describe: impl FnMut(&mut Scene) -> T,
    ) -> Option<T> {
        let distinct = self.distinct.entry(lemma.reads).or_insert_with(|| {
            let mut seen = FxHashSet::default();
            let is_new = |&at: &usize| {
                let Example { instance, numbers, .. } = &self.all[at];
                let read = lemma.reads.below(numbers.len()).map(|variable| numbers[variable]);
                seen.insert((*instance, Vec::from_iter(read)))
            };
            (0..self.all.len()).filter(is_new).collect()
        });
        let mut found = None;
        let position = distinct.iter().position(|&at| {
            let Example { instance, state, .. } = &self.all[at];
            *work += budget::LEMMA;
            lemma.any_violation(
                Certainty::Possibly,
                &mut self.instances[*instance].scene(state),
                &mut |scene| {
                    found = Some(describe(scene));
                    true
                },
            )
        })?;
        // A state that refutes one lemma tends to refute the next.
        distinct[..=position].rotate_right(1);
        found
    }
}
