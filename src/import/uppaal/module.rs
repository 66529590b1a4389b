//! Untrusted. Writes the module of a network, for one query.

use std::collections::BTreeSet;

use super::Outcome;
use super::ceilings::{Ceiling, Ceilings};
use super::clocks::inexact;
use super::document::{Document, Location};
use super::machine::Machine;
use super::narrator::Story;
use super::parse::Query;
use super::query::{self, Question};
use super::term::Term;
use super::transition::{Action, Network};
use crate::Translation;
use language::Diagnostic;
use language::source::{Sources, Span};
use notation::layout::{commas, conjunction, definition, disjunction, hang, tuple};

/// The names that the module, the modules that it extends or its configuration use.
pub(super) const RESERVED: &str = "Init Next Spec vars Query Delay Committed Urgent Invariants parity \
    Min Max Array Filled OrNone Quotient Remainder ShiftLeft ShiftRight BitAnd BitOr BitXor Aged \
    Nat Int Seq Len Append Head Tail SubSeq SelectSeq Print PrintT Assert JavaTime TLCGet TLCSet \
    Permutations SortSeq RandomElement Any ToString TLCEval";

/// Each is written only if it is used. None uses one that comes after it.
const OPERATORS: [(&str, &str); 13] = [
    ("Min", "Min(a, b) == IF a < b THEN a ELSE b"),
    ("Max", "Max(a, b) == IF a > b THEN a ELSE b"),
    ("Array", "Array(low, items) == [i \\in low .. low + Len(items) - 1 |-> items[i - low + 1]]"),
    ("Filled", "Filled(indices, item) == [i \\in indices |-> item]"),
    ("OrNone", "OrNone(edges) == IF edges = {} THEN {<<0>>} ELSE edges"),
    (
        "Quotient",
        "Quotient(a, b) == LET q == Max(a, -a) \\div Max(b, -b) IN IF (a < 0) = (b < 0) THEN q ELSE -q",
    ),
    ("Remainder", "Remainder(a, b) == a - b * Quotient(a, b)"),
    ("ShiftLeft", "ShiftLeft(a, n) == a * 2 ^ n"),
    ("ShiftRight", "ShiftRight(a, n) == a \\div 2 ^ n"),
    (
        "BitAnd",
        "RECURSIVE BitAnd(_, _)\n\
         BitAnd(a, b) == IF a \\in {0, -1} THEN -a * b ELSE 2 * BitAnd(a \\div 2, b \\div 2) + (a % 2) * (b % 2)",
    ),
    ("BitOr", "BitOr(a, b) == (a + b) - BitAnd(a, b)"),
    ("BitXor", "BitXor(a, b) == (a + b) - 2 * BitAnd(a, b)"),
    (
        "Aged",
        "\\* A clock waits while a wide gap among the clocks lies below it.\n\
         Aged(x, all, gap) == IF \\E z \\in all : z <= x /\\ \\A w \\in all \\cup {0} : z > 0 /\\ (w < z => z - w > gap)\n\
         \x20                    THEN x ELSE x + 1",
    ),
];

pub(super) fn translate(
    document: &Document,
    sources: &Sources,
    name: &str,
    query: Option<(&Query, Span)>,
) -> Outcome<Translation> {
    let mut machine = Machine::new(sources);
    machine.elaborate(document)?;
    // A first run finds what each variable can hold. A second, from that, finds the clocks' bounds.
    machine.generalise(|variable| variable.initial.ty.range());
    machine.moves()?;
    machine.generalise(|variable| variable.stored);
    machine.clocks.bounds.clear();
    let moves = machine.moves()?;
    let invariants = invariants(&mut machine)?;
    let question = query::ask(&mut machine, query.map(|(query, _)| query))?;
    let (ceilings, is_timed) = (Ceilings::new(&machine), machine.clocks.first_bound.is_some());

    let at_any = |machine: &Machine, test: fn(&Location) -> bool| {
        let each = machine.processes.iter().map(|process| {
            let locations = process.template.locations.iter().enumerate();
            machine.is_at(process, locations.filter(|(_, one)| test(one)).map(|(number, _)| number))
        });
        Vec::from_iter(each.filter(|term| *term != Term::Bool(false)).map(|term| term.to_string()))
    };
    let committed = at_any(&machine, |location| location.is_committed);
    let mut urgent = at_any(&machine, |location| location.is_urgent);
    urgent.extend((!committed.is_empty()).then(|| "Committed".to_owned()));

    let mut epilogue = Vec::new();
    epilogue.extend(question.is_liveness.then(|| "parity' = ~parity".to_owned()));
    epilogue.extend((!invariants.is_empty()).then(|| "Invariants'".to_owned()));
    let has_committed = !committed.is_empty();
    let mut network = Network {
        machine: &mut machine,
        moves: &moves,
        ceilings: &ceilings,
        has_committed,
        epilogue: &epilogue,
    };
    urgent.extend(network.urgencies()?);
    let actions = network.actions()?;

    let mut body = state(&machine, &question, &invariants);
    if has_committed {
        body += &definition("Committed", &disjunction(&committed));
    }
    if is_timed || question.is_liveness {
        body += &format!("\\* Time cannot pass.\n{}", definition("Urgent", &disjunction(&urgent)));
    }
    if is_timed {
        body += &definition("Delay", &delay(&machine, &ceilings, &epilogue));
    }
    body.extend(actions.iter().map(|action| &*action.definition));
    body += &behavior(&actions, is_timed, &question);
    Ok(Translation {
        module: frame(name, &machine, body),
        config: question.config,
        queries: question.queries,
        warnings: machine.meta.into_iter().map(meta_is_state).collect(),
        narrator: Box::new(Story::new(&machine, actions, ceilings, query.map(|(_, span)| span))),
    })
}

