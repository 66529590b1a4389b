//! What an instance does to definitions, to `ENABLED` and to facts.

use super::show::{body, definition, show, show_body};
use super::{codes, load_text, load_units, module};
use crate::expr::{Head, Kind, Level};
use crate::proof::{Fact, Proof};
use crate::spec::{DefinitionId, Name, Spec};
use crate::walk;

const INNER: &str = r"---- MODULE Inner ----
    CONSTANT k
    VARIABLES x, y
    Plain == 1
    LOCAL Hidden == k
    Uses == <<Hidden, Plain>>
    Step == x' # y'
    Can == Step /\ ENABLED Step
    Fair == WF_x(Step)
    Local == LET A == x' = k IN A /\ ENABLED A
    Try(A) == A /\ ENABLED A
    Passed == Try(x' = 0)
    Call(G(_)) == G(x' = 0)
    Called == Call(LAMBDA A : ENABLED A)
    RECURSIVE Down(_)
    Down(n) == IF n THEN x ELSE Down(n)
    ASSUME Positive == k # 0
    THEOREM Known == k = k
    AXIOM Changed == k # 1
    AXIOM Unchanged == TRUE
    THEOREM Later == ASSUME NEW z \in k PROVE z
    ====";

fn load(units: &str) -> Spec {
    load_text(&[&module(&format!("VARIABLES u, v\n{units}")), INNER])
}

fn fact<'s>(spec: &'s Spec, name: &str) -> &'s Fact {
    let Name::Fact(id) = spec[spec.root].names[name] else { panic!("{name} is not a fact") };
    &spec[id]
}

fn premises(spec: &Spec, name: &str) -> Vec<String> {
    let instance = fact(spec, name).instance.as_ref().unwrap();
    instance.premises.iter().map(|premise| show(spec, premise)).collect()
}

#[test]
fn only_what_the_substitution_changes_is_copied() {
    let spec = load("I == INSTANCE Inner WITH k <- 3, x <- u, y <- v");
    assert_eq!(spec[definition(&spec, "I!Plain")].original, None);
    assert!(spec[definition(&spec, "I!Uses")].original.is_some());
    assert_eq!(show_body(&spec, "I!Uses"), "(Tuple I!Hidden Plain)");
    assert!(!spec[spec.root].names.contains_key("I!Hidden"));
    assert_eq!(show_body(&spec, "I!Down"), "(If n u (I!Down n))");
    walk::each_node(body(&spec, "I!Down"), &mut |node| {
        if let Kind::Apply(Head::Definition(_), _) = node.kind {
            assert_eq!(node.level, Level::State);
        }
    });
}

#[test]
fn renaming_one_to_one_needs_no_shadow() {
    let spec = load("I == INSTANCE Inner WITH k <- 3, x <- v, y <- u");
    assert_eq!(show_body(&spec, "I!Step"), "(NotEqual (Prime v) (Prime u))");
    assert_eq!(show_body(&spec, "I!Can"), "(And I!Step (Enabled I!Step))");
    assert_eq!(show_body(&spec, "I!Passed"), "(Try (Equal (Prime v) 0))");
}

#[test]
fn any_other_substitution_stops_at_the_variables_that_enabled_binds() {
    let spec = load("I == INSTANCE Inner WITH k <- 3, x <- u, y <- u\nTHEOREM 1 BY DEF I!Step");
    let Proof::Leaf(cited) = &spec.facts.last().unwrap().proof else { panic!() };
    let [(plain, _), (second, _)] = cited.definitions[..] else { panic!("{cited:?}") };
    let text = |id: DefinitionId| show(&spec, spec[id].body.as_ref().unwrap());
    assert_eq!(text(plain), "(NotEqual (Prime u) (Prime u))");
    assert_eq!(text(second), "(NotEqual (Prime <I!x u>) (Prime <I!y u>))");
    let mut used = Vec::new();
    walk::each_node(body(&spec, "I!Can"), &mut |node| {
        if let Kind::Apply(Head::Definition(id), _) = node.kind {
            used.push(id);
        }
    });
    assert_eq!(used, [plain, second]);
    let step = |variable| format!("(Equal (Prime {variable}) 0)");
    let (outside, inside) = (step("u"), step("<I!x u>"));
    for (name, expected) in [
        ("I!Fair", "(WeakFairness I!Step u (Enabled (Angle I!Step <I!x u>)))".into()),
        ("I!Passed", format!("(And {outside} (Enabled {inside}))")),
        ("I!Called", format!("(Enabled {inside})")),
        (
            "I!Local",
            format!("(Let A={outside} (And A (Enabled (Let A={inside} A))))").replace('0', "3"),
        ),
    ] {
        assert_eq!(show_body(&spec, name), expected);
    }
}

