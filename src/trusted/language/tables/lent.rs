//! Trusted. Operators that an instance applies to its shadows, as `ENABLED F(v)` does with `F`.
//!
//! The instance's text does not prime that `v`, so TLA+ substitutes for it. But a shadow under a prime is
//! bound, whoever wrote the prime, and all the `ENABLED`s of an instance bind the same shadows. So such an
//! operator must use its argument only for its value.

use super::Tables;
use crate::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::spec::LocalId;

/// An application that passes an operator, in a module's text. An instance's copy of one is all its own.
pub(super) struct Passing {
    parameters: Vec<LocalId>,
    /// If only a part of a definition is applied, and is written out.
    part: Option<Expr>,
    arguments: Vec<Expr>,
}

impl Tables {
    pub(crate) fn note_passing(
        &mut self,
        parameters: Vec<LocalId>,
        part: Option<&Expr>,
        arguments: &[Expr],
    ) {
        if arguments.iter().any(|argument| matches!(argument.kind, Kind::Lambda(..))) {
            let (part, arguments) = (part.cloned(), arguments.to_vec());
            self.passings.push(Passing { parameters, part, arguments });
        }
    }

    /// For when every recursive operator is defined, as either side may use one.
    pub(crate) fn check_lent(&mut self) {
        for Passing { parameters, part, arguments } in std::mem::take(&mut self.passings) {
            let usages = match part.map(|part| self.relevel(&part)) {
                Some(part) => self.usages(&parameters, &part),
                None => parameters.iter().map(|&it| self.usage(it).clone()).collect(),
            };
            for (usage, operator) in usages.iter().zip(&arguments) {
                usage.fed_shadow.iter().for_each(|&position| self.lend(operator, position));
            }
        }
    }

    fn lend(&mut self, operator: &Expr, position: usize) {
        let Kind::Lambda(parameters, _) = &operator.kind else { return };
        self.spec.routes.lent = Some(operator.span);
        self.relevel(operator);
        if parameters.get(position).is_some_and(|&parameter| self.usage(parameter).modal) {
            let message = "an instance applies this operator to its variable under `ENABLED`";
            let error = Diagnostic::error("tlacert::instance::modal_operator", message)
                .label(operator.span, "it puts that argument under a prime or `ENABLED`")
                .help(
                    "write the application in the instantiated module, or prime the argument there",
                );
            self.report(error);
        }
    }
}
