//! Untrusted. Rational numbers of any size. Nearly all fit in two words, and those never allocate.

use std::cmp::Ordering;
use std::num::NonZeroI64;
use std::ops::{Add, Mul, Neg, Sub};
use std::rc::Rc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};

use super::tuning::work;

const UNIT: NonZeroI64 = NonZeroI64::new(1).unwrap();

/// A numerator and a positive denominator, in lowest terms. Each number has one form.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Number {
    /// The numerator is not `i64::MIN`, so it can be negated.
    Small(i64, NonZeroI64),
    Large(Rc<(BigInt, BigInt)>),
}

impl Number {
    pub(super) const ZERO: Self = Self::Small(0, UNIT);
    pub(super) const ONE: Self = Self::Small(1, UNIT);

    fn small(numerator: impl TryInto<i64>, denominator: impl TryInto<i64>) -> Option<Self> {
        let numerator = numerator.try_into().ok().filter(|&numerator| numerator > i64::MIN)?;
        Some(Self::Small(numerator, NonZeroI64::new(denominator.try_into().ok()?)?))
    }

    /// The denominator is positive.
    fn wide(mut numerator: i128, mut denominator: i128) -> Self {
        if denominator != 1 {
            let divisor = numerator.gcd(&denominator);
            (numerator, denominator) = (numerator / divisor, denominator / divisor);
        }
        Self::small(numerator, denominator)
            .unwrap_or_else(|| Self::lowest(numerator.into(), denominator.into()))
    }

    /// The denominator is positive.
    fn large(numerator: BigInt, denominator: BigInt) -> Self {
        if denominator.is_one() {
            return Self::lowest(numerator, denominator);
        }
        // The remainder first, since `gcd` takes a step for each bit of the longer operand.
        let divisor = denominator.gcd(&(&numerator % &denominator));
        Self::lowest(numerator / &divisor, denominator / divisor)
    }

    fn lowest(numerator: BigInt, denominator: BigInt) -> Self {
        Self::small(&numerator, &denominator)
            .unwrap_or_else(|| Self::Large(Rc::new((numerator, denominator))))
    }

    /// The numerator and the denominator.
    pub(super) fn parts(&self) -> (BigInt, BigInt) {
        match self {
            &Self::Small(numerator, denominator) => (numerator.into(), denominator.get().into()),
            Self::Large(parts) => (**parts).clone(),
        }
    }

    #[inline]
    fn wide_parts(&self) -> Option<(i128, i128)> {
        let &Self::Small(numerator, denominator) = self else { return None };
        Some((numerator.into(), denominator.get().into()))
    }

    /// Its value, if it is a small integer.
    #[inline]
    pub(super) fn word(&self) -> Option<i64> {
        if let &Self::Small(value, UNIT) = self { Some(value) } else { None }
    }

    #[inline]
    pub(super) fn is_zero(&self) -> bool {
        matches!(self, Self::Small(0, _))
    }

    #[inline]
    pub(super) fn is_negative(&self) -> bool {
        match self {
            Self::Small(numerator, _) => *numerator < 0,
            Self::Large(parts) => parts.0.is_negative(),
        }
    }

    #[inline]
    pub(super) fn is_integer(&self) -> bool {
        match self {
            Self::Small(_, denominator) => *denominator == UNIT,
            Self::Large(parts) => parts.1.is_one(),
        }
    }

    pub(super) fn floor(&self) -> BigInt {
        let (numerator, denominator) = self.parts();
        numerator.div_floor(&denominator)
    }

    /// It must not be zero.
    pub(super) fn inverse(&self) -> Self {
        if let Some((numerator, denominator)) = self.wide_parts() {
            return Self::wide(denominator * numerator.signum(), numerator.abs());
        }
        let (numerator, denominator) = self.parts();
        Self::lowest(denominator * numerator.signum(), numerator.abs())
    }

