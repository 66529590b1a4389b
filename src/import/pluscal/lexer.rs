//! Untrusted. The tokens of an algorithm. Where an expression must follow, it is one token.

use super::expr::Expr;
use super::scanner::{Lexeme, Scanner};
use language::Diagnostic;
use language::source::{SourceId, Span, undecodable};

const MOST_WORDS: usize = 200_000;

/// These end an expression.
const KEYWORDS: [&str; 26] = [
    "assert",
    "await",
    "begin",
    "call",
    "define",
    "do",
    "either",
    "else",
    "elsif",
    "end",
    "fair",
    "goto",
    "if",
    "macro",
    "or",
    "print",
    "procedure",
    "process",
    "return",
    "skip",
    "then",
    "variables",
    "while",
    "with",
    ":=",
    "||",
];
const MARKS: [&str; 11] = ["(", ")", "{", "}", ",", ";", ":", "=", "\\in", "+", "-"];

#[derive(Clone, Debug)]
pub enum Token {
    Fixed(&'static str),
    Name(String),
    Expr(Expr),
    Subscript(Expr),
    Stray,
}

type Tokens = Vec<(u32, Token, u32)>;

/// From the algorithm's name, which follows `from`, to its end.
pub(super) fn tokens(source: SourceId, text: &str, from: usize) -> Result<Tokens, Diagnostic> {
    let lexemes: Vec<_> = Scanner::new(text, from).take(MOST_WORDS).collect();
    let refusal =
        |it: &Lexeme| undecodable(&it.word.text, Span { source, start: it.start, end: it.end });
    let braces = lexemes.get(1).is_some_and(|second| second.word.text == "{");
    let mut lexer =
        Lexer { source, lexemes: &lexemes, tokens: Vec::new(), braces, arguments: false };
    let mut depth = 0;
    while let Some((lexeme, rest)) = lexer.lexemes.split_first() {
        lexer.lexemes = rest;
        let token = match fixed(&lexeme.word.text) {
            Some(keyword) => Token::Fixed(keyword),
            None if lexer.before(1) == "end" && lexeme.word.text == "algorithm" => {
                Token::Fixed("algorithm")
            }
            None if lexeme.word.is_name() => Token::Name(lexeme.word.text.clone()),
            None => Token::Stray,
        };
        lexer.tokens.push((lexeme.start, token, lexeme.end));
        depth += lexeme.word.nesting();
        if lexer.before(1) == "algorithm" || (braces && depth == 0 && lexer.before(1) == "}") {
            let mut read = lexemes[..lexemes.len() - rest.len()].iter();
            return read.find_map(refusal).map_or(Ok(lexer.tokens), Err);
        }
        lexer.expression_if_due()?;
    }
    if lexemes.len() == MOST_WORDS {
        return Err(super::too_large(
            lexer.span(&lexemes[0]),
            "has over 200,000 words and symbols",
        ));
    }
    Ok(lexer.tokens)
}

fn fixed(word: &str) -> Option<&'static str> {
    let spelling = match word {
        "variable" => "variables",
        "when" => "await",
        "≔" => ":=",
        "‖" => "||",
        "∈" => "\\in",
        other => other,
    };
    KEYWORDS.into_iter().chain(MARKS).find(|&known| known == spelling)
}

struct Lexer<'l> {
    source: SourceId,
    lexemes: &'l [Lexeme],
    tokens: Tokens,
    /// Whether this is the C syntax.
    braces: bool,
    /// Whether a comma would separate the arguments of a call.
    arguments: bool,
}

impl Lexer<'_> {
    /// The token so many back: its spelling, or `name`.
    fn before(&self, distance: usize) -> &'static str {
        match self.tokens.iter().nth_back(distance - 1) {
            Some((_, Token::Fixed(text), _)) => text,
            Some((_, Token::Name(_), _)) => "name",
            _ => "",
        }
    }

    fn span(&self, lexeme: &Lexeme) -> Span {
        Span { source: self.source, start: lexeme.start, end: lexeme.end }
    }

    fn expression_if_due(&mut self) -> Result<(), Diagnostic> {
        let next = self.lexemes.first().map_or("", |lexeme| &lexeme.word.text);
        match (self.before(3), self.before(2), self.before(1)) {
            ("macro" | "procedure", "name", "(") | (_, "end", _) => {}
            (_, "name", "(") => {
                self.arguments = true;
                self.expression(Token::Expr)?;
            }
            (.., ")") => self.arguments = false,
            (.., ",") if self.arguments => self.expression(Token::Expr)?,
            (.., "name") if matches!(next, "[" | ".") => self.expression(Token::Subscript)?,
            (.., ":=" | "=" | "\\in" | "await" | "print" | "assert") => {
                self.expression(Token::Expr)?
            }
            (_, "if" | "while", "(") if self.braces => self.expression(Token::Expr)?,
            (.., "if" | "elsif" | "while") if !self.braces => self.expression(Token::Expr)?,
            (_, "define", "{") => self.definitions()?,
            (.., "define") if !self.braces => self.definitions()?,
            _ => {}
        }
        Ok(())
    }

    fn expression(&mut self, token: fn(Expr) -> Token) -> Result<(), Diagnostic> {
        let mut open_quantifiers = 0;
        let expr = self.read(|word| {
            match word {
                "\\A" | "\\E" | "∀" | "∃" | "LAMBDA" => open_quantifiers += 1,
                ":" if open_quantifiers > 0 => open_quantifiers -= 1,
                _ => {}
            }
            word == "," && open_quantifiers == 0
        })?;
        if !expr.1.words.is_empty() {
            self.tokens.push((expr.0, token(expr.1), expr.2));
        }
        Ok(())
    }

    fn definitions(&mut self) -> Result<(), Diagnostic> {
        let (start, expr, end) = self.read(|_| false)?;
        self.tokens.push((start, Token::Expr(expr), end));
        Ok(())
    }

    /// Up to a keyword, a semicolon, a bracket that it did not open, or a word outside all
    /// brackets that `ends` it.
    fn read(&mut self, mut ends: impl FnMut(&str) -> bool) -> Result<(u32, Expr, u32), Diagnostic> {
        let (all, mut open, mut length) = (self.lexemes, Vec::new(), 0);
        for lexeme in all {
            let word = &lexeme.word;
            let follows_dot = length > 0 && all[length - 1].word.text == ".";
            let is_keyword = fixed(&word.text).is_some_and(|found| KEYWORDS.contains(&found));
            let is_end = open.is_empty()
                && (word.nesting() < 0 || (is_keyword && !follows_dot) || ends(&word.text));
            if is_end || word.text == ";" {
                break;
            }
            match word.nesting() {
                1 => open.push(lexeme),
                -1 => drop(open.pop()),
                _ if word.text == "\"" => return Err(self.unclosed(lexeme, "string")),
                _ => {}
            }
            length += 1;
        }
        if let Some(bracket) = open.pop() {
            return Err(self.unclosed(bracket, "bracket"));
        }
        let (taken, rest) = all.split_at(length);
        self.lexemes = rest;
        let here = self.tokens.last().map_or(0, |token| token.2);
        let start = taken.first().map_or(here, |first| first.start);
        let expr = Expr::new(taken.iter().map(|lexeme| lexeme.word.clone()).collect());
        Ok((start, expr, taken.last().map_or(here, |last| last.end)))
    }

    fn unclosed(&self, lexeme: &Lexeme, what: &str) -> Diagnostic {
        Diagnostic::error("tlacert::pluscal::syntax", format!("this {what} is not closed"))
            .label(self.span(lexeme), "opened here")
            .help("close it before the end of the statement")
    }
}
