//! `tlacert tlc`, without TLC.

#[path = "../common/mod.rs"]
mod common;

mod cases;

use cases::CASES;
use common::{Project, Run};

const SUCCESS: &str = "No error has been found";

fn lift(config: &str) -> Project {
    let project = Project::new();
    project.write("Lift.tla", include_str!("models/Lift.tla"));
    project.write("Lift.cfg", format!("CONSTANT Cars = {{a}}\n{config}\n"));
    project
}

fn endless() -> Project {
    let project = Project::new();
    project.module("Count", "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x + 1");
    project.write("Count.cfg", "INIT Init NEXT Next");
    project
}

fn text(project: &Project, file: &str) -> String {
    String::from_utf8(project.read(file)).unwrap()
}

impl Run {
    #[track_caller]
    fn omits(self, text: &str) -> Self {
        assert!(!self.stdout.contains(text), "`{text}` is in\n{}", self.stdout);
        self
    }
}

#[test]
fn each_outcome_has_the_status_and_the_message_of_tlc() {
    for case in CASES {
        let project = Project::new();
        let arguments = case.prepare(project.root()).unwrap();
        let run = project.tlacert(&format!("tlc {arguments}")).exits(case.status).says(case.phrase);
        assert!(case.status == 0 || !run.stdout.contains(SUCCESS), "{run:?}");
        assert_eq!(run.stdout.matches("STARTMSG").count(), run.stdout.matches("ENDMSG").count());
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn without_tool_each_class_has_its_prefix() {
    let run =
        lift("SPECIFICATION Fair PROPERTY Settles").tlacert("tlc -difftrace Lift.tla").exits(13);
    run.says("\nError: Temporal property Settles was violated.\n")
        .says("\nState 1: <Initial predicate>\n/\\ floor = 0\n/\\ visits = (a :> <<>>)\n\nState 2: <Up")
        .says("\nBack to state 1: <Drop line")
        .says("The rechecker has confirmed the violation.")
        .omits("@!@!@");
    let run = lift("INIT Init NEXT Stumble").tlacert("tlc -difftrace Lift").exits(75);
    run.says(" of module Lift>\n/\\ floor = 1\n\n").says("[tlacert::evaluate::outside_domain]");
    let project = lift("SPECIFICATION Fair PROPERTY Tops CONSTRAINT Bounded");
    project.tlacert("tlc Lift").exits(0).says("\nWarning: the constraint");
    project.tlacert("tlc -nowarning Lift").exits(0).omits("Warning");
    project
        .tlacert("tlc -suppressMessages 2284,2194 Lift")
        .exits(0)
        .omits("Warning")
        .omits("depth");
    let project = lift("SPECIFICATION Spec INVARIANT Low VIEW Height");
    project.tlacert("tlc -view Lift").exits(12).says("\nHeight = 2\n");
}

#[test]
fn a_success_names_a_certificate_that_rechecks() {
    let project = lift("INIT Init NEXT Climb");
    let run =
        project.tlacert("tlc -deadlock -inv floor<4 -o out.tlacert Lift").exits(0).says(SUCCESS);
    let rechecked = project.recheck("out.tlacert --format json").exits(0).json();
    run.says(rechecked["digest"].as_str().unwrap());
    project.recheck("out.tlacert").says("CHECK_DEADLOCK FALSE");
}

#[test]
fn what_is_not_certified_says_that_it_is_sampled() {
    let project = lift("SPECIFICATION Spec POSTCONDITION Counted");
    project.tlacert("tlc Lift").exits(0).says("sampled").omits(SUCCESS);
    let project = lift("SPECIFICATION Spec");
    project.tlacert("tlc -inv RandomElement({1,2})>0 Lift").exits(0).says("sampled").omits(SUCCESS);
    let run = project.tlacert("tlc -simulate num=3 -workers 2 -depth 4 Lift").exits(0);
    run.says("sampled: no violation in 6 random").says("states generated: 30").omits(SUCCESS);
    endless().tlacert("tlc -simulate --time 0.5 Count").exits(0).says("sampled").omits(SUCCESS);
    endless().tlacert("tlc -simulate num=4000000000 --time 2 Count").exits(0).says("sampled");
}

#[test]
fn a_simulation_checks_liveness() {
    let run = lift("SPECIFICATION Fair PROPERTY Settles").tlacert("tlc -simulate num=1 Lift");
    run.exits(13).says("Temporal property Settles was violated");
}

#[test]
fn liveness_without_a_fair_behavior_is_no_success() {
    let run =
        lift("SPECIFICATION Unfair PROPERTY Settles").tlacert("tlc -deadlock -nowarning Lift");
    run.exits(77).says("Error: no behavior of the model is fair").omits("sampled").omits(SUCCESS);
}

#[test]
fn a_limit_is_an_error_with_what_was_reached() {
    let run = endless().tlacert("tlc --time=0.5 Count").exits(152);
    run.says("Error: the time limit")
        .says("states left on queue.")
        .says("Finished in")
        .omits(SUCCESS);
}

#[test]
fn continuing_shows_each_formula_and_still_fails() {
    let run =
        lift("SPECIFICATION Spec INVARIANT Low Raised").tlacert("tlc -continue Lift").exits(12);
    run.says("Invariant Raised is violated by the initial state")
        .says("Invariant Low is violated.\nError: The behavior up to this point is:")
        .says("4 distinct states found")
        .omits(SUCCESS);
}

#[test]
fn options_that_tune_are_accepted_and_the_unsupported_are_refused_by_name() {
    let project = lift("SPECIFICATION Spec");
    let tuning = "-modelcheck -cleanup -gzip -terse -checkpoint 0 -fp 9 -fpbits 1 -fpmem 0.5 -metadir m \
        -maxSetSize 9 -noGenerateSpecTE -noTE -teSpecOutDir t -generateSpecTE nomonolith -workers auto";
    project.tlacert(&format!("tlc {tuning} Lift")).exits(0).says(SUCCESS);
    assert_eq!(project.root().read_dir().unwrap().count(), 2);
    for option in [
        "-dfid",
        "-loadTrace",
        "-debugger",
        "-messagesAsErrors",
        "-simulate stats=full",
        "-dump dot,constrained",
    ] {
        project
            .tlacert(&format!("tlc Lift {option}"))
            .exits(1)
            .says(&format!("{option} is not supported"));
    }
    for wrong in
        ["-workers 0", "-depth x", "-config", "-dumpTrace json", "-simulate file=f", "--time 0"]
    {
        project.tlacert(&format!("tlc Lift {wrong}")).exits(1).says("\nError: ");
    }
    project.tlacert("tlc").exits(1).says("Missing input TLA+ module.");
    project.tlacert("tlc -help").exits(0).says("-dumpTrace FORMAT FILE");
}

#[test]
fn the_arguments_of_the_vs_code_extension_work() {
    let project = lift("SPECIFICATION Spec INVARIANT Low");
    let config = project.path("Lift.cfg");
    let arguments = format!(
        "tlc Lift.tla -tool -modelcheck -config {} -fp 17 -dumptrace tlc t.tlc -workers 1 -coverage 1",
        config.display()
    );
    let run =
        project.tlacert(&arguments).exits(12).says("t.tlc, in TLC's binary format, is not written");
    run.says("STARTMSG 2772:0")
        .says("ms at (")
        .says("Parsing file /")
        .omits("CounterExample written");
}

#[test]
fn files_are_found_from_another_folder() {
    let project = Project::new();
    project.write("specs/Lift.tla", include_str!("models/Lift.tla"));
    project
        .module("specs/Top", "EXTENDS Lift, Here, Library")
        .module("Here", "")
        .module("lib/Library", "");
    project.write("specs/Small.v1.cfg", "CONSTANT Cars = {a} SPECIFICATION Spec");
    for config in ["Small.v1", "Small.v1.cfg", "specs/Small.v1.cfg"] {
        project.tlacert(&format!("tlc -I lib -config {config} specs/Top")).exits(0).says(SUCCESS);
    }
}

#[test]
fn dumps_hold_the_states_and_replace_only_their_like() {
    let project = lift("INIT Init NEXT Announce INVARIANT Bounded");
    for _ in 0..2 {
        project.tlacert("tlc -deadlock -metadir m -dump ${metadir}/all Lift").exits(0);
        let run = project.tlacert("tlc -deadlock -dump dot,actionlabels graph Lift").exits(0);
        assert_eq!(run.stdout.matches("<<\"from\", 1>>").count(), 1);
    }
    assert!(
        text(&project, "m/all.dump")
            .ends_with("State 4:\n/\\ floor = 3\n/\\ visits = (a :> <<0, 1, 2>>)\n\n")
    );
    assert!(text(&project, "graph.dot").contains("\n3 -> 4 [label=\"Announce\""));

    project.write("notes.dump", "mine");
    project.tlacert("tlc -dump notes Lift").exits(153).says("notes.dump").omits("Computing");
    project.tlacert("tlc -dumpTrace tla Lift.tla Lift").exits(153).says("which this run reads");
    assert_eq!(text(&project, "notes.dump"), "mine");

    project.tlacert("tlc -deadlock -userFile log Lift").exits(0).omits("from");
    assert_eq!(text(&project, "log"), "<<\"from\", 0>>\n<<\"from\", 1>>\n<<\"from\", 2>>\n");
}

#[test]
fn a_counterexample_is_written_in_each_format() {
    let project = lift("SPECIFICATION Spec INVARIANT Low");
    let formats = "-dumpTrace json t.json -dumpTrace tla A.tla -dumpTrace tlcplain B.tla -dumpTrace dot t.dot";
    for _ in 0..2 {
        project
            .tlacert(&format!("tlc {formats} Lift"))
            .exits(12)
            .says("\"CounterExample written: t.dot\"");
    }
    let json: serde_json::Value = serde_json::from_str(&text(&project, "t.json")).unwrap();
    let last = serde_json::json!([3, { "floor": 2, "visits": { "a": [0, 1] } }]);
    assert_eq!(json["counterexample"]["state"][2], last);
    assert_eq!(json["counterexample"]["action"][1][1]["context"]["car"], "a");
    assert!(text(&project, "t.dot").contains("2->3[label=\"Up\"]"));
    for module in ["A.tla", "B.tla"] {
        project.edit(module, "LOCAL INSTANCE TLC", "LOCAL INSTANCE TLC CONSTANT a");
        project.tlacert(&format!("parse {module}")).exits(0);
    }
}

#[test]
fn a_simulation_writes_each_behavior() {
    let project = lift("SPECIFICATION Spec");
    for _ in 0..2 {
        project.tlacert("tlc -simulate file=runs/r,num=2 -workers 2 -depth 2 Lift").exits(0);
    }
    assert_eq!(project.path("runs").read_dir().unwrap().count(), 4);
    let last = text(&project, "runs/r_1_1");
    assert!(last.contains("STATE_3 == \n/\\ floor = 2\n") && !last.contains("STATE_4"), "{last}");
}
