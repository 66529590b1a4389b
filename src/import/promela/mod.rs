//! Untrusted. Promela into TLA+, with the semantics of Spin's verifier.
//!
//! `syntax` reads the text, `resolve` makes a `model` of it, `automaton` finds the steps of each
//! process, and `tla` writes an action for each step. `narrate` tells traces in Promela's terms.

mod automaton;
mod initial;
mod labels;
mod model;
mod narration;
pub mod operator;
mod refusal;
mod resolve;
pub mod syntax;
mod tla;
mod value;

use std::rc::Rc;

use rustc_hash::FxHashSet;

use self::automaton::Automaton;
use self::initial::Start;
use self::model::Model;
use self::narration::Narration;
use self::refusal::{Result, misused};
use super::{Program, Property, Translation};
use format::origin::{Query, Role};
use language::Diagnostic;
use language::source::{SourceId, Sources, Span};

struct Promela {
    model: Model,
    /// By proctype.
    automata: Vec<Automaton>,
}

/// Adds the files that the program includes to `sources`.
pub fn read(sources: &mut Sources, root: SourceId) -> Result<Box<dyn Program>> {
    let model = resolve::resolve(&syntax::parse(sources, root)?)?;
    let automata =
        model.proctype_ids().map(|id| Automaton::new(&model, id)).collect::<Result<_>>()?;
    if model.proctypes.iter().all(|proctype| proctype.active == 0) {
        let span = Span { source: root, start: 0, end: 0 };
        return Err(misused(span, "no process runs", "add `init`, or make a proctype `active`"));
    }
    Ok(Box::new(Rc::new(Promela { model, automata })))
}

impl Program for Rc<Promela> {
    fn properties(&self) -> Vec<Property> {
        let property = |claim: &model::Claim| Property {
            name: claim.name.to_string(),
            text: claim.site.text.to_string(),
        };
        self.model.claims.iter().map(property).collect()
    }

    fn own_question(&self) -> Option<&'static str> {
        self.model.never.as_ref().map(
            |_| "no run matches the never claim, or fails an assertion while the claim follows it",
        )
    }

    fn translate(&self, _: &Sources, module: &str, property: Option<usize>) -> Result<Translation> {
        let claim = property.map(|index| &self.model.claims[index]);
        let never = self.model.never.as_ref().filter(|_| claim.is_none());
        let asked = property.or(never.map(|_| self.model.claims.len()));
        let mut checked = FxHashSet::default();
        for watch in self.model.watched.iter().filter(|w| w.claim.is_none() || w.claim == asked) {
            if checked.insert((watch.proctype, &watch.label.text)) {
                labels::check(&self.model, &self.automata[watch.proctype.index()], watch)?;
            }
        }
        let start = Start::new(&self.model, asked.is_some())?;
        let counted = asked.and(self.model.counts_processes).map(claim_is_counted);
        let output = tla::write(&self.model, &self.automata, &start, module, claim, never)?;
        let query = |_| Query { formula: tla::PROPERTY.to_owned(), role: Role::Property };
        Ok(Translation {
            module: output.module,
            config: output.config,
            queries: asked.map(query).into_iter().collect(),
            warnings: unchecked_labels(&self.model).into_iter().chain(counted).collect(),
            narrator: Box::new(Narration::new(
                self.clone(),
                property,
                output.names,
                output.actions,
            )),
        })
    }
}

/// Spin looks at these labels only when it is asked to search for cycles.
fn unchecked_labels(model: &Model) -> Option<Diagnostic> {
    let mut labels = model.proctypes.iter().flat_map(|proctype| &proctype.labels);
    let is_cycle_label = |name: &str| name.starts_with("accept") || name.starts_with("progress");
    let (label, _) = labels.find(|(label, _)| is_cycle_label(&label.text))?;
    let message = "`accept` and `progress` labels are not checked";
    let warning = Diagnostic::warning("tlacert::promela::unchecked_label", message);
    let help = "state it in an `ltl` block, such as `[]<> name@progress`";
    Some(warning.label(label.span, "the first of them").help(help))
}

fn claim_is_counted(span: Span) -> Diagnostic {
    let message =
        "as in Spin, `_nr_pr` counts the `ltl` block or never claim that is checked as a process";
    Diagnostic::warning("tlacert::promela::process_count", message)
        .label(span, "one more than the processes that run")
        .help("`_nr_pr == 1` never holds in this check; count the processes in a variable instead")
}
