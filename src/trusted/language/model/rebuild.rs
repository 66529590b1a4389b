//! Trusted. Rebuilding expressions: substitution, and unfolding a name into what it stands for.

use std::sync::Arc;

use crate::expr::{
    Binder, Bound, Expr, Head, Kind, LetDefinition, Level, Node, Operator, Pattern, Update,
};
use crate::route::RouteId;
use crate::source::Span;
use crate::spec::{LocalId, Spec};

pub fn build(kind: Kind, span: Span, level: Level) -> Expr {
    Expr(Arc::new(Node { kind, span, level, route: RouteId::DIRECT, is_rewritten: false }))
}

/// The level that a part of this level gives to the whole.
pub(super) fn level_through(whole: &Kind, part: Level) -> Level {
    match whole {
        Kind::Operator(Operator::Enabled, _) => part.min(Level::State),
        _ => part,
    }
}

pub fn locals_of(pattern: &Pattern) -> &[LocalId] {
    match pattern {
        Pattern::Name(local) => std::slice::from_ref(local),
        Pattern::Tuple(locals) => locals,
    }
}

/// Replaces each part, given the locals that `kind` binds in it.
pub(super) fn map_parts(kind: &Kind, map: &mut dyn FnMut(&Expr, &[LocalId]) -> Expr) -> Kind {
    let mut each = |parts: &[Expr]| parts.iter().map(|part| map(part, &[])).collect();
    match kind {
        Kind::Boolean(_) | Kind::Integer(_) | Kind::Decimal(_) | Kind::String(_) => kind.clone(),
        Kind::Apply(head, arguments) => Kind::Apply(*head, each(arguments)),
        Kind::Operator(operator, operands) => Kind::Operator(*operator, each(operands)),
        Kind::Lambda(parameters, body) => Kind::Lambda(parameters.clone(), map(body, parameters)),
        Kind::Binder(binder, bounds, body) => {
            let mut locals: Vec<_> =
                bounds.iter().flat_map(|bound| locals_of(&bound.pattern)).copied().collect();
            if let Binder::RecursiveFunction(itself) = binder {
                locals.push(*itself);
            }
            let bound = |Bound { pattern, set }: &Bound| Bound {
                pattern: pattern.clone(),
                set: set.as_ref().map(|set| map(set, &[])),
            };
            Kind::Binder(*binder, bounds.iter().map(bound).collect(), map(body, &locals))
        }
        Kind::Record(fields) | Kind::RecordSet(fields) => {
            let fields = fields.iter().map(|(name, part)| (name.clone(), map(part, &[]))).collect();
            if let Kind::Record(_) = kind { Kind::Record(fields) } else { Kind::RecordSet(fields) }
        }
        Kind::Except(function, updates) => {
            let function = map(function, &[]);
            let update = |Update { path, at, value }: &Update| Update {
                path: path.iter().map(|step| map(step, &[])).collect(),
                at: *at,
                value: map(value, &[*at]),
            };
            Kind::Except(function, updates.iter().map(update).collect())
        }
        Kind::Case(arms, other) => Kind::Case(
            arms.iter().map(|(guard, value)| (map(guard, &[]), map(value, &[]))).collect(),
            other.as_ref().map(|other| map(other, &[])),
        ),
        Kind::Let(definitions, body) => {
            let names: Vec<_> = definitions.iter().map(|definition| definition.name).collect();
            let definition = |definition: &LetDefinition| LetDefinition {
                body: map(&definition.body, &[&names[..], &definition.parameters].concat()),
                ..definition.clone()
            };
            Kind::Let(definitions.iter().map(definition).collect(), map(body, &names))
        }
        Kind::Shadow(symbol, substituted) => Kind::Shadow(*symbol, map(substituted, &[])),
    }
}

/// What replaces a local. It must not mention a local that the rewritten expression binds.
#[derive(Clone)]
pub enum Meaning {
    Expr(Expr),
    /// A use `f(x)` becomes `LET definitions IN f(x)`, so that nothing in `x` can be captured.
    Defined(Vec<LetDefinition>),
}

pub fn substitute(expr: &Expr, meanings: &[(LocalId, Meaning)]) -> Expr {
    let mut level = expr.level;
    let kind = map_parts(&expr.kind, &mut |part, bound| {
        let new = if meanings.iter().any(|(local, _)| bound.contains(local)) {
            let free = meanings.iter().filter(|(local, _)| !bound.contains(local));
            substitute(part, &free.cloned().collect::<Vec<_>>())
        } else {
            substitute(part, meanings)
        };
        if new.level > part.level {
            level = level.max(level_through(&expr.kind, new.level));
        }
        new
    });
    let Kind::Apply(Head::Local(local), _) = kind else { return build(kind, expr.span, level) };
    match meanings.iter().find(|(replaced, _)| *replaced == local) {
        None => build(kind, expr.span, level),
        Some((_, Meaning::Expr(meaning))) => meaning.clone(),
        Some((_, Meaning::Defined(definitions))) => {
            let own = definitions.iter().filter(|definition| definition.name == local);
            let level = own.map(|definition| definition.body.level).fold(level, Level::max);
            build(Kind::Let(definitions.clone(), build(kind, expr.span, level)), expr.span, level)
        }
    }
}

/// What a use of a definition, or a `LET`, stands for.
pub fn unfold(spec: &Spec, expr: &Expr) -> Option<Expr> {
    match &expr.kind {
        Kind::Apply(Head::Definition(id), arguments) => {
            let body = spec[*id].body.as_ref()?;
            Some(match arguments[..] {
                [] => body.clone(),
                _ => substitute(body, &passed(&spec[*id].parameters, arguments)),
            })
        }
        Kind::Let(definitions, body) => {
            let meaning = |one: &LetDefinition| (one.name, Meaning::Defined(definitions.clone()));
            let mut meanings: Vec<_> = definitions.iter().map(meaning).collect();
            if let Kind::Apply(Head::Local(name), arguments) = &body.kind
                && let Some(used) = definitions.iter().find(|definition| definition.name == *name)
            {
                let arguments: Vec<_> =
                    arguments.iter().map(|a| substitute(a, &meanings)).collect();
                meanings.extend(passed(&used.parameters, &arguments));
                return Some(substitute(&used.body, &meanings));
            }
            Some(substitute(body, &meanings))
        }
        _ => None,
    }
}

fn passed(parameters: &[LocalId], arguments: &[Expr]) -> Vec<(LocalId, Meaning)> {
    let meaning = |name: LocalId, argument: &Expr| match &argument.kind {
        Kind::Lambda(parameters, body) => {
            let (parameters, body) = (parameters.clone(), body.clone());
            Meaning::Defined(vec![LetDefinition { name, parameters, body, recursive: false }])
        }
        _ => Meaning::Expr(argument.clone()),
    };
    parameters
        .iter()
        .zip(arguments)
        .map(|(&name, argument)| (name, meaning(name, argument)))
        .collect()
}
