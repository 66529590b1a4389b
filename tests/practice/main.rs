//! What a team does every day: settings, gates, `eval`, `init` and libraries.

#[path = "../common/mod.rs"]
mod common;
mod evaluation;
mod gates;
mod inputs;
mod libraries;
mod registers;
mod settings;

use common::Project;

/// It counts to `Top`, and stops there.
fn counter() -> Project {
    let project = Project::new();
    let body = r"EXTENDS Naturals CONSTANT Top VARIABLE n
Init == n = 0
Next == n < Top /\ n' = n + 1
Low == n < 5 Bounded == n \in 0..2
Even == n # 3";
    project.module("M", body).write("M.cfg", "CONSTANT Top = 2 INIT Init NEXT Next INVARIANT Low");
    project
}
