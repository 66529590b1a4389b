//! Trusted. A specification while it is built. Every expression is made here, which gives it its
//! level and checks the levels of its operands.

mod copy;
mod facts;
mod instantiate;
mod kept;
mod lent;
mod level;
mod through;
mod usage;
pub mod walk;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Expr, Head, Kind, Level, Node};
use super::route::{RouteId, Routes};
use super::source::{Sources, Span};
use super::spec::{
    Definition, DefinitionId, Local, LocalId, ModuleId, Spec, Symbol, SymbolId, SymbolKind,
};
use super::{Version, limits};
use crate::{Diagnostic, Severity};
pub(super) use instantiate::{Instance, InstanceId, Part};
pub(super) use kept::Treatment;
pub(super) use level::modal_at;
pub(super) use usage::Usage;

pub(super) struct Tables {
    pub(super) spec: Spec,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) failed: bool,
    /// Parallel to `spec.locals`.
    locals: Vec<LocalSummary>,
    /// Parallel to `spec.definitions`.
    definitions: Vec<DefinitionSummary>,
    instances: Vec<Instance>,
    /// For a definition in the text, its copies that have shadows in place of variables.
    shadow_copies: FxHashMap<DefinitionId, Vec<DefinitionId>>,
    /// What [`Self::hold`] was given.
    kept: Vec<(Expr, Usage)>,
    passings: Vec<lent::Passing>,
    /// How deep the recursion of the rewriter is.
    depth: usize,
    work: usize,
}

struct LocalSummary {
    level: Level,
    /// Of a `LET` definition.
    parameters: Vec<LocalId>,
    body: Option<Expr>,
    /// Of a parameter.
    usage: Usage,
}

struct DefinitionSummary {
    /// When its arguments are constants.
    level: Level,
    /// The declared names that it mentions, through any definition. Sorted.
    symbols: Vec<SymbolId>,
    /// The instance that made it, and the definition that this copied.
    copied: Option<(InstanceId, DefinitionId)>,
    shadowed: bool,
}

impl Tables {
    pub(super) fn new() -> Self {
        let spec = Spec {
            version: Version::NEWEST,
            monitor: Default::default(),
            sources: Sources::default(),
            inputs: Default::default(),
            root: ModuleId(0),
            lineage: Vec::new(),
            modules: Vec::new(),
            symbols: Vec::new(),
            definitions: Vec::new(),
            locals: Vec::new(),
            facts: Vec::new(),
            routes: Routes::default(),
            let_copies: Vec::new(),
            treatments: Default::default(),
        };
        Self {
            spec,
            diagnostics: Vec::new(),
            failed: false,
            locals: Vec::new(),
            definitions: Vec::new(),
            instances: Vec::new(),
            shadow_copies: FxHashMap::default(),
            kept: Vec::new(),
            passings: Vec::new(),
            depth: 0,
            work: 0,
        }
    }

