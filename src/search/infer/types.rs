//! Untrusted. A type for a variable, from the values that it takes in the sample.

use std::collections::{BTreeMap, BTreeSet};

use checker::reference::Value;
use induct::hunt::nests_within;

use crate::instance::Instance;
use crate::lemma::Lemma;
use crate::term::{Node, Op, Term};
use crate::tuning::cap;
use crate::vocabulary::{Part, Shape, Sort, Vocabulary};

/// Values, each with the instance that it comes from.
type Seen = BTreeSet<(usize, Value)>;

/// `None` if the module has no words for the values.
pub(crate) fn typing(vocabulary: &Vocabulary, instances: &[Instance], at: usize) -> Option<Lemma> {
    let variable = Term::from(Node::Variable(at));
    let &(_, sort) = vocabulary.symbols.iter().find(|(term, _)| *term == variable)?;
    let seen = instances.iter().enumerate().flat_map(|(number, instance)| {
        instance.reached.iter().map(move |state| (number, state[at].clone()))
    });
    seen.clone().all(|(_, value)| nests_within(&value, cap::TYPE_DEPTH)).then_some(())?;
    let set = Typist { vocabulary, instances }.set(sort, &seen.collect())?;
    let formula = match set.operands() {
        [base] if set.is(Op::PowerSet) => Op::Subseteq.of([&variable, base]),
        _ => Op::In.of([&variable, &set]),
    };
    Some(Lemma::typing(at, &formula))
}

struct Typist<'a> {
    vocabulary: &'a Vocabulary,
    instances: &'a [Instance<'a>],
}

/// The parts of each value, still with their instances.
fn inside(seen: &Seen, parts: impl Fn(&Value) -> Option<&[Value]>) -> Seen {
    let of_one = |(at, value): &(usize, Value)| {
        Vec::from_iter(parts(value).unwrap_or_default().iter().map(|part| (*at, part.clone())))
    };
    seen.iter().flat_map(of_one).collect()
}

fn results(value: &Value) -> Option<&[Value]> {
    value.as_function().map(|function| function.results())
}

