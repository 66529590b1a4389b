//! Which statements about definitions that have no term share a hash, and so can be linked.

use checker::obligation::Outline;
use fixtures::load_text;
use format::Digest;

fn text(name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\n{body}\n====")
}

/// That of the last theorem of the first module, or of the fact that it cites.
fn hash(modules: &[&str]) -> Digest {
    let outline = Outline::of(&load_text(modules));
    let theorem = outline.theorems.last().unwrap();
    outline.statements[theorem.rests_on.facts.first().unwrap_or(&theorem.fact)]
}

const DOWN: &str = "EXTENDS Naturals CONSTANT c, d
Step(n) == n - c
RECURSIVE Down(_)
Down(n) == IF n = 0 THEN d ELSE Down(Step(n))
Local == LET RECURSIVE Up(_) Up(n) == Up(n + 1) IN Up(0)
THEOREM Same == Down(Local) = Down(Local) OBVIOUS";

#[test]
fn a_recursive_operator_has_one_hash_wherever_it_is_used() {
    let base = text("Base", DOWN);
    let other = text("Other", "RECURSIVE First(_) First(n) == First(n)");
    for user in [
        "EXTENDS Other, Base THEOREM TRUE BY Same",
        "I == INSTANCE Base WITH c <- 1, d <- 2 THEOREM TRUE BY I!Same",
        "CONSTANT c, d INSTANCE Base THEOREM Down(1) = Down(1) BY Same",
        &DOWN.replace("(n) == n - c", "(k) == (* again *) k - c"),
    ] {
        assert_eq!(hash(&[&text("User", user), &base, &other]), hash(&[&base]), "{user}");
    }
}

#[test]
fn whatever_a_recursive_operator_reaches_changes_the_hash() {
    let mut hashes = vec![hash(&[&text("Base", DOWN)])];
    for (old, new) in [
        ("n = 0", "n = 1"),
        ("n - c", "n + c"),
        ("n - c", "n - d"),
        ("THEN d", "THEN c"),
        ("CONSTANT c, d", "CONSTANT c VARIABLE d"),
        ("n + 1", "n + 2"),
        ("Down", "Sink"),
    ] {
        let changed = hash(&[&text("Base", &DOWN.replace(old, new))]);
        assert!(!hashes.contains(&changed), "{new}");
        hashes.push(changed);
    }
}

#[test]
fn a_recursive_operator_of_a_let_is_not_known_by_its_name() {
    let of = |value| {
        let body = format!("THEOREM LET RECURSIVE F(_) F(n) == {value} IN F(0) = 1");
        hash(&[&text("M", &body)])
    };
    assert_ne!(of("1"), of("2"));
}

#[test]
fn two_recursive_operators_that_read_alike_are_not_taken_for_one() {
    let [a, b] = ["A", "B"].map(|name| text(name, "RECURSIVE F(_) F(n) == F(n)"));
    let of = |goal: &str| {
        let body =
            format!("I == INSTANCE A J == INSTANCE B THEOREM I!F(0) = J!F(0) THEOREM {goal}");
        hash(&[&text("M", &body), &a, &b])
    };
    assert_ne!(of("I!F(1) = J!F(1)"), of("I!F(1) = I!F(1)"));
    assert_eq!(of("J!F(1) = J!F(1)"), of("I!F(1) = I!F(1)"));
}
