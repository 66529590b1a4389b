//! Trusted. What an instance does to the definitions of its module.
//!
//! It substitutes for the module's parameters, except for the primed variables that `ENABLED` and
//! `\cdot` bind (*Specifying Systems*, section 17.8). Where it only renames variables one to one,
//! that exception changes nothing but for some arguments. Elsewhere the operands of those two get
//! shadows.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::copy::Rewriter;
use super::through::Through;
use super::{Tables, Usage, walk};
use crate::expr::{Expr, Head, Kind, Level};
use crate::proof::Sequent;
use crate::route::{Import, ImportId};
use crate::source::{Span, index};
use crate::spec::{Definition, DefinitionId, FactId, LocalId, ModuleId, SymbolId, SymbolKind};

index!(InstanceId);

/// An operator that has no name: its parameters and its body.
pub(crate) type Part = (Vec<LocalId>, Expr);

pub(crate) struct Instance {
    /// `I!`, or nothing.
    pub prefix: String,
    /// The locals around a `LET` instance that its substitution mentions.
    pub(crate) captured: Vec<LocalId>,
    pub declared: Vec<LocalId>,
    /// Without the parameters that are replaced by themselves.
    pub(super) changes: BTreeMap<SymbolId, Expr>,
    /// For the captured locals, then the declared ones: the highest level of an argument.
    limits: Vec<Level>,
    /// Each variable of the module, with the place of what is substituted for it.
    variables: Vec<(SymbolId, Span)>,
    /// It gives each variable a variable of its own.
    pub(super) renames: bool,
    /// For each variable. An instance that only renames has none until an argument needs them.
    pub(super) shadows: BTreeMap<SymbolId, SymbolId>,
    /// By the definition copied, and whether the copy has shadows.
    copies: FxHashMap<(DefinitionId, bool), DefinitionId>,
    /// How many copies are unfinished, and whether one of them has been used.
    copying: (usize, bool),
}

impl Tables {
    pub(crate) fn instance(&self, id: InstanceId) -> &Instance {
        &self.instances[id.index()]
    }

    /// `outer_symbols` are those that the module can mention without declaring them.
    pub(crate) fn add_instance(
        &mut self,
        prefix: String,
        declared: Vec<LocalId>,
        substitution: &[(SymbolId, Expr)],
        outer_symbols: &BTreeSet<SymbolId>,
    ) -> InstanceId {
        let mentioned = substitution.iter().flat_map(|(_, value)| walk::free_locals(value));
        let captured: BTreeSet<_> = mentioned.filter(|local| !declared.contains(local)).collect();
        let variables: Vec<_> = substitution
            .iter()
            .filter(|(symbol, _)| self.spec[*symbol].kind == SymbolKind::Variable)
            .collect();
        let mut taken = outer_symbols - &substitution.iter().map(|(symbol, _)| *symbol).collect();
        let renames = variables.iter().all(|(_, value)| {
            matches!(value.kind, Kind::Apply(Head::Symbol(target), _)
                if self.spec[target].kind == SymbolKind::Variable
                    && taken.insert(target))
        });
        let variables = variables.iter().map(|(symbol, value)| (*symbol, value.span)).collect();
        let changes = substitution.iter().filter(|(symbol, value)| !is_just(value, *symbol));
        self.instances.push(Instance {
            prefix,
            limits: vec![Level::Temporal; captured.len() + declared.len()],
            captured: captured.into_iter().collect(),
            declared,
            changes: changes.cloned().collect(),
            variables,
            renames,
            shadows: BTreeMap::new(),
            copies: FxHashMap::default(),
            copying: (0, false),
        });
        let id = InstanceId(self.instances.len() as u32 - 1);
        if !renames {
            self.add_shadows(id);
        }
        id
    }

    fn add_shadows(&mut self, id: InstanceId) {
        let instance = self.instance(id);
        if instance.shadows.is_empty() {
            for (variable, span) in instance.variables.clone() {
                let name = format!("{}{}", self.instance(id).prefix, self.spec[variable].name);
                let shadow = self.symbol(name.into(), span, 0, SymbolKind::Shadow);
                self.instances[id.index()].shadows.insert(variable, shadow);
            }
        }
    }

