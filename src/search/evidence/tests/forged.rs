//! Evidence written by hand, with valid hashes. Each forgery stands beside its honest twin.

use crate::certify;
use checker::Verdict;
use checker::reference::Value;
use fixtures::{load_text, on_workers};
use format::model::{
    Finding, Group, ModelEvidence, Ranks, Rows, Shape, StateSet, Trace, Violation,
};
use format::{Certificate, Shard};
use language::model::Model;
use language::source::Source;

/// Counts from 0 or 1 up to 3, and may jump from 1 to 9.
fn model(body: &str, config: &str) -> Model {
    let imports = "EXTENDS Integers, Sequences, FiniteSets, Bags, TLC";
    let root = format!("---- MODULE M ----\n{imports}\n{body}\n====");
    Model::new(load_text(&[&root]), Source::new("M.cfg", None, config)).unwrap()
}

const COUNTER: &str = "VARIABLE x
Init == x \\in 0..1
Up == x < 3 /\\ x' = x + 1
Next == Up \\/ (x = 1 /\\ x' = 9)
Spec == Init /\\ [][Next]_x /\\ WF_x(Next)
Lazy == Init /\\ [][Next]_x
Small == x < 5
NotThree == x # 3
NotSeven == x # 7
NoJump == x' # 9
Steady == [][x' = x + 1]_x
Ends == <>(x > 2)
Zero == x = 0";

fn rows(cells: &[impl AsRef<[u32]> + Sync]) -> Rows {
    let width = cells.first().map_or(1, |row| row.as_ref().len());
    crate::rows::encode(width, cells.len(), |index, row| row.copy_from_slice(cells[index].as_ref()))
}

fn state_set(states: &[Value]) -> ModelEvidence {
    let (values, numbers) = crate::values::table(states);
    let rows = rows(&states.iter().map(|state| [numbers[state]]).collect::<Vec<_>>());
    let states = Some(StateSet { columns: vec![0], rows, depths: None, ranks: Vec::new() });
    ModelEvidence { values, states, traces: Vec::new() }
}

fn integers(states: &[i64]) -> ModelEvidence {
    state_set(&states.iter().copied().map(Value::Integer).collect::<Vec<_>>())
}

/// With the measures of the only case.
fn ranked(states: &[i64], levels: u32, measures: &[&[u32]]) -> ModelEvidence {
    let mut evidence = integers(states);
    evidence.states.as_mut().unwrap().ranks.push(Ranks { levels, rows: rows(measures) });
    evidence
}

fn holds(model: &Model, evidence: ModelEvidence) -> Certificate {
    certify(model, Finding::Holds, evidence)
}

fn broken(
    model: &Model,
    violation: Violation,
    states: &[i64],
    back_to: Option<u32>,
) -> Certificate {
    let states = states.iter().map(|&x| vec![Value::Integer(x)]).collect();
    certify(
        model,
        Finding::Violated(vec![violation]),
        crate::values::of_traces(&[(states, back_to)]),
    )
}

#[track_caller]
fn gives(verdict: Verdict, certificate: Certificate) {
    let report = host::certificates::recheck(&certificate);
    assert_eq!(report.verdict, verdict, "{:?}", report.diagnostics);
}

#[track_caller]
fn rejected(why: &str, certificate: Certificate) {
    let report = host::certificates::recheck(&certificate);
    assert_eq!(report.verdict.status(), 3, "{why}");
    assert!(report.diagnostics[0].message.contains(why), "{}", report.diagnostics[0].message);
}

fn counter(config: &str) -> Model {
    model(COUNTER, &format!("SPECIFICATION Spec CHECK_DEADLOCK FALSE {config}"))
}

const POSSIBILITIES: &str = "
Three == x = 3
Nine == x = 9
Seven == x = 7
Jump == x' = 9
Stay == x' = x";

fn possible(config: &str) -> Model {
    let config = format!("SPECIFICATION Spec CHECK_DEADLOCK FALSE _POSSIBLE {config}");
    model(&[COUNTER, POSSIBILITIES].concat(), &config)
}

/// The states of `COUNTER` but for `omitted`, and these traces.
fn with_traces(omitted: Option<i64>, traces: &[&[i64]]) -> ModelEvidence {
    let all = [0, 1, 2, 3, 9, 7].map(Value::Integer);
    let (values, numbers) = crate::values::table(&all);
    let row = |&x: &i64| vec![numbers[&Value::Integer(x)]];
    let kept = [0, 1, 2, 3, 9].iter().filter(|&&x| Some(x) != omitted);
    let rows = rows(&Vec::from_iter(kept.map(row)));
    let states = Some(StateSet { columns: vec![0], rows, depths: None, ranks: Vec::new() });
    let trace = |xs: &&[i64]| Trace { states: xs.iter().map(row).collect(), back_to: None };
    ModelEvidence { values, states, traces: traces.iter().map(trace).collect() }
}

#[test]
fn each_possibility_needs_a_witness() {
    on_workers(|| {
        let claim = |config, traces: &[&[i64]]| holds(&possible(config), with_traces(None, traces));
        gives(Verdict::Ok, claim("Three Jump", &[&[1, 2, 3], &[0, 1, 9]]));
        rejected("one trace for each", claim("Three Jump", &[&[1, 2, 3]]));
        rejected("no witness of `Three`", claim("Three Jump", &[&[0, 1, 9], &[1, 2, 3]]));
        rejected("is not initial", claim("Seven", &[&[7]]));
        rejected("does not follow", claim("Seven", &[&[1, 7]]));
        rejected("no behavior", claim("Three", &[&[]]));
        rejected("no witness of `Jump`", claim("Jump", &[&[1]]));
        rejected("no witness of `Jump`", claim("Jump", &[&[1, 9, 9]]));
        rejected("no witness of `Stay`", claim("Stay", &[&[0, 0]]));
        rejected("outside the constraints", claim("Nine CONSTRAINT Small", &[&[1, 9]]));
        rejected("outside the constraints", claim("Jump ACTION_CONSTRAINT NoJump", &[&[1, 9]]));

        let mut looping = with_traces(None, &[&[1, 2, 3]]);
        looping.traces[0].back_to = Some(2);
        rejected("no lasso", holds(&possible("Three"), looping));
        let first = claim("Three", &[&[1, 2, 3]]);
        rejected("first format", Certificate { version: language::Version::First, ..first });
    });
}

#[test]
fn an_impossibility_needs_every_state() {
    on_workers(|| {
        use Violation::{Invariant, Possible};
        let claim = |config, violations: &[Violation], omitted| {
            let evidence = with_traces(omitted, &vec![&[][..]; violations.len()]);
            certify(&possible(config), Finding::Violated(violations.to_vec()), evidence)
        };
        gives(Verdict::Assumption, claim("Seven Three Stay", &[Possible(0), Possible(2)], None));
        gives(Verdict::Assumption, claim("Jump CONSTRAINT Small", &[Possible(0)], Some(9)));
        rejected("`Three` has a witness", claim("Seven Three", &[Possible(0), Possible(1)], None));
        rejected("`Jump` has a witness", claim("Jump", &[Possible(0)], None));
        rejected("is missing", claim("Nine", &[Possible(0)], Some(9)));
        rejected("other than", claim("Seven", &[Possible(1)], None));
        let both = [Possible(0), Invariant(0)];
        rejected("other than", claim("Seven INVARIANT NotSeven", &both, None));
        rejected("no behavior", broken(&possible("Three"), Possible(0), &[], None));
        rejected("does not fit", broken(&possible("Three"), Possible(0), &[0], None));
    });
}

#[test]
fn a_state_set_must_be_closed_and_pass() {
    on_workers(|| {
        let model = counter("INVARIANT NotSeven");
        gives(Verdict::Ok, holds(&model, integers(&[0, 1, 2, 3, 9])));
        gives(Verdict::Ok, holds(&model, integers(&[0, 1, 2, 3, 8, 9])));
        rejected("initial state <<0>> is missing", holds(&model, integers(&[1, 2, 3, 9])));
        rejected("<<9>>, a successor of <<1>>, is missing", holds(&model, integers(&[0, 1, 2, 3])));
        rejected("`NotSeven` is false in <<7>>", holds(&model, integers(&[0, 1, 2, 3, 7, 9])));
        rejected("listed twice", holds(&model, integers(&[0, 1, 2, 3, 9, 9])));
        rejected("not of the kind", holds(&model, ModelEvidence::default()));

        let all = || integers(&[0, 1, 2, 3, 9]);
        rejected("`NotThree` is false", holds(&counter("INVARIANT NotThree"), all()));
        rejected("on the step to <<9>>", holds(&counter("PROPERTY Steady"), all()));
        rejected("`Zero` is false in <<1>>", holds(&counter("PROPERTY Zero"), all()));
        rejected("has no successor", holds(&self::model(COUNTER, "SPECIFICATION Spec"), all()));
    });
}

#[test]
fn a_state_outside_the_constraints_is_checked_but_not_stored() {
    on_workers(|| {
        for constraint in ["CONSTRAINT Small", "ACTION_CONSTRAINT NoJump"] {
            gives(Verdict::Ok, holds(&counter(constraint), integers(&[0, 1, 2, 3])));
            let model = counter(&format!("{constraint} INVARIANT Small"));
            rejected("`Small` is false in <<9>>", holds(&model, integers(&[0, 1, 2, 3])));
        }
    });
}

#[test]
fn assumptions_and_postconditions_are_evaluated() {
    on_workers(|| {
        let body = "CONSTANT N\nASSUME N > 1\nEven == N % 2 = 0\nDeep == TLCGet(\"diameter\") >= 0";
        let with = |config: &str| model(body, &format!("CONSTANT {config}"));
        let none = ModelEvidence::default;
        gives(Verdict::Ok, holds(&with("N = 2 POSTCONDITION Even"), none()));
        gives(Verdict::Incomplete, holds(&with("N = 2 POSTCONDITION Deep"), none()));
        gives(Verdict::Assumption, broken(&with("N = 1"), Violation::Assumption(0), &[], None));
        rejected("an assumption is false", holds(&with("N = 1"), none()));
        rejected("a postcondition is false", holds(&with("N = 3 POSTCONDITION Even"), none()));
        rejected("not broken", broken(&with("N = 2"), Violation::Assumption(0), &[], None));
    });
}

#[test]
fn what_is_not_repeatable_certifies_nothing() {
    on_workers(|| {
        let model = model(
            "VARIABLE x\nInit == x = 0\nNext == x' = RandomElement({0, 1})",
            "INIT Init NEXT Next",
        );
        rejected("not repeatable", holds(&model, integers(&[0, 1])));
    });
}

#[test]
fn the_claim_must_state_its_premises() {
    on_workers(|| {
        let mut model = counter("CONSTRAINT Small");
        model.premises.remove(0);
        rejected("does not state", holds(&model, integers(&[0, 1, 2, 3])));
    });
}

#[test]
fn a_trace_must_be_a_behavior_that_breaks_the_property() {
    on_workers(|| {
        let model = counter("INVARIANT NotThree PROPERTY Steady");
        let invariant = |model, states| broken(model, Violation::Invariant(0), states, None);
        gives(Verdict::Safety, invariant(&model, &[1, 2, 2, 3]));
        rejected("state 2 of the trace does not follow", invariant(&model, &[1, 3]));
        rejected("state 1 of the trace is not initial", invariant(&model, &[2, 3]));
        rejected("not broken", invariant(&model, &[1, 2]));
        rejected("no behavior", invariant(&model, &[]));
        rejected("no such property", broken(&model, Violation::Invariant(1), &[1, 2, 3], None));
        let confined = counter("INVARIANT NotThree CONSTRAINT Zero");
        rejected("outside the constraints", invariant(&confined, &[1, 2, 3]));

        gives(Verdict::Property, broken(&model, Violation::StepProperty(0), &[1, 9], None));
        rejected("not broken", broken(&model, Violation::StepProperty(0), &[1, 2], None));

        let deadlock = |config, states| {
            broken(&self::model(COUNTER, config), Violation::Deadlock, states, None)
        };
        gives(Verdict::Deadlock, deadlock("SPECIFICATION Spec", &[1, 9]));
        rejected("has a successor", deadlock("SPECIFICATION Spec", &[1, 2]));
        rejected(
            "outside the constraints",
            deadlock("SPECIFICATION Spec CONSTRAINT Small", &[1, 9]),
        );
        rejected("does not fit", deadlock("SPECIFICATION Spec CHECK_DEADLOCK FALSE", &[1, 9]));
    });
}

#[test]
fn a_lasso_must_close_be_fair_and_break_the_property() {
    on_workers(|| {
        let (fair, lazy) =
            (counter("PROPERTY Ends"), model(COUNTER, "SPECIFICATION Lazy PROPERTY Ends"));
        let lasso =
            |model, states, back_to| broken(model, Violation::LivenessProperty(0), states, back_to);
        gives(Verdict::Property, lasso(&lazy, &[1, 2], Some(1)));
        rejected("not fair", lasso(&fair, &[1, 2], Some(1)));
        rejected("does not break", lasso(&lazy, &[1, 2, 3], Some(2)));
        rejected("does not follow", lasso(&lazy, &[1, 2], Some(0)));
        rejected("does not close", lasso(&lazy, &[1, 2], Some(2)));
        rejected("lasso", lasso(&lazy, &[1, 2], None));
    });
}

#[test]
fn ranks_must_fall_along_every_fair_step() {
    on_workers(|| {
        let model = counter("PROPERTY Ends");
        let with = |model, [a, b, c, d, e]: [u32; 5]| {
            holds(
                model,
                ranked(&[0, 1, 2, 3, 9], 1, &[&[a, 0], &[b, 0], &[c, 0], &[d, 0], &[e, 0]]),
            )
        };
        gives(Verdict::Ok, with(&model, [4, 3, 2, 1, 1]));
        rejected("fail from <<1>> to <<2>>", with(&model, [4, 2, 3, 1, 1]));
        rejected("fail from <<1>> to <<2>>", with(&model, [4, 2, 2, 1, 1]));
        rejected("fail from <<2>> to <<3>>", with(&model, [4, 3, 2, 0, 1]));
        rejected("initial state has no rank", with(&model, [0, 3, 2, 1, 1]));
        rejected("has no ranks", holds(&model, integers(&[0, 1, 2, 3, 9])));
        let lazy = self::model(COUNTER, "SPECIFICATION Lazy PROPERTY Ends CHECK_DEADLOCK FALSE");
        rejected("fail from <<0>> to <<0>>", with(&lazy, [4, 3, 2, 1, 1]));
    });
}

#[test]
fn strong_fairness_needs_a_second_level() {
    let body = "VARIABLE x\nFlip == x < 2 /\\ x' = 1 - x\nLeave == x = 1 /\\ x' = 2
Base == x = 0 /\\ [][Flip \\/ Leave]_x /\\ WF_x(Flip)
Strong == Base /\\ SF_x(Leave)\nWeak == Base /\\ WF_x(Leave)\nGone == <>(x = 2)";
    on_workers(|| {
        let with = |spec: &str, levels, measures: &[&[u32]]| {
            let model =
                model(body, &format!("SPECIFICATION {spec} PROPERTY Gone CHECK_DEADLOCK FALSE"));
            holds(&model, ranked(&[0, 1, 2], levels, measures))
        };
        let nested: &[&[u32]] = &[&[2, 1, 2, 0], &[2, 1, 1, 0], &[1, 0, 0, 0]];
        gives(Verdict::Ok, with("Strong", 2, nested));
        rejected("ranks for `Gone` fail", with("Weak", 2, nested));
        rejected("ranks for `Gone` fail", with("Strong", 1, &[&[2, 1], &[2, 1], &[1, 0]]));
        rejected(
            "ranks for `Gone` fail",
            with("Strong", 2, &[&[2, 1, 1, 0], &[2, 1, 1, 0], &[1, 0, 0, 0]]),
        );
    });
}

#[test]
fn the_state_that_stands_for_a_view_must_be_reached() {
    let body =
        "VARIABLE x\nInit == x = 0\nNext == x < 3 /\\ x' = x + 1\nView == x % 10\nSafe == x # 3";
    on_workers(|| {
        let with = |config: &str, states: &[i64], depths: &[[u32; 1]]| {
            let mut evidence = integers(states);
            evidence.states.as_mut().unwrap().depths = Some(rows(depths));
            holds(
                &model(
                    body,
                    &format!("INIT Init NEXT Next VIEW View CHECK_DEADLOCK FALSE {config}"),
                ),
                evidence,
            )
        };
        gives(Verdict::Ok, with("", &[0, 1, 2, 3], &[[0], [1], [2], [3]]));
        rejected("is not reached", with("INVARIANT Safe", &[0, 11], &[[0], [1]]));
        rejected("is not reached", with("", &[0, 1, 2, 3], &[[0], [1], [1], [3]]));
        rejected("same view", with("", &[0, 1, 2, 3, 13], &[[0], [1], [2], [3], [4]]));
    });
}

#[test]
fn a_lasso_may_close_up_to_the_view() {
    let body =
        "VARIABLE x\nSpec == x = 0 /\\ [][x' = x + 1]_x\nView == x % 2\nRests == <>[](View = 0)";
    on_workers(|| {
        let with = |config: &str, states| {
            broken(
                &model(body, &format!("SPECIFICATION Spec PROPERTY Rests {config}")),
                Violation::LivenessProperty(0),
                states,
                Some(0),
            )
        };
        gives(Verdict::Property, with("VIEW View", &[0, 1]));
        rejected("does not follow", with("VIEW View", &[0, 1, 2]));
        rejected("does not follow", with("", &[0, 1]));
    });
}

/// The invariant reads `y` only late, when it has been remembered for each value of `x` alone.
#[test]
fn a_remembered_value_is_dropped_when_another_variable_is_read() {
    let body = "VARIABLES x, y\nInit == x \\in 0..1 /\\ y \\in 0..Top\nNext == UNCHANGED <<x, y>>\nSafe == x = 0 \\/ y < 2";
    on_workers(|| {
        let with = |top: u32| {
            let model =
                model(&format!("Top == {top}\n{body}"), "INIT Init NEXT Next INVARIANT Safe");
            let states: Vec<_> =
                (0..2).flat_map(|x| (0..=top).map(move |y| [2 + x, 2 + y])).collect();
            let states = StateSet {
                columns: vec![0, 1],
                rows: rows(&states),
                depths: None,
                ranks: Vec::new(),
            };
            holds(&model, ModelEvidence { states: Some(states), ..integers(&[0, 1, 2]) })
        };
        gives(Verdict::Ok, with(1));
        rejected("`Safe` is false in <<1, 2>>", with(2));
    });
}

#[test]
fn any_member_stands_for_its_orbit() {
    let body = "CONSTANT P\nVARIABLE x\nInit == x = {}\nNext == \\E p \\in P : x' = x \\cup {p}\nSwaps == Permutations(P)";
    on_workers(|| {
        let with = |config: &str, sets: &[&[u32]]| {
            let model = model(body, &format!("CONSTANT P = {{a, b}} INIT Init NEXT Next {config}"));
            let set = |set: &&[u32]| Value::set(set.iter().map(|&p| Value::model_value(&model, p)));
            holds(&model, state_set(&sets.iter().map(set).collect::<Vec<_>>()))
        };
        gives(Verdict::Ok, with("SYMMETRY Swaps", &[&[], &[1], &[0, 1]]));
        rejected("is missing", with("SYMMETRY Swaps", &[&[], &[1]]));
        rejected("is missing", with("", &[&[], &[1], &[0, 1]]));
    });
}

#[test]
fn a_table_must_be_well_formed() {
    on_workers(|| {
        let model = model("VARIABLE x\nInit == x = {1, 2}\nNext == x' = x", "INIT Init NEXT Next");
        let with = |shape, parts: &[u32]| {
            let mut evidence = state_set(&[Value::set([1, 2].map(Value::Integer))]);
            evidence.values.groups[0] = Group { shape, rows: rows(&[parts]) };
            holds(&model, evidence)
        };
        gives(Verdict::Ok, with(Shape::Set { size: 2 }, &[2, 3]));
        rejected("is missing", with(Shape::Set { size: 2 }, &[3, 2]));
        rejected("does not precede", with(Shape::Set { size: 2 }, &[2, 4]));
        rejected("stated shape", with(Shape::Set { size: 3 }, &[2, 3]));
        rejected("stated shape", with(Shape::Function { domain: 2 }, &[2, 3]));
    });
}

#[test]
fn exactly_one_shard_meets_a_fault() {
    on_workers(|| {
        let model =
            model("VARIABLE x\nInit == x = 0\nNext == x' = (x + 1) % 500", "INIT Init NEXT Next");
        let certificate =
            holds(&model, integers(&(0..500).filter(|&x| x != 300).collect::<Vec<_>>()));
        let is_rejected = |&index: &usize| {
            host::certificates::recheck_share(
                &certificate,
                Shard { index, count: 3 },
                &Default::default(),
            )
            .verdict
                == Verdict::Rejected
        };
        assert_eq!((0..3).filter(is_rejected).count(), 1);
    });
}

/// Each state with its depth.
fn at_depths(states: &[(Value, u32)]) -> ModelEvidence {
    let (values, depths): (Vec<_>, Vec<_>) =
        states.iter().map(|(state, depth)| (state.clone(), [*depth])).unzip();
    let mut evidence = state_set(&values);
    evidence.states.as_mut().unwrap().depths = Some(rows(&depths));
    evidence
}

fn integers_at(states: &[(i64, u32)]) -> ModelEvidence {
    at_depths(&Vec::from_iter(states.iter().map(|&(x, depth)| (Value::Integer(x), depth))))
}

/// It goes to 2 directly and by way of 1, and then on to 3.
const SHORTCUT: &str = "VARIABLE x
Init == x = 0
Next == (x < 3 /\\ x' = x + 1) \\/ (x = 0 /\\ x' = 2)
Early == TLCGet(\"level\") < 3
Late == x = 3 => TLCGet(\"level\") < 3
Guarded == x # 2 \\/ TLCGet(\"level\") > 2
Long == TLCGet(\"stats\").diameter = 4
Five == TLCGet(\"distinct\") = 5";

fn shortcut(config: &str) -> Model {
    model(SHORTCUT, &format!("INIT Init NEXT Next CHECK_DEADLOCK FALSE {config}"))
}

#[test]
fn a_level_is_the_least_depth_of_its_state() {
    let honest = || integers_at(&[(0, 0), (1, 1), (2, 1), (3, 2)]);
    let detour = || integers_at(&[(0, 0), (1, 1), (2, 2), (3, 3)]);
    on_workers(|| {
        let bounded = shortcut("CONSTRAINT Early");
        gives(Verdict::Ok, holds(&bounded, integers_at(&[(0, 0), (1, 1), (2, 1)])));
        rejected("too large a depth", holds(&bounded, integers_at(&[(0, 0), (1, 1), (2, 2)])));
        rejected("too large a depth", holds(&bounded, integers_at(&[(0, 1), (1, 2), (2, 2)])));
        rejected("is missing", holds(&bounded, integers_at(&[(0, 0), (1, 1)])));
        rejected("deeper than any", holds(&bounded, integers_at(&[(0, 0), (1, u32::MAX)])));
        rejected("not repeatable", holds(&bounded, integers(&[0, 1, 2])));

        let (late, guarded) = (shortcut("INVARIANT Late"), shortcut("INVARIANT Guarded"));
        rejected("`Late` is false", holds(&late, honest()));
        rejected("not reached", holds(&late, integers_at(&[(0, 0), (1, 1), (2, 1), (3, 1)])));
        rejected("`Guarded` is false", holds(&guarded, honest()));
        rejected("too large a depth", holds(&guarded, detour()));

        let (long, five) = (shortcut("POSTCONDITION Long"), shortcut("POSTCONDITION Five"));
        rejected("a postcondition is false", holds(&long, honest()));
        rejected("too large a depth", holds(&long, detour()));
        let padded = || integers_at(&[(0, 0), (1, 1), (2, 1), (3, 2), (9, 3)]);
        rejected("not reached", holds(&long, padded()));
        rejected("not reached", holds(&five, padded()));
        gives(Verdict::Incomplete, holds(&five, integers(&[0, 1, 2, 3, 9])));

        let broken = |evidence| {
            let evidence = ModelEvidence { traces: vec![Default::default()], ..evidence };
            certify(&long, Finding::Violated(vec![Violation::Postcondition(0)]), evidence)
        };
        gives(Verdict::Assumption, broken(honest()));
        rejected("is missing", broken(integers_at(&[(0, 0)])));
    });
}

#[test]
fn an_orbit_is_counted_once() {
    let body = "CONSTANT S VARIABLE x\nInit == x \\in S\nNext == x' = x\nAlike == Permutations(S)
Two == TLCGet(\"distinct\") = 2\nView == x";
    on_workers(|| {
        for view in ["", "VIEW View"] {
            let config = "CONSTANT S = {a, b} INIT Init NEXT Next SYMMETRY Alike POSTCONDITION Two";
            let model = model(body, &format!("{config} {view}"));
            let both = [0, 1].map(|index| (Value::model_value(&model, index), 0));
            rejected("one orbit", holds(&model, at_depths(&both)));
            rejected("a postcondition is false", holds(&model, at_depths(&both[..1])));
        }
    });
}

#[test]
fn a_lasso_has_the_queue_of_a_real_search() {
    let body = "VARIABLE x\nInit == x = 0\nNext == x < 2 /\\ x' = x + 1
Busy(top) == [](x < top => [](TLCGet(\"queue\") = 1 \\/ x >= top))\nTwo == Busy(2)\nThree == Busy(3)";
    on_workers(|| {
        let with = |property: &str, states: &[i64]| {
            let model = model(body, &format!("INIT Init NEXT Next PROPERTY {property}"));
            broken(&model, Violation::LivenessProperty(0), states, Some(states.len() as u32 - 1))
        };
        gives(Verdict::Property, with("Three", &[0, 1, 2]));
        rejected("does not break", with("Three", &[0, 1]));
        rejected("does not break", with("Two", &[0, 1, 2]));
    });
}
