//! Trusted. `RECURSIVE` operators, as names that the kernel unfolds where their recursion ends.
//!
//! The kernel must see every call that leads back to an operator, so each definition on the way is
//! marked as part of its cycle. One inside `LET` is *lifted*: it becomes a name of its own, whose
//! first parameters are the locals that it mentions.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Unsupported;
use super::translate::{Binding, MAX_WORK, Scope, Translator};
use kernel::{Arguments, Op, Role, Term};
use language::expr::{Expr, Head, Kind, LetDefinition, Level, Node};
use language::spec::{DefinitionId, LocalId, SymbolId};
use language::walk::{each_child, free_locals, needed};

#[derive(Default)]
pub(super) struct Recursions {
    /// The recursive names whose bodies are yet to be translated.
    pub(super) waiting: Vec<(u32, DefinitionId)>,
    /// Why such a name got no body.
    refused: FxHashMap<u32, Unsupported>,
    /// A cycle is known by the index of one of its names.
    cycles: FxHashMap<DefinitionId, u32>,
    /// By the `LET`, which the specification keeps alive.
    lifted: FxHashMap<*const Node, Result<Rc<Lifted>, Unsupported>>,
    pub(super) lifted_names: FxHashSet<u32>,
}

/// The recursive definitions of one `LET`.
struct Lifted {
    names: Vec<(LocalId, u32)>,
    captured: Vec<LocalId>,
    mentions: Vec<SymbolId>,
}

/// For each definition, those whose bodies use it.
type Users = FxHashMap<DefinitionId, Vec<DefinitionId>>;

impl<'a> Translator<'a> {
    /// Gives the recursive names their bodies. No other definition may be in hand, since a body may
    /// use any of them.
    pub(super) fn unfold_recursions(&mut self) {
        if !self.spec.version.unfolds_recursion() {
            return;
        }
        let mut bodies = FxHashMap::default();
        while let Some((index, id)) = self.names.recursions.waiting.pop() {
            match self.recursive_body(index, id) {
                Ok(body) => _ = bodies.insert(index, body),
                Err(why) => _ = self.names.recursions.refused.insert(index, why),
            }
        }
        for (index, defined) in &self.names.defined {
            let role = &mut self.terms.names[*index as usize].role;
            if let (Some(&cycle), Role::Plain) =
                (self.names.recursions.cycles.get(&defined.id), *role)
            {
                *role = Role::Cyclic { cycle, body: bodies.get(index).copied() };
            }
        }
    }

    /// Why a name that has no plain body cannot be unfolded, unless it can.
    pub(super) fn why_folded(&self, index: u32, why: Unsupported) -> Option<Unsupported> {
        match self.terms.names[index as usize].role {
            Role::Cyclic { body: Some(_), .. } => None,
            _ => Some(self.names.recursions.refused.get(&index).copied().unwrap_or(why)),
        }
    }

    fn recursive_body(&mut self, index: u32, id: DefinitionId) -> Result<Term, Unsupported> {
        let (definition, name) = (&self.spec[id], &self.terms.names[index as usize]);
        let is_plain = name.level <= Level::State && name.parameters.iter().all(|&it| it == 0);
        let Some(body) = definition.body.as_ref().filter(|_| is_plain) else {
            let what = "unfolding a RECURSIVE operator that takes an operator or has a modality";
            return Err(Unsupported::new(what, definition.span));
        };
        if !self.names.recursions.cycles.contains_key(&id) {
            let users = self.reach(body, Some(id))?;
            let mut pending = vec![id];
            while let Some(member) = pending.pop() {
                if self.names.recursions.cycles.insert(member, index).is_none() {
                    pending.extend(users.get(&member).into_iter().flatten());
                }
            }
        }
        self.lambda(&definition.parameters, body, &Scope::at(0))
    }

    /// The definitions that `root`, the body of `owner`, reaches.
    fn reach(&mut self, root: &'a Expr, owner: Option<DefinitionId>) -> Result<Users, Unsupported> {
        let (mut users, mut seen) = (Users::default(), FxHashSet::default());
        let mut pending = vec![(root, owner)];
        while let Some((expr, owner)) = pending.pop() {
            self.work += 1;
            if self.work > MAX_WORK || self.spec.monitor.is_cancelled() {
                return Err(Unsupported::new("a recursion that reaches this much", root.span));
            }
            if !seen.insert((Arc::as_ptr(&expr.0), owner)) {
                continue;
            }
            if let Kind::Apply(Head::Definition(id), _) = expr.kind {
                users.entry(id).or_default().extend(owner);
                pending.extend(self.spec[id].body.as_ref().map(|body| (body, Some(id))));
            }
            each_child(expr, &mut |child| pending.push((child, owner)));
        }
        Ok(users)
    }

