//! Untrusted. An expression of the module as a term, with a hole for each name that is bound outside it.

use checker::reference::Value;
use language::expr::{self, Bound, Expr, Head, Kind, Operator, Pattern};
use language::model::rebuild::unfold;
use language::spec::{DefinitionId, LocalId};

use super::Names;
use crate::term::{Binder, FIRST_INNER, Node, Op, SLOTS, Term};
use crate::tuning::cap;

/// A bound name, or one field of it.
pub(super) type Hole = (LocalId, Option<Value>);

/// `None` if the expression is long, or has an operator that terms lack. Hole `n` is slot `n`.
pub(super) fn quote(names: &Names, expr: &Expr) -> Option<(Term, Vec<Hole>)> {
    let (holes, scope) = Default::default();
    let mut quoter = Quoter { names, holes, scope, slot: FIRST_INNER, left: cap::QUOTED };
    let term = quoter.term(expr)?;
    Some((term, quoter.holes))
}

struct Quoter<'a> {
    names: &'a Names<'a>,
    holes: Vec<Hole>,
    /// What the names that are bound inside stand for.
    scope: Vec<(LocalId, Term)>,
    /// For the next binder.
    slot: usize,
    left: usize,
}

impl Quoter<'_> {
    /// A definition may repeat its argument, so a term can be far larger than what was read for it.
    fn term(&mut self, expr: &Expr) -> Option<Term> {
        self.left = self.left.checked_sub(1)?;
        self.translate(expr).filter(|term| term.size() <= cap::QUOTED)
    }

    fn translate(&mut self, expr: &Expr) -> Option<Term> {
        if let Some(value) = self.names.literal(expr) {
            return Some(value.into());
        }
        match &expr.kind {
            Kind::Apply(Head::Local(local), none) if none.is_empty() => {
                self.meaning(*local).or_else(|| self.hole((*local, None)))
            }
            Kind::Apply(head, arguments) => match (self.names.term(*head), head) {
                (Some(term), _) => Some(term),
                (None, Head::Definition(id)) => self.call(*id, arguments),
                _ => None,
            },
            Kind::Operator(Operator::Application, sides) => self.application(expr, sides),
            Kind::Operator(operator, operands) => self.operator(*operator, operands),
            Kind::Binder(binder, bounds, body) => {
                let binder = match (binder, bounds.len()) {
                    (expr::Binder::Forall, _) => Binder::Forall,
                    (expr::Binder::Exists, _) => Binder::Exists,
                    (expr::Binder::Filter, 1) => Binder::Filter,
                    (expr::Binder::Image, 1) => Binder::Image,
                    _ => return None,
                };
                self.binder(binder, bounds, body)
            }
            Kind::Record(fields) => {
                let mut operands = Vec::new();
                for (name, value) in fields {
                    operands.extend([self.names.string(name).into(), self.term(value)?]);
                }
                Some(Op::Record.of_all(operands))
            }
            Kind::Let(..) => self.term(&unfold(self.names.spec, expr)?),
            _ => None,
        }
    }

    fn terms(&mut self, exprs: &[Expr]) -> Option<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    fn meaning(&self, local: LocalId) -> Option<Term> {
        self.scope.iter().rfind(|(own, _)| *own == local).map(|(_, term)| term.clone())
    }

    fn hole(&mut self, hole: Hole) -> Option<Term> {
        let slot = self.holes.iter().position(|own| *own == hole).unwrap_or_else(|| {
            self.holes.push(hole);
            self.holes.len() - 1
        });
        (slot < cap::HOLES).then(|| Node::Bound(slot).into())
    }

    fn application(&mut self, whole: &Expr, sides: &[Expr]) -> Option<Term> {
        let key = self.names.literal(&sides[1]);
        if let Kind::Apply(Head::Local(local), none) = &sides[0].kind
            && none.is_empty()
            && key.is_some()
            && self.meaning(*local).is_none()
        {
            return self.hole((*local, key));
        }
        // The two mean the same. The module's own spelling is kept for the reader.
        let is_dotted = !self.names.spec.sources.text(whole.span).ends_with(']');
        let is_field = is_dotted && key.is_some_and(|key| key.as_field().is_some());
        Some(if is_field { Op::Field } else { Op::Index }.of_all(self.terms(sides)?))
    }

    fn operator(&mut self, operator: Operator, operands: &[Expr]) -> Option<Term> {
        let op = match operator {
            Operator::Not => Op::Not,
            Operator::And => Op::And,
            Operator::Or => Op::Or,
            Operator::Implies => Op::Implies,
            Operator::Equal | Operator::NotEqual | Operator::Equivalent => Op::Equal,
            Operator::If => Op::If,
            Operator::In | Operator::NotIn => Op::In,
            Operator::Subseteq => Op::Subseteq,
            Operator::Cup => Op::Cup,
            Operator::Cap => Op::Cap,
            Operator::SetMinus => Op::SetMinus,
            Operator::Enumeration => Op::Enumeration,
            Operator::Tuple => Op::Tuple,
            Operator::Domain => Op::Domain,
            _ => return None,
        };
        let term = op.of_all(self.terms(operands)?);
        let is_denied = matches!(operator, Operator::NotEqual | Operator::NotIn);
        Some(if is_denied { term.negated() } else { term })
    }

    fn call(&mut self, id: DefinitionId, arguments: &[Expr]) -> Option<Term> {
        let (definition, arguments) = (&self.names.spec[id], self.terms(arguments)?);
        if definition.built_in {
            return match (&*definition.name, &arguments[..]) {
                (">", [left, right]) => self.standard("<", &[right.clone(), left.clone()]),
                ("<=", [left, right]) => {
                    Some(self.standard("<", &[right.clone(), left.clone()])?.negated())
                }
                (">=", _) => Some(self.standard("<", &arguments)?.negated()),
                (name, _) => self.standard(name, &arguments),
            };
        }
        let (body, outer) = (definition.body.as_ref()?, self.scope.len());
        self.scope.extend(definition.parameters.iter().copied().zip(arguments.iter().cloned()));
        let body = self.term(body)?;
        self.scope.truncate(outer);
        Some(match self.names.is_visible(id) {
            true => Node::Named(definition.name.clone(), arguments, body).into(),
            false => body,
        })
    }

    fn standard(&self, name: &str, arguments: &[Term]) -> Option<Term> {
        let &(_, op) = Op::STANDARD.iter().find(|(own, _)| *own == name)?;
        self.names.offers(op).then(|| op.of_all(arguments.iter().cloned()))
    }

    fn binder(&mut self, binder: Binder, bounds: &[Bound], body: &Expr) -> Option<Term> {
        let [Bound { pattern, set }, others @ ..] = bounds else { return self.term(body) };
        let (set, slot, outer) = (self.term(set.as_ref()?)?, self.slot, self.scope.len());
        let element = Term::from(Node::Bound(Some(slot).filter(|&slot| slot < SLOTS)?));
        match pattern {
            Pattern::Name(local) => self.scope.push((*local, element)),
            Pattern::Tuple(locals) => {
                let items = (1..).map(|at| Op::Index.of([&element, &Term::integer(at)]));
                self.scope.extend(locals.iter().copied().zip(items));
            }
        }
        self.slot += 1;
        let body = self.binder(binder, others, body)?;
        self.slot = slot;
        self.scope.truncate(outer);
        Some(Node::Binder(binder, slot, set, body).into())
    }
}
