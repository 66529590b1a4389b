//! `induct`, and the help for a failed step, as users meet them.

mod common;

use common::Project;

const LOCK: &str = r#"EXTENDS Integers
CONSTANT Workers
VARIABLES at, free, served
Init == at = [w \in Workers |-> "idle"] /\ free = TRUE /\ served = 0
Enter(w) == at[w] = "idle" /\ free /\ at' = [at EXCEPT ![w] = "busy"] /\ free' = FALSE /\ served' = served + 1
Leave(w) == at[w] = "busy" /\ at' = [at EXCEPT ![w] = "idle"] /\ free' = TRUE /\ UNCHANGED served
Next == \E w \in Workers : Enter(w) \/ Leave(w)
TypeOK == at \in [Workers -> {"idle", "busy"}] /\ free \in BOOLEAN /\ served \in Nat
Alone == \A v, w \in Workers : at[v] = "busy" /\ at[w] = "busy" => v = w
Held == \A w \in Workers : at[w] = "busy" => ~free
Started == served > 0"#;

fn lock() -> Project {
    let project = Project::new();
    project.module("Lock", LOCK).write("Two.cfg", "CONSTANT Workers = {a, b}");
    project
}

#[test]
fn an_inductive_invariant_is_certified_with_and_without_fixed_constants() {
    let project = lock();
    for config in ["", "--config Two.cfg"] {
        project
            .tlacert(&format!(
                "induct Lock.tla --inv TypeOK --inv Alone --inv Held -o c.tlacert {config}"
            ))
            .exits(0)
            .says("Leave(w)");
        project.recheck("c.tlacert").exits(0);
    }
}

#[test]
fn each_kind_of_counterexample_is_certified() {
    let project = lock();
    for (arguments, message) in [
        ("--inv TypeOK --inv Alone --config Two.cfg", "`Alone` is not preserved by `Enter("),
        ("--inv TypeOK --inv Alone", "`Alone` is not preserved by `Enter("),
        ("--inv TypeOK --inv Started --config Two.cfg", "`Started` does not hold initially"),
        ("--inv TypeOK --implies Held --config Two.cfg", "`Held` does not follow"),
    ] {
        project
            .tlacert(&format!("induct Lock.tla {arguments} -o c.tlacert"))
            .exits(12)
            .says(message);
        assert_eq!(
            project.recheck("c.tlacert --format json").exits(12).json()["verdict"],
            "not-inductive"
        );
    }
}

#[test]
fn a_counterexample_is_rejected_for_an_invariant_that_excludes_it() {
    let project = lock();
    project
        .tlacert("induct Lock.tla --inv TypeOK --inv Alone --config Two.cfg -o c.tlacert")
        .exits(12);
    let mut sections = common::container::unpack(&project.read("c.tlacert"));
    sections[0].replace("v = w", "w = w");
    project
        .write("c.tlacert", common::container::pack(&sections))
        .recheck("c.tlacert")
        .exits(3)
        .says("no counterexample");
}

#[test]
fn a_false_assumption_and_a_wrong_name_are_named() {
    let project = lock();
    project.tlacert("induct Lock.tla --inv Absent").exits(2).says("`Absent`");
    project.tlacert("induct Lock.tla --inv Next").exits(2).says("not a state predicate");
    project.edit("Lock.tla", "VARIABLES", "ASSUME Workers = {}\nVARIABLES");
    project.tlacert("induct Lock.tla --inv Alone --config Two.cfg").exits(10);
}

#[test]
fn the_emitted_proof_is_accepted_and_not_overwritten_once_edited() {
    let project = lock();
    for (name, config) in [("General", ""), ("Fixed", "--config Two.cfg")] {
        let command = format!(
            "induct Lock.tla --inv TypeOK --inv Alone --inv Held --implies Alone --emit-proof {name}.tla {config}"
        );
        project.tlacert(&command).exits(0);
        project.tlacert(&format!("prove {name}.tla")).exits(0);
        project.tlacert(&command).exits(0);
        project.edit(&format!("{name}.tla"), "====", "Mine == 1\n====");
        project.tlacert(&command).exits(153);
    }
}

#[test]
fn a_suggestion_is_written_only_on_request_and_keeps_the_line_ends() {
    let project = Project::new();
    let text = "\u{feff}---- MODULE M ----\r\nEXTENDS Integers\r\nCONSTANT N\r\nASSUME Big == N \\in 5 .. 9\r\nTwo == 2\r\nOne == 1\r\nTHEOREM N > Two\r\n  OBVIOUS\r\nTHEOREM Two > One\r\n  BY DEF One\r\n====\r\n";
    project.write("M.tla", text).tlacert("prove M.tla").exits(1).says("`BY Big DEF Two`");
    assert_eq!(project.read("M.tla"), text.as_bytes());
    project.tlacert("prove M.tla --fix").exits(0);
    assert_eq!(
        project.read("M.tla"),
        text.replace("OBVIOUS", "BY Big DEF Two").replace("DEF One", "DEF One, Two").as_bytes()
    );
}

