//! Certificates that are damaged or forged, and the checker that refuses them.

mod damaged;
mod forged;
