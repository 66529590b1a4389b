//! Small random PlusCal algorithms, in either syntax. Each model can fail in only one way, so that
//! its verdict does not depend on the order of the search.

use crate::dice::Dice;

pub struct Model {
    pub module: String,
    /// The same with distinct names for parameters of macros, and for labels. The standard translator
    /// lets the first capture names, and forgets to rename the second in `call P(); goto L`.
    pub without_clashes: String,
    pub config: String,
    pub question: Question,
}

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Question {
    Assertions,
    Deadlock,
    Invariant,
    Liveness,
}

/// Encloses the part of a name that keeps it from clashing.
const OWN: &str = "§";

pub fn model(dice: Dice) -> Model {
    use Question::*;
    let question = [Assertions, Deadlock, Invariant, Liveness, Liveness][dice.among(0..=4)];
    let (braces, is_recursive) = (dice.one_in(2), dice.one_in(2));
    let (procedures, processes) = (dice.among(0..=2), dice.among(0..=2));
    let mut generator = Generator {
        dice,
        question,
        braces,
        is_recursive,
        procedures,
        processes,
        macros: 0,
        bodies: 0,
        labels: 0,
    };
    let mut algorithm = generator.algorithm();
    if algorithm.contains("TRUE") {
        // The standard translator misses that this ends an endless loop, and so finds a deadlock.
        algorithm = algorithm.replace("); goto Done;", ");");
    }
    let (asked, keyword) = match question {
        Invariant => (generator.of_globals(), "INVARIANT"),
        Liveness => (generator.liveness(!algorithm.contains("TRUE")), "PROPERTY"),
        Assertions | Deadlock => ("x \\in 0..2".into(), "INVARIANT"),
    };
    let module = format!(
        "---- MODULE M ----\nEXTENDS Integers, Sequences, TLC\n(* {algorithm}\n*)\n\
         \\* BEGIN TRANSLATION\n\\* END TRANSLATION\nAsked == {asked}\n====\n"
    );
    let deadlock = if question == Deadlock { "TRUE" } else { "FALSE" };
    Model {
        module: module.split(OWN).step_by(2).collect(),
        without_clashes: module.replace(OWN, ""),
        config: format!("SPECIFICATION Spec\n{keyword} Asked\nCHECK_DEADLOCK {deadlock}\n"),
        question,
    }
}

struct Generator {
    dice: Dice,
    question: Question,
    braces: bool,
    /// Whether any procedure may call any other, or only the later ones.
    is_recursive: bool,
    procedures: usize,
    /// 0 in a uniprocess algorithm.
    processes: usize,
    /// How many are defined so far.
    macros: usize,
    /// How many have been started.
    bodies: usize,
    /// How many the current body has so far.
    labels: usize,
}

/// What a statement may use. Every number is in `0..2`.
#[derive(Clone, Default)]
struct Scope {
    depth: usize,
    targets: Vec<String>,
    constants: Vec<String>,
    procedure: Option<usize>,
    /// In a macro or a `with`, where no label can be.
    is_one_step: bool,
    in_macro: bool,
}

/// Stands for a label until those of its body are known.
const TARGET: &str = "<target>";

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

impl Generator {
    fn algorithm(&mut self) -> String {
        let option =
            self.dice.pick(&["", "", "", ", wf", ", sf", ", wfNext", ", nof", ", termination"]);
        let opening = if option.is_empty() { self.dice.maybe(2, "fair ") } else { "" };
        let mut parts = vec![
            format!(
                "variables x {}, y = 1, f = [i \\in 0..2 |-> 0], r = [x |-> 0, z |-> 1];",
                self.dice.pick(&["= 0", "\\in 0..1"])
            ),
            self.wrap("define", "define", "Sum == (x + y) % 3\n"),
        ];
        for _ in 0..self.dice.among(0..=2) {
            parts.push(self.macro_definition());
        }
        parts.extend((0..self.procedures).map(|index| self.procedure(index)));
        parts.extend((0..self.processes).map(|index| self.process(index)));
        if self.processes == 0 {
            let body = self.body(&self.scope(2, &[], &[]));
            parts.push(if self.braces {
                format!("{{\n{body}}}")
            } else {
                format!("begin\n{body}")
            });
        }
        let (open, close) = if self.braces { (" {", "}") } else { ("", "end algorithm") };
        format!(
            "PlusCal options (label{option})\n--{opening}algorithm A{open}\n{}\n{close}",
            parts.join("\n")
        )
    }

    /// `start` is the heading as the syntax without braces has it.
    fn wrap(&self, start: &str, keyword: &str, body: &str) -> String {
        match self.braces {
            true => format!("{} {{\n{body}}}", start.trim_end_matches(" begin")),
            false => format!("{start}\n{body}end {keyword};"),
        }
    }

    fn scope(&self, depth: usize, variables: &[&str], constants: &[&str]) -> Scope {
        let targets = names(&[&["x", "y", "f[y]", "r.x"], variables].concat());
        Scope { depth, targets, constants: names(constants), ..Scope::default() }
    }

