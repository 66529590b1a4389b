//! Untrusted. The obligations of `induct` as an ordinary TLAPS proof, in a module of its own.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::kernel::{Op, Term};
use crate::language::expr::{Expr, Head, Kind};
use crate::language::proof::FactKind;
use crate::language::spec::{Name, Spec, Unit};
use crate::obligation::Obligation;
use crate::obligation::induction::{Induction, Question};
use crate::render::formula::Printer;

/// `None` if a part of the proof cannot be written as TLA+. `spec` is as written, unconfigured.
pub(super) fn module(
    name: &str,
    spec: &Spec,
    question: &Question,
    induction: &Induction,
) -> Option<String> {
    let (terms, taken) = (&induction.outline.terms, &spec[spec.root].names);
    let mut used: FxHashSet<String> = taken.keys().map(ToString::to_string).collect();
    let mut fresh = |base: &str| {
        (0..)
            .map(|n| format!("{base}{}", "_".repeat(n)))
            .find(|name| used.insert(name.clone()))
            .unwrap_or_default()
    };
    let [invariant, vars, configured, inductive] =
        ["IndInv", "allVars", "Configured", "IsInductive"].map(&mut fresh);
    let mut renamed: FxHashMap<u32, String> = FxHashMap::default();
    for action in &induction.actions {
        let mut own = FxHashSet::default();
        for (constant, _) in &action.constants {
            let Op::Name { index, .. } = terms.op(*constant) else { return None };
            let label = &terms.names[index as usize].label;
            let is_free =
                |name: &String| !taken.contains_key(name.as_str()) && own.insert(name.clone());
            renamed
                .insert(index, (0..).map(|n| format!("{label}{}", "_".repeat(n))).find(is_free)?);
        }
    }
    let spell = |index: u32| {
        renamed
            .get(&index)
            .cloned()
            .unwrap_or_else(|| terms.names[index as usize].label.to_string())
    };
    let printer = Printer::spelling(terms, spell).avoiding(taken.keys().map(ToString::to_string));
    let print = |term: Result<Term, _>| printer.text(term.ok()?);

    let mut text = format!("---- MODULE {name} ----\nEXTENDS {}, TLAPS\n\n", spec[spec.root].name);
    let (mut cited, mut restated) = (Vec::new(), Vec::new());
    for unit in &spec[spec.root].units {
        if let &Unit::Fact(id) = unit
            && spec[id].kind == FactKind::Assumption
            && spec[id].instance.is_none()
        {
            match &spec[id].name {
                Some(name) => cited.push(name.to_string()),
                None => restated.push(spec.sources.text(spec[id].statement.goal.span)),
            }
        }
    }
    for assumption in restated {
        cited.push(fresh("Assumed"));
        let _ = writeln!(text, "ASSUME {} ==\n{}\n", cited.last()?, indented(spec, assumption));
    }
    let values: Vec<&str> =
        question.model_values.iter().map(|&value| &*question.spec[value].name).collect();
    let mut fixed: Vec<String> = induction.configured[..induction.configured.len() - values.len()]
        .iter()
        .map(|formula| print(formula.term))
        .collect::<Option<_>>()?;
    fixed.extend(
        values.iter().enumerate().skip(1).map(|(position, value)| {
            format!("{value} \\notin {{{}}}", values[..position].join(", "))
        }),
    );
    values
        .iter()
        .filter(|value| !taken.contains_key(**value))
        .for_each(|value| _ = writeln!(text, "CONSTANT {value}"));
    if !fixed.is_empty() {
        let _ = writeln!(text, "ASSUME {configured} ==\n  /\\ {}\n", fixed.join("\n  /\\ "));
        cited.push(configured);
    }

    let names: Vec<&str> = question.invariants.iter().map(|named| named.name.as_str()).collect();
    let variables = spec[spec.root]
        .parameters
        .iter()
        .filter(|&&symbol| spec[symbol].kind == crate::language::spec::SymbolKind::Variable);
    let variables: Vec<&str> = variables.map(|&symbol| &*spec[symbol].name).collect();
    let _ = writeln!(
        text,
        "{invariant} == {}\n{vars} == <<{}>>\n",
        names.join(" /\\ "),
        variables.join(", ")
    );
    let (init, next) =
        (source(question.spec, &question.init), source(question.spec, &question.next));
    let definitions = |obligations: &[Obligation], more: &[&Expr]| {
        let sequents =
            obligations.iter().filter_map(|obligation| induction.outline.sequent(obligation).ok());
        let mut labels: Vec<String> = sequents
            .flat_map(|sequent| sequent.terms.names)
            .filter(|name| name.body.is_some())
            .map(|name| name.label.to_string())
            .collect();
        more.iter().for_each(|expr| reach(question.spec, expr, &mut labels));
        labels.retain(|label| matches!(taken.get(label.as_str()), Some(Name::Definition(_))));
        labels.sort();
        labels.dedup();
        labels
    };
    let (count, obligations) = (induction.conjuncts.len(), &induction.outline.obligations);
    let conjuncts: Vec<&Expr> = question.invariants.iter().map(|named| &named.expr).collect();
    let shared = definitions(&[], &conjuncts);
    let by = |facts: &str, mut labels: Vec<String>| {
        labels.retain(|label| !shared.contains(label));
        match (facts, labels.join(", ").as_str()) {
            ("", "") => "OBVIOUS".to_owned(),
            (facts, "") => format!("BY {facts}"),
            (facts, labels) => format!("BY {facts} DEF {labels}").replace("  ", " "),
        }
    };
    let uses = format!(
        "<1> USE {} DEF {}",
        cited.join(", "),
        [vec![invariant.clone()], shared.clone()].concat().join(", ")
    )
    .replace("  ", " ");

    let _ = writeln!(
        text,
        "THEOREM {inductive} == {init} /\\ [][{next}]_{vars} => []{invariant}\n{uses}"
    );
    let _ = writeln!(
        text,
        "<1>1. {init} => {invariant}\n  {}",
        by("", definitions(&obligations[..count], &[&question.init]))
    );
    let _ = writeln!(text, "<1>2. ASSUME {invariant}, [{next}]_{vars} PROVE {invariant}'");
    for (row, action) in induction.actions.iter().enumerate() {
        let mut assumed = Vec::new();
        for (constant, bound) in &action.constants {
            assumed.push(format!("NEW {}", printer.text(*constant)?));
            assumed.extend(
                bound.map(|bound| print(bound.term)).map_or(Some(None), |text| text.map(Some))?,
            );
        }
        assumed.push(print(action.formula.term)?);
        let _ =
            writeln!(text, "  <2>{}. ASSUME {} PROVE {invariant}'", row + 1, assumed.join(", "));
        for (column, conjunct) in induction.conjuncts.iter().enumerate() {
            let own = &obligations[(row + 1) * count + column..][..1];
            let _ = writeln!(
                text,
                "    <3>{}. ({})' {}",
                column + 1,
                conjunct.name,
                by(&format!("<1>2, <2>{}", row + 1), definitions(own, &[]))
            );
        }
        let _ = writeln!(text, "    <3> QED BY {}", numbered(3, count));
    }
    let last = induction.actions.len() + 1;
    let _ = writeln!(text, "  <2>{last}. CASE UNCHANGED {vars} BY <1>2, <2>{last} DEF {vars}");
    let mut spine = Vec::new();
    reach(question.spec, &question.next, &mut spine);
    let leaves = definitions(&obligations[count..count * last], &[]);
    spine.retain(|label| taken.contains_key(label.as_str()) && !leaves.contains(label));
    let _ = writeln!(
        text,
        "  <2> HIDE DEF {invariant}\n  <2> QED {}",
        by(&format!("<1>2, {}", numbered(2, last)), spine)
    );
    let _ = writeln!(text, "<1> HIDE DEF {invariant}\n<1> QED BY <1>1, <1>2, PTL");
    for (position, implied) in question.implied.iter().enumerate() {
        let own = &obligations[count * last + position..][..1];
        let _ =
            writeln!(text, "\nTHEOREM {init} /\\ [][{next}]_{vars} => []{}\n{uses}", implied.name);
        let _ = writeln!(
            text,
            "<1>1. {invariant} => {}\n  {}\n<1> HIDE DEF {invariant}\n<1> QED BY <1>1, {inductive}, PTL",
            implied.name,
            by("", definitions(own, &[&implied.expr]))
        );
    }
    Some(text + "====\n")
}

