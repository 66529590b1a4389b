//! Whole proofs about recursion, counting, reals, strings, `ENABLED` and temporal quantifiers.
//! Every step is proved, but for those on a line that ends in `\* no`.

use super::steps::checked;
use crate::{Options, prove};
use checker::StepStatus;
use fixtures::load_text;

#[test]
fn a_recursive_operator_unfolds_where_it_ends() {
    checked(
        r"CONSTANT Top
VARIABLE x
RECURSIVE Tri(_), Total(_), Size(_), Up(_, _), Even(_), Odd(_), Ack(_, _), Scaled(_), Gcd(_, _)
Tri(n) == IF n = 0 THEN 0 ELSE Tri(n - 1) + n
Total(s) == IF s = <<>> THEN 0 ELSE Head(s) + Total(Tail(s))
Size(S) == IF S = {} THEN 0 ELSE 1 + Size(S \ {CHOOSE e \in S : TRUE})
Up(s, i) == CASE i > Len(s) -> 0 [] OTHER -> s[i] + Up(s, i + 1)
Even(n) == n = 0 \/ Odd(n - 1)
Odd(n) == n # 0 /\ Even(n - 1)
Ack(m, n) == IF m = 0 THEN n + 1 ELSE IF n = 0 THEN Ack(m - 1, 1) ELSE Ack(m - 1, Ack(m, n - 1))
Scaled(n) == IF n = 0 THEN x ELSE Scaled(n - 1)
Gcd(a, b) == IF b = 0 THEN a ELSE Gcd(b, a % b)
THEOREM \A a, b \in Nat : b > 0 => Gcd(a, b) = Gcd(b, a % b) BY DEF Gcd
THEOREM Tri(4) = 10 BY DEF Tri
THEOREM Tri(0) = 0 OBVIOUS \* no
THEOREM \A n \in Nat : Tri(n + 1) = Tri(n) + (n + 1) BY DEF Tri
THEOREM \A n \in Nat : Tri(n) \in Nat BY DEF Tri
THEOREM Tri(-1) = Tri(-1 - 1) + -1 BY DEF Tri \* no
THEOREM \A s \in Seq(Nat) : s # <<>> => Total(s) = Head(s) + Total(Tail(s)) BY DEF Total
THEOREM Total(<<2, 3>>) = 5 BY DEF Total
THEOREM ASSUME NEW S, IsFiniteSet(S), S # {} PROVE \E e \in S : Size(S) = 1 + Size(S \ {e}) BY DEF Size
THEOREM ASSUME NEW S, S # {} PROVE \E e \in S : Size(S) = 1 + Size(S \ {e}) BY DEF Size \* no
THEOREM \A s \in Seq(Nat) : \A i \in 1 .. Len(s) : Up(s, i) = s[i] + Up(s, i + 1) BY DEF Up
THEOREM \A n \in Nat : Even(n + 1) <=> Odd(n) BY DEF Even, Odd
THEOREM Even(1) <=> Odd(1 - 1) BY DEF Even \* no
THEOREM Ack(1, 1) = 3 BY DEF Ack
THEOREM Scaled(1)' = x' BY DEF Scaled
THEOREM Scaled(1)' = x BY DEF Scaled \* no
THEOREM \A n \in Nat : Scaled(n + 1)' = Scaled(n)' BY DEF Scaled",
        &[],
    );
}

#[test]
fn a_recursion_that_does_not_end_proves_nothing() {
    let through = "---- MODULE Through ----\nCONSTANT Op(_)\nDeny(n) == ~Op(n)\n====";
    checked(
        r"VARIABLE x
RECURSIVE Self(_), Ping(_), Pong(_), Far(_), Passed(_), Inner(_), Guard(_), Bound(_), Set(_), Inst(_)
Self(n) == ~Self(n)
Ping(n) == ~Pong(n)
Pong(n) == Ping(n)
Via(n) == ~Far(n)
Far(n) == Via(n)
Deny(Op(_), n) == ~Op(n)
Passed(n) == Deny(Passed, n)
Inner(n) == LET RECURSIVE Own(_) Own(k) == ~Inner(k) IN Own(n)
Guard(n) == IF Guard(n) THEN FALSE ELSE TRUE
Bound(n) == \A k \in {n} : ~Bound(k)
Set(n) == {k \in {n} : k \notin Set(k)}
I == INSTANCE Through WITH Op <- Inst
Inst(n) == I!Deny(n)
RECURSIVE Higher(_, _), Moving(_), Still
Higher(Op(_), n) == ~Higher(Op, n)
Moving(n) == x' = x /\ ~Moving(n)
Still == ~Still
THEOREM Self(0) <=> ~Self(0) BY DEF Self \* no
THEOREM Ping(0) <=> ~Pong(0) BY DEF Ping, Pong \* no
THEOREM Ping(0) <=> ~Pong(0) BY DEF Ping \* no
THEOREM Far(0) <=> Via(0) BY DEF Far \* no
THEOREM Far(0) <=> Via(0) BY DEF Far, Via \* no
THEOREM Passed(0) <=> Deny(Passed, 0) BY DEF Passed \* no
THEOREM Passed(0) <=> Deny(Passed, 0) BY DEF Passed, Deny \* no
THEOREM Inner(0) <=> ~Inner(0) BY DEF Inner \* no
THEOREM Guard(0) \in BOOLEAN BY DEF Guard \* no
THEOREM Bound(0) <=> ~Bound(0) BY DEF Bound \* no
THEOREM 0 \in Set(0) <=> 0 \notin Set(0) BY DEF Set \* no
THEOREM Inst(0) <=> I!Deny(0) BY DEF Inst \* no
THEOREM Higher(Self, 0) <=> ~Higher(Self, 0) BY DEF Higher \* no
THEOREM Moving(0) => x' = x BY DEF Moving \* no
THEOREM Still <=> ~Still BY DEF Still \* no
THEOREM LET RECURSIVE F(_) G(n) == ~F(n) F(n) == G(n) IN F(0) <=> G(0) OBVIOUS \* no",
        &[through],
    );
}

