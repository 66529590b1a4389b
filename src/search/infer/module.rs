//! Untrusted. Modules that extend the user's with lemmas.

use rustc_hash::FxHashSet;

use checker::obligation::induction::Question;
use language::expr::Expr;
use language::source::Source;
use language::spec::Spec;
use notation::layout::{hang, list_definition};
use notation::symbol::AND;

/// One conjunct of the result.
#[derive(Clone)]
pub(crate) struct Definition {
    pub(crate) name: String,
    /// Absent if the user's module defines it.
    pub(crate) body: Option<String>,
}

/// The text of those that are new.
pub(crate) fn definitions(all: &[Definition]) -> String {
    let one = |Definition { name, body }: &Definition| {
        Some(format!("{name} ==\n{}\n\n", hang(&["  ", body.as_ref()?])))
    };
    all.iter().filter_map(one).collect()
}

/// The text of those that are new, and of `name`, which is all of them together.
pub(crate) fn conjoined(name: &str, all: &[Definition]) -> String {
    let names = all.iter().map(|definition| definition.name.clone());
    format!("{}{}\n\n", definitions(all), list_definition(name, AND, names))
}

pub(crate) fn text(spec: &Spec, name: &str, body: &str) -> String {
    format!("---- MODULE {name} ----\nEXTENDS {}\n\n{body}====\n", spec[spec.root].name)
}

/// The module of that [`text`].
pub(crate) fn extension(spec: &Spec, name: &str, body: &str) -> Option<Spec> {
    let root = Source::new(format!("{name}.tla"), None, &text(spec, name, body));
    let library = Vec::from_iter(spec.sources.iter().filter(|it| !it.built_in).cloned());
    let loaded = language::load(root, &library).spec?;
    Some(Spec { monitor: spec.monitor.clone(), ..loaded })
}

/// Those of its modules, and all that its root can see.
pub(crate) fn names_in(spec: &Spec) -> FxHashSet<String> {
    let modules = spec.modules.iter().map(|module| &module.name);
    spec[spec.root].names.keys().chain(modules).map(ToString::to_string).collect()
}

/// The conjuncts of each invariant of the question.
pub(crate) fn conjuncts_by_name(mut question: Question) -> Vec<Vec<Expr>> {
    let invariants = std::mem::take(&mut question.invariants);
    let of_one = |invariant| {
        question.invariants = vec![invariant];
        question.conjuncts().into_iter().map(|named| named.expr).collect()
    };
    invariants.into_iter().map(of_one).collect()
}
