//! Untrusted. TLC's command line.
//!
//! Its options have one dash, and some take an argument only if that has a certain shape, so no
//! common parser reads it.

use std::ffi::OsString;
use std::iter::Peekable;
use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use host::watchdog::Bounds;

use crate::console::Style;
use crate::dump::{Dot, Dump};
use crate::trace_file::Format;

#[derive(Default)]
pub(crate) struct Arguments {
    pub(crate) wants_help: bool,
    pub(crate) module: PathBuf,
    pub(crate) config: Option<PathBuf>,
    /// Absent for `auto`.
    pub(crate) workers: Option<NonZeroUsize>,
    pub(crate) allows_deadlock: bool,
    pub(crate) keep_going: bool,
    /// Liveness is checked only at the end.
    pub(crate) safety_first: bool,
    pub(crate) additions: Additions,
    pub(crate) simulation: Option<Simulation>,
    /// In steps.
    pub(crate) depth: Option<u32>,
    pub(crate) seed: Option<i64>,
    pub(crate) aril: i64,
    pub(crate) coverage: bool,
    pub(crate) dump: Option<Dump>,
    pub(crate) trace_files: Vec<(Format, PathBuf)>,
    /// What was asked for about a counterexample that only TLC could read.
    pub(crate) unwritten: Vec<String>,
    pub(crate) recovers: bool,
    pub(crate) only_changes: bool,
    pub(crate) through_view: bool,
    pub(crate) user_file: Option<PathBuf>,
    pub(crate) style: Style,
    pub(crate) certificate: Option<PathBuf>,
    pub(crate) include: Vec<PathBuf>,
    pub(crate) bounds: Bounds,
}

/// What is checked besides the configuration.
#[derive(Default)]
pub(crate) struct Additions {
    pub(crate) invariants: Vec<String>,
    /// Each with its module first.
    pub(crate) postconditions: Vec<(String, String)>,
}

#[derive(Default)]
pub(crate) struct Simulation {
    /// For each worker.
    pub(crate) behaviors: Option<NonZeroU64>,
    pub(crate) file_prefix: Option<String>,
}

type Parsed<T> = Result<T, String>;

struct Words(Peekable<std::vec::IntoIter<OsString>>);

impl Words {
    fn path(&mut self, option: &str) -> Parsed<PathBuf> {
        self.0.next().map(PathBuf::from).ok_or_else(|| format!("{option} needs an argument."))
    }

    fn text(&mut self, option: &str) -> Parsed<String> {
        let word = self.path(option)?.into_os_string();
        word.into_string().map_err(|_| format!("the argument of {option} is not UTF-8."))
    }

    fn value<T: FromStr>(&mut self, option: &str, kind: &str) -> Parsed<T> {
        value(&self.text(option)?, option, kind)
    }

    fn optional(&mut self, fits: impl Fn(&str) -> bool) -> Option<String> {
        self.0.next_if(|word| word.to_str().is_some_and(&fits))?.into_string().ok()
    }
}

fn value<T: FromStr>(text: &str, option: &str, kind: &str) -> Parsed<T> {
    text.trim().parse().map_err(|_| format!("{option} needs {kind}, but has {text}"))
}

fn refusal<T>(option: &str, advice: &str) -> Parsed<T> {
    Err(format!("{option} is not supported by tlacert; {advice}."))
}

impl Arguments {
    pub(crate) fn parse(words: Vec<OsString>) -> Parsed<Self> {
        let mut words = Words(
            words.into_iter().flat_map(split_at_equals).collect::<Vec<_>>().into_iter().peekable(),
        );
        let mut parsed = Self { workers: Some(NonZeroUsize::MIN), ..Self::default() };
        let (mut module, mut metadir) = (None::<PathBuf>, PathBuf::from("states"));
        while let Some(word) = words.0.next() {
            match (&*word.to_string_lossy(), &module) {
                ("-h" | "-help" | "--help", _) => return Ok(Self { wants_help: true, ..parsed }),
                (option @ "-metadir", _) => metadir = words.path(option)?,
                (option, _) if option.starts_with('-') => parsed.read(option, &mut words)?,
                (second, Some(first)) => {
                    let first = first.display();
                    return Err(format!("more than one input files: {first} and {second}"));
                }
                (_, None) => module = Some(word.into()),
            }
        }
        parsed.module = with_extension(module.ok_or("Missing input TLA+ module.")?, "tla");
        if let Some(Dump { file, .. }) = &mut parsed.dump {
            if parsed.simulation.is_some() {
                return refusal("-dump with -simulate", "use -simulate num=N,file=PREFIX");
            }
            if let Some(rest) = file.to_str().and_then(|name| name.strip_prefix("${metadir}")) {
                *file = metadir.join(rest.trim_start_matches(std::path::is_separator));
            }
        }
        Ok(parsed)
    }

