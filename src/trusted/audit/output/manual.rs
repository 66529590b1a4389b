//! Trusted. The page of each diagnostic code, which is a section of a file in `docs/diagnostics`.

use std::fmt;

/// Those files, with a form feed before each.
#[derive(Clone, Copy)]
pub struct Manual(pub &'static str);

const PREFIX: &str = "tlacert::";

pub struct Page {
    pub code: &'static str,
    pub markdown: &'static str,
}

impl Manual {
    pub fn pages(self) -> impl Iterator<Item = Page> {
        let sections = self.0.split('\u{c}').flat_map(|file| file.split("\n## "));
        sections.filter(|section| section.starts_with(PREFIX)).map(|section| {
            let (code, markdown) = section.split_once('\n').unwrap_or((section, ""));
            Page { code: code.trim(), markdown: markdown.trim() }
        })
    }

    /// The code may be written without `tlacert::`.
    pub fn page(self, code: &str) -> Option<Page> {
        self.pages().find(|page| short(page.code) == short(code))
    }
}

impl Page {
    pub(crate) fn first_paragraph(&self) -> String {
        let lines = self.markdown.lines().take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }

    pub fn first_sentence(&self) -> String {
        let paragraph = self.first_paragraph();
        paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
    }
}

pub fn short(code: &str) -> &str {
    code.strip_prefix(PREFIX).unwrap_or(code)
}

/// For a terminal: each fenced block is indented, under a line that says what it is.
impl fmt::Display for Page {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}\n", self.code)?;
        let mut fenced = false;
        for line in self.markdown.lines() {
            match line.strip_prefix("```") {
                Some(info) => {
                    fenced = !fenced;
                    match info.split_once(' ') {
                        Some((_, file)) => writeln!(out, "Given {file}:\n")?,
                        None if info == "sh" => writeln!(out, "This reports it:\n")?,
                        None => {}
                    }
                }
                None if fenced && !line.is_empty() => writeln!(out, "    {line}")?,
                None => writeln!(out, "{line}")?,
            }
        }
        Ok(())
    }
}
