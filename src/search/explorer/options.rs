//! Untrusted. The flags of `tlacert explore` that steer the search.

use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;

use crate::listener::Listener;
use crate::store::Budget;
use crate::team::Team;
use audit::checkpoint::Checkpoints;

#[derive(Default, clap::Args)]
pub struct Options {
    /// Go on after a violation, and list every formula that is violated
    #[arg(long = "continue", conflicts_with_all = ["simulate", "checkpoint"])]
    pub keep_going: bool,
    /// Look for fair cycles only when all the states are found, so that any other violation comes first.
    #[arg(skip)]
    pub safety_first: bool,
    /// Count how often each disjunct and each guard of the next-state action holds
    #[arg(long)]
    pub coverage: bool,
    /// The budget for values, states and the liveness graph. By default, that of the program.
    #[arg(skip)]
    pub memory: Option<ByteSize>,
    /// Write the counterexample to this file, in the ITF JSON format
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write the graph of a small model's states to this file, in Graphviz's DOT format
    #[arg(long, value_name = "FILE", conflicts_with_all = ["simulate", "checkpoint"])]
    pub dot: Option<PathBuf>,
    /// Check random behaviors instead of every state
    #[arg(long, conflicts_with = "checkpoint")]
    pub simulate: bool,
    /// The most states in a random behavior [default: 100]
    #[arg(long, value_name = "N", requires = "simulate", value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
    /// How many random behaviors to check [default: as many as `--time` allows, or else 10000]
    #[arg(long, value_name = "N", requires = "simulate", value_parser = clap::value_parser!(u32).range(1..))]
    pub count: Option<u32>,
    /// Seeds the random behaviors, and operators such as RandomElement
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Go on past `--memory`, with the states in this folder
    #[arg(long, value_name = "DIR", conflicts_with_all = ["simulate", "dot"])]
    pub scratch: Option<PathBuf>,
    #[command(flatten)]
    pub checkpoints: Checkpoints,
    #[arg(skip)]
    pub team: Team,
    #[arg(skip)]
    pub listener: Option<Arc<dyn Listener>>,
}

impl Options {
    pub(super) fn depth(&self) -> usize {
        self.depth.unwrap_or(100) as usize
    }

    /// `usize::MAX` if only time ends a simulation.
    pub(super) fn count(&self) -> usize {
        match self.count {
            Some(u32::MAX) => usize::MAX,
            None if host::watchdog::bounds().time.is_some() => usize::MAX,
            count => count.unwrap_or(10_000) as usize,
        }
    }

    /// Whether they ask for the search that keeps its states in sorted runs.
    pub(super) fn are_for_large_model(&self) -> bool {
        self.scratch.is_some() || self.checkpoints.folder.is_some() || self.team.size() > 1
    }

    pub(super) fn budget(&self) -> Budget {
        let memory = self.memory.or(host::watchdog::bounds().memory);
        Budget::new(memory.map(|size| size.as_u64() as usize))
    }
}
