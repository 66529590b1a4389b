//! Trusted. What surrounds the checker in a program: files, threads, bounds and reports.

pub mod certificates;
pub mod folders;
pub mod inputs;
pub mod memory;
pub mod report;
pub mod watchdog;
pub mod workers;
