//! Findings in the program's own terms, and the commands other than `explore`.

use crate::*;

const RACE: &str = "mtype = { job };
chan space = [2] of { mtype, byte };
byte seen[2];
active proctype producer() { space!job,7 }
active proctype consumer() { byte got
  space??job,got
  seen[1] = got
  assert(got == 8)
}";

#[test]
fn a_trace_names_processes_lines_and_messages() {
    let report = explore(RACE, "--format json").exits(SAFETY).json();
    assert_eq!(report["diagnostics"][0]["code"], "tlacert::promela::assertion");
    assert_eq!(report["diagnostics"][0]["line"], 8);
    let states = &report["trace"]["states"];
    assert_eq!(states[1]["action"], "producer[0] line 4: space!job,7");
    assert_eq!(states[1]["variables"]["space (channel 1)"], "[job,7]");
    assert_eq!(states[3]["variables"]["consumer[1]"], "at line 8");
    assert_eq!(states[3]["variables"]["consumer[1]:got"], "7");
    assert_eq!(states[3]["variables"]["seen"], "{0, 7}");
}

#[test]
fn a_deadlock_shows_who_is_blocked() {
    let program =
        "chan r = [0] of { bit }\nactive proctype A() { r!1; r!1 }\ninit { atomic { r?1; 0 } }";
    gives(program, DEADLOCK)
        .says("blocks A[0]")
        .says("A[0] line 2: r!1, received by init[1]")
        .says("init[1] blocks inside atomic");
}

#[test]
fn labels_for_cycles_get_a_warning() {
    gives("init { progress: skip }", OK).says("tlacert::promela::unchecked_label");
}

#[test]
fn the_translation_is_a_model_of_its_own() {
    let project = Project::new();
    project.write("race.pml", RACE).tlacert("translate race.pml -o out").exits(OK);
    project.tlacert("explore out/race.tla").exits(SAFETY).says("line 8: assertion violated");
}

#[test]
fn the_philosophers_deadlock_without_tickets() {
    gives(include_str!("../../proofs/philosophers.pml"), DEADLOCK);
    let tickets = include_str!("../../proofs/philosophers_tickets.pml");
    let project = Project::new();
    project
        .write("tickets.pml", tickets)
        .tlacert("check")
        .exits(OK)
        .says("exclusion")
        .says("meals");
    project.edit("tickets.pml", "_pid > 0", "true").edit("tickets.pml", "2 * N - 1", "2 * N");
    project.tlacert("explore tickets.pml").exits(DEADLOCK);
}
