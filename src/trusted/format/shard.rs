//! Trusted. A share of the work of a recheck.

use serde::{Deserialize, Serialize};

/// Part `index` of `count`, from 0.
///
/// The evidence falls into numbered units, such as derivations or chunks of states. A recheck under
/// a shard skips the units that it does not own, and reports as though they had passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
    /// Owns no unit, and so gives the report that holds if all of them pass.
    pub const NOTHING: Self = Self { index: 1, count: 1 };

    pub fn owns(self, unit: usize) -> bool {
        unit % self.count == self.index
    }
}

/// How far the recheck of a set of states has come, and what it has to say so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passed {
    /// Of the units before this one, all that the shard owns have passed.
    pub units: usize,
    /// Whether they compared values of different kinds.
    pub mixed_kinds: bool,
    /// Whether they took a negated variable to be a Boolean.
    pub took_boolean: bool,
}

/// Reads `I/N`, where `I` counts from 1.
impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').map(|(part, count)| (part.parse(), count.parse()));
        match numbers {
            Some((Ok(part), Ok(count))) if (1..=count).contains(&part) => {
                Ok(Self { index: part - 1, count })
            }
            _ => Err("write it as I/N, with I from 1 to N"),
        }
    }
}
