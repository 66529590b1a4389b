//! The command lines, the archive, and what an auditor does with it.

#[path = "../common/mod.rs"]
mod common;

mod audit;
mod check;
mod commands;
mod damage;
mod format;
mod linking;
mod outputs;
mod saved;
mod shards;
mod statements;
mod writing;

use common::Project;

const PROOF: &str = "certificates/Sums.proof.tlacert";
const MODEL: &str = "certificates/Clock.model.tlacert";

/// A proof of two steps over an imported definition, and a model of four states.
fn project() -> Project {
    let project = Project::new();
    project
        .module("Twice", "EXTENDS Naturals\nTwice(n) == n + n")
        .module(
            "Sums",
            "EXTENDS Twice\n\
             THEOREM Four == Twice(2) = 4 BY DEF Twice\n\
             THEOREM Grows == \\A n \\in Nat : Twice(n) >= n BY DEF Twice",
        )
        .module(
            "Clock",
            "EXTENDS Naturals\nCONSTANT Hours\nVARIABLE h\n\
             Init == h = 0\nNext == h' = (h + 1) % Hours\nSmall == h < 4",
        )
        .write("Clock.cfg", "CONSTANT Hours = 4\nINIT Init\nNEXT Next\nINVARIANT Small\n");
    project
}

fn archived() -> Project {
    let project = project();
    project.tlacert("check").exits(0);
    project
}
