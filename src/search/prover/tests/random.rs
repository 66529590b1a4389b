//! Random sequents: none that has a finite counterexample is proved.

use fastrand::Rng;

use super::{sequents, truths};
use crate::derive_within;

const BUDGET: u64 = 30_000;

/// Replaces each `$` and letter by a random production of that letter, the first at depth 0.
fn expand(template: &str, depth: u32, random: &mut Rng) -> String {
    let mut parts = template.split('$');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (leaves, productions): (usize, &[&str]) = match &part[..1] {
            "i" => (
                4,
                &[
                    "a",
                    "b",
                    "0",
                    "1",
                    "$i + $i",
                    "$i - $i",
                    "$i * $i",
                    "$i % 2",
                    "$f[$i % 2]",
                    "IF $p THEN $i ELSE $i",
                    "Len($q)",
                ],
            ),
            "s" => (
                3,
                &[
                    "S",
                    "{a}",
                    "0 .. b",
                    r"$s \cup $s",
                    r"$s \cap $s",
                    r"$s \ $s",
                    r"{n# \in $s : n# < $i}",
                    r"{n# + 1 : n# \in $s}",
                ],
            ),
            "f" => (1, &["f", "[$f EXCEPT ![$i] = $i]", r"[n# \in 0 .. 1 |-> n# + $i]"]),
            "q" => (2, &["q", "<<>>", "Append($q, $i)", r"$q \o $q"]),
            _ => (
                6,
                &[
                    "$i < $i",
                    "$i = $i",
                    r"$i \in $s",
                    r"$s \subseteq $s",
                    "$f = $f",
                    "$q = $q",
                    "~$p",
                    r"$p \/ $p",
                    "$p => $p",
                    r"\E n# \in $s : n# > $i",
                    r"\A n# \in $s : n# \in $s",
                ],
            ),
        };
        let production =
            productions[random.usize(..if depth == 0 { leaves } else { productions.len() })];
        text += &format!(
            "({}){}",
            expand(&production.replace('#', &depth.to_string()), depth.saturating_sub(1), random),
            &part[1..]
        );
    }
    text
}

#[test]
fn no_first_order_sequent_with_a_finite_counterexample_is_proved() {
    let mut random = Rng::with_seed(11);
    let formulas: Vec<_> = (0..400).map(|_| expand(r"$p => $p \/ $p", 2, &mut random)).collect();
    let typed = r"NEW a \in Int, NEW b \in Nat, NEW S \in SUBSET Int, NEW f \in [0 .. 1 -> Int], NEW q \in Seq(Int)";
    let theorems = String::from_iter(
        formulas.iter().map(|formula| format!("THEOREM ASSUME {typed} PROVE {formula} OBVIOUS\n")),
    );
    let proved: Vec<_> = formulas
        .iter()
        .zip(sequents(&theorems))
        .filter(|(_, sequent)| derive_within(sequent, BUDGET).is_ok())
        .collect();
    let small = r"a \in -1 .. 2, b \in 0 .. 2, S \in SUBSET (0 .. 2), f \in [0 .. 1 -> 0 .. 1], q \in {<<>>, <<0>>, <<1, 0>>}";
    let closed: Vec<_> =
        proved.iter().map(|(formula, _)| format!(r"\A {small} : {formula}")).collect();
    for (formula, truth) in closed.iter().zip(truths(&closed)) {
        assert_eq!(truth, Some(true), "{formula}");
    }
    assert!(
        (80..320).contains(&proved.len()),
        "{} are proved, so the sample is lopsided",
        proved.len()
    );
}

/// A formula about the Boolean variables `x` and `y`.
enum Temporal {
    Atom(u8, bool),
    Not(Box<Self>),
    Implies(Box<Self>, Box<Self>),
    Always(Box<Self>),
}

impl Temporal {
    fn random(depth: u32, random: &mut Rng) -> Self {
        let choice = if depth == 0 { 0 } else { random.u8(..7) };
        let mut part = || Box::new(Self::random(depth - 1, random));
        match choice {
            0 => Self::Atom(random.u8(..2), false),
            1 | 2 => Self::Not(part()),
            3 | 4 => Self::Implies(part(), part()),
            5 => Self::Always(part()),
            _ => Self::Always(Box::new(Self::Implies(
                Box::new(Self::Atom(0, false)),
                Box::new(Self::Atom(random.u8(..2), true)),
            ))),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Atom(variable, primed) => {
                format!("{}{}", ["x", "y"][*variable as usize], if *primed { "'" } else { "" })
            }
            Self::Not(part) => format!("~({})", part.text()),
            Self::Implies(left, right) => format!("({}) => ({})", left.text(), right.text()),
            // `[][A]_v` is the only way to state an action under `[]`; it also allows stuttering.
            Self::Always(part) if part.is_action() => format!("[][{}]_<<x, y>>", part.text()),
            Self::Always(part) => format!("[]({})", part.text()),
        }
    }

    fn is_action(&self) -> bool {
        matches!(self, Self::Implies(_, right) if matches!(**right, Self::Atom(_, true)))
    }

    /// At position `at` of the behaviour that runs through `states` and then loops back to `back`.
    fn holds(&self, states: &[u8], back: usize, at: usize) -> bool {
        let next = |at: usize| if at + 1 < states.len() { at + 1 } else { back };
        match self {
            Self::Atom(variable, primed) => {
                states[if *primed { next(at) } else { at }] >> variable & 1 == 1
            }
            Self::Not(part) => !part.holds(states, back, at),
            Self::Implies(left, right) => {
                !left.holds(states, back, at) || right.holds(states, back, at)
            }
            Self::Always(part) => (at.min(back)..states.len()).all(|at| {
                part.holds(states, back, at) || (part.is_action() && states[at] == states[next(at)])
            }),
        }
    }
}

#[test]
fn no_temporal_sequent_with_a_short_lasso_against_it_is_proved() {
    let mut random = Rng::with_seed(13);
    let pairs: Vec<_> =
        (0..500).map(|_| [3, 4].map(|depth| Temporal::random(depth, &mut random))).collect();
    let theorems = pairs.iter().map(|[assumed, goal]| {
        format!("THEOREM ASSUME {} PROVE {} BY PTL\n", assumed.text(), goal.text())
    });
    let mut proved = 0;
    for ([assumed, goal], sequent) in
        pairs.iter().zip(sequents(&("VARIABLES x, y\n".to_owned() + &String::from_iter(theorems))))
    {
        if derive_within(&sequent, BUDGET).is_ok() {
            proved += 1;
            for (code, back) in (0..=255u8).flat_map(|code| (0..4).map(move |back| (code, back))) {
                let states = [0, 2, 4, 6].map(|shift| code >> shift & 3);
                assert!(
                    !assumed.holds(&states, back, 0) || goal.holds(&states, back, 0),
                    "{} does not imply {}",
                    assumed.text(),
                    goal.text()
                );
            }
        }
    }
    assert!((50..450).contains(&proved), "{proved} are proved, so the sample is lopsided");
}
