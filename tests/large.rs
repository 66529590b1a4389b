//! Checkpoints, scratch files and ranks, through the programs.

mod common;

use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;

use common::{Project, Run, TLACERT};

/// It has a million states.
const EXPLORE: &str = "explore Counters.tla --format json";

fn project() -> Project {
    let project = Project::new();
    project.write("Counters.tla", include_str!("../benches/Counters.tla"));
    project.write("Counters.cfg", include_str!("../benches/Small.cfg"));
    project
}

fn digest(run: Run) -> Value {
    let report = run.exits(0).json();
    assert!(report["states"] == 1_000_000 && report["digest"].is_string(), "{report}");
    report["digest"].clone()
}

fn usual_digest(project: &Project) -> Value {
    digest(project.tlacert(&format!("{EXPLORE} --no-recheck")))
}

#[test]
fn states_that_do_not_fit_go_to_disk_and_leave_nothing_there() {
    let project = project();
    let bounded = format!("{EXPLORE} --memory 38MiB --workers 1 --no-recheck");
    project.tlacert(&bounded).exits(152).says("--scratch DIR");
    let run = project.tlacert(&format!("{bounded} --scratch s -o c.tlacert"));
    assert!(run.json()["scratch_bytes"].as_u64() > Some(0), "{run:?}");
    assert_eq!(digest(run), usual_digest(&project));
    assert_eq!(project.path("s").read_dir().unwrap().count(), 0);
    digest(project.recheck("c.tlacert --memory 38MiB --workers 1 --format json"));
}

#[cfg(unix)]
#[test]
fn a_full_disk_gives_io_and_leaves_the_last_checkpoint() {
    let project = project();
    let saved = format!("{EXPLORE} --checkpoint c --checkpoint-every 0.001");
    project
        .shell(&format!("ulimit -f 1000; $TLACERT {saved}"))
        .exits(153)
        .says("tlacert::io::write");
    let run = project.tlacert(&saved);
    assert!(run.json()["resumed_states"].as_u64() > Some(1000), "{run:?}");
    assert_eq!(digest(run), usual_digest(&project));
    let spilling =
        format!("ulimit -f 100; $TLACERT {EXPLORE} --scratch s --memory 38MiB --workers 1");
    project.shell(&spilling).exits(153).says("tlacert::io::scratch");
}

#[test]
fn a_search_that_is_killed_again_and_again_ends_with_the_same_digest() {
    let (project, random) = (project(), &mut fastrand::Rng::with_seed(19));
    let saved = format!("{EXPLORE} --checkpoint c --checkpoint-every 0.02 -o c.tlacert");
    for _ in 0..8 {
        let mut child = project.command(TLACERT, &saved).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(random.u64(..400)));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    assert_eq!(digest(project.tlacert(&saved)), usual_digest(&project));
}

#[test]
fn a_search_and_a_recheck_go_on_from_their_limit_on_time() {
    let project = project();
    let until_done = |run: &dyn Fn(String) -> Run| {
        let times = std::iter::successors(Some(0.1), |time| Some(time * 1.3));
        let mut runs = times.map(|time| run(format!("--checkpoint-every 0.02 --time {time}")));
        runs.find(|run| run.status != 152).unwrap()
    };
    let search = format!("{EXPLORE} --no-recheck --checkpoint c -o c.tlacert");
    let run = until_done(&|time| project.tlacert(&format!("{search} {time}")));
    assert!(run.json()["resumed_states"].as_u64() > Some(0), "{run:?}");
    assert_eq!(digest(run), usual_digest(&project));

    let recheck = "c.tlacert --checkpoint r --workers 1";
    until_done(&|time| project.recheck(&format!("{recheck} {time}"))).exits(0).says("receipts");
    assert_eq!(project.path("r").read_dir().unwrap().count(), 0);
}

