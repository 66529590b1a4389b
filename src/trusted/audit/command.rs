//! Trusted. The `recheck` command, which is also the whole of `tlacert-recheck`.

use std::path::PathBuf;

use serde_json::json;

use crate::checkpoint::Checkpoints;
use crate::output::Output;
use crate::{Audit, Audited, Checkout, Policy, Work};
use checker::Verdict;
use format::{Digest, Shard};
use host::report::Report;

#[derive(clap::Args)]
pub struct Args {
    /// Certificates, or folders of them. Theorems proved in one discharge what another assumes
    #[arg(required = true, value_name = "CERT")]
    certificates: Vec<PathBuf>,
    /// Require the sources to be those under this folder
    #[arg(long, value_name = "DIR")]
    against: Option<PathBuf>,
    /// Require the certificates to have exactly these digests
    #[arg(long, value_name = "DIGEST")]
    expect: Vec<Digest>,
    #[command(flatten)]
    policy: Policy,
    /// Recheck one part of N, and print its receipts
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Take the receipts in this file for the work that they cover
    #[arg(long, value_name = "FILE", conflicts_with_all = ["shard", "checkpoint"])]
    join: Vec<PathBuf>,
    /// Evaluate a model's formulas afresh in each state, which is slower and simpler
    #[arg(long, conflicts_with_all = ["shard", "join", "checkpoint"])]
    plain: bool,
    #[command(flatten)]
    checkpoints: Checkpoints,
}

impl Args {
    pub fn run(&self, output: &Output, search_path: &[PathBuf]) -> Verdict {
        output.about(&self.certificates[0]);
        let Audited { mut each, mut overall, receipts } = match self.audit(search_path) {
            Ok(audited) => audited,
            Err(refusal) => return output.report(&refusal),
        };
        for (file, report) in &mut each {
            report.details.insert("certificate", file.to_string_lossy().into());
        }
        let reports = || each.iter().map(|(_, report)| report);
        if self.shard.is_some() {
            overall.details.insert("receipts", json!(receipts));
        }
        match &each[..] {
            [(_, only)] if self.shard.is_none() && overall.diagnostics.is_empty() => {
                output.report(only);
            }
            // A shard's receipts must be printed, and annotations have no place for them.
            _ if output.is_json() && !(output.annotates() && self.shard.is_some()) => {
                output.json_of_many(&overall, reports())
            }
            _ => {
                for (file, report) in &each {
                    output.diagnostics_of(&file.to_string_lossy(), report);
                }
                if self.shard.is_some() {
                    // Standard output holds the receipts alone, for a join to read.
                    output.diagnostics(&overall);
                    output.json(&json!({ "receipts": receipts }));
                    output.remark(&format!("{}: one shard; join the receipts\n", overall.verdict));
                } else {
                    output.summary(&table(&each), &overall, reports());
                }
            }
        }
        overall.verdict
    }

    fn audit(&self, search_path: &[PathBuf]) -> Result<Audited, Report> {
        let files = crate::certificates_in(&self.certificates)?;
        let checkout = self.against.as_ref().map(|folder| Checkout::scan(folder, search_path));
        let checkout = checkout.transpose().map_err(|error| Report::failure(Verdict::Io, error))?;
        let work = match self.shard {
            Some(shard) => Work::Shard(shard, self.checkpoints.clone()),
            None if self.plain => Work::Plain,
            None if self.join.is_empty() => Work::Resumable(self.checkpoints.clone()),
            None => Work::join(&self.join)?,
        };
        Ok(Audit { work, checkout, expected: &self.expect, policy: &self.policy }.run(files))
    }
}

pub fn table(each: &[(PathBuf, Report)]) -> Vec<Vec<String>> {
    let row = |(file, report): &(PathBuf, Report)| {
        let digest = report.digest.map(|digest| digest.to_string()).unwrap_or_default();
        let size = report.size().unwrap_or_default();
        vec![file.display().to_string(), report.verdict.to_string(), size, digest]
    };
    let heading = ["certificate", "verdict", "size", "digest"].map(String::from).into();
    [heading].into_iter().chain(each.iter().map(row)).collect()
}
