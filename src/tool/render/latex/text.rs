//! Untrusted. Any text as TeX that prints it and does nothing else.
//!
//! Only letters, digits and harmless punctuation pass as they are. The rest is set from the fonts that
//! every TeX has, or else shown as its code point.

use unicode_normalization::UnicodeNormalization;

use super::symbols;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Font {
    Roman,
    /// Each character and each space has the same width.
    Fixed,
    /// Each space counts.
    String,
}

/// A run of this many characters without a space may break across lines.
const LONGEST_WORD: usize = 30;

/// Characters to a line of the document.
const LINE_CHARACTERS: usize = 200;

pub(super) fn escaped(text: &str, font: Font) -> String {
    let (mut tex, mut previous, mut word) = (String::new(), ' ', 0);
    let indent = text.len() - text.trim_start_matches(' ').len();
    for (index, c) in text.nfc().enumerate() {
        word = if c == ' ' { 0 } else { word + 1 };
        if word > 0 && word % LONGEST_WORD == 0 {
            tex += "\\allowbreak{}";
        }
        if index % LINE_CHARACTERS == LINE_CHARACTERS - 1 {
            tex += "%\n{}";
        }
        match c {
            ' ' if font == Font::Roman && index < indent => tex += "\\enspace{}",
            ' ' if font != Font::Roman && previous == ' ' => tex += "\\ ",
            // The fonts would join these to the character before.
            '-' | '\'' | '`' if "-'`!?".contains(previous) => tex += &format!("\\kern0pt{c}"),
            _ if c.is_ascii_alphanumeric() || " !'()*+,-./:;=?@[]`".contains(c) => tex.push(c),
            '#' | '$' | '%' | '&' => tex += &format!("{{\\char{}}}", u32::from(c)),
            _ if c.is_ascii_graphic() => tex += &format!("\\tlachar{{{}}}", u32::from(c)),
            _ => tex += &beyond_ascii(c).unwrap_or_else(|| code_point(c)),
        }
        previous = c;
    }
    tex
}

fn code_point(c: char) -> String {
    format!("\\tlaunicode{{{:04X}}}", u32::from(c))
}

fn beyond_ascii(c: char) -> Option<String> {
    let text = match c {
        '\u{a0}' => "~",
        '‘' => "`",
        '’' => "'",
        '“' => "\\textrm{``}",
        '”' => "\\textrm{''}",
        '–' => "\\textrm{--}",
        '—' => "\\textrm{---}",
        '‐' | '‑' | '−' | '─' => "-",
        '│' => "\\tlachar{124}",
        '┌' | '┐' | '└' | '┘' | '├' | '┤' | '┬' | '┴' | '┼' => "+",
        'ß' => "\\ss",
        'æ' => "\\ae",
        'Æ' => "\\AE",
        'œ' => "\\oe",
        'Œ' => "\\OE",
        'ø' => "\\o",
        'Ø' => "\\O",
        'ł' => "\\textrm{\\l}",
        'Ł' => "\\textrm{\\L}",
        'ı' => "\\i",
        _ => return symbols::character(c).map(|tex| format!("${tex}$")).or_else(|| accented(c)),
    };
    Some(format!("{{{text}}}"))
}

fn accented(c: char) -> Option<String> {
    let [letter, accent] = std::iter::once(c).nfd().collect::<Vec<_>>()[..] else { return None };
    let command = match accent {
        '\u{300}' => '`',
        '\u{301}' => '\'',
        '\u{302}' => '^',
        '\u{303}' => '~',
        '\u{304}' => '=',
        '\u{306}' => 'u',
        '\u{307}' => '.',
        '\u{308}' => '"',
        '\u{30a}' => 'r',
        '\u{30b}' => 'H',
        '\u{30c}' => 'v',
        '\u{323}' => 'd',
        '\u{327}' => 'c',
        _ => return None,
    };
    letter.is_ascii_alphabetic().then(|| format!("\\{command}{{{letter}}}"))
}