#[test]
fn a_nested_module_cannot_rename_onto_a_variable_that_it_sees() {
    let spec = load_units(
        "VARIABLE u
        ---- MODULE N ---- VARIABLE x  Can == ENABLED (x' # u') ====
        I == INSTANCE N WITH x <- u",
    );
    assert_eq!(show_body(&spec, "I!Can"), "(Enabled (NotEqual (Prime <I!x u>) (Prime u)))");
}

#[test]
fn a_nested_module_cannot_take_a_constant_away_from_the_assumptions_around_it() {
    let with = |value| {
        let root = module(&format!(
            "EXTENDS Base  ASSUME One == k = 1
            ---- MODULE N ---- EXTENDS Base  THEOREM T == k = 1 BY One ====
            I == INSTANCE N WITH k <- {value}"
        ));
        codes(&[&root, "---- MODULE Base ---- CONSTANT k ===="])
    };
    assert_eq!(with("2"), ["instance::shared"]);
    assert!(with("k").is_empty());
}

#[test]
fn a_recursion_may_pass_through_an_instance() {
    let spec = load_units(
        "VARIABLE u  ---- MODULE N ---- CONSTANT G(_)  Once == G(1)  THEOREM T == Once ====
        RECURSIVE F(_)  I == INSTANCE N WITH G <- F  F(n) == <<u, I!Once>>",
    );
    assert_eq!(body(&spec, "I!Once").level, Level::State);
    assert!(!spec[spec.root].names.contains_key("I!T"));
}

#[test]
fn an_outer_instance_keeps_the_shadows_of_an_inner_one() {
    let middle = "---- MODULE Middle ---- VARIABLE m
        J == INSTANCE Inner WITH k <- 0, x <- m, y <- m ====";
    for (value, shown) in [("u", "u"), ("<<u>>", "<I!m (Tuple u)>")] {
        let root = module(&format!("VARIABLE u\nI == INSTANCE Middle WITH m <- {value}"));
        let spec = load_text(&[&root, middle, INNER]);
        let expected = format!("(Enabled (Equal (Prime <J!x {shown}>) 0))");
        assert_eq!(show_body(&spec, "I!J!Called"), expected);
    }
}

