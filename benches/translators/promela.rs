//! Small random Promela programs, each with a formula named `f`.

use crate::dice::Dice;

pub fn program(dice: Dice) -> String {
    Generator { dice, inlines: Vec::new(), labels: Vec::new(), watches: Vec::new() }.program()
}

struct Generator {
    dice: Dice,
    inlines: Vec<String>,
    /// Those of the current process, and whether each is outside every `atomic`.
    labels: Vec<(String, bool)>,
    /// The remote references that the formula may use.
    watches: Vec<String>,
}

/// What lies around a statement.
#[derive(Clone, Copy, Default)]
struct Place {
    depth: usize,
    in_loop: bool,
    in_for: bool,
    in_atomic: bool,
    in_d_step: bool,
}

/// Stands for a `goto` until the labels of its process are known.
const JUMP: &str = "<jump>";

const SHARED: &str = "\
#define NEXT(n) (((n) + 1) % 3)
#define JOIN(left, right) left##right
mtype = { red, green };
typedef Pair { bit low; unsigned high : 2 };
inline swap(one, other) { t = one; one = other; other = t }
inline settle(n) { skip; again: if :: n > 1 -> n--; goto again :: else fi }";

/// Spin leaves out of its states a variable that nothing reads.
const READER: &str = "proctype Reader() { x + y + t + b + s + a[0] + r.low + r.high }";

impl Generator {
    fn program(mut self) -> String {
        let (first, second) = (self.dice.among(0..=2), self.dice.among(1..=2));
        let condition = self.condition_of_c(3);
        let globals = format!(
            "#if {condition}\n#define K 1\n#elif {}\n#define K 2\n#else\n#define K 0\n#endif\n\
             {SHARED}\nbyte x = K, y, t, a[2]; bit b; short s; Pair r;\n\
             chan c = [{first}] of {{ byte }}; chan d = [{second}] of {{ mtype, byte }};",
            self.condition_of_c(2)
        );
        let count = self.dice.among(1..=3);
        let mut processes: Vec<_> = (0..count).map(|index| self.process(index, count)).collect();
        if processes[0].starts_with("proctype") {
            let runs =
                ["run P0(1, c)", "atomic { run P0(x, c); run P0(2, c) }", "y = run P0(0, c)"];
            processes.push(format!("init {{ {} }}", self.dice.pick(&runs)));
        }
        let (inlines, processes) = (self.inlines.join("\n"), processes.join("\n"));
        format!("{globals}\n{inlines}\n{processes}\n{READER}\nltl f {{ {} }}\n", self.formula(2))
    }

    fn condition_of_c(&self, depth: usize) -> String {
        let (dice, inner) = (&self.dice, || self.condition_of_c(depth - 1));
        match if depth == 0 { 0 } else { dice.among(1..=7) } {
            0 => dice.pick(&[
                "0",
                "1",
                "8",
                "010",
                "10",
                "0x10",
                "1u",
                "2L",
                "'\\n'",
                "2147483647",
                "0x80000000",
                "4294967296",
                "UNSET",
                "defined(UNSET)",
            ]),
            1 => format!("{}({})", dice.pick(&["-", "!", "~", "+"]), inner()),
            2 => format!(
                "({} {} {})",
                inner(),
                dice.pick(&["*", "/", "%", "<<", ">>"]),
                dice.among(1..=5)
            ),
            3 => format!("({} ? {} : {})", inner(), inner(), inner()),
            4 => format!("({} {} {})", inner(), dice.pick(&["+", "-", "&", "|", "^"]), inner()),
            _ => format!(
                "{} {} {}",
                inner(),
                dice.pick(&["<", ">=", "==", "!=", "&&", "||"]),
                inner()
            ),
        }
    }

    fn process(&mut self, index: usize, count: usize) -> String {
        let (name, inlines) = (format!("P{index}"), self.inlines.len());
        let place = Place { depth: if count == 3 { 1 } else { 2 }, ..Place::default() };
        let mut body = self.sequence(place, 2..=4, true);
        for text in self.inlines[inlines..].iter_mut().chain([&mut body]) {
            while text.contains(JUMP) {
                let jumps: Vec<_> =
                    self.labels.iter().map(|(name, _)| format!("goto {name}")).collect();
                let jump = if jumps.is_empty() { "b = 1".into() } else { self.dice.pick(&jumps) };
                *text = text.replacen(JUMP, &jump, 1);
            }
        }
        let visible = self.labels.drain(..).filter(|&(_, is_visible)| is_visible);
        let (heading, locals) = if index == 0 && self.dice.one_in(4) {
            (format!("proctype {name}(byte v; chan e)"), "byte i".to_owned())
        } else {
            let copies = if count == 1 { self.dice.maybe(2, "[2] ") } else { "" };
            let instance = if copies.is_empty() { name.clone() } else { format!("{name}[1]") };
            self.watches.extend(visible.map(|(label, _)| format!("{instance}@{label}")));
            let locals = format!("byte i, v = {}; chan e = c", self.dice.pick(&["0", "1", "_pid"]));
            (format!("active {copies}proctype {name}()"), locals)
        };
        let provided = self.dice.maybe(12, " provided (x != 2)");
        format!("{heading}{provided} {{\n{locals};\n{body}\n}}")
    }

