//! The oracle on formulas whose truth is worked out by hand.

use super::{Files, Model, Setting};

fn module(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====")
}

fn refuted(units: &str, claim: &str) -> bool {
    let texts = [module("M", &format!("{units}\nTHEOREM Claim == {claim}"))];
    let files = Files::parse(&texts);
    assert!(files.0[0].errors.is_empty(), "{claim} does not parse");
    files.oracle().refutes_theorem("M", "Claim", &[])
}

/// Each formula stands, and its negation is refuted.
fn assert_valid(units: &str, formulas: &[&str]) {
    for formula in formulas {
        assert!(!refuted(units, formula), "{formula} is refuted");
        assert!(refuted(units, &format!("~({formula})")), "~({formula}) stands");
    }
}

#[test]
fn constant_operators_have_their_meaning() {
    let formulas = [
        r"{z + 1 : z \in {0, 1}} = {2, 1}",
        r"{z \in {0, 1, 2} \ {0} : z < 2} = {1}",
        r"[[a |-> <<1, 2>>] EXCEPT !.a[2] = @ + 1, !.a[1] = 0].a = <<0, 3>>",
        r"[a \in {0}, b \in {1} |-> b][0, 1] = 1",
        r"\E <<a, b>> \in {<<0>>, <<1, 2>>} : a < b",
        r"\A <<a, b>> \in {<<0>>} : FALSE",
        r"{7 : <<a, b>> \in {<<0>>}} = {7}",
        r"(CHOOSE z \in {0, 1} : TRUE) = (CHOOSE z \in {0, 1, 2} : z < 2)",
        r"Cardinality(SUBSET {0, 1}) = 4",
        r"(CASE FALSE -> 0 [] TRUE -> 1 [] OTHER -> 2) = 1",
        r"\A z : z = 0 \/ z # 0",
    ];
    assert_valid("", &formulas);
}

#[test]
fn numbers_and_sequences_have_their_meaning() {
    let formulas = [
        r"1 / 2 + 1 / 3 = 5 / 6 /\ 4 / (-2) = -2 /\ 1 / 2 \notin Int /\ 1 / 2 <= 1",
        r"(-3) \div 2 = -2 /\ (-3) % 2 = 1 /\ (-2) ^ 3 = 2 * (1 - 5)",
        r#"Len("ab" \o <<1>>) = 3 /\ "a" \o "b" = "ab" /\ "a"[1] # "b"[1]"#,
        "SelectSeq(Append(<<2, 1>>, 2), LAMBDA z : z = 2) = <<2, 2>>",
    ];
    assert_valid("", &formulas);
    assert!(refuted("", r"\A z \in Real : 0 < z => 1 <= z"));
    assert!(!refuted("", r"\A z \in Int : 0 < z => 1 <= z"));
    assert!(!refuted("", r"\E z \in Nat : z = 100") && !refuted("", "1 / 0 = 0"));
}

#[test]
fn a_recursive_operator_is_known_where_its_calls_end() {
    let units = "RECURSIVE F(_), Even(_), Odd(_) F(n) == IF n = 0 THEN 1 ELSE F(n)
        Even(n) == IF n = 0 THEN TRUE ELSE Odd(n - 1)  Odd(n) == IF n = 0 THEN FALSE ELSE Even(n - 1)";
    assert_valid(units, &["F(0) = 1", r"Even(2) /\ ~Even(3)"]);
    assert!(!refuted(units, "F(1) = 1") && !refuted(units, "F(1) # 1"));
}

#[test]
fn a_recursive_function_is_a_bound_name_in_its_body() {
    let units = r"VARIABLE x
        down[n \in {0, 1, 2}] == IF n = 2 THEN 0 ELSE down[n + 1] + 1
        f[n \in {0, 1}] == IF n = 0 THEN x ELSE f[0]'
        loop[n \in {0}] == loop[n]";
    assert_valid(units, &["down[0] = 2"]);
    assert!(refuted(units, "f[1] = x'") && !refuted(units, "f[1] = x"));
    assert!(!refuted(units, "loop[0] = 0") && !refuted(units, "loop[0] # 0"));
}

#[test]
fn what_is_left_open_is_no_theorem_either_way() {
    for open in
        ["<<1>>[2] = 0", r"(CHOOSE z \in {} : TRUE) = 0", r"(CHOOSE z \in {0, 1} : TRUE) = 0"]
    {
        assert!(refuted("", open) && refuted("", &format!("~({open})")), "{open}");
    }
    assert_valid("", &["<<1>>[2] = <<1>>[2]"]);
}

#[test]
fn the_small_universe_refutes_no_truth() {
    let truths = [
        r"\E z : z \notin {0, 1, 2}",
        r"\E z : z = <<7>>",
        r"ENABLED (x' = 7)",
        r"ENABLED (x' \notin {0, 1, 2} /\ y' \notin {0, 1, 2, x'})",
        r"~\A a, b : a \in {0, 1, 2} \/ b \in {0, 1, 2} \/ a = b",
        r"ASSUME ASSUME NEW STATE s PROVE s # 7 PROVE FALSE",
        r"ASSUME ASSUME NEW VARIABLE v PROVE ENABLED (v' = 0 /\ x' = 1) PROVE FALSE",
    ];
    for truth in truths {
        assert!(!refuted("VARIABLE x, y", truth), "{truth}");
    }
}

