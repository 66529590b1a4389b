//! Trusted. Copies an expression, with a substitution for locals and perhaps that of an instance.
//!
//! Each binder of the copy gets a new local, so a substitution never captures.

use rustc_hash::FxHashMap;

use super::through::Through;
use super::{Tables, Usage, walk};
use crate::expr::{
    Binder, Bound, Expr, Head, Kind, LetDefinition, Level, Operator, Pattern, Update,
};
use crate::limits;
use crate::proof::{Assumption, Sequent};
use crate::source::Span;
use crate::spec::{DefinitionId, LocalId, SymbolId, SymbolKind};

#[derive(Clone)]
enum Replacement {
    Local(LocalId),
    /// A `LAMBDA`, for an operator.
    Value(Expr),
}

pub(super) struct Rewriter<'t> {
    pub(super) tables: &'t mut Tables,
    pub(super) through: Option<Through>,
    locals: FxHashMap<LocalId, Replacement>,
    /// What each binder in scope displaced from `locals`.
    trail: Vec<(LocalId, Option<Replacement>)>,
    /// The `LET` definitions in scope, as they were before the copy.
    pub(super) lets: Vec<LetDefinition>,
    /// False only to compute levels again.
    renames: bool,
    /// A `NEW` constant that becomes a bound variable.
    generalised: Option<(SymbolId, LocalId)>,
}

impl Tables {
    /// `body` with each parameter replaced by its argument.
    pub(crate) fn substitute(
        &mut self,
        body: &Expr,
        parameters: &[LocalId],
        arguments: Vec<Expr>,
    ) -> Expr {
        for (&parameter, argument) in parameters.iter().zip(&arguments) {
            self.keep_meaning(parameter, argument);
        }
        let mut rewriter = Rewriter::new(self);
        let values = arguments.into_iter().map(Replacement::Value);
        rewriter.locals.extend(parameters.iter().copied().zip(values));
        let copy = rewriter.expr(body);
        self.bounded(copy, 0)
    }

    /// A sequent as a formula, if each of its `NEW`s is a plain constant.
    pub(crate) fn formula_of(&mut self, sequent: &Sequent) -> Option<Expr> {
        let mut formula = sequent.goal.clone();
        for assumption in sequent.assumptions.iter().rev() {
            let span = formula.span;
            let kind = match assumption {
                Assumption::Holds(inner) => {
                    Kind::Operator(Operator::Implies, vec![self.formula_of(inner)?, formula])
                }
                Assumption::New(id, set) => {
                    let symbol = self.spec[*id].clone();
                    if (symbol.arity, symbol.kind) != (0, SymbolKind::New(Level::Constant)) {
                        return None;
                    }
                    let local = self.local(symbol.name, symbol.span, 0);
                    let generalised = Some((*id, local));
                    let body = Rewriter { generalised, ..Rewriter::new(self) }.expr(&formula);
                    // The copies that a `LET` instance makes can mention it.
                    if self.symbols_in(&body).contains(id) {
                        return None;
                    }
                    let bound = Bound { pattern: Pattern::Name(local), set: set.clone() };
                    Kind::Binder(Binder::Forall, vec![bound], body)
                }
            };
            let whole = self.node(kind, span);
            formula = self.bounded(whole, 0);
        }
        Some(formula)
    }

    /// The definitions from `first` on may have been used before their bodies were known. This
    /// computes their levels again until nothing changes, which ends because levels only rise.
    pub(crate) fn settle(&mut self, first: DefinitionId) {
        let mut changed = true;
        while std::mem::take(&mut changed) && !self.failed {
            for id in (first.0..self.spec.definitions.len() as u32).map(DefinitionId) {
                if let Some(body) = self.spec[id].body.clone() {
                    let body = self.relevel(&body);
                    changed |= self.define(id, body);
                }
            }
        }
    }

