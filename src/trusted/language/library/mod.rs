//! Trusted. Modules that are found when no file has their name.
//!
//! Unlike the standard ones they are ordinary sources, so a certificate holds those that it uses.

use crate::source::Source;

pub const MODULES: [(&str, &str); 2] =
    [("Apalache", include_str!("Apalache.tla")), ("Variants", include_str!("Variants.tla"))];

pub fn source(module: &str) -> Option<Source> {
    let (_, text) = MODULES.iter().find(|(name, _)| *name == module)?;
    Some(Source::new(format!("{module}.tla"), None, text))
}
