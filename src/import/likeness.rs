//! Untrusted. Whether two texts say the same.

use language::config;
use language::source::{Source, SourceId};
use language::syntax::token::Token;
use language::syntax::{each_module, layout};

/// Whether two modules differ only in comments, spacing and the spelling of symbols.
pub fn same_module(first: &Source, second: &Source) -> bool {
    tokens(&first.text).is_some_and(|own| Some(own) == tokens(&second.text))
}

/// Whether two configurations differ only in comments and spacing.
pub fn same_config(first: &Source, second: &Source) -> bool {
    let bare = |text| config::lexer::tokens(text).map(|(_, token, _)| token);
    bare(&first.text).eq(bare(&second.text))
}

/// The tokens of a file after the layout pass, unless the layout has an error.
fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut errors) = (Vec::new(), Vec::new());
    for lexemes in each_module(text) {
        let laid_out = layout::lay_out(SourceId(0), text, &lexemes, &mut errors).ok()?;
        tokens.extend(laid_out.into_iter().map(|(_, token, _)| token));
    }
    errors.is_empty().then_some(tokens)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "---- MODULE M ----\nA == /\\ 1 \\in Nat\n     /\\ <<2>> # {}\n====\n";

    fn is_same(text: &str) -> bool {
        same_module(&Source::new("M.tla", None, CLEAN), &Source::new("M.tla", None, text))
    }

    #[test]
    fn only_a_change_of_meaning_changes_the_tokens() {
        for text in [
            format!("\u{feff}Prose (* and é.\r\n{}More *)", CLEAN.replace('\n', "\r\n")),
            CLEAN.replace("== /", "==\t/").replace("     /", "\t/"),
            CLEAN.replace("/\\", "∧").replace("\\in Nat", "∈ ℕ").replace("<<2>> #", "⟨2⟩ ≠"),
            CLEAN.replace("Nat\n", "Nat (* a (* nested *)\ncomment *) \\* (* and a line\n"),
        ] {
            assert!(is_same(&text), "{text}");
        }
        for text in [
            CLEAN.replace('2', "3"),
            CLEAN.replace("     /", "      /"),
            format!("{CLEAN}---- MODULE N ---- ===="),
        ] {
            assert!(!is_same(&text), "{text}");
        }
    }
}