fn numbered(level: u32, count: usize) -> String {
    (1..=count).map(|step| format!("<{level}>{step}")).collect::<Vec<_>>().join(", ")
}

/// A definition by its name, and anything else as the source has it.
fn source(spec: &Spec, expr: &Expr) -> String {
    match &expr.kind {
        Kind::Apply(Head::Definition(id), arguments) if arguments.is_empty() => {
            spec[*id].name.to_string()
        }
        _ => format!("({})", spec.sources.text(expr.span)),
    }
}

/// `text`, a slice of a source, at the column where it stands there, which keeps its bullets aligned.
fn indented(spec: &Spec, text: &str) -> String {
    let inside = spec
        .sources
        .iter()
        .find(|source| source.text.as_bytes().as_ptr_range().contains(&text.as_ptr()));
    let before = inside
        .map_or("", |source| &source.text[..text.as_ptr().addr() - source.text.as_ptr().addr()]);
    let margin = before
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .chars()
        .map(|c| if c == '\t' { c } else { ' ' });
    margin.chain(text.chars()).collect()
}

/// Adds the names of the definitions that `expr` reaches, but for those of the built-in modules.
fn reach(spec: &Spec, expr: &Expr, names: &mut Vec<String>) {
    crate::language::walk::each_node(expr, &mut |node| {
        if let Kind::Apply(Head::Definition(id), _) = node.kind
            && !spec[id].built_in
            && !names.iter().any(|name| *name == *spec[id].name)
        {
            names.push(spec[id].name.to_string());
            spec[id].body.iter().for_each(|body| reach(spec, body, names));
        }
    });
}