impl Typist<'_> {
    /// A set that holds all that is `seen`.
    fn set(&self, sort: Sort, seen: &Seen) -> Option<Term> {
        (!self.instances[0].is_cancelled()).then_some(())?;
        let (sorts, mut parts, mut left) = (&self.vocabulary.sorts, Vec::new(), seen.clone());
        for (term, values) in self.constant_sets(sort) {
            let is_in = |(at, it): &(usize, Value)| values[*at].binary_search(it).is_ok();
            // A counter may stay within some set of numbers by chance.
            let is_apt = !sorts.has(sort, Shape::Integer)
                || left.iter().all(|it| is_in(it) || self.literal(sort, it).is_some());
            if is_apt && left.iter().any(is_in) {
                left.retain(|it| !is_in(it));
                parts.push(term);
            }
        }
        let is_open = parts.is_empty();
        let mut take = |is: fn(&Value) -> bool| {
            let taken: Seen = left.iter().filter(|(_, it)| is(it)).cloned().collect();
            left.retain(|(_, it)| !is(it));
            Some(taken).filter(|taken| !taken.is_empty())
        };
        parts.extend(take(|it| matches!(it, Value::Boolean(_))).map(|_| Op::Booleans.of([])));
        if is_open
            && self.vocabulary.offers(Op::Nat)
            && let Some(numbers) = take(|it| matches!(it, Value::Integer(_)))
        {
            let is_natural = numbers.iter().all(|(_, it)| *it >= Value::Integer(0));
            let op = if is_natural { Op::Nat } else { Op::Int };
            parts.push(self.vocabulary.offers(op).then(|| op.of([]))?);
        }
        if let Some(sets) = take(|it| it.as_set().is_some()) {
            let elements = inside(&sets, |it| it.as_set().map(|set| set.elements()));
            parts.push(Op::PowerSet.of([&self.set(sorts.part(sort, &Part::Element)?, &elements)?]));
        }
        if let Some(functions) = take(|it| it.as_function().is_some()) {
            parts.extend(self.functions(sort, &functions)?);
        }
        let words: Option<BTreeSet<_>> = left.iter().map(|it| self.word(sort, it)).collect();
        if !left.is_empty() || parts.is_empty() {
            parts.push(Op::Enumeration.of_all(words?));
        }
        parts.into_iter().reduce(|left, right| Op::Cup.of([&left, &right]))
    }

    /// The named sets of this sort, the smallest first, with their elements in each instance.
    fn constant_sets(&self, sort: Sort) -> Vec<(Term, Vec<Vec<Value>>)> {
        let vocabulary = self.vocabulary;
        let named = vocabulary.symbols.iter().filter(|(term, own)| {
            term.is_constant() && vocabulary.sorts.part(*own, &Part::Element) == Some(sort)
        });
        let valued = |term: &Term| {
            let elements =
                |it: &Instance| Some(it.scene(&[]).value(term)?.as_set()?.elements().to_vec());
            Some((term.clone(), self.instances.iter().map(elements).collect::<Option<Vec<_>>>()?))
        };
        let all = vocabulary.carriers_of(sort).chain(named.map(|(term, _)| term));
        let mut all = Vec::from_iter(all.filter_map(valued));
        all.sort_by_key(|(_, values)| values[0].len());
        all
    }

    fn literal(&self, sort: Sort, (at, value): &(usize, Value)) -> Option<Term> {
        let is_it = |it: &&Term| self.instances[*at].scene(&[]).value(it).as_ref() == Some(value);
        self.vocabulary.sorts.literals(sort).find(is_it).cloned()
    }

    /// A model value can be written only by a constant's name.
    fn word(&self, sort: Sort, seen: &(usize, Value)) -> Option<Term> {
        let is_written = !matches!(seen.1, Value::Model(_));
        self.literal(sort, seen).or_else(|| is_written.then(|| seen.1.clone().into()))
    }

    /// Sets that together hold these sequences, functions, records or tuples.
    fn functions(&self, sort: Sort, seen: &Seen) -> Option<Vec<Term>> {
        let sorts = &self.vocabulary.sorts;
        if let Some(result) = sorts.part(sort, &Part::Result) {
            let range = self.set(result, &inside(seen, results))?;
            let is_domain = |(_, values): &(Term, Vec<Vec<Value>>)| {
                let keys = |it: &Value| it.as_function().map(|it| it.domain().elements().to_vec());
                seen.iter().all(|(at, it)| keys(it).as_ref() == Some(&values[*at]))
            };
            let domains = self.constant_sets(sorts.part(sort, &Part::Argument)?);
            return match domains.into_iter().find(is_domain) {
                Some((domain, _)) => Some(vec![Op::FunctionSet.of([&domain, &range])]),
                None if self.vocabulary.offers(Op::Seq) => {
                    let is_sequence = seen.iter().all(|(_, it)| it.as_sequence().is_some());
                    is_sequence.then(|| vec![Op::Seq.of([&range])])
                }
                None => None,
            };
        }
        let mut by_fields = BTreeMap::<_, Seen>::new();
        for one in seen {
            let keys = one.1.as_function()?.domain().elements();
            by_fields.entry(keys).or_default().insert(one.clone());
        }
        by_fields.iter().map(|(keys, seen)| self.records(sort, keys, seen)).collect()
    }

    fn records(&self, sort: Sort, keys: &[Value], seen: &Seen) -> Option<Term> {
        let is_record = keys.iter().all(|key| key.as_field().is_some());
        let mut operands = Vec::new();
        for (at, key) in keys.iter().enumerate() {
            let field = self.vocabulary.sorts.part(sort, &Part::Field(key.clone()))?;
            operands.extend(is_record.then(|| Term::from(key.clone())));
            operands.push(self.set(field, &inside(seen, |it| results(it)?.get(at..=at)))?);
        }
        let is_tuple = seen.iter().all(|(_, it)| it.as_sequence().is_some());
        let op = if is_record { Op::RecordSet } else { Op::Product };
        (operands.len() > 1 && (is_record || is_tuple)).then(|| op.of_all(operands))
    }
}
