//! Trusted. Operators that an instance applies to its shadows, as `ENABLED F(v)` does with `F`.
//!
//! The instance's text does not prime that `v`, so TLA+ substitutes for it. But a shadow under a prime is
//! bound, whoever wrote the prime, and all the `ENABLED`s of an instance bind the same shadows. So such an
//! operator must use its argument only for its value.

use super::{Tables, Usage};
use crate::Diagnostic;
use crate::expr::{Expr, Head, Kind};
use crate::spec::LocalId;

impl Tables {
    /// For an application that a module's text has. An instance's copy of one is all its own.
    pub(crate) fn lend_in_application(&mut self, head: Head, arguments: &[Expr]) {
        for (parameter, argument) in self.parameters(head).to_vec().into_iter().zip(arguments) {
            if matches!(argument.kind, Kind::Lambda(..)) {
                self.lend(&self.usage(parameter).clone(), argument);
            }
        }
    }

    /// The same, where the application is written out.
    pub(crate) fn lend_in_part(&mut self, parameters: &[LocalId], body: &Expr, arguments: &[Expr]) {
        if arguments.iter().any(|argument| matches!(argument.kind, Kind::Lambda(..))) {
            for (usage, argument) in self.usages(parameters, body).iter().zip(arguments) {
                self.lend(usage, argument);
            }
        }
    }

    fn lend(&mut self, usage: &Usage, operator: &Expr) {
        let Kind::Lambda(parameters, _) = &operator.kind else { return };
        for &parameter in usage.fed_shadow.iter().filter_map(|&position| parameters.get(position)) {
            self.lent.push((operator.clone(), parameter));
            self.spec.routes.lent = Some(operator.span);
        }
    }

    /// For when every recursive operator is defined.
    pub(crate) fn check_lent(&mut self) {
        for (operator, parameter) in std::mem::take(&mut self.lent) {
            self.relevel(&operator);
            if self.usage(parameter).modal {
                let message = "an instance applies this operator to its variable under `ENABLED`";
                let error = Diagnostic::error("tlacert::instance::modal_operator", message)
                    .label(operator.span, "it puts that argument under a prime or `ENABLED`")
                    .help("write the application in the instantiated module, or prime the argument there");
                self.report(error);
            }
        }
    }
}
