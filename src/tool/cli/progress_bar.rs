//! Untrusted. Draws the progress of long work on a terminal.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use host::watchdog::{self, Gauge, Reading};

/// Empty while nothing is drawn.
#[derive(Default)]
struct Bar(Mutex<Option<ProgressBar>>);

pub(super) fn install() {
    let is_dumb = std::env::var_os("TERM").is_none_or(|name| name == "dumb");
    if std::io::stderr().is_terminal() && (cfg!(windows) || !is_dumb) {
        watchdog::set_gauge(Bar::default());
    }
}

impl Bar {
    fn drawn(&self) -> MutexGuard<'_, Option<ProgressBar>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Gauge for Bar {
    fn draw(&self, reading: &Reading) {
        let (done, total) = reading.progress.count().unwrap_or_default();
        let template = if total.is_some() { "{bar:16} {wide_msg}" } else { "{spinner} {wide_msg}" };
        let mut drawn = self.drawn();
        let bar = drawn.get_or_insert_with(ProgressBar::no_length);
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        bar.set_message(reading.to_string());
        bar.update(|state| {
            state.set_len(total.unwrap_or(usize::MAX) as u64);
            state.set_pos(done as u64);
        });
    }

    fn erase(&self) {
        self.drawn().take().inspect(ProgressBar::finish_and_clear);
    }
}
