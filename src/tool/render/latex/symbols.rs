//! Untrusted. Tokens as TeX mathematics.

use super::text::{Font, escaped};
use crate::pieces::{Class, Piece};
use language::syntax::operator::OPERATORS;

pub(super) fn token(piece: &Piece) -> String {
    let as_text = || format!("\\mbox{{{}}}", escaped(piece.text, Font::Roman));
    match piece.class {
        Class::Name => name(piece.text),
        Class::Keyword => format!("\\tlakeyword{{{}}}", piece.text.to_ascii_lowercase()),
        Class::Statement if piece.text == "--" => "\\tlastatement{-\\kern0pt-}".into(),
        Class::Statement => format!("\\tlastatement{{{}}}", piece.text),
        Class::Number if !piece.text.starts_with('\\') => piece.text.into(),
        Class::Step => {
            let (level, label) = piece.text[1..].split_once('>').unwrap_or_default();
            format!("\\tlastep{{{level}}}{{{}}}", label.replace('_', "\\_"))
        }
        Class::Symbol => symbol(piece.text).unwrap_or_else(as_text),
        _ => as_text(),
    }
}

/// A name has only letters, digits and underscores, or is one character such as `ℕ`.
pub(super) fn name(text: &str) -> String {
    let special = text.chars().next().and_then(character);
    special.unwrap_or_else(|| format!("\\tlaname{{{}}}", text.replace('_', "\\_")))
}

/// By its canonical spelling.
fn symbol(text: &str) -> Option<String> {
    let tex = match text {
        "(" | ")" | "[" | "]" | "," | ";" | ":" | "." | "!" | "@" => text,
        "=" | "<" | ">" | "+" | "-" | "*" | "/" | ":=" | "::=" | "::" | ":>" | "<:" => text,
        "{" => "\\{",
        "}" => "\\}",
        "_" => "\\_",
        "<<" => "\\langle",
        ">>" => "\\rangle",
        "]_" => "]\\_",
        ">>_" => "\\rangle\\_",
        "WF_" => "\\mathrm{WF}\\_",
        "SF_" => "\\mathrm{SF}\\_",
        "==" => "\\tladefines",
        "->" => "\\rightarrow",
        "<-" => "\\leftarrow",
        "|->" => "\\mapsto",
        "\\A" => "\\forall",
        "\\E" => "\\exists",
        "\\AA" => "\\rlap{$\\forall$}\\kern0.6pt\\forall",
        "\\EE" => "\\rlap{$\\exists$}\\kern0.6pt\\exists",
        "-." => "-.",
        "~" => "\\lnot",
        "[]" => "\\Box",
        "<>" => "\\Diamond",
        "'" => "{}'",
        "^+" => "{}^{+}",
        "^*" => "{}^{*}",
        "^#" => "{}^{\\#}",
        "=>" => "\\Rightarrow",
        "<=>" => "\\equiv",
        "~>" => "\\leadsto",
        "-+->" => "\\stackrel{+}{\\rightarrow}",
        "/\\" => "\\land",
        "\\/" => "\\lor",
        "#" => "\\neq",
        "<=" => "\\leq",
        ">=" => "\\geq",
        "|-" => "\\vdash",
        "|=" => "\\models",
        "-|" => "\\dashv",
        "=|" => "\\mathrel{=\\!\\!|}",
        "\\" => "\\setminus",
        ".." => "\\mathbin{.\\,.}",
        "..." => "\\ldots",
        "|" => "\\mid",
        "||" => "\\parallel",
        "\\X" => "\\times",
        "\\o" => "\\circ",
        "(+)" => "\\oplus",
        "(-)" => "\\ominus",
        "(.)" => "\\odot",
        "(/)" => "\\oslash",
        "(\\X)" => "\\otimes",
        _ if !OPERATORS.iter().any(|op| op.name() == text) => return None,
        // TLA+ took the names of its other symbols from TeX.
        _ if text.starts_with('\\') => text,
        _ => return Some(format!("\\mathbin{{\\mbox{{{}}}}}", escaped(text, Font::Roman))),
    };
    Some(tex.into())
}

const SMALL_GREEK: &str = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu \
    xi o pi rho varsigma sigma tau upsilon varphi chi psi omega";
const CAPITAL_GREEK: &str = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma Sigma T \
    Upsilon Phi X Psi Omega";

/// A mathematical character beyond ASCII.
pub(super) fn character(c: char) -> Option<String> {
    let greek = |names: &str, first: char| {
        let name = names.split(' ').nth(c as usize - first as usize)?;
        Some(if name.len() == 1 { format!("\\mathrm{{{name}}}") } else { format!("\\{name}") })
    };
    let tex = match c {
        _ if c.is_ascii() => return None,
        'α'..='ω' => return greek(SMALL_GREEK, 'α'),
        'Α'..='Ω' => return greek(CAPITAL_GREEK, 'Α'),
        'ℕ' => "\\mathbb{N}",
        'ℤ' => "\\mathbb{Z}",
        'ℝ' => "\\mathbb{R}",
        '∀' => "\\forall",
        '∃' => "\\exists",
        '≜' => "\\tladefines",
        '⟨' => "\\langle",
        '⟩' => "\\rangle",
        '→' | '⟶' => "\\rightarrow",
        '←' | '⟵' => "\\leftarrow",
        '↔' => "\\leftrightarrow",
        '⇐' => "\\Leftarrow",
        '⇔' => "\\Leftrightarrow",
        '↑' => "\\uparrow",
        '↓' => "\\downarrow",
        '↦' | '⟼' => "\\mapsto",
        '∅' => "\\emptyset",
        '∞' => "\\infty",
        '⊥' => "\\bot",
        '⊤' => "\\top",
        '∑' => "\\Sigma",
        '±' => "\\pm",
        '·' => "\\cdot",
        '•' => "\\bullet",
        '°' => "{}^\\circ",
        '²' => "{}^2",
        '³' => "{}^3",
        'µ' => "\\mu",
        '§' => "\\mathsection",
        '¶' => "\\mathparagraph",
        '†' => "\\dagger",
        '✓' => "\\checkmark",
        '©' => "\\bigcirc\\llap{c\\kern0.28em}",
        _ => {
            let spelling = c.to_string();
            return symbol(OPERATORS.iter().find(|op| op.spellings.contains(&&*spelling))?.name());
        }
    };
    Some(tex.into())
}
