//! Untrusted. Terms as the text of TLA+.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Binder, Node, Op, Slot, Term};
use checker::reference::Value;
use notation::Expression;
use notation::layout::{hang, list};
use notation::symbol::{self, AT_MOST, NOT, NOT_IN, UNEQUAL};

/// A longer quantified formula has its body on a line of its own.
const WIDTH: usize = 72;

/// The module's names.
#[derive(Default)]
pub(crate) struct Spelling {
    pub(crate) variables: Vec<Arc<str>>,
    pub(crate) constants: Vec<Arc<str>>,
    /// What the module calls the elements of a set.
    pub(crate) elements: FxHashMap<Term, Vec<Arc<str>>>,
    /// All that a new name must differ from.
    pub(crate) taken: FxHashSet<String>,
}

impl Spelling {
    pub(crate) fn text(&self, term: &Term) -> String {
        Writer { spelling: self, bound: Vec::new() }.term(term).to_string()
    }
}

struct Writer<'a> {
    spelling: &'a Spelling,
    /// Outermost first.
    bound: Vec<(Slot, String)>,
}

impl Writer<'_> {
    fn term(&mut self, term: &Term) -> Expression {
        match term.node() {
            Node::Variable(at) => Expression::name(&*self.spelling.variables[*at]),
            Node::Constant(at) => Expression::name(&*self.spelling.constants[*at]),
            Node::Literal(Value::Integer(number @ ..0)) => Expression::open(number.to_string()),
            Node::Literal(value) => Expression::closed(value.to_string()),
            Node::Bound(slot) => {
                let found = self.bound.iter().rfind(|(own, _)| own == slot);
                Expression::name(found.map_or("_", |(_, name)| name))
            }
            Node::Named(name, arguments, _) => Expression::call(name, &self.terms(arguments)),
            Node::Apply(op, operands) => self.apply(*op, operands),
            Node::Binder(binder, slot, set, body) => {
                let outer = self.bound.len();
                let written = self.binder(*binder, *slot, set, body);
                self.bound.truncate(outer);
                written
            }
        }
    }

    fn terms(&mut self, terms: &[Term]) -> Vec<Expression> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    fn bind(&mut self, slot: Slot, set: &Term) -> String {
        let usual = self.spelling.elements.get(set).into_iter().flatten().map(|it| it.to_string());
        let is_index = set.is(Op::Interval) || set.is(Op::Domain);
        let letters = if is_index { ["i", "j", "k"] } else { ["x", "y", "z"] };
        let mut names = Vec::from_iter(usual);
        if names.is_empty() || is_index {
            names.extend(letters.map(String::from));
        }
        let base = names[0].clone();
        let is_free = |name: &String| {
            !self.spelling.taken.contains(name) && self.bound.iter().all(|(_, own)| own != name)
        };
        let name =
            names.into_iter().chain((2..).map(|number| format!("{base}{number}"))).find(is_free);
        let name = name.expect("the names never run out");
        self.bound.push((slot, name.clone()));
        name
    }

    fn binder(&mut self, binder: Binder, slot: Slot, set: &Term, mut body: &Term) -> Expression {
        let is_outermost = self.bound.is_empty();
        let written = self.term(set).delimited();
        let (mut groups, mut slots) = (vec![(vec![self.bind(slot, set)], written)], vec![slot]);
        // No set of a quantifier may mention another of its variables.
        while let Node::Binder(own @ (Binder::Forall | Binder::Exists), slot, set, inner) =
            body.node()
            && *own == binder
            && !slots.iter().any(|&earlier| set.mentions(earlier))
        {
            let written = self.term(set).delimited();
            let name = self.bind(*slot, set);
            match groups.last_mut().filter(|(_, last)| *last == written) {
                Some((names, _)) => names.push(name),
                None => groups.push((vec![name], written)),
            }
            slots.push(*slot);
            body = inner;
        }
        let bounds = list(groups.iter().map(|(names, set)| format!("{} \\in {set}", list(names))));
        let body = self.term(body);
        let quantifier = match binder {
            Binder::Filter => return Expression::closed(format!("{{{bounds} : {body}}}")),
            Binder::Image => {
                return Expression::closed(format!("{{{} : {bounds}}}", body.enclosed()));
            }
            Binder::Forall => "\\A",
            Binder::Exists => "\\E",
        };
        let is_long = is_outermost && bounds.len() + body.text().len() > WIDTH;
        let gap = if is_long { "\n  " } else { " " };
        Expression::open(hang(&[&format!("{quantifier} {bounds} :{gap}{body}")]))
    }

    fn negation(&mut self, atom: &Term) -> Expression {
        let symbol = match atom.op() {
            Some(Op::Equal) => UNEQUAL,
            Some(Op::In) => NOT_IN,
            Some(Op::Less) => AT_MOST,
            _ => return self.term(atom).unary(NOT),
        };
        let mut sides = self.terms(atom.operands());
        if symbol == AT_MOST {
            sides.reverse();
        }
        Expression::infix(symbol, &sides)
    }

    fn fields(&mut self, operands: &[Term], separator: &str) -> Expression {
        let field = |it: &[Term]| format!("{} {separator} {}", field(&it[0]), self.term(&it[1]));
        Expression::closed(format!("[{}]", list(operands.chunks(2).map(field))))
    }

    fn apply(&mut self, op: Op, operands: &[Term]) -> Expression {
        match op {
            Op::Not => return self.negation(&operands[0]),
            Op::Record => return self.fields(operands, "|->"),
            Op::RecordSet => return self.fields(operands, ":"),
            _ => {}
        }
        let parts = self.terms(operands);
        let name = match (op, &parts[..]) {
            (Op::Field, [record, _]) => return record.select(&format!(".{}", field(&operands[1]))),
            (Op::Index, [function, at]) => return function.select(&format!("[{at}]")),
            (Op::If, [test, yes, no]) => {
                return Expression::conditional(&[test, yes, no].map(Clone::clone));
            }
            (Op::FunctionSet, [from, to]) => return Expression::functions(from, to),
            (Op::Enumeration, _) => return Expression::set(parts),
            (Op::Tuple, _) => return Expression::tuple(parts),
            (Op::And, []) => "TRUE",
            (Op::Or, []) => "FALSE",
            (Op::And, _) => "/\\",
            (Op::Or, _) => "\\/",
            (Op::Implies, _) => "=>",
            (Op::Equal, _) => "=",
            (Op::In, _) => "\\in",
            (Op::Subseteq, _) => "\\subseteq",
            (Op::Cup, _) => "\\cup",
            (Op::Cap, _) => "\\cap",
            (Op::SetMinus, _) => "\\",
            (Op::Product, _) => "\\X",
            (Op::Domain, _) => "DOMAIN",
            (Op::PowerSet, _) => "SUBSET",
            (Op::Booleans, _) => "BOOLEAN",
            _ => Op::STANDARD.iter().find(|(_, own)| *own == op).map_or("", |(name, _)| name),
        };
        match (symbol::named(name), &parts[..]) {
            (None, _) => Expression::call(name, &parts),
            (Some(symbol), [only]) => only.unary(symbol),
            (Some(symbol), _) => Expression::infix(symbol, &parts),
        }
    }
}

fn field(name: &Term) -> &str {
    if let Node::Literal(name) = name.node() { name.as_field().unwrap_or_default() } else { "" }
}
