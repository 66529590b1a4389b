//! Trusted. Text to a syntax tree: a lexer, a layout pass, then the grammar in `grammar/tla.lalrpop`.

mod actions;
pub mod layout;
pub mod lexer;
pub mod operator;
mod precedence;
pub mod token;
pub mod tree;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/tla.rs"
);

use super::limits;
use super::source::{SourceId, Span};
use crate::Diagnostic;
use actions::{Actions, ParseError};
use layout::Spanned;
use token::{Lexeme, Token};
use tree::{Expressions, Module};

pub struct Parsed<'s> {
    /// Where there are errors, the units and steps that could be read.
    pub module: Option<Module<'s>>,
    pub expressions: Expressions<'s>,
    pub errors: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

/// Reads the first module after the offset `from`.
pub fn parse(source: SourceId, text: &str, from: usize) -> Parsed<'_> {
    let mut actions = Actions::new(source);
    let module = read(&mut actions, text, from).unwrap_or_else(|error| {
        actions.diagnostics.push(error);
        None
    });
    let mut errors = actions.diagnostics;
    errors.sort_by_key(|error| error.labels.first().map(|(span, _)| span.start));
    errors.truncate(limits::DIAGNOSTICS);
    let warnings = actions.disputes.iter().map(|dispute| dispute.warning(text)).collect();
    Parsed { module, expressions: actions.expressions, errors, warnings }
}

/// What can be read of tokens that are laid out already. It reports nothing.
pub fn parse_tokens(source: SourceId, tokens: Vec<Spanned<'_>>) -> Parsed<'_> {
    let mut actions = Actions::new(source);
    let module = grammar::ModuleParser::new().parse(&mut actions, tokens).ok();
    Parsed { module, expressions: actions.expressions, errors: Vec::new(), warnings: Vec::new() }
}

/// The tokens of each module of a file, with nothing for the text around them.
pub fn each_module(text: &str) -> impl Iterator<Item = Vec<Lexeme<'_>>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let lexemes = lexer::tokens(SourceId(0), text, from, &mut Vec::new());
        from = lexemes.last()?.end as usize;
        Some(lexemes)
    })
}

/// The name of each module that follows a file's first, and the offset to [`parse`] it from.
pub(super) fn later_modules(text: &str) -> impl Iterator<Item = (&str, usize)> {
    each_module(text).skip(1).filter_map(|lexemes| match lexemes[..] {
        [header, Lexeme { token: Token::Identifier(name), .. }, ..] => {
            let line = text[..header.start as usize].trim_end_matches([' ', '\t']).len();
            Some((name, line))
        }
        _ => None,
    })
}

fn read<'s>(
    actions: &mut Actions<'s>,
    text: &'s str,
    from: usize,
) -> Result<Option<Module<'s>>, Diagnostic> {
    if text.len() > limits::SOURCE_BYTES {
        return Err(limits::too_long(actions.span(0, 0)));
    }
    let lexemes = lexer::tokens(actions.source, text, from, &mut actions.diagnostics);
    if actions.diagnostics.len() >= limits::DIAGNOSTICS {
        return Ok(None);
    }
    if lexemes.is_empty() {
        return Err(Diagnostic::error("tlacert::syntax::no_module", "this file has no module")
            .label(actions.span(0, 0), "expected a module")
            .help("a module starts with a line such as `---- MODULE Name ----`"));
    }
    let tokens = layout::lay_out(actions.source, text, &lexemes, &mut actions.diagnostics)?;
    let outcome = grammar::ModuleParser::new().parse(actions, tokens.iter().copied());
    let module = outcome.map_err(|error| actions.recovered.push(error)).ok();
    for error in &actions.recovered {
        actions.diagnostics.extend(describe(error, actions.source, text, &tokens));
    }
    Ok(module)
}

/// Nothing for an error at a token that the lexer has reported.
fn describe(
    error: &ParseError,
    source: SourceId,
    text: &str,
    tokens: &[Spanned],
) -> Option<Diagnostic> {
    let span = |start, end| Span { source, start, end };
    let ((start, token, _), expected) = match error {
        ParseError::UnrecognizedToken { token, expected } => (*token, &expected[..]),
        ParseError::ExtraToken { token } => (*token, &[][..]),
        ParseError::User { .. } => return None,
        _ => {
            let &(start, _, end) = tokens.last()?;
            let error = Diagnostic::error("tlacert::syntax::unfinished", "the module never ends")
                .label(span(start, end), "the text stops after this")
                .help("a module ends with a line of at least four `=`");
            return Some(error);
        }
    };
    // A token from the layout pass has no text, so show the next one that has.
    let mut written = tokens.iter().filter(|(start, _, end)| start < end);
    if token == Token::EndProof && expected.iter().any(|name| name == "\"step\"") {
        let &(start, _, end) = written.rfind(|(_, _, end)| *end <= start)?;
        let error = Diagnostic::error("tlacert::syntax::missing_qed", "a proof has no QED step")
            .label(span(start, end), "the proof stops after this")
            .help("end each level of a proof with a step such as `<1> QED`");
        return Some(error);
    }
    let &(start, found, end) = written.find(|(from, _, _)| *from >= start)?;
    let shown: String = text[start as usize..end as usize].chars().take(24).collect();
    let message = match token {
        _ if found == Token::Invalid => return None,
        Token::BeginDefinition => format!("unexpected definition of `{shown}`"),
        Token::EndList => format!("a bulleted list ends too early, before `{shown}`"),
        _ => format!("unexpected `{shown}`"),
    };
    let error = Diagnostic::error("tlacert::syntax::unexpected", message);
    Some(error.label(span(start, end), "not expected here").help(expectation(expected)))
}

/// Sums up the terminals that the grammar would have taken.
fn expectation(terminals: &[String]) -> String {
    let names: Vec<_> = terminals.iter().map(|name| name.trim_matches('"')).collect();
    if names.contains(&"number") && names.contains(&"IF") {
        return "expected an expression".into();
    }
    if names.contains(&"infix") && names.contains(&"[") {
        return "expected an operator, or the end of the construct; look before this for a \
                missing comma, bracket or keyword"
            .into();
    }
    if names.contains(&"THEOREM") {
        return "expected a declaration, a definition or a theorem".into();
    }
    let show = |name: &&str| match name.starts_with(|first: char| first.is_lowercase()) {
        true => name.to_string(),
        false => format!("`{}`", name.replace("\\\\", "\\")),
    };
    format!("expected {}", names.iter().map(show).collect::<Vec<_>>().join(" or "))
}
