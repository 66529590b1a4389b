//! Untrusted. Actions against conjuncts: which obligations are proved, and which are left.

use std::fmt::Write;

use checker::obligation::induction::{Action, Induction, Question};
use format::induction::Flaw;
use host::report::Report;
use kernel::Derivation;
use language::Diagnostic;

const MAX_NAME: usize = 40;

/// What the obligation at `index` is about: the row that it assumes, and the formula that it asserts.
fn cell(question: &Question, induction: &Induction, index: usize) -> (String, String) {
    let count = induction.conjuncts.len();
    let conjunct = induction.conjuncts[index % count].name.clone();
    match (index / count).checked_sub(1).map(|row| induction.actions.get(row)) {
        None => ("initially".to_owned(), conjunct),
        Some(Some(action)) => (name(question, action), conjunct),
        Some(None) => (
            "implied".to_owned(),
            question.implied[index - count * (induction.actions.len() + 1)].name.clone(),
        ),
    }
}

fn name(question: &Question, action: &Action) -> String {
    let (sources, span) = (&question.spec.sources, action.formula.span);
    match sources.text(span) {
        text if text.len() <= MAX_NAME && !text.contains('\n') => text.to_owned(),
        _ => format!("the action on line {}", sources.position(span).0),
    }
}

/// The kinds of counterexample that the open obligations allow.
pub(super) fn flaws(induction: &Induction, open: &[usize]) -> Vec<Flaw> {
    let flaw = |&index: &usize| match index / induction.conjuncts.len() {
        0 => Flaw::Initial,
        row if row <= induction.actions.len() => Flaw::Step,
        _ => Flaw::Implied,
    };
    let mut flaws: Vec<_> = open.iter().map(flaw).collect();
    flaws.dedup();
    flaws
}

/// The positions of the conjuncts that some action is not proved to preserve.
pub(super) fn open_conjuncts(induction: &Induction, open: &[usize]) -> Vec<usize> {
    let count = induction.conjuncts.len();
    let steps = count..count * (induction.actions.len() + 1);
    let is_open =
        |column: &usize| open.iter().any(|at| steps.contains(at) && at % count == *column);
    (0..count).filter(is_open).collect()
}

pub(super) fn show(
    question: &Question,
    induction: &Induction,
    derivations: &[Option<Derivation>],
    report: &mut Report,
) {
    let cells: Vec<_> = derivations
        .iter()
        .enumerate()
        .map(|(index, derivation)| (cell(question, induction, index), derivation.is_some()))
        .collect();
    let (count, mark) = (induction.conjuncts.len(), |proved| if proved { "ok" } else { "?" });
    let (grid, implied) = cells.split_at(count * (induction.actions.len() + 1));
    let width = cells.iter().map(|((row, _), _)| row.chars().count()).max().unwrap_or(0);
    let mut text = format!("{:width$}", "");
    (1..=count).for_each(|column| _ = write!(text, " {column:>3}"));
    for row in grid.chunks(count) {
        let _ = write!(text, "\n{:width$}", row[0].0.0);
        row.iter().for_each(|(_, proved)| _ = write!(text, " {:>3}", mark(*proved)));
    }
    implied
        .iter()
        .for_each(|((_, name), proved)| _ = write!(text, "\nimplies {name}: {}", mark(*proved)));
    text.push('\n');
    induction
        .conjuncts
        .iter()
        .zip(1..)
        .for_each(|(conjunct, column)| _ = write!(text, "\n{column:>3}  {}", conjunct.name));
    report.notes.push(text);
    let json = cells.iter().map(|((action, conjunct), proved)| {
        serde_json::json!({"action": action, "conjunct": conjunct, "proved": proved})
    });
    report.details.insert("obligations", json.collect());
}

pub(super) fn left_open(
    question: &Question,
    induction: &Induction,
    derivations: &[Option<Derivation>],
) -> Vec<Diagnostic> {
    let open = induction
        .outline
        .obligations
        .iter()
        .enumerate()
        .filter(|(index, _)| derivations[*index].is_none());
    let outsiders = crate::unassumed_outsiders(question);
    let diagnose = |(index, obligation): (usize, &checker::obligation::Obligation)| {
        let (row, conjunct) = cell(question, induction, index);
        let diagnostic = Diagnostic::error(
            "tlacert::induct::open",
            format!("`{conjunct}` is neither proved nor refuted: {row}"),
        )
        .label(obligation.goal.span, "this conjunct");
        let outline = &induction.outline;
        let opaque = || outline.opaque(obligation).first().copied();
        match outline.sequent(obligation).err().or_else(opaque) {
            Some(why) => diagnostic
                .label(why.span, "perhaps because of this")
                .help(format!("{} is not supported", why.what)),
            None => diagnostic.help(outsiders.as_deref().unwrap_or(
                "add the types of the variables to the invariant, try smaller constants or a \
                 higher `--effort`, or finish by hand from `--emit-proof`",
            )),
        }
    };
    open.map(diagnose).collect()
}
