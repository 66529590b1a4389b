//! Untrusted. The numbers that tune the hunt, each with its reason.

/// The moves of one chain: enough to change a few places and to mend what that violates.
pub(super) const CHAIN: u32 = 40;
/// One move in this many may raise the energy, to leave a dead end.
pub(super) const SETBACKS: u8 = 12;
/// One move in this many is a step of the specification, which keeps hard conjuncts true.
pub(super) const STEPS: u8 = 4;
/// The changes of a move, drawn evenly. Some conjuncts stay true only if several places change.
pub(super) const CHANGES: [u8; 6] = [1, 1, 1, 2, 2, 3];
/// The energy of a state from which no step breaks the chased conjunct. A chase will violate two
/// other conjuncts to get rid of it.
pub(super) const HARMLESS: f32 = 2.6;
/// The ends of chains that are kept to start from.
pub(super) const KEPT: usize = 256;
/// The counterexamples that count as the latest.
pub(super) const LATEST: usize = 3;
/// The steps that are taken from a damaged state, for the damage to show.
pub(super) const DERAILED: usize = 12;
/// The reachable states whose values a move may take. More would add few values.
pub(super) const SHOWN: usize = 600;
/// The states drawn from the types, for the values that no reachable state has.
pub(super) const DRAWN: usize = 12;
/// The values that are kept for one place, since each new one is compared with them all.
pub(super) const VALUES: usize = 48;
/// The arguments of a function that have a place of their own.
pub(super) const ARGUMENTS: usize = 256;
/// One change in this many replaces a whole set or function, and not a part.
pub(super) const WHOLE: u8 = 8;
/// One change to a number in this many adds or takes 1, which reaches numbers not yet seen.
pub(super) const NUDGES: u8 = 3;
/// The steps of one random walk. The next starts at a state that an earlier one reached.
pub(super) const WALK: usize = 30;
/// Walks may take this many steps for each state that is wanted, since most states repeat at the end.
pub(super) const STEPS_PER_STATE: usize = 2;
/// The simpler states that are tried in shrinking one counterexample.
pub(super) const SHRINKS: usize = 600;
/// The other values that a variable is given, to see whether it matters.
pub(super) const TRIALS: usize = 40;
/// How deep the values of a successor may nest. Those of `x' = {x}` have no end, and each level makes
/// every comparison slower.
pub(super) const DEPTH: usize = 10;