    /// The first macro binds `k0`, which is a parameter of the second.
    fn macro_definition(&mut self) -> String {
        let value = format!("{}{OWN}_own{OWN}", if self.macros == 0 { "e" } else { "k0" });
        let target = format!("t{OWN}_own{OWN}");
        let scope = Scope {
            depth: 1,
            targets: vec![target.clone()],
            constants: vec![value.clone(), "x".into()],
            is_one_step: true,
            in_macro: true,
            procedure: None,
        };
        let heading = format!("macro m{}({target}, {value}) begin", self.macros);
        let body = self.sequence(&scope);
        self.macros += 1;
        self.wrap(&heading, "macro", &body)
    }

    /// A procedure calls others only with a smaller `n`.
    fn procedure(&mut self, index: usize) -> String {
        let scope = Scope { procedure: Some(index), ..self.scope(1, &["u", "v"], &["n"]) };
        let initial = self.dice.pick(&["0", "u", "x"]);
        let heading = format!("procedure p{index}(n = 0, u = 1) variable v = {initial}; begin");
        let mut body = self.body(&scope);
        if self.dice.one_in(2) {
            body += &format!("{}\n{}\n", self.call(&scope), self.assignment(&scope));
        }
        self.wrap(&heading, "procedure", &format!("{body}return;\n"))
    }

    fn process(&mut self, index: usize) -> String {
        let is_set = self.dice.one_in(2);
        let identity = match (is_set, index, self.processes) {
            (true, 0, 1) => "\\in 0..1".into(),
            (true, ..) => format!("\\in {{{}}}", 2 * index),
            (false, ..) => format!("= {}", 2 * index),
        };
        let identity = format!("P{index} {identity}");
        let identity = if self.braces { format!("({identity})") } else { identity };
        let fairness = self.dice.pick(&["", "fair ", "fair ", "fair+ "]);
        let initial =
            self.dice.pick(&["= 0", "= x", "\\in 1..2", if is_set { "= self" } else { "= 1" }]);
        let body = self.body(&self.scope(1, &["v"], if is_set { &["self"] } else { &[] }));
        self.wrap(
            &format!("{fairness}process {identity} variable v {initial}; begin"),
            "process",
            &body,
        )
    }

    /// Different bodies have labels of the same names.
    fn body(&mut self, scope: &Scope) -> String {
        (self.bodies, self.labels) = (self.bodies + 1, 0);
        let mut body = match scope.procedure.is_none() && self.dice.one_in(5) {
            true => {
                self.label()
                    + &self.while_loop("TRUE", &Scope { depth: scope.depth + 1, ..scope.clone() })
                    + "\n"
            }
            false => self.sequence(scope) + &self.sequence(scope),
        };
        let mut targets: Vec<_> = (0..self.labels).map(|index| self.label_name(index)).collect();
        targets.extend(scope.procedure.is_none().then(|| "Done".into()));
        while body.contains(TARGET) {
            body = match targets.is_empty() {
                true => body.replacen(&format!("goto {TARGET}"), "skip", 1),
                false => body.replacen(TARGET, &self.dice.pick(&targets), 1),
            };
        }
        body
    }

    fn label_name(&self, index: usize) -> String {
        format!("l{index}{OWN}_{}{OWN}", self.bodies)
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        let modifier = if self.processes > 0 {
            self.dice.pick(&["", "", "", "", "+", "-"])
        } else {
            String::new()
        };
        format!("{}:{modifier} ", self.label_name(self.labels - 1))
    }

    fn sequence(&mut self, scope: &Scope) -> String {
        if scope.is_one_step {
            let guard = if self.dice.one_in(4) { self.test(scope) + "\n" } else { String::new() };
            return guard + &self.statement(scope) + "\n";
        }
        let length = self.dice.among(1..=2);
        let labelled = |_| {
            let label = if self.dice.one_in(2) { self.label() } else { String::new() };
            label + &self.statement(scope) + "\n"
        };
        (0..length).map(labelled).collect()
    }

    fn statement(&mut self, scope: &Scope) -> String {
        let mut inner = Scope { depth: scope.depth.saturating_sub(1), ..scope.clone() };
        match self.dice.among(if scope.depth == 0 { 6..=16 } else { 0..=16 }) {
            0..=1 => {
                let (test, then) = (self.condition(scope), self.sequence(&inner));
                let otherwise = self.dice.one_in(2).then(|| self.sequence(&inner));
                self.choice(&test, &then, otherwise)
            }
            2 => {
                let (first, second) = (self.sequence(&inner), self.sequence(&inner));
                match self.braces {
                    true => format!("either {{\n{first}}} or {{\n{second}}};"),
                    false => format!("either\n{first}or\n{second}end either;"),
                }
            }
            3..=4 => {
                let name = if scope.in_macro {
                    format!("k{}", self.macros)
                } else {
                    format!("w{}", scope.depth)
                };
                let range =
                    self.dice.pick(&["\\in 0..@", "\\in {1, @}", "\\in {0, 1} \\ {@}", "= @"]);
                let binding = format!("{name} {}", range.replace('@', &self.number(scope)));
                inner.constants.extend([name.clone(), name]);
                let body = self.sequence(&Scope { is_one_step: true, ..inner });
                match self.braces {
                    true => format!("with ({binding}) {{\n{body}}};"),
                    false => format!("with {binding} do\n{body}end with;"),
                }
            }
            5 if !scope.is_one_step => self.while_loop(&self.condition(scope), scope),
            6 => self.test(scope),
            7 if !scope.in_macro && self.dice.one_in(2) => format!("goto {TARGET};"),
            7 if scope.procedure.is_some() => "return;".into(),
            8..=10 if !scope.in_macro && self.procedures > 0 => self.call(scope),
            11..=12 if self.macros > 0 => {
                let (index, target) =
                    (self.dice.among(0..=self.macros - 1), self.dice.pick(&scope.targets));
                format!("m{index}({target}, {});", self.number(scope))
            }
            _ => self.assignment(scope),
        }
    }

