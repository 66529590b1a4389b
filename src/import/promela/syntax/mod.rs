//! Untrusted. Promela text to its syntax tree: the preprocessor, `inline`, layout, then the grammar.

mod condition;
mod inline;
pub mod layout;
mod lexer;
mod preprocess;
pub mod tree;

use lalrpop_util::{ParseError, lalrpop_mod};

use self::layout::Terminal;
use self::lexer::{Class, Token};
use self::tree::{Name, Site, Unit};
use super::refusal::{Result, malformed};
use language::Diagnostic;
use language::source::{SourceId, Sources, Span, undecodable};

lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/promela.rs"
);

pub(super) fn parse(sources: &mut Sources, root: SourceId) -> Result<Vec<Unit>> {
    let tokens = inline::expand(preprocess::preprocess(sources, root)?)?;
    // Nothing compares the strings of `printf`, so they may be in any encoding.
    let mut read = tokens.iter().filter(|token| token.class != Class::Text);
    read.find_map(|token| undecodable(&token.text, token.span)).map_or(Ok(()), Err)?;
    let tokens = Tokens(layout::terminals(&tokens)?);
    let located =
        tokens.0.iter().enumerate().map(|(at, &(terminal, _))| Ok((at, terminal, at + 1)));
    grammar::ProgramParser::new().parse(&tokens, located).map_err(|error| tokens.explain(error))
}

/// What the grammar's locations refer to.
pub struct Tokens<'t>(Vec<(Terminal<'t>, &'t Token)>);

impl Tokens<'_> {
    fn name(&self, at: usize) -> Name {
        let (_, token) = self.0[at];
        Name { text: token.text.clone(), span: token.span, inlining: token.inlining }
    }

    fn span(&self, start: usize, end: usize) -> Span {
        tree::joined(self.0[start].1.span, self.0[end - 1].1.span)
    }

    fn site(&self, start: usize, end: usize) -> Site {
        let text = lexer::spell(self.0[start..end].iter().map(|&(_, token)| token)).into();
        Site { span: self.span(start, end), line: self.0[start].1.line, text }
    }

    fn explain(&self, error: ParseError<usize, Terminal, Diagnostic>) -> Diagnostic {
        let (at, expected) = match error {
            ParseError::User { error } => return error,
            ParseError::UnrecognizedToken { token: (at, ..), expected } => (at, expected),
            ParseError::UnrecognizedEof { expected, .. } => (self.0.len(), expected),
            ParseError::ExtraToken { token: (at, ..) }
            | ParseError::InvalidToken { location: at } => (at, Vec::new()),
        };
        let message = match self.0.get(at) {
            None => "the text ends too soon".to_owned(),
            Some((Terminal::Fixed(";"), _)) => "the statement cannot end here".to_owned(),
            Some((_, token)) => format!("`{}` cannot be here", token.text),
        };
        let describe = |terminal: &String| match terminal.trim_matches('"') {
            kind if kind.contains(' ') => kind.to_owned(),
            text => format!("`{text}`"),
        };
        let expected: Vec<_> = expected.iter().map(describe).collect();
        let has = |terminal: &str| expected.iter().any(|kind| kind == terminal);
        let help = match () {
            () if has("`goto`") => "expected a statement".to_owned(),
            () if has("`typedef`") => "expected a declaration, a process or `ltl`".to_owned(),
            () if has("`timeout`") => "expected an expression".to_owned(),
            () => format!("expected {}", expected.join(", ")),
        };
        malformed(self.0[at.min(self.0.len() - 1)].1.span, message, &help)
    }
}
