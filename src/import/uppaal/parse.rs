//! Untrusted. Parses each kind of text that a model holds.

use lalrpop_util::lalrpop_mod;

use super::lexer::{Lexeme, Passage, Token, mark_sums};
use super::tree::{Binder, Declaration, Expr, Goal, Parameter, Text};
use super::{Outcome, syntax, unsupported};
use crate::syntax::syntax_error;
use language::Diagnostic;

lalrpop_mod!(
    #[allow(clippy::all, unreachable_pub)]
    grammar,
    "/uppaal.rs"
);

pub(super) struct Synchronisation {
    pub(super) channel: Expr,
    pub(super) sends: bool,
}

pub(super) enum Query {
    /// `A[]`
    Invariantly(Expr),
    /// `E<>`
    Possibly(Expr),
    /// `A<>`
    Eventually(Expr),
    /// `E[]`
    PotentiallyAlways(Expr),
    LeadsTo(Expr, Expr),
}

/// Parses passages of one source, whose text this is.
#[derive(Clone, Copy)]
pub(super) struct Parser<'t>(pub(super) &'t str);

impl Parser<'_> {
    fn parse(self, goal: Goal, passage: &Passage, mut tokens: Vec<Lexeme>) -> Outcome<Text> {
        mark_sums(&mut tokens);
        let start = passage.whole().start;
        let tokens = [(start, Token::Start(goal), start)].into_iter().chain(tokens).map(Ok);
        grammar::TextParser::new().parse(passage.source, tokens).map_err(|error| {
            let error = syntax_error("tlacert::uppaal::syntax", passage.source, self.0, error);
            Diagnostic { help: error.help.or(Some(super::SYNTAX_HELP.into())), ..error }
        })
    }

    pub(super) fn declarations(self, passage: &Passage) -> Outcome<Vec<Declaration>> {
        match self.parse(Goal::Declarations, passage, passage.tokens()?)? {
            Text::Declarations(list) => Ok(list),
            _ => unreachable!("the goal decides the kind of text"),
        }
    }

    pub(super) fn parameters(self, passage: &Passage) -> Outcome<Vec<Parameter>> {
        match self.parse(Goal::Parameters, passage, passage.tokens()?)? {
            Text::Parameters(list) => Ok(list),
            _ => unreachable!("the goal decides the kind of text"),
        }
    }

    pub(super) fn binders(self, passage: &Passage) -> Outcome<Vec<Binder>> {
        match self.parse(Goal::Binders, passage, passage.tokens()?)? {
            Text::Binders(list) => Ok(list),
            _ => unreachable!("the goal decides the kind of text"),
        }
    }

    pub(super) fn expressions(self, passage: &Passage) -> Outcome<Vec<Expr>> {
        self.list(passage, passage.tokens()?)
    }

    fn list(self, passage: &Passage, tokens: Vec<Lexeme>) -> Outcome<Vec<Expr>> {
        match self.parse(Goal::Expressions, passage, tokens)? {
            Text::Expressions(list) => Ok(list),
            _ => unreachable!("the goal decides the kind of text"),
        }
    }

    fn one(self, passage: &Passage, tokens: &[Lexeme]) -> Outcome<Expr> {
        let [only] = <[Expr; 1]>::try_from(self.list(passage, tokens.to_vec())?)
            .map_err(|_| syntax(passage.whole(), "this needs exactly one expression"))?;
        Ok(only)
    }

    pub(super) fn synchronisation(self, passage: &Passage) -> Outcome<Option<Synchronisation>> {
        match &passage.tokens()?[..] {
            [] => Ok(None),
            [channel @ .., (_, Token::Fixed(mark @ ("!" | "?")), _)] => Ok(Some(Synchronisation {
                channel: self.one(passage, channel)?,
                sends: *mark == "!",
            })),
            _ => Err(syntax(passage.whole(), "a synchronisation must end in `!` or `?`")),
        }
    }

    pub(super) fn query(self, passage: &Passage) -> Outcome<Query> {
        let compact: String = passage.uncommented()?.split_whitespace().collect();
        let starts = |words: &[&str]| words.iter().any(|word| compact.starts_with(word));
        let kind: Option<fn(Expr) -> Query> = match compact.get(..3) {
            Some("A[]") => Some(Query::Invariantly),
            Some("E<>") => Some(Query::Possibly),
            Some("A<>") => Some(Query::Eventually),
            Some("E[]") => Some(Query::PotentiallyAlways),
            _ => None,
        };
        if kind.is_some() || compact.contains("-->") {
            let tokens = passage.tokens()?;
            let arrow = tokens.iter().position(|lexeme| lexeme.1 == Token::LeadsTo);
            match (kind, arrow) {
                (Some(kind), _) => {
                    return Ok(kind(self.one(passage, tokens.get(3..).unwrap_or(&[]))?));
                }
                (None, Some(arrow)) => {
                    let cause = self.one(passage, &tokens[..arrow])?;
                    return Ok(Query::LeadsTo(cause, self.one(passage, &tokens[arrow + 1..])?));
                }
                (None, None) => {}
            }
        }
        let what = if starts(&["Pr[", "Pr(", "E[", "simulate"]) {
            "a statistical query"
        } else if starts(&["sup", "inf", "bounds"]) {
            "a query for a bound"
        } else if starts(&["control", "strategy", "minE", "maxE", "saveStrategy"]) {
            "a query about a strategy"
        } else if starts(&["sat:"]) {
            "a query about a sequence chart"
        } else {
            "this kind of query"
        };
        Err(unsupported(
            passage.whole(),
            what,
            "the queries are `A[]`, `E<>`, `A<>`, `E[]` and `-->`",
        ))
    }
}
