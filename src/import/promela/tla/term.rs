//! Untrusted. TLA+ expressions as text, each with what is known of its value.
//!
//! The range of a number shows where no truncation, no correction of a sign and no test of an index
//! is needed, which keeps the translation short and quick.

use std::fmt;

use crate::promela::model::Scalar;
use crate::promela::operator::{Binary, Unary};

/// How tightly the outermost operator binds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Loose,
    Or,
    And,
    Comparison,
    /// `%`, `\div` and the minus sign, whose precedences conflict with the other arithmetic.
    Apart,
    Sum,
    Product,
    Atom,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Truth(Option<bool>),
    Number(i64, i64),
    Other,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Term {
    text: String,
    binding: Binding,
    sort: Sort,
    /// A plainer way to write its negation.
    negation: Option<String>,
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.text)
    }
}

impl Term {
    fn new(text: String, binding: Binding, sort: Sort) -> Self {
        Self { text, binding, sort, negation: None }
    }

    pub(super) fn truth(value: bool) -> Self {
        Self::new(
            if value { "TRUE" } else { "FALSE" }.into(),
            Binding::Atom,
            Sort::Truth(Some(value)),
        )
    }

    pub(super) fn number(value: i64) -> Self {
        let binding = if value < 0 { Binding::Apart } else { Binding::Atom };
        Self::new(value.to_string(), binding, Sort::Number(value, value))
    }

    /// A name or an application whose value is a number in this range.
    pub(super) fn ranged(text: impl Into<String>, (low, high): (i64, i64)) -> Self {
        Self::new(text.into(), Binding::Atom, Sort::Number(low, high))
    }

    /// An array, a structure or a message, written so that it needs no parentheses.
    pub(super) fn value(text: impl Into<String>) -> Self {
        Self::new(text.into(), Binding::Atom, Sort::Other)
    }

    /// A formula that needs no parentheses.
    pub(super) fn predicate(text: impl Into<String>) -> Self {
        Self::new(text.into(), Binding::Atom, Sort::Truth(None))
    }

    /// A formula that binds like `=`, such as a comparison or `[]p`.
    pub(super) fn test(text: String) -> Self {
        Self::new(text, Binding::Comparison, Sort::Truth(None))
    }

    /// The same value under another name.
    pub(super) fn named(&self, name: String) -> Self {
        Self::new(name, Binding::Atom, self.sort)
    }

    fn at(&self, binding: Binding) -> String {
        if self.binding >= binding { self.text.clone() } else { format!("({})", self.text) }
    }

    pub(super) fn atom(&self) -> String {
        self.at(Binding::Atom)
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
            (_, Some(negation)) => Self {
                negation: Some(truth.at(Binding::Comparison)),
                ..Self::test(negation.clone())
            },
            _ => Self::test(format!("~{}", truth.atom())),
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        self.junction(other, Binding::And)
    }

    pub(super) fn or(self, other: Self) -> Self {
        self.junction(other, Binding::Or)
    }

    fn junction(self, other: Self, binding: Binding) -> Self {
        let (left, right, unit) = (self.into_truth(), other.into_truth(), binding == Binding::And);
        if left.is(!unit) || right.is(unit) {
            return left;
        }
        if left.is(unit) || right.is(!unit) {
            return right;
        }
        let side = |term: &Self| {
            term.at(if term.binding == binding { binding } else { Binding::Comparison })
        };
        let text = format!("{} {} {}", side(&left), if unit { "/\\" } else { "\\/" }, side(&right));
        Self::new(text, binding, Sort::Truth(None))
    }

    pub(super) fn implies(self, other: Self) -> Self {
        let (left, right) = (self.into_truth(), other.into_truth());
        if left.constant().is_some() || right.constant().is_some() {
            return left.not().or(right);
        }
        left.loosely("=>", &right)
    }

    fn loosely(&self, operator: &str, other: &Self) -> Self {
        let text = format!("{} {operator} {}", self.at(Binding::Or), other.at(Binding::Or));
        Self::new(text, Binding::Loose, Sort::Truth(None))
    }

