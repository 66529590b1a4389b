//! Trusted. Compares the sources inside a certificate with those in a folder.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use super::Policy;
use format::{Contents, Digest};
use host::folders::{self, Folders, folder_of};
use host::inputs::Territory;
use host::report::file_name;
use language::inputs::Readings;
use language::source::Source;
use language::{Diagnostic, Library, Severity, config, library, standard};

/// The files under a folder, by file name, and then by their folders from the inside out.
pub struct Checkout<'a> {
    folder: &'a Path,
    search_path: &'a [PathBuf],
    files: BTreeMap<OsString, Vec<PathBuf>>,
}

impl<'a> Checkout<'a> {
    pub fn scan(folder: &'a Path, search_path: &'a [PathBuf]) -> Result<Self, Diagnostic> {
        let mut files = BTreeMap::<_, Vec<_>>::new();
        // A configuration may have any name.
        for path in folders::files_under(folder, |_| true)? {
            files.entry(path.file_name().unwrap_or_default().to_owned()).or_default().push(path);
        }
        for namesakes in files.values_mut() {
            namesakes.sort_by(|a, b| outwards(a, folder).cmp(outwards(b, folder)));
        }
        Ok(Self { folder, search_path, files })
    }

    /// How the sources of the certificate in `file` differ from those here.
    pub(super) fn differences(
        &self,
        file: &Path,
        contents: &Contents,
        policy: &Policy,
    ) -> Vec<Diagnostic> {
        let archived = folder_of(file);
        if !contents.originals.is_empty() {
            // The translation is not kept in the folder.
            return self.differences_of_originals(archived, &contents.originals);
        }
        let roots = self.nearest(&contents.root.name, archived, self.folder);
        let each = roots.iter().map(|root| self.differences_at(root, archived, contents, policy));
        let errors = |found: &Vec<Diagnostic>| {
            found.iter().filter(|it| it.severity == Severity::Error).count()
        };
        each.min_by_key(errors).unwrap_or_else(|| vec![self.absent(&contents.root)])
    }

    /// The file here that a source of the certificate in `file` is.
    pub(super) fn locate(&self, file: &Path, embedded: &Source) -> Option<PathBuf> {
        let nearest = self.nearest(&embedded.name, folder_of(file), self.folder);
        let named = self.files.get(OsStr::new(&embedded.name)).into_iter().flatten();
        let library = self.search_path.iter().map(|folder| folder.join(&embedded.name));
        let all = nearest.into_iter().map(PathBuf::from).chain(named.cloned()).chain(library);
        first_copy(embedded, all)
    }

    /// The model comes first, and is found as a root module is.
    fn differences_of_originals(&self, archived: &Path, originals: &[Source]) -> Vec<Diagnostic> {
        let at = |model: &Path| {
            let (mut found, mut homes) = (Vec::new(), Vec::<PathBuf>::new());
            for (number, original) in originals.iter().enumerate() {
                // The second of two files with one name has a number before that name.
                let is_taken = |name: &&str| originals[..number].iter().any(|it| it.name == *name);
                let name = original.name.strip_prefix(&format!("{number}-")).filter(is_taken);
                let name = name.unwrap_or(&original.name);
                let earlier = originals.iter().zip(&homes);
                let mut paths: Vec<_> = earlier.flat_map(|(it, at)| quoted(it, at, name)).collect();
                if paths.is_empty() {
                    paths.push(if number == 0 { model.into() } else { model.with_file_name(name) });
                }
                let candidates =
                    Vec::from_iter(paths.iter().map(PathBuf::as_path).filter(|it| it.exists()));
                found.extend(self.compare(original, &candidates));
                homes.push(first_copy(original, paths.iter().cloned()).unwrap_or(paths.remove(0)));
            }
            found
        };
        let each = self.nearest(&originals[0].name, archived, self.folder).into_iter().map(at);
        each.min_by_key(Vec::len).unwrap_or_else(|| vec![self.absent(&originals[0])])
    }

