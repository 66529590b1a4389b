//! Trusted. Modules that are found when no file has their name.
//!
//! Unlike the standard ones they are ordinary sources, so a certificate holds those that it uses.
//! They only state their theorems. The checker has a certificate for each.

use crate::source::Source;

macro_rules! modules {
    ($($name:ident)*) => {
        /// Each name with its text.
        pub const MODULES: &[(&str, &str)] =
            &[$((stringify!($name), include_str!(concat!(stringify!($name), ".tla")))),*];
    };
}

modules! {
    Apalache BagsExt BagsTheorems Bitwise CSV FiniteSetTheorems FiniteSetsExt FiniteSetsExtTheorems
    Folds FoldsTheorems FunctionTheorems Functions GraphTheorems Graphs IOUtils NaturalsInduction
    Relation SequenceTheorems SequencesExt SequencesExtTheorems Variants WellFoundedInduction
}

pub fn names() -> impl Iterator<Item = &'static str> {
    MODULES.iter().map(|&(name, _)| name)
}

pub fn source(module: &str) -> Option<Source> {
    let (_, text) = MODULES.iter().find(|(name, _)| *name == module)?;
    Some(Source::new(format!("{module}.tla"), None, text))
}
