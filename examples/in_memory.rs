//! Builds a specification in memory, explores it under a time limit, and checks its certificate.

use std::error::Error;
use std::time::Duration;

use tlacert::{ExploreOptions, Limits, Specification, Verdict};

fn main() -> Result<(), Box<dyn Error>> {
    let phases = ["idle", "busy", "done"];
    let steps = phases.iter().zip(phases.iter().cycle().skip(1));
    let steps = steps.map(|(from, to)| format!("\n  \\/ phase = {from:?} /\\ phase' = {to:?}"));
    let text = format!(
        "---- MODULE Ring ----\nVARIABLE phase\nInit == phase = \"idle\"\nNext =={}\n====",
        String::from_iter(steps)
    );
    let ring = Specification::from_texts(("Ring", &text), &[])?;

    let options = ExploreOptions::default();
    let monitor = options.monitor.clone();
    std::thread::spawn(move || {
        std::thread::sleep(Duration::from_secs(60));
        eprintln!("giving up at {}", monitor.progress());
        monitor.cancel();
    });
    let finding = ring.explore("INIT Init NEXT Next", &options);
    let certificate = finding.certificate.ok_or(finding.report)?;

    let certified = tlacert::check(&certificate.to_bytes(), Limits::default())?;
    println!("{}", certified.report());
    match certified.report().verdict() {
        Verdict::Ok => Ok(()),
        other => Err(format!("the verdict is {other}").into()),
    }
}