#[test]
fn a_checkpoint_of_other_sources_or_inputs_or_another_version_is_refused() {
    let project = Project::new();
    let body = "EXTENDS Naturals, IOUtils CONSTANT N VARIABLE x\nInit == x = 0\n\
                Next == x' = (x + atoi(IOEnv.STEP)) % N";
    project.module("M", body).write("M.cfg", "CONSTANT N = 9 INIT Init NEXT Next");
    let run = |more: &str| project.tlacert(&format!("explore M.tla --checkpoint c {more}"));
    run("--env STEP=1").exits(0);
    let saved = project.read("c/tlacert-checkpoint");
    run("--env STEP=2").exits(153).says("the environment differs");
    run("--env STEP=1 --constant N=8").exits(153).says("M.cfg or a `--constant` differs");
    project.edit("M.tla", "x = 0", "x = 1");
    run("--env STEP=1").exits(153).says("M.tla differs");
    project.edit("M.tla", "x = 1", "x = 0");
    assert_eq!(project.read("c/tlacert-checkpoint"), saved);
    run("--env STEP=1").exits(0).says("resumed from 9 states");

    let older = br#"{"version":"0.0.1"}"#;
    audit::checkpoint::write_sealed(&project.path("c/tlacert-checkpoint"), older).unwrap();
    run("--env STEP=1").exits(153).says("version 0.0.1 wrote it");
}

#[test]
fn what_cannot_be_saved_is_refused_by_name() {
    let project = Project::new();
    let body = "EXTENDS TLC VARIABLE x\nInit == x = 0\nNext == TLCSet(1, x) /\\ x' = x";
    project.module("M", body).write("M.cfg", "INIT Init NEXT Next");
    project.tlacert("explore M.tla --checkpoint c").exits(2).says("registers");
    for flag in ["--simulate", "--continue", "--dot g.dot"] {
        project
            .tlacert(&format!("explore M.tla --checkpoint c {flag}"))
            .exits(2)
            .says("--checkpoint");
    }
}

#[cfg(feature = "mpi")]
mod ranks {
    use super::*;

    /// Over TCP on loopback, as root too, and with more ranks than cores.
    fn mpirun(project: &Project, ranks: usize, arguments: &str) -> std::process::Command {
        let transport = "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo --mca oob_tcp_if_include lo";
        let options = format!("--allow-run-as-root --oversubscribe {transport} -n {ranks}");
        let mut command = project.command("mpirun", &options);
        command.arg(TLACERT).args(arguments.split_whitespace()).args(["--workers", "1"]);
        command
    }

    #[test]
    fn any_number_of_ranks_gives_the_same_digest() {
        let project = project();
        let expected = usual_digest(&project);
        for ranks in 1..=4 {
            let run = Run::of(&mut mpirun(&project, ranks, EXPLORE));
            assert_eq!(run.json()["ranks"].as_u64().unwrap_or(1), ranks as u64, "{run:?}");
            assert_eq!(run.json()["rechecked"], true);
            assert_eq!(digest(run), expected);
        }
    }

    #[test]
    fn a_violation_has_the_same_trace_and_status() {
        let project = project();
        project.edit(
            "Counters.tla",
            "TypeOK == ",
            "TypeOK == left[2] + right[1] < 13 /\\\n          ",
        );
        let alone = project.tlacert(EXPLORE).exits(12).json();
        let spread = Run::of(&mut mpirun(&project, 3, EXPLORE)).exits(12).json();
        assert!(alone["digest"].is_string() && alone["digest"] == spread["digest"]);
    }

    #[test]
    fn a_lost_rank_ends_the_run_and_others_resume_it() {
        let project = project();
        project.write("Counters.cfg", include_str!("../benches/Medium.cfg"));
        let saved = format!("{EXPLORE} --no-recheck --checkpoint c --checkpoint-every 0.1");
        let mut launcher = mpirun(&project, 3, &saved);
        let mut launcher = launcher.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        while !project.path("c/tlacert-checkpoint").exists() {
            assert!(launcher.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(10));
        }
        project.shell(&format!("kill -KILL $(pgrep -n -P {})", launcher.id())).exits(0);
        let lost = launcher.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&lost.stderr);
        assert!(!lost.status.success() && said.contains("process rank 2"), "{said}");
        let resumed = Run::of(&mut mpirun(&project, 2, &saved)).exits(0).json();
        assert!(resumed["resumed_states"].as_u64() > Some(0), "{resumed}");
        let usual = project.tlacert(&format!("{EXPLORE} --no-recheck")).exits(0).json();
        assert_eq!(resumed["digest"], usual["digest"]);
    }
}
