//! Small specifications of several modules, dense in the constructs whose meaning is hard to get right.
//!
//! Each case draws its own weights for the constructs, and leaves many out, so that the rest meet
//! often (Groce and others, *Swarm Testing*, 2012).

mod expression;
mod model;
mod module;
mod recursion;
mod scope;
mod theorem;
mod theories;

use std::collections::BTreeMap;

use super::case::{Case, Line, mentions};
use scope::{Expression, Item, Module};

/// Constructs that are dangerous together. Each case favours those of one theme.
const THEMES: [&str; 9] = [
    "enabled step, primed enabled, truths, state level, unfolded, decided, literal substitution",
    "compose, enabled guard, truths, action level, unfolded, literal substitution",
    "enabled step, assign, parameters, action parameters, truths, state level, renaming, unsaid",
    "except, enabled, parameters, operator parameters, modal operators, clients, truths, \
     literal substitution, decided",
    "part, label, let, let instance, quantifiers, prime, clients, parameters, decided",
    "tuples, comprehension, functions, choose, sets, quantifiers, decided",
    "temporal level, always, eventually, fairness, enabled, modal, decided, parameters",
    "recursion, forward use, clients, enabled step, assign, renaming, unsaid, part, decided",
    "recursion, recursive function, operator parameters, modal operators, clients, let, prime, decided",
];
const THEMES_OF_PROOFS: [&str; 6] = [
    "except, parameters, operator parameters, modal operators, clients, numbers, action level, \
     leibniz, constant modules, constant operators, levels for constants",
    "axiom, assume, extends, module, twins, unsaid, constant modules",
    "schema, new variable, enabled, assign, truths",
    "schema, instantiation, leibniz, modal, new state, new action, new temporal, enabled, prime",
    "recursive, always, clients, sequent, new variable, undecided, topic, theorem, temporal level",
    "sequent, let, let instance, part",
];
const THEMES_OF_MODELS: [&str; 5] = [
    "chained overrides, constants, constant operators, enabled constant, prime, clients, truths, \
     state level, renaming, unsaid",
    "overrides, instances in overrides, higher overrides, enabled step, assign, parameters, \
     action parameters, truths, state level, renaming, unsaid",
    "overrides, clients, recursion, forward use, recursive function, parameters, prime",
    "overrides, clients, extends, truths, literal substitution",
    "overrides, clients, part, unnamed instance, library",
];
const FAVOURED: u32 = 12;
/// One case in this many is about the theories of numbers and sequences.
const THEORIES: u64 = 32;

pub(super) fn case(seed: u64) -> Case {
    if seed.is_multiple_of(THEORIES) {
        return theories::case(fastrand::Rng::with_seed(seed));
    }
    let mut generator =
        Generator { random: fastrand::Rng::with_seed(seed), ..Generator::default() };
    generator.is_model = generator.chance(35);
    let own = if generator.is_model { &THEMES_OF_MODELS[..] } else { &THEMES_OF_PROOFS };
    let theme = generator.pick(&[&THEMES, own].concat());
    generator.is_narrow = generator.chance(60);
    generator.weights.extend(theme.split(", ").map(|construct| (construct, FAVOURED)));
    let files = generator.pick(&[1, 2, 2, 2, 2, 3, 4]);
    for file in 1..=files {
        generator.file(file == files);
    }
    generator.case
}

#[derive(Default)]
struct Generator {
    random: fastrand::Rng,
    weights: BTreeMap<&'static str, u32>,
    /// Whether the case is explored, and not proved.
    is_model: bool,
    /// Whether it has little beyond its theme.
    is_narrow: bool,
    names: usize,
    /// The definition that the last theorem was about.
    topic: String,
    case: Case,
    /// Of the file that is being written.
    lines: Vec<Line>,
    /// How many of its nested modules are open.
    nesting: usize,
    /// The modules and the names that are in scope.
    modules: Vec<Module>,
    scope: Vec<Item>,
    /// Where a label may stand, the names that it must list.
    label: Option<Vec<String>>,
    /// Inside an expression, how many more compound parts it may have.
    room: Option<u32>,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        among[self.random.usize(..among.len())].clone()
    }

    /// How much this case favours a construct. The usual weight is 2.
    fn weight(&mut self, construct: &'static str) -> u32 {
        let random = &mut self.random;
        let usual: &[_] =
            if self.is_narrow { &[0, 0, 0, 0, 0, 0, 0, 1] } else { &[0, 0, 1, 1, 2, 4] };
        *self.weights.entry(construct).or_insert_with(|| usual[random.usize(..usual.len())])
    }

    /// True `percent` times in a hundred at the usual weight. The weight scales the odds.
    fn favours(&mut self, construct: &'static str, percent: u32) -> bool {
        let odds = percent * self.weight(construct);
        self.random.u32(..odds + 2 * (100 - percent)) < odds
    }

    /// One of some constructs, each with its name and its usual frequency. It is the first if the
    /// case has none of them.
    fn choose<T: Copy>(&mut self, among: &[(&'static str, u32, T)]) -> T {
        let weights: Vec<_> = among.iter().map(|it| self.weight(it.0) * it.1).collect();
        let mut drawn = self.random.u32(..weights.iter().sum::<u32>().max(1));
        for (weight, (.., construct)) in weights.into_iter().zip(among) {
            match drawn.checked_sub(weight) {
                Some(rest) => drawn = rest,
                None => return *construct,
            }
        }
        among[0].2
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn items(&self, wanted: impl Fn(&Item) -> bool) -> Vec<Item> {
        self.scope.iter().filter(|item| wanted(item)).cloned().collect()
    }

    /// One of these, and more often a late one, so that each unit builds on the one before.
    fn recent<T: Clone>(&mut self, among: &[T]) -> Option<T> {
        let from = if self.chance(60) { among.len().saturating_sub(2) } else { 0 };
        (!among.is_empty()).then(|| self.pick(&among[from..]))
    }

    /// Tries a few times for an expression that mentions all these names.
    fn mentioning(
        &mut self,
        names: &[String],
        make: impl Fn(&mut Self) -> Expression,
    ) -> Expression {
        let mut made = make(self);
        for _ in 0..8 {
            if names.iter().all(|name| mentions(&made.text, name)) {
                break;
            }
            made = make(self);
        }
        made
    }

    fn within<T>(&mut self, items: Vec<Item>, work: impl FnOnce(&mut Self) -> T) -> T {
        let (length, label) = (self.scope.len(), self.label.clone());
        self.scope.extend(items);
        let result = work(self);
        self.scope.truncate(length);
        self.label = label;
        result
    }
}
