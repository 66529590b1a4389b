//! Untrusted. Expressions to terms: definitions are inlined, and recursive ones become procedures.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Compiler;
use super::term::{Loop, Op, Procedure, Slot, Term};
use crate::explorer::store::Val;
use crate::language::expr::{Binder, Bound, Expr, Head, Kind, Level, Operator, Pattern, Update};
use crate::language::model::Native;
use crate::language::spec::{DefinitionId, LocalId};
use crate::language::walk::each_child;

/// Past these limits, what remains is left to the reference evaluator.
const MAX_TERMS: usize = 4_000_000;
const MAX_OPEN_PROCEDURES: usize = 40;

/// The innermost binding, as an index into [`Names::bindings`].
pub(super) type Scope = Option<usize>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Meaning {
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
    inlined: FxHashMap<(usize, Vec<Meaning>), Term>,
    procedures: FxHashMap<(usize, Vec<Passing>), u32>,
}

impl<'m> Compiler<'m> {
    pub(crate) fn term(&mut self, expr: &'m Expr) -> Term {
        self.lower(expr, None)
    }

    fn lower(&mut self, expr: &'m Expr, scope: Scope) -> Term {
        if self.terms.len() > MAX_TERMS {
            return self.fault();
        }
        match &expr.kind {
            Kind::Boolean(truth) => self.constant(Val::boolean(*truth)),
            Kind::Integer(number) => {
                let value = i64::try_from(number).ok().and_then(|n| self.machine.integer(n).ok());
                self.constant(value.unwrap_or(Val::NONE))
            }
            Kind::String(text) => self.constant(self.machine.heap.string(text)),
            Kind::Decimal(_) | Kind::Lambda(..) => self.fault(),
            Kind::Apply(head, arguments) => self.application(*head, arguments, scope),
            Kind::Operator(operator, operands) => {
                let operands: Vec<_> = operands.iter().map(|e| self.lower(e, scope)).collect();
                self.operator(*operator, &operands)
            }
            Kind::Binder(binder, bounds, body) => self.binder(*binder, bounds, body, scope),
            Kind::Record(fields) => self.record(Op::Build, fields, scope),
            Kind::RecordSet(fields) => self.record(Op::Product, fields, scope),
            Kind::Except(function, updates) => {
                let function = self.lower(function, scope);
                self.except(function, &updates.iter().collect::<Vec<_>>(), 0, scope)
            }
            Kind::Case(arms, other) => {
                let last = match other {
                    Some(other) => self.lower(other, scope),
                    None => self.fault(),
                };
                arms.iter().rev().fold(last, |rest, (guard, value)| {
                    let (guard, value) = (self.lower(guard, scope), self.lower(value, scope));
                    self.make(Op::If, &[guard, value, rest])
                })
            }
            Kind::Let(definitions, body) => {
                let first = self.names.closures.len();
                let inner =
                    definitions.iter().zip(first..).fold(scope, |scope, (definition, id)| {
                        self.bind(definition.name, Meaning::Operator(id), scope)
                    });
                self.names.closures.extend(definitions.iter().map(|definition| Closure {
                    parameters: &definition.parameters,
                    body: &definition.body,
                    scope: inner,
                    recursive: definition.recursive,
                }));
                self.lower(body, inner)
            }
            Kind::Shadow(symbol, substitute) => {
                let substitute = self.lower(substitute, scope);
                let next = self.variables[symbol] + self.terms.width;
                self.terms.raw(Op::Shadow(next), &[substitute])
            }
        }
    }

