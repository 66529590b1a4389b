//! Compares the translators with Spin, and with TLC on the standard translation of PlusCal, on random
//! programs. `docs/translation.md` says how to run it.

mod dice;
mod pluscal;
mod promela;
mod spin;
mod tlc;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use clap::{Parser, ValueEnum};

use self::dice::Dice;

#[derive(Parser)]
struct Arguments {
    notation: Notation,
    /// The seed of the first program. Each later one has the next
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Go on until the peer has judged this many programs
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// Keep the files of each disagreement in this folder
    #[arg(long, value_name = "DIR", default_value = "target/disagreements")]
    keep: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Notation {
    /// Needs the commands `SPIN` and `CC`
    Promela,
    /// Needs the commands `PCAL` and `TLC`
    Pluscal,
}

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

enum Comparison {
    /// With what both found.
    Same(Vec<String>),
    Different(String),
    /// The peer gives no verdict, for this reason.
    Unjudged(&'static str),
}

trait Peer {
    /// Makes a program in an empty folder, and gives it to both sides.
    fn compare(&self, dice: Dice, folder: &Path) -> Outcome<Comparison>;
}

/// A peer that judges none of this many programs in a row is not working.
const MOST_UNJUDGED: u32 = 30;

fn main() -> Outcome<ExitCode> {
    let arguments = Arguments::parse();
    let peer: Box<dyn Peer> = match arguments.notation {
        Notation::Promela => Box::new(spin::Spin::new()?),
        Notation::Pluscal => Box::new(tlc::Tlc::new()?),
    };
    std::fs::create_dir_all(&arguments.keep)?;
    let keep = arguments.keep.canonicalize()?;
    let mut tally = BTreeMap::<String, u32>::new();
    let (mut seed, mut judged, mut different, mut unjudged) = (arguments.seed, 0, 0, 0);
    while judged < arguments.count {
        let folder = tempfile::Builder::new().prefix(&format!("{seed}-")).tempdir_in(&keep)?;
        let comparison = peer.compare(Dice::new(seed), folder.path())?;
        (judged, unjudged) = match comparison {
            Comparison::Unjudged(_) => (judged, unjudged + 1),
            _ => (judged + 1, 0),
        };
        let findings = match comparison {
            Comparison::Same(findings) => findings,
            Comparison::Different(how) => {
                println!("seed {seed}: {how}; see {}", folder.keep().display());
                different += 1;
                Vec::new()
            }
            Comparison::Unjudged(why) if unjudged == MOST_UNJUDGED => {
                return Err(format!("{why}, as in {}", folder.keep().display()).into());
            }
            Comparison::Unjudged(why) => vec![format!("not counted: {why}")],
        };
        findings.into_iter().for_each(|finding| *tally.entry(finding).or_default() += 1);
        seed += 1;
    }
    tally.iter().for_each(|(finding, count)| println!("{count:6}  {finding}"));
    println!(
        "seeds {} to {}: {judged} programs, {different} disagreements",
        arguments.seed,
        seed - 1
    );
    Ok(if different == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// A command and its first arguments.
struct Tool(Vec<String>);

struct Run {
    status: Option<i32>,
    /// Both streams.
    output: String,
}

impl Tool {
    fn at(program: impl AsRef<Path>) -> Self {
        Self(vec![program.as_ref().display().to_string()])
    }

    fn tlacert() -> Self {
        Self::at(env!("CARGO_BIN_EXE_tlacert"))
    }

    fn named_by(variable: &str) -> Outcome<Self> {
        let words = std::env::var(variable).ok().and_then(|command| shlex::split(&command));
        let words = words.filter(|words| !words.is_empty());
        Ok(Self(words.ok_or(format!("set {variable} to the command that starts it"))?))
    }

    /// `arguments` is split at spaces.
    fn run(&self, folder: &Path, arguments: &str) -> Outcome<Run> {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]).args(arguments.split(' ')).current_dir(folder);
        let done = command.stdin(Stdio::null()).output();
        let done = done.map_err(|error| format!("{}: {error}", self.0[0]))?;
        let output = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        Ok(Run { status: done.status.code(), output })
    }
}

impl Run {
    fn says(&self, text: &str) -> bool {
        self.output.contains(text)
    }

    /// The number before the last occurrence of some words.
    fn number_before(&self, words: &str) -> Option<u64> {
        self.output.rsplit_once(words)?.0.split_whitespace().last()?.parse().ok()
    }
}

/// What `tlacert explore` finds.
struct Found {
    verdict: String,
    states: Option<u64>,
    run: Run,
}

fn explore(folder: &Path, arguments: &str) -> Outcome<Found> {
    let run =
        Tool::tlacert().run(folder, &format!("explore {arguments} --workers 1 --format json"))?;
    let mut values = serde_json::Deserializer::from_str(&run.output).into_iter();
    let report: serde_json::Value = values.next().and_then(Result::ok).unwrap_or_default();
    let verdict = report["verdict"].as_str().unwrap_or("no report").to_owned();
    Ok(Found { verdict, states: report["states"].as_u64(), run })
}
