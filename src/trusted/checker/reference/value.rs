//! Trusted. Finite values, each in one normal form, and their canonical order.
//!
//! Kinds come in the order model values, Booleans, integers, strings, sets, functions. Sets compare by
//! size and then element by element; functions by domain and then result by result. Model values and
//! strings follow `Model::model_values` and `Model::string_ranks`.

use std::cell::Cell;
use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::error::{Error, Result};
use super::mapping::{Function, Watch};
use language::model::Model;

/// Belongs to one thread, so that sharing a part costs no atomic operation.
#[derive(Clone, Debug)]
pub enum Value {
    Model(Rc<Word>),
    Boolean(bool),
    Integer(i64),
    String(Rc<Word>),
    Set(Rc<Set>),
    /// Also a tuple or a record.
    Function(Rc<Function>),
}

pub type Values = SmallVec<[Value; 4]>;

/// Where a value remembers its number: the serial of the numbering, from 1, and the number.
pub(super) type Bookmark = Cell<(u32, u32)>;

/// Whether they belong to one value, or to two that have one number. Values whose parts are shared could
/// take exponential time to compare otherwise.
#[inline]
fn is_same(a: &Bookmark, b: &Bookmark) -> bool {
    std::ptr::eq(a, b) || (a == b && a.get().0 != 0)
}

/// For two values that have been found equal.
#[inline]
fn share_place(a: &Bookmark, b: &Bookmark) {
    let latest = a.get().max(b.get());
    a.set(latest);
    b.set(latest);
}

#[derive(Debug)]
pub struct Word {
    /// For a model value, its index in the model.
    pub rank: u32,
    pub text: Arc<str>,
    pub(super) bookmark: Bookmark,
}

const UNRANKED: u32 = u32::MAX;

#[derive(Debug)]
pub struct Set {
    /// Strictly ascending.
    elements: Values,
    pub(super) bookmark: Bookmark,
}

impl Value {
    pub fn string(model: &Model, text: &str) -> Self {
        let rank = model.string_ranks.get(text).copied().unwrap_or(UNRANKED);
        Self::String(Rc::new(Word { rank, text: text.into(), bookmark: Cell::default() }))
    }

    /// `index` is into `Model::model_values`.
    pub fn model_value(model: &Model, index: u32) -> Self {
        let text = model.spec[model.model_values[index as usize]].name.clone();
        Self::Model(Rc::new(Word { rank: index, text, bookmark: Cell::default() }))
    }

    /// The elements may come in any order, and repeat.
    pub fn set(elements: impl IntoIterator<Item = Value>) -> Self {
        Self::Set(Set::new(elements.into_iter().collect()))
    }

    /// The results are in the order of the domain.
    #[inline]
    pub fn function(domain: Rc<Set>, results: Values) -> Self {
        Self::Function(Function::new(domain, results))
    }

    /// Of pairs with equal arguments, the first counts.
    pub fn mapping(pairs: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let mut pairs: SmallVec<[_; 8]> = pairs.into_iter().collect();
        pairs.sort_by(|a, b| a.0.cmp(&b.0));
        pairs.dedup_by(|a, b| a.0 == b.0);
        let (domain, results) = pairs.into_iter().unzip();
        Self::function(Set::ascending(domain), results)
    }

    pub fn tuple(items: Values) -> Self {
        Self::function(Set::indices(items.len()), items)
    }

    #[inline]
    pub(super) fn boolean(&self) -> Result<bool> {
        if let Self::Boolean(truth) = self {
            Ok(*truth)
        } else {
            Err(Error::expected("a Boolean", self))
        }
    }

    #[inline]
    pub(super) fn integer(&self) -> Result<i64> {
        if let Self::Integer(n) = self { Ok(*n) } else { Err(Error::expected("an integer", self)) }
    }

    #[inline]
    pub(super) fn to_set(&self) -> Result<&Rc<Set>> {
        self.as_set().ok_or_else(|| Error::expected("a set", self))
    }

    #[inline]
    pub(super) fn to_function(&self) -> Result<&Function> {
        self.as_function().ok_or_else(|| Error::expected("a function", self))
    }

    #[inline]
    pub(super) fn to_sequence(&self) -> Result<&[Value]> {
        self.as_sequence().ok_or_else(|| Error::expected("a sequence", self))
    }

    /// TLA+'s `=`, which does not say whether `1 = "a"`.
    #[inline]
    pub(super) fn equals(&self, other: &Self) -> Result<bool> {
        if let Some(equal) = self.same_atom(other) {
            return Ok(equal);
        }
        match self.difference(other) {
            None => Ok(true),
            Some((a, b)) if a.is_comparable(b) => Ok(false),
            Some((a, b)) => Err(Error::incomparable(a, b)),
        }
    }

