//! Compares `tlacert tlc` with TLC on the cases of `tests/tlc`. `docs/tlc.md` says how to run it.

#[path = "../../tests/tlc/cases.rs"]
mod cases;

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use cases::{CASES, Case};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// The messages whose whole text must agree: violations, behaviors and failed assertions.
const WHOLE: &[u32] =
    &[2104, 2107, 2108, 2110, 2112, 2114, 2116, 2121, 2122, 2132, 2217, 2218, 2264, 2404, 3002];
/// Those that go on in each program's own words.
const FIRST_LINE: &[u32] = &[2105, 2111, 2113, 2405];
/// The counts of a finished search. Where it stops early, they depend on its order.
const COUNTS: &[u32] = &[2190, 2191, 2194, 2199, 2772, 2773];

fn main() -> Outcome<ExitCode> {
    let tlc = std::env::var("TLC").ok().and_then(|command| shlex::split(&command));
    let tlc =
        tlc.filter(|words| !words.is_empty()).ok_or("set TLC to the command that starts it")?;
    let tlacert = [env!("CARGO_BIN_EXE_tlacert").to_owned(), "tlc".to_owned()];
    let mut different = 0;
    for case in CASES {
        let (theirs, ours) = (facts(&tlc, case)?, facts(&tlacert, case)?);
        if theirs != ours
            || theirs[..2] != [format!("status {}", case.status), "phrase true".into()]
        {
            different += 1;
            println!(
                "{:?} {}: expected {}, {:?}",
                case.input, case.arguments, case.status, case.phrase
            );
            for (name, own, other) in [("TLC", &theirs, &ours), ("tlacert", &ours, &theirs)] {
                println!("  {name}: {}, {}", own[0], own[1]);
                own[2..]
                    .iter()
                    .filter(|fact| !other.contains(fact))
                    .for_each(|fact| println!("    {fact}"));
            }
        }
    }
    println!("{} cases, {different} disagreements", CASES.len());
    Ok(if different == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What a script could rely on in a run, in order.
fn facts(program: &[String], case: &Case) -> Outcome<Vec<String>> {
    let folder = tempfile::tempdir()?;
    let arguments = case.prepare(folder.path())?;
    let mut command = Command::new(&program[0]);
    command.args(&program[1..]).args(arguments.split_whitespace()).current_dir(&folder);
    let run = command
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("{}: {error}", program[0]))?;
    let (status, output) = (run.status.code().unwrap_or(-1), String::from_utf8(run.stdout)?);
    let mut facts =
        vec![format!("status {status}"), format!("phrase {}", output.contains(case.phrase))];
    if !case.arguments.contains("-simulate") {
        facts.extend(
            output.split("@!@!@STARTMSG ").skip(1).filter_map(|message| fact(message, status)),
        );
    }
    facts.extend(files(folder.path())?);
    Ok(facts)
}

fn fact(message: &str, status: i32) -> Option<String> {
    let (heading, rest) = message.split_once(" @!@!@\n")?;
    let (code, text) =
        (heading.split_once(':')?.0.parse().ok()?, rest.split("\n@!@!@ENDMSG").next()?);
    let text = match code {
        // `docs/tlc.md` lists these two differences.
        2217 if text.contains(" = null\n") => return None,
        2110 if text.contains(" __DebuggerExpr") || text.contains(" CommandLine") => String::new(),
        _ if WHOLE.contains(&code) => sorted_conjuncts(text, "\n/\\ "),
        _ if FIRST_LINE.contains(&code) => text.lines().next()?.to_owned(),
        _ if COUNTS.contains(&code) && status == 0 => text.split(" at ").next()?.to_owned(),
        _ => return None,
    };
    Some(format!("{heading} {text}"))
}

/// TLC lists the variables of a state in no particular order.
fn sorted_conjuncts(text: &str, bullet: &str) -> String {
    let mut parts = Vec::from_iter(text.trim_end().split(bullet));
    parts[1..].sort();
    parts.join(bullet)
}

fn files(folder: &Path) -> Outcome<Vec<String>> {
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).ok();
    let mut facts = Vec::new();
    if let Some(dump) = read("out.dump") {
        facts.extend(dump.split("\n\n").map(|state| sorted_conjuncts(state, "\n/\\ ")));
    }
    if let Some(trace) = read("out.json") {
        let mut trace: serde_json::Value = serde_json::from_str(&trace)?;
        trace["vars"].as_array_mut().ok_or("no vars")?.sort_by_key(ToString::to_string);
        facts.push(trace.to_string());
    }
    if let Some(graph) = read("out.dot") {
        // TLC names a node by its fingerprint.
        let attributes = graph.lines().filter_map(|line| line.split_once(" [label=\""));
        let nodes_and_edges =
            attributes.filter(|(name, _)| name.ends_with(|c: char| c.is_ascii_digit()));
        let mut labels = Vec::from_iter(nodes_and_edges.map(|(_, rest)| {
            let label = rest.split("\",").next().unwrap_or_default();
            sorted_conjuncts(&format!("\\n{label}"), "\\n/\\\\ ")
        }));
        labels.sort();
        facts.extend(labels);
    }
    Ok(facts)
}
