//! Untrusted. Listens to a search: shows its progress, and keeps what is to be shown at its end.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use checker::reference::Machine;
use evidence::output::{self, Kind, unwritable};
use explorer::listener::{Account, Counts, Listener, Vertex, Walk, Wishes};
use host::watchdog::{Gauge, Reading};
use language::model::Model;
use language::{Diagnostic, Progress};

use crate::arguments::Arguments;
use crate::behavior::Behavior;
use crate::console::{Code, Console, Message, now};
use crate::findings::{Failed, Violated};
use crate::{statistics, trace_file};

/// TLC's rhythm of progress lines.
const FIRST_PROGRESS: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_secs(60);

pub(crate) struct Session {
    pub(crate) arguments: Arguments,
    pub(crate) console: Console,
    pub(crate) start: Instant,
    pub(crate) seed: i64,
    /// The states that have been generated, or visited by a simulation.
    generated: AtomicU64,
    /// Those of a simulation.
    behaviors: AtomicU64,
    /// Set while steps are taken for a second time.
    is_muted: AtomicBool,
    pub(crate) notes: Mutex<Notes>,
}

#[derive(Default)]
pub(crate) struct Notes {
    /// Present once the initial states are computed.
    initial: Option<Counts>,
    /// At the end of the latest level.
    pub(crate) counts: Option<Counts>,
    /// The latest progress line: when it was due, and what it said.
    shown: (Duration, Counts),
    /// The kind of progress that has been announced.
    announced: Option<std::mem::Discriminant<Progress>>,
    pub(crate) violations: Vec<Violated>,
    pub(crate) failed: Failed,
    /// Whether a random behavior went wrong, which a limit may keep from the report.
    pub(crate) has_trouble: bool,
    pub(crate) coverage: Vec<Message>,
    pub(crate) dump: Option<String>,
    /// For `-userFile`.
    pub(crate) printed: String,
    /// The first file of a simulation that could not be written.
    pub(crate) unwritable: Option<Diagnostic>,
}

impl Session {
    pub(crate) fn new(arguments: Arguments) -> Self {
        // Only a simulation is meant to differ from run to run.
        let fresh = || arguments.simulation.as_ref().map_or(0, |_| fastrand::i64(0..));
        let (seed, console) =
            (arguments.seed.unwrap_or_else(fresh), Console::new(arguments.style.clone()));
        let (generated, behaviors, is_muted, notes) = Default::default();
        Self {
            arguments,
            console,
            start: Instant::now(),
            seed,
            generated,
            behaviors,
            is_muted,
            notes,
        }
    }

    /// The seed of the search.
    pub(crate) fn adjusted_seed(&self) -> u64 {
        self.seed.wrapping_add(self.arguments.aril) as u64
    }

    /// A line from `Print`.
    pub(crate) fn print(&self, line: std::fmt::Arguments) {
        match &self.arguments.user_file {
            _ if self.is_muted.load(Relaxed) => {}
            Some(_) => self.notes.lock().printed += &format!("{line}\n"),
            None => self.console.line(&line.to_string()),
        }
    }

    /// The states and the behaviors of a simulation so far.
    pub(crate) fn simulated(&self) -> (u64, u64) {
        (self.generated.load(Relaxed), self.behaviors.load(Relaxed))
    }

    /// The counts in the middle of a level, if the search is in one.
    pub(crate) fn counts_at(&self, progress: Progress) -> Option<Counts> {
        let Progress::Exploring { states, depth, queued, .. } = progress else { return None };
        let [distinct, depth, queued] = [states, depth, queued].map(|count| count as u64);
        Some(Counts { generated: self.generated.load(Relaxed), distinct, depth, queued })
    }

    /// Where a simulation writes the behavior with this number.
    pub(crate) fn simulation_file(&self, number: u64) -> Option<PathBuf> {
        let simulation = self.arguments.simulation.as_ref()?;
        let (prefix, each) = (simulation.file_prefix.as_ref()?, simulation.behaviors?);
        Some(format!("{prefix}_{}_{}", number / each, number % each).into())
    }