    /// As [`Self::settle`], for the definitions of a `LET`.
    pub(crate) fn settle_locals(&mut self, definitions: &mut [LetDefinition]) {
        let mut changed = true;
        while std::mem::take(&mut changed) && !self.failed {
            for definition in &mut *definitions {
                definition.body = self.relevel(&definition.body);
                changed |= self.define_local(definition.name, &definition.body);
            }
        }
    }

    pub(super) fn relevel(&mut self, expr: &Expr) -> Expr {
        Rewriter { renames: false, ..Rewriter::new(self) }.expr(expr)
    }
}

impl<'t> Rewriter<'t> {
    pub(super) fn new(tables: &'t mut Tables) -> Self {
        let (locals, trail, lets) = Default::default();
        Self { tables, through: None, locals, trail, lets, renames: true, generalised: None }
    }

    pub(super) fn expr(&mut self, expr: &Expr) -> Expr {
        // An instance copies definitions as it meets them, so this is deeper than any expression.
        if self.tables.depth > 4 * limits::DEPTH {
            self.tables.report(limits::too_deep(expr.span));
            return self.tables.placeholder(expr.span);
        }
        if !self.tables.spend(limits::COPY, expr.span) {
            return self.tables.placeholder(expr.span);
        }
        self.tables.depth += 1;
        let mark = self.trail.len();
        let copy = self.instantiate(expr).map_or_else(|| self.copy(expr), Expr::rewritten);
        let copy = if expr.is_rewritten { copy.rewritten() } else { copy };
        self.unbind(mark);
        self.tables.depth -= 1;
        let spec = &self.tables.spec;
        match (&expr.kind, &copy.kind) {
            (Kind::Apply(Head::Definition(old), _), Kind::Apply(Head::Definition(new), _))
                if spec.original(*old) == spec.original(*new) =>
            {
                copy.via(expr.route)
            }
            _ => copy,
        }
    }

