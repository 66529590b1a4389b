//! Trusted. Lets another thread watch the work on a specification, and end it.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use crate::Diagnostic;

/// Shows how far a search or a recheck has come, and can cancel it. Clones are the same monitor.
#[derive(Clone, Debug, Default)]
pub struct Monitor {
    cancelled: Arc<AtomicBool>,
    progress: Arc<Mutex<Progress>>,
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
    /// Random behaviors that have been checked.
    Simulating { done: usize, total: usize },
    /// All the states are found, and cycles are looked for.
    CheckingLiveness { states: usize },
    /// The certificate is being rechecked.
    Rechecking,
}

impl Monitor {
    /// Ends the work soon, with the verdict `limit`. A cancelled monitor stays so.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// The latest progress.
    pub fn progress(&self) -> Progress {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// For the work that is watched.
    #[doc(hidden)]
    pub fn report(&self, progress: Progress) {
        *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = progress;
    }

    /// Why the work ended, if it was cancelled.
    #[doc(hidden)]
    pub fn cancellation(&self) -> Option<Diagnostic> {
        self.is_cancelled().then(|| {
            let message = format!("the run was cancelled ({})", self.progress());
            Diagnostic::error("tlacert::limit::cancelled", message).help("nothing is certified")
        })
    }
}

impl fmt::Display for Progress {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Starting => out.write_str("starting"),
            Self::Proving { done, total } => write!(out, "{done} of {total} obligations"),
            Self::Exploring { states, depth, queued, bytes } => {
                let mebibytes = bytes >> 20;
                write!(
                    out,
                    "{states} states, depth {depth}, {queued} in the queue, {mebibytes} MiB"
                )
            }
            Self::Simulating { done, total } => write!(out, "{done} of {total} behaviors"),
            Self::CheckingLiveness { states } => write!(out, "{states} states, checking liveness"),
            Self::Rechecking => out.write_str("rechecking"),
        }
    }
}
