//! Untrusted. A Promela program as it is written.

use std::rc::Rc;

use crate::promela::operator::{Binary, Unary};
use crate::promela::refusal::{DEPTH, Result, within};
use language::source::Span;

#[derive(Clone)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
    /// How many calls of an `inline` lie around the text that it was written in.
    pub(crate) inlining: usize,
}

/// Where something is written, and what it says once macros are expanded.
#[derive(Clone)]
pub struct Site {
    pub span: Span,
    pub line: u32,
    pub text: Rc<str>,
}

pub enum Unit {
    Variables(Declaration),
    Mtype(Option<Name>, Vec<Name>),
    Typedef(Name, Vec<Declaration>),
    Process(Process),
    Ltl(Option<Name>, Expr, Site),
}

/// The name of the [`Process`] that is a never claim.
pub(crate) const NEVER: &str = "never";

pub struct Process {
    pub name: Name,
    pub active: Active,
    pub parameters: Vec<Declaration>,
    pub provided: Option<Expr>,
    pub body: Vec<Statement>,
    /// The closing brace.
    pub end: Site,
}

pub enum Active {
    No,
    One,
    Many(Expr),
}

pub struct Declaration {
    pub(crate) ty: Type,
    pub is_hidden: bool,
    pub variables: Vec<Declarator>,
}

pub enum Type {
    Basic(Name),
    Mtype(Option<Name>),
    Struct(Name),
}

pub struct Declarator {
    pub name: Name,
    pub size: Size,
    pub initial: Initial,
    pub site: Site,
}

pub enum Size {
    Scalar,
    Bits(i32),
    Array(Expr),
}

pub enum Initial {
    Default,
    Value(Expr),
    List(Vec<Expr>),
    Channel(Expr, Vec<Type>),
}

pub struct Statement {
    pub labels: Vec<Name>,
    pub kind: Kind,
    pub site: Site,
}

impl Statement {
    pub fn new(kind: Kind, site: Site) -> Self {
        Self { labels: Vec::new(), kind, site }
    }

    pub fn labelled(mut self, label: Name) -> Self {
        self.labels.push(label);
        self
    }
}

pub enum Kind {
    Declare(Declaration),
    /// `xr` or `xs`.
    Exclusive(Vec<Reference>),
    Condition(Expr),
    Else,
    Break,
    Goto(Name),
    Assert(Expr),
    Print(Vec<Expr>),
    Assign(Reference, Expr),
    Add(Reference, i32),
    Send {
        channel: Reference,
        is_sorted: bool,
        values: Vec<Expr>,
    },
    Receive {
        template: Template,
        keeps: bool,
    },
    Select {
        is_literal: bool,
        target: Reference,
        low: Expr,
        high: Expr,
    },
    For(Reference, Over, Vec<Statement>),
    If(Vec<Vec<Statement>>),
    Do(Vec<Vec<Statement>>),
    Block(Grouping, Vec<Statement>),
    Unless(Box<Statement>, Box<Statement>),
}

pub enum Over {
    Range(Expr, Expr),
    /// The indices of an array, or the messages of a channel.
    Contents(Reference),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    Plain,
    Atomic,
    DStep,
}

pub struct Template {
    pub channel: Reference,
    pub(crate) is_random: bool,
    pub fields: Vec<Field>,
}

pub enum Field {
    Reference(Reference),
    Number(i32),
    Eval(Expr),
}

pub struct Reference {
    pub parts: Vec<Part>,
    pub span: Span,
}

pub struct Part {
    pub name: Name,
    pub index: Option<Box<Expr>>,
}

impl Reference {
    /// The name, if it has no index and no field.
    pub fn plain(&self) -> Option<&str> {
        match &self.parts[..] {
            [Part { name, index: None }] => Some(&name.text),
            _ => None,
        }
    }

