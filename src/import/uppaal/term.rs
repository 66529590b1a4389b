//! Untrusted. TLA+ expressions, folded where their operands are known.

use std::fmt;
use std::rc::Rc;

use super::tree::Comparison;
use notation::Expression;
use notation::layout::{commas, hang};
use notation::symbol::{self, Symbol};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Int(i64),
    Bool(bool),
    /// With its first index.
    Array(i64, Rc<[Term]>),
    Record(Rc<[(Rc<str>, Term)]>),
    /// A constant array or record, and the definition that holds it.
    Named(Rc<str>, Rc<Term>),
    Text(Expression),
}

impl Term {
    pub(super) fn name(name: &str) -> Self {
        Self::Text(Expression::name(name))
    }

    pub(super) fn apply(operator: &str, arguments: &[&Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string()).collect();
        Self::Text(Expression::closed(hang(&[operator, "(", &commas(&arguments), ")"])))
    }

    pub(super) fn expression(&self) -> Expression {
        match self {
            Self::Text(expression) => expression.clone(),
            Self::Int(..0) => Expression::open(self.to_string()),
            _ => Expression::closed(self.to_string()),
        }
    }

    /// Whether it may be written twice, at no cost.
    pub(super) fn is_atom(&self) -> bool {
        !matches!(self, Self::Text(expression) if !expression.is_name())
    }

    pub(super) fn is_constant(&self) -> bool {
        match self {
            Self::Array(_, items) => items.iter().all(Self::is_constant),
            Self::Record(fields) => fields.iter().all(|(_, value)| value.is_constant()),
            other => !matches!(other, Self::Text(..)),
        }
    }

    pub(super) fn content(&self) -> &Self {
        if let Self::Named(_, content) = self { content } else { self }
    }

    pub(super) fn not(&self) -> Self {
        match self {
            Self::Bool(value) => Self::Bool(!value),
            _ => Self::Text(self.expression().unary(symbol::NOT)),
        }
    }

    pub(super) fn all(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(terms, true, symbol::AND)
    }

    pub(super) fn any(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(terms, false, symbol::OR)
    }

    fn junction(terms: impl IntoIterator<Item = Self>, unit: bool, sign: Symbol) -> Self {
        let terms: Vec<_> = terms.into_iter().filter(|term| *term != Self::Bool(unit)).collect();
        match &terms[..] {
            [] => Self::Bool(unit),
            [only] => only.clone(),
            _ if terms.contains(&Self::Bool(!unit)) => Self::Bool(!unit),
            _ => {
                let operands: Vec<_> = terms.iter().map(Self::expression).collect();
                Self::Text(Expression::associative(sign, &operands))
            }
        }
    }

    pub(super) fn implies(&self, conclusion: &Self) -> Self {
        match (self, conclusion) {
            (Self::Bool(_), _) | (_, Self::Bool(_)) => Self::any([self.not(), conclusion.clone()]),
            _ => self.infix(symbol::IMPLIES, conclusion),
        }
    }

    pub(super) fn infix(&self, sign: Symbol, right: &Self) -> Self {
        Self::Text(self.expression().binary(sign, &right.expression()))
    }

    pub(super) fn minus(&self, right: &Self) -> Self {
        Self::Text(self.expression().under(symbol::MINUS)).infix(symbol::MINUS, right)
    }

    pub(super) fn compare(&self, comparison: Comparison, right: &Self) -> Self {
        let sign = match comparison {
            Comparison::Less => symbol::LESS,
            Comparison::AtMost => symbol::AT_MOST,
            Comparison::Equal => symbol::EQUAL,
            Comparison::Unequal => symbol::UNEQUAL,
            Comparison::AtLeast => symbol::AT_LEAST,
            Comparison::Greater => symbol::GREATER,
        };
        self.infix(sign, right)
    }

    pub(super) fn equals(&self, other: &Self) -> Self {
        match self.is_constant() && other.is_constant() {
            true => Self::Bool(self.content() == other.content()),
            false => self.compare(Comparison::Equal, other),
        }
    }

    pub(super) fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        match (self, then, otherwise) {
            (Self::Bool(test), ..) => if *test { then } else { otherwise }.clone(),
            _ if then == otherwise => then.clone(),
            (_, Self::Bool(true), _) => Self::any([self.clone(), otherwise.clone()]),
            (_, _, Self::Bool(false)) => Self::all([self.clone(), then.clone()]),
            _ => {
                Self::Text(Expression::conditional(&[self, then, otherwise].map(Self::expression)))
            }
        }
    }

    /// The position among the parts of an array or a record, if it is known.
    fn position(&self, selector: &Selector) -> Option<usize> {
        match (self.content(), selector) {
            (Self::Array(first, _), Selector::Index(Self::Int(index))) => {
                Some((index - first) as usize)
            }
            (Self::Record(fields), Selector::Field(name)) => {
                fields.iter().position(|f| f.0 == *name)
            }
            _ => None,
        }
    }

    /// An index that is known must be in range.
    pub(super) fn select(&self, selector: &Selector) -> Self {
        match (self.content(), self.position(selector)) {
            (Self::Array(_, items), Some(position)) => items[position].clone(),
            (Self::Record(fields), Some(position)) => fields[position].1.clone(),
            _ => Self::Text(self.expression().select(&selector.to_string())),
        }
    }

    pub(super) fn update(&self, path: &[Selector], value: Self) -> Self {
        let Some((first, rest)) = path.split_first() else { return value };
        match (self.content(), self.position(first)) {
            (Self::Array(low, items), Some(position)) => {
                let mut items = items.to_vec();
                items[position] = items[position].update(rest, value);
                Self::Array(*low, items.into())
            }
            (Self::Record(fields), Some(position)) => {
                let mut fields = fields.to_vec();
                fields[position].1 = fields[position].1.update(rest, value);
                Self::Record(fields.into())
            }
            _ => {
                let path =
                    path.iter().fold(String::new(), |all, one| hang(&[&all, &one.to_string()]));
                Self::Text(self.expression().except(&path, &value.expression()))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Selector {
    Index(Term),
    Field(Rc<str>),
}

/// A name that TLA+ might take for a keyword gets a prefix.
pub(super) fn safe_name(name: &str) -> String {
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_special = symbol::is_keyword(name.trim_start_matches("v_"))
        || ["WF_", "SF_", "_"].iter().any(|start| name.starts_with(start));
    if is_special { format!("v_{name}") } else { name }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Index(index) => out.write_str(&hang(&["[", &index.to_string(), "]"])),
            Self::Field(name) => write!(out, ".{}", safe_name(name)),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Int(number) => write!(out, "{number}"),
            Self::Bool(value) => out.write_str(if *value { "TRUE" } else { "FALSE" }),
            Self::Named(name, _) => out.write_str(name),
            Self::Text(expression) => out.write_str(expression.text()),
            Self::Array(low, items) if items.iter().all(|item| *item == items[0]) => {
                let head = format!("Filled({low} .. {}, ", low + items.len() as i64 - 1);
                out.write_str(&hang(&[&head, &items[0].to_string(), ")"]))
            }
            Self::Array(low, items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                out.write_str(&hang(&[&format!("Array({low}, <<"), &commas(&items), ">>)"]))
            }
            Self::Record(fields) => {
                let field = |(name, value): &(Rc<str>, Self)| {
                    hang(&[&safe_name(name), " |-> ", &value.to_string()])
                };
                out.write_str(&hang(&[
                    "[",
                    &commas(&Vec::from_iter(fields.iter().map(field))),
                    "]",
                ]))
            }
        }
    }
}
