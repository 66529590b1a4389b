//! The rechecker's search for a fair behavior, against the explorer's search for a lasso.

use super::{Model, Options, Verdict, config, explore, load_text, on_workers};
use checker::reference::{Fairness, fairness};

#[test]
fn a_fair_behavior_is_found_exactly_when_one_breaks_a_false_property() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut counts = [0, 0];
    for _ in 0..150 {
        let mut action = |steps| {
            let step = |_| format!("(x = {} /\\ x' = {})", random.u8(0..5), random.u8(0..5));
            (0..steps).map(step).collect::<Vec<_>>().join(" \\/ ")
        };
        let module = format!(
            "---- MODULE M ----\nVARIABLE x\nA == {}\nB == {}\nC == {}\nD == {}\nNever == <>(x = 9)
Spec == x \\in {{0, 1}} /\\ [][A \\/ B]_x /\\ WF_x(A) /\\ SF_x(C) /\\ (SF_x(D) \\/ <>[](x = 2))\n====",
            action(6),
            action(3),
            action(2),
            action(2)
        );
        let config = || config("SPECIFICATION Spec PROPERTY Never CHECK_DEADLOCK FALSE");
        on_workers(1, || {
            let model = Model::new(load_text(&[&module]), config()).unwrap();
            let found = fairness(&model, model.behavior.as_ref().unwrap(), 5).unwrap();
            let is_fair = found == Fairness::Possible;
            let verdict = explore(load_text(&[&module]), config(), &Options::default()).0.verdict;
            let expected = if is_fair { Verdict::Property } else { Verdict::Incomplete };
            assert_eq!(verdict, expected, "{module}");
            counts[usize::from(is_fair)] += 1;
        });
    }
    assert!(counts.iter().all(|&count| count >= 10), "{counts:?}");
}
