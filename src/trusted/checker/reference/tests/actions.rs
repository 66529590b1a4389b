use std::collections::BTreeSet;

use super::{model, on_workers, reachable, show, try_model};
use crate::reference::{Cause, Error, Machine, Value, readable_trace};

const DEFINITIONS: &str = "VARIABLES x, y
Init == x = 1 /\\ y = 2
pair == <<x, <<y>>>>
Set(v, e) == v' = e
Both(A, B) == A /\\ B
Keep(e) == UNCHANGED e
Up == x' = x + 1 /\\ y' = y";

/// The successors of `<<1, 2>>`.
fn successors(action: &str) -> Result<String, Cause> {
    let model = model(&format!("{DEFINITIONS}\nNext == {action}"), "INIT Init NEXT Next");
    let mut found = BTreeSet::new();
    let mut add = |next: &[Value]| {
        found.insert(show(next));
        Ok(())
    };
    Machine::new(&model)
        .successors(&[1, 2].map(Value::Integer), &mut add)
        .map_err(|error| error.cause())?;
    Ok(Vec::from_iter(found).join(" "))
}

#[test]
fn every_solution_is_found() {
    on_workers(|| {
        for (action, expected) in [
            ("x' \\in 1..2 /\\ y' \\in 2..x'", "<<2, 2>>"),
            ("x' \\in 1..3 /\\ x' = 2 /\\ UNCHANGED y", "<<2, 2>>"),
            ("x' \\subseteq {7} /\\ y' = 0", "<<{7}, 0>> <<{}, 0>>"),
            ("x' = 5 /\\ UNCHANGED pair", ""),
            (
                "\\E b \\in SUBSET (1..60) : (\\A e \\in b : e <= x) /\\ x' = b /\\ y' = 0",
                "<<{1}, 0>> <<{}, 0>>",
            ),
            (
                "\\E b \\in SUBSET (1..2) : (\\A e \\in b : 3 - e \\in b) /\\ x' = b /\\ y' = 0",
                "<<{1, 2}, 0>> <<{}, 0>>",
            ),
            ("Keep(pair) \\/ Both(Set(y, 0), Set(x, y' + 1))", "<<1, 0>> <<1, 2>>"),
            ("x' \\in 0..3 /\\ y' \\in 0..1 /\\ Keep(x + y)", "<<2, 1>> <<3, 0>>"),
            ("\\A i \\in 1..2 : IF i = 1 THEN x' = 3 \\/ x' = 4 ELSE y' = x'", "<<3, 3>> <<4, 4>>"),
            ("(x = 1 => x' = 0) /\\ (x = 2 => x' = 9) /\\ CASE x = 1 -> y' = 0", "<<0, 0>>"),
            ("[Up]_<<x, y>>", "<<1, 2>> <<2, 2>>"),
            ("<<x' \\in 1..2 /\\ y' = 0>>_x", "<<2, 0>>"),
            ("(Up \\/ UNCHANGED pair) \\cdot Up", "<<2, 2>> <<3, 2>>"),
            ("(x = 7 /\\ y \\in {x})'", "<<7, 7>>"),
            ("<<x, y>>' = <<y, x>>", "<<2, 1>>"),
            ("pair' \\in {<<3, <<4>>>>, <<5, <<6, 7>>>>, <<8>>}", "<<3, 4>>"),
            ("[a |-> x', b |-> x' + 1, c |-> y'] \\in [a : 1..2, b : {3}, c : {0}]", "<<2, 0>>"),
            ("x' = 4 /\\ <<x', y'>> \\in (3..4) \\X {0}", "<<4, 0>>"),
            ("x' /\\ ~y'", "<<TRUE, FALSE>>"),
            ("Both(x', ~x') /\\ y' = 0", ""),
        ] {
            assert_eq!(successors(action).as_deref(), Ok(expected), "{action}");
        }
    });
}

#[test]
fn initial_states_are_listed_without_building_their_set() {
    let body =
        "VARIABLE x\nOdd == {k \\in 1..2 ^ 40 : k % 2 = 1}\nInit == x \\in Odd\nNext == x' = x";
    on_workers(|| {
        let (model, mut seen) = (model(body, "INIT Init NEXT Next"), Vec::new());
        let stopped = Machine::new(&model).initial_states(&mut |state| {
            seen.push(show(state));
            if seen.len() < 2 { Ok(()) } else { Err(Error::new(Cause::Assertion, "enough")) }
        });
        assert_eq!(
            (stopped.unwrap_err().message(), seen.join(" ").as_str()),
            ("enough", "<<1>> <<3>>")
        );
    });
}

