//! Trusted. The sources inside a certificate.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::origin::Origin;
use super::{Certificate, Fault, Kind, Section};
use language::Version;
use language::inputs::Readings;
use language::source::Source;

/// The content of a module's or a configuration's section.
#[derive(Serialize, Deserialize)]
pub struct Embedded {
    pub name: String,
    pub text: String,
}

/// The sources inside a certificate.
pub struct Contents {
    pub root: Source,
    pub imports: Vec<Source>,
    pub config: Option<Source>,
    /// Present, with at least one original, if the model is a translation.
    pub origin: Option<Origin>,
    pub originals: Vec<Source>,
    pub inputs: Readings,
}

impl Contents {
    pub fn new(root: Source, imports: Vec<Source>, config: Option<Source>) -> Self {
        Self {
            root,
            imports,
            config,
            origin: None,
            originals: Vec::new(),
            inputs: Readings::default(),
        }
    }

    pub fn named(&self, name: &str) -> Option<&Source> {
        self.iter().find(|source| source.name == name)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Source> {
        [&self.root].into_iter().chain(&self.imports).chain(&self.config).chain(&self.originals)
    }
}

impl Certificate {
    /// Also checks that the sections fit together.
    pub fn contents(&self) -> Result<Contents, Fault> {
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
        if self.version == Version::First
            && claim != Some(Kind::ProofClaim)
            && self.has(Kind::Notes)
        {
            return Err(Fault::malformed("it should have no section of notes"));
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
        if self.has(Kind::Inputs) {
            contents.inputs = self.only(Kind::Inputs)?.decode()?;
            let is_translation = contents.origin.is_some();
            if contents.inputs.is_empty() || is_translation || self.version == Version::First {
                return Err(Fault::malformed("it should have no section of inputs"));
            }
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
    if !is_plain_name(&name) {
        return Err(Fault::malformed(format!("{name:?} is not a plain file name")));
    }
    Ok(Source::new(name, None, &text))
}

/// Extraction joins a source's name to a folder, on any operating system.
pub fn is_plain_name(name: &str) -> bool {
    let is_unsafe = |c: char| c.is_control() || matches!(c, '/' | '\\' | ':');
    !(matches!(name, "" | "." | "..") || name.len() > 255 || name.contains(is_unsafe))
}
