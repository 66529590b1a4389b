//! The library's entry points.

use std::path::{Path, PathBuf};

use crate::certificate::Certificate;
use crate::folders;
use crate::report::Report;
#[cfg(feature = "search")]
use crate::search::{self, Finding, Subject};
#[cfg(feature = "search")]
use crate::{explorer, prover};

/// Parses, resolves and level-checks a module. Its imports are looked for beside it, among the
/// built-in modules, then in each folder of `search_path`.
pub fn parse(module: &Path, search_path: &[PathBuf]) -> Report {
    on_workers(|| folders::load(module, search_path).0).unwrap_or_else(|refusal| refusal)
}

/// Proves the theorems of a module. The verdict is the rechecker's.
#[cfg(feature = "search")]
pub fn prove(module: &Path, search_path: &[PathBuf]) -> Finding {
    let options = prover::Options::default();
    certify(|| Ok(Subject::load(module, search_path)?.prove(&options)))
}

/// Checks the model that a configuration makes of a module. The verdict is the rechecker's.
#[cfg(feature = "search")]
pub fn explore(module: &Path, config: &Path, search_path: &[PathBuf]) -> Finding {
    certify(|| {
        let subject = Subject::load(module, search_path)?;
        Ok(subject.explore(search::read_config(config)?, &explorer::Options::default()))
    })
}

/// Rechecks a certificate file from the sources inside it.
pub fn recheck(certificate: &Path) -> Report {
    let recheck = || Certificate::open(certificate).map_or_else(Report::from, |c| c.recheck());
    on_workers(recheck).unwrap_or_else(|refusal| refusal)
}

#[cfg(feature = "search")]
impl Certificate {
    /// Writes the certificate atomically, in place of any file of that name.
    pub fn save(&self, file: &Path) -> std::io::Result<()> {
        crate::archive::store::write(self, file)
    }
}

#[cfg(feature = "search")]
fn certify(search: impl FnOnce() -> Result<Finding, Report> + Send) -> Finding {
    on_workers(|| search().map(Finding::rechecked)).flatten().unwrap_or_else(Finding::from)
}

/// The caller's own threads may not have the stack that the stated limits need.
fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Report> {
    let pool = crate::workers::pool(None).build().map_err(crate::workers::refusal)?;
    Ok(pool.install(work))
}
