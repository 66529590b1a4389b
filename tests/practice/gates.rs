//! A gate fails when it no longer checks what it was meant to.

use crate::counter;

#[test]
fn a_control_must_break_the_formula_that_it_names() {
    let project = counter();
    let table =
        "[[model]]\nmodule = 'M.tla'\nconstants.Top = 9\nexpect = 'safety'\nviolates = 'Low'";
    project.write("tlacert.toml", table).tlacert("check").exits(0);
    project.tlacert("check --frozen").exits(0);
    project.edit("M.cfg", "Low", "Low Even");
    project.tlacert("check").exits(1).says("`Low` to be violated, and `Even` is");
    project.tlacert("check --frozen").exits(1);
    project.edit("tlacert.toml", "expect = 'safety'", "").tlacert("check").exits(151);
}

#[test]
fn a_model_must_be_as_large_as_its_table_says() {
    let project = counter();
    project.write("tlacert.toml", "[[model]]\nmodule = 'M.tla'\ndeadlock = false\nmin-states = 3");
    project.tlacert("check").exits(0);
    project.edit("tlacert.toml", "= 3", "= 4");
    project.tlacert("check").exits(1).says("M.cfg (deadlock = false): incomplete");
    project.tlacert("check --frozen").exits(1).says("there are 3 states");
}

#[test]
fn a_model_that_claims_nothing_gets_a_warning() {
    let project = counter();
    let warns = |arguments| project.tlacert(arguments).exits(0).stderr.contains("checks nothing");
    assert!(!warns("explore M.tla --no-deadlock"));
    project.edit("M.cfg", "INVARIANT Low", "CHECK_DEADLOCK FALSE");
    assert!(warns("explore M.tla") && warns("check") && warns("check --frozen"));
}
