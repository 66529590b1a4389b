//! Untrusted. The operators that translations share. A module gets only those that it uses.

/// One definition to a paragraph, each after those that it uses.
const TEXT: &str = include_str!("library.tla");

fn definitions() -> impl Iterator<Item = (&'static str, &'static str)> {
    TEXT.split("\n\n").filter_map(|paragraph| {
        let heading = paragraph.lines().find(|line| line.contains(" =="))?;
        Some((heading.split_once('(')?.0, paragraph.trim_end()))
    })
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    definitions().map(|(name, _)| name)
}

pub(super) fn used_by(module: &str) -> Vec<&'static str> {
    let mut used: Vec<&str> = Vec::new();
    for (name, definition) in definitions().collect::<Vec<_>>().into_iter().rev() {
        let call = format!("{name}(");
        if module.contains(&call) || used.iter().any(|user| user.contains(&call)) {
            used.insert(0, definition);
        }
    }
    used
}
