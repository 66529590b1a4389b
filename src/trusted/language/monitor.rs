//! Trusted. Lets another thread watch the work on a specification, and end it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Diagnostic;

/// Shows how far a search or a recheck has come, and can cancel it. Clones are the same monitor.
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    cancelled: Arc<AtomicBool>,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Default)]
struct State {
    progress: Progress,
    /// Why the work is to end.
    reason: Option<Diagnostic>,
}

/// What is being done, and how much of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// Nothing has been counted yet.
    #[default]
    Starting,
    /// Obligations that have been attempted.
    Proving { done: usize, total: usize },
    /// Distinct states that have been found, and those that wait for their successors.
    Exploring { states: usize, depth: usize, queued: usize, bytes: usize },
    /// Random behaviors that have been checked. The total is `usize::MAX` if no number is set.
    Simulating { done: usize, total: usize },
    /// Cycles are looked for among the states that have been found.
    CheckingLiveness { states: usize },
    /// A violation is found, and its trace of this many states is being written out.
    Tracing { states: usize },
    /// The certificate is being rechecked, and nothing has been counted yet.
    Rechecking,
    /// Obligations whose derivations have been replayed.
    RecheckingProofs { done: usize, total: usize },
    /// States of a certificate that have been checked.
    RecheckingStates { done: usize, total: usize },
    /// States that have been read from a checkpoint.
    Resuming { states: usize },
    /// States that have been put in the certificate, where that is made as a stream.
    Writing { done: usize, total: usize },
}

impl Monitor {
    /// Ends the work soon, with the verdict `limit`. A cancelled monitor stays so.
    pub fn cancel(&self) {
        let reason = Diagnostic::error("tlacert::limit::cancelled", "the run was cancelled");
        self.cancel_because(reason.help("nothing is certified"));
    }

    /// The first reason stays.
    #[doc(hidden)]
    pub fn cancel_because(&self, reason: Diagnostic) {
        let mut state = self.state();
        state.reason.get_or_insert(reason);
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The latest progress. After a cancellation it stays at what was reached.
    pub fn progress(&self) -> Progress {
        self.state().progress
    }

    /// For the work that is watched.
    #[doc(hidden)]
    pub fn report(&self, progress: Progress) {
        let mut state = self.state();
        if state.reason.is_none() {
            state.progress = progress;
        }
    }

    /// Why the work ended and how far it came, if it was cancelled.
    #[doc(hidden)]
    pub fn cancellation(&self) -> Option<Diagnostic> {
        let state = self.state();
        let mut reason = state.reason.clone()?;
        if state.progress != Progress::Starting {
            reason.message += &format!(" ({})", state.progress);
        }
        Some(reason)
    }

    /// Whether one is a clone of the other.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.cancelled, &other.cancelled)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Progress {
    /// How much is done, and of how much if that is known.
    pub fn count(self) -> Option<(usize, Option<usize>)> {
        match self {
            Self::Starting | Self::CheckingLiveness { .. } | Self::Rechecking => None,
            Self::Tracing { .. } => None,
            Self::Exploring { states, .. } | Self::Resuming { states } => Some((states, None)),
            Self::Simulating { done, total: usize::MAX } => Some((done, None)),
            Self::Proving { done, total }
            | Self::Simulating { done, total }
            | Self::Writing { done, total }
            | Self::RecheckingProofs { done, total }
            | Self::RecheckingStates { done, total } => Some((done, Some(total))),
        }
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Starting => out.write_str("starting"),
            Self::Proving { done, total } => write!(out, "{done} of {total} obligations"),
            Self::Exploring { states, depth, queued, .. } => {
                write!(out, "{states} states, depth {depth}, {queued} in the queue")
            }
            Self::Simulating { done, total: usize::MAX } => write!(out, "{done} behaviors"),
            Self::Simulating { done, total } => write!(out, "{done} of {total} behaviors"),
            Self::CheckingLiveness { states } => write!(out, "{states} states, checking liveness"),
            Self::Tracing { states } => {
                write!(out, "a violation was found, writing its trace of {states} states")
            }
            Self::Resuming { states } => write!(out, "{states} states read from the checkpoint"),
            Self::Writing { done, total } => write!(out, "{done} of {total} states written"),
            Self::Rechecking => out.write_str("rechecking"),
            Self::RecheckingProofs { done, total } => {
                write!(out, "{done} of {total} obligations rechecked")
            }
            Self::RecheckingStates { done, total } => {
                write!(out, "{done} of {total} states rechecked")
            }
        }
    }
}
