//! Trusted. Expressions as kernel terms. Notation is spelt out, and nothing is simplified.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Formula, Unsupported};
use kernel::{Arguments, Op, Term, Terms};
use language::expr::{Expr, Head, Kind, LetDefinition, Level, Operator, Pattern, Update};
use language::proof::{Assumption, Sequent};
use language::source::Span;
use language::spec::{LocalId, Spec, SymbolId, SymbolKind};

pub(crate) type Translated = Result<Term, Unsupported>;

/// Inlining can take exponential time.
pub(super) const MAX_WORK: u64 = 20_000_000;
/// How deeply an expression may nest, with the bodies of its definitions, so that a walk through
/// them cannot overflow the stack.
pub(super) const MAX_NESTING: u32 = 50_000;

pub(crate) struct Translator<'a> {
    pub(super) spec: &'a Spec,
    pub terms: Terms,
    pub(super) names: Names,
    string_terms: FxHashMap<Arc<str>, Term>,
    /// The `NEW` symbols that stand for bound variables, each with the depth of its binder.
    pub(super) generalised: Vec<(SymbolId, u32, Level)>,
    pub(super) work: u64,
    /// How many expressions are being translated, each within the last.
    pub(super) nesting: u32,
    /// The greatest nesting in the definition in hand, through the bodies of those that it uses.
    pub(super) deepest: u32,
}

/// What the locals mean, under `depth` binders.
#[derive(Clone, Default)]
pub(crate) struct Scope<'a> {
    pub(super) depth: u32,
    bindings: Option<Rc<(LocalId, Binding<'a>, Scope<'a>)>>,
}

pub(super) enum Binding<'a> {
    /// The variable of the binder at this depth.
    Variable(u32, Level),
    /// A term made at this depth.
    Value(Term, u32),
    Operator(&'a [LocalId], &'a Expr, Scope<'a>),
    /// A `RECURSIVE` definition: its name, and its first arguments, made at this depth.
    Lifted(u32, Arguments, u32),
}

impl<'a> Scope<'a> {
    pub(super) fn at(depth: u32) -> Self {
        Self { depth, bindings: None }
    }

    pub(super) fn with(&self, local: LocalId, binding: Binding<'a>) -> Self {
        Self { depth: self.depth, bindings: Some(Rc::new((local, binding, self.clone()))) }
    }

    pub(super) fn with_value(&self, local: LocalId, value: Term) -> Self {
        self.with(local, Binding::Value(value, self.depth))
    }

    pub(super) fn deeper(&self) -> Self {
        Self { depth: self.depth + 1, bindings: self.bindings.clone() }
    }

    /// The scope under a new binder for each of `locals`.
    pub(super) fn under(&self, locals: &[LocalId]) -> Self {
        locals.iter().fold(self.clone(), |scope, &local| {
            scope.with(local, Binding::Variable(scope.depth, Level::Constant)).deeper()
        })
    }

    fn get(&self, local: LocalId) -> Option<&Binding<'a>> {
        let chain =
            std::iter::successors(self.bindings.as_deref(), |link| link.2.bindings.as_deref());
        chain.into_iter().find(|link| link.0 == local).map(|link| &link.1)
    }
}

impl<'a> Translator<'a> {
    pub(crate) fn new(spec: &'a Spec) -> Self {
        Self {
            spec,
            terms: Terms::default(),
            names: Names::new(spec),
            string_terms: FxHashMap::default(),
            generalised: Vec::new(),
            work: 0,
            nesting: 0,
            deepest: 0,
        }
    }

    /// An expression with no free local.
    pub(crate) fn closed(&mut self, expr: &'a Expr) -> Translated {
        self.expr(expr, &Scope::default())
    }

    pub(super) fn formula(&mut self, expr: &'a Expr) -> Formula {
        Formula { term: self.closed(expr), span: expr.span }
    }

    /// `pattern \in set`
    pub(super) fn bound(&mut self, pattern: &Pattern, set: &'a Expr, scope: &Scope<'a>) -> Formula {
        let term = self.pattern(pattern, scope, set.span).and_then(|element| {
            let set = self.expr(set, scope)?;
            Ok(self.terms.binary(Op::In, element, set))
        });
        Formula { term, span: set.span }
    }

