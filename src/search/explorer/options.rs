//! Untrusted. The flags of `tlacert explore` that steer the search.

use std::path::PathBuf;
use std::sync::Arc;

use bytesize::ByteSize;

use crate::listener::Listener;

#[derive(Default, clap::Args)]
pub struct Options {
    /// Go on after a violation, and list every formula that is violated
    #[arg(long = "continue", conflicts_with = "simulate")]
    pub keep_going: bool,
    /// The budget for values, states and the liveness graph. By default, that of the program.
    #[arg(skip)]
    pub memory: Option<ByteSize>,
    /// Write the counterexample to this file, in the ITF JSON format
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write the graph of a small model's states to this file, in Graphviz's DOT format
    #[arg(long, value_name = "FILE", conflicts_with = "simulate")]
    pub dot: Option<PathBuf>,
    /// Check random behaviors instead of every state
    #[arg(long)]
    pub simulate: bool,
    /// The most states in a random behavior [default: 100]
    #[arg(long, value_name = "N", requires = "simulate", value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
    /// How many random behaviors to check [default: 10000]
    #[arg(long, value_name = "N", requires = "simulate", value_parser = clap::value_parser!(u32).range(1..))]
    pub count: Option<u32>,
    /// Seeds the random behaviors, and operators such as RandomElement
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[arg(skip)]
    pub listener: Option<Arc<dyn Listener>>,
}

impl Options {
    pub(super) fn depth(&self) -> usize {
        self.depth.unwrap_or(100) as usize
    }

    pub(super) fn count(&self) -> usize {
        self.count.unwrap_or(10_000) as usize
    }
}
