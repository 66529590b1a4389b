//! Tests that the product never says `proved` or `ok` of something false. `docs/testing.md` says how.

#![cfg(test)]

mod case;
mod generate;
mod judge;
mod oracle;
mod product;
mod shrink;

use std::time::{Duration, Instant};

use judge::Judge;

/// Judges the cases with these seeds, and says which show a fault, up to `most` of them.
fn search(seeds: impl Iterator<Item = u64> + Send, most: usize) -> (Judge, Vec<u64>) {
    product::on_a_worker(|| {
        let (mut judge, mut faulty, mut spent) = (Judge::new(), Vec::new(), Duration::ZERO);
        let mut cases = 0;
        for seed in seeds {
            let start = Instant::now();
            let mut case = generate::case(seed);
            let finding = judge.judge(&mut case);
            spent += start.elapsed();
            cases += 1;
            if let Some(finding) = finding {
                println!("\nseed {seed}: {:?}, after {cases} cases and {spent:.1?}", finding.fault);
                let (case, finding) = shrink::shrink(case, finding);
                println!("{}\n{case}", finding.subject);
                faulty.push(seed);
            }
            if faulty.len() == most {
                break;
            }
        }
        println!("{cases} cases in {spent:.1?}: {:#?}", judge.tally);
        (judge, faulty)
    })
}

#[test]

fn a_few_cases_show_no_fault() {
    let (judge, faulty) = search(0..200, 1);
    assert_eq!(faulty, [0; 0], "these seeds show a fault");
    // A generator whose cases are all refused would find nothing either.
    for reached in ["theorems: proved", "theorems: vouched for", "models: ok", "models: safety"] {
        assert!(judge.tally.get(reached).is_some_and(|count| *count >= 10), "few {reached}");
    }
}

#[test]
#[ignore = "runs for as long as SOUNDNESS_SECONDS says"]
fn many_cases_show_no_fault() {
    let setting = |name, default| std::env::var(name).map_or(default, |it| it.parse().expect(name));
    let end = Instant::now() + Duration::from_secs(setting("SOUNDNESS_SECONDS", 1));
    let seeds = (setting("SOUNDNESS_SEED", 1_000)..).take_while(|_| Instant::now() < end);
    let (_, faulty) = search(seeds, setting("SOUNDNESS_FINDINGS", 1) as usize);
    assert_eq!(faulty, [0; 0], "these seeds show a fault");
}
