//! Trusted. The compressed bytes of a section, which need not be in memory.

use std::borrow::Cow;
use std::fmt::Debug;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::Digest;

/// Holds bytes outside the memory. Nothing that it gives is used before it is compared with a hash.
pub trait Medium: Debug + Send + Sync {
    fn read(&self, range: Range<u64>) -> io::Result<Vec<u8>>;
}

/// One Zstandard frame.
#[derive(Clone, Debug)]
pub enum Stored {
    Held(Vec<u8>),
    Away { medium: Arc<dyn Medium>, range: Range<u64>, hash: Digest },
}

impl Stored {
    pub fn size(&self) -> u64 {
        match self {
            Self::Held(bytes) => bytes.len() as u64,
            Self::Away { range, .. } => range.end - range.start,
        }
    }

    pub(crate) fn hash(&self) -> Digest {
        match self {
            Self::Held(bytes) => Digest::of(bytes),
            Self::Away { hash, .. } => *hash,
        }
    }

    pub fn bytes(&self) -> io::Result<Cow<'_, [u8]>> {
        match self {
            Self::Held(bytes) => Ok(bytes.into()),
            Self::Away { medium, range, hash } => Some(medium.read(range.clone())?)
                .filter(|bytes| Digest::of(bytes) == *hash)
                .map(Cow::Owned)
                .ok_or_else(|| io::Error::other("the certificate: it has changed while in use")),
        }
    }
}
