//! A certificate checker for TLA+. `docs/architecture.md` says what is trusted.

mod language;
mod report;
