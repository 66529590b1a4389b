//! Untrusted. `tlacert.toml`: library folders, exclusions, models and expected verdicts.

use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::normal;
use checker::Verdict;
use host::folders;
use host::report::Report;
use import::Notation;
use language::Diagnostic;
use language::source::{Source, SourceId, Sources, Span, undecodable};

pub const FILE_NAME: &str = "tlacert.toml";

/// In the file, paths start from its folder. Here they are absolute.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Manifest {
    pub library: Vec<PathBuf>,
    exclude: Vec<String>,
    #[serde(rename = "proof")]
    pub(super) proofs: Vec<Proof>,
    #[serde(rename = "model")]
    pub models: Vec<Model>,
    #[serde(skip)]
    folder: PathBuf,
    #[serde(skip)]
    excluded: GlobSet,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Proof {
    pub(super) module: PathBuf,
    #[serde(default)]
    pub(super) expect: Expected,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Model {
    pub module: PathBuf,
    config: Option<PathBuf>,
    /// Of a Promela or UPPAAL model.
    pub(super) property: Option<String>,
    #[serde(default)]
    pub(super) expect: Expected,
}

impl Model {
    pub fn config(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.module.with_extension("cfg"))
    }

    pub(super) fn is_configured_by(&self, file: &Path) -> bool {
        Notation::of(&self.module).is_none() && self.config() == file
    }

    /// A key that would have no effect.
    fn idle_key(&self) -> Option<&'static str> {
        match Notation::of(&self.module) {
            Some(_) => self.config.as_ref().map(|_| "config"),
            None => self.property.as_ref().map(|_| "property"),
        }
    }
}

/// The name of a verdict that a run may be meant to give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Expected {
    #[default]
    Ok,
    Incomplete,
    Assumption,
    Deadlock,
    Safety,
    Property,
    Unreachable,
    Error,
    Invalid,
}

impl Expected {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_met_by(self, verdict: Verdict) -> bool {
        self.name() == verdict.name()
    }
}

impl Manifest {
    /// The nearest one at or above `path`, which is absolute.
    pub fn governing(path: &Path) -> Result<Self, Report> {
        for file in path.ancestors().map(|folder| folder.join(FILE_NAME)) {
            if file.is_file() {
                return Self::read(&file);
            }
            if let Some(other) = folders::other_case(&file) {
                let refusal = invalid(&folders::case_counts(&super::shown(&other)));
                return Err(Report::failure(Verdict::InvalidConfig, refusal.help("rename it")));
            }
        }
        Ok(Self::default())
    }

    fn read(file: &Path) -> Result<Self, Report> {
        let source = crate::subject::read_config(&super::shown(file))?;
        Self::parse(&source, folders::folder_of(file))
    }

    /// Its paths start from `folder`.
    pub fn parse(source: &Source, folder: &Path) -> Result<Self, Report> {
        let span = |range: Range<usize>| Span {
            source: SourceId(0),
            start: range.start as u32,
            end: range.end as u32,
        };
        let refusal = |diagnostic| {
            let mut sources = Sources::default();
            sources.add(source.clone());
            Report::new(Verdict::InvalidConfig, sources).with([diagnostic])
        };
        let misread = |error: toml::de::Error| {
            refusal(invalid(error.message()).label(span(error.span().unwrap_or_default()), ""))
        };
        let document = DeTable::parse(&source.text).map_err(misread)?;
        let mut values = Vec::from_iter(document.get_ref().values());
        while let Some(value) = values.pop() {
            match value.get_ref() {
                DeValue::Table(table) => values.extend(table.values()),
                DeValue::Array(items) => values.extend(items.iter()),
                DeValue::String(text) => {
                    undecodable(text, span(value.span())).map(refusal).map_or(Ok(()), Err)?;
                }
                _ => {}
            }
        }
        let mut manifest: Self = toml::from_str(&source.text).map_err(misread)?;
        for model in &manifest.models {
            if let Some(key) = model.idle_key() {
                let why = format!("`{key}` does not apply to {}", model.module.display());
                return Err(Report::failure(Verdict::InvalidConfig, invalid(&why)));
            }
        }
        let models =
            manifest.models.iter_mut().flat_map(|m| m.config.iter_mut().chain([&mut m.module]));
        let proofs = manifest.proofs.iter_mut().map(|proof| &mut proof.module);
        for path in manifest.library.iter_mut().chain(proofs).chain(models) {
            *path = normal(&folder.join(&path));
        }
        manifest.folder = folder.to_owned();
        manifest.excluded = patterns(&manifest.exclude).map_err(|error| {
            Report::failure(Verdict::InvalidConfig, invalid(&error.to_string()))
        })?;
        Ok(manifest)
    }

    pub(super) fn is_read_from(&self, file: &Path) -> bool {
        self.folder.join(FILE_NAME) == file
    }

    /// Whether the file has a `[[proof]]` or a `[[model]]`, or cannot be read.
    pub(super) fn may_list_work(file: &Path) -> bool {
        !Self::read(file).is_ok_and(|other| other.proofs.is_empty() && other.models.is_empty())
    }

    /// Whether a pattern matches the file, or a folder that holds it.
    pub(super) fn excludes(&self, path: &Path) -> bool {
        let inner = path.strip_prefix(&self.folder);
        inner.is_ok_and(|inner| inner.ancestors().any(|part| self.excluded.is_match(part)))
    }
}

fn patterns(texts: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSetBuilder::new();
    for text in texts {
        let text = text.trim_start_matches("./").trim_end_matches('/');
        set.add(GlobBuilder::new(text).literal_separator(true).build()?);
    }
    set.build()
}

pub(super) fn conflict(module: &Path, one: Expected, other: Expected) -> Report {
    let (module, one, other) = (module.display(), one.name(), other.name());
    let why = format!("the same check of {module} is expected to give both `{one}` and `{other}`");
    Report::failure(Verdict::InvalidConfig, invalid(&why).help("keep one of the two tables"))
}

fn invalid(why: &str) -> Diagnostic {
    Diagnostic::error("tlacert::manifest::invalid", format!("{FILE_NAME}: {why}"))
        .help("it takes `library`, `exclude`, and `[[proof]]` and `[[model]]` tables")
}