    /// Keeps what a model needs to know of the instance.
    pub(crate) fn record_import(
        &mut self,
        id: InstanceId,
        host: ModuleId,
        facts: Vec<(FactId, FactId)>,
    ) -> ImportId {
        let instance = self.instance(id);
        let changes = instance.changes.clone().into_iter().collect();
        let shadowed = instance.shadows.keys().copied().filter(|_| !instance.renames).collect();
        self.spec.routes.add_import(Import { host, changes, shadowed, facts })
    }

    /// Limits the instance's arguments, so that `value` stays within `limit` whatever they are.
    pub(crate) fn limit_arguments(&mut self, id: InstanceId, value: &Expr, limit: Level) {
        let uses = self.uses(value, &Usage::up_to(limit));
        let instance = &mut self.instances[id.index()];
        let locals = instance.captured.iter().chain(&instance.declared);
        for (local, limit) in locals.zip(&mut instance.limits) {
            *limit = uses.get(local).map_or(*limit, |usage| usage.limit.min(*limit));
        }
    }

    pub(crate) fn changes(&self, id: InstanceId, definition: DefinitionId) -> bool {
        self.instance(id).changes_any(&self.definitions[definition.index()].symbols)
    }

    pub(crate) fn changes_sequent(&mut self, id: InstanceId, sequent: &Sequent) -> bool {
        walk::formulas(sequent).into_iter().any(|formula| {
            let symbols = self.symbols_in(formula);
            self.instance(id).changes_any(&symbols)
        })
    }

    /// The instance that made a definition, and the definition that it copied.
    pub(crate) fn copied_from(&self, id: DefinitionId) -> Option<(InstanceId, DefinitionId)> {
        self.definitions[id.index()].copied
    }

    /// The instances that made a definition from the one in the text, innermost first.
    fn copiers(&self, id: DefinitionId) -> Vec<InstanceId> {
        let steps = std::iter::successors(self.copied_from(id), |step| self.copied_from(step.1));
        let mut copiers: Vec<_> = steps.map(|(instance, _)| instance).collect();
        copiers.reverse();
        copiers
    }

    /// Whether a definition has variables that one of the instances it passed left bare.
    pub(crate) fn lacks_shadows(&self, id: DefinitionId, passed: &[InstanceId]) -> bool {
        let text = self.spec.original(id);
        let is_variable = |symbol: &SymbolId| self.spec[*symbol].kind == SymbolKind::Variable;
        let is_bare =
            |step: &InstanceId| self.instance(*step).renames || !self.copiers(id).contains(step);
        passed.iter().any(is_bare) && self.definitions[text.index()].symbols.iter().any(is_variable)
    }

    /// The copies with shadows that stand for the definition which `spelling` names.
    pub(crate) fn shadow_copies(&self, id: DefinitionId, spelling: &str) -> Vec<DefinitionId> {
        let copies = self.shadow_copies.get(&self.spec.original(id));
        let names = [spelling, &*self.spec[id].name];
        let copies = copies.into_iter().flatten().copied();
        copies.filter(|&copy| names.contains(&&*self.spec[copy].name)).collect()
    }

    pub(crate) fn copy_definition(
        &mut self,
        id: InstanceId,
        source: DefinitionId,
        name: Option<&str>,
        shadowed: bool,
    ) -> DefinitionId {
        let instance = &mut self.instances[id.index()];
        if let Some(&copy) = instance.copies.get(&(source, shadowed)) {
            instance.copying.1 |= self.spec[copy].body.is_none();
            return copy;
        }
        instance.copying.0 += 1;
        let old = self.spec[source].clone();
        let name: Arc<str> = match instance.copies.get(&(source, false)) {
            Some(&plain) => self.spec[plain].name.clone(),
            None => format!("{}{}", instance.prefix, name.unwrap_or(&old.name)).into(),
        };
        let original = self.spec.original(source);
        let (mut rewriter, parameters) = self.rewriter(id, &old.parameters, shadowed);
        let copy = rewriter.tables.declare(Definition {
            name,
            original: Some(original),
            parameters,
            body: None,
            built_in: false,
            ..old
        });
        rewriter.tables.register_copy(id, source, copy, shadowed);
        let body = rewriter.expr(old.body.as_ref().expect("an instance changes no primitive"));
        let body = self.bounded(body, 0);
        self.define(copy, body);
        let (unfinished, used_early) = &mut self.instances[id.index()].copying;
        *unfinished -= 1;
        if *unfinished == 0 && std::mem::take(used_early) {
            self.settle(copy);
        }
        copy
    }

