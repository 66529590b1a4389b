//! Trusted. Arguments that reach an `ENABLED` of an instance that only renames variables.
//!
//! Such an instance normally needs no shadows: `ENABLED (v' = 1)` with `v <- y` says the same as
//! `ENABLED (y' = 1)`. That stops being so when an argument brings in a `y'` of its own, as in
//! `I!En(y' = 2)` where `En(a) == ENABLED (a /\ v' = 1)`. Such an application is written out, with
//! shadows.

use super::Resolver;
use super::reference::Target;
use crate::expr::{Expr, Head, Level, Operator};
use crate::spec::DefinitionId;
use crate::tables::{Part, Usage};

impl Resolver<'_, '_, '_> {
    /// Whether an argument could have a variable bound together with one of the module's.
    pub(super) fn application_clashes(
        &mut self,
        head: Head,
        target: &Target,
        arguments: &[Expr],
    ) -> bool {
        let (Head::Definition(id), tables) = (head, &self.loader.tables) else { return false };
        let text = tables.spec.original(id);
        let usages = tables.spec[text].parameters.iter().map(|&local| tables.usage(local));
        tables.lacks_shadows(id, &target.passed)
            && self.clashes(usages.cloned().collect(), arguments)
    }

    /// The same, for a part of the text of a definition.
    pub(super) fn part_clashes(
        &mut self,
        id: DefinitionId,
        target: &Target,
        (parameters, body): &Part,
        arguments: &[Expr],
    ) -> bool {
        self.loader.tables.lacks_shadows(id, &target.passed) && {
            let tables = self.tables();
            // A constant of the instance may stand anywhere, and no application is left to check its level.
            let anywhere = Usage::of_operand(Operator::Compose, 0);
            let of_instances = tables.spec[id]
                .parameters
                .iter()
                .take(arguments.len().saturating_sub(parameters.len()));
            let mut usages =
                Vec::from_iter(of_instances.map(|&local| match tables.usage(local).limit {
                    Level::Constant => anywhere.clone(),
                    _ => Usage::up_to(Level::Temporal),
                }));
            usages.extend(tables.usages(parameters, body));
            self.clashes(usages, arguments)
        }
    }

    /// The last of the arguments go with `usages`; any before them are those of instances.
    fn clashes(&mut self, usages: Vec<Usage>, arguments: &[Expr]) -> bool {
        let passed = usages.iter().rev().zip(arguments.iter().rev());
        // An operator that is given an action may put it under an `ENABLED` of its own.
        let harmless = |usage: &Usage| match usage.shifted || usage.is_given_action() {
            true => Level::Constant,
            false => Level::State,
        };
        let limited: Vec<_> =
            passed.filter(|(usage, _)| usage.enabled).map(|(u, arg)| (arg, harmless(u))).collect();
        let clashes = limited.iter().any(|(argument, limit)| argument.level > *limit);
        if !clashes {
            limited
                .into_iter()
                .for_each(|(argument, limit)| self.tables().keep_within(argument, limit));
        }
        clashes
    }
}
