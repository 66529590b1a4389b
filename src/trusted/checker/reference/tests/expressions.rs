use super::{last_assumption, model, on_workers};
use crate::reference::{Cause, Result, Value};

/// `N` is 3, but not a constant that evaluation could fold, when it is a parameter.
fn evaluate(expression: &str) -> Result<Value> {
    let body = format!("CONSTANTS m, n, t, u\nAt(N) == {expression}\nASSUME At(3)");
    last_assumption(&model(&body, "CONSTANTS n = n m = m t = t_1 u = u_1"))
}

fn hold(formulas: &[&str]) {
    on_workers(|| {
        for formula in formulas {
            let value = evaluate(formula).map_err(|error| error.message().to_owned());
            assert_eq!(value, Ok(Value::Boolean(true)), "{formula}");
        }
    });
}

fn fail(cause: Cause, expressions: &[&str]) {
    on_workers(|| {
        for expression in expressions {
            assert_eq!(
                evaluate(expression).map_err(|error| error.cause()),
                Err(cause),
                "{expression}"
            );
        }
    });
}

#[test]
fn values_print_in_canonical_order() {
    on_workers(|| {
        for (expression, text) in [
            ("{3, -1, m, 2, n}", "{n, m, -1, 2, 3}"),
            ("SUBSET {2, 1, 3}", "{{}, {1}, {2}, {3}, {1, 2}, {1, 3}, {2, 3}, {1, 2, 3}}"),
            ("{<<2>>, <<1, 1>>, <<>>, 0 :> 5}", "{<<>>, (0 :> 5), <<2>>, <<1, 1>>}"),
            ("[zebra |-> TRUE, ant |-> \"a\\\"b\\n\"]", "[zebra |-> TRUE, ant |-> \"a\\\"b\\n\"]"),
            ("[x \\in {\"a b\"} |-> 1]", "(\"a b\" :> 1)"),
            ("{\"z\" \\o \"z\", \"y\" \\o \"y\", \"z\"}", "{\"z\", \"yy\", \"zz\"}"),
            ("BOOLEAN \\X {1}", "{<<FALSE, 1>>, <<TRUE, 1>>}"),
        ] {
            assert_eq!(evaluate(expression).unwrap().to_string(), text);
        }
    });
}

#[test]
fn equal_values_have_one_form() {
    hold(&[
        "<<5, 6>> = [i \\in {2, 1} |-> i + 4]",
        "[a |-> 1, b |-> 2] = (\"b\" :> 2 @@ \"a\" :> 1 @@ \"b\" :> 7)",
        "[x \\in {} |-> 1] = <<>> /\\ N..2 = {}",
        "[x \\in 1..2, <<y, z>> \\in {<<N, 4>>} |-> x + y + z][2, <<3, 4>>] = 9",
        "[<<1, <<2>>>> EXCEPT ![2][1] = @ + N, ![9] = 0, ![1] = @ - 1] = <<0, <<5>>>>",
        "{x + y : x, y \\in 1..2} = 2..4 /\\ UNION {{1}, {N}} = {1, 3}",
        "m # 1 /\\ m # \"m\" /\\ m # {} /\\ m # t /\\ m \\notin Nat /\\ m \\notin SUBSET {1}",
    ]);
}

#[test]
fn division_rounds_down() {
    hold(&[
        "(-7) \\div 2 = -4",
        "7 \\div (-2) = -4",
        "(-7) % N = 2",
        "(-1) ^ 1001 = -1",
        "2 ^ 62 > 0",
    ]);
}

#[test]
fn sets_are_compared_without_being_built() {
    hold(&[
        "0..2 ^ 40 # {} /\\ {1} # SUBSET (1..80) /\\ [1..40 -> BOOLEAN] # [1..N -> BOOLEAN]",
        "N..2 ^ 40 = 3..2 ^ 40 /\\ N..2 ^ 40 # 4..2 ^ 40 + 1 /\\ SUBSET (1..30) # SUBSET (2..31)",
    ]);
    hold(&["SUBSET (N..60) \\subseteq SUBSET Nat /\\ ~(SUBSET (1..60) \\subseteq SUBSET (1..59))"]);
    hold(&["SUBSET (1..80) # SUBSET (1..90) /\\ SUBSET (N..80) = SUBSET (3..80)"]);
    hold(&[
        "N..2 ^ 40 \\subseteq Nat /\\ ~(1..2 ^ 40 \\subseteq N..2 ^ 41) /\\ N..0 \\subseteq 7..8",
    ]);
    fail(Cause::TooLarge, &["[1..80 -> BOOLEAN] = [1..90 -> BOOLEAN]"]);
}

