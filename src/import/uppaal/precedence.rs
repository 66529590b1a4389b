//! Untrusted. Gives a flat chain of operators its tree.

use super::Outcome;
use super::tree::{Binary, Binder, Comparison, Expr, Kind};
use language::source::Span;

pub(crate) struct Operand {
    /// Each with the offset at which it starts.
    pub(crate) prefixes: Vec<(u32, Prefix)>,
    pub(crate) core: Expr,
}

pub(crate) enum Prefix {
    Not,
    Sign(Binary),
    Step(Binary),
    Quantifier(Binary, Binder),
}

pub(crate) enum Infix {
    Binary(Binary),
    Assign(Option<Binary>),
    Conditional(Expr),
}

/// An operator that waits for its last operand.
enum Pending {
    Prefix(u32, Prefix),
    Infix(Expr, Infix),
}

pub(crate) fn resolve(first: Operand, rest: Vec<(Infix, Operand)>) -> Outcome<Expr> {
    let open = |pending: &mut Vec<Pending>, operand: Operand| {
        pending.extend(operand.prefixes.into_iter().map(|(at, op)| Pending::Prefix(at, op)));
        operand.core
    };
    let mut pending = Vec::new();
    let mut last = open(&mut pending, first);
    for (infix, operand) in rest {
        let threshold = infix.level() + u8::from(!matches!(infix, Infix::Binary(_)));
        while let Some(tighter) = pending.pop_if(|operator| operator.level() >= threshold) {
            last = tighter.apply(last)?;
        }
        pending.push(Pending::Infix(last, infix));
        last = open(&mut pending, operand);
    }
    pending.into_iter().try_rfold(last, |last, operator| operator.apply(last))
}

impl Infix {
    fn level(&self) -> u8 {
        match self {
            Self::Assign(_) => 1,
            Self::Conditional(_) => 2,
            Self::Binary(Binary::Or | Binary::Xor | Binary::Imply) => 3,
            Self::Binary(Binary::And) => 4,
            Self::Binary(Binary::BitOr) => 5,
            Self::Binary(Binary::BitXor) => 6,
            Self::Binary(Binary::BitAnd) => 7,
            Self::Binary(Binary::Compare(Comparison::Equal | Comparison::Unequal)) => 8,
            Self::Binary(Binary::Compare(_)) => 9,
            Self::Binary(Binary::Minimum | Binary::Maximum) => 10,
            Self::Binary(Binary::ShiftLeft | Binary::ShiftRight) => 11,
            Self::Binary(Binary::Add | Binary::Subtract) => 12,
            Self::Binary(Binary::Multiply | Binary::Divide | Binary::Remainder) => 13,
        }
    }
}

impl Pending {
    fn level(&self) -> u8 {
        match self {
            Self::Prefix(_, Prefix::Quantifier(..)) => 0,
            Self::Prefix(..) => u8::MAX,
            Self::Infix(_, infix) => infix.level(),
        }
    }

    fn apply(self, last: Expr) -> Outcome<Expr> {
        let start = match &self {
            Self::Prefix(start, _) => *start,
            Self::Infix(left, _) => left.span.start,
        };
        let span = Span { start, ..last.span };
        let number = |value| Expr::new(Kind::Number(value), span);
        let kind = match self {
            Self::Prefix(_, Prefix::Not) => Kind::Not(last),
            Self::Prefix(_, Prefix::Sign(sign)) => Kind::Binary(sign, number(0)?, last),
            Self::Prefix(_, Prefix::Step(sign)) => Kind::Assign(Some(sign), last, number(1)?),
            Self::Prefix(_, Prefix::Quantifier(op, binder)) => Kind::Quantifier(op, binder, last),
            Self::Infix(left, Infix::Binary(op)) => Kind::Binary(op, left, last),
            Self::Infix(left, Infix::Assign(op)) => Kind::Assign(op, left, last),
            Self::Infix(test, Infix::Conditional(then)) => Kind::Conditional(test, then, last),
        };
        Expr::new(kind, span)
    }
}