#[test]
fn actions_and_temporal_formulas_have_their_meaning() {
    let formulas = [
        r"ENABLED (x' = 1 /\ (ENABLED (x = 1 /\ x' = 2))')",
        r"~ENABLED (x' = 1 /\ x' = 2)",
        r"((x' = 1) \cdot (x' = x + 1)) <=> x' = 2",
        r"[](x = 0) => [][FALSE]_x",
        r"WF_x(x = 0 /\ x' = 1) => []<>(x # 0)",
    ];
    assert_valid("VARIABLE x", &formulas);
    for falsehood in ["x' = x", "x = 0 => [](x = 0)", "[]<>(x = 0) => <>[](x = 0)"] {
        assert!(refuted("VARIABLE x", falsehood), "{falsehood}");
    }
}

#[test]
fn an_instance_renames_what_is_bound_before_it_substitutes() {
    let inner = r"VARIABLE u
        Can(a) == ENABLED (a /\ u' = 1)
        Cannot == Can(u' = 2)
        Then == (u' = 2) \cdot (ENABLED (u = 2))
        Apply(G(_)) == [<<u>> EXCEPT ![1] = G(@)][1]
        Given(G(_)) == ENABLED G(u)
        Free == Apply(LAMBDA e : ENABLED (e' = 2))";
    let units =
        format!("{}\nVARIABLE x\nI(e) == INSTANCE Inner WITH u <- e", module("Inner", inner));
    assert_valid(&units, &["I(x)!Can(x' = 2)", "~I(x)!Cannot", "I(0)!Then", "I(0)!Free"]);
    let doubtful = "I(0)!Given(LAMBDA e : e' = 1)";
    assert!(!refuted(&units, doubtful) && !refuted(&units, &format!("~{doubtful}")));
}

#[test]
fn subexpression_names_select_the_text() {
    let units = r"D(a) == (a = 1) /\ \E z \in {2} : (here(z) :: z + a) = 0
        L == LET Two == 2 IN Two + 1
        THEOREM T == ASSUME NEW c PROVE c = 1";
    let formulas = ["D(1)!1", "D(1)!2!1 = {2}", "D(0)!2!(0)", "D(1)!here(4) = 5", "L!Two = L!1!1"];
    assert_valid(units, &formulas);

    let texts = [module("M", &format!("{units}\nTHEOREM In == T!2!2 = 1\nTHEOREM Out == T!2"))];
    let files = Files::parse(&texts);
    assert!(files.oracle().is_meaningless("M", "Out") && !files.oracle().is_meaningless("M", "In"));
}

#[test]
fn a_new_name_ranges_over_its_level() {
    for falsehood in [
        "ASSUME NEW F(_) PROVE F(0) = F(1)",
        "ASSUME NEW STATE s PROVE s' = s",
        "ASSUME NEW STATE s PROVE ENABLED (s' = 1)",
        "ASSUME NEW ACTION a PROVE ENABLED a => a",
        "ASSUME NEW TEMPORAL t PROVE t => []t",
        "ASSUME ASSUME NEW VARIABLE v PROVE ENABLED (v' = 1) PROVE FALSE",
    ] {
        assert!(refuted("", falsehood), "{falsehood}");
    }
    assert!(!refuted("", "ASSUME NEW c PROVE c' = c"));
    assert!(!refuted("", "ASSUME NEW VARIABLE v PROVE ENABLED (v' = 1)"));
}

#[test]
fn only_assumptions_in_scope_and_axioms_excuse_a_theorem() {
    let other = "CONSTANT c\nASSUME No == FALSE\nAXIOM Never == FALSE\nTHEOREM Open == TRUE";
    let texts = [module("Other", other), module("M", "THEOREM Claim == FALSE")];
    let files = Files::parse(&texts);
    let refuted_given = |fact: &str| files.oracle().refutes_theorem("M", "Claim", &[fact.into()]);
    assert!(refuted_given("Other!No"));
    assert!(!refuted_given("Other!Never") && !refuted_given("Other!Open"));
    assert!(!refuted("CONSTANT c\nASSUME c = 1", "c = 1"));
}

#[test]
fn an_override_reaches_each_use() {
    let body = r"CONSTANT c
        VARIABLE x
        Spec == x = 0 /\ [][x' = c]_x
        Top == 2
        One == 1
        Both == TRUE /\ x < Top
        Part == Both!2";
    let texts = [module("M", body)];
    let files = Files::parse(&texts);
    let refuted_with = |settings: &[(&str, &str)]| {
        let setting = |&(name, value): &(&str, &str)| Setting {
            name: name.into(),
            module: None,
            value: value.into(),
        };
        let settings = settings.iter().map(setting).collect();
        files.oracle().refutes_model(&Model {
            settings,
            checked: "Part".into(),
            is_invariant: true,
        })
    };
    assert!(!refuted_with(&[("c", "1")]) && refuted_with(&[("c", "Top")]));
    assert!(refuted_with(&[("c", "1"), ("Top", "One")]));
}

#[test]
fn an_override_stays_out_of_an_instance_of_a_module_with_variables() {
    let inner = "VARIABLE x\nTop == 2\nSpec == x = Top /\\ [][FALSE]_x";
    let root = "VARIABLE x\nINSTANCE Inner\nOne == 1\nAgree == x = Top";
    let texts = [module("Inner", inner), module("M", root)];
    let files = Files::parse(&texts);
    let settings = vec![Setting { name: "Top".into(), module: None, value: "One".into() }];
    let model = Model { settings, checked: "Agree".into(), is_invariant: true };
    assert!(files.oracle().refutes_model(&model));
    assert!(!files.oracle().refutes_model(&Model { settings: Vec::new(), ..model.clone() }));
}
