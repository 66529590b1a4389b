//! Untrusted. Cuts an algorithm into words, up to the end of the comment that holds it.

use std::ops::Range;

use super::expr::Word;
use language::syntax::each_module;

/// Joins a macro's parameter to the macro's number, in one name that no TLA+ text can have.
pub(super) const JOINT: char = '\0';

/// The symbols that must not be read as shorter ones. Any other may fall apart, since the spacing
/// of an expression is kept.
const SYMBOLS: [&str; 13] =
    ["::=", "|->", "...", "::", ":=", ":>", "||", "<<", ">>", "..", "/\\", "\\/", "=="];

pub(super) struct Lexeme {
    pub(super) word: Word,
    pub(super) start: u32,
    pub(super) end: u32,
}

pub(super) struct Scanner<'t> {
    text: &'t str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str, offset: usize) -> Self {
        let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
        let mut scanner = Self { text, offset: line_start, line: 0, column: 0 };
        scanner.advance(offset - line_start);
        scanner
    }

    fn advance(&mut self, length: usize) {
        for character in self.text[self.offset..][..length].chars() {
            (self.line, self.column) = match character {
                '\n' => (self.line + 1, 0),
                '\t' => (self.line, (self.column / 8 + 1) * 8),
                _ => (self.line, self.column + 1),
            };
        }
        self.offset += length;
    }
}

impl Iterator for Scanner<'_> {
    type Item = Lexeme;

    fn next(&mut self) -> Option<Lexeme> {
        loop {
            let rest = &self.text[self.offset..];
            let blank = match rest.as_bytes() {
                [] | [b'*', b')', ..] => return None,
                [b'\\', b'*', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'(', b'*', ..] => comment_end(rest, 2).unwrap_or(rest.len()),
                _ => rest.len() - rest.trim_start().len(),
            };
            if blank > 0 {
                self.advance(blank);
                continue;
            }
            let (start, text) = (self.offset as u32, rest[..word_length(rest)].to_owned());
            let word = Word { text, line: self.line, column: self.column, implicit: false };
            self.advance(word.text.len());
            return Some(Lexeme { word, start, end: self.offset as u32 });
        }
    }
}

/// Where each word of a text lies.
pub(super) fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    Scanner::new(text, 0).map(|lexeme| lexeme.start as usize..lexeme.end as usize)
}

/// The offset after the `*)` that closes the comment which is open at `from`.
pub(super) fn comment_end(text: &str, from: usize) -> Option<usize> {
    let (mut depth, mut at) = (1, from);
    while depth > 0 {
        let pair = text.as_bytes().get(at..at + 2)?;
        let change = i32::from(pair == b"(*") - i32::from(pair == b"*)");
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    Some(at)
}

fn word_length(text: &str) -> usize {
    let run = |from: usize, belongs: fn(&u8) -> bool| {
        from + text.bytes().skip(from).take_while(belongs).count()
    };
    match text.as_bytes() {
        [b'"', ..] => string_length(text).unwrap_or(1),
        [b'\\', b'a'..=b'z' | b'A'..=b'Z', ..] => {
            first_token_length(&text[..run(1, u8::is_ascii_alphanumeric)])
        }
        [first, ..] if first.is_ascii_alphanumeric() || *first == b'_' => {
            run(0, |byte| byte.is_ascii_alphanumeric() || [b'_', JOINT as u8].contains(byte))
        }
        _ => match SYMBOLS.iter().find(|symbol| text.starts_with(**symbol)) {
            Some(symbol) => symbol.len(),
            None => text.chars().next().map_or(0, char::len_utf8),
        },
    }
}

/// As TLA+ reads it: `\in` is one token, and `\x` is a set difference and a name.
fn first_token_length(text: &str) -> usize {
    const HEADER: &str = "---- MODULE ";
    let module = format!("{HEADER}{text}");
    let end = each_module(&module).flatten().nth(1).map(|token| token.end as usize);
    end.map_or(text.len(), |end| end - HEADER.len())
}

fn string_length(text: &str) -> Option<usize> {
    let mut at = 1;
    loop {
        match text.as_bytes().get(at)? {
            b'"' => return Some(at + 1),
            b'\n' => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}