#[test]
fn a_recursive_operator_of_a_let_unfolds_with_what_it_captures() {
    checked(
        r"VARIABLE x
Times(a, b) == LET step == a
                   RECURSIVE Go(_)
                   Go(k) == IF k = 0 THEN 0 ELSE step + Go(k - 1)
               IN  Go(b)
THEOREM Times(5, 2) = 10 BY DEF Times
THEOREM Times(5, 2) = Times(4, 2) BY DEF Times \* no
THEOREM \A a, b \in Nat : Times(a, b + 1) = a + Times(a, b) BY DEF Times
THEOREM x' = 3 => Times(x, 1)' = 3 BY DEF Times
THEOREM x = 3 => Times(x, 1)' = 3 BY DEF Times \* no
THEOREM LET RECURSIVE F(_) F(k) == IF k = 0 THEN x ELSE F(k - 1) IN F(1)' = x' OBVIOUS
THEOREM LET RECURSIVE F(_) F(k) == IF k = 0 THEN x ELSE F(k - 1) IN F(1)' = x OBVIOUS \* no",
        &[],
    );
}

#[test]
fn a_recursive_function_unfolds_if_it_is_well_founded_everywhere() {
    checked(
        r"CONSTANTS S, N
fact[n \in Nat] == IF n = 0 THEN 1 ELSE n * fact[n - 1]
rest[i \in 0 .. N] == IF i = N THEN 0 ELSE 1 + rest[i + 1]
len[s \in Seq(S)] == IF s = <<>> THEN 0 ELSE 1 + len[Tail(s)]
size[T \in SUBSET S] == IF T = {} THEN 0 ELSE 1 + size[T \ {CHOOSE e \in T : TRUE}]
liar[n \in Nat] == IF n = 0 THEN TRUE ELSE ~liar[n]
below[n \in Int] == IF n = 0 THEN TRUE ELSE ~below[n - 1] /\ ~below[n]
THEOREM fact[3] = 6 BY DEF fact
THEOREM \A n \in Nat \ {0} : fact[n] = n * fact[n - 1] BY DEF fact
THEOREM N \in Nat => rest[N] = 0 BY DEF rest
THEOREM len[<<>>] = 0 BY DEF len
THEOREM IsFiniteSet(S) => size[{}] = 0 BY DEF size
THEOREM size[{}] = 0 BY DEF size \* no
THEOREM liar[0] BY DEF liar \* no
THEOREM below[0] BY DEF below \* no",
        &[],
    );
}

