//! Untrusted. PlusCal into TLA+, with the names and the structure of the standard translator.
//!
//! The tree passes through `macros`, `labels` and `names`. Then `steps` cuts each body at its labels,
//! `action` writes each step, and `module` the rest. `place` puts the result between the markers.

mod action;
mod checksum;
mod earlier;
pub mod expr;
mod fairness;
mod labels;
pub mod lexer;
mod macros;
mod module;
mod names;
mod opening;
mod options;
mod place;
mod scanner;
mod steps;
pub mod tree;

use lalrpop_util::lalrpop_mod;

use self::opening::Opening;
use self::options::Options;
pub use self::place::Translated;
use self::tree::Name;
use super::syntax::syntax_error;
use language::Diagnostic;
use language::source::{SourceId, Sources, Span};

lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/pluscal.rs"
);

type Outcome<T> = Result<T, Diagnostic>;

/// Whether a module has an algorithm, so that it should have its translation too.
pub fn has_algorithm(text: &str) -> bool {
    let is_marked = place::has_marker(text);
    Opening::all(text).any(|opening| opening.has_body || is_marked)
}

/// Why a verdict on these sources is not about the algorithm that one of them shows.
pub fn staleness(sources: &Sources) -> Outcome<Option<Diagnostic>> {
    let all = sources.iter().zip((0..).map(SourceId));
    all.filter(|(source, _)| has_algorithm(&source.text))
        .find_map(|(_, id)| translate(sources, id).map(|it| it.staleness()).transpose())
        .transpose()
}

/// Translates the algorithm of a module.
pub fn translate(sources: &Sources, source: SourceId) -> Outcome<Translated> {
    let text = &sources.get(source).text;
    let Opening { start, is_fair, .. } = Opening::find(source, text)?.ok_or_else(|| {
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
    let body = module::write(&algorithm, &options, sources)?;
    let translation = [earlier::MARK, &remarks.concat(), &body].concat();
    let mut translated =
        Translated::new(text, Span { source, start: start as u32, end }, translation)?;
    translated.lost_option =
        translated.present().and_then(|old| earlier::lost_option(old, &algorithm, &options));
    Ok(translated)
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
