//! Untrusted. The value of an `#if`. Its arithmetic is that of C's preprocessor, and not Promela's:
//! numbers have 64 bits, may be unsigned, and are octal after a leading zero.

use super::lexer::{Class, Token};
use super::preprocess::error;
use crate::promela::refusal::{NESTING, Result, within};
use language::Diagnostic;
use language::source::Span;

/// The macros in `tokens` have been expanded.
pub(super) fn holds(tokens: &[Token], directive: Span) -> Result<bool> {
    let mut reader = Reader { tokens, directive, depth: 0 };
    let value = reader.conditional(true)?;
    if reader.tokens.is_empty() { Ok(value.is_true()) } else { Err(reader.unexpected()) }
}

/// The binary operators, the loosest first.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

#[derive(Clone, Copy)]
struct Integer {
    bits: u64,
    is_unsigned: bool,
}

impl Integer {
    fn signed(value: impl Into<i64>) -> Self {
        Self { bits: value.into().cast_unsigned(), is_unsigned: false }
    }

    fn is_true(self) -> bool {
        self.bits != 0
    }

    fn value(self, is_unsigned: bool) -> i128 {
        if is_unsigned { self.bits.into() } else { self.bits.cast_signed().into() }
    }

    /// Nothing where C leaves the result undefined.
    fn apply(self, operator: &str, other: Self) -> Option<Self> {
        let is_shift = matches!(operator, "<<" | ">>");
        let is_unsigned = self.is_unsigned || (other.is_unsigned && !is_shift);
        let (a, b) = (self.value(is_unsigned), other.value(is_unsigned || other.is_unsigned));
        let truth = |holds: bool| Some(Self::signed(holds));
        let exact = match operator {
            "||" => return truth(a != 0 || b != 0),
            "&&" => return truth(a != 0 && b != 0),
            "==" => return truth(a == b),
            "!=" => return truth(a != b),
            "<" => return truth(a < b),
            "<=" => return truth(a <= b),
            ">" => return truth(a > b),
            ">=" => return truth(a >= b),
            _ if is_shift && !(0..64).contains(&b) => None,
            "<<" => Some(a << b),
            ">>" => Some(a >> b),
            "|" => Some(a | b),
            "^" => Some(a ^ b),
            "&" => Some(a & b),
            "+" => Some(a + b),
            "-" => Some(a - b),
            "*" => Some(a.wrapping_mul(b)),
            "/" => a.checked_div(b),
            _ => a.checked_rem(b),
        }?;
        let fits = is_unsigned || i64::try_from(exact).is_ok();
        fits.then_some(Self { bits: exact as u64, is_unsigned })
    }
}

/// Where `is_live` is false, C does not evaluate the operand, and only its type counts.
struct Reader<'t> {
    tokens: &'t [Token],
    directive: Span,
    depth: usize,
}

impl<'t> Reader<'t> {
    fn take(&mut self, is_wanted: impl Fn(&Token) -> bool) -> Option<&'t Token> {
        let (first, rest) = self.tokens.split_first().filter(|(first, _)| is_wanted(first))?;
        self.tokens = rest;
        Some(first)
    }

    fn expect(&mut self, mark: &str) -> Result<()> {
        self.take(|token| token.is(mark)).map(drop).ok_or_else(|| self.unexpected())
    }

    fn unexpected(&self) -> Diagnostic {
        let help = "use integers, macros, `defined` and C's operators";
        match self.tokens.first() {
            Some(token) => error(token.span, format!("`{}` cannot be here", token.text), help),
            None => error(self.directive, "this condition ends too soon", help),
        }
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Result<Integer>) -> Result<Integer> {
        self.depth += 1;
        within(self.depth, NESTING, self.directive, "the nesting of this condition")?;
        let value = read(self);
        self.depth -= 1;
        value
    }

    fn conditional(&mut self, is_live: bool) -> Result<Integer> {
        let test = self.binary(0, is_live)?;
        if self.take(|token| token.is("?")).is_none() {
            return Ok(test);
        }
        let then = self.nested(|reader| reader.conditional(is_live && test.is_true()))?;
        self.expect(":")?;
        let otherwise = self.nested(|reader| reader.conditional(is_live && !test.is_true()))?;
        let bits = if test.is_true() { then.bits } else { otherwise.bits };
        Ok(Integer { bits, is_unsigned: then.is_unsigned || otherwise.is_unsigned })
    }

    fn binary(&mut self, level: usize, is_live: bool) -> Result<Integer> {
        let Some(operators) = LEVELS.get(level) else { return self.operand(is_live) };
        let mut left = self.binary(level + 1, is_live)?;
        while let Some(operator) = self.take(|token| operators.contains(&&*token.text)) {
            let is_settled = operator.is(if left.is_true() { "||" } else { "&&" });
            let right = self.binary(level + 1, is_live && !is_settled)?;
            left = apply(left, operator, right, is_live)?;
        }
        Ok(left)
    }

    fn operand(&mut self, is_live: bool) -> Result<Integer> {
        const PREFIXES: [&str; 6] = ["(", "!", "!!", "~", "+", "-"];
        let starts = |token: &Token| token.class != Class::Mark || PREFIXES.contains(&&*token.text);
        let token = self.take(starts).ok_or_else(|| self.unexpected())?;
        if token.class != Class::Mark {
            return constant(token);
        }
        if token.is("(") {
            let inner = self.nested(|reader| reader.conditional(is_live))?;
            return self.expect(")").map(|()| inner);
        }
        let inner = self.nested(|reader| reader.operand(is_live))?;
        match &*token.text {
            "!" => Ok(Integer::signed(!inner.is_true())),
            "!!" => Ok(Integer::signed(inner.is_true())),
            "~" => Ok(Integer { bits: !inner.bits, ..inner }),
            _ => apply(Integer::signed(0), token, inner, is_live),
        }
    }
}

