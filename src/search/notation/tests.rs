//! What the builder prints, the parser must group as it was built.

use crate::Expression;
use crate::layout::{commas, conjunction, definition, disjunction, hang, list_definition};
use crate::symbol::{self, *};
use language::source::SourceId;
use language::syntax::operator::{Fixity, OPERATORS};
use language::syntax::tree::{ExprId, Expressions, Form};
use language::syntax::{parse, tree};

/// The body of a definition, with each operation as `(symbol operands)`.
fn grouping(definition: &str) -> String {
    let module = format!("---- MODULE M ----\n{definition}\n====");
    let parsed = parse(SourceId(0), &module, 0);
    assert!(parsed.errors.is_empty(), "{module}\n{:?}", parsed.errors);
    let units = parsed.module.unwrap().units;
    let [tree::Unit::Define { definition: tree::Definition::Operator(_, _, body), .. }] =
        &units[..]
    else {
        panic!("not one definition: {module}")
    };
    show(&module, &parsed.expressions, *body)
}

fn show(module: &str, all: &Expressions, id: ExprId) -> String {
    let (head, parts) = match &all[id].form {
        Form::Parenthesized(inner) => return show(module, all, *inner),
        Form::Operation(symbol, _, parts) => (symbol.name().to_owned(), parts),
        Form::Construct(operator, parts) => (format!("{operator:?}"), parts),
        _ => return module[all[id].span.start as usize..all[id].span.end as usize].into(),
    };
    let parts: Vec<_> = parts.iter().map(|&part| show(module, all, part)).collect();
    format!("({head} {})", parts.join(" "))
}

fn parsed(text: &str) -> String {
    grouping(&definition("E", text))
}

/// An expression, and the grouping that it should have.
type Built = (Expression, String);

fn leaf(name: &str) -> Built {
    (Expression::name(name), name.into())
}

/// The symbol applied, with `inner` at each place in turn.
fn around(symbol: Symbol, (inner, shape): &Built) -> Vec<Built> {
    let (name, other) = (symbol.name(), Expression::name("b"));
    match symbol.fixity {
        Fixity::Prefix | Fixity::Postfix => {
            vec![(inner.unary(symbol), format!("({name} {shape})"))]
        }
        Fixity::Infix | Fixity::Left => vec![
            (inner.binary(symbol, &other), format!("({name} {shape} b)")),
            (other.binary(symbol, inner), format!("({name} b {shape})")),
        ],
    }
}

fn assert_nestings(symbols: &[Symbol], depth: usize) {
    let mut all = vec![leaf("a")];
    for _ in 0..depth {
        let wider = |inner| symbols.iter().flat_map(move |&symbol| around(symbol, inner));
        all = all.iter().flat_map(wider).collect();
    }
    for (expression, shape) in all {
        assert_eq!(parsed(expression.text()), shape, "{expression}");
    }
}

#[test]
fn every_pair_of_symbols_keeps_its_grouping() {
    assert_nestings(&Vec::from_iter(OPERATORS), 2);
}

#[test]
fn a_prefix_symbol_does_not_take_in_what_follows_its_operand() {
    let domain = symbol::named("DOMAIN").unwrap();
    assert_nestings(&[NOT, ALWAYS, NEGATIVE, domain, AND, IMPLIES, IN, PLUS, MINUS, TIMES], 3);
}

#[test]
fn parentheses_are_left_out_where_the_parser_needs_none() {
    let [a, b, c] = ["a", "b", "c"].map(Expression::name);
    let sum = a.binary(PLUS, &b.binary(TIMES, &c)).binary(PLUS, &a);
    assert_eq!(sum.binary(LESS, &c).text(), "a + b * c + a < c");
    let operands = [a, b.binary(AND, &c)];
    assert_eq!(Expression::infix(AND, &operands).text(), "a /\\ (b /\\ c)");
    assert_eq!(Expression::associative(AND, &operands).text(), "a /\\ b /\\ c");
}

#[test]
fn a_conditional_ends_before_the_next_operand() {
    let choice = Expression::conditional(&["a", "b", "c"].map(Expression::name));
    let sum = choice.binary(PLUS, &Expression::name("d"));
    assert_eq!(parsed(sum.text()), format!("(+ {} d)", parsed("IF a THEN b ELSE c")));
}

#[test]
fn bulleted_lists_stay_aligned_wherever_they_stand() {
    let inner = disjunction(&["a".into(), "b".into()]);
    let items = [inner, "c".into()];
    let shape = parsed("/\\ \\/ a\n   \\/ b\n/\\ c");
    assert_eq!(grouping(&list_definition("E", AND, items.clone())), shape);

    let list = Expression::open(conjunction(&items));
    let both = list.unary(NOT).binary(IMPLIES, &Expression::tuple([&list, &list]));
    let pair = parsed("<<x, x>>").replace(" x", &format!(" {shape}"));
    assert_eq!(parsed(both.text()), format!("(=> (~ {shape}) {pair})"));
}

#[test]
fn a_long_list_is_wrapped_inside_its_bullet() {
    let names: Vec<_> = (0..40).map(|number| format!("name{number}")).collect();
    let wrapped = conjunction(&[hang(&["<<", &commas(&names), ">>"]), "b".into()]);
    assert!(wrapped.lines().all(|line| line.len() < 80), "{wrapped}");
    let unwrapped = conjunction(&[Expression::tuple(&names).to_string(), "b".into()]);
    assert_eq!(parsed(&wrapped), parsed(&unwrapped));
}
