//! Untrusted. Finds the proofs and the models under a path, and the place of each certificate.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::expectation::Expectation;
use super::inventory::{Inventory, stray};
use super::manifest::Manifest;
use super::settings::Settings;
use super::{Job, shown};
use crate::subject::{self, Subject};
use audit::EXTENSION;
use checker::Verdict;
use host::folders::{self, folder_of};
use host::report::Report;
use import::{Imported, Notation, Question, pluscal};
use language::Diagnostic;
use language::proof::{Citation, Proof};
use language::source::Sources;
use language::spec::{Spec, Unit};
use language::syntax::each_module;
use language::syntax::token::Token;

/// One of the paths given to `check`. All paths here are absolute.
pub(super) struct Survey {
    pub(super) path: PathBuf,
    /// The archive mirrors the folders under this one.
    pub(super) base: PathBuf,
    archive: PathBuf,
    pub(super) manifest: Manifest,
    pub(super) search_path: Vec<PathBuf>,
    pub(super) inventory: Inventory,
}

/// A file that gives no job, and why that is a failure.
pub(super) type Obstacle = (PathBuf, Report);

impl Survey {
    pub(super) fn new(
        path: PathBuf,
        archive: &Path,
        search_path: &[PathBuf],
    ) -> Result<Self, Report> {
        if let Err(error) = path.metadata() {
            return Err(Report::failure(Verdict::Io, folders::unreadable(&shown(&path), error)));
        }
        let manifest = Manifest::governing(&path)?;
        let folder = if path.is_dir() { &path } else { folder_of(&path) };
        let beside_archive = archive.parent().filter(|parent| folder.starts_with(parent));
        let base = beside_archive.or(folder.parent()).unwrap_or(folder).to_owned();
        let library = manifest.library.iter().map(|folder| shown(folder));
        let search_path = library.chain(search_path.iter().cloned()).collect();
        let inventory = Inventory::new(&path, &manifest)
            .map_err(|error| Report::failure(Verdict::Io, error))?;
        Ok(Self { path, base, archive: archive.to_owned(), manifest, search_path, inventory })
    }

    pub(super) fn jobs(&self) -> Vec<Result<Job, Obstacle>> {
        let mut jobs: Vec<_> = self.inventory.obstacles().map(Err).collect();
        let mut translated = BTreeSet::new();
        for file in self.inventory.work.clone() {
            if Notation::of(&file).is_some() {
                match self.properties_of(&file) {
                    Ok(each) => jobs.extend(each.into_iter().map(Ok)),
                    Err(report) => jobs.push(Err((shown(&file), report))),
                }
            } else if is_module(&file) {
                translated.insert(shown(&file));
                jobs.extend(stale_translation(&shown(&file)).map(Err));
                jobs.extend(self.inner_model(&file));
                jobs.extend(later_proofs(&shown(&file)).map(Err));
                jobs.extend(self.proof_in(&file).transpose());
            } else if !self.manifest.models.iter().any(|model| model.is_configured_by(&file)) {
                let module = self.pair(&file);
                jobs.push(module.map(|module| self.job(&module, Some(&file))));
            }
        }
        for model in &self.manifest.models {
            let config = model.config();
            if Notation::of(&model.module).is_some() {
                let job = self.property_job(&model.module, model.property.clone());
                let job = Job { expect: model.expectation(), ..job };
                jobs.extend(model.module.starts_with(&self.path).then_some(Ok(job)));
            } else if config.starts_with(&self.path) || model.module.starts_with(&self.path) {
                jobs.extend(model.variants.iter().map(|settings| {
                    let job = self.varied_job(&model.module, Some(&config), settings.clone());
                    Ok(Job { expect: model.expectation(), ..job })
                }));
            }
        }
        let listed =
            self.manifest.proofs.iter().filter(|proof| proof.module.starts_with(&self.path));
        jobs.extend(
            listed.map(|it| Ok(Job { expect: it.expect.into(), ..self.job(&it.module, None) })),
        );
        let roots: BTreeSet<_> = jobs.iter().flatten().map(|job| &job.module).collect();
        let imported: BTreeSet<_> = roots.iter().flat_map(|root| self.modules_of(root)).collect();
        let others = imported.difference(&translated);
        jobs.extend(others.filter_map(|module| stale_translation(module)).map(Err));
        jobs
    }