    /// What it took to compute, beyond what a small number takes.
    #[inline]
    pub(super) fn work(&self) -> u64 {
        let Self::Large(parts) = self else { return 0 };
        let [above, below] = [&parts.0, &parts.1].map(|part| part.bits().div_ceil(64));
        let reduction = if parts.1.is_one() { 0 } else { below * (work::GCD_WORD + below) };
        work::LARGE_NUMBER + above * above / work::WORD_PRODUCTS_PER_UNIT + reduction
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(value: i64) -> Self {
        Self::small(value, 1).unwrap_or_else(|| Self::lowest(value.into(), BigInt::one()))
    }
}

impl From<&BigInt> for Number {
    fn from(value: &BigInt) -> Self {
        Self::small(value, 1).unwrap_or_else(|| Self::lowest(value.clone(), BigInt::one()))
    }
}

impl Add for &Number {
    type Output = Number;

    #[inline]
    fn add(self, other: Self) -> Number {
        match self.word().zip(other.word()).and_then(|(a, b)| a.checked_add(b)) {
            Some(sum) => sum.into(),
            None => sum(self, other),
        }
    }
}

fn sum(left: &Number, right: &Number) -> Number {
    if let Some(((a, b), (c, d))) = left.wide_parts().zip(right.wide_parts()) {
        return Number::wide(a * d + c * b, b * d);
    }
    let ((a, b), (c, d)) = (left.parts(), right.parts());
    Number::large(a * &d + c * &b, b * d)
}

impl Mul for &Number {
    type Output = Number;

    #[inline]
    fn mul(self, other: Self) -> Number {
        match self.word().zip(other.word()).and_then(|(a, b)| a.checked_mul(b)) {
            Some(product) => product.into(),
            None => product(self, other),
        }
    }
}

fn product(left: &Number, right: &Number) -> Number {
    if let Some(((a, b), (c, d))) = left.wide_parts().zip(right.wide_parts()) {
        return Number::wide(a * c, b * d);
    }
    let ((a, b), (c, d)) = (left.parts(), right.parts());
    Number::large(a * c, b * d)
}

impl Neg for &Number {
    type Output = Number;

    #[inline]
    fn neg(self) -> Number {
        match self {
            &Number::Small(numerator, denominator) => Number::Small(-numerator, denominator),
            Number::Large(parts) => Number::lowest(-&parts.0, parts.1.clone()),
        }
    }
}

impl Sub for &Number {
    type Output = Number;

    #[inline]
    fn sub(self, other: Self) -> Number {
        self + &-other
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some(((a, b), (c, d))) = self.wide_parts().zip(other.wide_parts()) {
            return (a * d).cmp(&(c * b));
        }
        let ((a, b), (c, d)) = (self.parts(), other.parts());
        (a * d).cmp(&(c * b))
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Near the edges of one word and of two, where the form changes.
    fn draw(random: &mut fastrand::Rng) -> BigInt {
        let edge = BigInt::one() << [0, 1, 31, 62, 63, 64, 127, 128][random.usize(..8)];
        (edge + random.i8(-2..3)) * [1, -1][random.usize(..2)]
    }

    #[test]
    fn agrees_with_fractions_of_big_integers() {
        let mut random = fastrand::Rng::with_seed(1);
        let is = |number: Number, numerator: BigInt, denominator: BigInt| {
            let (above, below) = number.parts();
            assert!(below.is_positive() && above.gcd(&below).is_one(), "{number:?}");
            assert_eq!(&above * denominator, &below * numerator);
            assert_eq!(number, Number::lowest(above, below));
        };
        for _ in 0..5_000 {
            let [a, b, c, d] = [(); 4].map(|()| draw(&mut random));
            let (b, d) = (b.abs().max(BigInt::one()), d.abs().max(BigInt::one()));
            let fraction = |n, d| &Number::from(n) * &Number::from(d).inverse();
            let (x, y) = (fraction(&a, &b), fraction(&c, &d));
            is(&x + &y, &a * &d + &c * &b, &b * &d);
            is(&x - &y, &a * &d - &c * &b, &b * &d);
            is(&x * &y, &a * &c, &b * &d);
            assert_eq!(x.cmp(&y), (&a * &d).cmp(&(&c * &b)));
            assert_eq!(x.floor(), a.div_floor(&b));
            if !x.is_zero() {
                is(x.inverse(), b, a);
            }
        }
    }
}
