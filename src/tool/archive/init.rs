//! Untrusted. Writes a first `tlacert.toml` for a folder of specifications.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::manifest::FILE_NAME;
use crate::survey::{Survey, is_module};
use crate::{homes, normal, shown};
use checker::Verdict;
use evidence::output::{self, Kind};
use host::folders::{self, folder_of};
use host::report::Report;
use language::Diagnostic;

pub fn init(folder: &Path, search_path: &[PathBuf]) -> Result<Report, Report> {
    let (folder, file) = (normal(folder), shown(&normal(folder).join(FILE_NAME)));
    let io = |diagnostic| Report::failure(Verdict::Io, diagnostic);
    let mut survey = Survey::new(folder.clone(), &folder.join("certificates"), search_path)?;
    output::admit(&[(&file, Kind::Manifest)], []).map_err(io)?;
    let quoted = |path: &Path| toml::Value::from(homes::route(&folder, &normal(path))).to_string();

    let jars = folders::files_under(&folder, folders::is_jar).map_err(io)?;
    let mut library = Vec::new();
    while let Some(home) = survey.wanted_folder(&jars) {
        library.push(quoted(&home));
        survey.search_path.push(home);
    }
    let mut text = format!(
        "# What `tlacert check` does here. Proofs are found without being listed.\n\
         library = [{}]\nexclude = []\n",
        library.join(", ")
    );
    let (mut report, mut paired) = (Report::together(&[]), 0);
    let is_config = |file: &&PathBuf| file.extension().is_some_and(|it| it == "cfg");
    for config in survey.inventory.work.iter().filter(is_config) {
        let candidates = survey.candidates(config).map_err(|(_, refusal)| refusal)?;
        let chosen = likeliest(config, &candidates);
        let table =
            |module| format!("[[model]]\nmodule = {}\nconfig = {}", quoted(module), quoted(config));
        if let Some(module) = chosen {
            paired += 1;
            let _ = writeln!(text, "\n{}", table(module));
            continue;
        }
        let mut tables = Vec::from_iter(candidates.iter().map(|module| table(module)));
        let namesake = config.with_extension("tla");
        tables.extend(tables.is_empty().then(|| table(&namesake)));
        for table in tables {
            let _ = writeln!(text, "\n# {}", table.replace('\n', "\n# "));
        }
        let message = format!("no one module was found for {}", shown(config).display());
        let help = format!("complete its table in {}, which is commented out", file.display());
        report
            .diagnostics
            .push(Diagnostic::warning("tlacert::archive::unpaired", message).help(help));
    }
    output::write(&file, Kind::Manifest, text.as_bytes())
        .map_err(|error| io(output::unwritable(&file, error)))?;
    report.notes.push(format!("wrote {}; `tlacert check` runs what it lists", file.display()));
    report.details.insert("models", paired.into());
    Ok(report)
}

/// The only module that fits, or else the one with the longest name that starts the configuration's.
fn likeliest<'a>(config: &Path, fitting: &'a [PathBuf]) -> Option<&'a PathBuf> {
    let stem = |file: &Path| file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let named =
        fitting.iter().filter(|it| fitting.len() == 1 || stem(config).starts_with(&stem(it)));
    named.max_by_key(|module| stem(module).len())
}

impl Survey {
    /// A folder or a `.jar` that is not yet searched, and has a module that some other cannot find.
    fn wanted_folder(&self, jars: &[PathBuf]) -> Option<PathBuf> {
        let modules = || self.inventory.work.iter().filter(|file| is_module(file));
        let homes: BTreeSet<_> =
            modules().map(|it| folder_of(it)).chain(jars.iter().map(PathBuf::as_path)).collect();
        modules().filter_map(|module| self.load(module).err()).find_map(|refusal| {
            let missing =
                refusal.diagnostics.iter().find(|it| it.code == "tlacert::module::missing")?;
            let name = format!("{}.tla", refusal.sources.text(missing.labels.first()?.0));
            let new = homes.iter().filter(|home| !self.search_path.iter().any(|it| it == *home));
            let holding = new.filter(|home| folders::exists(&home.join(&name)));
            holding.min_by_key(|home| home.iter().count()).map(PathBuf::from)
        })
    }
}