#[test]
fn a_kept_value_is_dropped_when_what_it_read_changes() {
    on_workers(|| {
        for (action, expected) in [
            ("LET d == x' * 2 IN x' \\in 1..2 /\\ y' = d", "<<1, 2>> <<2, 4>>"),
            ("LET d == x * 2 IN d = 2 /\\ x' = 5 /\\ y' = d' + d", "<<5, 12>>"),
            (
                "LET d == x' IN x' = 5 /\\ d = 5 /\\ ENABLED (x' = 6 /\\ d = 6) /\\ y' = d",
                "<<5, 5>>",
            ),
            ("LET d == x' IN (Up /\\ d = 2) \\cdot (Up /\\ d = 3)", "<<3, 2>>"),
            (
                "LET f[i \\in 0..1] == IF i = 0 THEN x ELSE f[0] IN x' \\in {f[1], 4} /\\ y' = f[1]'",
                "<<1, 1>> <<4, 4>>",
            ),
        ] {
            assert_eq!(successors(action).as_deref(), Ok(expected), "{action}");
        }
    });
}

#[test]
fn enabled_has_next_values_of_its_own() {
    on_workers(|| {
        for (formula, is_true) in [
            ("ENABLED (x' = 1)", true),
            ("ENABLED (x' /\\ (~y)')", true),
            ("ENABLED (<<x, x>>' = <<1, 2>>)", false),
            ("ENABLED (x' \\in {})", false),
            ("ENABLED <<x' = x>>_x", false),
            ("ENABLED <<x' = x>>_pair", true),
            ("(ENABLED (x = 0 /\\ Up))'", true),
        ] {
            let found = successors(&format!("x' = 0 /\\ y' = 0 /\\ {formula}")).unwrap();
            assert_eq!(found == "<<0, 0>>", is_true, "{formula}");
        }
    });
}

#[test]
fn an_instance_does_not_substitute_under_enabled() {
    let inner = "---- MODULE Inner ----\nVARIABLES a, b\nCan == ENABLED (a' = 1 /\\ b' = 2 /\\ a = 0)\n====";
    let body = "VARIABLE x\nI == INSTANCE Inner WITH a <- x, b <- x\nInit == x = 0\nNext == I!Can /\\ x' = 5";
    on_workers(|| {
        let model = try_model(body, "INIT Init NEXT Next", &[inner]).unwrap();
        assert_eq!(reachable(&model).unwrap().len(), 2);
    });
}

#[test]
fn a_replacement_may_use_an_argument_that_was_ignored() {
    let body = "VARIABLE x\nIgnore(e) == TRUE\nUse(e) == e\nThrough(e) == Ignore(e)
Start == Through(x = 0)\nInit == Start\nNext == LET up == Through(x' = (x + 1) % 3) IN up";
    on_workers(|| {
        let model = model(body, "INIT Init NEXT Next CONSTANT Ignore <- Use");
        assert_eq!(reachable(&model).unwrap().len(), 3);
    });
}

#[test]
fn what_cannot_be_enumerated_is_an_error() {
    on_workers(|| {
        for action in [
            "x' = 1",
            "<<x' + 1, y'>> = <<1, 1>>",
            "x' > 0 /\\ UNCHANGED pair",
            "x' = y' /\\ y' = 1",
            "~(x' = 1) /\\ Up",
        ] {
            assert_eq!(successors(action), Err(Cause::Unassigned), "{action}");
        }
        assert_eq!(successors("x' \\in Nat /\\ y' = 0"), Err(Cause::Infinite));
    });
}

#[test]
fn a_trace_names_its_actions_and_applies_the_alias() {
    let body = "VARIABLE x\nInit == x = 0\nAdd(n) == x' = x + n\nReset == x' = \"zero\"
Next == Reset \\/ \\E n \\in 1..2 : Add(n)\nShown == [gain |-> x' - x]";
    on_workers(|| {
        let model = model(body, "INIT Init NEXT Next ALIAS Shown");
        let states = [0, 2, 2, 3].map(|x| vec![Value::Integer(x)]);
        let trace = readable_trace(&Machine::new(&model), &states, None);
        let lines = trace
            .states
            .iter()
            .map(|state| (state.action.as_deref(), state.variables[0].1.to_string()));
        let expected =
            [(None, "2"), (Some("Add(2)"), "0"), (Some("stuttering"), "1"), (Some("Add(1)"), "0")];
        assert_eq!(lines.collect::<Vec<_>>(), expected.map(|(action, x)| (action, x.to_owned())));
    });
}
