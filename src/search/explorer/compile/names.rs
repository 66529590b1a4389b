//! Untrusted. What a name becomes: a definition is inlined, and a recursive one is a procedure.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::term::{Loop, Op, Procedure, Slot, Term};
use crate::store::Val;
use language::expr::{Expr, Head, Kind, LetDefinition, Level};
use language::model::Native;
use language::spec::{DefinitionId, LocalId};
use language::walk::each_child;

/// Past this many, what remains is left to the reference evaluator.
const MAX_OPEN_PROCEDURES: usize = 40;

/// The innermost binding, as an index into [`Names::bindings`].
pub(super) type Scope = Option<usize>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Meaning {
    Term(Term),
    /// An index into [`Names::closures`].
    Operator(usize),
}

#[derive(Clone, Copy)]
struct Closure<'m> {
    parameters: &'m [LocalId],
    body: &'m Expr,
    scope: Scope,
    recursive: bool,
}

/// How a procedure receives one argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Passing {
    /// In a slot. A flexible argument depends on the state, so the body cannot prime it.
    Value { flexible: bool },
    /// Compiled in: an operator, or a constant that has no finite value, such as `Nat`.
    Fixed(Meaning),
}

#[derive(Default)]
pub(super) struct Names<'m> {
    bindings: Vec<(LocalId, Meaning, Scope)>,
    closures: Vec<Closure<'m>>,
    definitions: FxHashMap<DefinitionId, usize>,
    mentions: FxHashMap<DefinitionId, Vec<DefinitionId>>,
    /// The definitions that are known to lead to no cycle.
    founded: FxHashSet<DefinitionId>,
    inlined: FxHashMap<(usize, Vec<Meaning>), Term>,
    procedures: FxHashMap<(usize, Vec<Passing>), u32>,
}

impl<'m> Compiler<'m> {
    pub(super) fn bind(&mut self, local: LocalId, meaning: Meaning, scope: Scope) -> Scope {
        self.names.bindings.push((local, meaning, scope));
        Some(self.names.bindings.len() - 1)
    }

    pub(super) fn define(&mut self, definitions: &'m [LetDefinition], scope: Scope) -> Scope {
        let first = self.names.closures.len();
        let inner = definitions.iter().zip(first..).fold(scope, |scope, (definition, id)| {
            self.bind(definition.name, Meaning::Operator(id), scope)
        });
        self.names.closures.extend(definitions.iter().map(|definition| Closure {
            parameters: &definition.parameters,
            body: &definition.body,
            scope: inner,
            recursive: definition.recursive,
        }));
        inner
    }

    /// What is inlined with probes is kept apart from what is inlined without.
    pub(super) fn with_probes(&mut self, on: bool, lower: impl FnOnce(&mut Self) -> Term) -> Term {
        if self.probes.are_on == on {
            return lower(self);
        }
        let inlined = std::mem::take(&mut self.names.inlined);
        self.probes.are_on = on;
        let term = lower(self);
        (self.probes.are_on, self.names.inlined) = (!on, inlined);
        term
    }

    fn look_up(&self, local: LocalId, mut scope: Scope) -> Meaning {
        loop {
            let (name, meaning, outer) = self.names.bindings[scope.expect("formulas are closed")];
            if name == local {
                return meaning;
            }
            scope = outer;
        }
    }

    fn argument(&mut self, expr: &'m Expr, scope: Scope) -> Meaning {
        let Kind::Lambda(parameters, body) = &expr.kind else {
            return Meaning::Term(self.lower(expr, scope));
        };
        // A recursive operator that hands on its own operator parameter must stay one procedure.
        if let Kind::Apply(Head::Local(local), arguments) = &body.kind {
            let names = arguments.iter().map(|argument| match argument.kind {
                Kind::Apply(Head::Local(name), _) => Some(name),
                _ => None,
            });
            if names.eq(parameters.iter().copied().map(Some)) && !parameters.contains(local) {
                return self.look_up(*local, scope);
            }
        }
        self.names.closures.push(Closure { parameters, body, scope, recursive: false });
        Meaning::Operator(self.names.closures.len() - 1)
    }