    fn read(&mut self, option: &str, words: &mut Words) -> Parsed<()> {
        // TLC ignores the case of some names, and the VS Code extension relies on that.
        match &*option.to_ascii_lowercase() {
            "-config" => {
                let file = words.path(option)?;
                let is_module = file.extension().is_some_and(|extension| extension == "tla");
                self.config = Some(if is_module { file } else { with_extension(file, "cfg") });
            }
            "-workers" | "--workers" => {
                let is_auto = words.optional(|word| word.trim().eq_ignore_ascii_case("auto"));
                self.workers = match is_auto {
                    Some(_) => None,
                    None => Some(words.value(option, "a positive integer or 'auto'")?),
                };
            }
            "-deadlock" => self.allows_deadlock = true,
            "-continue" => self.keep_going = true,
            "-inv" => self.additions.invariants.push(words.text(option)?),
            "-invlevel" => {
                let level: u32 = words.value(option, "a natural number")?;
                self.additions.invariants.push(format!(
                    "LET T_ == INSTANCE TLC N_ == INSTANCE Naturals IN N_!<(T_!TLCGet(\"level\"), {level})"
                ));
            }
            "-postcondition" => self.additions.postconditions.push(operator(&words.text(option)?)?),
            "-simulate" | "-generate" => self.simulation = Some(simulation(words)?),
            "-depth" => {
                let unbounded = words.optional(|word| word == "-1").map(|_| Ok(NonZeroU32::MAX));
                let depth =
                    unbounded.unwrap_or_else(|| words.value(option, "a positive integer or -1"));
                self.depth = Some(depth?.get());
            }
            "-seed" => self.seed = Some(words.value(option, "an integer")?),
            "-aril" => self.aril = words.value(option, "an integer")?,
            "-coverage" => {
                words.value::<u32>(option, "a number of minutes")?;
                self.coverage = true;
            }
            "-dump" => self.dump = Some(dump(words)?),
            "-dumptrace" => {
                let (format, file) = (words.text(option)?, words.path(option)?);
                match format.parse() {
                    Ok(format) => self.trace_files.push((format, file)),
                    // The VS Code extension asks for this in every run.
                    Err(_) if format.eq_ignore_ascii_case("tlc") => {
                        self.unwritten.push(format!("{}, in TLC's binary format,", file.display()));
                    }
                    Err(_) => {
                        let advice = "the formats are json, tla, tlcplain and dot";
                        return refusal(&format!("-dumpTrace {format}"), advice);
                    }
                }
            }
            "-generatespecte" => {
                words.optional(|word| word == "nomonolith");
                self.unwritten.push("The specification of -generateSpecTE".into());
            }
            "-recover" => self.recovers = words.path(option).map(|_| true)?,
            "-difftrace" => self.only_changes = true,
            "-view" => self.through_view = true,
            "-userfile" => self.user_file = Some(words.path(option)?),
            "-tool" => self.style.is_marked = true,
            "-nowarning" => self.style.hides_warnings = true,
            "-suppressmessages" => {
                for code in words.text(option)?.split(',') {
                    self.style.hidden.push(value(code, option, "message codes")?);
                }
            }

            "-modelcheck"
            | "-cleanup"
            | "-gzip"
            | "-terse"
            | "-debug"
            | "-nogeneratespecte"
            | "-note"
            | "-nogeneratespectebin"
            | "-notebin" => {}
            "-checkpoint" | "-fp" | "-fpbits" | "-maxsetsize" => {
                words.value::<u32>(option, "a natural number")?;
            }
            "-fpmem" => _ = words.value::<f64>(option, "a number")?,
            "-lncheck" => {
                let strategy = words.value::<String>(option, "a strategy")?;
                self.safety_first = strategy.to_lowercase().contains("final");
            }
            "-tespecoutdir" => _ = words.path(option)?,

            "-dfid" => return refusal(option, "leave it out to search breadth first"),
            "-loadtrace" => return refusal(option, "leave it out to check the whole model"),
            "-debugger" => return refusal(option, "there is no debugger"),
            "-messagesaserrors" => return refusal(option, "its warnings are not all TLC's"),

            "-o" | "--output" => self.certificate = Some(words.path(option)?),
            _ if option == "-I" => self.include.push(words.path(option)?),
            "--memory" => self.bounds.memory = Some(words.value(option, "a size, such as 4GiB")?),
            "--time" => {
                let time = Duration::try_from_secs_f64(words.value(option, "a number of seconds")?);
                let time = time.ok().filter(|time| !time.is_zero());
                self.bounds.time = Some(time.ok_or("--time needs a positive number of seconds")?);
            }
            _ => return Err(format!("unrecognized option: {option}")),
        }
        Ok(())
    }
}

