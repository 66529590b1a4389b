//! Untrusted. Lays out TLA+, in which indentation has a meaning.

use std::fmt::Display;

use crate::symbol::{AND, OR, Symbol};

/// Where lists are wrapped.
pub(crate) const WIDTH: usize = 64;

/// Joins the parts. The later lines of each keep their place under its first.
pub fn hang(parts: &[&str]) -> String {
    let (mut text, mut column) = (String::new(), 0);
    for part in parts {
        let indent = column;
        for (index, line) in part.split('\n').enumerate() {
            if index > 0 {
                text.push('\n');
                text.extend(std::iter::repeat_n(' ', if line.is_empty() { 0 } else { indent }));
            }
            text.push_str(line);
            column = indent + line.chars().count();
        }
    }
    text
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    hang(&Vec::from_iter(items.iter().flat_map(|item| [separator, item]).skip(1)))
}

/// The items with commas between them, however long the line gets.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    joined(items, ", ")
}

pub(crate) fn bullets(bullet: Symbol, items: &[String]) -> String {
    items.iter().map(|item| hang(&[bullet.name(), " ", item])).collect::<Vec<_>>().join("\n")
}

/// A bulleted list, or `TRUE`.
pub fn conjunction(items: &[String]) -> String {
    if items.is_empty() { "TRUE".into() } else { bullets(AND, items) }
}

/// A bulleted list, or `FALSE`.
pub fn disjunction(items: &[String]) -> String {
    if items.is_empty() { "FALSE".into() } else { bullets(OR, items) }
}

/// The items with commas between them, on as many lines as they need.
pub fn commas(items: &[impl AsRef<str>]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(AsRef::as_ref) {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line = hang(&[line, ", ", item]),
            _ => lines.push(item.into()),
        }
    }
    lines.join(",\n")
}

pub fn tuple(items: &[impl AsRef<str>]) -> String {
    hang(&["<< ", &commas(items), " >>"])
}

/// A definition, and the empty line after it.
pub fn definition(name: &str, body: &str) -> String {
    hang(&[name, " == ", body]) + "\n\n"
}

/// A definition whose body is a bulleted list, which starts on the next line.
pub fn list_definition(
    heading: &str,
    bullet: Symbol,
    items: impl IntoIterator<Item = String>,
) -> String {
    match &Vec::from_iter(items)[..] {
        [] => format!("{heading} == {}", if bullet == AND { "TRUE" } else { "FALSE" }),
        items => format!("{heading} ==\n{}", hang(&["  ", &bullets(bullet, items)])),
    }
}
