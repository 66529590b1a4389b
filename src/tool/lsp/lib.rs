//! Untrusted. The language server.
//!
//! One thread runs the `server`: it keeps the open `files`, makes an `analysis` of each that is
//! out of date, and answers requests from it. Whatever may take long happens elsewhere: `proofs` on
//! the threads of the `scheduler`, and `tasks`, such as `models` and `rewrites`, each in a `worker`.

mod actions;
mod analysis;
mod comments;
mod completion;
mod diagnostics;
mod evaluation;
mod exploration;
mod files;
mod hover;
mod index;
mod inference;
mod models;
mod proofs;
mod references;
mod rename;
mod requests;
mod rewrites;
mod rewriting;
mod scheduler;
mod server;
mod status;
mod structure;
mod tasks;
mod text;
mod trace;
mod translation;
mod worker;

use std::io::ErrorKind;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use lsp_server::{Connection, Message};

pub use worker::run_for_server;

/// What the command line decides.
pub struct Settings {
    /// The folders of `-I` and `TLA_LIBRARY`.
    pub search_path: Vec<PathBuf>,
    /// How many steps are proved at once.
    pub workers: NonZeroUsize,
    /// This program, which is started again for each long task.
    pub program: PathBuf,
}

/// Serves one client until it leaves. The error says why the session did not end in order.
pub fn serve(connection: Connection, settings: Settings) -> Result<(), String> {
    let thread = std::thread::Builder::new().stack_size(language::limits::STACK_BYTES);
    let server = thread.spawn(|| server::run(connection, settings));
    server.map_err(|error| error.to_string())?.join().map_err(|_| "the server failed".to_owned())?
}

/// Unlike those of `Connection::stdio`, these channels queue, so that a burst of edits is analysed
/// once, and they outlive a message that cannot be read.
pub fn serve_standard_streams(settings: Settings) -> Result<(), String> {
    let (connection, Connection { sender, receiver }) = Connection::memory();
    std::thread::spawn(move || {
        loop {
            match Message::read(&mut std::io::stdin().lock()) {
                Ok(Some(message)) => drop(sender.send(message)),
                Err(error) if error.kind() == ErrorKind::InvalidData => {
                    eprintln!("a message is ignored: {:.200}", error.to_string());
                }
                Ok(None) | Err(_) => break,
            }
        }
    });
    let writer = std::thread::spawn(move || {
        receiver.iter().try_for_each(|message| message.write(&mut std::io::stdout().lock()))
    });
    let outcome = serve(connection, settings);
    let _ = writer.join();
    outcome
}

/// A fault of ours in one piece of work must not take the user's session with it.
fn contained<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

const INTERNAL_ERROR: &str =
    "tlacert met an internal error; please report it with the server's log";