    pub(super) fn choose(self, then: Self, otherwise: Self) -> Self {
        let (test, then, otherwise) =
            (self.into_truth(), then.into_number(), otherwise.into_number());
        if let Sort::Truth(Some(value)) = test.sort {
            return if value { then } else { otherwise };
        }
        let ((a, b), (c, d)) = (then.range(), otherwise.range());
        let text = format!("IF {test} THEN {then} ELSE {otherwise}");
        Self::new(text, Binding::Loose, Sort::Number(a.min(c), b.max(d)))
    }

    pub(super) fn compare(self, operator: Binary, other: Self) -> Self {
        let (left, right) = (self.into_number(), other.into_number());
        let ((a, b), (c, d)) = (left.range(), right.range());
        let (is_same, is_apart) = (a == d && b == c, b < c || d < a);
        let (sign, opposite, always, never) = match operator {
            Binary::Equal => ("=", "#", is_same, is_apart),
            Binary::Unequal => ("#", "=", is_apart, is_same),
            Binary::Less => ("<", ">=", b < c, a >= d),
            Binary::AtMost => ("<=", ">", b <= c, a > d),
            Binary::Greater => (">", "<=", a > d, b <= c),
            _ => (">=", "<", a >= d, b < c),
        };
        if always || never {
            return Self::truth(always);
        }
        let write =
            |sign| format!("{} {sign} {}", left.at(Binding::Apart), right.at(Binding::Apart));
        Self { negation: Some(write(opposite)), ..Self::test(write(sign)) }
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
                let text = format!("{} % {}", number.atom(), most + 1);
                Self::new(text, Binding::Apart, Sort::Number(least, most))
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
                let (text, (low, high)) = (format!("-{}", number.atom()), number.range());
                Self::new(text, Binding::Apart, Sort::Number(-high, -low)).truncated(&Scalar::Int)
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
            Equivalent => self.into_truth().loosely("<=>", &other.into_truth()),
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
        use Binding::{Apart, Atom, Product, Sum};
        let ((a, b), (c, d)) = (self.range(), other.range());
        let infix = |sign: &str, binding, right, low, high| {
            let left = self.at(if binding == Apart { Atom } else { binding });
            Self::new(
                format!("{left} {sign} {}", other.at(right)),
                binding,
                Sort::Number(low, high),
            )
        };
        let call = |name: &str, range| Self::ranged(format!("{name}({self}, {other})"), range);
        let (is_natural, size) = (a >= 0 && c >= 0, a.abs().max(b.abs()));
        let all_ones = (b.max(d).max(0).cast_unsigned() + 1).next_power_of_two().cast_signed() - 1;
        let bits = if is_natural { (0, all_ones) } else { Scalar::Int.range() };
        match operator {
            Binary::Add => infix("+", Sum, Product, a + c, b + d),
            Binary::Subtract => infix("-", Sum, Product, a - d, b - c),
            Binary::Multiply => {
                let (low, high) = ((a * c).min(a * d).min(b * c), (a * c).max(a * d).max(b * c));
                infix("*", Product, Atom, low.min(b * d), high.max(b * d))
            }
            Binary::Divide if is_natural => infix("\\div", Apart, Atom, 0, b),
            Binary::Divide => call("Quotient", (-size, size)),
            Binary::Remainder if is_natural => infix("%", Apart, Atom, 0, b.min(d - 1).max(0)),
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
                let text = format!("{} \\div {}", self.atom(), other.power_of_two().atom());
                Self::new(text, Apart, Sort::Number(a.min(0), b.max(0)))
            }
        }
    }

    /// As on common processors, a shift uses the last five bits of its count.
    fn power_of_two(self) -> Self {
        let count = self.truncated(&Scalar::Unsigned(5));
        let (low, high) = count.range();
        Self::new(format!("2^{}", count.atom()), Binding::Apart, Sort::Number(1 << low, 1 << high))
    }
}

pub(super) fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub(super) fn tuple(items: impl IntoIterator<Item = impl ToString>) -> Term {
    Term::value(format!("<<{}>>", list(items)))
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
