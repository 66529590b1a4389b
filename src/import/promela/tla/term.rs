//! Untrusted. TLA+ expressions as text, each with what is known of its value.
//!
//! The range of a number shows where no truncation, no correction of a sign and no test of an index
//! is needed, which keeps the translation short and quick.

use std::fmt;

use crate::promela::model::Scalar;
use crate::promela::operator::{Binary, Unary};
use notation::Expression;
use notation::layout::list;
use notation::symbol::*;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Truth(Option<bool>),
    Number(i64, i64),
    Other,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Term {
    expression: Expression,
    sort: Sort,
    /// A plainer way to write its negation.
    negation: Option<Expression>,
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.expression.text())
    }
}

impl Term {
    fn new(expression: Expression, sort: Sort) -> Self {
        Self { expression, sort, negation: None }
    }

    pub(super) fn truth(value: bool) -> Self {
        Self::new(Expression::name(if value { "TRUE" } else { "FALSE" }), Sort::Truth(Some(value)))
    }

    pub(super) fn number(value: i64) -> Self {
        let digits = Expression::name(value.unsigned_abs().to_string());
        Self::new(
            if value < 0 { digits.unary(NEGATIVE) } else { digits },
            Sort::Number(value, value),
        )
    }

    /// A name or an application whose value is a number in this range.
    pub(super) fn ranged(text: impl Into<String>, (low, high): (i64, i64)) -> Self {
        Self::new(Expression::closed(text.into()), Sort::Number(low, high))
    }

    /// An array, a structure or a message, written so that it needs no parentheses.
    pub(super) fn value(text: impl Into<String>) -> Self {
        Self::new(Expression::closed(text.into()), Sort::Other)
    }

    /// A formula that needs no parentheses.
    pub(super) fn predicate(text: impl Into<String>) -> Self {
        Self::new(Expression::closed(text.into()), Sort::Truth(None))
    }

    fn formula(expression: Expression) -> Self {
        Self::new(expression, Sort::Truth(None))
    }

    /// A formula that is written out, with its outermost operator.
    pub(super) fn test(operator: Symbol, text: String) -> Self {
        Self::formula(Expression::headed(operator, text))
    }

    /// `[]` or `<>` of it.
    pub(super) fn temporal(&self, operator: Symbol) -> Self {
        Self::formula(self.atom().unary(operator))
    }

    /// The same value under another name.
    pub(super) fn named(&self, name: String) -> Self {
        Self::new(Expression::name(name), self.sort)
    }

    pub(super) fn atom(&self) -> Expression {
        self.expression.enclosed()
    }

    pub(super) fn is(&self, value: bool) -> bool {
        self.sort == Sort::Truth(Some(value))
    }

    pub(super) fn range(&self) -> (i64, i64) {
        match self.sort {
            Sort::Number(low, high) => (low, high),
            Sort::Truth(Some(value)) => (value.into(), value.into()),
            Sort::Truth(None) | Sort::Other => (0, 1),
        }
    }

    pub(super) fn constant(&self) -> Option<i32> {
        let (low, high) = self.range();
        i32::try_from(low).ok().filter(|_| low == high)
    }

    pub(super) fn into_truth(self) -> Self {
        match self.sort {
            Sort::Number(..) => self.compare(Binary::Unequal, Self::number(0)),
            _ => self,
        }
    }

    pub(super) fn into_number(self) -> Self {
        match self.sort {
            Sort::Truth(Some(value)) => Self::number(value.into()),
            Sort::Truth(None) => Self::ranged(format!("Bit({self})"), (0, 1)),
            _ => self,
        }
    }

