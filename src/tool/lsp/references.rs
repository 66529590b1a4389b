//! Untrusted. Every mention of a name, in the files that can see it, whether open or not.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gen_lsp_types::Location;

use super::analysis::Analysis;
use super::files::{Files, Reader};
use crate::index::Role;
use host::folders;
use language::source::Span;

/// A declaration, the same in every analysis.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Identity {
    /// Absent for a built-in module.
    pub(super) path: Option<PathBuf>,
    file: String,
    offset: u32,
}

impl Identity {
    fn of(analysis: &Analysis, declared: Span) -> Self {
        let source = analysis.index.sources.get(declared.source);
        Self { path: source.path.clone(), file: source.name.clone(), offset: declared.start }
    }
}

pub(super) struct References {
    /// The declaration, and those that an `INSTANCE` pairs with it by name.
    pub(super) declarations: BTreeSet<Identity>,
    /// Each file that could mention them.
    pub(super) analyses: Vec<Analysis>,
}

impl References {
    pub(super) fn find(files: &Files, from: &Analysis, declared: Span) -> Self {
        let is_paired = from.index.namesakes.iter().any(|pair| pair.1 == declared);
        let role = from.index.declarations.get(&declared).map(|declaration| declaration.role);
        let first = Identity::of(from, declared);
        let mut paths = BTreeSet::from([from.path.clone()]);
        if is_paired || !matches!(role, Some(Role::Step | Role::Bound)) {
            paths.extend(neighbours(files, &from.path, first.path.as_deref()));
        }
        let module = |path: &Path| from.module.as_deref().filter(|_| path == from.path);
        let analyses: Vec<_> = paths.iter().map(|it| Analysis::of(files, it, module(it))).collect();
        let pairs = analyses.iter().flat_map(|analysis| {
            let pairs = analysis.index.namesakes.iter();
            pairs.map(|&(inner, outer)| [inner, outer].map(|span| Identity::of(analysis, span)))
        });
        let (mut pairs, mut declarations) = (Vec::from_iter(pairs), BTreeSet::from([first]));
        while let Some(index) =
            pairs.iter().position(|pair| pair.iter().any(|it| declarations.contains(it)))
        {
            declarations.extend(pairs.swap_remove(index));
        }
        Self { declarations, analyses }
    }

    /// Each mention in one file, with whether it is the declaration itself.
    pub(super) fn within(&self, analysis: &Analysis) -> Vec<(Span, bool)> {
        let mentions = analysis.index.mentions.iter().filter(|(_, declared)| {
            self.declarations.iter().any(|it| it.offset == declared.start)
                && self.declarations.contains(&Identity::of(analysis, *declared))
        });
        mentions.map(|(span, declared)| (*span, span == declared)).collect()
    }

    pub(super) fn locations(&self, files: &Files, with_declaration: bool) -> Vec<Location> {
        let each = self.analyses.iter().flat_map(|analysis| {
            let mentions = self.within(analysis).into_iter();
            let wanted = mentions.filter(|&(_, declares)| with_declaration || !declares);
            wanted.filter_map(|(span, _)| files.location(&analysis.index.sources, span))
        });
        each.collect()
    }
}

/// A module is seen from its own folder, and from every other only if it is on the search path.
fn neighbours(files: &Files, asking: &Path, declaring: Option<&Path>) -> Vec<PathBuf> {
    let mut paths: Vec<_> = files.buffers.keys().cloned().collect();
    let home = declaring.and_then(Path::parent);
    for folder in BTreeSet::from([asking.parent(), home]).into_iter().flatten() {
        paths.extend(files.within(folder));
    }
    let reader = Reader::new(files, asking);
    let configs = reader.manifest.models.iter().map(|model| model.config());
    paths.extend(configs.filter(|config| reader.exists(config)));
    if reader.search_path().any(|folder| Some(folder) == home) {
        let is_source =
            |file: &std::path::Path| file.extension().is_some_and(|it| it == "tla" || it == "cfg");
        let each = files.roots.iter().map(|root| folders::files_under(root, is_source));
        paths.extend(each.flatten().flatten());
    }
    paths
}
