//! The values of the oracle.
//!
//! TLA+ does not say whether values of different kinds are equal. Here they never are, which is one
//! legitimate interpretation, so what is false in it is no theorem.

/// A quantifier over all values tries the numbers below this, and one [`Value::Other`].
pub(super) const NUMBERS: i64 = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Value {
    Truth(bool),
    Number(i64),
    /// A numerator and a denominator above 1, in lowest terms.
    Fraction(i64, i64),
    /// A string is a tuple of these.
    Character(char),
    Infinite(Numbers),
    /// Sorted, without repetition.
    Set(Vec<Value>),
    /// Sorted by argument. The arguments are exact.
    Function(Vec<(Value, Value)>),
    /// Any value but the numbers below [`NUMBERS`]. What is concluded of it holds of each of them.
    Other(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Numbers {
    Nat,
    Int,
    Real,
}

impl Value {
    pub(super) fn set(elements: impl IntoIterator<Item = Self>) -> Self {
        let mut elements = Vec::from_iter(elements);
        elements.sort();
        elements.dedup();
        Self::Set(elements)
    }

    pub(super) fn tuple(components: impl IntoIterator<Item = Self>) -> Self {
        Self::Function((1..).map(Self::Number).zip(components).collect())
    }

    /// Those of a tuple.
    pub(super) fn components(&self) -> Option<Vec<Self>> {
        let Self::Function(pairs) = self else { return None };
        let numbered = pairs.iter().zip(1..);
        numbered
            .map(|((key, value), index)| (*key == Self::Number(index)).then(|| value.clone()))
            .collect()
    }

    /// Whether it stands for one value.
    pub(super) fn is_exact(&self) -> bool {
        match self {
            Self::Other(_) => false,
            Self::Set(elements) => elements.iter().all(Self::is_exact),
            Self::Function(pairs) => pairs.iter().all(|(_, result)| result.is_exact()),
            _ => true,
        }
    }

    /// `None` where that depends on what an `Other` is.
    pub(super) fn equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            _ if self == other => Some(true),
            (Self::Other(_), Self::Number(n)) | (Self::Number(n), Self::Other(_)) => {
                (0..NUMBERS).contains(n).then_some(false)
            }
            (Self::Other(_), _) | (_, Self::Other(_)) => None,
            (Self::Set(a), Self::Set(b)) => all([is_subset(a, b), is_subset(b, a)]),
            (Self::Function(a), Self::Function(b)) if a.len() == b.len() => {
                all(a.iter().zip(b).flat_map(|(a, b)| [Some(a.0 == b.0), a.1.equals(&b.1)]))
            }
            _ => Some(false),
        }
    }

    pub(super) fn is_in(&self, set: &[Self]) -> Option<bool> {
        all(set.iter().map(|element| self.equals(element).map(|equal| !equal))).map(|none| !none)
    }
}

pub(super) fn is_subset(a: &[Value], b: &[Value]) -> Option<bool> {
    all(a.iter().map(|element| element.is_in(b)))
}

/// Kleene's conjunction.
fn all(truths: impl IntoIterator<Item = Option<bool>>) -> Option<bool> {
    let mut conjunction = Some(true);
    for truth in truths {
        match truth {
            Some(false) => return truth,
            None => conjunction = None,
            Some(true) => {}
        }
    }
    conjunction
}