    pub(super) fn all(&mut self, exprs: &[Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn copy(&mut self, expr: &Expr) -> Expr {
        let kind = match &expr.kind {
            Kind::Boolean(_) | Kind::Integer(_) | Kind::Decimal(_) | Kind::String(_) => {
                return expr.clone();
            }
            Kind::Apply(head, arguments) => return self.application(*head, arguments, expr.span),
            Kind::Lambda(parameters, body) => {
                let (parameters, body) = (self.bind_all(parameters), self.expr(body));
                return self.tables.lambda(parameters, body, expr.span);
            }
            Kind::Operator(operator, operands) => Kind::Operator(*operator, self.all(operands)),
            Kind::Binder(binder, bounds, body) => self.binder(*binder, bounds, body),
            Kind::Record(fields) => Kind::Record(self.fields(fields)),
            Kind::RecordSet(fields) => Kind::RecordSet(self.fields(fields)),
            Kind::Except(function, updates) => {
                let function = self.expr(function);
                Kind::Except(function, updates.iter().map(|update| self.update(update)).collect())
            }
            Kind::Case(arms, other) => Kind::Case(
                arms.iter().map(|(guard, value)| (self.expr(guard), self.expr(value))).collect(),
                other.as_ref().map(|other| self.expr(other)),
            ),
            Kind::Let(definitions, body) => self.let_in(definitions, body),
            Kind::Shadow(symbol, value) => Kind::Shadow(*symbol, self.expr(value)),
        };
        self.tables.node(kind, expr.span)
    }

    fn application(&mut self, head: Head, arguments: &[Expr], span: Span) -> Expr {
        let arguments = self.all(arguments);
        let replacement = match head {
            Head::Local(local) => self.locals.get(&local).cloned(),
            Head::Symbol(symbol) => {
                let generalised = self.generalised.filter(|&(new, _)| new == symbol);
                generalised.map(|(_, local)| Replacement::Local(local))
            }
            Head::Definition(_) => None,
        };
        match replacement {
            None => self.tables.apply(head, arguments, span),
            Some(Replacement::Local(local)) => {
                self.tables.apply(Head::Local(local), arguments, span)
            }
            Some(Replacement::Value(value)) => self.call(value, arguments),
        }
    }

    /// Applies what stands for a name to that name's arguments, which are already copied.
    pub(super) fn call(&mut self, value: Expr, arguments: Vec<Expr>) -> Expr {
        match &value.kind {
            Kind::Lambda(parameters, body) => self.tables.substitute(body, parameters, arguments),
            // Sharing makes the copy cheap, but every later walk pays for each use.
            _ => self.tables.bounded(value, 0),
        }
    }

    fn binder(&mut self, binder: Binder, bounds: &[Bound], body: &Expr) -> Kind {
        let copies: Vec<_> = bounds
            .iter()
            .map(|bound| Bound {
                set: bound.set.as_ref().map(|set| self.expr(set)),
                pattern: match &bound.pattern {
                    Pattern::Name(local) => Pattern::Name(self.bind(*local)),
                    Pattern::Tuple(locals) => Pattern::Tuple(self.bind_all(locals)),
                },
            })
            .collect();
        let binder = match binder {
            Binder::RecursiveFunction(name) => Binder::RecursiveFunction(self.bind(name)),
            Binder::TemporalForall | Binder::TemporalExists => {
                walk::bound_locals(&copies).for_each(|local| self.tables.make_flexible(local));
                binder
            }
            _ => binder,
        };
        Kind::Binder(binder, copies, self.expr(body))
    }

    fn fields<Name: Clone>(&mut self, fields: &[(Name, Expr)]) -> Vec<(Name, Expr)> {
        fields.iter().map(|(name, value)| (name.clone(), self.expr(value))).collect()
    }

    fn update(&mut self, update: &Update) -> Update {
        let (path, at) = (self.all(&update.path), self.bind(update.at));
        Update { path, at, value: self.expr(&update.value) }
    }

    fn let_in(&mut self, definitions: &[LetDefinition], body: &Expr) -> Kind {
        let mark = self.lets.len();
        self.lets.extend_from_slice(definitions);
        let mut copies = definitions.to_vec();
        for copy in &mut copies {
            copy.name = self.bind(copy.name);
            copy.parameters.iter_mut().for_each(|parameter| *parameter = self.fresh(*parameter));
            self.tables.declare_local(copy.name, &copy.parameters, copy.recursive);
        }
        let mut changed = false;
        for (copy, definition) in copies.iter_mut().zip(definitions) {
            let outside = self.trail.len();
            for (&old, &new) in definition.parameters.iter().zip(&copy.parameters) {
                self.rename(old, new);
            }
            copy.body = self.expr(&definition.body);
            self.unbind(outside);
            changed |= self.tables.define_local(copy.name, &copy.body);
        }
        if changed && copies.iter().any(|copy| copy.recursive) {
            self.tables.settle_locals(&mut copies);
        }
        let body = self.expr(body);
        self.lets.truncate(mark);
        Kind::Let(copies, body)
    }

    /// A new local for `local`, until the expression being copied ends.
    fn bind(&mut self, local: LocalId) -> LocalId {
        let new = self.fresh(local);
        self.rename(local, new);
        new
    }

    fn fresh(&mut self, local: LocalId) -> LocalId {
        if !self.renames {
            return local;
        }
        let old = &self.tables.spec[local];
        let new = self.tables.local(old.name.clone(), old.span, old.arity);
        if let Some(limit) = self.tables.limit_for_instance(local) {
            self.tables.restrict(new, &Usage::renamed(limit));
        }
        new
    }

    fn rename(&mut self, old: LocalId, new: LocalId) {
        self.trail.push((old, self.locals.insert(old, Replacement::Local(new))));
    }

    fn unbind(&mut self, mark: usize) {
        for (local, displaced) in self.trail.drain(mark..).rev() {
            match displaced {
                Some(replacement) => self.locals.insert(local, replacement),
                None => self.locals.remove(&local),
            };
        }
    }

    pub(super) fn bind_all(&mut self, locals: &[LocalId]) -> Vec<LocalId> {
        locals.iter().map(|&local| self.bind(local)).collect()
    }
}
