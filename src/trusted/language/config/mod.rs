//! Trusted. The syntax of TLC's configuration files.

pub mod lexer;

use std::collections::BTreeSet;
use std::sync::Arc;

use lalrpop_util::{ParseError, lalrpop_mod};

use self::lexer::{Keyword, Token};
use super::source::{SourceId, Span, undecodable};
use crate::Diagnostic;

lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/config.rs"
);

#[derive(Debug)]
pub enum Entry {
    Constant(Assignment),
    Named(Keyword, Name),
    CheckDeadlock(bool, Span),
}

#[derive(Debug)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: Name,
    /// The module in which to look for the name, if not the root.
    pub module: Option<Name>,
    pub replacement: Replacement,
    pub span: Span,
}

#[derive(Debug)]
pub enum Replacement {
    /// `Op(arguments) = value`, usually without arguments.
    Value(Vec<Literal>, Literal),
    /// `Op <- Name`
    Name(Name),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Literal {
    Boolean(bool),
    Integer(i64),
    String(String),
    ModelValue(Arc<str>),
    Set(Vec<Literal>),
}

impl Literal {
    /// Equal for literals of one value.
    pub(crate) fn canonical(&self) -> Self {
        let Self::Set(elements) = self else { return self.clone() };
        Self::Set(Vec::from_iter(BTreeSet::from_iter(elements.iter().map(Self::canonical))))
    }
}

pub fn parse(source: SourceId, text: &str) -> Result<Vec<Entry>, Diagnostic> {
    let refusal = |(start, _, end): (u32, Token, u32)| {
        undecodable(&text[start as usize..end as usize], Span { source, start, end })
    };
    lexer::tokens(text).find_map(refusal).map_or(Ok(()), Err)?;
    let parsed = grammar::EntriesParser::new().parse(source, text, lexer::tokens(text));
    parsed.map_err(|error| {
        let (start, end, message, expected) = match error {
            ParseError::UnrecognizedToken { token: (start, Token::Invalid(why), end), .. } => {
                (start, end, why.to_owned(), Vec::new())
            }
            ParseError::UnrecognizedToken { token: (start, _, end), expected } => {
                let found = &text[start as usize..end as usize];
                (start, end, format!("the configuration cannot have `{found}` here"), expected)
            }
            ParseError::UnrecognizedEof { location, expected } => {
                (location, location, "the configuration ends too soon".to_owned(), expected)
            }
            other => (0, 0, format!("the configuration cannot be read: {other:?}"), Vec::new()),
        };
        Diagnostic::error("tlacert::config::syntax", message)
            .label(Span { source, start, end }, expectation(&expected))
            .help(
                "a configuration has sections such as `SPECIFICATION Spec`, `INVARIANT Safe` and \
                 `CONSTANT N = 3`; for a value that needs an expression, write `N <- Definition`",
            )
    })
}

fn expectation(expected: &[String]) -> String {
    let describe = |terminal: &String| match terminal.trim_matches('"') {
        "CONSTANT" | "CHECK_DEADLOCK" => "a keyword".to_owned(),
        keyword if keyword.starts_with("a keyword") => "a keyword".to_owned(),
        mark if mark.len() <= 2 => format!("`{mark}`"),
        kind => kind.to_owned(),
    };
    let mut kinds: Vec<_> = expected.iter().map(describe).collect();
    kinds.dedup();
    if kinds.is_empty() { "here".to_owned() } else { format!("expected {}", kinds.join(", ")) }
}
