//! Whole proofs. Every step is proved, but for those on a line that ends in `\* no`.

use super::module;
use crate::{Options, prove};
use checker::{StepStatus, TheoremStatus};
use fixtures::load_text;
use host::report::Report;

pub(super) fn checked(body: &str, others: &[&str]) -> Report {
    let text = module(body);
    let spec = load_text(&[&[text.as_str()], others].concat());
    let report = host::certificates::recheck(&prove(&spec, &Options::default()).1.unwrap());
    let marked = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.ends_with(r"\* no"))
        .map(|(_, number)| number);
    let open =
        report.steps.iter().filter(|step| step.status != StepStatus::Proved).map(|step| step.line);
    assert_eq!(Vec::from_iter(open), Vec::from_iter(marked), "{text}");
    assert!(!report.steps.is_empty());
    report
}

#[test]
fn sets_functions_and_sequences() {
    checked(
        r#"CONSTANTS S, T, F(_)
THEOREM (S \cup T) \ T \subseteq S OBVIOUS
THEOREM (S \cup T) \ T = S OBVIOUS \* no
THEOREM F(S \cap T) = F(T \cap S) OBVIOUS
THEOREM ASSUME NEW f PROVE \A a \in S : f[a] # {z \in S : z \notin f[z]} OBVIOUS
THEOREM ASSUME NEW r \in [a : S, b : T], NEW t \in T PROVE [r EXCEPT !.b = t] \in [a : S, b : T] OBVIOUS
THEOREM [a \in S, b \in T |-> a] \in [S \X T -> S] OBVIOUS
THEOREM [<<a, b>> \in S \X T |-> a] \in [S \X T -> S] OBVIOUS
THEOREM ASSUME NEW p \in S PROVE [<<a, b>> \in S |-> a][p] = p[1] OBVIOUS \* no
THEOREM {a : <<a, b>> \in S \X T} \subseteq S OBVIOUS
THEOREM ASSUME NEW s \in Seq(S), NEW e \in S PROVE Tail(<<e>> \o s) = s OBVIOUS
THEOREM ASSUME NEW s \in Seq(S) PROVE SelectSeq(s, F) \in Seq(S) OBVIOUS
THEOREM ASSUME NEW s \in Seq(S) PROVE Tail(s) \in Seq(S) OBVIOUS \* no
THEOREM ASSUME F(<<>>), NEW s \in Seq(S), Len(s) = 0 PROVE F(s) OBVIOUS
THEOREM "a" \notin Int OBVIOUS \* no"#,
        &[],
    );
}

#[test]
fn arithmetic() {
    checked(
        r"THEOREM \A a, b \in Int : 2 * a # 2 * b + 1 OBVIOUS
THEOREM \A a \in Nat : (a + a) % 2 = 0 OBVIOUS
THEOREM \A a, b \in Int : (a + b) * (a - b) = a * a - b * b OBVIOUS
THEOREM \A a, b \in Nat : a * b = 0 => a = 0 \/ b = 0 OBVIOUS
THEOREM \A a, b \in Int : a * b >= 0 OBVIOUS \* no
THEOREM \A a, b : a - b \in 0 .. 2 => a - b < 3 OBVIOUS
THEOREM \A a : a - a = 0 OBVIOUS \* no
THEOREM ASSUME NEW P(_), P(0), \A n \in Nat : P(n) => P(n + 1) PROVE \A n \in Nat : P(n) OBVIOUS",
        &[],
    );
}

#[test]
fn integers_of_any_size() {
    checked(
        r"CONSTANT Bits
ASSUME Wide == Bits = 128
Word == 0 .. 2^64 - 1
M == 340282366920938463463374607431768211456
THEOREM \A a \in 1 .. 281474976710655 : a - 1 \in 0 .. 281474976710655 OBVIOUS
THEOREM \A a, b \in 0 .. M - 1 : (a + b) % M = IF a + b < M THEN a + b ELSE a + b - M BY DEF M
THEOREM \A a, b \in Int : M * a # M * b + 1 BY DEF M
THEOREM \E a \in M .. M + 4 : a = M BY DEF M
THEOREM 2^Bits = M /\ 2^(Bits \div 2) = 256^8 BY Wide DEF M
THEOREM (-2)^63 = -9223372036854775808 OBVIOUS
THEOREM 2^64 = 18446744073709551617 OBVIOUS \* no
THEOREM \A a \in Word : a \div 2^32 < 2^32 BY DEF Word
THEOREM \A a, b \in Word : (((a + b) % 2^64) - b) % 2^64 = a BY DEF Word
THEOREM \A a \in Word : (a % 2^32) % 2^16 = a % 2^16 BY DEF Word
THEOREM \A a \in 0 .. M : a + 1 \in 0 .. M BY DEF M \* no",
        &[],
    );
}

