//! Trusted. Keeps variables from the `ENABLED` of an instance that has no shadows.
//!
//! An argument of such an instance's operator has a limit on its level. Its level can still rise: when
//! a local in it is given a meaning, and when a recursive operator in it is defined.

use super::level::breach;
use super::{LocalSummary, Tables, Usage, walk};
use crate::expr::{Expr, Level};
use crate::spec::LocalId;

/// All of a parameter's [`Usage`] that these limits were drawn from. They still hold after an override
/// that treats its arguments in no new way.
#[derive(Clone, Copy, Debug)]
pub struct Treatment {
    counts: bool,
    pub(crate) enabled: bool,
    shifted: bool,
    renamed: bool,
}

impl Treatment {
    /// By a declared operator, or by a row of a configuration.
    pub(crate) const PLAIN: Self =
        Self { counts: true, enabled: false, shifted: false, renamed: false };

    pub(crate) fn exceeds(self, old: Self) -> bool {
        // Two limits are not compared, so any counts as new.
        self.renamed
            || (self.counts && !old.counts)
            || (self.enabled && !old.enabled)
            || (self.shifted && !old.shifted)
    }
}

impl Tables {
    pub(crate) fn treatments(&self) -> impl Iterator<Item = Treatment> {
        self.locals.iter().map(|local| {
            let Usage { counts, enabled, shifted, renamed, .. } = local.usage;
            Treatment { counts, enabled, shifted, renamed }
        })
    }

    /// Holds `argument` to the limit, whatever its names come to stand for.
    pub(crate) fn keep_within(&mut self, argument: &Expr, limit: Level) {
        self.hold(argument, Usage::renamed(limit));
        let mut mentioned = walk::free_locals(argument);
        let mut pending = Vec::from_iter(mentioned.clone());
        while let Some(local) = pending.pop() {
            let LocalSummary { level, parameters, body, .. } = &self.locals[local.index()];
            // One that is past the limit stands where its level does not count.
            if *level <= limit {
                let inner = body.iter().flat_map(walk::free_locals);
                pending
                    .extend(inner.filter(|it| !parameters.contains(it) && mentioned.insert(*it)));
                self.restrict(local, &Usage::renamed(limit));
            }
        }
    }

    /// Passes the limit of a local on to what it stands for.
    pub(super) fn keep_meaning(&mut self, local: LocalId, meaning: &Expr) {
        if let Some(limit) = self.limit_for_instance(local) {
            self.keep_within(meaning, limit);
        }
    }

    pub(super) fn limit_for_instance(&self, local: LocalId) -> Option<Level> {
        Some(self.usage(local)).filter(|usage| usage.renamed).map(|usage| usage.limit)
    }

    /// Checks the level of `expr` now, and again in [`Self::check_kept`].
    pub(crate) fn hold(&mut self, expr: &Expr, usage: Usage) {
        breach(expr, &usage).into_iter().for_each(|error| self.report(error));
        self.kept.push((expr.clone(), usage));
    }

    /// For when every module is loaded: one may be loaded while another's recursive operator is undefined.
    pub(crate) fn check_kept(&mut self) {
        for (expr, usage) in std::mem::take(&mut self.kept) {
            breach(&self.relevel(&expr), &usage).into_iter().for_each(|error| self.report(error));
        }
    }
}
