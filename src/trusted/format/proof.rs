//! Trusted. The claim of a certificate of proofs.

use serde::{Deserialize, Serialize};

/// Each `Derivations` section holds this many obligations, in order, and the last one the rest. Its
/// content is a `Vec<Option<Derivation>>`, where `None` leaves the obligation unproved.
pub const OBLIGATIONS_PER_SECTION: usize = 16;

/// The content of the `ProofClaim` section.
#[derive(Default, Serialize, Deserialize)]
pub struct Claim {
    /// Only the step on this line was attempted, so the verdict is never `ok`.
    pub line: Option<u32>,
}
