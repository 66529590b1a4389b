//! Trusted. Temporal formulas in negation normal form, over predicates on steps.

use super::Machine;
use super::error::{Cause, Error, Result};
use super::liveness::Condition;
use super::value::Value;
use language::expr::{Binder, Bound, Expr, Head, Kind, Level, Operator, Pattern};
use language::model::Model;
use language::model::rebuild::{Meaning, build, locals_of, substitute, unfold};
use language::source::Span;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Temporal {
    /// Of the first step.
    Now(Condition),
    All(Vec<Temporal>),
    Any(Vec<Temporal>),
    Always(Box<Temporal>),
    Eventually(Box<Temporal>),
}

impl Temporal {
    fn constant(truth: bool) -> Self {
        Self::Now(Condition::junction(truth, Vec::new()))
    }

    /// A conjunction or a disjunction, flattened, with its predicates gathered into one.
    pub(super) fn junction(is_all: bool, parts: Vec<Self>) -> Self {
        let (mut conditions, mut others) = (Vec::new(), Vec::new());
        let flat = parts.into_iter().flat_map(|part| match (part, is_all) {
            (Self::All(parts), true) | (Self::Any(parts), false) => parts,
            (part, _) => vec![part],
        });
        for part in flat {
            match part {
                Self::Now(condition) => conditions.push(condition),
                _ => others.push(part),
            }
        }
        let now = Self::Now(Condition::junction(is_all, conditions));
        if others.is_empty() || now == Self::constant(!is_all) {
            return now;
        }
        if now != Self::constant(is_all) {
            others.insert(0, now);
        }
        match (others.len(), is_all) {
            (1, _) => others.remove(0),
            (_, true) => Self::All(others),
            (_, false) => Self::Any(others),
        }
    }

    /// `[]self` or `<>self`.
    fn modal(self, is_always: bool) -> Self {
        match (self, is_always) {
            (same @ Self::Always(_), true) | (same @ Self::Eventually(_), false) => same,
            (Self::All(parts), true) | (Self::Any(parts), false) => Self::junction(
                is_always,
                parts.into_iter().map(|part| part.modal(is_always)).collect(),
            ),
            // `<>(F /\ G)` is `F /\ <>G` when no prefix matters to `F`, and dually.
            (Self::All(parts), false) | (Self::Any(parts), true)
                if parts.iter().any(Self::ignores_prefixes) =>
            {
                let (mut outside, inside): (Vec<_>, Vec<_>) =
                    parts.into_iter().partition(Self::ignores_prefixes);
                outside.push(Self::junction(!is_always, inside).modal(is_always));
                Self::junction(!is_always, outside)
            }
            (same, _) if same.ignores_prefixes() => same,
            (same, _) if same == Self::constant(true) || same == Self::constant(false) => same,
            (inner, true) => Self::Always(Box::new(inner)),
            (inner, false) => Self::Eventually(Box::new(inner)),
        }
    }

    /// Whether it is `[]<>F`, `<>[]F`, or made of those.
    fn ignores_prefixes(&self) -> bool {
        match self {
            Self::Now(_) => false,
            Self::All(parts) | Self::Any(parts) => parts.iter().all(Self::ignores_prefixes),
            Self::Always(inner) => matches!(**inner, Self::Eventually(_)),
            Self::Eventually(inner) => matches!(**inner, Self::Always(_)),
        }
    }

    pub(super) fn negated(self) -> Self {
        let each = |parts: Vec<Self>| parts.into_iter().map(Self::negated).collect();
        match self {
            Self::Now(condition) => Self::Now(condition.negated()),
            Self::All(parts) => Self::Any(each(parts)),
            Self::Any(parts) => Self::All(each(parts)),
            Self::Always(inner) => Self::Eventually(Box::new(inner.negated())),
            Self::Eventually(inner) => Self::Always(Box::new(inner.negated())),
        }
    }

    fn or(self, other: Self) -> Self {
        Self::junction(false, vec![self, other])
    }

    fn and(self, other: Self) -> Self {
        Self::junction(true, vec![self, other])
    }

