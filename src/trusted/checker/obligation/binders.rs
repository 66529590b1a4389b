//! Trusted. Quantifiers, `CHOOSE`, comprehensions and functions, with their tuple patterns.

use super::Unsupported;
use super::translate::{Binding, Scope, Translated, Translator};
use kernel::{Arguments, Op, Term, Terms};
use language::expr::{Binder, Bound, Expr, Level, Pattern};
use language::source::Span;
use language::spec::LocalId;

impl<'a> Translator<'a> {
    pub(super) fn binder(
        &mut self,
        binder: Binder,
        bounds: &'a [Bound],
        body: &'a Expr,
        scope: &Scope<'a>,
    ) -> Translated {
        match binder {
            Binder::Forall => {
                self.quantifier(Op::Forall, bounds, scope, &mut |t, s| t.expr(body, s))
            }
            Binder::Exists => {
                self.quantifier(Op::Exists, bounds, scope, &mut |t, s| t.expr(body, s))
            }
            Binder::TemporalExists | Binder::TemporalForall => {
                let variables: Vec<_> = bounds.iter().flat_map(|b| locals(&b.pattern)).collect();
                let inner = variables.iter().fold(scope.clone(), |scope, &&local| {
                    scope.with(local, Binding::Variable(scope.depth, Level::State)).deeper()
                });
                let dual = |terms: &mut Terms, term| match binder {
                    Binder::TemporalForall => terms.unary(Op::Not, term),
                    _ => term,
                };
                let body = self.expr(body, &inner)?;
                let body = dual(&mut self.terms, body);
                let hidden = variables.iter().fold(body, |body, _| self.terms.bind(Op::Hide, body));
                Ok(dual(&mut self.terms, hidden))
            }
            Binder::Choose => {
                let test = self.test(&bounds[0].pattern, body, scope)?;
                let Some(set) = &bounds[0].set else {
                    return Ok(self.terms.bind(Op::Choose, test));
                };
                let set = self.expr(set, &scope.deeper())?;
                Ok(self.terms.bind_in(Op::Choose, set, test))
            }
            Binder::Filter => {
                let (set, test) = (
                    self.set(&bounds[0], body, scope)?,
                    self.test(&bounds[0].pattern, body, scope)?,
                );
                let test = self.terms.unary(Op::Lambda, test);
                Ok(self.terms.binary(Op::Filter, set, test))
            }
            Binder::Image => self.image(bounds, body, scope),
            Binder::Function => self.function(bounds, body, scope),
            Binder::RecursiveFunction(itself) => {
                let function = self.function(bounds, body, &scope.under(&[itself]))?;
                let candidate = self.terms.bound(0);
                let fixed = self.terms.binary(Op::Equal, candidate, function);
                Ok(self.terms.bind(Op::Choose, fixed))
            }
        }
    }

    fn set(&mut self, bound: &'a Bound, body: &Expr, scope: &Scope<'a>) -> Translated {
        self.expr(
            bound.set.as_ref().ok_or(Unsupported::new("a bound without a set", body.span))?,
            scope,
        )
    }

    pub(super) fn pattern(
        &mut self,
        pattern: &Pattern,
        scope: &Scope<'a>,
        span: Span,
    ) -> Translated {
        let parts = locals(pattern).iter().map(|&local| self.local(local, &[], scope, span));
        let parts = parts.collect::<Result<Arguments, _>>()?;
        Ok(match pattern {
            Pattern::Name(_) => parts[0],
            Pattern::Tuple(_) => self.terms.node(Op::Tuple, &parts),
        })
    }

