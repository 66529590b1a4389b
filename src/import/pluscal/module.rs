//! Untrusted. Writes the declarations and the definitions of a translation.

use std::collections::BTreeSet;

use super::action::Writer;
use super::expr::Expr;
use super::options::Options;
use super::steps::{Cutter, first_label};
use super::tree::{After, Algorithm, Choice, Declaration, Kind, Routine, every};
use super::{Outcome, fairness};
use crate::dispatch::{self, Placed};
use language::Diagnostic;
use language::source::Sources;
use notation::Expression;
use notation::layout::{commas, conjunction, definition, disjunction, hang, tuple};
use notation::symbol::{AND, CUP, EQUAL, EVENTUALLY, IN, OR, Symbol, UNCHANGED, UNION};

/// Each `\/` of an infix disjunction nests once more, and the parser limits that. So a longer one
/// departs from the standard translator, which could not be read anyway at twice the length.
const LONGEST_CHAIN: usize = language::limits::DEPTH / 2;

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
        text += &definition("Termination", module.done().unary(EVENTUALLY).text());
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
    declared: BTreeSet<String>,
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
        let declared = variables.iter().cloned().collect();
        Self { algorithm, sources, has_pc, terminates, variables, declared, global_count, indexed }
    }

    fn writer(&self, process: Expr) -> Writer<'_> {
        Writer {
            sources: self.sources,
            variables: &self.variables,
            declared: &self.declared,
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
            Choice::Equal(one) => Some(Expression::set([one])),
            Choice::Among(set) => Some(set.whole()),
        });
        if self.algorithm.is_multiprocess() {
            text +=
                &definition("ProcSet", Expression::wrapped(CUP, &Vec::from_iter(sets), 4).text());
        }
        text
    }

    fn init(&self) -> String {
        let Algorithm { globals, procedures, processes, .. } = self.algorithm;
        let is_multiprocess = self.algorithm.is_multiprocess();
        let mut lines = Vec::new();
        let mut section = |heading: String, conjuncts: Vec<Expression>| {
            lines.extend((!conjuncts.is_empty() && !heading.is_empty()).then_some(heading));
            lines.extend(conjuncts.iter().map(|conjunct| hang(&["/\\ ", conjunct.text()])));
        };
        let this = self.writer(Expr::of("self"));
        let plain = |variable: &Declaration| initially(variable, variable.initial().expr());
        section("(* Global variables *)".into(), globals.iter().map(plain).collect());
        for procedure in procedures {
            let each = |variable: &Declaration| match is_multiprocess {
                true => for_each(variable, &all_processes(), &this),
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
        let per_process = |name: &str, value: &Expression| {
            let each =
                is_multiprocess.then(|| Expression::function("self", &all_processes(), value));
            Expression::name(name).binary(EQUAL, each.as_ref().unwrap_or(value))
        };
        let empty = Expression::closed("<< >>");
        let stack = (!procedures.is_empty()).then(|| per_process("stack", &empty));
        let pc = self.has_pc.then(|| per_process("pc", &self.first_labels()));
        section(String::new(), stack.into_iter().chain(pc).collect());
        lines.join("\n")
    }

    fn local(&self, variable: &Declaration, identity: &Choice) -> Expression {
        let this = self.writer(Expr::of("self"));
        let (set, own) = match (identity, variable.initial()) {
            (Choice::Equal(one), value) => {
                return initially(variable, &self.writer(one.clone()).expression(value.expr()));
            }
            (Choice::Among(set), Choice::Equal(_)) => {
                return for_each(variable, &set.whole(), &this);
            }
            (Choice::Among(set), Choice::Among(value)) => (set.whole(), this.expression(&value)),
        };
        let name = Expression::name(&*variable.name.text);
        let within = |range: &Expression| name.binary(IN, &Expression::functions(&set, range));
        if !own.words.iter().any(|word| word.text == "self") {
            return within(&own.whole());
        }
        let any = within(&Expression::image(&own.whole(), "self", &set).unary(UNION));
        let is_own = name.select("[self]").binary(IN, &own.operand());
        let each = Expression::quantified("\\A", "self", &set, &is_own);
        Expression::open(conjunction(&[any.to_string(), each.to_string()]))
    }

    fn first_labels(&self) -> Expression {
        let start =
            |process: &Routine| Expression::string(first_label(&process.body).unwrap_or_default());
        if let [only] = &self.algorithm.processes[..] {
            return start(only);
        }
        let arm = |(index, process): (usize, &Routine)| {
            let identity = process.identity.as_ref()?;
            // The standard translator puts no parentheses here.
            let set = Expression::closed(identity.expr().to_string());
            let test = Expression::name("self").binary(relation(identity), &set);
            let keyword = if index == 0 { "CASE " } else { "  [] " };
            Some(hang(&[keyword, test.text(), " -> ", start(process).text()]))
        };
        let arms = self.algorithm.processes.iter().enumerate().filter_map(arm);
        Expression::open(Vec::from_iter(arms).join("\n"))
    }

    /// The definitions of a routine's steps, and of itself if it has a name; and the steps' names.
    fn actions(&self, routine: &Routine, is_procedure: bool) -> Outcome<(String, Vec<Expression>)> {
        let (process, arguments) = match &routine.identity {
            Some(Choice::Equal(one)) => (one.clone(), &[][..]),
            _ if self.algorithm.is_multiprocess() => (Expr::of("self"), &["self"][..]),
            _ => (Expr::of("self"), &[][..]),
        };
        let writer = self.writer(process);
        let has_tail_call = routine.calls().any(|(_, after)| matches!(after, After::Return));
        let cutter = Cutter {
            procedures: &self.algorithm.procedures,
            procedure: is_procedure.then_some(routine),
            is_reentered: is_procedure && has_tail_call && self.algorithm.reenters(routine),
            has_pc: self.has_pc,
        };
        let (own_name, mut text, mut names) = (&routine.name.text, String::new(), Vec::new());
        let mut placed = Vec::new();
        for step in cutter.steps(&routine.body, if is_procedure { "Error" } else { "Done" })? {
            let name = match (self.has_pc, own_name.as_str()) {
                (true, _) => &step.label,
                (false, "") => "Next",
                (false, _) => own_name,
            };
            let call = Expression::call(name, arguments);
            text += &definition(call.text(), &writer.action(&step.body)?);
            let place = Expression::string(&step.label).to_string();
            placed.push(Placed { place, call: call.to_string() });
            names.push(call);
        }
        if names.len() > LONGEST_CHAIN {
            let (here, mut count) = (writer.expression(&Expr::implicit("pc")).to_string(), 0);
            let fresh = || {
                count += 1;
                format!("pc_at_{count}")
            };
            names = vec![Expression::open(dispatch::tree(&placed, &here, fresh))];
        }
        if self.has_pc && !own_name.is_empty() {
            text +=
                &definition(Expression::call(own_name, arguments).text(), any_of(&names, 4).text());
        }
        Ok((text, names))
    }

    /// `steps` are those of the last process, which matter if it is the only one.
    fn next(&self, steps: Vec<Expression>, options: &Options) -> String {
        let Algorithm { procedures, processes, .. } = self.algorithm;
        let call = |routine: &Routine, with: &[&str]| Expression::call(&routine.name.text, with);
        let some = |set: &Expression, body| Expression::quantified("\\E", "self", set, &body);
        let mut disjuncts = Vec::new();
        if self.algorithm.is_multiprocess() {
            let single = processes.iter().filter(|p| matches!(p.identity, Some(Choice::Equal(_))));
            disjuncts.extend(single.map(|process| call(process, &[])));
            if !procedures.is_empty() {
                let called = Vec::from_iter(procedures.iter().map(|it| call(it, &["self"])));
                disjuncts.push(some(&all_processes(), any_of(&called, 3)));
            }
            for process in processes {
                if let Some(Choice::Among(set)) = &process.identity {
                    disjuncts.push(some(&set.whole(), call(process, &["self"])));
                }
            }
        } else {
            disjuncts.extend(procedures.iter().map(|it| call(it, &[])).chain(steps));
        }
        let mut text = String::new();
        if self.terminates && !options.no_done_disjunct {
            let (done, still) = (self.done(), Expression::name("vars").unary(UNCHANGED));
            let stutter = match self.algorithm.is_multiprocess() {
                true => conjunction(&[done.to_string(), still.to_string()]),
                false => done.binary(AND, &still).to_string(),
            };
            text += "(* An algorithm that has terminated is not deadlocked. *)\n";
            text += &definition("Terminating", &stutter);
            disjuncts.push(Expression::name("Terminating"));
        }
        text + &definition("Next", any_of(&disjuncts, 1).text())
    }

    fn done(&self) -> Expression {
        let (pc, done) = (Expression::name("pc"), Expression::string("Done"));
        if !self.algorithm.is_multiprocess() {
            return pc.binary(EQUAL, &done);
        }
        let is_done = pc.select("[self]").binary(EQUAL, &done);
        Expression::quantified("\\A", "self", &all_processes(), &is_done)
    }
}

fn all_processes() -> Expression {
    Expression::name("ProcSet")
}

fn relation(choice: &Choice) -> Symbol {
    if matches!(choice, Choice::Equal(_)) { EQUAL } else { IN }
}

fn initially(variable: &Declaration, value: &Expr) -> Expression {
    Expression::name(&*variable.name.text).binary(relation(&variable.initial()), &value.operand())
}

fn for_each(variable: &Declaration, set: &Expression, writer: &Writer) -> Expression {
    let value = writer.expression(variable.initial().expr()).whole();
    Expression::name(&*variable.name.text).binary(EQUAL, &Expression::function("self", set, &value))
}

fn any_of(disjuncts: &[Expression], on_a_line: usize) -> Expression {
    if disjuncts.len() <= LONGEST_CHAIN {
        return Expression::wrapped(OR, disjuncts, on_a_line);
    }
    Expression::open(disjunction(&Vec::from_iter(disjuncts.iter().map(Expression::to_string))))
}
