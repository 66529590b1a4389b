//! Trusted. `INSTANCE`: reads and checks the substitution, and brings the copies into scope.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Resolver;
use super::module::Interface;
use super::observer::Event;
use super::scope::{Entry, Meaning, nearest};
use crate::expr::{Expr, Head, Kind, Level};
use crate::route::Hop;
use crate::source::Span;
use crate::spec::{FactId, ModuleId, SymbolId, SymbolKind};
use crate::syntax::tree::{self, Declaration, Name, Segment, Selector};
use crate::tables::{InstanceId, Usage, walk};
use crate::{Diagnostic, limits};

#[derive(Default)]
pub(super) struct Imported {
    /// Each with the meaning that it has now, which may be one that it had already.
    pub(super) names: Vec<(Arc<str>, Entry)>,
    pub(super) facts: Vec<FactId>,
}

impl Resolver<'_, '_, '_> {
    /// Facts can be imported only where every level is known, which it is not between a `RECURSIVE`
    /// declaration and its definition. `is_local` matters only without a name.
    pub(super) fn instance(
        &mut self,
        name: Option<Name>,
        parameters: &[Declaration],
        tree: &tree::Instance,
        with_facts: bool,
        is_local: bool,
    ) -> Imported {
        let Some(module) = self.import(tree.module) else { return Imported::default() };
        self.instantiated.push(module);
        let (declared, substitution) = self.scoped(|this| {
            let declared = parameters.iter().map(|p| this.bind_local(p.name, p.arity)).collect();
            (
                declared,
                this.without_labels("in a substitution", |this| this.substitution(module, tree)),
            )
        });
        let mut interface = self.loader.interfaces[module.index()].clone();
        let lineage = interface.lineage.iter().filter(|_| with_facts);
        let facts = lineage.flat_map(|ancestor| &self.loader.interfaces[ancestor.index()].facts);
        interface.facts = facts.copied().collect();
        let prefix = name.map_or(String::new(), |name| format!("{}!", name.text));
        let id =
            self.tables().add_instance(prefix, declared, &substitution, &interface.outer_symbols);
        let span = tree.module.span;
        self.check_substitution(id, &substitution, &interface, span);
        if let Some(name) = name {
            self.bind(name, Meaning::Instance(id));
        }
        let cost = limits::COPY * interface.exports.len();
        if !self.tables().spend(cost, span) || self.loader.tables.failed {
            self.incomplete = true;
            return Imported::default();
        }
        let axioms = self.tables().axioms(id, module).into_iter();
        self.assume(axioms.filter(|(_, changed)| !changed).map(|(axiom, _)| axiom).collect(), span);
        self.copy(id, module, interface, is_local, span)
    }

    /// A value for each parameter of the module. One that `WITH` leaves out has the same name here.
    fn substitution(&mut self, module: ModuleId, tree: &tree::Instance) -> Vec<(SymbolId, Expr)> {
        self.tell(Event::Substitution(module, &tree.substitutions));
        let spec = &self.loader.tables.spec;
        let parameters: Vec<_> =
            spec[module].parameters.iter().map(|&id| (id, spec[id].clone())).collect();
        let mut given = FxHashMap::default();
        for &(name, value) in &tree.substitutions {
            if given.insert(name.text, value).is_some() {
                let message = format!("`{}` is substituted for twice", name.text);
                self.error(
                    "tlacert::instance::duplicate",
                    name.span,
                    message,
                    "remove one of them",
                );
            } else if !parameters.iter().any(|(_, symbol)| *symbol.name == *name.text) {
                let module = tree.module.text;
                let message =
                    format!("`{}` is not a constant or variable of `{module}`", name.text);
                let nearest = nearest(name.text, parameters.iter().map(|(_, s)| &*s.name));
                let help = match nearest {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None => "only declared names can be substituted for".into(),
                };
                let error = Diagnostic::error("tlacert::instance::not_a_parameter", message);
                self.report(error.label(name.span, "here").help(help).respelt(nearest));
            }
        }
        let span = tree.module.span;
        let mut substitution = Vec::new();
        for (id, symbol) in parameters {
            let name = &*symbol.name;
            let value = if let Some(&value) = given.get(name) {
                Some(self.argument(value, symbol.arity))
            } else if self.scope.get(name).is_some() {
                let path = [Segment { selector: Selector::Name(name), span, arguments: vec![] }];
                self.operator_named(&path, symbol.arity, span)
            } else if self.incomplete {
                None
            } else {
                let message = format!("nothing is substituted for `{name}`");
                let help = format!("add `WITH {name} <- ...`, or declare `{name}` before this");
                self.error("tlacert::instance::missing", span, message, &help);
                None
            };
            substitution.extend(value.map(|value| (id, value)));
        }
        substitution
    }

    /// A module's theorems hold of constants for its constants and of state functions for its
    /// variables. If all that the substitution changes is constant, they hold of anything.
    fn check_substitution(
        &mut self,
        id: InstanceId,
        substitution: &[(SymbolId, Expr)],
        interface: &Interface,
        span: Span,
    ) {
        let tables = self.tables();
        let is_variable = |symbol: SymbolId| tables.spec[symbol].kind == SymbolKind::Variable;
        let variables: Vec<_> =
            substitution.iter().map(|(symbol, _)| is_variable(*symbol)).collect();
        let is_constant = !variables.contains(&true)
            && interface.exports.iter().all(|(_, entry)| match entry.meaning {
                Meaning::Definition(known) => {
                    tables.definition_level(known) == Level::Constant || !tables.changes(id, known)
                }
                _ => true,
            })
            && interface.facts.iter().all(|&fact| {
                let statement = tables.spec[fact].statement.clone();
                walk::formulas(&statement).iter().all(|formula| formula.level == Level::Constant)
                    || !tables.changes_sequent(id, &statement)
            });
        for ((symbol, value), is_variable) in substitution.iter().zip(variables) {
            let tables = &self.loader.tables;
            // The outer module's assumptions are about that symbol, and its definitions mean it.
            if interface.outer_symbols.contains(symbol) && tables.instance(id).replaces(*symbol) {
                let name = &tables.spec[*symbol].name;
                let message = format!("`{name}` also belongs to the module around this one");
                let help = "let the nested module declare a name of its own";
                self.error("tlacert::instance::shared", value.span, message, help);
            }
            self.require_leibniz(value);
            if !is_constant {
                let limit = if is_variable { Level::State } else { Level::Constant };
                self.tables().hold(value, Usage::up_to(limit));
                self.tables().limit_arguments(id, value, limit);
            }
        }
        let tables = &self.loader.tables;
        let mut captured = tables.instance(id).captured.iter();
        if captured.any(|&local| tables.arities(Head::Local(local)).iter().any(|&arity| arity > 0))
        {
            let message = "a substitution cannot use a `LET` definition that takes an operator";
            let help = "move that definition out of the `LET`";
            self.error("tlacert::instance::higher_order", span, message, help);
        }
    }

    /// A constant operator gives equal results for equal arguments, and so must what replaces it.
    pub(super) fn require_leibniz(&mut self, value: &Expr) {
        if let Kind::Lambda(parameters, _) = &value.kind
            && parameters.iter().any(|&parameter| self.loader.tables.usage(parameter).modal)
        {
            let message = "this operator cannot stand for a constant operator";
            let help = "it puts its argument under a prime, `ENABLED` or a temporal operator";
            self.error("tlacert::instance::not_leibniz", value.span, message, help);
        }
    }

    fn copy(
        &mut self,
        id: InstanceId,
        module: ModuleId,
        interface: Interface,
        is_local: bool,
        span: Span,
    ) -> Imported {
        let prefix = self.loader.tables.instance(id).prefix.clone();
        let mut exports: Vec<_> =
            interface.exports.iter().map(|(name, entry)| (name.clone(), entry.clone())).collect();
        // In this order a copy seldom has to wait for another.
        exports.sort_by_key(|(_, entry)| match entry.meaning {
            Meaning::Definition(definition) => Some(definition),
            _ => None,
        });
        for (name, entry) in &exports {
            if let Meaning::Definition(source) = entry.meaning
                && self.loader.tables.changes(id, source)
            {
                self.tables().copy_definition(id, source, Some(name), false);
            }
        }
        let facts = self.tables().copy_facts(id, module, &interface.facts);
        let copies: FxHashMap<_, _> = interface.facts.iter().zip(&facts).collect();
        let (host, pairs) = (self.module, interface.facts.iter().copied().zip(facts.clone()));
        let import = self.tables().record_import(id, host, pairs.collect());
        let (mut names, mut routes) = (Vec::new(), FxHashMap::default());
        for (name, mut entry) in exports {
            let meaning = match entry.meaning {
                Meaning::Definition(source) if self.loader.tables.changes(id, source) => {
                    Meaning::Definition(self.tables().copy_definition(id, source, None, false))
                }
                Meaning::Definition(_) | Meaning::Instance(_) => entry.meaning,
                Meaning::Fact(source) => match copies.get(&source) {
                    Some(&&copy) => Meaning::Fact(copy),
                    None => continue,
                },
                _ => continue,
            };
            // As in SANY, a plain `INSTANCE` passes on as it is what a module without parameters defines.
            let has_parameters =
                |module: ModuleId| !self.loader.tables.spec[module].parameters.is_empty();
            let substitutes = has_parameters(module)
                && (!prefix.is_empty() || self.home(&entry).is_some_and(has_parameters));
            if substitutes || is_local || !prefix.is_empty() {
                let (hop, rest) = (Hop { import, substitutes }, entry.route);
                let add = || self.tables().spec.routes.add(hop, rest);
                entry.route = *routes.entry((hop, rest)).or_insert_with(add);
            }
            entry.passed.push_front_mut(id);
            if !prefix.is_empty() {
                entry.takes.push_front_mut(meaning != entry.meaning);
            }
            let name = if prefix.is_empty() { name } else { format!("{prefix}{name}").into() };
            if let Some(entry) = self.merge(&name, Entry { meaning, ..entry }, span) {
                names.push((name, entry));
            }
        }
        Imported { names, facts }
    }

    /// The module that made a name an operator of its own, by a definition or by an instance.
    fn home(&self, entry: &Entry) -> Option<ModuleId> {
        let spec = &self.loader.tables.spec;
        match (spec.routes.hops(entry.route).next(), entry.meaning) {
            (Some(hop), _) => Some(spec.routes[hop.import].host),
            (None, Meaning::Definition(id)) => Some(spec[id].module),
            (None, Meaning::Fact(id)) => Some(spec[id].module),
            (None, _) => None,
        }
    }
}
