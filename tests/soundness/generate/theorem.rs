//! Theorems, true and false, that a sound prover and a faulty one would treat differently.

use super::Generator;
use super::scope::Level::{self, Action, Constant, State, Temporal};
use super::scope::Sort::{self, Number, Truth};
use super::scope::{Expression, Item, Kind, Parts, Path};
use crate::case::{File, LEAF, Line, replace, tokens};

#[derive(Clone, Copy)]
enum Claim {
    /// A formula and its negation. At one point of the symbols, one of them is true.
    Decided,
    Undecided,
    /// A definition equals its text, with the substitutions of its instances made naively.
    Unfolded,
    /// Rules of logic that hold only under a condition on levels.
    Leibniz,
    Instantiation,
    Schema,
    Modal,
    Sequent,
}

/// Laws that hold of some formulas `P` and `Q`, and numbers `N`, with a proof that might pass them all.
const MODAL: [(&str, Level, &str); 12] = [
    ("((N') = N)", State, "§"),
    ("(P => (P'))", State, "§"),
    ("(P => ([]P))", Temporal, "§"),
    ("((ENABLED P) => P)", Action, "§"),
    ("(P => (ENABLED P))", Action, "§"),
    (r"(((ENABLED P) /\ (ENABLED Q)) => (ENABLED (P /\ Q)))", Action, "§"),
    (r"((P \cdot Q) <=> (P /\ Q))", Action, "§"),
    ("ASSUME P PROVE ([]P)", Temporal, "<1>1. P § <1> QED BY <1>1"),
    ("(P => (P'))", State, "<1> HAVE P <1>1. P § <1> QED BY <1>1"),
    ("(P => ([]Q))", State, "<1> SUFFICES ASSUME P PROVE []Q § <1>1. Q § <1> QED BY <1>1"),
    ("((N') = N)", State, "<1>1. PICK z : z = N § <1>2. (z = N)' BY <1>1 <1> QED BY <1>1, <1>2"),
    (r"(\E z : [](z = N))", State, "<1> WITNESS N <1> QED §"),
];

impl Generator {
    pub(super) fn theorem(&mut self) {
        let claim = self.choose(&[
            ("decided", 12, Claim::Decided),
            ("undecided", 4, Claim::Undecided),
            ("unfolded", 4, Claim::Unfolded),
            ("leibniz", 3, Claim::Leibniz),
            ("instantiation", 2, Claim::Instantiation),
            ("schema", 4, Claim::Schema),
            ("modal", 2, Claim::Modal),
            ("sequent", 3, Claim::Sequent),
        ]);
        let most = self.level();
        match claim {
            Claim::Decided | Claim::Undecided => {
                let formula = self.formula(most);
                let point = if matches!(claim, Claim::Decided) {
                    self.point(formula.level)
                } else {
                    "TRUE".into()
                };
                for sign in ["", "~"] {
                    let text = format!("({point} => ({sign}{}))", formula.text);
                    self.state(Expression::new(text, Truth, formula.level.max(State)), LEAF);
                }
            }
            Claim::Leibniz => self.leibniz(most),
            Claim::Instantiation => {
                let (hole, body) = self.with_hole(Number, Constant, most);
                let instance = replace(&body.text, &hole, &self.expression(Number, State, 0).text);
                let text = match self.chance(50) {
                    true => format!(r"((\A {hole} : {}) => {instance})", body.text),
                    false => format!(r"({instance} => (\E {hole} : {}))", body.text),
                };
                self.state(Expression::new(text, Truth, most), LEAF);
            }
            Claim::Unfolded => self.unfolded(),
            Claim::Schema => self.schema(most),
            Claim::Modal => {
                let (law, most, proof) = self.pick(&MODAL);
                let [p, q] = [(); 2].map(|()| self.formula(most).text);
                let n = self.expression(Number, State, 1).text;
                let fill = |text| replace(&replace(&replace(text, "P", &p), "Q", &q), "N", &n);
                self.state(Expression::new(fill(law), Truth, most.max(Action)), &fill(proof));
            }
            Claim::Sequent => self.sequent(most),
        }
    }