    pub(super) fn application(&mut self, head: Head, arguments: &'m [Expr], scope: Scope) -> Term {
        let arguments: Vec<_> = arguments.iter().map(|e| self.argument(e, scope)).collect();
        match head {
            Head::Local(local) => {
                let is_name = arguments.is_empty();
                let term = self.invoke(self.look_up(local, scope), arguments);
                if !is_name || !self.terms[term].traits.draws {
                    return term;
                }
                // Each inlined copy would draw anew. The reference evaluator draws once.
                self.terms.raw(Op::Drawn, &[])
            }
            Head::Symbol(symbol) => match self.variables.get(&symbol) {
                Some(&slot) => self.slot(slot),
                None => {
                    let index = self.model.model_value_index(symbol);
                    let value = index.map(|index| self.machine.heap.model_value(index));
                    self.constant(value.unwrap_or(Val::NONE))
                }
            },
            Head::Definition(id) => {
                if let Some(&native) = self.model.natives.get(&id) {
                    return self.native(native, &arguments);
                }
                let closure = self.definition(id);
                let term = self.invoke(Meaning::Operator(closure), arguments);
                let is_logical = matches!(
                    self.terms[term].op,
                    Op::And
                        | Op::Or
                        | Op::If
                        | Op::Equal
                        | Op::In
                        | Op::Named(_)
                        | Op::Compose
                        | Op::Loop(Loop::Exists | Loop::Forall, _)
                        | Op::Const(Val::FALSE)
                );
                if is_logical && self.names.closures[closure].body.level == Level::Action {
                    return self.terms.raw(Op::Named(id), &[term]);
                }
                term
            }
        }
    }

    fn definition(&mut self, id: DefinitionId) -> usize {
        if let Some(&closure) = self.names.definitions.get(&id) {
            return closure;
        }
        let definition = &self.model.spec[id];
        let body = definition.body.as_ref().expect("a definition without a body is native");
        let recursive = self.is_cyclic(id);
        let closure = Closure { parameters: &definition.parameters, body, scope: None, recursive };
        self.names.closures.push(closure);
        self.names.definitions.insert(id, self.names.closures.len() - 1);
        self.names.closures.len() - 1
    }

    /// An override can make a definition recursive without its being declared so.
    fn is_cyclic(&mut self, id: DefinitionId) -> bool {
        let (model, mut seen, mut pending) = (self.model, FxHashSet::default(), vec![id]);
        while let Some(definition) = pending.pop() {
            let mentions = self.names.mentions.entry(definition).or_insert_with(|| {
                let mut found = Vec::new();
                let body = model.spec[definition].body.as_ref();
                if let Some(body) = body.filter(|_| !model.natives.contains_key(&definition)) {
                    mentioned(body, &mut found);
                }
                found
            });
            let is_new =
                |other: &&DefinitionId| !self.names.founded.contains(other) && seen.insert(**other);
            pending.extend(mentions.iter().filter(is_new));
        }
        // A definition mostly comes after those that it mentions, so a long chain is walked once.
        let mut reached = Vec::from_iter(seen.iter().copied().chain([id]));
        reached.sort_unstable();
        for definition in reached {
            if self.names.mentions[&definition]
                .iter()
                .all(|other| self.names.founded.contains(other))
            {
                self.names.founded.insert(definition);
            }
        }
        seen.contains(&id)
    }

    fn invoke(&mut self, operator: Meaning, arguments: Vec<Meaning>) -> Term {
        let id = match operator {
            Meaning::Term(term) => return term,
            Meaning::Operator(id) => id,
        };
        let Closure { recursive, body, .. } = self.names.closures[id];
        if recursive {
            // A call would build the whole function for each of its results.
            let is_function = arguments.is_empty() && body.is_function();
            return if is_function { self.fault() } else { self.call(id, &arguments) };
        }
        let key = (id, arguments);
        if let Some(&term) = self.names.inlined.get(&key) {
            return term;
        }
        let term = self.expand(id, &key.1);
        self.names.inlined.insert(key, term);
        term
    }

