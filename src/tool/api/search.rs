//! The searches, with their options. Each finding passes through the rechecker.

use std::path::{Path, PathBuf};

use super::{Certificate, Report, Specification, on_workers};
use archive::subject::{self, Subject};
use language::Monitor;
use language::source::Source;

/// What a search found.
#[derive(Debug)]
pub struct Finding {
    /// The verdict, and its details.
    pub report: Report,
    /// Absent when there is nothing to certify, as after an error.
    pub certificate: Option<Certificate>,
}

/// For [`Specification::prove`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ProveOptions {
    /// Prove only the step on this line.
    pub line: Option<u32>,
    /// Multiplies the work that each step may take. 0 counts as 1.
    pub effort: u32,
    /// Its derivations are used again where they still fit.
    pub earlier: Option<Certificate>,
    /// Shows the progress, and cancels.
    pub monitor: Monitor,
}

/// For [`Specification::explore`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExploreOptions {
    /// Go on after a violation, and list every formula that is violated.
    pub keep_going: bool,
    /// The memory budget in bytes. By default, two thirds of the machine's.
    pub memory: Option<u64>,
    /// Check random behaviors instead of every state.
    pub simulation: Option<Simulation>,
    /// Seeds the random behaviors, and operators such as `RandomElement`.
    pub seed: u64,
    /// Shows the progress, and cancels.
    pub monitor: Monitor,
}

/// How much to simulate.
#[derive(Clone, Copy, Debug)]
pub struct Simulation {
    /// The number of random behaviors.
    pub behaviors: u32,
    /// The most states in each.
    pub depth: u32,
}

/// For [`Specification::induct`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InductOptions {
    /// The names of state predicates that the invariant should imply.
    pub implied: Vec<String>,
    /// The text of a configuration that fixes the constants. Without one, they stay symbolic.
    pub config: Option<String>,
    /// Multiplies the work that each obligation may take. 0 counts as 1.
    pub effort: u32,
    /// Shows the progress, and cancels.
    pub monitor: Monitor,
}

/// Proves the theorems of a module. The verdict is the rechecker's.
pub fn prove(module: &Path, search_path: &[PathBuf]) -> Finding {
    let read = Specification::open(module, search_path);
    read.map_or_else(Finding::from, |it| it.prove(&ProveOptions::default()))
}

/// Checks the model that a configuration makes of a module. The verdict is the rechecker's.
pub fn explore(module: &Path, config: &Path, search_path: &[PathBuf]) -> Finding {
    let read = Specification::open(module, search_path).and_then(|specification| {
        Ok((specification, subject::read_config(config).map_err(Report)?))
    });
    read.map_or_else(Finding::from, |(it, config)| it.explore_with(config, &Default::default()))
}

/// Each search passes its finding through the rechecker, whose verdict it gives.
impl Specification {
    /// Proves the theorems of the root module.
    pub fn prove(&self, options: &ProveOptions) -> Finding {
        let own = prover::Options {
            line: options.line,
            effort: options.effort.max(1),
            earlier: options.earlier.as_ref().map(|certificate| &certificate.0),
            ..Default::default()
        };
        self.search(&options.monitor, |subject| subject.prove(&own))
    }

    /// Checks a model. `config` is the text of its configuration.
    pub fn explore(&self, config: &str, options: &ExploreOptions) -> Finding {
        self.explore_with(self.config(config), options)
    }

    /// Shows that the conjunction of the named invariants is inductive, or finds a counterexample.
    pub fn induct(&self, invariants: &[&str], options: &InductOptions) -> Finding {
        let own = induct::Options {
            invariants: invariants.iter().map(|&name| name.into()).collect(),
            implied: options.implied.clone(),
            effort: options.effort.max(1),
            proof_module: None,
        };
        let config = options.config.as_deref().map(|text| self.config(text));
        self.search(&options.monitor, |subject| {
            let outcome = induct::induct(&subject.spec, config.as_ref(), &own);
            subject.finding((outcome.report, outcome.certificate))
        })
    }

    fn config(&self, text: &str) -> Source {
        Source::new(format!("{}.cfg", self.name()), None, text)
    }

    fn explore_with(&self, config: Source, options: &ExploreOptions) -> Finding {
        let own = explorer::Options {
            keep_going: options.keep_going,
            memory: options.memory.map(bytesize::ByteSize),
            simulate: options.simulation.is_some(),
            depth: options.simulation.map(|simulation| simulation.depth.max(1)),
            count: options.simulation.map(|simulation| simulation.behaviors),
            seed: options.seed,
            ..Default::default()
        };
        self.search(&options.monitor, |subject| subject.explore(config, &own))
    }

    fn search(
        &self,
        monitor: &Monitor,
        run: impl FnOnce(Subject) -> subject::Finding + Send,
    ) -> Finding {
        let found = on_workers(|| {
            let subject = Subject::new((self.warnings.0.clone(), Some(self.spec.clone())));
            subject.map_or_else(Into::into, |subject| {
                run(subject.watched_by(monitor)).rechecked(monitor)
            })
        });
        found.map_or_else(Finding::from, |subject::Finding { report, certificate }| Finding {
            report: Report(report),
            certificate: certificate.map(Certificate),
        })
    }
}

impl From<Report> for Finding {
    fn from(report: Report) -> Self {
        Self { report, certificate: None }
    }
}
