//! Each rule and each side condition of the kernel: one use that it accepts, and one that it refuses.

use super::{literals, terms_of};
use kernel::{
    Axiom, ClauseId, Derivation, Kernel, Link, Modality, NewTerm, Op, Role, Rule, RuleError, Term,
    Weight, check,
};

const DECLARATIONS: &str = "CONSTANTS c, d, S VARIABLES x, y\nHidden == x + 1\nStep == x' = 1";

/// The clauses that the last rule yields. The first terms are the hypotheses, as modalities say.
fn run(
    list: &str,
    modalities: &[Modality],
    rules: impl Fn(&[Term]) -> Vec<Rule>,
) -> Result<Vec<String>, RuleError> {
    let (mut sequent, terms) = terms_of(DECLARATIONS, list);
    sequent.hypotheses = terms.iter().copied().zip(modalities.iter().copied()).collect();
    let (mut kernel, mut first) = (Kernel::new(sequent), 0);
    for rule in rules(&terms) {
        first = kernel.clauses.len();
        kernel.apply(&rule)?;
    }
    let text = |clause: &kernel::Clause| {
        let mut parts = literals(&mut kernel.sequent.terms, clause);
        parts.sort();
        parts.join(" | ") + if clause.modality == Modality::Now { " (now)" } else { "" }
    };
    Ok(kernel.clauses[first..].iter().map(text).collect())
}

fn axiom(axiom: Axiom, list: &str) -> Result<Vec<String>, RuleError> {
    run(list, &[], |terms| vec![Rule::Axiom(axiom, terms.to_vec())])
}

#[test]
fn a_variable_under_a_modality_takes_only_constants() {
    assert_eq!(
        axiom(Axiom::Instance, r"\A n : [](n = y), c").unwrap(),
        [r"[](c = y) | ~(\A x : [](x = y))"]
    );
    assert_eq!(axiom(Axiom::Instance, r"\A n : [](n = y), x"), Err(RuleError::LevelTooHigh));
    assert_eq!(axiom(Axiom::Instance, r"\E n : ENABLED (y' = n), x"), Err(RuleError::LevelTooHigh));
    assert!(axiom(Axiom::Instance, r"\A n : n = y', x").is_ok());
    assert_eq!(axiom(Axiom::Instance, "c = d, c"), Err(RuleError::Shape));
}

#[test]
fn a_witness_under_a_modality_holds_now_only() {
    assert!(!axiom(Axiom::Witness, r"\E n : n = x").unwrap()[0].ends_with("(now)"));
    assert!(axiom(Axiom::Witness, r"\E n : [](n = x)").unwrap()[0].ends_with("(now)"));
    assert!(axiom(Axiom::Now, "x").unwrap()[0].ends_with("(now)"));
}

#[test]
fn only_boolean_operators_have_boolean_values() {
    assert_eq!(axiom(Axiom::Boolean, r"c \in S").unwrap().len(), 4);
    for term in ["c", "IF c THEN c ELSE d", "Hidden"] {
        assert_eq!(axiom(Axiom::Boolean, term), Err(RuleError::Shape), "{term}");
    }
}

#[test]
fn enabled_is_expanded_only_when_every_prime_is_in_sight() {
    assert_eq!(
        axiom(Axiom::Enabled, "x' = Hidden").unwrap()[0],
        r"\E y : y = Hidden | ~(ENABLED (x' = Hidden))"
    );
    for action in ["Step", "Hidden' = 1", "(ENABLED Step)'"] {
        assert_eq!(axiom(Axiom::Enabled, action), Err(RuleError::OutOfSight), "{action}");
    }
    let monotone = axiom(Axiom::EnabledMonotone, "Step => y' = 1").unwrap();
    assert_eq!(monotone, ["ENABLED (~(Step => y' = 1)) | ENABLED Step => ENABLED (y' = 1)"]);
    assert_eq!(axiom(Axiom::EnabledMonotone, r"Step \/ y' = 1"), Err(RuleError::Shape));
}