    /// A sequent as one formula, quantified over its `NEW` symbols. The schematic ones come first.
    ///
    /// `is_proved` tells that obligations of this module establish it. It then holds of every
    /// expression that has what they know of a `NEW` symbol.
    pub(super) fn sequent(
        &mut self,
        sequent: &'a Sequent,
        scope: &Scope<'a>,
        is_proved: bool,
    ) -> Translated {
        let outer = self.generalised.len();
        let (mut scope, mut schemas) = (scope.clone(), Vec::new());
        for assumption in &sequent.assumptions {
            if let Assumption::New(symbol, _) = *assumption
                && let Some(op @ Op::Schema { level, .. }) = self.schema(symbol)
            {
                self.generalised.push((symbol, scope.depth, level));
                schemas.push((symbol, op));
                scope = scope.deeper();
            }
        }
        let body = self.assumptions(&sequent.assumptions, &sequent.goal, &scope);
        self.generalised.truncate(outer);
        schemas.into_iter().try_rfold(body?, |body, (symbol, op)| {
            let body = match is_proved {
                true => self.with_premise(symbol, body),
                false => self.check_schema(symbol, body).map(|()| body)?,
            };
            Ok(self.terms.bind(op, body))
        })
    }

    fn schema(&self, symbol: SymbolId) -> Option<Op> {
        let arity = self.spec[symbol].arity as u32;
        let level = match self.spec[symbol].kind {
            SymbolKind::New(level) => level,
            _ => Level::State,
        };
        (arity > 0 || level > Level::Constant).then_some(Op::Schema { arity, level })
    }

    fn assumptions(
        &mut self,
        list: &'a [Assumption],
        goal: &'a Expr,
        scope: &Scope<'a>,
    ) -> Translated {
        let Some((first, rest)) = list.split_first() else { return self.expr(goal, scope) };
        match first {
            Assumption::Holds(sequent) => {
                let premise = self.sequent(sequent, scope, false)?;
                let conclusion = self.assumptions(rest, goal, scope)?;
                Ok(self.terms.binary(Op::Implies, premise, conclusion))
            }
            Assumption::New(symbol, set) => {
                let plain = self.schema(*symbol).is_none();
                let inner = if plain { scope.deeper() } else { scope.clone() };
                if plain {
                    self.generalised.push((*symbol, scope.depth, Level::Constant));
                }
                let guard =
                    set.as_ref().map(|set| self.membership(*symbol, set, &inner)).transpose()?;
                let body = self.assumptions(rest, goal, &inner)?;
                let body = guard.map_or(body, |guard| self.terms.binary(Op::Implies, guard, body));
                Ok(if plain { self.terms.bind(Op::Forall, body) } else { body })
            }
        }
    }

    pub(super) fn membership(
        &mut self,
        symbol: SymbolId,
        set: &'a Expr,
        scope: &Scope<'a>,
    ) -> Translated {
        let (element, set) = (self.symbol(symbol, &[], scope.depth), self.expr(set, scope)?);
        Ok(self.terms.binary(Op::In, element, set))
    }