/// `--time=5` is `--time 5`, as in the other commands.
fn split_at_equals(word: OsString) -> Vec<OsString> {
    match word.to_str().filter(|word| word.starts_with("--")).and_then(|word| word.split_once('='))
    {
        Some((option, argument)) => vec![option.into(), argument.into()],
        None => vec![word],
    }
}

/// Adds it, unless it is there.
fn with_extension(file: PathBuf, extension: &str) -> PathBuf {
    if file.extension().is_some_and(|present| present == extension) {
        return file;
    }
    let mut name = file.into_os_string();
    name.push(format!(".{extension}"));
    name.into()
}

fn operator(text: &str) -> Parsed<(String, String)> {
    let is_name = |name: &str| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let names = text.split_once('!').filter(|(module, name)| is_name(module) && is_name(name));
    let (module, name) =
        names.ok_or(format!("-postCondition needs Module!Operator, but has {text}"))?;
    Ok((module.into(), name.into()))
}

fn simulation(words: &mut Words) -> Parsed<Simulation> {
    let keys = ["num=", "file=", "stats=", "sched="];
    let list = words.optional(|word| keys.iter().any(|key| word.contains(key)));
    let mut simulation = Simulation::default();
    for item in list.iter().flat_map(|list| list.split(',')) {
        match item.trim().split_once('=') {
            Some(("num", count)) => {
                simulation.behaviors = Some(value(count, "num=", "a positive integer")?);
            }
            Some(("file", prefix)) => simulation.file_prefix = Some(prefix.into()),
            // It only steers the random choices.
            Some(("sched", _)) => {}
            _ => return refusal(&format!("-simulate {item}"), "it takes num=N and file=PREFIX"),
        }
    }
    if simulation.file_prefix.is_some() && simulation.behaviors.is_none() {
        return Err("-simulate needs num=N with file=PREFIX.".into());
    }
    Ok(simulation)
}

fn dump(words: &mut Words) -> Parsed<Dump> {
    if words.optional(|word| word.starts_with("class,")).is_some() {
        return refusal("-dump class", "it runs no Java");
    }
    let is_list = |word: &str| word == "dot" || word.starts_with("dot,");
    let Some(list) = words.optional(is_list) else {
        return Ok(Dump { file: with_extension(words.path("-dump")?, "dump"), dot: None });
    };
    let mut dot = Dot::default();
    for item in list.to_ascii_lowercase().split(',').skip(1) {
        match item {
            "actionlabels" => dot.has_labels = true,
            "colorize" => dot.has_colours = true,
            "strict" => dot.has_single_edges = true,
            // The one is about partial files, and the other about the graph of liveness.
            "snapshot" | "stuttering" => {}
            _ => {
                let advice = "it takes actionlabels, colorize and strict";
                return refusal(&format!("-dump dot,{item}"), advice);
            }
        }
    }
    Ok(Dump { file: with_extension(words.path("-dump")?, "dot"), dot: Some(dot) })
}
