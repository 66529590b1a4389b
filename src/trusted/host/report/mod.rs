//! Trusted. A conclusion as a run reports it.

mod changes;
mod excerpt;
mod json;
mod text;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use checker::{Certified, Conclusion, Verdict};
use format::{Digest, Fault};
use language::Diagnostic;
use language::source::{Source, Sources};
pub use text::{counted, file_name, printable};

/// What a search or a recheck found. It serialises to the JSON of `--format json`.
#[derive(Clone, Debug)]
pub struct Report {
    pub conclusion: Conclusion,
    pub digest: Option<Digest>,
    /// Whether the rechecker derived the verdict. Absent when there is no certificate.
    pub rechecked: Option<bool>,
    /// Further fields of the JSON. The text shows those that are numbers, such as `depth`.
    pub details: BTreeMap<&'static str, serde_json::Value>,
    /// Further paragraphs of the text.
    pub notes: Vec<String>,
    /// How often a search took each action. The text shows it after the notes.
    pub action_table: Option<String>,
}

impl Report {
    pub fn new(verdict: Verdict, sources: Sources) -> Self {
        Conclusion::new(verdict, sources).into()
    }

    /// A failure whose diagnostic has no label.
    pub fn failure(verdict: Verdict, diagnostic: Diagnostic) -> Self {
        Self::new(verdict, Sources::default()).with([diagnostic])
    }

    pub fn with(mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.diagnostics.extend(diagnostics);
        self
    }

    /// The same, with what its diagnostics point into.
    pub fn about(mut self, sources: Sources) -> Self {
        self.sources = sources;
        self
    }

    /// Gives the sources out of a certificate the paths of the files that they are.
    pub fn locate(&mut self, path_of: impl Fn(&Source) -> Option<PathBuf>) {
        for source in std::mem::take(&mut self.sources).iter() {
            let is_embedded = source.path.is_none() && !source.built_in;
            let path = if is_embedded { path_of(source) } else { source.path.clone() };
            self.sources.add(Source { path, ..source.clone() });
        }
    }

    /// A report with nothing but the verdict on all these inputs.
    pub fn together(reports: &[Self]) -> Self {
        let verdict = reports.iter().map(|report| report.verdict).fold(Verdict::Ok, Verdict::and);
        Self::new(verdict, Sources::default())
    }
}

impl From<Conclusion> for Report {
    fn from(conclusion: Conclusion) -> Self {
        let (digest, rechecked, details, notes, action_table) = Default::default();
        Self { conclusion, digest, rechecked, details, notes, action_table }
    }
}

impl From<Certified> for Report {
    fn from(certified: Certified) -> Self {
        let digest = Some(certified.digest());
        Self { digest, rechecked: Some(true), ..certified.into_conclusion().into() }
    }
}

impl From<Fault> for Report {
    fn from(fault: Fault) -> Self {
        Conclusion::from(fault).into()
    }
}

impl Deref for Report {
    type Target = Conclusion;

    fn deref(&self) -> &Conclusion {
        &self.conclusion
    }
}

impl DerefMut for Report {
    fn deref_mut(&mut self) -> &mut Conclusion {
        &mut self.conclusion
    }
}