    /// Spin refuses a label at the start of a block or an option.
    fn sequence(
        &mut self,
        place: Place,
        length: std::ops::RangeInclusive<usize>,
        may_start_labelled: bool,
    ) -> String {
        let mut statements = Vec::new();
        for index in 0..self.dice.among(length) {
            let mut label = String::new();
            if (index > 0 || may_start_labelled) && !place.in_d_step && self.dice.one_in(3) {
                label = format!("{}{}", self.dice.pick(&["L", "L", "end"]), self.labels.len());
                self.labels.push((label.clone(), !place.in_atomic));
                label += ": ";
            }
            statements.push(label + &self.statement(place));
        }
        statements.join(&self.dice.pick(&[";\n", ";\n", " ->\n"]))
    }

    fn statement(&mut self, place: Place) -> String {
        if place.depth == 0 || self.dice.one_in(2) {
            return self.simple(place);
        }
        let inner = Place { depth: place.depth - 1, ..place };
        match self.dice.among(0..=11) {
            0..=2 => format!("if\n{}fi", self.options(inner)),
            // Spin does not finish a loop that stays inside `atomic` for ever.
            3..=4 if !place.in_atomic => {
                format!("do\n{}od", self.options(Place { in_loop: true, ..inner }))
            }
            5..=6 => {
                format!(
                    "atomic {{ {} }}",
                    self.sequence(Place { in_atomic: true, ..inner }, 1..=3, false)
                )
            }
            7 => {
                let inner = Place { in_atomic: true, in_d_step: true, in_loop: false, ..inner };
                let guard =
                    if self.dice.one_in(2) { self.condition() + " -> " } else { String::new() };
                format!("d_step {{ {guard}{} }}", self.sequence(inner, 1..=2, false))
            }
            8 if !place.in_for && !place.in_d_step => {
                let body =
                    self.sequence(Place { in_loop: true, in_for: true, ..inner }, 1..=2, false);
                format!(
                    "for (i {}) {{ {body} }}",
                    self.dice.pick(&[": 0 .. 1", ": 1 .. K", "in a"])
                )
            }
            9 if !place.in_d_step => {
                let main = self.sequence(inner, 1..=2, false);
                let escape = format!("{} -> {}", self.condition(), self.assignment());
                // Spin has no one order for nested clauses.
                match main.contains("unless") || main.contains("part") {
                    true => format!("{{ {main} }}"),
                    false => format!("{{ {{ {main} }} unless {{ {escape} }} }}"),
                }
            }
            10 => {
                let body = format!("{}; p = NEXT(p)", self.sequence(inner, 1..=2, false));
                let name = format!("part{}", self.inlines.len());
                self.inlines.push(format!("inline {name}(p) {{\n{body}\n}}"));
                format!("{name}({})", self.dice.pick(&["x", "v", "a[b]"]))
            }
            _ => format!("{{ {} }}", self.sequence(inner, 1..=2, false)),
        }
    }

    fn options(&mut self, place: Place) -> String {
        let mut guards: Vec<_> = (0..self.dice.among(1..=2))
            .map(|_| match self.dice.among(0..=7) {
                0..=2 => self.condition() + " -> ",
                3..=4 if !place.in_d_step => self.communication() + " -> ",
                5 if !place.in_atomic && self.dice.one_in(2) => "timeout -> ".into(),
                _ => String::new(),
            })
            .collect();
        if place.in_d_step || self.dice.one_in(2) {
            guards.insert(self.dice.among(0..=guards.len()), "else -> ".into());
        }
        let option = |guard: String| {
            let body = self.sequence(place, 1..=2, !guard.is_empty());
            let leave = if place.in_loop { self.dice.maybe(3, "; break") } else { "" };
            format!(":: {guard}{body}{leave}\n")
        };
        guards.into_iter().map(option).collect()
    }

