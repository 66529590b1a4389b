//! Trusted. The hash of a growing set of hashes, which does not depend on their order.
//!
//! It is the root of a Merkle tree that branches on the bits of the members, so adding one does not
//! hash the others again.

use format::Digest;
use format::codec::encode;

#[derive(Default)]
pub(super) enum DigestSet {
    #[default]
    Empty,
    One(Digest),
    /// Those whose next bit is 0 and those whose next bit is 1, after the hash of both.
    Fork(Digest, Box<[DigestSet; 2]>),
}

impl DigestSet {
    pub(super) fn digest(&self) -> Digest {
        match self {
            Self::Empty => Digest::of(&encode(&"empty")),
            Self::One(member) => Digest::of(&encode(&("one", member))),
            Self::Fork(digest, _) => *digest,
        }
    }

    pub(super) fn insert(&mut self, member: Digest) {
        self.insert_from(0, member);
    }

    /// The members agree with the new one on the bits before `bit`.
    fn insert_from(&mut self, bit: usize, member: Digest) {
        let side = |member: Digest| usize::from(member.0[bit / 8] >> (bit % 8) & 1);
        let mut halves = match std::mem::take(self) {
            Self::Fork(_, halves) => halves,
            Self::One(other) if other != member => {
                let mut halves = Box::<[Self; 2]>::default();
                halves[side(other)] = Self::One(other);
                halves
            }
            _ => return *self = Self::One(member),
        };
        halves[side(member)].insert_from(bit + 1, member);
        let digest = Digest::of(&encode(&("fork", halves[0].digest(), halves[1].digest())));
        *self = Self::Fork(digest, halves);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn digest(members: &[u8]) -> Digest {
        let mut set = DigestSet::default();
        members.iter().for_each(|&member| set.insert(Digest::of(&[member])));
        set.digest()
    }

    #[test]
    fn depends_on_the_members_and_not_on_their_order() {
        let (mut random, mut seen) =
            (fastrand::Rng::with_seed(1), std::collections::BTreeSet::new());
        for subset in 0..=u8::MAX {
            let mut members: Vec<u8> = (0..8).filter(|bit| subset >> bit & 1 == 1).collect();
            let first = digest(&members);
            members.extend(members.first().copied());
            random.shuffle(&mut members);
            assert_eq!(digest(&members), first);
            assert!(seen.insert(first));
        }
    }
}
