//! Untrusted. Writes the declarations and the definitions of a translation.

use std::collections::BTreeSet;

use super::action::Writer;
use super::expr::Expr;
use super::options::Options;
use super::steps::{Cutter, first_label};
use super::tree::{Algorithm, Choice, Declaration, Kind, Routine, every};
use super::{Outcome, fairness};
use language::Diagnostic;
use language::source::Sources;
use notation::layout::{commas, definition, hang, tuple};

pub(super) fn write(
    algorithm: &Algorithm,
    options: &Options,
    sources: &Sources,
) -> Outcome<String> {
    let module = Module::new(algorithm, options, sources);
    if module.variables.is_empty() {
        return Err(Diagnostic::error("tlacert::pluscal::syntax", "the algorithm has no variable")
            .label(algorithm.processes[0].name.span, "this changes nothing")
            .help("declare one after `variables`"));
    }
    let mut text = module.declarations() + &definition("Init", &module.init());
    for procedure in &algorithm.procedures {
        text += &module.actions(procedure, true)?.0;
    }
    let mut disjuncts = Vec::new();
    for process in &algorithm.processes {
        let (actions, names) = module.actions(process, false)?;
        text += &actions;
        disjuncts = names;
    }
    if module.has_pc || algorithm.is_multiprocess() {
        text += &module.next(disjuncts, options);
    }
    text += &definition("Spec", &fairness::specification(algorithm, options));
    if module.has_pc && module.terminates {
        text += &definition("Termination", &format!("<>({})", module.done()));
    }
    Ok(text)
}

struct Module<'a> {
    algorithm: &'a Algorithm,
    sources: &'a Sources,
    /// An algorithm whose processes each repeat one step needs no `pc`.
    has_pc: bool,
    terminates: bool,
    variables: Vec<String>,
    /// How many of them the `define` section sees.
    global_count: usize,
    indexed: BTreeSet<String>,
}

impl<'a> Module<'a> {
    fn new(algorithm: &'a Algorithm, options: &Options, sources: &'a Sources) -> Self {
        let statements = || algorithm.routines().flat_map(|routine| every(&routine.body));
        let targets = || statements().filter_map(|statement| statement.kind.target());
        let is_endless = |process: &Routine| matches!(&process.body[..], [only] if matches!(&only.kind, Kind::While(test, _) if test.is("TRUE")));
        let is_one_step = |process: &Routine| {
            is_endless(process)
                && process.labels().count() == 1
                && process.labels().all(|label| label.fairness.is_none())
        };
        let has_pc = options.always_pc
            || !algorithm.procedures.is_empty()
            || targets().next().is_some()
            || !algorithm.processes.iter().all(is_one_step);
        let terminates = targets().any(|target| target.text == "Done")
            || !algorithm.processes.iter().any(is_endless);

        let name = |variable: &Declaration| variable.name.text.clone();
        let mut variables: Vec<_> = has_pc.then(|| "pc".to_owned()).into_iter().collect();
        variables.extend(algorithm.globals.iter().map(name));
        variables.extend((!algorithm.procedures.is_empty()).then(|| "stack".to_owned()));
        let global_count = variables.len();
        variables.extend(algorithm.routines().flat_map(Routine::variables).map(name));

        let mut indexed = BTreeSet::new();
        if algorithm.is_multiprocess() {
            let many =
                algorithm.routines().filter(|r| !matches!(r.identity, Some(Choice::Equal(_))));
            indexed.extend(many.flat_map(Routine::variables).map(name));
            indexed.insert("pc".into());
            indexed.extend((!algorithm.procedures.is_empty()).then(|| "stack".to_owned()));
        }
        Self { algorithm, sources, has_pc, terminates, variables, global_count, indexed }
    }

