//! Untrusted. Which models there are, their code lenses, and the verdicts that still hold.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use gen_lsp_types::{self as lsp, CodeLens};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::analysis::Analysis;
use super::diagnostics::Placed;
use super::files::{Files, Inputs, Reader, file_name, is_config};
use archive::manifest::{self, Manifest};
use archive::settings::Settings;
use checker::Verdict;
use host::folders;
use host::report::Report;
use language::source::Source;

pub(super) const RUN: &str = "tlacert.runModel";
pub(super) const STOP: &str = "tlacert.stopModel";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Model {
    pub(super) module: PathBuf,
    pub(super) config: PathBuf,
    /// Which of the combinations of constants in `tlacert.toml` it has. A lens runs the first.
    pub(super) variant: usize,
}

impl Model {
    pub(super) fn new(module: &Path, config: &Path) -> Self {
        Self { module: module.to_owned(), config: config.to_owned(), variant: 0 }
    }

    fn variants<'m>(
        &self,
        manifest: &'m Manifest,
    ) -> impl Iterator<Item = (&'m manifest::Model, &'m Settings)> {
        let tables = manifest.models.iter();
        let own = tables.filter(|it| it.module == self.module && it.config() == self.config);
        own.flat_map(|table| table.variants.iter().map(move |settings| (table, settings)))
    }

    /// What `tlacert.toml` says of it.
    pub(super) fn listing<'m>(
        &self,
        manifest: &'m Manifest,
    ) -> Option<(&'m manifest::Model, &'m Settings)> {
        self.variants(manifest).nth(self.variant)
    }

    /// With the settings of `tlacert.toml`.
    pub(super) fn configuration(&self, reader: &Reader) -> Result<Source, Report> {
        let invalid = |error| folders::failure(error, Verdict::InvalidConfig);
        let mut text = reader.read(&self.config).map_err(invalid)?;
        if self.config == self.module {
            text = language::config::inside(&text).unwrap_or(text);
        }
        Ok(match self.listing(&reader.manifest) {
            Some((_, settings)) => settings.applied_to(text),
            None => text,
        })
    }
}

/// The models that a file is part of. `open` has the open files.
pub(super) fn of<'a>(
    files: &Files,
    analysis: &'a Analysis,
    open: impl Iterator<Item = &'a Analysis>,
) -> Vec<Model> {
    let path = &analysis.path;
    let pair = |it: &Analysis| Some(Model::new(it.module.as_ref()?, &it.path));
    let mut models: BTreeSet<_> = open.chain([analysis]).filter_map(pair).collect();
    let reader = Reader::new(files, path);
    models.extend(reader.manifest.models.iter().map(|it| Model::new(&it.module, &it.config())));
    let namesake = path.with_extension("cfg");
    if !is_config(path) && reader.exists(&namesake) && models.iter().all(|it| it.config != namesake)
    {
        models.insert(Model::new(path, &namesake));
    }
    models.into_iter().filter(|model| model.module == *path || model.config == *path).collect()
}

/// Each TLA+ model that these configurations and manifests make, in all its variants.
pub(super) fn survey(files: &Files, paths: &[PathBuf]) -> Value {
    let mut found = BTreeMap::new();
    for path in paths {
        let manifest = Reader::new(files, path).manifest;
        let is_wanted = is_config(path) && !manifest.excludes(path);
        let paired = is_wanted.then(|| Analysis::of(files, path, None).module).flatten();
        let listed = manifest.models.iter().map(|it| Model::new(&it.module, &it.config()));
        let all = listed.chain(paired.map(|module| Model::new(&module, path)));
        for model in all.filter(|it| it.module.extension().is_some_and(|it| it == "tla")) {
            found.entry(model.clone()).or_insert_with(String::new);
            for (variant, (_, settings)) in model.variants(&manifest).enumerate() {
                found.insert(Model { variant, ..model.clone() }, settings.to_string());
            }
        }
    }
    let described = found.into_iter().map(|(Model { module, config, variant }, settings)| {
        let (module, config) = (files.uri(&module), files.uri(&config));
        json!({ "module": module, "config": config, "variant": variant, "settings": settings })
    });
    described.collect()
}

pub(super) struct Finished {
    pub(super) passes: bool,
    pub(super) summary: String,
    pub(super) diagnostics: Vec<Placed>,
    pub(super) inputs: Inputs,
}

#[derive(Default)]
pub(super) struct Models(BTreeMap<Model, Finished>);

impl Models {
    pub(super) fn record(&mut self, model: Model, finished: Finished) {
        self.0.insert(model, finished);
    }

    /// A variant that has failed, or else the model itself.
    fn worst(&self, model: &Model) -> Option<&Finished> {
        let variants = self.0.range(model.clone()..=Model { variant: usize::MAX, ..model.clone() });
        variants.map(|(_, finished)| finished).find(|it| !it.passes).or(self.0.get(model))
    }

    pub(super) fn forget(&mut self, model: &Model) {
        self.0.remove(model);
    }

    /// Forgets the verdicts on texts that have changed since, and tells whether there were any.
    pub(super) fn forget_stale(&mut self, files: &Files) -> bool {
        let before = self.0.len();
        self.0.retain(|_, finished| finished.inputs.are_current(files));
        self.0.len() < before
    }

    pub(super) fn placed(&self) -> impl Iterator<Item = &Placed> {
        self.0.values().flat_map(|finished| &finished.diagnostics)
    }

    pub(super) fn lenses(
        &self,
        files: &Files,
        analysis: &Analysis,
        models: Vec<Model>,
        is_running: impl Fn(&Model) -> bool,
    ) -> Vec<CodeLens> {
        let header = analysis.parts.first().map_or(analysis.span(0, 0), |module| module.name);
        let lens = |model: &Model| {
            let name = file_name(&model.config);
            let (title, command) = match self.worst(model) {
                _ if is_running(model) => (format!("Stop {name}"), STOP),
                None => (format!("Run {name}"), RUN),
                Some(finished) => (format!("Run {}", finished.summary), RUN),
            };
            let arguments = [&model.module, &model.config].map(|path| json!(files.uri(path)));
            let (command, arguments) = (command.to_owned(), Some(arguments.into()));
            CodeLens {
                range: files.encoding.range(&analysis.sources, header),
                command: Some(lsp::Command { title, tooltip: None, command, arguments }),
                data: None,
            }
        };
        models.iter().map(lens).collect()
    }
}
