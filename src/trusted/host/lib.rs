//! Trusted. What surrounds the checker in a program: files, threads and reports.

pub mod certificates;
pub mod folders;
pub mod report;
pub mod workers;
