//! Untrusted. The syntax trees of the texts inside a model.

use std::rc::Rc;

use super::{Outcome, too_large};
use language::source::Span;

const DEEPEST: u32 = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    Declarations,
    Parameters,
    Binders,
    Expressions,
}

pub enum Text {
    Declarations(Vec<Declaration>),
    Parameters(Vec<Parameter>),
    Binders(Vec<Binder>),
    Expressions(Vec<Expr>),
}

#[derive(Clone)]
pub struct Name {
    pub text: Rc<str>,
    pub span: Span,
}

pub enum Declaration {
    Variables(Type, Vec<(Declarator, Option<Initialiser>)>),
    Types(Type, Vec<Declarator>),
    Function(Rc<Function>),
    Instance(Rc<Instance>),
    System(Vec<Name>),
}

pub struct Declarator {
    pub name: Name,
    pub(crate) dimensions: Vec<Dimension>,
}

pub enum Dimension {
    /// A number of elements, or the name of a type.
    Size(Expr),
    Range(Type),
}

pub enum Initialiser {
    Value(Expr),
    List(Vec<Initialiser>),
}

pub struct Type {
    pub(crate) qualifiers: Vec<Qualifier>,
    pub base: Base,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Qualifier {
    Const,
    Meta,
    Urgent,
    Broadcast,
}

pub enum Base {
    Int,
    Range(Expr, Expr),
    Scalar(Expr),
    Bool,
    Clock,
    Channel,
    Void,
    Struct(Vec<(Type, Vec<Declarator>)>),
    Named(Name),
}

pub struct Parameter {
    pub(crate) ty: Type,
    pub(crate) by_reference: bool,
    pub(crate) declarator: Declarator,
}

/// `name : type`
pub struct Binder {
    pub name: Name,
    pub(crate) ty: Type,
}

pub struct Function {
    pub result: Type,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Vec<Statement>,
}

/// `name(parameters) = template(arguments);`
pub struct Instance {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub template: Name,
    pub arguments: Vec<Expr>,
}

pub enum Statement {
    Declare(Declaration),
    Block(Vec<Statement>),
    Evaluate(Vec<Expr>),
    Return(Option<Expr>),
    If(Expr, Box<Statement>, Option<Box<Statement>>),
    /// With what a `for` evaluates after each round.
    While(Expr, Box<Statement>, Vec<Expr>),
    DoWhile(Box<Statement>, Expr),
    ForEach(Binder, Box<Statement>),
}

#[derive(Clone)]
pub struct Expr {
    pub kind: Rc<Kind>,
    pub span: Span,
    depth: u32,
}

pub enum Kind {
    Number(i64),
    Boolean(bool),
    Deadlock,
    Name(Name),
    Call(Name, Vec<Expr>),
    Index(Expr, Expr),
    Field(Expr, Name),
    Not(Expr),
    Binary(Binary, Expr, Expr),
    Assign(Option<Binary>, Expr, Expr),
    /// `x++` or `x--`
    PostStep(Expr, Binary),
    Conditional(Expr, Expr, Expr),
    /// `forall`, `exists` or `sum`, by the operator that it repeats.
    Quantifier(Binary, Binder, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Minimum,
    Maximum,
    Compare(Comparison),
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Xor,
    Imply,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Expr {
    pub fn new(kind: Kind, span: Span) -> Outcome<Self> {
        let depth = 1 + match &kind {
            Kind::Number(_) | Kind::Boolean(_) | Kind::Deadlock | Kind::Name(_) => 0,
            Kind::Call(_, arguments) => arguments.iter().map(|one| one.depth).max().unwrap_or(0),
            Kind::Field(a, _) | Kind::Not(a) | Kind::PostStep(a, _) | Kind::Quantifier(.., a) => {
                a.depth
            }
            Kind::Index(a, b) | Kind::Binary(_, a, b) | Kind::Assign(_, a, b) => {
                a.depth.max(b.depth)
            }
            Kind::Conditional(a, b, c) => a.depth.max(b.depth).max(c.depth),
        };
        if depth > DEEPEST {
            return Err(too_large(span, "has an expression over 400 operators deep"));
        }
        Ok(Self { kind: Rc::new(kind), span, depth })
    }
}