    fn infinitely_often(self) -> Self {
        self.modal(false).modal(true)
    }

    /// Its truth from each step on, in a lasso whose last step leads back to step `back_to`.
    pub(super) fn along(
        &self,
        steps: usize,
        back_to: usize,
        holds: &mut dyn FnMut(&Condition, usize) -> Result<bool>,
    ) -> Result<Vec<bool>> {
        let is_all = matches!(self, Self::All(_) | Self::Always(_));
        let join = |a: bool, b: bool| if is_all { a && b } else { a || b };
        match self {
            Self::Now(condition) => (0..steps).map(|step| holds(condition, step)).collect(),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().try_fold(vec![is_all; steps], |so_far, part| {
                    let truths = part.along(steps, back_to, holds)?;
                    Ok(so_far.into_iter().zip(truths).map(|(a, b)| join(a, b)).collect())
                })
            }
            Self::Always(inner) | Self::Eventually(inner) => {
                let mut truths = inner.along(steps, back_to, holds)?;
                let mut later = truths[back_to..].iter().copied().fold(is_all, join);
                for truth in truths.iter_mut().rev() {
                    later = join(*truth, later);
                    *truth = later;
                }
                Ok(truths)
            }
        }
    }
}

/// The most predicates that the temporal formulas of a model may expand to.
const MOST_ATOMS: usize = 1 << 16;

pub(super) struct Translator<'t, 'm> {
    pub(super) machine: &'t Machine<'m>,
    pub(super) atoms: Vec<Expr>,
}

impl Translator<'_, '_> {
    pub(super) fn fairness(&mut self) -> Result<Temporal> {
        let conjuncts = self.machine.model.behavior.iter().flat_map(|behavior| &behavior.fairness);
        Ok(Temporal::junction(
            true,
            conjuncts.map(|expr| self.translate(expr)).collect::<Result<_>>()?,
        ))
    }

    pub(super) fn translate(&mut self, expr: &Expr) -> Result<Temporal> {
        self.machine
            .check_depth()
            .and_then(|()| self.expand(expr))
            .map_err(|error| error.at(expr.span))
    }

    fn expand(&mut self, expr: &Expr) -> Result<Temporal> {
        match &expr.kind {
            _ if expr.level == Level::Constant => {
                Ok(Temporal::constant(self.machine.evaluate(expr, &[], &[])?.boolean()?))
            }
            _ if expr.level < Level::Temporal => {
                super::sets::within(self.atoms.len() as u64, MOST_ATOMS as u64)?;
                self.atoms.push(expr.clone());
                Ok(Temporal::Now(Condition::Atom(self.atoms.len() as u32 - 1, true)))
            }
            Kind::Operator(operator, operands) => self.operator(*operator, operands, expr.span),
            Kind::Binder(binder @ (Binder::Forall | Binder::Exists), bounds, body) => {
                self.quantifier(*binder == Binder::Forall, bounds, body)
            }
            Kind::Case(arms, other) => self.cases(arms, other.as_ref()),
            _ => self.translate(&unfold(&self.machine.model.spec, expr).ok_or_else(unsupported)?),
        }
    }

    fn operator(&mut self, operator: Operator, operands: &[Expr], span: Span) -> Result<Temporal> {
        use Operator::*;
        let mut part = |index: usize| self.translate(&operands[index]);
        Ok(match operator {
            Not => part(0)?.negated(),
            And | Or => {
                let mut whole = Temporal::constant(operator == And);
                for index in 0..operands.len() {
                    if whole != Temporal::constant(operator == Or) {
                        whole = Temporal::junction(operator == And, vec![whole, part(index)?]);
                    }
                }
                whole
            }
            Implies => match part(0)? {
                premise if premise == Temporal::constant(false) => Temporal::constant(true),
                premise => premise.negated().or(part(1)?),
            },
            Equivalent => {
                let (a, b) = (part(0)?, part(1)?);
                a.clone().and(b.clone()).or(a.negated().and(b.negated()))
            }
            If => self.cases(&[(operands[0].clone(), operands[1].clone())], Some(&operands[2]))?,
            Always | Eventually => part(0)?.modal(operator == Always),
            LeadsTo => part(0)?.negated().or(part(1)?.modal(false)).modal(true),
            WeakFairness | StrongFairness => {
                let disabled = part(2)?.negated();
                let taken =
                    build(Kind::Operator(Angle, operands[..2].to_vec()), span, Level::Action);
                let taken = self.translate(&taken)?;
                match operator {
                    WeakFairness => disabled.or(taken).infinitely_often(),
                    _ => disabled.modal(true).modal(false).or(taken.infinitely_often()),
                }
            }
            _ => return Err(unsupported()),
        })
    }

