//! Seeded random specifications with few states. They are well typed, unless they are to be rough.

use fastrand::Rng;

const PRELUDE: &str = r"EXTENDS Integers, Sequences, FiniteSets, TLC
VARIABLES n, k, s, q, f, r
vars == <<n, k, s, q, f, r>>
RECURSIVE Sum(_)
Sum(S) == IF S = {} THEN 0 ELSE LET e == CHOOSE e \in S : TRUE IN e + Sum(S \ {e})
Map(F(_), u) == LET RECURSIVE Go(_)
                    Go(t) == IF t = <<>> THEN t ELSE <<F(Head(t))>> \o Go(Tail(t))
                IN Go(u)
RECURSIVE Upto(_)
Upto(i) == IF i < 0 THEN 0 ELSE f[i % 3] + Upto(i - 1)
Either(c, a, b) == IF c THEN a ELSE b
Some(S, P(_)) == \E e \in S : P(e)
Put(v, e) == v' = e
Id(e) == e
Init == /\ n \in 0..1 /\ k = n /\ s \in {{}, {1}} /\ q = <<>>
        /\ f = [i \in 0..2 |-> i] /\ r = [a |-> 0, b |-> {}]
";

/// The variables, each with the sort of its values.
const VARIABLES: [(&str, char); 6] =
    [("n", 'I'), ("k", 'I'), ("s", 'S'), ("q", 'Q'), ("f", 'F'), ("r", 'R')];

/// Forms of each sort. `$X` is a part of sort `X`, `$x` one that may use the name `#`, and `$N` an
/// integer from 0 to 2. The first two have no parts.
fn forms(sort: char) -> &'static [&'static str] {
    match sort {
        'N' => &["1", "2", "($I % 3)"],
        'I' => &[
            "0",
            "2",
            "($I + $I)",
            "($I - $I)",
            "($I * $N)",
            r"($I \div 2)",
            "Cardinality($S)",
            "Len($Q)",
            "$F[$N]",
            "$R.a",
            "Sum($S)",
            "Upto($N)",
            "(IF $B THEN $I ELSE $I)",
            "Either($B, $I, $I)",
            r"(CHOOSE # \in $S \cup {3} : $b \/ # = 3)",
            "(LET # == $I IN $i + $i)",
            "(CASE $B -> $I [] $B -> $I [] OTHER -> $I)",
            "<<$I, $I, $I>>[$N + 1]",
            r"(LET g#[# \in Nat] == IF # = 0 THEN $i ELSE g#[# - 1] + $i IN g#[$N])",
            r"[# \in Int |-> $i][$I]",
            r"Head($Q \o <<$I>>)",
            "(LET # == $N IN Either(# = 0, 0, 6 \\div #))",
        ],
        'B' => &[
            "TRUE",
            "FALSE",
            "($I < $I)",
            "($I = $I)",
            r"($N \in $S)",
            r"($B /\ $B)",
            r"($B \/ $B)",
            "(~$B)",
            "($B => $B)",
            "($B <=> $B)",
            r"(\E # \in $S : $b)",
            r"(\A # \in $S : $b)",
            r"(\A # \in 0..2 : $b)",
            r"(\E # \in s : # = 1 /\ $b)",
            r"(\E t# \in SUBSET $S : (\A # \in t# : $b) /\ t# \subseteq $S /\ Cardinality(t#) = $N)",
            r"($S \subseteq $S)",
            "($S = $S)",
            "($Q /= $Q)",
            r"($F \in [0..2 -> $S])",
            r"($Q \in Seq($S))",
            r"($R \in [a : Nat \ $S, b : SUBSET $S])",
            r"($I \in {# \in Int : $b})",
            "Some($S, LAMBDA # : $b)",
            r"($I \in UNION {$s : # \in $S})",
            r"(<<$I, $I>> \in $S \X ($N..$I))",
            r"(\E t# \in SUBSET $S : Cardinality(t#) = $N)",
            r"(ENABLED (n' \in $S /\ n' > $N))",
        ],
        'S' => &[
            "{}",
            "{0, 2}",
            "{$N}",
            "{$N, $N}",
            "($N..$N)",
            r"($S \cup $S)",
            r"($S \cap $S)",
            r"($S \ $S)",
            r"($S \ {$N})",
            r"{# \in $S : $b}",
            r"{$i % 3 : # \in $S}",
            "$R.b",
            r"($S \cap Nat)",
            r"{(a# + b#) % 3 : <<a#, b#>> \in $S \X $S}",
            r"{(a# * b#) % 3 : a# \in $S, b# \in $S}",
            "(UNION {$S, $S})",
            "(IF $B THEN $S ELSE $S)",
            r"((DOMAIN $Q) \cap 0..2)",
        ],
        'Q' => &[
            "<<>>",
            "<<1>>",
            "<<$N, $N>>",
            "Tail(Append($Q, $N))",
            "SelectSeq($Q, LAMBDA # : $b)",
            "Map(LAMBDA # : $i % 3, $Q)",
            "[$Q EXCEPT ![1] = $N]",
            "SortSeq($Q, <)",
            r"SubSeq($Q \o <<$N, $N>>, 1, $N)",
        ],
        'F' => &[
            "(0 :> 1 @@ 1 :> 1 @@ 2 :> 0)",
            "(2 :> 0 @@ 1 :> 0 @@ 0 :> 0)",
            r"[# \in 0..2 |-> $i % 2]",
            "[$F EXCEPT ![$N] = (@ + $I) % 2]",
            "[$F EXCEPT ![$N] = $I % 2, ![$N] = (1 + @) % 2]",
            "($N :> 1 @@ $F)",
        ],
        _ => &[
            "[a |-> 1, b |-> {}]",
            "[b |-> {1}, a |-> 0]",
            "[a |-> $N, b |-> $S]",
            r"[$R EXCEPT !.b = @ \cup {$N}]",
            "[[x |-> $R] EXCEPT !.x.a = $N, !.x.b = {}].x",
        ],
    }
}