    pub(super) fn expr(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Translated {
        self.work += 1;
        let too_large = Unsupported::new("an expression that unfolds to this size", expr.span);
        if self.work > MAX_WORK || self.nesting > MAX_NESTING || self.spec.monitor.is_cancelled() {
            return Err(too_large);
        }
        self.nesting += 1;
        self.deepest = self.deepest.max(self.nesting);
        let term = self.term(expr, scope);
        self.nesting -= 1;
        self.terms.within_limits(term?).map_err(|_| too_large)
    }

    fn term(&mut self, expr: &'a Expr, scope: &Scope<'a>) -> Translated {
        Ok(match &expr.kind {
            Kind::Boolean(true) => Term::TRUE,
            Kind::Boolean(false) => Term::FALSE,
            Kind::Integer(value) => self.terms.numeral(value.clone()),
            Kind::Decimal(text) => self.unknown(text, &[]),
            Kind::String(text) => self.string(text),
            Kind::Apply(Head::Symbol(symbol), arguments) => {
                let arguments = self.all(arguments, scope)?;
                self.symbol(*symbol, &arguments, scope.depth)
            }
            Kind::Apply(Head::Definition(id), arguments) => {
                self.application(*id, arguments, scope, expr.span)?
            }
            Kind::Apply(Head::Local(local), arguments) => {
                self.local(*local, arguments, scope, expr.span)?
            }
            Kind::Lambda(parameters, body) => self.lambda(parameters, body, scope)?,
            Kind::Operator(operator, operands) => {
                let operands = self.all(operands, scope)?;
                self.operator(*operator, &operands, expr.span)?
            }
            Kind::Binder(binder, bounds, body) => self.binder(*binder, bounds, body, scope)?,
            Kind::Record(fields) => self.record(Op::Record, fields, scope)?,
            Kind::RecordSet(fields) => self.record(Op::RecordSet, fields, scope)?,
            Kind::Except(function, updates) => {
                let function = self.expr(function, scope)?;
                updates.iter().try_fold(function, |f, u| self.update(f, &u.path, u, scope))?
            }
            Kind::Case(arms, other) => {
                let parts = arms.iter().flat_map(|(guard, value)| [guard, value]).chain(other);
                let parts = self.all(parts, scope)?;
                self.terms.node(Op::Case, &parts)
            }
            Kind::Let(definitions, body) => {
                let scope = self.with_recursive(expr, definitions, scope)?;
                let scope = self.with_definitions(definitions, scope)?;
                self.expr(body, &scope)?
            }
            Kind::Shadow(variable, current) => {
                let current = self.expr(current, scope)?;
                self.shadow(*variable, current)
            }
        })
    }

    /// `scope` with those of a `LET`'s definitions that are not recursive.
    pub(super) fn with_definitions(
        &mut self,
        definitions: impl IntoIterator<Item = &'a LetDefinition>,
        mut scope: Scope<'a>,
    ) -> Result<Scope<'a>, Unsupported> {
        for LetDefinition { name, parameters, body, recursive } in definitions {
            scope = match &parameters[..] {
                _ if *recursive => scope,
                [] => scope.with_value(*name, self.expr(body, &scope)?),
                _ => scope.with(*name, Binding::Operator(parameters, body, scope.clone())),
            };
        }
        Ok(scope)
    }

    pub(super) fn all(
        &mut self,
        exprs: impl IntoIterator<Item = &'a Expr>,
        scope: &Scope<'a>,
    ) -> Result<Arguments, Unsupported> {
        exprs.into_iter().map(|expr| self.expr(expr, scope)).collect()
    }

    pub(super) fn lambda(
        &mut self,
        parameters: &[LocalId],
        body: &'a Expr,
        scope: &Scope<'a>,
    ) -> Translated {
        let body = self.expr(body, &scope.under(parameters))?;
        Ok(parameters.iter().fold(body, |body, _| self.terms.unary(Op::Lambda, body)))
    }

    fn string(&mut self, text: &Arc<str>) -> Term {
        *self.string_terms.entry(text.clone()).or_insert_with(|| {
            self.terms.strings.push(text.clone());
            self.terms.node(Op::String(self.terms.strings.len() as u32 - 1), &[])
        })
    }

    pub(super) fn local(
        &mut self,
        local: LocalId,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
        span: Span,
    ) -> Translated {
        match scope.get(local).ok_or(Unsupported::new("a name used outside its scope", span))? {
            &Binding::Variable(depth, level) => {
                let arguments = self.all(arguments, scope)?;
                Ok(self.terms.node(Op::Bound { index: scope.depth - depth - 1, level }, &arguments))
            }
            &Binding::Value(term, depth) => Ok(self.terms.shift(term, scope.depth - depth)),
            Binding::Operator(parameters, body, home) => {
                self.inline(parameters, body, home, arguments, scope)
            }
            Binding::Lifted(index, captured, depth) => {
                let mut values: Arguments =
                    captured.iter().map(|&it| self.terms.shift(it, scope.depth - depth)).collect();
                values.extend(self.all(arguments, scope)?);
                Ok(self.terms.node(Op::Name { index: *index, primed: false }, &values))
            }
        }
    }

    /// `body` with the arguments written in for its parameters.
    pub(super) fn inline(
        &mut self,
        parameters: &[LocalId],
        body: &'a Expr,
        home: &Scope<'a>,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
    ) -> Translated {
        let mut inner = Scope { depth: scope.depth, bindings: home.bindings.clone() };
        for (&parameter, argument) in parameters.iter().zip(arguments) {
            inner = match &argument.kind {
                Kind::Lambda(own, body) => {
                    inner.with(parameter, Binding::Operator(own, body, scope.clone()))
                }
                _ => inner.with_value(parameter, self.expr(argument, scope)?),
            };
        }
        self.expr(body, &inner)
    }

