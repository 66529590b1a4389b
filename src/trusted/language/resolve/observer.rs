//! Trusted. Lets an editor watch names being resolved. A recheck has no observer.

use std::sync::Arc;

use super::Resolver;
pub use super::scope::Meaning;
use super::scope::Scope;
use crate::expr::Level;
use crate::source::{SourceId, Span};
use crate::spec::{ModuleId, Spec};
use crate::syntax::Parsed;
use crate::syntax::tree::{Definition, ExprId, Name};

pub trait Observer {
    fn observe(&mut self, event: Event, view: &View);
    /// What to resolve in place of the module at `from`, which has a syntax error.
    fn salvage<'s>(&mut self, source: SourceId, text: &'s str, from: usize) -> Option<Parsed<'s>>;
    /// The tables at the end, even after an error.
    fn finish(&mut self, spec: &Spec);
}

pub enum Event<'a> {
    Step(Span),
    /// A name such as `I!Op`, before it is looked up.
    Mention(&'a str, Span),
    /// Before the name comes into scope.
    Binding(Name<'a>, Meaning),
    Body(&'a Definition<'a>, &'a dyn Fn(ExprId) -> Span, Level),
    /// After the module's last unit.
    Module(Name<'a>, Span),
    /// Before the module is loaded.
    Import(Name<'a>),
    Imported(Name<'a>, Option<ModuleId>),
    /// An `INSTANCE` of that module, with what it names after `WITH`.
    Substitution(ModuleId, &'a [(Name<'a>, ExprId)]),
}

/// Where the resolver is.
pub struct View<'a> {
    pub spec: &'a Spec,
    pub module: ModuleId,
    scope: &'a Scope,
}

impl View<'_> {
    /// Where a name in scope was introduced.
    pub fn declaration(&self, name: &str) -> Option<Span> {
        self.scope.get(name).map(|entry| entry.span)
    }

    /// Each name in scope, with its meaning and where it was introduced.
    pub fn names(&self) -> impl Iterator<Item = (&Arc<str>, Meaning, Span)> {
        self.scope.all().map(|(name, entry)| (name, entry.meaning, entry.span))
    }
}

impl Resolver<'_, '_, '_> {
    pub(super) fn tell(&mut self, event: Event) {
        if let Some(observer) = &mut self.loader.observer {
            let (spec, module, scope) = (&self.loader.tables.spec, self.module, &self.scope);
            observer.observe(event, &View { spec, module, scope });
        }
    }
}