/// Expressions that have no value, or no finite one.
const UNDEFINED: &[&str] = &[
    r"(2 \div n)",
    "f[n + 2]",
    "Head(q)",
    "r.c",
    r"(CHOOSE # \in s : TRUE)",
    "Nat",
    "Seq(s)",
    "\"a\"",
    "(n + TRUE)",
    "Assert(n = 0, 1)",
    "99999999999999999999",
    r"(1 \div 0)",
    r"[# \in Nat |-> n]",
    r"{1, <<n>>}",
];

/// As [`forms`], those in which the compiler skips a part or moves it. `$A` is a part of any sort,
/// which is often undefined, and `$X` one of the sort that is wanted.
fn shortcuts(sort: char) -> [&'static [&'static str]; 2] {
    let any = &[
        "<<$A, $X>>[2]",
        "[a |-> $X, b |-> $A].a",
        "Id(<<$X, <<$A>>>>)[1]",
        "<<<<$A, $X>>, $A>>[1][2]",
        r"Id([# \in 0..1 |-> IF # = 0 THEN $X ELSE $A])[0]",
        r"[<<a#, b#>> \in {<<1, 2>>, $A} |-> $X][1, 2]",
        "(IF TRUE THEN $X ELSE $A)",
        "(LET # == <<$A, $X>> IN #[2])",
        r"(TRUE /\ $X)",
        r"(FALSE \/ $X)",
        "(~~$X)",
        "(TRUE => $X)",
        r"(\A # \in {1} : $X)",
        r"(DOMAIN [# \in $X |-> $A])",
    ];
    let own: &[&str] = match sort {
        'B' => &[
            r"($I \in {$I, $A})",
            r"($I \in $S \cup $A)",
            r"($I \in $S \cap $A)",
            r"($I \in Id($S \ $A))",
            r"($I \in {# \in $S \cup Nat : # < 2 \/ $A})",
            r"($I \in {# \in $S : # < 2 \/ $A})",
            r"($A \in UNION {$A : # \in $S})",
            r"($I \in UNION <<{$S, $A}>>[1])",
            r"($A \in Any)",
            r"($I \in DOMAIN <<$A, $A>>)",
            r"($S \subseteq $A)",
            r"($Q \in Seq($A))",
            r"(\A # \in 0..1 : <<$A>> \notin [{1} -> {#}])",
            r"(\A # \in 0..1 : $A \notin (0..#) \cap {2})",
            r"(\A # \in DOMAIN [a |-> Nat, b |-> SUBSET Int] : $R[#] \in [a |-> Nat, b |-> SUBSET Int][#])",
            r"(\E <<a#, b#>> \in $A : $B)",
            r"(\E # \in {t# \in 0..2 : t# = 0 \/ $A} : TRUE)",
            r"(\E t# \in SUBSET $A : t# \subseteq $S /\ $B)",
            r"(\E t# \in SUBSET $S : (\A # \in t# : # < 1 \/ $A) /\ $B)",
            r"(ENABLED [n' = $N /\ $B]_($A))",
            r"(ENABLED <<n' = $N /\ $B>>_<<n, $A, k>>)",
            r"(ENABLED (<<n' = $N>>_<<n, k>> /\ TRUE))",
            r"(ENABLED (n' = $N /\ (n' > 0 \/ $A) /\ k' = n'))",
            r"(ENABLED (n' = $N /\ [n' > 0]_($A)))",
            r"(ENABLED (n' = $N /\ ~UNCHANGED <<n, $A>>))",
            r"(ENABLED (n' = $N /\ n' \in (Nat \ {n - 1})'))",
            r"(ENABLED (\E # \in 0..1 : n' = 1 /\ \E t# \in $S : n' + # > t# \/ $A))",
        ],
        'S' => &[r"($S \cap $A)", r"($A \cap $S)", r"($S \ $A)", r"{1 : <<a#, b#>> \in $A}"],
        _ => &[],
    };
    [any, own]
}