#[test]
fn finite_sets_are_counted_without_citations() {
    checked(
        r"CONSTANTS S, T, a, b, P(_), Q(_)
Quorums == {V \in SUBSET S : 2 * Cardinality(V) > Cardinality(S)}
THEOREM Cardinality({1, 2, 3, 2}) = 3 OBVIOUS
THEOREM Cardinality({a, b}) \in 1 .. 2 OBVIOUS
THEOREM Cardinality({a, b}) = 2 OBVIOUS \* no
THEOREM \A n \in Nat : IsFiniteSet(1 .. n) /\ Cardinality(1 .. n) = n OBVIOUS
THEOREM IsFiniteSet(a .. b) OBVIOUS \* no
THEOREM IsFiniteSet(S) /\ a \notin S => Cardinality(S \cup {a}) = Cardinality(S) + 1 OBVIOUS
THEOREM IsFiniteSet(S) /\ a \in S => Cardinality(S \ {a}) = Cardinality(S) - 1 OBVIOUS
THEOREM a \in S => Cardinality(S \ {a}) = Cardinality(S) - 1 OBVIOUS \* no
THEOREM IsFiniteSet(S) /\ IsFiniteSet(T) => Cardinality(S \cup T) <= Cardinality(S) + Cardinality(T) OBVIOUS
THEOREM IsFiniteSet(S) /\ T \subseteq S => IsFiniteSet(T) /\ Cardinality(T) <= Cardinality(S) OBVIOUS
THEOREM IsFiniteSet(T) /\ T \subseteq S => IsFiniteSet(S) OBVIOUS \* no
THEOREM IsFiniteSet(S) => (Cardinality(S) > 0 <=> \E e : e \in S) OBVIOUS
THEOREM Cardinality(S) = 0 => S = {} OBVIOUS \* no
THEOREM IsFiniteSet(S) /\ a \in S /\ b \in S /\ Cardinality(S) <= 1 => a = b OBVIOUS
THEOREM IsFiniteSet(S) => Cardinality({<<e>> : e \in S}) <= Cardinality(S) OBVIOUS
THEOREM IsFiniteSet(S) => \A V, W \in Quorums : \E e \in V : e \in W BY DEF Quorums
THEOREM \A V, W \in Quorums : V \cap W # {} BY DEF Quorums \* no
THEOREM ASSUME IsFiniteSet(S), a \in S, ~P(a), \A e \in S : Q(e) <=> P(e) \/ e = a
        PROVE  Cardinality({e \in S : Q(e)}) = Cardinality({e \in S : P(e)}) + 1 OBVIOUS",
        &[],
    );
}

#[test]
fn an_operator_that_only_has_the_name_of_a_built_in_one_is_not_counted() {
    let own =
        "---- MODULE Own ----\nCardinality(S) == 7\nIsFiniteSet(S) == FALSE\nReal == {}\n====";
    checked(
        r"I == INSTANCE Own
THEOREM I!Cardinality({}) = 0 OBVIOUS \* no
THEOREM I!IsFiniteSet({}) OBVIOUS \* no
THEOREM 1 \in I!Real OBVIOUS \* no",
        &[own],
    );
}

#[test]
fn powers_and_divisibility() {
    checked(
        r"Divides(d, n) == \E q \in Int : n = q * d
THEOREM \A a \in Int : a^2 >= 0 /\ a^1 = a OBVIOUS
THEOREM \A n \in Nat : 0^(n + 1) = 0 OBVIOUS
THEOREM \A n \in Nat : 0^n \in Nat OBVIOUS \* no
THEOREM \A d, a, b \in Int : Divides(d, a) /\ Divides(d, b) => Divides(d, a - b) BY DEF Divides
THEOREM \A d, a, b \in Int : Divides(d, a) => Divides(d, a * b) BY DEF Divides
THEOREM \A d, a, b \in Int : Divides(d, a + b) => Divides(d, a) BY DEF Divides \* no
THEOREM \A a \in Int : Divides(3, a) \/ Divides(3, a + 1) \/ Divides(3, a + 2) BY DEF Divides",
        &[],
    );
}

