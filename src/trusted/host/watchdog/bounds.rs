//! Trusted. The bounds on a piece of work, and what is said when it passes one.

use std::time::Duration;

use bytesize::ByteSize;

use crate::memory::{self, Usage};
use language::Diagnostic;

/// The program itself is resident too, so a smaller budget could never be kept.
const LEAST_RESIDENT: u64 = 32 << 20;
/// Address space that is kept free, for ending the work in order.
const SPARE_ADDRESS_SPACE: u64 = 16 << 20;
/// What cancelled work may still add past its budget.
const OVERRUN: u64 = 128 << 20;

const MEMORY_HELP: &str = "raise it with `--memory`, or make the model smaller";

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub time: Option<Duration>,
    pub memory: Option<ByteSize>,
}

impl Bounds {
    /// Where no budget is set, a fifth of the memory is left for the system and other programs.
    pub fn memory_or_most(self) -> ByteSize {
        self.memory.unwrap_or_else(|| ByteSize(memory::available() / 5 * 4))
    }
}

/// The bounds, with the system's where none was asked for.
pub(super) struct Ceilings {
    time: Option<Duration>,
    memory: ByteSize,
    address_space: Option<u64>,
}

impl Ceilings {
    pub(super) fn of(bounds: Bounds) -> Self {
        let (time, memory) = (bounds.time, bounds.memory_or_most());
        Self { time, memory, address_space: memory::address_space_limit() }
    }

    pub(super) fn passed(&self, elapsed: Duration, usage: Usage) -> Option<Diagnostic> {
        if usage.resident > self.resident() {
            let message = format!("the memory budget of {} is used up", self.memory);
            return Some(Diagnostic::error("tlacert::limit::memory", message).help(MEMORY_HELP));
        }
        if self.address_space.is_some_and(|all| usage.address_space + SPARE_ADDRESS_SPACE > all) {
            return Some(refused_allocation());
        }
        let seconds = self.time.filter(|&time| elapsed > time)?.as_secs_f64();
        let message = format!("the time limit of {seconds} s is reached");
        Some(Diagnostic::error("tlacert::limit::time", message).help("raise it with `--time`"))
    }

    /// Whether work that was cancelled at `then` resident bytes goes on growing past the budget.
    pub(super) fn is_runaway(&self, then: u64, now: u64) -> bool {
        now > then.max(self.resident()).saturating_add(OVERRUN)
    }

    fn resident(&self) -> u64 {
        self.memory.as_u64().max(LEAST_RESIDENT)
    }
}

pub(super) fn refused_allocation() -> Diagnostic {
    Diagnostic::error("tlacert::limit::memory", "the system gives this process no more memory")
        .help("raise `ulimit -v` if it is set, use fewer `--workers`, or make the model smaller")
}