    fn expand(&mut self, id: usize, arguments: &[Meaning]) -> Term {
        let Closure { parameters, body, scope, .. } = self.names.closures[id];
        let bindings = parameters.iter().zip(arguments);
        let scope =
            bindings.fold(scope, |scope, (&name, &meaning)| self.bind(name, meaning, scope));
        self.lower(body, scope)
    }

    fn call(&mut self, id: usize, arguments: &[Meaning]) -> Term {
        let mut values = Vec::new();
        let pass = |&argument: &Meaning| match argument {
            Meaning::Term(term) if !self.is_infinite(term) => {
                values.push(term);
                Passing::Value { flexible: self.depends_on_state(term) || self.has_effect(term) }
            }
            _ => Passing::Fixed(argument),
        };
        let key = (id, arguments.iter().map(pass).collect::<Vec<_>>());
        let procedure = match self.names.procedures.get(&key) {
            Some(&procedure) => procedure,
            None if self.open_procedures >= MAX_OPEN_PROCEDURES => return self.fault(),
            None => self.procedure(values.len(), |this, procedure, slots| {
                this.names.procedures.insert(key.clone(), procedure);
                let mut slots = slots.iter().copied();
                let receive = |&passing: &Passing| match passing {
                    Passing::Fixed(meaning) => meaning,
                    Passing::Value { flexible } => {
                        let slot = slots.next().expect("each value has a slot");
                        this.flexible.extend(flexible.then_some(slot));
                        Meaning::Term(this.slot(slot))
                    }
                };
                let arguments: Vec<_> = key.1.iter().map(receive).collect();
                this.expand(id, &arguments)
            }),
        };
        self.make(Op::Call(procedure), &values)
    }

    pub(super) fn procedure(
        &mut self,
        arity: usize,
        body: impl FnOnce(&mut Self, u32, &[Slot]) -> Term,
    ) -> u32 {
        let first_slot = self.fresh();
        let parameters: Vec<_> = (0..arity).map(|_| self.fresh()).collect();
        let (index, first) = (self.terms.procedures.len(), self.terms.len());
        self.terms
            .procedures
            .push(Procedure { parameters: parameters.clone(), ..Procedure::default() });
        self.open_procedures += 1;
        self.terms.procedures[index].body = Some(body(self, index as u32, &parameters));
        self.open_procedures -= 1;
        self.terms.settle(first);
        let mut inner = index + 1..self.terms.procedures.len();
        let is_captured =
            inner.any(|inner| self.captures(inner as u32, |slot| parameters.contains(&slot)));
        let slots = first_slot..self.fresh();
        let procedure = &mut self.terms.procedures[index];
        (procedure.slots, procedure.is_captured) = (slots, is_captured);
        index as u32
    }

