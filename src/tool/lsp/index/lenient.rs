//! Untrusted. Reads what it can of a half-typed module, for the editor. It reports nothing.

use language::limits;
use language::source::SourceId;
use language::syntax::layout::{self, Spanned};
use language::syntax::token::{Lexeme, StepLevel, StepName, Token};
use language::syntax::{self, Parsed, lexer};

/// Like [`syntax::parse`], as if each module and each level of a proof had its end.
pub(crate) fn parse(source: SourceId, text: &str, from: usize) -> Parsed<'_> {
    syntax::parse_tokens(source, with_qed_steps(tokens(text, from)))
}

/// The tokens of the first module after `from`, each between its offsets, after the layout pass.
pub(crate) fn tokens(text: &str, from: usize) -> Vec<(u32, Token<'_>, u32)> {
    if text.len() > limits::SOURCE_BYTES {
        return Vec::new();
    }
    let (source, ignored) = (SourceId(0), &mut Vec::new());
    let mut lexemes = lexer::tokens(source, text, from, ignored);
    let count = |token| lexemes.iter().filter(|lexeme| lexeme.token == token).count();
    let unended = count(Token::BeginModule) - count(Token::EndModule);
    let end = text.len() as u32;
    lexemes.extend(vec![Lexeme { token: Token::EndModule, start: end, end, column: 1 }; unended]);
    layout::lay_out(source, text, &lexemes, ignored).unwrap_or_default()
}

fn with_qed_steps(tokens: Vec<Spanned>) -> Vec<Spanned> {
    let unnamed = StepName { level: StepLevel::Same, label: "", dotted: false };
    let (mut completed, mut has_qed) = (Vec::with_capacity(tokens.len()), Vec::new());
    for (start, token, end) in tokens {
        match token {
            Token::BeginProof => has_qed.push(false),
            Token::Qed => has_qed.last_mut().into_iter().for_each(|level| *level = true),
            Token::EndProof if has_qed.pop() == Some(false) => {
                let step = [Token::BeginStep((0, unnamed)), Token::Qed];
                completed.extend(step.map(|token| (start, token, start)));
            }
            _ => {}
        }
        completed.push((start, token, end));
    }
    completed
}
