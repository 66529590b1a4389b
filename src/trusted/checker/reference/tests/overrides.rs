//! Which uses an override reaches. Each expected value is the one that TLC prints.

use super::{last_assumption, on_workers, try_model};

const MODULES: &[&str] = &[
    "---- MODULE Base ----\nB == 1\nUB == <<B>>\n====",
    "---- MODULE Hidden ----\nLOCAL INSTANCE Base\nLOCAL INSTANCE Naturals\nLB == <<B, UB>>\nLN == 5 \\in Nat\n====",
    "---- MODULE Shy ----\nLOCAL B == 2\nSB == B\n====",
    "---- MODULE Free ----\nF == 3\nUF == <<F>>\n====",
    "---- MODULE Sized ----\nCONSTANT p\nQ == 2\nUQ == <<Q>>\nPQ == <<p, Q>>\n====",
    "---- MODULE Moving ----\nVARIABLE v\nCan(A) == ENABLED A\nGo == Can(v' = v)\n====",
];

/// The value of the expression, or the code of the refusal.
fn outcome(header: &str, expression: &str, constants: &str) -> String {
    let body = format!("{header}\nNine == 9\nFew == {{0}}\nASSUME {expression}");
    match try_model(&body, &format!("CONSTANTS {constants}"), MODULES) {
        Ok(model) => last_assumption(&model).unwrap().to_string(),
        Err(report) => report.diagnostics[0].code.into(),
    }
}

#[test]
fn an_override_replaces_one_operator_or_one_body() {
    let header = "EXTENDS Naturals, Base, Hidden
INSTANCE Sized WITH p <- 1
INSTANCE Free
I == INSTANCE Base
P == INSTANCE Sized WITH p <- 2
Pair == <<B, I!B>>";
    on_workers(|| {
        for (constants, expression, expected) in [
            ("B <- Nine", "<<B, UB, I!B, I!UB, LB>>", "<<9, <<9>>, 1, <<9>>, <<1, <<9>>>>>>"),
            ("B <- Nine", "<<Pair!1, Pair!2, I!UB!1>>", "<<9, 1, 9>>"),
            ("I!B <- Nine", "<<B, I!B, I!UB>>", "<<1, 9, <<1>>>>"),
            ("B <- [Hidden] Nine", "<<B, I!B, LB>>", "<<9, 9, <<9, <<9>>>>>>"),
            ("B <- Nine B <- [Base] Few", "<<B, I!B>>", "<<9, {0}>>"),
            ("F <- Nine", "<<F, UF>>", "<<9, <<9>>>>"),
            ("Q = 7 P!Q = 6", "<<Q, UQ, PQ, P!Q, P!UQ>>", "<<7, <<2>>, <<1, 2>>, 6, <<2>>>>"),
            ("Q <- [Sized] Nine", "<<Q, PQ, P!Q, P!UQ>>", "<<9, <<1, 9>>, 9, <<9>>>>"),
            ("Q <- [M] Nine", "<<Q, UQ, P!Q>>", "<<9, <<2>>, 2>>"),
            ("Nat <- Few", "<<5 \\in Nat, LN>>", "<<FALSE, TRUE>>"),
            ("Nat <- [Hidden] Few", "<<5 \\in Nat, LN>>", "<<FALSE, FALSE>>"),
        ] {
            assert_eq!(outcome(header, expression, constants), expected, "{constants}");
        }
    });
}

#[test]
fn an_override_that_an_instance_would_change_is_refused_where_it_is_used() {
    let refused = "tlacert::config::override_in_instance";
    let header = "EXTENDS Sized\nI == INSTANCE Sized WITH p <- 5\nSame == INSTANCE Sized\nOwn == p";
    on_workers(|| {
        for (expression, expected) in [
            ("I!UQ", refused),
            ("I!PQ", refused),
            ("I!UQ!1", refused),
            ("<<UQ, I!Q, Same!UQ>>", "<<<<3>>, 2, <<3>>>>"),
        ] {
            assert_eq!(outcome(header, expression, "p = 3 Q <- Own"), expected, "{expression}");
        }
        assert_eq!(outcome(header, "I!PQ", "p = 3 Q <- Nine"), "<<5, 9>>");
        let header = "EXTENDS Moving\nI == INSTANCE Moving WITH v <- <<v>>\nNever(A) == FALSE";
        assert_eq!(outcome(header, "TRUE", "Can <- Never"), refused);
    });
}

