//! Trusted. The names in scope. TLA+ lets no name hide another.

use std::sync::Arc;

use rpds::ListSync;
use rustc_hash::FxHashMap;

use super::Resolver;
use super::exports::Exports;
use super::expression::built_in_operator;
use super::observer::Event;
use crate::proof::StepId;
use crate::route::RouteId;
use crate::source::Span;
use crate::spec::{DefinitionId, FactId, LocalId, ModuleId, SymbolId};
use crate::syntax::tree::Name;
use crate::tables::InstanceId;
use crate::{Diagnostic, Severity};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Meaning {
    Symbol(SymbolId),
    Local(LocalId),
    Definition(DefinitionId),
    Fact(FactId),
    Instance(InstanceId),
    Step(StepId),
    /// A nested module.
    Module(ModuleId),
}

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) meaning: Meaning,
    /// Where it was declared or defined.
    pub(super) span: Span,
    /// For each instance in a name such as `I!J!Op`, whether the definition takes its arguments. It
    /// does not if that instance left it as it was.
    pub(super) takes: ListSync<bool>,
    pub(super) route: RouteId,
    /// Every instance that it came through, named or not, outermost first.
    pub(super) passed: ListSync<InstanceId>,
}

/// The names of an instance are spelt `I!Op`, and those of steps `<1>a`.
#[derive(Default)]
pub(super) struct Scope {
    /// What the `EXTENDS` of the file's outermost module brings. It comes before every mark.
    pub(super) inherited: Exports,
    entries: FxHashMap<Arc<str>, Entry>,
    /// In order of binding.
    names: Vec<Arc<str>>,
}

impl Scope {
    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name).or_else(|| self.inherited.get(name))
    }

    /// The name must not be in scope.
    pub(super) fn insert(&mut self, name: Arc<str>, entry: Entry) {
        self.names.push(name.clone());
        self.entries.insert(name, entry);
    }

    pub(super) fn mark(&self) -> usize {
        self.names.len()
    }

    pub(super) fn restore(&mut self, mark: usize) {
        for name in self.names.drain(mark..) {
            self.entries.remove(&name);
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&Arc<str>, &Entry)> {
        self.inherited.iter().chain(self.since(0))
    }

    /// What was bound after the mark, in order.
    pub(super) fn since(
        &self,
        mark: usize,
    ) -> impl DoubleEndedIterator<Item = (&Arc<str>, &Entry)> {
        self.names[mark..].iter().map(|name| (name, &self.entries[name]))
    }
}

/// Nested modules have names of their own, apart from those of operators.
pub(super) fn module_key(name: &str) -> String {
    format!("MODULE {name}")
}

impl Resolver<'_, '_, '_> {
    pub(super) fn bind(&mut self, name: Name, meaning: Meaning) {
        self.tell(Event::Binding(name, meaning));
        let is_literal = matches!(name.text, "TRUE" | "FALSE" | "BOOLEAN" | "STRING");
        if is_literal || built_in_operator(name.text).is_some() {
            let message = format!("`{}` is part of the language", name.text);
            self.error("tlacert::name::reserved", name.span, message, "choose another name");
        } else if let Some(earlier) = self.scope.get(name.text) {
            let message = format!("`{}` already has a meaning", name.text);
            let error = Diagnostic::error("tlacert::name::duplicate", message)
                .label(name.span, "introduced again here")
                .label(earlier.span, "first introduced here")
                .help("TLA+ lets no name hide another; rename one of them");
            self.report(error);
        } else {
            let (takes, passed) = Default::default();
            let entry = Entry { meaning, span: name.span, takes, route: RouteId::DIRECT, passed };
            self.scope.insert(name.text.into(), entry);
        }
    }

    pub(super) fn bind_local(&mut self, name: Name, arity: usize) -> LocalId {
        let local = self.tables().local(name.text.into(), name.span, arity);
        self.bind(name, Meaning::Local(local));
        local
    }

    pub(super) fn unknown(&mut self, name: &str, span: Span) {
        if self.incomplete || !self.loader.tables.has_room(Severity::Error) {
            return;
        }
        let nearest = nearest(name, self.scope.all().map(|(known, _)| &**known));
        let help = match (super::import::standard_home(name), nearest) {
            (Some(module), _) => format!("`{module}` defines it: add `EXTENDS {module}`"),
            _ if name.starts_with('<') && name.contains('>') => {
                "a step can be named in its own proof and in the later steps of its level".into()
            }
            (_, Some(nearest)) => format!("did you mean `{nearest}`?"),
            _ => "declare or define it before its first use".into(),
        };
        let error = Diagnostic::error("tlacert::name::unknown", format!("unknown name `{name}`"));
        // The span of `I(a)!Op` has more in it than the name, and steps all look alike.
        let is_plain = !name.starts_with('<') && self.loader.tables.spec.sources.text(span) == name;
        let error = error.label(span, "not in scope").help(help);
        self.report(error.respelt(nearest.filter(|_| is_plain)));
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub(super) fn nearest<'c>(
    name: &str,
    candidates: impl Iterator<Item = &'c str>,
) -> Option<&'c str> {
    /// Comparing is quadratic, and nobody mistypes a longer name by hand.
    const LONGEST: usize = 200;
    let tolerance = name.len() / 3;
    let name = name.to_lowercase();
    candidates
        .filter(|candidate| {
            name.len() <= LONGEST && candidate.len().abs_diff(name.len()) <= tolerance
        })
        .map(|candidate| (strsim::osa_distance(&name, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}