    fn record(&mut self, op: Op, fields: &'a [(Arc<str>, Expr)], scope: &Scope<'a>) -> Translated {
        let mut fields: Vec<_> = fields.iter().collect();
        fields.sort_by_key(|(name, _)| name);
        let mut parts = Vec::new();
        for (name, value) in fields {
            parts.extend([self.string(name), self.expr(value, scope)?]);
        }
        Ok(self.terms.node(op, &parts))
    }

    fn update(
        &mut self,
        old: Term,
        path: &'a [Expr],
        update: &'a Update,
        scope: &Scope<'a>,
    ) -> Translated {
        let Some((first, rest)) = path.split_first() else {
            return self.expr(&update.value, &scope.with_value(update.at, old));
        };
        let point = self.expr(first, scope)?;
        let inner = self.terms.binary(Op::Application, old, point);
        let new = self.update(inner, rest, update, scope)?;
        Ok(self.terms.node(Op::Except, &[old, point, new]))
    }

    fn operator(&mut self, operator: Operator, operands: &[Term], span: Span) -> Translated {
        let terms = &mut self.terms;
        let op = match operator {
            Operator::Not => Op::Not,
            Operator::And => Op::And,
            Operator::Or => Op::Or,
            Operator::Implies => Op::Implies,
            Operator::Equivalent => Op::Equivalent,
            Operator::Equal => Op::Equal,
            Operator::If => Op::If,
            Operator::In => Op::In,
            Operator::Subseteq => Op::Subseteq,
            Operator::Cup => Op::Cup,
            Operator::Cap => Op::Cap,
            Operator::SetMinus => Op::SetMinus,
            Operator::PowerSet => Op::PowerSet,
            Operator::BigUnion => Op::BigUnion,
            Operator::Enumeration => Op::Enumeration,
            Operator::Product => Op::Product,
            Operator::Strings => Op::Strings,
            Operator::Tuple => Op::Tuple,
            Operator::Application => Op::Application,
            Operator::Domain => Op::Domain,
            Operator::FunctionSet => Op::FunctionSet,
            Operator::Prime => Op::Prime,
            Operator::Always => Op::Always,
            Operator::WhilePlus => Op::WhilePlus,
            Operator::Booleans => {
                return Ok(terms.binary(Op::Enumeration, Term::TRUE, Term::FALSE));
            }
            Operator::NotEqual | Operator::NotIn => {
                let op = if operator == Operator::NotIn { Op::In } else { Op::Equal };
                let holds = terms.node(op, operands);
                return Ok(terms.unary(Op::Not, holds));
            }
            Operator::Enabled => return self.enabled(operands[0], span),
            Operator::Compose => return self.compose(operands, span),
            Operator::Unchanged => return Ok(unchanged(terms, operands[0])),
            Operator::Square => {
                let stutters = unchanged(terms, operands[1]);
                return Ok(terms.binary(Op::Or, operands[0], stutters));
            }
            Operator::Angle => return Ok(angle(terms, operands[0], operands[1])),
            Operator::Eventually => return Ok(eventually(terms, operands[0])),
            Operator::LeadsTo => return Ok(leads_to(terms, operands[0], operands[1])),
            Operator::WeakFairness | Operator::StrongFairness => {
                let mut enabled = operands[2];
                if operator == Operator::StrongFairness {
                    enabled = eventually(terms, enabled);
                }
                let enabled = terms.unary(Op::Always, enabled);
                let taken = angle(terms, operands[0], operands[1]);
                return Ok(leads_to(terms, enabled, taken));
            }
        };
        Ok(terms.node(op, operands))
    }
}

fn unchanged(terms: &mut Terms, value: Term) -> Term {
    let next = terms.unary(Op::Prime, value);
    terms.binary(Op::Equal, next, value)
}

fn angle(terms: &mut Terms, action: Term, subscript: Term) -> Term {
    let stutters = unchanged(terms, subscript);
    let moves = terms.unary(Op::Not, stutters);
    terms.binary(Op::And, action, moves)
}

fn eventually(terms: &mut Terms, formula: Term) -> Term {
    let fails = terms.unary(Op::Not, formula);
    let never = terms.unary(Op::Always, fails);
    terms.unary(Op::Not, never)
}

fn leads_to(terms: &mut Terms, cause: Term, effect: Term) -> Term {
    let effect = eventually(terms, effect);
    let follows = terms.binary(Op::Implies, cause, effect);
    terms.unary(Op::Always, follows)
}
