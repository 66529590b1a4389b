//! Trusted. Hash-consed terms of untyped set theory with modalities.
//!
//! A term denotes a value at each instant of a behaviour. `Lambda` is the only binder, and bound
//! variables are de Bruijn indices. Arguments are passed by value, so every operator but the
//! modalities lets equals replace equals.

use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::RuleError;
use crate::Level;

/// Deeper terms are refused, so that recursion over terms cannot overflow the stack.
pub(crate) const MAX_DEPTH: u32 = 10_000;
/// Unfolding definitions can take exponential space.
const MAX_TERMS: usize = 4_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(pub u32);

impl Term {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub type Arguments = SmallVec<[Term; 4]>;

/// The order of the variants is part of the certificate format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Op {
    True,
    False,
    /// Rigid, unless a `Schema` or `Hide` binds it at a higher level. One that disagrees with its
    /// binder on level or arity denotes `{}`, and is never substituted for.
    Bound {
        index: u32,
        level: Level,
    },
    Lambda,
    Name {
        index: u32,
        primed: bool,
    },
    /// A constant operator of which nothing is known.
    Fresh(u32),
    Numeral(u32),
    /// Different indices are different strings.
    String(u32),

    Not,
    And,
    Or,
    Implies,
    Equivalent,
    Equal,
    If,
    /// Guards and values in turn, then any `OTHER` value.
    Case,
    Forall,
    Exists,
    Choose,
    /// `ASSUME NEW` of an operator, or of a level above constant.
    Schema {
        arity: u32,
        level: Level,
    },

    In,
    Subseteq,
    Cup,
    Cap,
    SetMinus,
    PowerSet,
    BigUnion,
    Enumeration,
    Filter,
    /// The sets, then a body with a variable for each.
    Image,
    Product,
    FunctionSet,
    /// Field names and sets in turn.
    RecordSet,
    Strings,

    Function,
    Application,
    Domain,
    /// `f = [x \in DOMAIN f |-> f[x]]`
    IsFunction,
    Except,
    Tuple,
    /// Field names and values in turn.
    Record,

    Int,
    Nat,
    Interval,
    Add,
    Subtract,
    Negate,
    Multiply,
    Divide,
    Modulo,
    Power,
    LessEqual,
    Less,

    Seq,
    Len,
    Concat,
    Append,
    Head,
    Tail,
    SubSeq,
    SelectSeq,

    Prime,
    Enabled,
    Always,
    Compose,
    WhilePlus,
    /// `\EE`
    Hide,
    /// The value of a closed term at the first instant: a constant.
    Now,

    /// `IsFiniteSet` and `Cardinality`, as the built-in `FiniteSets` defines them.
    IsFinite,
    Cardinality,
    Real,
    /// `/`
    Quotient,
    /// The character with this code. Nothing is known of it.
    Character(u32),
    /// The recursion of this cyclic name, at these arguments, comes to an end.
    Ends {
        index: u32,
        primed: bool,
    },
}

impl Op {
    /// Whether the arguments are evaluated at some other instant.
    pub fn is_modal(self) -> bool {
        use Op::*;
        matches!(self, Prime | Enabled | Always | Compose | WhilePlus | Hide | Now)
    }

    /// Whether the value is `TRUE` or `FALSE`, whatever the arguments.
    pub fn is_boolean(self) -> bool {
        use Op::*;
        matches!(self, True | False | Not | And | Or | Implies | Equivalent | Equal)
            || matches!(self, Forall | Exists | Schema { .. } | In | Subseteq | IsFunction)
            || matches!(self, LessEqual | Less | Enabled | Always | IsFinite | Ends { .. })
    }
}

/// A declared or defined operator.
#[derive(Clone, Debug, Serialize)]
pub struct Name {
    /// For people only.
    #[serde(skip)]
    pub label: Arc<str>,
    /// The arity of each parameter.
    pub parameters: Vec<u32>,
    pub level: Level,
    /// A state variable, which takes its values independently of every other.
    pub variable: bool,
    /// A closed term with a `Lambda` for each parameter.
    pub body: Option<Term>,
    /// No part of a statement's hash, since it follows from the definition.
    #[serde(skip)]
    pub role: Role,
}

/// What is known of a name, besides its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Role {
    Plain,
    /// It is this operator of the kernel.
    BuiltIn(Op),
    /// A state function that has every value in some state. It may be any of the variables.
    Onto,
    /// Names whose definitions use one another, however indirectly, have the same `cycle`. The
    /// `body` of a `RECURSIVE` one is closed, with a `Lambda` for each parameter.
    Cyclic {
        cycle: u32,
        body: Option<Term>,
    },
}

#[derive(Clone, Debug)]
struct Node {
    op: Op,
    arguments: Arguments,
    level: Level,
    /// One more than the greatest free index.
    free: u32,
    depth: u32,
}

/// Given the number of terms, tells whether to give up, as if a limit had been reached.
#[derive(Clone)]
struct Guard(Arc<dyn Fn(usize) -> bool + Send + Sync>);

