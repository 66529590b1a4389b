//! Values in a configuration, and what a command line or a manifest changes in one.

use crate::common::Project;
use crate::counter;

#[test]
fn a_setting_replaces_an_entry_and_stays_with_the_claim() {
    let project = counter();
    project.tlacert("explore M.tla").exits(11);
    project.tlacert("explore M.tla --no-deadlock --constant Top=5").exits(12);
    project.tlacert("explore M.tla --no-deadlock --constant Top=4 -o c.tlacert").exits(0);
    let run = project.recheck("c.tlacert --against .").exits(0).says("5 states");
    run.says("set outside M.cfg: CONSTANT Top=4 CHECK_DEADLOCK FALSE");
    project.edit("M.cfg", "Low", "Even").recheck("c.tlacert --against .").exits(3);
}

#[test]
fn the_gate_for_a_release_takes_settings_only_by_their_digest() {
    let project = counter();
    project.tlacert("explore M.tla --no-deadlock -o c.tlacert").exits(0);
    let refused = project.recheck("c.tlacert --against . --deny-assumed").exits(1);
    let admission = refused.stderr.split('`').find(|part| part.starts_with("--allow")).unwrap();
    project.recheck(&format!("c.tlacert --against . --deny-assumed {admission}")).exits(0);
    project.tlacert("explore M.tla --no-deadlock --constant Top=1 -o c.tlacert").exits(0);
    project.recheck(&format!("c.tlacert --against . --deny-assumed {admission}")).exits(1);
}

#[test]
fn a_setting_is_one_constant_of_the_module() {
    let project = counter();
    project.tlacert("explore M.tla --constant Tpo=9").exits(151).says("did you mean `Top`");
    for wrong in ["Top", "Top=1 CHECK_DEADLOCK FALSE", "Top=1 _SETTINGS", "Top=1 Low=TRUE"] {
        project.shell(&format!("$TLACERT explore M.tla --constant '{wrong}'")).exits(2);
    }
    project.tlacert("induct M.tla --inv Low --constant Top=9").exits(12);
}

#[test]
fn a_manifest_checks_each_combination_and_prunes_those_it_drops() {
    let project = counter();
    let table = "[[model]]\nmodule = 'M.tla'\ndeadlock = false\nconstants = { Top = [1, '2 + 1'] }";
    project.write("tlacert.toml", table);
    let run = project.tlacert("check").exits(0);
    run.says("(Top = 1, deadlock = false): ok, 2 states").says("4 states");
    project.tlacert("check --frozen").exits(0);
    project.edit("tlacert.toml", "1, ", "").tlacert("check --frozen").exits(3);
    project.tlacert("check --prune").exits(0).says("removed");
    assert_eq!(project.path("certificates").read_dir().unwrap().count(), 1);
    project.edit("tlacert.toml", "'2 + 1'", "").tlacert("check").exits(151).says("combinations");
}

#[test]
fn a_value_may_be_an_expression() {
    let project = Project::new();
    let body = r#"EXTENDS Integers, TLC CONSTANTS N, A, B, C, D, a
Yes == TRUE
ASSUME N = 7 /\ A = {1, 2, 3, 4, 5, 6, 9} /\ B = <<<<>>, <<-1, "x">>>> /\ Yes = FALSE
ASSUME C = [left |-> {a}, right |-> 2] /\ D = [k \in {a, 0} |-> IF k = a THEN 1 ELSE 2]"#;
    let config = r#"CONSTANTS a = a N = 1 + 2*3 A = 1..N-1 \cup {3^2} B=<<<<>>,<<-1,"x">>>>
C = [right |-> (9 - 4) \div 2, left |-> {a}] D = a :> 1 @@ 0 :> 2 Yes <- FALSE"#;
    project.module("M", body).write("M.cfg", config).tlacert("explore M.tla").exits(0);
    project
        .edit("M.cfg", "1 + 2*3", "A + 1")
        .tlacert("explore M.tla")
        .exits(151)
        .says("no value yet");
    let long = format!("CONSTANT N = 0{}", " + 1".repeat(100_000));
    project.write("M.cfg", long).tlacert("explore M.tla").exits(151).says("too deep");
}

#[test]
fn an_operator_after_a_value_can_still_be_overridden() {
    let project = Project::new();
    let body = "EXTENDS Naturals CONSTANT N\nFirst(a, b) == a\nASSUME N + 1 = 4";
    project.module("M", body).write("M.cfg", "CONSTANT N = 4 + <- First");
    project.tlacert("explore M.tla").exits(0);
}

