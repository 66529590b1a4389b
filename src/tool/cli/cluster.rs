//! Untrusted. The processes that `mpirun` or `srun` has started, as a cluster.

use std::time::{Duration, Instant};

use mpi::Count;
use mpi::datatype::{Partition, PartitionMut};
use mpi::environment::Universe;
use mpi::request::{self, Request, Scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};

use super::Output;
use explorer::{Cluster, Team};
use host::watchdog;

/// A launcher sets one of these. Without one, starting MPI would only cost time.
const LAUNCHED: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK"];
/// A rank that waits longer than this sleeps, and leaves its core to others.
const SPIN: Duration = Duration::from_micros(500);
const LONGEST_SLEEP: Duration = Duration::from_millis(2);
/// When a rank is lost, `mpirun` interrupts the others, and kills them a second later.
const PATIENCE: Duration = Duration::from_millis(700);

/// MPI ends when this is dropped.
pub(super) struct Membership {
    _universe: Option<Universe>,
}

/// Forms the team, if a launcher has started this process. All talk must then stay on this thread.
pub(super) fn join(team: &Team, _: &Output) -> Membership {
    let is_launched = LAUNCHED.iter().any(|name| std::env::var_os(name).is_some());
    let started = is_launched.then(|| mpi::initialize_with_threading(mpi::Threading::Funneled));
    let universe = started.flatten().map(|(universe, _)| universe);
    if let Some(world) = universe.as_ref().map(Universe::world) {
        team.form(World { rank: world.rank() as usize, size: world.size() as usize });
        if world.rank() > 0 {
            watchdog::hide_progress();
        }
    }
    Membership { _universe: universe }
}

struct World {
    rank: usize,
    size: usize,
}

impl Cluster for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn exchange(&self, messages: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        let world = SimpleCommunicator::world();
        let length = |it: &Vec<u8>| Count::try_from(it.len()).expect("a message is under 2 GiB");
        let (own, mut theirs) = (Vec::from_iter(messages.iter().map(length)), vec![0; self.size]);
        request::scope(|scope| {
            self.wait(world.immediate_all_to_all_into(scope, &own[..], &mut theirs[..]), true);
        });
        let sent = messages.concat();
        drop(messages);
        let (own_starts, their_starts) = (starts(&own), starts(&theirs));
        let mut received = vec![0_u8; theirs.iter().map(|&length| length as usize).sum()];
        let outgoing = Partition::new(&sent[..], &own[..], &own_starts[..]);
        let mut incoming = PartitionMut::new(&mut received[..], &theirs[..], &their_starts[..]);
        request::scope(|scope| {
            // Every rank is here now, and the bytes move only while it asks.
            self.wait(
                world.immediate_all_to_all_varcount_into(scope, &outgoing, &mut incoming),
                false,
            );
        });
        let places = their_starts.iter().zip(&theirs);
        places
            .map(|(&start, &length)| received[start as usize..][..length as usize].to_vec())
            .collect()
    }
}

impl World {
    fn wait<'a, D: ?Sized, S: Scope<'a>>(&self, mut request: Request<'a, D, S>, may_sleep: bool) {
        let (start, mut interrupted, mut has_complained) = (Instant::now(), None, false);
        while let Err(unfinished) = request.test() {
            request = unfinished;
            if may_sleep && start.elapsed() > SPIN {
                std::thread::sleep(LONGEST_SLEEP.min(start.elapsed() / 16));
            } else {
                std::thread::yield_now();
            }
            if watchdog::is_interrupted()
                && interrupted.get_or_insert_with(Instant::now).elapsed() > PATIENCE
                && !std::mem::replace(&mut has_complained, true)
            {
                explorer::print(format_args!(
                    "error: rank {} is told to end, and another rank does not answer. If that one is \
                     lost, nothing is certified; with `--checkpoint`, the same command resumes.",
                    self.rank
                ));
            }
        }
    }
}

fn starts(lengths: &[Count]) -> Vec<Count> {
    let start = |end: &mut Count, &length: &Count| {
        Some(std::mem::replace(end, end.checked_add(length).expect("an exchange is under 2 GiB")))
    };
    lengths.iter().scan(0, start).collect()
}