#[test]
fn an_override_cannot_put_an_at_under_a_prime() {
    let refused = "tlacert::level::at";
    on_workers(|| {
        for (value, expected) in [
            ("Op(@)", refused),
            ("Through(@)", refused),
            ("LET old == @ IN Op(old)", refused),
            ("LET Inner(a) == Op(a) IN Inner(@)", refused),
            ("Give(Op, @)", refused),
            ("LET With(K(_)) == K(@) IN With(Op)", refused),
            ("Op([v EXCEPT ![1] = @]) /\\ @", "TRUE"),
        ] {
            let header = format!(
                "VARIABLE v\nOp(e) == TRUE\nAfter(e) == e' = 0\nThrough(e) == Op(<<e>>)
Give(F(_), e) == F(e)\nA == [v EXCEPT ![1] = {value}]"
            );
            assert_eq!(outcome(&header, "TRUE", "Op <- After"), expected, "{value}");
        }
    });
}

#[test]
fn a_model_cannot_put_a_recursive_function_under_a_prime_in_its_definition() {
    on_workers(|| {
        let refusal = Some("tlacert::model::primed_recursion");
        for (body, action, expected) in [
            ("f[0]'", "F(Id)", refusal),
            ("H(f[0])", "F(After)", refusal),
            ("Op(f[0])", "F(Id)", refusal),
            ("LET e == f[0] IN After(e)", "F(Id)", refusal),
            ("H(f[0])", "F(Id)", None),
            ("Op(v) /\\ f[0]", "F(Id)", None),
            ("f[0]'", "TRUE", None),
        ] {
            let module = format!(
                "VARIABLE v\nOp(e) == TRUE\nId(e) == e\nAfter(e) == e' = 0
F(H(_)) == LET f[n \\in {{0}}] == {body} IN f[0]\nInit == v = 0\nNext == v' = 0 /\\ {action}"
            );
            let model = try_model(&module, "INIT Init NEXT Next CONSTANT Op <- After", &[]);
            let code = model.err().map(|report| report.diagnostics[0].code);
            assert_eq!(code, expected, "{body} in {action}");
        }
    });
}

#[test]
fn a_configuration_sees_what_is_local_to_an_extended_module() {
    on_workers(|| {
        for (header, constants, expression, expected) in [
            ("EXTENDS Hidden", "B <- Nine", "LB", "<<9, <<1>>>>"),
            ("EXTENDS Hidden, Free", "F <- UB", "UF", "<<<<1>>>>"),
            ("EXTENDS Shy", "B = 4", "SB", "4"),
            ("EXTENDS Hidden, Shy", "B = 4", "SB", "tlacert::config::ambiguous"),
            ("I == INSTANCE Shy", "B <- Nine", "I!SB", "tlacert::config::unknown_name"),
        ] {
            assert_eq!(outcome(header, expression, constants), expected, "{header}: {constants}");
        }
    });
}

#[test]
fn an_instance_does_not_substitute_into_the_enabled_of_a_replacement() {
    let inner = "---- MODULE Inner ----\nVARIABLE y\nOp(p) == TRUE\nUses == Op(y)\n====";
    let body = "EXTENDS Inner\nI == INSTANCE Inner WITH y <- 0\nCan(p) == ENABLED (p' = 2)\n\
                Init == y = 0\nNext == y' = y\nOuter == Uses\nWithin == I!Uses";
    let model = |invariant| {
        super::try_model(
            body,
            &format!("INIT Init NEXT Next CONSTANT Op <- Can INVARIANT {invariant}"),
            &[inner],
        )
    };
    fixtures::on_workers(|| {
        assert!(model("Outer").is_ok());
        let refusal = model("Within").err().unwrap();
        assert_eq!(refusal.diagnostics[0].code, "tlacert::config::override_in_instance");
    });
}

