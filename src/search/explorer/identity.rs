//! Untrusted. What a search depends on, so that a checkpoint or a rank of another one is refused.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Options;
use format::{Digest, codec};
use language::model::Model;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    sources: BTreeMap<String, Digest>,
    seed: u64,
    coverage: bool,
}

impl Identity {
    pub(crate) fn of(model: &Model, options: &Options) -> Self {
        let mut sources = BTreeMap::new();
        for source in model.spec.sources.iter() {
            // A module and the configuration inside it have one name.
            let earlier: Option<Digest> = sources.remove(&source.name);
            let digest = Digest::of(&codec::encode(&(earlier, &*source.text)));
            sources.insert(source.name.clone(), digest);
        }
        Self { sources, seed: options.seed, coverage: options.coverage }
    }

    /// Says how they differ, if they do.
    pub(crate) fn require(&self, other: &Self) -> Result<(), String> {
        let mut names = self.sources.keys().chain(other.sources.keys());
        match names.find(|&name| self.sources.get(name) != other.sources.get(name)) {
            Some(name) if name.ends_with(".cfg") => {
                Err(format!("{name} or a `--constant` differs"))
            }
            Some(name) => Err(format!("{name} differs")),
            None if self.seed != other.seed => Err("`--seed` differs".into()),
            None if self.coverage != other.coverage => Err("`--coverage` differs".into()),
            None => Ok(()),
        }
    }
}

/// The digests of the environment and of the files that a model has read so far.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct InputDigests {
    environment: Option<Digest>,
    files: BTreeMap<String, Digest>,
}

fn digest(value: &impl Serialize) -> Digest {
    Digest::of(&codec::encode(value))
}

impl InputDigests {
    pub(crate) fn of(model: &Model) -> Self {
        let readings = model.spec.inputs.readings();
        let files = readings.files.into_iter().map(|(name, text)| (name, digest(&text)));
        Self { environment: readings.environment.as_ref().map(digest), files: files.collect() }
    }

    /// Reads them here too, which puts them in the certificate. Says which differs, if one does.
    pub(crate) fn replay(&self, model: &Model) -> Result<(), String> {
        let inputs = &model.spec.inputs;
        if let Some(known) = self.environment
            && digest(&inputs.environment()?) != known
        {
            return Err("the environment differs".into());
        }
        for (name, &known) in &self.files {
            if digest(&inputs.file(name)?) != known {
                return Err(format!("the file {name:?} differs"));
            }
        }
        Ok(())
    }
}
