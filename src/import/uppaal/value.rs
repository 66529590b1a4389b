//! Untrusted. What is known of an expression while a model is translated.

use std::fmt;
use std::rc::Rc;

use super::clocks::Timing;
use super::term::Term;

/// The integers from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Range {
    pub(super) low: i64,
    pub(super) high: i64,
}

impl Range {
    /// Of a variable declared `int`.
    pub(super) const DEFAULT: Self = Self { low: i16::MIN as i64, high: i16::MAX as i64 };
    /// Of a constant, or of an intermediate result.
    pub(super) const WORD: Self = Self { low: i32::MIN as i64, high: i32::MAX as i64 };
    pub(super) const NATURAL: Self = Self { low: 0, ..Self::WORD };
    pub(super) const BIT: Self = Self { low: 0, high: 1 };

    pub(super) fn point(value: i64) -> Self {
        Self { low: value, high: value }
    }

    pub(super) fn around(values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().map(Self::point).reduce(Self::hull).unwrap_or(Self::point(0))
    }

    pub(super) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        (low <= high).then_some(Self { low, high })
    }

    pub(super) fn covers(self, other: Self) -> bool {
        self.hull(other) == self
    }

    pub(super) fn size(self) -> usize {
        (self.high - self.low + 1) as usize
    }

    pub(super) fn magnitude(self) -> i64 {
        self.low.abs().max(self.high.abs())
    }

    pub(super) fn values(self) -> std::ops::RangeInclusive<i64> {
        self.low..=self.high
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} .. {}", self.low, self.high)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Ty {
    Int(Range),
    Bool,
    /// Clocks and channels are numbered, and a value of their type is such a number.
    Clock,
    Channel {
        is_urgent: bool,
        is_broadcast: bool,
    },
    Void,
    Array(Range, Rc<Ty>),
    Record(Rc<[(Rc<str>, Ty)]>),
}

impl Ty {
    pub(super) fn leaves(&self) -> usize {
        match self {
            Self::Array(indices, element) => indices.size().saturating_mul(element.leaves()),
            Self::Record(fields) => {
                fields.iter().fold(0, |all, f| all.saturating_add(f.1.leaves()))
            }
            _ => 1,
        }
    }

    pub(super) fn depth(&self) -> usize {
        match self {
            Self::Array(_, element) => 1 + element.depth(),
            Self::Record(fields) => 1 + fields.iter().map(|f| f.1.depth()).max().unwrap_or(0),
            _ => 0,
        }
    }

    fn has_leaf(&self, test: fn(&Self) -> bool) -> bool {
        match self {
            Self::Array(_, element) => element.has_leaf(test),
            Self::Record(fields) => fields.iter().any(|field| field.1.has_leaf(test)),
            leaf => test(leaf),
        }
    }

    pub(super) fn has_data(&self) -> bool {
        self.has_leaf(|leaf| matches!(leaf, Self::Int(_) | Self::Bool))
    }

    pub(super) fn has_identity(&self) -> bool {
        self.has_leaf(|leaf| matches!(leaf, Self::Clock | Self::Channel { .. }))
    }

    /// Holds all its integers, and the 0 of one that has not been assigned.
    pub(super) fn range(&self) -> Range {
        match self {
            Self::Int(range) => range.hull(Range::point(0)),
            Self::Array(_, element) => element.range(),
            Self::Record(fields) => {
                fields.iter().map(|f| f.1.range()).fold(Range::BIT, Range::hull)
            }
            Self::Clock | Self::Channel { .. } => Range::NATURAL,
            Self::Bool | Self::Void => Range::BIT,
        }
    }

    fn map_leaves(&self, change: &impl Fn(&Self) -> Self) -> Self {
        match self {
            Self::Array(indices, element) => {
                Self::Array(*indices, element.map_leaves(change).into())
            }
            Self::Record(fields) => Self::Record(
                fields.iter().map(|(name, ty)| (name.clone(), ty.map_leaves(change))).collect(),
            ),
            leaf => change(leaf),
        }
    }

    /// The same shape, without bounds on its integers.
    pub(super) fn widened(&self) -> Self {
        self.map_leaves(&|leaf| {
            if let Self::Int(_) = leaf { Self::Int(Range::WORD) } else { leaf.clone() }
        })
    }

    /// With its channels also urgent, or also for broadcast.
    pub(super) fn with_channels(&self, urgent: bool, broadcast: bool) -> Self {
        self.map_leaves(&|leaf| match *leaf {
            Self::Channel { is_urgent, is_broadcast } => Self::Channel {
                is_urgent: is_urgent || urgent,
                is_broadcast: is_broadcast || broadcast,
            },
            _ => leaf.clone(),
        })
    }

    /// A value of the type, given each leaf from its type and its path, such as `[2].next`.
    pub(super) fn build(&self, path: &str, leaf: &mut impl FnMut(&Self, &str) -> Term) -> Term {
        match self {
            Self::Array(indices, element) => {
                let items = indices.values().map(|i| element.build(&format!("{path}[{i}]"), leaf));
                Term::Array(indices.low, items.collect())
            }
            Self::Record(fields) => {
                let field = |(name, ty): &(Rc<str>, Self)| {
                    (name.clone(), ty.build(&format!("{path}.{name}"), leaf))
                };
                Term::Record(fields.iter().map(field).collect())
            }
            _ => leaf(self, path),
        }
    }

    pub(super) fn zero(&self) -> Value {
        let mut zero =
            |ty: &Self, _: &str| if *ty == Self::Bool { Term::Bool(false) } else { Term::Int(0) };
        Value::new(self.build("", &mut zero), self.clone(), Range::point(0))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Value {
    pub(super) term: Term,
    pub(super) ty: Ty,
    /// Holds every integer in it.
    pub(super) range: Range,
    /// Present for a condition on clocks.
    pub(super) timing: Option<Timing>,
}

impl Value {
    pub(super) fn new(term: Term, ty: Ty, range: Range) -> Self {
        let range = if let Term::Int(known) = term { Range::point(known) } else { range };
        Self { term, ty, range, timing: None }
    }

    pub(super) fn int(term: Term, range: Range) -> Self {
        Self::new(term, Ty::Int(Range::WORD), range)
    }

    pub(super) fn number(value: i64) -> Self {
        Self::int(Term::Int(value), Range::point(value))
    }

    pub(super) fn bool(term: Term) -> Self {
        Self::new(term, Ty::Bool, Range::BIT)
    }

    /// The part of it, of this type, that a term selects.
    pub(super) fn part(&self, term: Term, ty: Ty) -> Self {
        let range = match term.is_constant() {
            true => Range::around(integers(&term)),
            false => self.range.meet(ty.range()).unwrap_or(self.range),
        };
        Self::new(term, ty, range)
    }
}

fn integers(constant: &Term) -> Vec<i64> {
    match constant.content() {
        Term::Int(value) => vec![*value],
        Term::Array(_, items) => items.iter().flat_map(integers).collect(),
        Term::Record(fields) => fields.iter().flat_map(|field| integers(&field.1)).collect(),
        _ => Vec::new(),
    }
}