    fn quantifier(
        &mut self,
        op: Op,
        bounds: &'a [Bound],
        scope: &Scope<'a>,
        body: &mut dyn FnMut(&mut Self, &Scope<'a>) -> Translated,
    ) -> Translated {
        let Some((first, rest)) = bounds.split_first() else { return body(self, scope) };
        let inner = scope.under(locals(&first.pattern));
        let mut formula = self.quantifier(op, rest, &inner, body)?;
        if let Some(set) = &first.set {
            let parts = [self.pattern(&first.pattern, &inner, set.span)?, self.expr(set, &inner)?];
            let guard = self.terms.node(Op::In, &parts);
            formula = self.terms.binary(
                if op == Op::Forall { Op::Implies } else { Op::And },
                guard,
                formula,
            );
        }
        Ok(locals(&first.pattern).iter().fold(formula, |body, _| self.terms.bind(op, body)))
    }

    /// "Index 0 matches `pattern`, and `body` holds of its parts."
    fn test(&mut self, pattern: &Pattern, body: &'a Expr, scope: &Scope<'a>) -> Translated {
        let Pattern::Tuple(parts) = pattern else {
            return self.expr(body, &scope.under(locals(pattern)));
        };
        let inner = scope.deeper().under(parts);
        let (whole, tuple) =
            (self.terms.bound(parts.len() as u32), self.pattern(pattern, &inner, body.span)?);
        let conjuncts = [self.terms.binary(Op::Equal, whole, tuple), self.expr(body, &inner)?];
        let formula = self.terms.node(Op::And, &conjuncts);
        Ok(parts.iter().fold(formula, |body, _| self.terms.bind(Op::Exists, body)))
    }

    /// The first `count` components of `whole`, and the formula that it is their tuple.
    fn components(&mut self, whole: Term, count: usize) -> (Vec<Term>, Term) {
        let terms = &mut self.terms;
        let keys: Vec<_> = (1..=count).map(|key| terms.numeral(key)).collect();
        let parts: Vec<_> =
            keys.iter().map(|&key| terms.binary(Op::Application, whole, key)).collect();
        let tuple = terms.node(Op::Tuple, &parts);
        (parts, terms.binary(Op::Equal, whole, tuple))
    }

    /// What `count` bound names stand for. TLA+ does not say, unless `whole` is a tuple of as many.
    fn matched(&mut self, whole: Term, count: usize) -> Vec<Term> {
        let (parts, is_tuple) = self.components(whole, count);
        let value = |(part, key): (Term, usize)| {
            let otherwise = match self.spec.version.settles_misfit_tuples() {
                true => self.terms.bind(Op::Choose, Term::FALSE),
                false => self.unknown(&format!("<<{key} of {count}>>"), &[whole]),
            };
            self.terms.node(Op::If, &[is_tuple, part, otherwise])
        };
        parts.into_iter().zip(1..).map(value).collect()
    }

    fn image(&mut self, bounds: &'a [Bound], body: &'a Expr, scope: &Scope<'a>) -> Translated {
        let (mut inner, mut parts) = (scope.clone(), Vec::new());
        for bound in bounds {
            let mut set = self.set(bound, body, scope)?;
            inner = inner.deeper();
            let whole = self.terms.bound(0);
            let mut values = vec![whole];
            if let Pattern::Tuple(names) = &bound.pattern {
                let mut counts;
                (values, counts) = self.components(whole, names.len());
                if !self.spec.version.settles_misfit_tuples() {
                    values = self.matched(whole, names.len());
                    let misfit = self.unknown(&format!("<<any of {}>>", names.len()), &[whole]);
                    counts = self.terms.binary(Op::Or, counts, misfit);
                }
                let counts = self.terms.unary(Op::Lambda, counts);
                set = self.terms.binary(Op::Filter, set, counts);
            }
            let named = locals(&bound.pattern).iter().zip(values);
            inner = named.fold(inner, |scope, (&local, value)| scope.with_value(local, value));
            parts.push(set);
        }
        let body = self.expr(body, &inner)?;
        parts.push(bounds.iter().fold(body, |body, _| self.terms.unary(Op::Lambda, body)));
        Ok(self.terms.node(Op::Image, &parts))
    }

    fn function(&mut self, bounds: &'a [Bound], body: &'a Expr, scope: &Scope<'a>) -> Translated {
        let sets = bounds.iter().map(|bound| self.set(bound, body, scope));
        let sets = sets.collect::<Result<Arguments, _>>()?;
        let argument = self.terms.bound(0);
        let (domain, arguments) = match sets[..] {
            [set] => (set, vec![argument]),
            _ => (self.terms.node(Op::Product, &sets), self.components(argument, sets.len()).0),
        };
        let mut inner = scope.deeper();
        for (bound, whole) in bounds.iter().zip(arguments) {
            match &bound.pattern {
                Pattern::Name(local) => inner = inner.with_value(*local, whole),
                Pattern::Tuple(names) => {
                    for (&local, value) in names.iter().zip(self.matched(whole, names.len())) {
                        inner = inner.with_value(local, value);
                    }
                }
            }
        }
        let body = self.expr(body, &inner)?;
        let body = self.terms.unary(Op::Lambda, body);
        Ok(self.terms.binary(Op::Function, domain, body))
    }
}

pub(super) fn locals(pattern: &Pattern) -> &[LocalId] {
    match pattern {
        Pattern::Name(local) => std::slice::from_ref(local),
        Pattern::Tuple(locals) => locals,
    }
}
