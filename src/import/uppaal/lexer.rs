//! Untrusted. The tokens of the texts inside a model. Refuses the keywords of what is unsupported.

use std::rc::Rc;

use super::tree::{Binary, Comparison, Goal, Qualifier};
use super::{Outcome, syntax, too_large, unsupported};
use language::source::{SourceId, Span, undecodable};

const MOST_TOKENS: usize = 100_000;

const FIXED: [&str; 32] = [
    "bool", "chan", "clock", "deadlock", "do", "else", "for", "if", "int", "return", "scalar",
    "struct", "system", "typedef", "void", "while", "(", ")", "[", "]", "{", "}", ",", ";", ":",
    ".", "?", "!", "=", "&", "+", "-",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Start(Goal),
    Fixed(&'static str),
    Name(Rc<str>),
    Number(i64),
    Boolean(bool),
    Qualifier(Qualifier),
    Quantifier(Binary),
    Binary(Binary),
    Assign(Binary),
    Step(Binary),
    LeadsTo,
}

pub(super) type Lexeme = (u32, Token, u32);

/// A text, and where each of its bytes stands in a source that may spell it otherwise.
#[derive(Clone)]
pub(super) struct Passage {
    pub(super) source: SourceId,
    pub(super) text: String,
    /// One more than there are bytes.
    pub(super) offsets: Vec<u32>,
}

impl Passage {
    pub(super) fn plain(source: SourceId, start: usize, text: &str) -> Self {
        let offsets = (start as u32..).take(text.len() + 1).collect();
        Self { source, text: text.into(), offsets }
    }

    pub(super) fn span(&self, start: usize, end: usize) -> Span {
        Span { source: self.source, start: self.offsets[start], end: self.offsets[end] }
    }

    pub(super) fn whole(&self) -> Span {
        self.span(0, self.text.len())
    }

    /// The text with a space for each byte of a comment, but for the ends of lines.
    pub(super) fn uncommented(&self) -> Outcome<String> {
        let mut plain = String::new();
        while let Some(slash) = self.text[plain.len()..].find('/') {
            plain += &self.text[plain.len()..][..slash];
            let (at, rest) = (plain.len(), &self.text[plain.len()..]);
            let length = match rest.as_bytes() {
                [_, b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [_, b'*', ..] => {
                    4 + rest[2..].find("*/").ok_or_else(|| {
                        syntax(self.span(at, at + 2), "this comment is not closed")
                    })?
                }
                _ => {
                    plain.push('/');
                    continue;
                }
            };
            plain.extend(rest[..length].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
        plain += &self.text[plain.len()..];
        Ok(plain)
    }

    pub(super) fn tokens(&self) -> Outcome<Vec<Lexeme>> {
        let text = self.uncommented()?;
        let (mut tokens, mut rest): (Vec<Lexeme>, _) = (Vec::new(), text.trim_start());
        let mut in_system_line = false;
        while let Some(first) = rest.chars().next() {
            let start = text.len() - rest.len();
            let word = rest.len() - rest.trim_start_matches(is_word).len();
            let symbol = || (1..=3).rev().find(|&n| rest.get(..n).and_then(token).is_some());
            let length = if word > 0 { word } else { symbol().unwrap_or(first.len_utf8()) };
            let (spelling, after) = rest.split_at(length);
            let span = self.span(start, start + length);
            undecodable(spelling, span).map_or(Ok(()), Err)?;
            let previous = tokens.last().map(|lexeme| &lexeme.1);
            let refused = match (spelling, previous) {
                ("<", _) if in_system_line => Some(("a priority among processes", PRIORITY)),
                ("priority", Some(Token::Fixed("chan"))) => {
                    Some(("a priority among channels", PRIORITY))
                }
                (".", Some(Token::Number(_))) => refusal("double"),
                _ => refusal(spelling),
            };
            if let Some((what, why)) = refused {
                return Err(unsupported(span, what, why));
            }
            let found =
                token(spelling).ok_or_else(|| syntax(span, "this is not a token of UPPAAL"))?;
            tokens.push((span.start, found, span.end));
            if tokens.len() > MOST_TOKENS {
                return Err(too_large(span, "has a text of over 100,000 tokens"));
            }
            // What may follow the system line guides the search or draws charts.
            if in_system_line && spelling == ";" {
                break;
            }
            in_system_line |= spelling == "system";
            rest = after.trim_start();
        }
        Ok(tokens)
    }
}

const PRIORITY: &str =
    "a transition would depend on the absence of others, which is not translated";

fn refusal(spelling: &str) -> Option<(&'static str, &'static str)> {
    Some(match spelling {
        "'" => (
            "a stopwatch, or any rate of a clock,",
            "integer time is exact only if all clocks run at rate 1",
        ),
        "double" | "hybrid" => {
            ("a real-valued variable or number", "only statistical checking gives it a meaning")
        }
        "string" | "import" | "\"" => {
            ("a string or an external function", "a certificate cannot hold foreign code")
        }
        "dynamic" | "spawn" => {
            ("a dynamic process", "only statistical checking gives it a meaning")
        }
        "break" | "continue" | "switch" => {
            ("this statement", "use `if`, `return` or the loop's condition")
        }
        "before_update" | "after_update" => ("an update hook", "call its function in each update"),
        _ => return None,
    })
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn token(spelling: &str) -> Option<Token> {
    Some(match spelling {
        _ if FIXED.contains(&spelling) => Token::Fixed(FIXED.into_iter().find(|&f| f == spelling)?),
        ":=" => Token::Fixed("="),
        "not" => Token::Fixed("!"),
        "-->" => Token::LeadsTo,
        "++" => Token::Step(Binary::Add),
        "--" => Token::Step(Binary::Subtract),
        "true" | "false" => Token::Boolean(spelling == "true"),
        "const" => Token::Qualifier(Qualifier::Const),
        "meta" => Token::Qualifier(Qualifier::Meta),
        "urgent" => Token::Qualifier(Qualifier::Urgent),
        "broadcast" => Token::Qualifier(Qualifier::Broadcast),
        "forall" => Token::Quantifier(Binary::And),
        "exists" => Token::Quantifier(Binary::Or),
        "+=" | "-=" | "*=" | "/=" | "%=" | "&=" | "|=" | "^=" | "<<=" | ">>=" => {
            Token::Assign(binary(spelling.trim_end_matches('='))?)
        }
        _ if binary(spelling).is_some() => Token::Binary(binary(spelling)?),
        _ if spelling.starts_with(|c: char| c.is_ascii_digit()) => {
            Token::Number(spelling.parse().ok().filter(|&number| number <= 1 << 31)?)
        }
        _ if spelling.chars().all(is_word) => Token::Name(spelling.into()),
        _ => return None,
    })
}

/// `sum` is a quantifier only before a binder, since models also use it as a name.
pub(super) fn mark_sums(tokens: &mut [Lexeme]) {
    for index in 0..tokens.len() {
        if let [
            (_, Token::Name(name), _),
            (_, Token::Fixed("("), _),
            _,
            (_, Token::Fixed(":"), _),
            ..,
        ] = &tokens[index..]
            && &**name == "sum"
        {
            tokens[index].1 = Token::Quantifier(Binary::Add);
        }
    }
}

fn binary(spelling: &str) -> Option<Binary> {
    Some(match spelling {
        "*" => Binary::Multiply,
        "/" => Binary::Divide,
        "%" => Binary::Remainder,
        "+" => Binary::Add,
        "-" => Binary::Subtract,
        "<<" => Binary::ShiftLeft,
        ">>" => Binary::ShiftRight,
        "<?" => Binary::Minimum,
        ">?" => Binary::Maximum,
        "<" => Binary::Compare(Comparison::Less),
        "<=" => Binary::Compare(Comparison::AtMost),
        "==" => Binary::Compare(Comparison::Equal),
        "!=" => Binary::Compare(Comparison::Unequal),
        ">=" => Binary::Compare(Comparison::AtLeast),
        ">" => Binary::Compare(Comparison::Greater),
        "&" => Binary::BitAnd,
        "^" => Binary::BitXor,
        "|" => Binary::BitOr,
        "&&" | "and" => Binary::And,
        "||" | "or" => Binary::Or,
        "xor" => Binary::Xor,
        "imply" => Binary::Imply,
        _ => return None,
    })
}