    pub(super) fn leibniz(&mut self, most: Level) {
        let (hole, mut body) = self.with_hole(Number, Constant, most);
        let operators = self.items(|it| it.kind == Kind::Constant && !it.path.slots().is_empty());
        if let Some(operator) = self.random.choice(operators).filter(|_| self.chance(60)) {
            body.text = format!("({}({hole}) = {})", operator.path.name(), self.literal());
        }
        let symbols = self.items(|it| it.is_declared() && it.path.slots().is_empty());
        let a = self.random.choice(symbols).map_or("0".into(), |it| it.path.name());
        let b =
            if self.chance(60) { self.literal() } else { self.expression(Number, State, 0).text };
        let [left, right] = [&a, &b].map(|it| replace(&body.text, &hole, it));
        let text = format!("(({a} = {b}) => ({left} <=> {right}))");
        self.state(Expression::new(text, Truth, body.level.max(State)), LEAF);
    }

    /// Mostly about a definition, and more often one that came through an instance.
    pub(super) fn formula(&mut self, most: Level) -> Expression {
        let sort = self.pick(&[Truth, Truth, Number]);
        let low = if most == Temporal && sort == Number { State } else { most };
        let used = match self.favours("part", 15) {
            true => self.part(sort, low, 1),
            false => {
                self.subject(|it| it.path.level.fits(most)).map(|it| self.call(&it.path, low, 1))
            }
        };
        let Some(used) = used.filter(|_| self.chance(85)) else {
            return self.expression(Truth, most, 2);
        };
        let is_whole = used.sort == Truth && self.chance(85) && !self.favours("topic", 15);
        if is_whole { used } else { self.in_a_formula(used) }
    }

    fn subject(&mut self, wanted: impl Fn(&Item) -> bool) -> Option<Item> {
        let is_operator = |it: &Item| it.kind == Kind::Constant && !it.path.slots().is_empty();
        let mut among =
            self.items(|it| (it.kind == Kind::Definition || is_operator(it)) && wanted(it));
        // A theorem is often about the same as the one before, so that their hashes can meet.
        let again = among.iter().find(|it| it.path.name() == self.topic).cloned();
        if again.is_some() && self.favours("topic", 20) {
            return again;
        }
        let brought = Vec::from_iter(among.iter().filter(|it| !self.is_own(it)).cloned());
        if !brought.is_empty() && self.chance(70) {
            among = brought;
        }
        let subject = self.random.choice(among)?;
        self.topic = subject.path.name();
        Some(subject)
    }

    /// Whether the text of this file has it, under this name.
    fn is_own(&self, item: &Item) -> bool {
        let [(name, _)] = &item.path.segments[..] else { return false };
        self.lines.iter().any(|line| line.name == *name)
    }

    fn unfolded(&mut self) {
        let among = self.items(|it| it.text.is_some() && !self.is_own(it));
        let Some(item) = self.random.choice(among) else { return };
        let (used, name) = (self.call(&item.path, Action, 1), self.fresh("D"));
        let sign = if used.sort == Truth { "<=>" } else { "=" };
        let copy = used.text.replacen(&item.path.name(), &name, 1);
        self.lines.push(Line::new(&name, format!("{name}{}", item.text.unwrap())));
        let path = Path::new(&name, item.path.slots(), used.sort, item.path.level);
        self.scope.push(Item::new(Kind::Definition, path));
        let text = format!("({} {sign} {copy})", used.text);
        self.state(Expression::new(text, Truth, used.level), LEAF);
    }

