//! Untrusted. Expressions to terms.

use std::sync::Arc;

use super::Compiler;
use super::names::{Meaning, Scope};
use super::term::{Loop, Op, Term};
use crate::store::Val;
use language::expr::{Binder, Bound, Expr, Head, Kind, Level, Operator, Pattern, Update};

impl<'m> Compiler<'m> {
    pub(crate) fn term(&mut self, expr: &'m Expr) -> Term {
        self.lower(expr, None)
    }

    pub(super) fn lower(&mut self, expr: &'m Expr, scope: Scope) -> Term {
        if self.gives_up() {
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
            Kind::Operator(Operator::Enabled, action) => {
                self.with_probes(false, |this| this.enabled(&action[0], scope))
            }
            Kind::Operator(operator @ (Operator::And | Operator::Or), parts)
                if self.probes.are_on && expr.level >= Level::Action =>
            {
                let op = if *operator == Operator::And { Op::And } else { Op::Or };
                self.probed_junction(op, parts, scope)
            }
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
                let inner = self.define(definitions, scope);
                self.lower(body, inner)
            }
            Kind::Shadow(symbol, substitute) => {
                let substitute = self.lower(substitute, scope);
                let next = self.variables[symbol] + self.terms.width;
                self.terms.raw(Op::Shadow(next), &[substitute])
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
            Operator::Enabled => unreachable!("it needs its operand as it is written"),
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
                let then = self.make(Op::And, &operands[1..]);
                return self.make(Op::If, &[operands[0], then, otherwise]);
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

    fn enabled(&mut self, written: &'m Expr, scope: Scope) -> Term {
        let mut action = self.lower(written, scope);
        // The reference evaluator refuses this by name.
        if self.terms[action].traits.primed_shadow {
            return self.fault();
        }
        if self.is_angle(written)
            && let Some((rest, moves)) = self.angle(action)
        {
            let stutters = self.terms[moves].operands.clone();
            let moves = self.make(Op::Moves { open: true }, &stutters);
            action = self.make(Op::And, &[rest, moves]);
        }
        self.make(Op::Enabled, &[action])
    }

    /// Whether it is written `<<A>>_v`, or is a definition that is.
    fn is_angle(&self, expr: &Expr) -> bool {
        let body = match &expr.kind {
            Kind::Apply(Head::Definition(id), _) => self.model.spec[*id].body.as_ref(),
            _ => None,
        };
        matches!(body.unwrap_or(expr).kind, Kind::Operator(Operator::Angle, _))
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
            let set = self.sets(&bounds[..1], scope)[0];
            return self.over(kind, set, |this, element| {
                let inner = this.destructure(&first.pattern, element, scope);
                let body = this.binder(binder, rest, body, inner);
                this.if_fits(&first.pattern, element, set, body)
            });
        }
        let sets = self.sets(bounds, scope);
        let set = if rest.is_empty() { sets[0] } else { self.operator(Operator::Product, &sets) };
        let at = |this: &mut Self, element: Term, mut inner: Scope| {
            let mut parts = Vec::new();
            for (bound, index) in bounds.iter().zip(0..) {
                let op = Op::Component { index, of: bounds.len() as u32 };
                let part = if rest.is_empty() { element } else { this.make(op, &[element]) };
                inner = this.destructure(&bound.pattern, part, inner);
                parts.push(part);
            }
            let body = this.lower(body, inner);
            (0..bounds.len()).fold(body, |body, index| {
                this.if_fits(&bounds[index].pattern, parts[index], sets[index], body)
            })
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

    fn sets(&mut self, bounds: &'m [Bound], scope: Scope) -> Vec<Term> {
        let lower = |bound: &'m Bound| match &bound.set {
            Some(set) => self.lower(set, scope),
            None => self.fault(),
        };
        bounds.iter().map(lower).collect()
    }

    /// `body`, if an element of `set` fits the pattern. It must, even where none of its names is used.
    fn if_fits(&mut self, pattern: &Pattern, element: Term, set: Term, body: Term) -> Term {
        let Pattern::Tuple(names) = pattern else { return body };
        let (indices, machine) = (self.indices(names.len()), &self.machine);
        let fits =
            |&value: &Val| machine.function(value).is_ok_and(|(domain, _)| domain == indices);
        match self.terms[set].op {
            Op::Product(domain) if domain == indices => return body,
            Op::Const(set) if machine.elements(set).is_ok_and(|all| all.iter().all(fits)) => {
                return body;
            }
            _ => {}
        }
        let (indices, fault) = (self.constant(indices), self.fault());
        let fits = self.make(Op::HasDomain, &[element, indices]);
        self.make(Op::If, &[fits, body, fault])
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