    fn native(&mut self, native: Native, arguments: &[Meaning]) -> Term {
        use Meaning::Term as T;
        self.draws |= native.draws();
        self.has_memory |=
            native.writes() || matches!(native, Native::TlcSet | Native::TlcGetOrDefault);
        let fold = |this: &mut Self, op, base, sequence| {
            let (element, so_far) = (this.fresh(), this.fresh());
            let mut pair = vec![T(this.slot(element)), T(this.slot(so_far))];
            if matches!(native, Native::FoldLeft | Native::FoldBag) {
                pair.reverse();
            }
            let body = this.invoke(op, pair);
            let backward = native == Native::FoldRight;
            this.make(Op::Fold { element, so_far, backward }, &[sequence, base, body])
        };
        match (native, arguments) {
            (Native::SelectSeq, &[T(sequence), test]) => {
                self.over(Loop::SelectSeq, sequence, |this, element| {
                    this.invoke(test, vec![T(element)])
                })
            }
            (Native::SortSeq, &[T(sequence), precedes]) => {
                let (left, right) = (self.fresh(), self.fresh());
                let pair = vec![T(self.slot(left)), T(self.slot(right))];
                let body = self.invoke(precedes, pair);
                self.make(Op::Sort(left, right), &[sequence, body])
            }
            (Native::FoldSet, &[op, T(base), T(set)]) => {
                let set = self.make(Op::Native(Native::SetToSeq), &[set]);
                fold(self, op, base, set)
            }
            (Native::FoldBag, &[op, T(base), T(bag)]) => {
                let copies = self.make(Op::Native(Native::BagToSeq), &[bag]);
                fold(self, op, base, copies)
            }
            (Native::FoldFunctionOnSet, &[op, T(base), T(function), T(indices)]) => {
                let restricted = match (self.terms[indices].op, &*self.terms[indices].operands) {
                    (Op::Domain, &[whole]) if whole == function => function,
                    _ => self.over(Loop::Function, indices, |this, index| {
                        this.make(Op::Apply, &[function, index])
                    }),
                };
                let results = self.make(Op::Listing, &[restricted]);
                fold(self, op, base, results)
            }
            (Native::FoldLeft, &[op, T(base), T(sequence)])
            | (Native::FoldRight, &[op, T(sequence), T(base)]) => fold(self, op, base, sequence),
            (
                Native::SelectInSubSeq | Native::SelectLastInSubSeq,
                &[T(sequence), T(first), T(last), test],
            ) => {
                let part = self.make(Op::Native(Native::SubSeq), &[sequence, first, last]);
                self.select_in(part, first, test, native == Native::SelectLastInSubSeq)
            }
            (Native::Assert, &[T(condition), _]) => {
                let (holds, fails) = (self.constant(Val::TRUE), self.terms.raw(Op::Alarm, &[]));
                self.make(Op::If, &[condition, holds, fails])
            }
            _ => {
                let terms = arguments.iter().map(|&argument| match argument {
                    T(term) => Some(term),
                    Meaning::Operator(_) => None,
                });
                match terms.collect::<Option<Vec<_>>>() {
                    Some(terms) => self.make(Op::Native(native), &terms),
                    None => self.fault(),
                }
            }
        }
    }

    /// The first or last position of `part` that passes the test, counting from `first`; or else 0.
    fn select_in(&mut self, part: Term, first: Term, test: Meaning, backward: bool) -> Term {
        let [zero, one] = [0, 1].map(|n| self.machine.integer(n).unwrap_or(Val::NONE));
        let [zero, one] = [zero, one].map(|value| self.constant(value));
        let (element, so_far) = (self.fresh(), self.fresh());
        let (index, found) = (self.slot(element), self.slot(so_far));
        let item = self.make(Op::Apply, &[part, index]);
        let passes = self.invoke(test, vec![Meaning::Term(item)]);
        let offset = self.make(Op::Native(Native::Minus), &[index, one]);
        let position = self.make(Op::Native(Native::Plus), &[first, offset]);
        let (tried, is_open) =
            (self.make(Op::If, &[passes, position, zero]), self.make(Op::Equal, &[found, zero]));
        let (body, domain) =
            (self.make(Op::If, &[is_open, tried, found]), self.make(Op::Domain, &[part]));
        let indices = self.make(Op::Native(Native::SetToSeq), &[domain]);
        self.make(Op::Fold { element, so_far, backward }, &[indices, zero, body])
    }
}

/// Adds the definitions that an expression mentions.
fn mentioned(expr: &Expr, found: &mut Vec<DefinitionId>) {
    if let Kind::Apply(Head::Definition(id), _) = expr.kind {
        found.push(id);
    }
    each_child(expr, &mut |child| mentioned(child, found));
}