    /// A value for each constant, and for each variable in this state and, for an action, the next.
    fn point(&mut self, level: Level) -> String {
        let mut point = "TRUE".to_owned();
        for item in self.items(Item::is_declared) {
            let name = item.path.name();
            let places = match item.kind {
                Kind::Variable if level == Action => vec![format!("({name}')"), name],
                _ if item.path.slots().is_empty() => vec![name],
                _ => (0..3).map(|argument| format!("{name}({argument})")).collect(),
            };
            for place in places {
                point = format!(r"({point} /\ ({place} = {}))", self.literal());
            }
        }
        point
    }

    /// A formula about a new name.
    fn with_hole(&mut self, sort: Sort, level: Level, most: Level) -> (String, Expression) {
        let hole = self.fresh("z");
        let most = most.max(level);
        let body = self.within(vec![Item::local(&hole, sort, level)], |it| {
            it.mentioning(std::slice::from_ref(&hole), |it| match it.random.u32(..4) {
                depth @ (1 | 2) => it.expression(Truth, most, depth),
                _ => it.formula(most),
            })
        });
        (hole, body)
    }

    fn new_kind(&mut self) -> (&'static str, Sort, Level) {
        self.choose(&[
            ("new constant", 2, ("NEW", Number, Constant)),
            ("new variable", 3, ("NEW VARIABLE", Number, State)),
            ("new state", 1, ("NEW STATE", Number, State)),
            ("new action", 1, ("NEW ACTION", Truth, Action)),
            ("new temporal", 1, ("NEW TEMPORAL", Truth, Temporal)),
        ])
    }

    /// What holds of a `NEW` name is claimed of an expression, which may not have its level.
    fn schema(&mut self, most: Level) {
        let (new, sort, level) = self.new_kind();
        let (hole, body) = self.with_hole(sort, level, most);
        let actual = self.pick(&[level, Constant, State, most]);
        let instance = replace(&body.text, &hole, &self.expression(sort, actual, 0).text);
        let schema = format!("ASSUME {new} {hole} PROVE {}", body.text);
        if self.chance(60) {
            let text = format!("ASSUME {schema} PROVE {instance}");
            return self.state(Expression::new(text, Truth, most), LEAF);
        }
        self.state(Expression::new(schema, Truth, most), LEAF);
        let lemma = self.scope.last().map(|item| item.path.name());
        self.cite(Expression::new(instance, Truth, most), LEAF, Vec::from_iter(lemma));
    }

    fn sequent(&mut self, most: Level) {
        let ((new, sort, level), name) = (self.new_kind(), self.fresh("z"));
        let [given, goal] = self.within(vec![Item::local(&name, sort, level)], |it| {
            [10, 50].map(|trivial| match it.chance(trivial) {
                true => Expression::new(
                    it.pick(&["TRUE", "TRUE", "TRUE", "FALSE"]).into(),
                    Truth,
                    Constant,
                ),
                false if it.favours("topic", 50) => it.formula(most.max(level)),
                false => it.mentioning(std::slice::from_ref(&name), |it| {
                    it.expression(Truth, most.max(level), 2)
                }),
            })
        });
        // This goal needs no assumption, so it is proved even if one has no translation.
        let proof = if goal.text == "TRUE" { "<1> HIDE SELF <1> QED §" } else { LEAF };
        let text = format!("ASSUME {new} {name}, {} PROVE {}", given.text, goal.text);
        let mut parts = Parts::default();
        parts.add(Some(("2", Vec::new())), given);
        parts.add(Some(("3", Vec::new())), goal);

        self.state(Expression { text, sort: Truth, level: most, parts }, proof);
        if self.favours("part", 20)
            && let Some(part) = self.part(Truth, Action, 0)
        {
            self.state(part, LEAF);
        }
    }

    /// Claims some facts that came from other modules, or anything at all, each by that fact.
    pub(super) fn echoes(&mut self) {
        let facts = self.items(|it| it.is_fact() && !self.is_own(it));
        for fact in self.random.choose_multiple(facts, 6) {
            let cited = self.call(&fact.path, State, 0);
            let facts = vec![cited.text.clone()];
            match fact.kind != Kind::Sequent && self.chance(90) {
                true => self.cite(cited, LEAF, facts),
                false => self.cite(Expression::new("FALSE".into(), Truth, Constant), LEAF, facts),
            }
        }
    }

