//! Untrusted. PlusCal into TLA+, with the names and the structure of the standard translator.
//!
//! The tree passes through `macros`, `labels` and `names`. Then `steps` cuts each body at its labels,
//! `action` writes each step, and `module` the rest. `place` puts the result between the markers.

mod action;
pub(crate) mod expr;
mod fairness;
mod labels;
pub(crate) mod lexer;
mod macros;
mod module;
mod names;
mod options;
mod place;
mod scanner;
mod steps;
pub(crate) mod tree;

use lalrpop_util::lalrpop_mod;

use self::options::Options;
pub(crate) use self::place::Translated;
use self::tree::Name;
use super::syntax::syntax_error;
use crate::language::source::{SourceId, Sources, Span};
use crate::report::Diagnostic;

lalrpop_mod!(
    #[allow(clippy::all, clippy::pedantic)]
    grammar,
    "/pluscal.rs"
);

type Outcome<T> = Result<T, Diagnostic>;

/// Whether a module has an algorithm, and a place for its translation.
pub(crate) fn has_translation(text: &str) -> bool {
    opening(text).is_some() && place::has_marker(text)
}

/// Translates the first algorithm of a module.
pub(crate) fn translate(sources: &Sources, source: SourceId) -> Outcome<Translated> {
    let text = &sources.get(source).text;
    let (start, is_fair) = opening(text).ok_or_else(|| {
        let message = format!("{} has no PlusCal algorithm", sources.get(source).name);
        Diagnostic::error("tlacert::pluscal::absent", message)
            .help("an algorithm starts with `--algorithm` or `--fair algorithm`, in a comment")
    })?;
    let options = Options::read(source, text, is_fair)?;
    let tokens = lexer::tokens(source, text, start)?;
    let end = tokens.last().map_or(start as u32, |last| last.2);
    let parsed = grammar::AlgorithmParser::new().parse(source, tokens.into_iter().map(Ok));
    let mut algorithm = parsed.map_err(|error| {
        let error = syntax_error("tlacert::pluscal::syntax", source, text, error);
        let help = "look for a missing `;` before it, or a mix of `begin` and braces";
        Diagnostic { help: error.help.or(Some(help.into())), ..error }
    })?;
    macros::expand(&mut algorithm)?;
    labels::complete(&mut algorithm, &options)?;
    let remarks = names::distinguish(&mut algorithm)?;
    let translation = remarks.concat() + &module::write(&algorithm, &options, sources)?;
    Translated::new(text, Span { source, start: start as u32, end }, translation)
}

/// The offset after `--algorithm` or `--fair algorithm`, and whether it is the latter.
fn opening(text: &str) -> Option<(usize, bool)> {
    let (module, mut found) = (text.find("MODULE").unwrap_or(0), None);
    for (at, _) in text.match_indices("--") {
        let after = text[at + 2..].strip_prefix('-').unwrap_or(&text[at + 2..]);
        let fair = after.strip_prefix("fair").map(str::trim_start);
        let rest = fair.unwrap_or(after).strip_prefix("algorithm");
        if let Some(rest) = rest.filter(|rest| rest.starts_with(char::is_whitespace)) {
            let opening = Some((text.len() - rest.len(), fair.is_some()));
            // What stands before the module may be prose, so it counts only if nothing else does.
            if at > module {
                return opening;
            }
            found = found.or(opening);
        }
    }
    found
}

fn too_large(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error("tlacert::limit::pluscal", format!("the algorithm {what}"))
        .label(span, "here")
        .help("move parts of it into procedures, or into operators of the module")
}

fn unknown(what: &str, name: &Name) -> Diagnostic {
    Diagnostic::error("tlacert::pluscal::name", format!("there is no {what} `{}`", name.text))
        .label(name.span, "used here")
}

fn redeclared(name: &Name, first: Span) -> Diagnostic {
    Diagnostic::error("tlacert::pluscal::name", format!("`{}` is declared twice", name.text))
        .label(name.span, "again here")
        .label(first, "first here")
        .help("rename one of them")
}

fn wrong_arity(name: &Name, parameters: usize, arguments: usize) -> Diagnostic {
    let message = format!("`{}` has {parameters} parameters, and is given {arguments}", name.text);
    Diagnostic::error("tlacert::pluscal::arity", message)
        .label(name.span, "in this call")
        .help("give one argument for each parameter")
}
