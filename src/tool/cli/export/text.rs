//! Untrusted. The lines of the export format.

use std::fmt::Display;

use checker::obligation::Formula;
use host::report::printable;
use kernel::{Clause, Derivation, Modality, Name, NewTerm, Op, Role, Rule, Sequent, Term, Terms};
use language::source::Span;
use notation::formula::Printer;

pub(super) fn sequent(sequent: &Sequent, span: Span, line: impl Display) -> String {
    let terms = &sequent.terms;
    let mut text = format!("\nsequent {line}\n");
    for line in as_tla(sequent, span).iter().flat_map(|formula| formula.lines()) {
        text += &format!("\\* {}\n", printable(line));
    }
    for string in &terms.strings {
        text += &format!("string{}\n", words(string.bytes()));
    }
    text.extend(terms.names.iter().map(name));
    text.extend((0..terms.len() as u32).map(Term).map(|it| term(terms, it, terms.arguments(it))));
    for &(formula, modality) in &sequent.hypotheses {
        text += &format!("hypothesis {} {}\n", variant(modality), formula.0);
    }
    text + &format!("goal {}\n", sequent.goal.0)
}

pub(super) fn derivation(derivation: &Derivation, clauses: &str, outcome: &str) -> String {
    let terms = derivation.terms.iter().map(|term| match term {
        NewTerm::Node(op, arguments) => node(*op, arguments),
        NewTerm::Numeral(value) => format!("numeral {value}\n"),
    });
    let rules = derivation.rules.iter().map(|it| format!("rule {}\n", rule(it)));
    format!("derivation\n{}{clauses}end {outcome}\n", String::from_iter(terms.chain(rules)))
}

/// The line of a term whose arguments have these numbers.
pub(super) fn term(terms: &Terms, term: Term, arguments: &[Term]) -> String {
    match terms.integer(term) {
        Some(value) => format!("numeral {value}\n"),
        None => node(terms.op(term), arguments),
    }
}

pub(super) fn clause(index: usize, clause: &Clause, number: impl Fn(Term) -> Term) -> String {
    let literals = clause.literals.iter();
    let each = literals.flat_map(|it| [number(it.left).0, number(it.right).0, it.positive.into()]);
    format!("clause {index} {}{}\n", variant(clause.modality), words(each))
}

fn as_tla(sequent: &Sequent, span: Span) -> Vec<String> {
    let printer = Printer::new(&sequent.terms);
    let show = |term| printer.formula(&Formula { term: Ok(term), span });
    let names = sequent.terms.names.iter().zip(0..);
    let definitions = names.filter(|(name, _)| name.body.is_some()).map(|(name, index)| {
        printer.definition(index).unwrap_or_else(|| format!("{} == (* not shown *)", name.label))
    });
    let hypotheses = sequent.hypotheses.iter().map(|&(formula, modality)| {
        let always = if modality == Modality::Always { " (* always *)" } else { "" };
        format!("ASSUME {}{always}", show(formula))
    });
    definitions.chain(hypotheses).chain([format!("PROVE  {}", show(sequent.goal))]).collect()
}

fn name(name: &Name) -> String {
    let body = |body: Option<Term>| body.map_or("-".to_owned(), |term| term.0.to_string());
    let role = match name.role {
        Role::Plain => "Plain".to_owned(),
        Role::BuiltIn(op) => format!("BuiltIn {}", operator(op)),
        Role::Onto => "Onto".to_owned(),
        Role::Cyclic { cycle, body: own } => format!("Cyclic {cycle} {}", body(own)),
    };
    format!(
        "\\* {}\nname {} {} {} {role}{}\n",
        printable(&name.label).replace('\n', " "),
        variant(name.level),
        u8::from(name.variable),
        body(name.body),
        words(&name.parameters)
    )
}

fn node(op: Op, arguments: &[Term]) -> String {
    format!("term {}{}\n", operator(op), numbers(arguments))
}

fn operator(op: Op) -> String {
    match op {
        Op::Bound { index, level } => format!("Bound {index} {}", variant(level)),
        Op::Schema { arity, level } => format!("Schema {arity} {}", variant(level)),
        Op::Name { index, primed } => format!("Name {index} {}", u8::from(primed)),
        Op::Ends { index, primed } => format!("Ends {index} {}", u8::from(primed)),
        Op::Fresh(index) => format!("Fresh {index}"),
        Op::Numeral(index) => format!("Numeral {index}"),
        Op::String(index) => format!("String {index}"),
        Op::Character(code) => format!("Character {code}"),
        _ => variant(op),
    }
}

/// The name of a variant that has no fields.
fn variant(value: impl serde::Serialize) -> String {
    let value = serde_json::to_value(value).unwrap_or_default();
    value.as_str().unwrap_or("?").to_owned()
}

fn rule(rule: &Rule) -> String {
    let operands = match rule {
        Rule::Hypothesis(index) => words([index]),
        Rule::NegatedGoal => String::new(),
        Rule::Axiom(axiom, terms) => format!(" {}{}", variant(axiom), numbers(terms)),
        Rule::Equality(links) => {
            words(links.iter().flat_map(|link| [link.left.0, link.right.0, link.given.into()]))
        }
        Rule::Farkas(formulas, atoms) => {
            let weighted = formulas.iter().map(|(term, weight)| format!("{} {}", term.0, weight.0));
            format!(" {}{}{}", formulas.len(), words(weighted), numbers(atoms))
        }
        Rule::Resolution(clauses) => words(clauses.iter().map(|clause| clause.0)),
        Rule::Next(clause) => words([clause.0]),
        Rule::Induction { invariant, formula, preserved, implied } => {
            words([invariant.0, formula.0, preserved.0, implied.0])
        }
    };
    format!("{}{operands}", <&str>::from(rule))
}

fn numbers(terms: &[Term]) -> String {
    words(terms.iter().map(|term| term.0))
}

/// Each after a space.
fn words(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| format!(" {item}")).collect()
}
