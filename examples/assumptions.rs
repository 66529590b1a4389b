//! Rechecks an archive, and lists what its results still take on trust.
//!
//! `cargo run --release --example assumptions -- certificates/proofs`

use std::collections::BTreeSet;
use std::error::Error;
use std::path::PathBuf;

use tlacert::Verdict;

fn main() -> Result<(), Box<dyn Error>> {
    let folder: PathBuf = std::env::args_os().nth(1).ok_or("name a folder of certificates")?.into();
    for (file, report) in tlacert::recheck_archive(&folder)? {
        if report.verdict() == Verdict::Rejected {
            return Err(format!("{}: {report}", file.display()).into());
        }
        println!("{}: {}", file.display(), report.verdict());
        let facts = report.theorems().iter().flat_map(|theorem| &theorem.assumes);
        for fact in BTreeSet::from_iter(facts.map(|fact| (&fact.module, &fact.name))) {
            println!("  assumes {} of {}", fact.1, fact.0);
        }
        for caveat in report.rests_on() {
            println!("  rests on {caveat}");
        }
    }
    Ok(())
}
