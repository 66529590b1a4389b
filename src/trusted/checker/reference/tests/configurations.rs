use super::{last_assumption, model, on_workers, reachable, try_model};
use crate::reference::{Machine, Value};
use language::model::Formula;

#[test]
fn constants_take_values_tables_and_replacements() {
    let body = "CONSTANTS S, F(_), G(_), _ ++ _
Big == 1000
None == CHOOSE v : v \\notin S
Few == 0..2
Next(k) == k + 1
Join(a, b) == <<a, b>>
ASSUME ToString(<<S, F(1), F(2), G(1), 1 ++ 2, Big, None, {k \\in Nat : TRUE}>>)";
    let config = "\u{feff}(* a (* nested *) comment *) CONSTANTS \\* another\r
S = {b, a, {-1, 2}} F(1) = \"one\" F(2) = TRUE G <- Next ++ <- Join\r
CONSTANT Big = 7 None = None Nat <- Few";
    on_workers(|| {
        let Value::String(word) = last_assumption(&model(body, config)).unwrap() else { panic!() };
        assert_eq!(
            &*word.text,
            "<<{b, a, {-1, 2}}, \"one\", TRUE, 2, <<1, 2>>, 7, None, {0, 1, 2}>>"
        );
    });
}

#[test]
fn an_override_reaches_the_instances_of_a_module() {
    let inner =
        "---- MODULE Inner ----\nCONSTANT c\nPick == CHOOSE v : v # c\nUse == <<Pick, c>>\n====";
    let body = "I(k) == INSTANCE Inner WITH c <- k\nTwo == 2\nASSUME I(1)!Use";
    on_workers(|| {
        for (config, expected) in
            [("Pick <- [Inner] Two", "<<2, 1>>"), ("Pick = [Inner] p", "<<p, 1>>")]
        {
            let model = try_model(body, &format!("CONSTANT {config}"), &[inner]).unwrap();
            assert_eq!(last_assumption(&model).unwrap().to_string(), expected);
        }
    });
}

#[test]
fn a_replacement_may_use_what_it_replaces_through_an_instance() {
    let body = "Plain == INSTANCE Sequences\nLonger(s) == Plain!Len(s) + 1\nASSUME Len(<<>>)";
    on_workers(|| {
        assert_eq!(
            last_assumption(&model(body, "CONSTANT Len <- Longer")).unwrap(),
            Value::Integer(1)
        )
    });
}

#[test]
fn an_override_may_raise_a_level() {
    let body = "CONSTANTS Step, Now\nVARIABLE x\nCurrent == x\nAdvance == x' = (Now + 1) % 4
Init == x = 0\nNext == LET go == Step IN go";
    let config = "CONSTANTS Step <- Advance Now <- Current INIT Init NEXT Next";
    on_workers(|| assert_eq!(reachable(&model(body, config)).unwrap().len(), 4));
}

#[test]
fn a_property_is_split_by_how_it_is_checked() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x' = 1
Box(F) == []F
Each(k) == LET Low == [](x < k) IN Low /\\ [][x' # k]_x /\\ <>(x = k)
P == x = 0 /\\ Box(x < 5) /\\ \\A k \\in {2, 3} : Each(k)";
    on_workers(|| {
        let model = model(body, "INIT Init NEXT Next PROPERTY P");
        let (machine, two) = (Machine::new(&model), [Value::Integer(2)]);
        let truths = |formulas: &[Formula]| {
            let truth = |formula: &Formula| {
                machine.evaluate(&formula.expr, &two, &two).unwrap().to_string()
            };
            formulas.iter().map(truth).collect::<Vec<_>>()
        };
        assert_eq!(truths(&model.initial_properties), ["FALSE"]);
        assert_eq!(truths(&model.invariants), ["TRUE", "FALSE"]);
        assert_eq!(truths(&model.step_properties), ["TRUE"]);
        assert_eq!(model.liveness_properties.len(), 1);
    });
}

const MODULE: &str = "CONSTANT N\nVARIABLES x, y\nInit == x = 0 /\\ y = 0\nNext == x' = 1 /\\ y' = y
Spec == Init /\\ [][Next]_x\nTwice == Spec /\\ [][Next]_y\nLive == <>(x = 1)\nF(a) == a\nOne == 1\nNone == {}";

#[test]
fn a_wrong_configuration_is_refused_with_its_cause() {
    on_workers(|| {
        for (config, code) in [
            ("INIT Init NEXT Next", "unset_constant"),
            ("CONSTANT N = ", "syntax"),
            ("CONSTANT N = 1..", "syntax"),
            ("CONSTANT N = 1 (* open", "syntax"),
            (&format!("CONSTANT N = {}", "{".repeat(100_000)), "syntax"),
            ("CONSTANT N <- Missing", "unknown_name"),
            ("CONSTANT N <- [Elsewhere] One", "unknown_name"),
            ("CONSTANT N <- F", "arity"),
            ("CONSTANT N <- One One <- None", "chain"),
            ("CONSTANT N = 1 x = 1", "not_constant"),
            ("CONSTANT N = 1 INIT Init", "behavior"),
            ("CONSTANT N = 1 INIT Init NEXT Next SPECIFICATION Spec", "behavior"),
            ("CONSTANT N = 1 INIT Init INIT Init NEXT Next", "repeated"),
            ("CONSTANT N = 1 F({1, 2}) = 1 F({2, 1}) = 2", "repeated"),
            ("CONSTANT N = 1 SPECIFICATION Twice", "specification"),
            ("CONSTANT N = 1 SPECIFICATION Init", "specification"),
            ("CONSTANT N = 1 SPECIFICATION Spec INVARIANT Next", "level"),
            ("CONSTANT N = 1 SPECIFICATION Spec PROPERTY Next", "level"),
            ("CONSTANT N = 1 SPECIFICATION Spec INVARIANT F", "arity"),
        ] {
            let report = try_model(MODULE, config, &[]).expect_err(config);
            assert_eq!(report.diagnostics[0].code, format!("tlacert::config::{code}"), "{config}");
        }
    });
}

#[test]
fn doubtful_models_are_warned_of() {
    on_workers(|| {
        let model = model(
            MODULE,
            "CONSTANT N = 1 K = 2 SPECIFICATION Spec PROPERTY Live CONSTRAINT Init VIEW x",
        );
        let codes: Vec<_> = model
            .warnings
            .iter()
            .map(|warning| warning.code.rsplit("::").next().unwrap())
            .collect();
        assert_eq!(codes, ["unknown_name", "subscript", "vacuous_liveness", "view_liveness"]);
    });
}