fn apply(left: Integer, operator: &Token, right: Integer, is_live: bool) -> Result<Integer> {
    let (zero, one) = (Integer { bits: 0, ..left }, Integer { bits: 1, ..right });
    let (left, right) = if is_live { (left, right) } else { (zero, one) };
    left.apply(&operator.text, right).ok_or_else(|| {
        let help = "do not divide by zero, overflow 64 bits, or shift by less than 0 or over 63";
        error(operator.span, "this condition has no value", help)
    })
}

fn constant(token: &Token) -> Result<Integer> {
    let value = match token.class {
        Class::Word if token.is("defined") => {
            let help = "write `defined` in the condition itself";
            return Err(error(token.span, "`defined` comes out of a macro", help));
        }
        Class::Word => return not_predefined(token).map(|()| Integer::signed(0)),
        Class::Number => number(&token.text.to_ascii_lowercase()),
        Class::Character => character(&token.text).map(Integer::signed),
        Class::Text | Class::Mark => None,
    };
    let help = "write a whole number of at most 64 bits, or one ASCII character";
    value.ok_or_else(|| error(token.span, "this constant cannot be read", help))
}

/// Refuses a name that is no macro here, but may be one in the C compiler that Spin calls.
pub(super) fn not_predefined(name: &Token) -> Result<()> {
    const SYSTEMS: [&str; 8] =
        ["linux", "unix", "i386", "_LP64", "_STDC_PREDEF_H", "_WIN32", "_WIN64", "WIN32"];
    // Names that start with `__` are the compiler's, but no compiler has one like `__QUEUE_H__`.
    let is_reserved = name.text.strip_prefix("__").is_some_and(|rest| {
        let is_guard = rest.trim_end_matches('_').rsplit_once('_').is_some_and(|(_, suffix)| {
            ["h", "pml"].iter().any(|known| suffix.eq_ignore_ascii_case(known))
        });
        !is_guard
    });
    if is_reserved || SYSTEMS.contains(&&*name.text) {
        let message = format!("whether `{}` is a macro depends on the C compiler", name.text);
        return Err(error(name.span, message, "`#define` it first, or use another name"));
    }
    Ok(())
}

fn number(text: &str) -> Option<Integer> {
    let body = text.trim_end_matches(['u', 'l']);
    let is_unsigned = match &text[body.len()..] {
        "" | "l" | "ll" => false,
        "u" | "ul" | "ull" | "lu" | "llu" => true,
        _ => return None,
    };
    let (digits, radix) = match body.as_bytes() {
        [b'0', b'x', ..] => (&body[2..], 16),
        [b'0', b'b', ..] => (&body[2..], 2),
        [b'0', ..] => (body, 8),
        _ => (body, 10),
    };
    let bits = u64::from_str_radix(digits, radix).ok()?;
    Some(Integer { bits, is_unsigned: is_unsigned || i64::try_from(bits).is_err() })
}

/// Beyond ASCII, its sign depends on the machine.
fn character(text: &str) -> Option<u8> {
    let inner = &text[1..text.len() - 1];
    let code = match inner.as_bytes() {
        [plain] | [b'\\', plain @ (b'\\' | b'\'' | b'"' | b'?')] => *plain,
        [b'\\', b'x', b'0'..=b'9', ..] => u8::from_str_radix(&inner[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', more @ ..] if more.len() < 3 => {
            u8::from_str_radix(&inner[1..], 8).ok()?
        }
        // These stand for the codes from 7 on.
        [b'\\', letter] => 7 + b"abtnvfr".iter().position(|known| known == letter)? as u8,
        _ => return None,
    };
    code.is_ascii().then_some(code)
}
