//! Trusted. Which uses of a name an override reaches. These are TLC's rules.
//!
//! `Op <- D` replaces one operator: the one that `Op` names in the root. An instance makes operators
//! of its own, so `I!Op` is another one, and so is the `Op` inside a module that the root instantiates.
//! `Op <- [M] D` replaces the body of the `Op` of `M`, and so every operator that is made from it.

use rustc_hash::FxHashMap;

use super::reach;
use crate::expr::Head;
use crate::route::{ImportId, RouteId};
use crate::source::Span;
use crate::spec::{DefinitionId, Spec};

/// A name as one module sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Named {
    pub(super) head: Head,
    pub(super) route: RouteId,
}

impl Named {
    pub(super) fn direct(head: Head) -> Self {
        Self { head, route: RouteId::DIRECT }
    }

    /// The same in every copy that an instance makes of the text around a use.
    pub(super) fn written(self, spec: &Spec) -> Head {
        match self.head {
            Head::Definition(id) => Head::Definition(spec.original(id)),
            other => other,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Override {
    pub(super) by: Named,
    /// In the configuration.
    pub(super) span: Span,
}

#[derive(Clone, Default)]
pub(super) struct Scope {
    operators: FxHashMap<(Head, RouteId), Override>,
    bodies: FxHashMap<(Head, Vec<ImportId>), Override>,
}

impl Scope {
    /// What stands for this use.
    pub(super) fn get(&self, spec: &Spec, used: Named) -> Option<Override> {
        self.of_operator(spec, used).or_else(|| self.of_body(spec, used))
    }

    pub(super) fn of_operator(&self, spec: &Spec, used: Named) -> Option<Override> {
        self.operators.get(&(used.written(spec), used.route)).copied()
    }

    /// The outermost body that is replaced counts.
    pub(super) fn of_body(&self, spec: &Spec, used: Named) -> Option<Override> {
        let imports = spec.routes.substitutions(used.route);
        let body = |first| (used.written(spec), imports[first..].to_vec());
        (0..=imports.len()).find_map(|first| self.bodies.get(&body(first)).copied())
    }

    pub(super) fn replace_operator(&mut self, spec: &Spec, replaced: Named, by: Override) {
        self.operators.insert((replaced.written(spec), replaced.route), by);
    }

    pub(super) fn replace_body(&mut self, spec: &Spec, replaced: Named, by: Override) {
        self.bodies.insert((replaced.written(spec), spec.routes.substitutions(replaced.route)), by);
    }

    /// Whether a definition uses, at any depth, something that is replaced.
    pub(super) fn alters(&self, spec: &Spec, id: DefinitionId) -> bool {
        let uses = reach::uses(spec, &spec[id].body, |id| !spec[id].built_in);
        uses.iter().any(|&(head, node)| self.get(spec, Named { head, route: node.route }).is_some())
    }

    /// Each thing that is replaced, as it is written, with its replacement.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (Head, Named)> {
        let operators = self.operators.iter().map(|(key, found)| (key.0, found.by));
        operators.chain(self.bodies.iter().map(|(key, found)| (key.0, found.by)))
    }
}
