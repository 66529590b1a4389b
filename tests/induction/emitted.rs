//! The modules that `--emit-proof` writes.

use crate::common::Project;

const COMMANDS: [&str; 2] = ["induct M.tla --inv Safe", "infer M.tla --inv Safe --constant N=2"];
const COUNTER: &str = r"VARIABLE x
Init == x = 0
Next == x < N /\ x' = x + 1
Safe == x \in 0..5";

fn counter(assumptions: &str) -> Project {
    let project = Project::new();
    project.module("M", &format!("EXTENDS Naturals\nCONSTANT N\n{assumptions}\n{COUNTER}"));
    project
}

fn emitted(project: &Project) -> String {
    String::from_utf8(project.read("P.tla")).unwrap()
}

#[test]
fn a_proof_fails_once_an_unnamed_assumption_is_weakened() {
    for command in COMMANDS {
        for theorem in ["", "THEOREM Unproved == FALSE"] {
            let project =
                counter(&format!("ASSUME \\A k \\in {{N}} : k \\in 0..4\nk == 3\n{theorem}"));
            let run = project.tlacert(&format!("{command} --emit-proof P.tla")).exits(0);
            assert!(!run.stderr.contains("warning"), "{run:?}");
            assert!(!emitted(&project).lines().any(|line| line.starts_with("ASSUME")));
            let run = project.tlacert("prove P.tla --format json").exits(0);
            assert!(!run.stdout.contains("Unproved"), "{run:?}");
            project.edit("M.tla", "0..4", "Nat").tlacert("prove P.tla").exits(1);
        }
    }
}

#[test]
fn a_local_name_in_an_assumption_is_not_taken_for_another() {
    for command in COMMANDS {
        let project = Project::new();
        project.module("B", "EXTENDS Naturals\nCONSTANT N\nLOCAL Max == 5\nASSUME N \\in 1..Max");
        project.module("M", &format!("EXTENDS B\nMax == 0\n{COUNTER}"));
        let run = project.tlacert(&format!("{command} --emit-proof P.tla")).exits(0);
        run.says("tlacert::induct::emit").says("`LOCAL`: `Max`");
        assert!(!emitted(&project).contains("1..Max"));
    }
}

#[test]
fn a_proof_that_does_not_load_is_warned_of() {
    for command in COMMANDS {
        let project = counter("ASSUME N \\in 0..5");
        project.edit("M.tla", "Next ==", "LOCAL Up ==").edit(
            "M.tla",
            "Safe ==",
            "Next == Up\nSafe ==",
        );
        let run = project.tlacert(&format!("{command} --emit-proof P.tla")).exits(0);
        run.says("`P` does not load").says("`Up`");
    }
}

#[test]
fn a_module_may_have_a_ptl_of_its_own() {
    let project = counter("ASSUME N \\in 0..5\nPTL == 1");
    for command in COMMANDS {
        project.tlacert(&format!("{command} --emit-proof P.tla")).exits(0);
        project.tlacert("prove P.tla").exits(0);
    }
}

#[test]
fn no_module_is_named_like_a_standard_one() {
    let project = counter("ASSUME N \\in 0..5");
    for command in COMMANDS {
        for file in ["TLAPS.tla", "Naturals.tla", "Bags.tla", "FiniteSetTheorems.tla"] {
            let run = project.tlacert(&format!("{command} --emit-proof {file}"));
            run.exits(2).says("cannot be named");
            assert!(!project.path(file).exists());
        }
    }
}
