//! Untrusted. The values of terms. Where TLA+ does not say what a value is, there is none.

use super::{Binder, Node, Op, SLOTS, Term};
use crate::tuning::cap;
use checker::reference::Value;

/// What gives a term its value.
pub(crate) struct Scene<'a> {
    constants: &'a [Option<Value>],
    state: &'a [Value],
    pub(crate) bound: [Value; SLOTS],
}

impl<'a> Scene<'a> {
    pub(crate) fn new(constants: &'a [Option<Value>], state: &'a [Value]) -> Self {
        Self { constants, state, bound: [const { Value::Boolean(false) }; SLOTS] }
    }

    pub(crate) fn value(&mut self, term: &Term) -> Option<Value> {
        match term.node() {
            Node::Variable(at) => self.state.get(*at).cloned(),
            Node::Bound(slot) => Some(self.bound[*slot].clone()),
            Node::Constant(at) => self.constants[*at].clone(),
            Node::Literal(value) => Some(value.clone()),
            Node::Named(.., body) => self.value(body),
            Node::Apply(op, operands) => self.apply(*op, operands),
            Node::Binder(binder, slot, set, body) => {
                let (set, outer) = (self.value(set)?, self.bound[*slot].clone());
                let value = self.bind(*binder, *slot, set.as_set()?.elements(), body);
                self.bound[*slot] = outer;
                value
            }
        }
    }

    pub(crate) fn truth(&mut self, term: &Term) -> Option<bool> {
        if let Value::Boolean(truth) = self.value(term)? { Some(truth) } else { None }
    }

    pub(crate) fn integer(&mut self, term: &Term) -> Option<i64> {
        if let Value::Integer(number) = self.value(term)? { Some(number) } else { None }
    }

    /// Gives the first slots each combination of elements of the `domains`, until `visit` says to stop.
    pub(crate) fn any_binding(
        &mut self,
        domains: &[Term],
        from: usize,
        visit: &mut dyn FnMut(&mut Self) -> bool,
    ) -> bool {
        let Some(domain) = domains.get(from) else { return visit(self) };
        let Some(Value::Set(set)) = self.value(domain) else { return false };
        set.elements().iter().any(|element| {
            self.bound[from] = element.clone();
            self.any_binding(domains, from + 1, visit)
        })
    }

    fn bind(&mut self, binder: Binder, slot: usize, set: &[Value], body: &Term) -> Option<Value> {
        let mut results = set.iter().map(|element| {
            self.bound[slot] = element.clone();
            self.value(body)
        });
        match binder {
            Binder::Forall => junction(false, results),
            Binder::Exists => junction(true, results),
            Binder::Image => results.collect::<Option<Vec<_>>>().map(Value::set),
            Binder::Filter => {
                let mut kept = Vec::new();
                for element in set {
                    let Value::Boolean(is_kept) = results.next()?? else { return None };
                    kept.extend(is_kept.then(|| element.clone()));
                }
                Some(Value::set(kept))
            }
        }
    }

    fn values(&mut self, terms: &[Term]) -> Option<Vec<Value>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    fn apply(&mut self, op: Op, operands: &[Term]) -> Option<Value> {
        let truth = |truth| Some(Value::Boolean(truth));
        match (op, operands) {
            (Op::Index | Op::Field, [function, argument]) => {
                self.value(function)?.as_function()?.get(&self.value(argument)?).cloned()
            }
            (Op::Equal, [left, right]) => truth(self.value(left)? == self.value(right)?),
            (Op::Less, [left, right]) => truth(self.integer(left)? < self.integer(right)?),
            (Op::In, [element, set]) => {
                let element = self.value(element)?;
                truth(self.contains(set, &element)?)
            }
            (Op::Subseteq, [left, right]) => {
                let left = self.value(left)?;
                truth(self.contains_all(right, left.as_set()?.elements())?)
            }
            (Op::Not, [only]) => truth(!self.truth(only)?),
            (Op::And | Op::Or, _) => {
                junction(op == Op::Or, operands.iter().map(|it| self.value(it)))
            }
            (Op::Implies, [premise, conclusion]) => match self.truth(premise)? {
                true => self.value(conclusion),
                false => truth(true),
            },
            (Op::If, [test, yes, no]) => {
                let taken = if self.truth(test)? { yes } else { no };
                self.value(taken)
            }
            (_, [first, others @ ..]) if op.is_arithmetic() => {
                let first = self.integer(first)?;
                let next = |left, right| arithmetic(op, left, self.integer(right)?);
                others.iter().try_fold(first, next).map(Value::Integer)
            }
            _ => build(op, &self.values(operands)?),
        }
    }

