//! A recheck that does not hold the states, or that resumes, must miss nothing.

use std::sync::Mutex;

use fastrand::Rng;

use super::both_ways::{claimed, is_accepted, without_row};
use super::large::SHOP;
use super::{Options, config, explore, load_text, on_workers};
use checker::{Method, Tracker};
use format::model::{CHUNK_ROWS, ModelEvidence};
use format::{Certificate, Passed, Shard};

/// It has three chunks of states. A row of `Wide` needs more than one word.
const GRID: &str = r"---- MODULE M ----
EXTENDS Integers
VARIABLES x, y, a, b, c, d, e, f
Copies(n) == a' = <<n, 1>> /\ b' = <<n, 2>> /\ c' = <<n, 3>> /\ d' = <<n, 4>> /\ e' = <<n, 5>> /\ f' = <<n, 6>>
Init == x = 0 /\ y = 0 /\ a = <<0, 1>> /\ b = <<0, 2>> /\ c = <<0, 3>> /\ d = <<0, 4>> /\ e = <<0, 5>> /\ f = <<0, 6>>
Next == \/ x' = (x + 1) % 200 /\ y' = y /\ Copies(x')
        \/ y' = (y + 1) % 200 /\ UNCHANGED <<x, a, b, c, d, e, f>>
Most == x # 150 \/ y # 3
====";
const PLAIN: &str = "INIT Init NEXT Next";

fn evidence_of(module: &str, text: &str) -> ModelEvidence {
    let certificate = explore(load_text(&[module]), config(text), &Options::default()).1.unwrap();
    assert!(is_accepted(&certificate, text));
    ModelEvidence::read(&certificate).unwrap()
}

fn with_rows(mut evidence: ModelEvidence, edit: impl FnOnce(&mut Vec<Vec<u32>>)) -> ModelEvidence {
    let rows = &mut evidence.states.as_mut().unwrap().rows;
    let cells = Vec::from_iter((0..rows.chunks.len()).flat_map(|it| rows.decode(it).unwrap()));
    let mut all = Vec::from_iter(cells.chunks(rows.width as usize).map(<[u32]>::to_vec));
    edit(&mut all);
    *rows =
        evidence::rows::encode(all[0].len(), all.len(), |it, row| row.copy_from_slice(&all[it]));
    evidence
}

fn passes(certificate: &Certificate, method: Method) -> bool {
    checker::check_by(certificate, method, &Default::default()).is_ok()
}

#[test]
fn no_row_can_be_left_out_or_repeated_at_the_edge_of_a_chunk() {
    on_workers(2, || {
        let evidence = evidence_of(GRID, PLAIN);
        let forged = |edit: &dyn Fn(&mut Vec<Vec<u32>>)| {
            claimed(GRID, config(PLAIN), with_rows(evidence.clone(), edit))
        };
        for row in [0, 777, CHUNK_ROWS - 1, CHUNK_ROWS, 2 * CHUNK_ROWS, 39_999] {
            let lacking = forged(&|rows| drop(rows.remove(row)));
            assert!(!is_accepted(&lacking, "left out"), "{row}");
            let by_shard = |index| Method { shard: Shard { index, count: 3 }, ..Method::USUAL };
            assert!(!(0..3).all(|index| passes(&lacking, by_shard(index))), "{row}");
            assert!(!is_accepted(&forged(&|rows| rows.insert(row, rows[row].clone())), "twice"));
        }
        // Any order is allowed, though then the rows are held.
        assert!(is_accepted(&forged(&|rows| rows.reverse()), "reversed"));
        assert!(is_accepted(&forged(&|rows| rows.swap(CHUNK_ROWS - 1, CHUNK_ROWS)), "swapped"));
    });
}

#[test]
fn under_symmetry_no_orbit_can_be_left_out() {
    let text = "CONSTANT Clerks = {a, b, c} SPECIFICATION Spec SYMMETRY Same";
    on_workers(2, || {
        let (evidence, random) = (evidence_of(SHOP, text), &mut Rng::with_seed(0));
        for _ in 0..40 {
            let forged = claimed(SHOP, config(text), without_row(evidence.clone(), random));
            assert!(!is_accepted(&forged, text));
        }
    });
}

/// Pauses whenever it may.
#[derive(Default)]
struct Restless {
    earlier: Passed,
    saved: Mutex<Vec<Passed>>,
    asked: Mutex<usize>,
}

impl Tracker for Restless {
    fn earlier(&self) -> Passed {
        self.earlier
    }

    fn is_due(&self) -> bool {
        let asked = &mut *self.asked.lock().unwrap();
        *asked += 1;
        *asked > 40
    }

    fn save(&self, passed: Passed) {
        *self.asked.lock().unwrap() = 0;
        self.saved.lock().unwrap().push(passed);
    }
}

#[test]
fn a_recheck_that_resumes_from_any_of_its_saves_still_finds_the_fault() {
    on_workers(2, || {
        let evidence = evidence_of(GRID, PLAIN);
        let lacking = with_rows(evidence.clone(), |rows| drop(rows.remove(30_000)));
        let false_claim =
            claimed(GRID, config(&format!("{PLAIN} INVARIANT Most")), evidence.clone());
        let honest = claimed(GRID, config(PLAIN), evidence);
        let all =
            [(honest, true), (false_claim, false), (claimed(GRID, config(PLAIN), lacking), false)];
        for (certificate, is_good) in &all {
            for room in [0, u64::MAX] {
                let run = |earlier| {
                    let tracker = Restless { earlier, ..Restless::default() };
                    let method = Method { room, tracker: Some(&tracker), ..Method::USUAL };
                    assert_eq!(passes(certificate, method), *is_good);
                    tracker.saved.into_inner().unwrap()
                };
                let saved = run(Passed::default());
                assert!(
                    saved.len() > 5 && saved.is_sorted_by(|a, b| a.units < b.units),
                    "{saved:?}"
                );
                let later = run(saved[saved.len() - 2]);
                assert!(later.len() <= 3, "{later:?}");
                run(saved[saved.len() - 1]);
            }
        }
    });
}
