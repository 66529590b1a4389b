//! Trusted. The names that a module passes on. A clone shares them, so that the cost of a chain of
//! `EXTENDS` does not grow as the square of its length.

use std::sync::Arc;

use super::scope::{Entry, Meaning};
use crate::route::RouteId;
use crate::spec::{ByName, Name};

#[derive(Clone, Default)]
pub(super) struct Exports {
    entries: ByName<Entry>,
    /// What a [`Module`](crate::spec::Module) keeps of the entries.
    names: ByName<Name>,
    routes: ByName<RouteId>,
}

impl Exports {
    pub(super) fn len(&self) -> usize {
        self.entries.size()
    }

    pub(super) fn get(&self, name: &str) -> Option<&Entry> {
        self.entries.get(name)
    }

    /// In the order of their spelling.
    pub(super) fn iter(&self) -> impl Iterator<Item = (&Arc<str>, &Entry)> {
        self.entries.iter()
    }

    /// Replaces any other meaning of the name.
    pub(super) fn insert(&mut self, name: Arc<str>, entry: Entry) {
        self.remove(&name);
        match entry.meaning {
            Meaning::Symbol(id) => self.names.insert_mut(name.clone(), Name::Symbol(id)),
            Meaning::Definition(id) => self.names.insert_mut(name.clone(), Name::Definition(id)),
            Meaning::Fact(id) => self.names.insert_mut(name.clone(), Name::Fact(id)),
            _ => {}
        }
        if entry.route != RouteId::DIRECT {
            self.routes.insert_mut(name.clone(), entry.route);
        }
        self.entries.insert_mut(name, entry);
    }

    pub(super) fn remove(&mut self, name: &str) {
        if self.entries.contains_key(name) {
            self.entries.remove_mut(name);
            self.names.remove_mut(name);
            self.routes.remove_mut(name);
        }
    }

    pub(super) fn into_names_and_routes(self) -> (ByName<Name>, ByName<RouteId>) {
        (self.names, self.routes)
    }
}

impl Extend<(Arc<str>, Entry)> for Exports {
    fn extend<I: IntoIterator<Item = (Arc<str>, Entry)>>(&mut self, entries: I) {
        entries.into_iter().for_each(|(name, entry)| self.insert(name, entry));
    }
}
