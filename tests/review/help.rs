//! The command lines that `--help` and `docs/migrating.md` recommend, each of which is run.

use crate::common::{Project, Run, TLACERT};

const QUEUE: &str = r"EXTENDS Naturals, TLAPS
CONSTANT Size
ASSUME SizeIsNat == Size \in Nat
VARIABLES sent, taken
Messages == 1..Size
Init == sent = 0 /\ taken = 0
Send == sent < Size /\ sent' = sent + 1 /\ UNCHANGED taken
Take == taken < sent /\ taken' = taken + 1 /\ UNCHANGED sent
Reset == sent' = 0 /\ taken' = 0
Next == Send \/ Take \/ Reset
TypeOK == sent \in 0..Size /\ taken \in Nat
Ordered == taken <= sent
Safe == taken <= Size";

const MUTEX: &str = "(* --algorithm Mutex { variable held = FALSE; { lock: held := TRUE } } *)";

/// Every file that an example names.
fn project() -> Project {
    let (project, config) =
        (Project::new(), "CONSTANT Size = 2 INIT Init NEXT Next INVARIANT Safe");
    let padding = "\n".repeat(41 - QUEUE.lines().count());
    let queue = format!("{QUEUE}{padding}THEOREM Init => Ordered BY DEF Init, Ordered");
    project.module("Queue", &queue).module("specs/Plain", "THEOREM TRUE OBVIOUS");
    project.write("Queue.cfg", config).write("Small.cfg", config);
    project.module("Mutex", MUTEX).write("mutex.pml", "init { skip }").write("lib/.keep", "");
    project.tlacert("check specs").exits(0);
    project.tlacert("prove Queue.tla -o queue.tlacert").exits(0);
    project
}

#[track_caller]
fn assert_works(line: &str) {
    let (project, words) = (project(), shlex::split(line).unwrap());
    let run = Run::of(project.command(TLACERT, "").args(&words[1..]));
    match line {
        // A simulation proves nothing.
        _ if line.contains("--simulate") => assert!(run.stdout.contains("sampled"), "{run:?}"),
        // Nor does one step alone.
        _ if line.contains("--line") => _ = run.exits(1).says("1/1 steps proved"),
        // It has no client, and TeX may be absent. It is enough that the words are understood.
        _ if words[1] == "lsp" || run.stderr.contains("pdflatex") => {
            assert!(!run.stderr.contains("--help"), "{run:?}");
        }
        _ => assert_eq!(run.status, 0, "{line}\n{}{}", run.stderr, run.stdout),
    }
}

/// As the parser knows them, whatever `--help` lists.
fn commands() -> Vec<String> {
    let manual = Project::new().tlacert("man").exits(0).stdout;
    let name = |line: &str| Some(line.strip_prefix("tlacert\\-")?.strip_suffix("(1)")?.to_owned());
    manual.lines().filter_map(name).collect()
}

#[test]
fn help_lists_each_command_once_under_a_heading_with_an_example() {
    let help = Project::new().tlacert("--help").exits(0).says("\nModels:\n  explore ").stdout;
    let commands = commands();
    assert!(commands.contains(&"check".into()));
    for command in commands {
        assert_eq!(help.matches(&format!("\n  {command} ")).count(), 1, "{command}");
        assert!(help.contains(&format!("$ tlacert {command} ")), "{command}");
    }
}

#[test]
fn each_example_of_each_command_works() {
    for command in commands() {
        let help = Project::new().tlacert(&format!("help {command}")).exits(0).stdout;
        let (_, examples) = help.split_once("Examples:").unwrap();
        let lines = Vec::from_iter(examples.lines().filter(|it| it.starts_with("  tlacert ")));
        assert!(!lines.is_empty(), "{command}");
        lines.into_iter().for_each(assert_works);
    }
}

#[test]
fn each_command_for_a_user_of_another_tool_works() {
    let rows = include_str!("../../docs/migrating.md").lines().filter(|it| it.starts_with('|'));
    let code = rows.flat_map(|row| row.split('`').skip(1).step_by(2));
    let lines = Vec::from_iter(code.filter(|code| code.starts_with("tlacert ")));
    assert!(lines.len() > 20, "{lines:?}");
    lines.into_iter().for_each(assert_works);
}