#[test]
fn a_composition_is_expanded_only_when_its_middle_state_is_in_sight() {
    assert_eq!(
        axiom(Axiom::Composition, "x' = Hidden, Hidden' = x").unwrap()[0],
        r"\E y : y = Hidden /\ Hidden' = y | ~((x' = Hidden) \cdot (Hidden' = x))"
    );
    for actions in [
        "Step, TRUE",
        "Hidden' = 1, TRUE",
        "TRUE, Step",
        "TRUE, Hidden = 1",
        "TRUE, ENABLED (x' = y)",
    ] {
        assert_eq!(axiom(Axiom::Composition, actions), Err(RuleError::OutOfSight), "{actions}");
    }
    let open = r"\E n : (x' = n) \cdot (y' = x)";
    assert_eq!(axiom(Axiom::Enabled, open), Err(RuleError::OutOfSight));
}

#[test]
fn always_commutes_with_a_quantifier_but_keeps_a_changing_bound_inside() {
    assert_eq!(
        axiom(Axiom::Barcan, r"\A n \in S : n = x").unwrap()[0],
        r"\A y \in S : [](y = x) | ~([](\A y \in S : y = x))"
    );
    assert_eq!(
        axiom(Axiom::Barcan, r"\A n \in y : n = x").unwrap()[0],
        r"\A z : [](z \in y => z = x) | ~([](\A z \in y : z = x))"
    );
    assert_eq!(axiom(Axiom::Barcan, r"\E n : n = x"), Err(RuleError::Shape));
    assert_eq!(
        axiom(Axiom::Always, "x").unwrap(),
        ["x | ~([]x)", "([]x)' | ~([]x)", "[]x | ~([]x)' | ~x"]
    );
}

#[test]
fn binders_are_congruent_outside_modalities() {
    let choices = axiom(Axiom::BinderCongruence, "CHOOSE n : n = c, CHOOSE n : n = d").unwrap();
    assert!(choices[0].ends_with(r"~(\A x : x = c <=> x = d)"), "{choices:?}");
    assert_eq!(axiom(Axiom::BinderCongruence, "[]x, []y"), Err(RuleError::Shape));
    assert_eq!(axiom(Axiom::BinderCongruence, "SUBSET c, UNION c"), Err(RuleError::Shape));
}

#[test]
fn a_record_is_not_compared_with_a_tuple() {
    assert_eq!(axiom(Axiom::Components, "<<c>>, <<c, d>>").unwrap()[0], "<<c>> # <<c, d>>");
    assert_eq!(axiom(Axiom::Components, "<<c>>, [a |-> c]"), Err(RuleError::Shape));
    assert_eq!(axiom(Axiom::Member, "c, STRING"), Err(RuleError::Shape));
}

#[test]
fn induction_on_the_naturals_needs_a_rigid_claim_about_all_of_them() {
    assert!(
        axiom(Axiom::NaturalInduction, r"\A n \in Nat : n < c").unwrap()[0].contains("~(0 < c)")
    );
    assert_eq!(axiom(Axiom::NaturalInduction, r"\A n \in Int : n < c"), Err(RuleError::Shape));
    assert_eq!(axiom(Axiom::NaturalInduction, r"\E n \in Nat : n < c"), Err(RuleError::Shape));
}

#[test]
fn a_step_shows_that_an_action_is_enabled_but_no_longer_formula() {
    assert_eq!(axiom(Axiom::EnabledStep, "Step").unwrap(), ["ENABLED Step | ~Step"]);
    assert_eq!(axiom(Axiom::EnabledStep, "[]x"), Err(RuleError::LevelTooHigh));
}

#[test]
fn a_primed_enabled_is_written_out_only_if_closed_and_in_sight() {
    let written = |formula| axiom(Axiom::PrimedEnabled, formula).unwrap().remove(0);
    assert!(written("(ENABLED (x' = y))'").contains(r"\E z : z = y'"));
    for formula in ["(ENABLED Step)'", r"\E n : (ENABLED (x' = n))'", "ENABLED (x' = y)"] {
        let (mut sequent, terms) = terms_of(DECLARATIONS, formula);
        let clauses =
            Axiom::PrimedEnabled.clauses(&mut sequent.terms, &mut Default::default(), &terms);
        let literals = &clauses.unwrap()[0].literals;
        assert_eq!(literals[0], !literals[1], "{formula}");
    }
}

