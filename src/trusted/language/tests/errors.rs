//! Each diagnostic, with a text that gives it and no other.

use super::{codes, module, try_load};

const INNER: &str = "---- MODULE Inner ---- CONSTANT G(_) VARIABLE x  Same == 1 ====";

#[test]
fn each_fault_has_its_code() {
    for (code, units) in [
        ("syntax::character", "A == 1 ; "),
        ("syntax::string", "A == \"open"),
        ("syntax::unexpected", "A == 1 2"),
        ("syntax::unexpected", "A == (1"),
        ("syntax::precedence", r"A == 1 /\ 2 \/ 3"),
        ("syntax::precedence", "A == 1 = 2 = 3"),
        ("syntax::precedence", "A == 1 / -2 * 3"),
        ("syntax::precedence", "A == 1 * label :: 2 + 3"),
        ("syntax::indentation", "A == /\\ (1\n)"),
        ("syntax::malformed", "A == {1 : 2}"),
        ("syntax::malformed", "A == (1, 2)"),
        ("syntax::missing_qed", "THEOREM 1 <1>1. 1"),
        ("module::missing", "EXTENDS Absent  A == FromAbsent"),
        ("module::cycle", "EXTENDS M"),
        ("module::duplicate", "---- MODULE M ---- ===="),
        ("name::unknown", "A == A"),
        ("name::unknown", r"A == \A p \in {}, q \in p : 1"),
        ("name::duplicate", r"CONSTANT p  A == \A p : 1"),
        ("name::reserved", r"p \cup q == 1"),
        ("name::instance", "I == INSTANCE Naturals  A == I"),
        ("name::at", "A == @"),
        ("name::duplicate_field", "A == [f |-> 1, f |-> 2]"),
        ("name::hidden_import", "Nat == 1  INSTANCE Naturals"),
        ("name::conflicting_import", "CONSTANT Nat  INSTANCE Naturals"),
        ("arity::arguments", "F(p) == 1  A == F"),
        ("arity::operator", "F(H(_)) == 1  A == F(=)"),
        ("arity::operator", "F(H(_)) == 1  A == F(F)"),
        ("arity::lambda", "A == LAMBDA p : 1"),
        ("arity::function", r"f[p \in {}] == 1  A == f[1, 2]"),
        ("level::too_high", "VARIABLE v  F(p) == LET d == p IN d'  A == F(v')"),
        ("level::too_high", "VARIABLE v  F(H(_), p) == H(p)  A == F(', v')"),
        ("level::operator", "VARIABLE v  F(H(_)) == H(v')  K(H(_)) == F(H)  A == K(')"),
        ("level::bare_action", "VARIABLE v  A == [](v' = v)"),
        ("level::assumption", "VARIABLE v  ASSUME v"),
        ("level::at", "VARIABLE v  A == [v EXCEPT ![1] = @']"),
        ("level::temporal_step", "VARIABLE v  THEOREM []v <1> CASE v <1> QED"),
        ("recursive::undefined", "RECURSIVE F(_)"),
        ("recursive::arity", "RECURSIVE F(_)  F == 1"),
        ("recursive::primed", "RECURSIVE F(_)  F(p) == p'"),
        ("instance::missing", "INSTANCE Inner WITH G <- ~"),
        ("instance::duplicate", "INSTANCE Inner WITH G <- ~, x <- 1, x <- 1"),
        ("instance::not_a_parameter", "INSTANCE Inner WITH G <- ~, x <- 1, Same <- 1"),
        ("instance::not_leibniz", "---- MODULE N ---- CONSTANT H(_) ==== INSTANCE N WITH H <- '"),
        (
            "instance::higher_order",
            "A == LET K(H(_)) == 1  I == INSTANCE Inner WITH G <- ~, x <- K(~) IN 1",
        ),
        ("label::misplaced", "ASSUME here :: 1"),
        ("label::parameters", r"A == \A p : here :: p"),
        ("label::duplicate", "A == <<here :: 1, here :: 2>>"),
        ("subexpression::absent", "A == <<1>>  B == A!2"),
        ("subexpression::scope", "THEOREM T == ASSUME NEW p PROVE p  A == T!2"),
        ("subexpression::not_an_expression", "THEOREM T == ASSUME 1 PROVE 2  A == T"),
        ("proof::step_name", "THEOREM 1 <*>a. QED"),
        ("proof::hide", "HIDE 1"),
        ("proof::def", "CONSTANT p  USE DEF p"),
        ("proof::module", "USE MODULE Inner"),
    ] {
        assert_eq!(codes(&[&module(units), INNER]), [code], "{units}");
    }
}

#[test]
fn a_file_must_hold_a_whole_module() {
    assert_eq!(codes(&["A == 1"]), ["syntax::no_module"]);
    assert_eq!(codes(&["---- MODULE M ----\nA == 1"]), ["syntax::unfinished"]);
    assert_eq!(codes(&[&module("(* (* *)")]), ["syntax::unfinished", "syntax::comment"]);
    assert_eq!(codes(&["A MODULE Other follows.\n---- MODULE M ---- ===="]), ["module::misnamed"]);
}

#[test]
fn several_errors_are_reported_at_once() {
    let syntax = "A == 1 +\nB == 2\nC == ]\nTHEOREM 1\n<1>1. IF\n<1>2. 1 1\n<1> QED";
    assert_eq!(codes(&[&module(syntax)]), ["syntax::unexpected"; 4]);
    let names = "VARIABLE v\nA == p\nB == A(1)\nC == v''";
    assert_eq!(codes(&[&module(names)]), ["name::unknown", "arity::arguments", "level::too_high"]);
}

#[test]
fn help_names_the_likely_fix() {
    for (units, expected) in [
        ("Counter == 1  A == Countre", "did you mean `Counter`?"),
        ("A == Len(<<>>)", "add `EXTENDS Sequences`"),
        ("A == 1 + 1", "add `EXTENDS Naturals`"),
        ("EXTENDS Naturels", "did you mean `Naturals`?"),
        ("EXTENDS VectorClocks", "CommunityModules"),
        ("EXTENDS FiniteSetTheorem", "did you mean `FiniteSetTheorems`?"),
    ] {
        let help = try_load(&[&module(units)]).diagnostics.remove(0).help.unwrap();
        assert!(help.contains(expected), "{units}: {help}");
    }
}

#[test]
fn a_precedence_conflict_labels_both_operators() {
    let loaded = try_load(&[&module(r"A == 1 /\ 2 \/ 3")]);
    let labels = &loaded.diagnostics[0].labels;
    let labelled: Vec<_> = labels.iter().map(|&(span, _)| loaded.sources.text(span)).collect();
    assert_eq!(labelled, [r"\/", r"/\"]);
    assert_eq!(loaded.sources.position(labels[0].0), (2, 13));
}

#[test]
fn a_cycle_is_spelt_out() {
    let loaded = try_load(&[&module("EXTENDS A"), "---- MODULE A ---- INSTANCE M ===="]);
    assert_eq!(loaded.diagnostics[0].message, "cyclic import: M -> A -> M");
}