    fn contains_all(&mut self, set: &Term, elements: &[Value]) -> Option<bool> {
        elements.iter().try_fold(true, |all, it| Some(all && self.contains(set, it)?))
    }

    /// Types are not listed, since they may be vast.
    fn contains(&mut self, set: &Term, value: &Value) -> Option<bool> {
        let (parts, function) = (set.operands(), value.as_function());
        let mut all = |set: &Term, values: Option<&[Value]>| {
            values.is_some_and(|values| self.contains_all(set, values) == Some(true))
        };
        Some(match set.op() {
            Some(Op::Booleans) => matches!(value, Value::Boolean(_)),
            Some(Op::Nat) => matches!(value, Value::Integer(0..)),
            Some(Op::Int) => matches!(value, Value::Integer(_)),
            Some(Op::PowerSet) => all(&parts[0], value.as_set().map(|set| set.elements())),
            Some(Op::Seq) => all(&parts[0], value.as_sequence()),
            Some(Op::Cup) => parts.iter().any(|part| all(part, Some(std::slice::from_ref(value)))),
            Some(Op::Product) => value.as_sequence().is_some_and(|items| {
                items.len() == parts.len()
                    && parts.iter().zip(items.chunks(1)).all(|(set, item)| all(set, Some(item)))
            }),
            Some(Op::FunctionSet) => {
                all(&parts[1], function.map(|function| function.results()))
                    && self.value(&parts[0])?.as_set() == function.map(|it| it.domain())
            }
            Some(Op::RecordSet) => function.is_some_and(|record| {
                2 * record.results().len() == parts.len()
                    && parts.chunks(2).all(|field| {
                        let Node::Literal(name) = field[0].node() else { return false };
                        all(&field[1], record.get(name).map(std::slice::from_ref))
                    })
            }),
            _ => self.value(set)?.as_set()?.position(value).is_some(),
        })
    }
}

/// `decisive` if any part is, even where another has no value.
fn junction(decisive: bool, parts: impl Iterator<Item = Option<Value>>) -> Option<Value> {
    let mut is_known = true;
    for part in parts {
        match part {
            Some(Value::Boolean(truth)) if truth == decisive => return Some(Value::Boolean(truth)),
            Some(Value::Boolean(_)) => {}
            _ => is_known = false,
        }
    }
    is_known.then_some(Value::Boolean(!decisive))
}

fn arithmetic(op: Op, left: i64, right: i64) -> Option<i64> {
    match op {
        Op::Plus => left.checked_add(right),
        Op::Minus => left.checked_sub(right),
        Op::Times => left.checked_mul(right),
        Op::Divide => (right > 0).then(|| left.div_euclid(right)),
        _ => (right > 0).then(|| left.rem_euclid(right)),
    }
}

/// An operator that needs the values of all its operands.
fn build(op: Op, operands: &[Value]) -> Option<Value> {
    let count = |count: usize| Value::Integer(count as i64);
    Some(match (op, operands) {
        (Op::Enumeration, _) => Value::set(operands.iter().cloned()),
        (Op::Tuple, _) => Value::tuple(operands.into()),
        (Op::Record, _) => {
            Value::mapping(operands.chunks(2).map(|it| (it[0].clone(), it[1].clone())))
        }
        (Op::Booleans, _) => Value::set([false, true].map(Value::Boolean)),
        (Op::Cup, _) => {
            let sets: Option<Vec<_>> = operands.iter().map(Value::as_set).collect();
            Value::set(sets?.into_iter().flat_map(|set| set.elements()).cloned())
        }
        (Op::Cap | Op::SetMinus, [Value::Set(left), Value::Set(right)]) => {
            let is_kept = |it: &&Value| right.position(it).is_some() == (op == Op::Cap);
            Value::set(left.elements().iter().filter(is_kept).cloned())
        }
        (Op::Domain, [Value::Function(function)]) => Value::Set(function.domain().clone()),
        (Op::Cardinality, [Value::Set(set)]) => count(set.len()),
        (Op::Interval, &[Value::Integer(low), Value::Integer(high)])
            if high.saturating_sub(low) < cap::INTERVAL =>
        {
            Value::set((low..=high).map(Value::Integer))
        }
        (Op::Len, [sequence]) => count(sequence.as_sequence()?.len()),
        (Op::Head, [sequence]) => sequence.as_sequence()?.first()?.clone(),
        (Op::Tail, [sequence]) => Value::tuple(sequence.as_sequence()?.get(1..)?.into()),
        (Op::Append, [sequence, item]) => {
            Value::tuple(sequence.as_sequence()?.iter().chain([item]).cloned().collect())
        }
        (Op::Concat, [left, right]) => {
            Value::tuple(left.as_sequence()?.iter().chain(right.as_sequence()?).cloned().collect())
        }
        _ => return None,
    })
}
