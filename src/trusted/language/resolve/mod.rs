//! Trusted. Syntax trees to the resolved form: names, arities, instances and proofs.
//!
//! After an error the resolver carries on with a placeholder, to report several at once. A
//! specification with an error is never handed on.

mod citation;
mod definition;
mod exports;
mod expression;
mod import;
mod instance;
mod label;
mod module;
pub mod observer;
mod proof;
mod reference;
mod renaming;
mod scope;
mod subexpression;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Library;
use super::expr::{Expr, Head};
use super::proof::StepId;
use super::source::Span;
use super::spec::{DefinitionId, FactId, LocalId, ModuleId};
use super::syntax::tree::{ExprId, Expressions};
use super::tables::Tables;
use crate::Diagnostic;
use label::{Label, LabelScope};
use module::Interface;
use proof::StepMeaning;
use scope::Scope;

/// What outlives the resolution of one file.
pub(super) struct Loader<'l> {
    pub(super) tables: Tables,
    library: &'l dyn Library,
    /// Parallel to `spec.modules`.
    interfaces: Vec<Interface>,
    /// By name, and whether it is built in. `None` is a file that had an error.
    files: FxHashMap<(String, bool), Option<ModuleId>>,
    /// The modules that follow the root module in its file, once one has been looked for.
    appended: Option<FxHashMap<String, usize>>,
    /// The modules whose imports are being loaded, the root first.
    loading: Vec<(String, bool)>,
    labels: FxHashMap<Owner, Vec<Label>>,
    /// For `f[x \in S, y \in T] == ...`, how many arguments an application may list.
    function_arities: FxHashMap<Head, usize>,
    /// By `StepId`.
    steps: Vec<StepMeaning>,
    /// How deep the resolver's recursion is.
    depth: usize,
    /// Only for the editor.
    pub(super) observer: Option<&'l mut dyn observer::Observer>,
}

/// Something whose text can hold labels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Definition(DefinitionId),
    Local(LocalId),
    Fact(FactId),
    Step(StepId),
}

/// Resolves one file.
struct Resolver<'r, 'l, 's> {
    loader: &'r mut Loader<'l>,
    expressions: &'r Expressions<'s>,
    built_in: bool,
    module: ModuleId,
    scope: Scope,
    labels: LabelScope,
    /// What `@` stands for.
    at: Option<Expr>,
    instantiated: Vec<ModuleId>,
    /// The pairs of definitions with one name that have been reported.
    clashes: FxHashSet<(Span, Span)>,
    /// An import failed, so an unknown name is not worth reporting.
    incomplete: bool,
}

impl Resolver<'_, '_, '_> {
    fn tables(&mut self) -> &mut Tables {
        &mut self.loader.tables
    }

    fn span(&self, id: ExprId) -> Span {
        self.expressions[id].span
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.tables().report(diagnostic);
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: &str) {
        self.report(Diagnostic::error(code, message).label(span, "here").help(help));
    }

    /// Counts a level of recursion that the layout pass has bounded within one file.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        self.loader.depth += 1;
        let result = work(self);
        self.loader.depth -= 1;
        result
    }

    /// Forgets afterwards the names that `work` binds.
    fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.scope.mark();
        let result = work(self);
        self.scope.restore(mark);
        result
    }
}

/// `1 argument`, `2 arguments`
fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