fn meta_is_state(span: Span) -> Diagnostic {
    Diagnostic::warning("tlacert::uppaal::meta", "a `meta` variable is part of the state here")
        .label(span, "declared here")
        .help("the verdict is UPPAAL's if no transition reads what an earlier one left in it")
}

fn invariants(machine: &mut Machine) -> Outcome<Vec<String>> {
    let mut conjuncts = Vec::new();
    for (number, process) in machine.processes.clone().iter().enumerate() {
        for (at, location) in process.template.locations.iter().enumerate() {
            machine.start_definition();
            let (holds, timing) = machine
                .within(process.scope.clone(), |m| m.closed(&location.invariant, (number, at)))?;
            if let Some(timing) = timing.filter(|timing| !timing.holds.is_convex) {
                let help = "a delay of one unit could leap over a gap between them";
                return Err(inexact(timing.span, "an invariant with alternative bounds", help));
            }
            let conjunct = machine.is_at(process, [at]).implies(&holds);
            conjuncts.extend((conjunct != Term::Bool(true)).then(|| conjunct.to_string()));
        }
    }
    Ok(conjuncts)
}

/// The variables, the locations' invariants and the initial state.
fn state(machine: &Machine, question: &Question, invariants: &[String]) -> String {
    let mut names: Vec<_> = machine.variables.iter().map(|variable| &*variable.name).collect();
    let initially =
        machine.variables.iter().map(|v| hang(&[&v.name, " = ", &v.initial.term.to_string()]));
    let (mut initially, mut text) = (Vec::from_iter(initially), String::new());
    if question.is_liveness {
        text += "\\* `parity` makes a transition that changes nothing differ from waiting.\n";
        names.push("parity");
        initially.push("parity = FALSE".into());
    }
    text +=
        &(hang(&["VARIABLES ", &commas(&names)]) + "\n\n" + &definition("vars", &tuple(&names)));
    if !invariants.is_empty() {
        text += &definition("Invariants", &conjunction(invariants));
        initially.push("Assert(Invariants, \"an initial location's invariant is false\")".into());
    }
    text + &definition("Init", &conjunction(&initially))
}

/// One unit of time.
fn delay(machine: &Machine, ceilings: &Ceilings, epilogue: &[String]) -> String {
    let diagonal: Vec<_> =
        ceilings.diagonal.iter().map(|&clock| &*machine.variables[clock].name).collect();
    let (mut conjuncts, mut unchanged) = (vec!["~Urgent".to_owned()], Vec::new());
    for (slot, variable) in machine.variables.iter().enumerate() {
        let name = &*variable.name;
        if let Some(ceiling) = ceilings.of.get(&slot) {
            conjuncts.push(hang(&[
                &format!("{name}' = Min({name} + 1, "),
                &height(machine, ceiling).to_string(),
                ")",
            ]));
        } else if ceilings.diagonal.contains(&slot) {
            conjuncts.push(format!(
                "{name}' = Aged({name}, {{{}}}, {})",
                diagonal.join(", "),
                ceilings.gap
            ));
        } else {
            unchanged.push(name);
        }
    }
    conjuncts.push(hang(&["UNCHANGED ", &tuple(&unchanged)]));
    conjunction(&[&conjuncts, epilogue].concat())
}

fn height(machine: &Machine, ceiling: &Ceiling) -> Term {
    let least = Term::Int(ceiling.everywhere);
    let each = ceiling.local.iter().map(|(&process, levels)| {
        let distinct: BTreeSet<_> =
            levels.iter().filter(|&&level| level > ceiling.everywhere).collect();
        distinct.into_iter().fold(least.clone(), |lower, level| {
            let locations = (0..levels.len()).filter(|&location| levels[location] == *level);
            machine.is_at(&machine.processes[process], locations).choose(&Term::Int(*level), &lower)
        })
    });
    each.reduce(|a, b| Term::apply("Max", &[&a, &b])).unwrap_or(least)
}

fn behavior(actions: &[Action], is_timed: bool, question: &Question) -> String {
    let disjuncts = actions.iter().map(|action| action.disjunct.clone());
    let disjuncts: Vec<_> = disjuncts.chain(is_timed.then(|| "Delay".into())).collect();
    let next = definition("Next", &disjunction(&disjuncts));
    let specification = match question.is_liveness {
        true => {
            "\\* Where time can pass, the network may wait for ever.\n\
                 Spec == Init /\\ [][Next]_vars /\\ WF_vars(Urgent /\\ Next)\n\n"
        }
        false => "Spec == Init /\\ [][Next]_vars\n\n",
    };
    let query = question.formula.as_ref().map(|formula| definition("Query", formula));
    next + specification + &query.unwrap_or_default()
}

/// Puts the operators and the constants that the body uses before it.
fn frame(name: &str, machine: &Machine, body: String) -> String {
    let words = |text: &str| -> Vec<String> {
        text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').map(String::from).collect()
    };
    let mut used: BTreeSet<_> = words(&body).into_iter().collect();
    let operators = OPERATORS.iter().map(|(name, text)| (*name, format!("{text}\n\n")));
    let constants = machine.constants.iter().map(|(name, text)| (&**name, text.clone()));
    let mut parts = vec![body];
    for (name, text) in operators.chain(constants).rev() {
        if used.contains(name) {
            used.extend(words(&text));
            parts.push(text);
        }
    }
    parts.reverse();
    let remark = "\\* Translated from UPPAAL by tlacert. Each process is a variable that holds its location.";
    format!(
        "---- MODULE {name} ----\n{remark}\nEXTENDS Integers, Sequences, TLC\n\n{}====\n",
        parts.concat()
    )
}
