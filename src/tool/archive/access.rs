//! Untrusted. What a model may read and write, besides its modules.

use std::collections::{BTreeMap, BTreeSet};
use std::env::VarError;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{manifest, normal};
use checker::Verdict;
use evidence::output::{self, Kind};
use host::folders::folder_of;
use host::inputs::{INPUT_BYTES, Territory, too_large};
use host::report::Report;
use language::expr::{self, Expr, Head, Operator};
use language::inputs::{Environment, Outside, Readings};
use language::source::Source;
use language::spec::Spec;
use language::walk::each_node;

/// Names more folders, separated as in `PATH`. TLC's command line has no flag for that.
const FOLDERS_VARIABLE: &str = "TLACERT_ALLOW_FILES";

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Access {
    /// Let `IOEnv` see this variable; the certificate then holds its value
    #[arg(long = "env", value_name = "NAME[=VALUE]")]
    variables: Vec<String>,
    /// Let a model read and write files under this folder too
    #[arg(long = "allow-files", value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Names start in the current folder, and each variable that a module names is seen.
    #[arg(skip)]
    is_like_tlc: bool,
}

impl Access {
    pub fn like_tlc() -> Self {
        Self { is_like_tlc: true, ..Self::default() }
    }

    /// How what a model of `spec` would read now differs from what it read.
    pub(crate) fn differences(&self, spec: &Spec, then: &Readings) -> Vec<String> {
        let mut found = self.territory(spec).differences(then);
        match (&then.environment, self.environment(spec)) {
            (None, _) => {}
            (Some(_), Err(why)) => found.push(why),
            (Some(then), Ok(now)) => {
                let names = BTreeSet::from_iter(then.keys().chain(now.keys()));
                let changed = names.into_iter().filter(|&name| then.get(name) != now.get(name));
                found.extend(changed.map(|name| format!("`--env {name}` is not what it was")));
            }
        }
        found
    }

    /// A specification that is in memory has no folder.
    fn territory(&self, spec: &Spec) -> Territory {
        let module = spec.sources.iter().find_map(|source| source.path.as_deref()).map(normal);
        let home = module.as_deref().map(folder_of);
        let is_project = |folder: &&Path| folder.join(manifest::FILE_NAME).is_file();
        let project = home.and_then(|home| home.ancestors().find(is_project));
        let base = if self.is_like_tlc { Some(Path::new(".")) } else { home };
        let listed = std::env::var_os(FOLDERS_VARIABLE).unwrap_or_default();
        let listed = Vec::from_iter(std::env::split_paths(&listed));
        let allowed = self.folders.iter().chain(&listed).map(PathBuf::as_path);
        let own = [home, project, base].into_iter().flatten();
        Territory::new(base.unwrap_or(Path::new(".")), own.chain(allowed))
    }

    fn environment(&self, spec: &Spec) -> Result<Environment, String> {
        let mut environment = Environment::new();
        let named = if self.is_like_tlc { named_variables(spec)? } else { Vec::new() };
        let given = self.variables.iter().map(|entry| match entry.split_once('=') {
            Some((name, value)) => (name, Some(value)),
            None => (&entry[..], None),
        });
        for (name, value) in given.chain(named.into_iter().map(|name| (name, None))) {
            match value.map_or_else(|| std::env::var(name), |value| Ok(value.into())) {
                Ok(value) => _ = environment.insert(name.into(), value),
                Err(VarError::NotPresent) => {}
                Err(VarError::NotUnicode(_)) => return Err(format!("{name} is not UTF-8")),
            }
        }
        Ok(environment)
    }
}