    /// The files of a root module and of those that it imports, wherever they lie.
    fn modules_of(&self, root: &Path) -> Vec<PathBuf> {
        let subject = Notation::of(root).is_none().then(|| self.load(root).ok()).flatten();
        let sources = subject.iter().flat_map(|subject| subject.spec.sources.iter());
        sources.filter_map(|source| Some(shown(&super::normal(source.path.as_ref()?)))).collect()
    }

    /// A job for each property of a Promela or UPPAAL model that the manifest does not list.
    fn properties_of(&self, file: &Path) -> Result<Vec<Job>, Report> {
        let is_listed = |property: &Option<String>| {
            let mut listed = self.manifest.models.iter();
            listed.any(|model| model.module == file && model.property == *property)
        };
        let all = Imported::read(&shown(file), &Question::default())?.checks().into_iter();
        let unlisted = all.filter(|property| !is_listed(property));
        Ok(unlisted.map(|property| self.property_job(file, property)).collect())
    }

    fn property_job(&self, file: &Path, property: Option<String>) -> Job {
        let mut name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        name.extend(property.iter().flat_map(|property| ["+", property]));
        let job = self.job(file, None);
        let certificate = job.certificate.with_file_name(format!("{name}.model.{EXTENSION}"));
        Job { certificate, property, ..job }
    }

    /// A module that does not load may hold proofs, so it is an obstacle.
    fn proof_in(&self, module: &Path) -> Result<Option<Job>, Obstacle> {
        if self.manifest.proofs.iter().any(|proof| proof.module == module) {
            return Ok(None);
        }
        let subject = self.load(module).map_err(|report| (shown(module), report))?;
        let job = self.job(module, None);
        // Deleting the last proof of a module must not take it out of the check.
        Ok((has_proof(&subject.spec) || job.certificate.exists()).then_some(job))
    }

    /// TLC reads a `---- CONFIG Name ----` beside the module `Name` in its file.
    fn inner_model(&self, module: &Path) -> Option<Result<Job, Obstacle>> {
        let source = folders::read(module).ok()?;
        let is_own = language::config::inside(&source).is_some();
        if language::config::openings(&source.text).count() > usize::from(is_own) {
            let why = "it may hold only one configuration, which must have the module's name";
            return Some(Err(stray(&shown(module), why)));
        }
        let is_listed = self.manifest.models.iter().any(|model| model.is_configured_by(module));
        (is_own && !is_listed).then(|| Ok(self.job(module, Some(module))))
    }

    /// The module of the same name, unless it does not fit and exactly one other beside it does.
    fn pair(&self, config: &Path) -> Result<PathBuf, Obstacle> {
        let (fitting, namesake) = (self.candidates(config)?, config.with_extension("tla"));
        match &fitting[..] {
            [only] => Ok(only.clone()),
            _ if namesake.exists() => Ok(namesake),
            _ => Err((shown(config), unpaired(config, &fitting))),
        }
    }

    /// The module of the same name if it may fit, and otherwise those beside it that do.
    pub(super) fn candidates(&self, config: &Path) -> Result<Vec<PathBuf>, Obstacle> {
        let source =
            subject::read_config(&shown(config)).map_err(|report| (shown(config), report))?;
        let fits =
            |module: &Path| self.load(module).map(|subject| subject.fits(source.clone())).ok();
        let namesake = config.with_extension("tla");
        if namesake.exists() && fits(&namesake) != Some(false) {
            return Ok(vec![namesake]);
        }
        let beside = folder_of(config).read_dir().into_iter().flatten().flatten();
        let mut fitting: Vec<_> = beside.map(|entry| entry.path()).collect();
        fitting.retain(|file| {
            is_module(file) && !self.manifest.excludes(file) && fits(file) == Some(true)
        });
        fitting.sort();
        Ok(fitting)
    }