#[test]
fn an_old_result_is_evaluated_only_where_it_is_used() {
    hold(&[
        "[[i \\in Nat |-> [j \\in Nat |-> j]] EXCEPT ![N] = 1][3] = 1",
        "[[i \\in Nat |-> i] EXCEPT ![3] = [j \\in Int |-> @ + j]][N][7] = 10",
        "[[i \\in Nat |-> [j \\in Nat |-> i + j]] EXCEPT ![N][1] = 2 * @][3][1] = 8",
        "[<<<<1, 2>>>> EXCEPT ![1] = [<<@>> EXCEPT ![1][@[2]] = @ + N]] = <<<<<<1, 5>>>>>>",
    ]);
}

#[test]
fn a_recursive_operator_takes_operators() {
    hold(&[
        "LET RECURSIVE Times(_, _, _)
             Times(F(_), k, v) == IF k = 0 THEN v ELSE Times(F, k - 1, F(v))
         IN Times(LAMBDA z : N * z, 4, 1) = 81",
        "LET RECURSIVE Odd(_, _), Even(_, _)
             Odd(k, F(_, _)) == Even(k - 1, LAMBDA a, b : F(b, a))
             Even(k, F(_, _)) == IF k = 0 THEN F(1, N) ELSE Odd(k, F)
         IN Even(3, -) = 2",
    ]);
}

#[test]
fn membership_needs_no_enumeration() {
    hold(&[
        "<<{1}, {N}>> \\in Seq(SUBSET Nat) /\\ <<{-1}>> \\notin Seq(SUBSET Nat)",
        "[a |-> <<N, \"s\">>] \\in [a : Int \\X STRING] /\\ [b |-> 1] \\notin [a : Int]",
        "[i \\in 1..99 |-> i] \\in [1..99 -> 1..99] /\\ <<1>> \\notin [1..2 -> Nat]",
        "N \\in {x \\in Nat \\ {0} : x % 2 = 1} \\cup {-1} /\\ {1, N} \\subseteq Nat \\cap Int",
        "LET In(x, S) == x \\in S \\cup {-1} IN In(N, Nat) /\\ ~In(-2, Nat)",
        "<<1, 2>> \\in UNION {[1..k -> Nat] : k \\in 0..N} /\\ -1 \\in UNION {Nat, {-1}}",
        "LET Types == [a |-> [k \\in Nat |-> Int]] IN -N \\in Types.a[7]",
        "Nat \\cap {-1, N} = {3} /\\ {-1, N} \\ Nat = {-1} /\\ N \\in Any",
        "Cardinality(SUBSET (1..40)) = 2 ^ 40 /\\ \\E S \\in SUBSET (1..40) : S = {2}",
        "IsFiniteSet(1..N) /\\ ~IsFiniteSet(Nat) /\\ ~IsFiniteSet(Seq({N})) /\\ Seq({}) = {<<>>}",
    ]);
}

#[test]
fn only_what_is_needed_is_evaluated() {
    hold(&[
        "LET f == [k \\in Nat |-> k] IN [f EXCEPT ![N] = @ + 1][N] = 4 /\\ 9 \\in DOMAIN f",
        "LET f[i \\in 0..N] == [j \\in 0..N |-> IF j = 0 THEN i ELSE f[i][j - 1] + 1] IN f[2] = [j \\in 0..3 |-> 2 + j]",
        "LET First(a, b) == a IN First(TRUE, 1 \\div 0)",
        "LET f == [x \\in 0..N |-> 6 \\div x] IN f[2] = 3",
        "(N = 3 \\/ <<>>[1]) /\\ (N = 4 => <<>>[1])",
        "(CASE N = 3 -> 1 [] N > 0 -> 2 [] OTHER -> <<>>[1]) = 1",
        "LET fib[k \\in Nat] == IF k < 2 THEN k ELSE fib[k - 1] + fib[k - 2] IN fib[80] = 23416728348467685",
        "LET RECURSIVE Twice(_, _) Twice(k, x) == IF k = 0 THEN x ELSE Twice(k - 1, x + x) IN Twice(60, 1) = 2 ^ 60",
        "LET RECURSIVE Down(_) Down(k) == k = 0 \\/ Down(k - 1) IN Down(10000)",
        "LET Apply(F(_), x) == F(F(x)) IN \\A y \\in {N} : Apply(LAMBDA z : z * y, 1) = 9",
    ]);
}