#[test]
fn a_recursion_under_enabled_is_refused_only_where_it_needs_shadows() {
    let inner = "---- MODULE N ---- VARIABLE x
        RECURSIVE Try(_)  Try(A) == ENABLED A \\/ Try(A)  Can == Try(x' = 0) ====";
    let root = |value| module(&format!("VARIABLE u\nI == INSTANCE N WITH x <- {value}"));
    assert_eq!(codes(&[&root("0"), inner]), ["instance::recursive_enabled"]);
    assert!(codes(&[&root("u"), inner]).is_empty());
}

#[test]
fn parameters_and_captured_locals_come_first() {
    let spec = load(
        "I(p) == INSTANCE Inner WITH k <- p, x <- u, y <- v
        A == <<I(1)!Uses, I(2)!Plain, I(3)!Uses!1>>
        B(q) == LET J(r) == INSTANCE Inner WITH k <- <<q, r>>, x <- u, y <- v IN J(4)!Uses",
    );
    assert_eq!(show_body(&spec, "I!Uses"), "(Tuple (I!Hidden p) Plain)");
    assert_eq!(show_body(&spec, "A"), "(Tuple (I!Uses 1) Plain (I!Hidden 3))");
    assert_eq!(show_body(&spec, "B"), "(J!Uses q 4)");
    for definition in &spec.definitions {
        let free = definition.body.iter().flat_map(walk::free_locals);
        assert!(free.into_iter().all(|local| definition.parameters.contains(&local)));
    }
}

#[test]
fn a_selector_follows_the_text_and_not_the_substitution() {
    let spec = load("I == INSTANCE Inner WITH k <- 0, x <- <<u>>, y <- v\nA == I!Called!1!(1)");
    assert_eq!(show_body(&spec, "A"), "(Enabled 1)");
    let root = module(
        "VARIABLE u\nI == INSTANCE Inner WITH k <- 0, x <- <<u>>, y <- u\nA == I!Step!1!1!1",
    );
    assert_eq!(codes(&[&root, INNER]), ["subexpression::absent"]);
}

#[test]
fn an_operator_is_substituted_by_applying_it() {
    let spec = load_units(
        "---- MODULE N ---- CONSTANT G(_)  Twice == G(G(1)) ====
        INSTANCE N WITH G <- LAMBDA z : <<z, z>>",
    );
    assert_eq!(show_body(&spec, "Twice"), "(Tuple (Tuple 1 1) (Tuple 1 1))");
}

#[test]
fn a_fact_carries_the_assumptions_before_it() {
    let spec = load("I == INSTANCE Inner WITH k <- 0, x <- u, y <- v");
    assert_eq!(premises(&spec, "I!Positive"), ["(NotEqual 0 0)"]);
    assert_eq!(premises(&spec, "I!Known"), ["(NotEqual 0 0)"]);
    assert_eq!(premises(&spec, "I!Later"), ["(NotEqual 0 0)", "(NotEqual 0 1)"]);
    assert!(matches!(fact(&spec, "I!Known").proof, Proof::Missing));
}

#[test]
fn premises_gather_through_instances_and_extensions() {
    let base = "---- MODULE Base ---- CONSTANT m  ASSUME m # 5 ====";
    let middle = "---- MODULE Middle ---- EXTENDS Base VARIABLES x, y
        J(q) == INSTANCE Inner WITH k <- <<m, q>> ====";
    let root = module("VARIABLES x, y\nI(p) == INSTANCE Middle WITH m <- p");
    let spec = load_text(&[&root, base, middle, INNER]);
    assert_eq!(premises(&spec, "I!J!Known"), ["(NotEqual p 5)", "(NotEqual (Tuple p q) 0)"]);
    let instance = fact(&spec, "I!J!Known").instance.as_ref().unwrap();
    let names: Vec<_> = instance.parameters.iter().map(|&id| &*spec[id].name).collect();
    assert_eq!(names, ["p", "q"]);
    assert_eq!(spec[instance.original].name.as_deref(), Some("Known"));
}

#[test]
fn a_constant_of_a_module_with_variables_stays_constant() {
    let with = |units: &str| {
        let instance = "I(p) == INSTANCE Inner WITH k <- p, x <- u, y <- v";
        codes(&[&module(&format!("VARIABLES u, v\n{instance}\n{units}")), INNER])
    };
    assert!(with("THEOREM I(1)!Uses BY I(1)!Known, I!Known").is_empty());
    assert_eq!(with("A == I(u)!Uses"), ["level::too_high"]);
    assert_eq!(with("THEOREM 1 BY I(u)!Known"), ["level::too_high"]);
}

#[test]
fn a_module_is_constant_only_if_it_never_primes_its_constants() {
    let with = |units| {
        let inner = format!("---- MODULE N ---- CONSTANT k {units} ====");
        codes(&[&module("VARIABLE u\nI == INSTANCE N WITH k <- u"), &inner])
    };
    assert!(with("THEOREM k = k").is_empty());
    assert_eq!(with("THEOREM k' = k"), ["level::too_high"]);
    assert_eq!(with("Same == k' = k"), ["level::too_high"]);
}

#[test]
fn an_instance_substitutes_in_a_part_that_an_inner_one_left_out() {
    let inner = "---- MODULE Inner ----\nCONSTANTS c, F(_)\nD == F(c)\n====";
    let middle =
        "---- MODULE Middle ----\nCONSTANT c\nI == INSTANCE Inner WITH F <- LAMBDA a : 0\n====";
    let plain = module("CONSTANT c\nJ == INSTANCE Middle WITH c <- 5\nPart == J!I!D!1");
    assert_eq!(show_body(&load_text(&[&plain, middle, inner]), "Part"), "5");
    let given = module("CONSTANT c\nJ(n) == INSTANCE Middle WITH c <- n\nPart == J(5)!I!D!1");
    assert_eq!(codes(&[&given, middle, inner]), ["subexpression::rewritten"]);
}

#[test]
fn a_subexpression_name_passes_no_variable_on_to_the_enabled_of_an_instance() {
    let inner = "---- MODULE Inner ----\nVARIABLE v\nEn(a) == ENABLED (a' = 1 /\\ v' = 0)\n====";
    let codes = |units: &str| {
        let head = "VARIABLE x\nI == INSTANCE Inner WITH v <- x\nD(p) == l :: I!En(p)";
        codes(&[&module(&format!("{head}\n{units}")), inner])
    };
    assert_eq!(codes("E == D(1)!l"), [""; 0]);
    for units in [
        "E == D(x)!l",
        "E(q) == LET a == q IN D(a)!l\nF == E(x)",
        "E == \\A p : I!En(p)\nF == E!(x)",
        "E(G(_)) == l :: G(x)\nF == E(LAMBDA a : I!En(a))!l",
        "E(G(_), q) == l :: LET z == q IN G(z)\nH(r) == E(I!En, r)!l\nF == H(x)",
        "E(G(_), q) == l :: G(q)\nH(r) == LET w == r IN E(I!En, w)!l\nF == H(x)",
        "f[n \\in {0, 1}] == IF n = 0 THEN x ELSE I!En(f[0])\nF == f!(1)",
    ] {
        assert_eq!(codes(units), ["instance::passed_to_enabled"], "{units}");
    }
}

#[test]
fn a_recursive_operator_passes_no_variable_on_to_the_enabled_of_an_instance() {
    let inner = "---- MODULE Inner ----\nVARIABLE v\nEn(a) == ENABLED (a' = 1 /\\ v' = 0)\n====";
    let codes = |units: String| {
        codes(&[&module(&format!("VARIABLE x\nI == INSTANCE Inner WITH v <- x\n{units}")), inner])
    };
    for units in [
        "RECURSIVE R(_)\nF == I!En(R(0))\nR(n) == VALUE",
        "RECURSIVE R(_)\nF == LET z == R(0) IN I!En(z)\nR(n) == VALUE",
        "RECURSIVE R(_)\nD(p) == l :: I!En(p)\nF == D(R(0))!l\nR(n) == VALUE",
        "F == LET RECURSIVE R(_) G == I!En(R(0)) R(n) == VALUE IN G",
        "H(r) == LET RECURSIVE R(_) G == I!En(R(0)) R(n) == r IN G\nF == H(VALUE)",
    ] {
        assert_eq!(codes(units.replace("VALUE", "1")), [""; 0], "{units}");
        let mut refusals = codes(units.replace("VALUE", "x"));
        refusals.dedup();
        assert_eq!(refusals, ["instance::passed_to_enabled"], "{units}");
    }
}

#[test]
fn a_recursive_operator_passes_its_parameter_to_an_instance_that_does_not_prime_it() {
    let root = module(r"VARIABLE v  I == INSTANCE Inner  RECURSIVE R(_)  R(n) == I!En(n) \/ R(n)");
    for (use_of_a, expected) in [("a", &[][..]), ("a'", &["recursive::primed"])] {
        let inner =
            format!(r"---- MODULE Inner ---- VARIABLE v  En(a) == ENABLED (v' = {use_of_a}) ====");
        assert_eq!(codes(&[&root, &inner]), expected, "{use_of_a}");
    }
}

#[test]
fn the_recursion_of_another_module_does_not_end_one_that_is_unfinished() {
    let inner = r"---- MODULE Inner ---- VARIABLE v  En(a) == ENABLED (a /\ v' = 0) ====";
    let other = "---- MODULE Other ---- RECURSIVE R  R == 0 ====";
    for (value, expected) in [("TRUE", &[][..]), ("x' = 1", &["instance::passed_to_enabled"])] {
        let root = module(&format!(
            "VARIABLE x  I == INSTANCE Inner WITH v <- x
            RECURSIVE Q  Early == I!En(Q)  K == INSTANCE Other  Q == {value}"
        ));
        assert_eq!(codes(&[&root, inner, other]), expected, "{value}");
    }
}

#[test]
fn no_variable_is_slipped_in_for_the_constant_of_an_instance() {
    let inner =
        "---- MODULE Inner ----\nCONSTANT c VARIABLE v\nEn == ENABLED (c' = 1 /\\ v' = 0)\n====";
    let codes = |units: String| {
        let head = "VARIABLE x\nJ(r) == INSTANCE Inner WITH v <- x, c <- r";
        codes(&[&module(&format!("{head}\n{units}")), inner])
    };
    for units in [
        "H(s) == LET w == s IN J(w)!En!:\nF == H(VALUE)",
        "K(G(_)) == G(VALUE)\nF == K(LAMBDA a : J(a)!En!:)",
        "RECURSIVE R(_)\nF == J(R(0))!En!:\nR(n) == VALUE",
        "RECURSIVE R(_)\nF == LET K == INSTANCE Inner WITH v <- x, c <- R(0) IN K!En\nR(n) == VALUE",
    ] {
        assert_eq!(codes(units.replace("VALUE", "1")), [""; 0], "{units}");
        assert_ne!(codes(units.replace("VALUE", "x")), [""; 0], "{units}");
    }
}

#[test]
fn an_operator_that_an_instance_applies_to_its_variable_under_enabled_takes_only_the_value() {
    let inner = r"---- MODULE Inner ---- VARIABLE v
        In(a) == ENABLED (v' = 0 /\ a)  Reads == v = 0  On(K(_)) == K(v)  To(K(_), a) == K(a)
        Out(F(_)) == ENABLED F(v)  Named(F(_)) == ENABLED F(Reads)  Deep(F(_)) == ENABLED On(F)
        Far(F(_)) == ENABLED To(F, v)  Let(F(_)) == LET w == v IN ENABLED F(w)
        Other(F(_)) == F(v) /\ ENABLED (v' = 0 /\ F(0))
        Own == ENABLED (Out(In) /\ On(In) /\ LET L(K(_)) == K(v) IN L(In)) ====";
    let codes = |units: String| {
        let head = "VARIABLE x  I == INSTANCE Inner WITH v <- <<x>>";
        codes(&[&module(&format!("{head}\n{units}")), inner])
    };
    for units in [
        "A == I!Out(LAMBDA e : USE)",
        "A == I!Named(LAMBDA e : USE)",
        "A == I!Deep(LAMBDA e : USE)",
        "A == I!Far(LAMBDA e : USE)",
        "A == I!Let(LAMBDA e : USE)",
        "A == I!Out(LAMBDA e : USE)!:",
        "W(G(_)) == I!Out(G)  Op(e) == USE  A == W(Op)",
        "W(G(_)) == I!Out(G)  Op(e) == USE  A == W(Op)!:",
        "A == LET W(G(_)) == I!Out(G) IN W(LAMBDA e : USE)",
        "K == INSTANCE Inner WITH v <- x  A == K!Out(LAMBDA e : x' = 0 /\\ USE)",
    ] {
        assert_eq!(codes(units.replace("USE", "e = 1")), [""; 0], "{units}");
        for used in ["e' = 1", "ENABLED e"] {
            let refusal = ["instance::modal_operator"];
            assert_eq!(codes(units.replace("USE", used)), refusal, "{used} in {units}");
        }
    }
    for units in [
        "RECURSIVE R(_)  A == I!Out(R)  R(e) == I!In(e)",
        "A == LET RECURSIVE R(_)  B == I!Out(R)  R(e) == I!In(e) IN B",
        "RECURSIVE W(_)  A == W(I!In)  W(G(_)) == I!Out(G)",
        "RECURSIVE W(_)  W(G(_)) == W(I!In) /\\ I!Out(G)",
        "RECURSIVE W(_)  B(G(_)) == W(G)  A == B(I!In)  W(G(_)) == I!Out(G)",
        "RECURSIVE W(_)  B(G(_)) == l :: W(G)  A == B(I!In)!l  W(G(_)) == I!Out(G)",
        "A == LET RECURSIVE W(_)  B(G(_)) == W(G)  C == B(I!In)  W(G(_)) == I!Out(G) IN C",
        "RECURSIVE W(_)  A == LET B(G(_)) == W(G) IN B(I!In)  W(G(_)) == I!Out(G)",
        "RECURSIVE R(_)  A == LET B(e) == R(e) IN I!Out(B)  R(e) == I!In(e)",
        "RECURSIVE W(_)  B(G(_)) == LET C(H(_)) == l :: W(H) IN C(G)!l  A == B(I!In)  W(G(_)) == I!Out(G)",
    ] {
        assert_eq!(codes(units.into()), ["instance::modal_operator"], "{units}");
    }
    assert_eq!(codes("A == I!Other(I!In) /\\ I!On(I!In) /\\ I!Own".into()), [""; 0]);
}

#[test]
fn an_operator_puts_no_action_of_a_renaming_instance_under_its_own_enabled() {
    let inner = "---- MODULE Inner ---- VARIABLE v  Out(F(_)) == ENABLED F(v' = 1) ====";
    let head = r"VARIABLE x  I == INSTANCE Inner WITH v <- x  Via(G(_)) == I!Out(G)
        Can(a) == ENABLED (a /\ x' = 0)  Also(a) == a /\ x = 0  Same(a) == a  A == ";
    for (claim, expected) in [
        ("I!Out(Can)", &["instance::modal_operator"][..]),
        ("Via(Can)", &["instance::passed_to_enabled"]),
        (r"I!Out(Also) /\ Via(Same)", &[]),
    ] {
        assert_eq!(codes(&[&module(&format!("{head}{claim}")), inner]), expected, "{claim}");
    }
}