#[test]
fn only_the_built_in_names_count_and_only_finite_sets() {
    assert!(axiom(Axiom::BuiltIn, "IsFiniteSet(S)").is_ok());
    for term in ["Hidden", "c", "{c}"] {
        assert_eq!(axiom(Axiom::BuiltIn, term), Err(RuleError::Shape), "{term}");
    }
    for set in ["S", r"S \cup c", r"S \ c", r"{<<n>> : n \in S}"] {
        let clauses = axiom(Axiom::Counting, set).unwrap();
        assert!(clauses.iter().all(|clause| clause.contains("~IsFiniteSet(")), "{clauses:?}");
    }
    assert_eq!(axiom(Axiom::Counting, r"{<<m, n>> : m, n \in S}").unwrap().len(), 1);
    assert!(axiom(Axiom::Counting, "c .. d").unwrap()[1].contains(r"c \notin Int | d \notin Int"));
    let clauses = axiom(Axiom::CountingSubset, "c, S").unwrap();
    assert!(clauses.iter().all(|it| it.contains(r"~(c \subseteq S) | ~IsFiniteSet(S)")));
}

#[test]
fn sequences_are_taken_apart_only_where_their_shape_is_known() {
    let selected =
        |sequence| axiom(Axiom::Selection, &format!("SelectSeq({sequence}, LAMBDA n : n)"));
    assert!(selected("Append(c, d)").unwrap()[0].contains(r"Len(c) \notin Nat"));
    assert_eq!(selected("c"), Err(RuleError::Shape));
    assert_eq!(axiom(Axiom::Characters, "\"\"").unwrap(), ["\"\" = <<>>"]);
    for term in ["\"\u{e9}\"", "c"] {
        assert_eq!(axiom(Axiom::Characters, term), Err(RuleError::Shape), "{term}");
    }
}

#[test]
fn a_combination_of_reals_is_not_rounded() {
    assert_eq!(
        axiom(Axiom::RealFarkas, "c < d, 1, d <= c, 1").unwrap(),
        [r"c \notin Real | d \notin Real | ~(c < d) | ~(d <= c)"]
    );
    for list in [
        "c <= d, 1, d <= c, 1",
        "0 < c, 1, c < 1, 1",
        "1 <= 2 * c, 1, 2 * c <= 1, 1",
        "c < d, 0",
        "c < d, 1, d <= c, 2",
    ] {
        assert_eq!(axiom(Axiom::RealFarkas, list), Err(RuleError::NoContradiction), "{list}");
    }
    for list in ["c < c", "c < c, d", "c # c, 1"] {
        assert_eq!(axiom(Axiom::RealFarkas, list), Err(RuleError::Shape), "{list}");
    }
    let clauses = axiom(Axiom::Real, "c = d").unwrap();
    assert_eq!(clauses, [r"c = d | c \notin Real | d \notin Real | ~(c <= d) | ~(d <= c)"]);
}

#[test]
fn a_recursion_unfolds_only_with_a_body_that_stays_in_one_instant() {
    let text = "VARIABLE x RECURSIVE F(_) F(n) == IF n THEN x ELSE F(x) THEOREM F(1) BY DEF F";
    let sequent = super::sequents(text).remove(0);
    let Op::Name { index, .. } = sequent.terms.op(sequent.goal) else { panic!("no call") };
    let Role::Cyclic { cycle, body: Some(body) } = sequent.terms.names[index as usize].role else {
        panic!("no body");
    };
    let under = |op: Option<Op>, has_body: bool| {
        let mut terms = sequent.terms.clone();
        let inner = op.iter().fold(terms.open(body).1, |inner, &op| terms.unary(op, inner));
        let body = has_body.then(|| terms.unary(Op::Lambda, inner));
        terms.names[index as usize].role = Role::Cyclic { cycle, body };
        Axiom::Recursion
            .clauses(&mut terms, &mut Default::default(), &[sequent.goal])
            .map(|it| it.len())
    };
    assert_eq!(under(None, true), Ok(2));
    assert_eq!(under(None, false), Err(RuleError::Shape));
    assert_eq!(under(Some(Op::Prime), true), Err(RuleError::LevelTooHigh));
    assert_eq!(under(Some(Op::Enabled), true), Err(RuleError::Shape));

    let mut terms = sequent.terms.clone();
    let ends = terms.checked(Op::Ends { index, primed: true }, &[Term::TRUE]).unwrap();
    assert_eq!(terms.enabled(ends), Err(RuleError::OutOfSight));
    let variable = terms.names.iter().position(|name| name.variable).unwrap() as u32;
    let forged = terms.checked(Op::Ends { index: variable, primed: true }, &[]);
    assert_eq!(forged, Err(RuleError::IllFormed));
}

