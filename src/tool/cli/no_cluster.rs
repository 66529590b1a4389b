//! Untrusted. Stands for `cluster.rs` in a build without MPI.

use super::Output;
use explorer::Team;

pub(super) struct Membership;

/// Warns if `mpirun` has started several copies, since each then does all the work.
pub(super) fn join(_: &Team, output: &Output) -> Membership {
    if std::env::var("OMPI_COMM_WORLD_SIZE").is_ok_and(|size| size != "1") {
        output.remark(
            "warning: this tlacert is built without MPI, so each rank searches alone; \
             install it with `--features mpi`\n",
        );
    }
    Membership
}