    fn bind(&mut self, local: LocalId, meaning: Meaning, scope: Scope) -> Scope {
        self.names.bindings.push((local, meaning, scope));
        Some(self.names.bindings.len() - 1)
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

    fn application(&mut self, head: Head, arguments: &'m [Expr], scope: Scope) -> Term {
        let arguments: Vec<_> = arguments.iter().map(|e| self.argument(e, scope)).collect();
        match head {
            Head::Local(local) => self.invoke(self.look_up(local, scope), arguments),
            Head::Symbol(symbol) => match self.variables.get(&symbol) {
                Some(&slot) => self.slot(slot),
                None => {
                    let index = self.model.model_values.iter().position(|&value| value == symbol);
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
            pending.extend(mentions.iter().filter(|&&other| seen.insert(other)));
        }
        seen.contains(&id)
    }

    fn invoke(&mut self, operator: Meaning, arguments: Vec<Meaning>) -> Term {
        let id = match operator {
            Meaning::Term(term) => return term,
            Meaning::Operator(id) => id,
        };
        if self.names.closures[id].recursive {
            return self.call(id, &arguments);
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
                Passing::Value { flexible: self.depends_on_state(term) }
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

    fn procedure(
        &mut self,
        arity: usize,
        body: impl FnOnce(&mut Self, u32, &[Slot]) -> Term,
    ) -> u32 {
        let parameters: Vec<_> = (0..arity).map(|_| self.fresh()).collect();
        let (index, first) = (self.terms.procedures.len(), self.terms.len());
        self.terms.procedures.push(Procedure { parameters: parameters.clone(), body: None });
        self.open_procedures += 1;
        self.terms.procedures[index].body = Some(body(self, index as u32, &parameters));
        self.open_procedures -= 1;
        self.terms.settle(first);
        index as u32
    }

    fn native(&mut self, native: Native, arguments: &[Meaning]) -> Term {
        use Meaning::Term as T;
        let fold = |this: &mut Self, op, base, sequence| {
            let (element, so_far) = (this.fresh(), this.fresh());
            let mut pair = vec![T(this.slot(element)), T(this.slot(so_far))];
            if native == Native::FoldLeft {
                pair.reverse();
            }
            let body = this.invoke(op, pair);
            let backward = native == Native::FoldRight;
            this.make(Op::Fold { element, so_far, backward }, &[sequence, base, body])
        };
        match (native, arguments) {
            (Native::Identity, &[T(value), ..]) => value,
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
            (Native::Assert, &[T(condition), _]) => {
                let (holds, fails) = (self.constant(Val::TRUE), self.fault());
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

    fn operator(&mut self, operator: Operator, operands: &[Term]) -> Term {
        let op = match operator {
            Operator::Not => Op::Not,
            Operator::And => Op::And,
            Operator::Or => Op::Or,
            Operator::Equivalent => Op::Equivalent,
            Operator::Equal => Op::Equal,
            Operator::If => Op::If,
            Operator::In => Op::In,
            Operator::Subseteq => Op::Subseteq,
            Operator::Cup => Op::Cup,
            Operator::Cap => Op::Cap,
            Operator::SetMinus => Op::Minus,
            Operator::PowerSet => Op::PowerSet,
            Operator::BigUnion => Op::BigUnion,
            Operator::Enumeration => Op::Enumeration,
            Operator::Strings => Op::Strings,
            Operator::Application => Op::Apply,
            Operator::Domain => Op::Domain,
            Operator::FunctionSet => Op::FunctionSet,
            Operator::Enabled => {
                let mut action = operands[0];
                if let Some((rest, moves)) = self.angle(action) {
                    let stutters = self.terms[moves].operands.clone();
                    let moves = self.make(Op::Moves { open: true }, &stutters);
                    action = self.make(Op::And, &[rest, moves]);
                }
                return self.make(Op::Enabled, &[action]);
            }
            // A shadow stands for the middle state here, which only the reference evaluator models.
            Operator::Compose if operands.iter().any(|&part| self.terms[part].traits.shadow) => {
                Op::Fault
            }
            Operator::Compose => Op::Compose,
            Operator::Product => Op::Product(self.indices(operands.len())),
            Operator::Tuple => Op::Build(self.indices(operands.len())),
            Operator::Prime => return self.prime(operands[0]),
            Operator::Unchanged => return self.unchanged(operands[0]),
            Operator::Implies => {
                let otherwise = self.constant(Val::TRUE);
                return self.make(Op::If, &[operands[0], operands[1], otherwise]);
            }
            Operator::NotEqual | Operator::NotIn => {
                let op = if operator == Operator::NotIn { Op::In } else { Op::Equal };
                let positive = self.make(op, operands);
                return self.make(Op::Not, &[positive]);
            }
            Operator::Booleans => {
                let both = [Val::FALSE, Val::TRUE].map(|truth| self.constant(truth));
                return self.make(Op::Enumeration, &both);
            }
            Operator::Square => {
                let stutters = self.unchanged(operands[1]);
                return self.make(Op::Or, &[operands[0], stutters]);
            }
            Operator::Angle => {
                let stutters = self.unchanged(operands[1]);
                let moves = self.make(Op::Moves { open: false }, &[stutters]);
                return self.make(Op::And, &[operands[0], moves]);
            }
            Operator::Always
            | Operator::Eventually
            | Operator::LeadsTo
            | Operator::WhilePlus
            | Operator::WeakFairness
            | Operator::StrongFairness => return self.fault(),
        };
        self.make(op, operands)
    }

    fn indices(&mut self, len: usize) -> Val {
        self.machine.indices(len).unwrap_or(Val::NONE)
    }

    fn record(&mut self, op: fn(Val) -> Op, fields: &'m [(Arc<str>, Expr)], scope: Scope) -> Term {
        let mut fields: Vec<_> = fields
            .iter()
            .map(|(name, value)| (self.machine.heap.string(name), self.lower(value, scope)))
            .collect();
        fields.sort_by(|left, right| self.machine.heap.compare(left.0, right.0));
        let (names, values): (Vec<_>, Vec<_>) = fields.into_iter().unzip();
        match self.machine.sorted_set(&names) {
            Ok(domain) if names.is_sorted_by(|left, right| left != right) => {
                self.make(op(domain), &values)
            }
            _ => self.fault(),
        }
    }

    /// Neighbouring updates with the same key at `depth` rebuild the part under it only once.
    fn except(
        &mut self,
        function: Term,
        updates: &[&'m Update],
        depth: usize,
        scope: Scope,
    ) -> Term {
        let at = self.fresh();
        let old = self.slot(at);
        let keyed: Vec<_> = updates
            .iter()
            .map(|&update| (self.lower(&update.path[depth], scope), update))
            .collect();
        let goes_on = |update: &Update| update.path.len() > depth + 1;
        let mut operands = vec![function];
        for run in keyed.chunk_by(|a, b| a.0 == b.0 && goes_on(a.1) && goes_on(b.1)) {
            let (key, first) = run[0];
            let value = if goes_on(first) {
                let updates: Vec<_> = run.iter().map(|&(_, update)| update).collect();
                self.except(old, &updates, depth + 1, scope)
            } else {
                let inner = self.bind(first.at, Meaning::Term(old), scope);
                self.lower(&first.value, inner)
            };
            operands.extend([key, value]);
        }
        self.make(Op::Except(at), &operands)
    }

    fn binder(
        &mut self,
        binder: Binder,
        bounds: &'m [Bound],
        body: &'m Expr,
        scope: Scope,
    ) -> Term {
        let Some((first, rest)) = bounds.split_first() else {
            return self.lower(body, scope);
        };
        let kind = match binder {
            Binder::Forall => Loop::Forall,
            Binder::Exists => Loop::Exists,
            Binder::Choose => Loop::Choose,
            Binder::Filter => Loop::Filter,
            Binder::Image => Loop::Image,
            Binder::Function | Binder::RecursiveFunction(_) => Loop::Function,
            Binder::TemporalForall | Binder::TemporalExists => return self.fault(),
        };
        if matches!(kind, Loop::Forall | Loop::Exists) {
            let set = self.domain(&bounds[..1], scope);
            return self.over(kind, set, |this, element| {
                let inner = this.destructure(&first.pattern, element, scope);
                this.binder(binder, rest, body, inner)
            });
        }
        let set = self.domain(bounds, scope);
        let at = |this: &mut Self, element: Term, mut inner: Scope| {
            for (bound, index) in bounds.iter().zip(0..) {
                let op = Op::Component { index, of: bounds.len() as u32 };
                let part = if rest.is_empty() { element } else { this.make(op, &[element]) };
                inner = this.destructure(&bound.pattern, part, inner);
            }
            this.lower(body, inner)
        };
        let Binder::RecursiveFunction(itself) = binder else {
            return self.over(kind, set, |this, element| at(this, element, scope));
        };
        let whole = |this: &mut Self, procedure| {
            this.over(kind, set, |this, element| this.make(Op::Call(procedure), &[element]))
        };
        let procedure = self.procedure(1, |this, procedure, slots| {
            let (function, element) = (whole(this, procedure), this.slot(slots[0]));
            let inner = this.bind(itself, Meaning::Term(function), scope);
            at(this, element, inner)
        });
        whole(self, procedure)
    }

    fn domain(&mut self, bounds: &'m [Bound], scope: Scope) -> Term {
        let lower = |bound: &'m Bound| match &bound.set {
            Some(set) => self.lower(set, scope),
            None => self.fault(),
        };
        match bounds.iter().map(lower).collect::<Vec<_>>()[..] {
            [set] => set,
            ref sets => self.operator(Operator::Product, sets),
        }
    }

    fn destructure(&mut self, pattern: &Pattern, value: Term, scope: Scope) -> Scope {
        match pattern {
            Pattern::Name(name) => self.bind(*name, Meaning::Term(value), scope),
            Pattern::Tuple(names) => names.iter().zip(0..).fold(scope, |scope, (&name, index)| {
                let part = self.make(Op::Component { index, of: names.len() as u32 }, &[value]);
                self.bind(name, Meaning::Term(part), scope)
            }),
        }
    }
}

/// Adds the definitions that an expression mentions.
fn mentioned(expr: &Expr, found: &mut Vec<DefinitionId>) {
    if let Kind::Apply(Head::Definition(id), _) = expr.kind {
        found.push(id);
    }
    each_child(expr, &mut |child| mentioned(child, found));
}
