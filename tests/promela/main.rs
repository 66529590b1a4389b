//! Promela programs, from their text to a rechecked verdict.

#![cfg(feature = "search")]

#[path = "../common/mod.rs"]
mod common;

mod channels;
mod control;
mod data;
mod labels;
mod ltl;
mod never;
mod preprocessor;
mod refusals;
mod reports;

use common::{Project, Run};

const OK: i32 = 0;
const DEADLOCK: i32 = 11;
const SAFETY: i32 = 12;
const PROPERTY: i32 = 13;
const INVALID: i32 = 150;
const LIMIT: i32 = 152;

fn explore(program: &str, flags: &str) -> Run {
    let project = Project::new();
    project.write("m.pml", program).tlacert(&format!("explore m.pml --workers 1 {flags}"))
}

#[track_caller]
fn gives(program: &str, status: i32) -> Run {
    let run = explore(program, "");
    assert_eq!(run.status, status, "\n{program}\n{}{}", run.stderr, run.stdout);
    run
}

/// The program has one `«a|b»`. It is right with `a`, and with `b` it ends with `status`.
#[track_caller]
fn twins(program: &str, status: i32) {
    let (before, rest) = program.split_once('«').unwrap();
    let (choice, after) = rest.split_once('»').unwrap();
    let (right, wrong) = choice.split_once('|').unwrap();
    gives(&format!("{before}{right}{after}"), OK);
    gives(&format!("{before}{wrong}{after}"), status);
}

/// After `statements`, which `init` runs to their end, `fact` is true.
#[track_caller]
fn establishes(declarations: &str, statements: &str, fact: &str) {
    twins(&format!("{declarations}\ninit {{ {statements}; assert(«|!»({fact})) }}"), SAFETY);
}
