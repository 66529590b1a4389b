//! Trusted. Derives a certificate's claim afresh from its sources, and checks its evidence.

use std::collections::BTreeSet;

use super::origin::Origin;
use super::{Certificate, Embedded, Fault, Kind, Section, Shard};
use crate::language::source::Source;
use crate::language::spec::Spec;
use crate::language::{self, Library, Version};
use crate::report::{Diagnostic, Report};

/// The sources inside a certificate.
pub(crate) struct Contents {
    pub(crate) root: Source,
    pub(crate) imports: Vec<Source>,
    pub(crate) config: Option<Source>,
    /// Present, with at least one original, if the model is a translation.
    pub(crate) origin: Option<Origin>,
    pub(crate) originals: Vec<Source>,
}

impl Contents {
    pub(crate) fn new(root: Source, imports: Vec<Source>, config: Option<Source>) -> Self {
        Self { root, imports, config, origin: None, originals: Vec::new() }
    }

    #[cfg(feature = "search")]
    pub(crate) fn of(spec: &Spec, config: Option<&Source>) -> Self {
        let root = spec.sources.get(spec[spec.root].span.source).clone();
        let is_import = |source: &&Source| {
            !source.built_in && [&root].into_iter().chain(config).all(|s| s.name != source.name)
        };
        let mut imports: Vec<_> = spec.sources.iter().filter(is_import).cloned().collect();
        imports.sort_by(|a, b| a.name.cmp(&b.name));
        Self::new(root, imports, config.cloned())
    }

    pub(crate) fn named(&self, name: &str) -> Option<&Source> {
        self.iter().find(|source| source.name == name)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Source> {
        [&self.root].into_iter().chain(&self.imports).chain(&self.config).chain(&self.originals)
    }
}

impl Library for Contents {
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        let name = format!("{module}.tla");
        Ok(self.imports.iter().find(|source| source.name == name).cloned())
    }

    fn elsewhere(&self, _: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(None)
    }
}

impl Certificate {
    /// Checks the evidence against the sources inside the certificate, on the current thread pool.
    pub(crate) fn recheck(&self) -> Report {
        self.recheck_part(Shard::WHOLE)
    }

    pub(crate) fn recheck_part(&self, shard: Shard) -> Report {
        let report = self.with_spec(|spec, config| match config {
            _ if self.has(Kind::InductionClaim) => {
                super::induction::recheck(spec, config, self, Some(shard))
            }
            None => super::proof::recheck(&spec, self, shard),
            Some(config) => super::model::recheck(spec, config, self, shard),
        });
        Report { rechecked: Some(true), ..report }
    }

    /// The claim and what it rests on. The evidence is not looked at.
    #[cfg(feature = "search")]
    pub(crate) fn describe(&self) -> Report {
        let report = self.with_spec(|spec, config| match config {
            _ if self.has(Kind::InductionClaim) => {
                super::induction::recheck(spec, config, self, None)
            }
            None => super::proof::describe(&spec, self),
            Some(config) => super::model::describe(spec, config, self),
        });
        Report { rechecked: Some(false), ..report }
    }

    /// The specification inside, if it loads.
    #[cfg(feature = "search")]
    pub(crate) fn spec(&self) -> Option<Spec> {
        load(self.version, &self.contents().ok()?).ok()
    }

    fn with_spec(&self, run: impl FnOnce(Spec, Option<Source>) -> Result<Report, Fault>) -> Report {
        let report = self.contents().map_err(Report::from).and_then(|contents| {
            let spec = load(self.version, &contents)?;
            Ok(run(spec, contents.config)?)
        });
        Report { digest: Some(self.digest()), ..report.unwrap_or_else(|refusal| refusal) }
    }

    /// Also checks that the sections fit together.
    pub(crate) fn contents(&self) -> Result<Contents, Fault> {
        if !self.sections.is_sorted_by_key(Section::kind) {
            return Err(Fault::malformed("its sections are out of order"));
        }
        let claim = [Kind::ProofClaim, Kind::ModelClaim, Kind::InductionClaim]
            .into_iter()
            .find(|&kind| self.has(kind));
        if !claim
            .is_some_and(|claim| self.sections.iter().all(|section| section.kind.goes_with(claim)))
        {
            return Err(Fault::malformed("it does not hold exactly one kind of claim"));
        }
        let has_config = self.has(Kind::ModelClaim) || self.has(Kind::Config);
        let config = has_config.then(|| source(self.only(Kind::Config)?)).transpose()?;
        let mut modules = self.sections(Kind::Module).into_iter().map(source);
        let root = modules.next().ok_or_else(|| Fault::malformed("it has no module"))??;
        let mut contents = Contents::new(root, modules.collect::<Result<_, _>>()?, config);
        let originals = self.sections(Kind::Original).into_iter().map(source);
        contents.originals = originals.collect::<Result<_, _>>()?;
        if !contents.originals.is_empty() {
            contents.origin = Some(self.only(Kind::Origin)?.decode()?);
        } else if !self.sections(Kind::Origin).is_empty() {
            return Err(Fault::malformed("it is a translation of nothing"));
        }

        let names: BTreeSet<_> = contents.iter().map(|source| &source.name).collect();
        if names.len() != contents.iter().count() {
            return Err(Fault::malformed("two of its sources have the same name"));
        }
        if !contents.imports.is_sorted_by_key(|source| &source.name) {
            return Err(Fault::malformed("its modules are out of order"));
        }
        Ok(contents)
    }
}

fn source(section: &Section) -> Result<Source, Fault> {
    let Embedded { name, text } = section.decode()?;
    // Extraction joins the name to a folder, on any operating system.
    let unsafe_char = |c: char| c.is_control() || matches!(c, '/' | '\\' | ':');
    if matches!(name.as_str(), "" | "." | "..") || name.len() > 255 || name.contains(unsafe_char) {
        return Err(Fault::malformed(format!("{name:?} is not a plain file name")));
    }
    Ok(Source::new(name, None, &text))
}

fn load(version: Version, contents: &Contents) -> Result<Spec, Report> {
    let loaded = language::load_as(version, contents.root.clone(), contents);
    let Some(spec) = loaded.spec else {
        let mut report = Report::from(Fault::unfounded("its modules are not valid"));
        report.sources = loaded.sources;
        report.diagnostics.extend(loaded.diagnostics);
        return Err(report);
    };
    // An auditor must not be shown a module that plays no part.
    let used = |name: &str| spec.sources.iter().any(|s| !s.built_in && s.name == name);
    match contents.imports.iter().find(|source| !used(&source.name)) {
        Some(idle) => Err(Fault::malformed(format!("nothing imports {}", idle.name)).into()),
        None => Ok(spec),
    }
}
