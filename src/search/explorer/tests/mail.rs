//! A recheck that reads only some elements of a set must miss none that matters.

use std::collections::BTreeMap;

use fastrand::Rng;

use super::both_ways::{claimed, is_accepted, without_row};
use super::{Options, Verdict, config, explore, load_text, on_workers, seeds};
use format::model::ModelEvidence;

/// `$B` is a formula, `$T` a test of the latest message, `$M` that message, and `$N` a number. `#` is
/// a new message, and `?` a new number. The first form of each has no formula as a part.
const FORMULAS: [&str; 14] = [
    r"[to |-> $N, hop |-> $N] \in box",
    r"[to |-> $N, hop |-> $N] \notin box",
    r"\E # \in box : $T",
    r"\E # \in box : $T /\ $T",
    r"\A # \in box : $T => $T",
    r"\E # \in box, ? \in 0..1 : $T",
    r"\A ? \in 0..1, # \in box : $T",
    r"Cardinality({# \in box : $T}) = $N",
    r"box \subseteq {# \in Mail : $T}",
    r"box \in SUBSET {# \in Mail : $T}",
    r"\A ? \in {n, 1} : Has(?) => First(?) # $N",
    r"\E ? \in 0..2 : $B",
    r"Some(LAMBDA # : $T)",
    r"ENABLED (\E # \in box : $T /\ n' = $M.hop)",
];
const TESTS: [&str; 8] = [
    "$M.to = $N",
    "$M.hop <= $N",
    "Near($M, $N)",
    r"$T /\ $T",
    r"$T \/ $T",
    "~$T",
    "IF $T THEN $T ELSE $T",
    r"$T /\ $B",
];

struct Writer {
    random: Rng,
    messages: Vec<String>,
    numbers: Vec<String>,
    names: usize,
}

impl Writer {
    fn fill(&mut self, form: &str, depth: u32) -> String {
        self.names += 1;
        let (message, number) = (format!("m{}", self.names), format!("c{}", self.names));
        let outer = (self.messages.len(), self.numbers.len());
        let is_binder =
            |it: &str| form.contains(&format!(r"{it} \in")) || form.contains("LAMBDA #");
        self.messages.extend(is_binder("#").then(|| message.clone()));
        self.numbers.extend(form.contains('?').then(|| number.clone()));
        let form = if is_binder("#") { form.replace('#', &message) } else { form.to_owned() };
        let form = form.replace('?', &number);
        let mut pieces = form.split('$');
        let first = pieces.next().unwrap().to_owned();
        let text = pieces.fold(first, |text, piece| text + &self.part(piece, depth) + &piece[1..]);
        self.messages.truncate(outer.0);
        self.numbers.truncate(outer.1);
        text
    }

    fn part(&mut self, piece: &str, depth: u32) -> String {
        let forms = match &piece[..1] {
            "M" => return self.messages.last().unwrap().clone(),
            "N" => return self.random.choice(&self.numbers).unwrap().clone(),
            "B" => &FORMULAS[..],
            _ => &TESTS,
        };
        let form = if depth == 0 { forms[0] } else { self.random.choice(forms).unwrap() };
        format!("({})", self.fill(form, depth.saturating_sub(1)))
    }
}

/// `k` mirrors three formulas. With odd seeds, there are more messages than a cell has bits.
fn module(seed: u64) -> String {
    let numbers = ["0", "1", "2", "n"].map(String::from).into();
    let writer = &mut Writer { random: Rng::with_seed(seed), messages: vec![], numbers, names: 0 };
    let (addresses, most) = if seed.is_multiple_of(2) { (2, 4) } else { (13, 2) };
    let lines = [
        "P == <<$B, $B, $B>>",
        r"Send == \E m \in Mail : box' = box \cup {m} /\ n' = n",
        r"Take == \E # \in box : $T /\ box' = box \ {$M} /\ n' = $M.hop",
        r"Pass == \E # \in box : $T /\ box' = (box \ {$M}) \cup {[$M EXCEPT !.hop = n]} /\ n' = $N",
        r"Likely == $B \/ $B",
    ];
    let lines = lines.map(|line| writer.fill(line, 3)).join("\n");
    format!(
        r"---- MODULE M ----
EXTENDS Integers, FiniteSets
VARIABLES box, n, k
Mail == [to : 1..{addresses}, hop : 0..2]
Near(m, hop) == m.hop \in {{hop, hop + 1}}
Has(to) == \E m \in box : m.to = to
First(to) == (CHOOSE m \in box : m.to = to).hop
Some(Test(_)) == \E m \in box : Test(m)
{lines}
Init == box = {{}} /\ n = 0 /\ k = P
Next == (Send \/ Take \/ Pass) /\ Cardinality(box') <= {most} /\ k' = P'
Mirror == k = P
===="
    )
}

#[test]
fn random_formulas_about_a_set_have_one_verdict_both_ways() {
    let mut counts = BTreeMap::<_, u32>::new();
    let config = |claims: &str| config(&format!("INIT Init NEXT Next {claims}"));
    on_workers(1, || {
        for seed in seeds(16) {
            let (module, random) = (module(seed), &mut Rng::with_seed(seed));
            let search =
                |claims| explore(load_text(&[&module]), config(claims), &Options::default());
            let (report, certificate) = search("INVARIANT Mirror");
            assert_eq!(report.verdict, Verdict::Ok, "{:?}\n{module}", report.diagnostics);
            let certificate = certificate.unwrap();
            assert!(is_accepted(&certificate, &module), "{module}");

            let evidence = ModelEvidence::read(&certificate).unwrap();
            let forged = claimed(&module, config(""), without_row(evidence.clone(), random));
            assert!(!is_accepted(&forged, &module), "{module}");
            let holds = search("INVARIANT Likely").0.verdict == Verdict::Ok;
            let forged = claimed(&module, config("INVARIANT Likely"), evidence);
            assert_eq!(is_accepted(&forged, &module), holds, "{module}");
            *counts.entry(holds).or_default() += 1;
        }
    });
    assert_eq!(counts.len(), 2, "{counts:?}");
}

#[test]
fn an_element_of_which_a_formula_has_no_value_is_not_left_out() {
    let module = r#"---- MODULE M ----
VARIABLE box
Init == box = {}
Next == \E m \in {[to |-> 1], [from |-> 1]} : box' = box \cup {m}
Fails == \A m \in box : m.to = 1
===="#;
    let config = |claims: &str| config(&format!("INIT Init NEXT Next {claims}"));
    on_workers(1, || {
        let certificate = explore(load_text(&[module]), config(""), &Options::default()).1.unwrap();
        let evidence = ModelEvidence::read(&certificate).unwrap();
        assert!(!is_accepted(&claimed(module, config("INVARIANT Fails"), evidence), module));
    });
}
