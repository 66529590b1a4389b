//! Untrusted. The names that a specification gives to the members of each set.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use language::expr::{Kind, Pattern};
use language::spec::Spec;
use language::walk::each_node;

/// A set is known by the words in its text, which do not depend on how it is laid out.
pub struct Style(FxHashMap<String, Vec<Arc<str>>>);

impl Style {
    pub fn of(spec: &Spec) -> Self {
        let mut members: FxHashMap<String, Vec<Arc<str>>> = FxHashMap::default();
        let own = spec.definitions.iter().filter(|it| it.original.is_none() && !it.built_in);
        for body in own.filter_map(|definition| definition.body.as_ref()) {
            each_node(body, &mut |expr| {
                let Kind::Binder(_, bounds, _) = &expr.kind else { return };
                for bound in bounds {
                    let (Pattern::Name(local), Some(set)) = (&bound.pattern, &bound.set) else {
                        continue;
                    };
                    for key in keys(spec.sources.text(set.span)) {
                        let (names, name) = (members.entry(key).or_default(), &spec[*local].name);
                        if !names.contains(name) {
                            names.push(name.clone());
                        }
                    }
                }
            });
        }
        Self(members)
    }

    /// The names that are bound to the set with this text, and then to sets that begin as it does.
    pub fn members_of(&self, set: &str) -> impl Iterator<Item = &str> {
        keys(set).into_iter().filter_map(|key| self.0.get(&key)).flatten().map(|name| &**name)
    }
}

fn keys(set: &str) -> [String; 2] {
    let words = set.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty());
    let words = Vec::from_iter(words);
    [words.join(" "), format!("{} ...", words.first().unwrap_or(&""))]
}