    /// `scope` with the recursive ones among the `definitions` of the `LET` that is `whole`.
    pub(super) fn with_recursive(
        &mut self,
        whole: &'a Expr,
        definitions: &'a [LetDefinition],
        scope: &Scope<'a>,
    ) -> Result<Scope<'a>, Unsupported> {
        let Some(first) = definitions.iter().find(|definition| definition.recursive) else {
            return Ok(scope.clone());
        };
        if !self.spec.version.unfolds_recursion() {
            return Err(Unsupported::new("RECURSIVE inside LET", first.body.span));
        }
        let key = Arc::as_ptr(&whole.0);
        let lifted = self.names.recursions.lifted.get(&key).cloned().unwrap_or_else(|| {
            let generalised = std::mem::take(&mut self.generalised);
            let lifted = self.lift(definitions, first).map(Rc::new);
            self.generalised = generalised;
            self.names.recursions.lifted.insert(key, lifted.clone());
            lifted
        })?;
        if self.generalised.iter().any(|bound| lifted.mentions.contains(&bound.0)) {
            let what = "a fact whose NEW name is in a RECURSIVE definition of a LET";
            return Err(Unsupported::new(what, first.body.span));
        }
        self.names.mentioned.extend(&lifted.mentions);
        self.with_lifted(&lifted, scope, first)
    }

    fn with_lifted(
        &mut self,
        lifted: &Lifted,
        scope: &Scope<'a>,
        first: &LetDefinition,
    ) -> Result<Scope<'a>, Unsupported> {
        let captured =
            lifted.captured.iter().map(|&it| self.local(it, &[], scope, first.body.span));
        let captured = captured.collect::<Result<Arguments, _>>()?;
        Ok(lifted.names.iter().fold(scope.clone(), |scope, &(local, index)| {
            scope.with(local, Binding::Lifted(index, captured.clone(), scope.depth))
        }))
    }

    fn lift(
        &mut self,
        definitions: &'a [LetDefinition],
        first: &LetDefinition,
    ) -> Result<Lifted, Unsupported> {
        let (spec, refuse) = (self.spec, |what| Err(Unsupported::new(what, first.body.span)));
        let recursive = || definitions.iter().filter(|definition| definition.recursive);
        let used = recursive().flat_map(|definition| needed(definitions, &definition.body));
        let used: FxHashSet<LocalId> = used.map(|definition| definition.name).collect();
        let group = || definitions.iter().filter(|it| it.recursive || used.contains(&it.name));

        let (mut level, mut mentions, mut captured) =
            (Level::Constant, Vec::new(), BTreeSet::new());
        for definition in group() {
            // The lifted name might be on the cycle of such an operator, where nothing marks it.
            if self.reach(&definition.body, None)?.keys().any(|&id| spec[id].recursive) {
                return refuse("a RECURSIVE definition of a LET that uses one of a module");
            }
            level = level.max(self.survey(Some(&definition.body), &mut mentions));
            let free = free_locals(&definition.body).into_iter();
            captured.extend(free.filter(|local| !definition.parameters.contains(local)));
        }
        group().for_each(|definition| _ = captured.remove(&definition.name));
        let mut passed = captured.iter().chain(recursive().flat_map(|it| &it.parameters));
        if level > Level::State || passed.any(|&local| spec[local].arity > 0) {
            return refuse("a RECURSIVE definition of a LET with a modality or an outer operator");
        }

        let names = recursive().map(|definition| {
            let parameters = vec![0; captured.len() + definition.parameters.len()];
            (definition.name, self.declare(spec[definition.name].name.clone(), parameters, level))
        });
        let lifted =
            Lifted { names: names.collect(), captured: Vec::from_iter(captured), mentions };
        let scope = self.with_lifted(&lifted, &Scope::at(0).under(&lifted.captured), first)?;
        let scope = self.with_definitions(group(), scope)?;
        for (definition, &(_, index)) in recursive().zip(&lifted.names) {
            let body = self.lambda(&definition.parameters, &definition.body, &scope)?;
            let body = lifted.captured.iter().fold(body, |it, _| self.terms.unary(Op::Lambda, it));
            let role = Role::Cyclic { cycle: lifted.names[0].1, body: Some(body) };
            self.terms.names[index as usize].role = role;
            self.names.recursions.lifted_names.insert(index);
        }
        Ok(lifted)
    }
}