    fn state(&mut self, claim: Expression, proof: &str) {
        let theorems = self.items(|it| it.is_fact() && it.kind != Kind::Assumption);
        let lemma = self.recent(&theorems).filter(|_| self.favours("lemmas", 10));
        let facts = lemma.map(|it| self.call(&it.path, State, 0).text);
        self.cite(claim, proof, Vec::from_iter(facts));
    }

    fn cite(&mut self, claim: Expression, proof: &str, mut facts: Vec<String>) {
        let names = |items: Vec<Item>| items.into_iter().map(|item| item.path.name());
        facts.extend(names(self.items(|it| it.kind == Kind::Assumption)));
        let mut definitions = Vec::from_iter(names(self.items(|it| it.kind == Kind::Definition)));
        if self.favours("opaque definitions", 20) {
            definitions.retain(|_| self.chance(50));
        }
        let name = self.fresh("T");
        let statement = format!("THEOREM {name} == {}", claim.text);
        let text = format!("{statement} {}", replace(proof, "SELF", &name));
        let line = Line { name: name.clone(), text, facts, definitions };
        if self.favours("twins", 6) {
            self.twin(line.clone());
            self.lines.push(Line::new(&name, statement));
        } else {
            self.lines.push(line);
        }
        let kind = if claim.text.starts_with("ASSUME") { Kind::Sequent } else { Kind::Theorem };
        let path = Path::new(&name, Vec::new(), Truth, claim.level);
        self.scope.push(Item { kind, path, parts: claim.parts.all(), text: None });
    }

    /// A file that proves what this one leaves unproved, after nearly the same text.
    fn twin(&mut self, mut theorem: Line) {
        let mut lines = self.lines.clone();
        lines.retain(|line| !line.text.starts_with("THEOREM"));
        theorem.facts.retain(|fact| lines.iter().any(|line| line.name == *fact));
        let mut open = self.nesting;
        for _ in 0..self.random.u32(..4) {
            match self.random.u32(..3) {
                0 => {
                    let keyword = self.pick(&["ASSUME", "ASSUME", "AXIOM"]);
                    let (assumption, _) = self.assumption(keyword);
                    theorem.facts.push(assumption.name.clone());
                    lines.push(assumption);
                }
                1 => {
                    lines.push(Line::new("", format!("---- MODULE {} ----", self.fresh("M"))));
                    open += 1;
                }
                _ => {
                    let index = self.random.usize(..=lines.len());
                    self.mutate(lines.get_mut(index).unwrap_or(&mut theorem));
                }
            }
        }
        if self.chance(30) {
            self.mutate(&mut theorem);
        }
        lines.push(theorem);
        lines.extend(vec![Line::new("", "====".into()); open]);
        let name = self.fresh("M");
        self.case.files.push(File { name, lines });
    }

    /// Changes one word for another of its kind.
    fn mutate(&mut self, line: &mut Line) {
        const KINDS: [&[&str]; 7] = [
            &["0", "1", "2"],
            &["TRUE", "FALSE"],
            &["x", "y"],
            &["c", "k"],
            &["A", "E"],
            &["CONSTANT", "VARIABLE"],
            &["STATE", "VARIABLE"],
        ];
        let mut words: Vec<_> = tokens(&line.text).collect();
        let kind = |word| KINDS.into_iter().find(|kind| kind.contains(&word));
        let places = words.iter().enumerate().filter_map(|(at, word)| Some((at, kind(*word)?)));
        if let Some((at, kind)) = self.random.choice(Vec::from_iter(places)) {
            words[at] = self.pick(kind);
            line.text = words.concat();
        }
    }
}