#[test]
fn a_whole_proof_is_written_with_the_line_ends_of_the_file() {
    let project = Project::new();
    let head = "\u{feff}---- MODULE M ----\r\nEXTENDS Naturals\r\nVARIABLE x\r\nSpec ≜ x = 0 ∧ □[x' = x + 1]_x\r\nTHEOREM Spec ⇒ □(x ∈ Nat)\r\n";
    let text = format!("{head}OMITTED\r\n====\r\n");
    project.write("M.tla", &text).tlacert("prove M.tla --fix").exits(1);
    assert_eq!(project.read("M.tla"), text.as_bytes());
    project.tlacert("prove M.tla --fix --missing").exits(0);
    let written = String::from_utf8(project.read("M.tla")).unwrap();
    assert!(written.starts_with(&format!("{head}<1>1. ")), "{written}");
    assert_eq!(written.matches('\n').count(), written.matches("\r\n").count());
}

#[test]
fn a_step_that_no_citation_closes_gets_a_counterexample_or_a_cause() {
    for (theorem, help) in [
        (r"ASSUME NEW n \in Nat PROVE n > 0", "n = 0"),
        (r"ASSUME x \in Nat, x' = x - 1 PROVE x' \in Nat", "x' = -1"),
        (r"ASSUME NEW F(_) PROVE F(1) + 0 = F(1)", r"proved if `F(1) \in Int` holds too"),
        (
            r"ASSUME NEW F(_), NEW f, NEW a PROVE [f EXCEPT ![a] = F(1)][a] = F(1)",
            r"proved if `a \in DOMAIN f` holds too",
        ),
        (r"ASSUME x = 0 PROVE [](x = 0)", "`x = 0` is needed always"),
    ] {
        let project = Project::new();
        project.module("M", &format!("EXTENDS Integers\nVARIABLE x\nTHEOREM {theorem} OBVIOUS"));
        project.tlacert("prove M.tla").exits(1).says(help);
    }
}

#[test]
fn unused_citations_are_listed() {
    let project = Project::new();
    project.module("M", "EXTENDS Integers\nTwo == 2\nOne == 1\nLEMMA L == One = 1 BY DEF One\nTHEOREM Two > 1 BY L DEF Two, One");
    let report = project.tlacert("prove M.tla --unused --format json").exits(0).json();
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1);
    assert_eq!(report["diagnostics"][0]["code"], "tlacert::proof::unused");
    assert_eq!(report["diagnostics"][0]["column"], 20);
}

#[test]
fn statistics_show_the_work_of_the_techniques_that_a_proof_needs() {
    let project = Project::new();
    let prove = |theorem: &str, flags: &str| {
        let header = "EXTENDS Integers\nCONSTANTS P(_), c\nVARIABLE x";
        project.module("M", &format!("{header}\nTHEOREM {theorem} OBVIOUS"));
        project.tlacert(&format!("prove M.tla {flags}")).exits(0)
    };
    let quantified = r"(\A y : P(y)) => P(c)";
    for (theorem, technique, count, idle) in [
        (quantified, "instances", "made", "schemas"),
        (r"c \in Int => c < c + 1", "arithmetic", "refutations", "temporal"),
        ("[](x = c) => [][](x = c)", "temporal", "searches", "matching"),
    ] {
        let statistics = &prove(theorem, "--stats --format json").json()["statistics"];
        assert!(statistics[technique]["work"].as_u64().unwrap() > 0, "{statistics}");
        assert!(statistics[technique][count].as_u64().unwrap() > 0, "{statistics}");
        assert_eq!(statistics[idle]["work"], 0, "{statistics}");
    }

    let [plain, counted] =
        ["", "--stats"].map(|flag| prove(quantified, &format!("--format json {flag}")).json());
    assert!(plain.get("statistics").is_none());
    assert!(plain["digest"].is_string());
    assert_eq!(plain["digest"], counted["digest"]);
    let techniques = counted["statistics"].as_object().unwrap().values();
    let total: u64 = techniques.map(|technique| technique["work"].as_u64().unwrap()).sum();
    prove(quantified, "--stats").says("technique").says(&format!("total       {total:>12}"));
}
