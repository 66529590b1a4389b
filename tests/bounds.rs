//! A run ends at its bounds or on a signal, with what it had reached.

mod common;

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use common::{Project, TLACERT};

/// A model without a bound, and a proof.
fn project() -> Project {
    let project = Project::new();
    let endless = r"Init == x = <<0, 0>>
Next == \E i \in 1..2 : x' = [x EXCEPT ![i] = @ + 1]";
    project.module("Endless", &format!("EXTENDS Naturals VARIABLE x\n{endless}"));
    project.write("Endless.cfg", "INIT Init NEXT Next");
    project.module("True", "THEOREM TRUE OBVIOUS");
    project
}

/// Nothing that is computed can be used again, and it takes years.
const COUNT: &str = r"\A i, j, k \in 1..1000000 : i + j + k > 2";

#[test]
fn a_search_ends_at_its_time_with_what_it_reached() {
    let report =
        project().tlacert("explore Endless.tla --time 0.3 --format json").exits(152).json();
    assert_eq!(report["diagnostics"][0]["code"], "tlacert::limit::time");
    assert!(report["states"].as_u64() > Some(0), "{report}");
    for wrong in ["0", "soon", "inf", "NaN"] {
        project().tlacert(&format!("explore Endless.tla --time {wrong}")).exits(2);
    }
}

#[test]
fn an_assumption_is_held_to_the_time() {
    let project = Project::new();
    project.module("M", &format!("EXTENDS Naturals\nASSUME {COUNT}")).write("M.cfg", "");
    project.tlacert("explore M.tla --time 0.2").exits(152).says("time limit");
}

#[test]
fn each_job_of_check_has_its_own_time_and_is_printed_as_it_ends() {
    let run = project().tlacert("check --time 1").exits(152);
    run.says("[1/2] Endless.cfg: limit").says("[2/2] True.tla: ok");
}

#[test]
fn a_result_that_needs_linking_is_not_called_ok_before_it() {
    let project = Project::new();
    project.module("A", "THEOREM Claimed == FALSE");
    project.module("B", "EXTENDS A\nTHEOREM FALSE BY Claimed");
    project.tlacert("check B.tla --deny-assumed").exits(1).says("B.tla: waits for linking");
}

#[cfg(target_os = "linux")]
#[test]
fn a_limit_on_address_space_gives_limit() {
    let run = project().shell("ulimit -v 500000; $TLACERT explore Endless.tla --format json");
    let report = run.exits(152).json();
    assert_eq!(report["diagnostics"][0]["code"], "tlacert::limit::memory");
    assert!(report["states"].as_u64() > Some(1000) && report["trace"].is_null(), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn an_allocation_that_fails_gives_limit() {
    let project = Project::new();
    project.module("M", &format!("Large == {{{}1}}", "1,".repeat(7_000_000)));
    let run = project.shell("ulimit -v 450000; $TLACERT parse M.tla --format json");
    assert_eq!(run.exits(152).json()["diagnostics"][0]["code"], "tlacert::limit::memory");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_says_what_it_reached_and_starts_no_more() {
    use std::os::unix::process::ExitStatusExt;

    let project = project();
    project.edit("Endless.tla", "Init == ", r#"Init == PrintT("started") /\ "#);
    project.edit("Endless.tla", "Naturals", "Naturals, TLC");
    let mut command = project.command(TLACERT, "check --format json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut log = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(log.any(|line| line.unwrap().contains("started")));
    project.shell(&format!("kill -TERM {}", child.id())).exits(0);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.signal(), Some(15));
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(report["verdict"], "limit");
    assert_eq!(report["diagnostics"][0]["code"], "tlacert::limit::interrupted");
    assert_eq!(report["results"].as_array().unwrap().len(), 1);
}

#[test]
fn a_long_run_writes_its_progress_to_a_log() {
    let project = project();
    let slow = r"(\A i \in 1..5000 : i + x[1] > 0) /\ \E i \in 1..2";
    project.edit("Endless.tla", r"\E i \in 1..2", slow);
    let mut command = project.command(TLACERT, "explore Endless.tla --workers 1 --time 60");
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    for part in [" s: ", " states, depth ", " in the queue, ", " a second, ", "iB"] {
        assert!(line.contains(part), "{line}");
    }
}

#[test]
fn a_recheck_ends_at_its_time_and_gives_no_receipt() {
    let project = Project::new();
    let body = r"EXTENDS Naturals VARIABLE x
Init == x = 0
Next == x' = (x + 1) % 300000";
    project.module("M", body).write("M.cfg", "INIT Init NEXT Next");
    project.tlacert("explore M.tla --no-recheck -o m.tlacert").exits(0);
    project.recheck("m.tlacert --time 0.001").exits(152).says("time limit");
    let shard = project.recheck("m.tlacert --time 0.001 --shard 1/1 --format json").exits(152);
    assert_eq!(shard.json()["receipts"], serde_json::json!([]));
}