    fn differences_at(
        &self,
        root: &Path,
        archived: &Path,
        contents: &Contents,
        policy: &Policy,
    ) -> Vec<Diagnostic> {
        let home = folder_of(root);
        let mut found: Vec<_> = self.compare(&contents.root, &[root]).into_iter().collect();
        if let Some(config) = &contents.config {
            let candidates = self.nearest(&config.name, archived, home);
            found.extend(self.compare_config(config, &contents.root, &candidates));
        }
        for import in &contents.imports {
            found.extend(self.compare_import(import, home, policy));
        }
        found.extend(self.compare_inputs(&contents.inputs, home).map(stale));
        let folders = Folders { beside: home, search_path: self.search_path };
        let loaded = language::load(contents.root.clone(), &Unshadowed { contents, folders });
        let errors = loaded.diagnostics.into_iter().filter(|d| d.severity == Severity::Error);
        found.extend(errors.map(|error| Diagnostic { labels: Vec::new(), ..error }));
        found
    }

    /// The certificate chooses the names, so none may lead out of the folders that were given.
    fn compare_inputs(&self, then: &Readings, home: &Path) -> impl Iterator<Item = String> {
        let folders = self.search_path.iter().map(PathBuf::as_path).chain([self.folder]);
        let variables = then.environment.iter().flatten();
        let changed =
            variables.filter(|&(name, value)| std::env::var(name).ok().as_ref() != Some(value));
        let unlike = |(name, value): (&String, &String)| {
            format!("it needs {name}={value:?} in the environment of this run")
        };
        Territory::new(home, folders).differences(then).into_iter().chain(changed.map(unlike))
    }

    /// Settings are in no file. The claim names them, and the policy judges them.
    fn compare_config(
        &self,
        config: &Source,
        root: &Source,
        files: &[&Path],
    ) -> Option<Diagnostic> {
        let (written, settings) = config::split_settings(&config.text);
        let written = written.strip_suffix('\n').filter(|_| settings.is_some()).unwrap_or(written);
        let is_it = |text: &str| text == written || text == &*config.text;
        let is_inside =
            config::inside(root).is_some_and(|it| it.name == config.name && is_it(&it.text));
        let is_unwritten = files.is_empty() && settings.is_some() && written.is_empty();
        let is_on_disk =
            || files.iter().any(|file| folders::read(file).is_ok_and(|it| is_it(&it.text)));
        if is_inside || is_unwritten || is_on_disk() { None } else { self.compare(config, files) }
    }

    /// Looks where loading would, then anywhere in the folder.
    fn compare_import(&self, import: &Source, home: &Path, policy: &Policy) -> Option<Diagnostic> {
        let module = import.name.trim_end_matches(".tla");
        let replaces_built_in = standard::text(module).is_some();
        let search_path = if replaces_built_in { &[] } else { self.search_path };
        let folders = [home].into_iter().chain(search_path.iter().map(PathBuf::as_path));
        if let Some(path) =
            folders.map(|folder| folder.join(&import.name)).find(|path| folders::exists(path))
        {
            return self.compare(import, &[&path]);
        }
        if replaces_built_in {
            return Some(stale(format!("{} is not in {}", import.name, home.display())));
        }
        let candidates = self.nearest(&import.name, home, home);
        let is_admitted = policy.admits(module, Digest::of(import.text.as_bytes()));
        let is_library = library::source(module).is_some_and(|own| own.text == import.text);
        if is_library || (candidates.is_empty() && is_admitted) {
            return None;
        }
        // Nothing says which of several files is the library, and one may be a forgotten copy.
        let namesakes = self.files.get(std::ffi::OsStr::new(&import.name)).into_iter().flatten();
        let differing = namesakes.filter_map(|path| self.compare(import, &[path])).next();
        self.compare(import, &candidates)
            .or(differing.map(|difference| {
                difference
                    .help("another file of that name matches; name the library's folder with `-I`")
            }))
            .or_else(|| {
                library::source(module)
                    .and(candidates.first())
                    .map(|path| in_place_of_library(path))
            })
    }

    fn compare(&self, embedded: &Source, candidates: &[&Path]) -> Option<Diagnostic> {
        let mut difference = self.absent(embedded);
        for path in candidates {
            difference = match folders::read(path) {
                Ok(source) if source.text == embedded.text => return None,
                Ok(source) => changed(&source, embedded),
                Err(unreadable) => unreadable,
            };
        }
        Some(difference)
    }