/// The `X` of each `IOEnv.X` and `"X" \in DOMAIN IOEnv`. After any other use, no fewer variables
/// than all would give the same result, and those would go into the certificate.
fn named_variables(spec: &Spec) -> Result<Vec<&str>, String> {
    use expr::Kind::{Apply, Operator as Form, String as Text};
    let is_environment = |expr: &Expr| match expr.kind {
        Apply(Head::Definition(id), _) => &*spec[spec.original(id)].name == "IOEnv",
        _ => false,
    };
    let is_domain = |expr: &Expr| match &expr.kind {
        Form(Operator::Domain, operands) => is_environment(&operands[0]),
        _ => false,
    };
    let bodies = spec.definitions.iter().filter_map(|definition| definition.body.as_ref());
    let (mut names, mut uses) = (Vec::new(), 0);
    for formula in bodies.chain(spec.facts.iter().map(|fact| &fact.statement.goal)) {
        each_node(formula, &mut |node| {
            uses += usize::from(is_environment(node));
            let key = match &node.kind {
                Form(Operator::Application, parts) if is_environment(&parts[0]) => &parts[1],
                Form(Operator::In | Operator::NotIn, parts) if is_domain(&parts[1]) => &parts[0],
                _ => return,
            };
            if let Text(name) = &key.kind {
                names.push(&**name);
            }
        });
    }
    let refusal = "`IOEnv` is used without a variable's name, so a certificate would hold the \
                   whole environment; name the variables with `tlacert explore --env`";
    if uses == names.len() { Ok(names) } else { Err(refusal.into()) }
}

/// The outside of one search. What the model writes waits here until the search ends.
pub(crate) struct Files {
    territory: Territory,
    environment: Result<Environment, String>,
    /// The run's other outputs.
    reserved: Vec<PathBuf>,
    ledger: Mutex<Ledger>,
}

#[derive(Default)]
struct Ledger {
    /// The modules too.
    read: Vec<PathBuf>,
    bytes_read: u64,
    written: BTreeMap<PathBuf, String>,
}

impl Files {
    pub(crate) fn new(
        access: &Access,
        spec: &Spec,
        config: &Source,
        reserved: Vec<PathBuf>,
    ) -> Self {
        let read =
            spec.sources.iter().chain([config]).filter_map(|source| source.path.clone()).collect();
        Self {
            territory: access.territory(spec),
            environment: access.environment(spec),
            reserved,
            ledger: Mutex::new(Ledger { read, ..Ledger::default() }),
        }
    }

    /// Nothing tells a model's earlier output from the user's own file, so neither is replaced.
    pub(crate) fn finish(&self, report: &mut Report) {
        let Ledger { written, .. } = std::mem::take(&mut *self.ledger());
        for (file, text) in written {
            let is_there =
                file.is_file() && std::fs::read(&file).is_ok_and(|it| it == text.as_bytes());
            if !is_there && let Err(error) = output::write(&file, Kind::Log, text.as_bytes()) {
                report.fail(Verdict::Io, output::unwritable(&file, error));
            }
        }
    }

    fn locate(&self, name: &str) -> Result<PathBuf, String> {
        let path = self.territory.locate(name)?;
        if self.reserved.iter().any(|other| output::is_one_file(other, &path)) {
            return Err(format!("{name} is also named as an output of this run"));
        }
        Ok(path)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Outside for Files {
    fn environment(&self) -> Result<Environment, String> {
        self.environment.clone()
    }

    fn read(&self, name: &str) -> Result<Option<Arc<str>>, String> {
        let (path, mut ledger) = (self.locate(name)?, self.ledger());
        let own = ledger.written.iter().find(|(other, _)| output::is_one_file(other, &path));
        let text = match own {
            Some((_, text)) => Some(Source::new(name, None, text).text),
            None => self.territory.read(name)?,
        };
        let bytes = ledger.bytes_read + text.as_ref().map_or(0, |text| text.len() as u64);
        if bytes > INPUT_BYTES {
            return Err(format!("cannot read {name}: {}", too_large()));
        }
        ledger.bytes_read = bytes;
        ledger.read.push(path);
        Ok(text)
    }

    fn write(&self, name: &str, text: &str, appends: bool) -> Result<(), String> {
        let (path, mut ledger) = (self.locate(name)?, self.ledger());
        let changes = appends || ledger.written.get(&path).is_none_or(|own| own != text);
        if changes && ledger.read.iter().any(|other| output::is_one_file(other, &path)) {
            return Err(format!("the model changes {name} after it has read it"));
        }
        let content = ledger.written.entry(path).or_default();
        if !appends {
            content.clear();
        }
        content.push_str(text);
        Ok(())
    }
}