    fn machine<'m>(&self, model: &'m Model) -> Machine<'m> {
        Machine::new(model).with_oracle(self.adjusted_seed())
    }

    fn progress_line(&self, elapsed: Duration, progress: Progress) -> Option<Message> {
        let mut notes = self.notes.try_lock()?;
        let (since, earlier) = notes.shown;
        if let Progress::CheckingLiveness { states } = progress {
            let kind = std::mem::discriminant(&progress);
            let extent = if notes.counts?.queued == 0 { "complete" } else { "current" };
            return (notes.announced.replace(kind) != Some(kind)).then(|| {
                Code::CheckingLiveness.plain(format!(
                    "Checking temporal properties for the {extent} state space with {states} total distinct states at ({})",
                    now()
                ))
            });
        }
        notes.announced = None;
        if elapsed < if since.is_zero() { FIRST_PROGRESS } else { since + PROGRESS_INTERVAL } {
            return None;
        }
        let counts = self.counts_at(progress);
        notes.shown = (elapsed, counts.unwrap_or(earlier));
        match (progress, counts) {
            (_, Some(counts)) => Some(statistics::progress(counts, earlier, elapsed - since)),
            (Progress::Starting, _) => None,
            (Progress::Simulating { .. }, _) => {
                let (states, behaviors) = self.simulated();
                Some(statistics::simulation_progress(
                    states,
                    behaviors,
                    self.console.style.is_marked,
                ))
            }
            _ => Some(Code::General.plain(format!("Progress at {}: {progress}.", now()))),
        }
    }
}

pub(crate) struct ProgressLines(pub(crate) Arc<Session>);

impl Gauge for ProgressLines {
    fn draw(&self, reading: &Reading) {
        if let Some(line) = self.0.progress_line(reading.elapsed, reading.progress) {
            self.0.console.say_in_gauge(line);
        }
    }

    fn erase(&self) {}
}

impl Listener for Session {
    fn wishes(&self) -> Wishes {
        let Arguments { coverage, dump, .. } = &self.arguments;
        let edges = dump.as_ref().is_some_and(|dump| dump.dot.is_some());
        Wishes { firsts: *coverage, vertices: dump.is_some(), edges }
    }

    fn starting(&self) {
        self.console.say(Code::ComputingInitial.plain("Computing initial states..."));
    }

    fn level(&self, counts: Counts) {
        let mut notes = self.notes.lock();
        notes.counts = Some(counts);
        if self.arguments.simulation.is_none() {
            self.generated.store(counts.generated, Relaxed);
        }
        if notes.initial.is_none() {
            notes.initial = Some(counts);
            drop(notes);
            self.console.say(statistics::initial(counts));
        }
    }

    fn stepped(&self, steps: u64) {
        self.generated.fetch_add(steps, Relaxed);
    }

    fn walked(&self, model: &Model, Walk { number, length, has_trouble, states }: Walk) {
        if has_trouble {
            self.notes.lock().has_trouble = true;
        }
        self.generated.fetch_add(length as u64, Relaxed);
        self.behaviors.fetch_add(1, Relaxed);
        let Some(file) = self.simulation_file(number as u64) else { return };
        let text =
            trace_file::simulated(&Behavior::new(&self.machine(model), &states(), None), &file);
        if let Err(error) = output::write(&file, Kind::States, text.as_bytes()) {
            self.notes.lock().unwritable.get_or_insert(unwritable(&file, error));
        }
    }

    fn graph(&self, model: &Model, vertices: &mut dyn Iterator<Item = Vertex>) {
        self.is_muted.store(true, Relaxed);
        let text =
            self.arguments.dump.as_ref().map(|dump| dump.text(&self.machine(model), vertices));
        self.is_muted.store(false, Relaxed);
        self.notes.lock().dump = text.filter(|_| !model.spec.monitor.is_cancelled());
    }

    fn ended(&self, model: &Model, account: &Account) {
        let (machine, mut violations, mut failed) = (self.machine(model), Vec::new(), None);
        for example in account.examples.iter().take_while(|_| !model.spec.monitor.is_cancelled()) {
            let mut behavior = Behavior::new(&machine, example.states, example.back_to);
            if self.arguments.through_view {
                behavior = behavior.through_view(&machine, example.states);
            }
            match example.violation {
                Some(violation) => violations.push(Violated::new(violation, model, behavior)),
                None => {
                    _ = failed.get_or_insert_with(|| {
                        Failed::new(example, account.stage, &machine, behavior)
                    })
                }
            }
        }
        let mut notes = self.notes.lock();
        (notes.violations, notes.failed) = (violations, failed.unwrap_or_default());
        if let Some(initial) = notes.initial.filter(|_| self.arguments.coverage) {
            notes.coverage = statistics::coverage(model, account, initial);
        }
    }
}