#[test]
fn a_recursive_function_has_a_domain_of_its_own() {
    let with_measure = |formula: &str| {
        let (mut sequent, mut terms) = terms_of(DECLARATIONS, formula);
        let point = sequent.terms.bound(0);
        terms.push(sequent.terms.unary(Op::Lambda, point));
        let clauses = Axiom::RecursiveFunction.clauses(
            &mut sequent.terms,
            &mut Default::default(),
            &terms,
        )?;
        Ok(literals(&mut sequent.terms, &clauses[0]))
    };
    let premises = with_measure(r"\E f : f = [n \in S |-> f[c]]").unwrap();
    assert_eq!(premises[0], r"~(\A x \in S : x \in Nat)");
    assert_eq!(
        premises[1],
        r"~(\A x : \A y : \A z \in S : (\A u \in S : u < z => x[u] = y[u]) => x[c] = y[c])"
    );
    for formula in [
        r"\E f : f = [n \in {f} |-> n]",
        r"\E f : c = [n \in S |-> n]",
        r"\A f : f = [n \in S |-> n]",
    ] {
        assert_eq!(with_measure(formula), Err(RuleError::Shape), "{formula}");
    }
}

#[test]
fn equals_replace_equals_under_a_modality_only_if_constant() {
    let chain = |list| {
        run(list, &[], |t| {
            vec![Rule::Equality(vec![
                Link { left: t[0], right: t[1], given: true },
                Link { left: t[2], right: t[3], given: false },
            ])]
        })
    };
    assert_eq!(chain(r"x, y, {n \in S : n = x}, {n \in S : n = y}").unwrap().len(), 1);
    assert!(chain("c, d, [](x = c), [](x = d)").is_ok());
    for list in [
        "x, y, [](x = c), [](y = c)",
        "x, y, x', y'",
        "x, c, ENABLED (x = 1), ENABLED (c = 1)",
        "c, d, {c}, {S}",
    ] {
        assert_eq!(chain(list), Err(RuleError::NotCongruent), "{list}");
    }
}

#[test]
fn a_farkas_combination_must_be_a_contradiction_among_integers() {
    let farkas = |list, weights: &[i32]| {
        run(list, &[], |terms| {
            vec![Rule::Farkas(
                terms.iter().zip(weights).map(|(&t, &w)| (t, Weight(w.into()))).collect(),
                Vec::new(),
            )]
        })
    };
    assert_eq!(
        farkas("c < d, d <= c", &[1, 1]).unwrap(),
        [r"c \notin Int | d \notin Int | ~(c < d) | ~(d <= c)"]
    );
    assert_eq!(farkas("c - c < 0", &[1]).unwrap(), [r"c \notin Int | ~(c - c < 0)"]);
    assert!(farkas("1 <= 2 * c, 2 * c <= 1", &[1, 1]).is_ok());
    assert!(farkas("c = d, d < c", &[-1, 1]).is_ok());
    for (list, weights) in [
        ("c <= d, d <= c", [1, 1]),
        ("c < d, d <= c", [1, 2]),
        ("0 < 2, 0 < 1", [-1, 0]),
        ("2 <= 2 * c, 2 * c <= 2", [1, 1]),
    ] {
        assert_eq!(farkas(list, &weights), Err(RuleError::NoContradiction), "{list}");
    }
    assert_eq!(farkas("c # d", &[1]), Err(RuleError::Shape));
}