#[test]
fn selections_and_strings() {
    checked(
        r#"CONSTANTS S, P(_)
THEOREM \A s \in Seq(S), e \in S : P(e) => Len(SelectSeq(Append(s, e), P)) = Len(SelectSeq(s, P)) + 1 OBVIOUS
THEOREM SelectSeq(<<1, 2, 3>>, LAMBDA n : n # 2) = <<1, 3>> OBVIOUS
THEOREM SelectSeq(<<1, 3>>, LAMBDA n : TRUE) = <<3, 1>> OBVIOUS \* no
THEOREM Len("abc") = 3 /\ "" = <<>> /\ "ab"[2] = "b"[1] OBVIOUS
THEOREM "a" \o "bc" = "abc" /\ Tail("abc") = "bc" OBVIOUS
THEOREM "a" \o "b" = "ba" OBVIOUS \* no
THEOREM ASSUME NEW a \in Seq(S), NEW b \in Seq(S), P(a \o (b \o a)) PROVE P(a \o b \o a) OBVIOUS
THEOREM "a"[1] # "a" OBVIOUS \* no"#,
        &[],
    );
}

#[test]
fn the_reals_are_an_ordered_field() {
    checked(
        r"THEOREM Nat \subseteq Real OBVIOUS
THEOREM \A a, b \in Real : a < b => a < (a + b) / 2 /\ (a + b) / 2 < b OBVIOUS
THEOREM \A a, b \in Real : (a + b) * (a - b) = a * a - b * b OBVIOUS
THEOREM \A a \in Real : a * a >= 0 OBVIOUS
THEOREM \A a \in Real \ {0} : a * (1 / a) = 1 OBVIOUS
THEOREM \A a \in Real : a * (1 / a) = 1 OBVIOUS \* no
THEOREM \A a, b \in Real : a < b => a + 1 <= b OBVIOUS \* no
THEOREM 1 / 2 \in Int OBVIOUS \* no
THEOREM \A a : a + 1 > a /\ 1 \in Real OBVIOUS \* no",
        &[],
    );
}

#[test]
fn enabled_when_it_is_primed_nested_or_opaque() {
    checked(
        r"VARIABLES x, y
Take == x > 0 /\ x' = x - 1
THEOREM (ENABLED Take)' <=> x' > 0 BY DEF Take
THEOREM (ENABLED Take)' <=> x > 0 BY DEF Take \* no
THEOREM (ENABLED Take)' <=> x' > 0 OBVIOUS \* no
THEOREM x = 2 => ENABLED (Take /\ (ENABLED Take)') BY DEF Take
THEOREM x = 1 => ENABLED (Take /\ (ENABLED Take)') BY DEF Take \* no
THEOREM Take => ENABLED Take OBVIOUS
THEOREM ENABLED Take => Take OBVIOUS \* no
THEOREM ENABLED <<y' \in Int>>_y OBVIOUS",
        &[],
    );
}

#[test]
fn temporal_steps_under_quantifiers() {
    checked(
        r"CONSTANTS S, P(_, _)
VARIABLE x
LEMMA Each == ASSUME NEW a \in S, NEW b \in S PROVE P(a, x) ~> P(b, x) OMITTED \* no
THEOREM ASSUME NEW c \in S, NEW d \in S PROVE []<>P(d, x) => []<>P(c, x) BY Each, PTL
THEOREM ASSUME NEW c, NEW d \in S PROVE []<>P(d, x) => []<>P(c, x) BY Each, PTL \* no
THEOREM (\A a \in S : P(a, x) ~> x = 1) => ((\E a \in S : P(a, x)) ~> x = 1) OBVIOUS
THEOREM (\A a \in S : <>[]P(a, x)) => \A a \in S : []<>P(a, x) OBVIOUS
THEOREM (\A a \in S : []<>P(a, x)) => []\A a \in S : <>P(a, x) OBVIOUS
THEOREM (\A a \in S : <>P(a, x)) => []\A a \in S : <>P(a, x) OBVIOUS \* no
THEOREM (\A a \in {3, 4, 5} : <>[]P(a, x)) => <>[]\A a \in {3, 4, 5} : P(a, x) OBVIOUS
THEOREM (\A a \in {3, 4} : []<>P(a, x)) => <>\A a \in {3, 4} : P(a, x) OBVIOUS \* no
THEOREM (\A a \in S : <>[]P(a, x)) => <>[]\A a \in S : P(a, x) OBVIOUS \* no",
        &[],
    );
}

#[test]
fn the_definitions_of_an_instance_in_a_let_need_no_citation() {
    let cell = "---- MODULE Cell ----\nCONSTANT c\nInner == {c}\nOuter == Inner\n====";
    checked(
        r"Named == INSTANCE Cell WITH c <- 1
THEOREM \A a : LET I == INSTANCE Cell WITH c <- a IN a \in I!Outer OBVIOUS
THEOREM 1 \in Named!Outer OBVIOUS \* no",
        &[cell],
    );
}

#[test]
fn a_formula_of_an_extended_use_counts_only_through_a_fact_that_states_it() {
    let base = "---- MODULE Base ----\nCONSTANTS P, Q\nASSUME P\nUSE P, Q\n====";
    let root = "---- MODULE M ----\nEXTENDS Base\nTHEOREM P OBVIOUS\nTHEOREM Q OBVIOUS\n====";
    let (report, _) = prove(&load_text(&[root, base]), &Options::default());
    let statuses = Vec::from_iter(report.steps.iter().map(|step| step.status));
    assert_eq!(statuses, [StepStatus::Proved, StepStatus::Failed]);
    assert_eq!(report.theorems[0].assumes.len(), 1);
}

#[test]
fn the_simplest_members_of_a_set_are_tried() {
    checked(
        r"CONSTANTS S, R
THEOREM \E s \in Seq(S) : Len(s) = 0 OBVIOUS
THEOREM ASSUME NEW e \in S PROVE \E s \in Seq(S) : Len(s) = 1 /\ s[1] = e OBVIOUS
THEOREM \E f \in [S -> S] : \A e \in S : f[e] = e OBVIOUS
THEOREM ASSUME NEW e \in S PROVE \E T \in SUBSET S : T # {} /\ \A a, b \in T : a = b OBVIOUS
THEOREM \E s \in Seq(S) : Len(s) = 1 OBVIOUS \* no",
        &[],
    );
}
