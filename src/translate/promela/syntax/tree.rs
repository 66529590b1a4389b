//! Untrusted. A Promela program as it is written.

use std::rc::Rc;

use crate::language::source::Span;
use crate::translate::promela::operator::{Binary, Unary};
use crate::translate::promela::refusal::{DEPTH, Result, within};

#[derive(Clone)]
pub(crate) struct Name {
    pub(crate) text: Rc<str>,
    pub(crate) span: Span,
    /// How many calls of an `inline` lie around the text that it was written in.
    pub(crate) inlining: usize,
}

/// Where something is written, and what it says once macros are expanded.
#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) span: Span,
    pub(crate) line: u32,
    pub(crate) text: Rc<str>,
}

pub(crate) enum Unit {
    Variables(Declaration),
    Mtype(Option<Name>, Vec<Name>),
    Typedef(Name, Vec<Declaration>),
    Process(Process),
    Ltl(Option<Name>, Expr, Site),
}

pub(crate) struct Process {
    pub(crate) name: Name,
    pub(crate) active: Active,
    pub(crate) parameters: Vec<Declaration>,
    pub(crate) provided: Option<Expr>,
    pub(crate) body: Vec<Statement>,
    /// The closing brace.
    pub(crate) end: Site,
}

pub(crate) enum Active {
    No,
    One,
    Many(Expr),
}

pub(crate) struct Declaration {
    pub(crate) ty: Type,
    pub(crate) is_hidden: bool,
    pub(crate) variables: Vec<Declarator>,
}

pub(crate) enum Type {
    Basic(Name),
    Mtype(Option<Name>),
    Struct(Name),
}

pub(crate) struct Declarator {
    pub(crate) name: Name,
    pub(crate) size: Size,
    pub(crate) initial: Initial,
    pub(crate) site: Site,
}

pub(crate) enum Size {
    Scalar,
    Bits(i32),
    Array(Expr),
}

pub(crate) enum Initial {
    Default,
    Value(Expr),
    List(Vec<Expr>),
    Channel(Expr, Vec<Type>),
}

pub(crate) struct Statement {
    pub(crate) labels: Vec<Name>,
    pub(crate) kind: Kind,
    pub(crate) site: Site,
}

impl Statement {
    pub(crate) fn new(kind: Kind, site: Site) -> Self {
        Self { labels: Vec::new(), kind, site }
    }

    pub(crate) fn labelled(mut self, label: Name) -> Self {
        self.labels.push(label);
        self
    }
}

pub(crate) enum Kind {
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

pub(crate) enum Over {
    Range(Expr, Expr),
    /// The indices of an array, or the messages of a channel.
    Contents(Reference),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grouping {
    Plain,
    Atomic,
    DStep,
}

pub(crate) struct Template {
    pub(crate) channel: Reference,
    pub(crate) is_random: bool,
    pub(crate) fields: Vec<Field>,
}

pub(crate) enum Field {
    Reference(Reference),
    Number(i32),
    Eval(Expr),
}

pub(crate) struct Reference {
    pub(crate) parts: Vec<Part>,
    pub(crate) span: Span,
}

pub(crate) struct Part {
    pub(crate) name: Name,
    pub(crate) index: Option<Box<Expr>>,
}

impl Reference {
    /// The name, if it has no index and no field.
    pub(crate) fn plain(&self) -> Option<&str> {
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
pub(crate) enum Probe {
    Length,
    Empty,
    NotEmpty,
    Full,
    NotFull,
}

pub(crate) struct Expr {
    pub(crate) form: Form,
    pub(crate) span: Span,
    pub(crate) is_temporal: bool,
    depth: usize,
}

pub(crate) enum Form {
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
    pub(crate) fn new(form: Form, span: Span) -> Result<Self> {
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
    pub(crate) fn chain(first: Self, rest: Vec<(Binary, Self)>) -> Result<Self> {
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
    pub(crate) fn value(&self, named: &dyn Fn(&str) -> Option<i32>) -> Option<i32> {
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
