//! Small specifications of several modules, dense in the constructs whose meaning is hard to get right.
//!
//! Each case draws its own weights for the constructs, and leaves many out, so that the rest meet
//! often (Groce and others, *Swarm Testing*, 2012).

mod expression;
mod model;
mod module;
mod scope;
mod theorem;

use std::collections::BTreeMap;

use super::case::{Case, Line, mentions};
use scope::{Expression, Item, Module};

/// Constructs that are dangerous together. A case favours most of one theme, and leaves out what
/// has a minus.
const THEMES: [&str; 9] = [
    "enabled, prime, guard, compose, unfolded, truths, literal substitution, \
     -constant modules, -parameters, -renaming, -unsaid",
    "enabled, assign, parameters, action parameters, truths, renaming, unsaid, action level, \
     decided, -constant modules",
    "except, parameters, operator parameters, modal operators, clients, enabled, truths, \
     literal substitution, \
     decided, unfolded, -constant modules, -renaming, -unsaid",
    "except, parameters, operator parameters, modal operators, clients, numbers, action level, \
     leibniz, constant modules, constant operators, levels for constants, -renaming, -unsaid",
    "part, label, let, let instance, sequent, clients, overrides, extends",
    "tuples, comprehension, functions, choose, sets, quantifiers",
    "temporal level, always, fairness, recursive, clients, sequent, twins, modal",
    "axiom, assume, extends, module, twins, unsaid, constant modules",
    "schema, new variable, instantiation, modal, enabled, assign",
];
/// The later themes are about proofs alone.
const ABOUT_MEANING: usize = 7;
/// The theme of a third of the models.
const OVERRIDES: &str = "overrides, clients, part, extends, unnamed instance, -parameters";
const FAVOURED: u32 = 12;

pub(super) fn case(seed: u64) -> Case {
    let mut generator =
        Generator { random: fastrand::Rng::with_seed(seed), ..Generator::default() };
    generator.is_model = generator.chance(30);
    let overrides = generator.is_model && generator.chance(35);
    let themes = if generator.is_model { &THEMES[..ABOUT_MEANING] } else { &THEMES };
    let theme = if overrides { OVERRIDES } else { generator.pick(themes) };
    for construct in theme.split(", ") {
        if generator.chance(85) {
            let weight = if construct.starts_with('-') { 0 } else { FAVOURED };
            generator.weights.insert(construct.trim_start_matches('-'), weight);
        }
    }
    let files = generator.pick(&[1, 2, 2, 2, 3, 3, 4]);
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
    names: usize,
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
        *self.weights.entry(construct).or_insert_with(|| [0, 0, 1, 1, 2, 4][random.usize(..6)])
    }

    /// True `percent` times in a hundred at the usual weight. The weight scales the odds.
    fn favours(&mut self, construct: &'static str, percent: u32) -> bool {
        let odds = percent * self.weight(construct);
        self.random.u32(..odds + 2 * (100 - percent)) < odds
    }

    /// One of some constructs, each with its name and its usual frequency.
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
