//! Trusted. Text to tokens, from a module's first line to its last.

use std::sync::LazyLock;

use super::operator::{Fixity, OPERATORS, Op};
use super::token::{Lexeme, StepLevel, StepName, Token};
use crate::source::{SourceId, Span, undecodable};
use crate::{Diagnostic, limits};

/// The tokens of the first module after the offset `from`, or nothing if there is none.
pub fn tokens<'s>(
    source: SourceId,
    text: &'s str,
    from: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Lexeme<'s>> {
    let Some(start) = first_header(&text[from..]) else { return Vec::new() };
    let mut lexer = Lexer { source, text, offset: from, column: 0, diagnostics };
    lexer.advance(start);
    let mut lexemes = Vec::new();
    let mut open_modules = 0;
    while lexer.skip_blanks() && lexer.diagnostics.len() < limits::DIAGNOSTICS {
        let (start, column) = (lexer.offset as u32, lexer.column + 1);
        let reported = lexer.diagnostics.len();
        let (token, length) = lexer.token();
        let span = Span { source, start, end: start + length as u32 };
        if let Some(refusal) = undecodable(&lexer.rest()[..length], span) {
            lexer.diagnostics.truncate(reported);
            lexer.diagnostics.push(refusal);
        }
        lexer.advance(length);
        lexemes.push(Lexeme { token, start, end: lexer.offset as u32, column });
        match token {
            Token::BeginModule => open_modules += 1,
            Token::EndModule if open_modules == 1 => break,
            Token::EndModule => open_modules -= 1,
            _ => {}
        }
    }
    lexemes
}

fn first_header(text: &str) -> Option<usize> {
    text.match_indices("MODULE").find_map(|(keyword, _)| {
        let start = text[..keyword].trim_end().trim_end_matches('-').len();
        header(&text[start..]).map(|_| start)
    })
}

/// The length of the `---- MODULE` that starts `text`.
fn header(text: &str) -> Option<usize> {
    let after = text.strip_prefix("----")?.trim_start_matches('-').trim_start();
    (&after[..run(after, is_word)] == "MODULE").then(|| text.len() - after.len() + "MODULE".len())
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn digits(text: &str) -> usize {
    run(text, |byte| byte.is_ascii_digit())
}

/// How many bytes at the start of `text` pass the test.
fn run(text: &str, test: impl Fn(u8) -> bool) -> usize {
    text.bytes().take_while(|&byte| test(byte)).count()
}

struct Lexer<'s, 'd> {
    source: SourceId,
    text: &'s str,
    offset: usize,
    column: u32,
    diagnostics: &'d mut Vec<Diagnostic>,
}

impl<'s> Lexer<'s, '_> {
    fn rest(&self) -> &'s str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        for character in self.rest()[..length].chars() {
            self.column = match character {
                '\n' => 0,
                '\t' => (self.column / 8 + 1) * 8,
                _ => self.column + 1,
            };
        }
        self.offset += length;
    }

    fn report(&mut self, code: &'static str, message: &str, length: usize, help: &str) {
        let (start, end) = (self.offset as u32, (self.offset + length) as u32);
        let span = Span { source: self.source, start, end };
        self.diagnostics.push(Diagnostic::error(code, message).label(span, "here").help(help));
    }

    /// Skips spaces and comments, and tells whether any text is left.
    fn skip_blanks(&mut self) -> bool {
        loop {
            let rest = self.rest();
            let length = match rest.as_bytes() {
                [] => return false,
                [b'\\', b'*', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'(', b'*', ..] => self.block_comment(),
                _ => rest.len() - rest.trim_start().len(),
            };
            if length == 0 {
                return true;
            }
            self.advance(length);
        }
    }

    fn block_comment(&mut self) -> usize {
        let bytes = self.rest().as_bytes();
        let (mut depth, mut length) = (1, 2);
        while depth > 0 {
            match &bytes[length..] {
                [b'(', b'*', ..] => (depth, length) = (depth + 1, length + 2),
                [b'*', b')', ..] => (depth, length) = (depth - 1, length + 2),
                [_, ..] => length += 1,
                [] => {
                    let help = "close it with `*)`; comments nest, so each `(*` needs its own";
                    self.report("tlacert::syntax::comment", "this comment never ends", 2, help);
                    break;
                }
            }
        }
        length
    }

    /// The next token, and its length.
    fn token(&mut self) -> (Token<'s>, usize) {
        let rest = self.rest();
        let special = match rest.as_bytes() {
            [b'"', ..] => Some(self.string()),
            [b'-', b'-', b'-', b'-', ..] => Some(match header(rest) {
                Some(length) => (Token::BeginModule, length),
                None => (Token::Separator, run(rest, |byte| byte == b'-')),
            }),
            [b'=', b'=', b'=', b'=', ..] => Some((Token::EndModule, run(rest, |b| b == b'='))),
            // `I!!!(a, b)` applies the operator `!!` of an instance.
            [b'!', b'!', b'!', ..] => Some((Token::Bang, 1)),
            [b'W', b'F', b'_', ..] => Some((Token::WeakFair, 3)),
            [b'S', b'F', b'_', ..] => Some((Token::StrongFair, 3)),
            [b'<', ..] => step_name(rest),
            [b'\\', ..] => radix_number(rest),
            [b'.', ..] => decimal(rest),
            [first, ..] if is_word(*first) => decimal(rest).or_else(|| word(rest)),
            _ => None,
        };
        special.or_else(|| symbol(rest)).unwrap_or_else(|| {
            let character = rest.chars().next().unwrap_or_default();
            let message = format!("{character:?} is not part of any TLA+ token");
            let help = "remove it, or put it in a comment or a string";
            self.report("tlacert::syntax::character", &message, character.len_utf8(), help);
            (Token::Invalid, character.len_utf8())
        })
    }

    fn string(&mut self) -> (Token<'s>, usize) {
        let rest = self.rest();
        let mut length = 1;

        loop {
            match &rest.as_bytes()[length..] {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\', ..] => length += 2,
                [] | [b'\n', ..] => {
                    let help = "close it with `\"` on the same line";
                    self.report("tlacert::syntax::string", "this string never ends", length, help);
                    return (Token::Invalid, length);
                }
                _ => length += 1,
            }
        }
        (Token::String(&rest[1..length]), length + 1)
    }
}