    pub(super) fn load(&self, module: &Path) -> Result<Subject, Report> {
        Subject::load(&shown(module), &self.search_path)
    }

    fn job(&self, module: &Path, config: Option<&Path>) -> Job {
        self.varied_job(module, config, Settings::default())
    }

    fn varied_job(&self, module: &Path, config: Option<&Path>, settings: Settings) -> Job {
        let suffix = settings.suffix();
        let stem =
            |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = match config {
            None => format!("{}.proof", stem(module)),
            Some(config) if config == module => format!("{}.tla{suffix}.model", stem(module)),
            Some(config) if stem(config) == stem(module) => {
                format!("{}{suffix}.model", stem(config))
            }
            Some(config) => format!("{}+{}{suffix}.model", stem(config), stem(module)),
        };
        let source = config.filter(|config| config.starts_with(&self.base)).unwrap_or(module);
        Job {
            module: shown(module),
            config: config.map(shown),
            property: None,
            certificate: shown(&self.mirror(folder_of(source)).join(format!("{name}.{EXTENSION}"))),
            settings,
            expect: Expectation::default(),
            home: self.base.clone(),
            search_path: self.search_path.clone(),
        }
    }

    pub(super) fn mirror(&self, folder: &Path) -> PathBuf {
        self.archive.join(folder.strip_prefix(&self.base).unwrap_or(Path::new("")))
    }
}

/// Whatever is certified of such a module is not about the algorithm that it shows.
fn stale_translation(module: &Path) -> Option<Obstacle> {
    let mut sources = Sources::default();
    sources.add(folders::read(module).ok()?);
    let report = match pluscal::staleness(&sources) {
        Ok(stale) => Report::failure(Verdict::Incomplete, stale?),
        Err(error) => folders::failure(error, Verdict::InvalidModule),
    };
    Some((module.to_owned(), report.about(sources)))
}

/// `prove` checks the first module of a file, with those nested in it.
fn later_proofs(module: &Path) -> Option<Obstacle> {
    let source = folders::read(module).ok()?;
    let mut later = each_module(&source.text).skip(1).flatten();
    let why = "a module after its first has proofs, and needs a file of its own";
    later
        .any(|lexeme| matches!(lexeme.token, Token::By | Token::Obvious | Token::Qed))
        .then(|| stray(module, why))
}

pub(super) fn is_module(file: &Path) -> bool {
    file.extension() == Some(OsStr::new("tla"))
}

/// A module that only states theorems, as many specifications do, holds no proof.
fn has_proof(spec: &Spec) -> bool {
    let root = spec[spec.root].span.source;
    let mut own = spec.facts.iter().filter(|fact| fact.span.source == root);
    let claims = |unit: &Unit| match unit {
        Unit::Use(cited) if cited.span.source == root => {
            cited.facts.iter().any(|(fact, _)| matches!(fact, Citation::Formula(_)))
        }
        _ => false,
    };
    own.any(|fact| !matches!(fact.proof, Proof::Missing))
        || spec[spec.root].units.iter().any(claims)
}

fn unpaired(config: &Path, fitting: &[PathBuf]) -> Report {
    let names: Vec<_> = fitting.iter().filter_map(|file| file.file_name()?.to_str()).collect();
    let why = match names.len() {
        0 => "no module beside it fits its names".to_owned(),
        _ => format!("it fits each of {}", names.join(", ")),
    };
    let message = format!("{} is not checked: {why}", shown(config).display());
    let diagnostic = Diagnostic::error("tlacert::archive::unpaired", message)
        .help("pair it with a module in a `[[model]]` table of tlacert.toml, or exclude it there");
    Report::failure(Verdict::Incomplete, diagnostic)
}