pub(super) struct Generator {
    /// Whether there may be parts that are undefined, or of the wrong sort.
    is_rough: bool,
    random: Rng,
    /// What may be read, with its sort.
    scope: Vec<(String, char)>,
    names: usize,
}

impl Generator {
    pub(super) fn new(seed: u64) -> Self {
        let scope = VARIABLES.iter().map(|&(name, sort)| (name.into(), sort)).collect();
        Self { is_rough: false, random: Rng::with_seed(seed), scope, names: 0 }
    }

    pub(super) fn rough(seed: u64) -> Self {
        Self { is_rough: true, ..Self::new(seed) }
    }

    /// A module with `Init`, `Next` and a state predicate `P`, which are small so that they mostly
    /// have a value.
    pub(super) fn small_module(&mut self) -> String {
        let depth = self.random.u32(1..=2);
        let (p, guard) = (self.expression('B', depth + 1), self.expression('B', depth));
        let start = format!(
            r"Start == n \in 0..1 /\ k = 1 /\ s \in {{{{}}, {{1}}}} /\ q = <<>> /\ f = <<0>> @@ 0 :> 0 @@ 2 :> 1 /\ r = [a |-> 0, b |-> s] /\ {guard}"
        );
        let variable = VARIABLES[self.random.usize(..VARIABLES.len())];
        let others: Vec<_> =
            VARIABLES.iter().filter(|&&it| it != variable).map(|it| it.0).collect();
        let (action, others) = (self.assigning(&[variable], 1), others.join(", "));
        let subscript = self.expression('A', 1);
        let live = [
            "[][$B]_$A",
            "[]<><<Next>>_$A",
            "[]<><<n' = $A>>_vars",
            r"<>[]$B /\ <>$A",
            r"[]<>$B \/ []$A",
        ];
        let live = live[self.random.usize(..live.len())].replace("_$A", "_($A)");
        let live = self.fill(&live, 1);
        format!(
            "---- MODULE M ----\n{PRELUDE}{start}\nNext == {action} /\\ UNCHANGED <<{others}>>\nP == {p}\n\
             Spec == Start /\\ [][Next]_vars /\\ WF_<<vars, {subscript}>>(Next)\nLive == {live}\n====\n"
        )
    }

    /// A module that defines `Init`, `Next`, `Spec`, a state predicate `P` and a temporal formula `Live`.
    pub(super) fn module(&mut self) -> String {
        let (a, b, c) = (self.action(), self.action(), self.action());
        let fairness = ["A", "B", "C"].map(|action| {
            let kind = ["WF_vars", "SF_vars", "WF_n", "SF_<<s, k>>"][self.random.usize(..4)];
            format!("{kind}({action})")
        });
        let (p, fairness) =
            (self.expression('B', 4), fairness[..self.random.usize(1..=3)].join(r" /\ "));
        let live = [
            "[]<>$B",
            "<>[]$B",
            "$B ~> $B",
            "<>$B",
            "[]<><<A>>_vars",
            r"<>[]$B \/ []<>$B",
            "[]($B => []$B)",
        ];
        let live = live[self.random.usize(..live.len())];
        let live = self.fill(live, 2);
        format!(
            "---- MODULE M ----\n{PRELUDE}A == {a}\nB == {b}\nC == {c}\nNext == A \\/ B \\/ C\n\
             Spec == Init /\\ [][Next]_vars /\\ {fairness}\nP == {p}\nLive == {live}\n====\n"
        )
    }