    /// Whether two integers, or two strings, are equal.
    #[inline(always)]
    fn same_atom(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Integer(a), Self::Integer(b)) => Some(a == b),
            (Self::String(a), Self::String(b)) => {
                Some(a.rank == b.rank && (a.rank != UNRANKED || a.text == b.text))
            }
            _ => None,
        }
    }

    #[inline]
    pub fn as_set(&self) -> Option<&Rc<Set>> {
        if let Self::Set(set) = self { Some(set) } else { None }
    }

    #[inline]
    pub fn as_function(&self) -> Option<&Function> {
        if let Self::Function(function) = self { Some(function) } else { None }
    }

    #[inline]
    pub fn as_sequence(&self) -> Option<&[Value]> {
        self.as_function().filter(|function| function.domain().is_indices()).map(Function::results)
    }

    #[inline]
    pub(super) fn watch(&self) -> Option<&Watch> {
        self.as_function()?.watch()
    }

    /// Whether `found` holds of the value or of any part, each as often as it would be written.
    pub(super) fn any_part(&self, found: &mut impl FnMut(&Self) -> bool) -> bool {
        let (keys, parts) = match self {
            Self::Set(set) => (&[][..], set.elements()),
            Self::Function(function) => (function.domain().elements(), function.results()),
            _ => return found(self),
        };
        found(self) || keys.iter().chain(parts).any(|part| part.any_part(found))
    }

    fn kind(&self) -> u8 {
        match self {
            Self::Model(_) => 0,
            Self::Boolean(_) => 1,
            Self::Integer(_) => 2,
            Self::String(_) => 3,
            Self::Set(_) => 4,
            Self::Function(_) => 5,
        }
    }

    /// For two values that TLA+ does not tell apart.
    #[cold]
    #[inline(never)]
    fn compare_kinds(&self, other: &Self) -> Ordering {
        super::mixed::meet(self, other);
        self.kind().cmp(&other.kind())
    }

    /// Whether this is a model value without a type, which differs from every other value.
    pub(super) fn is_untyped(&self) -> bool {
        matches!(self, Self::Model(word) if word.model_type().is_none())
    }

    /// Whether TLA+ says that the two differ when their normal forms do, judging by their kinds.
    #[inline]
    pub(super) fn is_comparable(&self, other: &Self) -> bool {
        let alike = match (self, other) {
            (Self::Model(a), Self::Model(b)) => a.model_type() == b.model_type(),
            _ => self.kind() == other.kind(),
        };
        alike || self.is_untyped() || other.is_untyped()
    }

    /// The first pair of corresponding parts that differ, if any does.
    fn difference<'v>(&'v self, other: &'v Self) -> Option<(&'v Self, &'v Self)> {
        let (left, right, [a, b]) = match (self, other) {
            (Self::Set(a), Self::Set(b)) if a.len() == b.len() => {
                (a.elements(), b.elements(), [&a.bookmark, &b.bookmark])
            }
            (Self::Function(a), Self::Function(b)) if a.domain() == b.domain() => {
                (a.results(), b.results(), [a.bookmark(), b.bookmark()])
            }
            _ => return (self != other).then_some((self, other)),
        };
        if is_same(a, b) {
            return None;
        }
        left.iter().zip(right).find_map(|(a, b)| a.difference(b)).or_else(|| {
            share_place(a, b);
            None
        })
    }
}

impl Word {
    fn model_type(&self) -> Option<u8> {
        match self.text.as_bytes() {
            [kind, b'_', _, ..] => Some(*kind),
            _ => None,
        }
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        match (self.rank, other.rank) {
            (UNRANKED, UNRANKED) => self.text.cmp(&other.text),
            (a, b) => a.cmp(&b),
        }
    }
}

impl Set {
    pub fn new(mut elements: Values) -> Rc<Self> {
        if !elements.is_sorted_by(|a, b| a < b) {
            elements.sort_unstable();
            elements.dedup();
        }
        Self::ascending(elements)
    }

    /// The elements must ascend strictly.
    pub(super) fn ascending(elements: Values) -> Rc<Self> {
        debug_assert!(elements.is_sorted_by(|a, b| a < b));
        Rc::new(Self { elements, bookmark: Cell::default() })
    }

    /// `1..length`
    pub(super) fn indices(length: usize) -> Rc<Self> {
        fn build(length: usize) -> Rc<Set> {
            Set::ascending((1..=length as i64).map(Value::Integer).collect())
        }
        thread_local!(static SHORT: Vec<Rc<Set>> = (0..64).map(build).collect());
        SHORT.with(|short| short.get(length).cloned()).unwrap_or_else(|| build(length))
    }

    #[inline]
    pub(super) fn is_indices(&self) -> bool {
        match self.elements() {
            [] | [Value::Integer(1)] => true,
            [Value::Integer(1), .., Value::Integer(last)] => *last == self.len() as i64,
            _ => false,
        }
    }

    #[inline]
    pub fn elements(&self) -> &[Value] {
        &self.elements
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.elements.len()
    }