    fn simple(&self, place: Place) -> String {
        match self.dice.among(0..=15) {
            0..=3 if !place.in_d_step => self.communication(),
            4 if !place.in_d_step => self.condition(),
            5 if !place.in_d_step => JUMP.into(),
            6 if self.dice.one_in(2) => {
                format!("assert({} || {})", self.condition(), self.condition())
            }
            7 if !place.in_d_step => self.dice.pick(&[
                "select (v : 0 .. 2)",
                "select (y : b .. 2)",
                "settle(x)",
                "printf(\"%d\", x)",
            ]),
            8 => self.dice.pick(&["swap(x, y)", "swap(v, a[1])", "JOIN(sw, ap)(a[b], x)"]),
            _ => self.assignment(),
        }
    }

    /// Every variable keeps to a few values, so that the states are few.
    fn assignment(&self) -> String {
        let (dice, target) =
            (&self.dice, self.dice.pick(&["x", "x", "y", "v", "a[b]", "a[v % 2]"]));
        match dice.among(0..=7) {
            0 => format!("{} = {}", dice.pick(&["b", "r.low", "r.high"]), self.number(2)),
            1 => dice.pick(&[
                "r.high++",
                "r.high--",
                "b = !b",
                "s = 32767 + b",
                "s = -x",
                "y = 256 + b",
            ]),
            2..=3 => format!("{target} = NEXT({})", self.number(0)),
            4 => format!("{target} = {}", dice.among(0..=2)),
            _ => format!("{target} = {} & 3", self.number(2)),
        }
    }

    fn communication(&self) -> String {
        let (dice, value) = (&self.dice, self.number(0));
        let (channel, colour) = (dice.pick(&["c", "c", "e"]), dice.pick(&["red", "green"]));
        let field = dice.pick(&["v", "x", "v", "_", "1", "eval(y)"]);
        match dice.among(0..=9) {
            0..=2 => format!("{channel}!{value}"),
            3..=4 => format!("{channel}?{field}"),
            5..=6 => format!("d{}{colour},{value}", dice.pick(&["!", "!!"])),
            7 => format!("d{}<{colour},v>", dice.pick(&["?", "??"])),
            _ => format!("d{}{colour}({field})", dice.pick(&["?", "??"])),
        }
    }

    fn number(&self, depth: usize) -> String {
        let (dice, inner) = (&self.dice, || self.number(depth - 1));
        match if depth == 0 { 0 } else { dice.among(0..=5) } {
            0..=1 => {
                dice.pick(&["x", "y", "v", "b", "a[0]", "r.high", "K", "1", "2", "_pid", "len(d)"])
            }
            2 => format!(
                "({} {} {})",
                inner(),
                dice.pick(&["/", "%", "<<", ">>"]),
                dice.among(1..=3)
            ),
            3 => format!("({} > {} -> {} : ~{})", inner(), inner(), inner(), inner()),
            _ => {
                format!("({} {} {})", inner(), dice.pick(&["+", "-", "-", "*", "^", "|"]), inner())
            }
        }
    }

    fn condition(&self) -> String {
        let dice = &self.dice;
        if dice.one_in(5) {
            return dice.pick(&[
                "nempty(d)",
                "nfull(d)",
                "empty(c)",
                "d?[red,_]",
                "d??[green,1]",
                "s < 0",
                "_nr_pr > 1",
                "_last != _pid",
            ]);
        }
        format!(
            "{} {} {}",
            self.number(1),
            dice.pick(&["==", "!=", "!=", "<", ">=", "<="]),
            self.number(0)
        )
    }

    fn formula(&self, depth: usize) -> String {
        let (dice, inner) = (&self.dice, || self.formula(depth - 1));
        match if depth == 0 { 0 } else { dice.among(1..=5) } {
            0 if !self.watches.is_empty() && dice.one_in(2) => {
                format!("({}({}))", dice.maybe(2, "!"), dice.pick(&self.watches))
            }
            0 => {
                let variable = dice.pick(&["x", "x", "y", "b", "a[0]", "len(d)"]);
                format!("({variable} {} {})", dice.pick(&["==", "!=", "<="]), dice.among(0..=2))
            }
            1..=3 => format!(
                "({} {})",
                dice.pick(&["[]", "<>", "[]", "<>", "[] <>", "<> []", "!"]),
                inner()
            ),
            _ => format!(
                "({} {} {})",
                inner(),
                dice.pick(&["U", "W", "V", "->", "&&", "||", "<->"]),
                inner()
            ),
        }
    }
}
