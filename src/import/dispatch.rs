//! Untrusted. A long disjunction of actions, as a tree that tries only those near the current place.
//!
//! A flat one has every action tried in every state, so the time grows with the square of a program's
//! length. Each test is an `\E` over at most one element, since a trace names a step after the
//! definition that it finds under `\E` and `\/`, but not under `IF`.

use notation::Expression;
use notation::layout::{commas, disjunction, hang};

/// The most alternatives at one node of the tree.
const BRANCHES: usize = 16;

/// An action that is possible only at one place.
pub(super) struct Placed {
    pub(super) place: String,
    pub(super) call: String,
}

/// `here` is the current place. `fresh` gives an unused name each time.
pub(super) fn tree(actions: &[Placed], here: &str, mut fresh: impl FnMut() -> String) -> String {
    let depth = actions.len().saturating_sub(1).max(1).ilog(BRANCHES);
    node(actions, here, &Vec::from_iter((0..depth).map(|_| fresh())))
}

fn node(actions: &[Placed], here: &str, names: &[String]) -> String {
    let [name, deeper @ ..] = names else {
        return disjunction(&Vec::from_iter(actions.iter().map(|action| action.call.clone())));
    };
    let branch = |some: &[Placed]| {
        let mut places = Vec::from_iter(some.iter().map(|action| &action.place));
        places.dedup();
        let current = Expression::set([here]);
        let test =
            hang(&["\\E ", name, " \\in ", current.text(), " \\cap {", &commas(&places), "} :"]);
        format!("{test}\n{}", hang(&["  ", &node(some, here, deeper)]))
    };
    let size = BRANCHES.pow(names.len() as u32);
    disjunction(&Vec::from_iter(actions.chunks(size).map(branch)))
}