    #[inline]
    pub fn position(&self, value: &Value) -> Option<usize> {
        let elements = self.elements();
        // Most domains are intervals.
        if let (Value::Integer(wanted), Some(Value::Integer(first))) = (value, elements.first()) {
            let guess = wanted.wrapping_sub(*first) as usize;
            if matches!(elements.get(guess), Some(Value::Integer(found)) if found == wanted) {
                return Some(guess);
            }
        }
        if elements.len() <= 8 && !matches!(value, Value::Set(_) | Value::Function(_)) {
            return elements.iter().position(|element| element == value);
        }
        search(elements, value).ok()
    }

    /// TLA+'s `\in`. Untyped model values sort first, so the last element tells the set's kind.
    #[inline]
    pub(super) fn contains(&self, value: &Value) -> Result<bool> {
        match (self.position(value), self.elements.last()) {
            (None, Some(last)) if !last.is_comparable(value) => {
                Err(Error::incomparable(value, last))
            }
            (position, _) => Ok(position.is_some()),
        }
    }

    /// The set as a value, unless its size depends on whether values of different kinds are equal.
    pub(super) fn checked(self: Rc<Self>) -> Result<Value> {
        let first = self.elements.iter().find(|element| !element.is_untyped());
        match (first, self.elements.last()) {
            (Some(first), Some(last)) if !first.is_comparable(last) => {
                Err(Error::incomparable(first, last))
            }
            _ => Ok(Value::Set(self)),
        }
    }

    pub(super) fn union(self: &Rc<Self>, other: &Rc<Self>) -> Rc<Self> {
        let (large, small) = if self.len() < other.len() { (other, self) } else { (self, other) };
        let (mut merged, mut rest) = (Values::new(), large.elements());
        for element in small.elements() {
            if let Err(before) = search(rest, element) {
                merged.reserve(rest.len() + 1);
                merged.extend(rest[..before].iter().cloned());
                merged.push(element.clone());
                rest = &rest[before..];
            }
        }
        if merged.is_empty() {
            return large.clone();
        }
        merged.extend(rest.iter().cloned());
        Self::ascending(merged)
    }

    #[inline]
    fn compare(&self, other: &Self) -> Ordering {
        if is_same(&self.bookmark, &other.bookmark) {
            return Ordering::Equal;
        }
        self.len().cmp(&other.len()).then_with(|| {
            compare_parts(self.elements(), other.elements(), [&self.bookmark, &other.bookmark])
        })
    }
}

/// As `binary_search`, but it stops at a match, since a comparison can be costly.
fn search(elements: &[Value], value: &Value) -> std::result::Result<usize, usize> {
    let (mut low, mut high) = (0, elements.len());
    while low < high {
        let middle = low + (high - low) / 2;
        match elements[middle].cmp(value) {
            Ordering::Less => low = middle + 1,
            Ordering::Equal => return Ok(middle),
            Ordering::Greater => high = middle,
        }
    }
    Err(low)
}

/// Of two values, with these bookmarks, that agree in all else.
#[inline(never)]
fn compare_parts(a: &[Value], b: &[Value], [first, second]: [&Bookmark; 2]) -> Ordering {
    a.iter().zip(b).map(|(a, b)| a.cmp(b)).find(|order| order.is_ne()).unwrap_or_else(|| {
        share_place(first, second);
        Ordering::Equal
    })
}

#[inline]
fn compare_functions(a: &Function, b: &Function) -> Ordering {
    let bookmarks = [a.bookmark(), b.bookmark()];
    if is_same(bookmarks[0], bookmarks[1]) {
        return Ordering::Equal;
    }
    a.domain().compare(b.domain()).then_with(|| compare_parts(a.results(), b.results(), bookmarks))
}

impl Ord for Value {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Model(a), Self::Model(b)) | (Self::String(a), Self::String(b)) => a.compare(b),
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Integer(a), Self::Integer(b)) => a.cmp(b),
            (Self::Set(a), Self::Set(b)) => a.compare(b),
            (Self::Function(a), Self::Function(b)) => compare_functions(a, b),
            (Self::Model(_), _) => Ordering::Less,
            (_, Self::Model(_)) => Ordering::Greater,
            _ => self.compare_kinds(other),
        }
    }
}

impl PartialOrd for Value {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.same_atom(other).unwrap_or_else(|| self.cmp(other).is_eq())
    }
}

impl Eq for Value {}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}

/// A value's parts may be shared, and so too many to visit.
const PARTS_HASHED: usize = 1 << 16;

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let mut parts = 0;
        self.any_part(&mut |part| {
            match part {
                Self::Model(word) | Self::String(word) => word.text.hash(state),
                Self::Boolean(truth) => truth.hash(state),
                Self::Integer(number) => number.hash(state),
                Self::Set(set) => set.len().hash(state),
                Self::Function(function) => function.domain().len().hash(state),
            }
            parts += 1;
            parts >= PARTS_HASHED
        });
    }
}
