//! Long, deep and damaged texts: each loads or is refused, and none panics.

use super::{codes, module, source};
use crate::limits::{DEPTH, DIAGNOSTICS};
use crate::{Library, load};

#[test]
fn long_chains_and_lists_load() {
    let chain = vec!["1"; DEPTH - 10].join(" \\/ ");
    let list = "/\\ 1\n".repeat(10 * DEPTH);
    let inner = format!("---- MODULE N ---- CONSTANT c\nA == c \\/ {chain}\nB ==\n{list}====");
    assert!(codes(&[&module("INSTANCE N WITH c <- 1"), &inner]).is_empty());
}

#[test]
fn a_chain_of_extends_shares_its_names() {
    let link = |n: usize| {
        let base = if n == 0 { String::new() } else { format!(", M{}", n - 1) };
        let definitions = String::from_iter((0..20).map(|k| format!("D{n}_{k} == {k}\n")));
        format!("---- MODULE M{n} ---- EXTENDS Naturals{base}\n{definitions}====")
    };
    // Copies of the names would pass the limit on work.
    let texts = Vec::from_iter((0..1_000).rev().map(link));
    let spec = super::load_text(&Vec::from_iter(texts.iter().map(String::as_str)));
    assert!(["D0_0", "D999_19", "+"].iter().all(|&name| spec[spec.root].names.contains_key(name)));
}

#[test]
fn deep_nesting_is_refused() {
    let many = |text: &str| text.repeat(10 * DEPTH);
    let steps: String = (1..10 * DEPTH).map(|level| format!("<{level}> 1\n")).collect();
    for units in [
        format!("A == {}1{}", many("("), many(")")),
        format!("A == {}1", many("~")),
        format!("A == {}1", many("1 \\/ ")),
        format!("A == 1{}", many("[1]")),
        format!("A == {}1", many("IF 1 THEN 1 ELSE ")),
        format!("THEOREM 1 {steps}"),
        format!("THEOREM {}", many("ASSUME ")),
        many("---- MODULE N ----\n"),
        format!("A(p) == {}p\nB == A(A(1)!:)!:", "~".repeat(DEPTH - 10)),
    ] {
        assert_eq!(codes(&[&module(&units)]), ["limit::nesting"], "{}", &units[..40]);
    }
}

#[test]
fn what_doubles_at_each_level_is_refused() {
    let selected = format!("D(p) == <<p, p>>\nA == {}1{}", "D(".repeat(60), ")!:".repeat(60));
    let shared = (0..60).fold("{}".to_owned(), |set, _| format!("{{1 : p, q \\in {set}}}"));
    for units in [selected, format!("A == {shared}")] {
        assert_eq!(codes(&[&module(&units)]), ["limit::expansion"]);
    }
}

#[test]
fn definitions_that_share_are_checked_and_copied_once() {
    let doubling: String =
        (1..200).map(|n| format!("D{n}(p) == D{0}(p) /\\ D{0}(p)\n", n - 1)).collect();
    let inner = format!(
        "---- MODULE N ---- VARIABLE x\nD0(p) == x' = p\n{doubling}A == ENABLED D199(1) ===="
    );
    let spec = super::load_text(&[&module("INSTANCE N WITH x <- 0"), &inner]);
    assert_eq!(spec.definitions.len(), 3 * 200 + 2);
}

#[test]
fn reading_stops_after_enough_errors() {
    for (fault, code) in [("; ", "syntax::character"), ("A == ] ", "syntax::unexpected")] {
        assert_eq!(codes(&[&module(&fault.repeat(1000))]), [code; DIAGNOSTICS]);
    }
}

#[test]
fn a_huge_numeral_is_refused() {
    assert_eq!(codes(&[&module(&format!("A == {}", "9".repeat(20_000)))]), ["limit::numeral"]);
}

const SAMPLE: &str = r#"---- MODULE M ----
EXTENDS Naturals
CONSTANT c , F ( _ ) VARIABLE v
---- MODULE N ----
CONSTANT G ( _ ) VARIABLE x
RECURSIVE R ( _ )
R ( n ) == IF n THEN G ( x ) ELSE R ( n )
Try ( A , H ( _ ) ) == LET e == H ( A ) IN ENABLED e
Fair == WF_ x ( Try ( x ' = 1 , ~ ) )
THEOREM T == ASSUME NEW k \in { } PROVE G ( k )
====
I ( p ) == INSTANCE N WITH G <- F , x <- << v , p >>
f [ n \in Nat ] == CASE n = 0 -> "é" [] OTHER -> f [ n - 1 ]
A == /\ \A y \in { z \in c : z } : here ( y ) :: [ c EXCEPT ! . g = @ ]
     /\ LET RECURSIVE r ( _ ) r ( w ) == r ( w ) IN I ( 1 ) ! R ( 2 )
THEOREM U == A ! here ( 1 ) = A ! 2 ! r ( 3 )
<1>1. PICK q \in c : q = 1 BY I ( 1 ) ! T DEF I ! Fair
<1> DEFINE d == <1>1 ! ( 2 )
<1> QED BY <1>1 , U ! 1
===="#;

/// Whether the text loads. A refusal must have a place to point at.
fn loads(text: &str, library: &dyn Library) -> bool {
    let loaded = load(source(text), library);
    for (span, _) in loaded.diagnostics.iter().flat_map(|found| &found.labels) {
        assert!(
            loaded
                .sources
                .get(span.source)
                .text
                .get(span.start as usize..span.end as usize)
                .is_some()
        );
    }
    assert!(loaded.spec.is_some() || !loaded.diagnostics[0].labels.is_empty());
    loaded.spec.is_some()
}

#[test]
fn a_text_cut_off_anywhere_is_refused() {
    let library = Vec::new();
    assert!(loads(SAMPLE, &library));
    for (end, _) in SAMPLE.char_indices() {
        assert!(!loads(&SAMPLE[..end], &library));
    }
}

#[test]
fn swapping_words_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let words: Vec<_> = SAMPLE.split(' ').collect();
    let mut loaded = 0;
    for _ in 0..3000 {
        let mut text = words.clone();
        for _ in 0..random.usize(1..3) {
            text[random.usize(..words.len())] = words[random.usize(..words.len())];
        }
        loaded += usize::from(loads(&text.join(" "), &Vec::new()));
    }
    assert!(loaded > 30, "only {loaded} variants get past the errors");
}
