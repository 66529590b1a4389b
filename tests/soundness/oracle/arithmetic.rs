//! The numbers of the oracle: integers, and fractions for the other reals.

use super::term::Op;
use super::value::{Numbers, Value};

/// A numerator and a positive denominator.
type Ratio = (i64, i64);

fn ratio(value: &Value) -> Option<Ratio> {
    match *value {
        Value::Number(number) => Some((number, 1)),
        Value::Fraction(above, below) => Some((above, below)),
        _ => None,
    }
}

/// In lowest terms.
fn quotient(above: i64, below: i64) -> Option<Value> {
    let (mut a, mut b) = (above.checked_abs()?, below.checked_abs()?);
    while b != 0 {
        (a, b) = (b, a % b);
    }
    let common = a * below.signum();
    Some(match (above.checked_div(common)?, below / common) {
        (whole, 1) => Value::Number(whole),
        (above, below) => Value::Fraction(above, below),
    })
}

/// Absent where the standard modules give no value, or it is too large.
pub(super) fn calculate(op: Op, left: &Value, right: &Value) -> Option<Value> {
    let ((a, b), (c, d)) = (ratio(left)?, ratio(right)?);
    let (ad, cb, bd) = (a.checked_mul(d)?, c.checked_mul(b)?, b.checked_mul(d)?);
    match op {
        Op::Plus => quotient(ad.checked_add(cb)?, bd),
        Op::Subtract => quotient(ad.checked_sub(cb)?, bd),
        Op::Times => quotient(a.checked_mul(c)?, bd),
        Op::Divide => quotient(ad, cb),
        Op::Less => Some(Value::Truth(ad < cb)),
        Op::AtMost => Some(Value::Truth(ad <= cb)),
        Op::Quotient if bd == 1 && c > 0 => Some(Value::Number(a.div_euclid(c))),
        Op::Remainder if bd == 1 && c > 0 => Some(Value::Number(a.rem_euclid(c))),
        Op::Power if bd == 1 && (a, c) != (0, 0) => {
            a.checked_pow(c.try_into().ok()?).map(Value::Number)
        }
        _ => None,
    }
}

impl Numbers {
    pub(super) fn has(self, value: &Value) -> Option<bool> {
        let (above, below) = ratio(value)?;
        Some(match self {
            Self::Nat => below == 1 && above >= 0,
            Self::Int => below == 1,
            Self::Real => true,
        })
    }

    /// The elements among which a counterexample is sought.
    pub(super) fn sample(self) -> Vec<Value> {
        let halves = (-4..=6).filter_map(|halves| quotient(halves, 2));
        halves.filter(|value| self.has(value) == Some(true)).collect()
    }
}
