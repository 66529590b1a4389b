//! Files and variables that a model reads or writes, and logs that it is held against.

use crate::common::Project;

const IO_UTILS: &str = "IOEnv == CHOOSE it : TRUE
Deserialize(file, options) == CHOOSE it : TRUE
Serialize(value, file, options) == CHOOSE it : TRUE
IOExec(command) == CHOOSE it : TRUE";

const CSV: &str = "CSVRead(columns, delimiter, file) == TRUE
CSVRecords(file) == CHOOSE it : TRUE
CSVWrite(template, values, file) == TRUE
CSVWriteRecord(record, delimiter, hasHeader, file) == TRUE";

const LOG: &str = "{\"add\": 1, \"sum\": 1}\n\n{\"note\": \"\"}\n{\"add\": 2, \"sum\": 3}\n{\"add\": 1, \"sum\": 4}\n";

/// A model in the folder `spec`, with nothing but this assumption.
fn assuming(formula: &str) -> Project {
    let project = Project::new();
    let body = format!("EXTENDS Integers, Json, CSV, IOUtils\nASSUME {formula}");
    project.module("spec/M", &body).write("spec/M.cfg", "");
    project.module("spec/IOUtils", IO_UTILS).module("spec/CSV", CSV);
    project
}

fn follower(acceptance: &str) -> Project {
    let project = Project::new();
    let body = r#"EXTENDS Naturals, Sequences, Json, TLC
ASSUME TLCGet("config").mode = "bfs" /\ TLCGet("config").worker = 1
Log == SelectSeq(ndJsonDeserialize("logs/run.ndjson"), LAMBDA e : "add" \in DOMAIN e)
VARIABLES l, sum
Init == l = 1 /\ sum = 0
Add(n) == Log[l].add = n /\ sum' = sum + n /\ sum' = Log[l].sum
Next == l <= Len(Log) /\ (\E n \in 1..2 : Add(n)) /\ l' = l + 1
Accepted == TLCGet("stats").diameter - 1 = Len(Log)
Matched == [](l <= Len(Log) => [](TLCGet("queue") = 1 \/ l > Len(Log)))"#;
    let config = format!("INIT Init NEXT Next CHECK_DEADLOCK FALSE {acceptance}");
    project.module("M", body).write("M.cfg", config).write("logs/run.ndjson", LOG);
    project
}

#[test]
fn a_log_is_accepted_or_refused_with_a_certificate() {
    for (acceptance, status) in [("POSTCONDITION Accepted", 10), ("PROPERTY Matched", 13)] {
        let project = follower(acceptance);
        project.tlacert("explore M.tla -o good.tlacert").exits(0).says("4 states");
        project.edit("logs/run.ndjson", "3}", "5}");
        let run = project.tlacert("explore M.tla -o bad.tlacert").exits(status);
        let run = run.says("ends in state 2").says("line 4 of logs/run.ndjson");
        run.says("`Add` in `Next` refuses it here; the right side is 5").says("State 2: ");
        std::fs::remove_dir_all(project.path("logs")).unwrap();
        project.recheck("good.tlacert").exits(0).says("the file \"logs/run.ndjson\", sha256:");
        project.recheck("bad.tlacert").exits(status);
    }
}

#[test]
fn wide_quantifiers_do_not_hide_the_closest_action() {
    let project = follower("PROPERTY Matched");
    let wide = r"\E n \in -3..2 : \E a, b \in 1..99 : Log[l].add = n /\ a = 2 /\ Add(n))";
    project.edit("M.tla", r"\E n \in 1..2 : Add(n))", wide).edit("M.tla", "Naturals", "Integers");
    project.edit("logs/run.ndjson", "3}", "5}");
    project.tlacert("explore M.tla").exits(13).says("`Add` in `Next` refuses it here");
}

#[test]
fn a_file_is_a_source() {
    let project = follower("");
    project.tlacert("check").exits(0);
    project.write("logs/run.ndjson", format!("\u{feff}{}", LOG.replace('\n', "\r\n")));
    project.tlacert("check --frozen").exits(0);
    project.recheck("certificates --against .").exits(0);
    project.tlacert("show certificates/M.model.tlacert --extract copy").exits(0);
    assert_eq!(project.read("copy/logs/run.ndjson"), LOG.as_bytes());

    project.edit("logs/run.ndjson", "3}", "5}");
    project.tlacert("check --frozen").exits(3).says("run.ndjson has changed, first at line 4");
    project.recheck("certificates --against .").exits(3).says("first at line 4");
    project.tlacert("check").exits(0).says("2 states");
}

