//! Trusted. Splits a recheck into shards, and joins their receipts.
//!
//! A receipt is not signed: a join believes the machines that wrote them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::checkpoint::Checkpoints;
use checker::model::assumed_boolean;
use checker::reference::mixed::Mixture;
use checker::{Caveat, Conclusion, Method, Verdict};
use format::{Certificate, Digest, Shard};
use host::certificates;
use host::folders;
use host::report::Report;
use language::{Diagnostic, Monitor};

/// Among many certificates, one with less content than this goes whole to one shard.
const UNDIVIDED_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Receipt {
    digest: Digest,
    /// From 1.
    part: usize,
    of: usize,
    /// The certificate's exit status, provided that the other parts pass.
    status: u8,
    /// Whether this part compared values of different kinds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mixed_kinds: bool,
    /// Whether it took a negated variable to be a Boolean.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    assumed_boolean: bool,
}

/// How much of each certificate this run rechecks.
pub enum Work {
    Whole,
    /// The whole, with no result remembered from one state to the next.
    Plain,
    /// The whole, with checkpoints.
    Resumable(Checkpoints),
    Shard(Shard, Checkpoints),
    /// None of the evidence that these receipts vouch for.
    Join(BTreeMap<Digest, Vec<Receipt>>),
}

impl Work {
    /// Each file holds the output of one or more shards.
    pub fn join(files: &[PathBuf]) -> Result<Self, Report> {
        #[derive(Deserialize)]
        struct Output {
            receipts: Vec<Receipt>,
        }
        let mut receipts = BTreeMap::<_, Vec<_>>::new();
        for file in files {
            let input = std::fs::File::open(file)
                .map_err(|error| Report::failure(Verdict::Io, folders::unreadable(file, error)))?;
            let input = std::io::BufReader::new(input);
            for output in serde_json::Deserializer::from_reader(input).into_iter::<Output>() {
                let output = output.map_err(|error| {
                    let message = format!("{} does not hold receipts: {error}", file.display());
                    let diagnostic = Diagnostic::error("tlacert::shard::receipt", message)
                        .help("give `--join` the standard output of each `--shard` run");
                    Report::failure(Verdict::Rejected, diagnostic)
                })?;
                for receipt in output.receipts {
                    receipts.entry(receipt.digest).or_default().push(receipt);
                }
            }
        }
        Ok(Self::Join(receipts))
    }

    pub fn on(
        &self,
        certificate: &Certificate,
        among_many: bool,
        monitor: &Monitor,
    ) -> (Report, Option<Receipt>) {
        match self {
            Self::Whole => (certificates::recheck_watched(certificate, monitor), None),
            Self::Plain => {
                let method = Method { recalls: false, ..Method::USUAL };
                (certificates::recheck_by(certificate, method, monitor), None)
            }
            Self::Resumable(checkpoints) => {
                (checkpoints.recheck(certificate, Shard::WHOLE, monitor), None)
            }
            Self::Shard(shard, checkpoints) => {
                recheck_share(certificate, *shard, checkpoints, among_many, monitor)
            }
            Self::Join(receipts) => {
                let receipts = receipts.get(&certificate.digest()).map_or(&[][..], Vec::as_slice);
                (
                    join(
                        certificates::recheck_share(certificate, Shard::NOTHING, monitor),
                        receipts,
                    ),
                    None,
                )
            }
        }
    }
}

fn recheck_share(
    certificate: &Certificate,
    shard: Shard,
    checkpoints: &Checkpoints,
    among_many: bool,
    monitor: &Monitor,
) -> (Report, Option<Receipt>) {
    let digest = certificate.digest();
    let undivided = among_many && certificate.content_bytes() < UNDIVIDED_BYTES;
    if undivided && !shard.owns(u16::from_le_bytes([digest.0[0], digest.0[1]]).into()) {
        let report = Report::new(Verdict::Incomplete, Default::default());
        return (Report { digest: Some(digest), ..report }, None);
    }
    let shard = if undivided { Shard::WHOLE } else { shard };
    let report = checkpoints.recheck(certificate, shard, monitor);
    let status = report.verdict.status();
    let (mixed_kinds, assumed_boolean) = (has_mixture(&report), has_assumed_boolean(&report));
    let (part, of) = (shard.index + 1, shard.count);
    let receipt = Receipt { digest, part, of, status, mixed_kinds, assumed_boolean };
    (unconfirmed(report), Some(receipt).filter(|_| !monitor.is_cancelled()))
}

/// `report` is what holds if all the evidence passes.
fn join(mut report: Report, receipts: &[Receipt]) -> Report {
    if report.verdict == Verdict::Limit {
        return report;
    }
    if let Some(Receipt { part, of, status, .. }) =
        receipts.iter().find(|receipt| receipt.status != report.verdict.status())
    {
        let message = format!("part {part}/{of} ended with status {status}");
        let diagnostic = Diagnostic::error("tlacert::shard::failed", message)
            .help("that shard's standard error says why");
        report = unconfirmed(report);
        report.fail(Verdict::Rejected, diagnostic);
        return report;
    }
    let mut parts = BTreeMap::<_, BTreeSet<_>>::new();
    for receipt in receipts.iter().filter(|receipt| (1..=receipt.of).contains(&receipt.part)) {
        parts.entry(receipt.of).or_default().insert(receipt.part);
    }
    if parts.iter().any(|(of, parts)| parts.len() == *of) {
        report.rests_on.push(Caveat::Receipts);
        let mixed = receipts.iter().find(|receipt| receipt.mixed_kinds && !has_mixture(&report));
        let detail = mixed.map(|Receipt { part, of, .. }| format!("part {part}/{of} met them"));
        report.diagnostics.extend(detail.as_deref().map(Mixture::warning_with));
        if receipts.iter().any(|receipt| receipt.assumed_boolean) && !has_assumed_boolean(&report) {
            report.diagnostics.push(assumed_boolean());
        }
        return report;
    }
    let gap = |(of, parts): (&usize, &BTreeSet<usize>)| {
        (1..=*of).find(|part| !parts.contains(part)).map(|part| format!("part {part}/{of}"))
    };
    let missing = parts.iter().find_map(gap).unwrap_or_else(|| "this certificate".into());
    let diagnostic =
        Diagnostic::error("tlacert::shard::missing", format!("no receipt covers {missing}"))
            .help("run every shard on the same certificates, and join all their receipts");
    unconfirmed(report).with([diagnostic])
}

pub(crate) fn has_mixture(report: &Report) -> bool {
    report.diagnostics.iter().any(|diagnostic| diagnostic.code == Mixture::CODE)
}

fn has_assumed_boolean(report: &Report) -> bool {
    let code = assumed_boolean().code;
    report.diagnostics.iter().any(|diagnostic| diagnostic.code == code)
}

/// Withdraws whatever the report says on the strength of evidence that was skipped.
fn unconfirmed(report: Report) -> Report {
    let refused = matches!(report.verdict, Verdict::Rejected | Verdict::Limit | Verdict::Io);
    let verdict = if refused { report.verdict } else { Verdict::Incomplete };
    let Report { conclusion, digest, .. } = report;
    let diagnostics = if refused { conclusion.diagnostics } else { Vec::new() };
    let blank = Conclusion::new(verdict, conclusion.sources);
    Report { digest, ..Conclusion { claim: conclusion.claim, diagnostics, ..blank }.into() }
}
