//! Trusted. The syntax of TLC's configuration files.

pub mod lexer;
mod parts;
mod values;

use std::collections::BTreeSet;
use std::sync::Arc;

use lalrpop_util::{ParseError, lalrpop_mod};

use self::lexer::{Keyword, Token};
pub use self::parts::{SETTINGS, inside, openings, split_settings};
pub use self::values::Infix;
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
    pub is_setting: bool,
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
    Tuple(Vec<Literal>),
    Record(Vec<(Arc<str>, Literal)>),
    Infix(Infix, Box<[Literal; 2]>),
}

impl Literal {
    /// Equal for literals of one value. Absent if that takes more than sorting.
    pub(crate) fn canonical(&self) -> Option<Self> {
        Some(match self {
            Self::Set(elements) => {
                let elements: Option<BTreeSet<_>> = elements.iter().map(Self::canonical).collect();
                Self::Set(Vec::from_iter(elements?))
            }
            Self::Tuple(items) => {
                Self::Tuple(Option::from_iter(items.iter().map(Self::canonical))?)
            }
            Self::Record(_) | Self::Infix(..) => return None,
            atom => atom.clone(),
        })
    }
}

/// A setting takes the place of the entry that it replaces, since order decides that of model values.
fn with_settings(mut entries: Vec<Entry>, settings: Vec<Entry>) -> Vec<Entry> {
    for mut setting in settings {
        if let Entry::Constant(assignment) = &mut setting {
            assignment.is_setting = true;
        }
        let is_replaced = |entry: &Entry| match (entry, &setting) {
            (Entry::CheckDeadlock(..), Entry::CheckDeadlock(..)) => true,
            (Entry::Constant(old), Entry::Constant(new)) => {
                let module = |it: &Assignment| it.module.as_ref().map(|name| name.text.clone());
                old.name.text == new.name.text && module(old) == module(new)
            }
            _ => false,
        };
        // One that is new comes first, so that the others can be written in terms of it.
        let place = entries.iter().position(is_replaced).unwrap_or(0);
        entries.retain(|entry| !is_replaced(entry));
        entries.insert(place, setting);
    }
    entries
}

pub fn parse(source: SourceId, text: &str) -> Result<Vec<Entry>, Diagnostic> {
    let refusal = |(start, _, end): (u32, Token, u32)| {
        undecodable(&text[start as usize..end as usize], Span { source, start, end })
    };
    lexer::tokens(text).find_map(refusal).map_or(Ok(()), Err)?;
    let parsed =
        grammar::EntriesParser::new().parse(source, text, values::refine(lexer::tokens(text)));
    parsed.map(|(entries, settings)| with_settings(entries, settings)).map_err(|error| {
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
                 `CONSTANT N = 3`; for a value that needs more than sets, tuples, records and \
                 arithmetic, write `N <- Definition`",
            )
    })
}

fn expectation(expected: &[String]) -> String {
    let describe = |terminal: &String| match terminal.trim_matches('"') {
        "CONSTANT" | "CHECK_DEADLOCK" | SETTINGS => "a keyword".to_owned(),
        keyword if keyword.starts_with("a keyword") => "a keyword".to_owned(),
        infix if infix.starts_with("infix") => "an operator".to_owned(),
        mark if mark.len() <= 3 => format!("`{mark}`"),
        kind => kind.to_owned(),
    };
    let mut kinds: Vec<_> = expected.iter().map(describe).collect();
    kinds.dedup();
    if kinds.is_empty() { "here".to_owned() } else { format!("expected {}", kinds.join(", ")) }
}