    /// A module whose actions each read and write little, as a protocol's do. `k` mirrors a predicate.
    pub(super) fn protocol(&mut self) -> String {
        self.scope.retain(|(name, _)| name != "k");
        let steps = Vec::from_iter((0..5).map(|_| self.light_action(3))).join(r" \/ ");
        let (p, likely) = (self.expression('B', 3), self.fill(r"$B \/ $B \/ $B", 2));
        let (often, subscript) =
            (self.fill(r"$B \/ $B' \/ $N = $N'", 2), self.fill("<<$I, f, $S>>", 1));
        let prelude = PRELUDE
            .replace("k = n", "TRUE")
            .replace(r"= [i \in 0..2 |-> i]", r"\in [0..2 -> 0..1]");
        format!(
            r"---- MODULE M ----
{prelude}Step == {steps}
P == {p}
Next == Step /\ k' = P'
Spec == (Init /\ k = P) /\ [][Next]_vars
Small == Len(q) < 3 /\ Cardinality(r.b) < 2
Mirror == k = P
Steps == [][Next]_vars
Likely == {likely}
Often == [][{often}]_{subscript}
===="
        )
    }

    /// Gives a value to every variable but `k`.
    fn light_action(&mut self, depth: u32) -> String {
        const WRITES: [(&str, &str); 12] = [
            ("n", "n' = $N"),
            ("n", "Put(n, $N)"),
            ("s", r"s' = s \cup {$N}"),
            ("s", r"s' = s \ $S"),
            ("s", r"s' = (s \ {$N}) \cup {$N} /\ ($B \/ $N \in s')"),
            ("s", r"s' = s \cup {$N} /\ ($B \/ UNCHANGED s)"),
            ("q", "q' = Append(q, $N % 2)"),
            ("f", "f' = [f EXCEPT ![$N] = (@ + $N) % 2]"),
            ("f", r"f' = [f EXCEPT ![$N] = f[$N] % 2] /\ ($B \/ f'[$N] = 1)"),
            ("r", r"r' = [r EXCEPT !.b = @ \cup {$N}]"),
            ("r", "r' = [r EXCEPT !.a = $N, !.b = {}]"),
            ("n, s", r"s' = s /\ n' = Cardinality(s') % 3"),
        ];
        let form = match self.random.u32(if depth == 0 { 5..7 } else { 0..7 }) {
            0 => r"(@@@ \/ @@@)",
            1 => "(IF $B THEN @@@ ELSE @@@)",
            2 => r"(($B \/ $B) /\ @@@)",
            3 => r"(\E # \in $S : @@@)",
            4 => "(LET # == $I IN @@@)",
            _ => {
                let (written, form) = WRITES[self.random.usize(..WRITES.len())];
                let others =
                    ["n", "s", "q", "f", "r"].into_iter().filter(|it| !written.contains(it));
                let others = Vec::from_iter(others).join(", ");
                return format!(r"({} /\ UNCHANGED <<{others}>>)", self.fill(form, 2));
            }
        };
        let (name, outer) = (self.name(), self.scope.len());
        let text = self.fill(&form.replace('#', &name), 1);
        self.scope.extend(form.contains('#').then_some((name, 'I')));
        let mut pieces = text.split("@@@");
        let first = pieces.next().unwrap().to_owned();
        let text = pieces.fold(first, |text, piece| text + &self.light_action(depth - 1) + piece);
        self.scope.truncate(outer);
        text
    }

