//! Untrusted. The page of each diagnostic code, which is a section of a file in `docs/diagnostics`.

use std::fmt;

/// Those files, joined by the build script.
const MANUAL: &str = include_str!(concat!(env!("OUT_DIR"), "/diagnostics.md"));

const PREFIX: &str = "tlacert::";

pub(crate) struct Page {
    pub(crate) code: &'static str,
    pub(crate) markdown: &'static str,
}

impl Page {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        let sections = MANUAL.split('\u{c}').flat_map(|file| file.split("\n## "));
        sections.filter(|section| section.starts_with(PREFIX)).map(|section| {
            let (code, markdown) = section.split_once('\n').unwrap_or((section, ""));
            Self { code: code.trim(), markdown: markdown.trim() }
        })
    }

    /// The code may be written without `tlacert::`.
    pub(crate) fn named(code: &str) -> Option<Self> {
        Self::all().find(|page| short(page.code) == short(code))
    }

    /// The page that a code is most likely a misspelling or a part of.
    pub(crate) fn nearest(code: &str) -> Option<Self> {
        let code = short(code);
        let distance = |page: &Self| {
            let spellings = [short(page.code), page.code.rsplit("::").next().unwrap_or_default()];
            spellings.map(|spelling| strsim::osa_distance(spelling, code)).into_iter().min()
        };
        Self::all().min_by_key(distance).filter(|page| distance(page) <= Some(code.len() / 3))
    }

    pub(crate) fn first_paragraph(&self) -> String {
        let lines = self.markdown.lines().take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn first_sentence(&self) -> String {
        let paragraph = self.first_paragraph();
        paragraph.split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
    }
}

fn short(code: &str) -> &str {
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
