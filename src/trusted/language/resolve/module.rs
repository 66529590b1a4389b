//! Trusted. The units of a module, and what it passes on to the modules that import it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Resolver;
use super::definition::Recursion;
use super::exports::Exports;
use super::observer::Event;
use super::scope::{Entry, Meaning, module_key};
use crate::expr::Head;
use crate::proof::FactKind;
use crate::source::Span;
use crate::spec::{ByName, FactId, Module, ModuleId, SymbolId, SymbolKind, Unit};
use crate::syntax::tree::{self, Name};
use crate::{Diagnostic, limits};

#[derive(Clone, Default)]
pub(super) struct Interface {
    /// Every name that it does not keep `LOCAL`.
    pub(super) exports: Exports,
    /// What an instance copies, in order, after those of the modules that it extends. The theorems
    /// of its nested modules are not among them.
    pub(super) facts: Vec<FactId>,
    /// For a nested module, the constants and variables in scope where it starts.
    pub(super) outer_symbols: BTreeSet<SymbolId>,
    /// The modules that it extends, through any number of others, and then itself.
    pub(super) lineage: Vec<ModuleId>,
}

impl Resolver<'_, '_, '_> {
    pub(super) fn module(&mut self, tree: &tree::Module, enclosing: Option<ModuleId>) -> ModuleId {
        let id = ModuleId(self.loader.interfaces.len() as u32);
        self.tables().spec.modules.push(Module {
            name: tree.name.text.into(),
            span: tree.span,
            enclosing,
            parameters: Vec::new(),
            names: ByName::default(),
            routes: ByName::default(),
            units: Vec::new(),
            inherited: 0,
            assumptions: Vec::new(),
        });
        self.loader.interfaces.push(Interface::default());
        let outer = std::mem::replace(&mut self.module, id);
        let mark = self.scope.mark();
        self.interface().outer_symbols = self.symbols_in_scope();
        enclosing.into_iter().for_each(|outer| self.assume_as(outer, tree.name.span));
        for &name in &tree.extends {
            self.extend(name);
        }
        let mut recursion = Recursion::among(tree.units.iter().filter_map(|unit| match unit {
            tree::Unit::Define { definition, .. } => Some(definition),
            _ => None,
        }));
        for unit in &tree.units {
            self.unit(unit, &mut recursion);
        }
        self.require_defined(&mut recursion);
        self.tell(Event::Module(tree.name, tree.span));
        let mut visible = match enclosing {
            None => self.interface().exports.clone(),
            Some(_) => self.scope.inherited.clone(),
        };
        for (name, entry) in self.scope.since(0) {
            if visible.get(name).is_none() {
                visible.insert(name.clone(), entry.clone());
            }
        }
        let module = self.output();
        (module.names, module.routes) = visible.into_names_and_routes();
        let cost = limits::SHARE * self.scope.mark();
        self.incomplete |= !self.tables().spend(cost, tree.name.span);

        self.interface().lineage.push(id);
        self.scope.restore(mark);
        self.module = outer;
        id
    }

    fn symbols_in_scope(&self) -> BTreeSet<SymbolId> {
        let symbols = self.scope.all().filter_map(|(_, entry)| match entry.meaning {
            Meaning::Symbol(id) => Some(id),
            _ => None,
        });
        symbols.collect()
    }

    pub(super) fn output(&mut self) -> &mut Module {
        &mut self.loader.tables.spec.modules[self.module.index()]
    }

    fn interface(&mut self) -> &mut Interface {
        &mut self.loader.interfaces[self.module.index()]
    }

    /// Lets what follows rest on these facts.
    pub(super) fn assume(&mut self, mut facts: Vec<FactId>, span: Span) {
        if !facts.is_empty() {
            let known: FxHashSet<_> = self.output().assumptions.iter().copied().collect();
            self.tables().spend(known.len() + facts.len(), span);
            facts.retain(|fact| !known.contains(fact));
            self.output().assumptions.extend(facts);
        }
    }

    fn assume_as(&mut self, other: ModuleId, span: Span) {
        self.assume(self.loader.tables.spec[other].assumptions.clone(), span);
    }

    fn extend(&mut self, name: Name) {
        let Some(base) = self.import(name) else { return };
        if self.interface().lineage.contains(&base) {
            return;
        }
        self.assume_as(base, name.span);
        let Interface { exports, mut lineage, .. } = self.loader.interfaces[base.index()].clone();
        match self.output().enclosing {
            None => self.inherit(exports, name.span),
            Some(_) => {
                self.tables().spend(limits::SHARE * exports.len(), name.span);
                for (spelling, entry) in exports.iter() {
                    if let Some(entry) = self.merge(spelling, entry.clone(), name.span) {
                        self.interface().exports.insert(spelling.clone(), entry);
                    }
                }
            }
        }
        let known: FxHashSet<_> = self.interface().lineage.iter().copied().collect();
        lineage.retain(|ancestor| !known.contains(ancestor));
        self.interface().lineage.extend(lineage);
        let known: FxHashSet<_> = self.output().parameters.iter().copied().collect();
        let parameters = self.loader.tables.spec[base].parameters.clone();
        self.tables().spend(known.len() + parameters.len(), name.span);
        self.output().parameters.extend(parameters.iter().filter(|id| !known.contains(id)));
    }

    /// Merges each of `theirs` into a scope that holds only inherited names, all of them exported.
    /// Only the smaller of the two is gone through.
    fn inherit(&mut self, theirs: Exports, import: Span) {
        let ours = self.scope.inherited.clone();
        let (smaller, mut all) = match ours.len() < theirs.len() {
            true => (&ours, theirs.clone()),
            false => (&theirs, ours.clone()),
        };
        self.tables().spend(limits::SHARE * smaller.len(), import);
        for (name, entry) in smaller.iter() {
            if let (Some(_), Some(second)) = (ours.get(name), theirs.get(name)) {
                self.merge(name, second.clone(), import);
            }
            all.insert(name.clone(), ours.get(name).unwrap_or(entry).clone());
        }
        self.interface().exports = all.clone();
        self.scope.inherited = all;
    }

    /// Brings an imported name into scope. Where two definitions of one shape meet, the first
    /// stays. Gives the meaning that the name then has, unless there was an error.
    pub(super) fn merge(&mut self, name: &Arc<str>, entry: Entry, import: Span) -> Option<Entry> {
        let Some(earlier) = self.scope.get(name).cloned() else {
            self.scope.insert(name.clone(), entry.clone());
            return Some(entry);
        };
        let tables = &self.loader.tables;
        let (compatible, same) = match (earlier.meaning, entry.meaning) {
            (first, second) if first == second => (true, true),
            (Meaning::Definition(first), Meaning::Definition(second)) => {
                let shape = |id| tables.arities(Head::Definition(id));
                let has_own_prefix = name.contains('!') && earlier.span != entry.span;
                (shape(first) == shape(second) && !has_own_prefix, false)
            }
            (Meaning::Fact(first), Meaning::Fact(second)) => {
                let (first, second) = (&tables.spec[first], &tables.spec[second]);
                (true, Arc::ptr_eq(&first.statement.goal.0, &second.statement.goal.0))
            }
            (Meaning::Instance(_), Meaning::Instance(_)) => (earlier.span == entry.span, true),
            _ => (false, false),
        };
        if !(compatible && (same || !self.clashes.insert((earlier.span, entry.span)))) {
            let message = format!("`{name}` is imported, but already has another meaning");
            let diagnostic = match compatible {
                true => Diagnostic::warning("tlacert::name::hidden_import", message)
                    .help("the first meaning is kept; name an instance to use both"),
                false => Diagnostic::error("tlacert::name::conflicting_import", message)
                    .help("rename one of them, or import the module with a named instance"),
            };
            self.report(
                diagnostic
                    .label(import, "imported here")
                    .label(earlier.span, "the first meaning")
                    .label(entry.span, "the imported meaning"),
            );
        }
        compatible.then_some(earlier)
    }

    fn unit(&mut self, unit: &tree::Unit, recursion: &mut Recursion) {
        // Anything else could use a recursive operator before its level is known.
        if !matches!(unit, tree::Unit::Define { .. }) {
            self.require_defined(recursion);
        }
        let mark = self.scope.mark();
        let mut exported = true;
        match unit {
            tree::Unit::Declare(kind, declarations) => {
                for &declaration in declarations {
                    let symbol = self.declare_symbol(declaration, *kind);
                    self.output().parameters.push(symbol);
                }
            }
            tree::Unit::Define { local, definition } => {
                let facts = self.global_definition(definition, recursion).facts;
                self.add_facts(&facts, !local);
                exported = !local;
                if let Some(name) = definition.name().filter(|_| *local) {
                    // It may have been exported by its `RECURSIVE` declaration.
                    self.interface().exports.remove(name.text);
                }
            }
            tree::Unit::Instance { local, instance } => {
                let imported = self.instance(None, &[], instance, true, *local);
                self.add_facts(&imported.facts, !local);
                if !local {
                    self.interface().exports.extend(imported.names);
                }
                return;
            }
            tree::Unit::Fact(fact) => {
                let fact = self.fact(fact);
                self.add_facts(&[fact], true);
            }
            tree::Unit::Use(cited) => {
                let unit = Unit::Use(self.citations(cited));
                self.output().units.push(unit);
            }
            tree::Unit::Hide(cited) => {
                let unit = Unit::Hide(self.hidden(cited));
                self.output().units.push(unit);
            }
            tree::Unit::Module(module) => self.nested_module(module),
        }
        if exported {
            let bound = self.scope.since(mark).map(|(name, entry)| (name.clone(), entry.clone()));
            self.loader.interfaces[self.module.index()].exports.extend(bound);
        }
    }

    fn add_facts(&mut self, facts: &[FactId], exported: bool) {
        self.output().units.extend(facts.iter().copied().map(Unit::Fact));
        if exported {
            self.interface().facts.extend(facts);
        }
    }

    fn nested_module(&mut self, tree: &tree::Module) {
        let Name { text, span } = tree.name;
        let spec = &self.loader.tables.spec;
        let lineage = &self.loader.interfaces[self.module.index()].lineage;
        if lineage.iter().chain([&self.module]).any(|&known| *spec[known].name == *text) {
            let message = format!("there is already a module named `{text}`");
            self.error("tlacert::module::duplicate", span, message, "rename the nested module");
        }
        let id = self.nested(|this| this.module(tree, Some(this.module)));
        let spec = &self.loader.tables.spec;
        let theorems = spec[id].units.iter().filter(|unit| {
            matches!(**unit, Unit::Fact(fact)
                if spec[fact].kind == FactKind::Theorem && spec[fact].instance.is_none())
        });
        let theorems: Vec<_> = theorems.cloned().collect();
        self.output().units.extend(theorems);
        self.bind(Name { text: &module_key(text), span }, Meaning::Module(id));
    }

    pub(super) fn declare_symbol(
        &mut self,
        declared: tree::Declaration,
        kind: SymbolKind,
    ) -> SymbolId {
        let tree::Declaration { name, arity } = declared;
        let symbol = self.tables().symbol(name.text.into(), name.span, arity, kind);
        self.bind(name, Meaning::Symbol(symbol));
        symbol
    }
}
