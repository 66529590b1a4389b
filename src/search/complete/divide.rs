//! Untrusted. Splits a step once by the shape of its goal, whether or not it can be proved as it is.

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::goal::Goal;
use crate::scope::Scope;
use crate::search::Search;
use crate::site::Site;
use crate::split::Shaper;
use crate::tuning::{budget, cap};
use crate::{Options, attempt, mark, verified, verify};
use checker::obligation::Leaf;
use kernel::Level;
use language::Fix;
use language::spec::{FactId, Spec};

pub struct Divided {
    /// They do not overlap. The kernel has accepted every new leaf that is not marked as open.
    pub fixes: Vec<Fix>,
    pub leaves: usize,
    pub open: usize,
}

/// Steps to stand in place of `leaf`, which cite none of the `failed` theorems. Each gets a short
/// search for a `BY`. `None` if no split is known, or the work is cancelled.
pub fn divide(spec: &Spec, leaf: &Leaf, failed: &FxHashSet<FactId>) -> Option<Divided> {
    let site = Site::of(spec, leaf)?;
    let probed = verify::edited(spec, &[site.probe()])?;
    let (scope, goal) = Scope::of(&probed, &site, failed, &site.cited)?;
    // The parts are then too deep to be split in their turn.
    let goal = Goal { depth: cap::DEPTH - 1, ..goal };
    let search = Search { scope: &scope, outlines: true, effort: 1 };
    let budget = &mut Budget::new(budget::STEP, &spec.monitor);
    let mut proof = if goal.terms.level(goal.formula) == Level::Temporal {
        search.temporal(&goal, budget)
    } else {
        let mut shaper = Shaper::new(&scope, &goal);
        let split = shaper.plain().or_else(|| shaper.guess())?;
        search.split(&goal, &mut shaper, split, budget)?
    };
    let retry =
        |spec: &Spec, leaf: &Leaf| attempt(spec, leaf, failed, Options::default(), false)?.fix;
    let ((span, text), _) = verified(spec, &site, &mut proof, 1, retry)?;
    let is_split = !proof.steps.is_empty() && !spec.monitor.is_cancelled();
    let leaves = proof.leaves();
    let fix = Fix { title: "Split the step".into(), span, text };
    is_split.then(|| Divided {
        fixes: [fix].into_iter().chain(mark::removal(spec, leaf)).collect(),
        leaves: leaves.len(),
        open: leaves.iter().filter(|leaf| leaf.open.is_some()).count(),
    })
}
