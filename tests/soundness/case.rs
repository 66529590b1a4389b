//! A generated specification, with a unit on each line so that one is easily taken out.

use std::fmt::{self, Write};

use super::oracle::{Model, Setting};

#[derive(Clone, Debug, Default)]
pub(super) struct Case {
    /// Each uses only those before it.
    pub(super) files: Vec<File>,
    /// Of the last file.
    pub(super) models: Vec<Model>,
}

#[derive(Clone, Debug)]
pub(super) struct File {
    pub(super) name: String,
    /// Between the first line and the last.
    pub(super) lines: Vec<Line>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    /// What it defines, if anything.
    pub(super) name: String,
    /// With [`LEAF`] for each proof that cites `facts` and `definitions`.
    pub(super) text: String,
    pub(super) facts: Vec<String>,
    pub(super) definitions: Vec<String>,
}

pub(super) const LEAF: &str = "§";

impl Line {
    pub(super) fn new(name: &str, text: String) -> Self {
        Self { name: name.to_owned(), text, ..Self::default() }
    }

    fn leaf(&self) -> String {
        match (self.facts.join(", "), self.definitions.join(", ")) {
            (facts, definitions) if definitions.is_empty() && facts.is_empty() => "OBVIOUS".into(),
            (facts, definitions) if definitions.is_empty() => format!("BY {facts}"),
            (facts, definitions) => format!("BY {facts} DEF {definitions}"),
        }
    }
}

impl File {
    pub(super) fn text(&self) -> String {
        let mut text = format!("---- MODULE {} ----\n", self.name);
        for line in &self.lines {
            text += &line.text.replace(LEAF, &line.leaf());
            text.push('\n');
        }
        text + "====\n"
    }
}

impl Case {
    /// Takes these lines out, each given by its file and its index, with all that mentions them.
    pub(super) fn remove(&mut self, places: &[(usize, usize)]) {
        let mut gone = Vec::new();
        for &(file, line) in places {
            gone.extend(self.files[file].lines.get_mut(line).map(|it| std::mem::take(it).name));
        }
        while let Some(name) = gone.pop() {
            for line in self.files.iter_mut().flat_map(|file| &mut file.lines) {
                line.facts.retain(|fact| !mentions(fact, &name));
                line.definitions.retain(|definition| !mentions(definition, &name));
                if line.name != name && mentions(&line.text, &name) {
                    gone.push(std::mem::take(line).name);
                }
            }
            self.models.retain(|model| model.checked != name);
            for model in &mut self.models {
                model.settings.retain(|setting| setting.name != name && setting.value != name);
            }
        }
        self.files.iter_mut().for_each(|file| file.lines.retain(|line| !line.text.is_empty()));
    }
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.files.iter().try_for_each(|file| out.write_str(&file.text()))?;
        self.models.iter().try_for_each(|model| writeln!(out, "{}", configuration(model)))
    }
}

pub(super) fn configuration(model: &Model) -> String {
    let section = if model.is_invariant { "INVARIANT" } else { "PROPERTY" };
    let mut text = format!("SPECIFICATION Spec CHECK_DEADLOCK FALSE {section} {}", model.checked);
    for Setting { name, module, value } in &model.settings {
        let sign = if value.parse::<i64>().is_ok() { "=" } else { "<-" };
        let module = module.as_ref().map(|module| format!("[{module}] ")).unwrap_or_default();
        write!(text, " CONSTANT {name} {sign} {module}{value}").unwrap();
    }
    text
}

/// The words of a text, and each character between them.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let word = rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len());
        let token;
        (token, rest) = rest.split_at(word.max(rest.chars().next()?.len_utf8()));
        Some(token)
    })
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    tokens(text).any(|token| token == name)
}

pub(super) fn replace(text: &str, name: &str, new: &str) -> String {
    tokens(text).map(|token| if token == name { new } else { token }).collect()
}
