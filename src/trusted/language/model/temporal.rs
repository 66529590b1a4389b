//! Trusted. Splits a temporal formula into the conjuncts that are checked in different ways.

use super::Outcome;
use super::rebuild::{build, unfold};
use crate::expr::{Binder, Expr, Kind, Level, Operator};
use crate::source::Span;
use crate::spec::Spec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// A state predicate.
    Initially,
    /// The `P` of `[]P`.
    Invariant,
    /// The `[A]_v` of `[][A]_v`.
    Step,
    Other,
}

/// The most parts of a formula that are read. Definitions that repeat one another can multiply them.
const MOST_PARTS: u32 = 1 << 18;

/// With `quantified`, also moves a `\A` over constant sets into the conjuncts under it.
pub(super) fn conjuncts(spec: &Spec, expr: &Expr, quantified: bool) -> Outcome<Vec<(Role, Expr)>> {
    let mut splitter = Splitter { spec, quantified, unfolding: Vec::new(), parts: 0 };
    let conjuncts = splitter.split(expr);
    if splitter.parts > MOST_PARTS {
        return Err(crate::limits::too_much_work(expr.span));
    }
    Ok(conjuncts)
}

struct Splitter<'s> {
    spec: &'s Spec,
    quantified: bool,
    /// The bodies being unfolded. To enter one again could go on for ever, or capture a name.
    unfolding: Vec<Span>,
    parts: u32,
}

impl Splitter<'_> {
    fn split(&mut self, expr: &Expr) -> Vec<(Role, Expr)> {
        let whole = |role| vec![(role, expr.clone())];
        self.parts += 1;
        match &expr.kind {
            _ if self.parts > MOST_PARTS => Vec::new(),
            _ if expr.level <= Level::State => whole(Role::Initially),
            Kind::Operator(Operator::And, parts) => {
                parts.iter().flat_map(|p| self.split(p)).collect()
            }
            Kind::Operator(Operator::Always, parts) => {
                self.always(&parts[0]).map_or(whole(Role::Other), |conjunct| vec![conjunct])
            }
            Kind::Binder(Binder::Forall, bounds, body)
                if self.quantified
                    && bounds
                        .iter()
                        .all(|b| b.set.as_ref().is_some_and(|s| s.level == Level::Constant)) =>
            {
                let quantify = |(role, part): (Role, Expr)| {
                    let level = part.level;
                    (
                        role,
                        build(Kind::Binder(Binder::Forall, bounds.clone(), part), expr.span, level),
                    )
                };
                self.split(body).into_iter().map(quantify).collect()
            }
            _ => self.inside(expr, Self::split).unwrap_or(whole(Role::Other)),
        }
    }

    fn always(&mut self, expr: &Expr) -> Option<(Role, Expr)> {
        match &expr.kind {
            Kind::Operator(Operator::Square, _) => Some((Role::Step, expr.clone())),
            _ if expr.level <= Level::State => Some((Role::Invariant, expr.clone())),
            _ => self.inside(expr, Self::always)?,
        }
    }

    fn inside<T>(&mut self, expr: &Expr, then: fn(&mut Self, &Expr) -> T) -> Option<T> {
        let body = unfold(self.spec, expr)?;
        if self.unfolding.contains(&body.span) {
            return None;
        }
        self.unfolding.push(body.span);
        let result = then(self, &body);
        self.unfolding.pop();
        Some(result)
    }
}
