//! Untrusted. Lays out TLA+, in which indentation has a meaning.

/// Where lists are wrapped.
const WIDTH: usize = 64;

/// Joins the parts. The later lines of each keep their place under its first.
pub(super) fn hang(parts: &[&str]) -> String {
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

fn bullets(bullet: &str, items: &[String]) -> String {
    items.iter().map(|item| hang(&[bullet, item])).collect::<Vec<_>>().join("\n")
}

/// A bulleted list, or `TRUE`.
pub(super) fn conjunction(items: &[String]) -> String {
    if items.is_empty() { "TRUE".into() } else { bullets("/\\ ", items) }
}

/// A bulleted list, or `FALSE`.
pub(super) fn disjunction(items: &[String]) -> String {
    if items.is_empty() { "FALSE".into() } else { bullets("\\/ ", items) }
}

/// The items with commas between them, on as many lines as they need.
pub(super) fn commas(items: &[impl AsRef<str>]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items.iter().map(AsRef::as_ref) {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line = hang(&[line, ", ", item]),
            _ => lines.push(item.into()),
        }
    }
    lines.join(",\n")
}

pub(super) fn tuple(items: &[impl AsRef<str>]) -> String {
    hang(&["<< ", &commas(items), " >>"])
}

/// A definition, and the empty line after it.
pub(super) fn definition(name: &str, body: &str) -> String {
    hang(&[name, " == ", body]) + "\n\n"
}
