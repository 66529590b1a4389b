//! Untrusted. UPPAAL's operators on integers, which are those of C, with the range of each result.

use super::machine::Machine;
use super::term::Term;
use super::tree::{Binary, Comparison};
use super::value::{Range, Value};
use language::source::Span;
use notation::Expression;
use notation::symbol::{DIVIDE, MODULO, PLUS, TIMES};

impl Machine<'_> {
    pub(super) fn arithmetic(
        &mut self,
        operator: Binary,
        left: Value,
        right: Value,
        span: Span,
    ) -> Value {
        let right = match operator {
            Binary::ShiftLeft | Binary::ShiftRight => {
                self.confine(right, Range { low: 0, high: 31 }, span, "the count of a shift")
            }
            Binary::Divide | Binary::Remainder => {
                let is_defined = compare(Comparison::Unequal, &right, &Value::number(0));
                self.check(&is_defined, span, "a division by zero");
                if is_defined == Term::Bool(false) { Value::number(1) } else { right }
            }
            _ => right,
        };
        let result = match (&left.term, &right.term) {
            (Term::Int(a), Term::Int(b)) => Value::number(evaluate(operator, *a, *b)),
            (_, Term::Int(0)) if matches!(operator, Binary::Add | Binary::Subtract) => left,
            (Term::Int(0), _) if operator == Binary::Add => right,
            _ => {
                Value::int(term(operator, &left, &right), range(operator, left.range, right.range))
            }
        };
        self.confine(result, Range::WORD, span, "a result")
    }
}

/// The operands have at most 32 bits, so nothing overflows.
fn evaluate(operator: Binary, a: i64, b: i64) -> i64 {
    match operator {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Divide => a / b,
        Binary::Remainder => a % b,
        Binary::ShiftLeft => a << b,
        Binary::ShiftRight => a >> b,
        Binary::Minimum => a.min(b),
        Binary::Maximum => a.max(b),
        Binary::BitAnd => a & b,
        Binary::BitOr => a | b,
        Binary::BitXor => a ^ b,
        _ => unreachable!("{operator:?} gives a truth value"),
    }
}

fn term(operator: Binary, left: &Value, right: &Value) -> Term {
    let (a, b) = (&left.term, &right.term);
    let is_natural = left.range.low >= 0 && right.range.low > 0;
    let (x, y) = (a.expression(), b.expression());
    let tight = |sign| x.enclosed().binary(sign, &y.enclosed());
    let name = match operator {
        Binary::Add => return Term::Text(Expression::associative(PLUS, &[x, y])),
        Binary::Subtract => return a.minus(b),
        Binary::Multiply => return Term::Text(tight(TIMES)),
        Binary::Divide if is_natural => return Term::Text(tight(DIVIDE)),
        // `(a % b) = c` is easier to read than `a % b = c`.
        Binary::Remainder if is_natural => {
            return Term::Text(Expression::open(tight(MODULO).text()));
        }
        Binary::Divide => "Quotient",
        Binary::Remainder => "Remainder",
        Binary::ShiftLeft => "ShiftLeft",
        Binary::ShiftRight => "ShiftRight",
        Binary::Minimum => "Min",
        Binary::Maximum => "Max",
        Binary::BitAnd => "BitAnd",
        Binary::BitOr => "BitOr",
        Binary::BitXor => "BitXor",
        _ => unreachable!("{operator:?} gives a truth value"),
    };
    Term::apply(name, &[a, b])
}

fn range(operator: Binary, a: Range, b: Range) -> Range {
    let up_to =
        |high: i64, is_signed: bool| Range { low: if is_signed { -high - 1 } else { 0 }, high };
    let is_signed = a.low < 0 || b.low < 0;
    match operator {
        Binary::Divide => up_to(a.magnitude(), is_signed),
        Binary::Remainder => up_to(a.magnitude().min(b.magnitude() - 1).max(0), a.low < 0),
        Binary::BitAnd | Binary::BitOr | Binary::BitXor => {
            let bits = (a.hull(b).magnitude() as u64 + 1).next_power_of_two();
            up_to((bits as i64 - 1).min(Range::WORD.high), is_signed)
        }
        // The others are monotonic in each operand.
        _ => {
            let corners = [(a.low, b.low), (a.low, b.high), (a.high, b.low), (a.high, b.high)];
            Range::around(corners.map(|(a, b)| evaluate(operator, a, b)))
        }
    }
}

/// Decided, if the ranges allow.
pub(super) fn compare(comparison: Comparison, left: &Value, right: &Value) -> Term {
    let (a, b) = (left.range, right.range);
    // Whether `left` can be less than `right`, equal to it, and greater.
    let possible = [a.low < b.high, a.meet(b).is_some(), a.high > b.low];
    let accepted = match comparison {
        Comparison::Less => [true, false, false],
        Comparison::AtMost => [true, true, false],
        Comparison::Equal => [false, true, false],
        Comparison::Unequal => [true, false, true],
        Comparison::AtLeast => [false, true, true],
        Comparison::Greater => [false, false, true],
    };
    let can_be = |outcome| (0..3).any(|order| possible[order] && accepted[order] == outcome);
    match (can_be(true), can_be(false)) {
        (true, true) => left.term.compare(comparison, &right.term),
        (holds, _) => Term::Bool(holds),
    }
}