#[test]
fn only_and_hide_leave_what_they_should() {
    let report = checked(
        r"CONSTANTS S, P, Q
LEMMA Given == P /\ Q OMITTED \* no
THEOREM ASSUME NEW a \in S, a = 1 PROVE TRUE
<1>1. a + 1 = 2 /\ a # 0 OBVIOUS
<1>2. a \in S BY ONLY TRUE
<1>3. a = 1 BY ONLY TRUE \* no
<1> USE ONLY Given
<1>4. a # 0 OBVIOUS \* no
<1>5. a # 0 BY a # 0
<1> HIDE MODULE M
<1>6. P OBVIOUS \* no
<1>7. P BY P
<1> QED OBVIOUS",
        &[],
    );
    assert!(report.theorems.iter().all(|theorem| theorem.status != TheoremStatus::Proved));
}

#[test]
fn a_step_with_many_facts_finds_the_one_that_it_needs() {
    let facts = String::from_iter((0..200).map(|n| format!("P({n}), ")));
    let theorem = |goal| format!("THEOREM ASSUME NEW P(_), {facts} TRUE PROVE P({goal}) OBVIOUS\n");
    checked(&String::from_iter([0, 100, 199].map(theorem)), &[]);
}

#[test]
fn steps_of_every_kind() {
    checked(
        r"CONSTANT S
THEOREM \A a \in S : a # a => \E b \in Nat : b = a
<1> TAKE a \in S
<1> HAVE a # a
<1> WITNESS 0 \in Nat
<1> QED OBVIOUS
THEOREM \A a \in S : a \in Nat
<1> TAKE a \in Nat \* no
<1> QED OBVIOUS
THEOREM \E a \in S : TRUE
<1> WITNESS 1 \in Nat \* no
<1> QED OBVIOUS
THEOREM S = {} => FALSE
<1> HAVE S # S \* no
<1> QED OBVIOUS
THEOREM TRUE
<1> DEFINE Two == 2
<1>1. Two = 2 OBVIOUS
<1> HIDE DEF Two
<1>2. Two > 1 OBVIOUS \* no
<1>3. Two > 1 BY <1>1
<1> USE <1>1
<1>4. Two > 0 BY ONLY TRUE \* no
<1>5. FALSE BY <1>5 \* no
<1> QED OBVIOUS
THEOREM Circular == FALSE BY Circular \* no",
        &[],
    );
}

