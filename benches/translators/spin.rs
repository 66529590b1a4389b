//! A Promela program before Spin and before tlacert.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::dice::Dice;
use crate::{Comparison, Outcome, Peer, Run, Tool, explore, promela};

pub struct Spin {
    spin: Tool,
    compiler: Tool,
}

/// A larger program takes long, and tests no more.
const MOST_STATES: u64 = 20_000;

impl Spin {
    pub fn new() -> Outcome<Self> {
        Ok(Self { spin: Tool::named_by("SPIN")?, compiler: Tool::named_by("CC")? })
    }

    fn verify(&self, folder: &Path, defines: &str, flags: &str) -> Outcome<Run> {
        let built = self.compiler.run(folder, &format!("-w -DNOREDUCE {defines} -o pan pan.c"))?;
        if built.status != Some(0) {
            return Ok(built);
        }
        pan(folder, flags)
    }
}

fn pan(folder: &Path, flags: &str) -> Outcome<Run> {
    Tool::at(folder.join("pan")).run(folder, &format!("-w16 -m20000 -b -n {flags}"))
}

/// Whether the verifier found an error, if it has an answer.
fn fails(run: &Run) -> Option<bool> {
    let has_answer = run.says("errors: ") && !run.says("too small") && !run.says("depth limit");
    has_answer.then(|| !run.says("errors: 0"))
}

impl Peer for Spin {
    fn compare(&self, dice: Dice, folder: &Path) -> Outcome<Comparison> {
        fs::write(folder.join("m.pml"), promela::program(dice))?;
        if self.spin.run(folder, "-o1 -o2 -o3 -a m.pml")?.status != Some(0) {
            return Ok(Comparison::Unjudged("Spin refuses the program"));
        }
        let whole = self.verify(folder, "-DNOCLAIM", "-E")?;
        let (Some(is_unsafe), Some(stored)) =
            (fails(&whole), whole.number_before("states, stored"))
        else {
            return Ok(Comparison::Unjudged("Spin's verifier does not compile, start or finish"));
        };
        if stored > MOST_STATES {
            return Ok(Comparison::Unjudged("too many states"));
        }
        let differ = |what: &str, ours: &str, theirs: &str| {
            Ok(Comparison::Different(format!("{what}: tlacert has {ours}, and Spin {theirs}")))
        };
        let (verdict, states) = without_end_states(folder)?;
        let expected = if is_unsafe { "safety" } else { "ok" };
        if verdict != expected {
            return differ("assertions", &verdict, expected);
        }
        if is_unsafe {
            return Ok(Comparison::Same(vec!["assertions: safety".into()]));
        }
        if states != stored {
            return differ("states", &states.to_string(), &stored.to_string());
        }
        let mut findings = vec!["assertions: ok, with the same number of states".to_owned()];
        let ends = pan(folder, "-A")?;
        let formula = self.verify(folder, "-DNOFAIR", "-a")?;
        for (what, run, arguments, failure) in [
            ("end states", ends, "m.pml", "deadlock"),
            ("formula", formula, "m.pml --property f", "property"),
        ] {
            let Some(has_failed) = fails(&run) else { continue };
            let expected = if has_failed { failure } else { "ok" };
            let verdict = explore(folder, arguments)?.verdict;
            if verdict != expected {
                return differ(what, &verdict, expected);
            }
            findings.push(format!("{what}: {verdict}"));
        }
        Ok(Comparison::Same(findings))
    }
}

/// The verdict on the assertions alone, and the number of states outside atomic sequences, which are
/// those that Spin stores.
fn without_end_states(folder: &Path) -> Outcome<(String, u64)> {
    if Tool::tlacert().run(folder, "translate m.pml -o .")?.status != Some(0) {
        return Ok(("a refusal".into(), 0));
    }
    let has_atomic = fs::read_to_string(folder.join("m.tla"))?.contains("None ==");
    let condition = if has_atomic { "atomic = None" } else { "FALSE" };
    let listed = format!("Listed == {condition} => PrintT(<<\"stored\", vars>>)");
    fs::write(folder.join("All.tla"), format!("---- MODULE All ----\nEXTENDS m\n{listed}\n===="))?;
    let config = fs::read_to_string(folder.join("m.cfg"))?;
    fs::write(folder.join("All.cfg"), config + "INVARIANT Listed CHECK_DEADLOCK FALSE")?;
    let found = explore(folder, "All.tla")?;
    let lines = found.run.output.lines().filter(|line| line.starts_with("<<\"stored\""));
    let listed = lines.collect::<BTreeSet<_>>().len() as u64;
    Ok((found.verdict, if has_atomic { listed } else { found.states.unwrap_or(0) }))
}
