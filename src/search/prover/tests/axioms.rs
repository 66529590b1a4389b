//! Random instances of the axioms, judged by the reference evaluator.
//!
//! The evaluator has no value for `f[a]` outside the domain, `1 \div 0` and their like. So a clause
//! passes only if its side conditions excuse it wherever TLA+ leaves a value open.

use super::{filled, literals, sequents, truths};
use kernel::{Axiom, Expander};

const INSTANCES: usize = 12;

const TEMPLATES: &[(Axiom, &str)] = &[
    (Axiom::Connective, r"$b /\ $b"),
    (Axiom::Connective, r"$b \/ $b"),
    (Axiom::Connective, "$b => $b"),
    (Axiom::Connective, "$b <=> $b"),
    (Axiom::Connective, "IF $b THEN $b ELSE $b"),
    (Axiom::Boolean, "$i < $i"),
    (Axiom::Boolean, "~$b"),
    (Axiom::Conditional, "IF $b THEN $i ELSE $i"),
    (Axiom::Conditional, "CASE $b -> $i [] $b -> $i [] OTHER -> $i"),
    (Axiom::Conditional, "CASE $b -> $i [] $b -> $i"),
    (Axiom::Instance, r"\A n \in $S : n < $i, $i"),
    (Axiom::Instance, r"\E n \in $S : n < $i, $i"),
    (Axiom::Member, "$i, $S"),
    (Axiom::Member, r"$i, $S \cup $S"),
    (Axiom::Member, r"$i, $S \cap $S"),
    (Axiom::Member, r"$i, $S \ $S"),
    (Axiom::Member, "$S, SUBSET $S"),
    (Axiom::Member, "$i, UNION {$S, $S}"),
    (Axiom::Member, r"$i, {n \in $S : n < $i}"),
    (Axiom::Member, r"$i, {n - m : n \in $S, m \in $S}"),
    (Axiom::Member, "$f, [$S -> $S]"),
    (Axiom::Member, "$q, Seq($S)"),
    (Axiom::Member, "$i, Nat"),
    (Axiom::Member, "$i, $i .. $i"),
    (Axiom::Member, r"<<$i, $i>>, $S \X $S"),
    (Axiom::Member, r"Tail(<<0>> \o $q), $S \X $S"),
    (Axiom::Member, "[a |-> $i, b |-> $i], [b : $S, a : $S]"),
    (Axiom::Member, "[[a |-> $i] EXCEPT !.a = $i], [a : $S]"),
    (Axiom::Member, "[b |-> $i], [a : $S]"),
    (Axiom::Member, "\"a\", STRING"),
    (Axiom::Subset, "$S, $S"),
    (Axiom::SetExtensionality, "$S, $S"),
    (Axiom::Domain, "$f"),
    (Axiom::Domain, "$q"),
    (Axiom::Domain, "[$f EXCEPT ![$i] = $i]"),
    (Axiom::Domain, "[a |-> $i, b |-> $i]"),
    (Axiom::Application, "$f, $i"),
    (Axiom::Application, "[$f EXCEPT ![$i] = $i], $i"),
    (Axiom::Application, "<<$i, $i>>, $i + 0"),
    (Axiom::Application, "[a |-> $i, b |-> $i], \"b\""),
    (Axiom::FunctionExtensionality, "$f, $f"),
    (Axiom::Components, "$q, $q"),
    (Axiom::Components, "[a |-> $b], [a |-> $b]"),
    (Axiom::Components, "[a |-> $i], [b |-> $i]"),
    (Axiom::Sequence, "Append($q, $i)"),
    (Axiom::Sequence, r"$q \o $q"),
    (Axiom::Sequence, "Head(Append($q, $i))"),
    (Axiom::Sequence, "Tail($q)"),
    (Axiom::Sequence, "SubSeq(<<4, 5, 6>>, 1 + ($i % 3), $i)"),
    (Axiom::Sequence, "SelectSeq($q, LAMBDA n : n < $i)"),
    (Axiom::Length, "$q, $i"),
    (Axiom::Integer, "$i * Len($q) - $i"),
    (Axiom::Less, "$i, $i"),
    (Axiom::Trichotomy, "$i, $i"),
    (Axiom::Sign, "$i, $i"),
    (Axiom::Division, "$i * 3 + $i, $i"),
    (Axiom::Power, "$i, $i"),
    (Axiom::PowerOfZero, "$i"),
    (Axiom::BuiltIn, "Cardinality($S)"),
    (Axiom::Counting, "$S"),
    (Axiom::Counting, r"$S \cup $S"),
    (Axiom::Counting, r"$S \ $S"),
    (Axiom::Counting, "$i .. $i"),
    (Axiom::Counting, r"{n % 2 : n \in $S}"),
    (Axiom::CountingSubset, "$S, $S"),
    (Axiom::Selection, "SelectSeq($q, LAMBDA n : n < $i)"),
    (Axiom::Selection, "SelectSeq(Append($q, $i), LAMBDA n : n < $i)"),
];

#[test]
fn every_clause_of_every_instance_has_a_true_literal() {
    let mut random = fastrand::Rng::with_seed(7);
    let instances: Vec<_> = TEMPLATES
        .iter()
        .flat_map(|&(axiom, template)| [(axiom, template); INSTANCES])
        .map(|(axiom, template)| (axiom, filled(template, &mut random)))
        .collect();
    let theorems = String::from_iter(
        instances.iter().map(|(_, list)| format!("THEOREM <<{list}>> OBVIOUS\n")),
    );
    let mut clauses = Vec::new();
    for ((axiom, list), mut sequent) in instances.iter().zip(sequents(&theorems)) {
        let arguments = sequent.terms.arguments(sequent.goal).to_vec();
        let yielded =
            axiom.clauses(&mut sequent.terms, &mut Expander::default(), &arguments).unwrap();
        clauses.extend(
            yielded.iter().map(|clause| {
                (format!("{axiom:?} of {list}"), literals(&mut sequent.terms, clause))
            }),
        );
    }
    let mut truths =
        truths(&clauses.iter().flat_map(|(_, literals)| literals.clone()).collect::<Vec<_>>())
            .into_iter();
    for (instance, literals) in clauses {
        let values: Vec<_> = truths.by_ref().take(literals.len()).collect();
        assert!(values.contains(&Some(true)), "{instance}: {literals:?} is {values:?}");
    }
}