    pub(super) fn not(self) -> Self {
        let truth = self.into_truth();
        match (truth.sort, &truth.negation) {
            (Sort::Truth(Some(value)), _) => Self::truth(!value),
            (_, Some(negation)) => {
                Self { negation: Some(truth.expression.clone()), ..Self::formula(negation.clone()) }
            }
            _ => Self::formula(truth.expression.unary(NOT)),
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        self.junction(other, AND)
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.junction(other, OR)
    }

    fn junction(self, other: Self, sign: Symbol) -> Self {
        let (left, right, unit) = (self.into_truth(), other.into_truth(), sign == AND);
        if left.is(!unit) || right.is(unit) {
            return left;
        }
        if left.is(unit) || right.is(!unit) {
            return right;
        }
        Self::formula(Expression::associative(sign, &[left.expression, right.expression]))
    }

    pub(super) fn implies(self, other: Self) -> Self {
        let (left, right) = (self.into_truth(), other.into_truth());
        if left.constant().is_some() || right.constant().is_some() {
            return left.not().or(right);
        }
        left.loosely(IMPLIES, &right)
    }

    /// Few readers know which of `=>` and `<=>` binds tighter, so neither stands bare in the other.
    fn loosely(&self, sign: Symbol, other: &Self) -> Self {
        Self::formula(Expression::infix(
            sign,
            &[self, other].map(|side| side.expression.under(EQUIVALENT)),
        ))
    }

    pub(super) fn choose(self, then: Self, otherwise: Self) -> Self {
        let (test, then, otherwise) =
            (self.into_truth(), then.into_number(), otherwise.into_number());
        if let Sort::Truth(Some(value)) = test.sort {
            return if value { then } else { otherwise };
        }
        let ((a, b), (c, d)) = (then.range(), otherwise.range());
        let text = Expression::conditional(&[test, then, otherwise].map(|part| part.expression));
        Self::new(text, Sort::Number(a.min(c), b.max(d)))
    }

    pub(super) fn compare(self, operator: Binary, other: Self) -> Self {
        let (left, right) = (self.into_number(), other.into_number());
        let ((a, b), (c, d)) = (left.range(), right.range());
        let (is_same, is_apart) = (a == d && b == c, b < c || d < a);
        let (sign, opposite, always, never) = match operator {
            Binary::Equal => (EQUAL, UNEQUAL, is_same, is_apart),
            Binary::Unequal => (UNEQUAL, EQUAL, is_apart, is_same),
            Binary::Less => (LESS, AT_LEAST, b < c, a >= d),
            Binary::AtMost => (AT_MOST, GREATER, b <= c, a > d),
            Binary::Greater => (GREATER, AT_MOST, a > d, b <= c),
            _ => (AT_LEAST, LESS, a >= d, b < c),
        };
        if always || never {
            return Self::truth(always);
        }
        let write = |sign| left.expression.binary(sign, &right.expression);
        Self { negation: Some(write(opposite)), ..Self::formula(write(sign)) }
    }

    /// Whether it lies in `low..high`.
    pub(super) fn within(&self, low: i64, high: i64) -> Self {
        let above = self.clone().compare(Binary::AtLeast, Self::number(low));
        above.and(self.clone().compare(Binary::AtMost, Self::number(high)))
    }

    /// What a variable of this type keeps of it.
    pub(super) fn truncated(self, scalar: &Scalar) -> Self {
        let (number, (least, most)) = (self.into_number(), scalar.range());
        let (low, high) = number.range();
        match (scalar, number.constant()) {
            _ if least <= low && high <= most => number,
            (_, Some(value)) => Self::number(scalar.truncate(value).into()),
            (Scalar::Short, _) => Self::ranged(format!("Short({number})"), (least, most)),
            (Scalar::Int, _) => Self::ranged(format!("Int32({number})"), (least, most)),
            _ => {
                let text = number.atom().binary(MODULO, &Self::number(most + 1).expression);
                Self::new(text, Sort::Number(least, most))
            }
        }
    }

    pub(super) fn unary(self, operator: Unary) -> Self {
        match operator {
            Unary::Not => self.not(),
            Unary::Truth => self.into_truth(),
            Unary::Complement => Self::number(-1).binary(Binary::Subtract, self),
            Unary::Negate => {
                let number = self.into_number();
                if let Some(value) = number.constant() {
                    return Self::number(value.wrapping_neg().into());
                }
                let (text, (low, high)) = (number.expression.unary(NEGATIVE), number.range());
                Self::new(text, Sort::Number(-high, -low)).truncated(&Scalar::Int)
            }
            Unary::Always | Unary::Eventually | Unary::Next => unreachable!("not a state formula"),
        }
    }

    /// The caller sees to it that a divisor is not zero.
    pub(super) fn binary(self, operator: Binary, other: Self) -> Self {
        use Binary::*;
        match operator {
            And => self.and(other),
            Or => self.or(other),
            Implies => self.implies(other),
            Equivalent => self.into_truth().loosely(EQUIVALENT, &other.into_truth()),
            Equal | Unequal | Less | AtMost | Greater | AtLeast => self.compare(operator, other),
            Until | WeakUntil | Release => unreachable!("not a state formula"),
            _ => match self.constant().and_then(|left| operator.apply(left, || other.constant())) {
                Some(value) => Self::number(value.into()),
                None => self
                    .into_number()
                    .arithmetic(operator, other.into_number())
                    .truncated(&Scalar::Int),
            },
        }
    }

    /// Without C's overflow.
    fn arithmetic(self, operator: Binary, other: Self) -> Self {
        let ((a, b), (c, d)) = (self.range(), other.range());
        let infix =
            |sign, low, high| Self::new(self.operation(sign, &other), Sort::Number(low, high));
        let call = |name: &str, range| Self::ranged(format!("{name}({self}, {other})"), range);
        let (is_natural, size) = (a >= 0 && c >= 0, a.abs().max(b.abs()));
        let all_ones = (b.max(d).max(0).cast_unsigned() + 1).next_power_of_two().cast_signed() - 1;
        let bits = if is_natural { (0, all_ones) } else { Scalar::Int.range() };
        match operator {
            Binary::Add => infix(PLUS, a + c, b + d),
            Binary::Subtract => infix(MINUS, a - d, b - c),
            Binary::Multiply => {
                let (low, high) = ((a * c).min(a * d).min(b * c), (a * c).max(a * d).max(b * c));
                infix(TIMES, low.min(b * d), high.max(b * d))
            }
            Binary::Divide if is_natural => infix(DIVIDE, 0, b),
            Binary::Divide => call("Quotient", (-size, size)),
            Binary::Remainder if is_natural => infix(MODULO, 0, b.min(d - 1).max(0)),
            Binary::Remainder => {
                let most = (c.abs().max(d.abs()) - 1).max(0);
                call("Remainder", (if a < 0 { -most } else { 0 }, most))
            }
            Binary::BitAnd if c >= 0 => call("BitAnd", (0, d)),
            Binary::BitAnd => call("BitAnd", bits),
            Binary::BitOr => call("BitOr", bits),
            Binary::BitXor => call("BitXor", bits),
            Binary::ShiftLeft => self.arithmetic(Binary::Multiply, other.power_of_two()),
            _ => {
                let text = self.atom().binary(DIVIDE, &other.power_of_two().atom());
                Self::new(text, Sort::Number(a.min(0), b.max(0)))
            }
        }
    }

    /// For the reader, only a sum or a product stands bare, and only in another.
    fn operation(&self, sign: Symbol, other: &Self) -> Expression {
        let is_plain = [PLUS, MINUS, TIMES].contains(&sign);
        let operand = |term: &Self, bare: &[Symbol]| {
            let is_bare = is_plain && bare.iter().any(|&top| term.expression.is_headed_by(top));
            if is_bare { term.expression.clone() } else { term.atom() }
        };
        let (left, right) = (operand(self, &[PLUS, MINUS, TIMES]), operand(other, &[TIMES]));
        match sign == MINUS && left.is_headed_by(PLUS) {
            // TLA+ reads `a + b - c` as `a + (b - c)`, which is the same number.
            true => Expression::headed(PLUS, format!("{left} - {right}")),
            false => left.binary(sign, &right),
        }
    }

    /// As on common processors, a shift uses the last five bits of its count.
    fn power_of_two(self) -> Self {
        let count = self.truncated(&Scalar::Unsigned(5));
        let (low, high) = count.range();
        let power = Expression::headed(POWER, format!("2^{}", count.atom()));
        Self::new(power, Sort::Number(1 << low, 1 << high))
    }
}

pub(super) fn tuple(items: impl IntoIterator<Item = impl fmt::Display>) -> Term {
    Term::new(Expression::tuple(items), Sort::Other)
}

pub(super) fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Term)>) -> Term {
    let fields = fields.into_iter().map(|(name, value)| format!("{name} |-> {value}"));
    Term::value(format!("[{}]", list(fields)))
}

pub(super) fn array(elements: &[Term]) -> Term {
    Term::value(match elements {
        [first, rest @ ..] if rest.iter().all(|other| other == first) => {
            format!("Filled({}, {first})", elements.len())
        }
        _ => format!("Array({})", tuple(elements)),
    })
}

/// Text of the original, made short and safe for a comment or a string.
pub(super) fn quotable(text: &str) -> String {
    const LONGEST: usize = 80;
    let plain = |c: char| match c {
        '"' => '\'',
        '\\' => '/',
        ' '..='~' => c,
        _ => '?',
    };
    let short: String = text.chars().take(LONGEST).map(plain).collect();
    let ellipsis = if text.chars().nth(LONGEST).is_some() { " ..." } else { "" };
    short.replace("(*", "( *").replace("*)", "* )") + ellipsis
}
