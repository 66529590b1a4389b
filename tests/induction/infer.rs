//! `infer` on small protocols of different styles, and its other endings.

use std::path::Path;

use crate::common::Project;

fn protocol(name: &str) -> Project {
    let project = Project::new();
    for file in ["tla", "cfg"].map(|extension| format!("{name}.{extension}")) {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/induction/protocols");
        project.write(&file, std::fs::read(folder.join(&file)).unwrap());
    }
    project
}

/// The emitted module, which `induct` must accept by itself. No type is given.
fn inferred(name: &str) -> String {
    let project = protocol(name);
    project.tlacert(&format!("infer {name}.tla --inv Safety --emit Found.tla -o c")).exits(0);
    project.recheck("c").exits(0).says("implies Safety");
    project.tlacert("induct Found.tla --inv Inferred --implies Safety").exits(0);
    let text = String::from_utf8(project.read("Found.tla")).unwrap();
    assert!(!text.contains("ASSUME"), "{text}");
    text
}

#[test]
fn labels_of_pluscal() {
    assert!(inferred("Splitter").contains("pc \\in [ProcSet -> {"));
}

#[test]
fn messages_with_different_fields() {
    assert!(inferred("TwoStep").contains("] \\cup ["));
}

#[test]
fn a_queue_that_may_be_empty() {
    assert!(inferred("QueueLock").contains("TypeOK"), "the module's own types are used");
}

#[test]
fn a_sum_of_lengths_for_each_link() {
    let sum = "Len(buffer[l]) + Len(flight[l]) + returning[l] + credit[l] = Window";
    assert!(inferred("Credits").contains(sum));
}

#[test]
fn a_count_of_a_set() {
    assert!(inferred("Library").contains("Cardinality(readers)"));
}

#[test]
fn a_function_to_records() {
    assert!(inferred("Snoop").contains("memory"));
}

const VOTE: &str = r"CONSTANTS Voter, Choice, Quorum
ASSUME Quorum \subseteq SUBSET Voter
ASSUME \A Q, R \in Quorum : Q \cap R # {}
VARIABLES votes, chosen
Init == votes = {} /\ chosen = {}
Vote(v, c) == (\A d \in Choice : <<v, d>> \notin votes) /\ votes' = votes \cup {<<v, c>>} /\ UNCHANGED chosen
Choose(c) == (\E Q \in Quorum : \A v \in Q : <<v, c>> \in votes) /\ chosen' = chosen \cup {c} /\ UNCHANGED votes
Next == \E c \in Choice : Choose(c) \/ \E v \in Voter : Vote(v, c)
Agree == \A c, d \in chosen : c = d
Once == \A v \in Voter, c, d \in Choice : <<v, c>> \in votes /\ <<v, d>> \in votes => c = d";

fn vote() -> Project {
    let project = Project::new();
    let constants = "CONSTANTS Voter = {a, b, c} Choice = {x, y} Quorum = {{a, b}, {a, c}, {b, c}}";
    project.module("M", VOTE).write("M.cfg", constants);
    project
}

#[test]
fn no_conjunct_can_be_dropped() {
    let project = vote();
    let report =
        project.tlacert("infer M.tla --inv Agree --emit F.tla --format json").exits(0).json();
    let lemmas = report["lemmas"].as_array().unwrap();
    assert!(lemmas.iter().any(|it| it["formula"].as_str().unwrap().contains("\\E Q \\in Quorum")));
    let names = Vec::from_iter(lemmas.iter().map(|it| it["name"].as_str().unwrap()));
    for dropped in &names {
        let others =
            names.iter().filter(|name| *name != dropped).map(|name| format!(" --inv {name}"));
        let run =
            project.tlacert(&format!("induct F.tla --inv Agree{}", String::from_iter(others)));
        assert!([1, 12].contains(&run.status), "{dropped}: {run:?}");
    }
}

#[test]
fn the_users_lemma_is_kept_and_not_found_again() {
    let report = vote().tlacert("infer M.tla --inv Agree --inv Once --format json").exits(0).json();
    let names = report["lemmas"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap());
    assert_eq!(names.filter(|name| name.starts_with("Lemma")).count(), 1, "{report}");
}

#[test]
fn the_result_does_not_depend_on_the_workers() {
    let project = vote();
    let [one, three] = [1, 3].map(|workers| {
        project.tlacert(&format!("infer M.tla --inv Agree --workers {workers}")).exits(0).stdout
    });
    assert_eq!(one, three);
}

#[test]
fn new_names_avoid_the_modules() {
    let project = vote();
    project.edit("M.tla", "\n====", "\nLemma1 == 1\nInferred == 2\nc == 3\n====");
    project
        .tlacert("infer M.tla --inv Agree --emit F.tla --emit-proof P.tla")
        .exits(0)
        .says("Lemma1_ ==");
    project.tlacert("induct F.tla --inv Inferred_ --implies Agree").exits(0);
    project.tlacert("prove P.tla").exits(0);
}

