//! Trusted. A root module and all that it imports, resolved and level-checked.

use std::sync::Arc;

use rpds::RedBlackTreeMapSync;

use super::expr::{Expr, Level};
use super::inputs::Inputs;
use super::proof::{Citations, Fact};
use super::route::{RouteId, Routes};
use super::source::{Sources, Span, index};
use super::tables::Treatment;
use super::{Monitor, Version};

index!(ModuleId);
index!(SymbolId);
index!(DefinitionId);
index!(LocalId);
index!(FactId);

#[derive(Clone, Debug)]
pub struct Spec {
    pub version: Version,
    /// Watches all work on this specification, and on the models made of it.
    pub monitor: Monitor,
    pub sources: Sources,
    /// What the models made of it read, besides the sources.
    pub inputs: Arc<Inputs>,
    pub root: ModuleId,
    /// The modules that the root extends, through any number of others, and then the root.
    pub lineage: Vec<ModuleId>,
    pub modules: Vec<Module>,
    pub symbols: Vec<Symbol>,
    pub definitions: Vec<Definition>,
    pub locals: Vec<Local>,
    pub facts: Vec<Fact>,
    pub routes: Routes,
    /// The definitions that the instances inside a `LET` made.
    pub let_copies: Vec<DefinitionId>,
    /// Of each local in the text.
    pub treatments: Arc<[Treatment]>,
}

impl Spec {
    /// The definition as it was written, before any instance copied it.
    pub fn original(&self, id: DefinitionId) -> DefinitionId {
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

/// Persistent, so that a module shares the names of the one that it extends.
pub type ByName<T> = RedBlackTreeMapSync<Arc<str>, T>;

#[derive(Clone, Debug)]
pub struct Module {
    pub name: Arc<str>,
    pub span: Span,
    /// The module that it is nested in.
    pub enclosing: Option<ModuleId>,
    /// Its constants and variables in order of declaration, those of extended modules first.
    pub parameters: Vec<SymbolId>,
    /// Every name visible at its end, `LOCAL` ones too. An instance's are spelt `I!Op`, and an
    /// operator symbol in its canonical ASCII form.
    pub names: ByName<Name>,
    /// The route of each of those names that has passed through an instance.
    pub(crate) routes: ByName<RouteId>,
    /// In source order. In the root module, those of the extended modules come first, each once.
    pub units: Vec<Unit>,
    /// How many of the units are those of extended modules.
    pub inherited: usize,
    /// All that its theorems may take for granted about constants, in order: each `ASSUME`, and each
    /// `AXIOM` that mentions a constant. They come from the modules around it, those that it
    /// extends, its own text, and the instances that leave an axiom unchanged.
    pub assumptions: Vec<FactId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    Symbol(SymbolId),
    Definition(DefinitionId),
    Fact(FactId),
}

/// What a proof depends on at the top level of a module.
#[derive(Clone, Debug)]
pub enum Unit {
    /// Also each fact that an `INSTANCE` imports, and each theorem of a nested module.
    Fact(FactId),
    Use(Citations),
    Hide(Citations),
}

/// A declared name: a module's parameter, or one that a proof introduces.
#[derive(Clone, Debug)]
pub struct Symbol {
    pub name: Arc<str>,
    pub span: Span,
    pub arity: usize,
    pub kind: SymbolKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SymbolKind {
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
pub struct Definition {
    /// As the importing module spells it, such as `I!Op`.
    pub name: Arc<str>,
    pub span: Span,
    /// The module whose text defines it.
    pub module: ModuleId,
    /// The definition that an instance copied, through any number of instances.
    pub original: Option<DefinitionId>,
    pub parameters: Vec<LocalId>,
    /// Absent for the primitives of the built-in modules, such as `+` and `Len`.
    pub body: Option<Expr>,
    /// Declared `RECURSIVE`.
    pub recursive: bool,
    /// Defined by a built-in module, so that its module and its name identify it.
    pub built_in: bool,
}

/// A bound variable, an operator's parameter, or a `LET` definition.
#[derive(Clone, Debug)]
pub struct Local {
    pub name: Arc<str>,
    pub span: Span,
    pub arity: usize,
}
