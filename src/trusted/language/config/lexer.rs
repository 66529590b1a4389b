//! Trusted. The tokens of a configuration, whose comments are those of TLA+.

use super::Infix;
use super::parts::SETTINGS;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'t> {
    Constant,
    CheckDeadlock,
    Settings,
    Single(Keyword),
    Plural(Keyword),
    Boolean(bool),
    Name(&'t str),
    Operator(&'t str),
    /// An operator inside a value. The lexer leaves that to `values::refine`.
    Infix(Infix),
    Number(i64),
    String(String),
    Mark(&'t str),
    /// What is wrong with it.
    Invalid(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE")]
pub enum Keyword {
    Init,
    Next,
    Specification,
    Symmetry,
    View,
    Alias,
    Invariant,
    Property,
    Constraint,
    ActionConstraint,
    Postcondition,
    #[strum(to_string = "_POSSIBLE")]
    Possible,
}

/// How deep the brackets of a configuration may nest.
const DEEPEST: usize = 64;

/// Each token between its offsets.
pub fn tokens(text: &str) -> impl Iterator<Item = (u32, Token<'_>, u32)> {
    let (mut start, mut depth) = (0, 0_usize);
    std::iter::from_fn(move || {
        loop {
            start = text.len() - text[start..].trim_start().len();
            let (token, length) = next(&text[start..])?;
            start += length;
            let token = match token {
                None => continue,
                Some(token) => token,
            };
            depth += usize::from(matches!(token, Token::Mark("{" | "<<" | "[" | "(")));
            let closes = matches!(token, Token::Mark("}" | ">>" | "]" | ")"));
            depth = depth.saturating_sub(closes.into());
            let is_too_deep =
                depth > DEEPEST && matches!(token, Token::Mark("{" | "<<" | "[" | "("));
            let token = if is_too_deep { Token::Invalid("brackets nest too deep") } else { token };
            return Some(((start - length) as u32, token, start as u32));
        }
    })
}

/// The token at the start of `text`, or none for a comment, and its length.
fn next(text: &str) -> Option<(Option<Token<'_>>, usize)> {
    let run = |from: usize, belongs: fn(char) -> bool| {
        text[from..].find(|next| !belongs(next)).map_or(text.len(), |length| from + length)
    };
    let is_letter = |next: char| next.is_ascii_alphanumeric() || next == '_';
    let (token, length) = match text.as_bytes() {
        [] => return None,
        [b'\\', b'*', ..] => return Some((None, run(0, |next| next != '\n'))),
        [b'(', b'*', ..] => match comment_length(text.as_bytes()) {
            Some(length) => return Some((None, length)),
            None => (Token::Invalid("this comment is not closed"), text.len()),
        },
        [b'"', ..] => string(text),
        [b'<', b'-' | b'<', ..] | [b'>', b'>', ..] => (Token::Mark(&text[..2]), 2),
        [b'|', b'-', b'>', ..] => (Token::Mark("|->"), 3),
        [b'=', b'<', b'<', ..] => (Token::Mark("="), 1),
        [b'(', b'+' | b'-' | b'.' | b'/', b')', ..] => (Token::Operator(&text[..3]), 3),
        [b'=', b'<' | b'>' | b'|', ..] | [b'!', b'!', ..] => (Token::Operator(&text[..2]), 2),
        [b'=' | b'!' | b',' | b'(' | b')' | b'[' | b']' | b'{' | b'}', ..] => {
            (Token::Mark(&text[..1]), 1)
        }
        [b'-', b'0'..=b'9', ..] | [b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(1, is_letter);
            (word(&text[..length]), length)
        }
        [b'\\', b'a'..=b'z' | b'A'..=b'Z', ..] => {
            let length = run(1, is_letter);
            (Token::Operator(&text[..length]), length)
        }
        _ if text.starts_with('←') => (Token::Mark("<-"), '←'.len_utf8()),
        _ => {
            let first = text.chars().next()?.len_utf8();
            let symbols = &text[..run(first, |next| "#$%&*+-./:<=>?@^|~".contains(next))];
            let length = symbols.find("<-").unwrap_or(symbols.len());
            (Token::Operator(&text[..length]), length)
        }
    };
    Some((Some(token), length))
}

fn comment_length(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match text.get(at..at + 2)? {
            b"(*" => (depth + 1, at + 2),
            b"*)" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

fn string(text: &str) -> (Token<'_>, usize) {
    let mut content = String::new();
    let mut characters = text.char_indices().skip(1).take_while(|&(_, next)| next != '\n');
    while let Some((at, character)) = characters.next() {
        match character {
            '"' => return (Token::String(content), at + 1),
            '\\' => match characters.next().map_or('\\', |(_, escaped)| escaped) {
                'n' => content.push('\n'),
                't' => content.push('\t'),
                'r' => content.push('\r'),
                'f' => content.push('\x0c'),
                escaped @ ('"' | '\\') => content.push(escaped),
                other => content.extend(['\\', other]),
            },
            _ => content.push(character),
        }
    }
    (Token::Invalid("this string is not closed"), 1)
}

fn word(word: &str) -> Token<'_> {
    use Keyword::*;
    match word {
        "CONSTANT" | "CONSTANTS" => Token::Constant,
        "CHECK_DEADLOCK" => Token::CheckDeadlock,
        SETTINGS => Token::Settings,
        "INIT" => Token::Single(Init),
        "NEXT" => Token::Single(Next),
        "SPECIFICATION" => Token::Single(Specification),
        "SYMMETRY" => Token::Single(Symmetry),
        "VIEW" => Token::Single(View),
        "ALIAS" => Token::Single(Alias),
        "INVARIANT" | "INVARIANTS" => Token::Plural(Invariant),
        "PROPERTY" | "PROPERTIES" => Token::Plural(Property),
        "CONSTRAINT" | "CONSTRAINTS" => Token::Plural(Constraint),
        "ACTION_CONSTRAINT" | "ACTION_CONSTRAINTS" => Token::Plural(ActionConstraint),
        "POSTCONDITION" | "POSTCONDITIONS" => Token::Plural(Postcondition),
        "_POSSIBLE" => Token::Plural(Possible),
        "_PERIODIC" | "_RL_REWARD" => {
            Token::Invalid("TLC's experimental keywords are not supported")
        }
        "TRUE" | "FALSE" => Token::Boolean(word == "TRUE"),
        _ if word.starts_with('-') || word.bytes().all(|byte| byte.is_ascii_digit()) => {
            word.parse().map_or(Token::Invalid("this is not an integer of 64 bits"), Token::Number)
        }
        _ => Token::Name(word),
    }
}