#[test]
fn a_behaviour_with_other_names_is_given_the_usual_ones() {
    let project = vote();
    project.edit("M.tla", "Init ==", "Start ==").edit("M.tla", "Next ==", "Step ==");
    project.edit("M.tla", "Agree ==", "Spec == Start /\\ [][Step]_<<votes, chosen>>\nAgree ==");
    project.edit("M.cfg", "CONSTANTS", "SPECIFICATION Spec CONSTANTS");
    project.tlacert("infer M.tla --inv Agree --emit-proof P.tla").exits(0).says("Next == Step");
    project.tlacert("prove P.tla").exits(0);
}

#[test]
fn a_false_property_gives_a_certified_trace() {
    let project = vote();
    project.edit("M.tla", "\\A v \\in Q : <<v, c>>", "\\E v \\in Q : <<v, c>>");
    project.tlacert("infer M.tla --inv Agree --emit F.tla -o c").exits(12);
    project.recheck("c").exits(12).says("`Agree` is violated");
    assert!(!project.path("F.tla").exists());
}

#[test]
fn a_property_that_holds_only_of_the_given_constants_is_refuted() {
    let project = Project::new();
    let module = "EXTENDS Naturals\nCONSTANT N\nASSUME N \\in Nat\nVARIABLE x\nInit == x = 0\n\
        Next == x < N /\\ x' = x + 1\nLow == x < 4";
    project.module("M", module);
    project.tlacert("infer M.tla --inv Low --constant N=3").exits(12).says("with N = 4");
}

/// No lemma can say that a number is even.
#[test]
fn a_failure_shows_what_is_proved_and_what_is_left() {
    let project = Project::new();
    let module = "EXTENDS Naturals\nVARIABLE x\nInit == x = 0\nNext == x' = x + 2\nSkips == x # 7";
    project.module("M", module);
    let run = project.tlacert("infer M.tla --inv Skips -o c").exits(1).says("tlacert::infer::open");
    run.says("x \\in Nat").says("x = 5").says("x = 7");
    assert!(!project.path("c").exists());
}

#[test]
fn refusals() {
    let project = vote();
    project.tlacert("infer M.tla --inv Missing").exits(2);
    project
        .tlacert("infer M.tla --inv Agree --emit not-a-name.tla")
        .exits(2)
        .says("cannot be named");
    project.tlacert("infer M.tla --inv Agree --emit M.tla").exits(153);
    project.tlacert("infer M.tla --inv Agree --constant Quorum={{a},{b}}").exits(10);
    project.edit("M.cfg", "CONSTANTS", "INIT Once NEXT Next CONSTANTS");
    project.tlacert("infer M.tla --inv Agree").exits(2).says("`Once`");
}

#[test]
fn values_that_nest_without_end() {
    for nested in ["{x}", "[prev |-> x, h |-> n]", "<<x, x>>"] {
        let project = Project::new();
        let module = format!(
            "EXTENDS Naturals\nVARIABLES x, n\nInit == x = {{}} /\\ n = 0\n\
             Next == x' = {nested} /\\ n' = n + 1\nSafe == n = 0 => x = {{}}\nSmall == n < 4"
        );
        project.module("M", &module).write("M.cfg", "CONSTRAINT Small");
        project.tlacert("infer M.tla --inv Safe --time 60").exits(0);
    }
}

const SWAP: &str = r"EXTENDS Naturals
VARIABLES x, y
Init == x = 0 /\ y = 0
Next == x' = y /\ y' = x
Spec == Init /\ [][Next]_x
Safe == x < 50";

#[test]
fn a_counterexample_near_a_numeral_is_found() {
    let project = Project::new();
    project.module("M", SWAP).tlacert("infer M.tla --inv Safe").exits(0).says("Lemma1");
}

#[test]
fn a_subscript_that_omits_a_variable_is_reported() {
    let project = Project::new();
    project.module("M", SWAP).write("M.cfg", "SPECIFICATION Spec");
    let run = project.tlacert("infer M.tla --inv Safe").exits(0);
    run.says("tlacert::model::subscript").says("[][Next]_x").says("though its subscript omits");
}

fn lock(none: &str) -> Project {
    let rest = r"VARIABLES l, cs
Init == l = None /\ cs = {}
Next == \E p \in P : \/ l = None /\ l' = p /\ cs' = cs \cup {p}
                     \/ l = p /\ l' = None /\ cs' = cs \ {p}
Safe == \A p, q \in cs : p = q
Held == l \in P \cup {None} /\ cs \subseteq P /\ \A p \in cs : l = p";
    let project = Project::new();
    project.module("M", &format!("CONSTANT P\n{none}\n{rest}"));
    project.write("M.cfg", "CONSTANTS P = {a, b} None = None");
    project
}

#[test]
fn a_value_chosen_outside_a_set_gets_its_assumption_suggested() {
    let project = lock(r"None == CHOOSE x : x \notin P");
    let commands = ["infer M.tla --inv Safe", "induct M.tla --inv Held"];
    for command in commands {
        project.tlacert(command).exits(1).says(r"add `ASSUME None \notin P`");
    }
    project.edit("M.tla", "VARIABLES", "ASSUME None \\notin P\nVARIABLES");
    for command in commands {
        project.tlacert(command).exits(0);
    }
}

#[test]
fn a_missing_assumption_is_shown_by_other_constants() {
    let run = lock("CONSTANT None").tlacert("infer M.tla --inv Safe").exits(1);
    run.says("add an `ASSUME` against them").says("the counterexample is to these lemmas");
}