    fn indices(&self) -> impl Iterator<Item = &Expr> {
        self.parts.iter().filter_map(|part| part.index.as_deref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    Length,
    Empty,
    NotEmpty,
    Full,
    NotFull,
}

pub struct Expr {
    pub form: Form,
    pub span: Span,
    pub(crate) is_temporal: bool,
    depth: usize,
}

pub enum Form {
    Number(i32),
    Timeout,
    Reference(Reference),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Probe(Probe, Reference),
    Poll(Template),
    Run(Name, Vec<Expr>),
    /// `proctype[pid]@label`
    At(Name, Option<Box<Expr>>, Name),
    /// `proctype[pid]:variable`
    Remote(Name, Option<Box<Expr>>, Reference),
}

impl Form {
    fn operands(&self) -> Vec<&Expr> {
        match self {
            Self::Number(_) | Self::Timeout => Vec::new(),
            Self::Reference(reference) | Self::Probe(_, reference) => reference.indices().collect(),
            Self::Unary(_, operand) => vec![operand],
            Self::Binary(_, operands) => operands.iter().collect(),
            Self::Conditional(operands) => operands.iter().collect(),
            Self::Poll(template) => {
                let fields = template.fields.iter().flat_map(|field| match field {
                    Field::Reference(reference) => reference.indices().collect(),
                    Field::Number(_) => Vec::new(),
                    Field::Eval(expr) => vec![expr],
                });
                template.channel.indices().chain(fields).collect()
            }
            Self::Run(_, arguments) => arguments.iter().collect(),
            Self::At(_, pid, _) => pid.as_deref().into_iter().collect(),
            Self::Remote(_, pid, variable) => variable.indices().chain(pid.as_deref()).collect(),
        }
    }
}

impl Expr {
    pub fn new(form: Form, span: Span) -> Result<Self> {
        let operands = form.operands();
        // These repeat their operands in TLA+, so nesting them multiplies the text.
        let repeats =
            matches!(form, Form::Probe(..) | Form::Poll(_) | Form::At(..) | Form::Remote(..));
        let own = if repeats { DEPTH / 5 } else { 1 };
        let depth = own + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        within(depth, DEPTH, span, "the depth of this expression")?;
        let is_temporal = operands.iter().any(|operand| operand.is_temporal)
            || matches!(form, Form::Unary(operator, _) if operator.is_temporal())
            || matches!(form, Form::Binary(operator, _) if operator.is_temporal());
        Ok(Self { form, span, is_temporal, depth })
    }

    /// Groups a chain of operators by their precedence.
    pub fn chain(first: Self, rest: Vec<(Binary, Self)>) -> Result<Self> {
        let mut waiting: Vec<(Self, Binary)> = Vec::new();
        let reduce = |waiting: &mut Vec<(Self, Binary)>, mut right: Self, least: u8| {
            while let Some((left, operator)) = waiting.pop_if(|top| top.1.precedence() >= least) {
                let span = joined(left.span, right.span);
                right = Self::new(Form::Binary(operator, Box::new([left, right])), span)?;
            }
            Ok(right)
        };
        let mut last = first;
        for (operator, operand) in rest {
            let left = reduce(&mut waiting, last, operator.precedence())?;
            waiting.push((left, operator));
            last = operand;
        }
        reduce(&mut waiting, last, 0)
    }

    /// Its value, if it is made of numbers and of names that have one.
    pub fn value(&self, named: &dyn Fn(&str) -> Option<i32>) -> Option<i32> {
        match &self.form {
            Form::Number(number) => Some(*number),
            Form::Reference(reference) => named(reference.plain()?),
            Form::Unary(operator, operand) => operator.apply(operand.value(named)?),
            Form::Binary(operator, operands) => {
                operator.apply(operands[0].value(named)?, || operands[1].value(named))
            }
            Form::Conditional(operands) => {
                operands[if operands[0].value(named)? != 0 { 1 } else { 2 }].value(named)
            }
            _ => None,
        }
    }
}

/// From one span to another, unless expansion has put them in different places.
pub(super) fn joined(first: Span, last: Span) -> Span {
    let is_ordered = first.source == last.source && first.end <= last.end;
    if is_ordered { Span { end: last.end, ..first } } else { first }
}
