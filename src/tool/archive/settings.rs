//! Untrusted. What a command line or `tlacert.toml` changes in a configuration.
//!
//! The settings become the last section of its text, so the certificate holds and shows them.

use std::fmt;
use std::str::FromStr;

use language::config::{self, Entry, SETTINGS, split_settings};
use language::source::{Source, SourceId};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Settings {
    pub constants: Vec<Constant>,
    pub check_deadlock: Option<bool>,
}

/// One entry of a `CONSTANT` section.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Constant(String);

impl FromStr for Constant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let section = format!("CONSTANT {text}");
        let entries = config::parse(SourceId(0), &section).map_err(|error| error.message)?;
        match &entries[..] {
            [Entry::Constant(only)] if split_settings(&section).1.is_none() => {
                Ok(Self(section[only.span.start as usize..only.span.end as usize].into()))
            }
            _ => Err("write one `NAME=VALUE`, or `NAME<-Definition`".into()),
        }
    }
}

impl Settings {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(crate) fn with(&self, constant: &Constant) -> Self {
        Self { constants: [&self.constants[..], std::slice::from_ref(constant)].concat(), ..*self }
    }

    /// Tells the certificates of one model apart, in a file's name.
    pub(crate) fn suffix(&self) -> String {
        let [a, b, c, d, ..] = format::Digest::of(self.to_string().as_bytes()).0;
        if self.is_empty() {
            String::new()
        } else {
            format!("@{:08x}", u32::from_be_bytes([a, b, c, d]))
        }
    }

    /// A name without what [`Self::suffix`] added, if it did.
    pub(crate) fn unsuffixed(name: &str) -> Option<&str> {
        let (stem, suffix) = name.rsplit_once('@')?;
        (suffix.len() == 8 && suffix.bytes().all(|it| it.is_ascii_hexdigit())).then_some(stem)
    }

    pub fn applied_to(&self, config: Source) -> Source {
        if self.is_empty() {
            return config;
        }
        let keyword = if split_settings(&config.text).1.is_none() { SETTINGS } else { "" };
        let constants = self.constants.iter().map(|Constant(entry)| format!("CONSTANT {entry}\n"));
        let truth = self.check_deadlock.map(|check| check.to_string().to_uppercase());
        let entries = constants.chain(truth.map(|truth| format!("CHECK_DEADLOCK {truth}\n")));
        let text = format!("{}\n{keyword}\n{}", config.text, String::from_iter(entries));
        Source::new(config.name, config.path, &text)
    }
}

/// Such as `N = 3, deadlock = false`.
impl fmt::Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let constants = self.constants.iter().map(|Constant(entry)| entry.clone());
        let deadlock = self.check_deadlock.map(|check| format!("deadlock = {check}"));
        out.write_str(&Vec::from_iter(constants.chain(deadlock)).join(", "))
    }
}
