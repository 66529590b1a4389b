//! Untrusted. Sorts the files under a path: those to check, and those that only look like work.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::manifest::{self, Manifest};
use super::shown;
use super::survey::Obstacle;
use checker::Verdict;
use host::folders::{self, folder_of};
use host::report::Report;
use import::Notation;
use language::Diagnostic;

const EXTENSIONS: [&str; 4] = ["tla", "cfg", "pml", "xml"];

#[derive(Default)]
pub(super) struct Inventory {
    /// Modules, configurations, and Promela and UPPAAL models, sorted.
    pub(super) work: Vec<PathBuf>,
    /// Files that look like work, each with why it is not checked.
    strays: Vec<(PathBuf, String)>,
    /// Hidden names and links to folders, with work behind them.
    unvisited: Vec<PathBuf>,
}

impl Inventory {
    pub(super) fn new(path: &Path, manifest: &Manifest) -> Result<Self, Diagnostic> {
        let mut inventory = Self::default();
        if path.is_dir() {
            inventory.add_folder(path, manifest)?;
        } else {
            inventory.add_named(path)?;
        }
        Ok(inventory)
    }

    /// All that `check` would check or complain of.
    pub(super) fn files(&self) -> impl Iterator<Item = &Path> {
        self.work.iter().chain(self.strays.iter().map(|(file, _)| file)).map(PathBuf::as_path)
    }

    /// Each `tlacert.toml` that lists work and does not apply.
    pub(super) fn manifests(&self) -> impl Iterator<Item = &Path> {
        self.files().filter(|file| file.ends_with(manifest::FILE_NAME))
    }

    pub(super) fn obstacles(&self) -> impl Iterator<Item = Obstacle> {
        self.strays.iter().map(|(file, why)| stray(&shown(file), why))
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.unvisited.iter().map(|path| {
            let why = if is_hidden(path) { "it is hidden" } else { "it is a link to a folder" };
            let message = format!("{} is passed over: {why}", shown(path).display());
            Diagnostic::warning("tlacert::archive::passed_over", message)
                .help("name it on the command line to check it, or exclude it in tlacert.toml")
        })
    }

    /// A module that is named by itself brings its own configuration.
    fn add_named(&mut self, file: &Path) -> Result<(), Diagnostic> {
        if !EXTENSIONS.iter().any(|known| has_extension(file, known)) {
            let why = "its name does not end in `.tla`, `.cfg`, `.pml` or `.xml`";
            self.strays.push((file.into(), why.into()));
            return Ok(());
        }
        self.work.push(file.into());
        let Some((_, companion)) =
            [("tla", "cfg"), ("xml", "q")].into_iter().find(|(own, _)| has_extension(file, own))
        else {
            return Ok(());
        };
        for entry in WalkDir::new(folder_of(file)).min_depth(1).max_depth(1).sort_by_file_name() {
            let other = entry.map_err(|error| folders::unreadable(file, error))?.into_path();
            if other.file_stem() == file.file_stem() && lower_extension(&other) == companion {
                self.add_found(other);
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, manifest: &Manifest) -> Result<(), Diagnostic> {
        let mut entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry.map_err(|error| folders::unreadable(folder, error))?;
            let path = entry.path();
            let is_excluded = manifest.excludes(path);
            if is_excluded || is_hidden(path) || (entry.path_is_symlink() && path.is_dir()) {
                if entry.file_type().is_dir() {
                    entries.skip_current_dir();
                }
                if !is_excluded && hides_work(&entry, folder) {
                    self.unvisited.push(entry.into_path());
                }
            } else if entry.file_name().eq_ignore_ascii_case(manifest::FILE_NAME) {
                if !manifest.is_read_from(path) && Manifest::may_list_work(path) {
                    let why = "only the nearest `tlacert.toml` at or above a checked path applies";
                    self.strays.push((entry.into_path(), why.into()));
                }
            } else if !path.is_dir() {
                self.add_found(entry.into_path());
            }
        }
        Ok(())
    }

    fn add_found(&mut self, file: PathBuf) {
        let extension = lower_extension(&file);
        let why = match &*extension {
            "xml" if !Notation::Uppaal.claims(&file) => return,
            "q" if has_extension(&file, "q") && self.has_model(&file) => return,
            "q" if !has_queries(&file) => return,
            "q" => "queries go in `M.q`, beside the UPPAAL model `M.xml`".into(),
            "prom" | "promela" | "prm" => "the name of a Promela model must end in `.pml`".into(),
            "xta" => "UPPAAL models are read only from `.xml` files".into(),
            known if !EXTENSIONS.contains(&known) => return,
            known if has_extension(&file, known) => return self.work.push(file),
            known => format!("its name must end in `.{known}`, in lower case"),
        };
        self.strays.push((file, why));
    }

    fn has_model(&self, queries: &Path) -> bool {
        let model = queries.with_extension("xml");
        self.work.contains(&model) || (model.exists() && Notation::Uppaal.claims(&model))
    }
}

/// The failure for a file that looks like work and is not checked.
pub(super) fn stray(file: &Path, why: &str) -> Obstacle {
    let message = format!("{} is not checked: {why}", file.display());
    let diagnostic = Diagnostic::error("tlacert::archive::unchecked", message)
        .help("change it so that it can be checked, or exclude it in tlacert.toml");
    (file.to_owned(), Report::failure(Verdict::Incomplete, diagnostic))
}

/// A link to a folder under `root` leads to nothing new. Other tools keep `.cfg` files in hidden folders.
fn hides_work(entry: &DirEntry, root: &Path) -> bool {
    let is_work = |file: &Path, has_own_name: bool| match &*lower_extension(file) {
        "tla" | "pml" => true,
        "cfg" => has_own_name || !is_hidden(entry.path()),
        "xml" => Notation::Uppaal.claims(file),
        _ => false,
    };
    let is_inside =
        || Some(entry.path().canonicalize().ok()?.starts_with(root.canonicalize().ok()?));
    if entry.path_is_symlink() && is_inside() == Some(true) {
        return false;
    }
    let mut under = WalkDir::new(entry.path()).into_iter().flatten();
    under.any(|found| found.path().is_file() && is_work(found.path(), found.depth() == 0))
}

/// Other languages have `.q` files too.
fn has_queries(file: &Path) -> bool {
    let marks = ["A[]", "A<>", "E[]", "E<>", "-->"];
    let is_query = |text: &str| marks.iter().any(|mark| text.replace(' ', "").contains(mark));
    folders::read(file).map_or(true, |source| is_query(&source.text))
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own == extension)
}

fn lower_extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
