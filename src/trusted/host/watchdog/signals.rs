//! Trusted. Turns Ctrl-C and a request to terminate into a cancellation.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGINT, SIGTERM};

use language::Diagnostic;

/// The number of the signal that has come, or 0.
static RECEIVED: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// A second signal ends nothing sooner, since `timeout` sends each one twice.
pub(super) fn listen() {
    RECEIVED.get_or_init(|| {
        let received = Arc::default();
        for signal in [SIGINT, SIGTERM] {
            // Without a handler the signal still ends the program.
            let _ = signal_hook::flag::register_usize(signal, Arc::clone(&received), signal as _);
        }
        received
    });
}

pub(super) fn is_listening() -> bool {
    RECEIVED.get().is_some()
}

fn received() -> Option<i32> {
    RECEIVED.get().map(|number| number.load(Relaxed) as i32).filter(|&signal| signal != 0)
}

/// Whether the user wants no more work to start.
pub fn is_interrupted() -> bool {
    received().is_some()
}

pub fn interruption() -> Diagnostic {
    Diagnostic::error("tlacert::limit::interrupted", "the run was interrupted")
        .help("what it had not rechecked is not certified")
}

pub(super) fn raise_again() {
    let _ = received().map(signal_hook::low_level::emulate_default_handler);
}

/// With a handler, a write past `ulimit -f` fails like one to a full disk, and can be undone.
pub(super) fn survive_file_size_limit() {
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
