//! The `eval` command.

use crate::common::Project;
use crate::counter;

#[test]
fn an_expression_is_printed_as_a_value() {
    let project = Project::new();
    let value = |text: &str| project.shell(&format!("$TLACERT eval '{text}'")).exits(0).stdout;
    assert_eq!(value(r"-3 + Cardinality(SUBSET {1, 2})"), "1\n");
    assert_eq!(value("\\/ FALSE\n\\/ Len(<<1>>) = 1"), "TRUE\n");
    assert_eq!(project.tlacert("eval 2^5 --format json").exits(0).json()["value"], "32");
    project.tlacert("eval <<1>>[2]").exits(75);
    project.tlacert("eval 1+").exits(150);
}

#[test]
fn a_module_gives_its_definitions_and_its_constants() {
    let project = counter();
    project.edit("M.tla", "Low ==", "Len(s) == Top * 10\nLow ==");
    assert_eq!(project.tlacert("eval --module M.tla Len(0)").exits(0).stdout, "20\n");
    assert_eq!(project.tlacert("eval --module M.tla Len(0) --constant Top=3").stdout, "30\n");
    project.tlacert("eval --module M.tla n+1").exits(2).says("not a constant");
    std::fs::remove_file(project.path("M.cfg")).unwrap();
    assert_eq!(project.tlacert("eval --module M.tla 1+1").exits(0).stdout, "2\n");
    project.tlacert("eval --module M.tla Top=1").exits(14).says("`Top` has no value");
}

#[test]
fn the_prompt_keeps_definitions_and_outlives_a_mistake() {
    let lines = r"Twice(k) == 2 * k\nNothing\nWrong == Nothing\nTwice(4)\n";
    let run = Project::new().shell(&format!("printf '{lines}' | $TLACERT eval")).exits(150);
    assert_eq!(run.stdout.lines().last(), Some("8"));
}
