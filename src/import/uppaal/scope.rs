//! Untrusted. What the names of a model stand for.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Outcome;
use super::document::Template;
use super::term::Selector;
use super::tree::{Function, Instance, Name};
use super::value::{Ty, Value};
use language::Diagnostic;

#[derive(Clone)]
pub(super) enum Meaning {
    Value(Value),
    Place(Place),
    Type(Ty),
    /// With the scope before it, so that it cannot call itself.
    Function(Rc<Function>, Scope),
    Template(Rc<Template>, Scope),
    Instance(Rc<Instance>, Scope),
    /// The number of each process of a name on the system line, by its arguments.
    Processes(Rc<BTreeMap<Vec<i64>, usize>>),
}

/// A variable, or a part of one.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) slot: usize,
    pub(super) path: Vec<Selector>,
    pub(super) ty: Ty,
}

impl Place {
    pub(super) fn whole(slot: usize, ty: Ty) -> Self {
        Self { slot, path: Vec::new(), ty }
    }
}

pub(super) struct Process {
    /// Such as `Train(2)`.
    pub(super) name: String,
    pub(super) template: Rc<Template>,
    pub(super) scope: Scope,
    /// The slot that holds its location.
    pub(super) slot: usize,
}

/// The latest declaration, and those before it.
#[derive(Clone, Default)]
pub(super) struct Scope(Option<Rc<(Rc<str>, Meaning, Scope)>>);

impl Scope {
    pub(super) fn bind(&mut self, name: &Rc<str>, meaning: Meaning) {
        *self = Self(Some(Rc::new((name.clone(), meaning, self.clone()))));
    }

    pub(super) fn get(&self, name: &str) -> Option<&Meaning> {
        let mut entries = std::iter::successors(self.0.as_deref(), |entry| entry.2.0.as_deref());
        entries.find(|entry| *entry.0 == *name).map(|entry| &entry.1)
    }

    pub(super) fn look_up(&self, name: &Name) -> Outcome<Meaning> {
        self.get(&name.text).cloned().ok_or_else(|| {
            Diagnostic::error("tlacert::uppaal::name", format!("`{}` is not declared", name.text))
                .label(name.span, "used here")
                .help("a name must be declared before its use, so a function cannot call itself")
        })
    }
}
