//! Untrusted. The text of an expression, which knows what is outermost in it.
//!
//! An operand gets parentheses wherever the parser would group it otherwise. A caller may add more
//! for the reader, with [`Expression::enclosed`] or [`Expression::under`].

use std::fmt::{self, Display};
use std::rc::Rc;

use crate::layout::{hang, joined, list};
use crate::symbol::{ALWAYS, EVENTUALLY, PRODUCT, Symbol};
use language::syntax::operator::Fixity;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression {
    text: Rc<str>,
    top: Top,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Top {
    Name,
    Closed,
    Operator(Symbol),
    Open,
}

impl Expression {
    /// One token.
    pub fn name(text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), top: Top::Name }
    }

    /// Text that never needs parentheses, such as `f[x]`.
    pub fn closed(text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), top: Top::Closed }
    }

    /// Text that gets parentheses as any operand, such as a quantifier or a bulleted list.
    pub fn open(text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), top: Top::Open }
    }

    /// Text whose outermost operator is `symbol`.
    pub fn headed(symbol: Symbol, text: impl Into<Rc<str>>) -> Self {
        Self { text: text.into(), top: Top::Operator(symbol) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn is_name(&self) -> bool {
        self.top == Top::Name
    }

    pub fn is_headed_by(&self, symbol: Symbol) -> bool {
        self.top == Top::Operator(symbol)
    }

    pub fn parenthesized(&self) -> Self {
        Self::closed(hang(&["(", &self.text, ")"]))
    }

    /// In parentheses, unless it never needs them.
    pub fn enclosed(&self) -> Self {
        if matches!(self.top, Top::Name | Top::Closed) {
            self.clone()
        } else {
            self.parenthesized()
        }
    }

    /// In parentheses, if it would take in whatever follows it.
    pub fn delimited(&self) -> Self {
        if self.top == Top::Open { self.parenthesized() } else { self.clone() }
    }

    /// In parentheses, unless it binds tighter than `symbol`, for TLAPS too.
    pub fn under(&self, symbol: Symbol) -> Self {
        match self.top {
            Top::Operator(top) if top.reaches_further_in_tlaps(symbol) => self.parenthesized(),
            Top::Operator(top) if top.binds_tighter_than(symbol) => self.clone(),
            _ => self.enclosed(),
        }
    }

    /// A prefix or postfix symbol, applied to it.
    pub fn unary(&self, symbol: Symbol) -> Self {
        let name = symbol.name();
        if symbol.fixity == Fixity::Postfix {
            return Self::closed(hang(&[self.enclosed().text(), name]));
        }
        let is_temporal = |symbol| symbol == ALWAYS || symbol == EVENTUALLY;
        let operand = match self.top {
            Top::Operator(top) if is_temporal(top) && is_temporal(symbol) => self.clone(),
            _ => self.enclosed(),
        };
        let gap = if name.starts_with(char::is_alphabetic) { " " } else { "" };
        Self::headed(symbol, hang(&[name.trim_end_matches('.'), gap, operand.text()]))
    }

    pub fn binary(&self, symbol: Symbol, right: &Self) -> Self {
        Self::infix(symbol, &[self.clone(), right.clone()])
    }

    pub fn infix(symbol: Symbol, operands: &[Self]) -> Self {
        // `(A \X B) \X C` is not `A \X B \X C`.
        let chains = symbol.fixity == Fixity::Left && symbol != PRODUCT;
        Self::chain(symbol, operands, chains.into())
    }

    /// As [`Self::infix`], for a symbol whose grouping makes no difference: `a /\ b /\ c` stands
    /// for `a /\ (b /\ c)` too.
    pub fn associative(symbol: Symbol, operands: &[Self]) -> Self {
        Self::chain(symbol, operands, operands.len())
    }

    /// As [`Self::associative`], with so many operands on each line.
    pub fn wrapped(symbol: Symbol, operands: &[Self], on_a_line: usize) -> Self {
        let line = |(index, some): (usize, &[Self])| {
            let start = if index == 0 { String::new() } else { format!("   {} ", symbol.name()) };
            hang(&[&start, Self::associative(symbol, some).text()])
        };
        Self::headed(
            symbol,
            Vec::from_iter(operands.chunks(on_a_line).enumerate().map(line)).join("\n"),
        )
    }

    /// The first `merged` operands need no parentheses around a use of the same symbol.
    fn chain(symbol: Symbol, operands: &[Self], merged: usize) -> Self {
        let operands = operands.iter().enumerate().map(|(index, operand)| {
            let is_merged = index < merged && operand.is_headed_by(symbol);
            if is_merged { operand.clone() } else { operand.under(symbol) }
        });
        Self::headed(symbol, joined(operands, &format!(" {} ", symbol.name())))
    }

    /// `name(a, b)`, or the name alone.
    pub fn call(name: &str, arguments: &[impl Display]) -> Self {
        match arguments {
            [] => Self::name(name),
            _ => Self::closed(hang(&[name, "(", &list(arguments), ")"])),
        }
    }

    pub fn tuple(items: impl IntoIterator<Item = impl Display>) -> Self {
        Self::closed(hang(&["<<", &list(items), ">>"]))
    }

    pub fn set(items: impl IntoIterator<Item = impl Display>) -> Self {
        Self::closed(hang(&["{", &list(items), "}"]))
    }

    pub fn conditional([test, then, otherwise]: &[Self; 3]) -> Self {
        Self::open(hang(&["IF ", test.text(), " THEN ", then.text(), " ELSE ", otherwise.text()]))
    }

    /// `quantifier` is `\A` or `\E`.
    pub fn quantified(quantifier: &str, name: &str, set: &Self, body: &Self) -> Self {
        Self::open(hang(&[quantifier, " ", name, " \\in ", set.text(), " : ", body.text()]))
    }

    pub fn function(name: &str, set: &Self, body: &Self) -> Self {
        Self::closed(hang(&["[", name, " \\in ", set.text(), " |-> ", body.text(), "]"]))
    }

    pub fn functions(domain: &Self, range: &Self) -> Self {
        Self::closed(hang(&["[", domain.text(), " -> ", range.text(), "]"]))
    }

    /// `{body : name \in set}`.
    pub fn image(body: &Self, name: &str, set: &Self) -> Self {
        Self::closed(hang(&["{", body.text(), " : ", name, " \\in ", set.text(), "}"]))
    }

    /// `text` needs no escape.
    pub fn string(text: &str) -> Self {
        Self::name(format!("\"{text}\""))
    }

    /// `path` is such as `[i].field`.
    pub fn select(&self, path: &str) -> Self {
        Self::closed(hang(&[self.enclosed().text(), path]))
    }

    pub fn except(&self, path: &str, value: &Self) -> Self {
        Self::closed(hang(&["[", self.text(), " EXCEPT !", path, " = ", value.text(), "]"]))
    }
}

impl Display for Expression {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}
