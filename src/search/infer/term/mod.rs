//! Untrusted. The formulas that lemmas are made of: a small part of TLA+ that is cheap to build, to
//! compare and to evaluate, and that means the same in every instance.

mod evaluate;
mod print;

use std::rc::Rc;
use std::sync::Arc;

use checker::reference::Value;
pub(crate) use evaluate::Scene;
use induct::hunt::Variables;
pub(crate) use print::Spelling;

/// Where a bound variable's value is kept. A lemma's own come first, and then those inside atoms.
pub(crate) type Slot = usize;
pub(crate) const FIRST_INNER: Slot = 6;
pub(crate) const SLOTS: usize = 12;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(Rc<Node>);

/// In an equation, the side that comes first here is written first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Node {
    Variable(usize),
    Apply(Op, Vec<Term>),
    /// A use of one of the module's definitions, and what it stands for.
    Named(Arc<str>, Vec<Term>, Term),
    /// With the set and the body.
    Binder(Binder, Slot, Term, Term),
    Bound(Slot),
    /// A constant, or a definition that is one, by its position.
    Constant(usize),
    Literal(Value),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Binder {
    Forall,
    Exists,
    Filter,
    Image,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Op {
    /// `f[x]`
    Index,
    /// `r.a`, whose second operand is the string.
    Field,
    Not,
    And,
    Or,
    Implies,
    If,
    Equal,
    Less,
    In,
    Subseteq,
    Cup,
    Cap,
    SetMinus,
    Enumeration,
    Tuple,
    /// Names and values in turn.
    Record,
    Domain,
    Cardinality,
    Plus,
    Minus,
    Times,
    Divide,
    Modulo,
    Interval,
    Len,
    Head,
    Tail,
    Append,
    Concat,
    // These sets are never listed. They stand only in types.
    Booleans,
    Nat,
    Int,
    PowerSet,
    Seq,
    Product,
    FunctionSet,
    /// As `Record`.
    RecordSet,
}

impl Op {
    /// The operators of the standard modules, by the names that those give them.
    pub(crate) const STANDARD: [(&str, Self); 16] = [
        ("<", Self::Less),
        ("+", Self::Plus),
        ("-", Self::Minus),
        ("*", Self::Times),
        ("\\div", Self::Divide),
        ("%", Self::Modulo),
        ("..", Self::Interval),
        ("\\o", Self::Concat),
        ("Cardinality", Self::Cardinality),
        ("Len", Self::Len),
        ("Head", Self::Head),
        ("Tail", Self::Tail),
        ("Append", Self::Append),
        ("Nat", Self::Nat),
        ("Int", Self::Int),
        ("Seq", Self::Seq),
    ];

    pub(crate) fn of<const N: usize>(self, operands: [&Term; N]) -> Term {
        self.of_all(operands.into_iter().cloned())
    }

    /// Equal formulas get one form where that is easy, so that an atom is not made twice.
    pub(crate) fn of_all(self, operands: impl IntoIterator<Item = Term>) -> Term {
        let mut operands = Vec::from_iter(operands);
        match (self, &operands[..]) {
            (Self::Equal, _) => operands.sort(),
            (Self::And | Self::Or | Self::Cup | Self::Plus, [only]) => return only.clone(),
            (Self::Not, [only]) if only.is(Self::Not) => return only.operands()[0].clone(),
            _ => {}
        }
        Node::Apply(self, operands).into()
    }

    pub(crate) fn is_arithmetic(self) -> bool {
        matches!(self, Self::Plus | Self::Minus | Self::Times | Self::Divide | Self::Modulo)
    }
}

impl From<Node> for Term {
    fn from(node: Node) -> Self {
        Self(Rc::new(node))
    }
}

impl From<Value> for Term {
    fn from(value: Value) -> Self {
        Node::Literal(value).into()
    }
}

impl Term {
    pub(crate) fn integer(number: i64) -> Self {
        Value::Integer(number).into()
    }

    pub(crate) fn node(&self) -> &Node {
        &self.0
    }

    pub(crate) fn op(&self) -> Option<Op> {
        if let Node::Apply(op, _) = self.node() { Some(*op) } else { None }
    }

    pub(crate) fn is(&self, op: Op) -> bool {
        self.op() == Some(op)
    }

    pub(crate) fn operands(&self) -> &[Term] {
        if let Node::Apply(_, operands) = self.node() { operands } else { &[] }
    }

    pub(crate) fn negated(&self) -> Self {
        Op::Not.of([self])
    }

    /// Without its `~`, if it has one.
    pub(crate) fn atom(&self) -> &Self {
        if self.is(Op::Not) { &self.operands()[0] } else { self }
    }

    fn visit(&self, visit: &mut impl FnMut(&Node)) {
        visit(self.node());
        match self.node() {
            Node::Apply(_, parts) => parts.iter().for_each(|part| part.visit(visit)),
            Node::Named(_, parts, body) => {
                parts.iter().chain([body]).for_each(|it| it.visit(visit))
            }
            Node::Binder(_, _, set, body) => [set, body].iter().for_each(|it| it.visit(visit)),
            Node::Variable(_) | Node::Bound(_) | Node::Constant(_) | Node::Literal(_) => {}
        }
    }

    pub(crate) fn size(&self) -> usize {
        let mut size = 0;
        self.visit(&mut |_| size += 1);
        size
    }

    pub(crate) fn reads(&self) -> Variables {
        let mut read = Vec::new();
        self.visit(&mut |node| {
            read.extend(if let Node::Variable(at) = node { Some(*at) } else { None })
        });
        Variables::from_iter(read)
    }

    /// A bit for each of a lemma's own variables that is free in it.
    pub(crate) fn slots(&self) -> u32 {
        let (mut used, mut bound) = (0, 0);
        self.visit(&mut |node| match node {
            Node::Bound(slot) => used |= 1 << slot,
            Node::Binder(_, slot, ..) => bound |= 1 << slot,
            _ => {}
        });
        used & !bound
    }

    pub(crate) fn mentions(&self, slot: Slot) -> bool {
        self.slots() >> slot & 1 == 1
    }

    /// Whether this formula singles out an element, as `f[N]` and `i = 1` do, or the neighbour of one,
    /// as `f[i + 1]` and `Right(i) = j` do.
    pub(crate) fn is_particular(&self) -> bool {
        match self.node() {
            Node::Apply(Op::Not | Op::And | Op::Or | Op::Implies, parts) => {
                parts.iter().any(Self::is_particular)
            }
            Node::Binder(.., body) => body.is_particular(),
            Node::Named(_, parts, _) => parts.iter().any(|it| it.is_fixed() || it.singles_out()),
            Node::Apply(Op::Equal | Op::Less, sides) if sides.iter().any(Self::is_bound) => {
                sides.iter().any(|it| it.is_fixed() || it.singles_out())
            }
            _ => self.singles_out(),
        }
    }

    fn singles_out(&self) -> bool {
        match self.node() {
            Node::Named(_, parts, body) if !body.is(Op::Record) => parts.iter().any(Self::is_bound),
            Node::Apply(op, parts) if op.is_arithmetic() && parts.iter().any(Self::is_bound) => {
                true
            }
            Node::Apply(Op::Index, parts) if parts[1].is_fixed() && !parts[0].is_bound() => true,
            _ => self.operands().iter().any(Self::singles_out),
        }
    }

    fn is_bound(&self) -> bool {
        matches!(self.node(), Node::Bound(_))
    }

    /// A string is a label, and not an element.
    fn is_fixed(&self) -> bool {
        self.is_constant() && !matches!(self.node(), Node::Literal(Value::String(_)))
    }

    /// Whether it has one value in all of an instance.
    pub(crate) fn is_constant(&self) -> bool {
        self.slots() == 0 && self.reads() == Variables::NONE
    }

    /// With the `fillers` for its first slots.
    pub(crate) fn filled(&self, fillers: &[Term]) -> Self {
        let all = |parts: &[Term]| Vec::from_iter(parts.iter().map(|part| part.filled(fillers)));
        match self.node() {
            Node::Bound(slot) => fillers.get(*slot).unwrap_or(self).clone(),
            Node::Apply(op, parts) => op.of_all(all(parts)),
            Node::Named(name, parts, body) => {
                Node::Named(name.clone(), all(parts), body.filled(fillers)).into()
            }
            Node::Binder(binder, slot, set, body) => {
                Node::Binder(*binder, *slot, set.filled(fillers), body.filled(fillers)).into()
            }
            Node::Variable(_) | Node::Constant(_) | Node::Literal(_) => self.clone(),
        }
    }
}