    /// A text that is copied or visited twice is reported once.
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        self.failed |= diagnostic.severity == Severity::Error;
        let same = |other: &Diagnostic| {
            other.code == diagnostic.code
                && (other.code.starts_with("tlacert::limit")
                    || (&other.message, &other.labels) == (&diagnostic.message, &diagnostic.labels))
        };
        if self.has_room(diagnostic.severity) && !self.diagnostics.iter().any(same) {
            self.diagnostics.push(diagnostic);
        }
    }

    /// Whether another diagnostic would be kept.
    pub(super) fn has_room(&self, severity: Severity) -> bool {
        self.diagnostics.iter().filter(|kept| kept.severity == severity).count()
            < limits::DIAGNOSTICS
    }

    /// Counts work, and tells whether the limit still allows it. If not, the load has failed.
    pub(super) fn spend(&mut self, work: usize, span: Span) -> bool {
        if self.work <= limits::WORK {
            self.work += work;
            if self.work > limits::WORK {
                self.report(limits::too_much_work(span));
            }
        }
        self.work <= limits::WORK
    }

    /// Stands in for an expression that had an error.
    pub(super) fn placeholder(&self, span: Span) -> Expr {
        debug_assert!(self.failed);
        let (kind, level) = (Kind::Boolean(false), Level::Constant);
        Expr(Arc::new(Node { kind, span, level, route: RouteId::DIRECT, is_rewritten: false }))
    }

    pub(super) fn node(&mut self, kind: Kind, span: Span) -> Expr {
        let level = self.level(&kind);
        Expr(Arc::new(Node { kind, span, level, route: RouteId::DIRECT, is_rewritten: false }))
    }

    pub(super) fn apply(&mut self, head: Head, arguments: Vec<Expr>, span: Span) -> Expr {
        self.node(Kind::Apply(head, arguments), span)
    }

    /// A local as an argument: itself, or `LAMBDA x : F(x)`.
    pub(super) fn pass(&mut self, local: LocalId, span: Span) -> Expr {
        let (parameters, arguments) = self.blanks(self.spec[local].arity, span);
        let body = self.apply(Head::Local(local), arguments, span);
        self.lambda(parameters, body, span)
    }

    /// New parameters, and a use of each.
    pub(super) fn blanks(&mut self, count: usize, span: Span) -> (Vec<LocalId>, Vec<Expr>) {
        (1..=count)
            .map(|position| {
                let local = self.local(format!("_{position}").into(), span, 0);
                (local, self.apply(Head::Local(local), Vec::new(), span))
            })
            .unzip()
    }

    /// Without parameters, just the body.
    pub(super) fn lambda(&mut self, parameters: Vec<LocalId>, body: Expr, span: Span) -> Expr {
        if parameters.is_empty() {
            return body;
        }
        self.record_usage(&parameters, &body);
        self.node(Kind::Lambda(parameters, body), span)
    }

    pub(super) fn symbol(
        &mut self,
        name: Arc<str>,
        span: Span,
        arity: usize,
        kind: SymbolKind,
    ) -> SymbolId {
        self.spec.symbols.push(Symbol { name, span, arity, kind });
        SymbolId(self.spec.symbols.len() as u32 - 1)
    }

    pub(super) fn local(&mut self, name: Arc<str>, span: Span, arity: usize) -> LocalId {
        self.spec.locals.push(Local { name, span, arity });
        let (level, usage) = (Level::Constant, Usage::UNUSED);
        self.locals.push(LocalSummary { level, parameters: Vec::new(), body: None, usage });
        LocalId(self.locals.len() as u32 - 1)
    }

    /// For the variable of a `\AA` or a `\EE`.
    pub(super) fn make_flexible(&mut self, local: LocalId) {
        self.locals[local.index()].level = Level::State;
    }

    /// Its body, if it has one, comes later through [`Self::define`].
    pub(super) fn declare(&mut self, definition: Definition) -> DefinitionId {
        if definition.recursive {
            self.assume_strict(&definition.parameters);
        }
        self.spec.definitions.push(definition);
        self.definitions.push(DefinitionSummary {
            level: Level::Constant,
            symbols: Vec::new(),
            copied: None,
            shadowed: false,
        });
        DefinitionId(self.definitions.len() as u32 - 1)
    }

    /// Tells whether this changed what is known about the definition's uses.
    pub(super) fn define(&mut self, id: DefinitionId, body: Expr) -> bool {
        let parameters = self.spec[id].parameters.clone();
        let used_anew = self.record_usage(&parameters, &body);
        let symbols = self.symbols_in(&body);
        let summary = &mut self.definitions[id.index()];
        let changed = used_anew || body.level > summary.level || symbols != summary.symbols;
        (summary.level, summary.symbols) = (summary.level.max(body.level), symbols);
        self.spec.definitions[id.index()].body = Some(body);
        changed
    }

    pub(super) fn declare_local(&mut self, name: LocalId, parameters: &[LocalId], recursive: bool) {
        if recursive {
            self.assume_strict(parameters);
        }
        self.locals[name.index()].parameters = parameters.to_vec();
    }

    /// As [`Self::define`], for a `LET` definition.
    pub(super) fn define_local(&mut self, name: LocalId, body: &Expr) -> bool {
        let parameters = self.locals[name.index()].parameters.clone();
        let used_anew = self.record_usage(&parameters, body);
        self.locals[name.index()].body = Some(body.clone());
        self.keep_meaning(name, body);
        let level = &mut self.locals[name.index()].level;
        let changed = used_anew || body.level > *level;
        *level = body.level.max(*level);
        changed
    }

    pub(super) fn local_body(&self, name: LocalId) -> Option<&Expr> {
        self.locals[name.index()].body.as_ref()
    }

    /// Empty for a name that has no definition, whatever its arity.
    pub(super) fn parameters(&self, head: Head) -> &[LocalId] {
        match head {
            Head::Symbol(_) => &[],
            Head::Definition(id) => &self.spec[id].parameters,
            Head::Local(id) => &self.locals[id.index()].parameters,
        }
    }

    /// The arity of each argument that a name takes.
    pub(super) fn arities(&self, head: Head) -> Vec<usize> {
        match (head, self.parameters(head)) {
            (Head::Symbol(id), _) => vec![0; self.spec[id].arity],
            (Head::Local(id), []) => vec![0; self.spec[id].arity],
            (_, parameters) => parameters.iter().map(|&id| self.spec[id].arity).collect(),
        }
    }

    pub(super) fn definition_level(&self, id: DefinitionId) -> Level {
        self.definitions[id.index()].level
    }

    /// The declared names that an expression mentions, through any definition. Sorted.
    pub(super) fn symbols_in(&mut self, expr: &Expr) -> Vec<SymbolId> {
        let mut heads = FxHashSet::default();
        walk::each_node(expr, &mut |node| {
            if let Kind::Apply(head @ (Head::Symbol(_) | Head::Definition(_)), _) = node.kind {
                heads.insert(head);
            }
        });
        let mut symbols = Vec::new();
        for head in heads {
            match head {
                Head::Definition(id) => symbols.extend(&self.definitions[id.index()].symbols),
                Head::Symbol(id) => symbols.push(id),
                Head::Local(_) => {}
            }
        }
        self.spend(symbols.len(), expr.span);
        symbols.sort_unstable();
        symbols.dedup();
        symbols.shrink_to_fit();
        symbols
    }

    /// Whether an expression that substitution has built is within the limits, `depth` deep in its
    /// definition. Its parts may be shared, so its size can far exceed the work that made it.
    pub(super) fn fits(&mut self, expr: &Expr, depth: usize) -> bool {
        if depth > limits::DEPTH {
            self.report(limits::too_deep(expr.span));
            return false;
        }
        let mut fits = self.spend(limits::SHARE, expr.span);
        walk::each_child(expr, &mut |child| fits = fits && self.fits(child, depth + 1));
        fits
    }

    /// The expression if it [fits](Self::fits), and otherwise a placeholder.
    pub(super) fn bounded(&mut self, expr: Expr, depth: usize) -> Expr {
        if self.fits(&expr, depth) { expr } else { self.placeholder(expr.span) }
    }
}
