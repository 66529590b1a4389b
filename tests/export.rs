//! `tlacert export`, and that the Lean checker keeps up with the kernel. Nothing here needs Lean.

#![cfg(feature = "search")]

mod common;

use strum::VariantNames;

use common::Project;
use kernel::{Axiom, Rule};

fn proved(body: &str) -> Project {
    let project = Project::new();
    project.module("M", body).tlacert("prove M.tla -o c.tlacert");
    project
}

#[test]
fn the_lean_checker_has_each_rule_and_each_axiom() {
    let rules = include_str!("../proofs/kernel/Replay/Parse.lean");
    let axioms = include_str!("../proofs/kernel/Replay/Words.lean");
    // `Real`, `Now` and others are also operators, which the file lists first.
    let (_, axioms) = axioms.split_once("def axioms").unwrap();
    let (_, rules) = rules.split_once("def rule").unwrap();
    for (names, text) in [(Rule::VARIANTS, rules), (Axiom::VARIANTS, axioms)] {
        for name in names {
            assert!(text.contains(&format!("\"{name}\"")), "proofs/kernel lacks {name}");
        }
    }
}

#[test]
fn the_example_of_the_manual_is_what_export_writes() {
    let project = proved("CONSTANT S\nTHEOREM S = {} => 1 \\notin S OBVIOUS");
    let export = project.tlacert("export c.tlacert").exits(0).stdout;
    let (_, sequent) = export.split_once("\n\n").unwrap();
    assert!(sequent.ends_with("end accepted\n\nfinish\n"), "{export}");
    assert!(include_str!("../docs/export.md").contains(sequent), "{export}");
}

#[test]
fn an_obligation_without_a_derivation_is_listed() {
    let export = proved("THEOREM FALSE OBVIOUS").tlacert("export c.tlacert").exits(0).stdout;
    assert!(export.contains("\nunproved 2\n") && !export.contains("\nderivation\n"), "{export}");
}

#[test]
fn a_step_whose_proof_is_omitted_or_missing_is_listed() {
    let project = proved("THEOREM 1 = 2\n<1>1. FALSE\n<1> QED BY <1>1\nTHEOREM FALSE OMITTED");
    let export = project.tlacert("export c.tlacert").exits(0).stdout;
    assert!(export.contains("\nunproved 3\n") && export.contains("\nunproved 5\n"), "{export}");
}

#[test]
fn mutants_follow_their_seed_and_have_every_outcome() {
    let project = proved("CONSTANT S\nTHEOREM S = {} => 1 \\notin S OBVIOUS");
    let export = |seed| {
        project.tlacert(&format!("export c.tlacert --mutants 200 --seed {seed}")).exits(0).stdout
    };
    let first = export(1);
    assert_eq!(first.matches("\nderivation\n").count(), 201);
    for line in ["\nend unfinished\n", "\nend refused\n", "\nclause "] {
        assert!(first.contains(line), "no {line:?}");
    }
    assert!(first == export(1) && first != export(2));
}

#[test]
fn a_certificate_without_derivations_is_refused() {
    let project = Project::new();
    project.module("M", "VARIABLE x\nInit == x = 0\nNext == x' = x");
    project.write("M.cfg", "INIT Init NEXT Next").tlacert("explore M.tla -o c.tlacert").exits(0);
    project.tlacert("export c.tlacert").exits(2).says("no derivations");
}