#[test]
fn resolution_needs_exactly_one_clash_and_keeps_the_weaker_modality() {
    let both =
        |terms: &[Term]| vec![Rule::Hypothesis(0), Rule::Axiom(Axiom::Connective, vec![terms[0]])];
    let resolve = |chain: [u32; 2], modality| {
        run(r"x /\ y", &[modality], |t| {
            [both(t), vec![Rule::Resolution(chain.map(ClauseId).into())]].concat()
        })
    };
    assert_eq!(resolve([0, 1], Modality::Always).unwrap(), ["x"]);
    assert_eq!(resolve([0, 1], Modality::Now).unwrap(), ["x (now)"]);
    assert_eq!(resolve([1, 2], Modality::Always), Err(RuleError::NoPivot));
    assert_eq!(resolve([1, 3], Modality::Always), Err(RuleError::NoPivot));
    assert_eq!(resolve([0, 4], Modality::Always), Err(RuleError::Dangling));
}

#[test]
fn the_temporal_rules_need_premises_that_always_hold() {
    let next = |modality| {
        run("x = c", &[modality], |_| vec![Rule::Hypothesis(0), Rule::Next(ClauseId(0))])
    };
    assert_eq!(next(Modality::Always).unwrap(), ["c = x'"]);
    assert_eq!(next(Modality::Now), Err(RuleError::NotAlways));
    assert_eq!(
        run("x", &[], |_| vec![Rule::NegatedGoal, Rule::Next(ClauseId(0))]),
        Err(RuleError::NotAlways)
    );

    let induction = |list, modalities: [Modality; 2]| {
        run(list, &modalities, |t| {
            let rule = Rule::Induction {
                invariant: t[2],
                formula: t[3],
                preserved: ClauseId(0),
                implied: ClauseId(1),
            };
            vec![Rule::Hypothesis(0), Rule::Hypothesis(1), rule]
        })
    };
    let always = [Modality::Always; 2];
    assert_eq!(induction("x', y, x, y", always).unwrap(), ["[]y | ~x"]);
    assert_eq!(
        induction("x', y, x, y", [Modality::Now, Modality::Always]),
        Err(RuleError::NotAlways)
    );
    assert_eq!(
        induction("x', y, x, y", [Modality::Always, Modality::Now]),
        Err(RuleError::NotAlways)
    );
    assert_eq!(induction("y', y, x, y", always), Err(RuleError::Shape));
    assert_eq!(induction("x', c, x, y", always), Err(RuleError::Shape));
}

#[test]
fn a_derivation_builds_only_well_formed_terms_and_ends_in_the_empty_clause() {
    let (mut sequent, _) = terms_of("", "\"a\"");
    sequent.goal = Term::TRUE;
    let (string, new) = (Term(2), Term(sequent.terms.len() as u32));
    let outcome = |terms, rules| check(sequent.clone(), &Derivation { terms, rules }).err();
    let bound =
        NewTerm::Node(Op::Bound { index: 0, level: language::expr::Level::Constant }, vec![]);
    assert_eq!(outcome(vec![], vec![Rule::NegatedGoal]), None);
    assert_eq!(outcome(vec![], vec![]), Some(RuleError::Unfinished));
    assert_eq!(
        outcome(vec![], vec![Rule::Axiom(Axiom::Boolean, vec![Term::TRUE])]),
        Some(RuleError::Unfinished)
    );
    assert_eq!(outcome(vec![NewTerm::Node(Op::Not, vec![new])], vec![]), Some(RuleError::Dangling));
    assert_eq!(
        outcome(vec![bound.clone()], vec![Rule::Axiom(Axiom::Now, vec![new])]),
        Some(RuleError::IllFormed)
    );
    for (op, arguments) in [
        (Op::Not, vec![]),
        (Op::Forall, vec![string]),
        (Op::Record, vec![string; 4]),
        (Op::Numeral(0), vec![]),
        (Op::Now, vec![new]),
    ] {
        assert_eq!(
            outcome(vec![bound.clone(), NewTerm::Node(op, arguments)], vec![]),
            Some(RuleError::IllFormed),
            "{op:?}"
        );
    }
    let tower = (0..20_000).map(|level| NewTerm::Node(Op::Not, vec![Term(new.0 + level - 1)]));
    assert_eq!(outcome(tower.collect(), vec![]), Some(RuleError::TooLarge));
}
