//! Untrusted. The threads that plan and prove, and the work that they have in hand.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crossbeam_channel::Sender;

use super::contained;
use super::proofs::{Plan, Task};
use super::server::Event;
use format::Digest;
use host::watchdog::Watch;
use language::spec::Spec;
use language::{Diagnostic, Monitor};
use prover::Failure;

pub(super) struct Scheduler {
    /// It has one thread more than there are workers, so that a plan never waits for a proof.
    pool: rayon::ThreadPool,
    workers: usize,
    events: Sender<Event>,
    running: Vec<Job>,
}

struct Job {
    ticket: Ticket,
    path: PathBuf,
    /// Absent for making a plan.
    task: Option<Task>,
    /// The outcome of a job that is cancelled at a bound is still wanted: it has failed.
    is_wanted: bool,
}

/// Identifies a job, and is cancelled to stop it.
#[derive(Clone)]
pub(super) struct Ticket(Monitor);

impl Ticket {
    pub(super) fn cancellation(&self) -> Option<Diagnostic> {
        self.0.cancellation()
    }
}

/// What is absent broke down.
pub(super) enum Outcome {
    Planned(Option<Box<Plan>>),
    Derived(Digest, Result<(), Failure>),
    Advised(usize, Option<Diagnostic>),
}

impl Scheduler {
    pub(super) fn new(workers: NonZeroUsize, events: Sender<Event>) -> Result<Self, String> {
        let pool = host::workers::pool(Some(workers.saturating_add(1))).build();
        let pool = pool.map_err(|error| host::workers::refusal(error).to_string())?;
        Ok(Self { pool, workers: workers.get(), events, running: Vec::new() })
    }

    pub(super) fn can_plan(&self) -> bool {
        self.running.iter().all(|job| job.task.is_some())
    }

    pub(super) fn can_prove(&self) -> bool {
        self.running.len() < self.workers
    }

    pub(super) fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    pub(super) fn tasks(&self, path: &Path) -> Vec<Task> {
        let own = self.running.iter().filter(|job| job.path == path && job.is_wanted);
        own.filter_map(|job| job.task).collect()
    }

    pub(super) fn plan(&mut self, path: &Path, spec: Arc<Spec>) {
        self.start(path, None, |stop| {
            Outcome::Planned(contained(|| Plan::of(spec, stop)).flatten().map(Box::new))
        });
    }

    pub(super) fn prove(&mut self, path: &Path, plan: Arc<Plan>, task: Task) {
        self.start(path, Some(task), move |stop| {
            prover::interruptible(stop, || match task {
                Task::Derive(key, obligation) => {
                    let outcome = contained(|| plan.derive(obligation));
                    Outcome::Derived(key, outcome.unwrap_or(Err(Failure::Internal)))
                }
                Task::Advise(failed) => {
                    Outcome::Advised(failed.leaf, contained(|| plan.diagnose(failed, 1)))
                }
            })
        });
    }

    fn start(
        &mut self,
        path: &Path,
        task: Option<Task>,
        work: impl FnOnce(&Monitor) -> Outcome + Send + 'static,
    ) {
        let (watch, events) = (Watch::background(), self.events.clone());
        let (ticket, path) = (Ticket(watch.monitor.clone()), path.to_owned());
        self.running.push(Job { ticket: ticket.clone(), path, task, is_wanted: true });
        self.pool.spawn(move || {
            let outcome = work(&watch.monitor);
            drop(watch);
            let _ = events.send(Event::Proof(ticket, outcome));
        });
    }

    /// The module that a job was for, unless it has been stopped: then its outcome means nothing.
    pub(super) fn finish(&mut self, ticket: &Ticket) -> Option<PathBuf> {
        let index = self.running.iter().position(|job| job.ticket.0.is_same(&ticket.0))?;
        Some(self.running.swap_remove(index)).filter(|job| job.is_wanted).map(|job| job.path)
    }

    pub(super) fn stop_all(&mut self) {
        for job in &mut self.running {
            job.is_wanted = false;
            job.ticket.0.cancel();
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        self.stop_all();
    }
}