impl std::fmt::Debug for Guard {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("Guard")
    }
}

#[derive(Clone, Debug)]
pub struct Terms {
    guard: Option<Guard>,
    nodes: Vec<Node>,
    table: FxHashMap<(Op, Arguments), Term>,
    numerals: Vec<BigInt>,
    numeral_table: FxHashMap<BigInt, Term>,
    pub names: Vec<Name>,
    /// The text of each string.
    pub strings: Vec<Arc<str>>,
}

/// Just `TRUE` and `FALSE`.
impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            guard: None,
            nodes: Vec::new(),
            table: FxHashMap::default(),
            numerals: Vec::new(),
            numeral_table: FxHashMap::default(),
            names: Vec::new(),
            strings: Vec::new(),
        };
        terms.node(Op::True, &[]);
        terms.node(Op::False, &[]);
        terms
    }
}

impl Terms {
    #[expect(clippy::len_without_is_empty, reason = "it always has the two Booleans")]
    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    #[inline]
    pub fn op(&self, term: Term) -> Op {
        self.nodes[term.index()].op
    }

    #[inline]
    pub fn arguments(&self, term: Term) -> &[Term] {
        &self.nodes[term.index()].arguments
    }

    pub fn parts(&self, term: Term) -> (Op, Arguments) {
        (self.op(term), Arguments::from_slice(self.arguments(term)))
    }

    /// An upper bound on what the value depends on.
    #[inline]
    pub fn level(&self, term: Term) -> Level {
        self.nodes[term.index()].level
    }

    pub fn is_constant(&self, term: Term) -> bool {
        self.level(term) == Level::Constant
    }

    /// One more than the greatest free index.
    #[inline]
    pub fn free(&self, term: Term) -> u32 {
        self.nodes[term.index()].free
    }

    pub fn is_closed(&self, term: Term) -> bool {
        self.free(term) == 0
    }

    /// The number of leading `Lambda`s, and the body under them.
    pub fn open(&self, mut term: Term) -> (u32, Term) {
        let mut arity = 0;
        while self.op(term) == Op::Lambda {
            (arity, term) = (arity + 1, self.arguments(term)[0]);
        }
        (arity, term)
    }

    pub fn integer(&self, term: Term) -> Option<&BigInt> {
        match self.op(term) {
            Op::Numeral(index) => Some(&self.numerals[index as usize]),
            _ => None,
        }
    }

    /// Whether the two are different literals of one kind. TLA+ does not say whether `1 = "a"`.
    pub(crate) fn are_distinct(&self, left: Term, right: Term) -> bool {
        use Op::{False, Numeral, String, True};
        left != right
            && matches!(
                (self.op(left), self.op(right)),
                (Numeral(_), Numeral(_)) | (String(_), String(_)) | (True | False, True | False)
            )
    }

    /// Builds a term whose arguments are known to fit the operator.
    pub fn node(&mut self, op: Op, arguments: &[Term]) -> Term {
        let key = (op, Arguments::from_slice(arguments));
        if let Some(&term) = self.table.get(&key) {
            return term;
        }
        let (mut level, mut free, mut depth) = (Level::Constant, 0, 0);
        for argument in arguments {
            let node = &self.nodes[argument.index()];
            (level, free) = (level.max(node.level), free.max(node.free));
            depth = depth.max(node.depth + 1);
        }
        match op {
            Op::Lambda => free = free.saturating_sub(1),
            Op::Bound { index, level: own } => {
                (free, level) = (free.max(index + 1), level.max(own))
            }
            Op::Name { index, primed: false } | Op::Ends { index, primed: false } => {
                level = level.max(self.names[index as usize].level)
            }
            Op::Name { index, primed: true } | Op::Ends { index, primed: true } => {
                level = level.max(next_level(self.names[index as usize].level));
            }
            Op::Prime => level = next_level(level),
            Op::Compose => level = level.max(Level::Action),
            Op::Enabled => level = Level::State,
            Op::Always | Op::WhilePlus | Op::Hide => level = Level::Temporal,
            Op::Now => level = Level::Constant,
            _ => {}
        }
        let term = Term(self.nodes.len() as u32);
        self.nodes.push(Node { op, arguments: key.1.clone(), level, free, depth });
        self.table.insert(key, term);
        term
    }

    /// Builds a term that a certificate describes.
    pub fn checked(&mut self, op: Op, arguments: &[Term]) -> Result<Term, RuleError> {
        if !self.fits(op, arguments) {
            return Err(RuleError::IllFormed);
        }
        let term = self.node(op, arguments);
        self.within_limits(term)
    }

    /// Once `stop` holds of the number of terms, every term is past the limits. That ends a
    /// substitution, an unfolding or a replay early.
    pub fn give_up_when(&mut self, stop: impl Fn(usize) -> bool + Send + Sync + 'static) {
        self.guard = Some(Guard(Arc::new(stop)));
    }

