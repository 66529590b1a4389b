//! Untrusted. Threads that each keep a worker, with its caches, from one job to the next.

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use std::thread::{Builder, Scope};

use language::limits::STACK_BYTES;

/// Fewer items than this are not worth waking a thread for.
const ALONE: usize = 96;
const LARGEST_SHARE: usize = 1024;

type Job<'scope, W> = Box<dyn FnOnce(&mut W) + Send + 'scope>;

pub(super) struct Crew<'scope, 'env, W> {
    /// The calling thread's worker.
    pub(super) own: W,
    scope: &'scope Scope<'scope, 'env>,
    hire: &'scope (dyn Fn() -> W + Sync),
    helpers: Vec<mpsc::Sender<Job<'scope, W>>>,
    size: usize,
}

impl<'scope, 'env, W> Crew<'scope, 'env, W> {
    /// The other threads start when they are first needed.
    pub(super) fn new(
        scope: &'scope Scope<'scope, 'env>,
        size: usize,
        own: W,
        hire: &'scope (dyn Fn() -> W + Sync),
    ) -> Self {
        Self { own, scope, hire, helpers: Vec::new(), size }
    }

    /// Shares out a range. Each worker adds to a result of its own.
    pub(super) fn share<R: Default + Send + 'scope>(
        &mut self,
        range: Range<usize>,
        work: impl Fn(&mut W, Range<usize>, &mut R) + Send + Sync + 'scope,
    ) -> Vec<R> {
        let wanted = self.size.min(range.len().div_ceil(ALONE)).max(1);
        let helpers = self.muster(wanted - 1);
        let (next, end) = (AtomicUsize::new(range.start), range.end);
        self.run_on(helpers, move |worker: &mut W| {
            let mut result = R::default();
            loop {
                // Shares shrink toward the end, so that the workers finish together.
                let left = end.saturating_sub(next.load(Relaxed));
                let share = (left / (4 * (helpers + 1))).clamp(8, LARGEST_SHARE);
                let start = next.fetch_add(share, Relaxed);
                if start >= end {
                    return result;
                }
                work(worker, start..end.min(start + share), &mut result);
            }
        })
    }

    /// Runs the same work on every worker.
    pub(super) fn each<R: Send + 'scope>(
        &mut self,
        work: impl Fn(&mut W) -> R + Send + Sync + 'scope,
    ) -> Vec<R> {
        let helpers = self.muster(self.size - 1);
        self.run_on(helpers, work)
    }

    fn run_on<R: Send + 'scope>(
        &mut self,
        helpers: usize,
        work: impl Fn(&mut W) -> R + Send + Sync + 'scope,
    ) -> Vec<R> {
        let run = Arc::new(work);
        if helpers == 0 {
            return vec![run(&mut self.own)];
        }
        let (reply, replies) = mpsc::channel();
        for helper in &self.helpers[..helpers] {
            let (run, reply) = (run.clone(), reply.clone());
            let job = move |worker: &mut W| drop(reply.send(run(worker)));
            helper.send(Box::new(job)).expect("a worker has panicked");
        }
        drop(reply);
        let results: Vec<_> =
            [run(&mut self.own)].into_iter().chain(replies.iter().take(helpers)).collect();
        assert_eq!(results.len(), helpers + 1, "a worker has panicked");
        results
    }

    /// Starts threads until there are enough, or the system refuses, and says how many to use.
    fn muster(&mut self, wanted: usize) -> usize {
        while self.helpers.len() < wanted.min(self.size - 1) {
            let (sender, jobs) = mpsc::channel::<Job<'scope, W>>();
            let (hire, number) = (self.hire, self.helpers.len() + 1);
            let serve = move || {
                let mut worker = hire();
                jobs.iter().for_each(|job| job(&mut worker));
            };
            match Builder::new().stack_size(STACK_BYTES).spawn_scoped(self.scope, serve) {
                Ok(_) => self.helpers.push(sender),
                Err(_) => self.size = number,
            }
        }
        wanted.min(self.helpers.len())
    }
}
