//! Untrusted. The ranks of a cluster that work on one model, and how they stay in step.
//!
//! They have one way to talk: every rank sends a message to every rank. A rank that cannot go on
//! says so in place of its next message, so no other waits for it, whatever that one expected.

mod recheck;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Options;
use crate::identity::Identity;
use crate::worker::{Checked, Failure};
use checker::Verdict;
use format::codec;
use host::report::Report;
use language::source::Source;
use language::spec::Spec;
use language::{Diagnostic, Monitor};

/// Processes that are numbered from 0.
pub trait Cluster: Send + Sync {
    fn rank(&self) -> usize;
    fn size(&self) -> usize;
    /// Sends a message to each rank, and gives the one from each.
    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>>;
}

/// Until it is formed, it has one rank.
#[derive(Default)]
pub struct Team {
    cluster: OnceLock<Box<dyn Cluster>>,
    /// A rank has given up the present piece of work, and all know it.
    has_stopped: AtomicBool,
    /// A rank has left, for this reason, and all know it.
    ended: OnceLock<Failure>,
    sent: AtomicU64,
}

/// The last byte of a message.
#[derive(Clone, Copy)]
enum Tag {
    Data,
    Stop,
    Leave,
}

/// What rank 0 asks of the others.
#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Search(Identity),
    Recheck,
}

/// Why a rank cannot go on.
#[derive(Serialize, Deserialize)]
struct Reason {
    status: u8,
    message: String,
    help: Option<String>,
}

impl Team {
    pub fn form(&self, cluster: impl Cluster + 'static) {
        self.cluster.get_or_init(|| Box::new(cluster));
    }

    pub fn rank(&self) -> usize {
        self.cluster.get().map_or(0, |cluster| cluster.rank())
    }

    pub fn size(&self) -> usize {
        self.cluster.get().map_or(1, |cluster| cluster.size())
    }

    /// The whole run of a rank other than 0. `load` gives the specification and the configuration.
    pub fn follow(
        &self,
        options: &Options,
        monitor: &Monitor,
        load: impl Fn() -> Result<(Spec, Source), Report>,
    ) {
        let serve = || -> Checked<std::convert::Infallible> {
            loop {
                match self.hear(None)? {
                    Order::Search(identity) => crate::assist(load()?, &identity, options)?,
                    Order::Recheck => self.recheck_own_part(options, monitor)?,
                }
            }
        };
        let Err(failure) = serve();
        self.leave_because(failure.unless_cancelled(monitor));
    }

    /// Lets the other ranks end. Rank 0 must call it.
    pub fn leave(&self) {
        let diagnostic = Diagnostic::error("tlacert::cluster::stopped", "it has ended");
        self.leave_because(Failure::new(Verdict::Io, diagnostic));
    }

    fn leave_because(&self, failure: Box<Failure>) {
        self.announce(Tag::Leave, &failure);
        self.ended.get_or_init(|| *failure);
    }

    /// Every rank gets what rank 0 says.
    pub(crate) fn hear<T: Serialize + DeserializeOwned>(&self, said: Option<T>) -> Checked<T> {
        self.all(said)?.swap_remove(0).ok_or_else(garbled)
    }

    /// What each rank says.
    pub(crate) fn all<T: Serialize + DeserializeOwned>(&self, own: T) -> Checked<Vec<T>> {
        if self.size() == 1 {
            return Ok(vec![own]);
        }
        self.exchange(vec![codec::encode(&own); self.size()])?.iter().map(|it| decode(it)).collect()
    }

    pub(crate) fn exchange(&self, messages: Vec<Vec<u8>>) -> Checked<Vec<Vec<u8>>> {
        self.send(Tag::Data, messages)
    }

    /// Ends a piece of work, in which a failure must end all talk. It fails on every rank if it has on one.
    pub(crate) fn regroup<T>(&self, outcome: Checked<T>, monitor: &Monitor) -> Checked<T> {
        let outcome = outcome.and_then(|it| self.all(()).map(|_| it));
        let outcome = outcome.map_err(|failure| failure.unless_cancelled(monitor));
        if let Err(failure) = &outcome
            && !self.has_stopped.load(Relaxed)
        {
            self.announce(Tag::Stop, failure);
        }
        self.has_stopped.store(false, Relaxed);
        outcome
    }

    /// By this rank to the others.
    pub(crate) fn bytes_sent(&self) -> u64 {
        self.sent.load(Relaxed)
    }

    fn announce(&self, tag: Tag, Failure { verdict, diagnostic }: &Failure) {
        let (message, help) = (diagnostic.message.clone(), diagnostic.help.clone());
        let reason = codec::encode(&Reason { status: verdict.status(), message, help });
        // It hears its own reason, or that of another rank.
        let _ = self.send(tag, vec![reason; self.size()]);
    }

    fn send(&self, tag: Tag, mut messages: Vec<Vec<u8>>) -> Checked<Vec<Vec<u8>>> {
        let Some(cluster) = self.cluster.get() else { return Ok(messages) };
        if let Some(failure) = self.ended.get() {
            return Err(failure.clone().into());
        }
        let bytes = messages.iter().map(Vec::len).sum::<usize>() - messages[self.rank()].len();
        self.sent.fetch_add(bytes as u64, Relaxed);
        messages.iter_mut().for_each(|message| message.push(tag as u8));
        let mut messages = cluster.exchange(messages);
        let tags = Vec::from_iter(messages.iter_mut().map(Vec::pop));
        let first = |tag: Tag| tags.iter().position(|&it| it == Some(tag as u8));
        let Some(rank) = first(Tag::Leave).or(first(Tag::Stop)) else { return Ok(messages) };
        let failure = decode::<Reason>(&messages[rank]).map_or_else(|it| it, |it| it.of(rank));
        self.has_stopped.store(true, Relaxed);
        if first(Tag::Leave).is_some() {
            self.ended.get_or_init(|| (*failure).clone());
        }
        Err(failure)
    }
}

impl Reason {
    fn of(self, rank: usize) -> Box<Failure> {
        let mut verdicts = [Verdict::Limit, Verdict::Rejected].into_iter();
        let verdict = verdicts.find(|it| it.status() == self.status).unwrap_or(Verdict::Io);
        let message = format!("rank {rank} cannot go on: {}", self.message);
        let diagnostic = Diagnostic::error("tlacert::cluster::stopped", message);
        Failure::new(verdict, Diagnostic { help: self.help, ..diagnostic })
    }
}

pub(crate) fn decode<T: Serialize + DeserializeOwned>(message: &[u8]) -> Checked<T> {
    codec::decode(message).map_err(|_| garbled())
}

pub(crate) fn garbled() -> Box<Failure> {
    mismatch("a rank has sent something that this one does not understand")
}

pub(crate) fn mismatch(message: impl Into<String>) -> Box<Failure> {
    let help = "every rank must run the same program, with the same arguments and files";
    Failure::new(Verdict::Io, Diagnostic::error("tlacert::cluster::mismatch", message).help(help))
}
