//! Trusted. The files and the environment that a model reads.
//!
//! A search asks the outside once for each, and keeps the answer. A recheck has only those answers.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

pub type Environment = BTreeMap<String, String>;

/// What a model has read. It is part of the certificate format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Readings {
    /// The whole of `IOEnv`, if that was evaluated.
    pub environment: Option<Environment>,
    /// By the name that the model gave. The text is absent if there was no such file.
    pub files: BTreeMap<String, Option<Arc<str>>>,
}

impl Readings {
    pub fn is_empty(&self) -> bool {
        self.environment.is_none() && self.files.is_empty()
    }
}

/// What a search may reach. Each error is a sentence for the user.
pub trait Outside: Send + Sync {
    fn environment(&self) -> Result<Environment, String>;
    fn read(&self, file: &str) -> Result<Option<Arc<str>>, String>;
    fn write(&self, file: &str, text: &str, appends: bool) -> Result<(), String>;
}

#[derive(Default)]
pub struct Inputs {
    readings: Mutex<Readings>,
    outside: Option<Arc<dyn Outside>>,
}

impl Inputs {
    pub fn stored(readings: Readings) -> Self {
        Self { readings: readings.into(), outside: None }
    }

    pub fn reaching(outside: Arc<dyn Outside>) -> Self {
        Self { readings: Mutex::default(), outside: Some(outside) }
    }

    pub fn readings(&self) -> Readings {
        self.lock().clone()
    }

    pub fn environment(&self) -> Result<Environment, String> {
        let mut readings = self.lock();
        if readings.environment.is_none() {
            readings.environment = Some(self.outside("the environment")?.environment()?);
        }
        Ok(readings.environment.clone().unwrap_or_default())
    }

    /// Absent if there is no such file.
    pub fn file(&self, name: &str) -> Result<Option<Arc<str>>, String> {
        let mut readings = self.lock();
        if let Some(known) = readings.files.get(name) {
            return Ok(known.clone());
        }
        let text = self.outside(name)?.read(name)?;
        readings.files.insert(name.into(), text.clone());
        Ok(text)
    }

    /// Does nothing outside a search.
    pub fn write(&self, file: &str, text: &str, appends: bool) -> Result<(), String> {
        self.outside.as_ref().map_or(Ok(()), |outside| outside.write(file, text, appends))
    }

    fn outside(&self, what: &str) -> Result<&dyn Outside, String> {
        let why = || format!("{what} is not among the inputs, and only a model's search reads one");
        self.outside.as_deref().ok_or_else(why)
    }

    fn lock(&self) -> MutexGuard<'_, Readings> {
        self.readings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Inputs {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Inputs").finish_non_exhaustive()
    }
}