#[test]
fn strings_are_sequences_to_some_operators() {
    hold(&[
        "Len(\"abc\") = N",
        "SubSeq(\"abc\", 2, 3) = Tail(\"abc\")",
        "ToString({N}) \\o \"!\" = \"{3}!\"",
    ]);
}

#[test]
fn what_has_no_value_is_an_error() {
    fail(
        Cause::Incomparable,
        &["N = \"a\"", "<<N>> = <<TRUE>>", "{N, \"a\"}", "\"a\" \\in {N}", "t = u", "t = 1"],
    );
    fail(
        Cause::OutsideDomain,
        &["<<1>>[N]", "[a |-> N].b", "Head(<<>>)", "Tail(<<>>)", "SubSeq(<<1>>, 1, N)"],
    );
    fail(
        Cause::OutsideDomain,
        &["[x \\in Nat |-> x][-N]", "LET f[k \\in Nat] == f[k - 1] IN f[N]"],
    );
    fail(Cause::NoChoice, &["CHOOSE x \\in 1..N : x > N", "CASE N = 1 -> TRUE"]);
    fail(
        Cause::Arithmetic,
        &["2 ^ 63", "2 ^ 62 * 2", "N \\div 0", "N % (-1)", "0 ^ 0", "2 ^ (-1)"],
    );
    fail(Cause::WrongKind, &["N + TRUE", "N /\\ TRUE", "\\E x \\in N : TRUE", "Len([a |-> N])"]);
    fail(
        Cause::Infinite,
        &["\\A x \\in Nat : x >= 0", "\\E x : x = N", "CHOOSE x : x \\notin {N}", "Nat = Int"],
    );
    fail(Cause::TooLarge, &["{SUBSET (1..40)}"]);
    fail(
        Cause::TooDeep,
        &[
            "LET RECURSIVE Up(_) Up(k) == Up(k + 1) IN Up(N)",
            "LET f[k \\in Nat] == f[k + 1] IN f[N]",
        ],
    );
    fail(Cause::Assertion, &["Assert(N = 4, \"no\")"]);
    fail(
        Cause::Unrepeatable,
        &["RandomElement({N})", "TLCSet(1, N)", "TLCGet(\"level\")", "JavaTime"],
    );
    fail(Cause::Unsupported, &["99999999999999999999 > N"]);
}

#[test]
fn an_error_shows_the_expression_the_values_and_the_definitions() {
    on_workers(|| {
        let model = model("Third(s) == s[3]\nOuter == 1 + Third(<<7, 8>>)\nASSUME Outer = 1", "");
        let diagnostic = last_assumption(&model).unwrap_err().diagnostic();
        assert_eq!(diagnostic.message, "3 is outside the domain of <<7, 8>>");
        let labelled: Vec<_> =
            diagnostic.labels.iter().map(|(span, _)| model.spec.sources.text(*span)).collect();
        assert_eq!(labelled, ["s[3]", "Third(<<7, 8>>)", "Outer"]);
    });
}

#[test]
fn a_constant_that_selects_lines_of_a_log_is_built_once() {
    let body = r"Last(n) == CHOOSE k \in 1..5000 : k = 1000 * n
Lines == UNION {{k \in 1..Last(n) : k % 7 = n} : n \in 1..3}
ASSUME Cardinality({l \in 1..3000 : l \in Lines}) = 858";
    fixtures::on_workers(|| {
        let model = super::model(body, "");
        let machine = super::Machine::new(&model).with_fuel(500_000);
        assert_eq!(machine.false_assumption().unwrap(), None);
    });
}
