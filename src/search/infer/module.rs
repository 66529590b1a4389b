//! Untrusted. Modules that extend the user's with lemmas.

use rustc_hash::FxHashSet;

use checker::induction::Setting;
use checker::obligation::induction::Question;
use format::induction::Claim;
use language::expr::Expr;
use language::spec::Spec;
use notation::layout::{definition, hang, list_definition};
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
    let names = all.iter().map(|one| one.name.clone());
    format!("{}{}\n\n", definitions(all), list_definition(name, AND, names))
}

/// A claim of `induct` for all constants is always about these.
pub(crate) const BEHAVIOR: [&str; 2] = ["Init", "Next"];

/// The user's module.
pub(crate) struct Base<'a> {
    pub(crate) spec: &'a Spec,
    /// What it calls its initial predicate and its next-state action.
    pub(crate) behavior: [String; 2],
}

impl Base<'_> {
    pub(crate) fn name(&self) -> &str {
        &self.spec[self.spec.root].name
    }

    /// `body`, after those definitions of `Init` and `Next` that the module lacks.
    pub(crate) fn completed(&self, body: &str) -> String {
        let lacking = BEHAVIOR.iter().zip(&self.behavior).filter(|(usual, own)| usual != own);
        String::from_iter(lacking.map(|(usual, own)| definition(usual, own))) + body
    }

    /// Of a module that extends it.
    pub(crate) fn text(&self, name: &str, body: &str) -> String {
        format!(
            "---- MODULE {name} ----\nEXTENDS {}\n\n{}====\n",
            self.name(),
            self.completed(body)
        )
    }

    /// Advice on the values that are chosen outside a set, if an `ASSUME` about one is lacking.
    pub(crate) fn outsiders(&self, invariants: &[String]) -> Option<String> {
        let claim = Claim { invariants: invariants.to_vec(), implied: Vec::new(), flaw: None };
        let name = induct::fresh("Outsiders", &mut names_in(self.spec));
        let setting = Setting::new(self.extension(&name, "")?, None, &claim).ok()?;
        induct::unassumed_outsiders(&setting.question(&claim)?)
    }

    /// The module of that text.
    pub(crate) fn extension(&self, name: &str, body: &str) -> Option<Spec> {
        induct::load_beside(self.spec, name, &self.text(name, body)).spec
    }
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