    fn expression(&mut self, sort: char, depth: u32) -> String {
        if sort == 'A' {
            let (form, sort) = (
                self.random.choice(UNDEFINED).unwrap(),
                self.random.choice("IBSQFR".as_bytes()).unwrap(),
            );
            return if self.random.bool() {
                self.fill(form, 0)
            } else {
                self.expression(char::from(*sort), depth)
            };
        }
        let names: Vec<_> =
            self.scope.iter().filter(|entry| entry.1 == sort).map(|entry| &entry.0).collect();
        if !names.is_empty() && self.random.u32(..=2 * depth + 1) < 2 && self.random.u32(..6) > 0 {
            return names[self.random.usize(..names.len())].clone();
        }
        let forms = forms(sort);
        let mut form = forms[self.random.usize(..if depth == 0 { 2 } else { forms.len() })];
        if self.is_rough && depth > 0 && self.random.u32(..3) > 0 {
            let forms = shortcuts(sort)[self.random.usize(..2)];
            form = self.random.choice(forms).unwrap_or(&form);
        }
        let form = &form.replace("$X", &format!("${sort}"));
        let outer = self.scope.clone();
        if form.contains("ENABLED") {
            self.scope.retain(|(name, _)| !name.contains('\''));
        }
        let text = self.fill(form, depth.saturating_sub(1));
        self.scope = outer;
        text
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn fill(&mut self, form: &str, depth: u32) -> String {
        let name = self.name();
        let form = form.replace('#', &name);
        let mut pieces = form.split('$');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (sort, outer) = (piece.chars().next().unwrap(), self.scope.len());
            self.scope.extend(sort.is_lowercase().then(|| (name.clone(), 'I')));
            text += &self.expression(sort.to_ascii_uppercase(), depth);
            self.scope.truncate(outer);
            text += &piece[1..];
        }
        text
    }

    fn action(&mut self) -> String {
        let mut variables = VARIABLES;
        self.random.shuffle(&mut variables);
        self.assigning(&variables, 2)
    }

    /// An action that gives a value to each of `open`.
    fn assigning(&mut self, open: &[(&str, char)], depth: u32) -> String {
        let Some((&(variable, sort), rest)) = open.split_first() else { return "TRUE".into() };
        let outer = self.scope.len();
        let text = match self.random.u32(if depth == 0 { 5..14 } else { 0..14 }) {
            0 => format!(
                r"({} \/ {})",
                self.assigning(open, depth - 1),
                self.assigning(open, depth - 1)
            ),
            1 => {
                let condition = self.expression('B', 2);
                let (yes, no) = (self.assigning(open, depth - 1), self.assigning(open, depth - 1));
                format!("(IF {condition} THEN {yes} ELSE {no})")
            }
            choice @ (2 | 3) => {
                let (name, set) = (self.name(), self.expression('S', 2));
                self.scope.push((name.clone(), 'I'));
                let body = self.assigning(open, depth - 1);
                let quantifier = if choice == 2 { r"\E" } else { r"\A" };
                format!(r"({quantifier} {name} \in {set} \cup {{1}} : {body})")
            }
            4 => {
                let (front, back) = open.split_at(self.random.usize(..=open.len()));
                let front = self.assigning(front, depth - 1);
                format!(
                    r"({front} /\ {} /\ {})",
                    self.fill(r"($B \/ $B)", 2),
                    self.assigning(back, depth - 1)
                )
            }
            choice => {
                let value = self.expression(if sort == 'I' { 'N' } else { sort }, 3);
                let first = match choice {
                    9 if self.is_rough => {
                        self.fill(&format!("<<{variable}, $A>>[1]' = {value}"), 1)
                    }
                    10 if self.is_rough => {
                        self.fill(&format!("<<{variable}' = {value}, $A>>[1]"), 1)
                    }
                    11 if self.is_rough => {
                        format!("UNCHANGED (IF TRUE THEN <<{variable}>> ELSE 0)")
                    }
                    12 if self.is_rough => self.fill(
                        &format!(r"{variable}' = {value} /\ ({variable}' # {variable} \/ $A)")
                            .replace('#', "/="),
                        1,
                    ),
                    5 => format!("Put({variable}, {value})"),
                    6 => format!(r"{variable}' \in {{{value}, {variable}}}"),
                    7 => format!("{variable}' = {value}"),
                    8 => format!(
                        r"({variable}' = {value} \/ UNCHANGED {variable}) /\ UNCHANGED {variable}"
                    ),
                    _ => format!("UNCHANGED {variable}"),
                };
                self.scope.push((format!("({variable}')"), sort));
                format!(r"({first} /\ {})", self.assigning(rest, depth))
            }
        };
        self.scope.truncate(outer);
        text
    }
}