    pub fn within_limits(&self, term: Term) -> Result<Term, RuleError> {
        if self.nodes[term.index()].depth > MAX_DEPTH
            || self.nodes.len() > MAX_TERMS
            || self.guard.as_ref().is_some_and(|Guard(stop)| stop(self.nodes.len()))
        {
            return Err(RuleError::TooLarge);
        }
        Ok(term)
    }

    fn fits(&self, op: Op, arguments: &[Term]) -> bool {
        use Op::*;
        let arities: SmallVec<[u32; 4]> = arguments.iter().map(|&a| self.open(a).0).collect();
        let values = arities.iter().all(|&arity| arity == 0);
        match op {
            True | False | String(_) | Strings | Int | Nat | Real | Character(_) => {
                arities.is_empty()
            }
            Numeral(_) => false,
            Bound { index, .. } => values && index < MAX_DEPTH,
            Lambda => arities.len() == 1,
            Name { index, .. } => {
                self.names.get(index as usize).is_some_and(|name| name.parameters == arities[..])
            }
            Ends { index, .. } => self.names.get(index as usize).is_some_and(|name| {
                matches!(name.role, Role::Cyclic { .. }) && name.parameters == arities[..]
            }),
            Fresh(_) | And | Or | Enumeration | Product | Tuple => values,
            Case => values && arities.len() >= 2,
            Forall | Exists | Choose | Schema { .. } | Hide => arities[..] == [1],
            Filter | Function | SelectSeq => arities[..] == [0, 1],
            Image => arities.split_last().is_some_and(|(&body, sets)| {
                body > 0 && body as usize == sets.len() && sets.iter().all(|&set| set == 0)
            }),
            Record | RecordSet => {
                let mut seen = rustc_hash::FxHashSet::default();
                let mut fields = arguments.iter().step_by(2);
                values
                    && arities.len().is_multiple_of(2)
                    && fields
                        .all(|&field| matches!(self.op(field), String(_)) && seen.insert(field))
            }
            Now => arities[..] == [0] && self.is_closed(arguments[0]),
            Not | PowerSet | BigUnion | Domain | IsFunction | Negate | Seq | Len | Head | Tail
            | Prime | Enabled | Always | IsFinite | Cardinality => arities[..] == [0],
            Implies | Equivalent | Equal | In | Subseteq | Cup | Cap | SetMinus | FunctionSet
            | Application | Interval | Add | Subtract | Multiply | Divide | Modulo | Power
            | LessEqual | Less | Concat | Append | Compose | WhilePlus | Quotient => {
                arities[..] == [0, 0]
            }
            If | Except | SubSeq => arities[..] == [0, 0, 0],
        }
    }

    pub fn numeral(&mut self, value: impl Into<BigInt>) -> Term {
        let value = value.into();
        if let Some(&term) = self.numeral_table.get(&value) {
            return term;
        }
        let term = self.node(Op::Numeral(self.numerals.len() as u32), &[]);
        self.numerals.push(value.clone());
        self.numeral_table.insert(value, term);
        term
    }

    pub fn unary(&mut self, op: Op, argument: Term) -> Term {
        self.node(op, &[argument])
    }

    pub fn binary(&mut self, op: Op, left: Term, right: Term) -> Term {
        self.node(op, &[left, right])
    }

    /// A rigid bound variable.
    pub fn bound(&mut self, index: u32) -> Term {
        self.node(Op::Bound { index, level: Level::Constant }, &[])
    }

    /// A quantifier or `CHOOSE` over index 0 of `body`.
    pub fn bind(&mut self, op: Op, body: Term) -> Term {
        let lambda = self.unary(Op::Lambda, body);
        self.unary(op, lambda)
    }

    /// `\A x \in set : body` or `\E x \in set : body`; `set` is read under the binder too.
    pub fn bind_in(&mut self, op: Op, set: Term, body: Term) -> Term {
        let variable = self.bound(0);
        let guard = self.binary(Op::In, variable, set);
        let body = self.binary(if op == Op::Forall { Op::Implies } else { Op::And }, guard, body);
        self.bind(op, body)
    }

    pub fn is_int(&mut self, term: Term) -> Term {
        let integers = self.node(Op::Int, &[]);
        self.binary(Op::In, term, integers)
    }

    pub fn is_nat(&mut self, term: Term) -> Term {
        let naturals = self.node(Op::Nat, &[]);
        self.binary(Op::In, term, naturals)
    }

    pub fn is_real(&mut self, term: Term) -> Term {
        let reals = self.node(Op::Real, &[]);
        self.binary(Op::In, term, reals)
    }

    /// `1 .. last`
    pub(crate) fn one_to(&mut self, last: Term) -> Term {
        let one = self.numeral(1);
        self.binary(Op::Interval, one, last)
    }
}

/// A primed action looks two steps ahead, which only the temporal level covers.
fn next_level(level: Level) -> Level {
    if level <= Level::State { Level::Action } else { Level::Temporal }
}
