//! Untrusted. `tlacert.toml`: library folders, exclusions, models and expected verdicts.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::Deserialize;
use toml::de::{DeTable, DeValue};

use super::expectation::{Expectation, Expected};
use super::normal;
use super::settings::{Constant, Settings};
use checker::Verdict;
use host::folders;
use host::report::Report;
use import::Notation;
use language::Diagnostic;
use language::source::{Source, SourceId, Sources, Span, undecodable};

pub const FILE_NAME: &str = "tlacert.toml";

/// How many combinations of constants one table may ask for.
const MOST_VARIANTS: usize = 1000;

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
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Model {
    pub module: PathBuf,
    config: Option<PathBuf>,
    /// Of a Promela or UPPAAL model.
    pub(super) property: Option<String>,
    #[serde(default)]
    expect: Expected,
    violates: Option<String>,
    min_states: Option<u64>,
    deadlock: Option<bool>,
    /// Each is one value, or an array of values to try.
    #[serde(default)]
    constants: BTreeMap<String, toml::Value>,
    /// One for each combination of the constants' values.
    #[serde(skip)]
    pub variants: Vec<Settings>,
}

impl Model {
    pub fn expectation(&self) -> Expectation {
        let (violates, min_states) = (self.violates.clone(), self.min_states);
        Expectation { verdict: self.expect, violates, min_states }
    }

    fn combinations(&self) -> Result<Vec<Settings>, String> {
        let mut all = vec![Settings { constants: Vec::new(), check_deadlock: self.deadlock }];
        for (name, given) in &self.constants {
            let values = given.as_array().map_or(std::slice::from_ref(given), Vec::as_slice);
            if values.is_empty() || all.len() * values.len() > MOST_VARIANTS {
                return Err(format!("`constants` must make 1 to {MOST_VARIANTS} combinations"));
            }
            let values: Vec<_> = Result::from_iter(values.iter().map(|it| constant(name, it)))?;
            all = Vec::from_iter(all.iter().flat_map(|old| values.iter().map(|it| old.with(it))));
        }
        Ok(all)
    }

    pub fn config(&self) -> PathBuf {
        self.config.clone().unwrap_or_else(|| self.module.with_extension("cfg"))
    }

    pub(super) fn is_configured_by(&self, file: &Path) -> bool {
        Notation::of(&self.module).is_none() && self.config() == file
    }

    /// A key that would have no effect.
    fn idle_key(&self) -> Option<&'static str> {
        match Notation::of(&self.module) {
            Some(_) => (self.config.as_ref().map(|_| "config"))
                .or(self.violates.as_ref().map(|_| "violates"))
                .or(self.deadlock.map(|_| "deadlock"))
                .or(self.constants.keys().next().map(|_| "constants")),
            None => self.property.as_ref().map(|_| "property"),
        }
    }
}

/// A string is the text of a value, as a configuration would have it.
fn constant(name: &str, value: &toml::Value) -> Result<Constant, String> {
    let text = match value {
        toml::Value::Integer(number) => number.to_string(),
        toml::Value::Boolean(truth) => truth.to_string().to_uppercase(),
        toml::Value::String(text) => text.clone(),
        _ => {
            return Err(format!(
                "give `{name}` an integer, a Boolean, or a value's text in quotes"
            ));
        }
    };
    let sign = if text.starts_with("<-") { "" } else { "= " };
    format!("{name} {sign}{text}").parse().map_err(|why| format!("the value of `{name}`: {why}"))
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
        let refuse = |why: &str| Report::failure(Verdict::InvalidConfig, invalid(why));
        for model in &mut manifest.models {
            if let Some(key) = model.idle_key() {
                return Err(refuse(&format!(
                    "`{key}` does not apply to {}",
                    model.module.display()
                )));
            }
            model.expectation().contradiction().map(refuse).map_or(Ok(()), Err)?;
            model.variants = model.combinations().map_err(|why| refuse(&why))?;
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

    /// Whether it stands for a path that no `tlacert.toml` governs.
    pub(super) fn is_absent(&self) -> bool {
        self.is_same(&Self::default())
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.folder == other.folder
    }

    pub(super) fn is_read_from(&self, file: &Path) -> bool {
        self.folder.join(FILE_NAME) == file
    }

    /// Whether the file has a `[[proof]]` or a `[[model]]`, or cannot be read.
    pub(super) fn may_list_work(file: &Path) -> bool {
        !Self::read(file).is_ok_and(|other| other.proofs.is_empty() && other.models.is_empty())
    }

    /// Whether a pattern matches the file, or a folder that holds it.
    pub fn excludes(&self, path: &Path) -> bool {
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
    let outcomes = match one == other {
        true => "two different outcomes".into(),
        false => format!("both `{}` and `{}`", one.name(), other.name()),
    };
    let why = format!("the same check of {} is expected to give {outcomes}", module.display());
    Report::failure(Verdict::InvalidConfig, invalid(&why).help("keep one of the two tables"))
}

fn invalid(why: &str) -> Diagnostic {
    Diagnostic::error("tlacert::manifest::invalid", format!("{FILE_NAME}: {why}"))
        .help("it takes `library`, `exclude`, and `[[proof]]` and `[[model]]` tables")
}