/// The value of a string token. A backslash that starts no escape stands for itself.
pub(super) fn unescape(written: &str) -> String {
    let mut characters = written.chars().peekable();
    let mut value = String::with_capacity(written.len());
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| character == '\\' && "nrtf\"\\".contains(next));
        value.push(match escaped {
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('f') => '\x0c',
            other => other.unwrap_or(character),
        });
    }
    value
}

fn step_name(text: &str) -> Option<(Token<'_>, usize)> {
    let (level, close) = match text.as_bytes().get(1)? {
        b'*' => (StepLevel::Same, 2),
        b'+' => (StepLevel::Deeper, 2),
        _ => {
            let close = 1 + digits(&text[1..]);
            (StepLevel::Number(text[1..close].parse().ok()?), close)
        }
    };
    // `<<x<1>>` ends a tuple.
    let after = text[close..].strip_prefix('>').filter(|after| !after.starts_with('>'))?;
    let (label, after) = after.split_at(run(after, is_word));
    let dots = run(after, |byte| byte == b'.');
    let name = StepName { level, label, dotted: dots > 0 };
    Some((Token::Step(name), text.len() - after.len() + dots))
}

fn radix_number(text: &str) -> Option<(Token<'_>, usize)> {
    let radix = match text.as_bytes().get(1)?.to_ascii_lowercase() {
        b'b' => 2,
        b'o' => 8,
        b'h' => 16,
        _ => return None,
    };
    let length = 2 + run(&text[2..], |byte| char::from(byte).is_digit(radix));
    (length > 2).then(|| (Token::Number((radix, &text[2..length])), length))
}

fn decimal(text: &str) -> Option<(Token<'_>, usize)> {
    let fraction = text[digits(text)..].strip_prefix('.')?;
    let length = text.len() - fraction.len() + digits(fraction);
    // A field may start with a digit, as in `m.2b`.
    (digits(fraction) > 0 && digits(fraction) == run(fraction, is_word))
        .then(|| (Token::Decimal(&text[..length]), length))
}

