//! Trusted. The syntax tree: a module as written, before any name is resolved.

use super::operator::Op;
use super::token::StepName;
use crate::language::expr::{Binder, Operator};
use crate::language::proof::FactKind;
use crate::language::source::{Span, index};
use crate::language::spec::SymbolKind;

index!(ExprId);

/// The expressions of one file. They are kept flat, so that dropping them never recurses.
#[derive(Default)]
pub(crate) struct Expressions<'s>(Vec<Expr<'s>>);

impl<'s> Expressions<'s> {
    pub(super) fn add(&mut self, form: Form<'s>, span: Span) -> ExprId {
        self.0.push(Expr { form, span });
        ExprId(self.0.len() as u32 - 1)
    }
}

impl<'s> std::ops::Index<ExprId> for Expressions<'s> {
    type Output = Expr<'s>;

    fn index(&self, id: ExprId) -> &Expr<'s> {
        &self.0[id.index()]
    }
}

/// An identifier, or an operator symbol in its canonical spelling.
#[derive(Clone, Copy)]
pub(crate) struct Name<'s> {
    pub(crate) text: &'s str,
    pub(crate) span: Span,
}

pub(crate) struct Module<'s> {
    pub(crate) name: Name<'s>,
    pub(crate) span: Span,
    pub(crate) extends: Vec<Name<'s>>,
    pub(crate) units: Vec<Unit<'s>>,
}

pub(crate) enum Unit<'s> {
    Declare(SymbolKind, Vec<Declaration<'s>>),
    Define { local: bool, definition: Definition<'s> },
    Instance { local: bool, instance: Instance<'s> },
    Fact(Fact<'s>),
    Use(Citations<'s>),
    Hide(Citations<'s>),
    Module(Module<'s>),
}

/// `x`, `F(_, _)` or `_ + _`
#[derive(Clone, Copy)]
pub(crate) struct Declaration<'s> {
    pub(crate) name: Name<'s>,
    pub(crate) arity: usize,
}

pub(crate) enum Definition<'s> {
    Operator(Name<'s>, Vec<Declaration<'s>>, ExprId),
    Function(Name<'s>, Vec<Bound<'s>>, ExprId),
    Instance(Name<'s>, Vec<Declaration<'s>>, Instance<'s>),
    Recursive(Vec<Declaration<'s>>),
}

impl<'s> Definition<'s> {
    pub(crate) fn name(&self) -> Option<Name<'s>> {
        match self {
            Self::Operator(name, ..) | Self::Function(name, ..) | Self::Instance(name, ..) => {
                Some(*name)
            }
            Self::Recursive(_) => None,
        }
    }
}

pub(crate) struct Instance<'s> {
    pub(crate) module: Name<'s>,
    pub(crate) substitutions: Vec<(Name<'s>, ExprId)>,
}

pub(crate) struct Expr<'s> {
    pub(crate) form: Form<'s>,
    pub(crate) span: Span,
}

pub(crate) enum Form<'s> {
    /// A radix, and digits.
    Number(u32, &'s str),
    Decimal(&'s str),
    String(String),
    /// `I(a)!Op(b)!2`, or just a name.
    Reference(Vec<Segment<'s>>),
    /// A prefix, infix or postfix symbol, where it stands, and its operands.
    Operation(Op, Span, Vec<ExprId>),
    /// A construct with a notation of its own. Fairness has the action, then the subscript.
    Construct(Operator, Vec<ExprId>),
    Parenthesized(ExprId),
    /// `(a, b)`, which is valid only in `-(a, b)`.
    Pair(Vec<ExprId>),
    /// `f[a, b]`
    Application(ExprId, Vec<ExprId>),
    Field(ExprId, Name<'s>),
    Binder(Binder, Vec<Bound<'s>>, ExprId),
    Lambda(Vec<Name<'s>>, ExprId),
    Record(Vec<(Name<'s>, ExprId)>),
    RecordSet(Vec<(Name<'s>, ExprId)>),
    Except(ExprId, Vec<(Vec<Accessor<'s>>, ExprId)>),
    At,
    Case(Vec<(ExprId, ExprId)>, Option<ExprId>),
    Let(Vec<Definition<'s>>, ExprId),
    Labelled(Label<'s>, ExprId),
    /// Already reported.
    Error,
}

pub(crate) struct Segment<'s> {
    pub(crate) selector: Selector<'s>,
    /// Of the selector without its arguments.
    pub(crate) span: Span,
    pub(crate) arguments: Vec<ExprId>,
}

#[derive(Clone, Copy)]
pub(crate) enum Selector<'s> {
    Name(&'s str),
    Step(StepName<'s>),
    /// From 1; `!<<` is the first.
    Operand(usize),
    /// `!>>`: the last of one or two operands.
    Right,
    /// `!(a, b)` or `!@`: the body of a binder.
    Bound,
    /// `!:`
    Body,
}

/// `x, y \in S` or `<<x, y>> \in S`
pub(crate) struct Bound<'s> {
    pub(crate) names: Vec<Name<'s>>,
    pub(crate) tuple: bool,
    pub(crate) set: Option<ExprId>,
}

/// One part of the path in an `EXCEPT`.
pub(crate) enum Accessor<'s> {
    Field(Name<'s>),
    Index(Vec<ExprId>),
}

pub(crate) struct Label<'s> {
    pub(crate) name: Name<'s>,
    pub(crate) parameters: Vec<Name<'s>>,
}

pub(crate) struct Fact<'s> {
    pub(crate) kind: FactKind,
    pub(crate) name: Option<Name<'s>>,
    pub(crate) span: Span,
    pub(crate) statement: Sequent<'s>,
    pub(crate) proof: Proof<'s>,
}

pub(crate) struct Sequent<'s> {
    pub(crate) assumptions: Vec<Assumption<'s>>,
    pub(crate) goal: ExprId,
}

pub(crate) enum Assumption<'s> {
    New(SymbolKind, Declaration<'s>, Option<ExprId>),
    Holds(Option<Label<'s>>, Sequent<'s>),
}

pub(crate) enum Proof<'s> {
    Missing,
    Omitted(Span),
    Leaf(Citations<'s>),
    Steps(Vec<Step<'s>>),
}

pub(crate) struct Citations<'s> {
    pub(crate) span: Span,
    pub(crate) only: bool,
    pub(crate) facts: Vec<Cited<'s>>,
    pub(crate) definitions: Vec<Cited<'s>>,
}

pub(crate) enum Cited<'s> {
    Expr(ExprId),
    Module(Name<'s>),
}

pub(crate) struct Step<'s> {
    pub(crate) level: u32,
    pub(crate) name: StepName<'s>,
    pub(crate) name_span: Span,
    pub(crate) span: Span,
    pub(crate) statement: Statement<'s>,
    pub(crate) proof: Proof<'s>,
}

pub(crate) enum Statement<'s> {
    Assert(Sequent<'s>),
    Suffices(Sequent<'s>),
    Case(ExprId),
    Pick(Vec<Bound<'s>>, ExprId),
    Take(Vec<Bound<'s>>),
    Have(ExprId),
    Witness(Vec<ExprId>),
    Define(Vec<Definition<'s>>),
    Instance(Instance<'s>),
    Use(Citations<'s>),
    Hide(Citations<'s>),
    Qed,
}
