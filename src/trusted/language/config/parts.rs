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

/// The `---- CONFIG Name ----` before or after the module `Name`, with each line where it was.
pub fn inside(module: &Source) -> Option<Source> {
    let name = module.name.trim_end_matches(".tla");
    let (line, _) = openings(&module.text).find(|(_, names)| names[..] == [name])?;
    let (lines, start) = (Vec::from_iter(module.text.lines()), line + 1);
    let own = lines[start..].iter().take_while(|line| !is_end(line));
    let text = "\n".repeat(start) + &String::from_iter(own.flat_map(|line| [line, "\n"]));
    Some(Source::new(format!("{}.cfg", module.name), module.path.clone(), &text))
}

/// The index of each line `---- CONFIG` outside the first module, with the words that follow there.
pub fn openings(text: &str) -> impl Iterator<Item = (usize, Vec<&str>)> {
    let (mut is_inside, mut has_ended) = (false, false);
    text.lines().enumerate().filter_map(move |(index, line)| {
        has_ended |= is_inside && is_end(line);
        let rest = line.trim_start().strip_prefix("----")?;
        let mut words =
            rest.split(|c: char| c == '-' || c.is_whitespace()).filter(|w| !w.is_empty());
        let keyword = words.next()?;
        is_inside |= keyword == "MODULE";
        (keyword == "CONFIG" && (has_ended || !is_inside)).then(|| (index, words.collect()))
    })
}

fn is_end(line: &str) -> bool {
    line.trim_start().starts_with("====")
}
