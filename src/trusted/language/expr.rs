//! Trusted. Expressions after name resolution.
//!
//! Names are gone: each binder introduces a [`LocalId`] of its own, so nothing can be captured.
//! Labels, subexpression names and instances are resolved away.

use std::ops::Deref;
use std::sync::Arc;

pub use kernel::Level;
use num_bigint::BigInt;

use super::route::RouteId;
use super::source::Span;
use super::spec::{DefinitionId, LocalId, SymbolId};

#[derive(Clone, Debug)]
pub struct Expr(pub Arc<Node>);

impl Deref for Expr {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Expr {
    /// Whether it is written `[x \in S |-> e]`, or defined by `f[x \in S] == e` without binding `f`.
    pub fn is_function(&self) -> bool {
        matches!(self.kind, Kind::Binder(Binder::Function, ..))
    }

    /// The same use of a definition, by a name that has this route.
    pub(super) fn via(self, route: RouteId) -> Self {
        if route == self.route {
            return self;
        }
        Self(Arc::new(Node { kind: self.kind.clone(), route, ..*self }))
    }

    /// The same, marked as standing for a text of another shape.
    pub(super) fn rewritten(self) -> Self {
        if self.is_rewritten {
            return self;
        }
        Self(Arc::new(Node { kind: self.kind.clone(), is_rewritten: true, ..*self }))
    }
}

#[derive(Debug)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
    /// The level when every operator parameter in scope stands for a constant. A use of a `LET`
    /// definition has the level of that definition.
    pub level: Level,
    /// For a use of a definition, how its name reached it where it was written.
    pub(crate) route: RouteId,
    /// Its operands are not those of the text, so no selector may count them.
    pub(crate) is_rewritten: bool,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Boolean(bool),
    Integer(BigInt),
    /// A numeral with a decimal point, as written.
    Decimal(Arc<str>),
    String(Arc<str>),
    /// A name, with as many arguments as it takes.
    Apply(Head, Vec<Expr>),
    /// Only as an argument. An operator passed by name, `F`, becomes `LAMBDA x : F(x)`.
    Lambda(Vec<LocalId>, Expr),
    Operator(Operator, Vec<Expr>),
    Binder(Binder, Vec<Bound>, Expr),
    /// Fields in source order.
    Record(Vec<(Arc<str>, Expr)>),
    RecordSet(Vec<(Arc<str>, Expr)>),
    Except(Expr, Vec<Update>),
    /// Guards with their values, and the `OTHER` arm.
    Case(Vec<(Expr, Expr)>, Option<Expr>),
    /// Each definition sees those before it; a recursive one sees them all.
    Let(Vec<LetDefinition>, Expr),
    /// A variable of an instantiated module, under that module's `ENABLED` or `\cdot`.
    ///
    /// Unprimed, it is the expression substituted for it. Primed, it is the next value of the
    /// symbol, a variable of its own that the enclosing `ENABLED` binds. It arises only when an
    /// instance does more than rename variables one to one. In `A \cdot B` the symbol is the state
    /// in the middle: primed in `A`, and unprimed in `B`.
    Shadow(SymbolId, Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head {
    Symbol(SymbolId),
    Definition(DefinitionId),
    Local(LocalId),
}

/// The operators of the language itself. Those of the standard modules are definitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Not,
    /// A bulleted list has an operand for each bullet, even when there is only one; the infix form
    /// has two.
    And,
    Or,
    Implies,
    Equivalent,
    Equal,
    NotEqual,
    /// Condition, then, else.
    If,
    In,
    NotIn,
    Subseteq,
    Cup,
    Cap,
    SetMinus,
    /// `SUBSET`
    PowerSet,
    /// `UNION`
    BigUnion,
    /// `{a, b}`
    Enumeration,
    /// `A \X B \X C` has three operands.
    Product,
    Booleans,
    Strings,
    Tuple,
    /// A function and one argument: `f[a, b]` is `f[<<a, b>>]`, and `r.a` is `r["a"]`.
    Application,
    Domain,
    /// `[S -> T]`
    FunctionSet,
    Prime,
    Unchanged,
    Enabled,
    /// `A \cdot B`
    Compose,
    /// `[A]_v`: the action, then the subscript.
    Square,
    /// `<<A>>_v`: the action, then the subscript.
    Angle,
    Always,
    Eventually,
    LeadsTo,
    /// `-+->`
    WhilePlus,
    /// The action, the subscript, and `ENABLED <<A>>_v`, which stands apart because an instance
    /// does not substitute in it as it does in the other two.
    WeakFairness,
    StrongFairness,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binder {
    Forall,
    Exists,
    TemporalForall,
    TemporalExists,
    /// One bound.
    Choose,
    /// `{x \in S : p}`, with one bound.
    Filter,
    /// `{e : x \in S}`
    Image,
    /// `[x \in S |-> e]`; with several bounds, the domain is their product.
    Function,
    /// The right side of `f[x \in S] == e` where `e` mentions `f`, as this local.
    RecursiveFunction(LocalId),
}

/// `x, y \in S` becomes two bounds. No set mentions the locals of its own binder.
#[derive(Clone, Debug)]
pub struct Bound {
    pub pattern: Pattern,
    pub set: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Name(LocalId),
    Tuple(Vec<LocalId>),
}

/// `![a].b = e`, whose path is `a` and `"b"`.
#[derive(Clone, Debug)]
pub struct Update {
    pub path: Vec<Expr>,
    /// The `@` of `value`.
    pub at: LocalId,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct LetDefinition {
    pub name: LocalId,
    pub parameters: Vec<LocalId>,
    pub body: Expr,
    /// Declared `RECURSIVE`.
    pub recursive: bool,
}
