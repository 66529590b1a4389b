//! Untrusted. A query as a formula and a configuration.

use super::Outcome;
use super::clocks::inexact;
use super::machine::Machine;
use super::parse::Query;
use super::term::Term;
use super::tree::{Expr, Kind};
use format::origin::{self, Role};
use notation::Expression;
use notation::layout::hang;
use notation::symbol::{EQUAL, EVENTUALLY, LEADS_TO, NOT, UNEQUAL};

pub(super) struct Question {
    /// The body of the definition `Query`.
    pub(super) formula: Option<String>,
    pub(super) config: String,
    pub(super) queries: Vec<origin::Query>,
    pub(super) is_liveness: bool,
}

/// The edges and the invariants must have been run, so that it is known whether time matters.
pub(super) fn ask(machine: &mut Machine, query: Option<&Query>) -> Outcome<Question> {
    let mut config = String::from("SPECIFICATION Spec\nCHECK_DEADLOCK FALSE\n");
    let Some(query) = query else {
        return Ok(Question { formula: None, config, queries: Vec::new(), is_liveness: false });
    };
    machine.start_definition();
    machine.deadlock = Some(Term::Text(Expression::open("~ENABLED Next")));
    let mut operand = |expr, is_sought| -> Outcome<_> {
        let predicate = predicate(machine, expr, is_sought)?.expression();
        Ok(if predicate.is_name() { predicate } else { predicate.parenthesized() })
    };
    let (formula, role) = match query {
        Query::Invariantly(always) => {
            let is_deadlock =
                matches!(&*always.kind, Kind::Not(inner) if matches!(*inner.kind, Kind::Deadlock));
            (operand(always, false)?, is_deadlock.then_some(Role::Deadlock))
        }
        Query::Possibly(goal) => (operand(goal, true)?.unary(NOT), Some(Role::Witness)),
        Query::Eventually(goal) => (operand(goal, false)?.unary(EVENTUALLY), None),
        Query::PotentiallyAlways(always) => {
            let fails = operand(always, true)?.unary(NOT);
            (Expression::headed(EVENTUALLY, hang(&["<>", fails.text()])), Some(Role::Witness))
        }
        Query::LeadsTo(cause, effect) => {
            (operand(cause, true)?.binary(LEADS_TO, &operand(effect, false)?), None)
        }
    };
    let is_liveness = !matches!(query, Query::Invariantly(_) | Query::Possibly(_));
    if let Some(bound) = machine.clocks.first_bound {
        let (span, what, why) = match (query, machine.clocks.asks_deadlock) {
            (Query::Eventually(e) | Query::PotentiallyAlways(e) | Query::LeadsTo(e, _), _) => (
                Some(e.span),
                "liveness with clocks",
                "a run with fractional delays may avoid what every integer run meets",
            ),
            (_, span) => (
                span,
                "deadlock with clocks",
                "a state between two integer times may be the only one that is stuck",
            ),
        };
        if let Some(span) = span {
            return Err(inexact(span, what, why).label(bound, "the model is timed"));
        }
    }
    if role == Some(Role::Witness) {
        config += "\\* A violation of Query is the witness that the original query asks for.\n";
    }
    config += if is_liveness { "PROPERTY Query\n" } else { "INVARIANT Query\n" };
    let queries =
        role.into_iter().map(|role| origin::Query { formula: "Query".into(), role }).collect();
    Ok(Question { formula: Some(formula.to_string()), config, queries, is_liveness })
}

/// The search looks for a state where the predicate has the value `is_sought`.
fn predicate(machine: &mut Machine, expr: &Expr, is_sought: bool) -> Outcome<Term> {
    let (term, timing) = machine.predicate(std::slice::from_ref(expr))?;
    let sought = timing.map(|timing| if is_sought { timing.holds } else { timing.fails });
    if let Some((2.., Some(span))) = sought.map(|shape| shape.strict) {
        let help = "the states sought may all lie between integer times; one strict bound is exact";
        return Err(inexact(span, "a query that seeks two strict bounds at once", help));
    }
    // A constant formula is not a temporal one, so it is tied to the state.
    Ok(match term {
        Term::Bool(value) => {
            Term::name("vars").infix(if value { EQUAL } else { UNEQUAL }, &Term::name("vars"))
        }
        term => term,
    })
}
