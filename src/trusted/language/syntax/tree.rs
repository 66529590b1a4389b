//! Trusted. The syntax tree: a module as written, before any name is resolved.

use super::operator::Op;
use super::token::StepName;
use crate::expr::{Binder, Operator};
use crate::proof::FactKind;
use crate::source::{Span, index};
use crate::spec::SymbolKind;

index!(ExprId);

/// The expressions of one file. They are kept flat, so that dropping them never recurses.
#[derive(Default)]
pub struct Expressions<'s>(Vec<Expr<'s>>);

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
pub struct Name<'s> {
    pub text: &'s str,
    pub span: Span,
}

pub struct Module<'s> {
    pub name: Name<'s>,
    pub span: Span,
    pub extends: Vec<Name<'s>>,
    pub units: Vec<Unit<'s>>,
}

pub enum Unit<'s> {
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
pub struct Declaration<'s> {
    pub name: Name<'s>,
    pub arity: usize,
}

pub enum Definition<'s> {
    Operator(Name<'s>, Vec<Declaration<'s>>, ExprId),
    Function(Name<'s>, Vec<Bound<'s>>, ExprId),
    Instance(Name<'s>, Vec<Declaration<'s>>, Instance<'s>),
    Recursive(Vec<Declaration<'s>>),
}

impl<'s> Definition<'s> {
    pub fn name(&self) -> Option<Name<'s>> {
        match self {
            Self::Operator(name, ..) | Self::Function(name, ..) | Self::Instance(name, ..) => {
                Some(*name)
            }
            Self::Recursive(_) => None,
        }
    }
}

pub struct Instance<'s> {
    pub module: Name<'s>,
    pub substitutions: Vec<(Name<'s>, ExprId)>,
}

pub struct Expr<'s> {
    pub form: Form<'s>,
    pub span: Span,
}

pub enum Form<'s> {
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

pub struct Segment<'s> {
    pub selector: Selector<'s>,
    /// Of the selector without its arguments.
    pub span: Span,
    pub arguments: Vec<ExprId>,
}

#[derive(Clone, Copy)]
pub enum Selector<'s> {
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
pub struct Bound<'s> {
    pub names: Vec<Name<'s>>,
    pub tuple: bool,
    pub set: Option<ExprId>,
}

/// One part of the path in an `EXCEPT`.
pub enum Accessor<'s> {
    Field(Name<'s>),
    Index(Vec<ExprId>),
}

pub struct Label<'s> {
    pub name: Name<'s>,
    pub parameters: Vec<Name<'s>>,
}

pub struct Fact<'s> {
    pub kind: FactKind,
    pub name: Option<Name<'s>>,
    pub span: Span,
    pub statement: Sequent<'s>,
    pub proof: Proof<'s>,
}

pub struct Sequent<'s> {
    pub assumptions: Vec<Assumption<'s>>,
    pub goal: ExprId,
}

pub enum Assumption<'s> {
    New(SymbolKind, Declaration<'s>, Option<ExprId>),
    Holds(Option<Label<'s>>, Sequent<'s>),
}

pub enum Proof<'s> {
    Missing,
    Omitted(Span),
    Leaf(Citations<'s>),
    Steps(Vec<Step<'s>>),
}

pub struct Citations<'s> {
    pub span: Span,
    pub only: bool,
    pub facts: Vec<Cited<'s>>,
    pub definitions: Vec<Cited<'s>>,
}

pub enum Cited<'s> {
    Expr(ExprId),
    Module(Name<'s>),
}

pub struct Step<'s> {
    pub level: u32,
    pub name: StepName<'s>,
    pub name_span: Span,
    pub span: Span,
    pub statement: Statement<'s>,
    pub proof: Proof<'s>,
}

pub enum Statement<'s> {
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
