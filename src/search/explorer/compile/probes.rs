//! Untrusted. A second copy of an action, which counts how often each disjunct and guard holds.

use std::collections::BTreeMap;

use super::names::Scope;
use super::term::{Op, Term};
use super::{Compiler, Ending};
use crate::run::Step;
use language::expr::{Expr, Kind, Level, Operator};
use language::source::Span;

/// A disjunct of an action, or a conjunct of one that is about the present state alone.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub span: Span,
    pub is_guard: bool,
}

#[derive(Default)]
pub(super) struct Probes {
    pub(super) are_on: bool,
    sites: Vec<Site>,
    /// All the uses of a definition, and all its instances, share their counts.
    numbers: BTreeMap<(usize, u32, u32), u32>,
}

impl<'m> Compiler<'m> {
    pub(crate) fn probed(&mut self, action: &'m Expr) -> (Step, Vec<Site>) {
        let term = self.with_probes(true, |this| this.term(action));
        (self.action(term, Ending::Partial), std::mem::take(&mut self.probes.sites))
    }

    /// A conjunction or a disjunction, with a probe after each part that is counted.
    pub(super) fn probed_junction(&mut self, op: Op, parts: &'m [Expr], scope: Scope) -> Term {
        let mut probed = |part: &'m Expr| match (&part.kind, op) {
            (Kind::Operator(Operator::And, inner), Op::And)
            | (Kind::Operator(Operator::Or, inner), Op::Or) => {
                self.probed_junction(op, inner, scope)
            }
            (_, Op::And) if part.level >= Level::Action => self.lower(part, scope),
            _ => {
                let parts = [self.lower(part, scope), self.probe(part.span, op == Op::And)];
                self.make(Op::And, &parts)
            }
        };
        let terms = Vec::from_iter(parts.iter().map(&mut probed));
        self.make(op, &terms)
    }

    fn probe(&mut self, span: Span, is_guard: bool) -> Term {
        let Probes { sites, numbers, .. } = &mut self.probes;
        let number =
            *numbers.entry((span.source.index(), span.start, span.end)).or_insert_with(|| {
                sites.push(Site { span, is_guard });
                sites.len() as u32 - 1
            });
        self.terms.raw(Op::Probe(number), &[])
    }
}
