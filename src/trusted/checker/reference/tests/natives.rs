//! Each native operator that has a definition gives the values of that definition.

use super::{last_assumption, on_workers, try_model};
use crate::reference::Cause;
use language::model::Edges::{Directed, Undirected};
use language::model::Model;
use language::model::Native::{self, *};

const LIBRARY: &str = include_str!("Library.tla");

fn model(expression: &str, library: &str, config: &str) -> Model {
    let body = format!(
        "EXTENDS Library, Bags
Short(S) == UNION {{[1..k -> S] : k \\in 0..3}}
Small == -9..99
Weight(S) == 1
Sets == SUBSET {{-1, 2, 5, 7}}
Lists == Short(1..3)
SomeBags == UNION {{[S -> 1..2] : S \\in SUBSET {{4, 5}}}}
Digraphs == [node : {{1..3}}, edge : SUBSET {{<<1, 2>>, <<2, 1>>, <<2, 3>>, <<3, 3>>, <<3, 1>>, <<1, 4>>}}]
Graphs == [node : {{1..3}}, edge : SUBSET {{{{1, 2}}, {{2, 3}}, {{1, 3}}, {{3}}, {{3, 4}}}}]
ASSUME {expression}"
    );
    try_model(&body, config, &[library]).unwrap()
}

#[test]
fn natives_agree_with_their_definitions() {
    let cases: &[(Native, &str)] = &[
        (Pair, "2 :> 3"),
        (Merge, "[f, g \\in SomeBags |-> f @@ g]"),
        (Permutations, "[S \\in Sets |-> Permutations(S)]"),
        (SortSeq, "[s \\in Lists |-> SortSeq(s, >)]"),
        (BagCardinality, "[B \\in SomeBags |-> BagCardinality(B)]"),
        (BagUnion, "[A, B \\in SomeBags |-> BagUnion({A, B})]"),
        (SubBag, "[B \\in SomeBags |-> SubBag(B)]"),
        (FoldSet, "[S \\in Sets |-> FoldSet(LAMBDA x, sum : 2 * x + sum, 1, S)]"),
        (
            FoldFunctionOnSet,
            "[S \\in SUBSET (1..3) |-> FoldFunctionOnSet(LAMBDA x, T : {x} \\cup T, {}, <<4, 5, 4>>, S)]",
        ),
        (FoldLeft, "[s \\in Lists |-> FoldLeft(Append, <<0>>, s)]"),
        (FoldRight, "[s \\in Lists |-> FoldRight(LAMBDA x, t : Append(t, x), s, <<0>>)]"),
        (Max, "[S \\in Sets \\ {{}} |-> Max(S)]"),
        (Min, "[S \\in Sets \\ {{}} |-> Min(S)]"),
        (KSubset, "[k \\in -1..5, S \\in Sets |-> kSubset(k, S)]"),
        (SetToSeq, "[S \\in Sets |-> SetToSeq(S)]"),
        (SetToSeqs, "[S \\in Sets |-> SetToSeqs(S)]"),
        (Atoi, "[k \\in -3..12 |-> atoi(ToString(k))]"),
        (BitAnd, "[a, b \\in 0..17 |-> a & b]"),
        (BitOr, "[a, b \\in 0..17 |-> a | b]"),
        (BitXor, "[a, b \\in 0..17 |-> a ^^ b]"),
        (ReduceFraction, "[r \\in [num : 1..12, den : 1..12] |-> Reduce(r)]"),
        (SimplePaths(Directed), "[G \\in Digraphs |-> Directed!SimplePath(G)]"),
        (SimplePaths(Undirected), "[G \\in Graphs |-> SimplePath(G)]"),
        (
            AreConnectedIn(Directed),
            "[G \\in Digraphs, a, b \\in 1..4 |-> Directed!AreConnectedIn(a, b, G)]",
        ),
        (AreConnectedIn(Undirected), "[G \\in Graphs, a, b \\in 1..4 |-> AreConnectedIn(a, b, G)]"),
        (ConnectedComponents, "[G \\in Graphs |-> ConnectedComponents(G)]"),
    ];
    on_workers(|| {
        for &(native, expression) in cases {
            let plain = model(expression, LIBRARY, "");
            assert!(
                plain.natives.values().any(|&one| one == native),
                "{native:?} is not recognised"
            );
            let fast = last_assumption(&plain).unwrap();
            // The overrides make the definitions finite.
            let mut model = model(expression, LIBRARY, "CONSTANTS Seq <- Short Int <- Small");
            model.natives.retain(|&id, other| *other != native || model.spec[id].body.is_none());
            assert_eq!(
                fast.to_string(),
                last_assumption(&model).unwrap().to_string(),
                "{native:?}"
            );
        }
    });
}

#[test]
fn an_edited_definition_means_what_it_says() {
    on_workers(|| {
        let edited = model(
            "<<Max({1, 2}), FoldLeft(Append, <<>>, <<1, 2>>)>>",
            &LIBRARY.replace("top >= other", "top <= other"),
            "",
        );
        assert_eq!(last_assumption(&edited).unwrap().to_string(), "<<1, <<2, 1>>>>");
    });
}

#[test]
fn an_override_reaches_into_a_native_operator() {
    on_workers(|| {
        let model = model("SetToSeqs({4, 5})", LIBRARY, "CONSTANT Cardinality <- Weight");
        assert_eq!(last_assumption(&model).unwrap().to_string(), "{<<4>>, <<5>>}");
        assert!(model.natives.values().any(|&native| native == FoldSet));
    });
}

#[test]
fn recognition_depends_on_structure_and_not_on_spelling() {
    let is_native = |library: &str| model("TRUE", library, "").natives.values().any(|&n| n == Max);
    on_workers(|| {
        assert!(is_native(&LIBRARY.replace("top", "peak").replace("peak >=", "(peak)\n \\geq")));
        assert!(!is_native(&LIBRARY.replace("top >= other", "other >= top")));
    });
}

#[test]
fn a_copy_of_finite_sets_is_native_too() {
    let copy = include_str!("../../../language/standard/FiniteSets.tla");
    let body = "EXTENDS FiniteSets\nASSUME <<IsFiniteSet({7}), Cardinality({7, 8})>>";
    on_workers(|| {
        let model = try_model(body, "", &[copy]).unwrap();
        assert_eq!(last_assumption(&model).unwrap().to_string(), "<<TRUE, 2>>");
        let edited = try_model(body, "", &[&copy.replace("1 +", "2 +")]).unwrap();
        assert!(!edited.natives.values().any(|&native| native == Cardinality));
    });
}

#[test]
fn what_would_reach_outside_is_refused_by_name() {
    let utilities =
        "---- MODULE IOUtils ----\nIOExec(command) == TRUE\nDeserialize(a, b) == 1\n====";
    on_workers(|| {
        for call in ["IOExec(<<>>)", "Deserialize(1, 2)"] {
            let model =
                try_model(&format!("EXTENDS IOUtils, Json\nASSUME {call}"), "", &[utilities])
                    .unwrap();
            let error = last_assumption(&model).unwrap_err();
            assert_eq!(error.cause(), Cause::Unsupported);
            assert!(error.message().contains(&call[..6]), "{}", error.message());
        }
    });
}
