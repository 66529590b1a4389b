//! Untrusted. TLA+ expressions, folded where their operands are known.

use std::fmt;
use std::rc::Rc;

use super::tree::Comparison;
use crate::text::{commas, hang};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Term {
    Int(i64),
    Bool(bool),
    /// With its first index.
    Array(i64, Rc<[Term]>),
    Record(Rc<[(Rc<str>, Term)]>),
    /// A constant array or record, and the definition that holds it.
    Named(Rc<str>, Rc<Term>),
    Text(Rc<str>, Binding),
}

/// How loosely a text binds, from the tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Name,
    Application,
    Product,
    Sum,
    Relation,
    Conjunction,
    Disjunction,
    Open,
}

impl Term {
    pub(super) fn name(name: &str) -> Self {
        Self::Text(name.into(), Binding::Name)
    }

    pub(super) fn text(parts: &[&str], binding: Binding) -> Self {
        Self::Text(hang(parts).into(), binding)
    }

    pub(super) fn apply(operator: &str, arguments: &[&Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string()).collect();
        Self::text(&[operator, "(", &commas(&arguments), ")"], Binding::Application)
    }

    /// In parentheses, if it binds more loosely than `most`.
    pub(super) fn within(&self, most: Binding) -> String {
        let binding = match self {
            Self::Text(_, binding) => *binding,
            Self::Int(..0) => Binding::Relation,
            _ => Binding::Application,
        };
        if binding <= most { self.to_string() } else { hang(&["(", &self.to_string(), ")"]) }
    }

    /// Whether it may be written twice, at no cost.
    pub(super) fn is_atom(&self) -> bool {
        !matches!(self, Self::Text(_, binding) if *binding != Binding::Name)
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
            _ => Self::text(&["~", &self.within(Binding::Application)], Binding::Relation),
        }
    }

    pub(super) fn all(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(terms, true, " /\\ ", Binding::Conjunction)
    }

    pub(super) fn any(terms: impl IntoIterator<Item = Self>) -> Self {
        Self::junction(terms, false, " \\/ ", Binding::Disjunction)
    }

    fn junction(
        terms: impl IntoIterator<Item = Self>,
        unit: bool,
        sign: &str,
        own: Binding,
    ) -> Self {
        let terms: Vec<_> = terms.into_iter().filter(|term| *term != Self::Bool(unit)).collect();
        match &terms[..] {
            [] => Self::Bool(unit),
            [only] => only.clone(),
            _ if terms.contains(&Self::Bool(!unit)) => Self::Bool(!unit),
            _ => {
                let operand = |term: &Self| match term {
                    Self::Text(text, binding) if *binding == own => text.to_string(),
                    _ => term.within(Binding::Relation),
                };
                let operands: Vec<_> = terms.iter().map(operand).collect();
                let parts: Vec<_> = operands.iter().flat_map(|operand| [sign, operand]).collect();
                Self::text(&parts[1..], own)
            }
        }
    }

    pub(super) fn implies(&self, conclusion: &Self) -> Self {
        match (self, conclusion) {
            (Self::Bool(_), _) | (_, Self::Bool(_)) => Self::any([self.not(), conclusion.clone()]),
            _ => self.infix(" => ", conclusion, Binding::Disjunction, Binding::Open),
        }
    }

    pub(super) fn infix(&self, sign: &str, right: &Self, operands: Binding, own: Binding) -> Self {
        Self::text(&[&self.within(operands), sign, &right.within(operands)], own)
    }

    pub(super) fn compare(&self, comparison: Comparison, right: &Self) -> Self {
        let sign = match comparison {
            Comparison::Less => " < ",
            Comparison::AtMost => " <= ",
            Comparison::Equal => " = ",
            Comparison::Unequal => " # ",
            Comparison::AtLeast => " >= ",
            Comparison::Greater => " > ",
        };
        self.infix(sign, right, Binding::Sum, Binding::Relation)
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
                let [test, then, otherwise] = [self, then, otherwise].map(Self::to_string);
                Self::text(&["IF ", &test, " THEN ", &then, " ELSE ", &otherwise], Binding::Open)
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
            _ => {
                let whole = self.within(Binding::Application);
                Self::text(&[&whole, &selector.to_string()], Binding::Application)
            }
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
                let parts =
                    ["[", &self.to_string(), " EXCEPT !", &path, " = ", &value.to_string(), "]"];
                Self::text(&parts, Binding::Application)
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
    const KEYWORDS: &str = "ACTION ASSUME ASSUMPTION AXIOM BOOLEAN BY CASE CHOOSE CONSTANT CONSTANTS \
        COROLLARY DEF DEFINE DEFS DOMAIN ELSE ENABLED EXCEPT EXTENDS FALSE HAVE HIDE IF IN INSTANCE \
        LAMBDA LEMMA LET LOCAL MODULE NEW OBVIOUS OMITTED ONLY OTHER PICK PROOF PROPOSITION PROVE QED \
        RECURSIVE STATE STRING SUBSET SUFFICES TAKE TEMPORAL THEN THEOREM TRUE UNCHANGED UNION USE \
        VARIABLE VARIABLES WITH WITNESS";
    let name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
    let is_special = KEYWORDS.split(' ').any(|keyword| keyword == name.trim_start_matches("v_"))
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
            Self::Named(text, _) | Self::Text(text, _) => out.write_str(text),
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
