//! Claims about numbers, sequences, strings and counting, each with its negation.

use fastrand::Rng;

use crate::case::{Case, File, LEAF, Line};

const THEOREMS: usize = 4;

/// `$B` is a formula, `$N` a number, `$Q` a sequence and `$S` a set. `$A` is a number without parts.
/// The first form of each has no part of its own sort.
fn forms(sort: &str) -> &'static [&'static str] {
    match sort {
        "A" => &["a", "a", "b", "b", "0", "1", "2", "(-1)"],
        "N" => &[
            "$A",
            "$A",
            "$N + $N",
            "$N - $N",
            "$N * $A",
            "$N / 2",
            "$A / $A",
            r"$N \div 2",
            "$N % $A",
            "$A ^ $A",
            "Len($Q)",
            "Cardinality($S)",
        ],
        "Q" => &[
            "<<$A, $A>>",
            r#""""#,
            r#""a""#,
            r#""ab""#,
            "<<>>",
            r"$Q \o $Q",
            "Append($Q, $A)",
            "SelectSeq($Q, LAMBDA # : # = $A)",
        ],
        "S" => {
            &["{$A, $A}", r"$S \cup $S", r"$S \ $S", r"{# \in $S : # < $A}", r"{# * $A : # \in $S}"]
        }
        _ => &[
            "$N < $N",
            "$N <= $N",
            "$N = $N",
            "$Q = $Q",
            "$Q[1] = $Q[1]",
            r"$N \in Int",
            r"$N \in Nat",
            r"$N \in Real",
            "$B => $B",
            r"$B \/ $B",
        ],
    }
}

struct Writer {
    random: Rng,
    names: usize,
}

impl Writer {
    fn text(&mut self, sort: &str, depth: u32) -> String {
        let among = if depth == 0 && sort != "A" { &forms(sort)[..1] } else { forms(sort) };
        self.names += 1;
        let form =
            among[self.random.usize(..among.len())].replace('#', &format!("z{}", self.names));
        let mut pieces = form.split('$');
        let first = pieces.next().unwrap_or_default().to_owned();
        let text = pieces.fold(first, |text, piece| {
            text + &self.text(&piece[..1], depth.saturating_sub(1)) + &piece[1..]
        });
        format!("({text})")
    }
}

pub(super) fn case(random: Rng) -> Case {
    let mut writer = Writer { random, names: 0 };
    let mut lines = vec![Line::new("", "EXTENDS Reals, Sequences, FiniteSets".into())];
    for _ in 0..THEOREMS {
        let sets = ["Nat", "Int", "Real", "Real", "{1}", "{1 / 2}"];
        let [first, second] = [(); 2].map(|()| sets[writer.random.usize(..sets.len())]);
        let depth = writer.random.u32(1..4);
        let formula = writer.text("B", depth);
        for sign in ["", "~"] {
            let name = format!("T{}", lines.len());
            let claim = format!(r"\A a \in {first} : \A b \in {second} : {sign}{formula}");
            lines.push(Line::new(&name, format!("THEOREM {name} == {claim} {LEAF}")));
        }
    }
    Case { files: vec![File { name: "M".into(), lines }], models: Vec::new() }
}
