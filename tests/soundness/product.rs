//! The product, as these tests drive it: files in, and the JSON of its reports out.

use std::path::{Path, PathBuf};

use serde_json::Value;

use archive::subject::{Subject, read_config};
use audit::{Audit, Policy, Work};
use host::report::Report;

/// Enough for the small steps that are generated. Half of them are false, and use it up.
const BUDGET: u64 = 6_000;

/// Runs `work` on one worker, with the stack that the product needs.
pub(super) fn on_a_worker<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    host::workers::pool(Some(std::num::NonZeroUsize::MIN)).build().unwrap().install(work)
}

/// Proves a module and gives the file of its certificate, or the report that refuses the module.
pub(super) fn prove(module: &Path) -> Result<PathBuf, Value> {
    let options = prover::Options { budget: Some(BUDGET), ..Default::default() };
    let found = Subject::load(module, &[]).map_err(|refusal| json(&refusal))?.prove(&options);
    let bytes = found.certificate.ok_or_else(|| json(&found.report))?.to_bytes();
    let file = module.with_extension("tlacert");
    std::fs::write(&file, bytes).unwrap();
    Ok(file)
}

/// Rechecks certificates together, which links them.
pub(super) fn recheck(certificates: Vec<PathBuf>) -> Vec<Value> {
    let policy = &Policy::default();
    let audit = Audit { work: Work::Whole, checkout: None, expected: &[], policy };
    audit.run(certificates).each.iter().map(|(_, report)| json(report)).collect()
}

/// Explores a model, and rechecks what is found.
pub(super) fn explore(module: &Path, configuration: &Path) -> Value {
    let found = Subject::load(module, &[]).and_then(|subject| {
        Ok(subject.explore(read_config(configuration)?, &explorer::Options::default()))
    });
    json(
        &found.map_or_else(
            |refusal| refusal,
            |finding| finding.rechecked(&Default::default()).report,
        ),
    )
}

fn json(report: &Report) -> Value {
    serde_json::to_value(report).unwrap()
}
