//! Trusted. A configuration that is part of a module's file, and the settings that end one.

use super::lexer::{Token, tokens};
use crate::source::Source;

/// The entries after this keyword replace those before it that are about the same thing.
pub const SETTINGS: &str = "_SETTINGS";

/// What a file says, and what a command line or a manifest has added to that.
pub fn split_settings(text: &str) -> (&str, Option<&str>) {
    match tokens(text).find(|(_, token, _)| *token == Token::Settings) {
        Some((start, _, end)) => (&text[..start as usize], Some(&text[end as usize..])),
        None => (text, None),
    }
}

/// The `---- CONFIG Name ----` that follows the module `Name`, with each line where it was.
pub fn inside(module: &Source) -> Option<Source> {
    let is_end = |line: &str| line.trim_start().starts_with("====");
    let opens = |line: &str| {
        let rest = line.trim_start().strip_prefix("----").unwrap_or_default();
        let words = rest.split(|c: char| c == '-' || c.is_whitespace()).filter(|w| !w.is_empty());
        words.eq(["CONFIG", module.name.trim_end_matches(".tla")])
    };
    let lines = Vec::from_iter(module.text.lines());
    let first_end = lines.iter().position(|line| is_end(line))?;
    let start = first_end + lines[first_end..].iter().position(|line| opens(line))? + 1;
    let own = lines[start..].iter().take_while(|line| !is_end(line));
    let text = "\n".repeat(start) + &String::from_iter(own.flat_map(|line| [line, "\n"]));
    Some(Source::new(format!("{}.cfg", module.name), module.path.clone(), &text))
}