/// The model is either refused for an override in an instance, or accepted.
#[track_caller]
fn assert_refusal(body: &str, config: &str, others: &[&str], is_refused: bool) {
    let code = try_model(body, config, others).err().map(|refusal| refusal.diagnostics[0].code);
    let expected = is_refused.then_some("tlacert::config::override_in_instance");
    assert_eq!(code, expected, "{config}\n{body}");
}

#[test]
fn a_replacement_brings_no_variable_under_the_enabled_of_an_instance_that_renames() {
    let base = "---- MODULE Base ----\nCONSTANT Given\nShared == FALSE\n====";
    let inner = "---- MODULE Inner ----\nEXTENDS Base\nVARIABLE v\nWith(A) == ENABLED (v' = 1 /\\ A)\n\
                 Own == With(Shared)\nConstant == With(Given)\nPlain == v = 0 /\\ Shared\n====";
    let body = "EXTENDS Base\nVARIABLE x\nI == INSTANCE Inner WITH v <- x\nAct == FALSE\n\
                Sets == x' = 2\nReads == x = 0\nNo == FALSE\nInit == x = 0\nNext == x' = x\n\
                Passed == I!With(Act)\nThrough(a) == I!With(a)\nWrapped == Through(Act)\n\
                Own == I!Own\nConstant == I!Constant\nPlain == I!Plain";
    fixtures::on_workers(|| {
        for (overrides, invariant, is_refused) in [
            ("Given = 0 Act <- Sets", "Passed", true),
            ("Given = 0 Act <- Sets", "Wrapped", true),
            ("Given = 0 Shared <- [Base] Sets", "Own", true),
            ("Given <- Reads", "Constant", true),
            ("Given = 0 Act <- No", "Wrapped", false),
            ("Given = 0 Shared <- [Base] Reads", "Plain", false),
        ] {
            let config = format!("INIT Init NEXT Next CONSTANTS {overrides} INVARIANT {invariant}");
            assert_refusal(body, &config, &[inner, base], is_refused);
        }
    });
}

#[test]
fn a_replacement_takes_no_argument_to_the_enabled_of_an_instance_in_a_new_way() {
    let inner = "---- MODULE Inner ----\nVARIABLE v\nWith(A) == ENABLED (v' = 1 /\\ A)\nId(a) == a = 0\n\
                 Test(a) == With(Id(a))\nIgnore(a) == TRUE\nOwn == With(Ignore(v))\n====";
    let body = "VARIABLE x\nI == INSTANCE Inner WITH v <- x\nJ == INSTANCE Inner WITH v <- 0\n\
                Can(a) == ENABLED a\nThrough(a) == I!With(a)\nAfter(a) == a' = 2\nOther(a) == a = 1\n\
                Drop(a) == TRUE\nKeep(a) == a\nOfTrue(G(_)) == G(TRUE)\nOfStep(G(_)) == ENABLED G(x' = 2)\n\
                Act == FALSE\nSets == x' = 2\nInit == x = 0\nNext == x' = x\nInv == ";
    on_workers(|| {
        for (overrides, invariant, is_refused) in [
            ("Can <- Through", "Can(x' = 2)", true),
            ("Can <- I!With", "Can(x' = 2)", true),
            ("OfTrue <- OfStep", "OfTrue(I!With)", true),
            ("Id <- [Inner] After", "I!Test(x)", true),
            ("Id <- [Inner] After", "I!Test(x)!:", true),
            ("Drop <- Keep", "I!With(Drop(x' = 2))", true),
            ("Drop <- Keep", "Through(Drop(x' = 2))", true),
            ("Act <- Sets", "I!With(Act)!:", true),
            ("Ignore <- [Inner] After", "J!Own", true),
            ("Id <- [Inner] Other", "I!Test(x)", false),
            ("Id <- [Inner] After", "\\A n \\in {0} : I!Test(n)", false),
            ("Drop <- Keep", "Drop(TRUE) /\\ I!With(TRUE)", false),
        ] {
            let config = format!("INIT Init NEXT Next CONSTANTS {overrides} INVARIANT Inv");
            assert_refusal(&format!("{body}{invariant}"), &config, &[inner], is_refused);
        }
    });
}