    fn choice(&self, test: &str, then: &str, otherwise: Option<String>) -> String {
        match (self.braces, otherwise) {
            (true, None) => format!("if ({test}) {{\n{then}}};"),
            (true, Some(otherwise)) => format!("if ({test}) {{\n{then}}} else {{\n{otherwise}}};"),
            (false, None) => format!("if {test} then\n{then}end if;"),
            (false, Some(otherwise)) => {
                let keyword = self.dice.pick(&["else", "else", "elsif y # 0 then"]);
                format!("if {test} then\n{then}{keyword}\n{otherwise}end if;")
            }
        }
    }

    fn while_loop(&mut self, test: &str, scope: &Scope) -> String {
        let body = self.sequence(&Scope { depth: scope.depth - 1, ..scope.clone() });
        match self.braces {
            true => format!("while ({test}) {{\n{body}}};"),
            false => format!("while {test} do\n{body}end while;"),
        }
    }

    fn call(&self, scope: &Scope) -> String {
        let (dice, argument) = (&self.dice, self.number(scope));
        let callee = dice.among(0..=self.procedures - 1);
        let jump = format!(" goto {TARGET};");
        let Some(caller) = scope.procedure else {
            return format!(
                "call p{callee}({}, {argument});{}",
                dice.among(0..=2),
                dice.maybe(5, &jump)
            );
        };
        // The standard translator loses parameters in a tail call out of a recursive procedure.
        let (callee, is_tail) = match self.is_recursive {
            true => (callee, callee == caller && dice.one_in(2)),
            false => (callee.max(caller), callee <= caller || dice.one_in(2)),
        };
        let call = format!(
            "call p{callee}(n - 1, {argument});{}\n",
            if is_tail { " return;" } else { "" }
        );
        self.choice("n > 0", &call, None)
    }

    fn test(&self, scope: &Scope) -> String {
        match self.question {
            Question::Assertions => {
                format!("assert {} \\/ {};", self.condition(scope), self.condition(scope))
            }
            _ if self.dice.one_in(4) => "skip;".into(),
            _ => format!("{} {};", self.dice.pick(&["await", "when"]), self.condition(scope)),
        }
    }

    fn assignment(&self, scope: &Scope) -> String {
        let (first, second) = (self.dice.pick(&scope.targets), self.dice.pick(&scope.targets));
        let one = |target: &str| format!("{target} := {}", self.number(scope));
        match first != second && self.dice.one_in(4) {
            true => format!("{} || {};", one(&first), one(&second)),
            false => one(&first) + ";",
        }
    }

    fn number(&self, scope: &Scope) -> String {
        let dice = &self.dice;
        let atom = || dice.pick(&[&scope.targets[..], &scope.constants, &scope.constants].concat());
        match dice.among(0..=8) {
            0 => dice.among(0..=2).to_string(),
            1 => dice.pick(&["Sum", "r.z", "[x |-> y].x"]),
            2..=3 => format!("({} + 1) % 3", atom()),
            4 => format!("({} * {}) % 3", atom(), atom()),
            5 => format!("2 - {}", atom()),
            6 => format!("(IF {} = 1 THEN {} ELSE 1)", atom(), atom()),
            _ => atom(),
        }
    }

    fn condition(&self, scope: &Scope) -> String {
        let (left, right) = (self.number(scope), self.number(scope));
        match self.dice.one_in(8) {
            true => format!("(\\E j \\in 0..1 : f[j] = {left})"),
            false => {
                format!("{left} {} {right}", self.dice.pick(&["=", "#", "#", "<", ">=", "<="]))
            }
        }
    }

    fn of_globals(&self) -> String {
        let variable = self.dice.pick(&["x", "y", "r.x", "f[1]", "x + y"]);
        format!(
            "({variable} {} {})",
            self.dice.pick(&["=", "#", "#", "<="]),
            self.dice.among(0..=2)
        )
    }

    fn liveness(&self, can_end: bool) -> String {
        match self.dice.among(0..=5) {
            0..=2 if can_end => "Termination".into(),
            3 => format!("{} ~> {}", self.of_globals(), self.of_globals()),
            _ => self.dice.pick(&["<>", "[]<>", "<>[]"]) + &self.of_globals(),
        }
    }
}
