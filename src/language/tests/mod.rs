//! Tests of the front end, driven from TLA+ text.

use super::source::Source;
use super::spec::Spec;
use super::{Library, Loaded, load};
use crate::report::Diagnostic;

struct Texts<'t>(&'t [&'t str]);

/// In a file named after the module.
fn source(text: &str) -> Source {
    let name = text.split_once("MODULE").and_then(|(_, rest)| rest.split_whitespace().next());
    Source::new(format!("{}.tla", name.unwrap_or_default().trim_end_matches('-')), None, text)
}

impl Library for Texts<'_> {
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(self.0.iter().map(|text| source(text)).find(|file| file.name == format!("{module}.tla")))
    }

    fn elsewhere(&self, _: &str) -> Result<Option<Source>, Diagnostic> {
        Ok(None)
    }
}

fn try_load(texts: &[&str]) -> Loaded {
    let workers = crate::workers::pool(Some(std::num::NonZeroUsize::MIN)).build().unwrap();
    workers.install(|| load(source(texts[0]), &Texts(texts)))
}

/// Loads the first text as the root, with the others beside it.
pub(crate) fn load_text(texts: &[&str]) -> Spec {
    let loaded = try_load(texts);
    loaded.spec.unwrap_or_else(|| panic!("{:#?}", loaded.diagnostics))
}
