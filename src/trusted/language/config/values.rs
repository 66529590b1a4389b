//! Trusted. Tells the operators inside a value from those that a configuration overrides.

use super::lexer::Token;
use crate::limits::DEPTH;

/// What may stand between two parts of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Infix {
    Merge,
    Pair,
    Cup,
    Range,
    Plus,
    Minus,
    Times,
    Quotient,
    Power,
}

impl Infix {
    fn of(symbol: &str) -> Option<Self> {
        Some(match symbol {
            "@@" => Self::Merge,
            ":>" => Self::Pair,
            "\\cup" | "\\union" => Self::Cup,
            ".." => Self::Range,
            "+" => Self::Plus,
            "-" => Self::Minus,
            "*" => Self::Times,
            "\\div" => Self::Quotient,
            "^" => Self::Power,
            _ => return None,
        })
    }

    /// Whether its operands are numbers, so that a name there is a constant and not a model value.
    pub(crate) fn is_arithmetic(self) -> bool {
        self >= Self::Range
    }
}

type Spanned<'t> = (u32, Token<'t>, u32);

/// An operator is part of a value if it follows one and is not itself being replaced. A value after
/// `<-` is read as one after `=`.
pub(super) fn refine<'t>(tokens: impl Iterator<Item = Spanned<'t>>) -> Vec<Spanned<'t>> {
    let (mut tokens, mut refined, mut chain) = (tokens.peekable(), Vec::new(), 0);
    while let Some((start, token, end)) = tokens.next() {
        let next = tokens.peek().map(|(_, next, _)| next);
        let is_inside = ends_value(&refined) && !matches!(next, Some(Token::Mark("<-" | "=")));
        let token = match token {
            Token::Operator(symbol) if is_inside => Infix::of(symbol).map_or(token, Token::Infix),
            Token::Number(number @ ..0) if is_inside && number != i64::MIN => {
                refined.push((start, Token::Infix(Infix::Minus), start + 1));
                chain += 1;
                Token::Number(-number)
            }
            Token::Operator("-") if begins_sum(&refined) && next.is_some_and(starts_operand) => {
                refined.push((start, Token::Number(0), start));
                Token::Infix(Infix::Minus)
            }
            // The sign binds less tightly than these, so `-2^8` is negative.
            Token::Number(number @ ..0) if matches!(next, Some(Token::Operator("^" | "\\div"))) => {
                match number.checked_neg().filter(|_| begins_sum(&refined)) {
                    Some(magnitude) => {
                        refined.push((start, Token::Number(0), start));
                        refined.push((start, Token::Infix(Infix::Minus), start + 1));
                        Token::Number(magnitude)
                    }
                    None => Token::Invalid("this sign needs parentheses to show what it negates"),
                }
            }
            Token::Mark("<-") if next.is_some_and(starts_value) => Token::Mark("="),
            _ => token,
        };
        chain = if token == Token::Mark("=") { 0 } else { chain };
        chain += usize::from(matches!(token, Token::Infix(_)));
        let token = if chain > DEPTH { Token::Invalid("this value nests too deep") } else { token };
        refined.push((start, token, end));
    }
    refined
}

fn starts_value(token: &Token) -> bool {
    use Token::*;
    matches!(token, Number(_) | String(_) | Boolean(_) | Mark("{" | "<<" | "("))
}

fn starts_operand(token: &Token) -> bool {
    matches!(token, Token::Number(0..) | Token::Name(_) | Token::Mark("("))
}

/// Whether `-e` may be read as `0 - e` here.
fn begins_sum(before: &[Spanned]) -> bool {
    match before.last() {
        Some((_, Token::Infix(infix), _)) => *infix <= Infix::Plus,
        Some((_, Token::Mark(mark), _)) => matches!(*mark, "=" | "{" | "<<" | "(" | "," | "|->"),
        _ => false,
    }
}

fn ends_value(before: &[Spanned]) -> bool {
    use Token::*;
    match before {
        // The name of a module.
        [.., (_, Mark("["), _), _, (_, Mark("]"), _)] | [] => false,
        [.., (_, last, _)] => {
            matches!(
                last,
                Number(_) | String(_) | Name(_) | Boolean(_) | Mark("}" | ">>" | ")" | "]")
            )
        }
    }
}