#[test]
fn the_value_of_a_constant_is_held_to_the_limits_of_an_instance_that_is_given_it() {
    let shared = "---- MODULE Shared ----\nCONSTANTS s, S(_)\n====";
    let inner = "---- MODULE Inner ----\nEXTENDS Shared\nCONSTANTS c, C(_)\nVARIABLE v\n\
                 Sets(a) == ENABLED (v' = 1 /\\ a' = 2)\nOwn == Sets(c)\nCommon == Sets(s)\n\
                 Applies == ENABLED (v' = 1 /\\ C(v))\nAppliesCommon == ENABLED (v' = 1 /\\ S(v))\n====";
    let body = "EXTENDS Shared\nVARIABLE x\nCONSTANTS c, C(_)\n\
                One == 1\nFirst == One\nNow == x\nTwo == 2\nTest(a) == a = 1\nCalls(a) == Test(a)\n\
                After(a) == a' = 2\nOther(a) == a = 2\nI == INSTANCE Inner WITH v <- x\n\
                J == INSTANCE Inner WITH v <- 0\nK == INSTANCE Inner WITH v <- 0, C <- Test\n\
                Init == x = 0\nNext == x' = x\nInv == ";
    on_workers(|| {
        for (overrides, invariant, is_refused) in [
            ("One <- Now", "I!Sets(c)", true),
            ("One <- Now", "I!Own", true),
            ("One <- Now", "I!Common", true),
            ("Test <- After", "I!Applies", true),
            ("Test <- After", "I!AppliesCommon", true),
            ("Test <- After", "J!Applies", true),
            ("Test <- After", "J!AppliesCommon", true),
            ("Test <- After", "K!Applies", true),
            ("One <- Now", r"J!Own /\ J!Common", false),
            ("One <- Two", r"I!Sets(c) /\ I!Own /\ I!Common", false),
            ("Test <- Other", r"I!Applies /\ J!AppliesCommon /\ K!Applies", false),
        ] {
            let values = "c <- First s <- First C <- Calls S <- Calls";
            let config =
                format!("INIT Init NEXT Next CONSTANTS {values} {overrides} INVARIANT Inv");
            assert_refusal(&format!("{body}{invariant}"), &config, &[inner, shared], is_refused);
        }
    });
}

#[test]
fn a_replacement_inside_an_instance_is_followed_through_the_constants_that_it_uses() {
    let shared = "---- MODULE Shared ----\nCONSTANTS s, t\nValue == 7\nTest(a) == a = 0\n====";
    let inner = "---- MODULE Inner ----\nEXTENDS Shared\nVARIABLE v\n\
                 Reads == Value = 0\nTests == Test(v)\nOwn == t = 0\n====";
    let body = "EXTENDS Shared\nVARIABLE x\nCONSTANTS c, C(_)\nFirst == c\nCalls(a) == C(a)\n\
                Second == s\nOne == 1\nCan(a) == ENABLED (a' = 2)\nIs(a) == a = 2\n\
                I == INSTANCE Inner WITH s <- 1, v <- 0\nInit == x = 0\nNext == x' = x\nInv == ";
    on_workers(|| {
        for (overrides, invariant, is_refused) in [
            ("c <- Second C <- Is", "I!Reads", true),
            ("c <- One C <- Can", "I!Tests", true),
            ("c <- One C <- Is", r"I!Reads /\ I!Tests", false),
            ("c <- Second C <- Can", "I!Own", false),
        ] {
            let values = "s = 0 t <- Second Value <- First Test <- Calls";
            let config =
                format!("INIT Init NEXT Next CONSTANTS {values} {overrides} INVARIANT Inv");
            assert_refusal(&format!("{body}{invariant}"), &config, &[inner, shared], is_refused);
        }
    });
}