    /// The files of this name that a certificate can be about. An archive mirrors the folders of
    /// its sources, so those whose folder ends most like `archived` come first; then those in
    /// `home`; then the shallowest.
    fn nearest(&self, name: &str, archived: &Path, home: &Path) -> Vec<&Path> {
        let mut all = self.files.get(OsStr::new(name)).map_or(&[][..], Vec::as_slice);
        for (depth, wanted) in archived.iter().rev().map(Some).enumerate() {
            let start = all.partition_point(|it| outwards(it, self.folder).nth(depth) < wanted);
            let end = all.partition_point(|it| outwards(it, self.folder).nth(depth) <= wanted);
            if start == end {
                break;
            }
            all = &all[start..end];
        }
        let rank = |path: &PathBuf| {
            (folder_of(path) == home, Reverse(outwards(path, self.folder).count()))
        };
        let best = all.iter().map(rank).max();
        all.iter().filter(|path| Some(rank(path)) == best).map(PathBuf::as_path).collect()
    }

    fn absent(&self, source: &Source) -> Diagnostic {
        stale(format!("{} is not under {}", source.name, self.folder.display())).help(
            "a library module may instead be found through `-I`, or admitted by `--allow-assumed`",
        )
    }
}

/// The names of the folders between a file and `root`.
fn outwards<'p>(file: &'p Path, root: &Path) -> impl Iterator<Item = &'p OsStr> + use<'p> {
    folder_of(file).strip_prefix(root).unwrap_or(folder_of(file)).iter().rev()
}

/// The file that a source of the certificate in `file` is, if an archive mirrors its folder.
pub(super) fn mirrored(file: &Path, embedded: &Source) -> Option<PathBuf> {
    let folder = folder_of(file);
    let original = |archive: &Path| {
        Some(archive.parent()?.join(folder.strip_prefix(archive).ok()?).join(&embedded.name))
    };
    first_copy(embedded, folder.ancestors().filter_map(original))
}

/// The files of this name that `source`, which lies at `path`, names in quotes, as `#include` does.
fn quoted(source: &Source, path: &Path, name: &str) -> Vec<PathBuf> {
    let quoted = source.text.lines().flat_map(|line| line.split('"').skip(1).step_by(2));
    let named = quoted.filter(|inner| Path::new(inner).ends_with(name));
    named
        .map(|inner| path_clean::clean(path.with_file_name(inner)))
        .filter(|it| it.is_file())
        .collect()
}

fn first_copy(embedded: &Source, mut paths: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let is_copy = |path: &Path| folders::read(path).is_ok_and(|it| it.text == embedded.text);
    paths.find(|path| path.is_file() && is_copy(path)).map(path_clean::clean)
}

/// The certificate's modules, and a refusal wherever the folders have one that it lacks. Such a file
/// would now take the place of a built-in module, or of one appended to the root's file.
struct Unshadowed<'a> {
    contents: &'a Contents,
    folders: Folders<'a>,
}

impl Library for Unshadowed<'_> {
    fn beside(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        match self.contents.imports.beside(module)? {
            None => refuse(self.folders.beside(module)?),
            embedded => Ok(embedded),
        }
    }

    fn elsewhere(&self, module: &str) -> Result<Option<Source>, Diagnostic> {
        refuse(self.folders.elsewhere(module)?)
    }
}

fn refuse(shadow: Option<Source>) -> Result<Option<Source>, Diagnostic> {
    let Some(shadow) = shadow else { return Ok(None) };
    Err(stale(format!("{} now replaces a module that it uses", file_name(&shadow))))
}

/// Says where `now`, which is on disk, first departs from `embedded`.
pub fn changed(now: &Source, embedded: &Source) -> Diagnostic {
    let same = now.text.lines().zip(embedded.text.lines()).take_while(|(a, b)| a == b).count();
    stale(format!("{} has changed, first at line {}", file_name(now), same + 1))
}

/// Loading would take the library's module, so a reader is likely to think of that one.
fn in_place_of_library(path: &Path) -> Diagnostic {
    let message =
        format!("the certificate uses {}, not the library's module of that name", path.display());
    Diagnostic::warning("tlacert::audit::own_library", message)
        .help("if that is meant, name its folder with `-I`")
}

pub fn stale(why: String) -> Diagnostic {
    Diagnostic::error("tlacert::certificate::stale", format!("the certificate is stale: {why}"))
        .help("run `tlacert check` to bring the archive up to date")
}
