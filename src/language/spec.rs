//! Trusted. A root module and all that it imports, resolved and level-checked.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Version;
use super::expr::{Expr, Level};
use super::proof::{Citations, Fact};
use super::route::{RouteId, Routes};
use super::source::{Sources, Span, index};

index!(ModuleId);
index!(SymbolId);
index!(DefinitionId);
index!(LocalId);
index!(FactId);

#[derive(Clone, Debug)]
pub(crate) struct Spec {
    pub(crate) version: Version,
    pub(crate) sources: Sources,
    pub(crate) root: ModuleId,
    pub(crate) modules: Vec<Module>,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) definitions: Vec<Definition>,
    pub(crate) locals: Vec<Local>,
    pub(crate) facts: Vec<Fact>,
    pub(crate) routes: Routes,
}

impl Spec {
    /// The definition as it was written, before any instance copied it.
    pub(crate) fn original(&self, id: DefinitionId) -> DefinitionId {
        self[id].original.unwrap_or(id)
    }
}

macro_rules! table {
    ($id:ty, $field:ident, $entry:ty) => {
        impl std::ops::Index<$id> for Spec {
            type Output = $entry;

            fn index(&self, id: $id) -> &$entry {
                &self.$field[id.index()]
            }
        }
    };
}
table!(ModuleId, modules, Module);
table!(SymbolId, symbols, Symbol);
table!(DefinitionId, definitions, Definition);
table!(LocalId, locals, Local);
table!(FactId, facts, Fact);

#[derive(Clone, Debug)]
pub(crate) struct Module {
    pub(crate) name: Arc<str>,
    pub(crate) span: Span,
    /// The module that it is nested in.
    pub(crate) enclosing: Option<ModuleId>,
    /// Its constants and variables in order of declaration, those of extended modules first.
    pub(crate) parameters: Vec<SymbolId>,
    /// Every name visible at its end, `LOCAL` ones too. An instance's are spelt `I!Op`, and an
    /// operator symbol in its canonical ASCII form.
    pub(crate) names: BTreeMap<Arc<str>, Name>,
    /// The route of each of those names that has passed through an instance.
    pub(crate) routes: BTreeMap<Arc<str>, RouteId>,
    /// In source order, after those of the extended modules, each of which appears once.
    pub(crate) units: Vec<Unit>,
    /// How many of the units are those of extended modules.
    pub(crate) inherited: usize,
    /// All that its theorems may take for granted about constants, in order: each `ASSUME`, and each
    /// `AXIOM` that mentions a constant. They come from the modules around it, those that it
    /// extends, its own text, and the instances that leave an axiom unchanged.
    pub(crate) assumptions: Vec<FactId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Symbol(SymbolId),
    Definition(DefinitionId),
    Fact(FactId),
}

/// What a proof depends on at the top level of a module.
#[derive(Clone, Debug)]
pub(crate) enum Unit {
    /// Also each fact that an `INSTANCE` imports, and each theorem of a nested module.
    Fact(FactId),
    Use(Citations),
    Hide(Citations),
}

/// A declared name: a module's parameter, or one that a proof introduces.
#[derive(Clone, Debug)]
pub(crate) struct Symbol {
    pub(crate) name: Arc<str>,
    pub(crate) span: Span,
    pub(crate) arity: usize,
    pub(crate) kind: SymbolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Constant,
    Variable,
    /// The variable of a [`Kind::Shadow`](super::expr::Kind::Shadow).
    Shadow,
    /// `NEW CONSTANT`, `STATE`, `ACTION` or `TEMPORAL`; also the constants of `TAKE` and `PICK`.
    New(Level),
    NewVariable,
}

/// An operator defined in a module, or by a proof's `DEFINE`. Its body has no free local but its
/// parameters.
///
/// An instance copies each definition that its substitution changes, and shares the others. The
/// instance's own parameters, and any locals that its substitution mentions, become the copy's
/// first parameters.
#[derive(Clone, Debug)]
pub(crate) struct Definition {
    /// As the importing module spells it, such as `I!Op`.
    pub(crate) name: Arc<str>,
    pub(crate) span: Span,
    /// The module whose text defines it.
    pub(crate) module: ModuleId,
    /// The definition that an instance copied, through any number of instances.
    pub(crate) original: Option<DefinitionId>,
    pub(crate) parameters: Vec<LocalId>,
    /// Absent for the primitives of the built-in modules, such as `+` and `Len`.
    pub(crate) body: Option<Expr>,
    /// Declared `RECURSIVE`.
    pub(crate) recursive: bool,
    /// Defined by a built-in module, so that its module and its name identify it.
    pub(crate) built_in: bool,
}

/// A bound variable, an operator's parameter, or a `LET` definition.
#[derive(Clone, Debug)]
pub(crate) struct Local {
    pub(crate) name: Arc<str>,
    pub(crate) span: Span,
    pub(crate) arity: usize,
}