fn word(text: &str) -> Option<(Token<'_>, usize)> {
    let word = &text[..run(text, is_word)];
    if !word.bytes().any(|byte| byte.is_ascii_alphabetic()) {
        let length = digits(word);
        return (length > 0).then(|| (Token::Number((10, &word[..length])), length));
    }
    let token = match word {
        "ACTION" => Token::Action,
        "ASSUME" => Token::Assume,
        "ASSUMPTION" => Token::Assumption,
        "AXIOM" => Token::Axiom,
        "BY" => Token::By,
        "CASE" => Token::Case,
        "CHOOSE" => Token::Choose,
        "CONSTANT" | "CONSTANTS" => Token::Constant,
        "DEF" | "DEFS" => Token::Def,
        "DEFINE" => Token::Define,
        "ELSE" => Token::Else,
        "EXCEPT" => Token::Except,
        "EXTENDS" => Token::Extends,
        "HAVE" => Token::Have,
        "HIDE" => Token::Hide,
        "IF" => Token::If,
        "IN" => Token::In,
        "INSTANCE" => Token::Instance,
        "LAMBDA" => Token::Lambda,
        "LET" => Token::Let,
        "LOCAL" => Token::Local,
        "MODULE" => Token::Module,
        "NEW" => Token::New,
        "OBVIOUS" => Token::Obvious,
        "OMITTED" => Token::Omitted,
        "ONLY" => Token::Only,
        "OTHER" => Token::Other,
        "PICK" => Token::Pick,
        "PROOF" => Token::Proof,
        "PROVE" => Token::Prove,
        "QED" => Token::Qed,
        "RECURSIVE" => Token::Recursive,
        "STATE" => Token::State,
        "SUFFICES" => Token::Suffices,
        "TAKE" => Token::Take,
        "TEMPORAL" => Token::Temporal,
        "THEN" => Token::Then,
        "THEOREM" | "LEMMA" | "PROPOSITION" | "COROLLARY" => Token::Theorem,
        "USE" => Token::Use,
        "VARIABLE" | "VARIABLES" => Token::Variable,
        "WITH" => Token::With,
        "WITNESS" => Token::Witness,
        "DOMAIN" | "ENABLED" | "SUBSET" | "UNCHANGED" | "UNION" => return symbol(word),
        _ => Token::Identifier(word),
    };
    Some((token, word.len()))
}

const PUNCTUATION: &[(Token<'static>, &[&str])] = &[
    (Token::LeftParen, &["("]),
    (Token::RightParen, &[")"]),
    (Token::LeftBracket, &["["]),
    (Token::RightBracket, &["]"]),
    (Token::RightBracketSub, &["]_"]),
    (Token::LeftBrace, &["{"]),
    (Token::RightBrace, &["}"]),
    (Token::LeftAngle, &["<<", "⟨", "〈"]),
    (Token::RightAngle, &[">>", "⟩", "〉"]),
    (Token::RightAngleSub, &[">>_", "⟩_", "〉_"]),
    (Token::Comma, &[","]),
    (Token::Colon, &[":"]),
    (Token::DoubleColon, &["::", "∷"]),
    (Token::Dot, &["."]),
    (Token::Bang, &["!"]),
    (Token::At, &["@"]),
    (Token::Underscore, &["_"]),
    (Token::Defines, &["==", "≜"]),
    (Token::Arrow, &["->", "→", "⟶"]),
    (Token::MapsTo, &["|->", "↦", "⟼"]),
    (Token::Gets, &["<-", "←", "⟵"]),
    (Token::Forall, &["\\A", "\\forall", "∀"]),
    (Token::Exists, &["\\E", "\\exists", "∃"]),
    (Token::TemporalForall, &["\\AA", "∀∀"]),
    (Token::TemporalExists, &["\\EE", "∃∃"]),
    (Token::Identifier("Nat"), &["ℕ"]),
    (Token::Identifier("Int"), &["ℤ"]),
    (Token::Identifier("Real"), &["ℝ"]),
];

/// Every symbol under its first byte, the longest first.
static SYMBOLS: LazyLock<Vec<Vec<(&str, Token<'static>)>>> = LazyLock::new(|| {
    let operators = OPERATORS.iter().map(|op| (operator_token(op), op.spellings));
    let mut table = vec![Vec::new(); 256];
    for (token, spellings) in operators.chain(PUNCTUATION.iter().copied()) {
        for &spelling in spellings {
            table[usize::from(spelling.as_bytes()[0])].push((spelling, token));
        }
    }
    for symbols in &mut table {
        symbols.sort_by_key(|(spelling, _)| std::cmp::Reverse(spelling.len()));
    }
    table
});

fn operator_token(op: Op) -> Token<'static> {
    match op.fixity {
        Fixity::Prefix => Token::Prefix(op),
        Fixity::Infix | Fixity::Left => Token::Infix(op),
        Fixity::Postfix => Token::Postfix(op),
    }
}

fn symbol(text: &str) -> Option<(Token<'static>, usize)> {
    let candidates = &SYMBOLS[usize::from(*text.as_bytes().first()?)];
    let (spelling, token) = candidates.iter().find(|(spelling, _)| text.starts_with(spelling))?;
    Some((*token, spelling.len()))
}