    fn writer(&self, process: Expr) -> Writer<'_> {
        Writer {
            sources: self.sources,
            variables: &self.variables,
            indexed: &self.indexed,
            process,
        }
    }

    fn declarations(&self) -> String {
        let declare = |names: &[String]| match names {
            [] => String::new(),
            [only] => format!("VARIABLE {only}\n\n"),
            _ => hang(&["VARIABLES ", &commas(names)]) + "\n\n",
        };
        let Algorithm { globals, definitions, processes, .. } = self.algorithm;
        let mut all = globals.iter().chain(self.algorithm.routines().flat_map(Routine::variables));
        let mut text = String::new();
        if all.any(|variable| variable.value.is_none()) {
            text += "CONSTANT defaultInitValue\n";
        }
        text += &match definitions.as_ref().filter(|definitions| !definitions.words.is_empty()) {
            None => declare(&self.variables),
            Some(definitions) => {
                let (global, local) = self.variables.split_at(self.global_count);
                let (global, local) = (declare(global), declare(local));
                format!("{global}(* define statement *)\n{definitions}\n\n{local}")
            }
        };
        text += &definition("vars", &tuple(&self.variables));
        let sets = processes.iter().filter_map(|process| match process.identity.as_ref()? {
            Choice::Equal(one) => Some(one.between("{", "}").to_string()),
            Choice::Among(set) => Some(set.between("(", ")").to_string()),
        });
        if let Some(union) = sets.reduce(|left, right| hang(&[&left, " \\cup ", &right])) {
            text += &definition("ProcSet", &union);
        }
        text
    }

    fn init(&self) -> String {
        let Algorithm { globals, procedures, processes, .. } = self.algorithm;
        let is_multiprocess = self.algorithm.is_multiprocess();
        let mut lines = Vec::new();
        let mut section = |heading: String, conjuncts: Vec<String>| {
            lines.extend((!conjuncts.is_empty() && !heading.is_empty()).then_some(heading));
            lines.extend(conjuncts.iter().map(|conjunct| hang(&["/\\ ", conjunct])));
        };
        let this = self.writer(Expr::of("self"));
        let plain = |variable: &Declaration| initially(variable, variable.initial().expr());
        section("(* Global variables *)".into(), globals.iter().map(plain).collect());
        for procedure in procedures {
            let each = |variable: &Declaration| match is_multiprocess {
                true => for_each(variable, "ProcSet", &this),
                false => plain(variable),
            };
            let heading = format!("(* Procedure {} *)", procedure.name.text);
            section(heading, procedure.variables().map(each).collect());
        }
        for process in processes {
            let Some(identity) = &process.identity else { continue };
            let conjuncts = process.locals.iter().map(|local| self.local(local, identity));
            section(format!("(* Process {} *)", process.name.text), conjuncts.collect());
        }
        let per_process = |name: &str, value: &str| match is_multiprocess {
            true => hang(&[name, " = [self \\in ProcSet |-> ", value, "]"]),
            false => format!("{name} = {value}"),
        };
        let stack = (!procedures.is_empty()).then(|| per_process("stack", "<< >>"));
        let pc = self.has_pc.then(|| per_process("pc", &self.first_labels()));
        section(String::new(), stack.into_iter().chain(pc).collect());
        lines.join("\n")
    }

    fn local(&self, variable: &Declaration, identity: &Choice) -> String {
        let (set, value) = match (identity, variable.initial()) {
            (Choice::Equal(one), value) => {
                return initially(variable, &self.writer(one.clone()).expression(value.expr()));
            }
            (Choice::Among(set), Choice::Equal(_)) => {
                return for_each(variable, &set.to_string(), &self.writer(Expr::of("self")));
            }
            (Choice::Among(set), Choice::Among(value)) => (set.to_string(), value),
        };
        let (name, own) = (&variable.name.text, self.writer(Expr::of("self")).expression(&value));
        let values = own.to_string();
        if !own.words.iter().any(|word| word.text == "self") {
            return hang(&[name, " \\in [", &set, " -> ", &values, "]"]);
        }
        let any = hang(&["[", &set, " -> UNION {", &values, " : self \\in ", &set, "}]"]);
        let each = hang(&["\\A self \\in ", &set, " : ", name, "[self] \\in ", &own.as_operand()]);
        [hang(&["/\\ ", name, " \\in ", &any]), hang(&["/\\ ", &each])].join("\n")
    }

    fn first_labels(&self) -> String {
        let start =
            |process: &Routine| format!("\"{}\"", first_label(&process.body).unwrap_or_default());
        if let [only] = &self.algorithm.processes[..] {
            return start(only);
        }
        let arm = |(index, process): (usize, &Routine)| {
            let identity = process.identity.as_ref()?;
            let keyword = if index == 0 { "CASE self" } else { "  [] self" };
            let test = relation(identity);
            Some(hang(&[keyword, test, &identity.expr().to_string(), " -> ", &start(process)]))
        };
        self.algorithm.processes.iter().enumerate().filter_map(arm).collect::<Vec<_>>().join("\n")
    }

    /// The definitions of a routine's steps, and of itself if it has a name; and the steps' names.
    fn actions(&self, routine: &Routine, is_procedure: bool) -> Outcome<(String, Vec<String>)> {
        let (process, argument) = match &routine.identity {
            Some(Choice::Equal(one)) => (one.clone(), ""),
            _ if self.algorithm.is_multiprocess() => (Expr::of("self"), "(self)"),
            _ => (Expr::of("self"), ""),
        };
        let writer = self.writer(process);
        let cutter = Cutter {
            procedures: &self.algorithm.procedures,
            procedure: is_procedure.then_some(routine),
            is_reentered: is_procedure && self.algorithm.reenters(routine),
            has_pc: self.has_pc,
        };
        let (own_name, mut text, mut names) = (&routine.name.text, String::new(), Vec::new());
        for step in cutter.steps(&routine.body, if is_procedure { "Error" } else { "Done" })? {
            let name = match (self.has_pc, own_name.as_str()) {
                (true, _) => &step.label,
                (false, "") => "Next",
                (false, _) => own_name,
            };
            names.push(format!("{name}{argument}"));
            text += &definition(&names[names.len() - 1], &writer.action(&step.body)?);
        }
        if self.has_pc && !own_name.is_empty() {
            text += &definition(&format!("{own_name}{argument}"), &any_of(&names, 4));
        }
        Ok((text, names))
    }

    /// `steps` are those of the last process, which matter if it is the only one.
    fn next(&self, steps: Vec<String>, options: &Options) -> String {
        let Algorithm { procedures, processes, .. } = self.algorithm;
        let called = |argument: &str| -> Vec<_> {
            procedures.iter().map(|procedure| procedure.name.text.clone() + argument).collect()
        };
        let mut disjuncts = Vec::new();
        if self.algorithm.is_multiprocess() {
            let single = processes.iter().filter(|p| matches!(p.identity, Some(Choice::Equal(_))));
            disjuncts.extend(single.map(|process| process.name.text.clone()));
            if !procedures.is_empty() {
                disjuncts.push(hang(&[
                    "(\\E self \\in ProcSet: ",
                    &any_of(&called("(self)"), 3),
                    ")",
                ]));
            }
            for process in processes {
                if let Some(Choice::Among(set)) = &process.identity {
                    let (set, name) = (set.to_string(), &process.name.text);
                    disjuncts.push(hang(&["(\\E self \\in ", &set, ": ", name, "(self))"]));
                }
            }
        } else {
            disjuncts.extend(called("").into_iter().chain(steps));
        }
        let mut text = String::new();
        if self.terminates && !options.no_done_disjunct {
            let stutter = match self.algorithm.is_multiprocess() {
                true => format!("/\\ {}\n/\\ UNCHANGED vars", self.done()),
                false => format!("{} /\\ UNCHANGED vars", self.done()),
            };
            text += "(* An algorithm that has terminated is not deadlocked. *)\n";
            text += &definition("Terminating", &stutter);
            disjuncts.push("Terminating".into());
        }
        text + &definition("Next", &any_of(&disjuncts, 1))
    }

    fn done(&self) -> &'static str {
        match self.algorithm.is_multiprocess() {
            true => "\\A self \\in ProcSet: pc[self] = \"Done\"",
            false => "pc = \"Done\"",
        }
    }
}

fn relation(choice: &Choice) -> &'static str {
    if matches!(choice, Choice::Equal(_)) { " = " } else { " \\in " }
}

fn initially(variable: &Declaration, value: &Expr) -> String {
    hang(&[&variable.name.text, relation(&variable.initial()), &value.as_operand()])
}

fn for_each(variable: &Declaration, set: &str, writer: &Writer) -> String {
    let value = writer.expression(variable.initial().expr()).to_string();
    hang(&[&variable.name.text, " = [self \\in ", set, " |-> ", &value, "]"])
}

/// An infix disjunction, with so many disjuncts on each line.
fn any_of(disjuncts: &[String], on_a_line: usize) -> String {
    let line = |(index, some): (usize, &[String])| {
        hang(&[if index == 0 { "" } else { "   \\/ " }, &some.join(" \\/ ")])
    };
    disjuncts.chunks(on_a_line).enumerate().map(line).collect::<Vec<_>>().join("\n")
}
