//! Trusted. Which registers of `TLCGet` a model reads, and where a search keeps those that change.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Instant;

use super::rebuild::build;
use super::{Model, Native, reach};
use crate::Version;
use crate::expr::{Expr, Head, Kind};

/// The progress of a search, for the model to read. No verdict of a recheck depends on it.
#[derive(Debug)]
pub struct Run {
    pub start: Instant,
    /// For a simulation, the most states of a behavior, and how many behaviors there are to be.
    pub simulation: Option<(u64, u64)>,
    pub initial: AtomicU64,
    pub generated: AtomicU64,
    pub distinct: AtomicU64,
    pub queue: AtomicU64,
    /// The levels of a search, or the behaviors of a simulation.
    pub diameter: AtomicU64,
    /// Set by `TLCSet("exit", TRUE)`.
    pub must_exit: AtomicBool,
    /// Set when `~x'` has made a variable `FALSE`, which a recheck then reports.
    pub took_boolean: AtomicBool,
}

impl Default for Run {
    fn default() -> Self {
        let (initial, generated, distinct, queue, diameter, must_exit) = Default::default();
        let (start, simulation, took_boolean) = (Instant::now(), None, AtomicBool::new(false));
        Self {
            start,
            simulation,
            initial,
            generated,
            distinct,
            queue,
            diameter,
            must_exit,
            took_boolean,
        }
    }
}

/// `TLCGet("stats").diameter` as `TLCGet("diameter")`, so that the fields which no certificate shows
/// are not asked for. `call` is a use of `TLCGet`.
pub(super) fn field_alone(call: &Expr, field: &Expr) -> Option<Kind> {
    let (Kind::Apply(head, arguments), Kind::String(field)) = (&call.kind, &field.kind) else {
        return None;
    };
    let key: Arc<str> = match (key_of(call)?, &**field) {
        ("stats", "diameter" | "distinct" | "queue") => field.clone(),
        ("config", "mode" | "worker" | "deadlock") => format!("config.{field}").into(),
        _ => return None,
    };
    let key = build(Kind::String(key), arguments[0].span, arguments[0].level);
    Some(Kind::Apply(*head, vec![key]))
}

/// Absent unless the register is named by a literal string.
fn key_of(call: &Expr) -> Option<&str> {
    let Kind::Apply(_, arguments) = &call.kind else { return None };
    if let Kind::String(key) = &arguments.first()?.kind { Some(key) } else { None }
}

impl Model {
    /// Whether a formula may ask for what the depths of the states settle.
    pub fn reads_depths(&self) -> bool {
        let postconditions = self.postconditions.iter().map(|formula| &formula.expr);
        let is_settled = |key: &str| matches!(key, "level" | "queue" | "diameter" | "distinct");
        self.spec.version > Version::First
            && self.may_read(self.searched().chain(postconditions), is_settled)
    }

    /// Whether a formula about states may ask for their level.
    pub fn reads_level(&self) -> bool {
        self.reads_depths() && self.may_read(self.searched(), |key| key == "level")
    }

    /// Whether a formula about states may ask for a count that grows during the search.
    pub fn reads_counts(&self) -> bool {
        let is_count =
            |key: &str| matches!(key, "queue" | "diameter" | "distinct" | "generated" | "stats");
        self.may_read(self.searched(), is_count)
    }

    /// Whether a postcondition may ask how often each formula of `_POSSIBLE` held.
    pub fn reads_witness_counts(&self) -> bool {
        let postconditions = self.postconditions.iter().map(|formula| &formula.expr);
        !self.possibilities.is_empty()
            && self.may_read(postconditions, |key| matches!(key, "all:named" | "s:_possible"))
    }

    /// Each use of a native operator in the expressions, or in the definitions that they reach.
    pub fn natives_in<'m>(
        &'m self,
        roots: impl IntoIterator<Item = &'m Expr>,
    ) -> impl Iterator<Item = (Native, &'m Expr)> {
        let uses = reach::uses(&self.spec, roots, |id| !self.natives.contains_key(&id));
        uses.into_iter().filter_map(|(head, used)| match head {
            Head::Definition(id) => Some((*self.natives.get(&id)?, used)),
            _ => None,
        })
    }

    fn may_read<'m>(&'m self, roots: impl Iterator<Item = &'m Expr>, is: fn(&str) -> bool) -> bool {
        let mut uses = self.natives_in(roots);
        uses.any(|(native, used)| native == Native::TlcGet && key_of(used).is_none_or(is))
    }

    /// The formulas that are evaluated on states and steps.
    pub(super) fn searched(&self) -> impl Iterator<Item = &Expr> {
        let lists = [
            &self.invariants,
            &self.initial_properties,
            &self.step_properties,
            &self.liveness_properties,
            &self.constraints,
            &self.action_constraints,
            &self.possibilities,
        ];
        let formulas = lists.into_iter().flatten().chain(&self.view).map(|formula| &formula.expr);
        let behavior = self.behavior.iter();
        behavior.flat_map(|it| [&it.init, &it.next].into_iter().chain(&it.fairness)).chain(formulas)
    }
}