#[test]
fn a_configuration_may_follow_its_module() {
    let project = counter();
    let module = String::from_utf8(project.read("M.tla")).unwrap();
    let inner = "CONSTANT Top = 4 INIT Init NEXT Next CHECK_DEADLOCK FALSE\nINVARIANT Low";
    project.write("M.tla", format!("{module}---- CONFIG M ----\n{inner}\n====\n"));
    project.tlacert("explore M.tla --config M.tla").exits(0).says("5 states");
    project.tlacert("check").exits(11).says("M.tla: ok, 5 states");
    std::fs::remove_file(project.path("M.cfg")).unwrap();
    project.tlacert("check --prune").exits(0);
    project.recheck("certificates --against . --deny-assumed").exits(0);
    project.edit("M.tla", "T Low", "T Lwo").tlacert("explore M.tla").exits(151).says("M.tla:10:11");
    project.recheck("certificates --against .").exits(3);
}

#[test]
fn a_sign_binds_as_it_does_in_a_module() {
    let project = Project::new();
    for value in
        [r"-2^8..2^8", r"-7 \div 2", "3 + -2^2", "(-2)^2", "-N..N", "-(N + 1) * 2", "N -2^2"]
    {
        project.module("M", &format!("EXTENDS Integers CONSTANTS N, S\nASSUME S = ({value})"));
        project.write("M.cfg", format!("CONSTANTS N = 3 S = {value}"));
        project.tlacert("explore M.tla").exits(0);
    }
    project.write("M.cfg", "CONSTANTS N = 3 S = 3 - -2^2");
    project.tlacert("explore M.tla").exits(151).says("needs parentheses");
}

#[test]
fn induction_knows_the_value_of_arithmetic() {
    counter().tlacert("induct M.tla --inv Bounded --constant Top=1+1").exits(0);
}

#[test]
fn a_search_warns_of_a_stale_translation() {
    let project = Project::new();
    let algorithm = "(* --algorithm A\nvariable x = 0;\nbegin Set: x := 1;\nend algorithm *)";
    project.module("M", algorithm).write("M.cfg", "SPECIFICATION Spec");
    project.tlacert("translate M.tla").exits(0);
    assert_eq!(project.tlacert("explore M.tla").exits(0).stderr, "");
    project.edit("M.tla", "x := 1", "x := 2").tlacert("explore M.tla").exits(0).says("stale");
    project
        .module("MC", "EXTENDS M")
        .tlacert("explore MC.tla --config M.cfg")
        .exits(0)
        .says("stale");
}

#[test]
fn a_configuration_may_stand_before_or_after_its_module() {
    let module = "---- MODULE M ----\nCONSTANT N\nASSUME N\n====\n";
    for (value, status) in [("TRUE", 0), ("FALSE", 10)] {
        let config = format!("---- CONFIG M ----\nCONSTANT N = {value}\n====\n");
        for text in [format!("{config}{module}"), format!("{module}{config}")] {
            let project = Project::new();
            project.write("M.tla", text).tlacert("explore M.tla -o c.tlacert").exits(status);
            project.recheck("c.tlacert --against .").exits(status);
            project.tlacert("check").exits(status);
        }
    }
}

#[test]
fn liveness_is_checked_without_the_symmetry() {
    let project = Project::new();
    let body = r"EXTENDS TLC
CONSTANT Node
VARIABLE x
Spec == x \in Node /\ [][x' \in Node]_x /\ WF_x(x' \in Node)
Swaps == Permutations(Node)
Moves == \A n \in Node : <>(x # n)
Visits == \A n \in Node : <>(x = n)";
    let config = "CONSTANT Node = {a, b, c} SPECIFICATION Spec SYMMETRY Swaps PROPERTY";
    project.module("M", body).write("M.cfg", format!("{config} Moves"));
    project.tlacert("explore M.tla").exits(0).says("3 states").says("is not used");
    project.write("M.cfg", format!("{config} Visits")).tlacert("explore M.tla").exits(13);
}

#[test]
fn a_setting_for_a_module_takes_effect_or_is_refused() {
    let project = Project::new();
    project.module("Q", "K == TRUE").module("M", "EXTENDS Q\nASSUME K");
    for (entry, status) in [("K = [Q] TRUE", 10), ("K = TRUE", 151)] {
        project.write("M.cfg", format!("CONSTANT {entry}"));
        project.tlacert("explore M.tla --constant K=[Q]FALSE").exits(status);
    }
}

#[test]
fn a_configuration_that_cannot_be_certified_is_refused_before_the_search() {
    let (project, config) = (Project::new(), "---- CONFIG M ----\n====\n");
    project.write("M.tla", format!("{config}---- MODULE M ----\n====\n{config}"));
    project.tlacert("explore M.tla").exits(151).says("more than one");
    if cfg!(unix) {
        project.write("a:b.cfg", "").tlacert("explore M.tla --config a:b.cfg").exits(153);
    }
}
