//! The outline of proofs, what steps cite, and the scope of the names that they introduce.

use super::show::show;
use super::{codes, load_units, module};
use crate::proof::{Citation, Proof, Step, StepKind};
use crate::spec::{Spec, Unit};

fn steps(spec: &Spec) -> &[Step] {
    let Proof::Steps(steps) = &spec.facts.last().unwrap().proof else { panic!("no steps") };
    steps
}

fn outline(steps: &[Step]) -> String {
    let each = steps.iter().map(|step| {
        let kind: String = format!("{:?}", step.kind).chars().take_while(|&c| c != '(').collect();
        match &step.kind {
            StepKind::Assert(_, Proof::Steps(inner)) | StepKind::Qed(Proof::Steps(inner)) => {
                format!("{kind}[{}]", outline(inner))
            }
            _ => kind,
        }
    });
    each.collect::<Vec<_>>().join(" ")
}

#[test]
fn levels_nest_by_their_numbers() {
    let spec = load_units(
        r"THEOREM TRUE
        <1>1. TRUE
          <+> TAKE x \in {}
          <*> HAVE TRUE
          <2> WITNESS 1, 2 \in {}
          <*> QED OBVIOUS
        <*> d == 1  e == 2
        <1> USE DEF d
        <1> HIDE <1>1
        <1> SUFFICES TRUE OMITTED
        <1> PICK y : TRUE
        <1> CASE TRUE
        <1> QED PROOF <*> TRUE <*> QED
        After == 1",
    );
    let expected =
        "Assert[Take Have Witness Qed] Define Use Hide Suffices Pick Case Qed[Assert Qed]";
    assert_eq!(outline(steps(&spec)), expected);
    assert!(spec[spec.root].names.contains_key("After"));
    assert!(!spec[spec.root].names.contains_key("d"));
}

#[test]
fn bare_names_cite_and_anything_else_is_a_formula() {
    let spec = load_units(
        r"CONSTANT a  Op == 1  ASSUME A == a
        THEOREM TRUE
        <1>1. \A x : x = a
        <1> QED BY ONLY A, <1>1, A!:, <1>1!(2), Op, MODULE M DEF Op, A",
    );
    let StepKind::Qed(Proof::Leaf(cited)) = &steps(&spec)[1].kind else { panic!() };
    let facts = cited.facts.iter().map(|(citation, _)| match citation {
        Citation::Fact(..) => "fact".into(),
        Citation::Step(id) => format!("step {}", *id == steps(&spec)[0].id),
        Citation::Module(_) => "module".into(),
        Citation::Formula(formula) => show(&spec, formula),
    });
    assert_eq!(
        facts.collect::<Vec<_>>(),
        ["fact", "step true", "a", "(Equal 2 a)", "Op", "module"]
    );
    let names: Vec<_> = cited.definitions.iter().map(|&(id, _)| &*spec[id].name).collect();
    assert_eq!((cited.only, &names[..]), (true, &["Op", "A"][..]));
    assert!(spec.sources.text(cited.span).starts_with("BY ONLY"));
    assert!(spec.sources.text(cited.span).ends_with("Op, A"));
}

#[test]
fn at_is_the_right_side_of_the_step_before() {
    let spec = load_units("THEOREM TRUE <1>1. 1 = 2 <1>2. @ = [3 EXCEPT ![@] = @] <1> QED");
    let StepKind::Assert(second, _) = &steps(&spec)[1].kind else { panic!() };
    assert_eq!(show(&spec, &second.goal), "(Equal 2 (Except 3 2=@))");
    assert_eq!(spec.sources.text(steps(&spec)[0].span), "<1>1. 1 = 2");
}

#[test]
fn the_statement_of_a_keyword_step_is_its_first_part() {
    let spec = load_units(
        "THEOREM TRUE <1>1. SUFFICES ASSUME 1 PROVE goal :: 2 <1>2. CASE 3 <1>3. PICK x : <<x>>
        <1> <<<1>1!1!1, <1>1!goal, <1>2!1, <1>3!(4)>> <1> QED",
    );
    let StepKind::Assert(last, _) = &steps(&spec)[3].kind else { panic!() };
    assert_eq!(show(&spec, &last.goal), "(Tuple 1 2 3 (Tuple 4))");
}

#[test]
fn each_step_gives_its_names_their_scope() {
    for (steps, in_scope) in [
        ("<1>1. ASSUME NEW x PROVE x BY x <1> QED", true),
        ("<1>1. ASSUME NEW x PROVE x <1> QED BY x", false),
        ("<1>1. ASSUME ASSUME NEW x PROVE x PROVE x <1> QED", false),
        ("<1>1. SUFFICES ASSUME NEW x PROVE x <1> QED BY x", true),
        ("<1>1. SUFFICES ASSUME NEW x PROVE x BY x <1> QED", false),
        ("<1>1. PICK x : x <1> QED BY x", true),
        ("<1>1. PICK x : x BY x <1> QED", false),
        ("<1>1. TRUE <2> TAKE x <2> QED BY x <1> QED", true),
        ("<1>1. TRUE <2> TAKE x <2> QED <1> QED BY x", false),
        ("<1>1. TRUE <2> x == 1 <2> QED <1> QED BY x", false),
        ("<1>1. TRUE BY <1>1 <1> QED", true),
        ("<1>1. TRUE BY <1>2 <1>2. QED", false),
        ("<1>1. TRUE <2>1. TRUE <2> QED <1> QED BY <2>1", false),
    ] {
        let expected: &[&str] = if in_scope { &[] } else { &["name::unknown"] };
        assert_eq!(codes(&[&module(&format!("THEOREM TRUE {steps}"))]), expected, "{steps}");
    }
}

#[test]
fn units_list_each_extended_module_once_and_the_theorems_of_nested_ones() {
    let spec = super::load_text(&[
        &module("EXTENDS A, B\n---- MODULE N ---- ASSUME Own == 1 THEOREM InN == 1 ====\nUSE InA"),
        "---- MODULE A ---- EXTENDS Base THEOREM InA == 1 ====",
        "---- MODULE B ---- EXTENDS Base THEOREM InB == 1 ====",
        "---- MODULE Base ---- CONSTANT c ASSUME InBase == 1 ====",
    ]);
    let units = spec[spec.root].units.iter().map(|unit| match unit {
        Unit::Fact(id) => spec[*id].name.as_deref().unwrap(),
        Unit::Use(_) | Unit::Hide(_) => "USE",
    });
    assert_eq!(units.collect::<Vec<_>>(), ["InBase", "InA", "InB", "InN", "USE"]);
    assert_eq!(spec[spec.root].parameters.len(), 1);
}
