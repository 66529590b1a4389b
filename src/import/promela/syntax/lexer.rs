//! Untrusted. Text to the tokens of the preprocessor.

use std::rc::Rc;

use crate::promela::refusal::{Result, TOKENS, malformed, within};
use language::source::{SourceId, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    Number,
    Character,
    Text,
    /// Also any character that has no meaning, which is harmless where `#if` skips it.
    Mark,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) class: Class,
    pub(super) text: Rc<str>,
    /// For a token out of a macro, the macro's use.
    pub(super) span: Span,
    pub(super) line: u32,
    pub(super) is_spaced: bool,
    pub(super) starts_line: bool,
    /// Whether it is the name of a macro, met inside that macro and so never expanded.
    pub(super) is_inert: bool,
    /// How many calls of an `inline` lie around the text that it was written in.
    pub(super) inlining: usize,
}

impl Token {
    pub(super) fn is(&self, text: &str) -> bool {
        &*self.text == text
    }

    /// Another token in the same place.
    pub(super) fn with(&self, class: Class, text: &str) -> Self {
        Self { class, text: text.into(), ..self.clone() }
    }
}

const LONG_MARKS: [&str; 21] = [
    "<->", "::", "..", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "!!", "??", "&&",
    "||", "##", "[]", "<>", "/\\", "\\/",
];

/// A line that ends in a backslash or inside a comment does not make the next token start one.
pub(super) fn tokens(source: SourceId, text: &str) -> Result<Vec<Token>> {
    let mut tokens: Vec<Token> = Vec::new();
    let (mut at, mut line, mut is_spaced, mut starts_line) = (0, 1, false, true);
    while at < text.len() {
        let rest = &text[at..];
        let span = |length: usize| Span { source, start: at as u32, end: (at + length) as u32 };
        let length = if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || malformed(span(2), "this comment never ends", "close it with `*/`");
            is_spaced = true;
            comment_length(comment).ok_or_else(unclosed)? + 2
        } else if let Some(length) = splices(rest) {
            let last = tokens.last().filter(|_| !is_spaced);
            if last.is_some_and(|last| would_join(last, &rest[length..])) {
                let message = "this backslash joins two lines in the middle of a token";
                return Err(malformed(span(1), message, "break the line between two tokens"));
            }
            length
        } else if let Some(length) = blank(rest) {
            starts_line |= rest.starts_with('\n');
            is_spaced = true;
            length
        } else {
            let (class, length) = token(rest);
            let (text, span) = (rest[..length].into(), span(length));
            let (is_inert, inlining) = (false, 0);
            // After a backslash, C starts a new line only at the next space.
            let line = tokens.last().filter(|_| !is_spaced).map_or(line, |last| last.line);
            tokens.push(Token {
                class,
                text,
                span,
                line,
                is_spaced,
                starts_line,
                is_inert,
                inlining,
            });
            within(tokens.len(), TOKENS, span, "the number of tokens")?;
            (is_spaced, starts_line) = (false, false);
            length
        };
        line += rest[..length].matches('\n').count() as u32;
        at += length;
    }
    Ok(tokens)
}

/// The length of the backslashes at the start that end their lines, if there are any.
fn splices(text: &str) -> Option<usize> {
    fn after(text: &str) -> Option<&str> {
        text.strip_prefix('\\')?.trim_start_matches([' ', '\t']).strip_prefix('\n')
    }
    let rest = std::iter::successors(after(text), |rest| after(rest)).last()?;
    Some(text.len() - rest.len())
}

/// C removes a backslash and its line break before it looks for tokens and comments.
fn would_join(last: &Token, after: &str) -> bool {
    let joined: String = last.text.chars().chain(after.chars().take(2)).collect();
    token(&joined).1 > last.text.len() || joined.starts_with("/*") || joined.starts_with("//")
}

/// Up to the end of the `*/`.
fn comment_length(text: &str) -> Option<usize> {
    let mut ends =
        text.match_indices('*').map(|(at, _)| at + 1 + splices(&text[at + 1..]).unwrap_or(0));
    ends.find(|&at| text[at..].starts_with('/')).map(|at| at + 1)
}

/// The length of the space or the line comment at the start.
fn blank(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        let mut ends = text.match_indices('\n').map(|(at, _)| at);
        let goes_on = |at: usize| text[..at].trim_end_matches([' ', '\t']).ends_with('\\');
        return Some(ends.find(|&at| !goes_on(at)).unwrap_or(text.len()));
    }
    text.chars().next().filter(|first| first.is_whitespace()).map(char::len_utf8)
}

pub(super) fn token(text: &str) -> (Class, usize) {
    let first = text.chars().next().unwrap_or_default();
    let word = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
    // As in C, no comment starts after a quote that is not closed.
    let unclosed = || (Class::Mark, text.find('\n').unwrap_or(text.len()));
    match first {
        '0'..='9' => (Class::Number, word),
        _ if word > 0 => (Class::Word, word),
        '"' => quoted(text, '"').map_or_else(unclosed, |length| (Class::Text, length)),
        '\'' => quoted(text, '\'').map_or_else(unclosed, |length| (Class::Character, length)),
        _ => {
            let long = LONG_MARKS.iter().find(|&mark| text.starts_with(mark));
            (Class::Mark, long.map_or(first.len_utf8(), |mark| mark.len()))
        }
    }
}

fn quoted(text: &str, quote: char) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (_, '\n') => return None,
            (_, '\\') => drop(characters.next()),
            (at, found) if found == quote => return Some(at + 1),
            _ => {}
        }
    }
}

/// The tokens on one line, spaced as they were written.
pub(super) fn spell<'t>(tokens: impl IntoIterator<Item = &'t Token>) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.is_spaced && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(&token.text);
    }
    text
}

/// Splits what follows an opening parenthesis at its commas, and takes the closing one too.
pub(super) fn arguments(
    mut next: impl FnMut() -> Option<Token>,
) -> Option<(Vec<Vec<Token>>, Token)> {
    let (mut arguments, mut argument, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    loop {
        let token = next()?;
        match &*token.text {
            ")" if depth == 0 => {
                if !arguments.is_empty() || !argument.is_empty() {
                    arguments.push(argument);
                }
                return Some((arguments, token));
            }
            "," if depth == 0 => arguments.push(std::mem::take(&mut argument)),
            text => {
                depth = depth + usize::from(text == "(") - usize::from(text == ")");
                argument.push(token);
            }
        }
    }
}

/// Reads the names after an opening parenthesis, up to the closing one.
pub(super) fn parameters(next: impl FnMut() -> Option<Token>) -> Option<Vec<Rc<str>>> {
    let name = |tokens: Vec<Token>| match &tokens[..] {
        [token] if token.class == Class::Word => Some(token.text.clone()),
        _ => None,
    };
    arguments(next)?.0.into_iter().map(name).collect()
}
