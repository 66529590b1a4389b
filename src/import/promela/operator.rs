//! Untrusted. The operators of expressions and of `ltl`, and their values as in C.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Not,
    /// Two negations, which read as the one token `!!`.
    Truth,
    Negate,
    Complement,
    Always,
    Eventually,
    Next,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Implies,
    Equivalent,
    Or,
    And,
    Until,
    WeakUntil,
    Release,
    BitOr,
    BitXor,
    BitAnd,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Unary {
    pub(super) fn is_temporal(self) -> bool {
        matches!(self, Self::Always | Self::Eventually | Self::Next)
    }

    pub(super) fn apply(self, a: i32) -> Option<i32> {
        match self {
            Self::Not => Some((a == 0).into()),
            Self::Truth => Some((a != 0).into()),
            Self::Negate => Some(a.wrapping_neg()),
            Self::Complement => Some(!a),
            Self::Always | Self::Eventually | Self::Next => None,
        }
    }
}

impl Binary {
    pub(super) fn is_temporal(self) -> bool {
        matches!(self, Self::Until | Self::WeakUntil | Self::Release)
    }

    /// Every operator groups to the left in Spin, even `->` and `U`.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Implies | Self::Equivalent => 0,
            Self::Or => 1,
            Self::And => 2,
            Self::Until | Self::WeakUntil | Self::Release => 3,
            Self::BitOr => 4,
            Self::BitXor => 5,
            Self::BitAnd => 6,
            Self::Equal | Self::Unequal => 7,
            Self::Less | Self::AtMost | Self::Greater | Self::AtLeast => 8,
            Self::ShiftLeft | Self::ShiftRight => 9,
            Self::Add | Self::Subtract => 10,
            Self::Multiply | Self::Divide | Self::Remainder => 11,
        }
    }

    /// Asks for the right operand only if C would evaluate it.
    pub(super) fn apply(self, a: i32, right: impl FnOnce() -> Option<i32>) -> Option<i32> {
        let b = match (self, a != 0) {
            (Self::And, false) => return Some(0),
            (Self::Or, true) | (Self::Implies, false) => return Some(1),
            _ => right()?,
        };
        Some(match self {
            Self::Implies | Self::Or | Self::And => (b != 0).into(),
            Self::Equivalent => ((a != 0) == (b != 0)).into(),
            Self::Until | Self::WeakUntil | Self::Release => return None,
            Self::BitOr => a | b,
            Self::BitXor => a ^ b,
            Self::BitAnd => a & b,
            Self::Equal => (a == b).into(),
            Self::Unequal => (a != b).into(),
            Self::Less => (a < b).into(),
            Self::AtMost => (a <= b).into(),
            Self::Greater => (a > b).into(),
            Self::AtLeast => (a >= b).into(),
            Self::ShiftLeft => a.wrapping_shl(b.cast_unsigned()),
            Self::ShiftRight => a.wrapping_shr(b.cast_unsigned()),
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide | Self::Remainder if b == 0 => return None,
            Self::Divide => a.wrapping_div(b),
            Self::Remainder => a.wrapping_rem(b),
        })
    }
}