    fn register_copy(
        &mut self,
        id: InstanceId,
        source: DefinitionId,
        copy: DefinitionId,
        shadowed: bool,
    ) {
        self.instances[id.index()].copies.insert((source, shadowed), copy);
        let shadowed = shadowed || self.definitions[source.index()].shadowed;
        let summary = &mut self.definitions[copy.index()];
        (summary.copied, summary.shadowed) = (Some((id, source)), shadowed);
        if let Some(original) = self.spec[copy].original.filter(|_| shadowed) {
            self.shadow_copies.entry(original).or_default().push(copy);
        }
    }

    /// Takes an operator from the text of a definition through the instances that it passed,
    /// innermost first. The parameters of those that copied it come before its own.
    ///
    /// A copy may have lost an argument, so a later instance can change the part and not the
    /// definition. There is no result if the part then needs that instance's arguments.
    pub(crate) fn copy_part(
        &mut self,
        id: DefinitionId,
        passed: &[InstanceId],
        mut part: Part,
        with_shadows: bool,
    ) -> Option<Part> {
        let copiers = self.copiers(id);
        for &instance in passed {
            let (is_copier, symbols) = (copiers.contains(&instance), self.symbols_in(&part.1));
            let own = self.instance(instance);
            let is_changed = own.changes_any(&symbols);
            if is_changed && !is_copier && own.captured.len() + own.declared.len() > 0 {
                return None;
            }
            if with_shadows {
                self.add_shadows(instance);
            } else if !is_changed && !is_copier {
                continue;
            }
            let (mut parameters, mut body) = self.copy_operator(instance, &part, with_shadows);
            if !is_copier {
                // The definition ignores this instance's arguments, and is not given them.
                let ignored: Vec<_> = parameters.drain(..parameters.len() - part.0.len()).collect();
                let anything = ignored.iter().map(|&local| {
                    let blanks = self.blanks(self.spec[local].arity, body.span).0;
                    let value = self.node(Kind::Boolean(false), body.span);
                    self.lambda(blanks, value, body.span)
                });
                let anything = anything.collect();
                body = self.substitute(&body, &ignored, anything);
            }
            part = (parameters, body);
        }
        Some(part)
    }

    fn copy_operator(&mut self, id: InstanceId, (own, body): &Part, for_arguments: bool) -> Part {
        let (mut rewriter, parameters) = self.rewriter(id, own, false);
        rewriter.through.iter_mut().for_each(|through| through.for_arguments = for_arguments);
        let body = rewriter.expr(body);
        (parameters, self.bounded(body, 0))
    }

    /// Also gives new locals for the instance's parameters, followed by new ones for `own`.
    pub(super) fn rewriter(
        &mut self,
        id: InstanceId,
        own: &[LocalId],
        shadowed: bool,
    ) -> (Rewriter<'_>, Vec<LocalId>) {
        let instance = self.instance(id);
        let locals = [&instance.captured[..], &instance.declared, own].concat();
        let own_limits = own.iter().map(|&parameter| self.usage(parameter).limit);
        let limits: Vec<_> = instance.limits.iter().copied().chain(own_limits).collect();
        let mut rewriter = Rewriter::new(self);
        let copies = rewriter.bind_all(&locals);
        for (&copy, limit) in copies.iter().zip(limits) {
            rewriter.tables.restrict(copy, &Usage::up_to(limit));
        }
        let parameters = copies[..locals.len() - own.len()].to_vec();
        rewriter.through =
            Some(Through { instance: id, parameters, shadowed, for_arguments: false });
        (rewriter, copies)
    }
}

impl Instance {
    pub(crate) fn replaces(&self, symbol: SymbolId) -> bool {
        self.changes.contains_key(&symbol)
    }

    pub(super) fn changes_any(&self, symbols: &[SymbolId]) -> bool {
        symbols.iter().any(|&symbol| self.replaces(symbol))
    }
}

/// Whether `value` is `symbol` itself, or `LAMBDA x : symbol(x)`.
fn is_just(value: &Expr, symbol: SymbolId) -> bool {
    let (parameters, body) = match &value.kind {
        Kind::Lambda(parameters, body) => (&parameters[..], body),
        _ => (&[][..], value),
    };
    let Kind::Apply(head, arguments) = &body.kind else { return false };
    *head == Head::Symbol(symbol)
        && arguments.iter().zip(parameters).all(|(argument, parameter)| {
            matches!(argument.kind, Kind::Apply(Head::Local(local), _) if local == *parameter)
        })
}