#[test]
fn a_replacement_brings_no_variable_to_an_enabled_that_an_instance_leaves_as_it_is() {
    let inner = "---- MODULE Inner ----\nCONSTANT c\nVARIABLES x, y\n\
                 With(A) == ENABLED (y' = 1 /\\ A)\nOwn == With(c' = 0)\nBoth == Own /\\ x = 0\n====";
    let body = "EXTENDS Inner\nI == INSTANCE Inner WITH x <- 1\nOne == 1\nFirst == One\nNow == y\n\
                Two == 2\nAct == FALSE\nSets == y' = 2\nInit == x = 0 /\\ y = 0\n\
                Next == UNCHANGED <<x, y>>\nInv == ";
    on_workers(|| {
        for (overrides, invariant, is_refused) in [
            ("One <- Now", "I!Own", true),
            ("One <- Now", "I!Both", true),
            ("Act <- Sets", "I!With(Act)", true),
            ("One <- Two", r"I!Both /\ I!With(Act)", false),
        ] {
            let config =
                format!("INIT Init NEXT Next CONSTANTS c <- First {overrides} INVARIANT Inv");
            assert_refusal(&format!("{body}{invariant}"), &config, &[inner], is_refused);
        }
    });
}

#[test]
fn a_replacement_brings_no_variable_to_an_enabled_that_is_given_one() {
    let shared =
        "---- MODULE Shared ----\nVARIABLE y\nSets == y' = 1\nTwin == y' = 1\nAct == TRUE\n====";
    let inner = "---- MODULE Inner ----\nEXTENDS Shared\nWith(a) == ENABLED (Sets /\\ a' = 3)\n\
                 Fair(a) == WF_y(Sets /\\ a' = 3)\nBare(a) == ENABLED (Act /\\ a' = 3)\n====";
    let head = "EXTENDS Shared\nI == INSTANCE Inner\nInit == y = 0\nNext == y' = y\nClaim == ";
    on_workers(|| {
        for (overrides, claim, is_refused) in [
            ("Sets <- Twin", "I!With(y)", true),
            ("Sets <- [Shared] Twin", "I!With(y)!:", true),
            ("Sets <- Twin", "I!Fair(y)", true),
            ("Act <- Twin", "I!Bare(y)", true),
            ("Sets <- Twin", r"I!With(0) /\ I!Fair(0)", false),
            ("Act <- Twin", "I!Bare(0)", false),
        ] {
            let config = format!("INIT Init NEXT Next CONSTANTS {overrides} PROPERTY Claim");
            assert_refusal(&format!("{head}{claim}"), &config, &[inner, shared], is_refused);
        }
    });
}

#[test]
fn a_replacement_takes_only_the_value_of_what_an_instance_gives_it_under_enabled() {
    let inner = "---- MODULE Inner ----\nVARIABLE v\nOut(F(_)) == ENABLED F(v)\n====";
    let body = "VARIABLE x\nI == INSTANCE Inner WITH v <- 0\nOp(a) == a = 0\nOther(a) == a = 1\n\
                After(a) == a' = 1\nVia(G(_)) == I!Out(G)\nInv == Via(Op)\nInit == x = 0\nNext == x' = x";
    on_workers(|| {
        for (replacement, is_refused) in [("After", true), ("Other", false)] {
            let config = format!("INIT Init NEXT Next CONSTANT Op <- {replacement} INVARIANT Inv");
            assert_refusal(body, &config, &[inner], is_refused);
        }
    });
}