#[test]
fn only_the_variables_that_are_named_are_seen() {
    let project = assuming(r#"IOEnv.TOP = "5" /\ "OTHER" \notin DOMAIN IOEnv"#);
    project.shell("TOP=5 $TLACERT explore spec/M.tla").exits(75);
    project.shell("TOP=5 OTHER=1 $TLACERT check --env TOP").exits(0);
    project.recheck("certificates").exits(0).says("the environment TOP=\"5\"\n");
    project.tlacert("check --frozen --env TOP=5").exits(0);
    project.tlacert("check --frozen --env TOP=6").exits(3).says("--env TOP");
    project.tlacert("check --frozen --env TOP=5 --env OTHER=1").exits(3);
    project.shell("TOP=5 $RECHECK certificates --against .").exits(0);
    project.shell("TOP=6 $RECHECK certificates --against .").exits(3);
    project.tlacert("check --env TOP=6").exits(10);
}

#[test]
fn the_command_line_of_tlc_sees_the_variables_that_a_module_names() {
    let project = assuming(r#""TOP" \in DOMAIN IOEnv /\ IOEnv.TOP = "5""#);
    project.shell("TOP=5 $TLACERT tlc spec/M").exits(0).says("confirmed");
    project.shell("TOP=6 $TLACERT tlc spec/M").exits(10);
    let run = assuming("DOMAIN IOEnv # {}").tlacert("tlc spec/M").says("whole environment");
    assert_ne!(run.status, 0);
}

#[test]
fn each_format_is_read_as_tlc_reads_it() {
    let project = assuming(
        r#"/\ JsonDeserialize("a.json") = [n |-> <<-1, 2, TRUE>>, s |-> [t |-> "x"], e |-> <<>>]
       /\ CSVRead(<<"a", "b">>, ";", "a.csv") = <<[a |-> "1", b |-> "x"], [a |-> "2", b |-> "y"]>>
       /\ CSVRecords("a.csv") = 2 /\ CSVRecords("none") = 0
       /\ Deserialize("a.csv", [format |-> "TXT", charset |-> "UTF-8"]).stdout = "1;x\n2;y""#,
    );
    project.write("spec/a.json", r#"{"n": [-1.5, 2, true], "s": {"t": "x"}, "e": {}}"#);
    project.write("spec/a.csv", "1;x\n2;y").tlacert("check").exits(0);
    project.recheck("certificates").exits(0).says("that there is no file \"none\"");
    project.write("spec/none", "").tlacert("check --frozen").exits(3).says("now does");
    for (text, why) in [("[null]", "`null`"), ("{", "EOF"), (&"[".repeat(100_000), "recursion")] {
        project.write("spec/a.json", text).tlacert("explore spec/M.tla").exits(153).says(why);
    }
    project
        .write("spec/a.json", b"\xff\xfe")
        .tlacert("explore spec/M.tla")
        .exits(153)
        .says("UTF-8");
}

#[test]
#[cfg(unix)]
fn reading_stays_inside_the_project() {
    for name in ["../a.json", "link.json"] {
        let project = assuming(&format!("JsonDeserialize({name:?}) = 1"));
        std::os::unix::fs::symlink("../a.json", project.path("spec/link.json")).unwrap();
        project.write("a.json", "1").tlacert("explore spec/M.tla").exits(153).says("outside");
        project.tlacert("explore spec/M.tla --allow-files . -o c.tlacert").exits(0);
        project.recheck("c.tlacert --against spec").exits(3).says("outside");
        project.tlacert("show c.tlacert --extract copy/inner").exits(0);
        assert!(!project.path("copy/a.json").exists());
        project.write("tlacert.toml", "").tlacert("explore spec/M.tla").exits(0);
    }
    let project = assuming(r#"IOExec(<<"true">>).exitValue = 0"#);
    project.tlacert("explore spec/M.tla").exits(150).says("`IOExec` is refused");
}

#[test]
fn a_search_writes_and_a_recheck_does_not() {
    let project = assuming(
        r#"/\ ndJsonSerialize("out/a.ndjson", <<[n |-> 1], {2}>>)
       /\ CSVWriteRecord([n |-> 1], ",", TRUE, "a.csv") /\ CSVWrite("%2$s,%s", <<1, "x">>, "a.csv")
       /\ Serialize("t", "a.txt", [format |-> "TXT", charset |-> "UTF-8", openOptions |-> <<>>]).exitValue = 0"#,
    );
    for _ in 0..2 {
        project.tlacert("explore spec/M.tla -o c.tlacert").exits(0);
        assert_eq!(project.read("spec/out/a.ndjson"), b"{\"n\":1}\n[2]\n");
        assert_eq!(project.read("spec/a.csv"), b"n\n1\n\"x\",1\n");
    }
    project.write("spec/a.txt", "mine").recheck("c.tlacert").exits(0);
    project.tlacert("explore spec/M.tla").exits(153).says("it has content");
    assert_eq!(project.read("spec/a.txt"), b"mine");
    let project = assuming(r#"JsonSerialize("../a.json", <<1>>)"#);
    project.tlacert("explore spec/M.tla").exits(153).says("outside");
    assert!(!project.path("a.json").exists());
}

#[test]
fn no_output_replaces_an_input() {
    let (read, write) = (r#"ndJsonDeserialize("a") = <<>>"#, r#"JsonSerialize("./a", <<1>>)"#);
    for (formula, flags) in [(format!("{read} /\\ {write}"), ""), (read.to_owned(), "-o spec/a")] {
        let project = assuming(&formula);
        project.write("spec/a", "").tlacert(&format!("explore spec/M.tla {flags}")).exits(153);
        assert_eq!(project.read("spec/a"), b"");
    }
}

#[test]
fn a_model_reads_back_what_it_wrote() {
    let round = r#"JsonSerialize("./a", <<1>>) /\ JsonDeserialize("a") = <<1>>"#;
    let project = assuming(round);
    for _ in 0..2 {
        project.tlacert("explore spec/M.tla -o c.tlacert").exits(0);
        project.recheck("c.tlacert --against spec").exits(0);
    }
    let project = assuming(&format!(r#"{round} /\ JsonSerialize("a", <<2>>)"#));
    project.tlacert("explore spec/M.tla").exits(153).says("after it has read it");
}

#[test]
fn what_is_read_back_has_the_line_ends_of_any_input() {
    let options = r#"[format |-> "TXT", charset |-> "UTF-8", openOptions |-> <<>>]"#;
    let write = format!(r#"Serialize("a\r\nb", "a.txt", {options}).exitValue = 0"#);
    let project =
        assuming(&format!(r#"{write} /\ Deserialize("a.txt", {options}).stdout = "a\nb""#));
    project.tlacert("explore spec/M.tla -o c.tlacert").exits(0);
    project.recheck("c.tlacert --against spec").exits(0);
    let project = assuming(&write.replace("<<>>", r#"<<"WRITE", "CREATE_NEW">>"#));
    project.tlacert("explore spec/M.tla").exits(150).says("openOptions");
}

#[test]
fn a_picture_repeats_no_effect_and_a_trace_replaces_no_input() {
    let project = Project::new();
    let body = r#"EXTENDS Naturals, TLC, Json
VARIABLE x
ASSUME TLCSet(1, 0)
Spec == x = 0 /\ [][x' = 1 - x /\ TLCSet(1, TLCGet(1) + 1)]_x
Twice == TLCGet(1) = 2
Zero == x = 0
Reads == JsonDeserialize("t.json") # x"#;
    project.module("M", body).write("M.cfg", "SPECIFICATION Spec POSTCONDITION Twice");
    project.tlacert("explore M.tla --allow-sampled --dot g.dot").exits(0);
    let file = "t.json";
    for command in ["explore M.tla --trace t.json", "tlc -dumpTrace json t.json M"] {
        project
            .write(file, "")
            .write("M.cfg", "SPECIFICATION Spec INVARIANT Zero")
            .tlacert(command)
            .exits(12);
        let first = project.read(file);
        project.write("M.cfg", "SPECIFICATION Spec INVARIANT Reads").tlacert(command).exits(153);
        assert_eq!(project.read(file), first);
    }
}