#[test]
fn schemas_and_modalities() {
    checked(
        r"VARIABLES x, y
After(e) == e'
Twice(e) == After(e)
Apply(F(_), e) == F(e)
LEMMA Moves == ASSUME NEW STATE s, NEW STATE t, s' = t', t' = t PROVE s' = t OBVIOUS
LEMMA Free == ASSUME NEW VARIABLE v PROVE ENABLED (v' = 0 /\ x' = 1) BY ExpandENABLED \* no
LEMMA Any == ASSUME NEW VARIABLE v PROVE ENABLED (v' = x + 1) BY ExpandENABLED
LEMMA ASSUME NEW VARIABLE v PROVE (v' = 0) \cdot (x' = v) <=> x' = 0 BY ExpandCdot
LEMMA ASSUME NEW VARIABLE v PROVE (v' = 0) \cdot (x = 1) BY ExpandCdot \* no
LEMMA ASSUME NEW VARIABLE v, NEW VARIABLE w PROVE ENABLED (v' # w') BY ExpandENABLED \* no
LEMMA ASSUME NEW STATE s PROVE ENABLED (s' = 0) BY ExpandENABLED \* no
THEOREM ENABLED (y' = x + 1) BY Any
THEOREM ASSUME NEW c PROVE ENABLED (c' = x + 1) BY Any \* no
THEOREM ASSUME NEW STATE s PROVE ENABLED (s' = x + 1) BY Any \* no
LEMMA Keeps == ASSUME NEW c PROVE c = 0 => [](c = 0) BY PTL
THEOREM x = y => Twice(x) = Twice(y) OBVIOUS \* no
THEOREM x = y => Apply(After, x) = Apply(After, y) OBVIOUS \* no
THEOREM x = 0 => [](x = 0) BY Keeps \* no
THEOREM (\A n \in Nat : [](x # n)) => [](\A n \in Nat : x # n) OBVIOUS
THEOREM [](\E n \in Nat : x = n) => \E n \in Nat : [](x = n) OBVIOUS \* no
Up == x' = x + 1
THEOREM ENABLED Up BY ExpandENABLED \* no
THEOREM ENABLED Up BY ExpandENABLED, AutoUSE
THEOREM ASSUME x \in Nat PROVE ENABLED Up <=> ENABLED <<Up>>_x
<1>1. Up <=> <<Up>>_x BY DEF Up
<1> QED BY <1>1, ENABLEDaxioms
THEOREM ASSUME ~Up PROVE ENABLED Up => ENABLED FALSE
<1>1. Up => FALSE OBVIOUS
<1> QED BY <1>1, ENABLEDaxioms \* no
THEOREM ASSUME [][Up]_x, WF_x(Up) PROVE x = 0 ~> x = 1
<1>1. x = 0 => ENABLED <<Up>>_x BY ExpandENABLED DEF Up
<1>2. x = 0 /\ [Up]_x => (x = 0)' \/ (x = 1)' BY DEF Up
<1>3. x = 0 /\ <<Up>>_x => (x = 1)' BY DEF Up
<1> QED BY <1>1, <1>2, <1>3, PTL",
        &[],
    );
}

#[test]
fn compositions() {
    checked(
        r"VARIABLES x, y
Up == x' = x + 1
Down == y' = y - 1
Positive == x > 0
THEOREM x \in Int => (Up \cdot Up <=> x' = x + 2) BY ExpandCdot DEF Up
THEOREM x \in Int /\ Up \cdot Up \cdot Up => x' = x + 3 BY ExpandCdot, AutoUSE
THEOREM Up \cdot Down => x' = x + 1 BY ExpandCdot, AutoUSE \* no
THEOREM Up \cdot Down => y' = y - 1 BY ExpandCdot, AutoUSE \* no
THEOREM (x' = 0) \cdot Positive => Positive BY ExpandCdot \* no
THEOREM ~((x' = 0) \cdot Positive) BY ExpandCdot DEF Positive
THEOREM x = 0 => ENABLED (Up \cdot (Positive /\ Up)) BY ExpandENABLED, ExpandCdot, AutoUSE
THEOREM ENABLED (Up /\ Down) <=> ENABLED Up /\ ENABLED Down BY ENABLEDaxioms",
        &[],
    );
}

#[test]
fn second_order_lemmas_are_matched() {
    checked(
        r"LEMMA Down == ASSUME NEW P(_), \A n \in Nat : P(n + 1) => P(n), P(3) PROVE \A n \in 0 .. 3 : P(n) OMITTED \* no
THEOREM ASSUME NEW f, \A k \in Nat : f[k + 1] = 1 => f[k] = 1, f[3] = 1 PROVE \A k \in 0 .. 3 : f[k] = 1 BY Down",
        &[],
    );
}

#[test]
fn an_instance_keeps_its_assumptions_and_its_primed_variables() {
    let cell = "---- MODULE Cell ----\nEXTENDS Integers\nCONSTANT K\nVARIABLE v\nASSUME Big == K > 9\nCanSet == ENABLED (v' = 1)\nTHEOREM Bigger == K > 8\n====";
    let report = checked(
        r"VARIABLE x
Small == INSTANCE Cell WITH K <- 0, v <- 0
Large == INSTANCE Cell WITH K <- 10, v <- x
THEOREM FALSE BY Small!Bigger \* no
THEOREM Uses == 10 > 8 BY Large!Bigger
THEOREM Small!CanSet BY ExpandENABLED DEF Small!CanSet
THEOREM ~Small!CanSet BY ExpandENABLED DEF Small!CanSet \* no",
        &[cell],
    );
    assert_eq!(
        Vec::from_iter(report.theorems[1].assumes.iter().map(ToString::to_string)),
        ["Cell!Bigger"]
    );
}

#[test]
fn a_theorem_that_rests_on_an_open_step_is_incomplete() {
    let report = checked(
        "LEMMA A == 1 = 2 \\* no\nLEMMA B == 2 = 3 BY A\nLEMMA C == 3 = 4 BY B\nLEMMA D == 1 = 1 OBVIOUS",
        &[],
    );
    let proved = report.theorems.iter().map(|theorem| theorem.status == TheoremStatus::Proved);
    assert_eq!(Vec::from_iter(proved), [false, false, false, true]);
}
