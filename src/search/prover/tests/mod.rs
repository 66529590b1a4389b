//! Tests of the obligations, the kernel and the prover together, from TLA+ text.

mod axioms;
mod bounds;
mod forgeries;
mod random;
mod rules;
mod statements;
mod steps;
mod theories;

use checker::obligation::Outline;
use checker::reference::{Machine, Value};
use fixtures::load_text;
use kernel::{Clause, Expander, Literal, Op, Sequent, Term, Terms};
use language::model::Model;
use language::source::Source;
use notation::formula::Printer;

const PRELUDE: &str = "EXTENDS Reals, Sequences, FiniteSets, TLAPS";

fn module(body: &str) -> String {
    format!("---- MODULE M ----\n{PRELUDE}\n{body}\n====")
}

/// The sequent of each obligation in `body`.
fn sequents(body: &str) -> Vec<Sequent> {
    let outline = Outline::of(&load_text(&[&module(body)]));
    outline.obligations.iter().map(|obligation| outline.sequent(obligation).unwrap()).collect()
}

/// The terms of a list of expressions, with the primes moved in.
fn terms_of(declarations: &str, list: &str) -> (Sequent, Vec<Term>) {
    let theorem = format!("{declarations}\nTHEOREM ASSUME {list} PROVE TRUE OBVIOUS");
    let (mut sequent, mut expander) = (sequents(&theorem).remove(0), Expander::default());
    let expand = |(term, _)| expander.expand(&mut sequent.terms, term).unwrap();
    let parts = std::mem::take(&mut sequent.hypotheses).into_iter().map(expand).collect();
    (sequent, parts)
}

/// Each literal of `clause` in TLA+.
fn literals(terms: &mut Terms, clause: &Clause) -> Vec<String> {
    let text = |&Literal { left, right, positive }: &Literal| {
        let formula = if left == Term::TRUE { right } else { terms.binary(Op::Equal, left, right) };
        let formula = if positive { formula } else { terms.unary(Op::Not, formula) };
        Printer::new(terms).text(formula).unwrap_or_else(|| "Now(...)".to_owned())
    };
    clause.literals.iter().map(text).collect()
}

/// What the reference evaluator makes of each constant formula. `None` if it has no truth value.
fn truths(formulas: &[String]) -> Vec<Option<bool>> {
    let assumptions =
        String::from_iter(formulas.iter().map(|formula| format!("ASSUME {formula}\n")));
    let model =
        Model::new(load_text(&[&module(&assumptions)]), Source::new("M.cfg", None, "")).unwrap();
    let machine = Machine::new(&model);
    let truth = |assumption: &language::model::Formula| match machine.evaluate(
        &assumption.expr,
        &[],
        &[],
    ) {
        Ok(Value::Boolean(truth)) => Some(truth),
        _ => None,
    };
    assert_eq!(model.assumptions.len(), formulas.len());
    model.assumptions.iter().map(truth).collect()
}

/// `template` with a random value for each `$i` (integer), `$b` (Boolean), `$S` (set of integers),
/// `$f` (function on such a set) and `$q` (sequence).
fn filled(template: &str, random: &mut fastrand::Rng) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let integers =
            Vec::from_iter((0..random.u8(..4)).map(|_| random.i32(0..3).to_string())).join(", ");
        text += &match &part[..1] {
            "i" => format!("({})", random.i32(-2..4)),
            "b" => ["TRUE", "FALSE", "(1 < 2)", "(2 < 1)"][random.usize(..4)].to_owned(),
            "S" => format!("{{{integers}}}"),
            "q" => format!("<<{integers}>>"),
            _ => format!("[k \\in {{{integers}}} |-> (k * {}) % 3]", random.u8(..3)),
        };
        text += &part[1..];
    }
    text
}