    fn cases(&mut self, arms: &[(Expr, Expr)], other: Option<&Expr>) -> Result<Temporal> {
        let [(guard, value), rest @ ..] = arms else {
            return self.translate(other.ok_or_else(unsupported)?);
        };
        Ok(match self.translate(guard)? {
            guard if guard == Temporal::constant(true) => self.translate(value)?,
            guard if guard == Temporal::constant(false) => self.cases(rest, other)?,
            guard => {
                let chosen = guard.clone().and(self.translate(value)?);
                chosen.or(guard.negated().and(self.cases(rest, other)?))
            }
        })
    }

    fn quantifier(&mut self, is_all: bool, bounds: &[Bound], body: &Expr) -> Result<Temporal> {
        let mut bodies = vec![body.clone()];
        for Bound { pattern, set } in bounds {
            let set =
                set.as_ref().filter(|set| set.level == Level::Constant).ok_or_else(unsupported)?;
            let mut instances = Vec::new();
            for element in self.machine.evaluate(set, &[], &[])?.to_set()?.elements() {
                let values = match pattern {
                    Pattern::Name(_) => std::slice::from_ref(element),
                    Pattern::Tuple(locals) => (element.as_sequence())
                        .filter(|items| items.len() == locals.len())
                        .ok_or_else(|| {
                            Error::expected("a tuple of the pattern's length", element)
                        })?,
                };
                self.machine.heed()?;
                element.in_full()?;
                let meaning = |value| Meaning::Expr(literal(self.machine.model, value, set.span));
                let meanings: Vec<_> =
                    locals_of(pattern).iter().copied().zip(values.iter().map(meaning)).collect();
                instances.extend(bodies.iter().map(|body| substitute(body, &meanings)));
                super::sets::within(instances.len() as u64, MOST_ATOMS as u64)?;
            }
            bodies = instances;
        }
        Ok(Temporal::junction(
            is_all,
            bodies.iter().map(|body| self.translate(body)).collect::<Result<_>>()?,
        ))
    }
}

fn unsupported() -> Error {
    let message = "a model's temporal formulas are built from `[]`, `<>`, `~>`, `WF`, `SF`, the Boolean \
                   operators and quantifiers over constant sets";
    Error::new(Cause::Unsupported, message)
}

/// An expression for a value.
pub fn literal(model: &Model, value: &Value, span: Span) -> Expr {
    let constant = |kind| build(kind, span, Level::Constant);
    let each = |values: &[Value]| values.iter().map(|value| literal(model, value, span)).collect();
    let apply = |id, a, b| constant(Kind::Apply(Head::Definition(id), vec![a, b]));
    constant(match value {
        Value::Model(word) => {
            Kind::Apply(Head::Symbol(model.model_values[word.rank as usize]), Vec::new())
        }
        Value::Boolean(truth) => Kind::Boolean(*truth),
        Value::Integer(number) => Kind::Integer((*number).into()),
        Value::String(word) => Kind::String(word.text.clone()),
        Value::Set(set) => Kind::Operator(Operator::Enumeration, each(set.elements())),
        Value::Function(items) if value.as_sequence().is_some() => {
            Kind::Operator(Operator::Tuple, each(items.results()))
        }
        Value::Function(function) => {
            let pair = |(key, result)| {
                apply(model.pair, literal(model, key, span), literal(model, result, span))
            };
            let merged = function.pairs().map(pair).reduce(|a, b| apply(model.merge, a, b));
            return merged.expect("the empty function is a sequence");
        }
    })
}
