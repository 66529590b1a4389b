//! Trusted. The instances through which a name reaches its definition.
//!
//! The meaning of an expression does not depend on them: substitution has been applied. They decide
//! which uses a configuration overrides, since TLC takes `Op` and `I!Op` for two operators even where
//! they mean the same.

use super::expr::Expr;
use super::source::{Span, index};
use super::spec::{DefinitionId, FactId, ModuleId, SymbolId};

index!(RouteId);
index!(ImportId);

impl RouteId {
    /// The route of a name that passes through no instance.
    pub(crate) const DIRECT: Self = Self(0);
}

#[derive(Clone, Debug, Default)]
pub struct Routes {
    imports: Vec<Import>,
    /// For each route but the direct one, its outermost hop and the rest of it.
    hops: Vec<(Hop, RouteId)>,
    /// The definitions of which a subexpression name selects a part.
    pub selected: Vec<(DefinitionId, RouteId)>,
    /// The uses that an instance has replaced by the definition's body.
    pub inlined: Vec<(DefinitionId, RouteId)>,
    /// An operator argument that an instance applies to a shadow.
    pub(crate) lent: Option<Span>,
}

/// An `INSTANCE` statement.
#[derive(Clone, Debug)]
pub struct Import {
    /// The module in which it is written.
    pub host: ModuleId,
    /// Without the parameters that are replaced by themselves.
    pub changes: Vec<(SymbolId, Expr)>,
    /// The variables that have shadows under `ENABLED`.
    pub(crate) shadowed: Vec<SymbolId>,
    /// Each fact of the instantiated module, and its copy.
    pub facts: Vec<(FactId, FactId)>,
}

impl Import {
    /// Whether an `ENABLED` may have come through it without shadows. A definition that mentions only
    /// variables which are replaced by themselves is not copied, and so gets none.
    pub(crate) fn may_lack_shadows(&self) -> bool {
        let is_kept = |variable: &SymbolId| self.changes.iter().all(|it| it.0 != *variable);
        self.shadowed.is_empty() || self.shadowed.iter().any(is_kept)
    }
}

/// An instance that makes a name an operator of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Hop {
    pub import: ImportId,
    /// If not, the new operator shares its body with the old one.
    pub(crate) substitutes: bool,
}

impl Routes {
    pub(super) fn add_import(&mut self, import: Import) -> ImportId {
        self.imports.push(import);
        ImportId(self.imports.len() as u32 - 1)
    }

    pub(super) fn add(&mut self, outermost: Hop, rest: RouteId) -> RouteId {
        self.hops.push((outermost, rest));
        RouteId(self.hops.len() as u32)
    }

    pub(crate) fn imports(&self) -> impl Iterator<Item = (ImportId, &Import)> {
        (0..).map(ImportId).zip(&self.imports)
    }

    /// From the use inwards.
    pub(crate) fn hops(&self, route: RouteId) -> impl Iterator<Item = Hop> {
        let first = |route: RouteId| route.index().checked_sub(1).map(|index| self.hops[index]);
        std::iter::successors(first(route), move |&(_, rest)| first(rest)).map(|(hop, _)| hop)
    }

    /// The instances that apply their substitution, from the use inwards.
    pub(crate) fn substitutions(&self, route: RouteId) -> Vec<ImportId> {
        self.hops(route).filter(|hop| hop.substitutes).map(|hop| hop.import).collect()
    }
}

impl std::ops::Index<ImportId> for Routes {
    type Output = Import;

    fn index(&self, id: ImportId) -> &Import {
        &self.imports[id.index()]
    }
}
