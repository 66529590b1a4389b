//! Untrusted. A source cut into tokens, comments and prose, for showing it. A PlusCal algorithm is cut
//! into tokens too, although it stands in a comment.

use std::ops::Range;

use language::syntax::each_module;
use language::syntax::token::{Lexeme, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Name,
    Keyword,
    /// A keyword of PlusCal.
    Statement,
    Number,
    String,
    Step,
    /// An operator or a mark of punctuation.
    Symbol,
    /// `---- MODULE`
    Header,
    Rule,
    /// `====`
    Footer,
    /// With its delimiters. The parts before and after an algorithm each lack one.
    Comment,
    /// The text around the modules of a file.
    Prose,
}

#[derive(Clone, Debug)]
pub(super) struct Piece<'s> {
    pub(super) range: Range<usize>,
    pub(super) class: Class,
    /// For a symbol with several spellings, the canonical one.
    pub(super) text: &'s str,
}

const STATEMENTS: &str = "algorithm assert await begin call define do either else elsif end fair \
    goto if macro or print procedure process return skip then variable variables when while with";

/// In order. Only white space lies between them.
pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut cutter = Cutter { text, pieces: Vec::new(), has_algorithm: false };
    let mut offset = 0;
    for lexemes in each_module(text) {
        for (index, lexeme) in lexemes.iter().enumerate() {
            let gap = offset..lexeme.start as usize;
            if index == 0 {
                cutter.push(gap, Class::Prose)
            } else {
                cutter.comments(gap)
            }
            offset = lexeme.end as usize;
            cutter.token(lexeme.start as usize..offset, lexeme.token);
        }
    }
    cutter.push(offset..text.len(), Class::Prose);
    cutter.pieces
}

struct Cutter<'s> {
    text: &'s str,
    pieces: Vec<Piece<'s>>,
    /// A module has one at most.
    has_algorithm: bool,
}

impl Cutter<'_> {
    fn push(&mut self, range: Range<usize>, class: Class) {
        let text = &self.text[range.clone()];
        if !text.trim().is_empty() {
            self.pieces.push(Piece { range, class, text });
        }
    }

    fn token(&mut self, range: Range<usize>, token: Token) {
        let written = &self.text[range.clone()];
        let symbol = |text| (Class::Symbol, text);
        let (class, text) = match token {
            Token::Identifier("TRUE" | "FALSE" | "BOOLEAN" | "STRING") => (Class::Keyword, written),
            Token::Identifier(_) => (Class::Name, written),
            Token::Number(_) | Token::Decimal(_) => (Class::Number, written),
            Token::String(_) => (Class::String, written),
            Token::Step(_) => (Class::Step, written),
            Token::BeginModule => (Class::Header, written),
            Token::Separator => (Class::Rule, written),
            Token::EndModule => (Class::Footer, written),
            Token::WeakFair | Token::StrongFair => symbol(written),
            _ if written.starts_with(|c: char| c.is_ascii_uppercase()) => (Class::Keyword, written),
            Token::Prefix(op) | Token::Infix(op) | Token::Postfix(op) => symbol(op.name()),
            Token::LeftAngle => symbol("<<"),
            Token::RightAngle => symbol(">>"),
            Token::RightAngleSub => symbol(">>_"),
            Token::DoubleColon => symbol("::"),
            Token::Defines => symbol("=="),
            Token::Arrow => symbol("->"),
            Token::MapsTo => symbol("|->"),
            Token::Gets => symbol("<-"),
            Token::Forall => symbol("\\A"),
            Token::Exists => symbol("\\E"),
            Token::TemporalForall => symbol("\\AA"),
            Token::TemporalExists => symbol("\\EE"),
            _ => symbol(written),
        };
        self.pieces.push(Piece { range, class, text });
    }

    /// Cuts what lies between two tokens.
    fn comments(&mut self, Range { mut start, end }: Range<usize>) {
        loop {
            let rest = self.text[start..end].trim_start();
            start = end - rest.len();
            if rest.is_empty() {
                return;
            }
            let is_block = rest.starts_with("(*");
            let length =
                if is_block { block_length(rest) } else { rest.find('\n').unwrap_or(rest.len()) };
            if !(is_block && self.algorithm(start..start + length).is_some()) {
                self.push(start..start + length, Class::Comment);
            }
            start += length;
        }
    }

    /// Cuts a comment, if it holds a whole algorithm.
    fn algorithm(&mut self, comment: Range<usize>) -> Option<()> {
        const HEADER: &str = "---- MODULE ";
        if self.has_algorithm {
            return None;
        }
        let text = &self.text[comment.clone()];
        let dashes = ["--algorithm", "--fair"].iter().filter_map(|word| text.find(word)).min()?;
        let module = format!("{HEADER}{}", &text[dashes..]);
        let lexemes = each_module(&module).next()?;
        let lexemes = &lexemes[1..=last_of_algorithm(&lexemes)?];
        self.has_algorithm = true;

        let mut offset = comment.start + dashes;
        self.push(comment.start..offset, Class::Comment);
        let original = |at: u32| comment.start + dashes + at as usize - HEADER.len();
        for (index, lexeme) in lexemes.iter().enumerate() {
            self.comments(offset..original(lexeme.start));
            offset = original(lexeme.end);
            let range = original(lexeme.start)..offset;
            if index == 0 || is_statement(lexemes, index) {
                self.push(range, Class::Statement)
            } else {
                self.token(range, lexeme.token)
            }
        }
        self.push(offset..comment.end, Class::Comment);
        Some(())
    }
}

/// Of the nesting comment that starts `text`.
fn block_length(text: &str) -> usize {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 {
        match &text.as_bytes()[length..] {
            [b'(', b'*', ..] => (depth, length) = (depth + 1, length + 2),
            [b'*', b')', ..] => (depth, length) = (depth - 1, length + 2),
            [_, ..] => length += 1,
            [] => break,
        }
    }
    length
}

/// The index of the closing brace, or of the `algorithm` of `end algorithm`.
fn last_of_algorithm(lexemes: &[Lexeme]) -> Option<usize> {
    let is =
        |index: usize, word| lexemes.get(index).is_some_and(|l| l.token == Token::Identifier(word));
    let body = 2 + (2..4).find(|&index| is(index, "algorithm"))?;
    if lexemes.get(body)?.token != Token::LeftBrace {
        return (body..lexemes.len()).find(|&index| is(index - 1, "end") && is(index, "algorithm"));
    }
    let mut depth = 0;
    (body..lexemes.len()).find(|&index| {
        depth += i32::from(lexemes[index].token == Token::LeftBrace);
        depth -= i32::from(lexemes[index].token == Token::RightBrace);
        depth == 0
    })
}

/// A field may be spelt like a keyword.
fn is_statement(lexemes: &[Lexeme], index: usize) -> bool {
    let Token::Identifier(word) = lexemes[index].token else { return false };
    let is_field = lexemes[index - 1].token == Token::Dot
        || lexemes.get(index + 1).is_some_and(|next| next.token == Token::MapsTo);
    !is_field && STATEMENTS.split(' ').any(|statement| statement == word)
}
